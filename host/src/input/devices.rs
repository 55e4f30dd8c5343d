//! The sticks, levers, pedals and gamepads that are plugged in, and what their parts are bound to.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::AxisBinding;
use crate::settings::{DeviceBindings, Settings};

/// Switches that are on report so just after their device connects. That is not a press.
const SETTLING_S: f64 = 0.3;
/// An axis takes over once it has moved this far, of a travel of 2. Noise stays below it.
const TAKE_OVER_TRAVEL: f64 = 0.06;
/// Linux's `BTN_TRIGGER`. A stick's thumb buttons follow it.
const STICK_TRIGGER: u32 = 0x120;

/// Something that a device did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeviceEvent {
    /// On any steady clock.
    pub time_s: f64,
    /// Tells apart the devices that are connected now.
    pub device: usize,
    #[serde(flatten)]
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    /// With its name, and its parts that have a usual role, such as `x` or `south`, by role.
    Connected(String, BTreeMap<String, String>),
    Disconnected(()),
    /// From -1 to 1.
    Axis(String, f64),
    Button(String, bool),
}

pub struct Axis {
    pub position: f64,
    /// Where it was when it last lost control, until it is moved away from there.
    pub dormant_at: Option<f64>,
    /// What it last set its lever to.
    pub written: Option<f64>,
}

pub struct Device {
    /// The second of two alike ends in ` #2`.
    pub name: String,
    pub axes: BTreeMap<String, Axis>,
    pub down: BTreeSet<String>,
    defaults: DeviceBindings,
    connected_s: f64,
}

impl Device {
    pub(super) fn new(
        product: &str,
        roles: &BTreeMap<String, String>,
        time_s: f64,
        others: &BTreeMap<usize, Device>,
    ) -> Self {
        let product = product.trim();
        let mut name = product.to_owned();
        for number in 2.. {
            if others.values().all(|other| other.name != name) {
                break;
            }
            name = format!("{product} #{number}");
        }
        let defaults = default_bindings(product, roles);
        Device { name, axes: BTreeMap::new(), down: BTreeSet::new(), defaults, connected_s: time_s }
    }

    pub(super) fn move_axis(&mut self, name: &str, position: f64) {
        let first = Axis { position, dormant_at: Some(position), written: None };
        let axis = self.axes.entry(name.into()).or_insert(first);
        axis.position = position;
        axis.dormant_at.take_if(|rest| (position - *rest).abs() > TAKE_OVER_TRAVEL);
    }

    /// Says whether the pilot did this just now.
    pub(super) fn press(&mut self, button: &str, time_s: f64) -> bool {
        self.down.insert(button.into()) && time_s - self.connected_s > SETTLING_S
    }

    /// Its defaults, then the player's changes, then those for this aircraft.
    pub fn bindings(&self, settings: &Settings, aircraft: &str) -> DeviceBindings {
        let mut all = self.defaults.clone();
        let profile = settings.aircraft.get(aircraft).map(|profile| &profile.devices);
        for layer in [Some(&settings.devices), profile].into_iter().flatten() {
            if let Some(changes) = layer.get(&self.name) {
                all.axes.extend(changes.axes.clone());
                all.buttons.extend(changes.buttons.clone());
            }
        }
        all.axes.retain(|_, axis| !axis.control.is_empty());
        all.buttons.retain(|_, line| !line.is_empty());
        all
    }
}

/// Bindings that let a device fly before anything is set up.
fn default_bindings(product: &str, roles: &BTreeMap<String, String>) -> DeviceBindings {
    let product = product.to_lowercase();
    let called = |words: &[&str]| words.iter().any(|word| product.contains(word));
    let gamepad = roles.contains_key("south");
    let axes: &[(&str, &str, bool)] = if gamepad {
        &[
            ("x", "roll", false),
            ("y", "pitch", true),
            ("right-x", "yaw", false),
            ("right-y", "throttle", false),
        ]
    } else if called(&["pedal", "rudder"]) {
        &[("twist", "yaw", false)]
    } else if called(&["throttle", "quadrant"]) {
        &[("z", "throttle", true)]
    } else {
        let lever = if roles.contains_key("throttle") { "throttle" } else { "z" };
        &[
            ("x", "roll", false),
            ("y", "pitch", true),
            ("twist", "yaw", false),
            (lever, "throttle", true),
        ]
    };
    let mut bindings = DeviceBindings::default();
    for (role, control, invert) in axes {
        let mut binding = AxisBinding::new(control, *invert);
        if gamepad {
            // Thumb sticks are short, and rest well off centre.
            binding = AxisBinding { dead_zone: 0.15, curve: 0.6, ..binding };
            binding.rate = *control == "throttle";
        }
        bindings.axes.extend(roles.get(*role).map(|axis| (axis.clone(), binding)));
    }
    for (role, line) in [
        ("south", "toggle brakes"),
        ("east", "toggle gear"),
        ("north", "view next"),
        ("west", "aircraft next"),
        ("left-bumper", "step flaps -0.25"),
        ("right-bumper", "step flaps 0.25"),
        ("right-trigger", "hold trigger 1"),
        ("left-trigger", "flare"),
        ("left-stick", "weapon next"),
        ("right-stick", "lock release"),
        ("start", "pause"),
        ("select", "restart"),
    ] {
        bindings.buttons.extend(roles.get(role).map(|button| (button.clone(), line.into())));
    }
    if !gamepad && bindings.axes.values().any(|axis| axis.control == "roll") {
        let lines = ["hold trigger 1", "weapon next", "flare", "lock release"];
        let buttons = (STICK_TRIGGER..).map(|code| format!("button-{code}"));
        bindings.buttons.extend(buttons.zip(lines.map(String::from)));
    }
    for (hat, line) in [
        ("hat-up", "move pitch-trim -0.1"),
        ("hat-down", "move pitch-trim 0.1"),
        ("hat-left", "hold look-right -1"),
        ("hat-right", "hold look-right 1"),
    ] {
        bindings.buttons.insert(hat.into(), line.into());
    }
    bindings
}
