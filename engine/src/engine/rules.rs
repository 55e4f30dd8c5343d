//! What a player may not do while others share the sky.

use anyhow::{Result, ensure};
use hardpoint_plugin_api::abi::object::{PLAYER, THING_DESTROYED, THING_ON_GROUND};
use hardpoint_plugin_api::description::Fairness;

use super::Engine;
use crate::{Role, Start, ValueId};

/// These would put another world in the place of the one that the others are in.
const SOLITARY: [&str; 5] = ["rewind", "fly-again", "load", "restart", "scenario"];
/// Of the host's own commands. A plugin says how fair its own are.
const CHEATS: [&str; 2] = ["slew", "ride"];
/// These are cheats too, but not for a server that has no player.
const CREATING: [&str; 4] = ["create", "clear", "drones", "killers"];
/// A refit is for an aircraft that is younger than this, or is on the ground and slower than this.
const NEW_S: f64 = 5.0;
const PARKED_MPS: f64 = 1.0;

/// Who the flight is shared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// Nobody, so anything goes.
    Alone,
    /// Players on other computers.
    Shared {
        /// Their host lets them slew, create things and set any value.
        cheats: bool,
        /// This is a server with no player of its own.
        dedicated: bool,
    },
}

impl Engine {
    /// Those in force.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Puts others in force.
    pub fn set_rules(&mut self, rules: Rules) {
        self.rules = rules;
    }

    /// Starts a flight among others, and gives the names of the values that were left out of it as
    /// unfair. Where and how the aircraft starts, and the weather, are the caller's to choose.
    pub fn begin_shared(
        &mut self,
        aircraft: Option<&str>,
        mut start: Start,
        rules: Rules,
    ) -> Result<Vec<String>> {
        self.rules = rules;
        let given = start
            .sets
            .keys()
            .map(|name| ValueId::named(name))
            .chain(self.plan.fitted.keys().copied());
        let unfair: Vec<_> =
            given.filter(|&id| !id.is_standard() && self.check_value(id).is_err()).collect();
        start.sets.retain(|name, _| !unfair.contains(&ValueId::named(name)));
        self.plan.fitted.retain(|id, _| !unfair.contains(id));
        let left_out = self.values().into_iter().filter(|info| unfair.contains(&info.id));
        let names = left_out.map(|info| info.name.to_owned()).collect();
        self.rules = Rules::Alone;
        let begun = self.begin(aircraft, Start { count: 1, ..start });
        self.rules = rules;
        begun.map(|()| names)
    }

    /// Refuses a command, by its name, that the rules do not allow now.
    pub fn check_command(&self, name: &str) -> Result<()> {
        let Rules::Shared { cheats, dedicated } = self.rules else { return Ok(()) };
        ensure!(
            !SOLITARY.contains(&name),
            "`{name}` does not work in a multiplayer game; `leave` it first"
        );
        let fairness = match name {
            _ if cheats => Fairness::Fair,
            _ if CHEATS.contains(&name) || CREATING.contains(&name) && !dedicated => {
                Fairness::Cheat
            }
            "aircraft" => Fairness::Refit,
            _ => self.declared_fairness(name),
        };
        ensure!(
            fairness != Fairness::Cheat,
            "`{name}` is off in a multiplayer game, unless its host allows cheats"
        );
        ensure!(
            fairness != Fairness::Refit || self.may_refit(),
            "in a multiplayer game `{name}` works only when parked, or in an aircraft's first {NEW_S} s"
        );
        Ok(())
    }

    /// The least fair of the plugins' commands of that name.
    fn declared_fairness(&self, name: &str) -> Fairness {
        let aboard = self.aboard().flat_map(|(_, description)| &description.commands);
        let commands =
            aboard.chain(&self.world.model().description.commands).chain(self.driver_commands());
        commands.filter(|it| it.name == name).map(|it| it.fairness).max().unwrap_or_default()
    }

    fn may_refit(&self) -> bool {
        self.world.thing(PLAYER).is_some_and(|own| {
            let parked = own.is(THING_ON_GROUND) && own.velocity_ecef_mps.length() < PARKED_MPS;
            !own.is(THING_DESTROYED) && (parked || own.age_s < NEW_S)
        })
    }

    /// Refuses to set a value that the rules do not allow.
    #[inline]
    pub(super) fn check_value(&self, id: ValueId) -> Result<()> {
        let Rules::Shared { cheats: false, .. } = self.rules else { return Ok(()) };
        let Some(info) = self.info(id) else { return Ok(()) };
        ensure!(
            matches!(info.role, Role::Control | Role::Setting | Role::Derived)
                || self.is_switch(id),
            "`{}` cannot be set in a multiplayer game, unless its host allows cheats",
            info.name
        );
        Ok(())
    }

    fn is_switch(&self, id: ValueId) -> bool {
        self.aboard().any(|(owner, description)| {
            let mut switches = description.values.iter().filter(|value| value.switch);
            switches.any(|value| ValueId::under(owner, &value.input.name) == id)
        })
    }
}
