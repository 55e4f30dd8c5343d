//! The ground crew, who come out to an aircraft that stops on a runway at idle.

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

/// 100 lb a second.
const FUELLING_KGPS: f64 = 45.359;
pub const PERIOD_S: f64 = 0.1;
/// Nothing is done for so long after a weapon has hit, or a parked aircraft could never be destroyed.
pub const UNDER_FIRE_S: f64 = 15.0;

static FUEL: Value = Value::named("fuel/mass-kg");
static CAPACITY: Value = Value::named("fuel/capacity-kg");

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Visit {
    /// It has neither flown nor been armed, so it keeps the fuel that it was given.
    #[default]
    NotDue,
    Due,
    Fuelling,
    Done,
}

impl Visit {
    /// What it has become after a step. The tanks are filled first.
    pub fn after(self, aircraft: &Thing, flight: &Flight, step_s: f64) -> Visit {
        if flight.on_ground == 0.0 {
            return Visit::Due;
        }
        let stopped = aircraft.velocity_ecef_mps.length() < 1.0 && flight.controls.throttle < 0.02;
        let served = stopped
            && !(aircraft.is(THING_DESTROYED) || aircraft.is(THING_REMOTE))
            && world::site(aircraft.position_ecef_m).paved > 0.0;
        match self {
            Visit::NotDue => Visit::NotDue,
            _ if !served => Visit::Due,
            Visit::Due => Visit::Fuelling,
            Visit::Done => Visit::Done,
            Visit::Fuelling => {
                let full_kg = CAPACITY.of(aircraft.handle);
                let fuel_kg = (flight.fuel_kg + FUELLING_KGPS * step_s).min(full_kg);
                FUEL.set(aircraft.handle, fuel_kg);
                if fuel_kg < full_kg { Visit::Fuelling } else { Visit::Done }
            }
        }
    }
}

/// Fills the tanks and mends the aircraft, at once.
pub fn restore(aircraft: &Thing) {
    FUEL.set(aircraft.handle, CAPACITY.of(aircraft.handle));
    let mending = Signal { amount: aircraft.hit_points, ..Signal::new(SIGNAL_REPAIR) };
    world::signal(aircraft.handle, mending);
}
