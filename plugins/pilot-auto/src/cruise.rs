//! Going places: holding a heading, following a route, patrolling and wandering.

use std::f64::consts::FRAC_PI_2;

use hardpoint_flight::earth::Geodetic;
use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

use crate::airfield;
use crate::sense::{Sense, bearing_rad, turn_rad};
use crate::steer::Course;

const MOST_WAYPOINTS: usize = 1000;
const USAGE: &str = "usage: waypoint LATITUDE LONGITUDE [ALTITUDE], waypoint AIRFIELD [ALTITUDE] or \
                     waypoint clear, in degrees and in metres up to 30000";
/// A wander turns this often, and heads up to so much higher or lower, within these altitudes.
const WANDER_S: f64 = 8.0;
const WANDER_STEP_M: f64 = 2000.0;
const WANDER_M: (f64, f64) = (500.0, 5000.0);

/// What the player has selected.
#[derive(Clone, Copy)]
pub struct Selected {
    pub altitude_m: f64,
    pub heading_rad: f64,
    /// True, and within what the aircraft can do.
    pub speed_mps: f64,
    pub radius_m: f64,
}

/// A heading, so that the track drifts with the wind.
pub fn hold(now: &Sense, selected: &Selected) -> Course {
    let through_ned_mps = now.body_to_ned * now.airspeed_body_mps;
    let track_rad = now.track_rad + turn_rad(bearing_rad(through_ned_mps), selected.heading_rad);
    Course::gentle(now, track_rad, selected.speed_mps).to_altitude(now, selected.altitude_m)
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Waypoint {
    place_ecef_m: Vec3,
    pub altitude_m: Option<f64>,
}

impl Waypoint {
    /// From `LATITUDE LONGITUDE [ALTITUDE]` or `AIRFIELD [ALTITUDE]`.
    fn parse(text: &str, near_ecef_m: Vec3) -> Result<Self> {
        if has_doubtful_comma(text) {
            return Err(format!("`{text}` is ambiguous; write decimals with a point").into());
        }
        let words = text.split(|it: char| it == ',' || it.is_whitespace());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let mut numbers: Vec<_> = words.iter().map(|word| hardpoint_files::number(word)).collect();
        // An airfield such as 2E5 passes for a number, but seldom for a latitude.
        if let Some(first) = numbers.first_mut().filter(|_| words[0].contains(['e', 'E'])) {
            first.take_if(|latitude_deg| {
                latitude_deg.abs() > 90.0 || airfield::named(near_ecef_m, words[0]).is_ok()
            });
        }
        let (place_ecef_m, rest) = match numbers[..] {
            [Some(latitude_deg), Some(longitude_deg), ref rest @ ..] => {
                if latitude_deg.abs() > 90.0 || longitude_deg.abs() > 360.0 {
                    return Err(format!("`{text}` is no latitude and longitude in degrees").into());
                }
                (Geodetic::from_degrees(latitude_deg, longitude_deg, 0.0).position_ecef_m(), rest)
            }
            [None, ref rest @ ..] => {
                (airfield::named(near_ecef_m, words[0])?[0].glide_path_ecef_m, rest)
            }
            _ => return Err(USAGE.into()),
        };
        match *rest {
            [] => Ok(Waypoint { place_ecef_m, altitude_m: None }),
            [Some(altitude_m @ 0.0..=30_000.0)] => {
                Ok(Waypoint { place_ecef_m, altitude_m: Some(altitude_m) })
            }
            _ => Err(USAGE.into()),
        }
    }
}

/// Whether a comma may mark decimals, as in `48,5 11`, and not part two numbers, as in `48,11,900`.
fn has_doubtful_comma(text: &str) -> bool {
    let is_whole = |part: &str| part.parse::<i64>().is_ok();
    let is_decimal =
        |word: &str| word.split_once(',').is_some_and(|(a, b)| is_whole(a) && is_whole(b));
    text.contains(char::is_whitespace) && text.split_whitespace().any(is_decimal)
}

#[derive(Default, Serialize, Deserialize)]
pub struct Route {
    pub waypoints: Vec<Waypoint>,
    /// The index of the one that it is flying to.
    pub next: usize,
    pub looping: bool,
    /// Where this leg began.
    from_ecef_m: Option<Vec3>,
}

impl Route {
    /// Carries out the `waypoint` command.
    pub fn edit(&mut self, arguments: &str, near_ecef_m: Vec3) -> Result<()> {
        if arguments.eq_ignore_ascii_case("clear") {
            *self = Route::default();
        } else if self.waypoints.len() < MOST_WAYPOINTS {
            self.waypoints.push(Waypoint::parse(arguments, near_ecef_m)?);
        } else {
            return Err(format!("a route has at most {MOST_WAYPOINTS} waypoints").into());
        }
        Ok(())
    }

    /// Goes on from here, or starts again if it was finished.
    pub fn resume(&mut self) {
        (self.next, self.from_ecef_m) = (self.next % self.waypoints.len().max(1), None);
    }

    /// The way to the next waypoint, and its distance. None once the last is behind.
    pub fn fly(&mut self, now: &Sense, selected: &Selected) -> Option<(Course, f64)> {
        let waypoint = self.waypoints.get(self.next)?;
        let toward_m = now.toward_ned_m(waypoint.place_ecef_m).truncate();
        let from_ecef_m = *self.from_ecef_m.get_or_insert(now.thing.position_ecef_m);
        let leg_m = now.to_ned(waypoint.place_ecef_m - from_ecef_m).truncate();
        let course = Course::gentle(now, toward_m.to_angle(), selected.speed_mps);
        let (distance_m, radius_m) = (toward_m.length(), course.radius_m(now));
        // One that lies inside its turn would be circled for ever.
        let abeam = toward_m.dot(leg_m) <= 0.0 && distance_m < 2.5 * radius_m;
        if distance_m < 2.0 * now.speed_mps || abeam {
            self.from_ecef_m = Some(waypoint.place_ecef_m);
            self.next += 1;
            crate::tell(now.thing, &format!("waypoint {} of {}", self.next, self.waypoints.len()));
            if self.looping && self.waypoints.len() > 1 {
                self.next %= self.waypoints.len();
            }
        }
        Some((course.to_altitude(now, selected.altitude_m), distance_m))
    }
}

/// Flying about near home.
#[derive(Default, Serialize, Deserialize)]
pub struct Beat {
    home_ecef_m: Vec3,
    track_rad: f64,
    /// Of a wander.
    altitude_m: f64,
    next_s: f64,
}

impl Beat {
    pub fn around(now: &Sense) -> Self {
        Beat {
            home_ecef_m: now.thing.position_ecef_m,
            track_rad: now.heading_rad(),
            altitude_m: now.altitude_m,
            next_s: now.time_s + WANDER_S * now.luck[0],
        }
    }

    /// From the way that it is now going.
    pub fn go_on(&mut self, now: &Sense) {
        self.track_rad = now.track_rad;
    }

    /// Straight on, until it must turn back to stay near home.
    pub fn patrol(&mut self, now: &Sense, selected: &Selected, least_m: f64) -> Course {
        let home_m = now.toward_ned_m(self.home_ecef_m).truncate();
        let homeward = Point::from_angle(self.track_rad).dot(home_m) > 0.7 * home_m.length();
        if home_m.length() > selected.radius_m && !homeward {
            self.track_rad = home_m.to_angle() + now.luck[0] - 0.5;
        }
        Course::gentle(now, self.track_rad, selected.speed_mps)
            .to_altitude(now, selected.altitude_m.max(least_m))
    }

    pub fn wander(&mut self, now: &Sense, selected: &Selected, least_m: f64) -> Course {
        if now.time_s >= self.next_s {
            self.next_s = now.time_s + WANDER_S;
            self.track_rad = now.track_rad + FRAC_PI_2 * (2.0 * now.luck[1] - 1.0);
            let wanted_m = now.altitude_m + WANDER_STEP_M * (2.0 * now.luck[2] - 1.0);
            self.altitude_m = wanted_m.clamp(WANDER_M.0, WANDER_M.1);
        }
        self.patrol(now, &Selected { altitude_m: self.altitude_m, ..*selected }, least_m)
    }
}
