//! How the air moves: steady wind with shear, gusts, turbulence, ridge lift and thermals.

use std::f64::consts::TAU;

use glam::{DVec3, dvec3};
use hardpoint_plugin_api::abi::aircraft::Flight;
use serde::{Deserialize, Serialize};

use crate::atmosphere::Air;
use crate::body::{Body, Frame};
use crate::earth::{Geodetic, Local, RADIUS_M};
use crate::random::Draws;
use crate::turbulence::Dryden;

/// Each square of this size holds one thermal.
const THERMAL_SPACING_M: f64 = 1500.0;
const THERMAL_RADIUS_M: f64 = 260.0;
const THERMAL_CORE_MPS: f64 = 6.0;
const THERMAL_TOP_M: f64 = 2200.0;
/// Ridge lift falls to 1/e at this height above the slope.
const RIDGE_DEPTH_M: f64 = 350.0;
/// Each period holds one gust.
const GUST_PERIOD_S: f64 = 12.0;

/// The day, the same for every aircraft.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Weather {
    /// The way the air moves at sea level.
    pub wind_ned_mps: DVec3,
    /// What each kilometre of altitude adds to that.
    pub shear_ned_mps_per_km: DVec3,
    /// From 0 to 1.
    pub turbulence: f64,
    /// The most that a gust adds to the wind.
    pub gust_mps: f64,
    /// From 0 to 1.
    pub thermals: f64,
    /// From a standard day.
    pub temperature_offset_k: f64,
}

/// How the air around one aircraft departs from the steady wind. It is held for a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stir {
    /// Added to the steady wind.
    pub velocity_ned_mps: DVec3,
    /// The air's own roll about the aircraft's axis.
    pub roll_radps: f64,
    rising_mps: f64,
    dryden: Dryden,
}

/// Where and when an aircraft meets the air.
pub struct Encounter<'a> {
    /// Its axes.
    pub frame: &'a Frame,
    /// Its motion.
    pub velocity_ecef_mps: DVec3,
    /// Above the ground.
    pub height_m: f64,
    /// The ground's upward normal, if there is ground.
    pub ground_normal_ecef: Option<DVec3>,
    /// Its size.
    pub span_m: f64,
    /// Simulated time.
    pub time_s: f64,
    /// Seed, object and tick.
    pub keys: [u64; 3],
}

impl Weather {
    /// The steady wind.
    #[inline]
    pub fn wind_at_ned_mps(&self, altitude_m: f64) -> DVec3 {
        self.wind_ned_mps + self.shear_ned_mps_per_km * (altitude_m * 1e-3)
    }

    /// Whether the air lies still, whatever its temperature.
    #[inline]
    pub fn is_calm(&self) -> bool {
        *self == Weather { temperature_offset_k: self.temperature_offset_k, ..Weather::default() }
    }

    /// The air at a place.
    #[inline(always)]
    pub fn ambient(&self, local: &Local, stir: &Stir) -> Ambient {
        let air = Air::at(local.altitude_m, self.temperature_offset_k);
        let wind_ned_mps = self.wind_at_ned_mps(local.altitude_m) + stir.velocity_ned_mps;
        Ambient {
            air,
            slowness_spm: air.sound_mps().recip(),
            wind_ecef_mps: local.to_ecef(wind_ned_mps),
            roll_radps: stir.roll_radps,
        }
    }

    /// Moves the air around one aircraft on by `step_s`.
    pub fn stir(&self, stir: &mut Stir, at: &Encounter, step_s: f64) {
        let local = &at.frame.local;
        let wind_ned_mps = self.wind_at_ned_mps(local.altitude_m);
        let mut velocity_ned_mps = DVec3::ZERO;
        stir.roll_radps = 0.0;
        if self.turbulence > 0.0 {
            let through_ned_mps = local.to_ned(at.velocity_ecef_mps) - wind_ned_mps;
            // The field is frozen, so something that hovers in no wind would meet no change.
            let distance_m = through_ned_mps.length().max(3.0) * step_s;
            let draws = &mut Draws::keyed(at.keys);
            let eddy =
                stir.dryden.advance(distance_m, at.height_m, at.span_m, self.turbulence, draws);
            let along = through_ned_mps.with_z(0.0).normalize_or(DVec3::X);
            let DVec3 { x, y, z } = eddy.velocity_path_mps;
            velocity_ned_mps = along * x + DVec3::Z.cross(along) * y + DVec3::Z * z;
            stir.roll_radps = eddy.roll_radps;
        }
        if self.gust_mps > 0.0 {
            let downwind = wind_ned_mps.with_z(0.0).normalize_or(DVec3::X);
            velocity_ned_mps += downwind * self.gust_mps * gust(at.keys[0], at.time_s);
        }
        if let Some(normal_ecef) = at.ground_normal_ecef {
            let normal_ned = local.to_ned(normal_ecef);
            let upslope_mps = wind_ned_mps.with_z(0.0).dot(normal_ned) / normal_ned.z.min(-0.7);
            let mut rising_mps = upslope_mps * (-at.height_m.max(0.0) / RIDGE_DEPTH_M).exp();
            if self.thermals > 0.0 {
                rising_mps +=
                    self.thermals * thermal_mps(at.keys[0], &local.geodetic(), at.height_m);
            }
            // The ground is made of flat faces, and the air does not turn at each of their edges.
            stir.rising_mps += (rising_mps - stir.rising_mps) * step_s;
            velocity_ned_mps.z -= stir.rising_mps;
        }
        stir.velocity_ned_mps = velocity_ned_mps;
    }
}

/// The air around one aircraft, and its motion.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ambient {
    air: Air,
    /// One over the speed of sound.
    slowness_spm: f64,
    wind_ecef_mps: DVec3,
    roll_radps: f64,
}

impl Ambient {
    /// Writes a body's motion and air data into `flight`, and leaves its other fields alone.
    #[inline(always)]
    pub fn sense(&self, body: &Body, frame: &Frame, flight: &mut Flight) {
        self.set_airspeed(flight, frame.to_body(body.velocity_ecef_mps - self.wind_ecef_mps));
        flight.rates_body_radps = body.rates_body_radps - frame.spin_body_radps();
        flight.rates_body_radps.x -= self.roll_radps;
        flight.velocity_body_mps = frame.to_body(body.velocity_ecef_mps);
        flight.gravity_body_mps2 = frame.to_body(frame.gravity_ecef_mps2);
        flight.north_body = frame.to_body(frame.local.north_ecef);
        flight.down_body = frame.to_body(frame.local.down_ecef);
        flight.down_ecef = frame.local.down_ecef;
        flight.altitude_m = frame.local.altitude_m;
    }

    /// Writes the air data that follow from a velocity through this air.
    #[inline(always)]
    pub fn set_airspeed(&self, flight: &mut Flight, airspeed_body_mps: DVec3) {
        let air = &self.air;
        let DVec3 { x, y, z } = airspeed_body_mps;
        let in_plane2 = x * x + z * z;
        let speed2 = in_plane2 + y * y;
        flight.airspeed_body_mps = airspeed_body_mps;
        flight.true_speed_mps = speed2.sqrt();
        // At rest, rounding alone would pick the angles.
        let moving = speed2 > 1e-12;
        flight.alpha_rad = if moving { angle_rad(z, x) } else { 0.0 };
        flight.beta_rad = if moving { angle_rad(y, in_plane2.sqrt()) } else { 0.0 };
        flight.mach = flight.true_speed_mps * self.slowness_spm;
        flight.dynamic_pressure_pa = 0.5 * air.density_kgm3 * speed2;
        flight.density_kgm3 = air.density_kgm3;
        flight.temperature_k = air.temperature_k;
        flight.pressure_pa = air.pressure_pa;
    }
}

/// `rise.atan2(run)`, by its series within 11° of ahead, where that is as exact and much quicker.
#[inline(always)]
fn angle_rad(rise: f64, run: f64) -> f64 {
    if rise.abs() >= 0.2 * run {
        return rise.atan2(run);
    }
    let t = rise / run;
    let (t2, t4) = (t * t, t * t * (t * t));
    let pair = |n: f64| 1.0 / n - t2 * (1.0 / (n + 2.0));
    let t8 = t4 * t4;
    t * (pair(1.0) + t4 * pair(5.0) + t8 * (pair(9.0) + t4 * pair(13.0) + t8 * pair(17.0)))
}

/// From 0 to 1: one-minus-cosine gusts of random length and strength.
fn gust(seed: u64, time_s: f64) -> f64 {
    let mut draws = Draws::keyed([seed, u64::MAX, (time_s / GUST_PERIOD_S) as u64]);
    let length_s = 3.0 + 4.0 * draws.fraction();
    let start_s = (GUST_PERIOD_S - length_s) * draws.fraction();
    let phase = ((time_s % GUST_PERIOD_S - start_s) / length_s).clamp(0.0, 1.0);
    (0.5 + 0.5 * draws.fraction()) * 0.5 * (1.0 - (TAU * phase).cos())
}

/// How fast the air rises at full strength: a core within a ring that sinks (Gedeon's profile).
pub fn thermal_mps(seed: u64, place: &Geodetic, height_m: f64) -> f64 {
    let north = place.latitude_rad * RADIUS_M / THERMAL_SPACING_M;
    let row_rad = (north.floor() + 0.5) * THERMAL_SPACING_M / RADIUS_M;
    let east = place.longitude_rad * row_rad.cos() * RADIUS_M / THERMAL_SPACING_M;
    let mut draws = Draws::keyed([seed, north.floor() as i64 as u64, east.floor() as i64 as u64]);
    let mut from_core = |cells: f64| cells - cells.floor() - 0.4 - 0.2 * draws.fraction();
    let offset = dvec3(from_core(north), from_core(east), 0.0);
    let out2 = offset.length_squared() * (THERMAL_SPACING_M / THERMAL_RADIUS_M).powi(2);
    let column = (height_m / 150.0).min((THERMAL_TOP_M - height_m) / 400.0).clamp(0.0, 1.0);
    THERMAL_CORE_MPS * (0.7 + 0.3 * draws.fraction()) * column * (1.0 - out2) * (-out2).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_angle_is_the_arctangent() {
        for step in -4000..=4000 {
            let (rise, run) = (f64::from(step) * TAU / 8000.0).sin_cos();
            assert!((angle_rad(rise, run) - rise.atan2(run)).abs() < 2e-16);
        }
    }

    #[test]
    fn gusts_come_and_go_within_their_strength() {
        let gusts = (0..12_000).map(|step| gust(1, f64::from(step) * 0.01));
        let (least, most) = gusts.fold((1.0f64, 0.0f64), |(a, b), gust| (a.min(gust), b.max(gust)));
        assert!(least == 0.0 && (0.8..=1.0).contains(&most), "{least} to {most}");
    }
}
