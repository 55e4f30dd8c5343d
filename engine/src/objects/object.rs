//! What the engine keeps for one object, and for one aircraft besides its flight.

use glam::{DMat3, DQuat, DVec3};
use hardpoint_flight::body::Body;
use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::abi::object::{Burden, THING_HUMAN};
use serde::{Deserialize, Serialize};

use super::Kind;
use crate::TICK_S;
use crate::plugins::Private;

/// One object. It is small, because there may be a hundred thousand rounds in the air.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    /// Its own.
    pub handle: u64,
    /// Whoever is credited with what it does.
    pub owner: u64,
    /// When it was made.
    pub born_tick: u64,
    /// Of its centre.
    pub position_ecef_m: DVec3,
    /// Relative to the Earth.
    pub velocity_ecef_mps: DVec3,
    /// Equal teams are friends, but 0 is nobody's friend.
    pub team: u32,
    /// `THING_` constants.
    pub flags: u32,
    /// How far it can move before it must look at the ground again.
    pub(super) slack_m: f32,
    pub(super) density_kgm3: f32,
    /// A point with no ticks, state, values or hit points has none.
    pub(super) more: Option<Box<More>>,
}

/// The rest of an object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct More {
    /// None for a point, which lies along its velocity.
    pub body_to_ecef: Option<DQuat>,
    pub rates_body_radps: DVec3,
    pub acceleration_ecef_mps2: DVec3,
    pub health: f64,
    pub name: String,
    pub mind: Mind,
}

impl More {
    pub fn fresh(mind: Mind) -> Box<More> {
        Box::new(More { health: 1.0, mind, ..More::default() })
    }
}

/// What a plugin keeps for one object, fitting or pilot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Mind {
    pub values: Vec<f64>,
    pub burden: Burden,
    pub ticked: u64,
    pub due_tick: u64,
    #[serde(skip)]
    pub private: Private,
}

/// An aircraft as a thing among others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Rig {
    pub handle: u64,
    pub born_tick: u64,
    pub team: u32,
    pub flags: u32,
    pub name: String,
    pub acceleration_ecef_mps2: DVec3,
    /// Who last harmed it, and with what. They are credited if it crashes.
    pub attacker: Option<(u64, u32)>,
    /// Its fittings and its pilot, each with its kind.
    pub minds: Vec<(usize, Mind)>,
    /// None for the player's.
    #[serde(skip)]
    pub fleet: Option<usize>,
    #[serde(skip)]
    pub row: usize,
}

impl Rig {
    /// Of the player's aircraft, or of one of its copies.
    pub fn of_copy(row: usize) -> Rig {
        let flags = if row == 0 { THING_HUMAN } else { 0 };
        Rig { handle: row as u64, row, flags, ..Rig::default() }
    }

    /// The kinds of its fittings and its pilot.
    #[inline]
    pub fn aboard(&self) -> impl Iterator<Item = usize> {
        self.minds.iter().map(|(kind, _)| *kind)
    }

    #[inline]
    pub fn mind(&self, kind: usize) -> Option<&Mind> {
        self.minds.iter().find(|(its, _)| *its == kind).map(|(_, mind)| mind)
    }

    #[inline]
    pub fn mind_mut(&mut self, kind: usize) -> Option<&mut Mind> {
        self.minds.iter_mut().find(|(its, _)| *its == kind).map(|(_, mind)| mind)
    }

    pub fn drop_states(&self, kinds: &[Kind]) {
        self.minds.iter().for_each(|(kind, mind)| kinds[*kind].drop_mind(mind));
    }
}

impl Object {
    /// Where it is.
    pub fn body(&self) -> Body {
        let Object { position_ecef_m, velocity_ecef_mps, .. } = *self;
        let more = self.more.as_deref();
        let body_to_ecef = more.and_then(|more| more.body_to_ecef);
        Body {
            position_ecef_m,
            velocity_ecef_mps,
            body_to_ecef: body_to_ecef
                .unwrap_or_else(|| facing(position_ecef_m, velocity_ecef_mps)),
            rates_body_radps: more.map_or(DVec3::ZERO, |more| more.rates_body_radps),
        }
    }

    /// Its pose a fraction of the way through the last tick.
    pub fn body_at(&self, fraction: f64) -> Body {
        coasted(&self.body(), (fraction - 1.0) * TICK_S)
    }

    /// In the order of its type's description.
    pub(crate) fn values(&self) -> &[f64] {
        self.more.as_ref().map_or(&[], |more| &more.mind.values)
    }

    /// From 1 down to 0.
    pub fn health(&self) -> f64 {
        self.more.as_ref().map_or(1.0, |more| more.health)
    }
}

/// The attitude that points that way with its wings level, or north if that is no way.
pub(crate) fn facing(position_ecef_m: DVec3, ahead_ecef: DVec3) -> DQuat {
    let local = Local::at(position_ecef_m);
    let nose = ahead_ecef.normalize_or(local.north_ecef);
    let wing = local.down_ecef.cross(nose).try_normalize().unwrap_or(local.east_ecef);
    DQuat::from_mat3(&DMat3::from_cols(nose, wing, nose.cross(wing))).normalize()
}

/// A body after keeping its velocity and rates for a while.
pub(crate) fn coasted(body: &Body, step_s: f64) -> Body {
    let turn = || DQuat::from_scaled_axis(body.rates_body_radps * step_s);
    // Most of what coasts is smoke, which does not turn.
    let turning = body.rates_body_radps != DVec3::ZERO;
    Body {
        position_ecef_m: body.position_ecef_m + body.velocity_ecef_mps * step_s,
        body_to_ecef: if turning {
            (body.body_to_ecef * turn()).normalize()
        } else {
            body.body_to_ecef
        },
        ..*body
    }
}
