//! The engine, the supervisor and the command line, through the real executable and real libraries.

mod cache;
mod command_line;
#[path = "../common/mod.rs"]
mod common;
mod faults;
mod loading;
mod physics;
mod probe;
mod recording;
mod rules;
mod sounds;
mod trim;
