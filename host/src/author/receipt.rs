//! What `install` put in an add-on's folder, so that `hardpoint uninstall` takes out no more.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hardpoint_engine::plugins::Offer;
use hardpoint_files::did_you_mean;
use serde::{Deserialize, Serialize};
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use super::contents::{Contents, file_name, safe_name};
use crate::places;

/// No add-on can bring one of its own, since hidden files are never unpacked.
const RECEIPT: &str = ".installed.json";
const FORMAT: u32 = 1;

#[derive(clap::Args)]
pub struct Options {
    /// That of the add-on, or of anything that it offers
    id: String,
}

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

    /// The files in the folder that are as `install` left them, and those that are the user's.
    fn sort(&self, folder: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let listed: BTreeMap<_, _> =
            self.files.iter().map(|(name, hash)| (folder.join(name), hash)).collect();
        let is_intact = |path: &PathBuf| {
            listed
                .get(path)
                .is_some_and(|&listed| fs::read(path).is_ok_and(|bytes| hash(&bytes) == *listed))
        };
        files_in(folder)
            .into_iter()
            .partition(|path| *path == folder.join(RECEIPT) || is_intact(path))
    }

    /// Whether the folder holds nothing of the user's.
    pub fn covers(&self, folder: &Path) -> bool {
        self.sort(folder).1.is_empty()
    }
}

pub fn uninstall(Options { id }: &Options, json: bool) -> Result<u8> {
    let plugins = places::user_plugins().context("there is no home folder")?;
    let mut folders: Vec<_> =
        fs::read_dir(&plugins).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    folders.sort();
    let (folder, receipt) = match folders.iter().find(|folder| file_name(folder) == *id) {
        Some(folder) => (
            folder,
            Receipt::read(folder)?.with_context(|| {
                format!("`install` did not put {} there, so it is left alone", folder.display())
            })?,
        ),
        None => {
            let installed =
                || folders.iter().filter_map(|folder| Some((folder, Receipt::read(folder).ok()??)));
            match installed().find(|(_, receipt)| receipt.ids.contains(id)) {
                Some(found) => found,
                None => {
                    let hint = did_you_mean(id, installed().map(|(folder, _)| file_name(folder)));
                    bail!("no add-on `{id}` is installed in {}{hint}", plugins.display())
                }
            }
        }
    };
    let (mut installed, kept) = receipt.sort(folder);
    // The receipt goes last, so that an uninstall which fails can be tried again.
    installed.sort_by_key(|path| path.ends_with(RECEIPT));
    for path in &installed {
        fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
        // A folder that still holds something stays.
        let above = path.ancestors().skip(1).take_while(|above| above.starts_with(folder));
        above.for_each(|above| _ = fs::remove_dir(above));
    }
    let (id, kept) =
        (file_name(folder), Vec::from_iter(kept.iter().map(|path| path.to_string_lossy())));
    let words = match &kept[..] {
        [] => format!("Uninstalled {id}"),
        _ => {
            format!("Uninstalled {id}, but for what you added or changed:\n  {}", kept.join("\n  "))
        }
    };
    super::report(json, &json!({"id": id, "kept": kept}), &words)
}
