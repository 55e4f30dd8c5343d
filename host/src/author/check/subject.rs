//! What is being checked. A library is loaded where it lies, with no trial, so that each fault comes
//! out in the check that names it and a debugger finds its symbols.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use hardpoint_engine::plugins::{Code, Library, MAIN_FILE, check_whole, is_library, kind_of};
use hardpoint_engine::{Catalog, Version};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use xxhash_rust::xxh3::xxh3_64;

use crate::places::Places;

pub(super) struct Subject {
    pub path: PathBuf,
    /// All the other plugins, and the subject itself if it is data.
    catalog: Catalog,
    places: Places,
    plugins: Vec<PathBuf>,
}

impl Subject {
    pub fn new(path: &Path, plugins: &[PathBuf], places: Places) -> Self {
        let path = match path.parent() {
            Some(folder) if path.ends_with(MAIN_FILE) => folder,
            _ => path,
        };
        let named = (!is_library(path)).then(|| path.to_owned());
        let catalog = places.catalog(named.as_slice(), plugins);
        Subject { path: path.into(), catalog, places, plugins: plugins.into() }
    }

    /// All the plugins, with the subject first, after its trial.
    pub fn as_a_flight_sees_it(&self) -> Catalog {
        self.places.catalog(std::slice::from_ref(&self.path), &self.plugins)
    }

    /// All the plugins but the subject.
    pub fn other_plugins(&self) -> Catalog {
        self.places.catalog(&[], &self.plugins)
    }

    /// The library, if that is what it is.
    pub fn library(&self) -> Result<Option<&'static Library>> {
        if !is_library(&self.path) {
            return Ok(None);
        }
        let load = || {
            let bytes = fs::read(&self.path)?;
            check_whole(&bytes).map_err(|problem| anyhow!("{}", problem.why()))?;
            let name = self.path.file_name().unwrap_or_default().to_string_lossy();
            Library::load(&self.path, xxh3_64(&bytes), &name)
        };
        load().map(Some).with_context(|| format!("cannot load {}", self.path.display()))
    }

    /// Each thing that it offers, with its imports linked. A reader of data is no thing in itself.
    pub fn codes(&self) -> Result<Vec<Code>> {
        let Some(library) = self.library()? else {
            return Ok(vec![self.catalog.load(&self.catalog.named(AIRCRAFT, &self.path)?)?]);
        };
        let listings = &library.manifest.exports;
        let needs = listings.iter().flat_map(|listing| &listing.needs);
        for needed in needs.filter(|needed| kind_of(needed) == "export") {
            let own = listings.iter().find(|listing| listing.interface == *needed);
            match (own, self.catalog.shown(needed).next()) {
                (Some(own), _) => library.patch_importers(needed, &own.id),
                (_, Some(offer)) => {
                    self.catalog.load(offer)?.library.patch_importers(needed, &offer.listing.id)
                }
                _ => bail!("it needs `{needed}`, which no plugin exports; name one with --plugins"),
            }
        }
        let things = listings.iter().filter(|listing| listing.accepts.is_empty());
        let versions = things.map(|listing| Version::of(listing, library.hash, &self.path));
        Ok(versions.map(|version| Code { version, library, folder: None }).collect())
    }
}
