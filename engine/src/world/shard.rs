//! One tick of a few aircraft of one model, by the midpoint rule.

use std::cell::RefCell;

use glam::{DMat3, DVec3};
use hardpoint_flight::body::{Body, Frame};
use hardpoint_flight::earth::STANDARD_GRAVITY_MPS2;
use hardpoint_flight::gear::Held;
use hardpoint_flight::larger;
use hardpoint_flight::weather::{Ambient, Encounter, Stir};
use hardpoint_plugin_api::abi::aircraft::{Flight, Loads};
use multiversion::multiversion;

use super::craft::{Around, Craft, Mode};
use super::ground::Happening;
use super::model::Rows;
use super::{Model, TICK_S};
use crate::Fault;
use crate::plugins::Private;

/// Few enough that a shard's arrays stay in the processor's nearest caches.
pub(super) const SHARD: usize = 32;
/// Health lost each second above the airframe's limit.
const OVERLOAD_PER_S: f64 = 0.1;
/// The squares of a speed and a rate that only a diverging step reaches.
const WILD_M2PS2: f64 = 1e10;
const WILD_RAD2PS2: f64 = 1e5;
const HALF_TICK_S: f64 = 0.5 * TICK_S;

/// Up to [`SHARD`] aircraft. `inputs` and `states` have a row for each.
#[derive(Default)]
pub(crate) struct Shard {
    pub crafts: Vec<Craft>,
    pub privates: Vec<Private>,
    pub inputs: Vec<f64>,
    pub states: Vec<f64>,
    /// What has happened to the player.
    pub happenings: Vec<Happening>,
}

/// Working space for one shard, kept by each thread so that a tick allocates nothing.
#[derive(Default)]
struct Scratch {
    flights: [Flight; SHARD],
    loads: [Loads; SHARD],
    frames: [Frame; SHARD],
    ambients: [Ambient; SHARD],
    middles: [Body; SHARD],
    states: Vec<f64>,
    rates: Vec<f64>,
}

thread_local! {
    static SCRATCH: RefCell<Box<Scratch>> = RefCell::default();
}

/// With AVX2 it takes fewer instructions and gives the same bits, since Rust never fuses or reorders
/// arithmetic. Only what is inlined here gains.
#[multiversion(targets("x86_64+avx2"))]
fn tick_in(
    shard: &mut Shard,
    scratch: &mut Scratch,
    model: &Model,
    around: Around,
) -> Result<(), Fault> {
    shard.sense_start(scratch, model, around);
    scratch.rates.resize(shard.states.len(), 0.0);
    let mut rows = scratch.rows(&shard.privates, &shard.inputs, &mut shard.states);
    model.tick(&mut rows)?;
    find_loads(&shard.crafts, model, &mut rows)?;

    let mut states = std::mem::take(&mut scratch.states);
    shard.sense_middle(scratch, &mut states, model);
    let mut rows = scratch.rows(&shard.privates, &shard.inputs, &mut states);
    find_loads(&shard.crafts, model, &mut rows)?;
    scratch.states = states;
    shard.advance(scratch, model, around);
    Ok(())
}

// Each stage has a loop of its own, in which the processor overlaps one aircraft's divisions with
// the next's.
impl Shard {
    pub(super) fn tick(&mut self, model: &Model, around: Around) -> Result<(), Fault> {
        SCRATCH.with_borrow_mut(|scratch| tick_in(self, scratch, model, around))
    }

    /// The horizon, gravity and air are worked out once, for where the middle of the tick will be.
    /// Only the middle's loads move the aircraft, so the rule keeps its order.
    #[inline(always)]
    fn sense_start(&mut self, scratch: &mut Scratch, model: &Model, around: Around) {
        let Scratch { flights, frames, ambients, .. } = scratch;
        let stirring = !around.day.weather.is_calm();
        for (Craft { body, .. }, frame) in self.crafts.iter().zip(&mut *frames) {
            *frame = body.frame_at(body.position_ecef_m + body.velocity_ecef_mps * HALF_TICK_S);
        }
        for ((craft, frame), ambient) in self.crafts.iter_mut().zip(&*frames).zip(&mut *ambients) {
            craft.look_below(around, model);
            if stirring {
                craft.stir_air(frame, around, model);
            } else {
                craft.stir = Stir::default();
            }
            *ambient = around.day.weather.ambient(&frame.local, &craft.stir);
        }
        for (index, (craft, flight)) in self.crafts.iter().zip(flights).enumerate() {
            let frame = &frames[index];
            craft.sense(frame, &ambients[index], around.day, flight);
            flight.altitude_m +=
                craft.body.velocity_ecef_mps.dot(frame.local.down_ecef) * HALF_TICK_S;
            flight.height_m = flight.altitude_m - craft.below.elevation_m;
        }
    }

    /// Half a step, with the loads at the start. `states` becomes the middle's.
    #[inline(always)]
    fn sense_middle(&self, scratch: &mut Scratch, states: &mut Vec<f64>, model: &Model) {
        let Scratch { flights, loads, frames, ambients, middles, rates, .. } = scratch;
        states.clone_from(&self.states);
        let crafts = || self.crafts.iter().take(SHARD).enumerate();
        let flying = || crafts().filter(|(_, craft)| matches!(craft.mode, Mode::Flying));
        for (index, craft) in flying() {
            let (mass, push) = model.weigh(&loads[index], &flights[index]);
            let mut change = craft.body.change(&frames[index], &mass, push);
            if craft.on_ground {
                // The ground's push is not in the loads, and nearly cancels them.
                (change.acceleration_ecef_mps2, change.angular_body_radps2) =
                    (DVec3::ZERO, DVec3::ZERO);
            }
            middles[index] = craft.body.after(&change, HALF_TICK_S);
        }
        for (index, craft) in flying() {
            let (frame, flight, middle) =
                (&mut frames[index], &mut flights[index], &middles[index]);
            frame.body_to_ecef = DMat3::from_quat(middle.body_to_ecef);
            ambients[index].sense(middle, frame, flight);
            flight.height_m = flight.altitude_m - craft.below.elevation_m;
            flight.time_s += HALF_TICK_S;
            flight.fuel_kg = larger(craft.fuel_kg - loads[index].fuel_flow_kgps * HALF_TICK_S, 0.0);
            integrate(model, index, states, rates, HALF_TICK_S);
        }
    }

    /// The whole step, with the loads at the middle.
    #[inline(always)]
    fn advance(&mut self, scratch: &Scratch, model: &Model, around: Around) {
        let Scratch { flights, loads, frames, middles, rates, .. } = scratch;
        let Shard { crafts, states, happenings, .. } = self;
        for (index, craft) in crafts.iter_mut().enumerate() {
            let (frame, flight) = (&frames[index], &flights[index]);
            craft.body_before = craft.body;
            craft.grace_ticks = craft.grace_ticks.saturating_sub(1);
            let happening = match &mut craft.mode {
                Mode::Flying => {
                    integrate(model, index, states, rates, TICK_S);
                    craft.fly(&middles[index], frame, flight, &loads[index], around, model)
                }
                Mode::Easing(easing) => {
                    let done = easing.advance(&mut craft.body, frame);
                    if done || around.day.grounded && craft.is_near_ground(flight.height_m, model) {
                        craft.mode = Mode::Flying;
                    }
                    None
                }
                Mode::Slewing => {
                    craft.slew(around, model);
                    None
                }
                Mode::Wrecked | Mode::Absent => {
                    craft.crash = None;
                    None
                }
                Mode::Falling => craft.fall(frame, flight.height_m, around, model),
                Mode::Guided(acceleration_ecef_mps2) => {
                    let acceleration_ecef_mps2 = **acceleration_ecef_mps2;
                    integrate(model, index, states, rates, TICK_S);
                    craft.reckon(acceleration_ecef_mps2);
                    None
                }
            };
            if let (Some(happening), 0) = (craft.break_up_if_wild().or(happening), craft.number) {
                happenings.push(happening);
            }
        }
    }
}

impl Scratch {
    #[inline(always)]
    fn rows<'a>(
        &'a mut self,
        privates: &'a [Private],
        inputs: &'a [f64],
        states: &'a mut [f64],
    ) -> Rows<'a> {
        let count = privates.len();
        let (flights, loads) = (&self.flights[..count], &mut self.loads[..count]);
        Rows { flights, privates, inputs, states, rates: &mut self.rates, loads }
    }
}

/// The plugin's loads, and what the fittings add to them.
#[inline(always)]
fn find_loads(crafts: &[Craft], model: &Model, rows: &mut Rows) -> Result<(), Fault> {
    model.loads(rows)?;
    for ((craft, flight), loads) in crafts.iter().zip(rows.flights).zip(&mut *rows.loads) {
        craft.bear(model, flight, loads);
    }
    Ok(())
}

/// Moves one aircraft's states on, within their bounds.
#[inline(always)]
fn integrate(model: &Model, index: usize, states: &mut [f64], rates: &[f64], step_s: f64) {
    let variables = &model.description.states;
    let row = index * variables.len()..(index + 1) * variables.len();
    for ((state, rate), variable) in states[row.clone()].iter_mut().zip(&rates[row]).zip(variables)
    {
        let moved = larger(*state + rate * step_s, variable.min);
        *state = if moved < variable.max { moved } else { variable.max };
    }
}

impl Craft {
    /// Takes back a step that no aircraft could make. This also catches what is not a number. The
    /// loads were finite, so no plugin is to blame.
    #[inline(always)]
    fn break_up_if_wild(&mut self) -> Option<Happening> {
        let Body { velocity_ecef_mps, rates_body_radps, .. } = self.body;
        if velocity_ecef_mps.length_squared() < WILD_M2PS2
            && rates_body_radps.length_squared() < WILD_RAD2PS2
        {
            return None;
        }
        self.body = self.body_before;
        Some(self.wreck("broke up: its loads changed faster than a tick can follow".into()))
    }

    fn stir_air(&mut self, frame: &Frame, around: Around, model: &Model) {
        let day = around.day;
        let at = Encounter {
            frame,
            velocity_ecef_mps: self.body.velocity_ecef_mps,
            height_m: frame.local.altitude_m - self.below.elevation_m,
            ground_normal_ecef: day.grounded.then_some(self.below.normal_ecef),
            span_m: (2.0 * model.gear.reach_m).max(3.0),
            time_s: day.time_s(),
            keys: [around.seed, self.number, day.tick],
        };
        day.weather.stir(&mut self.stir, &at, TICK_S);
    }

    /// A whole tick, with the loads at its middle.
    #[inline(always)]
    fn fly(
        &mut self,
        middle: &Body,
        frame: &Frame,
        flight: &Flight,
        loads: &Loads,
        around: Around,
        model: &Model,
    ) -> Option<Happening> {
        let (mass, push) = model.weigh(loads, flight);
        // A tank that ran dry by the tick's middle shows no flow there, and would keep its last drop.
        let fuel_kg = if flight.fuel_kg > 0.0 { self.fuel_kg } else { 0.0 };
        self.fuel_kg = larger(fuel_kg - loads.fuel_flow_kgps * TICK_S, 0.0);
        let grounded = around.day.grounded;
        if grounded && self.is_near_ground(flight.height_m, model) {
            let ground = &self.below.plane();
            if let Some(crash) = self.roll(model, &Held { frame, mass: &mass, push, loads, ground })
            {
                return Some(crash);
            }
        } else {
            self.body = self.body.after(&middle.change(frame, &mass, push), TICK_S);
            (self.on_ground, self.ground_force_body_n) = (false, DVec3::ZERO);
            self.footing.lift();
        }
        let load_g = -push.force_body_n.z * mass.mass_kg.recip() * STANDARD_GRAVITY_MPS2.recip();
        self.peak_g = larger(self.peak_g, load_g);
        if self.grace_ticks == 0
            && model.description.limits.load_g.is_some_and(|most| load_g.abs() > most)
        {
            self.health -= OVERLOAD_PER_S * TICK_S;
            if self.health <= 0.0 {
                return Some(self.wreck(format!("broke up at {load_g:.1} g")));
            }
        }
        if !grounded {
            return None;
        }
        self.sweep_buildings(flight.height_m, around, model).or_else(|| self.follow_phase())
    }
}
