//! What the pilot sees and feels at one instant.

use std::f64::consts::{PI, TAU};
use std::ops::Deref;

use hardpoint_flight::atmosphere::Air;
pub use hardpoint_flight::earth::STANDARD_GRAVITY_MPS2 as G;
use hardpoint_plugin_api::glam::DMat3;
use hardpoint_plugin_api::prelude::*;

use crate::handling::{Gains, Handling};

const SEA_LEVEL_KGM3: f64 = 1.225;

/// True airspeed over equivalent airspeed.
pub fn thinning(density_kgm3: f64) -> f64 {
    (SEA_LEVEL_KGM3 / density_kgm3.max(1e-3)).sqrt()
}

/// The shortest turn from one direction to another; positive is to the right.
pub fn turn_rad(from_rad: f64, to_rad: f64) -> f64 {
    (to_rad - from_rad + PI).rem_euclid(TAU) - PI
}

/// Of a vector in north, east and down.
pub fn bearing_rad(ned: Vec3) -> f64 {
    ned.y.atan2(ned.x)
}

/// The unit vector with a bearing and the sine of a climb.
pub fn direction_ned(bearing_rad: f64, slope: f64) -> Vec3 {
    let slope = slope.clamp(-1.0, 1.0);
    (Point::from_angle(bearing_rad) * (1.0 - slope * slope).sqrt()).extend(-slope)
}

/// It derefs to the aircraft's [`Flight`].
pub struct Sense<'a> {
    pub flight: &'a Flight,
    pub thing: &'a Thing,
    pub handling: &'a Handling,
    pub gains: Gains,
    /// Each from 0 to 1, and fresh at each step.
    pub luck: [f64; 3],
    pub body_to_ned: DMat3,
    pub ned_to_ecef: DMat3,
    pub velocity_ned_mps: Vec3,
    /// Gravity included.
    pub acceleration_body_mps2: Vec3,
    /// The way that lift acts.
    pub up_body: Vec3,
    /// True airspeed, but never near zero.
    pub speed_mps: f64,
    /// The true airspeed at which it stalls here, as it is loaded.
    pub stall_mps: f64,
    /// Over the ground.
    pub track_rad: f64,
    /// The sine of the climb.
    pub slope: f64,
    /// About the flight path.
    pub bank_rad: f64,
}

impl Deref for Sense<'_> {
    type Target = Flight;
    fn deref(&self) -> &Flight {
        self.flight
    }
}

impl<'a> Sense<'a> {
    /// None if the aircraft cannot be trimmed at any speed.
    pub fn new(
        flight: &'a Flight,
        thing: &'a Thing,
        handling: &'a Handling,
        luck: [f64; 3],
    ) -> Option<Self> {
        let Flight { north_body, down_body, .. } = *flight;
        let ned_to_body = DMat3::from_cols(north_body, down_body.cross(north_body), down_body);
        let body_to_ecef = DMat3::from_quat(thing.attitude());
        let velocity_ned_mps = ned_to_body.transpose() * flight.velocity_body_mps;
        let (thinning, speed_mps) = (thinning(flight.density_kgm3), flight.true_speed_mps.max(5.0));
        let loading = (thing.mass_kg / handling.figures.mass_kg).max(1.0).sqrt();
        let up_body = Vec3::Y.cross(flight.airspeed_body_mps).normalize_or(-Vec3::Z);
        Some(Sense {
            gains: handling.gains(thing.handle, speed_mps / thinning, flight.altitude_m)?,
            body_to_ned: ned_to_body.transpose(),
            ned_to_ecef: body_to_ecef * ned_to_body,
            acceleration_body_mps2: body_to_ecef.transpose() * thing.acceleration_ecef_mps2,
            stall_mps: handling.stall_mps * thinning * loading,
            track_rad: bearing_rad(velocity_ned_mps),
            slope: (-velocity_ned_mps.z / speed_mps).clamp(-1.0, 1.0),
            bank_rad: down_body.y.atan2(-down_body.dot(up_body)),
            flight,
            thing,
            handling,
            luck,
            velocity_ned_mps,
            up_body,
            speed_mps,
        })
    }

    pub fn to_ned(&self, ecef: Vec3) -> Vec3 {
        self.ned_to_ecef.transpose() * ecef
    }

    /// Where a place is from here.
    pub fn toward_ned_m(&self, place_ecef_m: Vec3) -> Vec3 {
        self.to_ned(place_ecef_m - self.thing.position_ecef_m)
    }

    pub fn heading_rad(&self) -> f64 {
        bearing_rad(self.body_to_ned.x_axis)
    }

    pub fn pitch_rad(&self) -> f64 {
        (-self.down_body.x).clamp(-1.0, 1.0).asin()
    }

    pub fn ground_speed_mps(&self) -> f64 {
        self.velocity_ned_mps.truncate().length()
    }

    /// How fast it gains speed.
    pub fn speeding_mps2(&self) -> f64 {
        self.acceleration_body_mps2.dot(self.airspeed_body_mps) / self.speed_mps
    }

    /// Of the wheels, above the ground.
    pub fn clearance_m(&self) -> f64 {
        self.height_m - self.handling.figures.stance_height_m
    }

    pub fn is_on_ground(&self) -> bool {
        self.on_ground > 0.0
    }

    /// The most that the wing and the airframe can safely give.
    pub fn most_g(&self) -> f64 {
        let wing_g = (self.speed_mps / self.stall_mps).powi(2);
        wing_g.min(0.85 * self.handling.figures.load_limit_g).min(8.5)
    }

    /// The sine of the climb that it can keep up.
    pub fn climb_slope(&self) -> f64 {
        self.handling.climb_slope(self.thing.handle, self.altitude_m)
    }

    /// The true airspeed of its cruise, here.
    pub fn cruise_mps(&self) -> f64 {
        (self.handling.figures.cruise_mps * thinning(self.density_kgm3)).max(1.4 * self.stall_mps)
    }

    pub fn air(&self) -> Air {
        let Flight { temperature_k, pressure_pa, density_kgm3, .. } = *self.flight;
        Air { temperature_k, pressure_pa, density_kgm3 }
    }
}
