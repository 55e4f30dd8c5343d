//! Steady flight and its modes, for any aircraft, through the public ABI. It works on copies, so it
//! never disturbs a flight.

mod balance;
mod knob;
mod least_squares;
mod modes;
mod problem;
mod settle;
pub(crate) mod steady;

use std::fmt;

use balance::Balance;
use hardpoint_flight::body::Pose;
pub(crate) use knob::Knob;
use least_squares::minimise;
pub use modes::{Linear, Mode};
use problem::{GUESSES, Problem};
pub(crate) use settle::settle;

use crate::Fault;
use crate::world::{Day, Model, Sample};

/// The largest residual of a trim: in g, rad/s², and a state's scale each second.
const STEADY: f64 = 1e-7;
/// Below this airspeed there is no angle of attack to speak of, and it hovers.
const HOVER_MPS: f64 = 0.5;
/// The first climb is at this many times the stalling speed, and this far from ground effect.
const CLIMB_OVER_STALL: f64 = 1.5;
const CLIMB_HEIGHT_M: f64 = 100.0;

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
    for guess in GUESSES {
        let balance = Balance::new(model, sample.clone(), day);
        let mut problem = Problem { balance, goal, knobs: knobs.clone(), climb_mps };
        let mut unknowns = problem.unknowns(&guess)?;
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
        // The earlier guesses are the more usual flights, so a later one must be clearly nearer.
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
        climbing.craft.below.elevation_m -= CLIMB_HEIGHT_M;
        if solve(model, &mut climbing, day, &Goal::level(0.0, CLIMB_OVER_STALL * stall_mps))?
            .is_ok()
        {
            let pitch = climbing.craft.controls.pitch;
            (sample.craft.controls.pitch, sample.craft.trims[0]) = (pitch, pitch);
        }
    }
    Ok(())
}
