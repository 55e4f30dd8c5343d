//! Buildings and trees as triangles.

use glam::{Affine3A, DVec2, DVec3, Vec2, Vec3, dvec2, vec2, vec3};
use hardpoint_flight::earth::surface_point_ecef_m;
use hardpoint_plugin_api::abi::graphics::{MATERIAL_GLOSS, MATERIAL_MATT, MATERIAL_WINDOWS};
use hardpoint_scenery::noise::{fractions, hash};
use hardpoint_scenery::{Airfield, Building, BuildingKind, LOT_CELLS, Scenery};

use super::{Group, Square};
use crate::render::mesh::{Builder, Paint, paint};

/// Walls run on this far under ground, for slopes and for coarse terrain.
const CELLAR_M: f32 = 4.0;
const WALLS: [[u8; 3]; 6] = [
    [240, 234, 220],
    [232, 214, 180],
    [246, 243, 236],
    [222, 186, 156],
    [208, 216, 222],
    [238, 220, 160],
];
const ROOFS: [[u8; 3]; 5] =
    [[186, 88, 58], [166, 74, 54], [202, 112, 72], [92, 98, 112], [142, 70, 56]];
const FACADES: [[u8; 3]; 4] = [[226, 222, 212], [176, 196, 212], [214, 192, 166], [190, 140, 118]];

impl Group {
    fn around(origin_ecef_m: DVec3) -> Self {
        Group { origin_ecef_m, ..Group::default() }
    }

    fn on(scenery: &Scenery, square: Square) -> Self {
        let up_ecef = square.spot(DVec2::splat(0.5)).up_ecef();
        Group::around(surface_point_ecef_m(up_ecef, scenery.sample(up_ecef).0.elevation_m))
    }

    /// Faces now stand on this foot.
    fn stand(&mut self, foot_ecef_m: DVec3, forward_ecef: DVec3, up_ecef: DVec3) {
        let foot_m = foot_ecef_m - self.origin_ecef_m;
        // With room for the thing and its shadow.
        self.radius_m = self.radius_m.max(foot_m.length() + 80.0);
        let [x, y, z, at] =
            [forward_ecef, forward_ecef.cross(up_ecef), -up_ecef, foot_m].map(|v| v.as_vec3a());
        self.mesh.frame = Affine3A::from_cols(x, y, z, at);
    }

    fn add_building(&mut self, building: &Building) {
        self.stand(building.foot_ecef_m, building.forward_ecef, building.up_ecef);
        let size_m = building.size_m.as_vec3();
        let (half_m, height_m) = (size_m.truncate() / 2.0, size_m.z);
        let pick = |from: &[[u8; 3]], shift: u32| {
            from[(building.variety.rotate_right(shift) % 251) as usize % from.len()]
        };
        let mesh = &mut self.mesh;
        match building.kind {
            BuildingKind::House => {
                let walls = paint(pick(&WALLS, 56), MATERIAL_WINDOWS);
                pitched(
                    mesh,
                    size_m,
                    0.7 * half_m.y,
                    walls,
                    paint(pick(&ROOFS, 44), MATERIAL_MATT),
                );
            }
            BuildingKind::Hangar => {
                let roof = paint(pick(&[[70, 104, 148], [168, 62, 52]], 0), MATERIAL_MATT);
                pitched(mesh, size_m, 3.5, paint([214, 218, 222], MATERIAL_MATT), roof);
            }
            BuildingKind::Block => {
                let facade = paint(pick(&FACADES, 56), MATERIAL_WINDOWS);
                walls(mesh, [half_m; 2], [-CELLAR_M, height_m], facade);
                mesh.face(&ring(half_m, height_m), paint([128, 128, 132], MATERIAL_MATT));
            }
            BuildingKind::Tower => {
                let (white, floor_m) = (paint([240, 238, 230], MATERIAL_MATT), height_m - 4.5);
                let (shaft_m, sill_m) = (half_m * 0.6, half_m * 0.85);
                walls(mesh, [half_m * 0.8, shaft_m], [-CELLAR_M, floor_m - 2.0], white);
                walls(
                    mesh,
                    [shaft_m, sill_m],
                    [floor_m - 2.0, floor_m],
                    paint([200, 60, 48], MATERIAL_MATT),
                );
                walls(
                    mesh,
                    [sill_m, half_m],
                    [floor_m, height_m - 0.8],
                    paint([40, 92, 112], MATERIAL_GLOSS),
                );
                walls(mesh, [half_m; 2], [height_m - 0.8, height_m], white);
                mesh.face(&ring(half_m, height_m), white);
            }
        }
    }
}

/// A level rectangle, anticlockwise from above.
fn ring(half_m: Vec2, height_m: f32) -> [Vec3; 4] {
    [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
        .map(|way| (half_m * Vec2::from(way)).extend(-height_m))
}

/// Both pairs give the bottom and then the top.
fn walls(mesh: &mut Builder, halves_m: [Vec2; 2], heights_m: [f32; 2], colour: Paint) {
    let [low, high] = [0, 1].map(|end| ring(halves_m[end], heights_m[end]));
    let storeys = (heights_m[1] / 3.2).round().max(1.0) / heights_m[1];
    for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        // Each wall starts its count elsewhere, so that other windows are lit.
        let first = (mesh.vertices.len() % 199) as f32;
        let last = first + (low[this].distance(low[next]) / 3.6).round();
        let pattern = [vec2(first, heights_m[0] * storeys), vec2(last, heights_m[1] * storeys)];
        mesh.wall(&[low[this], low[next], high[next], high[this]], colour, pattern);
    }
}

fn pitched(mesh: &mut Builder, size_m: Vec3, rise_m: f32, wall: Paint, roof: Paint) {
    let half_m = size_m.truncate() / 2.0;
    walls(mesh, [half_m; 2], [-CELLAR_M, size_m.z - rise_m], wall);
    let eaves = ring(half_m, size_m.z - rise_m);
    let [front, back] = [half_m.x, -half_m.x].map(|x| vec3(x, 0.0, -size_m.z));
    mesh.face(&[eaves[0], eaves[1], front], wall);
    mesh.face(&[eaves[2], eaves[3], back], wall);
    mesh.face(&[eaves[1], eaves[2], back, front], roof);
    mesh.face(&[eaves[3], eaves[0], front, back], roof);
}

pub fn buildings(scenery: &Scenery, square: Square) -> Group {
    let mut group = Group::on(scenery, square);
    let ([left, low], lots) =
        (square.corner.map(|cell| cell / LOT_CELLS), square.cells / LOT_CELLS);
    let lots = (left..left + lots).flat_map(|x| (low..low + lots).map(move |y| [x, y]));
    let mut buildings: Vec<_> =
        lots.filter_map(|lot| scenery.building_on(square.face, lot)).collect();
    buildings.sort_by(|a, b| b.size_m.z.total_cmp(&a.size_m.z));
    for building in buildings {
        group.add_building(&building);
        group.ends.push(group.mesh.indices.len() as u32);
        let kerb_m = building.up_ecef.cross(building.forward_ecef) * 21.0 + building.up_ecef * 6.0;
        group.street_lamps_ecef_m.push(building.foot_ecef_m + kerb_m);
    }
    group
}

pub fn terminal(airfield: &Airfield) -> Group {
    let mut group = Group::around(airfield.runways[0].glide_path_ecef_m);
    for building in &airfield.buildings {
        group.add_building(building);
        group
            .street_lamps_ecef_m
            .push(building.foot_ecef_m + building.up_ecef * (building.size_m.z + 1.0));
    }
    group
}

pub fn trees(scenery: &Scenery, square: Square) -> Group {
    let mut group = Group::on(scenery, square);
    let seed = |x: u32, y: u32| {
        hash(square.face.into(), (square.corner[0] + x).into(), (square.corner[1] + y).into())
    };
    let cells = (0..square.cells).flat_map(|x| (0..square.cells).map(move |y| (x, y)));
    let mut seeds: Vec<_> = cells.map(|(x, y)| (fractions(seed(x, y)), x, y)).collect();
    seeds.sort_by(|a, b| b.0[0].total_cmp(&a.0[0]));
    for ([size, right, up, shade, kind, turn, lone, _], x, y) in seeds {
        let spot =
            square.spot(dvec2(f64::from(x) + right, f64::from(y) + up) / f64::from(square.cells));
        let up_ecef = spot.up_ecef();
        let (relief, cover) = scenery.sample(up_ecef);
        let in_the_open = cover.farm > 0.0 && lone < if cover.town > -0.1 { 0.1 } else { 0.006 };
        if cover.forest < 0.01 && !in_the_open {
            continue;
        }
        let ground = scenery.ground(up_ecef);
        if ground.normal_ecef.dot(up_ecef) < 0.8 {
            continue;
        }
        let (one, other) = up_ecef.any_orthonormal_pair();
        let turn = DVec2::from_angle(6.0 * turn);
        group.stand(
            surface_point_ecef_m(up_ecef, ground.elevation_m),
            one * turn.x + other * turn.y,
            up_ecef,
        );
        let conifer = !in_the_open && kind < 0.45 + relief.elevation_m / 500.0;
        let green = if conifer { vec3(44.0, 92.0, 60.0) } else { vec3(84.0, 126.0, 56.0) };
        let green = (green * (0.82 + 0.36 * shade as f32)).to_array().map(|part| part as u8);
        let scale = (0.7 + 0.5 * size as f32) * if in_the_open { 0.75 } else { 1.0 };
        tree(&mut group.mesh, conifer, scale, paint(green, MATERIAL_MATT));
        group.ends.push(group.mesh.indices.len() as u32);
    }
    group
}

fn tree(mesh: &mut Builder, conifer: bool, scale: f32, colour: Paint) {
    let (radius_m, waist_m, top_m) = if conifer { (5.6, -1.0, 23.0) } else { (6.2, 7.0, 16.0) };
    let waist = ring(Vec2::splat(radius_m * scale), waist_m * scale);
    for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        mesh.face(&[waist[this], waist[next], Vec3::NEG_Z * top_m * scale], colour);
        if !conifer {
            mesh.face(&[waist[next], waist[this], Vec3::Z * 2.0], colour);
        }
    }
}
