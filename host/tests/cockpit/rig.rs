//! The real input layer over a bare panel of values.

use std::collections::BTreeMap;

use hardpoint::input::{Chord, Cockpit, Input, Lever};
use hardpoint::settings::Settings;

#[derive(Default)]
pub struct Panel {
    pub values: BTreeMap<String, f64>,
    /// Every command, `set` included.
    pub ran: Vec<String>,
    pub complaints: Vec<String>,
}

impl Cockpit for Panel {
    fn lever(&mut self, name: &str) -> Result<Lever, String> {
        let value = *self.values.get(name).ok_or(format!("no value is called `{name}`"))?;
        let sprung = ["pitch", "roll", "yaw"].iter().any(|stick| name.contains(stick));
        Ok(Lever { value, min: if sprung { -1.0 } else { 0.0 }, max: 1.0 })
    }

    fn run(&mut self, line: &str) {
        if let ["set", name, value] = line.split(' ').collect::<Vec<_>>()[..] {
            self.values.insert(name.into(), value.parse().unwrap());
        }
        self.ran.push(line.into());
    }

    fn tell(&mut self, message: Result<String, String>) {
        self.complaints.extend(message.err());
    }
}

pub struct Rig {
    pub input: Input,
    pub settings: Settings,
    pub panel: Panel,
}

impl Rig {
    pub fn new() -> Self {
        let controls = "pitch roll yaw pitch-trim throttle flaps gear brakes collective trigger";
        let values = controls.split(' ').map(|name| (format!("controls/{name}"), 0.0)).collect();
        let panel = Panel { values, ..Panel::default() };
        Rig { input: Input::default(), settings: Settings::default(), panel }
    }

    pub fn control(&self, name: &str) -> f64 {
        self.panel.values[&format!("controls/{name}")]
    }

    pub fn wait(&mut self, seconds: f64) {
        for _ in 0..(seconds * 120.0).round() as u32 {
            self.input.tick(&mut self.settings, &mut self.panel);
        }
    }

    pub fn run(&mut self, line: &str) {
        self.input.run(line, &mut self.settings, &mut self.panel);
    }

    pub fn down(&mut self, chord: &str) {
        self.input.key_down(chord.parse().unwrap(), &mut self.settings, &mut self.panel);
    }

    pub fn up(&mut self, chord: &str) {
        let key = chord.parse::<Chord>().unwrap().key;
        self.input.key_up(&key, &mut self.settings, &mut self.panel);
    }

    pub fn tap(&mut self, chord: &str) {
        self.down(chord);
        self.up(chord);
    }
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
}
