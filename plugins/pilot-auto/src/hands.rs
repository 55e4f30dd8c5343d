//! The inner loops: from wanted rates and speed to stick, pedals and throttle.

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

use crate::STEP_S;
use crate::handling::Axis;
use crate::sense::Sense;

/// Of the aircraft's stiffness in pitch, so much is cancelled. All of it would be too much wherever
/// the model overstates it.
const CANCELLED: f64 = 0.8;

/// What is wanted of the engine.
#[derive(Clone, Copy)]
pub enum Power {
    /// A true airspeed, with the speed brake too, and without the afterburner.
    Speed(f64),
    /// The same, with it.
    Dash(f64),
    /// This setting of the throttle.
    Set(f64),
}

/// What a mode asks of the hands, and shows on the flight director.
#[derive(Clone, Copy)]
pub struct Demand {
    /// Of roll, pitch and yaw. An axis with none is left to the mode.
    pub rates_radps: [Option<f64>; 3],
    pub power: Power,
    /// How much further to roll to the right.
    pub roll_rad: f64,
    /// How much further to raise the flight path.
    pub raise_rad: f64,
}

/// Roll, pitch and yaw.
pub fn sticks(controls: &mut Controls) -> [&mut f64; 3] {
    [&mut controls.roll, &mut controls.pitch, &mut controls.yaw]
}

#[derive(Default, Serialize, Deserialize)]
pub struct Hands {
    /// Where roll, pitch and yaw have been found to rest.
    rest: [f64; 3],
    /// The throttle, which goes on below 0 into the speed brake.
    push: f64,
    alpha_rad: f64,
}

/// A proportional gain about a rest that follows the control as fast as the aircraft damps the rate.
/// That cancels the damping, so the rate follows at the axis's bandwidth, and nothing can wind up.
fn follow(rest: &mut f64, axis: Axis, short_radps: f64) -> f64 {
    let position = (*rest + axis.per_radps2 * axis.bandwidth_per_s * short_radps).clamp(-1.0, 1.0);
    let following = STEP_S * axis.damping_per_s.max(0.3 * axis.bandwidth_per_s);
    *rest += (position - *rest) * following / (1.0 + following);
    position
}

impl Hands {
    /// Takes the controls where they are.
    pub fn on(flight: &Flight) -> Self {
        let Controls { roll, pitch, yaw, throttle, .. } = flight.controls;
        Hands { rest: [roll, pitch, yaw], push: throttle, alpha_rad: flight.alpha_rad }
    }

    pub fn resting_pitch(&self) -> f64 {
        self.rest[1]
    }

    pub fn fly(&mut self, now: &Sense, demand: &Demand, controls: &mut Controls) {
        let gains = &now.gains;
        let alpha_rad = now.alpha_rad.clamp(-0.3, 1.2 * now.handling.most_alpha_rad);
        let holding = CANCELLED * gains.pitch_per_alpha * (alpha_rad - self.alpha_rad);
        (self.rest[1], self.alpha_rad) = ((self.rest[1] + holding).clamp(-1.0, 1.0), alpha_rad);
        let axes = [gains.roll, gains.pitch, gains.yaw];
        for (index, stick) in sticks(controls).into_iter().enumerate() {
            match demand.rates_radps[index] {
                Some(wanted_radps) => {
                    let short_radps = wanted_radps - now.thing.rates_body_radps[index];
                    *stick = follow(&mut self.rest[index], axes[index], short_radps);
                }
                None => self.rest[index] = *stick,
            }
        }
        self.work_throttle(now, demand.power, controls);
    }

    fn work_throttle(&mut self, now: &Sense, power: Power, controls: &mut Controls) {
        let gains = &now.gains;
        let (speed_mps, most) = match power {
            Power::Set(throttle) => {
                (self.push, controls.throttle) = (throttle, throttle);
                return;
            }
            Power::Speed(speed_mps) => (speed_mps, now.handling.figures.dry_throttle),
            Power::Dash(speed_mps) => (speed_mps, 1.0),
        };
        let settling_s = 0.7 + gains.throttle_lag_s;
        let wanted_mps2 = 0.35 / settling_s * (speed_mps - now.true_speed_mps);
        let per_mps2 = if self.push > 0.0 { gains.throttle_per_mps2 } else { 0.3 };
        let rate_per_s = per_mps2 * (wanted_mps2 - now.speeding_mps2()) / settling_s;
        self.push = (self.push + rate_per_s.clamp(-1.0, 1.0) * STEP_S).clamp(-0.5, most);
        controls.throttle = self.push.max(0.0);
        controls.speed_brake = (-2.5 * self.push - 0.25).clamp(0.0, 1.0);
    }
}
