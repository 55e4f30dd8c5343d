//! Keeps outputs off the inputs and off each other.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hardpoint_scenery::mission::is_path;

use super::line;
use crate::cli::FlightOptions;
use crate::cli::output::is_stdout;
use crate::places;

/// The files that a run reads or is already writing.
pub struct Guard {
    /// Each with the option that names it. A folder stands for its aircraft and scenery files.
    taken: Vec<(&'static str, PathBuf)>,
}

/// The endings of the files that an aircraft, a plugin or scenery is made of.
const DATA: [&str; 9] = ["toml", "dml", "glb", "gltf", "bin", "so", "dll", "dylib", "hgt"];

fn is_same(a: &Path, b: &Path) -> bool {
    let whole = |path: &Path| {
        Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    same_file::is_same_file(a, b).unwrap_or_else(|_| whole(a).is_some() && whole(a) == whole(b))
}

/// The file that a command line names, if it is one of these commands.
fn file_of<'a>(command_line: &'a str, commands: &[&str]) -> Option<&'a Path> {
    let (name, argument) = line::split(command_line);
    line::path(argument).filter(|_| commands.contains(&name))
}

impl Guard {
    /// For outputs that must stay off these inputs.
    pub fn new(inputs: impl IntoIterator<Item = (&'static str, PathBuf)>) -> Self {
        Guard { taken: inputs.into_iter().collect() }
    }

    /// Refuses options whose outputs cannot be written, or would replace an input.
    pub(super) fn of(options: &FlightOptions) -> Result<Self> {
        let setup = &options.setup;
        let loads =
            options.at.iter().filter_map(|at| Some(("load", file_of(&at.line, &["load"])?.into())));
        let mut guard = Guard::new(loads);
        let named = [
            ("--aircraft", setup.aircraft.as_ref().map(PathBuf::from).filter(|path| path.exists())),
            ("the scenario", options.scenario.as_ref().filter(|it| is_path(it)).map(PathBuf::from)),
            ("--inputs", options.inputs.clone()),
            ("--invite-file", options.net.invite_file.clone()),
            ("--scenery", setup.scenery.clone()),
        ];
        guard.taken.extend(named.into_iter().filter_map(|(option, path)| Some((option, path?))));
        guard.taken.extend(setup.plugins.iter().map(|folder| ("--plugins", folder.clone())));
        guard.taken.extend(places::user_plugins().map(|folder| ("your plugin folder", folder)));
        let outputs = [
            ("--trace", &options.trace),
            ("--events", &options.events),
            ("--record", &options.record),
            ("--screenshot", &options.screenshot),
        ];
        for (option, path) in outputs {
            if let Some(path) =
                path.as_deref().filter(|path| option == "--screenshot" || !is_stdout(path))
            {
                guard.check(path)?;
                guard.taken.push((option, path.into()));
            }
        }
        // A flight may be saved over the one that it was loaded from, and pictured more than once.
        guard.taken.retain(|(option, _)| !["load", "--screenshot"].contains(option));
        options.at.iter().try_for_each(|at| guard.check_command(&at.line))?;
        Ok(guard)
    }

    /// Checks the file that a command line writes, if it writes one.
    pub(super) fn check_command(&self, line: &str) -> Result<()> {
        file_of(line, &["save", "screenshot"]).map_or(Ok(()), |file| self.check(file))
    }

    /// Refuses an output that cannot be written or would replace a file in use. It changes nothing.
    pub fn check(&self, output: &Path) -> Result<()> {
        ensure!(!is_stdout(output), "that output must be a file, and not standard output");
        // A device or a pipe holds nothing to replace, and opening a pipe would wait for its reader.
        if output.exists() && !output.is_file() && !output.is_dir() {
            return Ok(());
        }
        let is_data = output.extension().is_some_and(|extension| {
            DATA.iter().any(|known| extension.eq_ignore_ascii_case(known))
        });
        let real = output.canonicalize().ok();
        for (option, path) in &self.taken {
            let inside = || {
                real.as_ref()
                    .zip(path.canonicalize().ok())
                    .is_some_and(|(real, folder)| real.starts_with(folder))
            };
            if is_same(output, path) || (is_data || *option == "--scenery") && inside() {
                bail!("{} is in use by {option}, so it is not written over", output.display());
            }
        }
        let folder = output
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let probe = if output.exists() {
            File::options().append(true).open(output)
        } else {
            tempfile::tempfile_in(folder)
        };
        probe.map(drop).with_context(|| format!("cannot write {}", output.display()))
    }
}
