//! The commands that start scenarios and speak to the director.

use anyhow::{Context, Result};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_scenery::Mission;

use super::{Action, Engine};
use crate::Start;
use crate::mission::{Cue, MOST_DRONES};

impl Engine {
    /// Starts a flight in the aircraft that its file asks for, or else in this one.
    pub(super) fn begin_as_written(&mut self, start: Start) -> Result<()> {
        let aircraft = start.aircraft().map(String::from);
        self.begin(aircraft.as_deref(), start)
    }

    /// Starts a scenario with nothing kept of how this flight began.
    pub fn begin_afresh(&mut self, name: &str) -> Result<()> {
        self.begin_as_written(Start::named(name)?)
    }

    /// Starts the scenario file again as it is now. What the user has overridden stays so.
    pub fn reload_mission(&mut self) -> Result<()> {
        let (old, flown) = (self.plan.start.clone(), &self.world.model().version.id);
        let was = old.mission.as_deref().context("this flight has no scenario file")?;
        let mission = Mission::read(&was.path().context("this is a stock mission")?)?;
        if mission != *was {
            let keeps_seed = old.seed != Start::default().with_mission(was.clone()).seed;
            let keeps_aircraft = old.aircraft().unwrap_or(Engine::DEFAULT_AIRCRAFT) != flown;
            let mut start = old.clone().with_mission(mission);
            start.seed = if keeps_seed { old.seed } else { start.seed };
            if keeps_aircraft { self.begin(None, start) } else { self.begin_as_written(start) }?;
        }
        self.event("scenario-loaded", old.name());
        Ok(())
    }

    /// Whether a scenario file names only what is here.
    pub fn check_mission(&self, mission: &Mission) -> Result<()> {
        let start = Start::default().with_mission(mission.clone());
        let flown = start.aircraft().unwrap_or(&self.world.model().version.id);
        start.vet(&self.catalog, self.world.scenery(), flown)
    }

    pub(super) fn drones_command(&mut self, arguments: &str, killers: bool) -> Result<()> {
        let (count, id) = arguments.split_once(char::is_whitespace).unwrap_or((arguments, ""));
        let count = count.parse().ok().filter(|count| *count <= MOST_DRONES);
        let count = count.with_context(|| format!("give a count from 0 to {MOST_DRONES}"))?;
        let id = if id.is_empty() { &self.world.model().version.id } else { id.trim() };
        let aircraft = self.catalog.find(AIRCRAFT, id)?.listing.id;
        self.act(Action::Cue(Cue::Drones { aircraft, killers, count }))
    }
}
