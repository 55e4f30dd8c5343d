//! The values that the user has set for a start, and the flight that they ask for.

use anyhow::{Result, bail, ensure};
use glam::{DVec3, dvec3};
use hardpoint_flight::atmosphere::Air;
use hardpoint_flight::body::Pose;
use hardpoint_scenery::{GLIDE_PATH_RAD, Scenario};

use super::{Day, Model, Sample, World};
use crate::trim::{self, Goal, Turn};
use crate::values::{Motion, ValueId};

pub(super) const ATTITUDE: [Motion; 3] = [Motion::Roll, Motion::Pitch, Motion::Heading];
pub(super) const VELOCITY: [Motion; 3] = [Motion::North, Motion::East, Motion::Down];
pub(super) const RATES: [Motion; 3] = [Motion::RollRate, Motion::PitchRate, Motion::YawRate];
const SPEEDS: [Motion; 3] = [Motion::TrueSpeed, Motion::CalibratedSpeed, Motion::Mach];
const TRACK: [Motion; 2] = [Motion::North, Motion::East];

/// An approach is flown at this multiple of the stalling speed.
const APPROACH_MARGIN: f64 = 1.3;
/// A rate as slow as the Earth's own is no pull-up.
const LEAST_PULL_UP_DPS: f64 = 0.02;

#[derive(Default)]
pub(super) struct Given {
    pub motions: Vec<(Motion, f64)>,
    /// Controls, states, weather and the rest.
    pub others: Vec<(ValueId, f64)>,
}

impl Given {
    /// Whether such a value is among the others.
    pub fn sets(&self, is_it: impl Fn(ValueId) -> bool) -> bool {
        self.others.iter().any(|&(id, _)| is_it(id))
    }

    pub fn get(&self, motion: Motion) -> Option<f64> {
        self.motions.iter().find(|(given, _)| *given == motion).map(|&(_, value)| value)
    }

    pub fn any(&self, motions: &[Motion]) -> bool {
        motions.iter().any(|&motion| self.get(motion).is_some())
    }

    pub fn impose(&self, pose: &mut Pose, motions: &[Motion]) {
        for &motion in motions {
            if let Some(value) = self.get(motion) {
                motion.write(pose, value);
            }
        }
    }

    /// The one of these that is given.
    pub fn one_of(&self, motions: &[Motion]) -> Result<Option<(Motion, f64)>> {
        let mut found = self.motions.iter().filter(|(motion, _)| motions.contains(motion));
        let (first, second) = (found.next(), found.next());
        if let (Some((first, _)), Some((second, _))) = (first, second) {
            bail!("set `{}` or `{}`, not both", first.name(), second.name());
        }
        Ok(first.copied())
    }

    /// Refuses a steady flight that does not have what was asked of it.
    pub fn check(&self, world: &World) -> Result<()> {
        for &(motion, wanted) in &self.motions {
            let (name, found) = (motion.name(), world.value(motion.name()));
            let mut error = (found - wanted).abs();
            if name.ends_with("-deg") {
                error = (error % 360.0).min(360.0 - error % 360.0);
            }
            // Rates include the Earth's, and a trim's sideslip moves its track a little.
            let within = if TRACK.contains(&motion) { 0.5 } else { 0.05 };
            ensure!(
                error <= within,
                "no steady flight has `{name}` at {wanted} as well as the rest; the rest make it {found:.3}"
            );
        }
        Ok(())
    }

    pub fn true_speed_mps(&self, air: &Air) -> Result<Option<f64>> {
        let given = self.one_of(&SPEEDS)?;
        Ok(given.and_then(|(motion, value)| motion.true_speed_mps(value, air)))
    }

    pub fn pull_up_radps(&self) -> f64 {
        let rate_dps = self.get(Motion::PitchRate).filter(|dps| dps.abs() > LEAST_PULL_UP_DPS);
        rate_dps.unwrap_or(0.0).to_radians()
    }

    /// The steady flight to look for at `here`: the scenario's, where nothing is given.
    pub fn goal(&self, model: &Model, here: &Pose, day: &Day, scenario: Scenario) -> Result<Goal> {
        let air = Air::at(here.place.altitude_m, day.weather.temperature_offset_k);
        let wind_ned_mps = day.weather.wind_at_ned_mps(here.place.altitude_m);
        let (speeds, approaching) = (&model.description.speeds, scenario == Scenario::Approach);
        let usual_mps = match approaching && speeds.stall_mps > 0.0 {
            true => APPROACH_MARGIN * speeds.stall_mps,
            false => speeds.cruise_mps,
        };
        let heading_rad = self.get(Motion::Heading).map_or(here.euler_rad.z, Motion::heading_rad);
        let mut goal = Goal::level(heading_rad, air.true_speed_mps(usual_mps));
        if self.any(&TRACK) {
            let velocity_ned_mps = VELOCITY.map(|motion| self.get(motion).unwrap_or(0.0));
            let through_ned_mps = DVec3::from(velocity_ned_mps) - wind_ned_mps;
            goal.speed_mps = through_ned_mps.length();
            if !self.any(&[Motion::Heading]) && through_ned_mps.truncate().length() > 0.0 {
                goal.heading_rad = through_ned_mps.y.atan2(through_ned_mps.x);
            }
        }
        goal.speed_mps = self.true_speed_mps(&air)?.unwrap_or(goal.speed_mps);
        let descent_mps = approaching.then(|| goal.speed_mps * GLIDE_PATH_RAD.sin());
        goal.climb_mps =
            self.get(Motion::Down).or(descent_mps).map(|down_mps| wind_ned_mps.z - down_mps);
        goal.turn = match self.one_of(&[Motion::Roll, Motion::TurnRate])? {
            Some((Motion::TurnRate, rate_dps)) => Turn::Rate(rate_dps.to_radians()),
            Some((_, bank_deg)) if bank_deg != 0.0 => Turn::Bank(bank_deg.to_radians()),
            _ => Turn::None,
        };
        Ok(goal)
    }

    /// Trims the sample as near to the goal as it can. Gives its pose, with the given disturbances
    /// on top, and why it fell short, if it did.
    pub fn fly_near(
        &self,
        goal: &Goal,
        model: &Model,
        sample: &mut Sample,
        day: &Day,
    ) -> Result<(Pose, Option<String>)> {
        let here = sample.craft.body.pose();
        let (has_speed, has_track) = (self.any(&SPEEDS), self.any(&TRACK));
        let (mut pose, shortfall) = match trim::solve(model, sample, day, goal)? {
            Ok(pose) => (pose, None),
            Err(why) => {
                // A bank or a dive that cannot be held is a disturbance from level flight.
                let level = Goal::level(goal.heading_rad, goal.speed_mps);
                let nearest = trim::nearest(model, sample, day, &level)?;
                if nearest.is_err() && (has_speed || has_track) {
                    bail!("{why}; the scenario `open-air` starts without trim");
                }
                (nearest.unwrap_or_else(|_| untrimmed(goal, here, day)), Some(why.to_string()))
            }
        };
        self.impose(&mut pose, &[ATTITUDE, RATES].concat());
        if has_track && !has_speed {
            pose.velocity_ned_mps *= DVec3::Z;
        }
        self.impose(&mut pose, if has_speed { &[Motion::Down] } else { &VELOCITY });
        Ok((pose, shortfall))
    }
}

/// Level, at the goal's heading and speed.
fn untrimmed(goal: &Goal, here: Pose, day: &Day) -> Pose {
    let ahead_ned = dvec3(goal.heading_rad.cos(), goal.heading_rad.sin(), 0.0);
    let wind_ned_mps = day.weather.wind_at_ned_mps(here.place.altitude_m);
    Pose {
        euler_rad: DVec3::Z * goal.heading_rad,
        velocity_ned_mps: wind_ned_mps + ahead_ned * goal.speed_mps,
        ..here
    }
}
