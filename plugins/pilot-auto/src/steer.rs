//! The outer loops: from where the aircraft should go to the rates that take it there.

use hardpoint_plugin_api::prelude::*;

use crate::hands::{Demand, Power};
use crate::panel::Phase;
use crate::sense::{G, Sense, bearing_rad, direction_ned, turn_rad};

/// A way to fly with the wings the right way up.
#[derive(Clone, Copy)]
pub struct Course {
    /// Over the ground.
    pub track_rad: f64,
    /// The sine of the climb.
    pub slope: f64,
    /// How fast that is about to change.
    pub slope_per_s: f64,
    pub power: Power,
    /// It gives up height before it flies slower than this many times its stalling speed.
    pub least_margin: f64,
    pub most_bank_rad: f64,
    /// How far from straight flight it pulls or pushes.
    pub most_pull_g: f64,
    /// How fast it corrects its slope.
    pub urgency_per_s: f64,
    /// The nose is held on this heading with the pedals, whatever sideslip that takes.
    pub heading_rad: Option<f64>,
}

impl Course {
    /// Level, and smooth enough for passengers.
    pub fn gentle(now: &Sense, track_rad: f64, speed_mps: f64) -> Self {
        Course {
            track_rad,
            slope: 0.0,
            slope_per_s: 0.0,
            power: Power::Speed(speed_mps),
            least_margin: (0.95 * speed_mps / now.stall_mps).clamp(1.1, 1.4),
            most_bank_rad: (now.speed_mps / 190.0).clamp(0.45, 0.75),
            most_pull_g: (now.speed_mps / 300.0).clamp(0.25, 0.35),
            urgency_per_s: 0.7,
            heading_rad: None,
        }
    }

    /// Climbing or descending to an altitude.
    pub fn to_altitude(self, now: &Sense, altitude_m: f64) -> Self {
        let short_m = altitude_m - now.altitude_m;
        // No faster than it can level off from.
        let climb_mps = (0.2 * short_m.abs()).min((self.most_pull_g * G * short_m.abs()).sqrt());
        let steepest = (now.stall_mps / 300.0).clamp(0.1, 0.25);
        let slope = climb_mps.copysign(short_m) / now.speed_mps;
        Course { slope: slope.clamp(-steepest, 0.25), ..self }
    }

    /// Of its tightest turn.
    pub fn radius_m(&self, now: &Sense) -> f64 {
        now.speed_mps.max(now.ground_speed_mps()).powi(2) / (G * self.bank_limit_rad(now).tan())
    }

    fn bank_limit_rad(&self, now: &Sense) -> f64 {
        self.most_bank_rad.min((1.25 / now.most_g()).min(0.96).acos())
    }

    pub fn demand(&self, now: &Sense) -> Demand {
        let level = (1.0 - now.slope * now.slope).sqrt();
        let slope = self.slope.min(steepest_slope(now, self.least_margin)).max(-0.9);
        let most_mps2 = self.most_pull_g * G;
        let curving_per_s = self.urgency_per_s * (slope - now.slope) + self.slope_per_s;
        let up_mps2 = (now.speed_mps * curving_per_s).clamp(-most_mps2.min(0.8 * G), most_mps2);
        let lifting_mps2 = up_mps2 + G * level;

        let off_rad = turn_rad(now.track_rad, self.track_rad);
        let slipping_mps2 = now.acceleration_body_mps2.y - now.gravity_body_mps2.y;
        let right_mps2 = 0.45 * now.ground_speed_mps() * off_rad
            - if self.heading_rad.is_some() { slipping_mps2 } else { 0.0 };
        let most_rad = self.bank_limit_rad(now);
        let bank_rad = right_mps2.atan2(lifting_mps2.max(G)).clamp(-most_rad, most_rad);
        let roll_rad = turn_rad(now.bank_rad, bank_rad);
        let fastest_radps =
            0.4 + 0.5 * self.most_pull_g + 0.5 * (now.bank_rad.abs() - 1.0).max(0.0);

        // Past 70 degrees of bank, pulling would only turn it, or take it further down.
        let upright = if now.slope < -0.97 { 1.0 } else { now.bank_rad.cos().max(0.0) };
        let lift_mps2 = lifting_mps2 * upright / (upright * upright).max(0.12);
        let pitch_radps = within_limits(now, rate_for_lift_radps(now, lift_mps2), now.most_g());
        let yaw_radps = match self.heading_rad {
            Some(heading_rad) => {
                // A kick would roll it, too near the ground.
                let most_radps = 2.0 / now.speed_mps;
                turn_rad(now.heading_rad(), heading_rad).clamp(-most_radps, most_radps)
            }
            None => balanced_yaw_radps(now),
        };
        Demand {
            rates_radps: [roll_rate_radps(now, roll_rad, fastest_radps), pitch_radps, yaw_radps]
                .map(Some),
            power: self.power,
            roll_rad,
            raise_rad: slope - now.slope + 1.5 * turn_owed_radps(now),
        }
    }
}

/// The pull that it lacks for the turn that goes with its bank.
fn turn_owed_radps(now: &Sense) -> f64 {
    let right_ned = Vec3::Z.cross(now.velocity_ned_mps).normalize_or_zero();
    let turning_mps2 = (now.body_to_ned * now.acceleration_body_mps2).dot(right_ned);
    let bank_rad = now.bank_rad.clamp(-1.2, 1.2);
    bank_rad.sin() * (G * bank_rad.tan() - turning_mps2) / now.speed_mps
}

/// The sine of the climb that leaves it just the speed that it must keep, with the power as it is.
fn steepest_slope(now: &Sense, least_margin: f64) -> f64 {
    let spare_mps = now.true_speed_mps - least_margin * now.stall_mps;
    now.slope + (now.speeding_mps2() + 0.2 * spare_mps) / G
}

pub fn roll_rate_radps(now: &Sense, roll_rad: f64, fastest_radps: f64) -> f64 {
    (0.5 * now.gains.roll.bandwidth_per_s * roll_rad).clamp(-fastest_radps, fastest_radps)
}

/// How fast the flight path curves toward the top of the aircraft.
fn curving_radps(now: &Sense) -> f64 {
    now.acceleration_body_mps2.dot(now.up_body) / now.speed_mps
}

/// The nose leads the flight path by as much as the wing is slow to follow.
fn rate_for_lift_radps(now: &Sense, lift_mps2: f64) -> f64 {
    let wanted_radps = (lift_mps2 + now.gravity_body_mps2.dot(now.up_body)) / now.speed_mps;
    let lead = (1.0 + 0.25 * now.gains.pitch.bandwidth_per_s / now.gains.path_per_s).min(3.0);
    curving_radps(now) + lead * (wanted_radps - curving_radps(now))
}

/// A rate of pitch that neither stalls the wing nor overloads it.
fn within_limits(now: &Sense, pitch_radps: f64, most_g: f64) -> f64 {
    let most_alpha_rad = now.handling.most_alpha_rad;
    let to_alpha = |alpha_rad: f64| curving_radps(now) + 2.0 * (alpha_rad - now.alpha_rad);
    let least = rate_for_lift_radps(now, -0.2 * most_g * G).max(to_alpha(-0.6 * most_alpha_rad));
    let most = rate_for_lift_radps(now, most_g.max(1.3) * G).min(to_alpha(most_alpha_rad));
    pitch_radps.max(least).min(most)
}

/// The yaw that keeps the ball in the middle.
fn balanced_yaw_radps(now: &Sense) -> f64 {
    let slip_rad = if now.gains.yaw_per_beta == 0.0 { 0.0 } else { now.beta_rad };
    now.gravity_body_mps2.y / now.speed_mps
        + now.thing.rates_body_radps.x * now.alpha_rad
        + 0.5 * slip_rad
}

/// A way to point the nose, at any attitude.
#[derive(Clone, Copy)]
pub struct Aim {
    /// A unit vector.
    pub toward_ned: Vec3,
    /// How fast that is changing.
    pub drift_ned_per_s: Vec3,
    pub power: Power,
    pub most_g: f64,
    /// The sine of the lowest that it may point.
    pub floor_slope: f64,
}

impl Aim {
    pub fn along(toward_ned: Vec3, power: Power, most_g: f64) -> Self {
        Aim { toward_ned, drift_ned_per_s: Vec3::ZERO, power, most_g, floor_slope: -1.0 }
    }

    /// Where it can point for now, short of the ground, the stall and its own tail, and that way's drift.
    fn within_reach(&self, now: &Sense) -> (Vec3, Vec3) {
        const WIDEST_RAD: f64 = 1.1;
        let (mut toward_ned, mut drift_ned_per_s) = (self.toward_ned, self.drift_ned_per_s);
        let (heading_rad, mut slope) = (now.heading_rad(), -toward_ned.z);
        let mut turn_rad = turn_rad(heading_rad, bearing_rad(toward_ned));
        let behind = turn_rad.abs() > WIDEST_RAD && toward_ned.dot(now.body_to_ned.x_axis) < 0.6;
        if behind {
            // It goes round, not over or under, and keeps on the way that it is already turning.
            let side = if turn_rad.abs() > 2.7 { now.bank_rad } else { turn_rad };
            (turn_rad, slope) = (WIDEST_RAD.copysign(side), slope.clamp(-0.3, 0.3));
        }
        let nose_lead = -now.body_to_ned.x_axis.z - now.slope;
        let lowest = self.floor_slope + nose_lead;
        let safe = slope.min(steepest_slope(now, 1.5).max(-0.2) + nose_lead + 0.1).max(lowest);
        if behind || safe != slope {
            toward_ned = direction_ned(heading_rad + turn_rad, safe);
            drift_ned_per_s.z = 0.0;
        }
        (toward_ned, drift_ned_per_s)
    }

    /// Rolls until the lift acts the way that the nose must go, and pulls.
    pub fn demand(&self, now: &Sense) -> Demand {
        let (toward_ned, drift_ned_per_s) = self.within_reach(now);
        let to_body = now.body_to_ned.transpose();
        let (toward, drift_per_s) = (to_body * toward_ned, to_body * drift_ned_per_s);
        let off_rad = toward.x.clamp(-1.0, 1.0).acos();
        let short_rad = xy(toward.y, -toward.z).normalize_or(Point::Y) * off_rad;
        let drift_radps = xy(drift_per_s.y, -drift_per_s.z);
        let most_g = self.most_g.min(now.most_g());
        let turning_radps =
            (drift_radps + 0.9 * short_rad).clamp_length_max(most_g * G / now.speed_mps);
        let gravity_mps2 = xy(now.gravity_body_mps2.y, -now.gravity_body_mps2.z);
        let mut lift_mps2 = turning_radps * now.speed_mps - gravity_mps2;
        // Nearly there, it pushes rather than roll over, and makes the last degree with the pedals.
        let near = (1.5 - off_rad / 0.2).clamp(0.0, 1.0);
        lift_mps2.y += near * (1.5 * G - lift_mps2.y).max(0.0);
        let roll_rad = lift_mps2.x.atan2(lift_mps2.y);
        let pitch_radps = drift_radps.y + 0.45 * now.gains.pitch.bandwidth_per_s * short_rad.y;
        let balanced_radps = balanced_yaw_radps(now);
        let pointing_radps = drift_radps.x + 2.0 * short_rad.x - balanced_radps;
        let fine = (1.5 - off_rad / 0.06).clamp(0.0, 1.0);
        Demand {
            rates_radps: [
                roll_rate_radps(now, roll_rad, 0.6 + 0.25 * self.most_g),
                within_limits(now, pitch_radps, most_g),
                balanced_radps + 0.7 * fine * pointing_radps.clamp(-0.1, 0.1),
            ]
            .map(Some),
            power: self.power,
            roll_rad,
            raise_rad: short_rad.y,
        }
    }
}

/// What a mode would like, before the ground has its say.
#[derive(Clone, Copy)]
pub enum Wish {
    Course(Course),
    Aim(Aim),
}

/// A wish, with what goes with it.
pub struct Intent {
    pub wish: Wish,
    /// How far above the ground it keeps meanwhile.
    pub clearance_m: f64,
    pub phase: Phase,
}

impl Wish {
    pub fn track_rad(&self) -> f64 {
        match self {
            Wish::Course(course) => course.track_rad,
            Wish::Aim(aim) => bearing_rad(aim.toward_ned),
        }
    }
}
