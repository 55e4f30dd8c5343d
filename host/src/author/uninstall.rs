//! `hardpoint uninstall`: takes out what `install` put there, and no more.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hardpoint_files::did_you_mean;
use serde_json::json;

use super::contents::file_name;
use super::receipt::Receipt;
use crate::places;

#[derive(clap::Args)]
pub struct Options {
    /// That of the add-on, or of anything that it offers
    id: String,
}

pub fn run(Options { id }: &Options, json: bool) -> Result<u8> {
    let plugins = places::user_plugins().context("there is no home folder")?;
    let (folder, receipt) = find(&plugins, id)?;
    let (installed, kept) = receipt.sort(&folder);
    for path in &installed {
        fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
        // A folder that still holds something stays.
        let above = path.ancestors().skip(1).take_while(|above| above.starts_with(&folder));
        above.for_each(|above| _ = fs::remove_dir(above));
    }
    let id = file_name(&folder);
    let kept: Vec<_> = kept.iter().map(|path| path.to_string_lossy()).collect();
    let mut words = format!("Uninstalled {id}");
    if !kept.is_empty() {
        words += &format!(", but for what you added or changed:\n  {}", kept.join("\n  "));
    }
    super::report(json, &json!({"id": id, "kept": kept}), &words)
}

/// The folder with that name, or else the first whose add-on offers that id.
fn find(plugins: &Path, id: &str) -> Result<(PathBuf, Receipt)> {
    let entries = fs::read_dir(plugins).into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries.map(|entry| entry.path()).collect();
    folders.sort();
    if let Some(folder) = folders.iter().find(|folder| file_name(folder) == id) {
        let receipt = Receipt::read(folder)?.with_context(|| {
            format!("`install` did not put {} there, so it is left alone", folder.display())
        })?;
        return Ok((folder.clone(), receipt));
    }
    let with_receipt = |folder: &PathBuf| Some((folder.clone(), Receipt::read(folder).ok()??));
    let installed = || folders.iter().filter_map(with_receipt);
    installed().find(|(_, receipt)| receipt.offers(id)).with_context(|| {
        let hint = did_you_mean(id, installed().map(|(folder, _)| file_name(&folder)));
        format!("no add-on `{id}` is installed in {}{hint}", plugins.display())
    })
}
