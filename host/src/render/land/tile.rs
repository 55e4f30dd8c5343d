//! One square of terrain, with a skirt that hides the cracks between levels of detail.

use glam::{DVec3, dvec2};
use hardpoint_flight::earth::surface_point_ecef_m;
use hardpoint_plugin_api::abi::graphics::TerrainVertex;
use hardpoint_scenery::Scenery;

use super::Square;
use crate::render::mesh::packed;
use crate::render::scene::Scene;

/// Along each side of a tile. At the finest level they are the ground's own.
pub const CELLS: u32 = 16;
const SIDE: usize = CELLS as usize + 1;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub centre_ecef_m: DVec3,
    pub radius_m: f64,
    up_ecef: DVec3,
    cell_m: f64,
    /// How far a corner stands from its neighbours, at most.
    bumps_m: f64,
    open_sea: bool,
}

impl Bounds {
    /// Over 1 if its quarters should be drawn in its place.
    pub fn coarseness(&self, scene: &Scene, distance_m: f64) -> f64 {
        // From near its corner a vast tile looks far off and smooth, though it holds the whole view.
        const VAST_M: f64 = 30_000.0;
        if self.radius_m > VAST_M && distance_m < self.radius_m + VAST_M {
            return f64::INFINITY;
        }
        let px_per_m = scene.px_per_m(distance_m - 0.5 * self.radius_m);
        let [cell_px, bump_px] = if scene.is_detailed() { [10.0, 1.5] } else { [38.0, 10.0] };
        // Flat ground seen from low down is all slivers, and needs few.
        let facing = (self.centre_ecef_m - scene.eye_ecef_m).dot(self.up_ecef).abs() / distance_m;
        let seen_m =
            self.cell_m * (facing + 0.1).min(1.0).sqrt() * if self.open_sea { 0.5 } else { 1.0 };
        let bumps_m = self.bumps_m.min(self.cell_m * 1.1 * bump_px / cell_px);
        // Whatever the picture's size, the ground close by is the ground that is hit.
        let nearness = 0.95 * self.radius_m / distance_m;
        nearness.max(px_per_m * (seen_m / cell_px).max(bumps_m / bump_px))
    }
}

pub struct Tile {
    pub bounds: Bounds,
    pub vertices: Vec<TerrainVertex>,
}

/// The corners on a tile's edge, anticlockwise from above.
fn rim() -> impl Iterator<Item = usize> {
    let last = SIDE - 1;
    let sides =
        [(0, 1), (last, SIDE as isize), (SIDE * SIDE - 1, -1), (SIDE * last, -(SIDE as isize))];
    sides.into_iter().flat_map(move |(from, step)| {
        (0..last as isize).map(move |along| from.wrapping_add_signed(along * step))
    })
}

/// For any tile, through each corner or with a `stride` of 2 every other one. A cell's two
/// triangles begin at different corners, for flat shading.
pub fn indices(stride: usize) -> Vec<u32> {
    let along = || (0..SIDE - 1).step_by(stride);
    let lows = along().flat_map(|y| along().map(move |x| y * SIDE + x));
    let top =
        lows.flat_map(|low| [0, 1, SIDE + 1, SIDE, 0, SIDE + 1].map(|step| low + step * stride));
    let rim: Vec<_> = rim().collect();
    let skirt = (0..rim.len()).step_by(stride).flat_map(|this| {
        let (next, hem) = ((this + stride) % rim.len(), SIDE * SIDE);
        [rim[this], hem + this, hem + next, rim[this], hem + next, rim[next]]
    });
    top.chain(skirt).map(|index| index as u32).collect()
}

impl Tile {
    pub fn new(scenery: &Scenery, square: Square) -> Self {
        // One more all round, for the normals.
        const WIDE: usize = SIDE + 2;
        let spot =
            |x: usize, y: usize| square.spot((dvec2(x as f64, y as f64) - 1.0) / f64::from(CELLS));
        let samples: Vec<_> = (0..WIDE * WIDE)
            .map(|index| {
                let up = spot(index % WIDE, index / WIDE).up_ecef();
                let (relief, cover) = scenery.sample(up);
                (surface_point_ecef_m(up, relief.elevation_m), up, relief, cover)
            })
            .collect();
        let inner = (1..=SIDE).flat_map(|y| (1..=SIDE).map(move |x| (x, y)));
        let points_m = inner.clone().map(|(x, y)| samples[y * WIDE + x].0);
        let centre_ecef_m = points_m.clone().sum::<DVec3>() / (SIDE * SIDE) as f64;
        let radius_m = points_m.map(|at_m| at_m.distance(centre_ecef_m)).fold(0.0, f64::max);
        let (middle_m, up_ecef, ..) = samples[WIDE * WIDE / 2];
        let cell_m =
            (samples[WIDE * WIDE / 2 + WIDE + 1].0 - middle_m).reject_from(up_ecef).length()
                / 2f64.sqrt();

        let repeat =
            dvec2((square.corner[0] / 4096).into(), (square.corner[1] / 4096).into()) * 4096.0;
        let (mut bumps_m, mut open_sea) = (0.0f64, true);
        let mut vertices = Vec::with_capacity(SIDE * (SIDE + 4));
        for (x, y) in inner {
            let index = y * WIDE + x;
            let (at_m, up, relief, cover) = samples[index];
            let [left, right, low, high] =
                [index - 1, index + 1, index - WIDE, index + WIDE].map(|i| samples[i].0);
            let bulge_m = up.dot(at_m - (left + right + low + high) / 4.0);
            bumps_m = bumps_m.max(bulge_m.abs());
            open_sea &= relief.shore_m < -5.0;
            let normal = (right - left).cross(high - low).normalize().as_vec3();
            let cover = DVec3::new(cover.forest, cover.farm, cover.town).as_vec3();
            vertices.push(TerrainVertex {
                at_m: (at_m - centre_ecef_m).as_vec3().into(),
                normal: packed(normal, (6.0 * bulge_m / cell_m) as f32),
                cover: packed(cover, relief.rugged as f32),
                shore_m: relief.shore_m as f32,
                cell: (spot(x, y).cell - repeat).as_vec2().into(),
            });
        }
        let hem_m = (up_ecef * (0.03 * cell_m + 3.0 * bumps_m)).as_vec3();
        for index in rim() {
            let at_m = (glam::Vec3::from(vertices[index].at_m) - hem_m).into();
            vertices.push(TerrainVertex { at_m, ..vertices[index] });
        }
        // Its quarters may find peaks that it missed.
        let radius_m = radius_m + bumps_m;
        Tile {
            bounds: Bounds { centre_ecef_m, radius_m, up_ecef, cell_m, bumps_m, open_sea },
            vertices,
        }
    }
}

#[cfg(test)]
mod tests {
    use hardpoint_flight::earth::Local;
    use hardpoint_scenery::{DEFAULT_SEED, grid};

    use super::*;

    fn point_m(tile: &Tile, index: usize) -> DVec3 {
        tile.bounds.centre_ecef_m + glam::Vec3::from(tile.vertices[index].at_m).as_dvec3()
    }

    /// Within 50 km of home, where there is coast, plain, airfield and mountain.
    fn near_home(random: &mut fastrand::Rng, cells: u32) -> Square {
        let corner =
            [(); 2].map(|()| (grid::CELLS / 2 - 2000 + random.u32(..4000)) / cells * cells);
        Square { face: 0, corner, cells }
    }

    #[test]
    fn the_finest_triangles_are_the_ground_that_is_hit() {
        let (scenery, mut random) = (Scenery::generated(DEFAULT_SEED), fastrand::Rng::with_seed(1));
        let home = Square { face: 0, corner: [grid::CELLS / 2; 2], cells: CELLS };
        for square in (0..40).map(|_| near_home(&mut random, CELLS)).chain([home]) {
            let tile = Tile::new(&scenery, square);
            for corners in indices(1).chunks(3).take(2 * (CELLS * CELLS) as usize) {
                let middle = Local::at(
                    corners.iter().map(|&i| point_m(&tile, i as usize)).sum::<DVec3>() / 3.0,
                );
                let gap_m = middle.altitude_m - scenery.ground(-middle.down_ecef).elevation_m;
                assert!(gap_m.abs() < 0.002, "{gap_m} m");
            }
        }
    }

    #[test]
    fn skirts_close_every_crack_beside_a_tile_four_times_as_fine() {
        let (scenery, mut random) = (Scenery::generated(DEFAULT_SEED), fastrand::Rng::with_seed(2));
        for case in 0..300 {
            let square = near_home(&mut random, CELLS << (2 + case % 5));
            let cells = square.cells / 4;
            let below =
                Square { corner: [square.corner[0], square.corner[1] - cells], cells, ..square };
            let (coarse, fine) = (Tile::new(&scenery, square), Tile::new(&scenery, below));
            let hem_m = |tile| point_m(tile, 0).distance(point_m(tile, SIDE * SIDE));
            for step in 0..CELLS as usize {
                let (from_m, to_m) = (point_m(&coarse, step / 4), point_m(&coarse, step / 4 + 1));
                let edge_m = from_m.lerp(to_m, (step % 4) as f64 / 4.0);
                let over_m =
                    (point_m(&fine, SIDE * (SIDE - 1) + step) - edge_m).dot(fine.bounds.up_ecef);
                assert!(
                    over_m < hem_m(&fine) && -over_m < hem_m(&coarse),
                    "case {case}: {over_m} m"
                );
            }
        }
    }
}
