//! An airfield's lights, whose colours depend on where they are seen from.

use glam::DVec3;
use hardpoint_flight::earth::Local;
use hardpoint_scenery::{Airfield, GLIDE_PATH_RAD, Runway};

use crate::render::scene::Scene;

const WHITE: [u8; 3] = [255, 244, 220];
const RED: [u8; 3] = [255, 40, 28];
const GREEN: [u8; 3] = [60, 255, 130];
const BLUE: [u8; 3] = [70, 110, 255];
/// From the runway outward, each light of a PAPI is white above the glide path plus this much.
const PAPI_DEG: [f64; 4] = [0.5, 1.0 / 6.0, -1.0 / 6.0, -0.5];

pub fn add_to(scene: &mut Scene, airfield: &Airfield) {
    let distance_m = airfield.runways[0].glide_path_ecef_m.distance(scene.eye_ecef_m);
    let darkness = scene.darkness();
    // Far off, lamps run together: fewer look the same.
    let step_m = 60.0 * (1.0 + (0.3 / scene.px_per_m(distance_m)).floor());
    for runway in airfield.runways.iter().filter(|runway| runway.lit) {
        let half_m = runway.patch.half_m;
        let at_m = |along_m: f64, right_m, height_m| {
            airfield.point_ecef_m(runway.patch.place_m(along_m - half_m.x, right_m), height_m)
        };
        let onward = (runway.localizer_ecef_m - runway.glide_path_ecef_m).normalize();
        let ahead = onward.dot(at_m(0.0, 0.0, 0.0) - scene.eye_ecef_m) > 0.0;
        if distance_m < 12_000.0 {
            papi(scene, runway, onward);
        }
        if darkness == 0.0 {
            continue;
        }
        let right_m = half_m.y + 1.5;
        for lamp in 0..=(runway.length_m / step_m) as u32 {
            scene.lamp(at_m(step_m * f64::from(lamp), right_m, 0.4), 0.3, WHITE, darkness);
        }
        let threshold = if ahead { GREEN } else { RED };
        for lamp in -4..=4 {
            scene.lamp(at_m(-1.0, right_m * f64::from(lamp) / 4.0, 0.3), 0.3, threshold, darkness);
        }
        let bars = if ahead && runway.length_m > 1500.0 { 15 } else { 0 };
        // A flash runs in along the approach lights, twice a second.
        let flash = 15 - (scene.outlook.time_s * 30.0) as i32 % 15;
        for bar in 1..=bars {
            let wide = if bar == 8 { 4 } else { 1 };
            for lamp in -wide..=wide {
                let radius_m = if bar == flash && lamp == 0 { 1.5 } else { 0.3 };
                let at_m = at_m(-38.0 * f64::from(bar), 3.0 * f64::from(lamp), 1.0);
                scene.lamp(at_m, radius_m, WHITE, 0.8 * darkness);
            }
        }
    }
    if let Some(taxiway) =
        airfield.pavement.first().filter(|_| darkness > 0.0 && distance_m < 8000.0)
    {
        let lamps = (taxiway.half_m.x / step_m) as i32;
        for (lamp, side) in (-lamps..=lamps).flat_map(|lamp| [(lamp, -1.0), (lamp, 1.0)]) {
            let place_m = taxiway.place_m(step_m * f64::from(lamp), side * taxiway.half_m.y);
            scene.lamp(airfield.point_ecef_m(place_m, 0.3), 0.2, BLUE, 0.8 * darkness);
        }
    }
}

fn papi(scene: &mut Scene, runway: &Runway, onward: DVec3) {
    let up = -Local::at(runway.glide_path_ecef_m).down_ecef;
    let toward_eye = (scene.eye_ecef_m - runway.glide_path_ecef_m).normalize();
    if toward_eye.dot(onward) > -0.85 {
        return;
    }
    let above_deg = (toward_eye.dot(up).asin() - GLIDE_PATH_RAD).to_degrees();
    for (place, limit_deg) in (0..).zip(PAPI_DEG) {
        let left_m = runway.width_m / 2.0 + 15.0 + 9.0 * f64::from(place);
        let at_m = runway.glide_path_ecef_m + up.cross(onward) * left_m + up;
        scene.lamp(at_m, 0.9, if above_deg > limit_deg { WHITE } else { RED }, 1.0);
    }
}
