//! An aircraft's own numbers. Each becomes a shared value: a control as `controls/NAME`, the others
//! as `ID/NAME`. A name with a slash in it, such as `model/alpha`, is used as it stands.

use serde::{Deserialize, Serialize, Serializer};

use super::Description;

/// A number that comes from outside the plugin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    /// Ends in its unit, if it has one.
    pub name: String,
    /// For people.
    pub unit: String,
    /// One line.
    pub help: String,
    /// A control is the pilot's, and binds to keys and levers. Otherwise it is a parameter: a
    /// constant that can be edited live, and takes a changed default from reloaded code.
    pub control: bool,
    /// Where it starts.
    pub default: f64,
    /// The least that it can be set to.
    #[serde(serialize_with = "bound")]
    pub min: f64,
    /// The most.
    #[serde(serialize_with = "bound")]
    pub max: f64,
}

impl Default for Input {
    fn default() -> Self {
        Input::parameter("", 0.0, "")
    }
}

impl Input {
    /// A parameter with no bounds.
    pub fn parameter(name: &str, default: f64, help: &str) -> Self {
        let (name, unit, help) = (name.into(), String::new(), help.into());
        Input { name, unit, help, control: false, default, min: f64::MIN, max: f64::MAX }
    }

    /// A lever or a button, which runs from 0 to 1.
    pub(super) fn lever(name: &str, default: f64, help: &str) -> Self {
        Input { control: true, ..Input::parameter(name, default, help).within(0.0, 1.0) }
    }

    /// With bounds, which may be infinite.
    #[must_use]
    pub fn within(self, min: f64, max: f64) -> Self {
        Input { min, max, ..self }
    }
}

/// JSON has no infinity, so an open bound crosses as the largest number.
fn bound<S: Serializer>(bound: &f64, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f64(bound.clamp(f64::MIN, f64::MAX))
}

/// A continuous state, such as an engine's spool or an actuator's angle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StateVariable {
    /// A reload keeps the state that has the same name.
    pub name: String,
    /// For people.
    pub unit: String,
    /// One line.
    pub help: String,
    /// Where it starts, before it is settled or trimmed.
    pub initial: f64,
    /// The engine holds it at or above this.
    #[serde(serialize_with = "bound")]
    pub min: f64,
    /// And at or below this.
    #[serde(serialize_with = "bound")]
    pub max: f64,
    /// It runs on in steady flight, as a battery's charge does, so trim leaves it alone.
    pub drifts: bool,
}

impl Default for StateVariable {
    fn default() -> Self {
        StateVariable {
            name: String::new(),
            unit: String::new(),
            help: String::new(),
            initial: 0.0,
            min: f64::MIN,
            max: f64::MAX,
            drifts: false,
        }
    }
}

/// A number that is worked out only when somebody reads it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Readout {
    /// Ends in its unit, if it has one.
    pub name: String,
    /// For people.
    pub unit: String,
    /// One line.
    pub help: String,
    /// Setting the value overrides it; the aircraft implements `set_overridden`.
    pub overridable: bool,
}

/// The place of an input in [`Description::inputs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputId(pub usize);

/// The place of a state in [`Description::states`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateId(pub usize);

impl Description {
    /// Adds an input.
    pub fn input(&mut self, input: Input) -> InputId {
        self.inputs.push(input);
        InputId(self.inputs.len() - 1)
    }

    /// Adds a constant that can be edited in flight.
    pub fn parameter(&mut self, name: &str, default: f64, help: &str) -> InputId {
        self.input(Input::parameter(name, default, help))
    }

    /// Adds a lever that runs from 0 to 1.
    pub fn control(&mut self, name: &str, default: f64, help: &str) -> InputId {
        self.input(Input::lever(name, default, help))
    }

    /// Adds a continuous state that stays within `min..=max` and starts as near zero as that allows.
    pub fn state(&mut self, name: &str, min: f64, max: f64, help: &str) -> StateId {
        let (name, help, initial) = (name.into(), help.into(), 0.0f64.max(min).min(max));
        self.states.push(StateVariable { name, help, initial, min, max, ..Default::default() });
        StateId(self.states.len() - 1)
    }

    /// Adds a readout, and gives its place in the slice that `Aircraft::readouts` fills.
    pub fn readout(&mut self, name: &str, help: &str) -> usize {
        self.readouts.push(Readout { name: name.into(), help: help.into(), ..Default::default() });
        self.readouts.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_infinite_bound_crosses_as_no_bound() {
        let mut sent = Description::default();
        sent.state("heat-j", 0.0, f64::INFINITY, "");
        sent.input(Input::parameter("gain", 1.0, "").within(f64::NEG_INFINITY, 2.0));
        let read: Description =
            serde_json::from_slice(&serde_json::to_vec(&sent).unwrap()).unwrap();
        assert_eq!((read.states[0].min, read.states[0].max), (0.0, f64::MAX));
        assert_eq!((read.inputs[0].min, read.inputs[0].max), (f64::MIN, 2.0));
    }
}
