//! Notices when a project's sources are saved, and not when a build or a flight writes beside them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, SystemTime};

use hardpoint_engine::plugins::is_library;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::author::contents::{file_name, is_litter};
use crate::author::project::Project;

/// At the top of a project, where traces and pictures land too, only these count.
const SOURCES: [&str; 10] = ["", "rs", "toml", "c", "h", "cc", "cpp", "hpp", "mk", "wgsl"];
const PRODUCTS: [&str; 6] = ["o", "d", "a", "obj", "zip", "swp"];
const MOST_DEPTH: usize = 12;
/// An editor saves in several steps.
const SETTLE: Duration = Duration::from_millis(4);
/// Finds what no watch reports, as on a network drive.
const LOOK_ANYWAY: Duration = Duration::from_millis(500);

type Stamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

pub struct Sources {
    roots: Vec<PathBuf>,
    is_data: bool,
    stamps: Stamps,
    watcher: Option<RecommendedWatcher>,
    woken: Receiver<()>,
}

impl Sources {
    pub fn of(project: &Project) -> Self {
        let (wake, woken) = channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| matches!(event.kind, EventKind::Access(_))) {
                _ = wake.send(());
            }
        });
        let (is_data, watcher) = (project.tool.is_none(), watcher.ok());
        let mut sources =
            Sources { roots: Vec::new(), is_data, stamps: Stamps::new(), watcher, woken };
        sources.add(vec![project.folder.clone()]);
        sources
    }

    /// Watches these folders too.
    pub fn add(&mut self, folders: Vec<PathBuf>) {
        for folder in folders {
            if !self.roots.iter().any(|root| folder.starts_with(root)) {
                let mut stamps = Stamps::new();
                self.walk(&folder, 0, &mut stamps);
                self.stamps.extend(stamps);
                self.roots.push(folder);
            }
        }
    }

    /// Since the last call.
    pub fn have_changed(&mut self) -> bool {
        let mut stamps = Stamps::new();
        self.roots.clone().iter().for_each(|root| self.walk(root, 0, &mut stamps));
        std::mem::replace(&mut self.stamps, stamps) != self.stamps
    }

    pub fn wait_for_a_change(&mut self) {
        while !self.have_changed() {
            _ = self.woken.recv_timeout(LOOK_ANYWAY);
            std::thread::sleep(SETTLE);
            self.woken.try_iter().for_each(drop);
        }
    }

    /// Each folder has a watch of its own, so that cargo's thousands of files have none.
    fn walk(&mut self, folder: &Path, depth: usize, stamps: &mut Stamps) {
        if let Some(watcher) = &mut self.watcher {
            _ = watcher.watch(folder, RecursiveMode::NonRecursive);
        }
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        for path in paths.filter(|path| !is_litter(&file_name(path))) {
            let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            let is_source = match depth {
                0 => SOURCES.contains(&&*extension) || self.is_data && extension == "dml",
                _ => !PRODUCTS.contains(&&*extension) && !is_library(&path),
            };
            let Ok(about) = fs::metadata(&path) else { continue };
            if about.is_dir() && depth < MOST_DEPTH && !is_build_folder(&path) {
                self.walk(&path, depth + 1, stamps);
            } else if about.is_file() && is_source {
                stamps.insert(path, (about.len(), about.modified().ok()));
            }
        }
    }
}

/// Whether it is where cargo builds. A module may be called `target` too.
fn is_build_folder(path: &Path) -> bool {
    let is_cargos = path.ends_with("target") && path.with_file_name("Cargo.toml").exists();
    is_cargos || path.join("CACHEDIR.TAG").exists()
}
