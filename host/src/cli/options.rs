//! The options that several commands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result, anyhow, bail, ensure};
use clap::Args;
use hardpoint_engine::plugins::{MAIN_FILE, is_library};
use hardpoint_engine::world::MOST_AIRCRAFT;
use hardpoint_engine::{Catalog, Engine, Launch, Start, as_path};
use hardpoint_files::number;
use hardpoint_scenery::{DEFAULT_SEED, Scenario, Scenery};

use super::Game;
use crate::author::project::Project;
use crate::session::script::At;

/// What draws when no driver is named, best first.
const DEFAULT_GRAPHICS: [&str; 2] = ["solid", "wire"];

/// What flies, and where.
#[derive(Args, Clone, Debug, Default)]
pub struct Setup {
    /// An id, a library, or a folder of aircraft data [default: the scenario's, or trainer]
    #[arg(long, value_name = "ID|PATH")]
    pub aircraft: Option<String>,
    /// One more folder to load plugins from and watch (repeatable)
    #[arg(long, value_name = "DIR")]
    pub plugins: Vec<PathBuf>,
    /// An imported scenery folder
    #[arg(long, value_name = "DIR")]
    pub scenery: Option<PathBuf>,
    /// The airfield to start at
    #[arg(long, value_name = "IDENT")]
    pub airport: Option<String>,
    /// Part of the starting state (repeatable); `hardpoint values` lists the names
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    pub sets: Vec<(String, f64)>,
    /// Libraries or data that outrank all other plugins, as `dev`'s project does.
    #[arg(skip)]
    pub named: Vec<PathBuf>,
}

/// A flight, with or without a window.
#[derive(Args, Clone, Debug, Default)]
pub struct FlightOptions {
    /// free-flight (the default), runway, open-air, lesson, approach, targets, dogfight, strike, demo,
    /// or a scenario file
    pub scenario: Option<String>,
    #[command(flatten)]
    pub setup: Setup,
    /// The graphics driver: solid, wire, or a third party's
    #[arg(long, value_name = "ID")]
    pub graphics: Option<String>,
    /// Of turbulence and all else that is random [default: the scenario's, or 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Values against time/sim-s, such as a control history; each holds until the next row
    #[arg(long, value_name = "FILE.csv")]
    pub inputs: Option<PathBuf>,
    /// Runs a command at that simulated time (repeatable)
    #[arg(long, value_name = "'SECONDS COMMAND [ARGS]'")]
    pub at: Vec<At>,
    /// Lasts exactly this many simulated seconds
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    pub seconds: Option<f64>,
    /// Copies of the aircraft, each fully simulated
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=MOST_AIRCRAFT as i64))]
    pub count: u32,
    /// Makes `run` keep pace with the clock
    #[arg(long)]
    pub realtime: bool,
    /// Each event as a line of JSON; - is standard output
    #[arg(long, value_name = "FILE")]
    pub events: Option<PathBuf>,
    /// A column for each value
    #[arg(long, value_name = "FILE.csv")]
    pub trace: Option<PathBuf>,
    /// The time between a trace's rows [default: every tick]
    #[arg(long, value_name = "S", default_value_t = 0.0, hide_default_value = true, value_parser = seconds, requires = "trace")]
    pub every: f64,
    /// A picture of the last frame; needs no display
    #[arg(long, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
    /// Of the picture or the window [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// The most frames a second that the window draws; 0 follows the screen
    #[arg(long, value_name = "N")]
    pub max_fps: Option<u32>,
    /// A recording of the flight, for `hardpoint replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    #[command(flatten)]
    pub feeds: crate::feeds::Options,
    #[command(flatten)]
    pub net: crate::net::NetOptions,
    /// New code is told of on standard error, as trouble is.
    #[arg(skip)]
    pub tells_of_reloads: bool,
}

fn setting(text: &str) -> Result<(String, f64), String> {
    let (name, value) =
        text.rsplit_once('=').ok_or("give NAME=VALUE, as in position/altitude-m=1500")?;
    // A number that is wrong is a failed job, not wrong usage: it is refused with its value's name.
    Ok((name.trim().into(), number(value.trim()).unwrap_or(f64::NAN)))
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    number(text)
        .filter(|seconds| (0.0..1e12).contains(seconds))
        .ok_or("give a number of seconds, 0 or more")
}

pub fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=8192).contains(side));
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("give WIDTHxHEIGHT in pixels, each from 1 to 8192, as in 1280x720")
}

/// What to do with a file of another kind that was given as a scenario, going by its name.
fn misplaced(file: &str) -> Option<Error> {
    let path = Path::new(file);
    let is_aircraft = path.is_dir() || path.ends_with(MAIN_FILE) || is_library(path);
    let remedy = match &*path.extension().unwrap_or_default().to_str()?.to_lowercase() {
        "zip" => format!("an add-on is added with `hardpoint install {file}`"),
        ending if is_aircraft || ending == "dml" => "an aircraft is named with --aircraft".into(),
        "rec" => format!("a recording plays with `hardpoint replay {file}`"),
        "json" => format!("a saved flight is taken up with --at '0 load {file}'"),
        _ => return None,
    };
    Some(anyhow!("{file} is not a scenario file; {remedy}"))
}

impl Setup {
    /// The aircraft's id or path.
    pub fn aircraft(&self) -> &str {
        self.aircraft.as_deref().unwrap_or(Engine::DEFAULT_AIRCRAFT)
    }

    /// All the plugins, with the aircraft's path and any others that are `named` first.
    pub fn catalog(&self, game: &Game, named: Option<&str>) -> Result<Catalog> {
        let mut added = Vec::new();
        for folder in &self.plugins {
            ensure!(
                game.interruption.is_some() || folder.is_dir(),
                "--plugins {}: there is no such folder",
                folder.display()
            );
            added.push(hardpoint_engine::platform::real_path(folder).unwrap_or(folder.clone()));
        }
        let paths = [self.aircraft()].into_iter().chain(named).filter_map(as_path);
        let mut catalog =
            game.places.catalog(&Vec::from_iter(paths.chain(self.named.clone())), &added);
        // A bare word that is no id, but is here, was typed as a path.
        if self.named.is_empty()
            && as_path(self.aircraft()).is_none()
            && catalog.aircraft(self.aircraft()).is_err()
            && Path::new(self.aircraft()).exists()
        {
            catalog.rescan(Some(&std::path::absolute(self.aircraft())?));
            while catalog.poll().is_some() {}
        }
        Ok(catalog)
    }

    /// The same, unless the aircraft is a project: then with the library that building it makes.
    pub fn built(&self, game: &Game) -> Result<Setup> {
        let name = self.aircraft();
        if !Path::new(name).is_dir() || self.catalog(game, None)?.aircraft(name).is_ok() {
            return Ok(self.clone());
        }
        let library = Project::open(name.as_ref())?.build()?.path;
        Ok(Setup { aircraft: Some(library.to_string_lossy().into()), ..self.clone() })
    }

    pub fn scenery(&self) -> Result<Arc<Scenery>> {
        Ok(Arc::new(
            self.scenery.as_deref().map_or(Ok(Scenery::generated(DEFAULT_SEED)), Scenery::open)?,
        ))
    }

    pub fn start(&self, scenario: Scenario) -> Result<Start> {
        let mut start = Start { airport: self.airport.clone(), ..Start::of(scenario, &[]) };
        for (name, value) in &self.sets {
            ensure!(
                !value.is_nan(),
                "--set {name}: its value is not a number; write it as in 0.5, with no unit"
            );
            if let Some(other) =
                start.sets.insert(name.clone(), *value).filter(|other| other != value)
            {
                bail!("`{name}` is set to both {other} and {value}");
            }
        }
        Ok(start)
    }

    pub fn engine(&self, game: &Game, start: Start, graphics: Option<&str>) -> Result<Engine> {
        let catalog = self.catalog(game, graphics)?;
        let graphics =
            graphics.map_or(DEFAULT_GRAPHICS.map(String::from).into(), |id| vec![id.into()]);
        let aircraft = self.aircraft.as_deref().or(start.aircraft()).unwrap_or(self.aircraft());
        let is_project = Project::open(aircraft.as_ref()).is_ok_and(|it| it.tool.is_some());
        ensure!(
            !is_project || game.interruption.is_some() || catalog.aircraft(aircraft).is_ok(),
            "{aircraft} is a project, which `hardpoint dev` builds and flies"
        );
        let launch =
            Launch { aircraft: aircraft.into(), graphics, start, scenery: self.scenery()? };
        Engine::launch(catalog, launch, game.interruption.clone())
    }
}

impl FlightOptions {
    /// How many of its outputs go to standard output.
    pub fn streams_to_stdout(&self) -> usize {
        [&self.events, &self.trace, &self.record]
            .into_iter()
            .flatten()
            .filter(|path| super::output::is_stdout(path))
            .count()
            + usize::from(self.feeds.stdio)
    }

    pub fn start(&self) -> Result<Start> {
        let mut start = self.setup.start(Scenario::FreeFlight)?;
        if let Some(name) = &self.scenario {
            start = start.with_scenario(name).map_err(|error| misplaced(name).unwrap_or(error))?;
        }
        start.served = self.net.dedicated;
        Ok(Start { count: self.count as usize, seed: self.seed.unwrap_or(start.seed), ..start })
    }
}
