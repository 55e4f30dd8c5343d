//! Turning a flight into a recording's bytes. Whoever calls it writes them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Result;
use hardpoint_plugin_api::description::{Description, Trim};
use serde::Serialize;

use super::{Cast, Heading, MAGIC, Track, VERSION, kind, write_chunk};
use crate::{Engine, Event, Model, TICKS_PER_S, Taped, ValueId};

const TRACK_TICKS: u64 = TICKS_PER_S / 10;
const KEYFRAME_TICKS: u64 = 10 * TICKS_PER_S;

/// What displays, sound and exports need that does not follow from the motion.
#[rustfmt::skip]
const COLUMNS: [&str; 24] = [
    "position/height-m", "air/true-speed-mps", "air/calibrated-speed-mps", "air/mach", "air/alpha-deg",
    "air/beta-deg", "air/load-g", "air/side-load-g", "air/stall-warning", "controls/pitch", "controls/roll",
    "controls/yaw", "controls/throttle", "controls/brakes", "controls/speed-brake", "gear/extension",
    "flaps/extension", "engine/power", "engine/rpm", "fuel/mass-kg", "state/on-ground", "state/crashed",
    "state/health", "state/peak-g",
];

/// Follows an engine.
#[derive(Default)]
pub struct Recorder {
    /// What has not been taken yet.
    pub bytes: Vec<u8>,
    cast: Option<Cast>,
}

impl Cast {
    fn of(model: &Model) -> Self {
        let parts = model.description.shape.parts.iter();
        let moving = parts.filter_map(|part| Some(part.motion.as_ref()?.value.as_str()));
        let mut columns = Vec::new();
        for id in COLUMNS.into_iter().chain(moving).map(ValueId::named) {
            columns.extend((!columns.contains(&id)).then_some(id));
        }
        // Its own values are in the tracks, if anything shows them.
        let (inputs, states, readouts, commands) = Default::default();
        let trim = Trim { controls: Vec::new() };
        let looks = Description {
            inputs,
            states,
            readouts,
            commands,
            trim,
            ..(*model.description).clone()
        };
        Cast { version: model.version.clone(), description: Arc::new(looks), columns }
    }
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
            Taped::Jump(keyframe) => self.write(kind::JUMP, tick, &keyframe),
        })
    }

    /// Adds an event.
    pub fn event(&mut self, engine: &Engine, event: &Event) -> Result<()> {
        self.write(kind::EVENT, engine.elapsed_ticks(), event)
    }

    /// The first tick after this one that has a track.
    pub fn next_tick(tick: u64) -> u64 {
        (tick + 1).next_multiple_of(TRACK_TICKS)
    }

    /// Adds this tick's track and keyframe, if it has them. The `last` tick has a track.
    pub fn sample(&mut self, engine: &mut Engine, last: bool) -> Result<()> {
        self.follow(engine)?;
        let (tick, world) = (engine.elapsed_ticks(), engine.world());
        if !(last || tick.is_multiple_of(TRACK_TICKS)) {
            return Ok(());
        }
        // A plugin that faults here does so again at the engine's own next keyframe.
        if let Some(Ok(keyframe)) =
            (tick > 0 && tick.is_multiple_of(KEYFRAME_TICKS)).then(|| world.keyframe())
        {
            self.write(kind::KEYFRAME, tick, &keyframe)?;
        }
        let cast = match self.cast.take().filter(|cast| cast.version == world.model().version) {
            Some(cast) => cast,
            None => {
                let cast = Cast::of(world.model());
                self.write(kind::CAST, tick, &cast).map(|()| cast)?
            }
        };
        write_chunk(&mut self.bytes, kind::TRACK, tick, &Track::encode(world, &cast.columns));
        self.cast = Some(cast);
        Ok(())
    }
}
