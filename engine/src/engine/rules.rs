//! What a player may not do while others share the sky.

use anyhow::{Result, bail, ensure};
use hardpoint_plugin_api::abi::object::{PLAYER, THING_DESTROYED, THING_ON_GROUND};

use super::Engine;
use crate::{Role, Start, ValueId};

/// These would put another world in the place of the one that the others are in.
const SOLITARY: [&str; 5] = ["rewind", "fly-again", "load", "restart", "scenario"];
/// By name, whichever plugin has them.
const CHEATS: [&str; 4] = ["slew", "resupply", "drive", "ride"];
/// These are cheats too, but not for a server that has no player.
const CREATING: [&str; 4] = ["create", "clear", "drones", "killers"];
/// These are for an aircraft that is parked, or new.
const REFITS: [&str; 2] = ["aircraft", "arm"];
const NEW_S: f64 = 5.0;
const PARKED_MPS: f64 = 1.0;
/// Besides the controls, what a pilot has switches for.
const SWITCHES: [&str; 6] =
    ["autopilot/", "weapons/selected", "radar/on", "radar/mode", "radar/lock", "radar/humans"];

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
        if cheats {
            return Ok(());
        }
        if CHEATS.contains(&name) || CREATING.contains(&name) && !dedicated {
            bail!("`{name}` is off in a multiplayer game, unless its host allows cheats");
        }
        let is_at_ease = self.world.thing(PLAYER).is_some_and(|own| {
            let parked = own.is(THING_ON_GROUND) && own.velocity_ecef_mps.length() < PARKED_MPS;
            !own.is(THING_DESTROYED) && (parked || own.age_s < NEW_S)
        });
        ensure!(
            is_at_ease || !REFITS.contains(&name),
            "in a multiplayer game `{name}` works only when parked, or in an aircraft's first {NEW_S} s"
        );
        Ok(())
    }

    #[inline]
    pub(super) fn check_value(&self, id: ValueId) -> Result<()> {
        let Rules::Shared { cheats: false, .. } = self.rules else { return Ok(()) };
        let described = self
            .world
            .describe(id)
            .or_else(|| self.settings.get(&id).map(|(info, _)| info.clone()));
        let Some(info) = described else { return Ok(()) };
        ensure!(
            matches!(info.role, Role::Control | Role::Setting | Role::Derived)
                || SWITCHES.iter().any(|start| info.name.starts_with(start)),
            "`{}` cannot be set in a multiplayer game, unless its host allows cheats",
            info.name
        );
        Ok(())
    }
}
