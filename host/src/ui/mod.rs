//! Everything that egui draws: the menu, the inspector, and what floats over the flight.

mod airfields;
mod arrows;
mod console;
mod controls;
mod flight;
mod help;
mod inspector;
mod menu;
pub mod messages;
mod overlays;
mod plots;
mod plugins;
mod preferences;
mod statistics;
pub mod theme;
mod timeline;

use egui::Ui;

use crate::input::key_map;
use crate::window::Desk;

/// What the menus remember between frames.
#[derive(Default)]
pub struct Menus {
    menu: menu::Menu,
    pub inspector: inspector::Inspector,
    pub statistics: statistics::Statistics,
}

impl Menus {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        overlays::question(ui, desk);
        self.menu.show(ui, desk);
        if !desk.showing.menu {
            let keys = key_map(&desk.settings, &desk.input.aircraft);
            timeline::show(ui, desk);
            self.inspector.show(ui, desk);
            overlays::show(ui, desk, &keys);
            if desk.showing.help && !desk.showing.inspector && desk.game.notice.is_none() {
                help::show(ui, &keys, &desk.settings);
            }
            if desk.settings.window.statistics {
                self.statistics.show(ui, desk);
            }
        }
        overlays::notice(ui, desk);
        desk.game.messages.show(ui);
    }
}
