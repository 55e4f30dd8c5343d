//! The deterministic world and the plugins that drive it. It has no window, GPU or sound.
//!
//! A [`World`] is aircraft, objects, air and ground. An [`Engine`] runs one for a player:
//! it carries out commands, follows the plugin folders, keeps the journal and recovers from faults.

#![warn(missing_docs)]

pub mod blackbox;
pub mod drivers;
mod engine;
mod fault;
pub mod mission;
pub mod objects;
pub mod platform;
pub mod plugins;
pub mod ports;
pub mod recording;
mod sharing;
pub mod trim;
pub mod values;
pub mod watchdog;
pub mod world;

pub use engine::{
    Action, Contained, Engine, Event, Ghost, Interruption, Launch, Message, Rules, Taped, as_path,
};
pub use fault::Fault;
pub use plugins::{Catalog, Supply, Version};
pub use values::{Role, ValueId, ValueInfo};
pub use world::{Model, Start, TICK_S, TICKS_PER_S, World, ticks};
