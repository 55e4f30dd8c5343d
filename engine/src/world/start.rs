//! The first instant of a flight: a scenario, and the values that the user has set.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::{DQuat, DVec3, dvec3};
use hardpoint_flight::atmosphere::Air;
use hardpoint_flight::body::{Body, Pose, body_to_ned};
use hardpoint_flight::earth::Local;
use hardpoint_scenery::{Mission, Scenario, Scenery};
use serde::{Deserialize, Serialize};

use super::craft::{Craft, Day};
use super::fleet::{Fleet, Sample};
use super::given::{ATTITUDE, Given, RATES, VELOCITY};
use super::{Model, World};
use crate::mission;
use crate::trim::{self, Goal, Knob, Turn};
use crate::values::{Motion, Own, ValueId};

/// The most copies that a flight may have.
pub const MOST_AIRCRAFT: usize = 1_000_000;

/// How a flight begins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    /// Where, and doing what.
    pub scenario: Scenario,
    /// The airfield; home if none.
    pub airport: Option<String>,
    /// Values by name. Their order does not matter.
    pub sets: BTreeMap<String, f64>,
    /// How many copies of the aircraft.
    pub count: usize,
    /// Of all that is random.
    pub seed: u64,
    /// The scenario file. The airport and the values above override its own.
    #[serde(default)]
    pub mission: Option<Arc<Mission>>,
    /// A server runs the file's objects, with no player and no objectives.
    #[serde(default)]
    pub served: bool,
}

impl Default for Start {
    fn default() -> Self {
        Start::of(Scenario::FreeFlight, &[])
    }
}

impl Start {
    /// One aircraft at home, with the default seed.
    pub fn of(scenario: Scenario, sets: &[(&str, f64)]) -> Self {
        let sets = sets.iter().map(|&(name, value)| (name.into(), value)).collect();
        Start { scenario, airport: None, sets, count: 1, seed: 1, mission: None, served: false }
    }
}

impl World {
    /// A new flight. If it cannot be trimmed as it should be, a `not-trimmed` happening says why.
    pub fn start(model: Model, scenery: Arc<Scenery>, start: &Start) -> Result<World> {
        World::begin(model, scenery, start, false)
    }

    /// Steady flight, or an error that says why there is none. A trim control that is set is held
    /// there, `rates/pitch-dps` asks for a pull-up, and there is no ground unless a height is set.
    pub fn trimmed(model: Model, scenery: Arc<Scenery>, start: &Start) -> Result<World> {
        World::begin(model, scenery, start, true)
    }

    fn begin(model: Model, scenery: Arc<Scenery>, start: &Start, steady: bool) -> Result<World> {
        let (scenario, description) = (start.scenario, model.description.clone());
        ensure!(
            (1..=MOST_AIRCRAFT).contains(&start.count),
            "the count must be from 1 to {MOST_AIRCRAFT}"
        );
        let named = start.airfield().map(|ident| mission::airfield(&scenery, ident));
        let airfield = named.unwrap_or(Ok(scenery.home()))?;
        let start = &*start.with_file_values(airfield, &model);
        let mut pose = scenario.pose(airfield);
        let usual_height_m = pose.place.altitude_m - airfield.runways[0].threshold.altitude_m;
        let mut craft = Craft::whole(&description);
        let gear_up = scenario == Scenario::OpenAir
            || scenario == Scenario::FreeFlight && model.has_retracting_gear();
        craft.controls.gear = if gear_up { 0.0 } else { 1.0 };
        craft.controls.brakes = if scenario == Scenario::Runway { 1.0 } else { 0.0 };
        craft.body = pose.body();
        let mut fleet = Fleet::new(model);
        fleet.add_fresh(craft)?;
        let mut world =
            World::new(fleet, Day::new(scenario != Scenario::OpenAir), start.seed, scenery.clone());

        // The trims come first, because they move their controls.
        let mut sets: Vec<_> = start
            .sets
            .iter()
            .map(|(name, &value)| Ok((world.find(name)?, value)))
            .collect::<Result<_>>()?;
        sets.sort_by_key(|(id, _)| !id.name().ends_with("-trim"));
        let mut given = Given(Vec::new());
        for &(id, value) in &sets {
            world.check_setting(id, value)?;
            match id.motion() {
                Some(motion) => given.0.push((motion, value)),
                None => world.set(id, value)?,
            }
        }

        given.impose(&mut pose, &[Motion::Latitude, Motion::Longitude, Motion::Heading]);
        let ground_m = world.elevation_m(&pose.place.local());
        let height = given.one_of(&[Motion::Altitude, Motion::Height])?;
        pose.place.altitude_m = match height {
            Some((Motion::Altitude, altitude_m)) => altitude_m,
            Some((_, height_m)) => ground_m + height_m,
            None if given.any(&[Motion::Latitude, Motion::Longitude]) => ground_m + usual_height_m,
            None if scenario == Scenario::FreeFlight => pose.place.altitude_m.max(ground_m + 300.0),
            None if scenario == Scenario::Approach => pose.place.altitude_m.max(ground_m + 150.0),
            None => pose.place.altitude_m,
        };
        world.day.grounded &= !steady || given.any(&[Motion::Height]);
        let parked = scenario == Scenario::Runway && height.is_none();
        ensure!(
            parked || !world.day.grounded || pose.place.altitude_m >= ground_m,
            "that is under the ground, which is at {ground_m:.0} m there; `position/height-m` counts from the ground, and `open-air` has none"
        );

        let mut sample = world.fleet.sample(0);
        let mass = sample.mass(world.model(), &world.day)?;
        if matches!(scenario, Scenario::FreeFlight | Scenario::Approach) {
            sample.craft.body = pose.body();
            sample.craft.below.elevation_m =
                if steady && !world.day.grounded { pose.place.altitude_m - 1e4 } else { ground_m };
            let held =
                |knob: &Knob| steady && sets.iter().any(|&(id, _)| id == knob.value(world.model()));
            let held = Knob::trimming(&description).filter(held).collect();
            pose = world.trim_start(&mut sample, &given, scenario, held, steady)?;
        } else {
            given.impose(&mut pose, &[ATTITUDE, VELOCITY, RATES].concat());
            let air = Air::at(pose.place.altitude_m, world.day.weather.temperature_offset_k);
            if let Some(speed_mps) = given.true_speed_mps(&air)? {
                let nose_ned = body_to_ned(pose.euler_rad) * DVec3::X;
                Motion::set_airspeed(&mut pose, &world.day.weather, speed_mps, nose_ned);
            }
        }
        if parked {
            pose.place.altitude_m = ground_m - 1.0;
        }
        let elevation_m = sample.craft.below.elevation_m;
        sample.craft.place(pose.body(), world.around(), world.model(), &mass);
        if !world.day.grounded {
            sample.craft.below.elevation_m = elevation_m;
        }
        if parked && !sets.iter().any(|(id, _)| id.name() == "controls/pitch") {
            trim::for_take_off(world.model(), &mut sample, &world.day)?;
        }
        if matches!(scenario, Scenario::Runway | Scenario::OpenAir) {
            let flight = sample.flight(&world.day);
            let is_set = |state| {
                sets.iter().any(|&(id, _)| world.model().own(id) == Some(Own::State(state)))
            };
            trim::settle(world.model(), &mut sample, &flight, |state| !is_set(state), false)?;
        }
        world.fleet.put(0, sample);
        // Trim has moved controls and states, and those that the user set go back.
        for &(id, value) in sets.iter().filter(|(id, _)| !steady && id.motion().is_none()) {
            world.set(id, value)?;
        }
        world.add_copies(start.count)?;
        world.forget_reading();
        world.reading_fault()?;
        if steady {
            given.check(&world)?;
        }
        world.open_scenario(start, airfield);
        Ok(world)
    }

    /// Trims the sample where it is, and gives its pose with the user's disturbances on top.
    fn trim_start(
        &mut self,
        sample: &mut Sample,
        given: &Given,
        scenario: Scenario,
        held: Vec<Knob>,
        steady: bool,
    ) -> Result<Pose> {
        let (model, day) = (self.model(), &self.day);
        let here = sample.craft.body.pose();
        let air = Air::at(here.place.altitude_m, day.weather.temperature_offset_k);
        let wind_ned_mps = day.weather.wind_at_ned_mps(here.place.altitude_m);
        let speeds = &model.description.speeds;
        let slow = scenario == Scenario::Approach && speeds.stall_mps > 0.0;
        let usual_mps =
            air.true_speed_mps(if slow { 1.3 * speeds.stall_mps } else { speeds.cruise_mps });
        let heading_rad = given.get(Motion::Heading).map_or(here.euler_rad.z, Motion::heading_rad);
        let mut goal = Goal { held, ..Goal::level(heading_rad, usual_mps) };
        let speed_mps = given.true_speed_mps(&air)?;
        let tracked = given.any(&VELOCITY[..2]);
        if tracked {
            let through_ned_mps =
                DVec3::from(VELOCITY.map(|motion| given.get(motion).unwrap_or(0.0))) - wind_ned_mps;
            goal.speed_mps = through_ned_mps.length();
            if !given.any(&[Motion::Heading]) && through_ned_mps.truncate().length() > 0.0 {
                goal.heading_rad = through_ned_mps.y.atan2(through_ned_mps.x);
            }
        }
        goal.speed_mps = speed_mps.unwrap_or(goal.speed_mps);
        let descent_mps = (scenario == Scenario::Approach)
            .then(|| goal.speed_mps * hardpoint_scenery::GLIDE_PATH_RAD.sin());
        goal.climb_mps =
            given.get(Motion::Down).or(descent_mps).map(|down_mps| wind_ned_mps.z - down_mps);
        goal.turn = match given.one_of(&[Motion::Roll, Motion::TurnRate])? {
            Some((Motion::TurnRate, rate_dps)) => Turn::Rate(rate_dps.to_radians()),
            Some((_, bank_deg)) if bank_deg != 0.0 => Turn::Bank(bank_deg.to_radians()),
            _ => Turn::None,
        };
        if steady {
            // A rate as slow as the Earth's own is no pull-up.
            let pull_up_dps = given.get(Motion::PitchRate).filter(|rate_dps| rate_dps.abs() > 0.02);
            goal.pull_up_radps = pull_up_dps.unwrap_or(0.0).to_radians();
            return Ok(trim::solve(model, sample, day, &goal)??);
        }

        let mut warning = None;
        let mut pose = match trim::solve(model, sample, day, &goal)? {
            Ok(pose) => pose,
            Err(why) => {
                // A bank or a dive that cannot be held is a disturbance from level flight.
                let level = Goal::level(goal.heading_rad, goal.speed_mps);
                let nearest = trim::nearest(model, sample, day, &level)?;
                if nearest.is_err() && (speed_mps.is_some() || tracked) {
                    bail!("{why}; the scenario `open-air` starts without trim");
                }
                warning = Some(("not-trimmed", why.to_string()));
                nearest.unwrap_or_else(|_| {
                    let ahead_ned = dvec3(goal.heading_rad.cos(), goal.heading_rad.sin(), 0.0);
                    let euler_rad = DVec3::Z * goal.heading_rad;
                    Pose {
                        euler_rad,
                        velocity_ned_mps: wind_ned_mps + ahead_ned * goal.speed_mps,
                        ..here
                    }
                })
            }
        };
        given.impose(&mut pose, &[ATTITUDE, RATES].concat());
        if tracked && speed_mps.is_none() {
            pose.velocity_ned_mps *= DVec3::Z;
        }
        given.impose(&mut pose, if speed_mps.is_some() { &VELOCITY[2..] } else { &VELOCITY });
        self.fleet.shards[0].happenings.extend(warning);
        Ok(pose)
    }

    /// Copies the first aircraft into rows behind it and beside it.
    fn add_copies(&mut self, count: usize) -> Result<()> {
        let mut first = self.fleet.sample(0);
        let mass = first.mass(self.model(), &self.day)?;
        let (body, local) = (first.craft.body, Local::at(first.craft.body.position_ecef_m));
        let to_ned = DQuat::from_rotation_z(body.pose().euler_rad.z);
        let (width, spacing_m) = (count.isqrt() | 1, (6.0 * self.model().gear.reach_m).max(10.0));
        for number in 1..count {
            let (row, file) = (number / width, number % width);
            let side = if file % 2 == 0 { -1.0 } else { 1.0 } * file.div_ceil(2) as f64;
            let offset_ned_m = to_ned * dvec3(-(row as f64), side, 0.0) * spacing_m;
            let mut there = Local::at(body.position_ecef_m + local.to_ecef(offset_ned_m));
            there.altitude_m = if first.craft.on_ground {
                self.elevation_m(&there) - 1.0
            } else {
                local.altitude_m
            };
            let over = DQuat::from_rotation_arc(local.down_ecef, there.down_ecef);
            let moved = Body {
                position_ecef_m: there.position_ecef_m(),
                velocity_ecef_mps: over * body.velocity_ecef_mps,
                body_to_ecef: over * body.body_to_ecef,
                ..body
            };
            let mut craft = Craft { number: number as u64, ..first.craft.clone() };
            craft.place(moved, self.around(), self.model(), &mass);
            self.fleet.add(craft, &first.inputs, &first.states, &[])?;
        }
        Ok(())
    }

    /// A library's trial: a few ticks in open air, a save and a restore. Gives the aircraft's title.
    pub(crate) fn try_out(model: Model) -> Result<String> {
        let speed = ("velocity/north-mps", model.description.speeds.cruise_mps);
        let start = Start::of(Scenario::OpenAir, &[("position/altitude-m", 1000.0), speed]);
        let mut world = World::start(model, Arc::new(Scenery::generated(0)), &start)?;
        world.tick()?;
        let private = &mut world.fleet.shards[0].privates[0];
        if let Some(instance) = world.fleet.model.instance() {
            let restored = instance.new_state(&instance.save(*private)?)?;
            instance.drop_state(std::mem::replace(private, restored));
        }
        world.tick()?;
        world.values().iter().for_each(|value| _ = world.get(value.id));
        world.reading_fault()?;
        Ok(world.model().description.title.clone())
    }

    fn check_setting(&self, id: ValueId, value: f64) -> Result<()> {
        self.describe(id).context("it is not a value of this aircraft")?.check(value)
    }
}
