//! What the objects look like. x is forward, y right and z down, in metres.

mod buildings;
mod flying;
mod ground;

use std::f64::consts::TAU;

pub use buildings::*;
pub use flying::*;
pub use ground::*;
use hardpoint_plugin_api::prelude::*;

type Paint = [u8; 3];

const WHITE: Paint = [236, 236, 230];
const RED: Paint = [214, 48, 36];
const ORANGE: Paint = [250, 130, 30];
const OLIVE: Paint = [88, 98, 60];
const DARK: Paint = [36, 38, 42];
const GLASS: Paint = [52, 84, 110];

/// A shape that is being put together.
#[derive(Default)]
struct Looks {
    parts: Vec<Part>,
    /// Of the parts to come.
    motion: Option<Motion>,
}

impl Looks {
    fn add(&mut self, paint: Paint, solid: Solid) -> &mut Self {
        self.parts.push(Part { motion: self.motion.clone(), ..Part::new(solid, paint) });
        self
    }

    /// Gives the last part its mirror image.
    fn mirror(&mut self) -> &mut Self {
        self.parts.last_mut().into_iter().for_each(|part| part.mirror = true);
        self
    }

    /// The parts to come show only while a value is 1.
    fn only_while(&mut self, value: &str) -> &mut Self {
        let hinge = Motion::hinge(value, Vec3::ZERO, Vec3::X, 0.0);
        self.motion = Some(Motion { hidden_below: Some(0.5), ..hinge });
        self
    }

    /// One flat convex face.
    fn face(&mut self, paint: Paint, corners_m: &[Vec3]) -> &mut Self {
        let faces = vec![(0..corners_m.len() as u32).collect()];
        self.add(paint, Solid::Mesh { points_m: corners_m.into(), faces })
    }

    /// Walls between two rings of equally many corners, in paints that take turns.
    fn band(&mut self, paints: &[Paint], from_m: &[Vec3], to_m: &[Vec3]) -> &mut Self {
        for (this, paint) in (0..from_m.len()).zip(paints.iter().cycle()) {
            let next = (this + 1) % from_m.len();
            let mut corners_m = vec![from_m[this], from_m[next], to_m[next], to_m[this]];
            corners_m.dedup();
            self.face(*paint, &corners_m);
        }
        self
    }

    /// The same, closed at both ends.
    fn prism(&mut self, paint: Paint, from_m: &[Vec3], to_m: &[Vec3]) -> &mut Self {
        self.band(&[paint], from_m, to_m).face(paint, from_m).face(paint, to_m)
    }

    /// A side view of points `[x, height]`, given a width from one y to another.
    fn slab(&mut self, paint: Paint, outline_m: &[[f64; 2]], y_m: [f64; 2]) -> &mut Self {
        let side = |y| outline_m.iter().map(|&[x, up]| vec3(x, y, -up)).collect::<Vec<_>>();
        self.prism(paint, &side(y_m[0]), &side(y_m[1]))
    }

    /// An upright block, from and to each of x, y and height.
    fn block(&mut self, paint: Paint, x: [f64; 2], y: [f64; 2], up: [f64; 2]) -> &mut Self {
        self.slab(paint, &[[x[0], up[0]], [x[1], up[0]], [x[1], up[1]], [x[0], up[1]]], y)
    }

    /// A round body along x, from `[x, diameter]` to `[x, diameter]`.
    fn turned(&mut self, paint: Paint, profile_m: &[[f64; 2]]) -> &mut Self {
        let sections_m = profile_m.iter().map(|&[x, across]| [x, 0.0, across, across]).collect();
        self.add(paint, Solid::Body { sections_m, y_m: 0.0 })
    }

    fn rod(&mut self, paint: Paint, from_m: Vec3, to_m: Vec3, radius_m: f64) -> &mut Self {
        self.add(paint, Solid::Strut { from_m, to_m, radius_m })
    }

    fn done(&mut self) -> Shape {
        Shape { model: None, parts: std::mem::take(&mut self.parts) }
    }
}

/// A level polygon about the upright axis. With four corners its sides face along x and y.
fn ring(corners: u32, radius_m: f64, up_m: f64) -> Vec<Vec3> {
    let angle_rad = |corner| TAU * (f64::from(corner) + 0.5) / f64::from(corners);
    (0..corners).map(|it| (Point::from_angle(angle_rad(it)) * radius_m).extend(-up_m)).collect()
}
