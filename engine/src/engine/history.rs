//! The flight recorder's memory: recent keyframes, and every change made after each.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Engine;
use crate::mission::Cue;
use crate::objects::Effect;
use crate::world::Keyframe;
use crate::{Fault, TICKS_PER_S, ValueId, World};

const KEYFRAME_TICKS: u64 = 2 * TICKS_PER_S;
/// So much work, at most, must be done again to recover.
const KEYFRAME_WORK: Duration = Duration::from_millis(25);
/// Unless that is less than this many times what a keyframe costs.
const WORK_PER_KEYFRAME: u32 = 20;
const MOST_TICKS: u64 = 600 * TICKS_PER_S;
const MOST_BYTES: usize = 32 << 20;

/// A change made to a world between ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Sets a value.
    Set(ValueId, f64),
    /// Stops overriding one.
    Release(ValueId),
    /// Starts or ends slew.
    Slew(bool),
    /// A command of the aircraft's, its fittings' or its pilot's.
    Command(String),
    /// A change to any thing.
    Effect(Effect),
    /// A word to the director.
    Cue(Cue),
}

impl Action {
    /// Makes a change from the journal. Only a fault is an error: a command may have been refused
    /// the first time too, and another version may lack a value that this one had.
    pub fn redo(&self, world: &mut World) -> Result<(), Fault> {
        self.apply(world).err().and_then(|error| error.downcast().ok()).map_or(Ok(()), Err)
    }

    /// Makes the change.
    pub fn apply(&self, world: &mut World) -> Result<()> {
        match self {
            Action::Set(id, value) => world.set(*id, *value),
            Action::Release(id) => world.release(*id),
            Action::Slew(on) => world.set_slew(*on),
            Action::Command(line) => world.command(line),
            Action::Effect(effect) => world.change(effect.clone()),
            Action::Cue(cue) => world.cue(cue),
        }
    }
}

/// What a recording needs in order to fly the flight again.
#[derive(Clone, Debug)]
pub enum Taped {
    /// A change.
    Action(Action),
    /// The world was replaced: by a restart, a rewind, a load, other code or another aircraft.
    Jump(Arc<Keyframe>),
}

/// A keyframe and the changes after it, by tick. One version of each plugin runs all of it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Segment {
    pub keyframe: Arc<Keyframe>,
    pub actions: Vec<(u64, Action)>,
}

impl Segment {
    /// Flies `world`, which is at the keyframe, to `tick` and makes that tick's changes.
    pub fn replay(&self, world: &mut World, tick: u64) -> Result<(), Fault> {
        let due = self
            .actions
            .iter()
            .take_while(|(when, _)| *when <= tick)
            .map(|(when, action)| (*when, Some(action)));
        for (when, action) in due.chain([(tick, None)]) {
            while world.day().tick < when {
                world.tick()?;
            }
            action.map_or(Ok(()), |action| action.redo(world))?;
        }
        world.take_happenings();
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.keyframe.bytes() + self.actions.len() * size_of::<(u64, Action)>()
    }
}

/// What becomes of the history when another world takes this one's place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Earlier {
    /// It is the same flight, so a rewind reaches back past the jump.
    Kept,
    Forgotten,
}

#[derive(Default)]
pub(super) struct History {
    /// Oldest first. The last is the one being flown.
    pub segments: VecDeque<Segment>,
    /// Spent on ticks since the last keyframe.
    pub work: Duration,
    /// Kept only while somebody records.
    pub tape: Option<Vec<(u64, Taped)>>,
    /// How many segments have closed since the last checkpoint; none if its past no longer holds.
    pub unwritten: Option<usize>,
    due_tick: u64,
    /// Making a large fleet's keyframe takes a while, and must not become most of the work.
    keyframe_cost: Duration,
    closed_bytes: usize,
}

impl History {
    #[inline]
    pub fn is_due(&self, tick: u64) -> bool {
        tick >= self.due_tick
            || self.work >= KEYFRAME_WORK && self.work >= WORK_PER_KEYFRAME * self.keyframe_cost
    }

    pub fn last(&self) -> &Segment {
        self.segments.back().expect("a flight begins with a keyframe")
    }

    /// The segment that holds a tick, or else the oldest.
    pub fn holding(&self, tick: u64) -> &Segment {
        self.segments
            .iter()
            .rfind(|segment| segment.keyframe.day.tick <= tick)
            .unwrap_or(&self.segments[0])
    }

    /// Forgets all that came after a tick.
    pub fn cut(&mut self, tick: u64) {
        self.unwritten = None;
        self.segments.retain(|segment| segment.keyframe.day.tick < tick);
        self.segments
            .iter_mut()
            .for_each(|segment| segment.actions.retain(|(when, _)| *when <= tick));
        self.closed_bytes = self.segments.iter().rev().skip(1).map(Segment::bytes).sum();
    }

    fn begin(&mut self, keyframe: Arc<Keyframe>) {
        let tick = keyframe.day.tick;
        self.unwritten = self.unwritten.map(|count| count + 1);
        self.closed_bytes += self.segments.back().map_or(0, Segment::bytes);
        self.segments.push_back(Segment { keyframe, actions: Vec::new() });
        while self.closed_bytes > MOST_BYTES
            || self.segments.get(1).is_some_and(|next| next.keyframe.day.tick + MOST_TICKS < tick)
        {
            self.closed_bytes -= self.segments.pop_front().map_or(0, |oldest| oldest.bytes());
        }
        (self.due_tick, self.work) = (tick + KEYFRAME_TICKS, Duration::ZERO);
    }
}

impl Engine {
    /// Makes a change and journals it.
    pub fn act(&mut self, action: Action) -> Result<()> {
        let is_order = matches!(action, Action::Command(_) | Action::Effect(_) | Action::Cue(_));
        let result = match action.apply(&mut self.world) {
            // Even in refusing a command, a plugin may have changed something.
            Err(error) if !is_order || error.is::<Fault>() => return Err(self.contain(error)),
            result => result,
        };
        let entry = (self.world.day().tick, action);
        self.tape(|| Taped::Action(entry.1.clone()));
        let journalled = self.checkpoints.journal(&entry)?;
        self.history
            .segments
            .back_mut()
            .expect("a flight begins with a keyframe")
            .actions
            .push(entry);
        if !journalled {
            self.keep_plan()?;
        }
        if self.world.is_wanting() {
            self.provide()?;
        }
        self.report_happenings();
        result
    }

    /// Starts a new segment with the world as it is.
    pub(super) fn keep_keyframe(&mut self) -> Result<()> {
        let start = Instant::now();
        match self.world.keyframe() {
            Ok(keyframe) => self.history.begin(Arc::new(keyframe)),
            Err(fault) => return self.recover(fault),
        }
        if self.checkpoints.is_stale(start) {
            self.keep_plan()?;
        }
        self.history.keyframe_cost = start.elapsed();
        Ok(())
    }

    /// Starts the history of a world that has just been made, after what an earlier process flew.
    pub(super) fn begin_history(
        &mut self,
        earlier: Vec<Segment>,
        keyframe: Keyframe,
    ) -> Result<()> {
        self.history.segments = earlier.into();
        self.history.cut(keyframe.day.tick);
        keyframe.versions().for_each(|version| self.note_version(version));
        self.history.begin(Arc::new(keyframe));
        self.keep_plan()
    }

    /// Puts another world in this one's place. If that fails, this one flies on.
    pub(super) fn jump(&mut self, world: World, earlier: Earlier) -> Result<()> {
        let keyframe = Arc::new(world.keyframe()?);
        if earlier == Earlier::Forgotten {
            self.history.cut(0);
        } else if keyframe.day.tick < self.world.day().tick {
            self.history.cut(keyframe.day.tick);
        }
        (self.world, self.ghost) = (world, None);
        self.begin_segment(keyframe)
    }

    /// Takes the world as one that has just been put in place, after a change that is no action.
    pub(super) fn mark_jump(&mut self) -> Result<()> {
        self.begin_segment(Arc::new(self.world.keyframe()?))
    }

    fn begin_segment(&mut self, keyframe: Arc<Keyframe>) -> Result<()> {
        keyframe.versions().for_each(|version| self.note_version(version));
        self.tape(|| Taped::Jump(keyframe.clone()));
        self.history.begin(keyframe);
        self.report_happenings();
        self.keep_plan()
    }

    fn tape(&mut self, taped: impl FnOnce() -> Taped) {
        if let Some(tape) = &mut self.history.tape {
            tape.push((self.elapsed_ticks, taped()));
        }
    }

    /// Puts a recorded world in this one's place, to be looked at.
    pub(crate) fn show(&mut self, world: World) {
        self.world = world;
    }

    /// What has been done to the world since the last call, by elapsed tick. The first call starts the tape, and
    /// gives the world as it is.
    pub fn take_tape(&mut self) -> Result<Vec<(u64, Taped)>> {
        match self.history.tape.replace(Vec::new()) {
            Some(tape) => Ok(tape),
            None => Ok(vec![(self.elapsed_ticks, Taped::Jump(Arc::new(self.world.keyframe()?)))]),
        }
    }
}
