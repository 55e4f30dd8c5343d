//! How a thing moves: the state that is sent, its quantised form, and dead reckoning from it.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use glam::{DQuat, DVec3};
use hardpoint_flight::body::Body;
use hardpoint_flight::earth::STANDARD_GRAVITY_MPS2;
use hardpoint_plugin_api::abi::aircraft::Controls;
use serde::{Deserialize, Serialize};

use crate::bits::{Reader, Scale, Writer};

const POSITION_M: Scale = Scale { step: 0.125, most_bits: 28 };
const VELOCITY_MPS: Scale = Scale { step: 0.125, most_bits: 15 };
const ACCELERATION_MPS2: Scale = Scale { step: 0.5, most_bits: 11 };
const RATES_RADPS: Scale = Scale { step: 0.02, most_bits: 11 };
const ATTITUDE_BITS: u32 = 10;
/// From the Earth's centre. Nothing can be placed where there is no up.
const SKY_M: Range<f64> = 6.0e6..8.0e6;
/// A manoeuvre is taken to last no longer, and is followed by a straight line.
const MANOEUVRE_S: f64 = 1.5;

/// A thing at one instant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// On the clock that the session is given.
    pub time_s: f64,
    /// Where it is and how it moves.
    pub body: Body,
    /// Gravity included.
    pub acceleration_ecef_mps2: DVec3,
    /// An aircraft's, coarsely, for its moving parts and its sound. An object has none.
    pub controls: Option<Controls>,
    /// An aircraft's gun is firing.
    pub firing: bool,
}

/// A state as it travels, on the server's clock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Packed {
    pub time_ms: i64,
    pub bytes: Vec<u8>,
}

pub(crate) fn milliseconds(time_s: f64) -> i64 {
    (time_s * 1e3).round() as i64
}

impl State {
    /// Dead reckoning. An aircraft's lift turns with it, so a roll into a turn is foreseen.
    #[must_use]
    pub fn at(&self, time_s: f64) -> State {
        let Body { position_ecef_m, velocity_ecef_mps, body_to_ecef, rates_body_radps } = self.body;
        let whole_s = time_s - self.time_s;
        let t = whole_s.clamp(-MANOEUVRE_S, MANOEUVRE_S);
        let (spin, rate) = (body_to_ecef * rates_body_radps).normalize_and_length();
        let mut acceleration = self.acceleration_ecef_mps2;
        let (mut gained, mut moved) = (acceleration * t, acceleration * (0.5 * t * t));
        if self.controls.is_some() && rate > 1e-3 {
            let lift = acceleration + position_ecef_m.normalize() * STANDARD_GRAVITY_MPS2;
            let (across, ahead) = (lift.reject_from_normalized(spin), spin.cross(lift));
            let (sin, cos) = (rate * t).sin_cos();
            acceleration += across * (cos - 1.0) + ahead * sin;
            gained += across * (sin / rate - t) + ahead * ((1.0 - cos) / rate);
            moved += across * ((1.0 - cos) / (rate * rate) - 0.5 * t * t)
                + ahead * ((t - sin / rate) / rate);
        }
        let (velocity, manoeuvring) = (velocity_ecef_mps + gained, t == whole_s);
        let spinning = manoeuvring || self.controls.is_none();
        let turned = DQuat::from_scaled_axis(rates_body_radps * if spinning { whole_s } else { t });
        let body = Body {
            position_ecef_m: position_ecef_m
                + velocity_ecef_mps * t
                + moved
                + velocity * (whole_s - t),
            velocity_ecef_mps: velocity,
            body_to_ecef: body_to_ecef * turned,
            rates_body_radps: if spinning { rates_body_radps } else { DVec3::ZERO },
        };
        let acceleration_ecef_mps2 = if manoeuvring { acceleration } else { DVec3::ZERO };
        State { time_s, body, acceleration_ecef_mps2, ..*self }
    }

    /// An object that stays where it is. No more is sent of it until that changes.
    pub(crate) fn is_resting(&self) -> bool {
        self.controls.is_none()
            && self.body.velocity_ecef_mps.abs().max_element() < VELOCITY_MPS.step / 2.0
            && self.acceleration_ecef_mps2.abs().max_element() < ACCELERATION_MPS2.step / 2.0
    }

    /// Its place is counted from `origin_ecef_m`, so that it is short anywhere near the game.
    pub(crate) fn pack(&self, origin_ecef_m: DVec3) -> Packed {
        let time_ms = milliseconds(self.time_s);
        let mut out = Writer::default();
        let late_m = self.body.velocity_ecef_mps * (time_ms as f64 * 1e-3 - self.time_s);
        out.vector(self.body.position_ecef_m + late_m - origin_ecef_m, POSITION_M);
        out.vector(self.body.velocity_ecef_mps, VELOCITY_MPS);
        out.vector(self.acceleration_ecef_mps2, ACCELERATION_MPS2);
        out.vector(self.body.rates_body_radps, RATES_RADPS);
        // The largest part of a unit quaternion follows from the other three.
        let parts = self.body.body_to_ecef.to_array();
        let largest = (0..4).fold(0, |a, b| if parts[b].abs() > parts[a].abs() { b } else { a });
        out.put(largest as u32, 2);
        for after in 1..4 {
            let part = parts[(largest + after) % 4] * parts[largest].signum();
            out.signed(part * SQRT_2, ATTITUDE_BITS);
        }
        out.put(self.controls.is_some().into(), 1);
        if let Some(controls) = &self.controls {
            [controls.pitch, controls.roll, controls.yaw].iter().for_each(|&it| out.signed(it, 3));
            out.fraction(controls.throttle, 4);
            out.fraction(controls.flaps, 2);
            out.fraction(controls.gear, 1);
            out.fraction(controls.speed_brake, 1);
            out.put(self.firing.into(), 1);
        }
        Packed { time_ms, bytes: out.bytes }
    }
}

impl Packed {
    /// Whatever the bytes, a state that this gives is finite and somewhere near the Earth.
    pub fn unpack(&self, origin_ecef_m: DVec3) -> Option<State> {
        let mut bits = Reader::new(&self.bytes);
        let position_ecef_m = origin_ecef_m + bits.vector(POSITION_M)?;
        let velocity_ecef_mps = bits.vector(VELOCITY_MPS)?;
        let acceleration_ecef_mps2 = bits.vector(ACCELERATION_MPS2)?;
        let rates_body_radps = bits.vector(RATES_RADPS)?;
        let (mut parts, largest) = ([0.0; 4], bits.take(2)? as usize);
        for after in 1..4 {
            parts[(largest + after) % 4] = bits.signed(ATTITUDE_BITS)? / SQRT_2;
        }
        parts[largest] = (1.0 - DQuat::from_array(parts).length_squared()).max(0.0).sqrt();
        let body_to_ecef = DQuat::from_array(parts).normalize();
        let mut state = State {
            time_s: self.time_ms as f64 * 1e-3,
            body: Body { position_ecef_m, velocity_ecef_mps, body_to_ecef, rates_body_radps },
            acceleration_ecef_mps2,
            ..State::default()
        };
        if bits.take(1)? == 1 {
            state.controls = Some(Controls {
                pitch: bits.signed(3)?,
                roll: bits.signed(3)?,
                yaw: bits.signed(3)?,
                throttle: bits.fraction(4)?,
                flaps: bits.fraction(2)?,
                gear: bits.fraction(1)?,
                speed_brake: bits.fraction(1)?,
                ..Controls::default()
            });
            state.firing = bits.take(1)? == 1;
        }
        (bits.is_done() && SKY_M.contains(&position_ecef_m.length())).then_some(state)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ORIGIN_M: DVec3 = DVec3::new(6.4e6, 0.0, 0.0);

    fn any_state(random: &mut fastrand::Rng) -> State {
        let mut within =
            |limit: f64| DVec3::from([(); 3].map(|()| (random.f64() * 2.0 - 1.0) * limit));
        let body = Body {
            position_ecef_m: within(1.0).normalize() * 6.39e6,
            velocity_ecef_mps: within(600.0),
            body_to_ecef: DQuat::from_scaled_axis(within(3.0)),
            rates_body_radps: within(3.0),
        };
        let controls = Some(Controls { pitch: 1.0, roll: -1.0, gear: 1.0, ..Controls::default() });
        State { time_s: 5.0, body, acceleration_ecef_mps2: within(90.0), controls, firing: true }
    }

    #[test]
    fn a_state_anywhere_on_earth_comes_back_within_its_steps() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let sent = any_state(&mut random);
            let got = sent.pack(ORIGIN_M).unpack(ORIGIN_M).unwrap();
            assert!(got.body.position_ecef_m.distance(sent.body.position_ecef_m) < 0.11);
            assert!(got.body.velocity_ecef_mps.distance(sent.body.velocity_ecef_mps) < 0.11);
            assert!(got.body.body_to_ecef.angle_between(sent.body.body_to_ecef) < 0.005);
            assert_eq!((got.controls, got.firing), (sent.controls, true));
        }
    }

    #[test]
    fn reckoning_a_second_at_once_agrees_with_reckoning_it_in_steps() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let start = any_state(&mut random);
            let stepped =
                (1..=50).fold(start, |state, step| state.at(5.0 + f64::from(step) / 50.0));
            assert!(
                start.at(6.0).body.position_ecef_m.distance(stepped.body.position_ecef_m) < 0.01
            );
        }
    }
}
