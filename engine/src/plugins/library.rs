//! Loading a shared library. None is ever unloaded: its leftover threads and thread-local
//! destructors would crash.

use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::{CStr, c_char, c_void};
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Result, anyhow, bail, ensure};
use hardpoint_plugin_api::sdk::ffi::slice;
use hardpoint_plugin_api::{abi, layout};

use super::linker::{self, Link};
use super::{Listing, Manifest, kind_of};
use crate::blackbox::Mark;
use crate::platform;

static LOADED: Mutex<BTreeMap<u64, &'static Library>> = Mutex::new(BTreeMap::new());

/// A library in this process.
pub struct Library {
    /// Of its bytes.
    pub hash: u64,
    /// What it offers.
    pub manifest: Manifest,
    /// Its log and imports.
    pub link: &'static Link,
    tables: Vec<*const c_void>,
}

// SAFETY: the tables are constant, and last as long as the process.
unsafe impl Sync for Library {}

impl Library {
    /// The library with this hash, if it has been loaded.
    pub fn loaded(hash: u64) -> Option<&'static Library> {
        LOADED.lock().unwrap().get(&hash).copied()
    }

    /// Loads a private copy. `name` is the file that it is a copy of.
    pub fn load(copy: &Path, hash: u64, name: &str) -> Result<&'static Library> {
        let mut loaded = LOADED.lock().unwrap();
        if let Some(library) = loaded.get(&hash) {
            return Ok(library);
        }
        let mark = Mark { culprit: hash, library: hash, patience_ms: 2_000 };
        let library = &*Box::leak(Box::new(mark.during(|| Library::enter(copy, hash, name))?));
        loaded.insert(hash, library);
        Ok(library)
    }

    fn enter(copy: &Path, hash: u64, name: &str) -> Result<Library> {
        type Entry = unsafe extern "C" fn(*const abi::Host) -> *const abi::Plugin;
        let explain = |error: libloading::Error| {
            let cause = error.source().map_or(error.to_string(), ToString::to_string);
            let cause = cause.replace(&format!("{}: ", copy.display()), "");
            let missing =
                cause.split_once(": cannot open shared object file").map(|(name, _)| name);
            missing.map_or(anyhow!("{cause}"), |name| {
                anyhow!("it needs the library {name}, which is missing")
            })
        };
        let link = Link::new(hash, name);
        // SAFETY: a plugin runs with the user's rights. This one has passed a trial, or this is it.
        // Its entry point has the type that the ABI gives it.
        let plugin = unsafe {
            let library = Box::leak(Box::new(platform::open_library(copy).map_err(explain)?));
            library.get::<Entry>("hardpoint_plugin").map_err(explain)?(link.host())
        };
        ensure!(!plugin.is_null(), "its entry point failed: {}", linker::take_failure());
        // SAFETY: every version of the struct begins with these two fields.
        let (size, abi_version) = unsafe { ((*plugin).size, (*plugin).abi_version) };
        ensure!(
            abi_version == abi::ABI_VERSION && size as usize >= size_of::<abi::Plugin>(),
            "wrong ABI: it was built for ABI version {abi_version}, and this host has {}; rebuild it with this host's SDK",
            abi::ABI_VERSION
        );
        // SAFETY: the size and version say that the fields are there; strings are null or end in NUL.
        let (plugin, text) = unsafe {
            (&*plugin, |text: *const c_char| match text.is_null() {
                true => String::new(),
                false => CStr::from_ptr(text).to_string_lossy().into_owned(),
            })
        };
        if let Some(difference) = layout::mismatch(layout::TEXT, &text(plugin.layout)) {
            bail!("wrong ABI layout: {difference}; rebuild it with this host's SDK");
        }
        // SAFETY: the layouts agree, and the array lasts as long as the process.
        let exports = unsafe { slice(plugin.exports, plugin.export_count) };
        ensure!(!exports.is_empty(), "it exports nothing");
        let words = |list| text(list).split_whitespace().map(String::from).collect();
        let mut manifest = Manifest { version: text(plugin.version), exports: Vec::new() };
        for export in exports {
            let listing = Listing {
                interface: text(export.interface),
                id: text(export.id),
                summary: text(export.summary),
                accepts: words(export.accepts),
                needs: words(export.needs),
                driver: None,
                object: None,
            };
            ensure!(!export.table.is_null(), "its export `{}` has no table", listing.id);
            check(&listing)?;
            manifest.exports.push(listing);
        }
        Ok(Library {
            hash,
            manifest,
            link,
            tables: exports.iter().map(|export| export.table).collect(),
        })
    }

    /// The table of an export.
    pub fn table(&self, interface: &str, id: &str) -> Option<*const c_void> {
        let is_it = |listing: &Listing| listing.interface == interface && listing.id == id;
        self.manifest.exports.iter().position(is_it).map(|index| self.tables[index])
    }

    /// Points every importer of `interface` at this library's export.
    pub fn patch_importers(&self, interface: &str, id: &str) {
        linker::patch(interface, self.table(interface, id).unwrap_or(std::ptr::null()));
    }
}

fn check(listing: &Listing) -> Result<()> {
    let Listing { id, interface, .. } = listing;
    ensure!(
        !id.is_empty() && id.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)),
        "`{id}` is not an id: use letters, digits, `-`, `_` and `.`"
    );
    for wanted in listing.needs.iter().chain([interface]).filter(|name| kind_of(name) != "export") {
        if !linker::HOST_INTERFACES.contains(&wanted.as_str()) {
            let ours = linker::HOST_INTERFACES.iter().find(|ours| kind_of(ours) == kind_of(wanted));
            let ours = ours.map_or("no such thing".into(), |ours| format!("`{ours}`"));
            bail!(
                "`{id}` needs the interface `{wanted}`, and this host has {ours}; update hardpoint, or rebuild the plugin with this host's SDK"
            );
        }
    }
    Ok(())
}
