//! From standing anywhere on an airfield to climbing away, clean.

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Feet, Fix, Strip, run_m};
use crate::STEP_S;
use crate::hands::{Demand, Power};
use crate::panel::Phase;
use crate::sense::{Sense, turn_rad};
use crate::steer::{Course, roll_rate_radps};

/// Each over the stalling speed.
const ROTATE_MARGIN: f64 = 1.15;
const CLIMB_MARGIN: f64 = 1.35;
const GEAR_UP_M: f64 = 20.0;
const DONE_M: f64 = 90.0;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Stage {
    Backtrack,
    LineUp,
    Roll,
    Climb,
}

#[derive(Serialize, Deserialize)]
pub struct TakeOff {
    strip: Strip,
    phase: Stage,
    feet: Feet,
}

impl TakeOff {
    pub fn begin(now: &Sense) -> Self {
        let strip = Strip::underfoot(now).unwrap_or_else(|| Strip::ahead(now));
        let along_m = strip.fix(now).along_m;
        let short = strip.long_m - along_m < run_m(ROTATE_MARGIN * now.stall_mps);
        let phase = match now.ground_speed_mps() > 15.0 {
            true => Stage::Roll,
            false if short && along_m > 150.0 - strip.short_m => Stage::Backtrack,
            false => Stage::LineUp,
        };
        TakeOff { strip, phase, feet: Feet::default() }
    }

    pub fn phase(&self) -> Phase {
        match self.phase {
            Stage::Backtrack | Stage::LineUp => Phase::Taxi,
            Stage::Roll | Stage::Climb => Phase::TakeOff,
        }
    }

    /// None once it is up and away.
    pub fn fly(&mut self, now: &Sense, controls: &mut Controls) -> Option<Demand> {
        let (fix, figures) = (self.strip.fix(now), &now.handling.figures);
        let off_rad = turn_rad(now.heading_rad(), fix.course_rad).abs();
        self.phase = match self.phase {
            Stage::Backtrack if fix.along_m < 60.0 - self.strip.short_m => Stage::LineUp,
            Stage::LineUp if off_rad < 0.1 && fix.right_m.abs() < 4.0 => Stage::Roll,
            Stage::Roll if now.clearance_m() > 4.0 => Stage::Climb,
            Stage::Climb if now.is_on_ground() => Stage::Roll,
            phase => phase,
        };
        (controls.brakes, controls.speed_brake) = (0.0, 0.0);
        if self.phase != Stage::Climb {
            controls.flaps = figures.flaps * if figures.dry_throttle < 1.0 { 0.5 } else { 0.3 };
        }
        match self.phase {
            Stage::Backtrack => Some(self.taxi(now, fix.reversed(), controls)),
            Stage::LineUp => Some(self.taxi(now, fix, controls)),
            Stage::Roll => Some(self.roll(now, fix, controls)),
            Stage::Climb => self.climb(now, fix, controls),
        }
    }

    fn taxi(&mut self, now: &Sense, line: Fix, controls: &mut Controls) -> Demand {
        self.feet.follow(now, &line, controls);
        let straight = turn_rad(now.heading_rad(), line.course_rad).abs() < 0.15;
        let room_m = self.strip.short_m - 60.0 - line.along_m;
        let wanted_mps = match self.phase {
            Stage::Backtrack if straight => {
                (0.1 * room_m).clamp(3.0, 0.35 * now.stall_mps.max(10.0))
            }
            _ => 3.0,
        };
        let slow_mps = wanted_mps - now.ground_speed_mps();
        controls.brakes = (-0.3 * slow_mps - 0.1).clamp(0.0, 0.6);
        let throttle = (0.15 * slow_mps).clamp(0.0, 0.6) * now.handling.figures.dry_throttle;
        Demand {
            rates_radps: [None; 3],
            power: Power::Set(throttle),
            roll_rad: 0.0,
            raise_rad: 0.0,
        }
    }

    fn roll(&mut self, now: &Sense, fix: Fix, controls: &mut Controls) -> Demand {
        let (handling, margin) = (now.handling, now.airspeed_body_mps.x / now.stall_mps);
        let tail_rad = handling.figures.tail_strike_rad - 0.07;
        let flying_rad = (0.7 * handling.most_alpha_rad).min(tail_rad).min(0.17);
        let raise_rad = match margin > ROTATE_MARGIN || !now.is_on_ground() {
            true => Some(flying_rad - now.pitch_rad()),
            // A tail wheel is lifted first.
            false => (margin > 0.6 && handling.figures.stance_pitch_rad > 0.1)
                .then(|| 0.4 * flying_rad - now.pitch_rad()),
        };
        let pitch_radps = raise_rad.map(|raise_rad| (1.2 * raise_rad).clamp(-0.1, 0.08));
        let rates_radps = if now.is_on_ground() || margin < 0.9 {
            self.feet.follow(now, &fix, controls);
            [None, pitch_radps, None]
        } else {
            [Some(roll_rate_radps(now, -now.bank_rad, 0.5)), pitch_radps, Some(0.0)]
        };
        Demand {
            rates_radps,
            power: Power::Set(1.0),
            roll_rad: -now.bank_rad,
            raise_rad: raise_rad.unwrap_or(0.0),
        }
    }

    fn climb(&self, now: &Sense, fix: Fix, controls: &mut Controls) -> Option<Demand> {
        let height_m = now.clearance_m();
        (controls.brake_left, controls.brake_right) = (0.0, 0.0);
        if height_m > GEAR_UP_M && now.handling.figures.retracts > 0.0 {
            controls.gear = 0.0;
        }
        if height_m > 2.0 * GEAR_UP_M && now.speed_mps > (CLIMB_MARGIN - 0.05) * now.stall_mps {
            controls.flaps = (controls.flaps - 0.15 * STEP_S).max(0.0);
        }
        let track_rad = fix.joining_rad(1e3, 10.0 * now.speed_mps);
        let course = Course {
            slope: 0.17,
            power: Power::Set(1.0),
            // Near the ground it would rather be slow than come down again.
            least_margin: ROTATE_MARGIN
                + (CLIMB_MARGIN - ROTATE_MARGIN) * (height_m / GEAR_UP_M).min(1.0),
            most_bank_rad: 0.15,
            ..Course::gentle(now, track_rad, now.cruise_mps())
        };
        (height_m < DONE_M).then(|| course.demand(now))
    }
}
