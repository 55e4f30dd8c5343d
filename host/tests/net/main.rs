//! Ports, feeds and multiplayer, on loopback and on ptys that each test makes for itself.

#[path = "../common/mod.rs"]
mod common;
mod drivers;
mod feeds;
mod fighting;
mod gateway;
mod hits;
mod hosting;
mod mapping;
mod party;
#[path = "../engine/probe.rs"]
#[allow(dead_code, reason = "the engine's tests use the rest")]
mod probe;
mod serial;
mod station;
mod surviving;
mod udp;
#[path = "../authoring/workshop.rs"]
mod workshop;
