//! Flight-tests each new version of an aircraft, in a process of its own, and says what changed.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;
use std::{fs, io, thread};

use serde::Deserialize;

use super::News;
use crate::cli::output;
use crate::flight_test::{Shown, changes};

/// The reload has the processor to itself.
const HEAD_START: Duration = Duration::from_millis(150);
/// As many changes as a pilot can take in.
const MOST_SHOWN: usize = 6;

/// Part of what `flight-test --json` prints.
#[derive(Deserialize)]
struct Report {
    readings: Vec<Shown>,
}

/// Send it the path of each version. Those that come while it is busy give way to the newest.
pub fn spawn(scratch: PathBuf, plugins: Vec<PathBuf>) -> Sender<PathBuf> {
    let (sender, paths) = channel::<PathBuf>();
    // In a file, since a version that crashes the flight ends this process too.
    let last_report = scratch.join("dev-flight-test");
    thread::spawn(move || {
        while let Ok(path) = paths.recv() {
            let before = fs::read(&last_report).ok().and_then(|json| readings(&json));
            // The first version must be read before its author can replace it.
            if before.is_some() {
                thread::sleep(HEAD_START);
            }
            let path = paths.try_iter().last().unwrap_or(path);
            let json = test(&path, &scratch, &plugins).unwrap_or_default();
            if let Some(now) = readings(&json) {
                _ = fs::write(&last_report, json);
                announce(before.map(|before| changes(&before, &now)));
            }
        }
    });
    sender
}

fn announce(changes: Option<Vec<String>>) {
    let (kind, mut phrases) = match changes {
        None => ("flight-tested", vec!["each save will show what it changes".into()]),
        Some(none) if none.is_empty() => ("flight-tested", vec!["no figure has changed".into()]),
        Some(changes) => ("handling-changed", changes),
    };
    output::tell(&format!("{kind}: {}", phrases.join("\n  ")));
    if phrases.len() > MOST_SHOWN {
        let more = phrases.drain(MOST_SHOWN..).count();
        phrases.push(format!("and {more} more on the terminal"));
    }
    _ = output::json(&News::Event(kind.into(), phrases.join(", ")));
}

/// None if it was no aircraft, or a broken one, of which the flight itself tells.
fn readings(json: &[u8]) -> Option<Vec<Shown>> {
    serde_json::from_slice(json).ok().map(|report: Report| report.readings)
}

fn test(path: &Path, scratch: &Path, plugins: &[PathBuf]) -> io::Result<Vec<u8>> {
    let output = Command::new(std::env::current_exe()?)
        .args(["flight-test", "--json", "--aircraft"])
        .args([path, Path::new("--out"), scratch])
        .args(plugins.iter().flat_map(|folder| [Path::new("--plugins"), folder]))
        .stdin(Stdio::null())
        .output()?;
    Ok(output.stdout)
}
