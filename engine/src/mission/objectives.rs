//! Judging a mission's objectives.

use glam::DVec3;
use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::abi::object::PLAYER;
use hardpoint_plugin_api::abi::world::Placing;
use hardpoint_scenery::mission::{Condition, Objective};
use serde::{Deserialize, Serialize};

use super::{Line, Run, placing};
use crate::objects::Effect;
use crate::{ValueId, World, ticks};

const WITHIN_M: f64 = 500.0;
const STOPPED_MPS: f64 = 1.0;
/// The usual speed on final, in stall speeds.
const FINAL_STALLS: f64 = 1.3;

/// How one objective stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// For those above it.
    Waiting,
    /// It can be met now. The tick is when it began, or when its conditions last failed.
    Open(u64),
    /// With what it earned.
    Met(Vec<Line>),
    /// It can no longer be met.
    Failed,
}

impl Run {
    fn objective(&self, index: usize) -> &Objective {
        self.mission.objectives[index].get_ref()
    }

    /// How many of its group have been destroyed, and how many it asks for.
    pub fn progress(&self, index: usize) -> Option<(u32, u32)> {
        let (group, quota) = self.mission.roll.of_objectives[index]?;
        let gone = self.forces.tolls[group].gone.min(quota);
        self.objective(index).destroy.as_ref().map(|_| (gone, quota))
    }

    /// Whether the player can get on with it now.
    pub fn is_current(&self, index: usize) -> bool {
        let group = self.mission.roll.of_objectives[index];
        matches!(self.standings[index], Standing::Open(_))
            && group.is_none_or(|(group, _)| self.forces.has_come(group))
    }

    /// Where the player should go for it: the nearest of its things, its place, or the runway.
    pub fn goal_ecef_m(&self, index: usize, world: &World) -> Option<DVec3> {
        let (objective, from_m) = (self.objective(index), world.player().body.position_ecef_m);
        if let Some(at) = &objective.reach {
            let mut there = at.local(self.airfield(world));
            there.altitude_m = match at.level {
                Some(_) => at.altitude_m(world.elevation_m(&there)),
                None => Local::at(from_m).altitude_m,
            };
            return Some(there.position_ecef_m());
        }
        if objective.land && !world.player().on_ground {
            return Some(self.airfield(world).runways[0].glide_path_ecef_m);
        }
        let (group, _) = self.mission.roll.of_objectives[index]?;
        let things = self.forces.of_group(&self.mission, group).filter_map(|it| world.thing(it));
        let places_m = things.map(|thing| thing.position_ecef_m);
        places_m.min_by(|a, b| a.distance_squared(from_m).total_cmp(&b.distance_squared(from_m)))
    }

    /// Opens, meets and fails objectives. One that begins on final moves the player's `home` there.
    pub(super) fn judge(&mut self, world: &mut World, home: &mut Option<Placing>) {
        let (mut is_clear_above, mut has_task) = (true, false);
        for index in 0..self.standings.len() {
            let objective = self.objective(index);
            let (is_task, on_final) = (objective.is_task(), objective.begin_on_final);
            let waits = self.mission.waits(objective);
            if self.standings[index] == Standing::Waiting && (is_clear_above || !waits) {
                self.standings[index] = Standing::Open(world.day().tick);
                if let Some(distance) = on_final {
                    // The rest wait until the aircraft is there.
                    *home = Some(self.put_on_final(distance.0, world));
                    return;
                }
            }
            match self.verdict(index, world) {
                Some(Ok(())) => self.meet(index, world),
                Some(Err(why)) => self.fail(index, why, world),
                None => {}
            }
            has_task |= is_task;
            is_clear_above &= !is_task || matches!(self.standings[index], Standing::Met(_));
        }
        if has_task && is_clear_above && self.outcome.is_none() {
            for index in 0..self.standings.len() {
                let is_open = matches!(self.standings[index], Standing::Open(_));
                if is_open && self.objective(index).protect.is_some() {
                    self.meet(index, world);
                }
            }
            self.win("the objectives are met", world);
        }
    }

    fn put_on_final(&mut self, distance_m: f64, world: &mut World) -> Placing {
        let speed_mps = FINAL_STALLS * world.model().description.speeds.stall_mps;
        let pose = self.airfield(world).on_final(distance_m);
        let there = placing(pose, speed_mps, 0);
        world.queue(Effect::Place(PLAYER, there.into()));
        world.queue(Effect::Set(PLAYER, ValueId::named("controls/gear"), 1.0));
        self.touchdown = None;
        there
    }

    /// Whether an open objective is now met, or why it has failed.
    fn verdict(&mut self, index: usize, world: &World) -> Option<Result<(), &'static str>> {
        let Standing::Open(since) = self.standings[index] else { return None };
        let (objective, now, player) = (self.objective(index), world.day().tick, world.player());
        let is_met = if let Some((gone, quota)) = self.progress(index) {
            gone == quota
        } else if let Some((group, quota)) = self.mission.roll.of_objectives[index] {
            let left = self.mission.roll.groups[group].total - self.forces.tolls[group].gone;
            return (left < quota).then_some(Err("what you had to protect was destroyed"));
        } else if objective.land {
            let is_stopped = player.body.velocity_ecef_mps.length() < STOPPED_MPS;
            let touchdown = self.touchdown.as_ref().filter(|_| is_stopped && player.on_ground)?;
            return Some(
                touchdown.found_runway(world).then_some(()).ok_or("you landed off the runway"),
            );
        } else if let Some(duration) = objective.survive {
            now >= since + ticks(duration.0)
        } else if objective.reach.is_some() {
            let away_m = self.goal_ecef_m(index, world)?.distance(player.body.position_ecef_m);
            away_m <= objective.within.map_or(WITHIN_M, |within| within.0)
        } else if objective.when.iter().all(|condition| self.holds(condition.get_ref(), world)) {
            now >= since + ticks(objective.lasting.0)
        } else {
            self.standings[index] = Standing::Open(now);
            false
        };
        is_met.then_some(Ok(()))
    }

    fn holds(&self, condition: &Condition, world: &World) -> bool {
        let id = ValueId::named(&condition.value);
        self.get(id).or_else(|| world.get(id)).is_some_and(|value| condition.holds(value))
    }

    fn meet(&mut self, index: usize, world: &mut World) {
        let Objective { text, points, land, .. } = self.objective(index);
        world.report("objective-met", text.clone());
        self.standings[index] = Standing::Met(match self.touchdown.as_ref().filter(|_| *land) {
            Some(touchdown) => touchdown.lines(points.0),
            None => Vec::from_iter((points.0 != 0.0).then(|| Line::new(text.clone(), points.0))),
        });
        // An optional step that has been passed by is not asked for any more.
        for above in (0..index).filter(|_| self.mission.in_order) {
            let is_step = self.mission.objectives[above].get_ref().protect.is_none();
            if is_step && matches!(self.standings[above], Standing::Open(_)) {
                self.standings[above] = Standing::Failed;
            }
        }
    }

    fn fail(&mut self, index: usize, why: &str, world: &mut World) {
        self.standings[index] = Standing::Failed;
        world.report("objective-failed", self.objective(index).text.clone());
        if !self.objective(index).optional {
            self.lose(why, world);
        }
    }
}
