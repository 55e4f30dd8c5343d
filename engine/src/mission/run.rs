//! One flight of a scenario file.

use std::sync::Arc;

use hardpoint_plugin_api::abi::object::PLAYER;
use hardpoint_plugin_api::abi::world::Placing;
use hardpoint_scenery::mission::{Count, orders};
use hardpoint_scenery::{Airfield, Mission};
use serde::{Deserialize, Serialize};

use super::forces::Forces;
use super::landing::Touchdown;
use super::objectives::Standing;
use crate::objects::Effect;
use crate::{TICK_S, TICKS_PER_S, World, ticks};

/// Objectives are judged so often, because reading values costs as much as a tick.
const JUDGING_TICKS: u64 = TICKS_PER_S / 10;
/// A server places everything again so long after the last of it has gone.
const RENEWAL_TICKS: u64 = 10 * TICKS_PER_S;

/// By its place among the scenery's. A saved flight may have been over other scenery.
pub(super) fn airfield_at(index: usize, world: &World) -> &Airfield {
    world.scenery().airfields().get(index).unwrap_or(world.scenery().home())
}

/// How a mission ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Otherwise it was lost.
    pub won: bool,
    /// In words.
    pub why: String,
    /// When.
    pub tick: u64,
}

/// A mission and its progress.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// What is being flown.
    pub mission: Arc<Mission>,
    /// Once it has ended. The world flies on, and the score stands.
    pub outcome: Option<Outcome>,
    /// Of each objective.
    pub standings: Vec<Standing>,
    /// Its place among the scenery's.
    airfield: usize,
    /// It is a server's, with no player and no end.
    served: bool,
    pub(super) forces: Forces,
    /// The last tick that counts.
    pub(super) tick: u64,
    /// Of the landing under way, or the one that ended the flight.
    pub(super) touchdown: Option<Touchdown>,
    pub(super) losses: u32,
    pub(super) rounds: f64,
    /// What the gun's own counter last read. A new aircraft's starts again.
    gun_counter: f64,
}

impl Run {
    pub(super) fn new(mission: Arc<Mission>, airfield: usize, served: bool) -> Self {
        Run {
            standings: vec![Standing::Waiting; if served { 0 } else { mission.objectives.len() }],
            forces: Forces::new(&mission, 0),
            outcome: None,
            touchdown: None,
            mission,
            airfield,
            served,
            tick: 0,
            losses: 0,
            rounds: 0.0,
            gun_counter: 0.0,
        }
    }

    /// Whether its rows fit its mission, as those from a file may not.
    pub(super) fn is_consistent(&self) -> bool {
        self.standings.len() <= self.mission.objectives.len() && self.forces.fits(&self.mission)
    }

    /// What its places count from.
    pub fn airfield<'a>(&self, world: &'a World) -> &'a Airfield {
        airfield_at(self.airfield, world)
    }

    /// Until its end.
    pub fn time_s(&self) -> f64 {
        self.tick as f64 * TICK_S
    }

    /// Whether losing aircraft can lose it.
    pub fn counts_lives(&self) -> bool {
        !self.served && (!self.standings.is_empty() || self.mission.player.lives.is_some())
    }

    /// The aircraft that the player has left, with the one in the air.
    pub fn lives(&self) -> u32 {
        match self.mission.player.lives.as_ref().map_or(Count(1), |lives| *lives.get_ref()) {
            Count::UNLIMITED => Count::UNLIMITED.0,
            Count(lives) => lives.saturating_sub(self.losses),
        }
    }

    /// Gives the player's aircraft its loadout and its orders.
    pub(super) fn equip_player(&self, world: &mut World) {
        let player = &self.mission.player;
        for line in orders(&player.loadout, &player.orders).into_iter().filter(|_| !self.served) {
            world.queue(Effect::Order(PLAYER, line.into_inner()));
        }
    }

    pub(super) fn tick(&mut self, world: &mut World, home: &mut Option<Placing>) {
        let (now, is_on) = (world.day().tick, self.outcome.is_none());
        self.forces.follow(&self.mission, world, is_on);
        if !is_on {
            return;
        }
        self.tick = now;
        if self.served && self.forces.is_spent() {
            self.forces = Forces::new(&self.mission, now + RENEWAL_TICKS);
        }
        self.forces.place_due(&self.mission, self.airfield, world);
        if self.served {
            return;
        }
        Touchdown::follow(&mut self.touchdown, world);
        if now.is_multiple_of(JUDGING_TICKS) && !world.has_lost_player() {
            self.count_rounds(world);
            self.judge(world, home);
        }
        if self.mission.time_limit.is_some_and(|limit| now >= ticks(limit.0)) {
            self.lose("time ran out", world);
        }
    }

    fn count_rounds(&mut self, world: &World) {
        let fired = world.value("weapons/rounds-fired").max(0.0);
        self.rounds += (fired - std::mem::replace(&mut self.gun_counter, fired)).max(0.0);
    }

    pub(super) fn lose_aircraft(&mut self, world: &mut World, is_forgiven: bool) {
        if self.outcome.is_none() && !self.served {
            self.losses += 1;
            self.touchdown = None;
            if self.counts_lives() && self.lives() == 0 && !is_forgiven {
                let which = if self.losses > 1 { "your last" } else { "your" };
                self.lose(&format!("you lost {which} aircraft"), world);
            }
        }
    }

    pub(super) fn win(&mut self, why: &str, world: &mut World) {
        self.end(Outcome { won: true, why: why.into(), tick: world.day().tick }, world);
    }

    pub(super) fn lose(&mut self, why: &str, world: &mut World) {
        self.end(Outcome { won: false, why: why.into(), tick: world.day().tick }, world);
    }

    /// The first outcome stands.
    fn end(&mut self, outcome: Outcome, world: &mut World) {
        if self.outcome.is_none() {
            let kind = if outcome.won { "mission-won" } else { "mission-lost" };
            world.report(kind, format!("{}; score {:.0}", outcome.why, self.score()));
            self.outcome = Some(outcome);
        }
    }
}
