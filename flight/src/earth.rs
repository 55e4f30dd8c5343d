//! The rotating WGS-84 Earth, with J2 gravity.

use glam::{DMat3, DQuat, DVec3, dvec3};

/// The equator's radius.
pub const RADIUS_M: f64 = 6_378_137.0;
/// Of the ellipsoid.
pub const FLATTENING: f64 = 1.0 / 298.257_223_563;
/// About the ECEF z axis.
pub const SPIN_RADPS: f64 = 7.292_115e-5;
/// The conventional value, in which loads are counted.
pub const STANDARD_GRAVITY_MPS2: f64 = 9.806_65;

const GM_M3PS2: f64 = 3.986_004_418e14;
const J2: f64 = 1.082_629_82e-3;
const POLAR_RADIUS_M: f64 = RADIUS_M * (1.0 - FLATTENING);
const ECCENTRICITY2: f64 = FLATTENING * (2.0 - FLATTENING);

/// A place as people give it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Geodetic {
    /// Positive north.
    pub latitude_rad: f64,
    /// Positive east.
    pub longitude_rad: f64,
    /// Above the ellipsoid, which serves as sea level.
    pub altitude_m: f64,
}

impl Geodetic {
    /// From degrees.
    pub fn from_degrees(latitude_deg: f64, longitude_deg: f64, altitude_m: f64) -> Self {
        let (latitude_rad, longitude_rad) = (latitude_deg.to_radians(), longitude_deg.to_radians());
        Geodetic { latitude_rad, longitude_rad, altitude_m }
    }

    /// The same place with its axes.
    pub fn local(&self) -> Local {
        Local::new(self.latitude_rad.sin_cos(), self.longitude_rad.sin_cos(), self.altitude_m)
    }

    /// The same place from the Earth's centre.
    pub fn position_ecef_m(&self) -> DVec3 {
        self.local().position_ecef_m()
    }
}

/// A place, and its north, east and down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Local {
    /// A unit vector.
    pub north_ecef: DVec3,
    /// A unit vector.
    pub east_ecef: DVec3,
    /// The ellipsoid's inward normal.
    pub down_ecef: DVec3,
    /// Above the ellipsoid.
    pub altitude_m: f64,
}

impl Local {
    #[inline]
    fn new(
        (sin_lat, cos_lat): (f64, f64),
        (sin_lon, cos_lon): (f64, f64),
        altitude_m: f64,
    ) -> Self {
        Local {
            north_ecef: dvec3(-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat),
            east_ecef: dvec3(-sin_lon, cos_lon, 0.0),
            down_ecef: dvec3(-cos_lat * cos_lon, -cos_lat * sin_lon, -sin_lat),
            altitude_m,
        }
    }

    /// By one step of Bowring's method, with no trigonometry: good to a millimetre up to low orbit.
    #[inline(always)]
    pub fn at(position_ecef_m: DVec3) -> Self {
        let DVec3 { x, y, z } = position_ecef_m;
        let axial2_m2 = x * x + y * y;
        let axial_m = axial2_m2.sqrt();
        let longitude = if axial_m > 0.0 { (y / axial_m, x / axial_m) } else { (0.0, 1.0) };

        let squashed_z_m = z * (1.0 / (1.0 - FLATTENING));
        let reduced2_m2 = axial2_m2 + squashed_z_m * squashed_z_m;
        // Both sides of the tangent are scaled by this cube, which spares a division.
        let reduced3_m3 = reduced2_m2 * reduced2_m2.sqrt();
        let rise = z * reduced3_m3
            + ECCENTRICITY2 / (1.0 - ECCENTRICITY2) * POLAR_RADIUS_M * squashed_z_m.powi(3);
        let run = axial_m * (reduced3_m3 - ECCENTRICITY2 * RADIUS_M * axial2_m2);
        let scale = (rise * rise + run * run).sqrt().recip();
        let surface = (run * run + (1.0 - ECCENTRICITY2) * rise * rise).sqrt();
        let altitude_m = (axial_m * run + z * rise - RADIUS_M * surface) * scale;
        Local::new((rise * scale, run * scale), longitude, altitude_m)
    }

    /// The place from the Earth's centre.
    pub fn position_ecef_m(&self) -> DVec3 {
        surface_point_ecef_m(-self.down_ecef, self.altitude_m)
    }

    /// The place in angles.
    pub fn geodetic(&self) -> Geodetic {
        Geodetic {
            latitude_rad: (-self.down_ecef.z).atan2(self.north_ecef.z),
            longitude_rad: (-self.east_ecef.x).atan2(self.east_ecef.y),
            altitude_m: self.altitude_m,
        }
    }

    /// A vector from north, east and down.
    #[inline]
    pub fn to_ecef(&self, ned: DVec3) -> DVec3 {
        self.north_ecef * ned.x + self.east_ecef * ned.y + self.down_ecef * ned.z
    }

    /// A vector as north, east and down.
    #[inline]
    pub fn to_ned(&self, ecef: DVec3) -> DVec3 {
        dvec3(self.north_ecef.dot(ecef), self.east_ecef.dot(ecef), self.down_ecef.dot(ecef))
    }

    /// The rotation that takes north, east and down to ECEF.
    pub fn ned_to_ecef(&self) -> DQuat {
        DQuat::from_mat3(&DMat3::from_cols(self.north_ecef, self.east_ecef, self.down_ecef))
    }

    /// How fast north, east and down turn against the Earth for something that moves over it.
    pub fn transport_rate_ned_radps(&self, velocity_ned_mps: DVec3) -> DVec3 {
        let (sin_lat, cos_lat) = (-self.down_ecef.z, self.north_ecef.z);
        let across_m = prime_vertical_radius_m(sin_lat);
        let along_m = across_m * (1.0 - ECCENTRICITY2) / (1.0 - ECCENTRICITY2 * sin_lat * sin_lat);
        let eastward_radps = velocity_ned_mps.y / (across_m + self.altitude_m);
        // Near a pole a constant heading is a tight turn, so there straight means a great circle.
        let meridians_radps = if cos_lat > 0.1 { -eastward_radps * sin_lat / cos_lat } else { 0.0 };
        dvec3(eastward_radps, -velocity_ned_mps.x / (along_m + self.altitude_m), meridians_radps)
    }
}

fn prime_vertical_radius_m(sin_lat: f64) -> f64 {
    RADIUS_M / (1.0 - ECCENTRICITY2 * sin_lat * sin_lat).sqrt()
}

/// The point at an altitude over the place where the ellipsoid's outward normal is `up_ecef`.
pub fn surface_point_ecef_m(up_ecef: DVec3, altitude_m: f64) -> DVec3 {
    let radius_m = prime_vertical_radius_m(up_ecef.z);
    up_ecef * (dvec3(radius_m, radius_m, radius_m * (1.0 - ECCENTRICITY2)) + altitude_m)
}

/// The acceleration of a body at rest on the rotating Earth when let go: gravitation with J2, and
/// the centrifugal term.
#[inline]
pub fn gravity_ecef_mps2(position_ecef_m: DVec3) -> DVec3 {
    let radius2_m2 = position_ecef_m.length_squared();
    let per_radius2 = radius2_m2.recip();
    let central = -GM_M3PS2 * per_radius2 * per_radius2 * radius2_m2.sqrt();
    let bulge = 1.5 * J2 * RADIUS_M * RADIUS_M * per_radius2;
    let polar = 5.0 * position_ecef_m.z * position_ecef_m.z * per_radius2;
    let across = central * (1.0 + bulge * (1.0 - polar)) + SPIN_RADPS * SPIN_RADPS;
    position_ecef_m * dvec3(across, across, central * (1.0 + bulge * (3.0 - polar)))
}

/// The Coriolis acceleration of something that moves over the Earth.
#[inline]
pub fn coriolis_ecef_mps2(velocity_ecef_mps: DVec3) -> DVec3 {
    dvec3(2.0 * SPIN_RADPS * velocity_ecef_mps.y, -2.0 * SPIN_RADPS * velocity_ecef_mps.x, 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_survives_the_trip_through_ecef() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..2000 {
            let latitude_deg = if case == 0 { 90.0 } else { random.f64() * 180.0 - 90.0 };
            let altitude_m = random.f64() * 40_000.0 - 500.0;
            let place = Geodetic::from_degrees(latitude_deg, random.f64() * 360.0, altitude_m);
            let back = Local::at(place.position_ecef_m()).geodetic();
            assert!((back.altitude_m - altitude_m).abs() < 1e-7, "{place:?} {back:?}");
            assert!(back.position_ecef_m().distance(place.position_ecef_m()) < 1e-4, "{place:?}");
        }
    }

    #[test]
    fn gravity_at_sea_level_is_that_of_wgs_84_and_points_down() {
        for (latitude_deg, expected_mps2) in
            [(0.0, 9.780_325), (45.0, 9.806_198), (90.0, 9.832_185)]
        {
            let local = Geodetic::from_degrees(latitude_deg, 30.0, 0.0).local();
            let gravity_ned = local.to_ned(gravity_ecef_mps2(local.position_ecef_m()));
            assert!(gravity_ned.distance(DVec3::Z * expected_mps2) < 2e-4, "{gravity_ned}");
        }
    }
}
