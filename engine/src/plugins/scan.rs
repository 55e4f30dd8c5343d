//! Looking through the plugin folders. A file is examined again only when its stamp changes.

use std::collections::HashMap;
use std::env::consts::{ARCH, OS};
use std::fs::{self, Metadata};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::folder::{self, MAIN_FILE};
use super::version::file_name;
use super::{Listing, Manifest, Store, trial, wholeness};

const MOST_LIBRARY_BYTES: u64 = 1 << 30;

/// Where a plugin is. When ids collide, the earlier place wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// A path that the user named.
    Named,
    /// A `--plugins` folder.
    Added,
    /// The user's plugin folder.
    User,
    /// What comes with hardpoint.
    Stock,
}

/// A folder of plugins or, if its place is [`Place::Named`], one library or data aircraft.
#[derive(Clone, Debug, PartialEq)]
pub struct Root {
    /// It need not exist yet.
    pub path: PathBuf,
    /// Its rank.
    pub place: Place,
}

/// Why a file is not in use.
#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    /// It may still be being written.
    Incomplete(String),
    /// It will not do.
    Refused(String),
}

impl Problem {
    /// In words.
    pub fn why(&self) -> &str {
        let (Problem::Incomplete(why) | Problem::Refused(why)) = self;
        why
    }
}

/// What is at a path.
#[derive(Clone, Debug)]
pub enum Found {
    /// A library that has passed its trial.
    Library {
        /// Of its bytes.
        hash: u64,
        /// What it offers.
        manifest: Arc<Manifest>,
    },
    /// Files that may be a data aircraft; these are their extensions, and `aircraft.toml` if it is one of them.
    Data(Vec<String>),
    /// Nothing usable yet.
    Nothing,
}

/// One library or data folder.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Where it is.
    pub path: PathBuf,
    /// Its rank.
    pub place: Place,
    /// Changes whenever it may have been written.
    pub stamp: u64,
    /// Changes only when it has been. A library's stamp also moves when it loses another link, as it
    /// does when cargo begins the next build.
    pub edition: u64,
    /// While there is a problem, this is what was there before.
    pub found: Found,
    /// What is wrong with it now.
    pub problem: Option<Problem>,
}

/// The folder of an add-on that holds its libraries for this computer.
pub fn platform_folder() -> PathBuf {
    Path::new("lib").join(format!("{OS}-{ARCH}"))
}

/// The exports of all the libraries.
pub(super) fn listings(entries: &[Entry]) -> impl Iterator<Item = &Listing> {
    entries.iter().flat_map(|entry| match &entry.found {
        Found::Library { manifest, .. } => manifest.exports.as_slice(),
        _ => &[],
    })
}

/// The roots, and what was last found in them.
pub(super) struct Scanner {
    pub roots: Vec<Root>,
    pub store: Store,
    pub entries: Vec<Entry>,
}

impl Scanner {
    /// Brings the entries up to date, and says whether any changed.
    pub fn scan(&mut self) -> bool {
        let extensions = folder::extensions(&self.entries);
        let changed = self.scan_for(&extensions);
        // A reader that has come or gone changes which files count.
        if changed && folder::extensions(&self.entries) != extensions {
            self.scan_for(&folder::extensions(&self.entries));
        }
        changed
    }

    fn scan_for(&mut self, extensions: &[String]) -> bool {
        let mut seen = Vec::new();
        self.roots.iter().for_each(|root| survey(root, extensions, &mut seen));
        let mut paths = std::collections::HashSet::new();
        seen.retain(|entry| paths.insert(entry.path.clone()));
        let same =
            |a: &Entry, b: &Entry| (&a.path, a.stamp, a.place) == (&b.path, b.stamp, b.place);
        if seen.len() == self.entries.len()
            && seen.iter().zip(&self.entries).all(|(a, b)| same(a, b))
        {
            return false;
        }
        let known: HashMap<_, _> = self.entries.iter().map(|entry| (&entry.path, entry)).collect();
        let mut fresh = Vec::new();
        for entry in seen.iter_mut().filter(|entry| matches!(entry.found, Found::Nothing)) {
            let before = known.get(&entry.path);
            entry.found = before.map_or(Found::Nothing, |before| before.found.clone());
            match before.filter(|before| before.stamp == entry.stamp) {
                Some(before) => {
                    (entry.edition, entry.problem) = (before.edition, before.problem.clone());
                }
                None => fresh.push(entry),
            }
        }
        let examine = |entry: &mut Entry| {
            let before = known.get(&entry.path).copied();
            match examine(entry, before, &self.store) {
                Ok(found) => entry.found = found,
                Err(problem) => entry.problem = Some(problem),
            }
        };
        if fresh.len() > 1 {
            fresh.into_par_iter().for_each(examine);
        } else {
            fresh.into_iter().for_each(examine);
        }
        self.entries = seen;
        true
    }
}

/// Whether it is named as a shared library of any system is.
pub fn is_library(path: &Path) -> bool {
    folder::extension(&path.to_string_lossy())
        .is_some_and(|e| [".so", ".dll", ".dylib"].contains(&&*e))
}

fn ends_in(path: &Path, extension: &str) -> bool {
    folder::extension(&path.to_string_lossy()).is_some_and(|it| it == extension)
}

/// The add-on's own folder. Unpacking `kite-1.0.zip` often gives `kite-1.0/kite`; a folder of any
/// other name, such as `disabled`, keeps what is in it out of use.
fn unwrapped(folder: PathBuf, extensions: &[String]) -> PathBuf {
    let (mut folders, files): (Vec<_>, Vec<_>) =
        children(&folder).into_iter().partition(|it| it.is_dir());
    folders.retain(|it| !it.ends_with("__MACOSX"));
    let counts = |file: &PathBuf| is_library(file) || extensions.iter().any(|it| ends_in(file, it));
    let name = |path: &Path| file_name(path).to_lowercase();
    match &folders[..] {
        [only]
            if !only.ends_with("lib")
                && name(&folder).starts_with(&name(only))
                && !files.iter().any(counts) =>
        {
            only.clone()
        }
        _ => folder,
    }
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut paths: Vec<_> = shown.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Lists what is in a root. Libraries come out as [`Found::Nothing`], to be examined.
fn survey(root: &Root, extensions: &[String], seen: &mut Vec<Entry>) {
    let mut add = |path: &Path| seen.extend(entry(path, root.place, extensions));
    if root.place == Place::Named {
        return add(&root.path);
    }
    let is_aircraft = root.path.join(MAIN_FILE).is_file();
    if is_aircraft {
        add(&root.path);
    }
    // Below the top of a folder that cargo builds in are only the makings of what is at the top.
    let is_cargos = root.path.join(".cargo-lock").exists();
    let is_users = root.place == Place::User;
    for child in children(&root.path) {
        if child.is_dir() && !is_cargos {
            let child = if is_users { unwrapped(child, extensions) } else { child };
            add(&child);
            let inside =
                children(&child).into_iter().chain(children(&child.join(platform_folder())));
            inside.filter(|path| is_library(path)).for_each(|path| add(&path));
        } else if is_library(&child)
            || ends_in(&child, ".dml") && !is_aircraft
            || ends_in(&child, ".zip") && is_users && !child.with_extension("").exists()
        {
            add(&child);
        }
    }
}

fn entry(path: &Path, place: Place, extensions: &[String]) -> Option<Entry> {
    let about = fs::metadata(path).ok()?;
    let name = path.file_name()?.to_string_lossy();
    let library =
        about.is_file() && (is_library(path) || name.contains(".so.") || !name.contains('.'));
    let files = if about.is_dir() || folder::extent(path) != path {
        folder::list(folder::extent(path), extensions)
    } else {
        vec![(name.into_owned(), about)]
    };
    let mut stamp = DefaultHasher::new();
    files.iter().for_each(|(name, about)| (name, stamp_of(about)).hash(&mut stamp));
    let mut entry = Entry {
        path: path.into(),
        place,
        stamp: stamp.finish(),
        edition: stamp.finish(),
        found: Found::Nothing,
        problem: None,
    };
    if !library {
        let on_top = || files.iter().filter(|(name, _)| !name.contains('/'));
        let is_main = |name: &str| name.eq_ignore_ascii_case(MAIN_FILE);
        let form = |name: &str| {
            if is_main(name) { Some(MAIN_FILE.into()) } else { folder::extension(name) }
        };
        entry.found = Found::Data(on_top().filter_map(|(name, _)| form(name)).collect());
        // An editor empties a file before it writes it.
        let empty = on_top().any(|(name, about)| is_main(name) && about.len() == 0);
        entry.problem = empty.then(|| Problem::Incomplete(format!("{MAIN_FILE} is empty")));
        if ends_in(path, ".zip") && path.is_file() {
            let remedy = "it is a zip: add it with `hardpoint install`, or unpack it";
            entry.problem = Some(Problem::Refused(remedy.into()));
        }
    }
    Some(entry)
}

fn stamp_of(about: &Metadata) -> impl Hash {
    (about.len(), about.modified().ok(), crate::platform::identity(about))
}

/// Gives a library its edition, and tries it unless it is the one that was there `before`.
fn examine(file: &mut Entry, before: Option<&Entry>, store: &Store) -> Result<Found, Problem> {
    let Entry { ref path, place, stamp, .. } = *file;
    let refused = |error: anyhow::Error| Problem::Refused(format!("{error:#}"));
    let unreadable = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => Problem::Incomplete("it was removed".into()),
        _ => Problem::Refused(format!("it cannot be read: {error}")),
    };
    let about = path.metadata().map_err(unreadable)?;
    if about.len() > MOST_LIBRARY_BYTES {
        return Err(Problem::Refused("it is over 1 GB".into()));
    }
    // If it changed under the reading, its new stamp will bring it round again.
    let being_written = || Problem::Incomplete("it is being written".into());
    let hash = Store::hash_of(path).map_err(unreadable)?;
    entry(path, place, &[]).filter(|now| now.stamp == stamp).ok_or_else(being_written)?;
    file.edition =
        BuildHasherDefault::<DefaultHasher>::new().hash_one((hash, about.modified().ok()));
    if let Some(before) = before.filter(|before| before.edition == file.edition) {
        return before.problem.clone().map_or(Ok(before.found.clone()), Err);
    }
    if let Some(manifest) = store.passed_manifest(hash) {
        return Ok(Found::Library { hash, manifest: Arc::new(manifest) });
    }
    let bytes = fs::read(path).map_err(unreadable)?;
    if xxh3_64(&bytes) != hash {
        return Err(being_written());
    }
    wholeness::check(&bytes)?;
    store.keep_library(hash, &bytes).map_err(refused)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let manifest = trial::run(store, hash, &name).map_err(refused)?;
    store.remember_pass(hash, &manifest);
    Ok(Found::Library { hash, manifest: Arc::new(manifest) })
}
