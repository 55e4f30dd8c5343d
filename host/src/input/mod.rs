//! Keys, mouse and devices in; named commands out. It knows no window, so tests drive all of it.

mod actions;
mod axis;
mod capture;
mod commands;
mod devices;
pub mod hardware;
mod head;
mod holds;
mod keys;
mod macros;
mod moving;

use std::collections::BTreeMap;

pub use actions::ACTIONS;
pub use axis::AxisBinding;
pub use capture::Wanted;
pub use commands::{COMMANDS, switch};
pub use devices::{Change, Device, DeviceEvent};
pub use head::HeadTracker;
use holds::{Held, Hold, Source};
pub use keys::{Chord, KeyMap, key_map, key_name, us_label};

use crate::settings::Settings;

/// The controls that spring back to their trim.
pub const STICKS: [&str; 3] = ["pitch", "roll", "yaw"];
/// What turns the head. They are bound as controls are.
pub const LOOKS: [&str; 2] = ["look-right", "look-up"];

/// A value and its bounds.
#[derive(Clone, Copy, Debug)]
pub struct Lever {
    pub value: f64,
    pub min: f64,
    pub max: f64,
}

/// What the input works on.
pub trait Cockpit {
    /// A value, or why there is none of that name.
    fn lever(&mut self, name: &str) -> Result<Lever, String>;
    /// Runs a command, and tells the player if it fails.
    fn run(&mut self, line: &str);
    /// Shows news, or a complaint.
    fn tell(&mut self, message: Result<String, String>);

    fn set(&mut self, name: &str, value: f64) {
        self.run(&format!("set {name} {value}"));
    }
}

/// `flaps` is short for `controls/flaps`.
fn full_name(control: &str) -> String {
    if control.contains('/') { control.into() } else { format!("controls/{control}") }
}

/// `speed-brake` as `Speed brake`.
pub fn title(name: &str) -> String {
    sentence(&name.replace('-', " "))
}

/// With a capital first letter.
pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The state of everything that the player holds.
#[derive(Default)]
pub struct Input {
    /// The id whose profile applies.
    pub aircraft: String,
    devices: BTreeMap<usize, Device>,
    held: Vec<Held>,
    /// How far keys have pushed each sprung control.
    sticks: BTreeMap<String, f64>,
    /// The deflection last sent for each of `STICKS`.
    written: [f64; 3],
    /// The player has moved the stick at some time.
    has_flown: bool,
    /// Where each lever that has ever been held goes back to.
    rests: BTreeMap<String, f64>,
    /// From the window's centre, in halves of its shorter side; y is down.
    pointer: [f64; 2],
    mouse_centre: [f64; 2],
    /// The mouse is busy with a menu or with looking around, or has left.
    mouse_away: bool,
    capture: Option<capture::Capture>,
    macros: macros::Macros,
}

impl Input {
    pub fn devices(&self) -> impl Iterator<Item = &Device> {
        self.devices.values()
    }

    /// Runs a line from the console, a menu or the command line.
    pub fn run(&mut self, line: &str, settings: &mut Settings, cockpit: &mut dyn Cockpit) {
        self.carry_out(line, None, settings, cockpit);
    }

    pub fn key_down(&mut self, chord: Chord, settings: &mut Settings, cockpit: &mut dyn Cockpit) {
        if self.capture.is_some() {
            return self.capture_key(chord, settings);
        }
        let map = key_map(settings, &self.aircraft);
        // Shift may still be down from another key, and must not take the stick away.
        let unshifted = map.get(&Chord { shift: false, ..chord.clone() });
        let flies = |line: &&String| line.starts_with("hold ") || line.starts_with("move ");
        let line = match map.get(&chord).or(unshifted.filter(flies)) {
            Some(line) => line.clone(),
            None if chord.alt && chord.key.len() == 1 => {
                let verb = if self.recording() { "record" } else { "play" };
                format!("macro {verb} {}", chord.key.to_lowercase())
            }
            None => return,
        };
        self.press(Source::Key(chord.key), &line, settings, cockpit);
    }

    pub fn key_up(&mut self, key: &str, settings: &mut Settings, cockpit: &mut dyn Cockpit) {
        self.release(|source| matches!(source, Source::Key(it) if it == key), settings, cockpit);
    }

    /// Lets go of every key, whose release the window will now not hear of.
    pub fn release_keys(&mut self, settings: &mut Settings, cockpit: &mut dyn Cockpit) {
        self.release(|source| matches!(source, Source::Key(_)), settings, cockpit);
    }

    /// Where the pointer is, or `None` while it is not there to fly with.
    pub fn point(&mut self, pointer: Option<[f64; 2]>) {
        self.mouse_away = pointer.is_none();
        self.pointer = pointer.unwrap_or(self.pointer);
    }

    /// Where the mouse leaves the stick centred, in the terms of [`Input::point`].
    pub fn mouse_centre(&self) -> [f64; 2] {
        self.mouse_centre
    }

    pub fn device_event(
        &mut self,
        event: &DeviceEvent,
        settings: &mut Settings,
        cockpit: &mut dyn Cockpit,
    ) {
        let id = event.device;
        match (&event.change, self.devices.get_mut(&id)) {
            (Change::Connected(product, roles), None) => {
                let device = Device::new(product, roles, event.time_s, &self.devices);
                cockpit.tell(Ok(format!("{} connected", device.name)));
                self.devices.insert(id, device);
            }
            (Change::Disconnected(()), Some(device)) => {
                cockpit.tell(Err(format!("{} was unplugged", device.name)));
                self.devices.remove(&id);
                let its = |source: &Source| matches!(source, Source::Button(of, _) if *of == id);
                self.release(its, settings, cockpit);
            }
            (Change::Axis(axis, position), Some(device)) if position.is_finite() => {
                device.move_axis(axis, *position);
                self.capture_axis(id, axis, settings);
            }
            (Change::Button(button, true), Some(device)) => {
                let by_the_pilot = device.press(button, event.time_s);
                if by_the_pilot {
                    self.button_down(id, button, settings, cockpit);
                }
            }
            (Change::Button(button, false), Some(device)) => {
                device.down.remove(button);
                let button = Source::Button(id, button.clone());
                self.release(|source| *source == button, settings, cockpit);
            }
            _ => {}
        }
    }

    fn button_down(
        &mut self,
        id: usize,
        button: &str,
        settings: &mut Settings,
        cockpit: &mut dyn Cockpit,
    ) {
        let layered = self.held.iter().find_map(|held| match &held.hold {
            Hold::Layer(layer) => Some(format!("{layer}+{button}")),
            _ => None,
        });
        let device = &self.devices[&id];
        let buttons = device.bindings(settings, &self.aircraft).buttons;
        let line = layered.as_ref().and_then(|name| buttons.get(name)).or(buttons.get(button));
        if self.capture.is_some() && !line.is_some_and(|line| line.starts_with("layer ")) {
            let name = device.name.clone();
            self.capture_button(&name, layered.unwrap_or(button.into()), settings);
        } else if let Some(line) = line {
            self.press(Source::Button(id, button.into()), line, settings, cockpit);
        }
    }

    /// A binding is `ON PRESS` or `ON PRESS | ON RELEASE`.
    fn press(
        &mut self,
        source: Source,
        binding: &str,
        settings: &mut Settings,
        cockpit: &mut dyn Cockpit,
    ) {
        let (now, later) = binding.split_once('|').unwrap_or((binding, ""));
        if !["macro record", "layer", "menu", "pause"].iter().any(|start| now.starts_with(start)) {
            self.macros.record(now.trim());
        }
        self.carry_out(now, Some(&source), settings, cockpit);
        if !later.is_empty() {
            self.held.push(Held::new(Some(source), Hold::Then(later.trim().into())));
        }
    }
}
