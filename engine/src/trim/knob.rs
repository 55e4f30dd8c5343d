//! A control that trim may move.

use hardpoint_plugin_api::description::Description;

use crate::values::ValueId;
use crate::world::{Model, Sample};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Knob {
    /// By its place in [`Knob::STANDARD`].
    Standard(usize),
    /// By its place in the description's inputs.
    Input(usize),
}

impl Knob {
    pub const STANDARD: [&str; 6] = ["pitch", "roll", "yaw", "throttle", "flaps", "speed-brake"];

    pub fn named(name: &str, description: &Description) -> Option<Knob> {
        let bare = name.strip_prefix("controls/").unwrap_or(name);
        let standard = Knob::STANDARD.iter().position(|&known| known == bare).map(Knob::Standard);
        standard.or_else(|| {
            description
                .inputs
                .iter()
                .position(|i| i.name == bare || i.name == name)
                .map(Knob::Input)
        })
    }

    /// Those that an aircraft trims with.
    pub fn trimming(description: &Description) -> impl Iterator<Item = Knob> {
        description.trim.controls.iter().filter_map(|name| Knob::named(name, description))
    }

    /// Whether it is pitch, roll or yaw.
    pub fn is_stick(self) -> bool {
        matches!(self, Knob::Standard(0..3))
    }

    pub fn value(self, model: &Model) -> ValueId {
        match self {
            Knob::Standard(index) => ValueId::under("controls", Knob::STANDARD[index]),
            Knob::Input(index) => model.values[index].0,
        }
    }

    pub fn range(self, description: &Description) -> (f64, f64) {
        match self {
            Knob::Input(index) => (description.inputs[index].min, description.inputs[index].max),
            _ if self.is_stick() => (-1.0, 1.0),
            _ => (0.0, 1.0),
        }
    }

    pub fn position(self, sample: &mut Sample) -> &mut f64 {
        let controls = &mut sample.craft.controls;
        match self {
            Knob::Standard(0) => &mut controls.pitch,
            Knob::Standard(1) => &mut controls.roll,
            Knob::Standard(2) => &mut controls.yaw,
            Knob::Standard(3) => &mut controls.throttle,
            Knob::Standard(4) => &mut controls.flaps,
            Knob::Standard(_) => &mut controls.speed_brake,
            Knob::Input(index) => &mut sample.inputs[index],
        }
    }
}
