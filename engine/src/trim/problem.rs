//! Steady flight as a problem of least squares: its unknowns, its residuals, and why it has no answer.

use glam::{DVec3, dvec3};
use hardpoint_flight::body::body_to_ned;

use super::balance::{Attempt, Balance};
use super::least_squares::Unknown;
use super::{Goal, HOVER_MPS, Knob, NoTrim, Turn, settle};
use crate::Fault;

/// It scales residuals and shapes guesses, so it need not be exact.
const ROUGH_G_MPS2: f64 = 9.8;

/// What the first residuals balance. Those of the states follow.
const BALANCES: [&str; 8] = [
    "drag",
    "side force",
    "weight",
    "rolling moment",
    "pitching moment",
    "yawing moment",
    "climb",
    "turn",
];
const DRAG: usize = 0;
const CLIMB: usize = 6;

/// Where a search begins.
pub(super) struct Guess {
    alpha_deg: f64,
    /// The share of its travel, of each control that runs from zero.
    power: f64,
    states: States,
}

#[derive(PartialEq)]
enum States {
    AsTheyAre,
    Settled,
    /// Integrators too, which run to their stops.
    SettledToStops,
}

/// In the order in which they are tried.
pub(super) const GUESSES: [Guess; 6] = [
    Guess { alpha_deg: 3.0, power: 0.5, states: States::Settled },
    Guess { alpha_deg: 3.0, power: 0.5, states: States::AsTheyAre },
    Guess { alpha_deg: 10.0, power: 0.25, states: States::Settled },
    Guess { alpha_deg: 3.0, power: 0.95, states: States::SettledToStops },
    Guess { alpha_deg: 22.0, power: 0.7, states: States::Settled },
    Guess { alpha_deg: 38.0, power: 0.85, states: States::Settled },
];

/// The unknowns are these, then the free controls, then the states that do not drift.
const ALPHA: usize = 0;
const BETA: usize = 1;
const PITCH: usize = 2;
const ROLL: usize = 3;
const TURN: usize = 4;
const ANGLES: usize = 5;

pub(super) struct Problem<'a> {
    pub balance: Balance<'a>,
    pub goal: &'a Goal,
    pub knobs: Vec<Knob>,
    /// None where it climbs or sinks as it must.
    pub climb_mps: Option<f64>,
}

impl Problem<'_> {
    fn hovers(&self) -> bool {
        self.goal.speed_mps < HOVER_MPS
    }

    /// The first unknowns, in radians and radians a second. Their bounds stop short of the vertical.
    fn angles(&self, alpha_rad: f64) -> [Unknown; ANGLES] {
        let speed_mps = self.goal.speed_mps;
        let free = |value: f64, limit: f64| Unknown { value, min: -limit, max: limit, scale: 1.0 };
        let fixed = |value: f64| Unknown { value, min: value, max: value, scale: 1.0 };
        let path_rad =
            (self.climb_mps.unwrap_or(0.0) / speed_mps.max(HOVER_MPS)).clamp(-0.99, 0.99).asin();
        let (roll, turn) = match self.goal.turn {
            Turn::Rate(rate_radps) => {
                (free((rate_radps * speed_mps / ROUGH_G_MPS2).atan(), 1.55), fixed(rate_radps))
            }
            _ if self.hovers() => (free(0.0, 1.0), fixed(0.0)),
            Turn::Bank(bank_rad) => (
                fixed(bank_rad),
                free((ROUGH_G_MPS2 * bank_rad.tan() / speed_mps).clamp(-2.0, 2.0), 3.0),
            ),
            Turn::None => (fixed(0.0), fixed(0.0)),
        };
        if self.hovers() {
            return [fixed(0.0), fixed(0.0), free(0.0, 1.5), roll, turn];
        }
        let pitch_rad = (path_rad + alpha_rad * roll.value.cos()).min(1.5);
        [free(alpha_rad, 1.5), free(0.0, 0.7), free(pitch_rad, 1.57), roll, turn]
    }

    /// All of them, as a guess has them.
    pub fn unknowns(&mut self, guess: &Guess) -> Result<Vec<Unknown>, Fault> {
        let model = self.balance.model;
        let mut unknowns = self.angles(guess.alpha_deg.to_radians()).to_vec();
        for knob in &self.knobs {
            let (min, max) = knob.range(&model.description);
            let bounded = (max - min).is_finite();
            let value = match *knob.position(&mut self.balance.sample) {
                _ if min == 0.0 && bounded => guess.power * max,
                _ if knob.is_stick() => 0.0,
                present => present,
            };
            unknowns.push(Unknown {
                value,
                min,
                max,
                scale: if bounded { max - min } else { value.abs().max(1.0) },
            });
        }
        let values: Vec<_> = unknowns.iter().map(|unknown| unknown.value).collect();
        let attempt = self.attempt(&values);
        if guess.states != States::AsTheyAre {
            let to_stops = guess.states == States::SettledToStops;
            let flight = self.balance.flight(&attempt);
            settle(model, &mut self.balance.sample, &flight, |_| true, to_stops)?;
        }
        self.balance.rescale();
        unknowns.extend(self.balance.steady.iter().map(|&(index, scale)| {
            let variable = &model.description.states[index];
            Unknown {
                value: self.balance.sample.states[index],
                min: variable.min,
                max: variable.max,
                scale,
            }
        }));
        Ok(unknowns)
    }

    /// Puts the unknowns' controls and states into the sample, and gives their motion.
    pub fn attempt(&mut self, values: &[f64]) -> Attempt {
        let (controls, states) = values[ANGLES..].split_at(self.knobs.len());
        let Balance { sample, steady, .. } = &mut self.balance;
        self.knobs.iter().zip(controls).for_each(|(knob, &value)| *knob.position(sample) = value);
        steady.iter().zip(states).for_each(|(&(index, _), &value)| sample.states[index] = value);
        let euler_rad = dvec3(values[ROLL], values[PITCH], self.goal.heading_rad);
        let down_body = body_to_ned(euler_rad).conjugate() * DVec3::Z;
        let ((sin_alpha, cos_alpha), (sin_beta, cos_beta)) =
            (values[ALPHA].sin_cos(), values[BETA].sin_cos());
        let airspeed_body_mps = match self.hovers() {
            true => -down_body * self.climb_mps.unwrap_or(0.0),
            false => {
                self.goal.speed_mps * dvec3(cos_alpha * cos_beta, sin_beta, sin_alpha * cos_beta)
            }
        };
        let rates_body_radps = down_body * values[TURN] + DVec3::Y * self.goal.pull_up_radps;
        Attempt { euler_rad, airspeed_body_mps, rates_body_radps }
    }

    pub fn residuals(&mut self, values: &[f64], residuals: &mut Vec<f64>) -> Result<(), Fault> {
        let attempt = self.attempt(values);
        let found = self.balance.accelerations(&attempt)?;
        residuals.extend((found.linear_body_mps2 / ROUGH_G_MPS2).to_array());
        residuals.extend(found.angular_body_radps2.to_array());
        let climb_mps = -(body_to_ned(attempt.euler_rad) * attempt.airspeed_body_mps).z;
        residuals.push(
            self.climb_mps
                .map_or(0.0, |wanted| (climb_mps - wanted) / self.goal.speed_mps.max(1.0)),
        );
        let coordinated = self.goal.turn != Turn::None && !self.hovers();
        residuals.push(if coordinated { found.side_mps2 / ROUGH_G_MPS2 } else { 0.0 });
        let Balance { model, sample, rates, steady, .. } = &self.balance;
        residuals.extend(steady.iter().map(|&(index, scale)| {
            let (variable, state, rate) =
                (&model.description.states[index], sample.states[index], rates[index]);
            let at_stop =
                state >= variable.max && rate > 0.0 || state <= variable.min && rate < 0.0;
            if at_stop { 0.0 } else { rate / scale }
        }));
        Ok(())
    }

    pub fn refusal(
        &mut self,
        attempt: &Attempt,
        unknowns: &[Unknown],
        residuals: &[f64],
    ) -> Result<NoTrim, Fault> {
        let model = self.balance.model;
        let mut causes = Vec::new();
        for (knob, unknown) in self.knobs.iter().zip(&unknowns[ANGLES..]) {
            // Power may change little near its stop, so that the search ends short of it.
            let surplus = residuals[DRAG] + residuals[CLIMB];
            let wanted = if surplus > 0.0 { unknown.min } else { unknown.max };
            let is_power = !knob.is_stick() && surplus.abs() > 1e-3;
            let reach = |stop| if is_power && stop == wanted { 0.3 } else { 1e-3 };
            let near = |stop: f64| (unknown.value - stop).abs() < reach(stop) * unknown.scale;
            if let Some(stop) = [unknown.min, unknown.max].into_iter().find(|&stop| near(stop)) {
                causes.push(format!("{} ran out at {stop}", knob.value(model).name()));
            }
        }
        if self.balance.accelerations(attempt)?.stall_warning > 0.0 {
            causes.push("the wing is at the stall".into());
        }
        if causes.is_empty() {
            let worst = (0..residuals.len())
                .max_by(|&a, &b| residuals[a].abs().total_cmp(&residuals[b].abs()));
            causes.push(match worst.unwrap_or(0) {
                axis if axis < BALANCES.len() => format!("no trim control balances the {}", BALANCES[axis]),
                state => {
                    let (index, _) = self.balance.steady[state - BALANCES.len()];
                    let name = &model.description.states[index].name;
                    format!("the state `{name}` never stops changing; if it should not, describe it as one that drifts")
                }
            });
        }
        let (id, speed_mps) = (&model.version.id, self.goal.speed_mps);
        Ok(NoTrim(format!("cannot trim {id} at {speed_mps:.1} m/s: {}", causes.join(", and "))))
    }
}
