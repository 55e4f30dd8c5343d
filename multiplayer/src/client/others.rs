//! The others' things: dead reckoning, with each correction spread over a moment. Times are the server's.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::messages::fraction;
use crate::{Description, Harm, State, ThingId};

/// A thing that should be moving, and has not been heard of for so long, is hidden.
const HIDDEN_S: f64 = 4.0;
/// The time constant of a correction.
const EASE_S: f64 = 0.06;
/// After so many, nothing of it is left to see.
const EASES: f64 = 12.0;
/// A large one takes longer, so that it moves nothing faster than this.
const EASE_MPS: f64 = 120.0;
/// It has been put somewhere else, and is not flown there.
const JUMP_M: f64 = 200.0;
/// More than any server sends.
const MOST_THINGS: usize = 1 << 16;

/// Another computer's thing.
#[derive(Clone, Copy, Debug)]
pub struct Other<'a> {
    /// Which.
    pub id: ThingId,
    /// What it is.
    pub description: &'a Description,
    /// As it should be shown, on the server's clock.
    pub state: State,
    /// Of the state that it is reckoned from.
    pub age_s: f64,
}

#[derive(Serialize, Deserialize)]
struct Replica {
    description: Description,
    latest: State,
    /// How it was shown, against `latest`, when that came.
    corrected_s: f64,
    off_ecef_m: DVec3,
    off_body_rad: DVec3,
}

impl Replica {
    fn at(&self, game_s: f64) -> State {
        let mut state = self.latest.at(game_s);
        let ease_s = EASE_S.max(self.off_ecef_m.length() / EASE_MPS);
        let eases = ((game_s - self.corrected_s) / ease_s).max(0.0);
        if eases < EASES {
            let left = (-eases).exp();
            state.body.position_ecef_m += self.off_ecef_m * left;
            state.body.body_to_ecef *= DQuat::from_scaled_axis(self.off_body_rad * left);
        }
        state
    }

    fn correct(&mut self, game_s: f64, state: State) {
        if state.time_s <= self.latest.time_s {
            return;
        }
        let (shown, now) = (self.at(game_s).body, state.at(game_s).body);
        let off_ecef_m = shown.position_ecef_m - now.position_ecef_m;
        let turn = now.body_to_ecef.conjugate() * shown.body_to_ecef;
        // One that has crashed was reckoned to go on through the ground, and is not flown back out.
        let is_moving = now.velocity_ecef_mps.length() > 0.5 * shown.velocity_ecef_mps.length();
        (self.off_ecef_m, self.off_body_rad) = match is_moving && off_ecef_m.length() < JUMP_M {
            true => (off_ecef_m, (turn * turn.w.signum()).to_scaled_axis()),
            false => Default::default(),
        };
        (self.latest, self.corrected_s) = (state, game_s);
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Others(BTreeMap<ThingId, Replica>);

impl Others {
    pub fn describe(
        &mut self,
        game_s: f64,
        id: ThingId,
        mut description: Description,
        latest: State,
    ) {
        description.clean();
        if let Some(replica) = self.0.get_mut(&id) {
            replica.description = description;
            replica.correct(game_s, latest);
        } else if self.0.len() < MOST_THINGS {
            let (off_ecef_m, off_body_rad) = Default::default();
            self.0.insert(
                id,
                Replica { description, latest, corrected_s: game_s, off_ecef_m, off_body_rad },
            );
        }
    }

    pub fn update(&mut self, game_s: f64, id: ThingId, state: State) {
        self.0.entry(id).and_modify(|replica| replica.correct(game_s, state));
    }

    pub fn withdraw(&mut self, id: ThingId) {
        self.0.remove(&id);
    }

    /// Gives it back if it is possible, and to a thing that is known here.
    pub fn harm(&mut self, harm: Harm) -> Option<Harm> {
        let replica = self.0.get_mut(&harm.blow.victim).filter(|_| harm.blow.is_possible())?;
        replica.description.health = fraction(harm.health);
        replica.description.destroyed |= harm.destroyed;
        Some(Harm { health: replica.description.health, ..harm })
    }

    pub fn description(&self, id: ThingId) -> Option<&Description> {
        self.0.get(&id).map(|replica| &replica.description)
    }

    pub fn at(&self, game_s: f64) -> impl Iterator<Item = Other<'_>> {
        self.0.iter().filter_map(move |(&id, replica)| {
            let age_s = game_s - replica.latest.time_s;
            (age_s.abs() < HIDDEN_S || replica.latest.is_resting()).then(|| Other {
                id,
                description: &replica.description,
                state: replica.at(game_s),
                age_s,
            })
        })
    }
}
