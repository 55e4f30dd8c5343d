//! `hardpoint dev`: a flight, and a process beside it that builds the project at each save.
//!
//! The engine's own watcher reloads the library. Each game process starts a builder of its own, which
//! ends, with all that it started, when the pipe from that process closes, however it does.

mod builder;
mod handling;
mod sources;
mod work;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
pub use builder::{BuilderOptions, serve};
use hardpoint_engine::blackbox::Panel;
use hardpoint_engine::plugins::{MAIN_FILE, Store};
use serde::{Deserialize, Serialize};
use work::Work;

use super::project::Project;
use crate::cli::{self, FlightOptions, Game, output};
use crate::session::mail;
use crate::window;

const BUILD_FAILED: &str = "build-failed";

#[derive(clap::Args)]
pub struct Options {
    /// A project in Rust or C, or a folder of aircraft data
    dir: PathBuf,
    #[command(flatten)]
    pub flight: FlightOptions,
}

/// What the builder tells the game process, as lines of JSON.
#[derive(Serialize, Deserialize)]
enum News {
    /// The library, and how long it took; or the folder of data, which takes no time.
    Ready(PathBuf, Option<Duration>),
    /// Its kind and its detail.
    Event(String, String),
}

pub fn run(Options { dir, flight }: &Options, game: &Game) -> Result<u8> {
    let note = game.places.run.join("dev-work");
    let earlier = fs::read(&note).ok().map(|bytes| serde_json::from_slice(&bytes)).transpose()?;
    if earlier.is_none() {
        // Mistakes in the command line must not wait for a build.
        flight.start()?;
        let project = Project::open(dir)?;
        ensure!(
            project.tool.is_some() || holds_aircraft(&project.folder, flight, game),
            "{} holds no Cargo.toml, Makefile or {MAIN_FILE}; `hardpoint new DIR` makes a project",
            dir.display()
        );
    }
    let (_builder, news) = Builder::start(dir, flight, game)?;
    let resumed = earlier.is_some();
    let work: Work = match earlier {
        Some(work) => work,
        None => match first_good_build(&news, flight, game)? {
            Some(work) => work,
            None => bail!("it was stopped before any version could fly"),
        },
    };
    Store::write_whole(&note, &serde_json::to_vec(&work)?)?;

    let flight = work.flown_in(flight);
    if let Some(line) = work.entrance.clone().filter(|_| !resumed) {
        mail::post(move |engine| {
            if let Err(error) = engine.command(&line) {
                engine.event("command-failed", format!("{error:#}"));
            }
        });
    }
    let desktop = window::connect("").ok();
    if !resumed {
        work.advise_on_ports(&flight);
        if desktop.is_none() {
            work.advise_on_no_window();
        }
    }
    thread::spawn(move || pass_on(&news, work, &note, resumed));
    match desktop {
        Some(desktop) => window::show(desktop, &flight, game, None),
        None => cli::run_headless(&FlightOptions { realtime: true, ..flight }, game),
    }
}

fn holds_aircraft(folder: &Path, flight: &FlightOptions, game: &Game) -> bool {
    let catalog = game.places.catalog(&[folder.into()], &flight.setup.plugins);
    catalog.offers().iter().any(|offer| offer.path == folder)
}

/// Waits until there is something that can fly, unless the user gives up first.
fn first_good_build(
    news: &Receiver<News>,
    flight: &FlightOptions,
    game: &Game,
) -> Result<Option<Work>> {
    while Panel::current().stop.load(Relaxed) == 0 {
        match news.recv_timeout(Duration::from_millis(50)) {
            Ok(News::Ready(path, _)) => match Work::at(path, flight, game) {
                Ok(work) => return Ok(Some(work)),
                Err(error) => output::tell(&format!("error: {error:#}")),
            },
            Ok(News::Event(kind, _)) if kind == BUILD_FAILED => {}
            Ok(News::Event(..)) | Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => bail!("its builder has ended"),
        }
        output::tell("The flight starts when you save a version that works. Ctrl-C gives up.");
    }
    Ok(None)
}

/// Turns the builder's news into the flight's events.
fn pass_on(news: &Receiver<News>, mut work: Work, note: &Path, mut catching_up: bool) {
    for news in news {
        match news {
            News::Ready(path, took) => {
                if let Some(took) = took.filter(|_| !catching_up) {
                    let detail = format!("in {:.2} s", took.as_secs_f64());
                    mail::post(move |engine| engine.event("built", detail));
                }
                // The package has been renamed, or the target folder moved.
                if path != work.path {
                    work.path.clone_from(&path);
                    _ = serde_json::to_vec(&work).map(|bytes| Store::write_whole(note, &bytes));
                    mail::post(move |engine| engine.catalog().rescan(Some(&path)));
                }
            }
            News::Event(kind, detail) => mail::post(move |engine| engine.event(&kind, detail)),
        }
        catching_up = false;
    }
}

struct Builder(Child);

impl Builder {
    fn start(dir: &Path, flight: &FlightOptions, game: &Game) -> Result<(Builder, Receiver<News>)> {
        let mut command = Command::new(&game.places.program);
        command.arg("dev-builder").args([&std::path::absolute(dir)?, &game.places.run]);
        command.arg("--").args(&flight.setup.plugins).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().context("cannot start the builder")?;
        let (lines, (sender, news)) =
            (BufReader::new(child.stdout.take().expect("piped")), channel());
        thread::spawn(move || {
            let lines = lines.lines().map_while(Result::ok);
            lines
                .flat_map(|line| serde_json::from_str(&line))
                .try_for_each(|news| sender.send(news))
        });
        Ok((Builder(child), news))
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        // This closes its standard input first.
        _ = self.0.wait();
    }
}
