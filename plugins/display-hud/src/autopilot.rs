//! What the autopilot is doing, in words, and what its flight director asks for.

use hardpoint_plugin_api::prelude::*;

use crate::readings::{Units, bearing, figure, value};

/// In the order of their numbers in `autopilot/mode` and `autopilot/phase`.
const MODES: [&str; 9] =
    ["OFF", "HOLD", "TAKE-OFF", "LAND", "PATROL", "WANDER", "CHASE", "ATTACK", "ROUTE"];
const PHASES: [&str; 10] =
    ["", "TAXI", "TAKE-OFF", "CIRCUIT", "FINAL", "FLARE", "ROLL-OUT", "", "EVADE", "PULL UP"];

/// What a flight director asks for, from where the aircraft is.
pub struct Cue {
    pub roll_rad: f64,
    pub raise_deg: f64,
    pub faster_mps: f64,
}

fn mode() -> Option<&'static str> {
    MODES.get(value!("autopilot/director") as usize).copied().filter(|&mode| mode != "OFF")
}

/// None unless the autopilot or its director is on.
pub fn cue() -> Option<Cue> {
    mode().map(|_| Cue {
        roll_rad: value!("autopilot/director-roll-deg").to_radians(),
        raise_deg: value!("autopilot/director-pitch-deg"),
        faster_mps: value!("autopilot/director-speed-mps"),
    })
}

/// As in `AP LAND FINAL`, or `FD` while the player has the controls.
pub fn mode_line() -> Option<String> {
    let (mode, who) = (mode()?, if value!("autopilot/mode") > 0.0 { "AP" } else { "FD" });
    let phase = PHASES.get(value!("autopilot/phase") as usize).filter(|&&phase| phase != mode);
    Some(format!("{who} {mode} {}", phase.unwrap_or(&"")).trim_end().into())
}

/// What a hold or a route is flying to.
pub fn goal_line(units: &Units) -> Option<String> {
    let way = match mode()? {
        "HOLD" => format!("{}°", bearing(value!("autopilot/heading-deg").to_radians())),
        "ROUTE" => {
            let distance = units.distance.text(value!("autopilot/waypoint-distance-m"), 1);
            format!("WP{} {distance}", figure(value!("autopilot/waypoint"), 0))
        }
        _ => return None,
    };
    let speed = units.speed.text(value!("autopilot/speed-mps"), 0);
    Some(format!("{speed}  {way}  {}", units.height.text(value!("autopilot/altitude-m"), 0)))
}
