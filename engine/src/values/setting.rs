//! Setting a world's values.

use anyhow::{Context, Result, bail, ensure};
use glam::DVec3;
use hardpoint_flight::atmosphere::Air;
use hardpoint_flight::body::body_to_ned;

use super::standard::{STANDARD, Write};
use super::{Motion, Own, ValueId, check};
use crate::world::{Mode, Model, Row, World};

impl World {
    /// Sets a value: the motion of the player's aircraft, anything else of every copy.
    pub fn set(&mut self, id: ValueId, value: f64) -> Result<()> {
        let (role, range) =
            self.limits(id).with_context(|| format!("there is no value `{}` now", id.name()))?;
        check(id, role, range, value)?;
        self.forget_reading();
        let numbers = 0..self.fleet.count();
        match (STANDARD.get(id.0 as usize).map(|standard| &standard.write), self.model().own(id)) {
            (Some(Write::Day(write)), _) => write(&mut self.day, value),
            (Some(Write::Craft(write)), _) => {
                numbers.for_each(|number| write(self.fleet.row(number).craft, value))
            }
            (Some(&Write::Motion(motion)), _) => self.set_motion(motion, value)?,
            (_, Some(Own::Input(index))) => {
                numbers.for_each(|number| self.fleet.row(number).inputs[index] = value)
            }
            (_, Some(Own::State(index))) => {
                numbers.for_each(|number| self.fleet.row(number).states[index] = value)
            }
            (_, Some(Own::Readout(index))) => self.fleet.set_override(index as u32, Some(value))?,
            (None, None) => {
                numbers.into_iter().try_for_each(|number| self.set_of(number as u64, id, value))?;
                self.make_changes()?;
            }
            (Some(Write::Nothing), None) => unreachable!("the check refuses what cannot be set"),
        }
        Ok(())
    }

    /// Sets a value by name.
    pub fn set_value(&mut self, name: &str, value: f64) -> Result<()> {
        self.set(self.find(name)?, value)
    }

    /// Lets an overridden value follow from the others again.
    pub fn release(&mut self, id: ValueId) -> Result<()> {
        let Some(Own::Readout(index)) = self.model().own(id) else {
            bail!("`{}` is not a value that is overridden by setting it", id.name());
        };
        self.forget_reading();
        Ok(self.fleet.set_override(index as u32, None)?)
    }

    fn set_motion(&mut self, motion: Motion, value: f64) -> Result<()> {
        ensure!(motion != Motion::TurnRate, "`{}` can be set only at the start", motion.name());
        let mut sample = self.fleet.sample(0);
        let mass = sample.mass(self.model(), &self.day)?;
        let (craft, around) = (&mut sample.craft, self.around());
        let mut pose = craft.body.pose();
        motion.write(&mut pose, value);
        let air = Air::at(pose.place.altitude_m, self.day.weather.temperature_offset_k);
        if let Some(speed_mps) = motion.true_speed_mps(value, &air) {
            let nose_ned = body_to_ned(pose.euler_rad) * DVec3::X;
            Motion::set_airspeed(&mut pose, &self.day.weather, speed_mps, nose_ned);
        }
        match motion {
            Motion::Height => pose.place.altitude_m = self.elevation_m(&pose.place.local()) + value,
            // Placing it lifts it out of the ground and on to its wheels.
            Motion::Latitude | Motion::Longitude if craft.on_ground => {
                pose.place.altitude_m = self.elevation_m(&pose.place.local()) - 1.0;
            }
            _ => {}
        }
        if matches!(
            motion,
            Motion::Latitude | Motion::Longitude | Motion::Altitude | Motion::Height
        ) {
            craft.place(pose.body(), around, self.model(), &mass);
            craft.give_grace();
        } else {
            (craft.body, craft.body_before) = (pose.body(), pose.body());
        }
        if matches!(craft.mode, Mode::Easing(_)) {
            craft.mode = Mode::Flying;
        }
        self.fleet.put(0, sample);
        self.objects.forget_places();
        Ok(())
    }
}

impl Model {
    /// What sets a value of one aircraft, as near as its bounds allow. It leaves alone motions, the
    /// weather and what follows from other values.
    pub(crate) fn writer(&self, id: ValueId, value: f64) -> impl FnOnce(Row) + use<> {
        let (standard, own, description) =
            (STANDARD.get(id.0 as usize), self.own(id), self.description.clone());
        move |row| match (standard.map(|it| (&it.write, it.range)), own) {
            (Some((Write::Craft(write), (min, max))), _) => {
                write(row.craft, value.clamp(min, max));
                row.craft.fuel_kg = row.craft.fuel_kg.min(description.fuel.capacity_kg);
            }
            (_, Some(Own::Input(index))) => {
                row.inputs[index] =
                    value.clamp(description.inputs[index].min, description.inputs[index].max)
            }
            (_, Some(Own::State(index))) => {
                row.states[index] =
                    value.clamp(description.states[index].min, description.states[index].max)
            }
            _ => {}
        }
    }
}
