//! A mission in flight: its score, what is to be done next, and which way that is.

use egui::{Align2, RichText, Sense, Stroke, Ui, Vec2, vec2};
use glam::DVec3;
use hardpoint_engine::World;
use hardpoint_engine::mission::{Run, Standing};
use hardpoint_flight::earth::Local;
use hardpoint_scenery::mission::Count;

use super::Desk;
use super::briefing::{ledger, prose};
use super::theme::{self, ACCENT, BAD, DIM, GOOD, TEXT, placard};
use crate::input::KeyMap;

const MOST_SHOWN: usize = 6;
/// Nearer than this to level, a goal is neither high nor low.
const LEVEL_RAD: f64 = 0.15;

/// Minutes and seconds.
pub fn clock(time_s: f64) -> String {
    format!("{}:{:02}", time_s as u64 / 60, time_s as u64 % 60)
}

pub fn mark(ui: &mut Ui, standing: &Standing) {
    let at = ui.allocate_exact_size(Vec2::splat(14.0), Sense::hover()).0.center();
    let line = |points: &[[f32; 2]], colour| {
        let points = points.iter().map(|&point| at + Vec2::from(point)).collect();
        ui.painter().line(points, Stroke::new(2.0, colour))
    };
    match standing {
        Standing::Met(_) => line(&[[-5.0, 0.0], [-1.5, 4.0], [5.0, -4.0]], GOOD),
        Standing::Failed => line(&[[-5.0, 0.0], [5.0, 0.0]], BAD),
        _ => ui.painter().circle_stroke(at, 4.5, Stroke::new(1.5, ACCENT)),
    };
}

pub fn show(ui: &Ui, desk: &Desk, keys: &KeyMap) {
    let world = desk.game.engine().world();
    let Some(run) = world.director().run() else { return };
    if run.standings.is_empty() && !run.mission.demo {
        return;
    }
    let width = (ui.available_width() * 0.26).clamp(140.0, 300.0);
    theme::card(ui, "objectives", Align2::RIGHT_TOP, 0.75, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing = vec2(6.0, 3.0);
        let score = RichText::new(format!("{:.0}", run.score())).monospace().size(15.0);
        ledger(ui, placard(run.mission.title(), 11.5, ACCENT), score);
        if desk.is_showing_off() {
            ui.label("Press Enter or move the stick to take over.");
        }
        let is_shown = |&index: &usize| match run.standings[index] {
            _ if run.outcome.is_some() => false,
            Standing::Met(_) | Standing::Failed => {
                !run.mission.in_order && run.standings.len() < MOST_SHOWN
            }
            _ => run.is_current(index),
        };
        let shown = (0..run.standings.len()).filter(is_shown).take(MOST_SHOWN);
        for (row, index) in shown.enumerate() {
            objective(ui, run, index, row == 0, keys, desk);
        }
        theme::note(ui, status(run));
    });
}

fn objective(ui: &mut Ui, run: &Run, index: usize, is_first: bool, keys: &KeyMap, desk: &Desk) {
    let (objective, world) = (run.mission.objectives[index].get_ref(), desk.game.engine().world());
    let (is_open, progress) = (run.is_current(index), run.progress(index));
    let tally = progress.filter(|(_, quota)| *quota > 1);
    let tally = tally.map_or(String::new(), |(gone, quota)| format!("  {gone}/{quota}"));
    ui.horizontal(|ui| {
        mark(ui, &run.standings[index]);
        let text = RichText::new(objective.text.clone() + &tally);
        ui.add(egui::Label::new(text.color(if is_open { TEXT } else { DIM })).wrap());
    });
    if !is_open {
        return;
    }
    if let Some(goal_ecef_m) = run.goal_ecef_m(index, world).filter(|_| !world.has_lost_player()) {
        pointer(ui, goal_ecef_m, world);
    }
    // Who has destroyed one knows how.
    if !objective.hint.is_empty() && progress.is_none_or(|(gone, _)| gone == 0) {
        let size = if run.mission.in_order && is_first { 14.5 } else { 12.5 };
        ui.label(prose(&objective.hint, size, TEXT.gamma_multiply(0.85), keys, desk));
    }
}

/// An arrow, the range and the hour of the clock, as a wingman would call it.
fn pointer(ui: &mut Ui, goal_ecef_m: DVec3, world: &World) {
    let body = world.player().body;
    let to_ned_m = Local::at(body.position_ecef_m).to_ned(goal_ecef_m - body.position_ecef_m);
    let bearing_rad = to_ned_m.truncate().to_angle() - body.pose().euler_rad.z;
    let hour = ((bearing_rad.to_degrees() / 30.0).round() - 1.0).rem_euclid(12.0) + 1.0;
    let level = match -to_ned_m.z / to_ned_m.length() {
        rise if rise > LEVEL_RAD => " high",
        rise if rise < -LEVEL_RAD => " low",
        _ => "",
    };
    ui.horizontal(|ui| {
        ui.add_space(20.0);
        let at = ui.allocate_exact_size(Vec2::splat(16.0), Sense::hover()).0.center();
        let way = Vec2::angled(bearing_rad as f32 - std::f32::consts::FRAC_PI_2);
        theme::dart(ui.painter(), at, way * 8.0, ACCENT);
        let call = format!("{:.1} km, {hour} o'clock{level}", to_ned_m.length() / 1e3);
        ui.label(RichText::new(call).small().color(ACCENT));
    });
}

fn status(run: &Run) -> String {
    let mut parts = vec![match (&run.outcome, run.mission.time_limit) {
        (Some(outcome), _) => if outcome.won { "Complete" } else { "Failed" }.into(),
        (None, Some(limit)) => format!("{} left", clock(limit.0 - run.time_s())),
        (None, None) => clock(run.time_s()),
    }];
    let step = run.standings.iter().position(|it| matches!(it, Standing::Open(_)));
    let step = step.filter(|_| run.mission.in_order && run.outcome.is_none());
    parts.extend(step.map(|step| format!("step {} of {}", step + 1, run.standings.len())));
    if run.mission.player.lives.is_some() && run.lives() != Count::UNLIMITED.0 {
        parts.push(format!("{} aircraft", run.lives()));
    }
    parts.join("  ·  ")
}
