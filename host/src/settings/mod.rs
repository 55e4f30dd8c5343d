//! What the player has chosen, as it is laid out in `settings.toml`.

mod file;

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};

pub use file::SettingsFile;
use serde::{Deserialize, Serialize};

use crate::input::{AxisBinding, KeyMap};
use crate::render::{Stereo, ViewOptions};

/// Every setting. Each has a default, so the file need only hold what differs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub flight: FlightSettings,
    pub multiplayer: MultiplayerSettings,
    pub window: WindowSettings,
    pub view: ViewOptions,
    pub sound: SoundSettings,
    pub keyboard: KeyboardSettings,
    pub mouse: MouseSettings,
    pub head_tracking: HeadTrackingSettings,
    /// Plugins' settings, by the names of their values.
    pub values: BTreeMap<String, f64>,
    /// Changes to the default keys. An empty command unbinds.
    pub keys: KeyMap,
    pub devices: BTreeMap<String, DeviceBindings>,
    /// Bindings that apply to one aircraft, over the others.
    pub aircraft: BTreeMap<String, Profile>,
    pub macros: BTreeMap<String, Vec<String>>,
    /// Of the missions that have been won, by name or path.
    pub best_scores: BTreeMap<String, f64>,
}

/// What the multiplayer page offers first. No invite is ever kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct MultiplayerSettings {
    pub name: String,
    pub team: String,
    /// To host on; empty for the usual one.
    pub port: String,
}

/// What the start screen offers first. An empty name means the default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct FlightSettings {
    pub aircraft: String,
    pub scenario: String,
    pub airport: String,
    pub time_of_day_h: f64,
    pub weather: Weather,
}

impl Default for FlightSettings {
    fn default() -> Self {
        let [aircraft, scenario, airport] = Default::default();
        FlightSettings { aircraft, scenario, airport, time_of_day_h: 16.0, weather: Weather::Calm }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Weather {
    Calm,
    Breezy,
    Soaring,
    Hazy,
    Stormy,
}

impl Weather {
    pub const ALL: [Weather; 5] =
        [Weather::Calm, Weather::Breezy, Weather::Soaring, Weather::Hazy, Weather::Stormy];

    /// The values that make this weather out of a calm day.
    pub fn values(self) -> &'static [(&'static str, f64)] {
        match self {
            Weather::Calm => &[],
            Weather::Breezy => {
                &[("wind/east-mps", 6.0), ("weather/gust-mps", 2.0), ("weather/turbulence", 0.15)]
            }
            Weather::Soaring => &[("weather/thermals", 0.9), ("weather/clouds", 0.4)],
            Weather::Hazy => &[("weather/visibility-m", 4000.0), ("weather/clouds", 0.6)],
            Weather::Stormy => &[
                ("wind/east-mps", 12.0),
                ("weather/gust-mps", 6.0),
                ("weather/turbulence", 0.6),
                ("weather/clouds", 0.95),
                ("weather/visibility-m", 9000.0),
            ],
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct WindowSettings {
    pub full_screen: bool,
    /// 0 follows the screen.
    pub max_fps: u32,
    pub graphics: String,
    pub layout: String,
    pub stereo: Stereo,
    pub statistics: bool,
    /// The world goes on while the menu is open.
    pub fly_on_in_menu: bool,
    /// The key card has been shown once.
    pub help_seen: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct SoundSettings {
    pub level: SoundLevel,
    pub volume: f64,
}

impl Default for SoundSettings {
    fn default() -> Self {
        SoundSettings { level: SoundLevel::All, volume: 0.8 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SoundLevel {
    Off,
    /// Everything but the engine and the wind.
    Effects,
    All,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct KeyboardSettings {
    /// How long a held key takes to reach full deflection.
    pub ramp_s: f64,
    /// A key that pulls eases off before the tail strikes or the wing stalls.
    pub guard: bool,
    /// WASD flies, and the arrows work throttle and rudder.
    pub swap_arrows: bool,
    /// What is printed on keys that differ from the US layout, learnt as they are pressed.
    pub labels: BTreeMap<String, String>,
}

impl Default for KeyboardSettings {
    fn default() -> Self {
        KeyboardSettings { ramp_s: 0.3, guard: true, swap_arrows: false, labels: BTreeMap::new() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct MouseSettings {
    pub flying: bool,
    /// Moving the mouse forward raises the nose.
    pub invert: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct HeadTrackingSettings {
    pub enabled: bool,
    pub address: SocketAddr,
}

impl Default for HeadTrackingSettings {
    fn default() -> Self {
        HeadTrackingSettings { enabled: false, address: (Ipv4Addr::LOCALHOST, 4242).into() }
    }
}

/// Changes to one device's default bindings, by the names of its axes and buttons.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DeviceBindings {
    pub axes: BTreeMap<String, AxisBinding>,
    pub buttons: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    pub keys: KeyMap,
    pub devices: BTreeMap<String, DeviceBindings>,
}

impl Settings {
    /// The changes to the keys in one aircraft's profile, or for all aircraft.
    pub fn keys_mut(&mut self, aircraft: Option<&str>) -> &mut KeyMap {
        match aircraft {
            None => &mut self.keys,
            Some(id) => &mut self.aircraft.entry(id.into()).or_default().keys,
        }
    }

    /// The changes to a device's bindings in one aircraft's profile, or for all aircraft.
    pub fn device_mut(&mut self, aircraft: Option<&str>, device: &str) -> &mut DeviceBindings {
        let devices = match aircraft {
            None => &mut self.devices,
            Some(id) => &mut self.aircraft.entry(id.into()).or_default().devices,
        };
        devices.entry(device.into()).or_default()
    }
}
