//! A shape's faces, sorted into groups that move and show as one.

use anyhow::{Context, Result, anyhow};
use glam::{DVec3, dvec3};
use hardpoint_engine::Model as Aircraft;
use hardpoint_plugin_api::abi::graphics::{MATERIAL_GLOSS, MATERIAL_GLOW};
use hardpoint_plugin_api::description::{Motion, Part, Solid};

use super::gltf::{self, Imported, Surface};
use super::skin::Face;
use super::solids;
use crate::render::mesh::paint;

/// How far behind the eye the nose begins.
const SEAT_M: f64 = 0.6;
const MIRROR: DVec3 = dvec3(1.0, -1.0, 1.0);

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Solid,
    Blades {
        hub_m: DVec3,
        axis: DVec3,
    },
    /// What blades sweep.
    Disc,
    /// From a glTF file.
    Modelled(Surface),
    /// The backs of a model's two-sided faces.
    Lining,
}

#[derive(Clone, PartialEq)]
pub struct Habit {
    pub motion: Option<Motion>,
    pub role: Role,
    /// It is left out of the pilot's view, unless that is backward.
    pub is_nose: bool,
}

impl Habit {
    /// As a flame or the gear does.
    pub fn comes_and_goes(&self) -> bool {
        self.motion.as_ref().is_some_and(|motion| motion.hidden_below.is_some())
    }
}

pub struct Group {
    pub faces: Vec<Face>,
    pub habit: Habit,
}

/// What is drawn of an aircraft's glTF file.
#[derive(Default)]
pub struct Modelled {
    pub groups: Vec<Group>,
    /// Its length, span and height.
    pub size_m: glam::Vec3,
    /// What will not look as its maker meant. Each names the file.
    pub warnings: Vec<String>,
}

/// Empty if it names no model.
pub fn of_gltf(aircraft: &Aircraft) -> Result<Modelled> {
    let shape = &aircraft.description.shape;
    let Some(name) = &shape.model else { return Ok(Modelled::default()) };
    let folder = aircraft.folder();
    let folder = folder.with_context(|| format!("{name}: only a folder of data has a model"))?;
    let moving = shape.parts.iter().filter_map(|part| match &part.solid {
        Solid::Node(node) => Some((node.as_str(), part.motion.clone())),
        _ => None,
    });
    let (nodes, motions): (Vec<_>, Vec<_>) = moving.unzip();
    let Imported { faces, size_m, warnings } =
        gltf::read(name, folder, &nodes).map_err(|error| anyhow!("{name}: {error:#}"))?;
    let groups = faces.into_iter().map(|((node, surface), faces)| {
        let motion = node.and_then(|node| motions[node].clone());
        Group { faces, habit: Habit { motion, role: Role::Modelled(surface), is_nose: false } }
    });
    let warnings = warnings.iter().map(|warning| format!("{name}: {warning}")).collect();
    Ok(Modelled { groups: groups.collect(), size_m, warnings })
}

/// Only a shape that has a pilot's eye has a nose.
pub fn of_parts<'a>(parts: impl IntoIterator<Item = &'a Part>, eye_m: Option<DVec3>) -> Vec<Group> {
    let mut groups = Vec::<Group>::new();
    for part in parts {
        let is_central = !part.mirror && !matches!(part.solid, Solid::Wing { .. });
        let colour = paint(part.colour, if part.glows { MATERIAL_GLOW } else { MATERIAL_GLOSS });
        for Copied { polygons, motion, role } in copies(part) {
            for polygon in polygons {
                let face =
                    Face { corners_m: polygon.iter().map(|c| c.as_vec3()).collect(), colour };
                let is_ahead = |eye_m: DVec3| {
                    face.corners_m.iter().any(|at_m| f64::from(at_m.x) > eye_m.x - SEAT_M)
                };
                let is_nose = is_central && eye_m.is_some_and(is_ahead);
                let habit = Habit { motion: motion.clone(), role, is_nose };
                match groups.iter_mut().find(|group| group.habit == habit) {
                    Some(group) => group.faces.push(face),
                    None => groups.push(Group { faces: vec![face], habit }),
                }
            }
        }
    }
    groups
}

/// A part's solid or its propeller's disc, on one side of the aircraft.
struct Copied {
    polygons: Vec<Vec<DVec3>>,
    motion: Option<Motion>,
    role: Role,
}

fn copies(part: &Part) -> impl Iterator<Item = Copied> {
    let copy = |polygons, role| Copied { polygons, motion: part.motion.clone(), role };
    let faces = solids::faces(&part.solid);
    let own = match part.solid {
        Solid::Propeller { at_m, axis, radius_m, .. } => vec![
            copy(faces, Role::Blades { hub_m: at_m, axis }),
            copy(solids::disc(at_m, axis, radius_m), Role::Disc),
        ],
        _ => vec![copy(faces, Role::Solid)],
    };
    own.into_iter().flat_map(|own| part.mirror.then(|| own.mirrored()).into_iter().chain([own]))
}

impl Copied {
    fn mirrored(&self) -> Self {
        let flipped = |face: &Vec<DVec3>| face.iter().rev().map(|at_m| at_m * MIRROR).collect();
        Copied {
            polygons: self.polygons.iter().map(flipped).collect(),
            // A mirror reverses the sense of a turn.
            motion: self.motion.clone().map(|motion| Motion {
                pivot_m: motion.pivot_m * MIRROR,
                axis: motion.axis * if motion.opposed { MIRROR } else { -MIRROR },
                ..motion
            }),
            role: match self.role {
                Role::Blades { hub_m, axis } => {
                    Role::Blades { hub_m: hub_m * MIRROR, axis: axis * MIRROR }
                }
                other => other,
            },
        }
    }
}
