//! From the flight's values to how loud and how high each steady sound is.

use std::ops::{Range, RangeInclusive};

use hardpoint_plugin_api::abi::object::NOBODY;
use hardpoint_plugin_api::description::EngineKind;
use hardpoint_plugin_api::sdk::sound::Place;

use super::{Clip, clips};
use crate::settings::{SoundLevel, SoundSettings};

pub const SOUND_SPEED_MPS: f64 = 340.0;
/// Within this distance an aircraft is at full loudness.
const NEAR_M: f64 = 60.0;
const GEAR_LIMIT_MPS: f64 = 150.0;
const LOAD_LIMITS_G: RangeInclusive<f64> = -3.0..=9.0;
/// Strain wears an airframe down a little at each tick. To lose more health at once is a blow.
const BLOW: f64 = 0.03;
/// The variometer is silent in the ordinary sink of a glide, as glider pilots set theirs.
const QUIET_SINK_MPS: Range<f64> = -0.2..2.5;

/// Where the flight is heard from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Listener {
    /// The flight stands still, and is silent.
    Paused,
    Cockpit,
    Outside {
        distance_m: f64,
        /// How fast the distance shrinks.
        closing_mps: f64,
        /// From -1, at the listener's left, to 1.
        right: f64,
    },
}

/// The steady sounds. Loudnesses run from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scene {
    pub volume: f32,
    pub engine: EngineKind,
    pub engine_loudness: f32,
    pub engine_hz: f32,
    pub power: f32,
    pub afterburner: f32,
    pub wind_loudness: f32,
    pub wind_hz: f32,
    pub tyres: f32,
    pub gear_motor: f32,
    pub stall_horn: f32,
    pub warning: f32,
    pub emergency: f32,
    /// A missile is coming.
    pub threat: f32,
    pub variometer: f32,
    pub climb_mps: f32,
    /// These four apply to all that comes from the aircraft.
    pub nearness: f32,
    pub doppler: f32,
    pub right: f32,
    pub treble_hz: f32,
}

/// Remembers enough to tell what is changing.
#[derive(Default)]
pub struct Ears {
    /// The simulated time and the gear's extension when last heard.
    gear: Option<(f64, f64)>,
    gear_moving: bool,
    /// When last heard.
    health: f64,
    locked: bool,
}

/// Gives a value by its name, or 0 if there is none.
type Get<'a> = &'a mut dyn FnMut(&str) -> f64;

impl Ears {
    /// The scene now, and the sounds of what has just changed.
    pub fn listen(
        &mut self,
        value: &mut dyn FnMut(&str) -> f64,
        listener: Listener,
        settings: &SoundSettings,
    ) -> (Scene, Vec<(Clip, Place)>) {
        let is_doomed = value("state/health") == 0.0;
        let get = &mut |name: &str| Some(value(name)).filter(|v| v.is_finite()).unwrap_or(0.0);
        let changes = self.changes(get);
        let volume = settings.volume.clamp(0.0, 1.0) as f32;
        let volume = if settings.level == SoundLevel::Off { 0.0 } else { volume };
        let mut scene = Scene { volume, ..heard_from(listener) };
        if listener == Listener::Paused || get("state/crashed") > 0.0 {
            return (scene, Vec::new());
        }
        let kinds = [EngineKind::Piston, EngineKind::Jet, EngineKind::Electric];
        let number = get("aircraft/engine") as u8;
        scene.engine = kinds.into_iter().find(|&kind| kind as u8 == number).unwrap_or_default();
        if settings.level == SoundLevel::All {
            scene.add_engine_and_wind(get);
        }
        if get("state/on-ground") > 0.0 {
            let speed_mps = get("velocity/north-mps").hypot(get("velocity/east-mps"));
            scene.tyres = (speed_mps / 30.0).min(1.0) as f32;
        } else {
            scene.add_instruments(get);
            scene.emergency = scene.emergency.max(is_doomed.into());
        }
        scene.gear_motor = self.gear_moving.into();
        scene.threat = f32::from(![0.0, NOBODY as f64].contains(&get("radar/threat")));
        (scene, changes)
    }

    fn changes(&mut self, get: Get) -> Vec<(Clip, Place)> {
        let (time_s, gear) = (get("time/sim-s"), get("gear/extension"));
        let was_moving = self.gear_moving;
        if self.gear.is_none_or(|(then_s, _)| then_s != time_s) {
            let changed = self.gear.replace((time_s, gear)).is_some_and(|(_, then)| then != gear);
            self.gear_moving = changed && gear > 0.0 && gear < 1.0;
        }
        let (health, locked) = (get("state/health"), get("radar/locked") > 0.0);
        let struck = std::mem::replace(&mut self.health, health) - health > BLOW;
        let was_locked = std::mem::replace(&mut self.locked, locked);
        let changes = [
            (was_moving && !self.gear_moving).then(|| (clips::gear_lock(), Place::Aircraft)),
            struck.then(|| (clips::damage(), Place::Aircraft)),
            (locked && !was_locked).then(|| (clips::radar_lock(), Place::Headset)),
        ];
        changes.into_iter().flatten().collect()
    }
}

fn is_out_of_fuel(get: Get) -> bool {
    get("fuel/capacity-kg") > 0.0 && get("fuel/mass-kg") <= 0.0
}

impl Scene {
    pub fn silence() -> Self {
        Scene { doppler: 1.0, engine_hz: 30.0, ..Scene::default() }
    }

    fn add_engine_and_wind(&mut self, get: Get) {
        let (power, rpm) = (get("engine/power").clamp(0.0, 1.0), get("engine/rpm"));
        let rpm = if rpm > 0.0 { rpm } else { 700.0 + 2000.0 * power };
        self.engine_hz = match self.engine {
            EngineKind::Jet => 500.0 + 1900.0 * power,
            // Four cylinders fire twice a turn; two blades pass as often.
            _ => rpm / 30.0,
        } as f32;
        let idle = if self.engine == EngineKind::Electric { 0.0 } else { 0.4 };
        self.engine_loudness = if is_out_of_fuel(get) { 0.0 } else { idle + 0.6 * power } as f32;
        self.power = power as f32;
        self.afterburner = (get("engine/power") - 1.0).clamp(0.0, 1.0).sqrt() as f32;

        let speed_mps = get("air/calibrated-speed-mps");
        let drag =
            get("gear/extension") * get("aircraft/retractable-gear") + get("controls/speed-brake");
        self.wind_loudness = (speed_mps / (speed_mps + 70.0) * (1.0 + 0.3 * drag)).min(1.0) as f32;
        self.wind_hz = (200.0 + 7.0 * speed_mps).min(2500.0) as f32;
    }

    /// Those that sound only in the air.
    fn add_instruments(&mut self, get: Get) {
        let (speed_mps, sink_mps) = (get("air/calibrated-speed-mps"), get("velocity/down-mps"));
        let (gear, retracts) = (get("gear/extension"), get("aircraft/retractable-gear") > 0.0);
        let red_line_mps = get("aircraft/never-exceed-speed-mps");
        let too_fast = (red_line_mps > 0.0 && speed_mps > red_line_mps)
            || (retracts && gear > 0.0 && speed_mps > GEAR_LIMIT_MPS);
        let over_g = !LOAD_LIMITS_G.contains(&get("air/load-g"));
        let pull_up = retracts && gear < 1.0 && sink_mps > get("position/height-m").max(3.0);
        self.stall_horn = f32::from(get("air/stall-warning") > 0.0);
        self.warning = f32::from(too_fast || over_g || is_out_of_fuel(get));
        self.emergency = pull_up.into();
        let is_glider = self.engine == EngineKind::None;
        self.variometer = f32::from(is_glider && !QUIET_SINK_MPS.contains(&sink_mps));
        self.climb_mps = -sink_mps.clamp(-6.0, 6.0) as f32;
    }
}

/// Air takes the treble first.
pub fn treble_hz(nearness: f64) -> f64 {
    600.0 + 9000.0 * nearness.sqrt()
}

fn heard_from(listener: Listener) -> Scene {
    let (nearness, doppler, right, treble_hz) = match listener {
        Listener::Outside { distance_m, closing_mps, right } => {
            let nearness = NEAR_M / distance_m.max(NEAR_M);
            let doppler = 1.0 / (1.0 - closing_mps / SOUND_SPEED_MPS).clamp(0.4, 2.5);
            (nearness, doppler, right.clamp(-1.0, 1.0), treble_hz(nearness))
        }
        Listener::Cockpit | Listener::Paused => (0.8, 1.0, 0.0, 2500.0),
    };
    let [nearness, doppler, right, treble_hz] =
        [nearness, doppler, right, treble_hz].map(|number| number as f32);
    Scene { nearness, doppler, right, treble_hz, ..Scene::silence() }
}
