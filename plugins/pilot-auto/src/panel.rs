//! The autopilot's values and commands, and the words that stand for its modes.

use std::ops::{Index, IndexMut};

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

/// In the order of their numbers in `autopilot/mode`.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Off,
    Hold,
    TakeOff,
    Land,
    Patrol,
    Wander,
    Chase,
    Attack,
    Route,
}

const MODES: [(Mode, &str); 9] = [
    (Mode::Off, "off"),
    (Mode::Hold, "hold"),
    (Mode::TakeOff, "take-off"),
    (Mode::Land, "land"),
    (Mode::Patrol, "patrol"),
    (Mode::Wander, "wander"),
    (Mode::Chase, "chase"),
    (Mode::Attack, "attack"),
    (Mode::Route, "route"),
];

impl Mode {
    pub fn name(self) -> &'static str {
        MODES[self as usize].1
    }

    pub fn numbered(number: f64) -> Self {
        MODES.get(number.round() as usize).map_or(Mode::Off, |&(mode, _)| mode)
    }

    pub fn named(word: &str) -> Result<Self> {
        let plain = |word: &str| word.to_lowercase().replace('-', "");
        let found = MODES.iter().find(|(_, name)| plain(name) == plain(word));
        found.map(|&(mode, _)| mode).ok_or_else(|| {
            let names = MODES.map(|(_, name)| name);
            let hint = hardpoint_files::did_you_mean(word, names);
            format!("`{word}` is no mode (there are {}){hint}", names.join(", ")).into()
        })
    }
}

/// What it is doing within its mode, in the order of their numbers in `autopilot/phase`.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Cruise,
    Taxi,
    TakeOff,
    Circuit,
    Final,
    Flare,
    RollOut,
    Engage,
    Evade,
    PullUp,
}

/// A selection that is left to the autopilot.
pub const UNSET: f64 = -1.0;

/// Places among [`Panel::selections`].
pub const ALTITUDE: usize = 0;
pub const HEADING: usize = 1;

/// One aircraft's values.
pub struct Dials<'a> {
    pub panel: &'a Panel,
    pub values: &'a mut [f64],
}

impl Index<ObjectValueId> for Dials<'_> {
    type Output = f64;

    fn index(&self, id: ObjectValueId) -> &f64 {
        &self.values[id.0]
    }
}

impl IndexMut<ObjectValueId> for Dials<'_> {
    fn index_mut(&mut self, id: ObjectValueId) -> &mut f64 {
        &mut self.values[id.0]
    }
}

pub struct Panel {
    pub mode: ObjectValueId,
    pub director: ObjectValueId,
    /// Altitude, heading and speed.
    pub selections: [ObjectValueId; 3],
    pub radius_m: ObjectValueId,
    pub skill: ObjectValueId,
    pub target: ObjectValueId,
    pub auto_fire: ObjectValueId,
    pub phase: ObjectValueId,
    pub engaging: ObjectValueId,
    pub waypoints: ObjectValueId,
    pub waypoint: ObjectValueId,
    pub waypoint_m: ObjectValueId,
    pub roll_deg: ObjectValueId,
    pub pitch_deg: ObjectValueId,
    pub slow_mps: ObjectValueId,
}

fn describe_commands(it: &mut ObjectDescription) {
    let modes =
        "off|hold|take-off|land [AIRFIELD [RUNWAY]]|patrol|wander|chase|attack|route [loop]";
    it.command("autopilot", modes, "Flies the aircraft; `toggle MODE` switches a mode on or off");
    it.command(
        "director",
        "MODE",
        "Shows how the autopilot would fly, and leaves you the controls",
    );
    it.command(
        "waypoint",
        "LATITUDE LONGITUDE [ALTITUDE]|AIRFIELD [ALTITUDE]|clear",
        "Adds to the route",
    );
}

impl Panel {
    pub fn describe(it: &mut ObjectDescription) -> Self {
        describe_commands(it);
        let mut input = |name: &str, default, (min, max), help| {
            it.switch(
                Input::parameter(&format!("autopilot/{name}"), default, help).within(min, max),
            )
        };
        let nobody = NOBODY as f64;
        let numbers =
            "0 off, 1 hold, 2 take-off, 3 land, 4 patrol, 5 wander, 6 chase, 7 attack, 8 route";
        let mode = input("mode", 0.0, (0.0, 8.0), numbers);
        let director =
            input("director", 0.0, (0.0, 8.0), "The mode that the flight director shows");
        let selections = [
            input("altitude-m", UNSET, (UNSET, 30_000.0), "To hold; -1 leaves it to the mode"),
            input("heading-deg", UNSET, (UNSET, 360.0), "To hold; -1 leaves it to the mode"),
            input(
                "speed-mps",
                UNSET,
                (UNSET, 1000.0),
                "Calibrated, to hold; -1 leaves it to the mode",
            ),
        ];
        let radius_m = input(
            "radius-m",
            5000.0,
            (100.0, 1e6),
            "A patrol turns back this far from where it began",
        );
        let skill =
            input("skill", 2.0, (1.0, 3.0), "In a fight: 1 a novice, 2 a regular, 3 an ace");
        let target = input(
            "target",
            nobody,
            (0.0, 2f64.powi(53)),
            "The handle to chase or attack, instead of the nearest foe",
        );
        let auto_fire =
            input("auto-fire", 0.0, (0.0, 1.0), "1 fires for you whenever the sight says SHOOT");
        let mut readout =
            |name: &str, start, help| it.readout(&format!("autopilot/{name}"), start, help);
        let phases = "0 cruise, 1 taxi, 2 take-off, 3 circuit, 4 final, 5 flare, 6 roll-out, 7 engage, 8 evade, 9 pull-up";
        Panel {
            mode,
            director,
            selections,
            radius_m,
            skill,
            target,
            auto_fire,
            phase: readout("phase", 0.0, phases),
            engaging: readout("engaging", nobody, "The handle of what it is chasing or attacking"),
            waypoints: readout("waypoints", 0.0, "How many the route has"),
            waypoint: readout(
                "waypoint",
                0.0,
                "The number of the one that it is flying to, from 1",
            ),
            waypoint_m: readout("waypoint-distance-m", 0.0, "To the one that it is flying to"),
            roll_deg: readout(
                "director-roll-deg",
                0.0,
                "How much further it would roll to the right",
            ),
            pitch_deg: readout("director-pitch-deg", 0.0, "How much higher it would point"),
            slow_mps: readout("director-speed-mps", 0.0, "How much faster it would fly"),
        }
    }
}
