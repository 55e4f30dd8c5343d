//! The bar under a recording: scrub it, change its speed, or take the controls.

use egui::{Button, Panel, RichText, Sense, Stroke, Ui, pos2, vec2};

use super::Desk;
use super::theme::{self, ACCENT, BAD, COOL, EDGE};
use crate::input::title;
use crate::window::Replay;

const MARK_WIDTH: f32 = 2.0;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some(replay) = &mut desk.game.replay else { return };
    let mut command = None;
    Panel::bottom("timeline").resizable(false).frame(theme::panel(theme::INK, 12)).show(ui, |ui| {
        scrubber(ui, replay);
        ui.horizontal(|ui| {
            let play = Button::new(if desk.showing.paused { "Play" } else { "Pause" });
            if ui.add_sized(vec2(64.0, 24.0), play).clicked() {
                command = Some("pause");
            }
            ui.monospace(format!("{} / {}", clock(replay.time_s), clock(replay.duration_s)));
            for speed in [0.25, 1.0, 4.0, 16.0] {
                if theme::chip(ui, replay.speed == speed, format!("{speed}×")).clicked() {
                    replay.speed = speed;
                }
            }
            let take = RichText::new("Take the controls from here").color(theme::INK);
            if ui.add(Button::new(take).fill(ACCENT)).clicked() {
                command = Some("take-over");
            }
            theme::note(ui, "T takes over, Space pauses, the arrows seek and change speed");
        });
    });
    if let Some(line) = command {
        desk.run(line);
    }
}

fn clock(time_s: f64) -> String {
    let tenths = (time_s * 10.0) as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

fn scrubber(ui: &mut Ui, replay: &mut Replay) {
    let size = vec2(ui.available_width().max(1.0), 22.0);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    let span_s = replay.duration_s.max(0.001);
    let place =
        |time_s: f64| pos2(rect.left() + rect.width() * (time_s / span_s) as f32, rect.center().y);
    if let Some(pointer) = response.interact_pointer_pos() {
        replay.time_s =
            f64::from((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0) * span_s;
    }
    let (painter, now) = (ui.painter(), place(replay.time_s));
    painter.line_segment([rect.left_center(), rect.right_center()], Stroke::new(4.0, EDGE));
    painter.line_segment([rect.left_center(), now], Stroke::new(4.0, ACCENT));
    // A battle has more events than the bar has room for, so each few points show their first.
    let marks = (0..(rect.width() / MARK_WIDTH).ceil() as u32 + 1).filter_map(|slot| {
        let [from_s, to_s] = [slot, slot + 1]
            .map(|edge| f64::from(edge as f32 * MARK_WIDTH / rect.width()) * span_s);
        let first = replay.marks.partition_point(|mark| mark.t < from_s);
        replay.marks.get(first).filter(|mark| mark.t < to_s)
    });
    for mark in marks.clone() {
        let colour = if mark.kind == "crashed" || mark.is_trouble() { BAD } else { COOL };
        painter.vline(place(mark.t).x, rect.y_range().shrink(3.0), Stroke::new(MARK_WIDTH, colour));
    }
    painter.circle_filled(now, 7.0, theme::TEXT);
    let pointer_x = response.hover_pos().map_or(f32::MAX, |pointer| pointer.x);
    if let Some(mark) = marks.into_iter().find(|mark| (place(mark.t).x - pointer_x).abs() < 5.0) {
        response.on_hover_text_at_pointer(format!("{} {}", title(&mark.kind), mark.detail));
    }
}
