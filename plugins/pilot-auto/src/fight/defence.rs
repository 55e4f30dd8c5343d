//! Staying alive: missiles, guns on its tail, and other aircraft in its way.

use std::f64::consts::FRAC_PI_2;

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

use super::Skill;
use crate::hands::Power;
use crate::sense::{Sense, bearing_rad, direction_ned, turn_rad};
use crate::steer::Aim;

static THREAT: Value = Value::named("radar/threat");
static FLARES: Value = Value::named("weapons/flares");

#[derive(Default, Serialize, Deserialize)]
pub struct Defence {
    /// The way that it breaks, and until when.
    break_ned: Vec3,
    until_s: f64,
    /// It is about to hit something, and pulls as hard as it can.
    urgent: bool,
    next_jink_s: f64,
}

impl Defence {
    /// What it must fly instead of what it would like to.
    pub fn evasion(&self, now: &Sense, skill: &Skill) -> Option<Aim> {
        let most_g = if self.urgent { skill.most_g.max(6.0) } else { skill.most_g };
        let power = Power::Speed(1.4 * now.cruise_mps());
        (now.time_s < self.until_s).then(|| Aim::along(self.break_ned, power, most_g))
    }

    fn break_for(&mut self, now: &Sense, way_ned: Vec3, time_s: f64, urgent: bool) {
        (self.break_ned, self.until_s, self.urgent) = (way_ned, now.time_s + time_s, urgent);
    }

    pub fn watch_for_missiles(&mut self, now: &Sense, skill: &Skill) {
        let handle = now.thing.handle;
        let threat = Some(THREAT.of(handle)).filter(|threat| threat.is_finite());
        let Some(missile) = threat.and_then(|threat| world::thing(threat as u64)) else { return };
        let toward_ned_m = now.toward_ned_m(missile.position_ecef_m);
        let range_m = toward_ned_m.length();
        if range_m < 2200.0 && now.luck[0] < skill.flares && FLARES.of(handle) >= 1.0 {
            world::order(handle, "flare");
        }
        if range_m < 3500.0 && skill.evades {
            let from_rad = bearing_rad(toward_ned_m);
            let across_rad = from_rad + FRAC_PI_2.copysign(turn_rad(from_rad, now.track_rad));
            // At the last it pulls out of the missile's plane.
            let slope = if range_m < 1000.0 { 0.7 } else { -0.15 };
            self.break_for(now, direction_ned(across_rad, slope), 0.7, false);
        }
    }

    pub fn watch_its_tail(&mut self, now: &Sense, foe: &Thing) {
        let seen_m = foe.toward_body_m(now.thing.position_ecef_m);
        let behind = now.thing.toward_body_m(foe.position_ecef_m).x < 0.0;
        let aimed_at = seen_m.x > 0.985 * seen_m.length() && seen_m.x < 900.0;
        if behind && aimed_at && now.time_s >= self.next_jink_s {
            let track_rad = now.track_rad + 1f64.copysign(now.luck[1] - 0.5);
            self.break_for(now, direction_ned(track_rad, now.luck[2] - 0.4), 1.6, false);
            self.next_jink_s = now.time_s + 4.0;
        }
    }

    /// Breaks away if it would otherwise pass too close within a time.
    pub fn keep_clear(&mut self, now: &Sense, other: &Thing, within_s: f64) {
        let offset_m = now.toward_ned_m(other.position_ecef_m);
        let velocity_mps = now.to_ned(other.velocity_ecef_mps) - now.velocity_ned_mps;
        let time_s = -offset_m.dot(velocity_mps) / velocity_mps.length_squared().max(1.0);
        let miss_m = offset_m + velocity_mps * time_s;
        // Two that meet head on are each still turning toward the other.
        let wary = if velocity_mps.length() > 1.3 * now.speed_mps { 1.8 } else { 1.0 };
        let room_m = 2.5 * wary * (now.thing.radius_m + other.radius_m);
        let breaking = self.urgent && now.time_s < self.until_s;
        if (0.0..wary * within_s).contains(&time_s) && miss_m.length() < room_m && !breaking {
            // With nothing to choose between sides, each goes to its own right.
            let path = now.velocity_ned_mps.normalize_or(Vec3::X);
            let usual = Vec3::Z.cross(path).normalize_or(Vec3::Y);
            let away = (0.4 * room_m * usual - miss_m).reject_from_normalized(path);
            let way_ned = (path + 0.6 * away.normalize_or(usual)).normalize();
            self.break_for(now, way_ned, time_s + 0.2, true);
        }
    }
}
