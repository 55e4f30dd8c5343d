//! Reading and setting a world's values. Derived ones are worked out only when somebody reads them.

use std::cell::OnceCell;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::DVec3;
use hardpoint_files::did_you_mean;
use hardpoint_flight::atmosphere::Air;
use hardpoint_flight::body::{Pose, Push, body_to_ned};
use hardpoint_flight::earth::STANDARD_GRAVITY_MPS2;
use hardpoint_plugin_api::abi::aircraft::{Flight, Loads, Mass};
use hardpoint_plugin_api::description::Description;

use super::standard::{STANDARD, Write};
use super::{Motion, Own, Role, ValueId, ValueInfo, check};
use crate::Fault;
use crate::mission::Run;
use crate::world::{Day, Fleet, Mode, Model, Row, Sample, World};

/// One aircraft at one instant.
pub struct Reading {
    /// What its plugin is told.
    pub flight: Flight,
    /// What its plugin answers.
    pub loads: Loads,
    /// Fuel and payload included.
    pub mass: Mass,
    /// The loads at the centre of mass.
    pub push: Push,
    /// Its body, as people give it.
    pub pose: Pose,
    pub(super) day: Day,
    pub(super) sample: Sample,
    pub(super) description: Arc<Description>,
    elevation_m: f64,
    readouts: OnceCell<Vec<f64>>,
    /// Reading cannot fail, so a fault waits here for the next tick.
    fault: OnceCell<Fault>,
}

impl Reading {
    pub(super) fn height_m(&self) -> f64 {
        self.pose.place.altitude_m - self.elevation_m
    }

    pub(super) fn heading_deg(&self) -> f64 {
        let heading_deg = self.pose.euler_rad.z.to_degrees();
        // Rounding must not turn north into 360.
        if heading_deg < -1e-9 { heading_deg + 360.0 } else { heading_deg.max(0.0) }
    }

    pub(super) fn air(&self) -> Air {
        let Flight { temperature_k, pressure_pa, density_kgm3, .. } = self.flight;
        Air { temperature_k, pressure_pa, density_kgm3 }
    }

    pub(super) fn felt_body_g(&self) -> DVec3 {
        let craft = &self.sample.craft;
        match craft.mode {
            Mode::Flying => {
                (self.push.force_body_n + craft.ground_force_body_n)
                    / (self.mass.mass_kg * STANDARD_GRAVITY_MPS2)
            }
            _ => -self.flight.down_body,
        }
    }
}

impl World {
    /// The player's aircraft now.
    pub fn reading(&self) -> &Reading {
        self.reading.get_or_init(|| Box::new(self.read(&self.fleet, 0)))
    }

    fn read(&self, fleet: &Fleet, row: usize) -> Reading {
        let (model, mut sample) = (&fleet.model, fleet.sample(row));
        let (flight, pose, fault) =
            (sample.flight(&self.day), sample.craft.body.pose(), OnceCell::new());
        let mut loads = sample
            .loads(model, &flight, &mut vec![0.0; model.state_count()])
            .unwrap_or_else(|found| {
                fault.get_or_init(|| found);
                Loads::default()
            });
        match sample.craft.mode {
            Mode::Flying => {}
            Mode::Wrecked | Mode::Falling | Mode::Absent => {
                loads = Loads {
                    mass: loads.mass,
                    gear_extension: loads.gear_extension,
                    ..Loads::default()
                }
            }
            Mode::Easing(_) | Mode::Slewing | Mode::Guided(_) => loads.stall_warning = 0.0,
        }
        if !model.has_retracting_gear() {
            loads.gear_extension = 1.0;
        }
        let (mass, push) = model.weigh(&loads, &flight);
        let (day, description) = (self.day.clone(), model.description.clone());
        let elevation_m = self.elevation_m(&pose.place.local());
        Reading {
            flight,
            loads,
            mass,
            push,
            pose,
            day,
            sample,
            description,
            elevation_m,
            readouts: OnceCell::new(),
            fault,
        }
    }

    /// The fault that reading the values meets, if it meets one.
    pub(crate) fn reading_fault(&self) -> Result<(), Fault> {
        self.reading().fault.get().cloned().map_or(Ok(()), Err)
    }

    /// One of the player's values, if there is such a value now.
    pub fn get(&self, id: ValueId) -> Option<f64> {
        let own =
            self.object_value(id, 0).or_else(|| self.get_in(self.model(), self.reading(), id));
        own.or_else(|| self.director.run()?.get(id))
    }

    /// One of the player's values by name; NaN if there is no such value.
    pub fn value(&self, name: &str) -> f64 {
        self.get(ValueId::named(name)).unwrap_or(f64::NAN)
    }

    /// A value of the aircraft or the object with that handle.
    pub fn get_of(&self, id: ValueId, handle: u64) -> Option<f64> {
        if handle == 0 {
            return self.get(id);
        }
        self.object_value(id, handle).or_else(|| {
            let (fleet, row) = self.berth(handle)?;
            let last = self.other_reading.take().filter(|last| last.sample.craft.number == handle);
            let reading = last.unwrap_or_else(|| Box::new(self.read(fleet, row)));
            let value = self.get_in(&fleet.model, &reading, id);
            self.other_reading.replace(Some(reading));
            value
        })
    }

    /// Several values of one aircraft or object, with NaN for any that it lacks.
    pub fn get_all(&self, ids: &[ValueId], number: u64) -> Vec<f64> {
        ids.iter().map(|&id| self.get_of(id, number).unwrap_or(f64::NAN)).collect()
    }

    fn get_in(&self, model: &Model, reading: &Reading, id: ValueId) -> Option<f64> {
        let mut recorded = self.recorded.get(&reading.sample.craft.number).into_iter().flatten();
        if let Some(&(_, value)) = recorded.find(|(column, _)| *column == id) {
            return Some(value);
        }
        if let Some(standard) = STANDARD.get(id.0 as usize) {
            return Some((standard.read)(reading));
        }
        let readouts = || {
            let rates = &mut vec![0.0; model.state_count()];
            let (_, found) = reading
                .sample
                .clone()
                .as_batch(&reading.flight, rates, |rows| model.readouts(rows));
            found.map_err(|fault| reading.fault.set(fault)).unwrap_or_default()
        };
        match model.own(id)? {
            Own::Input(index) => Some(reading.sample.inputs[index]),
            Own::State(index) => Some(reading.sample.states[index]),
            Own::Readout(index) => reading.readouts.get_or_init(readouts).get(index).copied(),
        }
    }

    fn ids(&self) -> impl Iterator<Item = ValueId> {
        let model = self.model();
        let own =
            model.values.iter().filter(|&&(id, own)| model.own(id) == Some(own)).map(|&(id, _)| id);
        let mission = self.director.run().into_iter().flat_map(|_| Run::ids());
        (0..STANDARD.len() as u32).map(ValueId).chain(own).chain(mission).chain(self.fitted_ids())
    }

    /// In a recording, the values that were recorded of the player.
    pub fn recorded_ids(&self) -> impl Iterator<Item = ValueId> {
        self.recorded.get(&0).into_iter().flatten().map(|(id, _)| *id)
    }

    /// Every value: the standard ones, then the aircraft's own.
    pub fn values(&self) -> Vec<ValueInfo> {
        self.ids().filter_map(|id| self.describe(id)).collect()
    }

    /// The id of a value that this world has, or an error that names the nearest.
    pub fn find(&self, name: &str) -> Result<ValueId> {
        let id = ValueId::named(name);
        ensure!(
            self.limits(id).is_some(),
            "there is no value `{name}`{}",
            did_you_mean(name, self.ids().map(ValueId::name))
        );
        Ok(id)
    }

    /// A value that is neither standard nor the aircraft's own.
    fn describe_added(&self, id: ValueId) -> Option<ValueInfo> {
        self.describe_fitted(id).or_else(|| self.director.run().and(Run::describe(id)))
    }

    fn limits(&self, id: ValueId) -> Option<(Role, (f64, f64))> {
        let description = &self.model().description;
        if let Some(standard) = STANDARD.get(id.0 as usize) {
            let full =
                (standard.name == "fuel/mass-kg").then_some((0.0, description.fuel.capacity_kg));
            return Some((standard.role, full.unwrap_or(standard.range)));
        }
        let Some(own) = self.model().own(id) else {
            return self.describe_added(id).map(|info| (info.role, (info.min, info.max)));
        };
        Some(match own {
            Own::Input(index) => {
                let input = &description.inputs[index];
                (if input.control { Role::Control } else { Role::Input }, (input.min, input.max))
            }
            Own::State(index) => {
                (Role::State, (description.states[index].min, description.states[index].max))
            }
            Own::Readout(index) if description.readouts[index].overridable => {
                (Role::Overridable, (f64::MIN, f64::MAX))
            }
            Own::Readout(_) => (Role::Derived, (f64::MIN, f64::MAX)),
        })
    }

    /// A value for people, if there is such a value now.
    pub fn describe(&self, id: ValueId) -> Option<ValueInfo> {
        let Description { inputs, states, readouts, .. } = &*self.model().description;
        let (role, (min, max)) = self.limits(id)?;
        let (unit, help) = match self.model().own(id) {
            None if !id.is_standard() => return self.describe_added(id),
            None => (STANDARD[id.0 as usize].unit, STANDARD[id.0 as usize].help),
            Some(Own::Input(index)) => (&*inputs[index].unit, &*inputs[index].help),
            Some(Own::State(index)) => (&*states[index].unit, &*states[index].help),
            Some(Own::Readout(index)) => (&*readouts[index].unit, &*readouts[index].help),
        };
        Some(ValueInfo {
            id,
            name: id.name(),
            unit: unit.into(),
            help: help.into(),
            role,
            min,
            max,
        })
    }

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
