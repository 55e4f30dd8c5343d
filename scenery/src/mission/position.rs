//! Where something is in a scenario file.

use glam::{DVec2, dvec2};
use hardpoint_flight::earth::{Geodetic, Local};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::fields::{Altitude, Degrees, Distance, Latitude, Offset};
use crate::Airfield;

/// A place on the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spot {
    /// Metres north and east of the airfield's middle.
    Offset(DVec2),
    /// Degrees of latitude and longitude.
    Degrees(DVec2),
}

/// How high something is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    /// Metres above the ground.
    Height(f64),
    /// Metres above sea level.
    Altitude(f64),
}

/// An `at` table. What it leaves out depends on what it places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "Written")]
pub struct Position {
    /// Where on the map.
    pub spot: Option<Spot>,
    /// How high.
    pub level: Option<Level>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { north = \"2 km\", east = \"0 km\" }")]
struct Written {
    north: Option<Offset>,
    east: Option<Offset>,
    latitude: Option<Latitude>,
    longitude: Option<Degrees>,
    height: Option<Distance>,
    altitude: Option<Altitude>,
    /// As unknown keys, these would be "corrected" to their opposites.
    south: Option<IgnoredAny>,
    west: Option<IgnoredAny>,
}

impl TryFrom<Written> for Position {
    type Error = &'static str;

    fn try_from(at: Written) -> Result<Self, Self::Error> {
        if at.south.or(at.west).is_some() {
            return Err("give south and west as a negative `north` and `east`");
        }
        let offset_m = dvec2(at.north.unwrap_or_default().0, at.east.unwrap_or_default().0);
        let spot = match (at.north.or(at.east), at.latitude, at.longitude) {
            (None, None, None) => None,
            (Some(_), None, None) => Some(Spot::Offset(offset_m)),
            (None, Some(north), Some(east)) => Some(Spot::Degrees(dvec2(north.0, east.0))),
            (None, ..) => return Err("give both `latitude` and `longitude`"),
            _ => return Err("give `north` and `east`, or `latitude` and `longitude`, not both"),
        };
        let level = match (at.height, at.altitude) {
            (Some(_), Some(_)) => return Err("give `height` or `altitude`, not both"),
            (Some(height), _) => Some(Level::Height(height.0)),
            (_, altitude) => altitude.map(|altitude| Level::Altitude(altitude.0)),
        };
        Ok(Position { spot, level })
    }
}

impl Position {
    /// The horizon at sea level there; at the airfield's middle if it names no place.
    pub fn local(&self, airfield: &Airfield) -> Local {
        match self.spot {
            Some(Spot::Degrees(deg)) => Geodetic::from_degrees(deg.x, deg.y, 0.0).local(),
            Some(Spot::Offset(offset_m)) => airfield.local_at(offset_m),
            None => airfield.local_at(DVec2::ZERO),
        }
    }

    /// Above sea level, over ground of that elevation. It is never under the ground.
    pub fn altitude_m(&self, ground_m: f64) -> f64 {
        match self.level {
            Some(Level::Height(height_m)) => ground_m + height_m,
            Some(Level::Altitude(altitude_m)) => altitude_m.max(ground_m),
            None => ground_m,
        }
    }
}

impl Airfield {
    /// The horizon at sea level, so many metres north and east of its middle.
    pub fn local_at(&self, offset_m: DVec2) -> Local {
        let middle = Local::at(self.origin_ecef_m);
        let there = Local::at(self.origin_ecef_m + middle.to_ecef(offset_m.extend(0.0)));
        Local { altitude_m: 0.0, ..there }
    }

    /// How far north and east of its middle a place is: the inverse of [`Airfield::local_at`].
    pub fn offset_m(&self, place: &Local) -> DVec2 {
        let middle = Local::at(self.origin_ecef_m);
        let at_m = middle.to_ned(place.position_ecef_m() - self.origin_ecef_m);
        let down = middle.to_ned(place.down_ecef);
        // The far side of the Earth has no place on the map, and is put a long way off.
        (at_m - down * at_m.z / down.z.max(1e-3)).truncate()
    }
}
