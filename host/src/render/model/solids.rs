//! The faces of each kind of solid.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, dvec3};
use hardpoint_plugin_api::description::{Contact, ContactKind, Motion, Part, Solid};

/// Its corners, anticlockwise from outside.
type Polygon = Vec<DVec3>;

/// Around a wing from its leading edge: a fraction of the chord, and of half the thickness.
const AEROFOIL: [(f64, f64); 8] = [
    (0.0, 0.0),
    (0.07, 0.7),
    (0.32, 1.1),
    (0.66, 0.75),
    (1.0, 0.0),
    (0.66, -0.5),
    (0.32, -0.9),
    (0.07, -0.6),
];

pub fn faces(solid: &Solid) -> Vec<Polygon> {
    match *solid {
        Solid::Body { ref sections_m, y_m } => {
            loft(sections_m.iter().map(|&[x, z, width, height]| {
                oval(dvec3(x, y_m, z), DVec3::Y * width / 2.0, DVec3::Z * height / 2.0, 12)
            }))
        }
        Solid::Wing { root_m, tip_m, chords_m, thickness } => {
            let upward = DVec3::X.cross(tip_m - root_m).normalize_or(DVec3::NEG_Z);
            let upward = if upward.z > 0.0 { -upward } else { upward };
            loft([root_m, tip_m].into_iter().zip(chords_m).map(|(nose_m, chord_m)| {
                let point =
                    |(aft, up)| nose_m + (upward * up * thickness / 2.0 - DVec3::X * aft) * chord_m;
                AEROFOIL.map(point).into()
            }))
        }
        Solid::Strut { from_m, to_m, radius_m } => {
            let (one, other) = (to_m - from_m).normalize_or(DVec3::Z).any_orthonormal_pair();
            loft(
                [from_m, to_m]
                    .into_iter()
                    .map(|end_m| oval(end_m, one * radius_m, other * radius_m, 4)),
            )
        }
        Solid::Wheel { at_m, radius_m } => {
            let profile = [(-0.36, 0.6), (-0.24, 1.0), (0.24, 1.0), (0.36, 0.6)];
            loft(profile.into_iter().map(|(aside, size)| {
                let [x, y, z] = DVec3::AXES.map(|axis| axis * radius_m);
                oval(at_m + y * aside, x * size, z * size, 10)
            }))
        }
        Solid::Propeller { at_m, axis, radius_m, blades } => {
            let (axis, tips_m) = (axis.normalize_or(DVec3::X), rim(axis, radius_m, blades.min(16)));
            let blade = |tip_m: DVec3| {
                let (wide_m, thick_m) =
                    (axis.cross(tip_m) + axis * 0.35 * radius_m, axis * 0.012 * radius_m);
                let stations = [(0.0, 0.04), (0.45, 0.085), (1.0, 0.04)].into_iter();
                loft(
                    stations
                        .map(|(out, width)| oval(at_m + tip_m * out, wide_m * width, thick_m, 4)),
                )
            };
            tips_m.into_iter().flat_map(blade).collect()
        }
        // Nothing says which side is out, so both are drawn.
        Solid::Mesh { ref points_m, ref faces } => both_sides(faces.iter().map(|face| {
            face.iter().filter_map(|&index| points_m.get(index as usize).copied()).collect()
        })),
        Solid::Node(_) => Vec::new(),
    }
}

/// What a propeller sweeps.
pub fn disc(hub_m: DVec3, axis: DVec3, radius_m: f64) -> Vec<Polygon> {
    both_sides(
        [rim(axis, radius_m, 28).into_iter().map(|out_m| hub_m + out_m).collect()].into_iter(),
    )
}

fn both_sides(faces: impl Iterator<Item = Polygon>) -> Vec<Polygon> {
    faces.flat_map(|face| [face.iter().rev().copied().collect(), face]).collect()
}

fn rim(axis: DVec3, radius_m: f64, corners: u32) -> Polygon {
    let (one, other) = axis.normalize_or(DVec3::X).any_orthonormal_pair();
    oval(DVec3::ZERO, one * radius_m, other * radius_m, corners)
}

fn oval(centre_m: DVec3, one_m: DVec3, other_m: DVec3, corners: u32) -> Polygon {
    let way = |corner| DVec2::from_angle(TAU * f64::from(corner) / f64::from(corners));
    (0..corners).map(way).map(|way| centre_m + one_m * way.x + other_m * way.y).collect()
}

/// A closed skin over rings of equally many corners, whichever way they run.
fn loft(rings: impl Iterator<Item = Polygon>) -> Vec<Polygon> {
    let rings: Vec<_> = rings.collect();
    let [first, .., last] = &rings[..] else { return Vec::new() };
    let mut faces = vec![first.iter().rev().copied().collect(), last.clone()];
    for pair in rings.windows(2) {
        let side = |this: usize| {
            let next = (this + 1) % first.len();
            vec![pair[0][this], pair[0][next], pair[1][next], pair[1][this]]
        };
        faces.extend((0..first.len()).map(side));
    }
    let volume = |face: &Polygon| {
        face.windows(2).map(|pair| face[0].dot(pair[0].cross(pair[1]))).sum::<f64>()
    };
    if faces.iter().map(volume).sum::<f64>() < 0.0 {
        faces.iter_mut().for_each(|face| face.reverse());
    }
    faces
}

/// For an aircraft that does not say what it looks like.
pub fn plain_aircraft(contacts: &[Contact]) -> Vec<Part> {
    let reach = |contact: &Contact| {
        contact.at_m.truncate().length()
            * if contact.kind == ContactKind::Structure { 1.0 } else { 2.6 }
    };
    let size =
        contacts.iter().map(reach).reduce(f64::max).filter(|&size| size > 0.0).unwrap_or(5.0);
    let (white, orange, dark) = ([232, 234, 236], [240, 124, 40], [40, 42, 46]);
    let wing = |root: [f64; 3], tip: [f64; 3], chords: [f64; 2]| Solid::Wing {
        root_m: DVec3::from(root) * size,
        tip_m: DVec3::from(tip) * size,
        chords_m: chords.map(|chord| chord * size),
        thickness: 0.1,
    };
    let sections = [
        [0.62, 0.02, 0.02, 0.02],
        [0.4, 0.01, 0.16, 0.16],
        [-0.1, 0.0, 0.18, 0.2],
        [-0.9, -0.03, 0.03, 0.04],
    ];
    let sections_m = sections.map(|section| section.map(|part| part * size)).into();
    let mut parts = vec![
        Part::new(Solid::Body { sections_m, y_m: 0.0 }, white),
        Part::new(wing([0.13, 0.0, 0.04], [0.06, 1.0, -0.02], [0.32, 0.18]), orange).mirrored(),
        Part::new(wing([-0.72, 0.0, -0.03], [-0.78, 0.33, -0.03], [0.18, 0.11]), orange).mirrored(),
        Part::new(wing([-0.66, 0.0, -0.03], [-0.82, 0.0, -0.3], [0.24, 0.11]), orange),
    ];
    for contact in contacts.iter().filter(|contact| contact.kind != ContactKind::Structure) {
        let radius_m = 0.045 * size;
        let at_m = contact.at_m - DVec3::Z * radius_m;
        let leg = Solid::Strut {
            from_m: at_m * dvec3(1.0, 0.5, 0.0),
            to_m: at_m,
            radius_m: radius_m / 5.0,
        };
        let motion = contact.retracts.then(|| Motion {
            value: "gear/extension".into(),
            rest: 1.0,
            hidden_below: Some(0.5),
            ..Motion::default()
        });
        let gear = [leg, Solid::Wheel { at_m, radius_m }];
        parts.extend(gear.map(|solid| Part { motion: motion.clone(), ..Part::new(solid, dark) }));
    }
    parts
}
