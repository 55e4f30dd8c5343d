//! The ids that files offer, and which of them hide others.

use std::collections::HashMap;
use std::path::PathBuf;

use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;

use super::scan::listings;
use super::version::file_name;
use super::{Entry, Found, Listing, MAIN_FILE, Place, Version};

/// An id, as one file offers it.
#[derive(Clone, Debug)]
pub struct Offer {
    /// Its interface, id and summary.
    pub listing: Listing,
    /// The plugin's own version; empty for a data aircraft.
    pub release: String,
    /// The library or folder.
    pub path: PathBuf,
    /// Its rank.
    pub place: Place,
    /// The library's hash; none for a data aircraft.
    pub library: Option<u64>,
    /// The file that offers the same id from a better place.
    pub hidden_by: Option<PathBuf>,
}

impl Offer {
    /// Whether it is one thing of that interface, and not a reader of folders.
    pub fn is(&self, interface: &str) -> bool {
        self.listing.interface == interface && self.listing.accepts.is_empty()
    }

    /// Its version, unless it is data, which must be read to tell.
    pub fn version(&self) -> Option<Version> {
        self.library.map(|hash| Version::of(&self.listing, hash, &self.path))
    }
}

/// All that the entries offer, in their order. The first to offer an id hides the rest.
pub(super) fn offers(entries: &[Entry]) -> Vec<Offer> {
    let accepted: Vec<_> = listings(entries).flat_map(|listing| &listing.accepts).collect();
    let mut offers = Vec::new();
    let mut best = HashMap::new();
    for Entry { path, place, found, .. } in entries {
        let mut offer = |listing: Listing, release: &str, library| {
            let first =
                *best.entry((listing.interface.clone(), listing.id.clone())).or_insert(path);
            let hidden_by = (first != path).then(|| first.clone());
            let (release, path) = (release.into(), path.clone());
            offers.push(Offer { listing, release, path, place: *place, library, hidden_by });
        };
        match found {
            Found::Library { hash, manifest } => {
                manifest
                    .exports
                    .iter()
                    .for_each(|listing| offer(listing.clone(), &manifest.version, Some(*hash)));
            }
            Found::Data(forms)
                if forms.iter().any(|form| form == MAIN_FILE || accepted.contains(&form)) =>
            {
                let id = if path.is_dir() {
                    file_name(path)
                } else {
                    file_name(&path.with_extension(""))
                };
                offer(Listing { interface: AIRCRAFT.into(), id, ..Listing::default() }, "", None);
            }
            _ => {}
        }
    }
    offers
}
