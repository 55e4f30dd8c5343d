//! What harm does to any aircraft: drag, a heavy wing, smoke, and at last fire and a crater.

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

use super::{fitting, flight};
use crate::{bomb, effects};

const PUFFS_PER_HP_S: f64 = 2.0;
const WRECK_HP: f64 = 5.0;
/// A wreck that arrives slower than this crumples, and does not blow up.
const BURSTING_MPS: f64 = 40.0;
/// Landings and g do harm with no signal, so it looks this often.
const IDLE_S: f64 = 1.0;

pub struct Damage;

#[derive(Default, Serialize, Deserialize)]
pub struct Harm {
    /// The wing that has suffered: -1 left, 1 right, or 0 while it is whole.
    side: f64,
    /// When it was last seen moving.
    speed_mps: f64,
    /// How long its wreck has lain on the ground.
    lying_s: Option<f64>,
}

/// A torn wing lifts less and drags more. The aircraft's radius stands for its wing, and its mass
/// keeps that fair to a glider or a model.
fn burden(aircraft: &Thing, flight: &Flight, side: f64) -> Burden {
    let (lost, radius_m, mass_kg) = (1.0 - aircraft.health, aircraft.radius_m, aircraft.mass_kg);
    let drag_area_m2 = lost * (0.012 * radius_m.powi(2)).min(4e-4 * mass_kg);
    let lost_lift_n =
        lost * (0.005 * radius_m.powi(2) * flight.dynamic_pressure_pa).min(0.2 * mass_kg);
    Burden {
        force_body_n: lost_lift_n * Vec3::Z,
        moment_body_nm: side * lost_lift_n * radius_m * vec3(0.6, 0.0, 0.2),
        mass_kg: 0.0,
        drag_area_m2,
    }
}

fn has_crashed(aircraft: &Thing) -> bool {
    static CRASHED: Value = Value::named("state/crashed");
    aircraft.is(THING_DESTROYED) && CRASHED.of(aircraft.handle) > 0.0
}

impl Object for Damage {
    type State = Harm;

    fn create(_: &str, description: &mut ObjectDescription) -> Result<Self> {
        *description = fitting("Damage", IDLE_S);
        Ok(Damage)
    }

    fn tick(&self, me: &mut Me<Harm>) {
        if has_crashed(me) {
            if me.state.lying_s.is_none() && me.state.speed_mps > BURSTING_MPS {
                bomb::blast(me, WRECK_HP);
                effects::explode(me, Vec3::ZERO);
                effects::dig_crater(me);
                effects::break_up(me, 5..=20);
            }
            let lying_s = me.state.lying_s.map_or(0.0, |lying_s| lying_s + me.step_s);
            (me.state.lying_s, *me.burden) = (Some(lying_s), Burden::default());
            *me.wait_s = effects::smoulder(me, lying_s);
            return;
        }
        (me.state.speed_mps, me.state.lying_s) = (me.velocity_ecef_mps.length(), None);
        let puffs_per_s = PUFFS_PER_HP_S * me.hit_points * (1.0 - me.health);
        if puffs_per_s <= 0.0 {
            (me.state.side, *me.burden) = (0.0, Burden::default());
            return;
        }
        if me.state.side == 0.0 {
            me.state.side = (me.random() - 0.5).signum();
        }
        *me.burden = burden(me, &flight(me), me.state.side);
        *me.wait_s = puffs_per_s.recip().min(0.5);
        if me.random() < puffs_per_s * me.step_s {
            effects::smoke(me);
        }
        if me.is(THING_DESTROYED) {
            effects::flame(me);
        }
    }

    fn signal(&self, me: &mut Me<Harm>, signal: &Signal) {
        match signal.kind {
            SIGNAL_CREATED => (me.state.side, *me.burden) = (0.0, Burden::default()),
            SIGNAL_DAMAGE => effects::splinter(me, signal),
            // One that was only abandoned has nothing to blow it up.
            SIGNAL_DESTROYED if signal.cause != tag("eject") && !has_crashed(me) => {
                effects::explode(me, 0.5 * me.velocity_ecef_mps);
                effects::break_up(me, 4..=8);
            }
            _ => {}
        }
    }
}
