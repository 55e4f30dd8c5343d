//! Force and moment arrows, drawn over the aircraft in an outside view.

use std::f64::consts::TAU;

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke, Ui, pos2};
use glam::DVec3;

use super::Desk;
use super::theme::{ACCENT, BAD, COOL, GOOD, TEXT};
use crate::render::Shot;

/// The moment arc is a half turn at this angular acceleration.
const HALF_TURN_RADPS2: f64 = 1.0;

pub fn show(ui: &Ui, desk: &Desk) {
    let Some(shot) = desk.game.shot().filter(|shot| !shot.camera.inside) else { return };
    let pen = Pen { painter: ui.painter(), shot, points_per_px: 1.0 / ui.pixels_per_point() };
    let reading = desk.game.engine().world().reading();
    let (flight, force_n) = (&reading.flight, reading.push.force_body_n);
    let weight_n = flight.gravity_body_mps2 * reading.mass.mass_kg;
    let ahead = flight.airspeed_body_mps.normalize_or(DVec3::X);
    let along_n = force_n.project_onto_normalized(ahead);
    let along = if force_n.dot(ahead) > 0.0 { "net thrust" } else { "net drag" };
    for (name, force_n, colour) in
        [("lift", force_n - along_n, GOOD), (along, along_n, ACCENT), ("weight", weight_n, TEXT)]
    {
        // The square root keeps both a glider's drag and a 9 g turn in the picture.
        let length_m = 0.4 * shot.subject.radius_m * (force_n.length() / weight_n.length()).sqrt();
        let label = format!("{name} {:.2} kN", force_n.length() / 1000.0);
        pen.arrow(&[DVec3::ZERO, force_n.normalize_or_zero() * length_m], &label, colour);
    }
    for (i, name) in ["roll", "pitch", "yaw"].into_iter().enumerate() {
        let moment_nm = reading.push.moment_body_nm[i];
        let turns = 0.5 * moment_nm / reading.mass.moments_kgm2[i] / HALF_TURN_RADPS2;
        let (from, toward) = (DVec3::AXES[(i + 1) % 3], DVec3::AXES[(i + 2) % 3]);
        let arc = (0..=16).map(|step| {
            let (sine, cosine) = (TAU * turns.clamp(-0.9, 0.9) * f64::from(step) / 16.0).sin_cos();
            (from * cosine + toward * sine) * 0.35 * shot.subject.radius_m
        });
        if turns.abs() > 0.01 {
            let label = format!("{name} {:.2} kN·m", moment_nm / 1000.0);
            pen.arrow(&arc.collect::<Vec<_>>(), &label, if i == 1 { BAD } else { COOL });
        }
    }
}

struct Pen<'a> {
    painter: &'a Painter,
    shot: Shot,
    points_per_px: f32,
}

impl Pen<'_> {
    /// Where a point, in body axes from the centre of mass, is on the screen.
    fn project(&self, point_body_m: DVec3) -> Option<Pos2> {
        let Shot { camera, viewport_px, subject } = self.shot;
        let point_ecef_m = subject.centre_ecef_m + subject.attitude * point_body_m;
        let seen_m = camera.attitude.inverse() * (point_ecef_m - camera.eye_ecef_m);
        let [left, top, width, height] = viewport_px.map(f64::from);
        let x = left + width / 2.0 + camera.focal_px * seen_m.y / seen_m.x;
        let y = top + height / 2.0 + camera.focal_px * seen_m.z / seen_m.x;
        (seen_m.x > 0.1).then(|| pos2(x as f32, y as f32) * self.points_per_px)
    }

    fn arrow(&self, path_body_m: &[DVec3], label: &str, colour: Color32) {
        let path: Vec<_> = path_body_m.iter().filter_map(|point| self.project(*point)).collect();
        let [.., before, tip] = path[..] else { return };
        let back = (before - tip).normalized() * 9.0;
        let head = vec![tip + back + back.rot90() * 0.5, tip, tip + back - back.rot90() * 0.5];
        for stroke in [Stroke::new(4.0, Color32::from_black_alpha(130)), Stroke::new(2.0, colour)] {
            self.painter.line(path.clone(), stroke);
            self.painter.line(head.clone(), stroke);
        }
        let text = self.painter.layout_no_wrap(label.into(), FontId::monospace(11.5), colour);
        let place = Align2::LEFT_CENTER.anchor_size(tip + egui::vec2(10.0, 0.0), text.size());
        self.painter.rect_filled(place.expand(2.0), 2, Color32::from_black_alpha(170));
        self.painter.galley(place.min, text, colour);
    }
}
