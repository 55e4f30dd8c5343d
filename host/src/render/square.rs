//! The quadtree that terrain, towns, woods and clouds are laid out on.

use glam::{DVec2, DVec3, dvec2};
use hardpoint_flight::earth::RADIUS_M;
use hardpoint_scenery::grid::{CELL_M, CELLS, Spot};

/// A square of the ground's grid, whose corner is at a multiple of its side.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Square {
    pub face: u8,
    pub corner: [u32; 2],
    pub cells: u32,
}

impl Square {
    /// From 0 to 1 across it.
    pub fn spot(self, across: DVec2) -> Spot {
        let corner = dvec2(self.corner[0].into(), self.corner[1].into());
        Spot { face: self.face, cell: corner + across * f64::from(self.cells) }
    }

    pub fn quarters(self) -> [Square; 4] {
        let ([x, y], cells) = (self.corner, self.cells / 2);
        [[x, y], [x + cells, y], [x, y + cells], [x + cells, y + cells]].map(|corner| Square {
            corner,
            cells,
            ..self
        })
    }

    /// Those of one size that reach within a distance of the place under `up_ecef`.
    pub fn around(up_ecef: DVec3, cells: u32, distance_m: f64) -> Vec<Square> {
        let mut found = Vec::new();
        let mut open: Vec<_> = Square::faces().collect();
        while let Some(square) = open.pop() {
            let apart_m = square.spot(DVec2::splat(0.5)).up_ecef().distance(up_ecef) * RADIUS_M;
            if apart_m > distance_m + 0.71 * CELL_M * f64::from(square.cells) {
                continue;
            }
            if square.cells > cells { open.extend(square.quarters()) } else { found.push(square) }
        }
        found
    }

    /// The six that cover the Earth.
    pub fn faces() -> impl Iterator<Item = Square> {
        (0..6).map(|face| Square { face, corner: [0, 0], cells: CELLS })
    }
}
