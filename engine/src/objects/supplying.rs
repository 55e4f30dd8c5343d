//! Giving a world the plugins that it asks for. It loads none itself, so that a tick reads no file
//! and every version that it runs is named in a keyframe.

use hardpoint_files::did_you_mean;
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::object::{OBJECT, PILOT};

use super::effects::Queued;
use super::object::Rig;
use super::{Effect, Kind};
use crate::plugins::{Code, Supply};
use crate::world::Fleet;
use crate::{Fault, Model, Version, World};

impl World {
    /// Whether its next change waits for [`World::supply`].
    #[inline]
    pub fn is_wanting(&self) -> bool {
        let waiting = !self.objects.queue.borrow().is_empty();
        waiting && (!self.objects.awake || self.wanted().is_some())
    }

    fn wanted(&self) -> Option<String> {
        let queue = self.objects.queue.borrow();
        let Queued { effect: Effect::Spawn { id, .. }, .. } = queue.front()? else { return None };
        let known = self.type_named(id).or(self.fleet_named(id)).is_some()
            || self.objects.missing.contains(id);
        (!known).then(|| id.clone())
    }

    /// Wakes it, gives it each type and pilot that it lacks and each aircraft that it waits for, and
    /// makes the changes that were waiting.
    pub fn supply(&mut self, supply: &Supply) -> Result<(), Fault> {
        if !std::mem::replace(&mut self.objects.awake, true) {
            self.objects.rigs = (0..self.fleet.count()).map(Rig::of_copy).collect();
        }
        let offers = supply.catalog.shown(OBJECT).chain(supply.catalog.shown(PILOT));
        let mut ids: Vec<_> =
            offers.map(|offer| (&offer.listing.interface, &offer.listing.id)).collect();
        ids.sort();
        for (interface, id) in ids.iter().copied() {
            let is_it =
                |kind: &Kind| kind.version.id == *id && kind.version.interface == *interface;
            if let Some(code) =
                (!self.kinds().iter().any(is_it)).then(|| supply.best(interface, id)).flatten()
            {
                self.objects.kinds.push(blamed(code, Kind::create)?);
            }
        }
        self.fit_all()?;
        loop {
            self.make_changes()?;
            let Some(id) = self.wanted() else { return Ok(()) };
            match supply.best(AIRCRAFT, &id) {
                Some(code) => self.objects.fleets.push(Fleet::new(blamed(code, Model::create)?)),
                None => {
                    let aircraft = supply.catalog.shown(AIRCRAFT).map(|offer| &offer.listing.id);
                    let others =
                        ids.iter().map(|(_, id)| *id).chain(aircraft).filter(|other| **other != id);
                    let hint = did_you_mean(&id, others);
                    self.report(
                        "command-failed",
                        format!("there is no type or aircraft `{id}` to make{hint}"),
                    );
                    self.objects.missing.push(id);
                }
            }
        }
    }

    pub(super) fn fit_all(&mut self) -> Result<(), Fault> {
        for rig in 0..self.objects.rigs.len() {
            self.fit(rig)?.into_iter().try_for_each(|kind| self.welcome(kind, rig))?;
        }
        Ok(())
    }

    /// Of every plugin that it runs, the player's aircraft first.
    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        let aircraft = self.fleets().map(|fleet| &fleet.model.version);
        aircraft.chain(self.kinds().iter().map(|kind| &kind.version))
    }

    /// The code that it runs of a version.
    pub(crate) fn code_of(&self, version: &Version) -> Option<Code> {
        let aircraft = self.fleets().filter_map(|fleet| Some(&fleet.model.instance()?.code));
        let mut codes = aircraft.chain(self.kinds().iter().filter_map(Kind::code));
        codes.find(|code| code.version == *version).cloned()
    }
}

/// Creates something in a flight, where even a refusal must retire the version.
pub(super) fn blamed<T>(code: Code, create: fn(Code) -> anyhow::Result<T>) -> Result<T, Fault> {
    create(code.clone())
        .map_err(|error| error.downcast().unwrap_or_else(|error| code.fault(format!("{error:#}"))))
}
