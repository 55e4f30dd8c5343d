//! What the flight relies on in the generated world.

use glam::{DVec2, DVec3, dvec3};
use hardpoint_flight::earth::{Geodetic, Local, surface_point_ecef_m};
use hardpoint_scenery::grid::{CELLS, Spot};
use hardpoint_scenery::*;

fn under(scenery: &Scenery, point_m: DVec3) -> (Ground, f64) {
    let local = Local::at(point_m);
    let ground = scenery.ground(-local.down_ecef);
    (ground, local.altitude_m - ground.elevation_m)
}

/// A point some way down a runway from its threshold, to its right and above it.
fn off(runway: &Runway, offset_m: DVec3) -> DVec3 {
    let level_m = DVec2::from_angle(runway.heading_rad).rotate(offset_m.truncate()).extend(0.0);
    let over =
        Local::at(runway.threshold.position_ecef_m() + runway.threshold.local().to_ecef(level_m));
    Local { altitude_m: runway.threshold.altitude_m + offset_m.z, ..over }.position_ecef_m()
}

fn anywhere(random: &mut fastrand::Rng) -> Local {
    let latitude_deg = (2.0 * random.f64() - 1.0).asin().to_degrees();
    Geodetic::from_degrees(latitude_deg, 360.0 * random.f64(), 0.0).local()
}

#[test]
fn every_runway_is_level_and_paved_with_a_clear_approach_for_any_seed() {
    for scenery in [DEFAULT_SEED, 1, 2, 3].map(Scenery::generated) {
        for runway in scenery.airfields().iter().flat_map(|airfield| &airfield.runways) {
            for step in 1..100 {
                let along_m = runway.length_m * f64::from(step) / 100.0;
                let (ground, height_m) = under(&scenery, off(runway, dvec3(along_m, 14.0, 0.0)));
                assert!(height_m.abs() < 1e-6 && ground.surface == Surface::Paved, "{runway:?}");

                let out_m = 80.0 * f64::from(step);
                let path_m = (out_m + 250.0) * GLIDE_PATH_RAD.tan();
                let (_, height_m) = under(&scenery, off(runway, dvec3(-out_m, 0.0, path_m)));
                assert!(height_m > 0.45 * path_m, "{height_m} m at {out_m} m from {runway:?}");
            }
        }
    }
}

#[test]
fn the_valley_beyond_home_leaves_room_for_30_km_of_level_flight() {
    for scenery in [DEFAULT_SEED, 1, 2, 3].map(Scenery::generated) {
        for step in -40..=265 {
            for right_m in [-800.0, 0.0, 800.0] {
                let offset_m = dvec3(100.0 * f64::from(step), right_m, 900.0);
                let (_, height_m) = under(&scenery, off(&scenery.home().runways[0], offset_m));
                assert!(height_m > 500.0, "{height_m} m at {offset_m}");
            }
        }
    }
}

#[test]
fn the_ground_has_no_step_anywhere_and_its_normal_is_its_slope() {
    let scenery = Scenery::generated(DEFAULT_SEED);
    let mut random = fastrand::Rng::with_seed(1);
    let mut places: Vec<_> = (0..20_000).map(|_| anywhere(&mut random)).collect();
    places.extend(
        [(90.0, 0.0), (-90.0, 0.0), (10.0, 180.0)]
            .map(|(north, east)| Geodetic::from_degrees(north, east, 0.0).local()),
    );
    places.extend((0..600).map(|case| {
        let cell = DVec2::new(f64::from(CELLS), random.f64() * f64::from(CELLS));
        Local::at(surface_point_ecef_m(Spot { face: (case % 6) as u8, cell }.up_ecef(), 0.0))
    }));
    let (mut kinked, mut seen) = (0, Vec::new());
    for place in &places {
        let step_m = place.to_ecef(dvec3(0.006, 0.008, 0.0));
        let [(here, _), (there, _)] =
            [-0.5, 0.5].map(|side| under(&scenery, place.position_ecef_m() + step_m * side));
        let slope = (there.elevation_m - here.elevation_m) / 0.01;
        assert!(slope.abs() < STEEPEST_SLOPE / 2.0, "{slope} at {:?}", place.geodetic());
        let expected = here.normal_ecef.dot(step_m) / here.normal_ecef.dot(place.down_ecef) / 0.01;
        kinked += usize::from((slope - expected).abs() > 1e-3);
        if !seen.contains(&here.surface) {
            seen.push(here.surface);
        }
    }
    assert!(kinked < 600 + places.len() / 200, "only a step over a triangle's edge may differ");
    assert_eq!(seen.len(), 3, "{seen:?}");
}

#[test]
fn a_building_is_met_at_any_speed_and_missed_from_above() {
    let scenery = Scenery::generated(DEFAULT_SEED);
    let middle = CELLS / 2 / LOT_CELLS;
    let lots = (0..60).flat_map(|x| (0..10).map(move |y| [middle + x, middle + y]));
    let mut buildings: Vec<_> = lots.filter_map(|lot| scenery.building_on(0, lot)).collect();
    assert!(buildings.len() > 100, "there is a town east of home");
    buildings.extend(&scenery.home().buildings);
    for building in buildings {
        let sweep = |height_m: f64, half_m: f64| {
            let middle_m = building.foot_ecef_m + building.up_ecef * height_m;
            let half_m = building.forward_ecef * half_m;
            scenery.building_between(middle_m - half_m, middle_m + half_m, 1.0)
        };
        assert!([0.0, 3.0, 300.0].iter().all(|&half_m| sweep(3.0, half_m).is_some()));
        assert_eq!(sweep(building.size_m.z + 1.5, 3.0), None);
        assert!(building.size_m.z <= TALLEST_BUILDING_M);
    }
}
