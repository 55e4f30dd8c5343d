//! The values `hud/NAME`, and the commands that change them.

use hardpoint_plugin_api::prelude::*;

use crate::glass::{STYLES, Style};
use crate::readings::Units;

/// Each line is a field, its value's name, its default, its bounds and its help.
macro_rules! settings {
    ($($field:ident $name:literal = $default:literal, $min:literal to $max:literal, $help:literal;)+) => {
        pub struct Settings {
            $(pub $field: f64,)+
        }

        impl Settings {
            pub fn describe() -> Vec<Input> {
                vec![$(Input::parameter($name, $default.into(), $help).within($min.into(), $max.into())),+]
            }

            pub fn read() -> Self {
                Settings {$($field: {
                    static VALUE: Value = Value::named(concat!("hud/", $name));
                    Some(VALUE.get()).filter(|value| !value.is_nan()).unwrap_or($default.into())
                },)+}
            }
        }
    };
}

settings! {
    style "style" = 3, 0 to 4, "0 classic, 1 F-15, 2 F-16, 3 F/A-18, 4 ether";
    units "units" = 0, 0 to 1, "0 knots and feet, 1 metric";
    declutter "declutter" = 0, 0 to 1, "1 hides the heading and bank scales and thins the ladder";
    size "size" = 1.25, 0.5 to 2.5, "The HUD's width, over that of its style";
    colour "colour" = 0, 0 to 3, "0 green, 1 amber, 2 white, 3 cyan";
    true_speed "true-speed" = 0, 0 to 1, "0 shows calibrated airspeed, 1 true";
    instruments "instruments" = 1, 0 to 2, "Round instruments below the view: 0 never, 1 in light aircraft, 2 always";
    blackout "blackout" = 1, 0 to 1, "1 fades vision beyond +9 and -3 g";
    warnings "warnings" = 1, 0 to 1, "1 shows the words of alarms";
    ground_grid "ground-grid" = 0, 0 to 1, "1 draws a red grid on the ground in the last 5 s before impact";
    round_font "round-font" = -1, -1 to 1, "0 square letters, 1 round, -1 as the style has them";
    boxes "boxes" = -1, -1 to 1, "Speed and altitude: 0 tapes, 1 boxes, -1 as the style has them";
    bank_scale "bank-scale" = -1, -1 to 1, "0 off, 1 on, -1 as the style has it";
    cross "cross" = -1, -1 to 1, "The boresight: 0 a waterline, 1 a cross, -1 as the style has it";
    caged "caged" = -1, -1 to 1, "1 keeps drift out of the flight path marker, -1 as the style has it";
    marker "marker" = 1, 0 to 1, "1 shows the flight path marker";
    heading "heading" = 1, 0 to 1, "1 shows the heading scale";
    figures "figures" = 1, 0 to 1, "1 shows g, angle of attack, Mach, throttle and gear";
    director "director" = 0, 0 to 1, "1 shows a flight director on the ILS";
    waypoint "waypoint" = 1, 0 to 1, "1 marks the tuned runway, and points to it";
    trail "trail" = -1, -1 to 1, "The bullet trail: 0 off, 1 on, -1 in the F-16 style or while there is no pipper";
    locator "locator" = 1, 0 to 1, "1 points from the boresight to a target that is off the HUD";
    fixed_ring "fixed-ring" = 0, 0 to 1, "1 keeps the gun's ring on the boresight, and boxes the lead point";
    ladder "ladder" = 1, 0 to 2, "The pitch ladder: 0 off, 1 on the flight path, 2 on the boresight";
    ladder_colours "ladder-colours" = 0, 0 to 1, "1 draws rungs blue above the horizon and red below";
    ladder_tips_inboard "ladder-tips-inboard" = 0, 0 to 1, "1 puts the tips at the inner ends of the rungs";
    ladder_left_numerals "ladder-left-numerals" = 1, 0 to 1, "0 numbers the rungs on the right only";
    zenith_dot "zenith-dot" = 0, 0 to 1, "1 marks the way up on the HUD's edge";
}

/// A switch.
pub fn on(setting: f64) -> bool {
    setting >= 0.5
}

/// A switch that at -1 leaves a thing as is `usual`.
pub fn on_or(setting: f64, usual: bool) -> bool {
    if setting < -0.5 { usual } else { on(setting) }
}

impl Settings {
    /// The chosen style, with the player's changes.
    pub fn style(&self) -> Style {
        let style = STYLES[(self.style.round() as usize).min(STYLES.len() - 1)];
        Style {
            half_width_deg: style.half_width_deg * self.size,
            round_font: on_or(self.round_font, style.round_font),
            boxes: on_or(self.boxes, style.boxes),
            bank_scale: on_or(self.bank_scale, style.bank_scale),
            cross: on_or(self.cross, style.cross),
            caged: on_or(self.caged, style.caged),
            ..style
        }
    }

    pub fn units(&self) -> Units {
        if on(self.units) { Units::METRIC } else { Units::AVIATION }
    }

    pub fn ink(&self) -> Colour {
        let inks = [crate::GREEN, crate::AMBER, crate::WHITE, [96, 236, 255, 255]];
        inks[(self.colour.round() as usize).min(inks.len() - 1)]
    }

    /// The setting that a command changes, and its new value.
    pub fn changed_by(&self, command: &str, word: &str) -> Result<(&'static str, f64)> {
        Ok(match (command, word) {
            ("hud-style", "" | "next") => {
                ("style", (self.style.round() + 1.0) % STYLES.len() as f64)
            }
            ("hud-style", name) => {
                let name = name.replace("fa18", "f18");
                let index = STYLES.iter().position(|style| style.name == name);
                let names = STYLES.map(|style| style.name).join(", ");
                ("style", index.ok_or(format!("there is no style `{word}`; try {names}"))? as f64)
            }
            ("hud-declutter", "") => ("declutter", (!on(self.declutter)).into()),
            ("hud-declutter", "on" | "off") => ("declutter", (word == "on").into()),
            _ => return Err("hud-declutter takes `on`, `off` or nothing".into()),
        })
    }
}
