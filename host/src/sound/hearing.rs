//! From the flight's values to how loud and how high each steady sound is.

use hardpoint_plugin_api::abi::object::NOBODY;
use hardpoint_plugin_api::sdk::sound::Place;

use super::{Clip, clips};
use crate::settings::{SoundLevel, SoundSettings};

pub const SOUND_SPEED_MPS: f64 = 340.0;
/// Within this distance an aircraft is at full loudness.
const NEAR_M: f64 = 60.0;
const GEAR_LIMIT_MPS: f64 = 150.0;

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

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Engine {
    #[default]
    None,
    Piston,
    Jet,
    Electric,
}

/// The steady sounds. Loudnesses run from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scene {
    pub volume: f32,
    pub engine: Engine,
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

impl Scene {
    pub fn silence() -> Self {
        Scene { doppler: 1.0, engine_hz: 30.0, ..Scene::default() }
    }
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

impl Ears {
    /// The scene now, and the sounds of what has just changed.
    pub fn listen(
        &mut self,
        value: &mut dyn FnMut(&str) -> f64,
        listener: Listener,
        settings: &SoundSettings,
    ) -> (Scene, Vec<(Clip, Place)>) {
        let is_doomed = value("state/health") == 0.0;
        let mut get = |name: &str| Some(value(name)).filter(|v| v.is_finite()).unwrap_or(0.0);
        let (time_s, gear) = (get("time/sim-s"), get("gear/extension"));
        let was_moving = self.gear_moving;
        if self.gear.is_none_or(|(then_s, _)| then_s != time_s) {
            let changed = self.gear.replace((time_s, gear)).is_some_and(|(_, then)| then != gear);
            self.gear_moving = changed && gear > 0.0 && gear < 1.0;
        }
        let (health, locked) = (get("state/health"), get("radar/locked") > 0.0);
        // Strain wears an airframe down a little at each tick, which is no blow.
        let struck = std::mem::replace(&mut self.health, health) - health > 0.03;
        let just_locked = locked & !std::mem::replace(&mut self.locked, locked);
        let volume = settings.volume.clamp(0.0, 1.0) as f32;
        let volume = if settings.level == SoundLevel::Off { 0.0 } else { volume };
        let mut scene = Scene { volume, engine_hz: 30.0, ..heard_from(listener) };
        if listener == Listener::Paused || get("state/crashed") > 0.0 {
            return (scene, Vec::new());
        }

        let (power, rpm) = (get("engine/power").clamp(0.0, 1.0), get("engine/rpm"));
        let speed_mps = get("air/calibrated-speed-mps");
        scene.engine = match get("aircraft/engine") as u8 {
            1 => Engine::Piston,
            2 => Engine::Jet,
            3 => Engine::Electric,
            _ => Engine::None,
        };
        let out_of_fuel = get("fuel/capacity-kg") > 0.0 && get("fuel/mass-kg") <= 0.0;
        if settings.level == SoundLevel::All {
            let rpm = if rpm > 0.0 { rpm } else { 700.0 + 2000.0 * power };
            // Four cylinders fire twice a turn; two blades pass as often.
            let whine_hz = 500.0 + 1900.0 * power;
            scene.engine_hz =
                if scene.engine == Engine::Jet { whine_hz } else { rpm / 30.0 } as f32;
            let idle = if scene.engine == Engine::Electric { 0.0 } else { 0.4 };
            scene.engine_loudness = if out_of_fuel { 0.0 } else { idle + 0.6 * power } as f32;
            scene.power = power as f32;
            scene.afterburner = (get("engine/power") - 1.0).clamp(0.0, 1.0).sqrt() as f32;
            let drag = gear * get("aircraft/retractable-gear") + get("controls/speed-brake");
            let rush = speed_mps / (speed_mps + 70.0) * (1.0 + 0.3 * drag);
            scene.wind_loudness = rush.min(1.0) as f32;
            scene.wind_hz = (200.0 + 7.0 * speed_mps).min(2500.0) as f32;
        }
        let on_ground = get("state/on-ground") > 0.0;
        let ground_speed_mps = get("velocity/north-mps").hypot(get("velocity/east-mps"));
        scene.tyres = if on_ground { (ground_speed_mps / 30.0).min(1.0) as f32 } else { 0.0 };
        scene.gear_motor = self.gear_moving.into();

        let sink_mps = get("velocity/down-mps");
        let retractable = get("aircraft/retractable-gear") > 0.0;
        let red_line_mps = get("aircraft/never-exceed-speed-mps");
        let too_fast = (red_line_mps > 0.0 && speed_mps > red_line_mps)
            || (retractable && gear > 0.0 && speed_mps > GEAR_LIMIT_MPS);
        let over_g = !(-3.0..=9.0).contains(&get("air/load-g"));
        let pull_up = retractable && gear < 1.0 && sink_mps > get("position/height-m").max(3.0);
        if !on_ground {
            scene.stall_horn = f32::from(get("air/stall-warning") > 0.0);
            scene.warning = f32::from(too_fast || over_g || out_of_fuel);
            scene.emergency = f32::from(pull_up || is_doomed);
            // Silent in the ordinary sink of a glide, as glider pilots set theirs.
            let telling = !(-0.2..2.5).contains(&sink_mps);
            scene.variometer = f32::from(scene.engine == Engine::None && telling);
            scene.climb_mps = -sink_mps.clamp(-6.0, 6.0) as f32;
        }
        scene.threat = f32::from(![0.0, NOBODY as f64].contains(&get("radar/threat")));
        let changes = [
            (was_moving && !self.gear_moving).then(|| (clips::gear_lock(), Place::Aircraft)),
            struck.then(|| (clips::damage(), Place::Aircraft)),
            just_locked.then(|| (clips::radar_lock(), Place::Headset)),
        ];
        (scene, changes.into_iter().flatten().collect())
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
    Scene { nearness, doppler, right, treble_hz, ..Scene::default() }
}
