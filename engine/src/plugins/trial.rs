//! Trying a library in a child process before the game process loads it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::Ordering::SeqCst;

use anyhow::{Context, Result, anyhow, bail};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::display::DISPLAY;
use hardpoint_plugin_api::abi::net::NET;
use hardpoint_plugin_api::abi::object::{OBJECT, PILOT};

use super::{Code, Library, Manifest, Store, Version};
use crate::blackbox::Panel;
use crate::objects::Kind;
use crate::world::{Model, World};
use crate::{drivers, platform, watchdog};

/// Tries the private copy of a library. `name` is the file that it is a copy of.
pub(super) fn run(store: &Store, hash: u64, name: &str) -> Result<Manifest> {
    let scratch = tempfile::tempdir_in(&store.run)?;
    let panel = Panel::open(&scratch.path().join("panel"))?;
    let mut child = Command::new(&store.trial_program)
        .arg("trial")
        .args([scratch.path(), &store.library_path(hash), Path::new(name)])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .spawn()
        .with_context(|| format!("cannot start {} for its trial", store.trial_program.display()))?;
    let ending = watchdog::watch(&mut child, &panel)?;
    // A plugin may exit with 0, so only a report counts as an answer.
    let Ok(report) = fs::read(scratch.path().join("report")) else {
        bail!("it {} in its trial", ending.cause());
    };
    serde_json::from_slice::<Result<Manifest, String>>(&report)?.map_err(|why| anyhow!(why))
}

/// The child's side, given the arguments after `trial`. It ends the process.
pub fn serve(arguments: Vec<OsString>) -> Result<()> {
    let Ok([scratch, copy, name]) =
        <[OsString; 3]>::try_from(arguments).map(|all| all.map(PathBuf::from))
    else {
        bail!("`trial` is for hardpoint's own use; `hardpoint check PATH` tries a plugin");
    };
    // If the folder has gone, so has the run that wanted to know.
    Panel::open(&scratch.join("panel")).unwrap_or_else(|_| platform::exit_now(1)).adopt();
    platform::end_with_parent(|| {});
    let report = exercise(&copy, &name).map_err(|error| format!("{error:#}"));
    _ = fs::write(scratch.join("report"), serde_json::to_vec(&report)?);
    Panel::current().farewell.store(1, SeqCst);
    platform::exit_now(0)
}

/// Load, create, step, save and restore. A graphics driver needs a GPU, so it is only loaded.
fn exercise(copy: &Path, name: &Path) -> Result<Manifest> {
    let stem = copy.file_stem().unwrap_or_default().to_string_lossy();
    let library = Library::load(copy, u64::from_str_radix(&stem, 16)?, &name.to_string_lossy())?;
    let mut manifest = library.manifest.clone();
    for listing in manifest.exports.iter_mut().filter(|listing| listing.accepts.is_empty()) {
        let code =
            Code { version: Version::of(listing, library.hash, name), library, folder: None };
        let title = match listing.interface.as_str() {
            AIRCRAFT => Model::create(code).and_then(World::try_out),
            DISPLAY => {
                drivers::try_out(code).map(|found| listing.driver.insert(found).title.clone())
            }
            OBJECT | PILOT => {
                Kind::try_out(code).map(|found| listing.object.insert(found).title.clone())
            }
            NET => crate::ports::try_out(code),
            _ => continue,
        };
        let title = title.map_err(|error| match error.downcast::<crate::Fault>() {
            Ok(fault) => anyhow!("`{}` {} in its trial", listing.id, fault.cause),
            Err(error) => error.context(format!("`{}`", listing.id)),
        })?;
        if listing.summary.is_empty() {
            listing.summary = title;
        }
    }
    Ok(manifest)
}
