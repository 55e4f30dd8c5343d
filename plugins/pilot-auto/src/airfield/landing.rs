//! From anywhere in the air to standing on a runway: the circuit, the ILS, the flare and the roll.

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::land::Runway;
use serde::{Deserialize, Serialize};

use super::circuit::{STEEPEST_SLOPE, circuit_m, circuit_mps, final_m, final_mps};
use super::{Feet, Fix, Strip};
use crate::STEP_S;
use crate::hands::{Demand, Power};
use crate::lookout::{Lookout, usual_clearance_m};
use crate::panel::Phase;
use crate::sense::{Sense, bearing_rad, direction_ned, turn_rad};
use crate::steer::{Course, Wish};

/// The sink that it aims to touch with.
const TOUCH_MPS: f64 = 0.5;
/// It goes around if it is not steady on the beams by this height.
const DECISION_M: f64 = 30.0;
const EARTH_RADIUS_M: f64 = 6.371e6;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Stage {
    Downwind,
    Final,
    Roll,
}

#[derive(Serialize, Deserialize)]
pub struct Landing {
    pub strip: Strip,
    phase: Stage,
    /// 1 if the circuit is to the right of the runway, or else -1.
    side: f64,
    feet: Feet,
    rolling_s: f64,
    /// How often it has gone around.
    pub misses: u32,
}

/// The time constant of the flare. A slow aircraft has the runway to take longer, and needs to in gusts.
fn flare_s(now: &Sense) -> f64 {
    (180.0 / now.speed_mps).clamp(3.0, 5.5)
}

impl Landing {
    /// On the best of these runways, if there are any.
    pub fn choose(now: &Sense, runways: &[Runway]) -> Option<Self> {
        let (strip, phase) = if now.is_on_ground() {
            (Strip::underfoot(now).unwrap_or_else(|| Strip::ahead(now)), Stage::Roll)
        } else {
            let costed = runways.iter().map(Strip::of).map(|strip| (strip.cost_m(now), strip));
            let strip = costed.min_by(|a, b| a.0.total_cmp(&b.0))?.1;
            let phase = if strip.is_ahead(now) { Stage::Final } else { Stage::Downwind };
            (strip, phase)
        };
        let near = 1f64.copysign(strip.fix(now).right_m);
        let side =
            if strip.hills_m(now, near) > strip.hills_m(now, -near) + 100.0 { -near } else { near };
        Some(Landing { strip, phase, side, feet: Feet::default(), rolling_s: 0.0, misses: 0 })
    }

    pub fn phase(&self, now: &Sense) -> Phase {
        match self.phase {
            Stage::Downwind => Phase::Circuit,
            Stage::Final if now.clearance_m() > flare_s(now) * 0.05 * now.speed_mps => Phase::Final,
            Stage::Final => Phase::Flare,
            Stage::Roll => Phase::RollOut,
        }
    }

    /// None once it has stopped.
    pub fn fly(
        &mut self,
        now: &Sense,
        lookout: &mut Lookout,
        controls: &mut Controls,
    ) -> Option<Demand> {
        let fix = self.strip.fix(now);
        self.phase = match self.phase {
            _ if now.is_on_ground() => Stage::Roll,
            Stage::Roll if now.clearance_m() > 1.5 => Stage::Final,
            Stage::Downwind if self.may_turn_in(now, &fix) => Stage::Final,
            Stage::Final if self.must_go_around(now, &fix) => {
                self.misses += 1;
                crate::tell(now.thing, &format!("going around for {}", self.strip.title));
                Stage::Downwind
            }
            phase => phase,
        };
        match self.phase {
            Stage::Downwind => Some(self.downwind(now, &fix, lookout, controls)),
            Stage::Final => Some(self.approach(now, &fix, lookout, controls)),
            Stage::Roll => self.roll(now, &fix, controls),
        }
    }

    fn may_turn_in(&self, now: &Sense, fix: &Fix) -> bool {
        let (out_m, final_m) = (-fix.along_m, final_m(now));
        let low_enough = fix.above_m < 0.7 * STEEPEST_SLOPE * out_m || out_m > 2.5 * final_m;
        out_m > final_m && low_enough && fix.right_m.abs() < 1.5 * circuit_m(now)
    }

    fn must_go_around(&self, now: &Sense, fix: &Fix) -> bool {
        let path_m = -fix.along_m * self.strip.glide_slope;
        let wide = fix.right_m.abs() > 12.0 + 0.5 * fix.above_m;
        let unsteady = wide || fix.above_m > path_m.max(0.0) + 25.0;
        let long = self.strip.long_m - fix.along_m < 0.4 * (self.strip.long_m + self.strip.short_m);
        let hopeless = -fix.along_m < final_m(now)
            && fix.above_m > 60.0 - 1.1 * STEEPEST_SLOPE * fix.along_m.min(0.0);
        // With no power there is only the one try.
        (path_m < DECISION_M && unsteady && now.clearance_m() > 3.0 || long || hopeless)
            && now.climb_slope() > 0.0
    }

    fn downwind(
        &self,
        now: &Sense,
        fix: &Fix,
        lookout: &mut Lookout,
        controls: &mut Controls,
    ) -> Demand {
        let (final_m, aside_m) = (final_m(now), self.side * circuit_m(now));
        let leg = Fix { right_m: fix.right_m - aside_m, ..*fix }.reversed();
        let corner_ned_m = now.toward_ned_m(self.strip.place_ecef_m(-final_m, aside_m, 0.0));
        let far_m = corner_ned_m.truncate().length() - final_m;
        let speed_mps = if far_m > 0.0 { now.cruise_mps() } else { circuit_mps(now) };
        let mut course = Course::gentle(now, bearing_rad(corner_ned_m), speed_mps);
        if leg.right_m.abs() < 1.2 * aside_m.abs() && corner_ned_m.truncate().length() < final_m {
            course.track_rad = leg.joining_rad(1.3 * course.radius_m(now), 8.0 * now.speed_mps);
        } else if -fix.along_m > final_m && fix.right_m.abs() < 1.5 * aside_m.abs() {
            // Too high to turn in, it carries on outward.
            course.track_rad = leg.course_rad;
        }
        let low = now.clearance_m() < 50.0;
        if low {
            (course.track_rad, course.power) = (now.track_rad, Power::Dash(speed_mps));
        }
        if now.slope > 0.0 || !low {
            controls.gear = 1.0 - now.handling.figures.retracts;
            controls.flaps = (controls.flaps - 0.1 * STEP_S).max(0.0);
        }
        let field_m = now.altitude_m - fix.above_m + curvature_m(fix);
        let circuit_altitude_m = field_m + (self.strip.glide_slope * final_m).max(200.0);
        let descending_m = circuit_altitude_m + 0.06 * (far_m + final_m);
        let clearance_m = usual_clearance_m(now);
        let over_hills_m = if far_m > 0.0 { lookout.ridge_m + 1.5 * clearance_m } else { 0.0 };
        let altitude_m = now.altitude_m.min(descending_m).max(circuit_altitude_m).max(over_hills_m);
        let wish = Wish::Course(course.to_altitude(now, altitude_m));
        lookout.guard(now, wish, clearance_m.min(now.height_m + 20.0))
    }

    fn approach(
        &self,
        now: &Sense,
        fix: &Fix,
        lookout: &mut Lookout,
        controls: &mut Controls,
    ) -> Demand {
        let (out_m, final_m, height_m) = (-fix.along_m, final_m(now), now.clearance_m());
        let off_rad = turn_rad(now.track_rad, fix.course_rad).abs();
        let established = fix.right_m.abs() < 60.0 + 0.03 * out_m && off_rad < 0.35;
        let speed_mps = configure(now, out_m, established, controls);
        let mut course = Course::gentle(now, 0.0, speed_mps);
        course.track_rad =
            fix.joining_rad(1.4 * course.radius_m(now), 6.0 * now.ground_speed_mps().max(10.0));
        course.most_bank_rad = course.most_bank_rad.min(0.09 + 0.012 * height_m);
        (course.least_margin, course.urgency_per_s) =
            (1.05, if height_m < 15.0 { 1.0 + 0.3 * now.gains.path_per_s.min(3.0) } else { 1.0 });
        (course.slope, course.slope_per_s) = self.descent(now, fix);
        if height_m < 4.0 {
            course.heading_rad = Some(fix.course_rad);
        }
        // Lined up, the glide path is known to be clear; far out or off to the side it is not.
        if established && out_m < 1.3 * final_m || out_m < 0.5 * final_m {
            *lookout = Lookout::default();
            return course.demand(now);
        }
        lookout.guard(now, Wish::Course(course), 0.5 * usual_clearance_m(now))
    }

    /// The slope that follows the glide path and then the flare, and how fast that changes.
    fn descent(&self, now: &Sense, fix: &Fix) -> (f64, f64) {
        let (out_m, height_m) = (-fix.along_m, now.clearance_m());
        let closing_mps = now.velocity_ned_mps.dot(direction_ned(fix.course_rad, 0.0));
        let high_m = fix.above_m - out_m * self.strip.glide_slope;
        let on_path_mps = closing_mps * self.strip.glide_slope + 0.25 * high_m;
        // Below the glide path it flies level to meet it; near the ground the flare takes over.
        let least_mps = if out_m < 100.0 {
            TOUCH_MPS
        } else {
            -0.03 * now.speed_mps * f64::from(height_m < 100.0)
        };
        let sink_mps = on_path_mps.min(STEEPEST_SLOPE * now.speed_mps).max(least_mps);
        let flaring_mps = TOUCH_MPS + (height_m - 0.3).max(0.0) / flare_s(now);
        let is_flaring = flaring_mps < sink_mps && height_m > 0.3;
        let slope_per_s = if is_flaring { -now.slope.min(0.0) / flare_s(now) } else { 0.0 };
        (-sink_mps.min(flaring_mps) / now.speed_mps, slope_per_s)
    }

    fn roll(&mut self, now: &Sense, fix: &Fix, controls: &mut Controls) -> Option<Demand> {
        let stance_rad = now.handling.figures.stance_pitch_rad;
        self.rolling_s += STEP_S;
        self.feet.follow(now, fix, controls);
        (controls.flaps, controls.speed_brake) = (0.0, 1.0);
        let raise_rad = stance_rad - now.pitch_rad();
        let (settled, tail_wheel) = (raise_rad.abs() < 0.025 || raise_rad > 0.0, stance_rad > 0.1);
        let most = if tail_wheel { 0.4 } else { 0.7 };
        // It brakes less while it needs the tyres to steer, or the nose dips.
        let dipping = if tail_wheel { 0.0 } else { (raise_rad - 0.03).max(0.0) };
        let wanted = if settled || self.rolling_s > 4.0 { most - 20.0 * dipping } else { 0.0 };
        controls.brakes += (wanted.max(0.0) - controls.brakes) * (1.5 * STEP_S);
        if now.ground_speed_mps() < 0.3 {
            *controls = Controls { gear: 1.0, brakes: 1.0, ..Controls::default() };
            return None;
        }
        let flying = now.speed_mps > 0.75 * now.stall_mps;
        let pitch_radps = match tail_wheel {
            true => flying.then_some(0.0),
            false => (flying && !settled).then(|| (1.5 * raise_rad - 0.02).max(-0.07)),
        };
        if pitch_radps.is_none() {
            controls.pitch += (f64::from(tail_wheel) - controls.pitch) * STEP_S;
        }
        let rates_radps = [None, pitch_radps, None];
        Some(Demand {
            rates_radps,
            power: Power::Set(0.0),
            roll_rad: -now.bank_rad,
            raise_rad: 0.0,
        })
    }
}

/// Lowers the flaps and the gear when it is time, and gives the speed to fly so far out.
fn configure(now: &Sense, out_m: f64, established: bool, controls: &mut Controls) -> f64 {
    let final_m = final_m(now);
    let configured = out_m < 1.3 * final_m && (established || out_m < 0.7 * final_m)
        || controls.gear > 0.5 && now.speed_mps < 1.1 * final_mps(now);
    if configured && now.speed_mps < 1.7 * final_mps(now) {
        let flaps = now.handling.approach(now.thing.handle).flaps;
        controls.flaps += (flaps - controls.flaps).clamp(-0.2 * STEP_S, 0.2 * STEP_S);
        controls.gear = 1.0;
    }
    if out_m < 0.5 * final_m {
        controls.gear = 1.0;
    }
    controls.brakes = 0.0;
    // The flare bleeds off a little speed, which raises the nose.
    let bleeding = 0.05 * (1.0 - now.clearance_m() / 6.0).clamp(0.0, 1.0);
    match configured {
        true => final_mps(now) * (1.0 - bleeding),
        false if out_m > 2.0 * final_m => now.cruise_mps(),
        false => circuit_mps(now),
    }
}

/// How far the Earth's curve has fallen below a strip's plane.
fn curvature_m(fix: &Fix) -> f64 {
    -(fix.along_m.powi(2) + fix.right_m.powi(2)) / (2.0 * EARTH_RADIUS_M)
}
