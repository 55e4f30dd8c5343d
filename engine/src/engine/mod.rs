//! One player's flight: a world, the plugins behind it, and the journal that can bring it back.

mod again;
mod carrying;
mod checkpoint;
mod commands;
mod following;
mod history;
mod launch;
mod missions;
mod naming;
mod news;
mod objects;
mod painting;
mod recovery;
mod rescue;
mod rules;
mod saving;
mod swapping;
mod values;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

pub use again::Ghost;
use anyhow::Result;
use checkpoint::Checkpoints;
use hardpoint_plugin_api::description::Command;
use history::History;
pub use history::{Action, Taped};
pub use launch::{Interruption, Launch};
pub use naming::as_path;
pub use news::{Event, Message};
use painting::Stale;
pub use recovery::Contained;
pub use rules::Rules;
use serde::{Deserialize, Serialize};

use crate::blackbox::Panel;
use crate::drivers::{Driver, Settings};
use crate::plugins::linker;
use crate::ports::Ports;
use crate::{Catalog, Start, ValueId, Version, World};

/// The clock is read around one tick in this many, which is enough to know what ticks cost.
const TIMED_TICKS: u32 = 32;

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
    stale: Stale,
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
            stale: Stale::ALL,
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
}
