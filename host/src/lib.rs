//! A flight simulator in which everything that flies, draws or talks is a plugin.

pub mod acmi;
pub mod author;
pub mod bench;
pub mod cli;
pub mod draft;
pub mod feeds;
pub mod flight_test;
pub mod input;
pub mod mapping;
pub mod net;
pub mod places;
mod platform;
pub mod render;
pub mod session;
pub mod settings;
pub mod sound;
pub mod supervisor;
pub mod ui;
pub mod window;

/// Every command that the host carries out itself, with a window or without.
fn commands() -> impl Iterator<Item = hardpoint_plugin_api::description::Command> {
    session::picture_commands().chain(window::commands()).chain(net::commands())
}
