//! What floats over the flight: pause, a crash, a standing error, the mouse's stick.

use egui::{Align2, Key, RichText, Stroke, Ui, vec2};

use super::Desk;
use super::help::key_for;
use super::theme::{self, ACCENT, BAD, placard};
use crate::input::{KeyMap, sentence};

pub fn show(ui: &mut Ui, desk: &mut Desk, keys: &KeyMap) {
    if desk.settings.mouse.flying {
        mouse_stick(ui, desk);
    }
    if desk.game.replay.is_none() {
        loss(ui, desk, keys);
        modes(ui, desk, keys);
    }
}

fn mouse_stick(ui: &Ui, desk: &Desk) {
    let (window, [x, y]) = (ui.content_rect(), desk.input.mouse_centre());
    let centre = window.center() + vec2(x as f32, y as f32) * window.size().min_elem() / 2.0;
    let stroke = Stroke::new(1.0, ACCENT.gamma_multiply(0.6));
    ui.painter().circle_stroke(centre, 4.0, stroke);
    if let Some(pointer) = ui.pointer_hover_pos() {
        ui.painter().line_segment([centre, pointer], stroke);
    }
}

/// What can be done about an aircraft that has been lost.
fn loss(ui: &Ui, desk: &mut Desk, keys: &KeyMap) {
    let world = desk.game.engine().world();
    let run = world.director().run();
    let is_debrief_due = run.is_some_and(|run| run.outcome.as_ref().is_some_and(|it| !it.won));
    if world.director().owes_aircraft(world) {
        theme::card(ui, "respawn", Align2::CENTER_TOP, 0.8, |ui| {
            ui.label(placard("Aircraft lost", 15.0, BAD));
            ui.label(match desk.game.value("eject/stage") > 0.0 {
                true => "A new one is ready once you and the wreck are down.",
                false => "A new one is ready in a moment.",
            });
            buttons(ui, &[("Take it now", "respawn")], keys, desk);
        });
    } else if desk.game.value("state/crashed") > 0.0 && !is_debrief_due {
        theme::card(ui, "crash", Align2::CENTER_CENTER, 0.9, |ui| {
            ui.set_max_width(420.0);
            ui.label(placard("Crashed", 24.0, BAD));
            ui.label(RichText::new(sentence(&desk.game.crash)).size(17.0));
            ui.add_space(8.0);
            let choices = [("Restart", "restart"), ("Rewind", "rewind 10"), ("Menu", "menu")];
            buttons(ui, &choices, keys, desk);
        });
    }
}

/// What holds the flight back or changes what the keys do, each with the key that ends it.
fn modes(ui: &Ui, desk: &Desk, keys: &KeyMap) {
    let held_back = ["state/on-ground", "controls/brakes", "controls/throttle"]
        .iter()
        .all(|name| desk.game.value(name) > 0.3);
    let modes = [
        (held_back, "Brakes on", "toggle brakes"),
        (desk.showing.paused, "Paused", "pause"),
        (desk.game.value("state/slewing") > 0.0, "Slew", "slew"),
        (desk.input.recording(), "Recording a macro", "macro record"),
    ];
    if modes.iter().any(|(on, ..)| *on) {
        theme::card(ui, "modes", Align2::CENTER_TOP, 0.8, |ui| {
            for (_, name, line) in modes.into_iter().filter(|(on, ..)| *on) {
                ui.horizontal(|ui| {
                    ui.label(placard(name, 15.0, ACCENT));
                    if let Some(key) = key_for(line, keys, &desk.settings) {
                        theme::key_cap(ui, &key);
                    }
                });
            }
        });
    }
}

/// A row of commands, each with its name and its key.
pub fn buttons(ui: &mut Ui, choices: &[(&str, &str)], keys: &KeyMap, desk: &mut Desk) {
    ui.horizontal_wrapped(|ui| {
        for &(name, line) in choices {
            let key = key_for(line, keys, &desk.settings).unwrap_or_default();
            if ui.button((name, RichText::new(key).monospace().color(ACCENT))).clicked() {
                desk.run(line);
            }
        }
    });
}

/// An error that stays until it is mended, such as a compiler's. The old code flies on beneath it.
pub fn notice(ui: &Ui, desk: &mut Desk) {
    let Some(text) = desk.game.notice.clone().map(|event| event.detail) else { return };
    let room = ui.available_size();
    theme::card(ui, "notice", Align2::CENTER_TOP, 0.92, |ui| {
        ui.set_max_width((room.x - 60.0).clamp(80.0, 860.0));
        ui.horizontal(|ui| {
            ui.label(placard("Not loaded", 13.0, BAD));
            theme::note(ui, "The last good version flies on.");
            if ui.small_button("Dismiss").clicked() {
                desk.run("clear-messages");
            }
        });
        let height = room.y * 0.45;
        egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(
            ui,
            |ui| {
                ui.monospace(text);
            },
        );
    });
}

/// Asks before an add-on is installed. Only a click or Y agrees, never a key that flies.
pub fn question(ui: &Ui, desk: &mut Desk) {
    let Some(question) = desk.installer.question() else { return };
    let answer = theme::dialog(ui, "question", |ui| {
        ui.label(placard("Install", 13.0, ACCENT));
        ui.label(question);
        let pressed = |ui: &Ui, key| ui.input(|input| input.key_pressed(key));
        let buttons = ui.horizontal(|ui| {
            let no = ui.button("No (Esc)").clicked() || pressed(ui, Key::Escape);
            let yes = ui.button("Yes (Y)").clicked() || pressed(ui, Key::Y);
            (yes || no).then_some(yes)
        });
        buttons.inner
    });
    if let Some(yes) = answer {
        desk.installer.answer(yes);
    }
    // The menu beneath must not take the same keys.
    ui.input_mut(|input| input.events.retain(|event| !matches!(event, egui::Event::Key { .. })));
}
