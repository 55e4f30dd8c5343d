//! The thin process that starts the game process, and starts another when a plugin kills it.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hardpoint_engine::blackbox::Panel;
use hardpoint_engine::{Engine, Interruption, platform, watchdog};

use crate::places::{self, Places};

/// The first argument of a game process; the run's folder follows it.
pub const GAME_FLAG: &str = "--game-process";
/// A game process that ends so asks for a fresh one to take over.
pub const RENEW: u8 = 75;
/// As a shell reports a program that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;
/// Faults with no new culprit are retried this often at one tick, and this often in a minute.
const RETRIES_AT_A_TICK: usize = 3;
const RETRIES_A_MINUTE: usize = 30;

/// The faults so far.
#[derive(Default)]
struct Faults {
    culprits: Vec<u64>,
    /// When each came that had no new culprit, and at which tick.
    unexplained: Vec<(Instant, u64)>,
}

impl Faults {
    /// Counts one, and says whether another game process is worth starting.
    fn allow_retry(&mut self, culprit: Option<u64>, tick: u64) -> bool {
        if let Some(culprit) = culprit.filter(|culprit| !self.culprits.contains(culprit)) {
            self.culprits.push(culprit);
            return true;
        }
        let unexplained = &mut self.unexplained;
        unexplained
            .retain(|(when, then)| *then == tick || when.elapsed() < Duration::from_secs(60));
        unexplained.push((Instant::now(), tick));
        unexplained.iter().filter(|(_, then)| *then == tick).count() <= RETRIES_AT_A_TICK
            && unexplained.len() <= RETRIES_A_MINUTE
    }
}

/// Runs this command line in game processes until one ends on purpose, and gives its exit status.
/// Only a flight is `resumable`; for any other command a crash is the end.
pub fn supervise(arguments: &[OsString], resumable: bool) -> Result<u8> {
    let (places, _lease) = Places::prepare()?;
    let panel = Arc::new(Panel::open(&places.run.join("panel"))?);
    let asked = panel.clone();
    ctrlc::set_handler(move || _ = asked.stop.fetch_add(Panel::USERS_STOP, SeqCst))?;
    let mut faults = Faults::default();
    loop {
        panel.clear();
        let ending = watchdog::watch(&mut start_game(&places, arguments)?, &panel)?;
        let interruption = match panel.farewell.load(SeqCst).checked_sub(1).map(|code| code as u8) {
            Some(RENEW) => Interruption::default(),
            Some(code) => return Ok(code),
            None if panel.stop.load(SeqCst) > 0 => return Ok(INTERRUPTED),
            None => Interruption { culprit: ending.culprit, cause: ending.cause() },
        };
        let Interruption { culprit, cause } = &interruption;
        let who = || culprit.map_or("the game process".into(), |it| places.store().name_of(it));
        ensure!(resumable, "{} {cause}", who());
        ensure!(
            cause.is_empty() || faults.allow_retry(*culprit, panel.elapsed_ticks.load(SeqCst)),
            "{} {cause} again and again; {}",
            who(),
            salvage(&places.run)
        );
        fs::write(places.run.join("interruption"), serde_json::to_vec(&interruption)?)?;
    }
}

fn start_game(places: &Places, arguments: &[OsString]) -> Result<Child> {
    let mut game = Command::new(&places.program);
    // Without this folder, Mesa's search for a Wayland display prints errors that mean nothing.
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        game.env("XDG_RUNTIME_DIR", &places.run);
    }
    let child = game.arg(GAME_FLAG).arg(&places.run).args(arguments).spawn();
    child.with_context(|| format!("cannot start {}", places.program.display()))
}

/// Saves the flight, and says where.
fn salvage(run: &Path) -> String {
    let save = || -> Result<String> {
        let folder = places::logs().context("there is no home folder")?;
        fs::create_dir_all(&folder)?;
        let path = folder.join(format!("salvaged-{}.json", std::process::id()));
        Ok(match Engine::salvage(run, &path)? {
            true => {
                format!("the flight is saved: take it up with --at '0 load {}'", path.display())
            }
            false => "the flight had not begun".into(),
        })
    };
    save().unwrap_or_else(|error| format!("the flight could not be saved: {error:#}"))
}

/// Makes this a game process of the run in that folder, and says why the last one ended, if one did.
pub fn become_game(run: &Path, winds_up: bool) -> Result<Option<Interruption>> {
    // It may have to finish its files after the supervisor has gone.
    std::mem::forget(places::hold(run)?);
    Panel::open(&run.join("panel"))?.adopt();
    platform::blame_crashes();
    let ask_to_stop = || _ = Panel::current().stop.fetch_or(1, SeqCst);
    platform::end_with_parent(ask_to_stop);
    if winds_up {
        ctrlc::set_handler(ask_to_stop)?;
    }
    let interruption = fs::read(run.join("interruption")).ok();
    Ok(interruption.map(|bytes| serde_json::from_slice(&bytes)).transpose()?)
}

/// Ends a game process on purpose.
pub fn leave(code: u8) -> ! {
    Panel::current().farewell.store(u64::from(code) + 1, SeqCst);
    platform::exit_now(code.into())
}
