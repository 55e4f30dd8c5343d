//! Where rounds and bombs go. The weapons, the sights and the pilots all use this one account.

use hardpoint_flight::earth::{coriolis_ecef_mps2, gravity_ecef_mps2};
use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::ballistics::{Ballistics, GunSolution, Impact, Weapon};

use crate::{bomb, gun, missile};

/// A target that a round would take longer to reach is out of the question.
const LONGEST_LEAD_S: f64 = 6.0;
/// A bounce or a collision lasts one tick, and says nothing of the next second.
const HARDEST_TURN_MPS2: f64 = 150.0;
/// A shot is cued with the aim within this share of the target's radius, and so much more.
const BULLSEYE_SHARE: f64 = 0.25;
const AIM_SLACK_RAD: f64 = 0.25f64.to_radians();

/// The path of something that only gravity acts on.
#[derive(Clone, Copy)]
pub struct Fall {
    pub position_ecef_m: Vec3,
    pub velocity_ecef_mps: Vec3,
}

impl Fall {
    /// Good to centimetres over a few seconds.
    fn after(self, time_s: f64) -> Fall {
        let Fall { position_ecef_m, velocity_ecef_mps } = self;
        let pull_mps2 = gravity_ecef_mps2(position_ecef_m + velocity_ecef_mps * (0.4 * time_s))
            + coriolis_ecef_mps2(velocity_ecef_mps);
        Fall {
            position_ecef_m: position_ecef_m
                + (velocity_ecef_mps + pull_mps2 * (0.5 * time_s)) * time_s,
            velocity_ecef_mps: velocity_ecef_mps + pull_mps2 * time_s,
        }
    }

    /// Where it first meets the ground.
    fn impact(mut self) -> Impact {
        let (mut time_s, mut height_m) = (0.0, world::site(self.position_ecef_m).height_m);
        if height_m <= 0.0 {
            return Impact { at_ecef_m: self.position_ecef_m, time_s };
        }
        while height_m.is_finite() && time_s < bomb::LIFETIME_S {
            // Short enough that a ridge is not stepped over.
            let step_s = (height_m / self.velocity_ecef_mps.length().max(50.0)).clamp(0.05, 2.0);
            let next = self.after(step_s);
            let next_height_m = world::site(next.position_ecef_m).height_m;
            if next_height_m <= 0.0 {
                let last_s = step_s * height_m / (height_m - next_height_m);
                let at_ecef_m = self.after(last_s).position_ecef_m;
                return Impact { at_ecef_m, time_s: time_s + last_s };
            }
            (self, height_m, time_s) = (next, next_height_m, time_s + step_s);
        }
        Impact { at_ecef_m: self.position_ecef_m, time_s: f64::INFINITY }
    }
}

/// Where a thing will be if it holds its rate of turn and its change of speed.
fn foreseen_ecef_m(thing: &Thing, time_s: f64) -> Vec3 {
    let acceleration_mps2 = thing.acceleration_ecef_mps2.clamp_length_max(HARDEST_TURN_MPS2);
    let (along, speed_mps) = thing.velocity_ecef_mps.normalize_and_length();
    let across_mps2 = acceleration_mps2.reject_from_normalized(along);
    let turn_rad = across_mps2.length() * time_s / speed_mps;
    let parabola_m = (thing.velocity_ecef_mps + acceleration_mps2 * (0.5 * time_s)) * time_s;
    // What a circle adds to the parabola. Something that barely moves is not in a turn.
    let (short, inside) = match turn_rad {
        1e-3..3.0 if speed_mps > 5.0 => {
            (1.0 - turn_rad.sin() / turn_rad, 0.5 - (1.0 - turn_rad.cos()) / turn_rad.powi(2))
        }
        _ => (0.0, 0.0),
    };
    thing.position_ecef_m + parabola_m
        - (thing.velocity_ecef_mps * short + across_mps2 * (inside * time_s)) * time_s
}

/// The way to point a gun so as to hit a target, and the round's time of flight, which is
/// [`LONGEST_LEAD_S`] if it is hopeless. `muzzle` is the fall of a round that is only let go.
pub fn lead(muzzle: Fall, muzzle_mps: f64, target: &Thing) -> (Vec3, f64) {
    let gap_m = |time_s| foreseen_ecef_m(target, time_s) - muzzle.after(time_s).position_ecef_m;
    let parting_mps = target.velocity_ecef_mps - muzzle.velocity_ecef_mps;
    let (mut time_s, mut toward_m) = (0.0, target.position_ecef_m - muzzle.position_ecef_m);
    for _ in 0..4 {
        let (way, range_m) = toward_m.normalize_and_length();
        let closing_mps = (muzzle_mps - way.dot(parting_mps)).max(0.2 * muzzle_mps);
        time_s =
            (time_s + (range_m - muzzle_mps * time_s) / closing_mps).clamp(0.0, LONGEST_LEAD_S);
        toward_m = gap_m(time_s);
    }
    (toward_m.normalize_or(Vec3::X), time_s)
}

pub struct Stock;

impl Ballistics for Stock {
    fn round_ecef_m(shooter: Thing, time_s: f64) -> Vec3 {
        let mut round = gun::muzzle(&shooter);
        round.velocity_ecef_mps += shooter.attitude() * Vec3::X * gun::MUZZLE_MPS;
        round.after(time_s).position_ecef_m
    }

    fn gun_solution(shooter: Thing, target: Thing) -> GunSolution {
        let (aim_ecef, time_s) = lead(gun::muzzle(&shooter), gun::MUZZLE_MPS, &target);
        let miss_m = Self::round_ecef_m(shooter, time_s) - foreseen_ecef_m(&target, time_s);
        let sight_m = target.position_ecef_m - shooter.position_ecef_m;
        let (range_m, seen_m) = (sight_m.length(), sight_m + miss_m);
        let error_rad = sight_m.cross(seen_m).length().atan2(sight_m.dot(seen_m));
        let allowed_rad = AIM_SLACK_RAD + (BULLSEYE_SHARE * target.radius_m).atan2(range_m);
        let shoot = (gun::NEAREST_M..=gun::REACH_M).contains(&range_m)
            && time_s < gun::LIFETIME_S
            && error_rad < allowed_rad
            && aim_ecef.dot(shooter.attitude() * Vec3::X) > 0.0;
        GunSolution {
            aim_ecef,
            pipper_ecef_m: target.position_ecef_m + miss_m,
            time_s: if time_s < LONGEST_LEAD_S { time_s } else { f64::INFINITY },
            error_rad,
            shoot: shoot.into(),
        }
    }

    fn release_impact(shooter: Thing) -> Impact {
        bomb::release(&shooter).impact()
    }

    fn bomb_impact(Thing { position_ecef_m, velocity_ecef_mps, .. }: Thing) -> Impact {
        Fall { position_ecef_m, velocity_ecef_mps }.impact()
    }

    fn reach_m(weapon: u32) -> f64 {
        match Weapon::from_value(weapon.into()) {
            Weapon::Gun => gun::REACH_M,
            Weapon::Bomb => bomb::BLAST_REACH_M,
            other => missile::of(other).map_or(0.0, |kind| kind.reach_m),
        }
    }
}

#[cfg(test)]
mod tests {
    use hardpoint_flight::earth::Geodetic;
    use hardpoint_plugin_api::glam::DQuat;

    use super::*;

    #[test]
    fn a_round_fired_along_the_aim_meets_a_target_that_flies_a_circle() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut way = || (vec3(random.f64(), random.f64(), random.f64()) - 0.5).normalize();
        let here_m = Geodetic::from_degrees(44.0, -71.0, 3000.0).position_ecef_m();
        for case in 0..500 {
            let (velocity_ecef_mps, spin) = (250.0 * way(), way());
            let turn_radps = 0.3 * spin.reject_from(velocity_ecef_mps);
            let target = Thing {
                position_ecef_m: here_m + way() * (300.0 + 2.0 * f64::from(case)),
                velocity_ecef_mps,
                acceleration_ecef_mps2: turn_radps.cross(velocity_ecef_mps),
                ..Thing::default()
            };
            let mut shooter = Thing { position_ecef_m: here_m, radius_m: 7.0, ..Thing::default() };
            (shooter.velocity_ecef_mps, shooter.body_to_ecef) =
                (200.0 * way(), [0.0, 0.0, 0.0, 1.0]);
            // The muzzle swings with the nose, so the aim is taken again.
            for _ in 0..3 {
                let aim_ecef = Stock::gun_solution(shooter, target).aim_ecef;
                shooter.body_to_ecef = DQuat::from_rotation_arc(Vec3::X, aim_ecef).to_array();
            }
            let solution = Stock::gun_solution(shooter, target);
            let spoke_m = velocity_ecef_mps.cross(turn_radps) / turn_radps.length_squared();
            let turned_m = DQuat::from_scaled_axis(turn_radps * solution.time_s) * spoke_m;
            let round_m = Stock::round_ecef_m(shooter, solution.time_s);
            let miss_m = round_m.distance(target.position_ecef_m - spoke_m + turned_m);
            assert!(miss_m < 0.5 && solution.shoot == 1.0, "case {case}: {miss_m} m, {solution:?}");
        }
    }

    #[test]
    fn a_target_at_the_muzzle_or_out_of_reach_gives_numbers_and_no_cue() {
        let position_ecef_m = Geodetic::from_degrees(0.0, 0.0, 0.0).position_ecef_m();
        let body_to_ecef = DQuat::IDENTITY.to_array();
        let shooter = Thing { position_ecef_m, body_to_ecef, ..Thing::default() };
        let far = Thing { position_ecef_m: position_ecef_m + 2e4 * Vec3::X, ..shooter };
        for target in [shooter, far] {
            let solution = Stock::gun_solution(shooter, target);
            assert!(solution.aim_ecef.is_normalized() && solution.pipper_ecef_m.is_finite());
            assert_eq!(solution.shoot, 0.0);
        }
        assert_eq!(Stock::gun_solution(shooter, far).time_s, f64::INFINITY);
    }
}
