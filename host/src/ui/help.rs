//! The key card: what a new pilot needs, by the keys that are bound now.

use egui::{Align2, Ui};

use super::theme;
use crate::input::KeyMap;
use crate::settings::Settings;

const ROWS: &[(&str, &[&str])] = &[
    ("Nose down, up", &["hold pitch -1", "hold pitch 1"]),
    ("Roll", &["hold roll -1", "hold roll 1"]),
    ("Rudder, steering", &["hold yaw -1", "hold yaw 1"]),
    ("Throttle", &["move throttle 0.5", "move throttle -0.5"]),
    ("Idle, full, afterburner", &["throttle idle", "throttle dry", "throttle full"]),
    ("Brakes, gear, flaps", &["toggle brakes", "toggle gear", "step flaps 0.25"]),
    ("Trim", &["move pitch-trim -0.1", "move pitch-trim 0.1"]),
    ("Fire, weapon, flare", &["hold trigger 1", "weapon next", "flare"]),
    ("Radar, next target", &["radar", "lock release"]),
    ("Hold to eject", &["hold eject 1"]),
    ("Autopilot", &["autopilot-menu"]),
    ("Next aircraft", &["aircraft next"]),
    ("Cockpit, chase", &["view cockpit", "view chase"]),
    (
        "Look around",
        &["hold look-up 1", "hold look-right -1", "hold look-up -1", "hold look-right 1"],
    ),
    ("Graphics driver", &["graphics next"]),
    ("Pause, rewind", &["pause", "rewind 10"]),
    ("Menu", &["menu"]),
    ("Hide or show this", &["help"]),
];

/// The plainest key that runs a command, as the player's keyboard labels it.
pub fn key_for(line: &str, keys: &KeyMap, settings: &Settings) -> Option<String> {
    let chords = keys.iter().filter(|(_, bound)| *bound == line).map(|(chord, _)| chord);
    chords.map(|chord| chord.label(settings)).min_by_key(String::len)
}

pub fn show(ui: &Ui, keys: &KeyMap, settings: &Settings) {
    theme::card(ui, "help", Align2::LEFT_TOP, 0.8, |ui| {
        ui.label(theme::placard("Keys", 11.5, theme::ACCENT));
        egui::Grid::new("keys").spacing([10.0, 3.0]).show(ui, |ui| {
            for (what, lines) in ROWS {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    for key in lines.iter().filter_map(|line| key_for(line, keys, settings)) {
                        theme::key_cap(ui, &key);
                    }
                });
                ui.label(*what);
                ui.end_row();
            }
        });
        theme::note(ui, "To take off: brakes off, full throttle,\nthen ease the nose up.");
    });
}
