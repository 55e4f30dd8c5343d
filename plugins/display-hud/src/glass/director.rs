//! The flight director, and the autopilot's mode.

use hardpoint_plugin_api::prelude::*;

use super::Glass;
use crate::autopilot::{self, Cue};
use crate::ils::Beam;
use crate::settings::on;

/// It asks for more or less speed when that is so far off.
const SPEED_BAND_MPS: f64 = 10.0;

pub fn draw(glass: &Glass, pane: &mut Canvas) {
    let mut layer = pane.layer();
    layer.ink(crate::MAGENTA);
    let beam = glass.beam.as_ref().filter(|_| on(glass.settings.director));
    if let Some(cue) = autopilot::cue().or_else(|| beam_cue(glass, beam?)) {
        wings(glass, &cue, &mut layer);
    }
    let lines = [autopilot::mode_line(), autopilot::goal_line(&glass.settings.units())];
    let top = glass.style.heading_y.min(-0.76) - 0.06 - 3.0 * glass.letter;
    for (row, line) in lines.into_iter().flatten().rev().enumerate() {
        let at = xy(0.0, top - 1.4 * glass.letter * row as f64);
        layer.text(at, 0.9 * glass.letter, Align::Centre, &line);
    }
    pane.place(&layer, Some);
}

/// With no autopilot: banked toward the centre line, and raised toward the glide path.
fn beam_cue(glass: &Glass, beam: &Beam) -> Option<Cue> {
    let (now, track) = (&glass.now, glass.now.velocity_ned_mps.truncate());
    let wanted_rad = beam.course_rad - (8.0 * beam.right_deg?).clamp(-90.0, 90.0).to_radians();
    let bank_rad = (1.5 * track.angle_to(Point::from_angle(wanted_rad))).clamp(-0.5, 0.5);
    let slope_deg = |high_deg: f64| {
        (-beam.runway.glide_path_rad.to_degrees() - 4.0 * high_deg).clamp(-8.0, 0.0)
    };
    let path_deg = now.climb_mps().atan2(track.length()).to_degrees();
    Some(Cue {
        roll_rad: bank_rad - now.bank_rad,
        raise_deg: beam.high_deg.map_or(0.0, slope_deg) - path_deg,
        faster_mps: (1.3 * now.stall_mps - now.calibrated_mps) * f64::from(now.stall_mps > 0.0),
    })
}

/// Wings to put the flight path marker in, and a triangle by the speed.
fn wings(glass: &Glass, cue: &Cue, layer: &mut Canvas) {
    let letter = glass.letter;
    let centre = glass.marker().0 - Point::Y * 0.5 * (cue.raise_deg / 30.0).clamp(-1.0, 1.0);
    let along = Point::from_angle(cue.roll_rad.clamp(-1.4, 1.4));
    for side in [-1.0, 1.0] {
        let wing = [xy(1.4, 0.0), xy(2.8, -0.35), xy(2.8, 0.35)];
        layer.polygon(&wing.map(|corner| centre + along.rotate(corner * xy(side, 1.0) * letter)));
    }
    if cue.faster_mps.abs() > SPEED_BAND_MPS {
        let at = xy(letter - glass.style.scale_at[0].min(0.7), glass.style.scale_at[1]);
        let corners = [xy(0.0, -0.5), xy(-0.45, 0.4), xy(0.45, 0.4)];
        layer.polygon(&corners.map(|corner| at + corner * letter * cue.faster_mps.signum()));
    }
}
