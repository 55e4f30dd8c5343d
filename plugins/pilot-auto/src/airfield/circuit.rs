//! The size of the circuit that an aircraft needs, and how well a runway suits it.

use hardpoint_plugin_api::prelude::*;

use super::{Strip, run_m};
use crate::sense::{Sense, turn_rad};

/// The steepest that it comes down to the glide path from above.
pub const STEEPEST_SLOPE: f64 = 0.11;

/// The true airspeed of the last part of the approach.
pub fn final_mps(now: &Sense) -> f64 {
    now.handling.approach(now.thing.handle).margin * now.stall_mps
}

/// How far out it joins the centre line.
pub fn final_m(now: &Sense) -> f64 {
    (85.0 * final_mps(now)).clamp(2500.0, 9000.0)
}

pub fn circuit_mps(now: &Sense) -> f64 {
    (1.3 * final_mps(now)).min(now.cruise_mps())
}

/// How far from the centre line the downwind leg lies.
pub fn circuit_m(now: &Sense) -> f64 {
    0.45 * circuit_mps(now).powi(2) + 100.0
}

/// How far the ground stands above a line of sight from the aiming point, at worst.
fn obstruction_m(strip: &Strip, out_m: f64, right_m: f64) -> f64 {
    let places = (1..=16).map(|step| out_m * f64::from(step) / 16.0);
    let depth_m = |out_m: f64| {
        -world::site(strip.place_ecef_m(-out_m, right_m, 0.7 * strip.glide_slope * out_m)).height_m
    };
    places.map(depth_m).fold(0.0, f64::max)
}

impl Strip {
    /// Whether it can be landed on from here with no circuit.
    pub(super) fn is_ahead(&self, now: &Sense) -> bool {
        let fix = self.fix(now);
        let (out_m, off_rad) = (-fix.along_m, turn_rad(now.track_rad, fix.course_rad).abs());
        let turning_m = off_rad.max(0.1) * (now.speed_mps.powi(2) / 4.0 + 10.0 * now.speed_mps);
        let on_it = off_rad < 0.1 && fix.right_m.abs() < 15.0 && fix.along_m < 0.2 * self.long_m;
        let room = out_m > turning_m + 2.5 * fix.right_m.abs() || on_it;
        room && fix.above_m < 10.0 + 0.7 * STEEPEST_SLOPE * out_m.max(0.0)
    }

    /// How far the ground stands in the way of a circuit to the right, for 1, or to the left, for -1.
    pub(super) fn hills_m(&self, now: &Sense, side: f64) -> f64 {
        obstruction_m(self, 1.3 * final_m(now), side * circuit_m(now))
    }

    /// In metres of flying: the way to it, and what is wrong with it.
    pub(super) fn cost_m(&self, now: &Sense) -> f64 {
        let wind_ned_mps = now.velocity_ned_mps - now.body_to_ned * now.airspeed_body_mps;
        let tailwind_mps = wind_ned_mps.dot(now.to_ned(self.along_ecef));
        let lacking_m = (run_m(final_mps(now)) - self.long_m).max(0.0);
        let (distance_m, final_m) = (now.toward_ned_m(self.aim_ecef_m).length(), final_m(now));
        let gate_m = now.toward_ned_m(self.place_ecef_m(-final_m, 0.0, 0.0)).length();
        let fix = self.fix(now);
        let lined_up = turn_rad(now.track_rad, fix.course_rad).abs() < 0.4
            && fix.right_m.abs() < 50.0 - 0.1 * fix.along_m
            && self.is_ahead(now);
        let way_m = if lined_up { 0.3 * distance_m } else { gate_m + final_m };
        way_m
            + 100.0 * tailwind_mps.max(0.0).powi(2)
            + 200.0 * lacking_m
            + 300.0 * obstruction_m(self, 1.3 * final_m, 0.0)
            + if lined_up {
                0.0
            } else {
                40.0 * self.hills_m(now, 1.0).min(self.hills_m(now, -1.0))
            }
    }
}
