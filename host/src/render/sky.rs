//! The sun and the clouds.

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3, dvec2, dvec3, vec3};
use hardpoint_flight::earth::surface_point_ecef_m;
use hardpoint_plugin_api::abi::graphics::{LAYER_CLOUD, MATERIAL_CLOUD};
use hardpoint_scenery::noise::{fractions, hash};

use super::mesh::{Builder, Mesh, paint};
use super::scene::Scene;
use super::square::Square;

/// It is always mid-April.
const DECLINATION_DEG: f64 = 10.0;
/// There is at most one cloud to a square of this many cells.
const CLOUD_CELLS: u32 = 128;
const CLOUD_BASE_M: f64 = 1750.0;

#[derive(Clone, Copy)]
pub struct Weather {
    /// Local solar time.
    pub hour: f64,
    pub clouds: f64,
    pub visibility_m: f64,
}

pub struct Sky {
    /// Each reaches about 1 from its middle, and stands on z = 0. The second of a pair is finer.
    clouds: Vec<[Mesh; 2]>,
}

impl Sky {
    pub fn new() -> Self {
        Sky {
            clouds: (0..8)
                .map(|seed| {
                    [false, true].map(|fine| cloud(seed, fine).upload().expect("it has faces"))
                })
                .collect(),
        }
    }

    pub fn add_to(&self, scene: &mut Scene, weather: Weather) {
        let (sin_latitude, cos_latitude) = (-scene.local.down_ecef.z, scene.local.north_ecef.z);
        let pole = dvec3(cos_latitude, 0.0, -sin_latitude);
        let turn = DVec2::from_angle((15.0 * (weather.hour - 12.0)).to_radians());
        let on_equator = dvec3(-sin_latitude * turn.x, -turn.y, -cos_latitude * turn.x);
        let (sin, cos) = DECLINATION_DEG.to_radians().sin_cos();
        scene.outlook.sun = (pole * sin + on_equator * cos).as_vec3().into();
        scene.outlook.pole = pole.as_vec3().into();
        scene.outlook.clouds = weather.clouds as f32;
        scene.outlook.visibility_m = weather.visibility_m as f32;
        if weather.clouds > 0.0 {
            self.add_clouds(scene, weather);
        }
    }

    fn add_clouds(&self, scene: &mut Scene, weather: Weather) {
        let range_m =
            weather.visibility_m.min(if scene.is_detailed() { 55_000.0 } else { 30_000.0 });
        for square in Square::around(-scene.local.down_ecef, CLOUD_CELLS, range_m) {
            let [x, y] = square.corner.map(u64::from);
            let [chance, east, north, size, rise, turn, kind, _] =
                fractions(hash(square.face.into(), x, y));
            if chance > 1.1 * weather.clouds * square.spot(DVec2::ZERO).cell_area() {
                continue;
            }
            let up = square.spot(dvec2(east, north) * 0.8).up_ecef();
            let base_m = surface_point_ecef_m(up, CLOUD_BASE_M + 500.0 * rise);
            // Far ones shrink away, so that none appears from nowhere.
            let far = (base_m - scene.eye_ecef_m).reject_from_normalized(up).length() / range_m;
            let radius_m = (380.0 + 700.0 * size * size) * (1.0 + 2.2 * weather.clouds.powi(3));
            let radius_m = radius_m * (5.0 - 5.0 * far).clamp(0.01, 1.0);
            let (one, other) = up.any_orthonormal_pair();
            let along = one * (6.3 * turn).cos() + other * (6.3 * turn).sin();
            let axes = DMat3::from_cols(along, along.cross(up), -up) * radius_m;
            let to_ecef = DAffine3::from_mat3_translation(axes, base_m);

            let eye = to_ecef.inverse().transform_point3(scene.eye_ecef_m);
            let outside = ((eye + DVec3::Z * 0.2) / dvec3(0.8, 0.38, 0.27)).length_squared();
            if outside < 1.0 {
                scene.outlook.visibility_m =
                    (60.0 + weather.visibility_m * outside.powi(24)) as f32;
            }
            if scene.sees(base_m, 1.2 * radius_m) {
                let radius_px = radius_m * scene.px_per_m(base_m.distance(scene.eye_ecef_m));
                let fine = radius_px > if scene.is_detailed() { 12.0 } else { 70.0 };
                scene.add(
                    LAYER_CLOUD,
                    &self.clouds[(kind * 7.99) as usize][usize::from(fine)],
                    to_ecef,
                );
            }
        }
    }
}

/// The triangles of a ball of radius 1: an icosahedron, with each face cut in four if it is `fine`.
fn ball(fine: bool) -> Vec<[Vec3; 3]> {
    let belt = |step: u32| {
        let height = if step.is_multiple_of(2) { 0.5 } else { -0.5 };
        glam::Vec2::from_angle(step as f32 * std::f32::consts::TAU / 10.0)
            .extend(height)
            .normalize()
    };
    let faces = (0..10).step_by(2).flat_map(|step| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|more| belt(step + more));
        [[a, c, Vec3::Z], [a, b, c], [b, d, c], [d, b, Vec3::NEG_Z]]
    });
    let quarter = |[a, b, c]: [Vec3; 3]| {
        let [ab, bc, ca] = [a + b, b + c, c + a].map(Vec3::normalize);
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
    };
    if fine {
        faces.flat_map(quarter).collect()
    } else {
        faces.map(|face| face.map(|way| way * 1.1)).collect()
    }
}

/// A heap of balls with a flat base.
fn cloud(seed: u64, fine: bool) -> Builder {
    let puff = |index: u64| {
        let [aside, size, rise, along, ..] =
            fractions(hash(7, seed, index)).map(|part| part as f32);
        let x = (index as f32 + 0.6 * along - 3.8) * 0.2;
        let radius = (0.2 + 0.3 * size * size) * (1.15 - x * x);
        (vec3(x, 0.6 * (aside - 0.5), -radius * (0.05 + 0.45 * rise)), radius)
    };
    let puffs: Vec<_> = (0..8).map(puff).collect();
    let mut mesh = Builder::default();
    for (index, &(centre, radius)) in puffs.iter().enumerate() {
        let others = puffs.iter().enumerate().filter(|(other, _)| *other != index);
        for corners in ball(fine) {
            let corners = corners.map(|way| centre + way * radius);
            let inside = |(_, &(centre, radius)): (_, &(Vec3, f32))| {
                corners.iter().all(|corner| corner.distance(centre) < 0.9 * radius)
            };
            if !others.clone().any(inside) {
                let squashed =
                    corners.map(|at| at.with_z(if at.z > 0.0 { 0.15 * at.z } else { 0.85 * at.z }));
                mesh.face(&squashed, paint([255; 3], MATERIAL_CLOUD));
            }
        }
    }
    mesh
}
