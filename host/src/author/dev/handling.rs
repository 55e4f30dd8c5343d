//! Flight-tests each new version of an aircraft, in a process of its own, and says what changed.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Sender, channel};
use std::thread;
use std::time::Duration;

use serde::Deserialize;

use super::News;
use crate::cli::output;
use crate::flight_test::{Reading, changes};

/// The reload has the processor to itself.
const HEAD_START: Duration = Duration::from_millis(150);
/// As many changes as a pilot can take in.
const SHOWN: usize = 6;

#[derive(Deserialize)]
struct Report {
    readings: Vec<Reading>,
}

/// Send it the path of each version. Those that come while it is busy give way to the newest.
pub fn spawn(scratch: PathBuf, plugins: Vec<PathBuf>) -> Sender<PathBuf> {
    let (sender, paths) = channel::<PathBuf>();
    thread::spawn(move || {
        let mut before: Option<Report> = None;
        while let Ok(path) = paths.recv() {
            // The first version must be read before its author can replace it.
            before.iter().for_each(|_| thread::sleep(HEAD_START));
            let path = paths.try_iter().last().unwrap_or(path);
            let Some(now) = test(&path, &scratch, &plugins) else { continue };
            let changes = before.map(|before| changes(&before.readings, &now.readings));
            let (kind, mut phrases) = match changes {
                None => ("flight-tested", vec!["each save will show what it changes".into()]),
                Some(none) if none.is_empty() => {
                    ("flight-tested", vec!["no figure has changed".into()])
                }
                Some(changes) => ("handling-changed", changes),
            };
            output::tell(&format!(
                "{kind}: {}",
                phrases.join(
                    "
  "
                )
            ));
            if phrases.len() > SHOWN {
                let more = phrases.drain(SHOWN..).count();
                phrases.push(format!("and {more} more on the terminal"));
            }
            _ = output::json(&News::Event(kind.into(), phrases.join(", ")));
            before = Some(now);
        }
    });
    sender
}

/// None if it is no aircraft, or a broken one, of which the flight itself tells.
fn test(path: &Path, scratch: &Path, plugins: &[PathBuf]) -> Option<Report> {
    let output = Command::new(std::env::current_exe().ok()?)
        .args(["flight-test", "--json", "--aircraft"])
        .args([path, Path::new("--out"), scratch])
        .args(plugins.iter().flat_map(|folder| [Path::new("--plugins"), folder]))
        .stdin(Stdio::null())
        .output();
    serde_json::from_slice(&output.ok()?.stdout).ok()
}
