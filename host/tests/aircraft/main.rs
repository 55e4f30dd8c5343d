//! The stock aircraft and their instruments, flown through the real plugins.

#[path = "../common/mod.rs"]
mod common;
mod flight_test;
mod flying;
mod handbook;
mod hud;
mod imported;
mod sights;
mod soaring;
mod support;
mod swapping;
mod systems;

use support::{pilot, wait};

const STOCK: [&str; 6] = ["dart", "trainer", "fighter", "glider", "f16", "navion"];
const KNOT_MPS: f64 = 1852.0 / 3600.0;
