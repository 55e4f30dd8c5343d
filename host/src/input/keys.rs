//! Keys by their place on the keyboard, so that the same fingers fly on every layout.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use winit::keyboard::KeyCode;

use crate::settings::Settings;

/// Each key is named for what a US keyboard prints there.
const PUNCTUATION: [(&str, &str); 11] = [
    ("Backquote", "`"),
    ("Minus", "-"),
    ("Equal", "="),
    ("BracketLeft", "["),
    ("BracketRight", "]"),
    ("Backslash", "\\"),
    ("Semicolon", ";"),
    ("Quote", "'"),
    ("Comma", ","),
    ("Period", "."),
    ("Slash", "/"),
];
const OTHER_KEYS: &str = "Up Down Left Right Space Enter Tab Backspace Escape Insert Delete Home \
    End PageUp PageDown Pause PrintScreen ScrollLock CapsLock NumLock ContextMenu IntlBackslash \
    IntlRo IntlYen NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter \
    MouseLeft MouseMiddle MouseBack MouseForward WheelUp WheelDown";

fn key_names() -> Vec<String> {
    let numbered = (0..=9).map(|n| format!("Numpad{n}")).chain((1..=24).map(|n| format!("F{n}")));
    let named = OTHER_KEYS.split_whitespace().chain(PUNCTUATION.map(|(name, _)| name));
    let single = ('A'..='Z').chain('0'..='9').map(String::from);
    single.chain(numbered).chain(named.map(String::from)).collect()
}

/// The name of a key that can be bound. Modifiers have none.
pub fn key_name(code: KeyCode) -> Option<String> {
    let name = format!("{code:?}");
    let short = ["Key", "Digit", "Arrow"].iter().find_map(|prefix| name.strip_prefix(prefix));
    Some(short.unwrap_or(&name).parse::<Chord>().ok()?.key)
}

/// What a US keyboard prints on a key.
pub fn us_label(key: &str) -> &str {
    PUNCTUATION.iter().find(|(name, _)| *name == key).map_or(key, |(_, label)| label)
}

/// A key and the modifiers held with it, written as in `Ctrl+Shift+B`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Chord {
    pub ctrl: bool,
    pub alt: bool,
    pub shift: bool,
    pub key: String,
}

impl Chord {
    pub fn plain(key: &str) -> Self {
        Chord { key: key.into(), ..Chord::default() }
    }

    /// As it reads on the player's own keyboard.
    pub fn label(&self, settings: &Settings) -> String {
        let key = match settings.keyboard.labels.get(&self.key) {
            Some(learnt) => learnt,
            None if self.key == "Escape" => "Esc",
            None => us_label(&self.key),
        };
        Chord { key: key.into(), ..*self }.to_string()
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (held, name) in [(self.ctrl, "Ctrl+"), (self.alt, "Alt+"), (self.shift, "Shift+")] {
            f.write_str(if held { name } else { "" })?;
        }
        f.write_str(&self.key)
    }
}

impl FromStr for Chord {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.rsplit('+').map(str::trim);
        let key = parts.next().unwrap_or_default();
        let key = if key.eq_ignore_ascii_case("esc") { "Escape" } else { key };
        let names = key_names();
        let known = |name: &&String| name.eq_ignore_ascii_case(key) || us_label(name) == key;
        let Some(name) = names.iter().find(known) else {
            let hint = hardpoint_files::did_you_mean(key, &names);
            return Err(format!("no key is called `{key}`{hint}"));
        };
        let mut chord = Chord::plain(name);
        for modifier in parts {
            match modifier.to_lowercase().as_str() {
                "ctrl" | "control" => chord.ctrl = true,
                "alt" => chord.alt = true,
                "shift" => chord.shift = true,
                _ => return Err(format!("`{modifier}` is not Ctrl, Alt or Shift")),
            }
        }
        Ok(chord)
    }
}

impl TryFrom<String> for Chord {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Chord> for String {
    fn from(chord: Chord) -> String {
        chord.to_string()
    }
}

/// Something that the controls page offers to bind: default keys, command, and name for people.
pub type Action = (&'static str, &'static str, &'static str);

/// The stock actions, in groups.
pub const ACTIONS: &[(&str, &[Action])] = &[
    (
        "Fly",
        &[
            ("Up", "hold pitch -1", "Nose down"),
            ("Down", "hold pitch 1", "Nose up"),
            ("Left", "hold roll -1", "Roll left"),
            ("Right", "hold roll 1", "Roll right"),
            ("A", "hold yaw -1", "Rudder left"),
            ("D", "hold yaw 1", "Rudder right"),
            ("W", "move throttle 0.5", "More power"),
            ("S", "move throttle -0.5", "Less power"),
            ("1", "throttle idle", "Idle"),
            ("2", "throttle dry", "Full dry power"),
            ("3", "throttle full", "Full afterburner"),
            ("Z", "centre", "Centre the stick"),
            ("Shift+M", "mouse", "Fly by mouse"),
        ],
    ),
    (
        "Configure",
        &[
            ("G", "toggle gear", "Gear"),
            ("B", "toggle brakes", "Wheel brakes"),
            ("Shift+B", "step brakes 0.1 wrap", "Wheel brakes, one step"),
            ("", "hold brakes 1", "Wheel brakes, while held"),
            ("V", "toggle speed-brake", "Speed brake"),
            ("Shift+V", "step speed-brake 0.25 wrap", "Speed brake, one step"),
            ("X", "step spoilers 0.1", "More spoilers"),
            ("Shift+X", "step spoilers -0.1", "Less spoilers"),
            ("F", "step flaps 0.25", "More flaps"),
            ("Shift+F", "step flaps -0.25", "Less flaps"),
            ("Comma", "move pitch-trim -0.1", "Trim nose down"),
            ("Period", "move pitch-trim 0.1", "Trim nose up"),
            ("Semicolon", "move yaw-trim -0.1", "Trim rudder left"),
            ("Quote", "move yaw-trim 0.1", "Trim rudder right"),
            ("Slash", "reset-trim", "Reset trim"),
            ("Backquote", "hold reverse 1", "Reverse thrust"),
        ],
    ),
    (
        "Automate",
        &[
            ("O", "autopilot-menu", "Autopilot panel"),
            ("Shift+O", "autopilot toggle hold", "Hold altitude, heading and speed"),
            ("C", "autopilot toggle chase", "Chase"),
            ("Shift+C", "autopilot toggle attack", "Attack"),
            ("Shift+N", "autopilot toggle land", "Land"),
            ("", "autopilot off", "Autopilot off"),
            ("N", "ils next", "Next ILS beacon"),
            ("9", "macro record", "Record a macro"),
            ("0", "macro play", "Play the macro"),
        ],
    ),
    (
        "Fight",
        &[
            ("Space MouseLeft", "hold trigger 1", "Fire"),
            ("E", "weapon next", "Next weapon"),
            ("Shift+E", "jettison", "Jettison"),
            ("Q", "flare", "Flare"),
            ("R", "radar", "Radar"),
            ("Shift+R", "radar-mode next", "Next radar mode"),
            ("T", "lock release", "Next target"),
            ("Shift+T", "lock-mode", "Lock mode"),
            ("Y", "intel", "Intel"),
            ("Shift+Y", "humans-only", "Humans only"),
            ("Backspace", "hold eject 1", "Eject, when held"),
        ],
    ),
    (
        "Views",
        &[
            ("F1 Shift+1", "view cockpit", "Cockpit"),
            ("F2 Shift+2", "view chase", "Chase"),
            ("F3 Shift+3", "view follow", "Follow"),
            ("F4 Shift+4", "view orbit", "Orbit"),
            ("F5 Shift+5", "view target", "Target, or fly-by"),
            ("F6 Shift+6", "view rear", "Rear"),
            ("F7 Shift+7", "view tower", "Tower"),
            ("F8 Shift+8", "ride next", "Ride the next object"),
            ("Shift+F8", "view weapon", "Weapon"),
            ("F9 Shift+9", "layout next", "Next layout"),
            ("", "view next", "Next view"),
            ("M", "swap-view", "Map"),
            ("H", "hud-style next", "Next HUD style"),
            ("Shift+H", "hud-declutter", "Declutter"),
            ("Backslash", "graphics next", "Next graphics driver"),
        ],
    ),
    (
        "Look",
        &[
            ("I", "hold look-up 1", "Look up"),
            ("K", "hold look-up -1", "Look down"),
            ("J", "hold look-right -1", "Look left"),
            ("L", "hold look-right 1", "Look right"),
            ("Shift+J", "look left 45", "45° left"),
            ("Shift+L", "look right 45", "45° right"),
            ("U MouseMiddle", "look ahead", "Look ahead"),
            ("Equal WheelUp", "zoom in", "Zoom in"),
            ("Minus WheelDown", "zoom out", "Zoom out"),
            ("BracketRight", "map-zoom in", "Map closer"),
            ("BracketLeft", "map-zoom out", "Map farther"),
        ],
    ),
    (
        "System",
        &[
            ("Tab", "aircraft next", "Next aircraft"),
            ("Shift+Tab", "aircraft previous", "Previous aircraft"),
            ("Escape", "menu", "Menu"),
            ("P Pause", "pause", "Pause"),
            ("Ctrl+R", "restart", "Restart"),
            ("Shift+Backspace", "respawn", "A new aircraft, at once"),
            ("Shift+P", "slew", "Slew"),
            ("4", "rewind 10", "Rewind 10 s"),
            ("5", "fly-again", "Fly it again"),
            ("6", "inspector", "Inspector and console"),
            ("Ctrl+Enter", "console", "Type a command"),
            ("Enter", "chat", "Chat"),
            ("Shift+Enter", "chat team", "Chat with your team"),
            ("7", "clear-messages", "Clear messages"),
            ("8", "sound", "Sound level"),
            ("Shift+Slash", "help", "Key card"),
            ("F10", "statistics", "Frame statistics"),
            ("F11", "full-screen", "Full screen"),
            ("F12", "snapshot", "Screenshot"),
            ("Ctrl+Q", "quit", "Quit"),
        ],
    ),
];

/// Every bound key: the defaults, then the player's changes, then those for this aircraft.
pub fn key_map(settings: &Settings, aircraft: &str) -> BTreeMap<Chord, String> {
    let mut map = BTreeMap::new();
    for (keys, command, _) in ACTIONS.iter().flat_map(|(_, actions)| *actions) {
        for key in keys.split_whitespace() {
            let (shift, ctrl) = (key.starts_with("Shift+"), key.starts_with("Ctrl+"));
            let key = key.rsplit('+').next().unwrap_or(key);
            let swapped = [("Up", "W"), ("Down", "S"), ("Left", "A"), ("Right", "D")]
                .into_iter()
                .flat_map(|(a, b)| [(a, b), (b, a)])
                .find(|(from, _)| settings.keyboard.swap_arrows && *from == key);
            let key = swapped.map_or(key, |(_, to)| to).into();
            map.insert(Chord { ctrl, alt: false, shift, key }, (*command).to_owned());
        }
    }
    let profile = settings.aircraft.get(aircraft).into_iter().flat_map(|profile| &profile.keys);
    map.extend(settings.keys.iter().chain(profile).map(|(key, line)| (key.clone(), line.clone())));
    map.retain(|_, line| !line.is_empty());
    map
}
