//! Everything that egui draws: the menu, the inspector, and what floats over the flight.

mod airfields;
mod arrows;
mod autopilot;
mod briefing;
mod chat;
mod console;
mod controls;
mod create;
mod editor;
mod flight;
mod help;
mod inspector;
mod menu;
pub mod messages;
mod missions;
mod multiplayer;
mod objectives;
mod overlays;
mod plots;
mod plugins;
mod preferences;
mod scores;
mod statistics;
pub mod theme;
mod timeline;

pub use chat::Listeners;
use egui::Ui;
pub use menu::Page;

use crate::window::Desk;

/// What the menus remember between frames.
#[derive(Default)]
pub struct Menus {
    menu: menu::Menu,
    chat: chat::Chat,
    pub inspector: inspector::Inspector,
    pub statistics: statistics::Statistics,
}

impl Menus {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        overlays::question(ui, desk);
        self.menu.show(ui, desk);
        if !desk.showing.menu {
            let keys = desk.keys();
            timeline::show(ui, desk);
            self.inspector.show(ui, desk);
            let is_held = briefing::show(ui, desk, &keys);
            if !is_held {
                objectives::show(ui, desk, &keys);
                overlays::show(ui, desk, &keys);
            }
            if desk.showing.help
                && !is_held
                && !desk.showing.inspector
                && desk.game.notice.is_none()
            {
                help::show(ui, &keys, &desk.settings);
            } else {
                scores::show(ui, desk);
            }
            if desk.showing.autopilot {
                autopilot::show(ui, desk);
            }
            if desk.settings.window.statistics {
                self.statistics.show(ui, desk);
            }
        }
        overlays::notice(ui, desk);
        match desk.showing.chat {
            Some(listeners) => self.chat.show(ui, desk, listeners),
            None => desk.game.messages.show(ui),
        }
    }
}
