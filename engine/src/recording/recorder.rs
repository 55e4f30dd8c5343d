//! Turning a flight into a recording's bytes. Whoever calls it writes them.

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use serde::Serialize;

use super::tracker::Tracker;
use super::{Heading, MAGIC, VERSION, kind, write_chunk};
use crate::{Engine, Event, TICKS_PER_S, Taped};

const FRAME_TICKS: u64 = TICKS_PER_S / 10;
const KEYFRAME_TICKS: u64 = 10 * TICKS_PER_S;

/// Follows an engine.
#[derive(Default)]
pub struct Recorder {
    /// What has not been taken yet.
    pub bytes: Vec<u8>,
    tracker: Tracker,
}

impl Recorder {
    /// Begins a file.
    pub fn begin(&mut self, engine: &Engine, scenery: Option<PathBuf>) -> Result<()> {
        let unix_s = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs());
        self.bytes.extend(format!("{MAGIC}{VERSION}\n").bytes());
        self.write(kind::HEADING, 0, &Heading { unix_s, scenery, start: engine.start().clone() })
    }

    fn write(&mut self, kind: u8, tick: u64, payload: &impl Serialize) -> Result<()> {
        write_chunk(&mut self.bytes, kind, tick, &serde_json::to_vec(payload)?);
        Ok(())
    }

    /// Adds what has been done to the world since the last call.
    pub fn follow(&mut self, engine: &mut Engine) -> Result<()> {
        engine.take_tape()?.into_iter().try_for_each(|(tick, taped)| match taped {
            Taped::Action(action) => self.write(kind::ACTION, tick, &action),
            Taped::Jump(keyframe) => {
                self.tracker.start_afresh();
                self.write(kind::JUMP, tick, &keyframe)
            }
        })
    }

    /// Adds an event.
    pub fn event(&mut self, engine: &Engine, event: &Event) -> Result<()> {
        self.write(kind::EVENT, engine.elapsed_ticks(), event)
    }

    /// The first tick after this one that has a frame.
    pub fn next_tick(tick: u64) -> u64 {
        (tick + 1).next_multiple_of(FRAME_TICKS)
    }

    /// Adds this tick's frame and keyframe, if it has them. The `last` tick has a frame.
    pub fn sample(&mut self, engine: &mut Engine, last: bool) -> Result<()> {
        self.follow(engine)?;
        let (tick, world) = (engine.elapsed_ticks(), engine.world());
        if !(last || tick.is_multiple_of(FRAME_TICKS)) {
            return Ok(());
        }
        // A plugin that faults here does so again at the engine's own next keyframe.
        if let Some(Ok(keyframe)) =
            (tick > 0 && tick.is_multiple_of(KEYFRAME_TICKS)).then(|| world.keyframe())
        {
            self.write(kind::KEYFRAME, tick, &keyframe)?;
        }
        self.tracker.write(&mut self.bytes, world, tick);
        Ok(())
    }
}
