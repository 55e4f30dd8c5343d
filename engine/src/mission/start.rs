//! From a scenario's name to the first instant of its flight.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Error, Result};
use hardpoint_plugin_api::abi::object::PLAYER;
use hardpoint_scenery::{Airfield, Mission, Scenario};

use super::{Run, placing, team};
use crate::objects::Effect;
use crate::{Model, Start, ValueId, World};

/// Values that say the same thing in different ways. The user's one displaces all of the file's.
const RIVALS: [&[&str]; 2] = [
    &["position/altitude-m", "position/height-m"],
    &[
        "air/true-speed-mps",
        "air/calibrated-speed-mps",
        "air/mach",
        "velocity/north-mps",
        "velocity/east-mps",
    ],
];

impl Start {
    /// Of a stock scenario, or of the scenario file at a path.
    pub fn named(name: &str) -> Result<Start> {
        Start::default().with_scenario(name)
    }

    /// This start, of another scenario.
    pub fn with_scenario(self, name: &str) -> Result<Start> {
        Ok(match Mission::named(name).map_err(Error::msg)? {
            Some(mission) => self.with_mission(mission),
            None => Start { scenario: name.parse().map_err(Error::msg)?, mission: None, ..self },
        })
    }

    /// This start, of a scenario file.
    pub fn with_mission(self, mission: Mission) -> Start {
        Start {
            scenario: mission.player.start.unwrap_or(Scenario::FreeFlight),
            seed: mission.seed.map_or(self.seed, |seed| seed.0.into()),
            mission: Some(Arc::new(mission)),
            ..self
        }
    }

    /// What starts it: a stock name, or a path.
    pub fn name(&self) -> &str {
        self.mission.as_ref().map_or(self.scenario.name(), |mission| mission.name())
    }

    /// The id of the aircraft that its file asks for.
    pub fn aircraft(&self) -> Option<&str> {
        Some(self.mission.as_ref()?.player.aircraft.as_ref()?.get_ref())
    }

    /// The airfield that the user or the file names.
    pub(crate) fn airfield(&self) -> Option<&str> {
        let written = || Some(self.mission.as_ref()?.airfield.as_ref()?.get_ref().as_str());
        self.airport.as_deref().or_else(written)
    }

    /// With its file's values under the user's own, as far as a world that sleeps has them.
    pub(crate) fn with_file_values(&self, airfield: &Airfield, model: &Model) -> Cow<'_, Start> {
        let mut start = Cow::Borrowed(self);
        for (name, value) in self.mission.iter().flat_map(|mission| mission.sets(airfield)) {
            let name = name.into_inner();
            let mut rivals = RIVALS.into_iter().filter(|it| it.contains(&&*name)).flatten();
            if model.has(&name) && !rivals.any(|rival| self.sets.contains_key(*rival)) {
                start.to_mut().sets.entry(name).or_insert(value);
            }
        }
        start
    }
}

impl Model {
    fn has(&self, name: &str) -> bool {
        let id = ValueId::named(name);
        id.is_standard() || self.own(id).is_some()
    }
}

impl World {
    /// Sets the director going, in a world that has just been made.
    pub(crate) fn open_scenario(&mut self, start: &Start, airfield: &Airfield) {
        let player = start.mission.as_ref().map(|mission| &mission.player);
        // With no speed, whichever aircraft the player has by then will cruise.
        let speed_mps = player.and_then(|player| player.speed).unwrap_or_default().0;
        self.director.home = Some(placing(self.player().body.pose(), speed_mps, 0));
        let Some((mission, player)) = start.mission.as_ref().zip(player) else { return };
        let index = self.scenery.airfields().position(&airfield.ident).unwrap_or_default();
        let mut run = Run::new(mission.clone(), index, start.served);
        if team(&player.team) != 0 {
            self.queue(Effect::Team(PLAYER, team(&player.team)));
        }
        for (name, &value) in player.set.iter().filter(|it| !self.model().has(it.0.get_ref())) {
            self.queue(Effect::Set(PLAYER, ValueId::named(name.get_ref()), value));
        }
        run.equip_player(self);
        run.forces.place_due(mission, index, self);
        self.director.run = Some(run);
    }
}
