//! Vehicles, the gun, the ground target and the crater. Each has its datum on the ground.

use hardpoint_plugin_api::prelude::*;

use super::{DARK, GLASS, Looks, OLIVE, Paint, RED, WHITE, ring};

/// What the barrels of the anti-aircraft gun turn about.
pub const AA_TRUNNION_M: Vec3 = vec3(0.0, 0.0, -2.0);
const SAND: Paint = [176, 158, 116];

impl Looks {
    fn axle(&mut self, x_m: f64, half_track_m: f64, radius_m: f64) -> &mut Self {
        let at_m = vec3(x_m, half_track_m, -radius_m);
        self.add(DARK, Solid::Wheel { at_m, radius_m }).mirror()
    }
}

pub fn pyramid() -> Shape {
    let level = |up_m: f64| ring(4, 7.07 * (1.0 - up_m / 8.0), up_m);
    let mut looks = Looks::default();
    // It reaches below its datum, so that it does not float on a slope.
    for (paint, from_m, to_m) in [(RED, -1.0, 2.6), (WHITE, 2.6, 5.2), (RED, 5.2, 8.0)] {
        looks.band(&[paint], &level(from_m), &level(to_m));
    }
    looks.done()
}

pub fn crater() -> Shape {
    let ragged = |radius_m: f64, up_m| {
        let jog = |(corner, at_m): (usize, Vec3)| at_m * (1.0 + 0.09 * (2.4 * corner as f64).sin());
        ring(14, radius_m, up_m).into_iter().enumerate().map(jog).collect::<Vec<_>>()
    };
    let (floor, lip) = (ragged(4.0, 0.35), ragged(6.0, 1.1));
    Looks::default()
        .face([24, 21, 19], &floor)
        .band(&[[48, 39, 31], [40, 33, 27]], &floor, &lip)
        .band(&[[96, 76, 54], [84, 67, 48]], &lip, &ragged(9.5, -0.4))
        .done()
}

pub fn car() -> Shape {
    let body = [[-2.2, 0.3], [2.2, 0.3], [2.15, 0.75], [1.0, 0.95], [-2.15, 0.95]];
    Looks::default()
        .slab(RED, &body, [-0.88, 0.88])
        .slab(GLASS, &[[-1.7, 0.95], [1.0, 0.95], [0.35, 1.42], [-1.2, 1.42]], [-0.8, 0.8])
        .block(RED, [-1.22, 0.37], [-0.81, 0.81], [1.42, 1.48])
        .axle(1.35, 0.82, 0.34)
        .axle(-1.35, 0.82, 0.34)
        .done()
}

pub fn truck() -> Shape {
    let tilt = [[-1.25, 1.7], [1.25, 1.7], [1.25, 2.9], [0.7, 3.3], [-0.7, 3.3], [-1.25, 2.9]];
    let end = |x_m| tilt.map(|[y_m, up_m]: [f64; 2]| vec3(x_m, y_m, -up_m));
    Looks::default()
        .block(DARK, [-3.9, 3.7], [-0.6, 0.6], [0.6, 1.1])
        .block(OLIVE, [1.5, 3.9], [-1.15, 1.15], [1.0, 1.9])
        .slab(GLASS, &[[1.6, 1.9], [3.0, 1.9], [2.8, 2.55], [1.6, 2.55]], [-1.1, 1.1])
        .block(OLIVE, [1.5, 2.9], [-1.15, 1.15], [2.55, 2.7])
        .block(OLIVE, [-4.0, 1.3], [-1.25, 1.25], [1.1, 1.7])
        .prism(SAND, &end(-4.0), &end(1.3))
        .axle(2.8, 1.05, 0.55)
        .axle(-1.5, 1.05, 0.55)
        .axle(-2.8, 1.05, 0.55)
        .done()
}

/// Twin barrels in a turret, within a wall of sandbags.
pub fn aa_gun() -> Shape {
    let mut looks = Looks::default();
    let [inner, top, outer] = [(3.6, -0.5), (4.1, 1.0), (5.0, -0.5)].map(|(r, up)| ring(12, r, up));
    looks.band(&[SAND, [160, 143, 104]], &inner, &top).band(&[SAND, [160, 143, 104]], &top, &outer);
    looks.prism(DARK, &ring(8, 1.5, -0.5), &ring(8, 1.2, 1.0));
    looks.motion = Some(Motion::hinge("aa-gun/azimuth-deg", Vec3::ZERO, Vec3::Z, 1.0));
    looks.slab(OLIVE, &[[-1.5, 1.0], [1.4, 1.0], [0.8, 2.5], [-1.3, 2.5]], [-1.1, 1.1]);
    // A part has one hinge, which the azimuth takes, so the barrels are drawn at one elevation.
    let breech_m = AA_TRUNNION_M + 0.45 * Vec3::Y;
    looks.rod(DARK, breech_m, breech_m + vec3(3.7, 0.0, -2.4), 0.13).mirror().done()
}
