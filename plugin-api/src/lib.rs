//! Write a plugin for the hardpoint flight simulator.
//!
//! A plugin is a `cdylib` that implements one trait for each thing it offers and lists them in
//! [`export_plugin!`]. Its author writes no `unsafe`, and a panic stops at the boundary.
//!
//! ```
//! use hardpoint_plugin_api::prelude::*;
//!
//! struct Cannonball;
//!
//! impl Aircraft for Cannonball {
//!     type State = ();
//!
//!     fn create(_: &Source, description: &mut Description) -> Result<Self> {
//!         description.mass = Mass::sphere(5.4, 0.056);
//!         Ok(Cannonball)
//!     }
//!
//!     fn loads(&self, now: &Now<()>, out: &mut Out) {
//!         let drag_area_m2 = 0.0046;
//!         let drag_n = now.dynamic_pressure_pa * drag_area_m2;
//!         out.force_body_n = -drag_n * now.airspeed_body_mps.normalize_or_zero();
//!     }
//! }
//!
//! export_plugin![Export::aircraft::<Cannonball>("cannonball")];
//! ```
//!
//! Units are SI. Body axes are x forward, y right and z down, from a datum that the author picks.

#![warn(missing_docs)]

pub mod abi;
pub mod description;
pub mod layout;
mod mass;
#[allow(unsafe_code, reason = "the SDK is the plugin's side of the ABI")]
pub mod sdk;

pub use {glam, serde};

/// Three `f64`s; `hp_vec3` in C.
pub type Vec3 = glam::DVec3;

/// All that most plugins need.
pub mod prelude {
    pub use glam::{dvec2 as xy, dvec3 as vec3};

    pub use crate::abi::aircraft::{Controls, Flight, Loads, Mass};
    pub use crate::description::*;
    pub use crate::sdk::aircraft::{Aircraft, Check, Fleet, Now, Out};
    pub use crate::sdk::display::{Align, Canvas, Colour, Display, Font, Point, View};
    pub use crate::sdk::host::{self, Value};
    pub use crate::sdk::object::*;
    pub use crate::sdk::world::{self, Placing, Site, tag};
    pub use crate::sdk::{Error, Export, Result, Source, State};
    pub use crate::{Vec3, export_plugin, interface};
}
