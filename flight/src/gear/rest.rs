//! How an aircraft stands when it is left alone on level ground.

use glam::{DMat3, DQuat, DVec3, dvec3};
use hardpoint_plugin_api::abi::aircraft::Mass;

use super::{Footing, Leg, Plane, Undercarriage};
use crate::body::{Body, body_to_ned};
use crate::earth::{SPIN_RADPS, STANDARD_GRAVITY_MPS2};

/// A stance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rest {
    /// Of the centre of mass.
    pub height_m: f64,
    /// Against the ground.
    pub roll_rad: f64,
    /// Against the ground.
    pub pitch_rad: f64,
}

impl Rest {
    fn down_body(&self) -> DVec3 {
        let ((sin_roll, cos_roll), (sin_pitch, cos_pitch)) =
            (self.roll_rad.sin_cos(), self.pitch_rad.sin_cos());
        dvec3(-sin_pitch, sin_roll * cos_pitch, cos_roll * cos_pitch)
    }

    /// How far a leg is compressed; negative when it is clear of the ground.
    pub(super) fn depth_m(&self, leg: &Leg, mass: &Mass) -> f64 {
        self.down_body().dot(leg.contact.at_m - mass.centre_m) - self.height_m
    }
}

impl Undercarriage {
    /// The stance of least energy that it falls into from level, with its gear down.
    pub fn rest(&self, mass: &Mass) -> Rest {
        let weight_n = mass.mass_kg * STANDARD_GRAVITY_MPS2;
        let energy_j = |rest: &Rest| {
            let sprung =
                |leg: &Leg| 0.5 * leg.stiffness_npm * rest.depth_m(leg, mass).max(0.0).powi(2);
            weight_n * rest.height_m + self.legs.iter().map(sprung).sum::<f64>()
        };
        let lowest = self.legs.iter().map(|leg| Rest::default().depth_m(leg, mass));
        let mut rest = Rest { height_m: lowest.fold(f64::MIN, f64::max), ..Rest::default() };
        let size_m = self.reach_m.max(0.01);
        // Damped Newton steps in height, roll and pitch. The damping grows while steps fail.
        let mut damping = 10.0;
        for _ in 0..300 {
            let mut slope = DVec3::X * weight_n;
            let mut curve =
                DMat3::from_diagonal(dvec3(1.0 / size_m, size_m, size_m) * weight_n * damping);
            let (down, (sin_roll, cos_roll)) = (rest.down_body(), rest.roll_rad.sin_cos());
            for leg in &self.legs {
                let depth_m = rest.depth_m(leg, mass);
                if depth_m > 0.0 {
                    let lever_m = (leg.contact.at_m - mass.centre_m).cross(down);
                    let gain = dvec3(-1.0, lever_m.x, lever_m.y * cos_roll - lever_m.z * sin_roll);
                    let stiff = gain * leg.stiffness_npm;
                    slope += stiff * depth_m;
                    curve += DMat3::from_cols(stiff * gain.x, stiff * gain.y, stiff * gain.z);
                }
            }
            let step = curve.inverse() * slope;
            if step.length() < 1e-10 {
                break;
            }
            let next = Rest {
                height_m: rest.height_m - step.x,
                roll_rad: rest.roll_rad - step.y,
                pitch_rad: rest.pitch_rad - step.z,
            };
            if step.y.hypot(step.z) < 0.05 && energy_j(&next) < energy_j(&rest) {
                (rest, damping) = (next, damping * 0.5);
            } else {
                damping *= 4.0;
            }
        }
        rest
    }

    /// Stands `body` on the ground, keeping its heading and its speed along the ground.
    pub fn seat(&self, body: &mut Body, footing: &mut Footing, mass: &Mass, ground: &Plane) {
        let (rest, up) = (self.rest(mass), ground.normal_ecef);
        let nose = (body.body_to_ecef * DVec3::X).reject_from_normalized(up);
        let nose = nose.try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
        let level = DQuat::from_mat3(&DMat3::from_cols(nose, nose.cross(up), -up));
        body.body_to_ecef = level * body_to_ned(dvec3(rest.roll_rad, rest.pitch_rad, 0.0));
        body.position_ecef_m = ground.point_ecef_m + up * rest.height_m;
        body.velocity_ecef_mps = body.velocity_ecef_mps.reject_from_normalized(up);
        body.rates_body_radps = body.body_to_ecef.conjugate() * DVec3::Z * SPIN_RADPS;
        let grips =
            self.legs.iter().map(|leg| (rest.depth_m(leg, mass) > 0.0).then_some(DVec3::ZERO));
        footing.stretches_ecef_m = grips.collect();
    }
}

#[cfg(test)]
mod tests {
    use hardpoint_plugin_api::description::{Contact, ContactKind};

    use super::*;

    #[test]
    fn each_leg_stands_at_its_static_deflection() {
        let mass = Mass::default();
        let gear = Undercarriage::new(
            &Contact::tricycle(dvec3(1.5, 0.0, 1.2), dvec3(-0.4, 1.2, 1.2)),
            &mass,
        );
        let rest = gear.rest(&mass);
        for leg in &gear.legs {
            assert!((rest.depth_m(leg, &mass) - 0.08).abs() < 0.01, "{rest:?}");
        }
    }

    #[test]
    fn a_taildragger_falls_back_onto_its_tail_wheel() {
        let mut contacts = Contact::tricycle(dvec3(-5.0, 0.0, 0.3), dvec3(0.4, 1.0, 1.3));
        contacts.push(Contact::new("propeller", ContactKind::Structure, dvec3(1.8, 0.0, 0.9)));
        let mass = Mass::default();
        let rest = Undercarriage::new(&contacts, &mass).rest(&mass);
        assert!((rest.pitch_rad - (1.0f64 / 5.4).atan()).abs() < 0.01, "{rest:?}");
    }
}
