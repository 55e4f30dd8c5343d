//! The ground and its runways, as maps and landing aids need them.

use crate::Vec3;

/// The interface name of [`LandService`].
pub const LAND: &str = "hardpoint.land/1";

/// The ground at one place.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Terrain {
    /// Of the land or the water, above sea level. NaN in a flight that has no ground.
    pub elevation_m: f64,
    /// 1 on the sea or a lake, or else 0.
    pub water: f64,
}

/// One direction of a runway. Places are Earth-centred and Earth-fixed.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Runway {
    /// The airfield's ident, in UTF-8 padded with NULs.
    pub airfield: [u8; 16],
    /// Such as `09L`, likewise.
    pub name: [u8; 8],
    /// Where it begins.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub threshold_ecef_m: Vec3,
    /// Where the glide path meets it.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub glide_path_ecef_m: Vec3,
    /// The localizer, on the centre line past the far end.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub localizer_ecef_m: Vec3,
    /// The slope of the glide path.
    pub glide_path_rad: f64,
    /// From the threshold to the far end.
    pub length_m: f64,
    /// From edge to edge.
    pub width_m: f64,
}

/// `hardpoint.land/1`. Thread: as for values; on any other, there is no ground and no runway.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct LandService {
    /// Bytes that the host filled in.
    pub size: u32,
    /// The ground at a place. It takes about a microsecond, so a map should remember its answers.
    pub terrain: unsafe extern "C" fn(latitude_deg: f64, longitude_deg: f64) -> Terrain,
    /// Writes the runways nearest to a place, by airfield and nearest first, and says how many.
    /// Lifetime: `out` has room for `capacity`, and is lent until this returns.
    pub runways: unsafe extern "C" fn(
        latitude_deg: f64,
        longitude_deg: f64,
        out: *mut Runway,
        capacity: usize,
    ) -> usize,
}
