//! A short way to give an aircraft its shape and its contacts together.

use glam::dvec3;

use super::shape::grey;
use super::{Contact, ContactKind, Description, Motion, Part, Solid};
use crate::Vec3;

/// A point in body axes, before it is scaled.
pub type At = [f64; 3];

/// A surface that hinges on the trailing edge of a wing panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Follows `controls/roll`.
    Aileron,
    /// Follows `controls/pitch`.
    Elevator,
    /// Follows `controls/yaw`.
    Rudder,
    /// Follows `flaps/extension`.
    Flap,
}

/// Adds parts and contacts to a description. What is off the centre line is mirrored.
pub struct Sketch<'a> {
    description: &'a mut Description,
    scale: f64,
    colour: [u8; 3],
}

impl<'a> Sketch<'a> {
    /// Every length is multiplied by `scale`.
    pub fn new(description: &'a mut Description, scale: f64) -> Self {
        Sketch { description, scale, colour: grey() }
    }

    fn point_m(&self, at: At) -> Vec3 {
        Vec3::from(at) * self.scale
    }

    fn add(&mut self, solid: Solid, mirror: bool, motion: Option<Motion>) -> &mut Self {
        self.description.shape.parts.push(Part { mirror, motion, ..Part::new(solid, self.colour) });
        self
    }

    /// Sets the colour of the parts that follow.
    pub fn paint(&mut self, colour: [u8; 3]) -> &mut Self {
        self.colour = colour;
        self
    }

    /// Hinges the last part, so that it turns as a value goes from 0 to 1.
    pub fn hinged(&mut self, value: &str, pivot: At, axis: Vec3, turn_deg: f64) -> &mut Self {
        let motion = Motion::hinge(value, self.point_m(pivot), axis, turn_deg);
        if let Some(part) = self.description.shape.parts.last_mut() {
            part.motion = Some(motion);
        }
        self
    }

    /// A [`Solid::Body`].
    pub fn body(&mut self, y: f64, sections: &[[f64; 4]]) -> &mut Self {
        let sections_m = sections.iter().map(|section| section.map(|x| x * self.scale)).collect();
        self.add(Solid::Body { sections_m, y_m: y * self.scale }, y != 0.0, None)
    }

    /// A glowing body that shows while the afterburner is lit.
    pub fn flame(&mut self, sections: &[[f64; 4]]) -> &mut Self {
        self.body(0.0, sections).hinged("engine/power", [0.0; 3], Vec3::X, 0.0);
        if let Some(Part { glows, motion: Some(motion), .. }) =
            self.description.shape.parts.last_mut()
        {
            (*glows, motion.hidden_below) = (true, Some(1.02));
        }
        self
    }

    /// A [`Solid::Wing`].
    pub fn wing(&mut self, root: At, tip: At, chords: [f64; 2], thickness: f64) -> &mut Self {
        let (root_m, tip_m) = (self.point_m(root), self.point_m(tip));
        let chords_m = chords.map(|chord| chord * self.scale);
        self.add(Solid::Wing { root_m, tip_m, chords_m, thickness }, tip[1] != 0.0, None)
    }

    /// A wing panel whose last quarter moves, in a darker shade.
    pub fn wing_with(&mut self, moving: Surface, root: At, tip: At, chords: [f64; 2]) -> &mut Self {
        let (value, turn_deg, thickness) = match moving {
            Surface::Aileron => ("controls/roll", -22.0, 0.1),
            Surface::Elevator => ("controls/pitch", -25.0, 0.08),
            Surface::Rudder => ("controls/yaw", 28.0, 0.08),
            Surface::Flap => ("flaps/extension", 30.0, 0.1),
        };
        let fixed = chords.map(|chord| 0.75 * chord);
        // A broad wing is a fast one, and thin.
        self.wing(root, tip, fixed, thickness * (1.8 / chords[0]).min(1.3));
        let inner = [root[0] - fixed[0], root[1], root[2]];
        let outer = [tip[0] - fixed[1], tip[1], tip[2]];
        let axis = (Vec3::from(outer) - Vec3::from(inner)).normalize();
        let colour = self.colour;
        self.paint(colour.map(|channel| channel - channel / 7));
        self.wing(inner, outer, chords.map(|chord| 0.25 * chord), 0.06);
        self.hinged(value, inner, axis, turn_deg);
        if let Some(Part { motion: Some(motion), .. }) = self.description.shape.parts.last_mut() {
            motion.opposed = matches!(moving, Surface::Aileron | Surface::Rudder);
        }
        self.paint(colour)
    }

    /// A [`Solid::Strut`].
    pub fn strut(&mut self, from: At, to: At, radius: f64) -> &mut Self {
        let (from_m, to_m) = (self.point_m(from), self.point_m(to));
        self.add(Solid::Strut { from_m, to_m, radius_m: radius * self.scale }, to[1] != 0.0, None)
    }

    /// A two-bladed propeller that pulls forward.
    pub fn propeller(&mut self, hub: At, radius: f64) -> &mut Self {
        let (at_m, radius_m) = (self.point_m(hub), radius * self.scale);
        self.add(Solid::Propeller { at_m, axis: Vec3::X, radius_m, blades: 2 }, false, None)
    }

    /// Tricycle gear: contacts, legs and wheels. Each leg is given by its top and the bottom of its
    /// tyre, with no weight on it; `main` is the right one.
    pub fn tricycle(
        &mut self,
        nose: [At; 2],
        main: [At; 2],
        tyre_radius: f64,
        retracts: bool,
    ) -> &mut Self {
        let static_deflection_m = (0.35 * tyre_radius * self.scale).max(0.01);
        let contacts = Contact::tricycle(self.point_m(nose[1]), self.point_m(main[1]));
        let sprung = |contact| Contact { retracts, static_deflection_m, ..contact };
        self.description.contacts.extend(contacts.into_iter().map(sprung));
        for [top, [x, y, z]] in [nose, main] {
            // Drawn as it stands when parked, so that the tyre rests on the ground.
            let hub = [x, y, z - 1.35 * tyre_radius];
            let (at_m, radius_m) = (self.point_m(hub), tyre_radius * self.scale);
            let fold = retracts.then(|| Motion {
                rest: 1.0,
                hidden_below: Some(0.05),
                ..Motion::hinge("gear/extension", self.point_m(top), Vec3::Y, 85.0)
            });
            self.paint([170, 175, 180]).strut(top, hub, 0.2 * tyre_radius);
            if let Some(leg) = self.description.shape.parts.last_mut() {
                leg.motion.clone_from(&fold);
            }
            self.paint([32, 32, 36]).add(Solid::Wheel { at_m, radius_m }, y != 0.0, fold);
        }
        self
    }

    /// A point that is not meant to touch the ground.
    pub fn structure(&mut self, name: &str, at: At) -> &mut Self {
        let at_m = self.point_m(at);
        let mut add = |name: &str, at_m| {
            self.description.contacts.push(Contact::new(name, ContactKind::Structure, at_m));
        };
        if at_m.y == 0.0 {
            add(name, at_m);
        } else {
            add(&format!("left {name}"), at_m * dvec3(1.0, -1.0, 1.0));
            add(&format!("right {name}"), at_m);
        }
        self
    }

    /// The pilot's eye.
    pub fn eye(&mut self, at: At) -> &mut Self {
        self.description.eye_m = self.point_m(at);
        self
    }
}
