//! The ways that a flight can begin.

use std::fmt;
use std::str::FromStr;

use glam::{DVec3, dvec3};
use hardpoint_files::did_you_mean;
use hardpoint_flight::body::Pose;
use hardpoint_flight::earth::Local;
use serde::{Deserialize, Serialize};

use crate::airfield::BEACON_M;
use crate::{Airfield, GLIDE_PATH_RAD};

/// What the player's aircraft is doing as a flight begins. Each is a scenario by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scenario {
    /// Trimmed, in sight of the airfield.
    FreeFlight,
    /// Stopped on the runway, engine running.
    Runway,
    /// On the glide path, 8 km out.
    Approach,
    /// No ground and no trim.
    OpenAir,
}

impl Scenario {
    /// In the order of a menu.
    pub const ALL: [Scenario; 4] =
        [Scenario::FreeFlight, Scenario::Runway, Scenario::Approach, Scenario::OpenAir];

    /// What users type.
    pub fn name(self) -> &'static str {
        ["free-flight", "runway", "approach", "open-air"][self as usize]
    }

    /// One line for a menu.
    pub fn summary(self) -> &'static str {
        match self {
            Scenario::FreeFlight => "Trimmed, in sight of the airfield",
            Scenario::Runway => "Stopped on the runway, engine running",
            Scenario::Approach => "On the glide path, 8 km out",
            Scenario::OpenAir => "No ground and no trim, for experiments",
        }
    }

    /// The place and heading that it starts at, by an airfield's first runway.
    pub fn pose(self, airfield: &Airfield) -> Pose {
        match self {
            Scenario::FreeFlight => airfield.lined_up(-4000.0, 900.0),
            Scenario::Runway => airfield.lined_up(40.0, 0.0),
            Scenario::Approach => airfield.on_final(8000.0),
            Scenario::OpenAir => Pose::default(),
        }
    }
}

impl Airfield {
    /// On its first runway's glide path, so far from the threshold.
    pub fn on_final(&self, distance_m: f64) -> Pose {
        self.lined_up(-distance_m, (distance_m + BEACON_M) * GLIDE_PATH_RAD.tan())
    }

    fn lined_up(&self, along_m: f64, height_m: f64) -> Pose {
        let runway = &self.runways[0];
        let threshold = runway.threshold.local();
        let ahead_ecef =
            threshold.to_ecef(dvec3(runway.heading_rad.cos(), runway.heading_rad.sin(), 0.0));
        let mut there = Local::at(threshold.position_ecef_m() + ahead_ecef * along_m);
        there.altitude_m = threshold.altitude_m + height_m;
        let ahead_ned = there.to_ned(ahead_ecef);
        Pose {
            place: there.geodetic(),
            euler_rad: DVec3::Z * ahead_ned.y.atan2(ahead_ned.x),
            ..Pose::default()
        }
    }
}

impl fmt::Display for Scenario {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Scenario {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let names = Scenario::ALL.map(Scenario::name);
        Scenario::ALL
            .into_iter()
            .find(|scenario| scenario.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                format!(
                    "there is no scenario `{name}` (there are {}){}",
                    names.join(", "),
                    did_you_mean(name, names)
                )
            })
    }
}
