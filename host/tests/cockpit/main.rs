//! Controls, settings and sound, without a window.

#[path = "../common/mod.rs"]
mod common;
mod devices;
mod flying;
mod keyboard;
mod rig;
mod settings;
mod sound;
