//! What must be true of the pictures, in both drivers. Each comes from the real executable.

#[path = "../common/mod.rs"]
mod common;
#[macro_use]
mod picture;
mod drivers;
mod models;
mod views;
mod world;

const DRIVERS: [&str; 2] = ["solid", "wire"];
