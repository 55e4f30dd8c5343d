//! The thread that watches the plugin folders and tries what appears in them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecursiveMode, Watcher};

use super::scan::Scanner;
use super::{Entry, Place, Problem};

/// Setting up and closing a watch takes longer than the whole of a short run.
const FIRST_LOOK: Duration = Duration::from_millis(40);
/// Finds what no watch reports: a folder that was not there yet, or a network drive.
const LOOK_ANYWAY: Duration = Duration::from_millis(500);
/// With very many plugins it looks less often, so that looking takes one part in this many.
const IDLE_SHARE: u32 = 100;
/// An incomplete file is mentioned only once it has stopped growing for this long.
const STALLED: Duration = Duration::from_secs(1);

/// What the watcher has to tell.
pub(super) enum News {
    /// All the entries, after a change.
    Entries(Vec<Entry>),
    /// A file that has stayed incomplete.
    Stalled(Entry),
}

/// Watches until the scanner is dropped.
pub(super) fn spawn(scanner: Weak<Mutex<Scanner>>, news: Sender<News>) {
    thread::spawn(move || {
        thread::sleep(FIRST_LOOK);
        let (wake, woken) = channel();
        let waker = wake.clone();
        let mut watcher = notify::recommended_watcher(
            move |event: notify::Result<notify::Event>| {
                // The scan's own reads must not wake it.
                let only_read = |kind| matches!(kind, EventKind::Access(how) if how != AccessKind::Close(AccessMode::Write));
                if !event.is_ok_and(|event| only_read(event.kind)) {
                    _ = waker.send(());
                }
            },
        );
        let mut watched: HashMap<PathBuf, _> = HashMap::new();
        let mut incomplete: HashMap<u64, Option<Instant>> = HashMap::new();
        while let Some(scanner) = scanner.upgrade() {
            let mut locked = scanner.lock().unwrap();
            for root in locked.roots.iter().filter(|root| root.place != Place::Stock) {
                // The folder and not the file: cargo removes a library and creates it anew.
                let (folder, mode) = match root.path.parent() {
                    Some(parent) if !root.path.is_dir() => (parent, RecursiveMode::NonRecursive),
                    _ => (&*root.path, RecursiveMode::Recursive),
                };
                let born = folder.metadata().map(|about| about.created().ok()).ok();
                if let (Ok(watcher), true) =
                    (&mut watcher, watched.insert(folder.into(), born) != Some(born))
                {
                    _ = watcher.watch(folder, mode);
                }
            }
            let (start, mut wait) = (Instant::now(), LOOK_ANYWAY);
            if locked.scan() {
                _ = news.send(News::Entries(locked.entries.clone()));
            } else if incomplete.values().all(Option::is_none) {
                wait = (start.elapsed() * IDLE_SHARE).clamp(LOOK_ANYWAY, 10 * LOOK_ANYWAY);
            }
            let before = std::mem::take(&mut incomplete);
            for entry in
                locked.entries.iter().filter(|e| matches!(e.problem, Some(Problem::Incomplete(_))))
            {
                let mut since = before.get(&entry.stamp).copied().unwrap_or(Some(Instant::now()));
                if since.take_if(|since| since.elapsed() >= STALLED).is_some() {
                    _ = news.send(News::Stalled(entry.clone()));
                }
                incomplete.insert(entry.stamp, since);
            }
            drop(locked);
            drop(scanner);
            _ = woken.recv_timeout(wait);
            woken.try_iter().for_each(drop);
        }
    });
}
