//! Things are seen where they are.

use glam::{DQuat, DVec2, DVec3, EulerRot, dvec2};
use hardpoint_flight::earth::{Geodetic, Local};
use hardpoint_scenery::{DEFAULT_SEED, Scenery};

use crate::DRIVERS;
use crate::common::{self, Home, Report};
use crate::picture::{CENTRE_PX, Colour, FOCAL_PX, SIZE, around, difference, is_red, shoot_in};

fn placed(point_ecef_m: DVec3) -> String {
    let Geodetic { latitude_rad, longitude_rad, altitude_m } = Local::at(point_ecef_m).geodetic();
    let (north, east) = (latitude_rad.to_degrees(), longitude_rad.to_degrees());
    format!(
        "--set position/latitude-deg={north} --set position/longitude-deg={east} --set position/altitude-m={altitude_m}"
    )
}

fn place_of(report: &Report) -> Geodetic {
    let [north, east, up] = ["latitude-deg", "longitude-deg", "altitude-m"]
        .map(|name| report.value(&format!("position/{name}")));
    Geodetic::from_degrees(north, east, up)
}

/// Where a pinhole camera along the aircraft's nose sees a point.
fn seen_at(report: &Report, point_ecef_m: DVec3) -> DVec2 {
    let [roll, pitch, heading] = ["roll", "pitch", "heading"]
        .map(|name| report.value(&format!("attitude/{name}-deg")).to_radians());
    let ned_m = place_of(report).local().to_ned(point_ecef_m - place_of(report).position_ecef_m());
    let body_m = DQuat::from_euler(EulerRot::ZYX, heading, pitch, roll).inverse() * ned_m;
    CENTRE_PX + dvec2(body_m.y, body_m.z) * FOCAL_PX / body_m.x
}

#[test]
fn the_horizon_lies_on_the_row_that_attitude_and_height_give() {
    for (driver, (pitch_deg, roll_deg)) in
        DRIVERS.into_iter().flat_map(|driver| [(driver, (6.0, 0.0)), (driver, (-4.0, 12.0))])
    {
        let (picture, _) = shoot!(
            "open-air --graphics {driver} --seconds 0 --set position/altitude-m=2000 \
             --set attitude/pitch-deg={pitch_deg} --set attitude/roll-deg={roll_deg} --aircraft dart"
        );
        let attitude = DQuat::from_euler(
            EulerRot::ZYX,
            0.0,
            f64::to_radians(pitch_deg),
            f64::to_radians(roll_deg),
        );
        let dip_rad = (6.371e6 / (6.371e6 + 2000.0f64)).acos();
        for x in [20.5, SIZE[0] as f64 - 20.5] {
            let rows = || (2..SIZE[1] - 2).map(|y| dvec2(x, y as f64 + 0.5));
            let below = |pixel: &DVec2| {
                let ray =
                    DVec3::new(FOCAL_PX, pixel.x - CENTRE_PX.x, pixel.y - CENTRE_PX.y).normalize();
                (attitude * ray).z > dip_rad.sin()
            };
            let edge = |pixel: &DVec2| difference(picture.at(*pixel), picture.at(pixel - DVec2::Y));
            let (found, expected) = (rows().max_by_key(edge).unwrap(), rows().find(below).unwrap());
            assert!(found.distance(expected) <= 2.0, "{driver}: at {found}, and not {expected}");
        }
    }
}

#[test]
fn the_flight_path_marker_lies_over_the_point_that_the_aircraft_then_hits() {
    let flight = "approach --aircraft fighter --set wind/east-mps=6 --set hud/caged=0";
    let arrival = common::hardpoint(&format!("run {flight} --seconds 200"));
    let events = arrival.0["events"].as_array().unwrap();
    let hit_s = events
        .iter()
        .find(|event| event["kind"] == "crashed" || event["kind"] == "landed")
        .unwrap()["t"]
        .as_f64()
        .unwrap();
    let hit_m =
        place_of(&common::hardpoint(&format!("run {flight} --seconds {hit_s}"))).position_ecef_m();
    for driver in DRIVERS {
        let before = format!("{flight} --graphics {driver} --seconds {}", hit_s - 8.0);
        let ((with, report), (without, _)) =
            (shoot!("{before}"), shoot!("{before} --set hud/marker=0"));
        // All that goes when it is switched off. Its lines are too thin to look for pixel by pixel.
        let ink: Vec<_> = around(CENTRE_PX, CENTRE_PX)
            .filter(|&pixel| difference(with.at(pixel), without.at(pixel)) > 60)
            .collect();
        let left = ink.iter().map(|pixel| pixel.x).fold(f64::MAX, f64::min);
        let right = ink.iter().map(|pixel| pixel.x).fold(f64::MIN, f64::max);
        assert!((10.0..30.0).contains(&(right - left)), "{driver}: from {left} to {right}");
        // Its wings are level with its centre, while its fin would pull a mean upward.
        let middle = left.midpoint(right);
        let wings = ink.iter().filter(|pixel| (pixel.x - middle).abs() > 0.3 * (right - left));
        let row = wings.clone().map(|pixel| pixel.y).sum::<f64>() / wings.count() as f64;
        let (marker, expected) = (dvec2(middle, row), seen_at(&report, hit_m));
        assert!(marker.distance(expected) < 3.0, "{driver}: at {marker}, and not {expected}");
        assert!(marker.distance(CENTRE_PX) > 20.0, "the nose points elsewhere");
    }
}

#[test]
fn a_wall_hides_the_aircraft_behind_it() {
    let tower = Scenery::generated(DEFAULT_SEED).home().buildings[0];
    for driver in DRIVERS {
        let changes = |height_m: f64| {
            let place =
                placed(tower.foot_ecef_m + tower.forward_ecef * 13.0 + tower.up_ecef * height_m);
            let line = |flaps| {
                format!(
                    "--graphics {driver} --seconds 0 {place} --at '0 view chase' --set controls/flaps={flaps} --set attitude/pitch-deg=0"
                )
            };
            let [up, down] = [0, 1].map(|flaps| shoot_in(&Home::new(), &line(flaps)));
            Some(up?.0.changes(&down?.0, CENTRE_PX + dvec2(0.0, 30.0), dvec2(70.0, 40.0)))
        };
        let Some((hidden, shown)) = changes(6.0).zip(changes(40.0)) else { return };
        assert!(
            hidden == 0 && shown > 50,
            "{driver}: the flaps changed {hidden} pixels, and {shown} in the open"
        );
    }
}

#[test]
fn the_papi_shows_two_red_lights_on_the_glide_path_and_four_below_it() {
    let runway = Scenery::generated(DEFAULT_SEED).home().runways[0].clone();
    let local = Local::at(runway.glide_path_ecef_m);
    for (driver, (path_deg, reds)) in
        DRIVERS.into_iter().flat_map(|driver| [(driver, (3.0, 2)), (driver, (2.0, 4))])
    {
        let place = placed(
            runway.glide_path_ecef_m
                - local.north_ecef * 420.0
                - local.down_ecef * (420.0 * f64::to_radians(path_deg).tan() - 0.5),
        );
        let (picture, report) = shoot!("--graphics {driver} --seconds 0 {place}");
        let lamp = |place: i32| {
            runway.glide_path_ecef_m - local.east_ecef * f64::from(37 + 9 * place) - local.down_ecef
        };
        let red = |&place: &i32| {
            around(seen_at(&report, lamp(place)), DVec2::splat(3.0))
                .any(|pixel| is_red(picture.at(pixel)))
        };
        assert_eq!(
            (0..4).filter(red).collect::<Vec<_>>(),
            (0..reds).collect::<Vec<_>>(),
            "{driver} at {path_deg}°"
        );
    }
}

#[test]
fn night_is_dark_and_has_lights() {
    let [day, night] = [12, 23].map(|hour| {
        shoot_in(
            &Home::new(),
            &format!(
                "--seconds 0 --at '0 view left' --at '0 look 75 -10' --set time/of-day-h={hour}"
            ),
        )
    });
    let Some(((day, _), (night, _))) = day.zip(night) else { return };
    let bright = |colour: Colour| colour.iter().sum::<i32>() > 250;
    assert!(day.count(bright) > 10 * night.count(bright));
    assert!(
        night.count(|[red, green, blue]| red > 130 && red > green && green > blue) > 30,
        "the town is lit"
    );
}
