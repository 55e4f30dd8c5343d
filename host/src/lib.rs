//! A flight simulator in which everything that flies, draws or talks is a plugin.

pub mod input;
pub mod settings;
pub mod sound;
