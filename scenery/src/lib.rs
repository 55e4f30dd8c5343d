//! Terrain, airfields and scenarios: generated, imported, queried.
//!
//! The ground is one height for each corner of a [`grid`] that covers the globe, joined by flat
//! triangles. The flight and the picture both read it from here, so neither waits for the other.

mod airfield;
mod airfields;
mod buildings;
mod digest;
mod directory;
mod folder;
pub mod grid;
pub mod import;
mod land;
pub mod mission;
pub mod noise;
mod plan;
mod scenario;
mod site;
mod stock;
mod survey;

use airfield::Terrain;
pub use airfield::{Airfield, GLIDE_PATH_RAD, Patch, Runway};
pub use airfields::Airfields;
pub use buildings::{Building, BuildingKind, LOT_CELLS};
use glam::{DVec2, DVec3};
use grid::Spot;
use hardpoint_flight::earth::surface_point_ecef_m;
use land::Land;
pub use mission::Mission;
pub use scenario::Scenario;
use survey::Survey;

/// Of the default world.
pub const DEFAULT_SEED: u64 = 8;
/// No generated ground rises faster than this over its run.
pub const STEEPEST_SLOPE: f64 = 6.0;
/// Above the ground at its foot.
pub const TALLEST_BUILDING_M: f64 = 70.0;
/// Ground that is steeper than this, about 11°, is rough to land on.
const ROUGH_SLOPE_COS: f64 = 0.98;

/// What a wheel would roll on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// A runway, taxiway or apron.
    Paved,
    /// An airfield's grass, or a field.
    Grass,
    /// Forest, town or steep ground.
    Rough,
    /// The sea or a lake.
    Water,
}

/// The ground at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// Above the ellipsoid.
    pub elevation_m: f64,
    /// A unit vector out of the ground.
    pub normal_ecef: DVec3,
    /// What it is made of.
    pub surface: Surface,
}

/// The shape of the land at one corner of the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Relief {
    /// Of the ground or the water, above the ellipsoid.
    pub elevation_m: f64,
    /// Positive on land. Under water, minus the depth.
    pub shore_m: f64,
    /// From 0 on a plain to 1 in the mountains.
    pub rugged: f64,
    /// How far it is to an airfield's flat ground.
    pub airfield_m: f64,
}

/// What covers the land. Each is there where it is positive, and runs from about -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cover {
    /// Over the farms.
    pub forest: f64,
    /// Over wild grass.
    pub farm: f64,
    /// Over the others.
    pub town: f64,
}

/// A whole world.
pub struct Scenery {
    identity: u64,
    land: Land,
    survey: Survey,
    airfields: Airfields,
}

impl Scenery {
    /// The endless world of a seed. Its airfields are in the same places for every seed.
    pub fn generated(seed: u64) -> Self {
        let airfields = Airfields::of(stock::plans().iter().map(|plan| (plan, Terrain::Generated)));
        Scenery { identity: seed, land: Land::new(seed), survey: Survey::default(), airfields }
    }

    /// Equal for two sceneries that are the same world.
    pub fn identity(&self) -> u64 {
        self.identity
    }

    /// Where flights start unless told otherwise.
    pub fn home(&self) -> &Airfield {
        &self.airfields[0]
    }

    /// By its ident, in any letter case.
    pub fn airfield(&self, ident: &str) -> Option<&Airfield> {
        self.airfields.get(self.airfields.position(ident)?)
    }

    /// All of them, home first.
    pub fn airfields(&self) -> &Airfields {
        &self.airfields
    }

    /// All of them with their places in [`Scenery::airfields`], by how near a point is to where
    /// their first runways' glide paths end. Taking the first few is quick.
    pub fn nearest_airfields(&self, at_ecef_m: DVec3) -> impl Iterator<Item = (usize, &Airfield)> {
        self.airfields.nearest(at_ecef_m)
    }

    /// The ground where the ellipsoid's outward unit normal is `up_ecef`.
    pub fn ground(&self, up_ecef: DVec3) -> Ground {
        let at_ecef_m = surface_point_ecef_m(up_ecef, 0.0);
        let near = self.airfields.reaching(at_ecef_m);
        if let Some(ground) = near.clone().find_map(|airfield| airfield.ground(up_ecef, at_ecef_m))
        {
            return ground;
        }
        let corners = Spot::under(up_ecef).triangle().map(|(spot, weight)| {
            let up = spot.up_ecef();
            let at_ecef_m = surface_point_ecef_m(up, 0.0);
            (at_ecef_m, self.relief_near(up, at_ecef_m, near.clone()), weight)
        });
        let blend = |part: fn(&Relief) -> f64| corners.iter().map(|(_, r, w)| part(r) * w).sum();
        let relief = Relief {
            elevation_m: blend(|relief| relief.elevation_m),
            shore_m: blend(|relief| relief.shore_m),
            ..corners[0].1
        };
        let [a, b, c] = corners.map(|(corner_m, relief, _)| {
            (corner_m - at_ecef_m).reject_from_normalized(up_ecef) + up_ecef * relief.elevation_m
        });
        let normal_ecef = (b - a).cross(c - a).normalize();
        let wild = || {
            let cover = self.land.cover(at_ecef_m, &relief);
            cover.forest.max(cover.town) > 0.0
        };
        let surface = if relief.shore_m < 0.0 {
            Surface::Water
        } else if normal_ecef.dot(up_ecef) < ROUGH_SLOPE_COS || wild() {
            Surface::Rough
        } else {
            Surface::Grass
        };
        Ground { elevation_m: relief.elevation_m, normal_ecef, surface }
    }

    /// The runway under a place, in the direction of a velocity, with how far the place is past its
    /// threshold and to the right of its centre line.
    pub fn runway_under(
        &self,
        at_ecef_m: DVec3,
        velocity_ecef_mps: DVec3,
    ) -> Option<(&Runway, DVec2)> {
        let near = self.airfields.reaching(at_ecef_m);
        near.flat_map(|airfield| &airfield.runways).find_map(|runway| {
            let (threshold, back) = (runway.threshold.local(), -runway.heading_rad);
            let along = |ecef| DVec2::from_angle(back).rotate(threshold.to_ned(ecef).truncate());
            let (place_m, way) =
                (along(at_ecef_m - threshold.position_ecef_m()), along(velocity_ecef_mps));
            let is_on = (0.0..=runway.length_m).contains(&place_m.x)
                && place_m.y.abs() <= runway.width_m / 2.0;
            (is_on && way.x > way.y.abs()).then_some((runway, place_m))
        })
    }

    /// The land at a corner of the grid, for drawing.
    pub fn sample(&self, up_ecef: DVec3) -> (Relief, Cover) {
        let at_ecef_m = surface_point_ecef_m(up_ecef, 0.0);
        let relief = self.relief_near(up_ecef, at_ecef_m, self.airfields.reaching(at_ecef_m));
        (relief, self.land.cover(at_ecef_m, &relief))
    }

    fn relief_near<'a>(
        &self,
        up_ecef: DVec3,
        at_ecef_m: DVec3,
        near: impl Iterator<Item = &'a Airfield> + Clone,
    ) -> Relief {
        let within = near.filter(|airfield| {
            airfield.origin_ecef_m.distance_squared(at_ecef_m) < airfield.reach_m().powi(2)
        });
        let mut relief = self.survey.relief(up_ecef, || {
            let mut relief = self.land.relief(at_ecef_m);
            within.clone().for_each(|airfield| airfield.clear_approaches(at_ecef_m, &mut relief));
            relief
        });
        // Levelling comes last, so that one airfield's approach never cuts into another's runway.
        within.for_each(|airfield| airfield.level(at_ecef_m, &mut relief));
        relief
    }
}

/// From 0 at `from` to 1 at `to`, level at both.
fn ease(from: f64, to: f64, value: f64) -> f64 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
