//! Following the plugin folders: offering what appears, and reloading what is in use.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::net::NET;
use hardpoint_plugin_api::abi::object::{OBJECT, PILOT};

use super::checkpoint::Checkpoints;
use super::history::Earlier;
use super::news::tagged;
use super::{Contained, Engine, Plan, Stale};
use crate::plugins::{Code, Entry, Offer, Place, Problem, Supply, kind_of};
use crate::{Catalog, Model, Version};

/// Links the plugins as the player's flight has them.
pub(super) fn link(
    catalog: &Catalog,
    checkpoints: &Checkpoints,
    plan: &Plan,
) -> BTreeMap<String, Version> {
    Supply { catalog, banned: &checkpoints.banned, lineage: &plan.lineage }.link()
}

impl Engine {
    #[cold]
    pub(super) fn follow(&mut self, changed: &[Entry]) -> Result<()> {
        let (mut aircraft_changed, mut exports_changed) = (false, false);
        let (reader, mut touched) = (self.world.model().version.clone(), Vec::new());
        for entry in changed {
            if entry.problem.is_some() {
                self.report_problem(entry);
                continue;
            }
            let offers = self.catalog.offers().iter().filter(|offer| offer.path == entry.path);
            for offer in offers.cloned().collect::<Vec<_>>() {
                let (id, interface) = (&offer.listing.id, &*offer.listing.interface);
                let named = format!("{} {id} ({})", kind_of(interface), entry.path.display());
                if self.is_the_flown_one_renamed(&offer) {
                    self.plan.aircraft.clone_from(id);
                }
                let flown = offer.is(AIRCRAFT) && [&self.plan.aircraft, &reader.id].contains(&id)
                    || interface == AIRCRAFT && reader.files.is_some() && *id == reader.export;
                let is_it =
                    |it: &Version| it.interface == interface && (it.id == *id || it.export == *id);
                let in_world = self.world.versions().skip(1).any(is_it)
                    || self.world.is_awake() && [OBJECT, PILOT].contains(&interface);
                touched.extend((in_world && offer.hidden_by.is_none()).then(|| id.clone()));
                if let Some(better) = &offer.hidden_by {
                    self.event(
                        "plugin-hidden",
                        format!("{named} is hidden by {}", better.display()),
                    );
                } else if flown {
                    aircraft_changed = true;
                } else if self.drivers.iter().any(|driver| driver.version().id == *id) {
                    self.reloads.push(id.clone());
                } else if offer.is(NET) && self.ports.list().any(|port| port.driver() == id) {
                    self.ports.reload(id);
                } else if kind_of(interface) == "export" {
                    exports_changed = true;
                } else if offer.listing.accepts.is_empty() && !in_world {
                    self.event("plugin-offered", named);
                }
                self.stale = Stale::ALL;
            }
        }
        self.update_settings();
        if exports_changed {
            self.relink()?;
        }
        if !touched.is_empty() {
            self.follow_objects(|version| touched.contains(&version.id))?;
        }
        if aircraft_changed {
            self.follow_aircraft();
        }
        Ok(())
    }

    /// An author who changes an aircraft's id goes on flying the library that was named.
    fn is_the_flown_one_renamed(&self, offer: &Offer) -> bool {
        offer.is(AIRCRAFT)
            && offer.place == Place::Named
            && offer.path.ends_with(&self.world.model().version.origin)
            && self.catalog.find(AIRCRAFT, &self.plan.aircraft).is_err()
    }

    pub(super) fn report_problem(&mut self, entry: &Entry) {
        let (kind, why) = match &entry.problem {
            Some(Problem::Refused(why)) => ("plugin-rejected", why),
            Some(Problem::Incomplete(why)) => ("plugin-waiting", why),
            None => return,
        };
        self.event(kind, format!("{}: {why}", entry.path.display()));
    }

    fn relink(&mut self) -> Result<()> {
        // The keyframe keeps a later replay from flying old ticks with the new export.
        self.keep_keyframe()?;
        let before = std::mem::take(&mut self.exporters);
        before.values().for_each(|version| self.note_version(version));
        self.exporters = link(&self.catalog, &self.checkpoints, &self.plan);
        self.world.forget_reading();
        for (interface, version) in self.exporters.clone() {
            if before.get(&interface) != Some(&version) {
                self.event("plugin-loaded", format!("{}, exporting {interface}", tagged(&version)));
            }
        }
        self.keep_plan()
    }

    /// Flies the newest files of the aircraft that the player wants. If they will not do, the old
    /// code flies on and an event says why.
    fn follow_aircraft(&mut self) {
        let flying = self.world.model().version.id.clone();
        let Ok(offer) = self.catalog.find(AIRCRAFT, &self.plan.aircraft) else { return };
        if let Err(error) = self.load_unless_banned(&offer).and_then(|code| self.fly(code)) {
            let (id, error) = (&offer.listing.id, self.contain(error));
            let detail = format!("{flying} flies on, because the new {id} will not do: {error:#}");
            self.event("plugin-rejected", detail);
        }
    }

    /// The same for a game process that takes over, which says nothing of files that it has not seen
    /// change, and leaves the same version alone.
    pub(super) fn catch_up_aircraft(&mut self) {
        let offer = self.catalog.find(AIRCRAFT, &self.plan.aircraft);
        let code = offer.and_then(|offer| self.load_unless_banned(&offer));
        if let Err(error) = code.and_then(|code| self.fly_unless_same(code)) {
            drop(self.contain(error));
        }
    }

    /// Even loading a library runs its code.
    fn load_unless_banned(&self, offer: &Offer) -> Result<Code> {
        let banned = offer.version().is_some_and(|version| self.checkpoints.is_banned(&version));
        ensure!(!banned, still_off(&offer.listing.id));
        self.catalog.load(offer)
    }

    pub(super) fn fly_unless_same(&mut self, code: Code) -> Result<()> {
        if code.version == self.world.model().version { Ok(()) } else { self.fly(code) }
    }

    /// Creates an aircraft, unless it is banned or lacks what it needs.
    pub(super) fn create(&self, code: Code) -> Result<Model> {
        let version = &code.version;
        ensure!(!self.checkpoints.is_banned(version), still_off(&version.id));
        let listing =
            code.library.manifest.exports.iter().find(|listing| listing.id == version.export);
        let needs = listing.iter().flat_map(|listing| &listing.needs);
        for needed in needs.filter(|name| kind_of(name) == "export") {
            ensure!(
                self.exporters.contains_key(needed),
                "it needs `{needed}`, which no plugin exports"
            );
        }
        Model::create(code)
    }

    /// Swaps to another aircraft, or to another version of this one.
    pub(super) fn fly(&mut self, code: Code) -> Result<()> {
        let (before, version) = (self.world.model().version.id.clone(), code.version.clone());
        let model = self.create(code)?;
        let world = if version.id == before {
            self.world.reloaded(model)?
        } else {
            self.world.swapped(model)?
        };
        self.plan.aircraft.clone_from(&version.id);
        let ghost = self.ghost.take().filter(|_| version.id == before);
        self.jump(world, Earlier::Kept)?;
        self.ghost = ghost;
        if version.id == before {
            self.event("plugin-loaded", tagged(&version));
        } else {
            self.event("aircraft-swapped", format!("{before} -> {}", version.id));
        }
        Ok(())
    }
}

fn still_off(id: &str) -> Contained {
    Contained(format!("this version of {id} has faulted, and stays off until its file changes"))
}
