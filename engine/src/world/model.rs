//! An aircraft plugin, ready to fly: its instance, its description and its gear.
#![allow(unsafe_code, reason = "the host's side of the aircraft ABI")]

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::DVec3;
use hardpoint_flight::body::Push;
use hardpoint_flight::gear::Undercarriage;
use hardpoint_flight::larger;
use hardpoint_plugin_api::abi::aircraft::{AircraftTable, Batch, Flight, Loads, Mass};
use hardpoint_plugin_api::description::Description;

use super::validate::validate;
use crate::Fault;
use crate::plugins::{Code, Folder, Instance, Private, Version};
use crate::values::{Own, ValueId};

/// A call for a batch takes microseconds.
const PATIENCE_MS: u64 = 1_500;

/// One kind of aircraft.
pub struct Model {
    /// Which.
    pub version: Version,
    /// What it said of itself.
    pub description: Arc<Description>,
    pub(crate) gear: Undercarriage,
    /// Its own values, in the description's order.
    pub(crate) values: Vec<(ValueId, Own)>,
    by_id: HashMap<ValueId, Own>,
    /// The readouts that have a column at the end of the inputs.
    pub(crate) overridden: Vec<u32>,
    /// A recording shows an aircraft with no plugin behind it.
    plugin: Option<(Instance, AircraftTable)>,
}

/// The arrays of a batch, with a row for each aircraft.
pub(crate) struct Rows<'a> {
    pub flights: &'a [Flight],
    pub privates: &'a [Private],
    pub inputs: &'a [f64],
    pub states: &'a mut [f64],
    pub rates: &'a mut [f64],
    pub loads: &'a mut [Loads],
}

impl Model {
    /// Creates the aircraft, and refuses a description that cannot fly.
    pub fn create(code: Code) -> Result<Self> {
        let table: AircraftTable = code.table()?;
        ensure!(table.loads.is_some(), "its table has no `loads`");
        let (instance, description) = Instance::create(code, PATIENCE_MS)?;
        let model = Model::described(instance.code.version.clone(), Arc::new(description))?;
        Ok(Model { plugin: Some((instance, table)), ..model })
    }

    /// An aircraft that can be shown, and that nothing pushes.
    pub fn described(version: Version, description: Arc<Description>) -> Result<Self> {
        let values = Own::of(&version.id, &description);
        validate(&description, &values)?;
        let Description { mass, fuel, payload, contacts, .. } = &*description;
        let mass =
            mass.with_point(fuel.start_kg, fuel.at_m).with_point(payload.start_kg, payload.at_m);
        Ok(Model {
            gear: Undercarriage::new(contacts, &mass),
            // Where two readouts share a name, the first has it.
            by_id: values.iter().rev().copied().collect(),
            values,
            version,
            description,
            overridden: Vec::new(),
            plugin: None,
        })
    }

    /// A data aircraft's files, which may hold its glTF model.
    pub fn folder(&self) -> Option<&Arc<Folder>> {
        self.instance()?.code.folder.as_ref()
    }

    pub(crate) fn instance(&self) -> Option<&Instance> {
        self.plugin.as_ref().map(|(instance, _)| instance)
    }

    pub(crate) fn own(&self, id: ValueId) -> Option<Own> {
        self.by_id.get(&id).copied()
    }

    /// Of the ball that stands for it in collisions with other things.
    pub fn radius_m(&self) -> f64 {
        self.gear.reach_m.max(0.3)
    }

    /// Of the smaller ball that meets buildings, so that a wing tip can pass a corner.
    pub(super) fn core_radius_m(&self) -> f64 {
        0.6 * self.gear.reach_m
    }

    /// Whether any of its contacts fold away.
    pub fn has_retracting_gear(&self) -> bool {
        self.description.contacts.iter().any(|contact| contact.retracts)
    }

    #[inline]
    pub(crate) fn input_count(&self) -> usize {
        self.description.inputs.len() + self.overridden.len()
    }

    #[inline]
    pub(crate) fn state_count(&self) -> usize {
        self.description.states.len()
    }

    pub(crate) fn set_overridden(&mut self, readouts: Vec<u32>) -> Result<(), Fault> {
        if let Some((instance, AircraftTable { set_overridden: Some(entry), .. })) = &self.plugin {
            // SAFETY: the borrow shows that no other call is under way; the indices are lent.
            let call = |pointer| unsafe { entry(pointer, readouts.as_ptr(), readouts.len()) };
            instance.call(call)?;
        }
        self.overridden = readouts;
        Ok(())
    }

    #[inline(always)]
    fn batch(&self, rows: &mut Rows) -> Batch {
        let (count, state_count, input_count) =
            (rows.flights.len(), self.state_count(), self.input_count());
        assert!(rows.privates.len() == count && rows.loads.len() == count);
        assert!(rows.inputs.len() == count * input_count);
        assert!(rows.states.len() == count * state_count && rows.rates.len() == rows.states.len());
        Batch {
            size: size_of::<Batch>() as u32,
            count,
            state_count,
            input_count,
            flights: rows.flights.as_ptr(),
            privates: rows.privates.as_ptr().cast(),
            inputs: rows.inputs.as_ptr(),
            states: rows.states.as_mut_ptr(),
            rates: rows.rates.as_mut_ptr(),
            loads: rows.loads.as_mut_ptr(),
        }
    }

    /// The plugin's discrete changes.
    #[inline(always)]
    pub(crate) fn tick(&self, rows: &mut Rows) -> Result<(), Fault> {
        let Some((instance, AircraftTable { tick: Some(tick), .. })) = &self.plugin else {
            return Ok(());
        };
        let batch = self.batch(rows);
        // SAFETY: `batch` checked the arrays' lengths, and they are borrowed until this returns.
        instance.call(|pointer| unsafe { tick(pointer, &batch) })
    }

    /// Fills in the rows' loads and rates, all finite.
    #[inline(always)]
    pub(crate) fn loads(&self, rows: &mut Rows) -> Result<(), Fault> {
        for (loads, Flight { controls, .. }) in rows.loads.iter_mut().zip(rows.flights) {
            *loads = Loads {
                mass: self.description.mass,
                fuel_at_m: self.description.fuel.at_m,
                gear_extension: controls.gear,
                flap_extension: controls.flaps,
                steering: controls.yaw,
                brake_left: larger(controls.brakes, controls.brake_left),
                brake_right: larger(controls.brakes, controls.brake_right),
                ..Loads::default()
            };
        }
        rows.rates.fill(0.0);
        let Some((instance, AircraftTable { loads: Some(entry), .. })) = &self.plugin else {
            return Ok(());
        };
        let batch = self.batch(rows);
        // SAFETY: `batch` checked the arrays' lengths, and they are borrowed until this returns.
        instance.call(|pointer| unsafe { entry(pointer, &batch) })?;
        let finite_rates = rows.rates.iter().fold(true, |all, rate| all & rate.is_finite());
        if finite_rates && rows.loads.iter().all(is_sound) {
            return Ok(());
        }
        Err(instance.fault(self.unsoundness(rows)))
    }

    /// The readouts of a batch of one.
    pub(crate) fn readouts(&self, rows: &mut Rows) -> Result<Vec<f64>, Fault> {
        let mut out = vec![0.0; self.description.readouts.len()];
        if let Some((instance, AircraftTable { readouts: Some(entry), .. })) = &self.plugin {
            let batch = self.batch(rows);
            // SAFETY: as in `loads`; `out` has room for as many numbers as the plugin is told.
            let call = |own: *mut _| unsafe { entry(own, &batch, out.as_mut_ptr(), out.len()) };
            instance.call(call)?;
        }
        Ok(out)
    }

    /// The whole aircraft's mass, and the loads moved to its centre.
    #[inline(always)]
    pub(crate) fn weigh(&self, loads: &Loads, flight: &Flight) -> (Mass, Push) {
        let mass = loads.mass.with_point(flight.fuel_kg, loads.fuel_at_m);
        let mass = mass.with_point(flight.carried_kg, self.description.payload.at_m);
        let moment_body_nm = loads.moment_body_nm - mass.centre_m.cross(loads.force_body_n);
        (mass, Push { force_body_n: loads.force_body_n, moment_body_nm })
    }

    #[cold]
    fn unsoundness(&self, rows: &Rows) -> String {
        let what = match rows.loads.iter().find(|loads| !is_sound(loads)) {
            Some(loads) if !loads.force_body_n.is_finite() => {
                format!("force {}", loads.force_body_n)
            }
            Some(loads) if !loads.moment_body_nm.is_finite() => {
                format!("moment {}", loads.moment_body_nm)
            }
            Some(loads) => match loads.mass.impossibility() {
                Some(why) => return format!("gave impossible mass properties: {why}"),
                None => format!("{loads:?}"),
            },
            None => {
                let index = rows.rates.iter().position(|rate| !rate.is_finite()).unwrap_or(0);
                let name = &self.description.states[index % self.state_count()].name;
                format!("rate {} for the state `{name}`", rows.rates[index])
            }
        };
        format!("gave a number that is not finite: {what}")
    }
}

#[inline(always)]
fn is_sound(loads: &Loads) -> bool {
    let Loads { mass, .. } = loads;
    let rest = DVec3::new(loads.fuel_flow_kgps, loads.gear_extension, loads.flap_extension)
        + DVec3::new(loads.steering, loads.brake_left, loads.brake_right)
        + DVec3::new(loads.stall_warning, loads.engine_power, loads.engine_rpm);
    let sum = (loads.force_body_n + loads.moment_body_nm)
        + (mass.centre_m + mass.moments_kgm2)
        + (mass.products_kgm2 + loads.fuel_at_m)
        + rest;
    (sum.element_sum() + mass.mass_kg).is_finite()
        & (mass.mass_kg > 0.0)
        & mass.moments_kgm2.cmpgt(DVec3::ZERO).all()
}
