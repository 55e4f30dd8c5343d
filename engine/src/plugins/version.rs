//! Telling one version of a plugin from another.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Folder, Library, Listing};

/// Exactly one version of one plugin.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// Its kind's interface.
    pub interface: String,
    /// What users type.
    pub id: String,
    /// The export behind it: the same as the id, or a data aircraft's reader.
    pub export: String,
    /// The library's hash.
    pub library: u64,
    /// A data aircraft's files' hash.
    pub files: Option<u64>,
    /// The name of the library or folder, for people.
    pub origin: String,
}

impl Version {
    /// Of an export of the library with that hash, at that path.
    pub fn of(listing: &Listing, library: u64, path: &Path) -> Self {
        let (interface, id) = (listing.interface.clone(), listing.id.clone());
        Version { interface, export: id.clone(), id, library, files: None, origin: file_name(path) }
    }

    /// What a fault of this version's is blamed on.
    pub fn key(&self) -> u64 {
        xxh3_64_with_seed(self.id.as_bytes(), self.library ^ self.files.unwrap_or(0))
    }

    /// Whether its key, or its library's hash, is one of these.
    pub fn is_among(&self, culprits: &[u64]) -> bool {
        !culprits.is_empty() && (culprits.contains(&self.key()) || culprits.contains(&self.library))
    }

    /// Its library's name as a crate has it: `objects-combat` for `libobjects_combat.so`.
    pub fn library_name(&self) -> String {
        let stem = self.origin.trim_end_matches(std::env::consts::DLL_SUFFIX);
        stem.strip_prefix(std::env::consts::DLL_PREFIX).unwrap_or(stem).replace('_', "-")
    }

    /// Enough of the key to tell versions apart.
    pub fn tag(&self) -> String {
        format!("{:08x}", self.key() >> 32)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.origin == self.id {
            true => write!(out, "{}", self.id),
            false => write!(out, "{} ({})", self.id, self.origin),
        }
    }
}

/// A version, loaded.
#[derive(Clone)]
pub struct Code {
    /// Which.
    pub version: Version,
    /// Its library.
    pub library: &'static Library,
    /// A data aircraft's files.
    pub folder: Option<Arc<Folder>>,
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
