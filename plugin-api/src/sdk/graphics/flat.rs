//! Smooth lines, lamps, smoke and fills, projected here and drawn in one batch.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec2, Vec3, vec2};

use super::{Line, Outlook, Sprite};
use crate::abi::display::{Fill, Stroke};
use crate::sdk::gpu::Format::{F32x2, F32x3, Unorm8x4};
use crate::sdk::gpu::{BLEND_OVER, PIPELINE_TEST_DEPTH, Recipe};

/// As in the prelude's `project`.
const NEAR_M: f32 = 0.2;

pub(super) const RECIPE: Recipe = Recipe {
    shader: include_str!("flat.wgsl"),
    entries: ["corner", "capsule"],
    vertex: &[F32x3, F32x2, F32x3, Unorm8x4],
    instance: &[],
    blend: BLEND_OVER,
    flags: PIPELINE_TEST_DEPTH,
};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Corner {
    clip: [f32; 3],
    offset_px: [f32; 2],
    /// As `flat.wgsl` describes it.
    shape: [f32; 3],
    colour: [u8; 4],
}

/// Things are drawn in the order that they are added. Those in the world are hidden by meshes.
#[derive(Default)]
pub struct Flat {
    pub(super) vertices: Vec<Corner>,
    pub(super) indices: Vec<u32>,
    camera: Mat3,
    centre_px: Vec2,
    focal_px: f32,
}

fn premultiplied([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let scale = |part: u8| (u16::from(part) * u16::from(alpha) / 255) as u8;
    [scale(red), scale(green), scale(blue), alpha]
}

impl Flat {
    pub(super) fn begin(&mut self, outlook: &Outlook) {
        self.vertices.clear();
        self.indices.clear();
        let axes = [outlook.right, outlook.down, outlook.forward];
        self.camera = Mat3::from_cols_array_2d(&axes).transpose();
        self.centre_px = vec2(outlook.width_px, outlook.height_px) / 2.0;
        self.focal_px = outlook.focal_px;
    }

    /// A pixel and a depth, for a point in the camera's axes. `nearer` is as in the prelude.
    fn project(&self, seen_m: Vec3, nearer: f32) -> Vec3 {
        let depth = (NEAR_M * nearer / seen_m.z).min(1.0);
        (self.centre_px + seen_m.truncate() * (self.focal_px / seen_m.z)).extend(depth)
    }

    fn corner(&mut self, at: Vec3, offset_px: Vec2, shape: [f32; 3], colour: [u8; 4]) {
        let clip = (at.truncate() / self.centre_px - 1.0) * vec2(1.0, -1.0);
        let clip = clip.extend(at.z).into();
        self.vertices.push(Corner { clip, offset_px: offset_px.into(), shape, colour });
    }

    fn capsule(&mut self, from: Vec3, to: Vec3, radius_px: f32, gain: f32, colour: [u8; 4]) {
        let (low, high) =
            (from.min(to).truncate() - radius_px, from.max(to).truncate() + radius_px);
        if !(high.cmpgt(Vec2::ZERO).all() && low.cmplt(2.0 * self.centre_px).all()) {
            return;
        }
        let half_px = (to - from).truncate().length() / 2.0;
        let along = (to - from).truncate().normalize_or(Vec2::X);
        let first = self.vertices.len() as u32;
        self.indices.extend([0, 1, 2, 2, 1, 3].map(|index| first + index));
        for (end, forward) in [(from, -1.0), (to, 1.0)] {
            for side in [-1.0, 1.0] {
                let at = end + (along.rotate(vec2(forward, side)) * radius_px).extend(0.0);
                let offset_px = vec2(forward * (half_px + radius_px), side * radius_px);
                self.corner(at, offset_px, [half_px, radius_px, gain], colour);
            }
        }
    }

    fn segment(&mut self, from: Vec3, to: Vec3, width_px: f32, mut colour: [u8; 4]) {
        // Under a pixel wide, a line gets fainter and no thinner.
        colour[3] = (f32::from(colour[3]) * width_px.min(1.0)) as u8;
        self.capsule(from, to, width_px.max(1.0) / 2.0 + 0.5, 1.0, premultiplied(colour));
    }

    /// A line of a display.
    pub fn stroke(&mut self, stroke: &Stroke) {
        let [from, to] = [stroke.from_px, stroke.to_px].map(|end| Vec2::from(end).extend(1.0));
        self.segment(from, to, stroke.width_px, stroke.colour);
    }

    /// A triangle of a display.
    pub fn fill(&mut self, fill: &Fill) {
        let first = self.vertices.len() as u32;
        self.indices.extend(first..first + 3);
        for (corner_px, colour) in fill.corners_px.into_iter().zip(fill.colours) {
            let at = Vec2::from(corner_px).extend(1.0);
            self.corner(at, Vec2::ZERO, [0.0, 1.0, 1.0], premultiplied(colour));
        }
    }

    /// One colour over the whole viewport.
    pub fn blank(&mut self, colour: [u8; 4]) {
        let [x, y] = (4.0 * self.centre_px).into();
        self.fill(&Fill { corners_px: [[0.0, 0.0], [x, 0.0], [0.0, y]], colours: [colour; 3] });
    }

    /// A line in the world. One that lies on a face is not hidden by it.
    pub fn line(&mut self, line: &Line) {
        let [from_m, to_m] = [line.from_m, line.to_m].map(|end| self.camera * Vec3::from(end));
        if from_m.z.max(to_m.z) <= NEAR_M {
            return;
        }
        let cut_m = from_m.lerp(to_m, (NEAR_M - from_m.z) / (to_m.z - from_m.z));
        let nearer = 1.0 + 4.0 / self.focal_px;
        let [from, to] = [from_m, to_m]
            .map(|end_m| self.project(if end_m.z < NEAR_M { cut_m } else { end_m }, nearer));
        self.segment(from, to, line.width_px, line.colour);
    }

    /// Its pixel and depth, and its radius in pixels.
    fn ball(&self, sprite: &Sprite, nearer: f32) -> Option<(Vec3, f32)> {
        let seen_m = self.camera * Vec3::from(sprite.at_m);
        (seen_m.z > NEAR_M + sprite.radius_m)
            .then(|| (self.project(seen_m, nearer), sprite.radius_m * self.focal_px / seen_m.z))
    }

    /// A light, whose glare is at least `least_px` in radius.
    pub fn lamp(&mut self, lamp: &Sprite, least_px: f32) {
        if let Some((at, radius_px)) = self.ball(lamp, 1.03) {
            let radius_px = least_px + 2.0 * radius_px.min(0.05 * self.focal_px);
            self.capsule(at, at, radius_px, -1.25 / radius_px, premultiplied(lamp.colour));
        }
    }

    /// A puff of smoke.
    pub fn puff(&mut self, puff: &Sprite) {
        if let Some((at, radius_px)) = self.ball(puff, 1.0) {
            self.capsule(at, at, radius_px, 1.3 / radius_px, premultiplied(puff.colour));
        }
    }
}
