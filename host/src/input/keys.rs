//! Keys by their place on the keyboard, so that the same fingers fly on every layout.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use winit::keyboard::KeyCode;

use super::ACTIONS;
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
            let hint = match key.trim_end_matches('-').contains(['-', ' ']) {
                true => "; write it as in `Ctrl+Shift+B` or `PageUp`".into(),
                false => hardpoint_files::did_you_mean(key, &names),
            };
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

/// The commands of each bound key.
pub type KeyMap = BTreeMap<Chord, String>;

/// Every bound key: the defaults, then the player's changes, then those for this aircraft.
pub fn key_map(settings: &Settings, aircraft: &str) -> KeyMap {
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
