//! From standing anywhere on an airfield to climbing away, clean.

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Feet, Fix, Strip, run_m};
use crate::hands::{Demand, Power};
use crate::sense::{Sense, turn_rad};
use crate::steer::{Course, roll_rate_radps};

/// Each over the stalling speed.
const ROTATE: f64 = 1.15;
const CLIMB: f64 = 1.35;
const GEAR_UP_M: f64 = 20.0;
const DONE_M: f64 = 90.0;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Phase {
    Backtrack,
    LineUp,
    Roll,
    Climb,
}

#[derive(Serialize, Deserialize)]
pub struct TakeOff {
    strip: Strip,
    phase: Phase,
    feet: Feet,
}

impl TakeOff {
    pub fn begin(now: &Sense) -> Self {
        let strip = Strip::underfoot(now).unwrap_or_else(|| Strip::ahead(now));
        let along_m = strip.fix(now).along_m;
        let short = strip.long_m - along_m < run_m(ROTATE * now.stall_mps);
        let phase = match now.ground_speed_mps() > 15.0 {
            true => Phase::Roll,
            false if short && along_m > 150.0 - strip.short_m => Phase::Backtrack,
            false => Phase::LineUp,
        };
        TakeOff { strip, phase, feet: Feet::default() }
    }

    pub fn caption(&self) -> crate::Phase {
        match self.phase {
            Phase::Backtrack | Phase::LineUp => crate::Phase::Taxi,
            Phase::Roll | Phase::Climb => crate::Phase::TakeOff,
        }
    }

    /// None once it is up and away.
    pub fn fly(&mut self, now: &Sense, controls: &mut Controls) -> Option<Demand> {
        let (fix, figures) = (self.strip.fix(now), &now.handling.figures);
        let off_rad = turn_rad(now.heading_rad(), fix.course_rad).abs();
        self.phase = match self.phase {
            Phase::Backtrack if fix.along_m < 60.0 - self.strip.short_m => Phase::LineUp,
            Phase::LineUp if off_rad < 0.1 && fix.right_m.abs() < 4.0 => Phase::Roll,
            Phase::Roll if now.clearance_m() > 4.0 => Phase::Climb,
            Phase::Climb if now.is_on_ground() => Phase::Roll,
            phase => phase,
        };
        (controls.brakes, controls.speed_brake) = (0.0, 0.0);
        if self.phase != Phase::Climb {
            controls.flaps = figures.flaps * if figures.dry_throttle < 1.0 { 0.5 } else { 0.3 };
        }
        match self.phase {
            Phase::Backtrack => Some(self.taxi(now, fix.reversed(), controls)),
            Phase::LineUp => Some(self.taxi(now, fix, controls)),
            Phase::Roll => Some(self.roll(now, fix, controls)),
            Phase::Climb => self.climb(now, fix, controls),
        }
    }

    fn taxi(&mut self, now: &Sense, line: Fix, controls: &mut Controls) -> Demand {
        self.feet.follow(now, &line, controls);
        let straight = turn_rad(now.heading_rad(), line.course_rad).abs() < 0.15;
        let room_m = self.strip.short_m - 60.0 - line.along_m;
        let wanted_mps = match self.phase {
            Phase::Backtrack if straight => {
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
        let raise_rad = match margin > ROTATE || !now.is_on_ground() {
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
        if height_m > 2.0 * GEAR_UP_M && now.speed_mps > (CLIMB - 0.05) * now.stall_mps {
            controls.flaps = (controls.flaps - 0.15 * now.step_s).max(0.0);
        }
        let track_rad = fix.joining_rad(1e3, 10.0 * now.speed_mps);
        let course = Course {
            slope: 0.17,
            power: Power::Set(1.0),
            // Near the ground it would rather be slow than come down again.
            least_margin: ROTATE + (CLIMB - ROTATE) * (height_m / GEAR_UP_M).min(1.0),
            most_bank_rad: 0.15,
            ..Course::gentle(now, track_rad, now.cruise_mps())
        };
        (height_m < DONE_M).then(|| course.demand(now))
    }
}
