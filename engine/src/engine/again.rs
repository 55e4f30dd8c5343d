//! Flying the last manoeuvre again with new code, beside a ghost of the old flight.

use std::collections::VecDeque;

use anyhow::Result;

use super::{Action, Engine};
use crate::{TICKS_PER_S, World};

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
            let apart = |other: Option<&(u64, Action)>, ticks| {
                other.is_some_and(|(other, _)| other - tick > ticks)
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
        self.jump(world, true)?;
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
