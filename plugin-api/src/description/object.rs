//! What a type of object, or a pilot, says of itself.

use serde::{Deserialize, Serialize};

use super::{Command, Input, Shape, is_default};
use crate::abi::object::{
    GROUP_AIRCRAFT, GROUP_EFFECTS, GROUP_SCENERY, GROUP_TARGETS, GROUP_WEAPONS,
};
use crate::abi::sound::Note;

/// What moves an object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Physics {
    /// Nothing: it keeps the velocity and rates that it is given, and no impact changes them.
    #[default]
    Coasting,
    /// The same, but it keeps to the ground, with its datum on it.
    Grounded,
    /// Gravity, drag and its force. It points along its velocity, and ends at the ground.
    Point,
    /// Gravity, drag, its force and its moment. It bounces off the ground and off what it meets.
    Rigid,
    /// It is a fitting: every aircraft has one, whose values and commands are the aircraft's.
    Fitted,
}

/// What an object collides with: see the `GROUP_` constants of [`abi::object`](crate::abi::object).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[repr(u32)]
pub enum Group {
    /// Whatever has a flight model, and whatever should count as if it had.
    Aircraft = GROUP_AIRCRAFT,
    /// Rounds, bombs, missiles and fragments.
    Weapons = GROUP_WEAPONS,
    /// Vehicles, guns and practice targets.
    #[default]
    Targets = GROUP_TARGETS,
    /// Buildings.
    Scenery = GROUP_SCENERY,
    /// Smoke, craters and flares.
    Effects = GROUP_EFFECTS,
}

/// A soft ball of smoke or fire, which changes evenly over the object's lifetime.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Haze {
    /// At the start and at the end.
    pub radii_m: [f64; 2],
    /// sRGB with straight alpha, at the start and at the end.
    pub colours: [[u8; 4]; 2],
    /// It gives light.
    pub glows: bool,
}

/// A glowing line behind an object, as a tracer leaves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Streak {
    /// It reaches back to where the object was so long ago.
    pub length_s: f64,
    /// sRGB.
    pub colour: [u8; 3],
}

/// What is heard when an object appears. The host plays it from where the object is, late and faint
/// by its distance, so a flight that is flown again or recovered makes no sound twice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sound {
    /// One after another.
    pub notes: Vec<Note>,
    /// It is at full loudness within this distance, and is not heard beyond fifty times as far.
    pub near_m: f64,
}

/// A type of object, or a pilot, of which only the title, values, commands and period count.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ObjectDescription {
    /// Its name for people.
    pub title: String,
    /// What moves it.
    pub physics: Physics,
    /// What it collides with.
    pub group: Group,
    /// Of the ball that collides, whatever it looks like.
    pub radius_m: f64,
    /// Above zero for a point or a rigid body, which turns as a solid ball does.
    pub mass_kg: f64,
    /// Its drag coefficient times its area, in still air.
    pub drag_area_m2: f64,
    /// What it takes to destroy it; 0 if nothing harms it. An aircraft has 10.
    pub hit_points: f64,
    /// What a weapon does to whatever it meets.
    pub damage_hp: f64,
    /// It is removed at this age.
    pub lifetime_s: Option<f64>,
    /// From one of its ticks to the next: 0 is every tick. With none it has no ticks, and costs least.
    pub period_s: Option<f64>,
    /// A search for things nearby finds it, though it is a weapon or an effect.
    pub tracked: bool,
    /// The create menu and the editor offer it.
    pub placeable: bool,
    /// Numbers that each one has, which anybody may read.
    pub values: Vec<ObjectValue>,
    /// Commands of its own.
    pub commands: Vec<Command>,
    /// What it looks like. Its parts may move with its values.
    pub shape: Shape,
    /// Drawn as well as its shape.
    pub haze: Option<Haze>,
    /// Drawn as well as its shape.
    pub streak: Option<Streak>,
    /// Heard when it appears.
    pub sound: Option<Sound>,
}

/// One of an object's numbers. It is named as an aircraft's are: a control is `controls/NAME`, and
/// another is `ID/NAME` unless its name has a slash of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ObjectValue {
    /// Its name, start and bounds. A reload keeps it, unless the new code starts it differently.
    pub input: Input,
    /// Only the object itself changes it.
    pub read_only: bool,
    /// A player may set it in a multiplayer game, as they may a control.
    #[serde(skip_serializing_if = "is_default")]
    pub switch: bool,
}

/// The place of a value in [`ObjectDescription::values`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ObjectValueId(pub usize);

impl ObjectDescription {
    fn add(&mut self, value: ObjectValue) -> ObjectValueId {
        self.values.push(value);
        ObjectValueId(self.values.len() - 1)
    }

    /// Adds a value that anybody may set. In a multiplayer game that is a cheat, unless it is a control.
    pub fn input(&mut self, input: Input) -> ObjectValueId {
        self.add(ObjectValue { input, ..ObjectValue::default() })
    }

    /// Adds a switch or a knob of the pilot's, which they may set in a multiplayer game too.
    pub fn switch(&mut self, input: Input) -> ObjectValueId {
        self.add(ObjectValue { input, switch: true, ..ObjectValue::default() })
    }

    /// Adds a number that can be edited in flight.
    pub fn parameter(&mut self, name: &str, default: f64, help: &str) -> ObjectValueId {
        self.input(Input::parameter(name, default, help))
    }

    /// Adds a lever or a button of the pilot's, which runs from 0 to 1.
    pub fn control(&mut self, name: &str, help: &str) -> ObjectValueId {
        self.input(Input::lever(name, 0.0, help))
    }

    /// Adds a number that the object writes for others to read.
    pub fn readout(&mut self, name: &str, start: f64, help: &str) -> ObjectValueId {
        let input = Input::parameter(name, start, help);
        self.add(ObjectValue { input, read_only: true, ..ObjectValue::default() })
    }

    /// Adds a command.
    pub fn command(&mut self, name: &str, arguments: &str, help: &str) {
        self.commands.push(Command::new(name, arguments, help));
    }
}
