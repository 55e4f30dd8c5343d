//! Changes in mid-flight that keep the motion: another aircraft, new code, slew.

use anyhow::{Result, ensure};
use glam::DVec3;
use hardpoint_flight::atmosphere::Air;
use hardpoint_flight::body::Pose;

use super::craft::{Around, Craft, Mode};
use super::ease::Easing;
use super::fleet::{Fleet, Sample};
use super::launch::PARKED_M;
use super::{Model, World};
use crate::Fault;
use crate::trim::{self, Goal};

/// An aircraft that arrives above this height has its gear up.
const GEAR_UP_M: f64 = 150.0;

impl World {
    /// This flight with another version of its aircraft. On failure this one is untouched.
    pub fn reloaded(&self, model: Model) -> Result<World, Fault> {
        let new_gear = model.description.contacts != self.model().description.contacts;
        let mut world =
            World::restore(&self.keyframe()?, model, self.scenery.clone(), &|it| self.code_of(it))?;
        for (number, before) in self.crafts().enumerate() {
            let mut sample = world.fleet.sample(number);
            // This also tries the new code where the aircraft is now.
            let mass = sample.mass(world.model(), &world.day)?;
            sample.craft.body_before = before.body_before;
            if new_gear && before.on_ground && before.mode == Mode::Flying {
                sample.craft.seat(world.model(), &mass);
            }
            world.fleet.put(number, sample);
        }
        Ok(world)
    }

    /// This flight with another aircraft in the same place, attitude and velocity.
    pub fn swapped(&self, model: Model) -> Result<World, Fault> {
        let description = model.description.clone();
        let mut fleet = Fleet::new(model);
        for (number, old) in self.crafts().enumerate() {
            let mut craft = Craft {
                fuel_kg: description.fuel.start_kg,
                payload_kg: description.payload.start_kg,
                trims: [0.0; 3],
                burden: None,
                ..old.clone()
            };
            [craft.controls.pitch, craft.controls.roll, craft.controls.yaw] = [0.0; 3];
            craft.give_grace();
            fleet.add_fresh(craft)?;
            let mut sample = fleet.sample(number);
            if old.on_ground && old.mode != Mode::Wrecked {
                let mass = sample.mass(&fleet.model, &self.day)?;
                sample.craft.seat(&fleet.model, &mass);
                trim::for_take_off(&fleet.model, &mut sample, &self.day)?;
                sample.settle(&fleet.model, &self.day, |_| true)?;
            } else if matches!(old.mode, Mode::Flying | Mode::Easing(_)) {
                let from = old.body.pose();
                let to = cruise(&fleet.model, &mut sample, self.around())?;
                sample.craft.mode =
                    to.map_or(Mode::Flying, |to| Mode::Easing(Box::new(Easing::new(&from, &to))));
                sample.craft.body_before = old.body_before;
            }
            fleet.put(number, sample);
        }
        let mut world = World::new(fleet, self.day.clone(), self.seed, self.scenery.clone());
        world.restore_objects(&self.keep_objects()?, &|version| self.code_of(version))?;
        world.director = self.director.clone();
        world.announce_change(None);
        Ok(world)
    }

    /// Puts each aircraft on or above ground that is not the ground that it was saved over.
    pub(crate) fn meet_new_ground(&mut self) -> Result<(), Fault> {
        for number in 0..self.fleet.count() {
            let mut sample = self.fleet.sample(number);
            let mass = sample.mass(self.model(), &self.day)?;
            let parked = sample.craft.on_ground;
            sample.craft.place(sample.craft.body, self.around(), self.model(), &mass);
            if parked && self.day.grounded {
                sample.craft.seat(self.model(), &mass);
            }
            sample.craft.give_grace();
            self.fleet.put(number, sample);
        }
        Ok(())
    }

    /// Starts or ends slew for the player. It ends parked, or in cruise.
    pub(crate) fn set_slew(&mut self, on: bool) -> Result<()> {
        let mut sample = self.fleet.sample(0);
        let (model, around) = (self.model(), self.around());
        ensure!(
            !matches!(sample.craft.mode, Mode::Wrecked | Mode::Falling),
            "a wreck cannot be slewed: restart first"
        );
        if on == (sample.craft.mode == Mode::Slewing) {
            return Ok(());
        }
        let mass = sample.mass(model, &self.day)?;
        let pose = sample.craft.body.pose();
        if on {
            let level =
                Pose { euler_rad: pose.euler_rad * DVec3::Z, place: pose.place, ..Pose::default() };
            sample.craft.place(level.body(), around, model, &mass);
            (sample.craft.mode, sample.craft.controls.throttle) = (Mode::Slewing, 0.5);
        } else {
            sample.craft.place(pose.body(), around, model, &mass);
            sample.craft.mode = Mode::Flying;
            sample.craft.give_grace();
            if self.day.grounded
                && pose.place.altitude_m - sample.craft.below.elevation_m < PARKED_M
            {
                (sample.craft.controls.throttle, sample.craft.controls.brakes) = (0.0, 1.0);
                sample.craft.seat(model, &mass);
                sample.settle(model, &self.day, |_| true)?;
            } else if let Some(pose) = cruise(model, &mut sample, around)? {
                sample.craft.place(pose.body(), around, model, &mass);
            }
        }
        self.fleet.put(0, sample);
        self.forget_reading();
        self.objects.forget_places();
        Ok(())
    }
}

/// Sets the controls and states for cruise where the sample is, and gives the pose that goes with
/// them. Too high to cruise, it glides down at full power; if nothing is steady, it only settles.
fn cruise(model: &Model, sample: &mut Sample, around: Around) -> Result<Option<Pose>, Fault> {
    let pose = sample.craft.body.pose();
    let controls = &mut sample.craft.controls;
    let high = pose.place.altitude_m - sample.craft.below.elevation_m > GEAR_UP_M;
    controls.gear = if high && model.has_retracting_gear() { 0.0 } else { 1.0 };
    (controls.brakes, controls.flaps, controls.speed_brake) = (0.0, 0.0, 0.0);
    let air = Air::at(pose.place.altitude_m, around.day.weather.temperature_offset_k);
    let goal =
        Goal::level(pose.euler_rad.z, air.true_speed_mps(model.description.speeds.cruise_mps));
    Ok(trim::nearest(model, sample, around.day, &goal)?.ok())
}
