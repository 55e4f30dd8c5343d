//! There is one recovery, whether a plugin panicked in this process or killed the last: replay the
//! journal from a keyframe, then swap the faulty version out.

use std::fmt;

use anyhow::{Error, Result};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;

use super::following::link;
use super::history::{Earlier, Segment};
use super::news::{by_library, tagged};
use super::objects::supply;
use super::rescue::{Rescue, Trust};
use super::{Engine, Stale};
use crate::plugins::Offer;
use crate::{Fault, Version, World};

/// So many versions of each id are remembered, to fall back on.
const LINEAGE: usize = 16;
/// Each loaded library keeps about 0.4 MB and a thread key, of which glibc has 1,024.
const MOST_LOADS: usize = 200;

/// A command came to nothing because a plugin faulted. That has been dealt with, and is an event.
#[derive(Debug)]
pub struct Contained(pub String);

impl fmt::Display for Contained {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Contained {}

impl Engine {
    /// Whether so many versions have been loaded that a fresh process should take over.
    #[inline]
    pub fn wants_renewal(&self) -> bool {
        self.loads >= MOST_LOADS
    }

    pub(super) fn note_version(&mut self, version: &Version) {
        let lineage = &mut self.plan.lineage;
        let is_loaded = |it: &Version| (it.library, it.files) == (version.library, version.files);
        self.loads += usize::from(!lineage.iter().any(is_loaded));
        lineage.retain(|earlier| earlier != version);
        lineage.push(version.clone());
        let kin = lineage.iter().enumerate().rev().filter(|(_, earlier)| earlier.id == version.id);
        if let Some(oldest) = kin.map(|(place, _)| place).nth(LINEAGE) {
            lineage.remove(oldest);
        }
    }

    /// The world of a segment at a tick. Events name what faults on the way there.
    pub(super) fn revive(&mut self, segment: &Segment, tick: u64, trust: Trust) -> Result<World> {
        let mut rescue =
            Rescue::new(&self.catalog, &mut self.checkpoints, &self.plan, self.world.scenery());
        let world = rescue.revive(segment, tick, trust);
        rescue.faults.into_iter().for_each(|fault| self.event("plugin-fault", fault.to_string()));
        world
    }

    /// Retires the version that faulted, and carries on from the last whole tick.
    #[cold]
    pub(super) fn recover(&mut self, fault: Fault) -> Result<()> {
        let (flown_id, old_bans) =
            (self.world.model().version.id.clone(), self.checkpoints.banned.len());
        let new = self.checkpoints.ban(fault.culprit)?;
        let tainted = self.world.versions().any(|version| self.checkpoints.is_banned(version));
        if !new && !tainted {
            return Ok(());
        }
        self.event("plugin-fault", fault.to_string());
        self.drivers.retain(|driver| !self.checkpoints.is_banned(driver.version()));
        self.stale = Stale::ALL;
        self.exporters = link(&self.catalog, &self.checkpoints, &self.plan);
        if tainted {
            let (segment, tick) = (self.history.last().clone(), self.world.day().tick);
            let world = self.revive(&segment, tick, Trust::OwnCode)?;
            self.jump(world, Earlier::Kept)?;
        }
        let culprits = [&[fault.culprit], &self.checkpoints.banned[old_bans..]].concat();
        self.report_recovery(&flown_id, self.versions_among(&culprits));
        Ok(())
    }

    /// Those that these culprits stand for, of the versions that have been in use or are on offer.
    pub(super) fn versions_among(&self, culprits: &[u64]) -> Vec<Version> {
        let offered = self.catalog.offers().iter().filter_map(Offer::version);
        let mut versions = Vec::from_iter(self.plan.lineage.iter().cloned().chain(offered));
        versions.retain(|version| version.is_among(culprits));
        versions.sort_by(|a, b| (&a.id, &a.interface).cmp(&(&b.id, &b.interface)));
        versions.dedup_by(|a, b| a.id == b.id && a.interface == b.interface);
        versions
    }

    /// The version that is used in the place of one that has faulted, if any is.
    fn successor(&self, faulty: &Version) -> Option<Version> {
        let is_kin = |it: &&Version| it.id == faulty.id && it.interface == faulty.interface;
        let in_world =
            self.world.versions().filter(is_kin).find(|it| !self.checkpoints.is_banned(it));
        let best = || supply!(self).versions(&faulty.interface, &faulty.id).into_iter().next();
        in_world.cloned().or_else(best)
    }

    /// Says what has become of each faulty plugin or, if none is known, what is flying.
    pub(super) fn report_recovery(&mut self, flown_id: &str, faulty: Vec<Version>) {
        let flying = self.world.model().version.clone();
        if flying.id != flown_id {
            self.event("aircraft-swapped", format!("{flown_id} -> {}", flying.id));
        }
        let (own, others): (Vec<_>, Vec<_>) =
            faulty.into_iter().partition(|it| it.interface == AIRCRAFT && it.id == flown_id);
        let mut outcomes = Vec::new();
        if !own.is_empty() || others.is_empty() {
            outcomes.push(format!("flying {}", tagged(&flying)));
        }
        let (mut restored, mut lost) = (Vec::new(), Vec::new());
        for version in others {
            match self.successor(&version) {
                Some(successor) => restored.push(successor),
                None => lost.push(version),
            }
        }
        outcomes.extend(by_library(restored).iter().map(|names| format!("back to {names}")));
        outcomes.extend(by_library(lost).iter().map(|names| format!("going on without {names}")));
        self.event("recovered", outcomes.join("; "));
    }

    /// If an error is a plugin's fault, recovers from it and says so in its place.
    pub(super) fn contain(&mut self, error: Error) -> Error {
        match error.downcast::<Fault>() {
            Ok(fault) => self
                .recover(fault.clone())
                .err()
                .unwrap_or_else(|| Contained(fault.to_string()).into()),
            Err(error) => error,
        }
    }
}
