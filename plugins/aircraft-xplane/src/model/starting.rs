//! The aircraft as it starts: figures that must be possible, and defaults that suit its size.

use std::collections::BTreeMap;

use hardpoint_files::Result;
use hardpoint_flight::atmosphere::{SEA_LEVEL_DENSITY_KGM3, SEA_LEVEL_K, SEA_LEVEL_PRESSURE_PA};
use hardpoint_flight::earth::STANDARD_GRAVITY_MPS2;
use hardpoint_plugin_api::prelude::*;

use super::sensed::Sensed;
use super::{Model, Output, Place};
use crate::graph::{Expr, Layout, Program, Registers};

/// The lift coefficients of the stall and the cruise, for an aircraft that gives no speeds.
const USUAL_LIFT: [f64; 2] = [1.2, 0.25];

/// A figure that must be above zero, and what to say if it is not.
pub(super) type Requirement<'a> = (Expr, Place<'a>, String);

impl Model {
    pub fn layout(description: &Description) -> Layout {
        let (states, inputs) = (description.states.len(), description.inputs.len());
        Layout { sensed: Sensed::COUNT, states, inputs }
    }

    /// At rest at sea level, with each state and input as it starts.
    fn starting_values(&self, description: &Description, exprs: &[Expr]) -> Vec<f64> {
        let flight = Flight {
            density_kgm3: SEA_LEVEL_DENSITY_KGM3,
            temperature_k: SEA_LEVEL_K,
            pressure_pa: SEA_LEVEL_PRESSURE_PA,
            gravity_body_mps2: Vec3::Z * STANDARD_GRAVITY_MPS2,
            down_body: Vec3::Z,
            north_body: Vec3::X,
            health: 1.0,
            fuel_kg: description.fuel.start_kg,
            carried_kg: description.payload.start_kg,
            ..Default::default()
        };
        let program = self.graph.compile(Model::layout(description), &[], exprs);
        let mut registers = Registers::<1>::new();
        let [sensed, states, inputs] = program.ports(&mut registers);
        Sensed::load(&flight, sensed, 0);
        states.iter_mut().zip(&description.states).for_each(|(to, state)| *to = [state.initial]);
        inputs.iter_mut().zip(&description.inputs).for_each(|(to, input)| *to = [input.default]);
        program.run(&mut registers, &[&flight]);
        program.outputs(&registers, 0).collect()
    }

    /// Refuses impossible figures at their places, and describes the mass and the wing.
    pub(super) fn weigh(
        &mut self,
        description: &mut Description,
        wing: Option<[Expr; 2]>,
        requirements: &[Requirement],
        places: &BTreeMap<Output, Place>,
    ) -> Result<()> {
        let described = || self.outputs.iter().filter(|(output, _)| output.is_described());
        let required = requirements.iter().map(|requirement| &requirement.0);
        let exprs = required.chain(described().map(|entry| entry.1)).chain(wing.iter().flatten());
        let values = self.starting_values(description, &exprs.cloned().collect::<Vec<_>>());
        let mut values = values.into_iter();
        for ((_, place, complaint), value) in requirements.iter().zip(&mut values) {
            if !(value > 0.0 && value.is_finite()) {
                return Err(place.error(complaint));
            }
        }
        let mut loads = Loads::default();
        described().zip(&mut values).for_each(|((output, _), x)| *output.field(&mut loads) = x);
        if let Some(cause) = loads.mass.impossibility() {
            let Mass { moments_kgm2, products_kgm2, .. } = loads.mass;
            let culprit = match (Mass { products_kgm2: Vec3::ZERO, ..loads.mass }).impossibility() {
                Some(_) => Output::Moment(moments_kgm2.max_position()),
                None => Output::Product(products_kgm2.abs().max_position()),
            };
            if let Some(place) = places.get(&culprit) {
                return Err(place.error(format_args!("impossible inertia: {cause}")));
            }
        }
        (description.mass, description.fuel.at_m) = (loads.mass, loads.fuel_at_m);
        self.wing = values.next().zip(values.next());
        Ok(())
    }

    /// Fills in what the files leave out, from the wing and from the controls that `program` reads.
    pub fn complete(&self, description: &mut Description, program: &Program) {
        let reads = |sensed: Sensed| program.reads(sensed.port());
        description.equipment.flaps = reads(Sensed::Flaps);
        description.equipment.speed_brake = reads(Sensed::SpeedBrake);
        if !reads(Sensed::Throttle) {
            description.trim.controls.retain(|control| control != "throttle");
        }
        let Some((area_m2, span_m)) = self.wing.filter(|_| reads(Sensed::Pitch)) else { return };
        let mass_kg =
            description.mass.mass_kg + description.fuel.start_kg + description.payload.start_kg;
        if description.speeds == Speeds::default() {
            let loading_pa = mass_kg * STANDARD_GRAVITY_MPS2 / area_m2;
            let speed_mps = |lift: f64| (2.0 * loading_pa / (SEA_LEVEL_DENSITY_KGM3 * lift)).sqrt();
            let [stall_mps, cruise_mps] = USUAL_LIFT.map(speed_mps);
            description.speeds =
                Speeds { stall_mps, cruise_mps, never_exceed_mps: 2.0 * cruise_mps };
        }
        if description.contacts.is_empty() {
            let at = |x, y, z| description.mass.centre_m + span_m * vec3(x, y, z);
            // A nose leg carries little at rest and much under braking, so it barely sags.
            let mut legs = Contact::tricycle(at(0.4, 0.0, 0.162), at(-0.035, 0.15, 0.17));
            for (leg, sag) in legs.iter_mut().zip([0.004, 0.012, 0.012]) {
                (leg.static_deflection_m, leg.retracts) = (sag * span_m, reads(Sensed::Gear));
            }
            description.contacts = legs;
            description.eye_m = at(0.3, 0.0, -0.08);
        }
    }
}
