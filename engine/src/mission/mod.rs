//! The director: it places a scenario's things, judges its objectives, keeps the score, launches
//! drones and gives the player a new aircraft. All that it knows is in the world's keyframes.

mod drones;
mod forces;
mod landing;
mod objectives;
mod run;
mod score;
mod start;
mod vetting;

use anyhow::{Result, ensure};
pub use drones::{Flock, MOST_DRONES};
use glam::{DVec2, DVec3};
use hardpoint_flight::body::Pose;
use hardpoint_plugin_api::abi::object::PLAYER;
use hardpoint_plugin_api::abi::world::Placing;
use hardpoint_plugin_api::sdk::world::tag;
use hardpoint_scenery::Scenario;
pub use objectives::Standing;
pub use run::{Outcome, Run};
pub use score::Line;
use serde::{Deserialize, Serialize};
pub(crate) use vetting::airfield;

use crate::objects::Effect;
use crate::world::Mode;
use crate::{TICKS_PER_S, World};

/// The player sees the wreck for so long before a new aircraft is ready.
const MOURNING_TICKS: u64 = 3 * TICKS_PER_S;
/// Values are slow to read, so a player who waits for an aircraft is looked at only so often.
const WAITING_TICKS: u64 = TICKS_PER_S / 4;
/// What an ejection seat says of its pilot: 0 seated, 1 under the parachute, 2 down.
const EJECTION: &str = "eject/stage";
const UNDER_PARACHUTE: f64 = 1.0;

/// The number of the team with that name, in any letter case. No name is no team.
pub fn team(name: &str) -> u32 {
    if name.trim().is_empty() { 0 } else { tag(&name.trim().to_lowercase()) }
}

fn has_ejected(world: &World) -> bool {
    world.value(EJECTION) > 0.0
}

/// Level, at a pose's place and heading.
fn placing(pose: Pose, speed_mps: f64, team: u32) -> Placing {
    let velocity_ned_mps = (DVec2::from_angle(pose.euler_rad.z) * speed_mps).extend(0.0);
    let body = Pose { euler_rad: pose.euler_rad * DVec3::Z, velocity_ned_mps, ..pose }.body();
    let placing = Placing::at(body.position_ecef_m).moving(body.velocity_ecef_mps);
    Placing { body_to_ecef: body.body_to_ecef.to_array(), team, ..placing }
}

/// What the director can be asked between ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    /// A new aircraft for the player, at once.
    Respawn,
    /// From now on the player gets a new aircraft here, however the last was lost.
    Home(Placing),
    /// Keep so many drones, or killers, of an aircraft in the air.
    Drones {
        /// Its id.
        aircraft: String,
        /// They attack the player.
        killers: bool,
        /// How many.
        count: u32,
    },
}

/// Missions, drones and the player's next aircraft.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Director {
    /// Where the player's next aircraft will be.
    home: Option<Placing>,
    /// A crash earns a new aircraft, as an ejection always does.
    forgiving: bool,
    /// While the player has no aircraft: the tick from which the wait for another counts.
    waiting_tick: Option<u64>,
    flocks: Vec<Flock>,
    run: Option<Run>,
}

impl Director {
    /// The scenario file that is being flown, and how it is going.
    pub fn run(&self) -> Option<&Run> {
        self.run.as_ref()
    }

    /// The drones and the killers.
    pub fn flocks(&self) -> &[Flock] {
        &self.flocks
    }

    /// Whether a tick can do without it while the player flies.
    #[inline]
    pub(crate) fn is_idle(&self) -> bool {
        self.run.is_none() && self.flocks.is_empty() && self.waiting_tick.is_none()
    }

    /// Whether its parts fit together, as those from a file may not.
    pub(crate) fn is_consistent(&self) -> bool {
        self.run().is_none_or(Run::is_consistent)
    }

    /// About how much it takes to store.
    pub(crate) fn bytes(&self) -> usize {
        self.run().map_or(0, |run| run.mission.text().len())
    }

    /// What a state hash covers: not the file's name or its words.
    pub(crate) fn progress(&self) -> impl Serialize {
        (&self.flocks, self.run().map(|run| (&run.forces, &run.standings, run.score())))
    }

    /// Whether the player, who has lost an aircraft, will be given another unasked.
    pub fn owes_aircraft(&self, world: &World) -> bool {
        match &self.run {
            _ if self.waiting_tick.is_none() => false,
            _ if self.forgiving => true,
            Some(run) if run.counts_lives() && (run.outcome.is_none() || run.lives() == 0) => {
                run.lives() > 0
            }
            _ => has_ejected(world),
        }
    }

    fn tick(&mut self, world: &mut World) {
        if let Some(run) = &mut self.run {
            run.tick(world, &mut self.home);
        }
        self.flocks.retain_mut(|flock| flock.tick(world));
        self.follow_player(world);
    }

    fn follow_player(&mut self, world: &mut World) {
        let (now, is_falling) = (world.day().tick, world.player().mode == Mode::Falling);
        if !world.has_lost_player() {
            self.waiting_tick = None;
            return;
        }
        if let Some(run) = self.run.as_mut().filter(|_| self.waiting_tick.is_none()) {
            run.lose_aircraft(world, self.forgiving);
        }
        // Who has ejected watches the wreck go in. Who has not is spared the long fall.
        let is_watching = is_falling && has_ejected(world);
        let since = self.waiting_tick.filter(|_| !is_watching).unwrap_or(now);
        self.waiting_tick = Some(since);
        let waited = now.saturating_sub(since);
        if waited >= if is_falling { 2 * MOURNING_TICKS } else { MOURNING_TICKS }
            && waited.is_multiple_of(WAITING_TICKS)
            && self.owes_aircraft(world)
            && world.value(EJECTION) != UNDER_PARACHUTE
        {
            self.respawn(world);
        }
    }

    fn respawn(&mut self, world: &mut World) {
        // A flight that was saved with no home has the airfield's.
        let runway = || placing(Scenario::Runway.pose(world.scenery().home()), 0.0, 0);
        world.queue(Effect::Place(PLAYER, self.home.unwrap_or_else(runway).into()));
        self.waiting_tick = self.waiting_tick.map(|_| world.day().tick);
        let mut detail = String::from("a new aircraft is ready");
        if let Some(run) = &self.run {
            run.equip_player(world);
            detail += if run.counts_lives() && run.lives() == 1 { ", your last" } else { "" };
        }
        world.report("respawned", detail);
    }

    fn cue(&mut self, cue: &Cue, world: &mut World) -> Result<()> {
        match cue {
            Cue::Respawn => {
                self.follow_player(world);
                let is_rationed = self.forgiving || self.run().is_some_and(Run::counts_lives);
                ensure!(!is_rationed || world.has_lost_player(), "your aircraft is still flying");
                ensure!(!is_rationed || self.owes_aircraft(world), "you have no aircraft left");
                self.respawn(world);
            }
            Cue::Home(placing) => (self.home, self.forgiving) = (Some(*placing), true),
            Cue::Drones { aircraft, killers, count } => {
                Flock::among(&mut self.flocks, aircraft, *killers).resize(*count, world)
            }
        }
        Ok(())
    }
}

impl World {
    /// Missions, drones and new aircraft.
    pub fn director(&self) -> &Director {
        &self.director
    }

    /// Whether the player's aircraft has been destroyed, abandoned or crashed.
    #[inline]
    pub fn has_lost_player(&self) -> bool {
        matches!(self.player().mode, Mode::Falling | Mode::Wrecked)
    }

    fn with_director<T>(&mut self, work: impl FnOnce(&mut Director, &mut World) -> T) -> T {
        let mut director = std::mem::take(&mut self.director);
        let result = work(&mut director, self);
        self.director = director;
        result
    }

    /// Ends a tick.
    #[inline(never)]
    pub(crate) fn direct(&mut self) {
        self.with_director(Director::tick);
    }

    pub(crate) fn cue(&mut self, cue: &Cue) -> Result<()> {
        self.with_director(|director, world| director.cue(cue, world))?;
        Ok(self.make_changes()?)
    }
}
