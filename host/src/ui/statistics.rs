//! Where each frame's time goes.

use std::collections::VecDeque;

use egui::{Align2, Grid, RichText, Sense, Stroke, Ui, vec2};

use super::Desk;
use super::theme::{self, ACCENT, COOL, DIM, GOOD};
use crate::render;
use crate::window::FrameTime;

const FRAMES: usize = 120;

#[derive(Default)]
pub struct Statistics {
    frames: VecDeque<FrameTime>,
    scene: render::Statistics,
}

impl Statistics {
    pub fn add(&mut self, frame: FrameTime, scene: render::Statistics) {
        if self.frames.len() == FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back(frame);
        self.scene = scene;
    }

    pub fn show(&self, ui: &Ui, desk: &mut Desk) {
        let count = self.frames.len().max(1) as f32;
        let mean = |part: fn(&FrameTime) -> f32| self.frames.iter().map(part).sum::<f32>() / count;
        let worst_ms = self.frames.iter().map(|frame| frame.whole_ms).fold(0.0, f32::max);
        let ms = |ms: f32| format!("{ms:7.2} ms");
        let wait = |f: &FrameTime| f.whole_ms - f.simulation_ms - f.scene_ms - f.menus_ms;
        let tiles = format!("{:7} +{}", self.scene.tiles, self.scene.tiles_waiting);
        let rows = [
            ("simulation", GOOD, ms(mean(|frame| frame.simulation_ms))),
            ("scene", COOL, ms(mean(|frame| frame.scene_ms))),
            ("menus", ACCENT, ms(mean(|frame| frame.menus_ms))),
            ("GPU and wait", DIM, ms(mean(wait))),
            ("worst frame", DIM, ms(worst_ms)),
            ("triangles", DIM, format!("{:7}", self.scene.triangles)),
            ("tiles", DIM, tiles),
            ("flight", DIM, format!("{:7.1} s", desk.game.value("time/sim-s"))),
        ];
        theme::card(ui, "statistics", Align2::RIGHT_TOP, 0.8, |ui| {
            let fps = 1000.0 / mean(|frame| frame.whole_ms).max(0.01);
            ui.label(theme::placard(&format!("{fps:.0} fps"), 15.0, theme::TEXT));
            let (rect, _) = ui.allocate_exact_size(vec2(180.0, 36.0), Sense::hover());
            for (i, frame) in self.frames.iter().enumerate() {
                let foot = rect.left_bottom() + vec2(i as f32 * rect.width() / FRAMES as f32, 0.0);
                let top = foot - vec2(0.0, rect.height() * frame.whole_ms / worst_ms.max(33.0));
                ui.painter().line_segment([foot, top], Stroke::new(1.0, DIM));
            }
            Grid::new("times").spacing([10.0, 0.0]).show(ui, |ui| {
                for (name, colour, figure) in rows {
                    ui.label(RichText::new(name).small().color(colour));
                    ui.monospace(figure);
                    ui.end_row();
                }
            });
            if let Some(net) = desk.game.session.net() {
                ui.set_max_width(240.0);
                net.statistics(desk.game.engine())
                    .into_iter()
                    .for_each(|line| _ = theme::note(ui, line));
            }
        });
    }
}
