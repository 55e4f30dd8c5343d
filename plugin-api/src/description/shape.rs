//! What an aircraft looks like. The host turns it into triangles and edges for any driver.

use serde::{Deserialize, Serialize};

use crate::Vec3;

/// With no parts and no model, the host draws a plain aircraft that fits the contacts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shape {
    /// A glTF file in the aircraft's folder, whose origin is the datum.
    pub model: Option<String>,
    /// Drawn as well as the model.
    pub parts: Vec<Part>,
}

/// One solid, in one colour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// Its geometry.
    pub solid: Solid,
    /// sRGB.
    #[serde(default = "grey")]
    pub colour: [u8; 3],
    /// It has a mirror image on the other side, which moves as its mirror image.
    #[serde(default)]
    pub mirror: bool,
    /// It gives light, as a flame does.
    #[serde(default)]
    pub glows: bool,
    /// How it moves.
    #[serde(default)]
    pub motion: Option<Motion>,
}

pub(super) fn grey() -> [u8; 3] {
    [190, 195, 200]
}

impl Part {
    /// A single part that does not move.
    pub fn new(solid: Solid, colour: [u8; 3]) -> Self {
        Part { solid, colour, mirror: false, glows: false, motion: None }
    }

    /// With its mirror image.
    #[must_use]
    pub fn mirrored(self) -> Self {
        Part { mirror: true, ..self }
    }

    /// With a motion.
    #[must_use]
    pub fn moving(self, motion: Motion) -> Self {
        Part { motion: Some(motion), ..self }
    }
}

/// Geometry in body axes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Solid {
    /// A fuselage, canopy or nacelle: a skin over oval sections.
    Body {
        /// From nose to tail, each `[x, z of its centre, width, height]`.
        sections_m: Vec<[f64; 4]>,
        /// Of its centre line.
        #[serde(default)]
        y_m: f64,
    },
    /// A wing panel, tailplane, fin or control surface. Chords run aft from the leading edge.
    Wing {
        /// The leading edge at the root.
        root_m: Vec3,
        /// The leading edge at the tip.
        tip_m: Vec3,
        /// At the root and at the tip.
        chords_m: [f64; 2],
        /// As a fraction of the chord.
        thickness: f64,
    },
    /// A leg, brace or boom.
    Strut {
        /// One end.
        from_m: Vec3,
        /// The other.
        to_m: Vec3,
        /// Half its thickness.
        radius_m: f64,
    },
    /// A wheel whose axle lies along y.
    Wheel {
        /// Its hub.
        at_m: Vec3,
        /// Of the tyre.
        radius_m: f64,
    },
    /// A propeller or rotor. It turns with `engine/rpm`.
    Propeller {
        /// Its hub.
        at_m: Vec3,
        /// The way that it pulls.
        axis: Vec3,
        /// Of its disc.
        radius_m: f64,
        /// How many.
        blades: u32,
    },
    /// Any flat faces.
    Mesh {
        /// Its corners.
        points_m: Vec<Vec3>,
        /// Convex polygons, as indices into the points.
        faces: Vec<Vec<u32>>,
    },
    /// A node of the glTF model, named here to give it a motion.
    Node(String),
}

/// A turn about a hinge in proportion to a shared value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Motion {
    /// Such as `controls/pitch`, `gear/extension`, `flaps/extension` or one of the aircraft's own.
    pub value: String,
    /// The value at which the part is where its solid puts it.
    pub rest: f64,
    /// A point on the hinge.
    pub pivot_m: Vec3,
    /// Along the hinge; turns are right-handed about it.
    pub axis: Vec3,
    /// For each unit of the value.
    pub turn_deg: f64,
    /// The mirror image turns the opposite way, as an aileron's does.
    pub opposed: bool,
    /// The part is hidden while the value is at or below this.
    pub hidden_below: Option<f64>,
}

impl Motion {
    /// A hinge that is at rest when the value is 0.
    pub fn hinge(value: &str, pivot_m: Vec3, axis: Vec3, turn_deg: f64) -> Self {
        Motion { value: value.into(), pivot_m, axis, turn_deg, ..Default::default() }
    }
}
