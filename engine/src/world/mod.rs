//! The simulated world: a function of its start and of the changes made to it between ticks.

mod change;
mod copies;
mod craft;
mod ease;
mod fleet;
mod given;
mod ground;
mod keyframe;
mod launch;
mod model;
mod probe;
mod shard;
mod slew;
mod start;
mod validate;

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use craft::Around;
pub use craft::{Craft, Day, Mode};
pub(crate) use fleet::{Fleet, Row, Sample};
use hardpoint_flight::earth::Local;
use hardpoint_scenery::Scenery;
pub use keyframe::Keyframe;
pub use model::Model;
pub use probe::Probe;
pub use start::{MOST_AIRCRAFT, Start};

use crate::Fault;
use crate::mission::Director;
use crate::objects::Objects;
use crate::values::{Reading, ValueId};

/// The world's fixed rate.
pub const TICKS_PER_S: u64 = 120;
/// The length of a tick.
pub const TICK_S: f64 = 1.0 / TICKS_PER_S as f64;

/// The nearest whole number of ticks, which can be added to any tick. A time below 0 gives none.
#[inline]
pub fn ticks(seconds: f64) -> u64 {
    ((seconds * TICKS_PER_S as f64 + 0.5) as u64).min(1 << 52)
}

/// Aircraft, objects, air and ground. It reads no clock and no file.
pub struct World {
    pub(crate) day: Day,
    pub(crate) fleet: Fleet,
    pub(crate) objects: Objects,
    pub(crate) director: Director,
    pub(crate) seed: u64,
    pub(crate) scenery: Arc<Scenery>,
    /// The player's derived values, worked out when one is first read after a change.
    pub(crate) reading: OnceCell<Box<Reading>>,
    /// Those of the other aircraft that was read last.
    pub(crate) other_reading: RefCell<Option<Box<Reading>>>,
    /// For each aircraft of a recording, the values that were recorded.
    pub(crate) recorded: BTreeMap<u64, Vec<(ValueId, f64)>>,
}

impl World {
    pub(crate) fn new(fleet: Fleet, day: Day, seed: u64, scenery: Arc<Scenery>) -> Self {
        let (objects, director, reading, other_reading, recorded) = Default::default();
        World { day, fleet, objects, director, seed, scenery, reading, other_reading, recorded }
    }

    /// Moves on by 1/120 s. After a fault the world is part-way through the tick, and must be restored.
    #[inline]
    pub fn tick(&mut self) -> Result<(), Fault> {
        if self.objects.awake {
            return self.tick_objects();
        }
        if self.reading.get().is_some() {
            self.reading_fault()?;
        }
        self.forget_reading();
        self.objects.forget_places();
        self.fleet.tick(Around { day: &self.day, scenery: &self.scenery, seed: self.seed })?;
        self.day.tick += 1;
        if !self.director.is_idle() {
            self.direct();
        }
        Ok(())
    }

    /// What has happened since the last call: kinds such as `landed`, with details.
    #[inline]
    pub fn take_happenings(&mut self) -> Vec<(Cow<'static, str>, String)> {
        let own =
            self.fleet.shards[0].happenings.drain(..).map(|(kind, detail)| (kind.into(), detail));
        own.chain(self.objects.reports.drain(..).map(|(kind, detail)| (kind.into(), detail)))
            .collect()
    }

    #[inline]
    pub(crate) fn has_happenings(&self) -> bool {
        !(self.fleet.shards[0].happenings.is_empty() && self.objects.reports.is_empty())
    }

    /// Of all that is random.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The time and the weather.
    pub fn day(&self) -> &Day {
        &self.day
    }

    /// The ground.
    pub fn scenery(&self) -> &Arc<Scenery> {
        &self.scenery
    }

    /// What the player flies.
    pub fn model(&self) -> &Model {
        &self.fleet.model
    }

    /// The player's aircraft.
    pub fn player(&self) -> &Craft {
        &self.fleet.shards[0].crafts[0]
    }

    /// The player's aircraft, then its copies.
    pub fn crafts(&self) -> impl Iterator<Item = &Craft> {
        self.fleet.crafts()
    }

    /// Of the ground at a place; sea level where there is no ground.
    pub fn elevation_m(&self, local: &Local) -> f64 {
        if self.day.grounded { self.scenery.ground(-local.down_ecef).elevation_m } else { 0.0 }
    }

    /// Carries out a command of the aircraft's, its fittings' or its pilot's, in every copy.
    pub fn command(&mut self, line: &str) -> anyhow::Result<()> {
        self.forget_reading();
        for number in 0..self.fleet.count() {
            if self.objects.awake {
                self.order(number as u64, line)?;
                self.make_changes()?;
                continue;
            }
            let private = self.fleet.row(number).private;
            self.model().instance().map_or(Ok(()), |instance| instance.command(private, line))?;
        }
        Ok(())
    }

    pub(crate) fn around(&self) -> Around<'_> {
        Around { day: &self.day, scenery: &self.scenery, seed: self.seed }
    }

    #[inline]
    pub(crate) fn forget_reading(&mut self) {
        if self.reading.get().is_some() || self.other_reading.get_mut().is_some() {
            (self.reading, self.other_reading) = Default::default();
        }
    }
}
