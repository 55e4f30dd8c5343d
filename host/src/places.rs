//! Where hardpoint keeps its files, and the stock plugins that it carries inside itself.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use hardpoint_engine::Catalog;
use hardpoint_engine::plugins::{MAIN_FILE, Place, Root, Store};
use tempfile::TempDir;

/// Each library's name, hash and bytes.
const STOCK: &[(&str, u64, &[u8])] = include!(concat!(env!("OUT_DIR"), "/stock.rs"));
/// Another release's stock plugins are removed once they are this old.
const STALE: Duration = Duration::from_secs(30 * 24 * 3600);

/// The folders of one run.
#[derive(Clone, Debug)]
pub struct Places {
    /// Shared by every run of this user's.
    pub cache: PathBuf,
    /// This run's alone, inside the cache.
    pub run: PathBuf,
    /// The executable that tries libraries.
    pub program: PathBuf,
    /// Where the user drops add-ons.
    pub user_plugins: Option<PathBuf>,
}

/// Keeps a run's folder, and removes it when dropped.
pub struct Lease {
    _lock: File,
    _run: TempDir,
    _stand_in_cache: Option<TempDir>,
}

/// The user's plugin folder.
pub fn user_plugins() -> Option<PathBuf> {
    dirs::data_dir().map(|data| data.join("hardpoint").join("plugins"))
}

/// The user's own scenario files.
pub fn missions() -> Option<PathBuf> {
    user_plugins().map(|plugins| plugins.with_file_name("missions"))
}

/// Whether a file is a scenario, by its name: TOML that is no part of an add-on.
pub fn is_scenario(path: &Path) -> bool {
    let is_called = |name| path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name));
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
        && ![MAIN_FILE, "addon.toml", "Cargo.toml"].into_iter().any(is_called)
}

/// Where logs and salvaged flights go.
pub fn logs() -> Option<PathBuf> {
    dirs::state_dir().or_else(dirs::data_local_dir).map(|state| state.join("hardpoint"))
}

impl Places {
    /// Makes ready the user's cache or, if it cannot be written, a temporary one.
    pub fn prepare() -> Result<(Places, Lease)> {
        let home = dirs::cache_dir().unwrap_or_default().join("hardpoint");
        let usual = match home.is_absolute() {
            true => Places::prepare_in(&home),
            false => Err(io::Error::other("there is no home folder")),
        };
        usual.or_else(|cause| {
            let stand_in = || {
                let cache = TempDir::with_prefix("hardpoint-")?;
                let (places, lease) = Places::prepare_in(cache.path())?;
                io::Result::Ok((places, Lease { _stand_in_cache: Some(cache), ..lease }))
            };
            let temporary = std::env::temp_dir();
            stand_in().with_context(|| {
                format!(
                    "cannot write in {} ({cause}), nor in {}",
                    home.display(),
                    temporary.display()
                )
            })
        })
    }

    /// Makes ready a cache in this folder.
    pub fn prepare_in(cache: &Path) -> io::Result<(Places, Lease)> {
        let runs = cache.join("runs");
        make_private_folder(&runs)?;
        sweep(&runs);
        let run = TempDir::with_prefix_in(format!("{}-", std::process::id()), &runs)?;
        let lock = hold(run.path())?;
        // Not in the lock itself: on Windows a shared lock forbids its own holder to write.
        fs::write(run.path().join("held"), "")?;
        let places = Places::of_run(run.path())?;
        places.unpack_stock()?;
        Ok((places, Lease { _lock: lock, _run: run, _stand_in_cache: None }))
    }

    /// Those of a run that has been made ready.
    pub fn of_run(run: &Path) -> io::Result<Places> {
        let cache = run.ancestors().nth(2).unwrap_or(run).into();
        Ok(Places {
            cache,
            run: run.into(),
            program: std::env::current_exe()?,
            user_plugins: user_plugins(),
        })
    }

    /// Where the stock plugins are unpacked. They load from there as anybody's do.
    pub fn stock(&self) -> PathBuf {
        self.cache.join("stock").join(env!("HARDPOINT_STOCK_HASH"))
    }

    fn unpack_stock(&self) -> io::Result<()> {
        let folder = self.stock();
        if !folder.is_dir() {
            let releases = fs::read_dir(self.cache.join("stock")).into_iter().flatten().flatten();
            releases
                .map(|entry| entry.path())
                .filter(|path| is_older(path, STALE))
                .for_each(|path| _ = fs::remove_dir_all(path));
            make_private_folder(&folder)?;
        }
        for &(name, hash, bytes) in STOCK {
            let path = folder.join(name);
            if Store::hash_of(&path).ok() != Some(hash) {
                _ = fs::remove_dir_all(&path);
                Store::write_whole(&path, bytes)?;
            }
        }
        Ok(())
    }

    /// The plugins at the `named` paths, in the `added` folders, in the user's folder and in stock.
    pub fn catalog(&self, named: &[PathBuf], added: &[PathBuf]) -> Catalog {
        let stock = [self.stock()];
        let groups = [
            (named, Place::Named),
            (added, Place::Added),
            (self.user_plugins.as_slice(), Place::User),
            (&stock, Place::Stock),
        ];
        let roots = groups.into_iter().flat_map(|(paths, place)| {
            paths.iter().map(move |path| Root { path: path.clone(), place })
        });
        Catalog::open(roots.collect(), self.store())
    }

    /// Where the engine keeps its files.
    pub fn store(&self) -> Store {
        Store {
            run: self.run.clone(),
            passed: self.cache.join("passed"),
            trial_program: self.program.clone(),
        }
    }
}

/// Code is loaded from the cache, so nobody else may write there. A file in the way is cache too.
fn make_private_folder(path: &Path) -> io::Result<()> {
    for part in path.ancestors().take(2).filter(|part| part.is_file()) {
        fs::remove_file(part)?;
    }
    hardpoint_engine::platform::make_private_folder(path)
}

fn is_older(path: &Path, age: Duration) -> bool {
    path.metadata()
        .and_then(|about| about.modified())
        .is_ok_and(|time| time.elapsed().is_ok_and(|found| found > age))
}

/// Keeps a run's folder from being swept away until the file is dropped.
pub fn hold(run: &Path) -> io::Result<File> {
    let lock = File::options().read(true).append(true).create(true).open(run.join("lock"))?;
    lock.lock_shared().map(|()| lock)
}

/// Removes the folders of runs that were killed.
fn sweep(runs: &Path) {
    for run in fs::read_dir(runs).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let has_begun = run.join("held").exists() || is_older(&run, Duration::from_secs(60));
        if has_begun && !File::open(run.join("lock")).is_ok_and(|lock| lock.try_lock().is_err()) {
            _ = fs::remove_dir_all(run);
        }
    }
}
