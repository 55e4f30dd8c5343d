//! The commands that work controls as hands do. All others pass through to the cockpit.

use super::{Cockpit, Held, Hold, Input, LOOKS, Lever, STICKS, Source, full_name};
use crate::settings::Settings;

/// Name, arguments and help.
pub const COMMANDS: &[(&str, &str, &str)] = &[
    ("hold", "CONTROL AMOUNT", "Holds a control there until the key is let go."),
    ("move", "CONTROL RATE", "Moves a control by so much a second until the key is let go."),
    ("let-go", "CONTROL", "Ends a hold or a move that no key began."),
    ("step", "CONTROL AMOUNT [wrap]", "Moves a control or any value by one step."),
    ("toggle", "CONTROL [on|off]", "Switches a control or any value between 0 and 1."),
    ("throttle", "idle|dry|full", "Sets the throttle; dry is the most without afterburner."),
    ("centre", "", "Centres the stick, and makes the mouse's place its centre."),
    ("reset-trim", "", "Sets pitch, roll and rudder trim to zero."),
    ("mouse", "[on|off]", "Flies by mouse."),
    ("layer", "NAME", "While held, makes each button B act as the binding `NAME+B`."),
    ("macro", "record|play|stop [NAME]", "Records, plays or stops a macro."),
];

/// What `[on|off]` asks of a switch that is now as given.
pub fn switch(argument: Option<&str>, now: bool) -> Result<bool, String> {
    match argument {
        None => Ok(!now),
        Some("on") => Ok(true),
        Some("off") => Ok(false),
        Some(other) => Err(format!("`{other}` is neither on nor off")),
    }
}

fn number(word: &str) -> Result<f64, String> {
    hardpoint_files::number(word).ok_or(format!("`{word}` is not a number"))
}

impl Input {
    /// Runs commands that are separated by `;`.
    pub(super) fn carry_out(
        &mut self,
        lines: &str,
        source: Option<&Source>,
        settings: &mut Settings,
        cockpit: &mut dyn Cockpit,
    ) {
        for line in lines.split(';').map(str::trim).filter(|line| !line.is_empty()) {
            match self.carry_out_one(line, source, settings, cockpit) {
                Ok(news) if news.is_empty() => {}
                outcome => cockpit.tell(outcome),
            }
        }
    }

    fn carry_out_one(
        &mut self,
        line: &str,
        source: Option<&Source>,
        settings: &mut Settings,
        cockpit: &mut dyn Cockpit,
    ) -> Result<String, String> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let mut begin = |hold| self.held.push(Held::new(source.cloned(), hold));
        match words[..] {
            ["hold", stick, amount] if STICKS.contains(&stick) || LOOKS.contains(&stick) => {
                begin(Hold::Stick(stick.into(), number(amount)?));
            }
            ["hold", control, amount] => {
                self.hold_lever(full_name(control), number(amount)?, source, cockpit)?;
            }
            ["move", control, rate] => {
                let name = full_name(control);
                cockpit.lever(&name)?;
                begin(Hold::Moving(name, number(rate)?));
            }
            ["layer", name] => begin(Hold::Layer(name.into())),
            ["let-go", control] => {
                let name = full_name(control);
                self.let_go(|held| held.source.is_none() && held.hold.value_name() == name);
            }
            ["step", control, amount, ref wrap @ ..] if matches!(wrap, [] | ["wrap"]) => {
                let name = full_name(control);
                let (lever, amount) = (cockpit.lever(&name)?, number(amount)?);
                let wrapped = lever.other_end(amount).filter(|_| !wrap.is_empty());
                return Ok(set_and_describe(
                    cockpit,
                    &name,
                    wrapped.unwrap_or(lever.stepped(amount)),
                ));
            }
            ["toggle", control, ref state @ ..] if state.len() < 2 => {
                let name = full_name(control);
                let on = switch(state.first().copied(), cockpit.lever(&name)?.value > 0.0)?;
                return Ok(set_and_describe(cockpit, &name, on.into()));
            }
            ["throttle", setting @ ("idle" | "dry" | "full")] => {
                let dry = cockpit.lever("aircraft/afterburner-from").map_or(1.0, |it| it.value);
                let value = if setting == "dry" { dry } else { (setting == "full").into() };
                cockpit.set("controls/throttle", value);
            }
            ["centre"] => {
                self.mouse_centre = self.pointer;
                self.centre_sticks();
            }
            ["reset-trim"] => {
                for stick in STICKS {
                    cockpit.set(&format!("controls/{stick}-trim"), 0.0);
                }
                return Ok("Trim reset".into());
            }
            ["mouse", ref state @ ..] if state.len() < 2 => {
                settings.mouse.flying = switch(state.first().copied(), settings.mouse.flying)?;
                return Ok(format!("Mouse flying {}", on_or_off(settings.mouse.flying)));
            }
            ["macro", ref rest @ ..] => return self.macro_command(rest, settings),
            _ => match COMMANDS.iter().find(|(name, ..)| *name == words[0]) {
                Some((name, arguments, _)) => return Err(format!("usage: {name} {arguments}")),
                None => cockpit.run(line),
            },
        }
        Ok(String::new())
    }
}

impl Lever {
    /// Rounded, so that ten steps of 0.1 reach the end.
    fn stepped(self, amount: f64) -> f64 {
        (((self.value + amount) * 1e6).round() / 1e6).clamp(self.min, self.max)
    }

    /// If it can go no further that way.
    fn other_end(self, way: f64) -> Option<f64> {
        let (end, other) = if way > 0.0 { (self.max, self.min) } else { (self.min, self.max) };
        (self.value == end).then_some(other)
    }
}

fn on_or_off(on: bool) -> &'static str {
    if on { "on" } else { "off" }
}

/// Sets a value. A control has no lever to look at, so the pilot is told where it now is.
fn set_and_describe(cockpit: &mut dyn Cockpit, name: &str, value: f64) -> String {
    cockpit.set(name, value);
    let Some(control) = name.strip_prefix("controls/") else { return String::new() };
    let position = match (control, value) {
        ("gear", 0.0) | ("flaps", 0.0) => "up".into(),
        ("gear", 1.0) => "down".into(),
        ("brakes" | "speed-brake", 0.0 | 1.0) => on_or_off(value > 0.0).into(),
        _ => format!("{:.0}%", value * 100.0),
    };
    format!("{} {position}", super::title(control))
}
