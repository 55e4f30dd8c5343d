//! The service `hardpoint.land/1`: the ground and its runways, for displays.
#![allow(unsafe_code, reason = "the host's side of the land service")]

use hardpoint_flight::earth::Geodetic;
use hardpoint_plugin_api::abi::land::{LandService, Runway, Terrain};
use hardpoint_plugin_api::sdk::ffi::slice_mut;
use hardpoint_scenery::{Airfield, GLIDE_PATH_RAD, Scenery, Surface};

use crate::plugins::linker::with_scene;

pub(crate) static SERVICE: LandService =
    LandService { size: size_of::<LandService>() as u32, terrain, runways };

/// Reads the scenery at a place, if the caller may see it and the flight has any.
fn at<T>(
    latitude_deg: f64,
    longitude_deg: f64,
    read: impl FnOnce(&Scenery, Geodetic) -> T,
) -> Option<T> {
    let place = Geodetic::from_degrees(latitude_deg, longitude_deg, 0.0);
    let finite = latitude_deg.is_finite() && longitude_deg.is_finite();
    with_scene(|scene| {
        (finite && scene.world.day().grounded).then(|| read(scene.world.scenery(), place))
    })?
}

extern "C" fn terrain(latitude_deg: f64, longitude_deg: f64) -> Terrain {
    let ground =
        at(latitude_deg, longitude_deg, |scenery, place| scenery.ground(-place.local().down_ecef));
    ground.map_or(Terrain { elevation_m: f64::NAN, water: 0.0 }, |ground| Terrain {
        elevation_m: ground.elevation_m,
        water: (ground.surface == Surface::Water).into(),
    })
}

/// As many whole characters as fit, then NULs.
fn padded<const N: usize>(text: &str) -> [u8; N] {
    let (mut bytes, length) = ([0; N], text.floor_char_boundary(N));
    bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
    bytes
}

fn runways_of(airfield: &Airfield) -> impl Iterator<Item = Runway> {
    airfield.runways.iter().map(|runway| Runway {
        airfield: padded(&airfield.ident),
        name: padded(&runway.name),
        threshold_ecef_m: runway.threshold.position_ecef_m(),
        glide_path_ecef_m: runway.glide_path_ecef_m,
        localizer_ecef_m: runway.localizer_ecef_m,
        glide_path_rad: GLIDE_PATH_RAD,
        length_m: runway.length_m,
        width_m: runway.width_m,
    })
}

unsafe extern "C" fn runways(
    latitude_deg: f64,
    longitude_deg: f64,
    out: *mut Runway,
    capacity: usize,
) -> usize {
    // SAFETY: the caller lends room for `capacity`.
    let out = unsafe { slice_mut(out, capacity) };
    let list = |scenery: &Scenery, place: Geodetic| {
        let airfields = scenery.nearest_airfields(place.position_ecef_m());
        let nearest = airfields.flat_map(|(_, airfield)| runways_of(airfield));
        out.iter_mut().zip(nearest).map(|(place, runway)| *place = runway).count()
    };
    at(latitude_deg, longitude_deg, list).unwrap_or(0)
}
