//! The ILS receiver: which runway is tuned, and where the aircraft is in its beams.

use hardpoint_flight::earth::{Geodetic, Local};
use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::land::{self, Runway};
use serde::{Deserialize, Serialize};

use crate::readings::{NAUTICAL_MILE_M, Readings, place};
use crate::simplified;

const LOCALIZER_FULL_DEG: f64 = 2.5;
const GLIDE_PATH_FULL_DEG: f64 = 0.7;

#[derive(Clone, Default, Serialize, Deserialize)]
pub enum Tuning {
    /// Whichever runway the aircraft is lined up with, while its gear is down.
    #[default]
    Auto,
    Off,
    Runway(String),
}

/// The aircraft against one runway's beams. An angle is absent outside its beam's reach.
pub struct Beam {
    pub runway: Runway,
    /// To the touchdown point.
    pub offset_ned_m: Vec3,
    pub course_rad: f64,
    /// How far the aircraft is right of the centre line, seen from the localizer.
    pub right_deg: Option<f64>,
    /// How far it is above the glide path.
    pub high_deg: Option<f64>,
}

/// One of the ILS's two, which moves toward its beam.
pub struct Needle {
    pub name: &'static str,
    /// On a display, for a positive deflection.
    pub way: Point,
    /// From -1 to 1, while its beam is heard.
    pub deflection: Option<f64>,
}

impl Beam {
    pub fn new(runway: &Runway, aircraft: &Local) -> Self {
        let (site, at_ecef_m) = (Local::at(runway.glide_path_ecef_m), aircraft.position_ecef_m());
        let course = site.to_ned(runway.localizer_ecef_m - runway.threshold_ecef_m).truncate();
        let to_localizer_m = site.to_ned(runway.localizer_ecef_m - at_ecef_m).truncate();
        let right_deg = to_localizer_m.angle_to(course).to_degrees();
        let miles = to_localizer_m.length() / NAUTICAL_MILE_M;
        let heard = (right_deg.abs() <= 10.0 && miles <= 18.0)
            || (right_deg.abs() <= 35.0 && miles <= 10.0);

        let to_path_m = site.to_ned(runway.glide_path_ecef_m - at_ecef_m);
        let range_m = to_path_m.truncate().length();
        let high_deg = (to_path_m.z.atan2(range_m) - runway.glide_path_rad).to_degrees();
        let short_of_it = to_path_m.truncate().dot(course) > 0.0;
        Beam {
            runway: *runway,
            offset_ned_m: aircraft.to_ned(runway.glide_path_ecef_m - at_ecef_m),
            course_rad: course.to_angle(),
            right_deg: heard.then_some(right_deg),
            high_deg: (heard && short_of_it && range_m <= 10.0 * NAUTICAL_MILE_M)
                .then_some(high_deg),
        }
    }

    pub fn needles(&self) -> [Needle; 2] {
        let needle = |name, way, off_deg: Option<f64>, full_deg: f64| Needle {
            name,
            way,
            deflection: off_deg.map(|off_deg| (off_deg / full_deg).clamp(-1.0, 1.0)),
        };
        [
            needle("LOC", Point::X, self.right_deg, -LOCALIZER_FULL_DEG),
            needle("GS", Point::Y, self.high_deg, GLIDE_PATH_FULL_DEG),
        ]
    }

    pub fn bearing_rad(&self) -> f64 {
        self.offset_ned_m.truncate().to_angle()
    }

    pub fn range_m(&self) -> f64 {
        self.offset_ned_m.truncate().length()
    }
}

/// The runways around the aircraft.
#[derive(Default)]
pub struct Receiver {
    runways: Vec<Runway>,
    listed_at_ecef_m: Vec3,
}

impl Receiver {
    pub fn runways(&self) -> &[Runway] {
        &self.runways
    }

    /// A world can have tens of thousands, so they are listed again only every few kilometres.
    fn listen(&mut self, place: Geodetic) {
        if place.position_ecef_m().distance(self.listed_at_ecef_m) > 3000.0 {
            self.listed_at_ecef_m = place.position_ecef_m();
            self.runways = land::runways(
                place.latitude_rad.to_degrees(),
                place.longitude_rad.to_degrees(),
                256,
            );
        }
    }

    pub fn beam(&mut self, tuning: &Tuning, now: &Readings) -> Option<Beam> {
        self.listen(now.place.geodetic());
        let beam = |runway| Beam::new(runway, &now.place);
        match tuning {
            Tuning::Runway(title) => {
                self.runways.iter().find(|runway| runway.title() == *title).map(beam)
            }
            Tuning::Auto if now.gear_down() && now.airborne() => {
                let off_deg = |beam: &Beam| beam.right_deg.map_or(f64::MAX, f64::abs);
                let lined_up = |beam: &Beam| {
                    let near_the_path = beam.high_deg.is_some_and(|high_deg| high_deg < 3.0);
                    near_the_path
                        && off_deg(beam) < 10.0
                        && (now.heading_rad - beam.course_rad).cos() > 0.7
                };
                let beams = self.runways.iter().take(24).map(beam).filter(lined_up);
                beams.min_by(|a, b| off_deg(a).total_cmp(&off_deg(b)))
            }
            _ => None,
        }
    }

    /// What the `ils` command's argument asks for.
    pub fn tune(&mut self, tuned: &Tuning, word: &str) -> Result<Tuning> {
        self.listen(place());
        let titles: Vec<_> = self.runways.iter().map(Runway::title).collect();
        let nearest = &titles[..titles.len().min(8)];
        Ok(match (word, tuned) {
            ("off", _) => Tuning::Off,
            ("auto", _) | ("" | "next", Tuning::Off) => Tuning::Auto,
            ("" | "next", _) => {
                let is_tuned = |title| matches!(tuned, Tuning::Runway(tuned) if tuned == title);
                let next = nearest.iter().position(is_tuned).map_or(0, |index| index + 1);
                nearest.get(next).cloned().map_or(Tuning::Off, Tuning::Runway)
            }
            _ => {
                // The whole title, or only the airfield or the runway.
                let named = |title: &&String| {
                    simplified(title) == word
                        || title.split(' ').any(|part| simplified(part) == word)
                };
                let unknown = || {
                    format!("no runway nearby is `{word}`; the nearest are {}", nearest.join(", "))
                };
                Tuning::Runway(titles.iter().find(named).ok_or_else(unknown)?.clone())
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The beams of a runway that points east, from a place north, east and down of its touchdown.
    fn beam(ned_m: [f64; 3]) -> Beam {
        let site = Geodetic::from_degrees(50.0, 179.99, 300.0).local();
        let at = |ned_m: Vec3| site.position_ecef_m() + site.to_ecef(ned_m);
        let runway = Runway {
            threshold_ecef_m: at(-250.0 * Vec3::Y),
            glide_path_ecef_m: at(Vec3::ZERO),
            localizer_ecef_m: at(2000.0 * Vec3::Y),
            glide_path_rad: 3f64.to_radians(),
            ..Runway::default()
        };
        Beam::new(&runway, &Local::at(at(ned_m.into())))
    }

    #[test]
    fn errors_are_the_angles_seen_from_the_aerials() {
        let on_it = beam([0.0, -8000.0, -8000.0 * 3f64.to_radians().tan()]);
        assert!(on_it.right_deg.unwrap().abs() < 1e-6 && on_it.high_deg.unwrap().abs() < 1e-6);
        let south_and_low = beam([-10_000.0 * 2f64.to_radians().tan(), -8000.0, -280.0]);
        assert!((south_and_low.right_deg.unwrap() - 2.0).abs() < 1e-6);
        assert!((south_and_low.high_deg.unwrap() + 1.0).abs() < 0.01);
    }

    #[test]
    fn each_beam_is_heard_only_within_its_reach() {
        let heard = |ned_m| (beam(ned_m).right_deg.is_some(), beam(ned_m).high_deg.is_some());
        assert_eq!(heard([0.0, -25_000.0, -900.0]), (true, false));
        assert_eq!(heard([0.0, -33_000.0, -900.0]), (false, false));
        assert_eq!(heard([5000.0, -8000.0, -400.0]), (true, true));
        assert_eq!(heard([9000.0, -20_000.0, -400.0]), (false, false));
        assert_eq!(heard([0.0, 6000.0, -400.0]), (false, false));
    }
}
