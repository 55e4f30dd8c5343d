//! Steady flight and its modes, for any aircraft, through the public ABI. It works on copies, so it
//! never disturbs a flight.

mod balance;
mod knob;
mod least_squares;
mod modes;
mod settle;
pub(crate) mod steady;

use std::fmt;

use balance::{Attempt, Balance};
use glam::{DVec3, dvec3};
use hardpoint_flight::body::{Pose, body_to_ned};
pub(crate) use knob::Knob;
use least_squares::{Unknown, minimise};
pub use modes::{Linear, Mode};
pub(crate) use settle::settle;

use crate::Fault;
use crate::world::{Day, Model, Sample};

/// The largest residual of a trim: in g, rad/s², and a state's scale each second.
const STEADY: f64 = 1e-7;
/// Below this airspeed there is no angle of attack to speak of, and it hovers.
const HOVER_MPS: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Turn {
    /// Wings level, with whatever sideslip that takes.
    None,
    /// Coordinated, at this bank in radians.
    Bank(f64),
    /// Coordinated, at this rate in radians a second.
    Rate(f64),
}

/// The steady flight that is wanted, relative to the air.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub heading_rad: f64,
    pub speed_mps: f64,
    /// With none, it is level if it has a throttle to use, and otherwise climbs or sinks as it must.
    pub climb_mps: Option<f64>,
    pub turn: Turn,
    pub pull_up_radps: f64,
    /// Trim controls that must stay where they are.
    pub held: Vec<Knob>,
}

impl Goal {
    pub fn level(heading_rad: f64, speed_mps: f64) -> Self {
        Goal {
            heading_rad,
            speed_mps,
            climb_mps: None,
            turn: Turn::None,
            pull_up_radps: 0.0,
            held: Vec::new(),
        }
    }
}

/// Why there is no such steady flight.
#[derive(Clone, Debug)]
pub struct NoTrim(String);

impl fmt::Display for NoTrim {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for NoTrim {}

/// The unknowns are these, then the free controls, then the states that do not drift.
const ALPHA: usize = 0;
const BETA: usize = 1;
const PITCH: usize = 2;
const ROLL: usize = 3;
const TURN: usize = 4;
const ANGLES: usize = 5;

struct Problem<'a> {
    balance: Balance<'a>,
    goal: &'a Goal,
    knobs: Vec<Knob>,
    /// None where it climbs or sinks as it must.
    climb_mps: Option<f64>,
}

/// Trims the sample's controls and states where it is, and gives the pose that goes with them.
pub(crate) fn solve(
    model: &Model,
    sample: &mut Sample,
    day: &Day,
    goal: &Goal,
) -> Result<Result<Pose, NoTrim>, Fault> {
    let knobs: Vec<_> =
        Knob::trimming(&model.description).filter(|knob| !goal.held.contains(knob)).collect();
    let powered = knobs.iter().any(|knob| !knob.is_stick());
    let climb_mps = if powered { goal.climb_mps.or(Some(0.0)) } else { None };
    let mut best: Option<(f64, NoTrim)> = None;
    // Each try starts from an angle of attack and a power, with the states settled or not.
    for (alpha_deg, power, settling) in [
        (3.0, 0.5, Some(false)),
        (3.0, 0.5, None),
        (10.0, 0.25, Some(false)),
        (3.0, 0.95, Some(true)),
        (22.0, 0.7, Some(false)),
        (38.0, 0.85, Some(false)),
    ] {
        let balance = Balance::new(model, sample.clone(), day);
        let mut problem = Problem { balance, goal, knobs: knobs.clone(), climb_mps };
        let mut unknowns = problem.guess(f64::to_radians(alpha_deg), power, settling)?;
        let residuals =
            minimise(&mut unknowns, |values, residuals| problem.residuals(values, residuals))?;
        let worst = residuals.iter().fold(0.0, |worst, residual| residual.abs().max(worst));
        let values: Vec<_> = unknowns.iter().map(|unknown| unknown.value).collect();
        let attempt = problem.attempt(&values);
        if worst < STEADY {
            let pose = problem.balance.pose(&attempt);
            *sample = problem.balance.sample;
            sample.craft.trim_out();
            return Ok(Ok(pose));
        }
        if best.as_ref().is_none_or(|(least, _)| worst < 0.9 * least) {
            best = Some((worst, problem.refusal(&attempt, &unknowns, &residuals)?));
        }
    }
    Ok(Err(best.expect("there was a try").1))
}

/// Like [`solve`] but, short of power or drag, sinks or climbs with the power at its stop. If
/// nothing is steady, it settles the states.
pub(crate) fn nearest(
    model: &Model,
    sample: &mut Sample,
    day: &Day,
    goal: &Goal,
) -> Result<Result<Pose, NoTrim>, Fault> {
    let level = solve(model, sample, day, goal)?;
    let held: Vec<_> = Knob::trimming(&model.description).filter(|knob| !knob.is_stick()).collect();
    if level.is_err() && !held.is_empty() {
        let mut flat_out = sample.clone();
        held.iter()
            .for_each(|knob| *knob.position(&mut flat_out) = knob.range(&model.description).1);
        if let Ok(pose) = solve(model, &mut flat_out, day, &Goal { held, ..goal.clone() })? {
            *sample = flat_out;
            return Ok(Ok(pose));
        }
    }
    if level.is_err() {
        let flight = sample.flight(day);
        settle(model, sample, &flight, |_| true, false)?;
    }
    Ok(level)
}

/// Sets the pitch trim of an aircraft on the ground to that of its first climb, so that it flies
/// away when the pilot lets go.
pub(crate) fn for_take_off(model: &Model, sample: &mut Sample, day: &Day) -> Result<(), Fault> {
    let stall_mps = model.description.speeds.stall_mps;
    if stall_mps > 0.0 {
        let mut climbing = sample.clone();
        (climbing.craft.on_ground, climbing.craft.controls.brakes) = (false, 0.0);
        climbing.craft.below.elevation_m -= 100.0;
        if solve(model, &mut climbing, day, &Goal::level(0.0, 1.5 * stall_mps))?.is_ok() {
            let pitch = climbing.craft.controls.pitch;
            (sample.craft.controls.pitch, sample.craft.trims[0]) = (pitch, pitch);
        }
    }
    Ok(())
}

impl Problem<'_> {
    fn hovers(&self) -> bool {
        self.goal.speed_mps < HOVER_MPS
    }

    fn guess(
        &mut self,
        alpha_rad: f64,
        power: f64,
        settling: Option<bool>,
    ) -> Result<Vec<Unknown>, Fault> {
        let (model, speed_mps) = (self.balance.model, self.goal.speed_mps);
        let free = |value: f64, limit: f64| Unknown { value, min: -limit, max: limit, scale: 1.0 };
        let fixed = |value: f64| Unknown { value, min: value, max: value, scale: 1.0 };
        let path_rad =
            (self.climb_mps.unwrap_or(0.0) / speed_mps.max(HOVER_MPS)).clamp(-0.99, 0.99).asin();
        let (roll, turn) = match self.goal.turn {
            Turn::Rate(rate_radps) => {
                (free((rate_radps * speed_mps / 9.8).atan(), 1.55), fixed(rate_radps))
            }
            _ if self.hovers() => (free(0.0, 1.0), fixed(0.0)),
            Turn::Bank(bank_rad) => {
                (fixed(bank_rad), free((9.8 * bank_rad.tan() / speed_mps).clamp(-2.0, 2.0), 3.0))
            }
            Turn::None => (fixed(0.0), fixed(0.0)),
        };
        let mut unknowns = match self.hovers() {
            true => vec![fixed(0.0), fixed(0.0), free(0.0, 1.5), roll, turn],
            false => vec![
                free(alpha_rad, 1.5),
                free(0.0, 0.7),
                free((path_rad + alpha_rad * roll.value.cos()).min(1.5), 1.57),
                roll,
                turn,
            ],
        };
        for knob in &self.knobs {
            let (min, max) = knob.range(&model.description);
            let bounded = (max - min).is_finite();
            let value = match *knob.position(&mut self.balance.sample) {
                _ if min == 0.0 && bounded => power * max,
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
        if let Some(to_stops) = settling {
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
    fn attempt(&mut self, values: &[f64]) -> Attempt {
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

    fn residuals(&mut self, values: &[f64], residuals: &mut Vec<f64>) -> Result<(), Fault> {
        let attempt = self.attempt(values);
        let found = self.balance.accelerations(&attempt)?;
        residuals.extend((found.linear_body_mps2 / 9.8).to_array());
        residuals.extend(found.angular_body_radps2.to_array());
        let climb_mps = -(body_to_ned(attempt.euler_rad) * attempt.airspeed_body_mps).z;
        residuals.push(
            self.climb_mps
                .map_or(0.0, |wanted| (climb_mps - wanted) / self.goal.speed_mps.max(1.0)),
        );
        let coordinated = self.goal.turn != Turn::None && !self.hovers();
        residuals.push(if coordinated { found.side_mps2 / 9.8 } else { 0.0 });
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

    fn refusal(
        &mut self,
        attempt: &Attempt,
        unknowns: &[Unknown],
        residuals: &[f64],
    ) -> Result<NoTrim, Fault> {
        let model = self.balance.model;
        let mut causes = Vec::new();
        for (knob, unknown) in self.knobs.iter().zip(&unknowns[ANGLES..]) {
            // Power may change little near its stop, so that the search ends short of it.
            let surplus = residuals[0] + residuals[6];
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
            let axes = [
                "drag",
                "side force",
                "weight",
                "rolling moment",
                "pitching moment",
                "yawing moment",
                "climb",
                "turn",
            ];
            causes.push(match worst.unwrap_or(0) {
                axis if axis < axes.len() => format!("no trim control balances the {}", axes[axis]),
                state => {
                    let name = &model.description.states[self.balance.steady[state - axes.len()].0].name;
                    format!("the state `{name}` never stops changing; if it should not, describe it as one that drifts")
                }
            });
        }
        let (id, speed_mps) = (&model.version.id, self.goal.speed_mps);
        Ok(NoTrim(format!("cannot trim {id} at {speed_mps:.1} m/s: {}", causes.join(", and "))))
    }
}
