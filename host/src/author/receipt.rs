//! What `install` put in an add-on's folder, so that `hardpoint uninstall` takes out no more.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hardpoint_engine::plugins::Offer;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::contents::{Contents, safe_name};

/// No add-on can bring one of its own, since hidden files are never unpacked.
const RECEIPT: &str = ".installed.json";
const FORMAT: u32 = 1;

#[derive(Deserialize, Serialize)]
pub struct Receipt {
    format: u32,
    pub version: String,
    ids: Vec<String>,
    /// The hash of each.
    files: BTreeMap<String, String>,
}

fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

/// All the files and links under a folder, hidden ones too.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let within = |entry: fs::DirEntry| match entry.file_type() {
        Ok(kind) if kind.is_dir() => files_in(&entry.path()),
        _ => vec![entry.path()],
    };
    entries.flat_map(within).collect()
}

impl Receipt {
    pub fn of(contents: &Contents, version: &str, offers: &[Offer]) -> Self {
        Receipt {
            format: FORMAT,
            version: version.into(),
            ids: offers.iter().map(|offer| offer.listing.id.clone()).collect(),
            files: contents.files.iter().map(|(name, bytes)| (name.clone(), hash(bytes))).collect(),
        }
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        Ok(fs::write(folder.join(RECEIPT), serde_json::to_vec_pretty(self)?)?)
    }

    /// None where `install` did not make the folder.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(RECEIPT);
        let Ok(bytes) = fs::read(&path) else { return Ok(None) };
        let read = || {
            let receipt: Receipt = serde_json::from_slice(&bytes)?;
            ensure!(receipt.format <= FORMAT, "a later hardpoint wrote it");
            receipt.files.keys().try_for_each(|name| safe_name(name).map(drop))?;
            Ok(receipt)
        };
        read().map(Some).with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn offers(&self, id: &str) -> bool {
        self.ids.iter().any(|offered| offered == id)
    }

    /// The files in the folder that are as `install` left them, and those that are the user's. The
    /// receipt is the last of the first, so that an uninstall which fails can be tried again.
    pub fn sort(&self, folder: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let listed: BTreeMap<_, _> =
            self.files.iter().map(|(name, hash)| (folder.join(name), hash)).collect();
        let is_intact = |path: &PathBuf| {
            listed
                .get(path)
                .is_some_and(|&listed| fs::read(path).is_ok_and(|bytes| hash(&bytes) == *listed))
        };
        let receipt = folder.join(RECEIPT);
        let others = files_in(folder).into_iter().filter(|path| *path != receipt);
        let (mut installed, own): (Vec<_>, _) = others.partition(is_intact);
        installed.push(receipt);
        (installed, own)
    }

    /// Whether the folder holds nothing of the user's.
    pub fn covers(&self, folder: &Path) -> bool {
        self.sort(folder).1.is_empty()
    }
}
