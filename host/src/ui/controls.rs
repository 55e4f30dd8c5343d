//! The controls page: axes, keys and buttons, and macros.

use egui::{DragValue, Grid, ProgressBar, RichText, Ui};

use super::Desk;
use super::theme::{self, chip, note, section};
use crate::input::{ACTIONS, AxisBinding, KeyMap, LOOKS, Wanted, key_map, title};

#[derive(Default)]
pub struct ControlsPage {
    tab: Tab,
    for_this_aircraft: bool,
    own_command: String,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Keys,
    Axes,
    Macros,
}

impl ControlsPage {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.horizontal_wrapped(|ui| {
            let tabs =
                [(Tab::Keys, "Keys and buttons"), (Tab::Axes, "Axes"), (Tab::Macros, "Macros")];
            for (tab, name) in tabs {
                if chip(ui, self.tab == tab, name).clicked() {
                    self.tab = tab;
                }
            }
            let label = format!("Bind for {} only", desk.input.aircraft);
            ui.checkbox(&mut self.for_this_aircraft, label);
        });
        prompt(ui, desk);
        egui::ScrollArea::both().id_salt(self.tab as u8).auto_shrink(false).show(
            ui,
            |ui| match self.tab {
                Tab::Keys => self.keys(ui, desk),
                Tab::Axes => self.axes(ui, desk),
                Tab::Macros => macros(ui, desk),
            },
        );
    }

    fn profile(&self, desk: &Desk) -> Option<String> {
        self.for_this_aircraft.then(|| desk.input.aircraft.clone())
    }

    /// The aircraft whose profile is on show. No aircraft has the empty id.
    fn shown(&self, desk: &Desk) -> String {
        self.profile(desk).unwrap_or_default()
    }

    fn keys(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let keys = key_map(&desk.settings, &self.shown(desk));
        let groups = self.groups(desk, &keys);
        note(ui, "Click + and press a key or a button. Click a binding to remove it.");
        for (group, rows) in groups {
            section(ui, group);
            Grid::new(group).min_col_width(200.0).striped(true).show(ui, |ui| {
                for (line, name) in rows {
                    ui.label(name).on_hover_text(RichText::new(&line).monospace());
                    ui.horizontal(|ui| self.bindings_of(ui, desk, &keys, line));
                    ui.end_row();
                }
            });
        }
        ui.horizontal(|ui| {
            ui.add(egui::TextEdit::singleline(&mut self.own_command).hint_text("Any command"));
            if ui.button("+").clicked() && !self.own_command.trim().is_empty() {
                let line = std::mem::take(&mut self.own_command).trim().into();
                desk.input.capture(Wanted::Command(line), self.for_this_aircraft);
            }
        });
        ui.add_space(10.0);
        if ui.button("Back to the default keys").clicked() {
            let profile = self.profile(desk);
            desk.settings.keys_mut(profile.as_deref()).clear();
        }
    }

    /// All that can be bound and all that is, as commands with their names, under headings.
    fn groups(&self, desk: &Desk, keys: &KeyMap) -> Vec<(&'static str, Vec<(String, String)>)> {
        let mut groups: Vec<(&str, Vec<(String, String)>)> = Vec::new();
        for (group, actions) in ACTIONS {
            let rows = actions.iter().map(|(_, line, name)| ((*line).into(), (*name).into()));
            groups.push((group, rows.collect()));
        }
        let own = desk.game.controls().into_iter().filter(|control| {
            !ACTIONS
                .iter()
                .flat_map(|(_, actions)| *actions)
                .any(|(_, line, _)| line.split(' ').nth(1) == Some(control))
        });
        let own = own.flat_map(|control| {
            [("0.5", "more"), ("-0.5", "less")].map(|(rate, way)| {
                (format!("move {control} {rate}"), format!("{}, {way}", title(&control)))
            })
        });
        groups.insert(2, ("Other controls of this aircraft", own.collect()));
        let mut lines: Vec<_> = keys.values().cloned().collect();
        for device in desk.input.devices() {
            lines.extend(device.bindings(&desk.settings, &self.shown(desk)).buttons.into_values());
        }
        lines.retain(|line| !groups.iter().flat_map(|(_, rows)| rows).any(|row| row.0 == *line));
        lines.sort();
        lines.dedup();
        groups.push(("Your own", lines.into_iter().map(|line| (line.clone(), line)).collect()));
        groups
    }

    fn bindings_of(&self, ui: &mut Ui, desk: &mut Desk, keys: &KeyMap, line: String) {
        let (profile, shown) = (self.profile(desk), self.shown(desk));
        let mut removed = |label: String| ui.button(RichText::new(label).monospace()).clicked();
        for (chord, bound) in keys {
            if *bound == line && removed(chord.label(&desk.settings)) {
                desk.settings.keys_mut(profile.as_deref()).insert(chord.clone(), String::new());
            }
        }
        for device in desk.input.devices() {
            for (button, bound) in device.bindings(&desk.settings, &shown).buttons {
                if bound == line && removed(format!("{}: {button}", device.name)) {
                    let changes = desk.settings.device_mut(profile.as_deref(), &device.name);
                    changes.buttons.insert(button, String::new());
                }
            }
        }
        let wanted = Wanted::Command(line);
        if chip(ui, desk.input.capturing() == Some(&wanted), "+").clicked() {
            desk.input.capture(wanted, self.for_this_aircraft);
        }
    }

    fn axes(&self, ui: &mut Ui, desk: &mut Desk) {
        section(ui, "Devices");
        let names: Vec<_> = desk.input.devices().map(|device| device.name.clone()).collect();
        if names.is_empty() {
            note(ui, "None. Plug in a stick, a throttle, pedals or a gamepad at any time.");
        }
        for name in names {
            ui.horizontal(|ui| {
                ui.label(&name);
                if ui.button("Calibrate").clicked() {
                    desk.input.capture(Wanted::Calibration(name), false);
                }
            });
        }
        section(ui, "Controls");
        Grid::new("axes").min_col_width(50.0).striped(true).show(ui, |ui| {
            for control in desk.game.controls().into_iter().chain(LOOKS.map(String::from)) {
                ui.label(title(&control));
                let wanted = Wanted::Control(control.clone());
                if chip(ui, desk.input.capturing() == Some(&wanted), "Bind").clicked() {
                    desk.input.capture(wanted, self.for_this_aircraft);
                }
                ui.vertical(|ui| self.axes_of(ui, desk, &control));
                ui.end_row();
            }
        });
    }

    fn axes_of(&self, ui: &mut Ui, desk: &mut Desk, control: &str) {
        let (profile, shown) = (self.profile(desk), self.shown(desk));
        for device in desk.input.devices() {
            let axes = device.bindings(&desk.settings, &shown).axes.into_iter();
            for (axis, binding) in axes.filter(|(_, binding)| binding.control == control) {
                let position = device.axes.get(&axis).map_or(0.0, |axis| axis.position);
                let edited = edit_axis(ui, &format!("{}: {axis}", device.name), &binding, position);
                if edited != binding {
                    desk.settings
                        .device_mut(profile.as_deref(), &device.name)
                        .axes
                        .insert(axis, edited);
                }
            }
        }
    }
}

fn edit_axis(ui: &mut Ui, name: &str, binding: &AxisBinding, position: f64) -> AxisBinding {
    let mut edited = binding.clone();
    ui.horizontal(|ui| {
        let bar = ProgressBar::new(binding.share(position) as f32).desired_width(230.0);
        ui.add(bar.corner_radius(3).text(RichText::new(name).small()));
        if ui.button("Unbind").clicked() {
            edited.control.clear();
        }
    });
    ui.horizontal(|ui| {
        ui.checkbox(&mut edited.invert, "Invert");
        ui.checkbox(&mut edited.rate, "Sprung").on_hover_text("It sets how fast a lever moves.");
        ui.add(
            DragValue::new(&mut edited.dead_zone)
                .range(0.0..=0.9)
                .speed(0.005)
                .prefix("Dead zone "),
        );
        ui.add(DragValue::new(&mut edited.curve).range(0.0..=1.0).speed(0.01).prefix("Curve "));
    });
    edited
}

/// Says what the game is waiting for, while it is.
fn prompt(ui: &mut Ui, desk: &mut Desk) {
    let Some(wanted) = desk.input.capturing().cloned() else { return };
    let text = match &wanted {
        Wanted::Command(_) => "Press a key or a button.".into(),
        Wanted::Control(control) => match control.as_str() {
            "pitch" => "Pull the stick back.".into(),
            "roll" | "yaw" | "look-right" => "Move the control to the right.".into(),
            _ => format!("Move the control the way that gives more {control}."),
        },
        Wanted::Calibration(_) => "Move every axis to both ends, then let the sticks go.".into(),
    };
    theme::dialog(ui, "capture", |ui| {
        ui.label(RichText::new(text).size(18.0).color(theme::ACCENT));
        note(ui, "Esc cancels.");
        if matches!(wanted, Wanted::Calibration(_)) && ui.button("Done").clicked() {
            desk.input.finish_calibration(&mut desk.settings);
        }
    });
}

fn macros(ui: &mut Ui, desk: &mut Desk) {
    note(ui, "In flight, press the record key, fly, then press Alt and a letter to keep it there.");
    note(
        ui,
        "A macro called start runs when the first flight begins. Edit them in the settings file.",
    );
    for (name, lines) in desk.settings.macros.clone() {
        section(ui, &name);
        ui.label(RichText::new(lines.join("\n")).monospace());
        ui.horizontal(|ui| {
            if ui.button("Bind").clicked() {
                desk.input.capture(Wanted::Command(format!("macro play {name}")), false);
            }
            if ui.button("Delete").clicked() {
                desk.settings.macros.remove(&name);
            }
        });
    }
}
