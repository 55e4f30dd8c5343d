//! Runways: finding one, following its centre line, and rolling along it.

mod circuit;
pub mod landing;
pub mod take_off;

use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::land::{self, Runway};
use serde::{Deserialize, Serialize};

use crate::STEP_S;
use crate::sense::{Sense, bearing_rad, direction_ned, turn_rad};

/// Of the nearest runways, for one that is named.
const MOST_SEARCHED: usize = 4096;

/// One direction of a runway.
#[derive(Clone, Serialize, Deserialize)]
pub struct Strip {
    pub title: String,
    /// Where the glide path meets it.
    aim_ecef_m: Vec3,
    /// Unit vectors, of which the first is level.
    along_ecef: Vec3,
    down_ecef: Vec3,
    /// From the aiming point to the threshold, and to the far end.
    short_m: f64,
    long_m: f64,
    /// The tangent of the glide path.
    #[serde(rename = "glide")]
    glide_slope: f64,
}

/// The aircraft against a strip.
#[derive(Clone, Copy)]
pub struct Fix {
    /// Past the aiming point.
    pub along_m: f64,
    pub right_m: f64,
    pub above_m: f64,
    /// The strip's.
    pub course_rad: f64,
}

/// The runways around a place, by airfield and nearest first.
pub fn runways_near(place_ecef_m: Vec3, count: usize) -> Vec<Runway> {
    let site = world::site(place_ecef_m);
    land::runways(site.latitude_deg, site.longitude_deg, count)
}

/// The runways that have this title or belong to this airfield, nearest first. There is at least one.
pub fn named(place_ecef_m: Vec3, name: &str) -> Result<Vec<Runway>> {
    let all = runways_near(place_ecef_m, MOST_SEARCHED);
    let is = |text: &str| text.replace(' ', "").eq_ignore_ascii_case(&name.replace(' ', ""));
    let found: Vec<_> =
        all.iter().filter(|it| is(&it.title()) || is(&it.ident())).copied().collect();
    if found.is_empty() {
        let nearest: Vec<_> = all.iter().take(8).map(Runway::title).collect();
        let nearest = if nearest.is_empty() { "none".into() } else { nearest.join(", ") };
        return Err(format!("no airfield or runway is `{name}`; the nearest are {nearest}").into());
    }
    Ok(found)
}

impl Strip {
    pub fn of(runway: &Runway) -> Self {
        let down_ecef = Local::at(runway.glide_path_ecef_m).down_ecef;
        let along_ecef = (runway.localizer_ecef_m - runway.threshold_ecef_m)
            .reject_from_normalized(down_ecef)
            .normalize();
        let short_m = (runway.glide_path_ecef_m - runway.threshold_ecef_m).dot(along_ecef);
        Strip {
            title: runway.title(),
            aim_ecef_m: runway.glide_path_ecef_m,
            along_ecef,
            down_ecef,
            short_m,
            long_m: runway.length_m - short_m,
            glide_slope: runway.glide_path_rad.tan(),
        }
    }

    /// Whatever lies straight ahead.
    fn ahead(now: &Sense) -> Self {
        Strip {
            title: "the ground ahead".into(),
            aim_ecef_m: now.thing.position_ecef_m,
            along_ecef: now.ned_to_ecef * direction_ned(now.heading_rad(), 0.0),
            down_ecef: now.down_ecef,
            short_m: 0.0,
            long_m: 1e5,
            glide_slope: 0.0,
        }
    }

    fn place_ecef_m(&self, along_m: f64, right_m: f64, above_m: f64) -> Vec3 {
        self.aim_ecef_m + self.along_ecef * along_m - self.down_ecef * above_m
            + self.down_ecef.cross(self.along_ecef) * right_m
    }

    fn fix(&self, now: &Sense) -> Fix {
        let offset_m = now.thing.position_ecef_m - self.aim_ecef_m;
        Fix {
            along_m: offset_m.dot(self.along_ecef),
            right_m: offset_m.dot(self.down_ecef.cross(self.along_ecef)),
            above_m: -offset_m.dot(self.down_ecef) - now.handling.figures.stance_height_m,
            course_rad: bearing_rad(now.to_ned(self.along_ecef)),
        }
    }

    /// The one whose centre line the aircraft is nearest, and most nearly faces along.
    fn underfoot(now: &Sense) -> Option<Self> {
        let away_m = |strip: &Strip| {
            let fix = strip.fix(now);
            let beyond_m = fix.along_m - fix.along_m.clamp(-strip.short_m, strip.long_m);
            beyond_m.hypot(fix.right_m) + 30.0 * turn_rad(now.heading_rad(), fix.course_rad).abs()
        };
        let runways = runways_near(now.thing.position_ecef_m, 24);
        let strips = runways.iter().map(Strip::of).filter(|strip| away_m(strip) < 500.0);
        strips.min_by(|a, b| away_m(a).total_cmp(&away_m(b)))
    }
}

impl Fix {
    /// The same line, the other way.
    fn reversed(self) -> Self {
        let course_rad = self.course_rad + std::f64::consts::PI;
        Fix { along_m: -self.along_m, right_m: -self.right_m, course_rad, ..self }
    }

    /// The track that joins the line: square to it from afar, then round an arc, then ever closer.
    fn joining_rad(&self, radius_m: f64, closing_m: f64) -> f64 {
        let arc_rad = (1.0 - (self.right_m.abs() / radius_m).min(1.0)).acos();
        self.course_rad - arc_rad.min(self.right_m.abs() / closing_m).copysign(self.right_m)
    }
}

/// Of runway, to reach or to lose a speed with room to spare.
fn run_m(speed_mps: f64) -> f64 {
    250.0 + speed_mps * speed_mps / 5.0
}

/// Steering on the ground.
#[derive(Default, Serialize, Deserialize)]
pub struct Feet {
    rest: f64,
}

impl Feet {
    fn follow(&mut self, now: &Sense, line: &Fix, controls: &mut Controls) {
        let speed_mps = now.ground_speed_mps();
        let wanted_rad = line.joining_rad(12.0, 10.0 + 2.5 * speed_mps);
        // A crosswind makes the tyres slip, so the track is not quite the heading.
        let (heading_rad, rolling) = (now.heading_rad(), (speed_mps / 8.0 - 0.5).clamp(0.0, 0.7));
        let going_rad = heading_rad + rolling * turn_rad(heading_rad, now.track_rad);
        let most_radps = (2.0 / speed_mps.max(1.0)).clamp(0.1, 0.4);
        let wanted_radps = (1.5 * turn_rad(going_rad, wanted_rad)).clamp(-most_radps, most_radps);
        let short_radps = wanted_radps - now.thing.rates_body_radps.z;
        controls.yaw = (self.rest + 4.0 * short_radps).clamp(-1.0, 1.0);
        self.rest += (controls.yaw - self.rest) * STEP_S;
        // The wheel brakes help once the pedals are at their stop.
        let helping = (5.0 * controls.yaw.abs() - 4.5).max(0.0);
        (controls.brake_left, controls.brake_right) =
            if controls.yaw < 0.0 { (helping, 0.0) } else { (0.0, helping) };
        // Aileron keeps the wings level, and the one into the wind down.
        let (bank, rate_radps) = (now.down_body.y, now.thing.rates_body_radps.x);
        controls.roll =
            (1.5 * now.beta_rad.clamp(-0.3, 0.3) - 6.0 * bank - 0.7 * rate_radps).clamp(-1.0, 1.0);
    }
}
