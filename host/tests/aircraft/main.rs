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
mod swapping;
mod systems;

use hardpoint::flight_test::Pilot;
use hardpoint_engine::Start;
use hardpoint_scenery::Scenario;

const STOCK: [&str; 6] = ["dart", "trainer", "fighter", "glider", "f16", "navion"];
const KNOT_MPS: f64 = 1852.0 / 3600.0;

fn pilot(aircraft: &str, scenario: Scenario, sets: &[(&str, f64)]) -> Pilot {
    Pilot::new(common::world(aircraft, &Start::of(scenario, sets)))
}

/// Flies on with the controls where they are.
fn wait(pilot: &mut Pilot, seconds: f64) -> Vec<hardpoint::flight_test::Readings> {
    pilot.fly(seconds, |_| false).unwrap().0
}
