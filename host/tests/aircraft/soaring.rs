//! The glider climbs where the air does.

use hardpoint::flight_test::Pilot;
use hardpoint_engine::Start;
use hardpoint_flight::earth::{Geodetic, Local};
use hardpoint_flight::weather::thermal_mps;
use hardpoint_scenery::{DEFAULT_SEED, Scenario, Scenery};

use crate::pilot;

/// A place so far north and east of the home airfield.
fn from_home(scenery: &Scenery, north_m: f64, east_m: f64) -> Geodetic {
    let home = scenery.home().runways[0].threshold.local();
    Local::at(home.position_ecef_m() + home.to_ecef([north_m, east_m, 0.0].into())).geodetic()
}

fn gain_m(place: Geodetic, sets: &[(&str, f64)], seconds: f64, fly: fn(&mut Pilot)) -> f64 {
    let place = [
        ("position/latitude-deg", place.latitude_rad.to_degrees()),
        ("position/longitude-deg", place.longitude_rad.to_degrees()),
    ];
    let mut pilot = pilot("glider", Scenario::FreeFlight, &[&place, sets].concat());
    let start_m = pilot.now.altitude_m;
    let fly = |pilot: &mut Pilot| {
        fly(pilot);
        false
    };
    pilot.fly(seconds, fly).unwrap();
    pilot.now.altitude_m - start_m
}

#[test]
fn it_climbs_circling_in_a_thermal_and_sinks_there_on_a_day_with_none() {
    let scenery = Scenery::generated(DEFAULT_SEED);
    let offsets_m = (0..900).map(|cell| [cell / 30, cell % 30].map(|step| 50.0 * f64::from(step)));
    let lift_mps = |&[north_m, east_m]: &[f64; 2]| {
        thermal_mps(Start::default().seed, &from_home(&scenery, north_m, east_m), 600.0)
    };
    let [north_m, east_m] = offsets_m.max_by(|a, b| lift_mps(a).total_cmp(&lift_mps(b))).unwrap();
    // A turn's radius west of the core, heading north and turning right.
    let place = from_home(&scenery, north_m, east_m - 95.0);
    let gain_m = |thermals| {
        let sets = [
            ("position/height-m", 600.0),
            ("attitude/heading-deg", 0.0),
            ("attitude/roll-deg", 42.0),
            ("weather/thermals", thermals),
        ];
        gain_m(place, &sets, 120.0, |pilot| pilot.hold_bank(42.0))
    };
    let (with, without) = (gain_m(1.0), gain_m(0.0));
    assert!(with > 150.0 && without < -100.0, "{with} m with thermals, {without} m without");
}

#[test]
fn it_climbs_along_a_slope_that_faces_the_wind_and_sinks_there_in_calm_air() {
    let scenery = Scenery::generated(DEFAULT_SEED);
    // The mile of the valley's east wall that faces west most steadily.
    let facing_west = |north_m: f64, east_m: f64| {
        let local = from_home(&scenery, north_m, east_m).local();
        -local.to_ned(scenery.ground(-local.down_ecef).normal_ecef).y
    };
    let least = |&[north_m, east_m]: &[f64; 2]| {
        (0..16)
            .map(|step| facing_west(north_m + 100.0 * f64::from(step), east_m))
            .fold(1.0, f64::min)
    };
    let beats = (0..600)
        .map(|beat| [8e3 + 500.0 * f64::from(beat / 20), 1500.0 + 200.0 * f64::from(beat % 20)]);
    let beats = beats.map(|beat| (least(&beat), beat));
    let (_, [north_m, east_m]) = beats.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    let gain_m = |wind_mps: f64| {
        let crab_deg = -(wind_mps / 29.0).asin().to_degrees();
        let sets = [
            ("position/height-m", 200.0),
            ("attitude/heading-deg", crab_deg),
            ("wind/east-mps", wind_mps),
        ];
        gain_m(from_home(&scenery, north_m, east_m), &sets, 45.0, |pilot| pilot.hold_track(0.0))
    };
    let (windy, calm) = (gain_m(10.0), gain_m(0.0));
    assert!(windy > 30.0 && calm < -25.0, "{windy} m in the wind, {calm} m in calm air");
}
