//! The ground and its runways, for displays, objects and pilots.

use std::borrow::Cow;

use super::import::Import;
use crate::abi::land::{LAND, LandService};
pub use crate::abi::land::{Runway, Terrain};

// SAFETY: this is the table that the host exports under that name.
static SERVICE: Import<LandService> = unsafe { Import::new(LAND) };

/// The ground at a place, if the flight has any.
pub fn terrain(latitude_deg: f64, longitude_deg: f64) -> Option<Terrain> {
    // SAFETY: it takes and gives only numbers.
    let terrain = unsafe { (SERVICE.table()?.terrain)(latitude_deg, longitude_deg) };
    (!terrain.elevation_m.is_nan()).then_some(terrain)
}

/// At most `count` runways, by airfield and nearest first.
pub fn runways(latitude_deg: f64, longitude_deg: f64, count: usize) -> Vec<Runway> {
    let Some(service) = SERVICE.table() else { return Vec::new() };
    let mut runways = vec![Runway::default(); count];
    // SAFETY: there is room for `count`.
    let found =
        unsafe { (service.runways)(latitude_deg, longitude_deg, runways.as_mut_ptr(), count) };
    runways.truncate(found);
    runways
}

fn unpadded(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
}

impl Runway {
    /// Its airfield's ident.
    pub fn ident(&self) -> Cow<'_, str> {
        unpadded(&self.airfield)
    }

    /// Its airfield's ident and its own name, as in `KBML 18`.
    pub fn title(&self) -> String {
        format!("{} {}", self.ident(), unpadded(&self.name))
    }
}
