//! One call of an aircraft's `loads`, with all that it could have changed, for `hardpoint check`.

use hardpoint_plugin_api::abi::aircraft::Loads;

use super::World;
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
