//! Ordnance, the parachute, and the targets that are not on the ground.

use std::f64::consts::SQRT_2;

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::ballistics::Weapon;

use super::{DARK, Looks, OLIVE, ORANGE, Paint, RED, WHITE, ring};

const YELLOW: Paint = [240, 200, 40];

impl Looks {
    /// Four fins in a cross, whose roots run between two stations.
    fn fins(&mut self, paint: Paint, [front_m, back_m]: [f64; 2], span_m: f64) -> &mut Self {
        for up in [-1.0, 1.0] {
            let out_m = vec3(0.0, 1.0, up) * span_m / SQRT_2;
            let [front, tip, back] =
                [front_m, back_m + 0.4 * (front_m - back_m), back_m].map(|x| x * Vec3::X);
            self.face(paint, &[front, tip + out_m, back + out_m, back]).mirror();
        }
        self
    }
}

pub fn bomb() -> Shape {
    Looks::default()
        .turned(OLIVE, &[[1.1, 0.03], [0.85, 0.19], [0.45, 0.27], [-0.2, 0.27], [-1.1, 0.1]])
        .turned(YELLOW, &[[0.85, 0.2], [0.75, 0.225]])
        .fins(OLIVE, [-0.6, -1.1], 0.24)
        .done()
}

pub fn missile(weapon: Weapon) -> Shape {
    let (paint, half_m, across_m, wings_m) = match weapon {
        Weapon::Short => (WHITE, 1.45, 0.13, [1.2, 0.95]),
        Weapon::Medium => ([196, 202, 208], 1.83, 0.18, [0.2, -0.2]),
        _ => (OLIVE, 1.25, 0.3, [0.4, -0.8]),
    };
    let shoulder_m = half_m - 0.35;
    let mut shape = Looks::default()
        .turned(DARK, &[[half_m, 0.03], [half_m - 0.12, 0.7 * across_m], [shoulder_m, across_m]])
        .turned(paint, &[[shoulder_m, across_m], [-half_m, across_m]])
        .fins(paint, wings_m, 0.18 + across_m / 2.0)
        .fins(paint, [0.4 - half_m, -half_m], 0.24 + across_m / 2.0)
        .turned(
            [255, 190, 90],
            &[[-half_m, across_m], [-half_m - 0.5, 0.35], [-half_m - 2.5, 0.02]],
        )
        .done();
    shape.parts.last_mut().into_iter().for_each(|flame| flame.glows = true);
    shape
}

pub fn debris() -> Shape {
    let base_m = [vec3(0.5, 0.0, 0.1), vec3(-0.3, 0.35, 0.0), vec3(-0.4, -0.3, 0.15)];
    Looks::default().band(&[DARK, [96, 92, 88]], &base_m, &[vec3(0.0, 0.05, -0.25); 3]).done()
}

/// The pilot's middle is the datum.
pub fn parachute() -> Shape {
    let mut looks = Looks::default();
    looks
        .block(OLIVE, [-0.16, 0.16], [-0.24, 0.24], [-0.1, 0.55])
        .prism(WHITE, &ring(6, 0.15, 0.58), &ring(6, 0.12, 0.85))
        .rod(OLIVE, vec3(0.0, 0.12, 0.1), vec3(0.05, 0.16, 1.0), 0.11)
        .mirror()
        .rod(OLIVE, vec3(0.0, 0.26, -0.5), vec3(0.1, 0.42, -1.0), 0.07)
        .mirror()
        .only_while("parachute/open");
    let dome = [(3.8, 5.6), (3.6, 6.7), (2.6, 7.8), (0.5, 8.4)].map(|(out, up)| ring(12, out, up));
    for rings in dome.windows(2) {
        looks.band(&[ORANGE, WHITE], &rings[0], &rings[1]);
    }
    for &hem_m in &dome[0] {
        looks.rod(WHITE, vec3(0.0, 0.3 * hem_m.y.signum(), -0.7), hem_m, 0.02);
    }
    let heap =
        |out, up| ring(7, out, up).into_iter().map(|it| it - 3.5 * Vec3::X).collect::<Vec<_>>();
    looks.only_while("parachute/landed").band(&[ORANGE, WHITE], &heap(2.4, -0.9), &heap(0.0, -0.4));
    looks.done()
}

/// Two chequered pyramids, base to base, which show against sky and ground alike.
pub fn air_target() -> Shape {
    let waist = ring(8, 10.0, 0.0);
    Looks::default()
        .band(&[ORANGE, WHITE], &waist, &ring(8, 0.0, 11.0))
        .band(&[WHITE, RED], &waist, &ring(8, 0.0, -11.0))
        .done()
}

pub fn cube(half_m: f64) -> Shape {
    let [top, bottom] = [half_m, -half_m].map(|up_m| ring(4, half_m * SQRT_2, up_m));
    Looks::default()
        .band(&[YELLOW, [40, 110, 220]], &top, &bottom)
        .face(RED, &top)
        .face(RED, &bottom)
        .done()
}
