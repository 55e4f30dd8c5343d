//! Reading a world's values. Derived ones are worked out only when somebody reads them.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::DVec3;
use hardpoint_flight::atmosphere::Air;
use hardpoint_flight::body::{Pose, Push};
use hardpoint_flight::earth::STANDARD_GRAVITY_MPS2;
use hardpoint_plugin_api::abi::aircraft::{Flight, Loads, Mass};
use hardpoint_plugin_api::description::Description;

use super::standard::STANDARD;
use super::{Own, ValueId};
use crate::Fault;
use crate::world::{Day, Fleet, Mode, Model, Sample, World};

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

    /// In a recording, the values that were recorded of the player.
    pub fn recorded_ids(&self) -> impl Iterator<Item = ValueId> {
        self.recorded.get(&0).into_iter().flatten().map(|(id, _)| *id)
    }
}
