//! The buildings of towns and airfields, and flying into them.

use glam::{DVec2, DVec3, dvec2, dvec3};
use hardpoint_flight::earth::{Local, surface_point_ecef_m};

use crate::grid::{CELL_M, CELLS, Spot};
use crate::noise::{fractions, hash};
use crate::{Scenery, TALLEST_BUILDING_M};

/// A town has at most one building on each square of this many cells.
pub const LOT_CELLS: u32 = 2;
/// So many lots along a face's edge are empty, so that a search never has to cross one.
const EDGE_LOTS: u32 = 8;
/// No town is built this near an airfield's flat ground.
const AIRFIELD_CLEARANCE_M: f64 = 100.0;
/// A sweep is tested in pieces no longer than this.
const PIECE_M: f64 = 40.0;

/// What a building is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildingKind {
    /// With a pitched roof.
    House,
    /// Flats or offices.
    Block,
    /// For aircraft.
    Hangar,
    /// An airfield's control tower.
    Tower,
}

/// A solid box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Building {
    /// What it is for.
    pub kind: BuildingKind,
    /// The middle of its floor.
    pub foot_ecef_m: DVec3,
    /// A unit vector along its length.
    pub forward_ecef: DVec3,
    /// A unit vector.
    pub up_ecef: DVec3,
    /// Length, width and height.
    pub size_m: DVec3,
    /// Random bits for its looks.
    pub variety: u64,
}

impl Building {
    /// Whether a ball meets it on the way between two points.
    fn is_met(&self, from_ecef_m: DVec3, to_ecef_m: DVec3, radius_m: f64) -> bool {
        let middle_m = self.foot_ecef_m + self.up_ecef * (self.size_m.z / 2.0);
        let axes = [self.forward_ecef, self.up_ecef.cross(self.forward_ecef), self.up_ecef];
        let inside = |point_m: DVec3| DVec3::from(axes.map(|axis| axis.dot(point_m - middle_m)));
        let (from_m, half_m) = (inside(from_ecef_m), self.size_m / 2.0 + radius_m);
        let step_m = inside(to_ecef_m) - from_m;
        let step_m = step_m.abs().max(DVec3::splat(1e-9)).copysign(step_m);
        let (one, other) = ((-half_m - from_m) / step_m, (half_m - from_m) / step_m);
        one.min(other).max_element().max(0.0) <= one.max(other).min_element().min(1.0)
    }

    fn name(&self) -> &'static str {
        match self.kind {
            BuildingKind::House => "a house",
            BuildingKind::Block => "a building",
            BuildingKind::Hangar => "a hangar",
            BuildingKind::Tower => "the control tower",
        }
    }
}

impl Scenery {
    /// The building on a lot of a face of the grid, if there is one.
    pub fn building_on(&self, face: u8, [x, y]: [u32; 2]) -> Option<Building> {
        if x.min(y) < EDGE_LOTS || x.max(y) >= CELLS / LOT_CELLS - EDGE_LOTS {
            return None;
        }
        let variety = hash(self.identity ^ u64::from(face), x.into(), y.into());
        let [chance, length, width, height, turn, east, north, _] = fractions(variety);
        let spot = Spot { face, cell: (dvec2(x.into(), y.into()) + 0.5) * f64::from(LOT_CELLS) };
        let (_, cover) = self.sample(spot.up_ecef());
        if cover.town < 0.03 || chance > 0.55 + cover.town {
            return None;
        }
        let downtown = (cover.town - 0.6).clamp(0.0, 0.3) / 0.3;
        let (kind, size_m) = if downtown > 0.6 * chance {
            let height_m = 13.0 + (TALLEST_BUILDING_M - 13.0) * downtown * height.powi(3);
            (BuildingKind::Block, dvec3(20.0 + 10.0 * length, 16.0 + 10.0 * width, height_m))
        } else {
            let size_m = dvec3(15.0 + 12.0 * length, 10.0 + 5.0 * width, 7.5 + 4.5 * height);
            (BuildingKind::House, size_m)
        };
        let spot = spot.offset((DVec2::new(east, north) - 0.5) * 0.35);
        let up_ecef = spot.up_ecef();
        let ahead = spot.offset(if turn < 0.5 { DVec2::X } else { DVec2::Y }).up_ecef();
        Some(Building {
            kind,
            foot_ecef_m: surface_point_ecef_m(up_ecef, self.ground(up_ecef).elevation_m),
            forward_ecef: ahead.reject_from_normalized(up_ecef).normalize(),
            up_ecef,
            size_m,
            variety,
        })
    }

    /// The building that a ball meets on the way between two points, named for a message.
    pub fn building_between(
        &self,
        from_ecef_m: DVec3,
        to_ecef_m: DVec3,
        radius_m: f64,
    ) -> Option<&'static str> {
        let pieces = (from_ecef_m.distance(to_ecef_m) / PIECE_M) as u32 + 1;
        let point_m = |piece| from_ecef_m.lerp(to_ecef_m, f64::from(piece) / f64::from(pieces));
        (0..pieces)
            .find_map(|piece| self.building_met(point_m(piece), point_m(piece + 1), radius_m))
    }

    fn building_met(&self, from_m: DVec3, to_m: DVec3, radius_m: f64) -> Option<&'static str> {
        let up_ecef = -Local::at(from_m.midpoint(to_m)).down_ecef;
        let met = |building: &Building| building.is_met(from_m, to_m, radius_m);
        let near = self.airfields.reaching(surface_point_ecef_m(up_ecef, 0.0));
        let close = |building: &&Building| {
            building.foot_ecef_m.distance_squared(from_m)
                < (PIECE_M + 60.0 + 2.0 * radius_m).powi(2)
        };
        let at_airfields = near.flat_map(|airfield| &airfield.buildings);
        if let Some(building) = at_airfields.filter(close).find(|building| met(building)) {
            return Some(building.name());
        }
        // Cells are narrowest, at under half their size, near the corners of a face.
        let reach_cells = (from_m.distance(to_m) / 2.0 + radius_m + 25.0) / (0.4 * CELL_M);
        if self.sample(up_ecef).0.airfield_m < AIRFIELD_CLEARANCE_M - radius_m - PIECE_M {
            return None;
        }
        let spot = Spot::under(up_ecef);
        let lot = |cells: f64| ((spot.cell + cells) / f64::from(LOT_CELLS) - 0.5).round();
        let (low, high) = (lot(1.0 - reach_cells), lot(reach_cells - 1.0));
        let lots = (low.x as u32..=high.x as u32)
            .flat_map(|x| (low.y as u32..=high.y as u32).map(move |y| [x, y]));
        lots.filter_map(|lot| self.building_on(spot.face, lot)).find(met).map(|b| b.name())
    }
}
