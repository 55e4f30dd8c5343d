//! The shape, contacts, eye point and spread of mass of each kind of airframe, scaled to the span.

use hardpoint_plugin_api::prelude::Surface::{Aileron, Elevator, Flap, Rudder};
use hardpoint_plugin_api::prelude::*;
use serde::Deserialize;

use crate::figures::Figures;

const WHITE: [u8; 3] = [240, 240, 236];
const GLASS: [u8; 3] = [38, 62, 88];
const DARK: [u8; 3] = [52, 54, 60];

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    HighWing,
    LowWing,
    Jet,
    Sailplane,
}

impl Layout {
    /// Adds it to the description, and gives the squares of its radii of gyration.
    pub fn draw(self, figures: &Figures, description: &mut Description) -> Vec3 {
        let (span_m, gyration_m2) = match self {
            Layout::HighWing | Layout::LowWing => (11.0, vec3(1.11, 1.58, 2.31)),
            Layout::Jet => (10.0, vec3(1.38, 8.14, 9.2)),
            Layout::Sailplane => (15.0, vec3(4.5, 1.6, 5.9)),
        };
        let scale = figures.wing.span.si() / span_m;
        let retracts = figures.equipment.retractable_gear;
        let sketch = &mut Sketch::new(description, scale);
        let hub = match self {
            Layout::HighWing => high_wing(sketch, retracts),
            Layout::LowWing => low_wing(sketch, retracts),
            Layout::Jet => jet(sketch, retracts),
            Layout::Sailplane => sailplane(sketch, retracts),
        };
        if let Some(piston) = &figures.piston {
            sketch.paint(DARK).propeller(hub, 0.5 * piston.diameter.si() / scale);
        }
        gyration_m2 * scale * scale
    }
}

/// The fuselage and tail of a light aircraft. Like each layout, it gives the propeller's place.
fn light_aircraft(sketch: &mut Sketch, livery: [u8; 3]) -> At {
    let cowling = [[2.0, 0.05, 0.6, 0.5], [1.7, 0.12, 0.92, 0.78], [0.95, 0.15, 1.08, 0.92]];
    let fuselage = [
        cowling[2],
        [-0.2, 0.13, 1.14, 1.0],
        [-1.3, 0.08, 1.02, 0.98],
        [-2.3, 0.0, 0.72, 0.76],
        [-5.4, -0.2, 0.14, 0.26],
    ];
    sketch
        .paint(WHITE)
        .body(0.0, &fuselage)
        .body(0.0, &[[2.36, 0.03, 0.02, 0.02], [2.2, 0.03, 0.22, 0.22], [2.0, 0.03, 0.3, 0.3]])
        .wing_with(Elevator, [-4.2, 0.0, -0.18], [-4.5, 1.72, -0.18], [1.3, 0.8])
        .wing([-2.7, 0.0, -0.3], [-4.35, 0.0, -0.62], [2.0, 0.3], 0.03)
        .paint(livery)
        .body(0.0, &cowling)
        .wing_with(Rudder, [-4.1, 0.0, -0.25], [-5.25, 0.0, -1.75], [1.55, 0.7])
        .structure("propeller", [2.1, 0.0, 0.85])
        .structure("belly", [-0.2, 0.0, 0.63])
        .structure("tail", [-5.3, 0.0, -0.1])
        .structure("fin", [-5.5, 0.0, -1.75])
        .eye([-0.1, -0.22, -0.52]);
    [2.1, 0.0, 0.03]
}

fn high_wing(sketch: &mut Sketch, retracts: bool) -> At {
    let red = [196, 36, 44];
    let cabin = [
        [1.05, -0.12, 0.8, 0.3],
        [0.4, -0.27, 1.06, 1.04],
        [-1.1, -0.27, 1.0, 1.04],
        [-2.2, -0.2, 0.45, 0.3],
    ];
    sketch
        .paint(GLASS)
        .body(0.0, &cabin)
        .paint(WHITE)
        .wing([0.45, 0.0, -0.8], [0.45, 0.5, -0.8], [1.62, 1.62], 0.085)
        .wing_with(Flap, [0.45, 0.5, -0.8], [0.45, 2.6, -0.86], [1.62, 1.62])
        .wing_with(Aileron, [0.45, 2.6, -0.86], [0.3, 5.1, -0.94], [1.62, 1.16])
        .strut([0.35, 0.48, 0.4], [0.1, 2.55, -0.82], 0.04)
        .paint(red)
        .wing([0.3, 5.1, -0.94], [0.2, 5.5, -0.95], [1.16, 1.0], 0.1)
        .tricycle(
            [[1.4, 0.0, 0.4], [1.45, 0.0, 1.32]],
            [[-0.25, 0.4, 0.5], [-0.33, 1.27, 1.32]],
            0.22,
            retracts,
        )
        .structure("wing tip", [-0.2, 5.5, -0.95]);
    light_aircraft(sketch, red)
}

fn low_wing(sketch: &mut Sketch, retracts: bool) -> At {
    let blue = [32, 84, 168];
    let canopy = [
        [1.0, -0.15, 0.7, 0.2],
        [0.3, -0.25, 0.98, 0.95],
        [-0.8, -0.25, 0.96, 0.95],
        [-2.1, -0.2, 0.4, 0.3],
    ];
    sketch
        .paint(GLASS)
        .body(0.0, &canopy)
        .paint(WHITE)
        .wing_with(Flap, [0.55, 0.3, 0.48], [0.45, 2.8, 0.26], [1.85, 1.55])
        .wing_with(Aileron, [0.45, 2.8, 0.26], [0.3, 5.1, 0.05], [1.55, 1.1])
        .paint(blue)
        .wing([0.3, 5.1, 0.05], [0.2, 5.5, 0.01], [1.1, 0.9], 0.1)
        .tricycle(
            [[1.4, 0.0, 0.4], [1.45, 0.0, 1.32]],
            [[-0.3, 1.45, 0.4], [-0.33, 1.5, 1.32]],
            0.22,
            retracts,
        )
        .structure("wing tip", [-0.2, 5.5, 0.01]);
    light_aircraft(sketch, blue)
}

fn jet(sketch: &mut Sketch, retracts: bool) -> At {
    let (grey, slate) = ([150, 164, 178], [92, 106, 124]);
    let fuselage = [
        [6.0, 0.08, 0.72, 0.68],
        [4.2, 0.0, 1.1, 1.1],
        [2.0, 0.0, 1.35, 1.3],
        [-1.0, 0.0, 1.7, 1.4],
        [-4.4, -0.04, 1.45, 1.25],
        [-5.6, -0.06, 1.2, 1.1],
    ];
    let canopy = [
        [5.6, -0.28, 0.2, 0.1],
        [4.5, -0.52, 0.72, 0.84],
        [3.4, -0.56, 0.76, 0.9],
        [1.2, -0.56, 0.25, 0.2],
    ];
    let intake = [[2.5, 0.18, 0.62, 0.84], [0.5, 0.14, 0.84, 1.0], [-3.6, 0.05, 0.4, 0.6]];
    sketch
        .paint(grey)
        .body(0.0, &fuselage)
        .body(0.8, &intake)
        .wing([4.4, 0.4, -0.12], [1.1, 1.35, -0.08], [5.5, 2.4], 0.015)
        .wing_with(Flap, [1.4, 1.0, -0.08], [0.0, 3.0, -0.03], [4.3, 2.75])
        .wing_with(Aileron, [0.0, 3.0, -0.03], [-1.35, 4.9, 0.02], [2.75, 1.25])
        .wing([-3.7, 0.6, 0.0], [-5.5, 3.0, 0.2], [2.5, 0.9], 0.04)
        .hinged("controls/pitch", [-5.0, 0.6, 0.0], Vec3::Y, -18.0)
        .paint(slate)
        .body(0.0, &[[7.9, 0.2, 0.02, 0.02], [7.0, 0.14, 0.42, 0.4], fuselage[0]])
        .wing_with(Rudder, [-2.4, 0.62, -0.4], [-4.5, 1.5, -2.9], [2.9, 1.1])
        .wing([0.2, 0.0, -0.71], [0.1, 0.34, -0.66], [1.7, 1.6], 0.02)
        .hinged("controls/speed-brake", [0.2, 0.0, -0.7], Vec3::Y, -50.0)
        .paint(WHITE)
        .body(4.95, &[[0.0, 0.02, 0.02, 0.02], [-0.4, 0.02, 0.14, 0.14], [-2.8, 0.02, 0.14, 0.14]])
        .paint([150, 118, 52])
        .body(0.0, &canopy)
        .paint(DARK)
        .body(0.8, &[[2.56, 0.18, 0.5, 0.7], [2.5, 0.18, 0.52, 0.72]])
        .body(0.0, &[fuselage[5], [-6.4, -0.06, 0.88, 0.88]])
        .paint([255, 168, 84])
        .flame(&[[-6.4, -0.06, 0.78, 0.78], [-7.4, -0.06, 0.85, 0.85], [-11.0, -0.06, 0.05, 0.05]])
        .tricycle(
            [[3.8, 0.0, 0.4], [3.8, 0.0, 2.05]],
            [[-0.6, 0.85, 0.5], [-0.65, 1.4, 2.05]],
            0.34,
            retracts,
        )
        .structure("nose", [7.9, 0.0, 0.2])
        .structure("belly", [-0.5, 0.0, 0.7])
        .structure("tail", [-6.2, 0.0, 0.3])
        .structure("wing tip", [-2.0, 5.0, 0.05])
        .structure("fin", [-5.0, 1.5, -2.9])
        .eye([4.0, 0.0, -0.76]);
    [7.6, 0.0, 0.2]
}

fn sailplane(sketch: &mut Sketch, retracts: bool) -> At {
    let orange = [240, 92, 36];
    let fuselage = [
        [2.0, 0.1, 0.34, 0.36],
        [1.3, 0.08, 0.58, 0.62],
        [0.4, 0.0, 0.64, 0.82],
        [-0.6, -0.06, 0.48, 0.6],
        [-1.7, -0.14, 0.27, 0.32],
        [-4.3, -0.24, 0.12, 0.16],
    ];
    let canopy = [
        [1.95, -0.02, 0.16, 0.1],
        [1.3, -0.12, 0.48, 0.48],
        [0.7, -0.17, 0.54, 0.58],
        [0.2, -0.2, 0.4, 0.4],
    ];
    sketch
        .paint(WHITE)
        .body(0.0, &fuselage)
        .wing([0.28, 0.0, -0.22], [0.26, 4.2, -0.46], [0.92, 0.74], 0.13)
        .wing_with(Aileron, [0.26, 4.2, -0.46], [0.16, 6.9, -0.64], [0.74, 0.44])
        .wing_with(Rudder, [-3.5, 0.0, -0.22], [-3.9, 0.0, -1.4], [1.0, 0.62])
        .wing_with(Elevator, [-3.85, 0.0, -1.42], [-3.98, 1.2, -1.42], [0.58, 0.36])
        .paint(orange)
        .body(0.0, &[[2.35, 0.12, 0.03, 0.03], [2.22, 0.11, 0.2, 0.21], fuselage[0]])
        .wing([0.16, 6.9, -0.64], [0.06, 7.42, -0.69], [0.44, 0.3], 0.11)
        .wing([0.06, 7.42, -0.69], [-0.14, 7.5, -1.08], [0.3, 0.12], 0.08)
        .wing([-0.05, 2.2, -0.4], [-0.05, 3.6, -0.475], [0.18, 0.18], 0.05)
        .hinged("controls/spoilers", [-0.05, 2.2, -0.4], vec3(0.0, 1.0, -0.054), -80.0)
        .paint(GLASS)
        .body(0.0, &canopy)
        .tricycle(
            [[1.55, 0.0, 0.25], [1.55, 0.0, 0.74]],
            [[-0.2, 0.15, 0.2], [-0.24, 0.7, 0.74]],
            0.14,
            retracts,
        )
        .structure("nose", [2.35, 0.0, 0.14])
        .structure("belly", [0.4, 0.0, 0.41])
        .structure("tail", [-4.3, 0.0, -0.2])
        .structure("wing tip", [0.0, 7.45, -0.69])
        .structure("fin", [-4.1, 0.0, -1.42])
        .eye([0.8, 0.0, -0.3]);
    [2.3, 0.0, 0.12]
}
