//! The first instant of a flight: a scenario, and the values that the user has set.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use hardpoint_flight::atmosphere::Air;
use hardpoint_flight::body::{Pose, body_to_ned};
use hardpoint_scenery::{Airfield, Mission, Scenario, Scenery};
use serde::{Deserialize, Serialize};

use super::craft::{Craft, Day};
use super::fleet::{Fleet, Sample};
use super::given::{ATTITUDE, Given, RATES, VELOCITY};
use super::{Model, World};
use crate::mission;
use crate::trim::{self, Knob};
use crate::values::{Motion, Own, ValueId};

/// The most copies that a flight may have.
pub const MOST_AIRCRAFT: usize = 1_000_000;
/// The least height at which each scenario begins, where the ground is higher than its airfield.
const FREE_FLIGHT_CLEARANCE_M: f64 = 300.0;
const APPROACH_CLEARANCE_M: f64 = 150.0;
/// With no ground, a steady flight is this high above it, and out of its effect.
const FAR_ABOVE_M: f64 = 1e4;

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

/// What a first instant must be.
#[derive(Clone, Copy, PartialEq)]
enum Demand {
    /// Trimmed if it can be, with the user's values on top as disturbances.
    Flyable,
    /// Trimmed with the user's values, or an error.
    Steady,
}

impl World {
    /// A new flight. If it cannot be trimmed as it should be, a `not-trimmed` happening says why.
    pub fn start(model: Model, scenery: Arc<Scenery>, start: &Start) -> Result<World> {
        World::begin(model, scenery, start, Demand::Flyable)
    }

    /// Steady flight, or an error that says why there is none. A trim control that is set is held
    /// there, `rates/pitch-dps` asks for a pull-up, and there is no ground unless a height is set.
    pub fn trimmed(model: Model, scenery: Arc<Scenery>, start: &Start) -> Result<World> {
        World::begin(model, scenery, start, Demand::Steady)
    }

    fn begin(model: Model, scenery: Arc<Scenery>, start: &Start, demand: Demand) -> Result<World> {
        ensure!(
            (1..=MOST_AIRCRAFT).contains(&start.count),
            "the count must be from 1 to {MOST_AIRCRAFT}"
        );
        let named = start.airfield().map(|ident| mission::airfield(&scenery, ident));
        let airfield = named.unwrap_or(Ok(scenery.home()))?;
        let start = &*start.with_file_values(airfield, &model);
        let craft = first_craft(&model, start.scenario, airfield);
        let mut fleet = Fleet::new(model);
        fleet.add_fresh(craft)?;
        let day = Day::new(start.scenario != Scenario::OpenAir);
        let mut world = World::new(fleet, day, start.seed, scenery.clone());

        let given = world.take_values(&start.sets)?;
        world.place_player(start.scenario, airfield, &given, demand)?;
        if demand == Demand::Flyable {
            // Trim has moved controls and states, and those that the user set go back.
            given.others.iter().try_for_each(|&(id, value)| world.set(id, value))?;
        }
        world.add_copies(start.count)?;
        world.forget_reading();
        world.reading_fault()?;
        if demand == Demand::Steady {
            given.check(&world)?;
        }
        world.open_scenario(start, airfield);
        Ok(world)
    }

    /// Checks the user's values, and sets all but those of the motion.
    fn take_values(&mut self, sets: &BTreeMap<String, f64>) -> Result<Given> {
        let found = sets.iter().map(|(name, &value)| Ok((self.find(name)?, value)));
        let mut sets: Vec<(ValueId, f64)> = found.collect::<Result<_>>()?;
        // The trims come first, because they move their controls.
        sets.sort_by_key(|(id, _)| !id.name().ends_with("-trim"));
        let mut given = Given::default();
        for (id, value) in sets {
            self.describe(id).context("it is not a value of this aircraft")?.check(value)?;
            if let Some(motion) = id.motion() {
                given.motions.push((motion, value));
            } else {
                self.set(id, value)?;
                given.others.push((id, value));
            }
        }
        Ok(given)
    }

    /// Gives the first aircraft its place, its motion and its trim.
    fn place_player(
        &mut self,
        scenario: Scenario,
        airfield: &Airfield,
        given: &Given,
        demand: Demand,
    ) -> Result<()> {
        let (mut pose, ground_m) = self.first_place(scenario, airfield, given)?;
        self.day.grounded &= demand == Demand::Flyable || given.any(&[Motion::Height]);
        let parked =
            scenario == Scenario::Runway && !given.any(&[Motion::Altitude, Motion::Height]);
        ensure!(
            parked || !self.day.grounded || pose.place.altitude_m >= ground_m,
            "that is under the ground, which is at {ground_m:.0} m there; `position/height-m` counts from the ground, and `open-air` has none"
        );

        let mut sample = self.fleet.sample(0);
        let mass = sample.mass(self.model(), &self.day)?;
        let is_trimmed = matches!(scenario, Scenario::FreeFlight | Scenario::Approach);
        if is_trimmed {
            sample.craft.body = pose.body();
            sample.craft.below.elevation_m = match self.day.grounded {
                true => ground_m,
                false => pose.place.altitude_m - FAR_ABOVE_M,
            };
            pose = self.first_trim(&mut sample, given, scenario, demand)?;
        } else {
            self.impose_motion(&mut pose, given)?;
        }
        if parked {
            pose.place.altitude_m = ground_m - 1.0;
        }
        let elevation_m = sample.craft.below.elevation_m;
        sample.craft.place(pose.body(), self.around(), self.model(), &mass);
        if !self.day.grounded {
            sample.craft.below.elevation_m = elevation_m;
        }
        if parked && !given.sets(|id| id.name() == "controls/pitch") {
            trim::for_take_off(self.model(), &mut sample, &self.day)?;
        }
        if !is_trimmed {
            let is_set = |state| given.sets(|id| self.model().own(id) == Some(Own::State(state)));
            sample.settle(self.model(), &self.day, |state| !is_set(state))?;
        }
        self.fleet.put(0, sample);
        Ok(())
    }

    /// The scenario's pose at the given place and heading, and the elevation of the ground there.
    fn first_place(
        &self,
        scenario: Scenario,
        airfield: &Airfield,
        given: &Given,
    ) -> Result<(Pose, f64)> {
        let mut pose = scenario.pose(airfield);
        let usual_m = pose.place.altitude_m;
        let usual_height_m = usual_m - airfield.runways[0].threshold.altitude_m;
        given.impose(&mut pose, &[Motion::Latitude, Motion::Longitude, Motion::Heading]);
        let ground_m = self.elevation_m(&pose.place.local());
        pose.place.altitude_m = match given.one_of(&[Motion::Altitude, Motion::Height])? {
            Some((Motion::Altitude, altitude_m)) => altitude_m,
            Some((_, height_m)) => ground_m + height_m,
            None if given.any(&[Motion::Latitude, Motion::Longitude]) => ground_m + usual_height_m,
            None => match scenario {
                Scenario::FreeFlight => usual_m.max(ground_m + FREE_FLIGHT_CLEARANCE_M),
                Scenario::Approach => usual_m.max(ground_m + APPROACH_CLEARANCE_M),
                Scenario::Runway | Scenario::OpenAir => usual_m,
            },
        };
        Ok((pose, ground_m))
    }

    fn first_trim(
        &mut self,
        sample: &mut Sample,
        given: &Given,
        scenario: Scenario,
        demand: Demand,
    ) -> Result<Pose> {
        let (model, day) = (&self.fleet.model, &self.day);
        let mut goal = given.goal(model, &sample.craft.body.pose(), day, scenario)?;
        if demand == Demand::Steady {
            let is_held = |knob: &Knob| given.sets(|id| id == knob.value(model));
            goal.held = Knob::trimming(&model.description).filter(is_held).collect();
            goal.pull_up_radps = given.pull_up_radps();
            return Ok(trim::solve(model, sample, day, &goal)??);
        }
        let (pose, shortfall) = given.fly_near(&goal, model, sample, day)?;
        self.fleet.shards[0].happenings.extend(shortfall.map(|why| ("not-trimmed", why)));
        Ok(pose)
    }

    /// The motion just as it is given, with no trim.
    fn impose_motion(&self, pose: &mut Pose, given: &Given) -> Result<()> {
        given.impose(pose, &[ATTITUDE, VELOCITY, RATES].concat());
        let air = Air::at(pose.place.altitude_m, self.day.weather.temperature_offset_k);
        if let Some(speed_mps) = given.true_speed_mps(&air)? {
            let nose_ned = body_to_ned(pose.euler_rad) * DVec3::X;
            Motion::set_airspeed(pose, &self.day.weather, speed_mps, nose_ned);
        }
        Ok(())
    }
}

fn first_craft(model: &Model, scenario: Scenario, airfield: &Airfield) -> Craft {
    let mut craft = Craft::whole(&model.description);
    let gear_up = scenario == Scenario::OpenAir
        || scenario == Scenario::FreeFlight && model.has_retracting_gear();
    craft.controls.gear = (!gear_up).into();
    craft.controls.brakes = (scenario == Scenario::Runway).into();
    craft.body = scenario.pose(airfield).body();
    craft
}
