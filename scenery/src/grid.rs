//! The grid of the ground: a cube blown up into the globe, with home in the middle of one face.

use std::f64::consts::FRAC_1_SQRT_2 as HALF_ROOT_2;

use glam::{DVec2, DVec3, dvec2, dvec3};

/// Along each edge of a face.
pub const CELLS: u32 = 1 << 19;
/// The side of a cell in the middle of a face. At a face's corners it is half as long.
pub const CELL_M: f64 = 24.3;

const HALF_ROOT_3: f64 = 0.866_025_403_784_438_6;
// At 45° N, 30° W: mid-Atlantic, where no imported terrain will want the room.
pub(crate) const HOME_UP: DVec3 = dvec3(HALF_ROOT_2 * HALF_ROOT_3, -HALF_ROOT_2 * 0.5, HALF_ROOT_2);
pub(crate) const HOME_EAST: DVec3 = dvec3(0.5, HALF_ROOT_3, 0.0);
pub(crate) const HOME_NORTH: DVec3 =
    dvec3(-HALF_ROOT_2 * HALF_ROOT_3, HALF_ROOT_2 * 0.5, HALF_ROOT_2);
const AXES: [DVec3; 3] = [HOME_UP, HOME_EAST, HOME_NORTH];

/// A place on the grid. Seen from above, x runs right and y up: east and north at home.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// From 0 to 5.
    pub face: u8,
    /// From 0 to [`CELLS`].
    pub cell: DVec2,
}

/// Outward, x and y.
fn axes(face: u8) -> [DVec3; 3] {
    let (axis, sign) = (usize::from(face % 3), if face < 3 { 1.0 } else { -1.0 });
    [AXES[axis] * sign, AXES[(axis + 1) % 3] * sign, AXES[(axis + 2) % 3]]
}

impl Spot {
    /// Where the ellipsoid's outward normal is `up_ecef`.
    pub fn under(up_ecef: DVec3) -> Self {
        let parts = DVec3::from_array(AXES.map(|axis| axis.dot(up_ecef)));
        let axis = parts.abs().max_position();
        let face = axis as u8 + if parts[axis] < 0.0 { 3 } else { 0 };
        let [_, x, y] = axes(face);
        let across = dvec2(x.dot(up_ecef), y.dot(up_ecef)) / parts[axis].abs();
        Spot { face, cell: (across + 1.0) * f64::from(CELLS / 2) }
    }

    /// The ellipsoid's outward normal here.
    pub fn up_ecef(self) -> DVec3 {
        let [out, x, y] = axes(self.face);
        let across = self.cell * (2.0 / f64::from(CELLS)) - 1.0;
        (out + x * across.x + y * across.y).normalize()
    }

    /// Of a cell here, as a share of one in the middle of a face.
    pub fn cell_area(self) -> f64 {
        self.up_ecef().dot(axes(self.face)[0]).powi(3)
    }

    /// Some cells away, on the same face.
    #[must_use]
    pub fn offset(self, cells: DVec2) -> Self {
        Spot { cell: self.cell + cells, ..self }
    }

    /// The corners of the triangle that holds it, anticlockwise from above, each with its weight.
    /// A cell is cut along the diagonal from its lowest corner to its highest.
    pub(crate) fn triangle(self) -> [(Spot, f64); 3] {
        let low = self.cell.map(|cell| (cell as u32).min(CELLS - 1).into());
        let DVec2 { x, y } = self.cell - low;
        let corner = |dx, dy| Spot { cell: low + dvec2(dx, dy), ..self };
        if x >= y {
            [(corner(0.0, 0.0), 1.0 - x), (corner(1.0, 0.0), x - y), (corner(1.0, 1.0), y)]
        } else {
            [(corner(0.0, 0.0), 1.0 - y), (corner(1.0, 1.0), x), (corner(0.0, 1.0), y - x)]
        }
    }
}
