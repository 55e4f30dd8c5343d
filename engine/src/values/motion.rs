//! The values that say where an aircraft is and how it moves.

use glam::DVec3;
use hardpoint_flight::atmosphere::Air;
use hardpoint_flight::body::Pose;
use hardpoint_flight::weather::Weather;

use super::standard::{STANDARD, Write};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    Latitude,
    Longitude,
    Altitude,
    Height,
    Roll,
    Pitch,
    Heading,
    North,
    East,
    Down,
    RollRate,
    PitchRate,
    YawRate,
    TurnRate,
    TrueSpeed,
    CalibratedSpeed,
    Mach,
}

impl Motion {
    pub fn name(self) -> &'static str {
        let found = STANDARD
            .iter()
            .find(|value| matches!(value.write, Write::Motion(motion) if motion == self));
        found.expect("each has a row").name
    }

    /// The same bits for every way of writing one heading.
    pub fn heading_rad(heading_deg: f64) -> f64 {
        heading_deg.rem_euclid(360.0).to_radians()
    }

    /// Writes the value, if it is one of a pose's own numbers.
    pub fn write(self, pose: &mut Pose, value: f64) {
        let radians = value.to_radians();
        match self {
            Motion::Latitude => pose.place.latitude_rad = radians,
            Motion::Longitude => pose.place.longitude_rad = radians,
            Motion::Altitude => pose.place.altitude_m = value,
            Motion::Roll => pose.euler_rad.x = radians,
            Motion::Pitch => pose.euler_rad.y = radians,
            Motion::Heading => pose.euler_rad.z = Motion::heading_rad(value),
            Motion::North => pose.velocity_ned_mps.x = value,
            Motion::East => pose.velocity_ned_mps.y = value,
            Motion::Down => pose.velocity_ned_mps.z = value,
            Motion::RollRate => pose.rates_body_radps.x = radians,
            Motion::PitchRate => pose.rates_body_radps.y = radians,
            Motion::YawRate => pose.rates_body_radps.z = radians,
            _ => {}
        }
    }

    /// The true airspeed that the value means, if it is an airspeed.
    pub fn true_speed_mps(self, value: f64, air: &Air) -> Option<f64> {
        match self {
            Motion::TrueSpeed => Some(value),
            Motion::CalibratedSpeed => Some(air.true_speed_mps(value)),
            Motion::Mach => Some(value * air.sound_mps()),
            _ => None,
        }
    }

    /// Changes the speed through the air and keeps its direction. From rest it goes along the nose.
    pub fn set_airspeed(pose: &mut Pose, weather: &Weather, speed_mps: f64, nose_ned: DVec3) {
        let wind_ned_mps = weather.wind_at_ned_mps(pose.place.altitude_m);
        let at_rest = pose.velocity_ned_mps.length() < 0.01;
        let along = if at_rest {
            nose_ned
        } else {
            (pose.velocity_ned_mps - wind_ned_mps).normalize_or(nose_ned)
        };
        pose.velocity_ned_mps = wind_ned_mps + along * speed_mps;
    }
}
