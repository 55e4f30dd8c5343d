//! Following something that flies, and shooting at it.

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::ballistics::{BallisticsLink, Weapon};

use super::{Arms, Skill};
use crate::hands::Power;
use crate::sense::Sense;
use crate::steer::Aim;

/// A target as the pilot sees it.
pub struct Sighting<'a> {
    pub target: &'a Thing,
    /// A unit vector.
    pub toward_ned: Vec3,
    pub range_m: f64,
    pub velocity_ned_mps: Vec3,
}

impl<'a> Sighting<'a> {
    pub fn of(now: &Sense, target: &'a Thing) -> Self {
        let offset_m = now.toward_ned_m(target.position_ecef_m);
        Sighting {
            target,
            toward_ned: offset_m.normalize_or(Vec3::X),
            range_m: offset_m.length().max(1.0),
            velocity_ned_mps: now.to_ned(target.velocity_ecef_mps),
        }
    }

    /// The cosine of its angle off the nose.
    pub fn ahead(&self, now: &Sense) -> f64 {
        self.toward_ned.dot(now.body_to_ned.x_axis)
    }

    /// Toward where it will be, a little.
    pub fn intercept(&self, now: &Sense, power: Power, most_g: f64) -> Aim {
        let lead_s = (0.6 * (self.range_m - 400.0) / now.speed_mps).clamp(0.0, 12.0);
        let lead_m = (self.velocity_ned_mps * lead_s).clamp_length_max(0.6 * self.range_m);
        let toward_ned = (self.toward_ned * self.range_m + lead_m).normalize_or(Vec3::X);
        let across_mps =
            (self.velocity_ned_mps - now.velocity_ned_mps).reject_from_normalized(self.toward_ned);
        let drift_ned_per_s = (across_mps / self.range_m).clamp_length_max(0.5);
        Aim { drift_ned_per_s, ..Aim::along(toward_ned, power, most_g) }
    }

    /// Turns an aim into the gun's lead, once the target is near, and fires when the nose is on it.
    pub fn gun(&self, now: &Sense, aim: &mut Aim, arms: &mut Arms, skill: &Skill, range_m: f64) {
        let near = self.range_m < 2.0 * range_m && self.ahead(now) > 0.6;
        let solution = near.then(|| BallisticsLink::gun_solution(*now.thing, *self.target));
        let Some(solution) = solution.flatten().filter(|it| it.time_s.is_finite()) else {
            return arms.check_fire(now);
        };
        // Its aim circles the right one, so that a poor pilot's rounds pass where they can be seen.
        let phase_rad = 0.9 * now.time_s + now.thing.handle as f64;
        let wobble = Point::from_angle(phase_rad) * (0.65 + 0.35 * (0.37 * phase_rad).sin());
        let wobble_ned = now.body_to_ned * vec3(0.0, wobble.x, wobble.y) * skill.wobble_rad;
        aim.toward_ned = (now.to_ned(solution.aim_ecef) + wobble_ned).normalize();
        let off_rad = aim.toward_ned.distance(now.body_to_ned.x_axis);
        let allowed_rad =
            0.003 + 0.5 * skill.wobble_rad + 0.7 * self.target.radius_m / self.range_m;
        // Trading shots head on would settle a fight by luck, before it began.
        let head_on = self.velocity_ned_mps.dot(self.toward_ned)
            < -0.7 * self.velocity_ned_mps.length().max(now.stall_mps);
        if off_rad < allowed_rad && self.range_m < range_m && !head_on {
            arms.fire_burst(now, skill);
        } else if off_rad > 2.0 * allowed_rad {
            arms.check_fire(now);
        }
    }
}

/// Closes to a distance behind it, and stays there. Turning, it keeps the speed that turns best.
pub fn pursue(now: &Sense, seen: &Sighting, behind_m: f64, skill: &Skill) -> Aim {
    let cruise_mps = now.cruise_mps();
    let corner_mps =
        now.stall_mps * skill.most_g.min(0.85 * now.handling.figures.load_limit_g).sqrt();
    let receding_mps = seen.velocity_ned_mps.dot(seen.toward_ned);
    let speed_mps = if seen.ahead(now) > 0.7 && receding_mps > 0.0 {
        seen.velocity_ned_mps.length() + (seen.range_m - behind_m) / 8.0
    } else if seen.range_m > 25.0 * cruise_mps {
        1.4 * cruise_mps
    } else {
        corner_mps.max(cruise_mps)
    };
    let fastest_mps = (if skill.afterburner { 1.7 } else { 1.2 } * cruise_mps)
        .min(0.9 * now.handling.figures.never_exceed_mps);
    let speed_mps = speed_mps.min(fastest_mps).max(1.5 * now.stall_mps);
    let power = if skill.afterburner { Power::Dash(speed_mps) } else { Power::Speed(speed_mps) };
    seen.intercept(now, power, skill.most_g)
}

/// What distances are multiplied by, to suit its speed: 1 for a jet.
pub fn scale(now: &Sense) -> f64 {
    (now.handling.figures.cruise_mps / 120.0).clamp(0.5, 1.0)
}

pub fn attack(now: &Sense, seen: &Sighting, arms: &mut Arms, skill: &Skill) -> Aim {
    let mut aim = pursue(now, seen, 350.0 * scale(now), skill);
    match arms.weapon() {
        Weapon::Gun => seen.gun(now, &mut aim, arms, skill, skill.gun_m * scale(now)),
        Weapon::Short | Weapon::Medium if seen.ahead(now) > 0.9 => {
            let flight_s = seen.range_m / 600.0;
            arms.launch(now, skill.missile_s.unwrap_or(0.0).max(flight_s));
        }
        _ => {}
    }
    aim
}
