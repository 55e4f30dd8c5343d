//! The thread that watches the plugin folders and tries what appears in them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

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
        let (mut folders, mut stalls) = (Folders::new(wake.clone()), Stalls::default());
        while let Some(scanner) = scanner.upgrade() {
            let wait = look(&mut scanner.lock().unwrap(), &mut folders, &mut stalls, &news);
            drop(scanner);
            _ = woken.recv_timeout(wait);
            woken.try_iter().for_each(drop);
        }
    });
}

/// Scans once, sends what is new, and says how long the next look can wait.
fn look(
    scanner: &mut Scanner,
    folders: &mut Folders,
    stalls: &mut Stalls,
    news: &Sender<News>,
) -> Duration {
    let changing = scanner.roots.iter().filter(|root| root.place != Place::Stock);
    changing.for_each(|root| folders.watch(&root.path));
    let (start, mut wait) = (Instant::now(), LOOK_ANYWAY);
    if scanner.scan() {
        _ = news.send(News::Entries(scanner.entries.clone()));
    } else if !stalls.is_waiting() {
        wait = (start.elapsed() * IDLE_SHARE).clamp(LOOK_ANYWAY, 10 * LOOK_ANYWAY);
    }
    for entry in stalls.newly_stalled(&scanner.entries) {
        _ = news.send(News::Stalled(entry.clone()));
    }
    wait
}

/// The system's watches. Without them, changes are only found later.
struct Folders {
    watcher: Option<RecommendedWatcher>,
    /// When each was made: one that has been removed and made again needs a new watch.
    watched: HashMap<PathBuf, Option<Option<SystemTime>>>,
}

impl Folders {
    fn new(wake: Sender<()>) -> Self {
        let on_event = move |event: notify::Result<notify::Event>| {
            // The scan's own reads must not wake it.
            if !event.is_ok_and(|event| is_only_reading(event.kind)) {
                _ = wake.send(());
            }
        };
        Folders { watcher: notify::recommended_watcher(on_event).ok(), watched: HashMap::new() }
    }

    fn watch(&mut self, root: &Path) {
        // The folder and not the file: cargo removes a library and creates it anew.
        let (folder, mode) = match root.parent() {
            Some(parent) if !root.is_dir() => (parent, RecursiveMode::NonRecursive),
            _ => (root, RecursiveMode::Recursive),
        };
        let born = folder.metadata().map(|about| about.created().ok()).ok();
        if let Some(watcher) = &mut self.watcher
            && self.watched.insert(folder.into(), born) != Some(born)
        {
            _ = watcher.watch(folder, mode);
        }
    }
}

fn is_only_reading(kind: EventKind) -> bool {
    matches!(kind, EventKind::Access(how) if how != AccessKind::Close(AccessMode::Write))
}

/// By stamp, since when each incomplete file has been as it is; none once that has been told.
#[derive(Default)]
struct Stalls(HashMap<u64, Option<Instant>>);

impl Stalls {
    fn is_waiting(&self) -> bool {
        self.0.values().any(Option::is_some)
    }

    fn newly_stalled<'a>(&mut self, entries: &'a [Entry]) -> Vec<&'a Entry> {
        let (before, mut stalled) = (std::mem::take(&mut self.0), Vec::new());
        for entry in entries.iter().filter(|it| matches!(it.problem, Some(Problem::Incomplete(_))))
        {
            let mut since = before.get(&entry.stamp).copied().unwrap_or(Some(Instant::now()));
            if since.take_if(|since| since.elapsed() >= STALLED).is_some() {
                stalled.push(entry);
            }
            self.0.insert(entry.stamp, since);
        }
        stalled
    }
}
