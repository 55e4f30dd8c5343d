//! Choosing which version of a plugin to run.

use std::collections::BTreeMap;

use super::{Catalog, Code, Offer, Version, kind_of, linker};

/// The plugins that a flight may use.
#[derive(Clone, Copy)]
pub struct Supply<'a> {
    /// What is on offer.
    pub catalog: &'a Catalog,
    /// The keys of versions, and the hashes of libraries, that have faulted.
    pub banned: &'a [u64],
    /// The versions that have been in use, the latest last.
    pub lineage: &'a [Version],
}

impl<'a> Supply<'a> {
    /// All that is on offer, for a world of the caller's own.
    pub fn of(catalog: &'a Catalog) -> Self {
        Supply { catalog, banned: &[], lineage: &[] }
    }

    /// Points the importers of each interface that plugins export at its best exporter, and says
    /// which that is. An engine does so itself.
    pub fn link(&self) -> BTreeMap<String, Version> {
        let offered = self.catalog.offers().iter().filter_map(Offer::version);
        let mut exporters = BTreeMap::new();
        for Version { interface, id, .. } in offered.chain(self.lineage.iter().cloned()) {
            if kind_of(&interface) != "export" || exporters.contains_key(&interface) {
                continue;
            }
            let versions = self.versions(&interface, &id);
            match versions.iter().find_map(|version| self.catalog.load_version(version).ok()) {
                Some(code) => {
                    code.library.patch_importers(&interface, &id);
                    exporters.insert(interface, code.version);
                }
                None => linker::patch(&interface, std::ptr::null()),
            }
        }
        exporters
    }

    /// The libraries' versions of an id that are not banned, the one to prefer first: the best on
    /// offer, those that have been in use, then the hidden ones.
    pub fn versions(&self, interface: &str, id: &str) -> Vec<Version> {
        let offers =
            self.catalog.offers().iter().filter(|it| it.listing.id == id && it.is(interface));
        let mut offered = offers.filter_map(Offer::version);
        let earlier =
            self.lineage.iter().rev().filter(|it| it.id == id && it.interface == interface);
        let all = offered.next().into_iter().chain(earlier.cloned()).chain(offered);
        all.filter(|version| !version.is_among(self.banned)).collect()
    }

    /// The newest code of an id that is not banned.
    pub fn best(&self, interface: &str, id: &str) -> Option<Code> {
        let offer = self.catalog.shown(interface).find(|offer| offer.listing.id == id);
        // Data has no version until it has been read.
        let data =
            offer.filter(|offer| offer.library.is_none()).and_then(|it| self.catalog.load(it).ok());
        let others = || {
            self.versions(interface, id).iter().find_map(|it| self.catalog.load_version(it).ok())
        };
        data.filter(|code| !code.version.is_among(self.banned)).or_else(others)
    }

    /// The newest code of a version's id.
    pub fn newest(&self, version: &Version) -> Option<Code> {
        self.best(&version.interface, &version.id)
    }

    /// That very version, unless it is banned or missing, and then the newest.
    pub fn nearest(&self, version: &Version) -> Option<Code> {
        let same =
            (!version.is_among(self.banned)).then(|| self.catalog.load_version(version).ok());
        same.flatten().or_else(|| self.newest(version))
    }
}
