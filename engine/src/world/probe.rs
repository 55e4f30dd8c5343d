//! Examining an aircraft's code: a library's trial, and `hardpoint check`.

use std::sync::Arc;

use anyhow::Result;
use hardpoint_plugin_api::abi::aircraft::Loads;
use hardpoint_scenery::{Scenario, Scenery};

use super::{Model, Start, World};
use crate::Fault;

/// What `loads` gave the player's aircraft, and what it left behind.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// Its answer.
    pub loads: Loads,
    /// Of each state.
    pub rates: Vec<f64>,
    /// It wrote to its states or to its private state, which only `tick` may do.
    pub meddled: bool,
}

impl World {
    /// A library's trial: a few ticks in open air, a save and a restore. Gives the aircraft's title.
    pub(crate) fn try_out(model: Model) -> Result<String> {
        let speed = ("velocity/north-mps", model.description.speeds.cruise_mps);
        let start = Start::of(Scenario::OpenAir, &[("position/altitude-m", 1000.0), speed]);
        let mut world = World::start(model, Arc::new(Scenery::generated(0)), &start)?;
        world.tick()?;
        let private = &mut world.fleet.shards[0].privates[0];
        if let Some(instance) = world.fleet.model.instance() {
            let restored = instance.new_state(&instance.save(*private)?)?;
            instance.drop_state(std::mem::replace(private, restored));
        }
        world.tick()?;
        world.values().iter().for_each(|value| _ = world.get(value.id));
        world.reading_fault()?;
        Ok(world.model().description.title.clone())
    }

    /// Calls `loads` afresh.
    pub fn probe(&self) -> Result<Probe, Fault> {
        let (mut sample, private) = (self.fleet.sample(0), self.private_state()?);
        let (flight, states) = (sample.flight(&self.day), sample.states.clone());
        let mut rates = vec![0.0; states.len()];
        let loads = sample.loads(self.model(), &flight, &mut rates)?;
        let meddled = sample.states != states || self.private_state()? != private;
        Ok(Probe { loads, rates, meddled })
    }

    /// The player's private state, as its plugin saves it.
    pub fn private_state(&self) -> Result<Vec<u8>, Fault> {
        let private = self.fleet.shards[0].privates[0];
        self.model().instance().map_or(Ok(Vec::new()), |instance| instance.save(private))
    }
}
