//! Airfields as they are stored.

use glam::{DVec3, dvec2};
use hardpoint_flight::earth::Geodetic;
use serde::{Deserialize, Serialize};

use crate::survey::Survey;

/// An airfield as it is stored. A packed one's label is read from its first two fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Plan {
    pub ident: String,
    pub name: String,
    /// The best first.
    pub strips: Vec<Strip>,
}

/// A runway in both its directions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Strip {
    pub names: [String; 2],
    /// Latitude and longitude in degrees, and elevation in metres.
    pub ends: [[f64; 3]; 2],
    /// Otherwise the elevations were taken from the terrain.
    pub measured: bool,
    pub width_m: f64,
    pub paved: bool,
    pub lit: bool,
}

impl Strip {
    pub fn ends_ecef_m(&self) -> [DVec3; 2] {
        self.ends.map(|[north, east, _]| Geodetic::from_degrees(north, east, 0.0).position_ecef_m())
    }

    fn length_m(&self) -> f64 {
        let [from_m, to_m] = self.ends_ecef_m();
        from_m.distance(to_m)
    }

    /// Greater for a better one.
    pub fn rank(&self) -> (bool, u32) {
        (self.paved, self.length_m() as u32)
    }
}

impl Plan {
    pub fn lies_on(&self, survey: &Survey) -> bool {
        let [latitude_deg, longitude_deg, _] = self.strips[0].ends[0];
        survey.covers(dvec2(latitude_deg, longitude_deg))
    }

    /// Whether a strip is of a likely size, on the Earth, and near the others.
    pub fn can_hold(&self, strip: &Strip) -> bool {
        let real = |&[north, east, elevation_m]: &[f64; 3]| {
            north.abs() <= 90.0 && east.abs() <= 180.0 && (-500.0..7000.0).contains(&elevation_m)
        };
        let apart_m = |first: &Strip| first.ends_ecef_m()[0].distance(strip.ends_ecef_m()[0]);
        strip.ends.iter().all(real)
            && (30.0..12_000.0).contains(&strip.length_m())
            && (1.0..=150.0).contains(&strip.width_m)
            && self.strips.first().is_none_or(|first| apart_m(first) < 15_000.0)
    }
}
