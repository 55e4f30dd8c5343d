//! Objects, weapons, pilots and missions, through the real executable and real libraries.

mod arena;
mod autopilot;
#[path = "../common/mod.rs"]
mod common;
mod editing;
mod fittings;
mod lasting;
mod missions;
mod objects;
mod pictures;
#[path = "../engine/probe.rs"]
#[allow(dead_code, reason = "the engine's tests use the rest")]
mod probe;
mod recordings;
mod scenarios;
mod weapons;
#[path = "../authoring/workshop.rs"]
#[allow(dead_code, reason = "the tests of authoring use the rest")]
mod workshop;
