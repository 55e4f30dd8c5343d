//! The autopilot's panel, which floats over the flight. All that it does, it does by commands.

use egui::{Align2, DragValue, RichText, Ui};

use super::Desk;
use super::theme::{self, DIM, chip, note};
use crate::input::{Cockpit, title};

/// In the order of their numbers in `autopilot/mode`.
const MODES: [(&str, &str); 9] = [
    ("off", "You fly"),
    ("hold", "Holds the altitude, heading and speed below"),
    ("take-off", "Takes off, climbs and holds"),
    ("land", "Flies to a runway and lands on it"),
    ("patrol", "Stays near here, clear of the ground"),
    ("wander", "Turns, climbs and dives at random"),
    ("chase", "Follows the nearest foe"),
    ("attack", "Picks a foe and a weapon, and fires"),
    ("route", "Flies the waypoints in turn"),
];

/// Something that the autopilot holds.
struct Selection {
    label: &'static str,
    value: &'static str,
    /// The value that it starts from.
    present: &'static str,
    most: f64,
    /// Aviation's and the metric one, each with its size in the value's unit.
    units: [(&'static str, f64); 2],
}

const SELECTIONS: [Selection; 3] = [
    Selection {
        label: "Altitude",
        value: "autopilot/altitude-m",
        present: "position/altitude-m",
        most: 30_000.0,
        units: [(" ft", 0.3048), (" m", 1.0)],
    },
    Selection {
        label: "Heading",
        value: "autopilot/heading-deg",
        present: "attitude/heading-deg",
        most: 360.0,
        units: [("°", 1.0); 2],
    },
    Selection {
        label: "Speed",
        value: "autopilot/speed-mps",
        present: "air/calibrated-speed-mps",
        most: 1000.0,
        units: [(" kt", 1852.0 / 3600.0), (" km/h", 1.0 / 3.6)],
    },
];

pub fn show(ui: &Ui, desk: &mut Desk) {
    theme::card(ui, "autopilot", Align2::RIGHT_BOTTOM, 0.9, |ui| {
        ui.set_width(250.0);
        ui.horizontal(|ui| {
            ui.label(theme::placard("Autopilot", 11.5, theme::ACCENT));
            if ui.small_button("Close").clicked() {
                desk.run("autopilot-menu off");
            }
        });
        if desk.game.value("autopilot/mode").is_nan() {
            note(ui, "No plugin offers an autopilot.");
            return;
        }
        modes(ui, desk);
        ui.separator();
        egui::Grid::new("selections").spacing([12.0, 4.0]).show(ui, |ui| selections(ui, desk));
        ui.separator();
        route(ui, desk);
        note(ui, "Move the stick to take the controls back.");
    });
}

fn modes(ui: &mut Ui, desk: &mut Desk) {
    let shown = desk.game.value("autopilot/director") as usize;
    let id = egui::Id::unique("director only");
    let mut by_hand = match shown {
        0 => ui.data(|data| data.get_temp(id)).unwrap_or(false),
        _ => desk.game.value("autopilot/mode") == 0.0,
    };
    let mut chosen = None;
    egui::Grid::new("modes").spacing([4.0, 4.0]).show(ui, |ui| {
        for (number, (mode, help)) in MODES.into_iter().enumerate() {
            let button = egui::Button::new(title(mode)).selected(number == shown);
            if ui.add_sized([80.0, 26.0], button).on_hover_text(help).clicked() {
                chosen = Some(mode);
            }
            if number % 3 == 2 {
                ui.end_row();
            }
        }
    });
    if ui.checkbox(&mut by_hand, "Guide me, and I will fly").changed() {
        chosen = MODES.get(shown).map(|&(mode, _)| mode);
    }
    ui.data_mut(|data| data.insert_temp(id, by_hand));
    if let Some(mode) = chosen {
        desk.run(&format!("{} {mode}", if by_hand { "director" } else { "autopilot" }));
    }
}

fn selections(ui: &mut Ui, desk: &mut Desk) {
    let metric = usize::from(desk.game.value("hud/units") > 0.5);
    for Selection { label, value: name, present, most, units } in SELECTIONS {
        let (unit, size) = units[metric];
        let selected = Some(desk.game.value(name)).filter(|&value| value >= 0.0);
        let mut shown = (selected.unwrap_or_else(|| desk.game.value(present)) / size).round();
        ui.label(RichText::new(label).color(if selected.is_some() { theme::TEXT } else { DIM }));
        let drag = DragValue::new(&mut shown).suffix(unit).max_decimals(0);
        if ui.add(drag.speed((most / 1500.0).max(0.5)).update_while_editing(false)).changed() {
            let value = if unit == "°" { shown.rem_euclid(most) } else { shown * size };
            desk.run(&format!("set {name} {}", value.clamp(0.0, most)));
        }
        ui.end_row();
    }
    ui.label("Skill");
    ui.horizontal(|ui| {
        for (level, name) in (1..).zip(["Novice", "Regular", "Ace"]) {
            if chip(ui, desk.game.value("autopilot/skill") == f64::from(level), name).clicked() {
                desk.run(&format!("set autopilot/skill {level}"));
            }
        }
    });
    ui.end_row();
    ui.label("");
    let mut firing = desk.game.value("autopilot/auto-fire") > 0.5;
    if ui.checkbox(&mut firing, "Fire for me on SHOOT").changed() {
        desk.run("toggle autopilot/auto-fire");
    }
}

/// The nearest airfields, to land at or to add to the route.
fn route(ui: &mut Ui, desk: &mut Desk) {
    let world = desk.game.engine().world();
    let nearest = world.scenery().nearest_airfields(world.player().body.position_ecef_m);
    let idents: Vec<_> = nearest.take(4).map(|(_, airfield)| airfield.ident.clone()).collect();
    for (label, command) in [("Land at", "autopilot land"), ("Add to the route", "waypoint")] {
        note(ui, label);
        ui.horizontal_wrapped(|ui| {
            for ident in &idents {
                if ui.small_button(ident).clicked() {
                    // An ident comes from a file, so it goes past the splitting of lines at `;`.
                    desk.act(|_, _, game| game.run(&format!("{command} {ident}")));
                }
            }
        });
    }
    let count = desk.game.value("autopilot/waypoints");
    if count > 0.0 && ui.small_button(format!("Clear the route ({count})")).clicked() {
        desk.run("waypoint clear");
    }
}
