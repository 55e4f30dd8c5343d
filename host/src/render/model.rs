//! The looks of an aircraft or an object: its shape as meshes, and their motions.

mod gltf;
mod skin;
mod solids;

use std::f64::consts::TAU;

use anyhow::{Result, anyhow};
use glam::{DAffine3, DQuat, DVec3, Vec3, dvec3};
use hardpoint_engine::{Model as Aircraft, ValueId};
use hardpoint_plugin_api::abi::graphics::*;
use hardpoint_plugin_api::description::{Motion, Part, Shape, Solid};
use skin::Face;

use super::mesh::{Mesh, paint};
use super::scene::Scene;

/// Above this the eye sees a disc and not blades.
const BLUR_RPM: f64 = 400.0;
/// How far behind the eye the nose begins.
const SEAT_M: f64 = 0.6;
const MIRROR: DVec3 = dvec3(1.0, -1.0, 1.0);

/// The files of an aircraft's folder: paths within it, and contents.
type Files<'a> = [(&'a str, &'a [u8])];

#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Fixed,
    /// About a hub and an axis.
    Blades(DVec3, DVec3),
    Disc,
}

#[derive(Clone, Default, PartialEq)]
struct Habit {
    motion: Option<Motion>,
    role: Role,
    /// It is the nose, which is left out unless the pilot looks back.
    blocks_view: bool,
}

struct Piece {
    mesh: Mesh,
    habit: Habit,
    /// The place of its motion's value in [`Model::moved_by`].
    value: usize,
}

pub struct Model {
    pieces: Vec<Piece>,
    /// An aircraft at rest in one piece, to be seen from afar.
    whole: Option<Mesh>,
    /// The values that its parts follow. The first is the engine's speed.
    pub moved_by: Vec<ValueId>,
    /// Of the box around it, in body axes.
    pub centre_m: DVec3,
    pub radius_m: f64,
    /// An aircraft's furthest points to the left, to the right and aft, which carry its lights.
    extremes_m: Option<[DVec3; 3]>,
}

/// A model in the world.
pub struct Figure<'a> {
    pub body_to_ecef: DAffine3,
    /// With less than full alpha it is a ghost.
    pub tint: [u8; 4],
    /// Those of [`Model::moved_by`]. With none, an aircraft is drawn in one piece.
    pub values: Option<&'a [f64]>,
    /// The plane of the ground under it, for its shadow.
    pub ground: Option<[f32; 4]>,
    /// The eye is in it.
    pub from_inside: bool,
}

impl Model {
    /// With why its glTF file was left out, if it was.
    pub fn of_aircraft(aircraft: &Aircraft) -> (Self, Option<anyhow::Error>) {
        let (description, shape) = (&aircraft.description, &aircraft.description.shape);
        let (mut groups, error) = match read_gltf(aircraft) {
            Ok(groups) => (groups, None),
            Err(error) => (Vec::new(), Some(error)),
        };
        let plain = match groups.is_empty() && (shape.parts.is_empty() || error.is_some()) {
            true => solids::plain_aircraft(&description.contacts),
            false => Vec::new(),
        };
        let modelled = groups.len();
        shape
            .parts
            .iter()
            .chain(&plain)
            .for_each(|part| add_part(&mut groups, modelled, part, description.eye_m));
        (Model::new(groups, modelled, true), error)
    }

    /// None if it has no parts.
    pub fn of_object(shape: &Shape) -> Option<Self> {
        let mut groups = Vec::new();
        // With its eye far ahead, nothing blocks the view.
        shape.parts.iter().for_each(|part| add_part(&mut groups, 0, part, DVec3::INFINITY));
        (!groups.is_empty()).then(|| Model::new(groups, 0, false))
    }

    /// The first `modelled` groups are from a glTF file.
    fn new(groups: Vec<Group>, modelled: usize, is_aircraft: bool) -> Self {
        // An aircraft's flame and gear come and go. An object may be all of such parts.
        let lasting = groups.iter().filter(|group| {
            !is_aircraft || group.habit.motion.as_ref().is_none_or(|it| it.hidden_below.is_none())
        });
        let corners_m =
            lasting.clone().flat_map(|group| &group.faces).flat_map(|face| &face.corners_m);
        let furthest = |way: Vec3| {
            let along = |a: &&Vec3, b: &&Vec3| way.dot(**a).total_cmp(&way.dot(**b));
            corners_m.clone().max_by(along).map_or(DVec3::ZERO, |corner_m| corner_m.as_dvec3())
        };
        let reach = |sign: f32| {
            let [x, y, z] = Vec3::AXES.map(|axis| furthest(axis * sign));
            dvec3(x.x, y.y, z.z)
        };
        let (low_m, high_m) = (reach(-1.0), reach(1.0));
        let extremes_m = is_aircraft.then(|| [Vec3::NEG_Y, Vec3::Y, Vec3::NEG_X].map(furthest));
        let still = lasting.filter(|group| is_aircraft && group.habit.role == Role::Fixed);
        let whole = skin::over(still.flat_map(|group| &group.faces), 25.0).upload();
        let mut moved_by = vec![ValueId::named("engine/rpm")];
        let piece = |(index, Group { faces, habit }): (usize, Group)| {
            // A modeller's triangles are many and their edges mean little; a solid's are its lines.
            let crease_deg = if index < modelled { 25.0 } else { 2.0 };
            moved_by.extend(habit.motion.as_ref().map(|motion| ValueId::named(&motion.value)));
            Some(Piece {
                mesh: skin::over(&faces, crease_deg).upload()?,
                habit,
                value: moved_by.len() - 1,
            })
        };
        Model {
            pieces: groups.into_iter().enumerate().filter_map(piece).collect(),
            whole,
            moved_by,
            centre_m: low_m.midpoint(high_m),
            radius_m: (low_m.distance(high_m) / 2.0).max(0.05),
            extremes_m,
        }
    }

    pub fn add_to(&self, scene: &mut Scene, figure: &Figure) {
        let centre_ecef_m = figure.body_to_ecef.transform_point3(self.centre_m);
        if !scene.sees(centre_ecef_m, 1.5 * self.radius_m) && figure.ground.is_none() {
            return;
        }
        match (figure.values, &self.whole) {
            (Some(values), _) => self.add_pieces(scene, figure, values),
            (None, Some(whole)) => figure.add(scene, whole, DAffine3::IDENTITY, figure.tint),
            (None, None) => {}
        }
        if scene.darkness() > 0.0 && figure.tint[3] == 255 {
            let colours = [[255, 40, 30], [50, 255, 110], [255, 255, 255]];
            for (at_m, colour) in self.extremes_m.into_iter().flatten().zip(colours) {
                let at_ecef_m = figure.body_to_ecef.transform_point3(at_m);
                scene.lamp(at_ecef_m, 0.012 * self.radius_m as f32, colour, scene.darkness());
            }
        }
    }

    fn add_pieces(&self, scene: &mut Scene, figure: &Figure, values: &[f64]) {
        let rpm = values[0].abs().max(0.0);
        let sight_ecef = scene.local.to_ecef(Vec3::from(scene.outlook.forward).as_dvec3());
        let noseless = figure.from_inside && sight_ecef.dot(figure.body_to_ecef.x_axis) > -0.4;
        for piece in self.pieces.iter().filter(|piece| !(noseless && piece.habit.blocks_view)) {
            let motion = piece.habit.motion.as_ref();
            let Some(mut moved) =
                motion.map_or(Some(DAffine3::IDENTITY), |motion| pose(motion, values[piece.value]))
            else {
                continue;
            };
            let mut tint = figure.tint;
            match piece.habit.role {
                Role::Blades(hub_m, axis) => {
                    // A steady flicker: the true angle would jump about with every change of speed.
                    let turns =
                        f64::from(scene.outlook.time_s) * if rpm > 30.0 { 6.7 } else { 0.0 };
                    moved *= turn_about(hub_m, axis, TAU * turns + 0.6);
                    if rpm > BLUR_RPM {
                        tint[3] = 90;
                    }
                }
                Role::Disc if rpm > BLUR_RPM => tint[3] = 36,
                Role::Disc => continue,
                Role::Fixed => {}
            }
            figure.add(scene, &piece.mesh, moved, tint);
        }
    }
}

impl Figure<'_> {
    fn add(&self, scene: &mut Scene, mesh: &Mesh, moved: DAffine3, tint: [u8; 4]) {
        let layer = if tint[3] < 255 { LAYER_TRANSLUCENT } else { LAYER_OBJECT };
        let instance = scene.add(layer, mesh, self.body_to_ecef * moved);
        instance.placement.tint = tint;
        if let Some(plane) = self.ground.filter(|_| layer == LAYER_OBJECT) {
            (instance.placement.ground, instance.shadow) = (plane, 1);
        }
    }
}

fn turn_about(pivot_m: DVec3, axis: DVec3, angle_rad: f64) -> DAffine3 {
    let turn = DQuat::from_scaled_axis(axis.normalize_or_zero() * angle_rad);
    DAffine3::from_rotation_translation(turn, pivot_m - turn * pivot_m)
}

/// None while the part is hidden. A value that does not exist leaves it at rest.
fn pose(motion: &Motion, value: f64) -> Option<DAffine3> {
    let value = if value.is_finite() { value } else { motion.rest };
    let angle_rad = ((value - motion.rest) * motion.turn_deg).to_radians();
    let shown = motion.hidden_below.is_none_or(|limit| value > limit);
    shown.then(|| turn_about(motion.pivot_m, motion.axis, angle_rad))
}

/// Faces that move as one.
struct Group {
    faces: Vec<Face>,
    habit: Habit,
}

/// Reads an aircraft's glTF model as a picture would, with no device, and counts its faces.
pub fn model_faces(aircraft: &Aircraft) -> Result<usize> {
    Ok(read_gltf(aircraft)?.iter().map(|group| group.faces.len()).sum())
}

/// Empty if it names no model.
fn read_gltf(aircraft: &Aircraft) -> Result<Vec<Group>> {
    let shape = &aircraft.description.shape;
    let Some(name) = &shape.model else { return Ok(Vec::new()) };
    let files = aircraft.folder().into_iter().flat_map(|folder| &folder.files);
    let files: Vec<_> = files.map(|(name, content)| (name.as_str(), content.as_slice())).collect();
    let moving = shape.parts.iter().filter_map(|part| match &part.solid {
        Solid::Node(node) => Some((node.as_str(), part.motion.clone())),
        _ => None,
    });
    let (nodes, motions): (Vec<_>, Vec<_>) = moving.unzip();
    let faces = gltf::read(name, &files, &nodes).map_err(|error| anyhow!("{name}: {error:#}"))?;
    let groups = faces.into_iter().zip(motions.into_iter().chain([None]));
    Ok(groups
        .map(|(faces, motion)| Group { faces, habit: Habit { motion, ..Habit::default() } })
        .collect())
}

/// Joins it to a group that moves alike, other than the first `modelled`.
fn add_part(groups: &mut Vec<Group>, modelled: usize, part: &Part, eye_m: DVec3) {
    let central = !part.mirror && !matches!(part.solid, Solid::Wing { .. });
    let colour = paint(part.colour, if part.glows { MATERIAL_GLOW } else { MATERIAL_GLOSS });
    let mut solids = vec![(solids::faces(&part.solid), Role::Fixed)];
    if let Solid::Propeller { at_m, axis, radius_m, .. } = part.solid {
        solids[0].1 = Role::Blades(at_m, axis);
        solids.push((solids::disc(at_m, axis, radius_m), Role::Disc));
    }
    let mut add = |polygons: Vec<Vec<DVec3>>, motion: Option<Motion>, role| {
        let face = |corners_m: Vec<DVec3>| Face {
            corners_m: corners_m.iter().map(|c| c.as_vec3()).collect(),
            colour,
        };
        for face in polygons.into_iter().map(face) {
            let ahead = face.corners_m.iter().any(|at_m| f64::from(at_m.x) > eye_m.x - SEAT_M);
            let habit = Habit { motion: motion.clone(), role, blocks_view: central && ahead };
            match groups[modelled..].iter_mut().find(|group| group.habit == habit) {
                Some(group) => group.faces.push(face),
                None => groups.push(Group { faces: vec![face], habit }),
            }
        }
    };
    for (polygons, role) in solids {
        if part.mirror {
            let flipped =
                polygons.iter().map(|face| face.iter().rev().map(|c| c * MIRROR).collect());
            // A mirror reverses the sense of a turn.
            let motion = part.motion.clone().map(|motion| Motion {
                pivot_m: motion.pivot_m * MIRROR,
                axis: motion.axis * if motion.opposed { MIRROR } else { -MIRROR },
                ..motion
            });
            let role = match role {
                Role::Blades(hub_m, axis) => Role::Blades(hub_m * MIRROR, axis * MIRROR),
                other => other,
            };
            add(flipped.collect(), motion, role);
        }
        add(polygons, part.motion.clone(), role);
    }
}
