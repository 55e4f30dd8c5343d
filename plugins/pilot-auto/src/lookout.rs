//! Keeping off the ground: climbing early, going round what is too high, and pulling up at the last.

use std::f64::consts::TAU;

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

use crate::hands::{Demand, Power};
use crate::sense::{G, Sense, direction_ned, turn_rad};
use crate::steer::{Aim, Course, Wish};

/// It looks at the ground that it would reach after these times.
const AHEAD_S: [f64; 7] = [1.5, 3.0, 5.0, 8.0, 12.0, 18.0, 26.0];
/// It may dive as steeply as brings it down to its clearance in this time.
const DIVE_S: f64 = 4.0;
const BEARINGS: u32 = 12;

#[derive(Default, Serialize, Deserialize)]
pub struct Lookout {
    /// The highest ground seen lately.
    pub ridge_m: f64,
    /// The sine of the lowest slope that clears it all.
    floor_slope: f64,
    pub pulling_up: bool,
    /// The track that it takes while the one that is wanted is too steep.
    detour_rad: Option<f64>,
    looked_s: f64,
    next_s: f64,
}

/// The ground along one track: how far ahead, and how far its clearance is above the aircraft.
struct Profile([(f64, f64); AHEAD_S.len()]);

impl Profile {
    fn along(now: &Sense, track_rad: f64, clearance_m: f64) -> Self {
        let way_ecef = now.ned_to_ecef * direction_ned(track_rad, 0.0);
        let speed_mps = now.ground_speed_mps().max(0.6 * now.speed_mps);
        Profile(AHEAD_S.map(|time_s| {
            let ahead_m = speed_mps * time_s;
            let site = world::site(now.thing.position_ecef_m + way_ecef * ahead_m);
            let elevation_m = (site.altitude_m - site.height_m).max(-1e6);
            (ahead_m, elevation_m + clearance_m - now.altitude_m)
        }))
    }

    fn floor_slope(&self, now: &Sense) -> f64 {
        let slope = |&(ahead_m, rise_m): &(f64, f64)| {
            rise_m / if rise_m > 0.0 { ahead_m } else { ahead_m.min(DIVE_S * now.speed_mps) }
        };
        self.0.iter().map(slope).fold(-1.0, f64::max).min(0.7)
    }

    /// By how much it is steeper than the aircraft can climb, even by trading its spare speed.
    fn excess_slope(&self, now: &Sense, clearance_m: f64) -> f64 {
        let zoom_m = 0.3 * (now.speed_mps.powi(2) - (1.4 * now.stall_mps).powi(2)).max(0.0) / G;
        // Ground that it is already too near is no reason to turn, unless that is rising.
        let owed_m = (clearance_m - now.height_m).max(0.0);
        let slopes = self.0.iter().map(|(ahead_m, rise_m)| (rise_m - zoom_m - owed_m) / ahead_m);
        let steepest = slopes.fold(-1.0, f64::max);
        if steepest > 0.0 { steepest - 0.7 * now.climb_slope().max(0.0) } else { steepest }
    }

    /// Whether rolling level and pulling, at half of what it could, would use half of the clearance.
    fn is_closing(&self, now: &Sense, clearance_m: f64) -> bool {
        let (speed_mps, path_rad) = (now.speed_mps, now.slope.asin());
        let delay_s = 0.6 + 0.6 * now.bank_rad.abs();
        let curving_radps = 0.6 * (now.most_g().min(6.0) - 1.0).max(0.4) * G / speed_mps;
        let bottom_s = delay_s - path_rad.min(0.0) / curving_radps;
        let mut before = (0.0, clearance_m - now.height_m);
        AHEAD_S.into_iter().zip(self.0).any(|(time_s, (_, rise_m))| {
            let (since_s, last_rise_m) = std::mem::replace(&mut before, (time_s, rise_m));
            let (lowest_s, rise_m) = match bottom_s.clamp(since_s, time_s) {
                _ if path_rad > 0.0 || bottom_s < since_s => (time_s, rise_m),
                lowest_s => (lowest_s, rise_m.max(last_rise_m)),
            };
            let pulled_m = 0.5 * curving_radps * (lowest_s - delay_s).max(0.0).powi(2);
            speed_mps * (path_rad * lowest_s + pulled_m) < rise_m - 0.5 * clearance_m
        })
    }
}

impl Lookout {
    /// What is safe to fly, as near to the wish as may be.
    pub fn guard(&mut self, now: &Sense, wish: Wish, clearance_m: f64) -> Demand {
        if now.time_s >= self.next_s {
            self.look(now, wish.track_rad(), clearance_m);
        }
        if self.pulling_up || self.detour_rad.is_some() {
            return self.escape(now, wish).demand(now);
        }
        match wish {
            Wish::Aim(aim) => Aim { floor_slope: self.floor_slope, ..aim }.demand(now),
            Wish::Course(course) if self.floor_slope > course.slope => {
                let most_pull_g = course.most_pull_g + 4.0 * self.floor_slope.max(0.0);
                Course { slope: self.floor_slope, most_pull_g, ..course }.demand(now)
            }
            Wish::Course(course) => course.demand(now),
        }
    }

    fn escape(&self, now: &Sense, wish: Wish) -> Course {
        let track_rad = self.detour_rad.unwrap_or(now.track_rad);
        let power = match wish {
            _ if now.slope < -0.3 => Power::Speed(now.cruise_mps()),
            Wish::Aim(Aim { power, .. }) if now.speed_mps > now.cruise_mps() => power,
            _ => Power::Dash(now.cruise_mps()),
        };
        let level = self.pulling_up && now.slope < -0.05;
        Course {
            slope: self.floor_slope.max(0.0) + 0.12,
            power,
            least_margin: if level { 1.0 } else { 1.3 },
            most_bank_rad: if level { 0.0 } else { 0.8 },
            most_pull_g: if self.pulling_up { 6.0 } else { 1.5 },
            urgency_per_s: if self.pulling_up { 1.4 } else { 0.7 },
            ..Course::gentle(now, track_rad, now.cruise_mps())
        }
    }

    fn look(&mut self, now: &Sense, wanted_rad: f64, clearance_m: f64) {
        let elapsed_s = now.time_s - std::mem::replace(&mut self.looked_s, now.time_s);
        let ahead = Profile::along(now, now.track_rad, clearance_m);
        let turn_rad = turn_rad(now.track_rad, wanted_rad);
        let inside = (turn_rad.abs() > 0.1 || self.detour_rad.is_some())
            .then(|| Profile::along(now, now.track_rad + turn_rad.clamp(-0.5, 0.5), clearance_m));
        let profiles = || [&ahead].into_iter().chain(&inside);

        // A crest is seen only while a look falls on it, so what has been seen fades slowly.
        let fading_per_s = if self.floor_slope > -0.1 { 0.04 } else { 0.4 };
        let faded =
            if elapsed_s < 2.0 { self.floor_slope - fading_per_s * elapsed_s } else { -1.0 };
        self.floor_slope = profiles().map(|it| it.floor_slope(now)).fold(faded, f64::max);
        let highest_m = profiles().flat_map(|it| it.0).map(|it| it.1).fold(f64::MIN, f64::max);
        let seen_m = (now.altitude_m + highest_m - clearance_m).max(now.altitude_m - now.height_m);
        self.ridge_m = seen_m.max(self.ridge_m - 0.03 * now.speed_mps * elapsed_s);
        self.pulling_up = ahead.is_closing(now, clearance_m)
            || self.pulling_up && now.slope < self.floor_slope.min(0.0);

        // A detour ends only once there is something to spare.
        let allowed = if self.detour_rad.is_some() { -0.015 } else { 0.0 };
        let blocked = profiles().any(|it| it.excess_slope(now, clearance_m) > allowed);
        self.detour_rad = blocked.then(|| self.detour(now, wanted_rad, clearance_m));
        let spare_s = (now.altitude_m - self.ridge_m - clearance_m) / now.speed_mps;
        self.next_s = now.time_s + (0.3 * spare_s).clamp(if blocked { 0.5 } else { 0.25 }, 1.0);
    }

    /// The track that it can climb, with the least turning and the least going out of its way.
    fn detour(&self, now: &Sense, wanted_rad: f64, clearance_m: f64) -> f64 {
        let cost = |track_rad: f64| {
            let profile = Profile::along(now, track_rad, clearance_m);
            let from = |other_rad: f64| turn_rad(other_rad, track_rad).abs();
            40.0 * (profile.excess_slope(now, clearance_m) + 0.02).max(0.0)
                + from(now.track_rad)
                + 0.5 * from(wanted_rad)
                + 0.5 * self.detour_rad.map_or(0.0, from)
        };
        let tracks_rad =
            (0..BEARINGS).map(|step| now.track_rad + TAU * f64::from(step) / f64::from(BEARINGS));
        let costed = tracks_rad.map(|track_rad| (cost(track_rad), track_rad));
        costed.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(now.track_rad, |best| best.1)
    }
}

/// How far above the ground it keeps when it has no reason to go lower.
pub fn usual_clearance_m(now: &Sense) -> f64 {
    (1.1 * now.handling.figures.cruise_mps).clamp(60.0, 160.0)
}
