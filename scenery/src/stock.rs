//! The country around home, which has a fixed layout. Places are kilometres north and east of it.

use glam::{DVec2, DVec3, dvec2};
use hardpoint_flight::earth::{Local, surface_point_ecef_m};

use crate::ease;
use crate::grid::{HOME_EAST, HOME_NORTH, HOME_UP};
use crate::plan::{Plan, Strip};

/// 1 at the centre of an oval, falling to 0 at its rim.
fn oval(place_km: DVec2, centre_km: [f64; 2], radii_km: [f64; 2]) -> f64 {
    let from_centre = (place_km - DVec2::from(centre_km)) / DVec2::from(radii_km);
    (1.0 - from_centre.length_squared()).max(0.0).powi(2)
}

/// How far inland a place is, and how mountainous: a bay with islands, and a valley with two lakes
/// that runs north along home's runway.
pub(crate) fn lie_of_the_land(place_km: DVec2) -> (f64, f64) {
    let DVec2 { x: north, y: east } = place_km;
    let oval = |centre_km, radii_km| oval(place_km, centre_km, radii_km);
    let coast = (0.06 * (north + 1.9) + 0.05 * east.min(9.0)).clamp(-0.35, 0.2);
    let water = 0.36 * oval([1.6, -2.9], [5.0, 2.6])
        + 0.5 * oval([9.6, 0.7], [4.6, 2.2])
        + 0.5 * oval([22.0, -0.9], [5.0, 2.0]);
    let islands = 0.75 * oval([-9.0, -13.0], [5.5, 4.5]) + 0.5 * oval([-5.5, -4.5], [1.6, 2.0]);

    let off_axis_km = (east - 0.9 * ease(18.0, 11.0, north) + 0.3).abs();
    let walls = ease(1.3, 6.5, off_axis_km) * ease(1.0, 10.0, north + 0.25 * (off_axis_km - 4.0));
    let head = ease(27.5, 35.0, north);
    let basin = 1.0 - oval([10.0, 16.0], [13.0, 6.0]);
    let crags = 0.5 * oval([-6.3, -14.5], [2.6, 3.6]) + 0.3 * oval([-5.5, -4.6], [1.3, 1.6]);
    (coast - water + islands, crags + walls.max(head) * basin * ease(-0.15, 0.1, coast))
}

/// Positive in a town.
pub(crate) fn towns(place_km: DVec2) -> f64 {
    let towns = [([0.5, 1.5], 1.0), ([4.6, -0.9], 0.5), ([15.2, 0.2], 0.7), ([-7.6, -11.6], 0.5)];
    let depth = |(centre_km, radius_km): ([f64; 2], f64)| {
        0.85 * radius_km * (1.0 - place_km.distance_squared(centre_km.into()) / radius_km.powi(2))
    };
    towns.map(depth).into_iter().fold(-1.0, f64::max)
}

/// A runway of a stock airfield.
struct Layout {
    heading_deg: f64,
    length_m: f64,
    /// From the airfield's middle to its own.
    north_m: f64,
}

impl Layout {
    fn strip(&self, middle_ecef_m: DVec3, elevation_m: f64) -> Strip {
        let &Layout { heading_deg, length_m, north_m } = self;
        let half_m = DVec2::from_angle(heading_deg.to_radians()) * length_m / 2.0;
        let name = |deg: f64| format!("{:02}", (deg / 10.0 + 35.0) % 36.0 + 1.0);
        let end = |offset_m: DVec2| {
            let offset_ned_m = (offset_m + dvec2(north_m, 0.0)).extend(0.0);
            let offset_ecef_m = Local::at(middle_ecef_m).to_ecef(offset_ned_m);
            let place = Local::at(middle_ecef_m + offset_ecef_m).geodetic();
            [place.latitude_rad.to_degrees(), place.longitude_rad.to_degrees(), elevation_m]
        };
        Strip {
            names: [name(heading_deg), name(heading_deg + 180.0)],
            ends: [end(-half_m), end(half_m)],
            width_m: if length_m > 1500.0 { 45.0 } else { 30.0 },
            measured: true,
            paved: true,
            lit: true,
        }
    }
}

/// Home first.
pub(crate) fn plans() -> [Plan; 5] {
    let plan = |ident: &str, name: &str, at_km: [f64; 2], elevation_m, runways: &[Layout]| {
        let home_ecef_m = surface_point_ecef_m(HOME_UP, 0.0);
        let middle_ecef_m = home_ecef_m + (HOME_NORTH * at_km[0] + HOME_EAST * at_km[1]) * 1e3;
        let strips = runways.iter().map(|it| it.strip(middle_ecef_m, elevation_m)).collect();
        Plan { ident: ident.into(), name: name.into(), strips }
    };
    let runway = |heading_deg, length_m| Layout { heading_deg, length_m, north_m: 0.0 };
    let crosswind = Layout { north_m: 650.0, ..runway(120.0, 1400.0) };
    [
        plan("HOME", "Home Bay", [0.0, 0.0], 5.0, &[runway(0.0, 2500.0), crosswind]),
        plan("BASN", "High Basin", [10.0, 16.0], 70.0, &[runway(0.0, 2000.0)]),
        plan("LAKE", "Two Lakes", [16.6, -0.9], 30.0, &[runway(170.0, 1200.0)]),
        plan("ISLE", "Gannet Island", [-9.6, -13.0], 25.0, &[runway(90.0, 1100.0)]),
        plan("CAPE", "East Cape", [-6.5, 24.0], 20.0, &[runway(270.0, 3000.0)]),
    ]
}
