//! What it looks like, and where it touches the ground. Points are `[x, y, z]` in metres, and what
//! is off the centre line is mirrored.

use hardpoint_plugin_api::prelude::*;

const RED: [u8; 3] = [200, 48, 44];
const CREAM: [u8; 3] = [240, 234, 216];

pub fn draw(plane: &mut Description) {
    // From nose to tail, each section is `[x, z, width, height]`.
    let fuselage = [
        [2.0, 0.0, 0.4, 0.4],
        [1.0, 0.05, 0.95, 0.85],
        [-0.8, 0.05, 0.95, 0.9],
        [-4.2, -0.2, 0.1, 0.2],
    ];
    let canopy = [[0.9, -0.3, 0.3, 0.1], [0.1, -0.42, 0.75, 0.75], [-1.5, -0.32, 0.2, 0.15]];
    Sketch::new(plane, 1.0)
        .paint(RED)
        .body(0.0, &fuselage)
        .wing_with(Surface::Rudder, [-3.2, 0.0, -0.25], [-3.9, 0.0, -1.4], [1.2, 0.6])
        .paint(CREAM)
        .wing_with(Surface::Flap, [0.4, 0.3, 0.3], [0.35, 2.4, 0.2], [1.4, 1.25])
        .wing_with(Surface::Aileron, [0.35, 2.4, 0.2], [0.25, 4.5, 0.05], [1.25, 1.0])
        .wing_with(Surface::Elevator, [-3.4, 0.0, -0.2], [-3.6, 1.5, -0.2], [0.9, 0.6])
        .paint([40, 66, 92])
        .body(0.0, &canopy)
        .propeller([2.05, 0.0, 0.0], 0.8)
        // The top and bottom of the nose leg, then of a main leg; the tyres' radius; fixed gear.
        .tricycle(
            [[1.4, 0.0, 0.3], [1.4, 0.0, 1.15]],
            [[-0.1, 0.9, 0.3], [-0.27, 1.1, 1.15]],
            0.2,
            false,
        )
        .structure("propeller", [2.05, 0.0, 0.8])
        .structure("tail", [-4.2, 0.0, -0.1])
        .structure("fin", [-4.2, 0.0, -1.4])
        .structure("wing tip", [0.0, 4.5, 0.05])
        .eye([0.0, 0.0, -0.65]);
    // A stiff nose leg keeps the propeller off the ground under braking.
    plane.contacts[0].static_deflection_m = 0.03;
}
