//! What plugins are told of how an aircraft flies. Each answer depends only on its model and inputs.

use hardpoint_flight::body::Pose;
use hardpoint_flight::earth::Geodetic;
use hardpoint_plugin_api::abi::trim::{Condition, Figures, Steady};
use hardpoint_plugin_api::description::{Contact, ContactKind, EngineKind};
use hardpoint_plugin_api::sdk::trim::{P, Q, R, U};
use nalgebra::DMatrix;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::modes::{BODY, Linear};
use super::{Goal, Knob, nearest};
use crate::Fault;
use crate::plugins::Private;
use crate::world::{Craft, Day, Model, Sample};

/// The aircraft's own states are folded in as they answer changes that grow at the first of these
/// rates. It is not zero, at which an integrator would have no answer. The second shows their lag.
const FOLDING_PER_S: [f64; 2] = [0.5, 4.0];

pub(crate) fn key(model: &Model, inputs: &[f64]) -> u64 {
    let code = model.version.library ^ model.version.files.unwrap_or(0);
    let version = xxh3_64_with_seed(model.version.id.as_bytes(), code);
    let overridden = xxh3_64_with_seed(bytemuck::cast_slice(&model.overridden), version);
    xxh3_64_with_seed(bytemuck::cast_slice(inputs), overridden).max(1)
}

pub(crate) fn figures(model: &Model, inputs: &[f64]) -> Figures {
    let description = &*model.description;
    let (speeds, equipment) = (&description.speeds, &description.equipment);
    let mass = [&description.fuel, &description.payload]
        .into_iter()
        .fold(description.mass, |mass, tank| mass.with_point(tank.start_kg, tank.at_m));
    let rest = model.gear.rest(&mass);
    let is_structure = |contact: &&Contact| contact.kind == ContactKind::Structure;
    // A point strikes at the pitch that brings it level with the last wheel still on the ground.
    let strike_rad = |point: &Contact| {
        let wheels = description.contacts.iter().filter(|contact| !is_structure(contact));
        let offsets_m = wheels.map(|wheel| wheel.at_m - point.at_m);
        let angles = offsets_m.filter(|ahead_m| ahead_m.x > 0.0).map(|m| m.z.atan2(m.x));
        angles.reduce(f64::max).filter(|&angle_rad| angle_rad > rest.pitch_rad)
    };
    let strikes_rad = description.contacts.iter().filter(is_structure).filter_map(strike_rad);
    let powered = equipment.engine != EngineKind::None;
    Figures {
        key: key(model, inputs),
        mass_kg: mass.mass_kg,
        stall_mps: speeds.stall_mps,
        cruise_mps: speeds.cruise_mps,
        never_exceed_mps: speeds.never_exceed_mps,
        load_limit_g: description.limits.load_g.unwrap_or(f64::INFINITY),
        dry_throttle: equipment.afterburner_from.unwrap_or(powered.into()),
        flaps: equipment.flaps.into(),
        retracts: model.has_retracting_gear().into(),
        stance_height_m: rest.height_m,
        stance_pitch_rad: rest.pitch_rad,
        tail_strike_rad: strikes_rad.fold(description.limits.max_pitch_deg.to_radians(), f64::min),
    }
}

/// None if there is no such flight, or the aircraft fails when it is asked about it.
pub(crate) fn steady(model: &Model, inputs: &[f64], condition: &Condition) -> Option<Steady> {
    let Condition { true_speed_mps, altitude_m, climb_mps, flaps, gear } = *condition;
    let possible = (0.0..1e4).contains(&true_speed_mps)
        && (-1e3..1e5).contains(&altitude_m)
        && climb_mps.is_finite()
        && [flaps, gear].iter().all(|lever| (0.0..=1.0).contains(lever));
    let instance = model.instance().filter(|_| possible)?;
    let private = instance.new_state(&[]).ok()?;
    let found = trim_and_fold(model, fresh(model, inputs, condition, private), condition);
    instance.drop_state(private);
    found.ok()?
}

fn fresh(model: &Model, inputs: &[f64], condition: &Condition, private: Private) -> Sample {
    let description = &model.description;
    let place = Geodetic::from_degrees(45.0, 0.0, condition.altitude_m);
    let mut craft = Craft {
        body: Pose { place, ..Pose::default() }.body(),
        fuel_kg: description.fuel.start_kg,
        payload_kg: description.payload.start_kg,
        health: 1.0,
        ..Craft::default()
    };
    (craft.controls.flaps, craft.controls.gear) = (condition.flaps, condition.gear);
    craft.below.elevation_m = condition.altitude_m - 1e4;
    let states = description.states.iter().map(|state| state.initial).collect();
    Sample { craft, inputs: inputs.into(), states, private }
}

fn trim_and_fold(
    model: &Model,
    mut sample: Sample,
    condition: &Condition,
) -> Result<Option<Steady>, Fault> {
    let day = Day::new(false);
    let level = Goal::level(0.0, condition.true_speed_mps);
    let goal = Goal { climb_mps: Some(condition.climb_mps), ..level };
    let Ok(pose) = nearest(model, &mut sample, &day, &goal)? else { return Ok(None) };
    sample.craft.body = pose.body();
    let (flight, controls) = (sample.flight(&day), sample.craft.controls);
    let mut steady = Steady {
        controls,
        alpha_rad: flight.alpha_rad,
        climb_mps: -pose.velocity_ned_mps.z,
        ..Steady::default()
    };
    // At a stop, half of a central difference would be lost in an aircraft that clamps its throttle.
    sample.craft.controls.throttle = controls.throttle.clamp(1e-4, 1.0 - 1e-4);
    let knobs: Vec<_> = (0..4).map(Knob::Standard).collect();
    let linear = Linear::about(model, sample, &day, &flight, pose.euler_rad, &knobs)?;
    let [Some(slow), Some(fast)] = FOLDING_PER_S.map(|per_s| linear.folded(per_s)) else {
        return Ok(None);
    };
    steady.a = std::array::from_fn(|row| std::array::from_fn(|column| slow[(row, column)]));
    for (control, row) in [Q, P, R, U].into_iter().enumerate() {
        // A lag of T answers a change that grows at s with 1 / (1 + T s) of its whole.
        let ratio = slow[(row, BODY.len() + control)] / fast[(row, BODY.len() + control)];
        let lag_s = (ratio - 1.0) / (FOLDING_PER_S[1] - ratio * FOLDING_PER_S[0]).max(1e-3);
        steady.lags_s[control] = if lag_s > 0.0 { lag_s.min(5.0) } else { 0.0 };
        let whole = 1.0 + FOLDING_PER_S[0] * steady.lags_s[control];
        for (row, effects) in steady.b.iter_mut().enumerate() {
            effects[control] = whole * slow[(row, BODY.len() + control)];
        }
    }
    Ok(Some(steady))
}

impl Linear {
    /// The body's rows of A and B side by side, with the other states eliminated at a rate of growth.
    fn folded(&self, per_s: f64) -> Option<DMatrix<f64>> {
        let (body, own) = (BODY.len(), self.states.len() - BODY.len());
        let causes = |first_row: usize, rows| {
            DMatrix::from_fn(rows, body + self.inputs.len(), |row, column| {
                let row = first_row + row;
                if column < body { self.a[row][column] } else { self.b[row][column - body] }
            })
        };
        if own == 0 {
            return Some(causes(0, body));
        }
        let effects = DMatrix::from_fn(body, own, |row, column| self.a[row][body + column]);
        let among = DMatrix::from_fn(own, own, |row, column| self.a[body + row][body + column]);
        let resisting = DMatrix::from_diagonal_element(own, own, per_s) - among;
        Some(causes(0, body) + effects * resisting.lu().solve(&causes(body, own))?)
    }
}
