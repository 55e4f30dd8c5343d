//! Buildings, each with its ruin. Walls reach below the datum, so that none floats on a slope.

use std::f64::consts::PI;

use hardpoint_plugin_api::prelude::*;

use super::{DARK, GLASS, Looks, Paint, RED, WHITE, ring};

pub const STANDING: &str = "building/standing";
pub const RUINED: &str = "building/ruined";
const CONCRETE: Paint = [186, 184, 176];
const FOOTING_M: f64 = -2.0;

impl Looks {
    /// Broken walls round a heap of rubble.
    fn ruin(&mut self, paint: Paint, [x_m, y_m]: [f64; 2], tallest_m: f64) -> Shape {
        self.only_while(RUINED);
        let corners = [xy(x_m, y_m), xy(-x_m, y_m), xy(-x_m, -y_m), xy(x_m, -y_m), xy(x_m, y_m)];
        let along = |step: usize| {
            corners[step / 4].lerp(corners[(step / 4 + 1) % 5], (step % 4) as f64 / 4.0)
        };
        let up_m =
            |step: usize| tallest_m * (0.15 + 0.85 * (1.9 * (step % 16) as f64).sin().powi(4));
        let foot: Vec<_> = (0..16).map(|step| along(step).extend(-FOOTING_M)).collect();
        let top: Vec<_> = (0..16).map(|step| along(step).extend(-up_m(step))).collect();
        let heap: Vec<_> =
            ring(7, 1.1, -0.3).into_iter().map(|it| it * vec3(x_m, y_m, 1.0)).collect();
        let peak = [vec3(0.2 * x_m, 0.1 * y_m, -0.5 * tallest_m); 7];
        self.band(&[paint], &foot, &top).band(&[[84, 76, 70], [60, 56, 54]], &heap, &peak).done()
    }
}

/// An end view of points `[y, height]`, at a station.
fn gable(outline_m: &[[f64; 2]], x_m: f64) -> Vec<Vec3> {
    outline_m.iter().map(|&[y_m, up_m]| vec3(x_m, y_m, -up_m)).collect()
}

pub fn house() -> Shape {
    let plaster = [226, 212, 182];
    let walls = [[-5.0, FOOTING_M], [5.0, FOOTING_M], [5.0, 3.0], [0.0, 5.0], [-5.0, 3.0]];
    let pitch = [[0.0, 5.05], [5.7, 2.77], [5.7, 3.0], [0.0, 5.3]];
    let mut looks = Looks::default();
    looks
        .only_while(STANDING)
        .prism(plaster, &gable(&walls, -10.0), &gable(&walls, 10.0))
        .prism([160, 72, 52], &gable(&pitch, -10.6), &gable(&pitch, 10.6))
        .mirror()
        .block([120, 70, 56], [4.0, 5.0], [1.0, 2.0], [4.0, 6.2])
        .block([92, 62, 40], [-0.6, 0.6], [-5.1, 5.1], [0.0, 2.2]);
    for x_m in [-7.5, -4.0, 4.0, 7.5] {
        looks.block(GLASS, [x_m - 0.8, x_m + 0.8], [-5.1, 5.1], [1.0, 2.2]);
    }
    looks.block(GLASS, [-10.1, 10.1], [-1.0, 1.0], [1.0, 2.2]).ruin(plaster, [10.0, 5.0], 3.2)
}

pub fn hangar() -> Shape {
    let sheeting = [138, 150, 146];
    let arch =
        |step: i32| Point::from_angle(PI * f64::from(step) / 10.0) * xy(14.0, 8.0) + xy(0.0, 3.0);
    let mut outline = vec![[-14.0, FOOTING_M], [14.0, FOOTING_M]];
    outline.extend((0..=10).map(|step| arch(step).to_array()));
    Looks::default()
        .only_while(STANDING)
        .prism(sheeting, &gable(&outline, -17.0), &gable(&outline, 17.0))
        .block(DARK, [16.9, 17.15], [-4.0, 4.0], [0.0, 6.8])
        .block(CONCRETE, [16.9, 17.3], [4.0, 10.5], [0.0, 6.8])
        .mirror()
        .block(RED, [16.9, 17.35], [-10.5, 10.5], [6.8, 7.5])
        .ruin(sheeting, [17.0, 14.0], 6.0)
}

pub fn tower() -> Shape {
    Looks::default()
        .only_while(STANDING)
        .block(CONCRETE, [-7.0, 7.0], [-5.0, 5.0], [FOOTING_M, 4.0])
        .block(GLASS, [-6.0, 6.0], [-5.1, 5.1], [1.6, 2.9])
        .band(&[WHITE], &ring(8, 3.0, 4.0), &ring(8, 2.6, 13.5))
        .band(&[RED], &ring(8, 2.6, 13.5), &ring(8, 2.5, 16.0))
        .prism(CONCRETE, &ring(8, 2.5, 16.0), &ring(8, 5.0, 18.0))
        .band(&[GLASS], &ring(8, 4.2, 18.0), &ring(8, 4.9, 21.0))
        .prism(WHITE, &ring(8, 5.3, 21.0), &ring(8, 4.2, 21.8))
        .rod(RED, vec3(0.0, 0.0, -21.8), vec3(0.0, 0.0, -25.0), 0.15)
        .ruin(CONCRETE, [7.0, 5.0], 7.0)
}
