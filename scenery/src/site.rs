//! A made-up strip, for imported terrain that has no airfield to start from.

use glam::{DVec2, dvec2};
use hardpoint_flight::earth::Geodetic;

use crate::Relief;
use crate::plan::{Plan, Strip};
use crate::survey::{Corner, Survey};

const HALF_LENGTH_M: f64 = 1000.0;
/// Near enough for choosing a place.
const DEGREE_M: f64 = 111_000.0;
/// Land that rises faster than this from the strip's ends is in the way.
const CLEAR_SLOPE: f64 = 0.025;
/// Water under the strip is as bad as a hill of this height.
const WATER_M: f64 = 100.0;
const WAYS: [(DVec2, [&str; 2]); 2] = [(DVec2::X, ["36", "18"]), (DVec2::Y, ["09", "27"])];

/// At the driest and flattest of some places on a tile, with the least in the way for 9 km.
pub(crate) fn strip_on(corner_deg: Corner, survey: &Survey) -> Plan {
    let relief = |place_deg: DVec2| {
        let local = Geodetic::from_degrees(place_deg.x, place_deg.y, 0.0).local();
        survey.relief(-local.down_ecef, Relief::default)
    };
    let along = |middle_deg: DVec2, way: DVec2, along_m: f64| {
        middle_deg + way * along_m / DEGREE_M / dvec2(1.0, middle_deg.x.to_radians().cos())
    };
    let fault_m = |middle_deg: DVec2, way: DVec2| -> f64 {
        let level_m = relief(middle_deg).elevation_m;
        let at = |along_m: f64| {
            let there = relief(along(middle_deg, way, along_m));
            match (there.elevation_m - level_m, along_m.abs() - HALF_LENGTH_M) {
                (rise_m, beyond_m) if beyond_m > 0.0 => (rise_m - CLEAR_SLOPE * beyond_m).max(0.0),
                (rise_m, _) => rise_m.abs() + WATER_M * f64::from(there.shore_m < 0.0),
            }
        };
        (-20..=20).map(|step| at(500.0 * f64::from(step))).sum()
    };
    let steps = || (3..=14).map(|step| f64::from(step) / 17.0);
    let corner_deg = DVec2::from(corner_deg.map(f64::from));
    let places = steps().flat_map(|north| steps().map(move |east| corner_deg + dvec2(north, east)));
    let sites = places.flat_map(|place_deg| WAYS.map(|way| (place_deg, way)));
    let (middle_deg, (way, names)) = sites
        .min_by_key(|&(place_deg, (way, _))| fault_m(place_deg, way) as u64)
        .expect("there are always places to try");
    let elevation_m = relief(middle_deg).elevation_m.round();
    let end = |along_m| along(middle_deg, way, along_m).extend(elevation_m).to_array();
    let strip = Strip {
        names: names.map(String::from),
        ends: [-HALF_LENGTH_M, HALF_LENGTH_M].map(end),
        measured: false,
        width_m: 45.0,
        paved: true,
        lit: true,
    };
    Plan { ident: "STRIP".into(), name: "Made-up strip".into(), strips: vec![strip] }
}
