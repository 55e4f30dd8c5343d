//! Attacking what stands still or crawls: fly out, turn in, run, and away again.

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::ballistics::{BallisticsLink, Weapon};
use serde::{Deserialize, Serialize};

use super::dogfight::{Sighting, scale};
use super::{Arms, Skill};
use crate::STEP_S;
use crate::hands::Power;
use crate::sense::{G, Sense, bearing_rad, turn_rad};
use crate::steer::{Course, Wish};

/// The sine of the dive that it shoots from.
const DIVE_SLOPE: f64 = 0.2;

#[derive(Default, Serialize, Deserialize)]
pub struct Passes {
    /// It is flying away, to have room for the next.
    extending: bool,
}

/// What a pass came to at one step.
pub struct Pass {
    pub wish: Wish,
    /// Something is on its way to the target, and will take this long.
    pub flight_s: Option<f64>,
}

impl Passes {
    pub fn fly(
        &mut self,
        now: &Sense,
        seen: &Sighting,
        grounded: bool,
        arms: &mut Arms,
        skill: &Skill,
    ) -> Pass {
        let (weapon, offset_m) = (arms.weapon(), seen.toward_ned * seen.range_m);
        let (distance_m, toward_rad) = (offset_m.truncate().length(), bearing_rad(offset_m));
        let speed_mps = now.cruise_mps();
        let above_m = match weapon {
            _ if !grounded => 0.0,
            Weapon::Gun => 3.0 * speed_mps,
            _ => 150.0 + 2.5 * speed_mps,
        };
        let brisk = Course {
            most_bank_rad: (1.0 / skill.most_g).acos().min(1.2),
            most_pull_g: 1.0,
            ..Course::gentle(now, toward_rad, speed_mps)
        };
        let mut course = brisk.to_altitude(now, now.altitude_m - offset_m.z + above_m);
        let off_rad = turn_rad(now.track_rad, toward_rad).abs();
        let last_m = last_chance_m(now, weapon, offset_m.z);
        self.judge_room(now, offset_m, last_m, course.radius_m(now));
        let mut flight_s = None;
        if self.extending {
            course.track_rad = now.track_rad;
            arms.check_fire(now);
            return Pass { wish: Wish::Course(course), flight_s };
        }
        match weapon {
            Weapon::Bomb if off_rad < 0.2 => {
                let ahead_m = offset_m + seen.velocity_ned_mps * falling_s(offset_m.z);
                course.track_rad =
                    now.track_rad + 2.0 * turn_rad(now.track_rad, bearing_rad(ahead_m));
                if distance_m < 1.8 * last_m {
                    flight_s = bomb(now, seen, skill).inspect(|_| arms.drop_bomb(now));
                }
            }
            Weapon::Ground if off_rad < 0.25 && seen.range_m < 5000.0 && in_sight(now, seen) => {
                flight_s = arms.launch(now, 2.0).then_some(seen.range_m / 300.0);
            }
            Weapon::Gun
                if !grounded
                    || off_rad < 0.3
                        && seen.toward_ned.z > DIVE_SLOPE * f64::from(now.slope > -0.08) =>
            {
                let mut aim = seen.intercept(now, Power::Speed(speed_mps), skill.most_g);
                seen.gun(now, &mut aim, arms, skill, 1.3 * skill.gun_m * scale(now));
                return Pass { wish: Wish::Aim(aim), flight_s };
            }
            _ => {}
        }
        self.extending |= flight_s.is_some() && weapon == Weapon::Bomb;
        Pass { wish: Wish::Course(course), flight_s }
    }

    /// It flies away when it is too near to turn in, until there is room for a whole run.
    fn judge_room(&mut self, now: &Sense, offset_ned_m: Vec3, last_m: f64, radius_m: f64) {
        let distance_m = offset_ned_m.truncate().length();
        let off_rad = turn_rad(now.track_rad, bearing_rad(offset_ned_m)).abs();
        let run_m = (8.0 * now.cruise_mps()).max(1.5 * offset_ned_m.z.abs());
        if distance_m < last_m + 2.0 * radius_m * (0.5 * off_rad).min(0.8).sin() {
            self.extending = true;
        } else if distance_m > last_m + 1.5 * radius_m + run_m {
            self.extending = false;
        }
    }
}

fn falling_s(drop_m: f64) -> f64 {
    (2.0 * drop_m.max(0.0) / G).sqrt()
}

/// Nearer than this to a target so far below, the weapon can no longer be used.
fn last_chance_m(now: &Sense, weapon: Weapon, drop_m: f64) -> f64 {
    match weapon {
        Weapon::Bomb => now.ground_speed_mps() * falling_s(drop_m) * 0.8,
        Weapon::Ground => 1200.0,
        _ => 1.2 * now.cruise_mps(),
    }
}

/// The time of fall, if a bomb that is released now will land on the target.
fn bomb(now: &Sense, seen: &Sighting, skill: &Skill) -> Option<f64> {
    let impact = BallisticsLink::release_impact(*now.thing).filter(|it| it.time_s.is_finite())?;
    let target_ecef_m = seen.target.position_ecef_m + seen.target.velocity_ecef_mps * impact.time_s;
    let miss_m = now.to_ned(target_ecef_m - impact.at_ecef_m).truncate();
    let short_m = miss_m.dot(Point::from_angle(now.track_rad));
    let early_m = now.speed_mps * STEP_S + 500.0 * skill.wobble_rad;
    (short_m < early_m && miss_m.length() < early_m + 20.0).then_some(impact.time_s)
}

/// Whether no hill is in the way.
fn in_sight(now: &Sense, seen: &Sighting) -> bool {
    let (from_m, to_m) = (now.thing.position_ecef_m, seen.target.position_ecef_m);
    (1..8).all(|step| world::site(from_m.lerp(to_m, f64::from(step) / 8.0)).height_m > 5.0)
}
