//! Binding by pressing or moving the thing itself, and calibrating by sweeping it.

use std::collections::BTreeMap;

use super::{AxisBinding, Chord, Input};
use crate::settings::Settings;

/// An axis is chosen once it has moved this far from where it was, of a travel of 2.
const CHOOSING_TRAVEL: f64 = 0.5;

/// What the next press or movement is for.
#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    /// A key or button, for this command.
    Command(String),
    /// An axis for this control, moved the way that increases it.
    Control(String),
    /// The ends of every axis of this device, until [`Input::finish_calibration`].
    Calibration(String),
}

pub(super) struct Capture {
    wanted: Wanted,
    /// The aircraft whose profile takes the binding, if it is not for all.
    profile: Option<String>,
    /// For each device and axis: where it began, and the least and most since.
    sweeps: BTreeMap<(String, String), [f64; 3]>,
}

impl Input {
    /// Takes the next press or movement for a binding, and meanwhile flies nothing.
    pub fn capture(&mut self, wanted: Wanted, for_this_aircraft: bool) {
        let mut sweeps = BTreeMap::new();
        for device in self.devices.values() {
            for (name, axis) in &device.axes {
                sweeps.insert((device.name.clone(), name.clone()), [axis.position; 3]);
            }
        }
        let profile = for_this_aircraft.then(|| self.aircraft.clone());
        self.capture = Some(Capture { wanted, profile, sweeps });
    }

    pub fn capturing(&self) -> Option<&Wanted> {
        self.capture.as_ref().map(|capture| &capture.wanted)
    }

    pub fn cancel_capture(&mut self) {
        self.capture = None;
    }

    fn take_command_capture(&mut self) -> Option<(String, Option<String>)> {
        let Wanted::Command(line) = self.capturing()?.clone() else { return None };
        Some((line, self.capture.take()?.profile))
    }

    pub(super) fn capture_key(&mut self, chord: Chord, settings: &mut Settings) {
        if chord.key == "Escape" {
            self.cancel_capture();
        } else if let Some((line, profile)) = self.take_command_capture() {
            settings.keys_mut(profile.as_deref()).insert(chord, line);
        }
    }

    pub(super) fn capture_button(&mut self, device: &str, button: String, settings: &mut Settings) {
        if let Some((line, profile)) = self.take_command_capture() {
            settings.device_mut(profile.as_deref(), device).buttons.insert(button, line);
        }
    }

    pub(super) fn capture_axis(&mut self, id: usize, axis: &str, settings: &mut Settings) {
        let (Some(capture), Some(device)) = (&mut self.capture, self.devices.get(&id)) else {
            return;
        };
        let position = device.axes[axis].position;
        let key = (device.name.clone(), axis.to_owned());
        let [start, least, most] = capture.sweeps.entry(key).or_insert([position; 3]);
        (*least, *most) = (least.min(position), most.max(position));
        let Wanted::Control(control) = &capture.wanted else { return };
        if (position - *start).abs() < CHOOSING_TRAVEL {
            return;
        }
        let mut binding = device.bindings(settings, &self.aircraft).axes.remove(axis);
        let binding = binding.get_or_insert_default();
        binding.rate &= binding.control == *control;
        (binding.control, binding.invert) = (control.clone(), position < *start);
        let profile = capture.profile.as_deref();
        // The axis that had this control gives it up, or the two would fight.
        for other in self.devices.values() {
            for (name, old) in other.bindings(settings, &self.aircraft).axes {
                if old.control == *control {
                    let axes = &mut settings.device_mut(profile, &other.name).axes;
                    axes.insert(name, AxisBinding { control: String::new(), ..old });
                }
            }
        }
        settings.device_mut(profile, &device.name).axes.insert(axis.into(), binding.clone());
        self.capture = None;
    }

    /// Takes the ends that each axis reached, and its present position as its centre.
    pub fn finish_calibration(&mut self, settings: &mut Settings) {
        let Some(Capture { wanted: Wanted::Calibration(name), sweeps, .. }) = self.capture.take()
        else {
            return;
        };
        let Some(device) = self.devices.values().find(|device| device.name == name) else { return };
        for ((_, axis), [_, min, max]) in sweeps.into_iter().filter(|((of, _), _)| *of == name) {
            let Some(centre) = device.axes.get(&axis).map(|axis| axis.position) else { continue };
            if max - min < CHOOSING_TRAVEL {
                continue;
            }
            // The travel belongs to the hardware, so it goes into every profile.
            let general = device.bindings(settings, "").axes.remove(&axis).unwrap_or_default();
            settings.device_mut(None, &name).axes.entry(axis.clone()).or_insert(general);
            let profiles = settings.aircraft.values_mut().map(|profile| &mut profile.devices);
            for devices in profiles.chain([&mut settings.devices]) {
                if let Some(binding) = devices.get_mut(&name).and_then(|d| d.axes.get_mut(&axis)) {
                    (binding.min, binding.centre, binding.max) = (min, centre, max);
                }
            }
        }
    }
}
