//! The cards that hold a mission up: its briefing and its debrief.

use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, FontId, Layout, RichText, TextFormat, Ui};
use hardpoint_engine::mission::{Outcome, Run, Standing};

use super::Desk;
use super::help::key_for;
use super::objectives::{clock, mark};
use super::theme::{self, ACCENT, BAD, DIM, GOOD, TEXT, placard};
use crate::input::{KeyMap, sentence};
use crate::window::Card;

/// A mission's words, in which `{COMMAND}` is the key that the player has for that command.
pub fn prose(text: &str, size: f32, colour: Color32, keys: &KeyMap, desk: &Desk) -> LayoutJob {
    let mut job = LayoutJob::default();
    let plain = TextFormat::simple(FontId::proportional(size), colour);
    let plain = TextFormat { valign: Align::Center, line_height: Some(size * 1.35), ..plain };
    let font_id = FontId::monospace(size);
    let cap = TextFormat { font_id, color: ACCENT, background: theme::EDGE, ..plain.clone() };
    for (words, line) in hardpoint_scenery::mission::prose(text) {
        job.append(words, 0.0, plain.clone());
        let Some(line) = line else { continue };
        // A background begins where the last glyph ended, so a thin one keeps it off the word.
        job.append(
            "\u{a0}",
            0.0,
            TextFormat { font_id: FontId::proportional(1.0), ..plain.clone() },
        );
        let key = key_for(&line, keys, &desk.settings).unwrap_or(line);
        job.append(&format!("\u{a0}{}\u{a0}", theme::key_sign(&key)), 0.0, cap.clone());
    }
    job
}

/// Says whether there was one to show.
pub fn show(ui: &Ui, desk: &mut Desk, keys: &KeyMap) -> bool {
    let Some(card) = desk.card() else { return false };
    let Some(run) = desk.game.engine().world().director().run().cloned() else { return false };
    let room = ui.available_size();
    theme::card(ui, card.name(), Align2::CENTER_CENTER, 0.94, |ui| {
        ui.set_width((room.x - 60.0).clamp(100.0, 480.0));
        let height = (room.y - 130.0).max(40.0);
        let scrolling = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
        scrolling.show(ui, |ui| match &run.outcome {
            Some(outcome) => debrief(ui, &run, outcome, desk),
            None => briefing(ui, &run, keys, desk),
        });
        ui.add_space(8.0);
        let main = format!("{}  (Enter)", card.main_button());
        if theme::main_button(ui, &main, ui.available_width()).clicked() {
            desk.run("proceed");
        }
        let others: &[_] = match card {
            Card::Briefing => &[],
            Card::Won { .. } => {
                &[("Fly again", "restart"), ("Fly on", "proceed on"), ("Menu", "menu")]
            }
            Card::Lost => {
                &[("Rewind", "rewind 10"), ("Missions", "menu missions"), ("Menu", "menu")]
            }
        };
        if !others.is_empty() {
            super::overlays::buttons(ui, others, keys, desk);
        }
    });
    true
}

fn briefing(ui: &mut Ui, run: &Run, keys: &KeyMap, desk: &Desk) {
    let mission = &run.mission;
    ui.label(placard(mission.title(), 22.0, TEXT));
    ui.label(prose(&mission.briefing, 15.0, TEXT, keys, desk));
    if !mission.in_order && !mission.objectives.is_empty() {
        theme::section(ui, "Objectives");
        (0..run.standings.len()).for_each(|index| objective(ui, run, index));
    }
    if let Some(limit) = mission.time_limit {
        theme::note(ui, format!("Time allowed: {}", clock(limit.0)));
    }
}

fn objective(ui: &mut Ui, run: &Run, index: usize) {
    let objective = run.mission.objectives[index].get_ref();
    ui.horizontal(|ui| {
        mark(ui, &run.standings[index]);
        ui.label(&objective.text);
        theme::note(ui, if objective.optional { "optional" } else { "" });
    });
}

fn debrief(ui: &mut Ui, run: &Run, outcome: &Outcome, desk: &Desk) {
    let (verdict, colour) = if outcome.won { ("complete", GOOD) } else { ("failed", BAD) };
    ui.label(placard(&format!("{} {verdict}", run.mission.title()), 20.0, colour));
    let crash = Some(&desk.game.crash).filter(|_| desk.game.value("state/crashed") > 0.0);
    let why = crash.map_or(outcome.why.clone(), |how| format!("{}: {how}", outcome.why));
    ui.label(format!("{}, after {}.", sentence(&why), clock(run.time_s())));
    if !outcome.won {
        let is_met = |index: &usize| matches!(run.standings[*index], Standing::Met(_));
        let is_shown = |index: &usize| match run.mission.in_order {
            true => run.is_current(*index),
            false => !is_met(index) || run.standings.len() > 1,
        };
        (0..run.standings.len()).filter(is_shown).for_each(|index| objective(ui, run, index));
    }
    ui.separator();
    ui.spacing_mut().item_spacing.y = 2.0;
    for line in run.debrief() {
        let colour = if line.points < 0.0 { BAD } else { TEXT };
        let points = RichText::new(format!("{:+.0}", line.points)).monospace().color(colour);
        ledger(ui, RichText::new(line.what).color(DIM), points);
    }
    ui.add_space(4.0);
    let best = desk.settings.best_scores.get(run.mission.name());
    let name = match best {
        Some(best) if outcome.won && run.score() >= *best => "Score: your best".into(),
        Some(best) => format!("Score (best {best:.0})"),
        None => String::from("Score"),
    };
    ledger(ui, placard(&name, 15.0, TEXT), placard(&format!("{:.0}", run.score()), 22.0, ACCENT));
}

pub fn ledger(ui: &mut Ui, left: RichText, right: RichText) {
    ui.horizontal(|ui| {
        ui.label(left);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(right));
    });
}
