//! A slim delta with canards and twin fins.

use hardpoint_plugin_api::prelude::*;

const ORANGE: [u8; 3] = [238, 104, 32];
const WHITE: [u8; 3] = [236, 236, 230];

pub fn draw(description: &mut Description) {
    let fuselage = [
        [5.0, 0.06, 0.5, 0.45],
        [3.0, 0.0, 1.0, 0.95],
        [0.0, 0.0, 1.4, 1.1],
        [-3.0, 0.0, 1.3, 1.05],
        [-4.0, 0.0, 1.05, 0.95],
    ];
    let canopy = [
        [4.2, -0.25, 0.1, 0.1],
        [3.1, -0.42, 0.66, 0.72],
        [2.1, -0.45, 0.7, 0.76],
        [0.2, -0.45, 0.2, 0.15],
    ];
    Sketch::new(description, 1.0)
        .paint(WHITE)
        .body(0.0, &fuselage)
        .wing([3.9, 0.3, -0.05], [2.7, 1.5, -0.12], [1.5, 0.35], 0.04)
        .hinged("controls/pitch", [3.0, 0.3, -0.05], Vec3::Y, 18.0)
        .wing_with(Surface::Rudder, [-1.7, 0.5, -0.3], [-3.6, 1.15, -2.1], [2.3, 0.8])
        .paint(ORANGE)
        .body(0.0, &[[6.6, 0.12, 0.02, 0.02], fuselage[0]])
        .wing_with(Surface::Elevator, [2.2, 0.5, 0.1], [-0.3, 2.1, 0.14], [5.9, 3.4])
        .wing_with(Surface::Aileron, [-0.3, 2.1, 0.14], [-3.2, 4.0, 0.2], [3.4, 0.5])
        .paint([34, 58, 84])
        .body(0.0, &canopy)
        .paint([62, 62, 68])
        .body(0.0, &[fuselage[4], [-4.6, 0.0, 0.8, 0.8]])
        .paint([255, 176, 72])
        .flame(&[[-4.6, 0.0, 0.7, 0.7], [-5.4, 0.0, 0.75, 0.75], [-8.2, 0.0, 0.05, 0.05]])
        .tricycle(
            [[3.6, 0.0, 0.3], [3.6, 0.0, 1.7]],
            [[-0.6, 1.5, 0.15], [-0.6, 1.6, 1.7]],
            0.3,
            true,
        )
        .structure("nose", [6.6, 0.0, 0.12])
        .structure("belly", [0.0, 0.0, 0.55])
        .structure("tail", [-4.3, 0.0, 0.3])
        .structure("wing tip", [-3.4, 4.0, 0.2])
        .structure("fin", [-4.0, 1.15, -2.1])
        .eye([2.7, 0.0, -0.62]);
}
