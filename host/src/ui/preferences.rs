//! The settings page.

use egui::{Slider, Ui};
use hardpoint_engine::{Role, ValueInfo};
use hardpoint_plugin_api::abi::graphics::GRAPHICS;

use super::Desk;
use super::theme::{chip, note, section};
use crate::input::{sentence, title};
use crate::render::{Quality, Stereo};
use crate::settings::SoundLevel;

const LABEL_WIDTH: f32 = 150.0;

fn row<R>(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    super::theme::row(ui, label, LABEL_WIDTH, content)
}

fn choose<T: PartialEq + Clone>(ui: &mut Ui, label: &str, chosen: &mut T, choices: &[(T, &str)]) {
    row(ui, label, |ui| {
        for (choice, name) in choices {
            if chip(ui, chosen == choice, *name).clicked() {
                *chosen = choice.clone();
            }
        }
    });
}

/// Runs `command NAME` for the name that is clicked.
fn choose_by_command(ui: &mut Ui, desk: &mut Desk, command: &str, now: String, names: Vec<String>) {
    let choices: Vec<_> = names.iter().map(|name| (name.clone(), name.as_str())).collect();
    let mut chosen = now.clone();
    choose(ui, &title(command), &mut chosen, &choices);
    if chosen != now {
        desk.run(&format!("{command} {chosen}"));
    }
}

/// A value that the file holds beyond the slider's ends is left as it is.
fn slider(value: &mut f64, min: f64, max: f64) -> Slider<'_> {
    Slider::new(value, min..=max).clamping(egui::SliderClamping::Edits)
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    picture(ui, desk);

    section(ui, "Sound");
    let levels =
        [(SoundLevel::Off, "Off"), (SoundLevel::Effects, "Effects"), (SoundLevel::All, "All")];
    choose(ui, "Level", &mut desk.settings.sound.level, &levels);
    row(ui, "Volume", |ui| {
        ui.add(slider(&mut desk.settings.sound.volume, 0.0, 1.0));
        if ui.button("Test").clicked() {
            desk.run("tune blues");
        }
    });

    section(ui, "Flying");
    let settings = &mut desk.settings;
    let sticks = [(false, "Arrows"), (true, "WASD")];
    choose(ui, "Stick keys", &mut settings.keyboard.swap_arrows, &sticks);
    let ramp = slider(&mut settings.keyboard.ramp_s, 0.1, 1.5).suffix(" s");
    row(ui, "Keys reach full in", |ui| ui.add(ramp));
    let guard = "Ease off before a tail strike or a stall";
    row(ui, "Pulling by key", |ui| ui.checkbox(&mut settings.keyboard.guard, guard));
    row(ui, "Mouse", |ui| {
        ui.checkbox(&mut settings.mouse.flying, "Fly by mouse");
        ui.checkbox(&mut settings.mouse.invert, "Invert");
    });
    let tracking = &mut settings.head_tracking;
    let listen = format!("Listen for OpenTrack on {}", tracking.address);
    row(ui, "Head tracking", |ui| ui.checkbox(&mut tracking.enabled, listen));
    row(ui, "Menu", |ui| {
        ui.checkbox(&mut settings.window.fly_on_in_menu, "Fly on while it is open")
    });

    of_plugins(ui, desk);
    ui.add_space(10.0);
    note(ui, format!("These are kept in {}", desk.settings_path.display()));
}

fn picture(ui: &mut Ui, desk: &mut Desk) {
    section(ui, "Picture");
    let drivers = desk.game.engine().catalog().shown(GRAPHICS);
    let drivers = drivers.map(|offer| offer.listing.id.clone()).collect();
    choose_by_command(ui, desk, "graphics", desk.game.graphics_id(), drivers);
    let layouts = desk.game.camera.views.layout_names().into_iter().map(String::from).collect();
    choose_by_command(ui, desk, "layout", desk.game.camera.views.layout_name().into(), layouts);
    let stereo = [
        (Stereo::Off, "Off"),
        (Stereo::SideBySide, "Side by side"),
        (Stereo::CrossEyed, "Cross-eyed"),
        (Stereo::Anaglyph, "Red and cyan"),
    ];
    choose(ui, "Stereo", &mut desk.game.camera.views.stereo, &stereo);
    let (view, window) = (&mut desk.settings.view, &mut desk.settings.window);
    let qualities = [(Quality::Auto, "Automatic"), (Quality::Low, "Low"), (Quality::High, "High")];
    choose(ui, "Quality", &mut view.quality, &qualities);
    let rates = [(0, "The screen's"), (30, "30"), (60, "60"), (120, "120"), (240, "240")];
    choose(ui, "Frame rate", &mut window.max_fps, &rates);
    let field = slider(&mut view.field_of_view_deg, 30.0, 120.0).step_by(1.0).suffix("°");
    row(ui, "Field of view", |ui| ui.add(field));
    row(ui, "Show", |ui| {
        ui.checkbox(&mut window.full_screen, "Full screen");
        ui.checkbox(&mut view.shadows, "Shadows");
        ui.checkbox(&mut view.smoke, "Smoke");
        ui.checkbox(&mut window.statistics, "Frame statistics");
    });
}

fn of_plugins(ui: &mut Ui, desk: &mut Desk) {
    let mut last_owner = "";
    for info in desk.game.engine().values().into_iter().filter(|info| info.role == Role::Setting) {
        let (owner, name) = info.name.split_once('/').unwrap_or_default();
        if std::mem::replace(&mut last_owner, owner) != owner {
            section(ui, owner);
        }
        let mut value = desk.game.value(info.name);
        let changed = row(ui, &title(name), |ui| edit(ui, &info, &mut value));
        if changed {
            desk.run(&format!("set {} {value}", info.name));
        }
    }
}

/// Help that reads `0 off, 1 on` or `Units: 0 feet, 1 metres` lists the choices.
fn choices(help: &str) -> Vec<(f64, &str)> {
    let list = help.rsplit(": ").next().unwrap_or(help);
    let items = list.split(", ").filter_map(|item| item.split_once(' '));
    items.filter_map(|(number, name)| Some((number.parse().ok()?, name))).collect()
}

/// Says whether the value was changed.
fn edit(ui: &mut Ui, info: &ValueInfo, value: &mut f64) -> bool {
    let (before, mut choices) = (*value, choices(&info.help));
    if let ([(meaning, _)], 0.0, 1.0) = (&choices[..], info.min, info.max) {
        let what = info.help.split_once(' ').map_or("", |(_, what)| what);
        if ui.checkbox(&mut (before == *meaning), sentence(what)).changed() {
            *value = 1.0 - before.round();
        }
    } else if choices.len() > 1 {
        if info.min <= 0.0 && choices.iter().all(|(number, _)| *number != 0.0) {
            choices.insert(0, (0.0, "off"));
        }
        for (number, name) in choices {
            if chip(ui, before == number, name).clicked() {
                *value = number;
            }
        }
    } else {
        let drag = egui::DragValue::new(value).range(info.min..=info.max).speed(0.02);
        ui.add(drag.clamp_existing_to_range(false));
        note(ui, &info.help);
    }
    *value != before
}
