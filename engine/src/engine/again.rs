//! Going back in time: rewinding, and flying the last manoeuvre again with new code beside a ghost of
//! the old flight.

use std::collections::VecDeque;

use anyhow::{Context, Result};
use hardpoint_files::number;
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;

use super::history::Earlier;
use super::objects::supply;
use super::rescue::Trust;
use super::{Action, Engine};
use crate::{TICKS_PER_S, Version, World, ticks};

const USUAL_REWIND_S: f64 = 10.0;
/// Inputs further apart than this belong to different manoeuvres. The response lasts as long again.
const GAP_TICKS: u64 = 8 * TICKS_PER_S;
const LEAD_TICKS: u64 = TICKS_PER_S;
const LONGEST_TICKS: u64 = 60 * TICKS_PER_S;

/// The old flight, flown again by the old code.
pub struct Ghost {
    /// Where it is now.
    pub world: World,
    /// When the manoeuvre is over.
    pub end_tick: u64,
    inputs: VecDeque<(u64, Action)>,
}

impl Engine {
    pub(super) fn rewind(&mut self, argument: &str) -> Result<()> {
        let seconds = if argument.is_empty() { Some(USUAL_REWIND_S) } else { number(argument) };
        let seconds = seconds
            .filter(|&seconds| seconds >= 0.0)
            .context("`rewind` takes a number of seconds")?;
        let (now_s, tick) = (self.world.day().time_s(), self.world.day().tick);
        let world = self.world_at(tick.saturating_sub(ticks(seconds)))?;
        let world = self.with_present_code(world)?;
        self.plan.aircraft.clone_from(&world.model().version.id);
        self.jump(world, Earlier::Kept)?;
        self.event("rewound", format!("{:.1} s", now_s - self.world.day().time_s()));
        Ok(())
    }

    /// A world from the past, run by the latest versions of its plugins that have been in use.
    fn with_present_code(&self, mut world: World) -> Result<World> {
        let (supply, now) = (supply!(self), Vec::from_iter(self.world.versions().skip(1)));
        let present = |then: &Version| {
            now.iter()
                .find(|now| now.id == then.id && now.interface == then.interface)
                .map_or(then.clone(), |now| (*now).clone())
        };
        if world.versions().skip(1).any(|then| present(then) != *then) {
            world.refit(&|then| supply.nearest(&present(then)))?;
        }
        let then = &world.model().version;
        let mut versions =
            self.plan.lineage.iter().rev().filter(|version| !self.checkpoints.is_banned(version));
        match versions.find(|version| version.interface == AIRCRAFT && version.id == then.id) {
            Some(now) if now != then => {
                Ok(world.reloaded(self.create(self.catalog.load_version(now)?)?)?)
            }
            _ => Ok(world),
        }
    }

    /// The world at an earlier tick, flown there by the code that flew it then.
    fn world_at(&mut self, tick: u64) -> Result<World> {
        let segment = self.history.holding(tick).clone();
        self.revive(&segment, tick.max(segment.keyframe.day.tick), Trust::CleanCode)
    }

    /// The old flight, while the last manoeuvre is being flown again.
    pub fn ghost(&self) -> Option<&Ghost> {
        self.ghost.as_ref()
    }

    pub(super) fn fly_again(&mut self) -> Result<()> {
        let now = self.world.day().tick;
        let id = &self.world.model().version.id;
        let segments = self
            .history
            .segments
            .iter()
            .rev()
            .take_while(|segment| segment.keyframe.version.id == *id);
        let oldest = segments.clone().last().map_or(now, |segment| segment.keyframe.day.tick);
        let mut inputs = VecDeque::new();
        for input @ (tick, _) in segments.flat_map(|segment| segment.actions.iter().rev()) {
            let apart = |other: Option<&(u64, Action)>, most| {
                other.is_some_and(|(other, _)| other - tick > most)
            };
            if apart(inputs.front(), GAP_TICKS) || apart(inputs.back(), LONGEST_TICKS) {
                break;
            }
            inputs.push_front(input.clone());
        }
        let start = inputs
            .front()
            .map_or(now.saturating_sub(GAP_TICKS), |(tick, _)| tick.saturating_sub(LEAD_TICKS))
            .max(oldest);
        let end_tick = inputs.back().map_or(now, |(tick, _)| tick + GAP_TICKS);
        // A world at a tick has had that tick's changes.
        inputs.retain(|(tick, _)| *tick > start);
        let (ghost, world) = (self.world_at(start)?, self.world_at(start)?);
        let world = self.with_present_code(world)?;
        self.jump(world, Earlier::Kept)?;
        self.ghost = Some(Ghost { world: ghost, end_tick, inputs });
        self.event(
            "flying-again",
            format!("{:.1} s", (end_tick - start) as f64 / TICKS_PER_S as f64),
        );
        Ok(())
    }

    /// Gives both flights the inputs that are due, and moves the ghost on.
    #[cold]
    pub(super) fn fly_ghost(&mut self) {
        let Some(mut ghost) = self.ghost.take() else { return };
        let tick = self.world.day().tick;
        while let Some((_, action)) = ghost.inputs.pop_front_if(|(due, _)| *due <= tick) {
            // The new code may lack a value that the old had.
            _ = action.apply(&mut ghost.world);
            _ = self.act(action);
        }
        if tick < ghost.end_tick && ghost.world.tick().is_ok() {
            self.ghost = Some(ghost);
        }
    }
}
