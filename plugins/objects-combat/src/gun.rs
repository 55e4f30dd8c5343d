//! The M61 gun and its rounds. A round has no tick and no state, so ten thousand cost little.

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::sound::Note;

use crate::ballistics::Fall;
use crate::{shed_by, up_ecef};

pub const MUZZLE_MPS: f64 = 1050.0;
pub const ROUNDS_PER_S: f64 = 100.0;
pub const ROUND_KG: f64 = 0.1;
pub const LIFETIME_S: f64 = 3.0;
/// No shot is cued nearer, where the shooter would fly into the debris.
pub const NEAREST_M: f64 = 200.0;
/// Beyond this the scatter is wider than an aircraft.
pub const REACH_M: f64 = 2000.0;
const SCATTER_DEG: f64 = 0.5;
const ROUNDS_PER_TRACER: f64 = 8.0;

/// At the nose, whatever the aircraft's size.
pub fn muzzle(shooter: &Thing) -> Fall {
    let ahead_m = shooter.attitude() * Vec3::X * 0.8 * shooter.radius_m;
    Fall {
        position_ecef_m: shooter.position_ecef_m + ahead_m,
        velocity_ecef_mps: shooter.velocity_ecef_mps,
    }
}

/// A unit vector within an angle of another, and likeliest close to it.
pub fn scattered<S>(me: &mut Me<S>, way: Vec3, scatter_deg: f64) -> Vec3 {
    let aside = me.random_direction().cross(way).normalize_or_zero();
    (way + aside * me.random() * scatter_deg.to_radians()).normalize()
}

/// Fires an aircraft's round of that number.
pub fn fire<S>(me: &mut Me<S>, number: f64) {
    let (muzzle, nose) = (muzzle(me), me.attitude() * Vec3::X);
    let velocity_mps = muzzle.velocity_ecef_mps + scattered(me, nose, SCATTER_DEG) * MUZZLE_MPS;
    let placing = Placing { position_ecef_m: muzzle.position_ecef_m, ..shed_by(me) };
    let id = if number % ROUNDS_PER_TRACER == 0.0 { "m61-tracer" } else { "m61-round" };
    world::spawn(id, placing.moving(velocity_mps));
}

pub struct Round;

impl Object for Round {
    type State = ();

    fn create(id: &str, description: &mut ObjectDescription) -> Result<Self> {
        let streak = |length_s, colour| Some(Streak { length_s, colour });
        let sound = |note, near_m| Some(Sound { notes: vec![note], near_m });
        let (title, streak, sound) = match id {
            "m61-round" => ("20 mm round", None, sound(Note::burst(700.0, 0.09), 40.0)),
            "m61-tracer" => ("20 mm tracer", streak(0.05, [255, 214, 110]), None),
            _ => ("Shell", streak(0.06, [255, 96, 64]), sound(Note::burst(260.0, 0.16), 120.0)),
        };
        *description = ObjectDescription {
            title: title.into(),
            physics: Physics::Point,
            group: Group::Weapons,
            radius_m: 0.01,
            mass_kg: ROUND_KG,
            damage_hp: 1.0,
            lifetime_s: Some(LIFETIME_S),
            streak,
            sound,
            ..ObjectDescription::default()
        };
        Ok(Round)
    }

    fn signal(&self, me: &mut Me<()>, signal: &Signal) {
        let here = Placing::at(me.position_ecef_m);
        match signal.kind {
            SIGNAL_CONTACT => {
                let struck = world::thing(signal.from).unwrap_or_default();
                world::spawn("spark", here.moving(struck.velocity_ecef_mps));
            }
            SIGNAL_GROUND => {
                world::spawn("dust", here.moving(3.0 * up_ecef(me.position_ecef_m)));
            }
            _ => {}
        }
    }
}
