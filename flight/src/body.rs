//! A rigid body over the rotating Earth.

use glam::{DMat3, DQuat, DVec3, Vec3Swizzles, dvec3};
use hardpoint_plugin_api::abi::aircraft::Mass;
use serde::{Deserialize, Serialize};

use crate::earth::{self, Geodetic, Local, SPIN_RADPS};

/// Where a body's centre of mass is, and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// From the Earth's centre.
    pub position_ecef_m: DVec3,
    /// Relative to the Earth.
    pub velocity_ecef_mps: DVec3,
    /// Its attitude.
    pub body_to_ecef: DQuat,
    /// Relative to inertial space.
    pub rates_body_radps: DVec3,
}

/// A body as people give it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Of the centre of mass.
    pub place: Geodetic,
    /// Roll, pitch and heading against local north, east and down.
    pub euler_rad: DVec3,
    /// Relative to the Earth.
    pub velocity_ned_mps: DVec3,
    /// Relative to inertial space.
    pub rates_body_radps: DVec3,
}

/// What follows from a body's position and attitude alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    /// North, east, down and altitude.
    pub local: Local,
    /// The attitude as a matrix.
    pub body_to_ecef: DMat3,
    /// With the centrifugal term.
    pub gravity_ecef_mps2: DVec3,
}

/// How fast a [`Body`] changes.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    /// Of position.
    pub velocity_ecef_mps: DVec3,
    /// Of velocity.
    pub acceleration_ecef_mps2: DVec3,
    /// Of attitude.
    pub turning_per_s: DQuat,
    /// Of the rates.
    pub angular_body_radps2: DVec3,
}

/// A force at the centre of mass and a moment about it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Push {
    /// Without weight.
    pub force_body_n: DVec3,
    /// About the centre of mass.
    pub moment_body_nm: DVec3,
}

/// The rotation for roll, pitch and heading.
pub fn body_to_ned(euler_rad: DVec3) -> DQuat {
    DQuat::from_rotation_z(euler_rad.z)
        * DQuat::from_rotation_y(euler_rad.y)
        * DQuat::from_rotation_x(euler_rad.x)
}

/// Roll, pitch and heading. Pointing straight up or down, the turn is all heading.
pub fn euler_rad(body_to_ned: DQuat) -> DVec3 {
    let DMat3 { x_axis: nose, y_axis: wing, z_axis: belly } = DMat3::from_quat(body_to_ned);
    let level = nose.x.hypot(nose.y);
    let pitch_rad = (-nose.z).atan2(level);
    if level < 1e-9 {
        dvec3(0.0, pitch_rad, (-wing.x).atan2(wing.y))
    } else {
        dvec3(wing.z.atan2(belly.z), pitch_rad, nose.y.atan2(nose.x))
    }
}

/// Euler's equations.
#[inline(always)]
pub fn angular_acceleration_radps2(mass: &Mass, rates_radps: DVec3, moment_nm: DVec3) -> DVec3 {
    // A symmetric matrix as its diagonal, and its xy, yz and zx terms.
    let times = |on: DVec3, off: DVec3, v: DVec3| on * v + off * v.yzx() + off.zxy() * v.zxy();
    let (on, off) = (mass.moments_kgm2, -mass.products_kgm2);
    let net_nm = moment_nm - rates_radps.cross(times(on, off, rates_radps));
    let cofactors_on = on.yzx() * on.zxy() - off.yzx() * off.yzx();
    let cofactors_off = off.yzx() * off.zxy() - off * on.zxy();
    let determinant = on.x * cofactors_on.x + off.x * cofactors_off.x + off.z * cofactors_off.z;
    times(cofactors_on, cofactors_off, net_nm) * determinant.recip()
}

impl Pose {
    /// The same in ECEF.
    pub fn body(&self) -> Body {
        let local = self.place.local();
        Body {
            position_ecef_m: local.position_ecef_m(),
            velocity_ecef_mps: local.to_ecef(self.velocity_ned_mps),
            body_to_ecef: local.ned_to_ecef() * body_to_ned(self.euler_rad),
            rates_body_radps: self.rates_body_radps,
        }
    }
}

impl Frame {
    /// A vector in body axes.
    #[inline]
    pub fn to_body(&self, ecef: DVec3) -> DVec3 {
        let DMat3 { x_axis, y_axis, z_axis } = self.body_to_ecef;
        dvec3(x_axis.dot(ecef), y_axis.dot(ecef), z_axis.dot(ecef))
    }

    /// The rates of a body that is fixed to the Earth.
    #[inline]
    pub fn spin_body_radps(&self) -> DVec3 {
        self.body_to_ecef.row(2) * SPIN_RADPS
    }
}

impl Body {
    /// The same as people give it.
    pub fn pose(&self) -> Pose {
        let local = Local::at(self.position_ecef_m);
        Pose {
            place: local.geodetic(),
            euler_rad: euler_rad(local.ned_to_ecef().conjugate() * self.body_to_ecef),
            velocity_ned_mps: local.to_ned(self.velocity_ecef_mps),
            rates_body_radps: self.rates_body_radps,
        }
    }

    /// Its axes and its gravity.
    #[inline]
    pub fn frame(&self) -> Frame {
        self.frame_at(self.position_ecef_m)
    }

    /// Its axes, with the horizon and gravity of another place.
    #[inline(always)]
    pub fn frame_at(&self, position_ecef_m: DVec3) -> Frame {
        Frame {
            local: Local::at(position_ecef_m),
            body_to_ecef: DMat3::from_quat(self.body_to_ecef),
            gravity_ecef_mps2: earth::gravity_ecef_mps2(position_ecef_m),
        }
    }

    /// The equations of motion.
    #[inline(always)]
    pub fn change(&self, frame: &Frame, mass: &Mass, push: Push) -> Change {
        let half_radps = 0.5 * (self.rates_body_radps - frame.spin_body_radps());
        let (vector, scalar) = (self.body_to_ecef.xyz(), self.body_to_ecef.w);
        let turning =
            (half_radps * scalar + vector.cross(half_radps)).extend(-vector.dot(half_radps));
        Change {
            velocity_ecef_mps: self.velocity_ecef_mps,
            acceleration_ecef_mps2: frame.body_to_ecef * push.force_body_n * mass.mass_kg.recip()
                + frame.gravity_ecef_mps2
                + earth::coriolis_ecef_mps2(self.velocity_ecef_mps),
            turning_per_s: DQuat::from_vec4(turning),
            angular_body_radps2: angular_acceleration_radps2(
                mass,
                self.rates_body_radps,
                push.moment_body_nm,
            ),
        }
    }

    /// After changing at that rate for `step_s`.
    #[inline(always)]
    #[must_use]
    pub fn after(&self, change: &Change, step_s: f64) -> Body {
        let attitude = self.body_to_ecef + change.turning_per_s * step_s;
        let length2 = attitude.length_squared();
        // This close to unit length, one step of Newton's method is as good as a square root.
        let scale = if length2 < 1.0001 { 1.5 - 0.5 * length2 } else { length2.sqrt().recip() };
        Body {
            position_ecef_m: self.position_ecef_m + change.velocity_ecef_mps * step_s,
            velocity_ecef_mps: self.velocity_ecef_mps + change.acceleration_ecef_mps2 * step_s,
            body_to_ecef: attitude * scale,
            rates_body_radps: self.rates_body_radps + change.angular_body_radps2 * step_s,
        }
    }

    /// A fraction of the way to `next`, for drawing between ticks.
    #[must_use]
    pub fn toward(&self, next: &Body, fraction: f64) -> Body {
        Body {
            position_ecef_m: self.position_ecef_m.lerp(next.position_ecef_m, fraction),
            velocity_ecef_mps: self.velocity_ecef_mps.lerp(next.velocity_ecef_mps, fraction),
            body_to_ecef: self.body_to_ecef.lerp(next.body_to_ecef, fraction),
            rates_body_radps: self.rates_body_radps.lerp(next.rates_body_radps, fraction),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attitude_reads_back_as_given_anywhere() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut within = |limit: f64| (random.f64() * 2.0 - 1.0) * limit;
        for _ in 0..2000 {
            let pose = Pose {
                place: Geodetic::from_degrees(within(90.0), within(180.0), 1000.0),
                euler_rad: dvec3(within(3.1), within(1.57), within(3.1)),
                ..Pose::default()
            };
            assert!(pose.body().pose().euler_rad.distance(pose.euler_rad) < 1e-8, "{pose:?}");
        }
    }
}
