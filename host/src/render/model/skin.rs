//! From loose faces to a mesh: smooth where they meet gently, with lines where they crease.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;
use hardpoint_plugin_api::abi::graphics::{Line, Vertex};

use crate::render::mesh::{Builder, Paint, edge, packed};

/// Faces that meet at less than this are shaded as one curve.
const SMOOTH_DEG: f32 = 38.0;
/// Only the longest edges of a dense model are kept.
const MOST_EDGES: usize = 6000;
/// Bounds the work at a corner where very many faces meet.
const MOST_NEIGHBOURS: usize = 24;

/// Convex, and anticlockwise from outside.
pub struct Face {
    pub corners_m: Vec<Vec3>,
    pub colour: Paint,
}

impl Face {
    fn sides(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.corners_m.iter().copied().zip(self.corners_m.iter().copied().cycle().skip(1))
    }

    fn normal(&self) -> Option<Vec3> {
        let first_m = *self.corners_m.first()?;
        self.sides()
            .map(|(from, to)| (from - first_m).cross(to - first_m))
            .sum::<Vec3>()
            .try_normalize()
    }
}

/// Equal for corners within a tenth of a millimetre.
fn weld(corner_m: Vec3) -> [i32; 3] {
    (corner_m * 1e4).round().to_array().map(|part| part as i32)
}

pub fn over<'a>(faces: impl IntoIterator<Item = &'a Face>, crease_deg: f32) -> Builder {
    let faces: Vec<_> = faces.into_iter().filter_map(|face| Some((face, face.normal()?))).collect();
    let mut normals_at = HashMap::<_, Vec<Vec3>>::new();
    let mut sides = BTreeMap::new();
    for &(face, normal) in &faces {
        for (from_m, to_m) in face.sides().filter(|&(from_m, to_m)| weld(from_m) != weld(to_m)) {
            normals_at.entry(weld(from_m)).or_default().push(normal);
            let key = (weld(from_m).min(weld(to_m)), weld(from_m).max(weld(to_m)));
            sides
                .entry(key)
                .and_modify(|(_, first, bend): &mut (_, Vec3, f32)| {
                    *bend = first.angle_between(normal)
                })
                .or_insert((edge(from_m, to_m, face.colour), normal, f32::INFINITY));
        }
    }
    let mut mesh = Builder::default();
    for &(face, normal) in &faces {
        mesh.fan(face.corners_m.len());
        mesh.vertices.extend(face.corners_m.iter().map(|&corner_m| {
            let neighbours =
                normals_at.get(&weld(corner_m)).into_iter().flatten().take(MOST_NEIGHBOURS);
            let gentle =
                neighbours.filter(|other| other.dot(normal) > SMOOTH_DEG.to_radians().cos());
            Vertex {
                at_m: corner_m.into(),
                normal: packed(gentle.sum::<Vec3>().normalize_or(normal), 0.0),
                colour: face.colour,
                outline: [255; 4],
                ..Vertex::default()
            }
        }));
    }
    let creases = sides.into_values().filter(|(.., bend)| *bend > crease_deg.to_radians());
    let drawn = |(mut line, _, bend): (Line, Vec3, f32)| {
        line.colour[3] = if bend > SMOOTH_DEG.to_radians() { 255 } else { 100 };
        line
    };
    mesh.edges = creases.map(drawn).collect();
    mesh.edges.sort_by_key(|line| !Vec3::from(line.from_m).distance(line.to_m.into()).to_bits());
    mesh.edges.truncate(MOST_EDGES);
    mesh
}
