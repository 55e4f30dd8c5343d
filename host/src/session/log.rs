//! Where events and messages go: the run's own list, `--events`, and the log file.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hardpoint_engine::Event;

use crate::cli::output::Destination;
use crate::places;

const LOGS_KEPT: usize = 20;

pub struct Log {
    /// Every event of the run, whichever game process saw it.
    all: (PathBuf, File),
    /// `--events`.
    stream: Option<Destination>,
    file: Option<File>,
}

fn append(path: &Path) -> std::io::Result<File> {
    File::options().append(true).create(true).open(path)
}

impl Log {
    pub fn open(run: &Path, events: Option<&Path>, resumed: bool) -> Result<Self> {
        let stream = |path| Destination::open(path, (!resumed).then_some(0));
        let all = run.join("events");
        Ok(Log {
            all: (all.clone(), append(&all)?),
            stream: events.map(stream).transpose()?,
            file: None,
        })
    }

    /// Starts a log file of this run's own, so that instances never share one. A flight needs none.
    pub fn open_file(&mut self, run: &Path) -> Option<PathBuf> {
        let folder = places::logs()?.join("logs");
        fs::create_dir_all(&folder).ok()?;
        let mut logs: Vec<_> =
            fs::read_dir(&folder).ok()?.flatten().map(|entry| entry.path()).collect();
        logs.retain(|path| path.extension().is_some_and(|extension| extension == "log"));
        logs.sort_by_cached_key(|path| path.metadata().and_then(|about| about.modified()).ok());
        logs.iter().rev().skip(LOGS_KEPT).for_each(|path| _ = fs::remove_file(path));
        let path = folder.join(run.file_name()?).with_extension("log");
        self.file = Some(append(&path).ok()?);
        Some(path)
    }

    pub fn event(&mut self, event: &Event) -> Result<()> {
        let line = serde_json::to_string(event)? + "\n";
        self.all
            .1
            .write_all(line.as_bytes())
            .with_context(|| format!("cannot write {}", self.all.0.display()))?;
        self.note(&format!("{:.2} s: {}: {}", event.t, event.kind, event.detail));
        self.stream.iter_mut().try_for_each(|stream| stream.write(line.as_bytes()))
    }

    /// Adds a line to the log file, if there is one.
    pub fn note(&mut self, line: &str) {
        self.file.iter_mut().for_each(|file| _ = file.write_all(format!("{line}\n").as_bytes()));
    }

    /// The file of all the run's events, as lines of JSON.
    pub fn list(&self) -> &Path {
        &self.all.0
    }

    pub fn all_events(&self) -> Result<Vec<Event>> {
        Ok(fs::read_to_string(&self.all.0)?.lines().flat_map(serde_json::from_str).collect())
    }
}
