//! The shared values: numbers with names, which scripts, keys, menus and plugins all read and set.

mod listing;
mod motion;
mod reading;
mod setting;
mod standard;

use std::collections::HashMap;
use std::sync::{LazyLock, RwLock};

use anyhow::{Result, ensure};
use hardpoint_plugin_api::description::{Description, Input};
pub(crate) use motion::Motion;
pub use reading::Reading;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use standard::{STANDARD, Write};

/// A name, resolved once. It means the same in every world of this process, and outlives swaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ValueId(pub u32);

#[derive(Default)]
struct Names {
    by_id: Vec<&'static str>,
    ids: HashMap<&'static str, u32>,
}

/// The standard names come first, so their ids are their places in [`STANDARD`].
static NAMES: LazyLock<RwLock<Names>> = LazyLock::new(|| {
    let by_id: Vec<_> = STANDARD.iter().map(|value| value.name).collect();
    RwLock::new(Names { ids: by_id.iter().copied().zip(0..).collect(), by_id })
});

impl ValueId {
    /// The id of a name, whether or not anything has such a value.
    pub fn named(name: &str) -> Self {
        if let Some(&id) = NAMES.read().unwrap().ids.get(name) {
            return ValueId(id);
        }
        let Names { by_id, ids } = &mut *NAMES.write().unwrap();
        let name = &*String::leak(name.into());
        ValueId(*ids.entry(name).or_insert_with(|| {
            by_id.push(name);
            by_id.len() as u32 - 1
        }))
    }

    /// A plugin's value: under `prefix`, unless its name has a slash of its own.
    pub(crate) fn under(prefix: &str, name: &str) -> Self {
        if name.contains('/') {
            ValueId::named(name)
        } else {
            ValueId::named(&format!("{prefix}/{name}"))
        }
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        NAMES.read().unwrap().by_id.get(self.0 as usize).copied().unwrap_or("")
    }

    /// Whether every aircraft has it.
    pub fn is_standard(self) -> bool {
        (self.0 as usize) < STANDARD.len()
    }

    /// Whether it is one thing's to set: neither the weather nor a motion.
    pub(crate) fn is_own(self) -> bool {
        STANDARD.get(self.0 as usize).is_none_or(|it| matches!(it.write, Write::Craft(_)))
    }

    pub(crate) fn motion(self) -> Option<Motion> {
        match STANDARD.get(self.0 as usize)?.write {
            Write::Motion(motion) => Some(motion),
            _ => None,
        }
    }
}

/// Ids differ between processes, so what is stored is the name.
impl Serialize for ValueId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ValueId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|name| ValueId::named(&name))
    }
}

/// What part a value plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It follows from the others, and cannot be set.
    Derived,
    /// The pilot moves it.
    Control,
    /// It stays as it is set: the weather, a parameter.
    Input,
    /// The flight changes it; it can be set too.
    State,
    /// It follows from the others until it is set.
    Overridable,
    /// A setting of a display or a graphics driver, which is no part of the flight.
    Setting,
}

/// A value, for people.
#[derive(Clone, Debug)]
pub struct ValueInfo {
    /// Its id.
    pub id: ValueId,
    /// Its name.
    pub name: &'static str,
    /// Empty for a pure number.
    pub unit: String,
    /// One line.
    pub help: String,
    /// What part it plays.
    pub role: Role,
    /// The least that it can be set to.
    pub min: f64,
    /// The most.
    pub max: f64,
}

impl ValueInfo {
    pub(crate) fn of_input(id: ValueId, input: &Input, role: Role) -> Self {
        let Input { unit, help, min, max, .. } = input.clone();
        ValueInfo { id, name: id.name(), unit, help, role, min, max }
    }

    /// Whether it can be set.
    pub fn is_writable(&self) -> bool {
        self.role != Role::Derived
    }

    /// Why it cannot be set to `value`, if it cannot.
    pub fn check(&self, value: f64) -> Result<()> {
        check(self.id, self.role, (self.min, self.max), value)
    }
}

fn check(id: ValueId, role: Role, (min, max): (f64, f64), value: f64) -> Result<()> {
    ensure!(role != Role::Derived, "`{}` follows from other values, and cannot be set", id.name());
    ensure!(value.is_finite(), "`{}` cannot be set to {value}", id.name());
    ensure!(value >= min, "`{}` cannot be {value}: the least is {min}", id.name());
    ensure!(value <= max, "`{}` cannot be {value}: the most is {max}", id.name());
    Ok(())
}

/// One of an aircraft's own values, by its place in the description.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Own {
    Input(usize),
    State(usize),
    Readout(usize),
}

impl Own {
    /// All those of the aircraft `id`.
    pub fn of(id: &str, description: &Description) -> Vec<(ValueId, Own)> {
        let inputs = description.inputs.iter().enumerate().map(|(index, input)| {
            (
                ValueId::under(if input.control { "controls" } else { id }, &input.name),
                Own::Input(index),
            )
        });
        let states = description.states.iter().map(|state| ValueId::under(id, &state.name));
        let readouts = description.readouts.iter().map(|readout| ValueId::under(id, &readout.name));
        inputs
            .chain(states.zip((0..).map(Own::State)))
            .chain(readouts.zip((0..).map(Own::Readout)))
            .collect()
    }
}
