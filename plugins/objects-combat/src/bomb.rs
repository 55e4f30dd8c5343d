//! The Mk 82 bomb, and blast.

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::sound::Note;

use crate::ballistics::Fall;
use crate::{effects, shapes};

pub const MASS_KG: f64 = 227.0;
pub const LIFETIME_S: f64 = 150.0;
/// Blast does all its harm within this.
pub const FULL_BLAST_M: f64 = 15.0;
/// And none beyond this.
pub const BLAST_REACH_M: f64 = 60.0;
const BLAST_HP: f64 = 10.0;
const FRAGMENTS: u32 = 16;
const FRAGMENT_MPS: f64 = 300.0;
/// The rack pushes it clear.
const EJECTION_MPS: f64 = 2.0;

/// From under the belly.
pub fn release(shooter: &Thing) -> Fall {
    let below = shooter.attitude() * Vec3::Z;
    Fall {
        position_ecef_m: shooter.position_ecef_m + below * 0.15 * shooter.radius_m,
        velocity_ecef_mps: shooter.velocity_ecef_mps + below * EJECTION_MPS,
    }
}

/// Harms all that is near, its owner included, but not the owner's friends.
pub fn blast(by: &Thing, hit_points: f64) {
    let groups = GROUP_AIRCRAFT | GROUP_TARGETS | GROUP_SCENERY;
    for victim in world::nearby(by.position_ecef_m, BLAST_REACH_M, groups, 256) {
        if by.is_foe(&victim) || victim.handle == by.owner && victim.handle != by.handle {
            let distance_m = victim.position_ecef_m.distance(by.position_ecef_m);
            let share = ((BLAST_REACH_M - distance_m) / (BLAST_REACH_M - FULL_BLAST_M)).min(1.0);
            world::signal(victim.handle, Signal::damage(hit_points * share, by));
        }
    }
}

/// Where a warhead goes off.
#[derive(Clone, Copy, PartialEq)]
pub enum Burst {
    /// Or against something.
    InTheAir,
    OnTheGround,
}

/// What a heavy warhead does where it is.
pub fn detonate<S>(me: &mut Me<S>, burst: Burst) {
    blast(me, BLAST_HP);
    effects::explode(me, Vec3::ZERO);
    if burst == Burst::OnTheGround {
        effects::dig_crater(me);
        let placing = Placing::from(me).moving(Vec3::ZERO);
        effects::throw_debris(me, placing, FRAGMENTS, FRAGMENT_MPS);
    }
}

pub struct Bomb;

impl Object for Bomb {
    /// Whether it has gone off.
    type State = bool;

    fn create(_: &str, description: &mut ObjectDescription) -> Result<Self> {
        *description = ObjectDescription {
            title: "Mk 82".into(),
            physics: Physics::Point,
            group: Group::Weapons,
            radius_m: 0.5,
            mass_kg: MASS_KG,
            damage_hp: 10.0,
            lifetime_s: Some(LIFETIME_S),
            tracked: true,
            shape: shapes::bomb(),
            sound: Some(Sound { notes: vec![Note::burst(160.0, 0.2)], near_m: 20.0 }),
            ..ObjectDescription::default()
        };
        Ok(Bomb)
    }

    fn signal(&self, me: &mut Me<bool>, signal: &Signal) {
        // Another computer's bomb may be taken away just before it lands here.
        let taken = signal.kind == SIGNAL_REMOVE && me.is(THING_REMOTE);
        let landed = taken && world::site(me.position_ecef_m).height_m < BLAST_REACH_M;
        let burst = match signal.kind {
            SIGNAL_CONTACT => Burst::InTheAir,
            kind if kind == SIGNAL_GROUND || landed => Burst::OnTheGround,
            _ => return,
        };
        if !std::mem::replace(me.state, true) {
            detonate(me, burst);
        }
    }
}
