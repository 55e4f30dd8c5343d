//! How a thing moves between the frames that mention it. The formula is part of the format: the
//! recorder mentions a thing again when the formula has strayed from it.

use glam::{DQuat, DVec3, Quat, Vec3};
use hardpoint_flight::body::Body;
use hardpoint_flight::earth::gravity_ecef_mps2;
use serde::{Deserialize, Serialize};

use crate::objects::facing;

/// With more, a tenth of a second backward would leave the formula's range.
const MOST_BRAKING_PER_S: f64 = 5.0;

/// A place, and how to go on from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Course {
    position_ecef_m: [f64; 3],
    velocity_ecef_mps: [f32; 3],
    /// The acceleration besides drag.
    pull_ecef_mps2: [f32; 3],
    /// The part of its first velocity that drag takes in a second. Drag goes as the speed squared.
    braking_per_s: f32,
    /// The attitude (x, y, z, w) and the body rates. With none it points along its velocity.
    turning: Option<([f32; 4], [f32; 3])>,
}

fn wide(narrow: [f32; 3]) -> DVec3 {
    Vec3::from(narrow).as_dvec3()
}

impl Course {
    pub fn of_body(body: &Body, acceleration_ecef_mps2: DVec3) -> Self {
        let rates_body_radps = body.rates_body_radps.as_vec3().into();
        Course {
            position_ecef_m: body.position_ecef_m.into(),
            velocity_ecef_mps: body.velocity_ecef_mps.as_vec3().into(),
            pull_ecef_mps2: acceleration_ecef_mps2.as_vec3().into(),
            braking_per_s: 0.0,
            turning: Some((body.body_to_ecef.as_quat().into(), rates_body_radps)),
        }
    }

    pub fn of_point(body: &Body, acceleration_ecef_mps2: DVec3) -> Self {
        let felt_mps2 = acceleration_ecef_mps2 - gravity_ecef_mps2(body.position_ecef_m);
        let velocity_mps = body.velocity_ecef_mps;
        let braking_per_s = -felt_mps2.dot(velocity_mps) / velocity_mps.length_squared().max(1.0);
        let braking_per_s = braking_per_s.clamp(0.0, MOST_BRAKING_PER_S);
        let pull_mps2 = acceleration_ecef_mps2 + velocity_mps * braking_per_s;
        Course {
            braking_per_s: braking_per_s as f32,
            turning: None,
            ..Course::of_body(body, pull_mps2)
        }
    }

    /// Whether its numbers can be followed, as those from a file may not.
    pub fn is_sound(&self) -> bool {
        let turns = |(attitude, rates)| {
            Quat::from_array(attitude).is_normalized() && wide(rates).is_finite()
        };
        let motion = wide(self.velocity_ecef_mps) + wide(self.pull_ecef_mps2);
        (DVec3::from(self.position_ecef_m) + motion).is_finite()
            && (0.0..=MOST_BRAKING_PER_S).contains(&self.braking_per_s.into())
            && self.turning.is_none_or(turns)
    }

    pub fn start_ecef_m(&self) -> DVec3 {
        self.position_ecef_m.into()
    }

    /// Its position, velocity and acceleration after a time, by the flat-fire solution of ballistics.
    pub fn motion(&self, after_s: f64) -> [DVec3; 3] {
        let (first_mps, pull_mps2) = (wide(self.velocity_ecef_mps), wide(self.pull_ecef_mps2));
        let braked = (f64::from(self.braking_per_s) * after_s).max(-0.9);
        // The shares of its way and of its drop that drag leaves. Near 0 the quotients lose their digits.
        let (way, drop) = match braked.abs() < 1e-3 {
            true => (1.0 - braked / 2.0, 1.0 - braked / 3.0),
            false => {
                let way = braked.ln_1p() / braked;
                (way, 0.5 + (1.0 - way) / braked)
            }
        };
        let moved_m = (first_mps * way + pull_mps2 * (drop * after_s / 2.0)) * after_s;
        let velocity_mps =
            (first_mps + pull_mps2 * (1.0 + braked / 2.0) * after_s) / (1.0 + braked);
        let drag_mps2 = velocity_mps * f64::from(self.braking_per_s) / (1.0 + braked);
        [self.start_ecef_m() + moved_m, velocity_mps, pull_mps2 - drag_mps2]
    }

    /// Its attitude and rates after a time, unless it is a point.
    pub fn turned(&self, after_s: f64) -> Option<(DQuat, DVec3)> {
        let (attitude, rates) = self.turning?;
        let turn = DQuat::from_scaled_axis(wide(rates) * after_s);
        Some(((Quat::from_array(attitude).as_dquat() * turn).normalize(), wide(rates)))
    }

    pub fn body(&self, after_s: f64) -> Body {
        let [position_ecef_m, velocity_ecef_mps, _] = self.motion(after_s);
        let pointing = || (facing(position_ecef_m, velocity_ecef_mps), DVec3::ZERO);
        let (body_to_ecef, rates_body_radps) = self.turned(after_s).unwrap_or_else(pointing);
        Body { position_ecef_m, velocity_ecef_mps, body_to_ecef, rates_body_radps }
    }
}
