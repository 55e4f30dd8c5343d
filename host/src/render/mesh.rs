//! Triangles: building them on any thread, and handing them to the GPU.

use glam::{Affine3A, Vec2, Vec3, vec2};
use hardpoint_plugin_api::abi::graphics::{Line, Vertex};
use wgpu::BufferUsages;

use super::service::Shared;

/// The [`Vertex::outline`]s of the corners of a face that has all its sides drawn.
const TRIANGLE: [[u8; 4]; 3] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]];
const QUAD: [[u8; 4]; 4] = [[0, 0, 255, 255], [255, 0, 0, 255], [255, 255, 0, 0], [0, 255, 255, 0]];

/// Red, green, blue and a material.
pub type Paint = [u8; 4];

pub fn paint([red, green, blue]: [u8; 3], material: u8) -> Paint {
    [red, green, blue, material]
}

/// As signed bytes.
pub fn packed(direction: Vec3, last: f32) -> [i8; 4] {
    direction.extend(last).to_array().map(|part| (part.clamp(-1.0, 1.0) * 127.0) as i8)
}

pub fn edge(from_m: Vec3, to_m: Vec3, [red, green, blue, _]: Paint) -> Line {
    Line {
        from_m: from_m.into(),
        to_m: to_m.into(),
        width_px: 1.0,
        colour: [red, green, blue, 255],
    }
}

#[derive(Default)]
pub struct Builder {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub edges: Vec<Line>,
    /// From the axes of the faces being added, whose z is down from the ground, to the mesh's.
    pub frame: Affine3A,
}

impl Builder {
    /// A triangle or a quadrilateral, anticlockwise from outside.
    pub fn face(&mut self, corners_m: &[Vec3], colour: Paint) {
        self.wall(corners_m, colour, [Vec2::ZERO; 2]);
    }

    /// A face with a pattern, which runs from its first corner to its third.
    pub fn wall(&mut self, corners_m: &[Vec3], colour: Paint, [from, to]: [Vec2; 2]) {
        let outlines: &[_] = if corners_m.len() == 3 { &TRIANGLE } else { &QUAD };
        let patterns = [from, vec2(to.x, from.y), to, vec2(from.x, to.y)];
        let normal = (corners_m[1] - corners_m[0]).cross(corners_m[2] - corners_m[0]);
        let normal = packed(self.frame.transform_vector3(normal).normalize_or_zero(), 0.0);
        self.fan(corners_m.len());
        for ((&corner_m, &outline), pattern) in corners_m.iter().zip(outlines).zip(patterns) {
            let (at_m, pattern) = (self.frame.transform_point3(corner_m).into(), pattern.into());
            self.vertices.push(Vertex {
                at_m,
                normal,
                colour,
                outline,
                height_m: -corner_m.z,
                pattern,
            });
        }
    }

    /// Joins the next `corners` vertices into a convex face.
    pub fn fan(&mut self, corners: usize) {
        let first = self.vertices.len() as u32;
        self.indices
            .extend((2..corners as u32).flat_map(|last| [first, first + last - 1, first + last]));
    }

    /// For a mesh whose faces are all triangles.
    pub fn outline_triangles(&mut self) {
        for (vertex, &outline) in self.vertices.iter_mut().zip(TRIANGLE.iter().cycle()) {
            vertex.outline = outline;
        }
    }

    pub fn append(&mut self, other: &Builder) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(&other.vertices);
        self.indices.extend(other.indices.iter().map(|index| first + index));
        self.edges.extend(&other.edges);
    }

    /// The backs of its faces, with no edges.
    pub fn inside_out(&self) -> Builder {
        let turned =
            |vertex: &Vertex| Vertex { normal: vertex.normal.map(|part| -part), ..*vertex };
        Builder {
            vertices: self.vertices.iter().map(turned).collect(),
            indices: self.indices.iter().rev().copied().collect(),
            ..Builder::default()
        }
    }

    /// None if it is empty.
    pub fn upload(self) -> Option<Mesh> {
        (!self.indices.is_empty()).then(|| Mesh {
            vertices: Shared::new(bytemuck::cast_slice(&self.vertices), BufferUsages::VERTEX),
            indices: Indices::new(&self.indices),
            edges: self.edges,
        })
    }
}

pub struct Indices {
    pub buffer: Shared,
    pub count: u32,
}

impl Indices {
    pub fn new(indices: &[u32]) -> Self {
        let buffer = Shared::new(bytemuck::cast_slice(indices), BufferUsages::INDEX);
        Indices { buffer, count: indices.len() as u32 }
    }
}

pub struct Mesh {
    pub vertices: Shared,
    pub indices: Indices,
    pub edges: Vec<Line>,
}
