//! What a plugin says of itself when it is created. It crosses the ABI as JSON with these field
//! names, is read again at each reload, and has a default for everything.

mod airframe;
mod object;
mod shape;
mod sketch;
mod variables;

pub use airframe::*;
pub use object::*;
use serde::{Deserialize, Serialize};
pub use shape::*;
pub use sketch::*;
pub use variables::*;

use crate::Vec3;
use crate::abi::aircraft::Mass;

/// An aircraft. Points are in body axes, from the datum.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Description {
    /// Its name for people.
    pub title: String,
    /// Without fuel and payload. `loads` may give another at any instant.
    pub mass: Mass,
    /// Its tanks.
    pub fuel: Tank,
    /// People and cargo.
    pub payload: Tank,
    /// Where it can touch the ground. With none, its datum does.
    pub contacts: Vec<Contact>,
    /// What breaks it.
    pub limits: Limits,
    /// What it has, of the standard equipment.
    pub equipment: Equipment,
    /// How it starts, and the ranges of its instruments.
    pub speeds: Speeds,
    /// How it is trimmed.
    pub trim: Trim,
    /// Controls beyond the standard ones, and parameters.
    pub inputs: Vec<Input>,
    /// Numbers that the engine stores, integrates, trims and linearises.
    pub states: Vec<StateVariable>,
    /// Numbers that it works out, for people to watch.
    pub readouts: Vec<Readout>,
    /// Commands of its own.
    pub commands: Vec<Command>,
    /// What it looks like.
    pub shape: Shape,
    /// The pilot's eye.
    pub eye_m: Vec3,
}

/// A display or a graphics driver.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DriverDescription {
    /// Its name for people.
    pub title: String,
    /// Settings, which become the values `ID/NAME` and are no part of the flight.
    pub parameters: Vec<Input>,
    /// Commands of its own.
    pub commands: Vec<Command>,
    /// The pages that a display draws. `hud` lies over the view from the cockpit.
    pub pages: Vec<String>,
}

/// A command that a plugin carries out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Command {
    /// One word.
    pub name: String,
    /// Its arguments, as in `STYLE`.
    pub arguments: String,
    /// One line.
    pub help: String,
    /// When a player may give it among others.
    #[serde(skip_serializing_if = "is_default")]
    pub fairness: Fairness,
}

/// When a command may be given in a multiplayer game whose host allows no cheats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fairness {
    /// At any time.
    #[default]
    Fair,
    /// Only to an aircraft that is parked or new, as when it is armed.
    Refit,
    /// Never.
    Cheat,
}

impl Command {
    /// One that is fair.
    pub fn new(name: &str, arguments: &str, help: &str) -> Self {
        let (name, arguments, help) = (name.into(), arguments.into(), help.into());
        Command { name, arguments, help, fairness: Fairness::Fair }
    }

    /// The same, as a refit or a cheat.
    #[must_use]
    pub fn counted_as(self, fairness: Fairness) -> Self {
        Command { fairness, ..self }
    }
}

/// A host refuses a key that it does not know, so a later key is written only where it is used.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
