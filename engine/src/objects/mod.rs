//! All that is in a world besides the player's flight model: other aircraft, pilots, fittings and
//! objects. A world is asleep, and none of this costs anything, until it is first needed.

mod aircraft;
mod calling;
mod collision;
mod effects;
mod grid;
mod handles;
mod herd;
mod kept;
mod kind;
mod making;
mod motion;
mod object;
mod orders;
mod posing;
mod seeing;
pub(crate) mod service;
mod signals;
mod soundness;
mod supplying;
mod values;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, VecDeque};

pub use effects::{Effect, Guide};
use handles::Handles;
use hardpoint_plugin_api::abi::object::{SIGNAL_REMOVE, Signal, Thing};
pub use kept::Codes;
pub(crate) use kept::Kept;
pub use kind::Kind;
pub use object::Object;
use object::Rig;
pub(crate) use object::{coasted, facing};
pub(crate) use posing::Posed;
pub use signals::{Deed, DeedKind};
pub(crate) use values::{fitted_values, values_of};

use crate::world::Fleet;
use crate::{Fault, World};

/// The most aircraft and objects that a world holds. More are not made.
pub const MOST_THINGS: usize = 2_000_000;

#[derive(Default)]
pub(crate) struct Objects {
    pub awake: bool,
    /// The types and the pilots, each type with its objects.
    kinds: Vec<Kind>,
    /// The aircraft that are not copies of the player's, by model.
    fleets: Vec<Fleet>,
    /// One for each aircraft, the player's copies first.
    rigs: Vec<Rig>,
    handles: RefCell<Handles>,
    queue: RefCell<VecDeque<effects::Queued>>,
    /// By tick and serial number. The state hash covers them all, so one whose thing has gone is
    /// kept until it is due.
    alarms: BTreeMap<(u64, u64), (u64, Signal)>,
    /// Counts calls and alarms, so that no two draw the same numbers or tie.
    serial: u64,
    /// Ids that were asked for and that nothing offers.
    missing: Vec<String>,
    /// Of the last whole tick.
    deeds: Vec<Deed>,
    /// Since then.
    new_deeds: Vec<Deed>,
    pub reports: Vec<(String, String)>,
    /// Where things are, for searches. It is made when one is first needed after a move.
    blips: OnceCell<seeing::Blips>,
    grid: grid::Grid,
}

impl Objects {
    /// Something that a search could find has moved, come or gone.
    #[inline]
    pub fn forget_places(&mut self) {
        self.blips.take();
    }

    /// Gives up a thing whose type no plugin offers. Only its handle is known.
    fn leave_out(&mut self, handle: u64) {
        self.handles.get_mut().release(handle);
        let (thing, signal) = (Thing { handle, ..Thing::default() }, Signal::new(SIGNAL_REMOVE));
        self.new_deeds.push(Deed { kind: DeedKind::Removed, thing, signal });
    }
}

impl World {
    /// A tick of a world that is awake. After a fault, its tick is still the one that failed.
    pub(crate) fn tick_objects(&mut self) -> Result<(), Fault> {
        self.reading.get().map_or(Ok(()), |_| self.reading_fault())?;
        self.make_changes()?;
        for stage in kind::STAGES {
            for kind in 0..self.objects.kinds.len() {
                if self.objects.kinds[kind].stage() == stage {
                    self.tick_kind(kind)?;
                }
            }
            self.make_changes()?;
        }
        self.fly_all()?;
        self.day.tick += 1;
        self.follow_up().inspect_err(|_| self.day.tick -= 1)
    }

    fn follow_up(&mut self) -> Result<(), Fault> {
        let fastest_mps = self.for_herds(|herd, around| herd.advance(around));
        self.forget_reading();
        self.objects.forget_places();
        self.collide(fastest_mps);
        self.watch_aircraft();
        self.ring_alarms();
        self.make_changes()?;
        std::mem::swap(&mut self.objects.deeds, &mut self.objects.new_deeds);
        self.objects.new_deeds.clear();
        if !self.director.is_idle() || self.has_lost_player() {
            self.direct();
        }
        Ok(())
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        self.rigs.iter().for_each(|rig| rig.drop_states(&self.kinds));
    }
}
