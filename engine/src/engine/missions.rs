//! Starting another flight, and speaking to the director.

use anyhow::{Context, Result};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_scenery::Mission;

use super::commands::unquoted;
use super::history::Earlier;
use super::{Action, Engine};
use crate::mission::{Cue, MOST_DRONES};
use crate::plugins::Code;
use crate::{Fault, Start, ValueId, World};

/// The values of a start that may ask too much of another aircraft than the one that they were set for.
const DEMANDS: [&str; 4] = ["air/", "velocity/", "fuel/", "mass/"];
/// Those that another scenario keeps.
const WEATHER: [&str; 3] = ["wind/", "weather/", "time/"];

fn is_under(name: &str, groups: &[&str]) -> bool {
    groups.iter().any(|group| name.starts_with(group))
}

impl Engine {
    /// Starts a new flight: of the aircraft that `aircraft` names, or else of this one.
    pub fn begin(&mut self, aircraft: Option<&str>, mut start: Start) -> Result<()> {
        self.check_command("restart")?;
        let before = self.world.model().version.clone();
        let vetted = start.vet(&self.catalog, self.world.scenery(), aircraft.unwrap_or(&before.id));
        vetted.map_err(|error| self.contain(error))?;
        let code = match aircraft {
            Some(name) => self.offer(AIRCRAFT, name).and_then(|offer| self.catalog.load(&offer))?,
            None => self.catalog.load_version(&before)?,
        };
        let world = self.new_world(code, &mut start).map_err(|error| self.contain(error))?;
        let id = world.model().version.id.clone();
        if aircraft.is_some() {
            self.plan.aircraft.clone_from(&id);
        }
        self.plan.start = start;
        self.jump(world, Earlier::Forgotten)?;
        self.event("started", format!("{id}, {}", self.plan.start.name()));
        self.set_fitted_start()
    }

    /// What was set for the first aircraft may mean nothing to this one, and is then taken out of
    /// `start`; or it may be too much for this one, and is then left out this once.
    fn new_world(&self, code: Code, start: &mut Start) -> Result<World> {
        let (model, scenery) = (self.create(code.clone())?, self.world.scenery());
        start.sets.retain(|name, _| {
            let id = ValueId::named(name);
            id.is_standard() || model.own(id).is_some()
        });
        match World::start(model, scenery.clone(), start) {
            Err(error) if !error.is::<Fault>() => {
                let mut modest = start.clone();
                modest.sets.retain(|name, _| !is_under(name, &DEMANDS));
                World::start(self.create(code)?, scenery.clone(), &modest)
            }
            started => started,
        }
    }

    pub(super) fn scenario(&mut self, name: &str) -> Result<()> {
        let mut start = self.plan.start.clone().with_scenario(unquoted(name))?;
        start.sets.retain(|name, _| is_under(name, &WEATHER));
        self.begin_as_written(start)
    }

    /// Starts a flight in the aircraft that its file asks for, or else in this one.
    fn begin_as_written(&mut self, start: Start) -> Result<()> {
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
