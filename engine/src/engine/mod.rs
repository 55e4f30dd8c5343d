//! One player's flight: a world, the plugins behind it, and the journal that can bring it back.

mod again;
mod carrying;
mod checkpoint;
mod commands;
mod following;
mod history;
mod missions;
mod objects;
mod painting;
mod recovery;
mod rules;
mod saving;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

pub use again::Ghost;
use anyhow::Result;
use checkpoint::Checkpoints;
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::description::Command;
use hardpoint_scenery::Scenery;
use history::History;
pub use history::{Action, Taped};
pub use recovery::{Contained, Interruption};
pub use rules::Rules;
use serde::{Deserialize, Serialize};

use crate::blackbox::Panel;
use crate::drivers::{Driver, Settings};
use crate::plugins::{Offer, linker};
use crate::ports::Ports;
use crate::{Catalog, Model, Role, Start, ValueId, ValueInfo, Version, World};

/// The clock is read around one tick in this many, which is enough to know what ticks cost.
const TIMED_TICKS: u32 = 32;

/// Something that happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Simulated time.
    pub t: f64,
    /// Such as `landed` or `plugin-loaded`.
    pub kind: String,
    /// In words.
    pub detail: String,
}

impl Event {
    /// Whether it tells of something wrong with a plugin or a start.
    pub fn is_trouble(&self) -> bool {
        [
            "model-rejected",
            "scenario-rejected",
            "plugin-rejected",
            "plugin-waiting",
            "plugin-fault",
            "not-trimmed",
            "changed",
            "command-failed",
            "process-fault",
            "port-down",
        ]
        .contains(&&*self.kind)
    }
}

/// A line that is no event: from a plugin's log, or in answer to a command.
#[derive(Clone, Debug)]
pub struct Message {
    /// In words.
    pub text: String,
    /// It is for the player, and not only for the log.
    pub shown: bool,
}

/// What to start.
#[derive(Clone)]
pub struct Launch {
    /// An id, or the path of a library or of data that is among the catalog's roots.
    pub aircraft: String,
    /// Ids of graphics drivers, the most wanted first.
    pub graphics: Vec<String>,
    /// How the flight begins. Its values may include drivers' settings.
    pub start: Start,
    /// The ground.
    pub scenery: Arc<Scenery>,
}

/// What the player has asked for, as against what is flying. It outlives a game process.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Plan {
    start: Start,
    aircraft: String,
    graphics: Vec<String>,
    /// The versions that have been in use, the latest last: those to fall back on.
    lineage: Vec<Version>,
    /// The drivers' settings that have been changed.
    settings: BTreeMap<ValueId, f64>,
    /// Values of fittings and pilots that are part of the start.
    fitted: BTreeMap<ValueId, f64>,
    /// Paths that commands have named.
    named: Vec<PathBuf>,
}

/// See the crate's page.
pub struct Engine {
    world: World,
    catalog: Catalog,
    plan: Plan,
    history: History,
    checkpoints: Checkpoints,
    drivers: Vec<Driver>,
    /// The catalog or the plan has changed since the drivers were last brought up to date.
    drivers_stale: [bool; 2],
    /// Drivers to start afresh even if their code is the same.
    reloads: Vec<String>,
    /// Keys of drivers that would not start.
    unstartable: Vec<u64>,
    settings: Settings,
    /// What has been patched into each plugin-made interface.
    exporters: BTreeMap<String, Version>,
    ports: Ports,
    requests: RefCell<Vec<String>>,
    host_commands: Vec<Command>,
    events: Vec<Event>,
    messages: Vec<Message>,
    ghost: Option<Ghost>,
    rules: Rules,
    elapsed_ticks: u64,
    tick_cost: Duration,
    /// Versions taken into use by this process, each of which leaves something behind.
    loads: usize,
}

impl Catalog {
    /// An aircraft by id, or by a path if that is what `name` is.
    pub fn aircraft(&self, name: &str) -> Result<Offer> {
        match as_path(name).filter(|_| self.shown(AIRCRAFT).all(|offer| offer.listing.id != name)) {
            Some(path) => self.named(AIRCRAFT, &path),
            None => self.find(AIRCRAFT, name),
        }
    }

    /// A fresh instance of an aircraft, for a world of the caller's own.
    pub fn model(&self, name: &str) -> Result<Model> {
        let offer = self.aircraft(name)?;
        let created = self.load(&offer).and_then(Model::create);
        created.map_err(|error| error.context(format!("cannot load {}", offer.listing.id)))
    }
}

/// The path that a name stands for, if it can only be a path. A bare word is an id, so that nothing
/// is ever loaded from the working folder by accident.
pub fn as_path(name: &str) -> Option<PathBuf> {
    let path = Path::new(name);
    let is_path = name.contains(std::path::is_separator)
        || name.starts_with('.')
        || name.contains('.') && path.is_file();
    // The last part may be a link that is replaced later, so it is not followed.
    is_path.then(|| match (path.file_name(), std::path::absolute(path)) {
        (Some(_), Ok(whole)) => whole.components().collect(),
        _ => crate::platform::real_path(path).unwrap_or(path.into()),
    })
}

impl Engine {
    fn new(world: World, catalog: Catalog, plan: Plan, checkpoints: Checkpoints) -> Self {
        Engine {
            ports: Ports::new(&catalog.store.run),
            world,
            catalog,
            plan,
            history: History::default(),
            checkpoints,
            drivers: Vec::new(),
            drivers_stale: [true; 2],
            reloads: Vec::new(),
            unstartable: Vec::new(),
            settings: Settings::new(),
            exporters: BTreeMap::new(),
            requests: RefCell::default(),
            host_commands: Vec::new(),
            events: Vec::new(),
            messages: Vec::new(),
            ghost: None,
            rules: Rules::Alone,
            elapsed_ticks: 0,
            tick_cost: Duration::ZERO,
            loads: 0,
        }
    }

    /// Moves the world on by 1/120 s. A plugin's fault is recovered from, and is no error.
    #[inline]
    pub fn tick(&mut self) -> Result<()> {
        self.poll()?;
        if self.history.is_due(self.world.day().tick) {
            self.keep_keyframe()?;
        }
        if self.ghost.is_some() {
            self.fly_ghost();
        }
        let timer = self.elapsed_ticks.is_multiple_of(TIMED_TICKS.into()).then(Instant::now);
        while let Err(fault) = self.world.tick() {
            self.recover(fault)?;
            self.poll()?;
        }
        if let Some(timer) = timer {
            self.tick_cost = timer.elapsed();
            self.history.work += self.tick_cost * TIMED_TICKS;
        }
        self.elapsed_ticks += 1;
        Panel::current().elapsed_ticks.store(self.elapsed_ticks, Relaxed);
        if self.world.has_happenings() {
            self.report_happenings();
        }
        Ok(())
    }

    /// Takes in what has changed in the plugin folders and what plugins have said. Each tick does
    /// so; call it while no ticks run.
    #[inline]
    pub fn poll(&mut self) -> Result<()> {
        while let Some(changed) = self.catalog.poll() {
            self.follow(&changed)?;
        }
        for notice in linker::take_notices() {
            match notice {
                linker::Notice::Logged(text, shown) => self.messages.push(Message { text, shown }),
                linker::Notice::Faulted(fault) => self.recover(fault)?,
            }
        }
        if !self.ports.open.is_empty() {
            self.tend_ports()?;
        }
        if self.world.is_wanting() { self.provide() } else { Ok(()) }
    }

    fn report_happenings(&mut self) {
        for (kind, detail) in self.world.take_happenings() {
            self.event(&kind, detail);
        }
    }

    /// Reports an event.
    pub fn event(&mut self, kind: &str, detail: impl Into<String>) {
        self.events.push(Event {
            t: self.world.day().time_s(),
            kind: kind.into(),
            detail: detail.into(),
        });
    }

    /// Adds a line for the log alone.
    pub fn note(&mut self, text: String) {
        self.messages.push(Message { text, shown: false });
    }

    /// Whether there are events, messages, requests or tape to take.
    #[inline]
    pub fn has_news(&self) -> bool {
        !(self.events.is_empty() && self.messages.is_empty() && self.requests.borrow().is_empty())
            || self.history.tape.as_ref().is_some_and(|tape| !tape.is_empty())
    }

    /// The events since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// The messages since the last call.
    pub fn take_messages(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.messages)
    }

    /// The command lines that plugins have queued since the last call.
    pub fn take_requests(&mut self) -> Vec<String> {
        self.requests.take()
    }

    /// The flight, to read. Changes go through the engine, so that they are journalled.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// What is on offer.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// How the present flight began.
    pub fn start(&self) -> &Start {
        &self.plan.start
    }

    /// Ticks since the program started. Unlike the world's, they never go back.
    #[inline]
    pub fn elapsed_ticks(&self) -> u64 {
        self.elapsed_ticks
    }

    /// How long a recent tick took.
    pub fn tick_cost(&self) -> Duration {
        self.tick_cost
    }

    /// A value of the player's aircraft, or a driver's setting.
    pub fn get(&self, id: ValueId) -> Option<f64> {
        self.world.get(id).or_else(|| self.settings.get(&id).map(|(_, value)| *value))
    }

    /// A value by name; NaN if there is no such value.
    pub fn value(&self, name: &str) -> f64 {
        self.get(ValueId::named(name)).unwrap_or(f64::NAN)
    }

    /// Every value.
    pub fn values(&self) -> Vec<ValueInfo> {
        // The order is the same whether the world is awake or not.
        let own =
            self.world.values().into_iter().filter(|info| !self.settings.contains_key(&info.id));
        own.chain(self.settings.values().map(|(info, _)| info.clone())).collect()
    }

    fn info(&self, id: ValueId) -> Option<ValueInfo> {
        self.world.describe(id).or_else(|| self.settings.get(&id).map(|(info, _)| info.clone()))
    }

    /// A value for people, or an error that names the nearest real one.
    pub fn describe(&self, name: &str) -> Result<ValueInfo> {
        self.info(ValueId::named(name)).ok_or_else(|| {
            let names = self.values().into_iter().map(|value| value.name);
            anyhow::anyhow!(
                "there is no value `{name}`{}",
                hardpoint_files::did_you_mean(name, names)
            )
        })
    }

    /// Sets a value.
    pub fn set(&mut self, id: ValueId, value: f64) -> Result<()> {
        self.check_value(id)?;
        let Some((info, present)) = self.settings.get_mut(&id) else {
            return self.act(Action::Set(id, value));
        };
        if info.role != Role::Setting {
            return self.set_fitted(id, value);
        }
        info.check(value)?;
        *present = value;
        self.plan.settings.insert(id, value);
        self.keep_plan()
    }
}
