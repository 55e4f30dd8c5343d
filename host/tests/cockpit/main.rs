//! Controls, settings and sound, without a window.

mod devices;
mod keyboard;
mod rig;
mod settings;
mod sound;
