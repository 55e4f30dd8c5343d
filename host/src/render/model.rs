//! The looks of an aircraft or an object: its shape as meshes, and their motions.

mod gltf;
mod groups;
mod skin;
mod solids;

use std::f64::consts::TAU;

use anyhow::Result;
use glam::{DAffine3, DQuat, DVec3, Vec3, dvec3};
use gltf::Surface;
use groups::{Group, Habit, Modelled, Role};
use hardpoint_engine::{Model as Aircraft, ValueId};
use hardpoint_plugin_api::abi::graphics::{LAYER_OBJECT, LAYER_TRANSLUCENT};
use hardpoint_plugin_api::description::{Motion, Shape};

use super::mesh::{Builder, Mesh};
use super::scene::Scene;

/// Below this a propeller stands still.
const TURNING_RPM: f64 = 30.0;
/// Above this the eye sees a disc and not blades.
const BLUR_RPM: f64 = 400.0;
/// Blades flicker steadily: their true angle would jump about with every change of speed.
const FLICKER_HZ: f64 = 6.7;
const BLURRED_ALPHA: u8 = 90;
const DISC_ALPHA: u8 = 36;
const GLASS_ALPHA: u8 = 110;
/// Where a solid's faces meet at more than this, it has a line.
const SOLID_CREASE_DEG: f32 = 2.0;
/// The same from afar, and for a modeller's triangles, which are many and mean little.
const COARSE_CREASE_DEG: f32 = 25.0;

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
    /// With an event's kind and detail for each thing that is amiss with its glTF file.
    pub fn of_aircraft(aircraft: &Aircraft) -> (Self, Vec<(&'static str, String)>) {
        let (description, shape) = (&aircraft.description, &aircraft.description.shape);
        let (mut groups, events) = match groups::of_gltf(aircraft) {
            Ok(Modelled { groups, warnings, .. }) => {
                (groups, warnings.into_iter().map(|warning| ("model-warning", warning)).collect())
            }
            Err(error) => {
                (vec![], vec![("model-rejected", format!("{error:#}; a plain aircraft stands in"))])
            }
        };
        let plain = match groups.is_empty() && (shape.parts.is_empty() || shape.model.is_some()) {
            true => solids::plain_aircraft(&description.contacts),
            false => Vec::new(),
        };
        groups.extend(groups::of_parts(shape.parts.iter().chain(&plain), Some(description.eye_m)));

        let lasting = || groups.iter().filter(|group| !group.habit.comes_and_goes());
        let mut model = Model::around(lasting());
        let ways = [Vec3::NEG_Y, Vec3::Y, Vec3::NEG_X];
        model.extremes_m = Some(ways.map(|way| furthest_m(lasting(), way)));
        let solids = lasting().filter(|group| group.habit.role == Role::Solid);
        let mut whole = skin::over(solids.flat_map(|group| &group.faces), COARSE_CREASE_DEG);
        for (mesh, habit) in groups.into_iter().flat_map(meshes) {
            if matches!(habit.role, Role::Modelled(_) | Role::Lining) && !habit.comes_and_goes() {
                whole.append(&mesh);
            }
            model.add_piece(mesh, habit);
        }
        (Model { whole: whole.upload(), ..model }, events)
    }

    /// None if it has no parts.
    pub fn of_object(shape: &Shape) -> Option<Self> {
        let groups = Some(groups::of_parts(&shape.parts, None)).filter(|it| !it.is_empty())?;
        let mut model = Model::around(groups.iter());
        groups.into_iter().flat_map(meshes).for_each(|(mesh, habit)| model.add_piece(mesh, habit));
        Some(model)
    }

    /// Of their size, and with no pieces yet.
    fn around<'a>(groups: impl Iterator<Item = &'a Group> + Clone) -> Self {
        let [low_m, high_m] = [-1.0, 1.0].map(|sign| {
            let [x, y, z] = Vec3::AXES.map(|axis| furthest_m(groups.clone(), axis * sign));
            dvec3(x.x, y.y, z.z)
        });
        Model {
            pieces: Vec::new(),
            whole: None,
            moved_by: vec![ValueId::named("engine/rpm")],
            centre_m: low_m.midpoint(high_m),
            radius_m: (low_m.distance(high_m) / 2.0).max(0.05),
            extremes_m: None,
        }
    }

    fn add_piece(&mut self, mesh: Builder, habit: Habit) {
        self.moved_by.extend(habit.motion.as_ref().map(|motion| ValueId::named(&motion.value)));
        let value = self.moved_by.len() - 1;
        self.pieces.extend(mesh.upload().map(|mesh| Piece { mesh, habit, value }));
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
        let rpm = values[0].abs();
        let sight_ecef = scene.local.to_ecef(Vec3::from(scene.outlook.forward).as_dvec3());
        let noseless = figure.from_inside && sight_ecef.dot(figure.body_to_ecef.x_axis) > -0.4;
        for piece in self.pieces.iter().filter(|piece| !(noseless && piece.habit.is_nose)) {
            let motion = piece.habit.motion.as_ref();
            let Some(mut moved) =
                motion.map_or(Some(DAffine3::IDENTITY), |motion| pose(motion, values[piece.value]))
            else {
                continue;
            };
            let mut tint = figure.tint;
            match piece.habit.role {
                Role::Blades { hub_m, axis } => {
                    let turns_per_s = if rpm > TURNING_RPM { FLICKER_HZ } else { 0.0 };
                    let turns = f64::from(scene.outlook.time_s) * turns_per_s;
                    moved *= turn_about(hub_m, axis, TAU * turns + 0.6);
                    if rpm > BLUR_RPM {
                        tint[3] = BLURRED_ALPHA;
                    }
                }
                Role::Disc if rpm > BLUR_RPM => tint[3] = DISC_ALPHA,
                Role::Disc => continue,
                // Exporters make faces two-sided unasked, which would wall the pilot in.
                Role::Lining | Role::Modelled(Surface::Glass) if figure.from_inside => continue,
                Role::Modelled(Surface::Glass) => tint[3] = GLASS_ALPHA,
                Role::Solid | Role::Modelled(_) | Role::Lining => {}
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

/// The corner that lies furthest that way.
fn furthest_m<'a>(groups: impl Iterator<Item = &'a Group>, way: Vec3) -> DVec3 {
    let corners_m = groups.flat_map(|group| &group.faces).flat_map(|face| &face.corners_m);
    let furthest_m = corners_m.max_by(|a, b| way.dot(**a).total_cmp(&way.dot(**b)));
    furthest_m.map_or(DVec3::ZERO, |corner_m| corner_m.as_dvec3())
}

/// A group's own, and its lining if it has one.
fn meshes(Group { faces, habit }: Group) -> impl Iterator<Item = (Builder, Habit)> {
    let is_modelled = matches!(habit.role, Role::Modelled(_));
    let crease_deg = if is_modelled { COARSE_CREASE_DEG } else { SOLID_CREASE_DEG };
    let mut mesh = skin::over(&faces, crease_deg);
    if is_modelled {
        // A smooth model has no creases, and in vector lines would not show.
        mesh.outline_triangles();
    }
    let lining = (habit.role == Role::Modelled(Surface::TwoSided))
        .then(|| (mesh.inside_out(), Habit { role: Role::Lining, ..habit.clone() }));
    [(mesh, habit)].into_iter().chain(lining)
}

/// Reads an aircraft's glTF model as a picture would, with no device, and says what it found.
pub fn model_summary(aircraft: &Aircraft) -> Result<String> {
    let Modelled { groups, size_m, warnings } = groups::of_gltf(aircraft)?;
    let triangles: usize = groups.iter().map(|group| group.faces.len()).sum();
    let found = match size_m.to_array() {
        _ if triangles == 0 => "no model".into(),
        [length_m, span_m, height_m] => format!(
            "a model of {triangles} triangles, {span_m:.1} m wide, {length_m:.1} m long and \
             {height_m:.1} m high"
        ),
    };
    Ok([vec![found], warnings].concat().join("; "))
}
