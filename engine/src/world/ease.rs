//! Easing a newly swapped aircraft to its own trim, so that a jet's speed does not wreck a trainer.

use glam::{DQuat, DVec3};
use hardpoint_flight::body::{Body, Frame, Pose, body_to_ned};
use serde::{Deserialize, Serialize};

use super::{TICK_S, TICKS_PER_S};

const ACCELERATION_MPS2: f64 = 45.0;
const TURNING_RADPS: f64 = 0.7;

/// A smooth change of velocity and attitude, against north, east and down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Easing {
    velocities_ned_mps: [DVec3; 2],
    bodies_to_ned: [DQuat; 2],
    rates_body_radps: [DVec3; 2],
    ticks: u32,
    done: u32,
}

impl Easing {
    pub(super) fn new(from: &Pose, to: &Pose) -> Self {
        let velocities_ned_mps = [from, to].map(|pose| pose.velocity_ned_mps);
        let bodies_to_ned = [from, to].map(|pose| body_to_ned(pose.euler_rad));
        let speeding_s = velocities_ned_mps[0].distance(velocities_ned_mps[1]) / ACCELERATION_MPS2;
        let turning_s = bodies_to_ned[0].angle_between(bodies_to_ned[1]) / TURNING_RADPS;
        let ticks = (speeding_s.max(turning_s).clamp(1.0, 4.5) * TICKS_PER_S as f64) as u32;
        let rates_body_radps = [from, to].map(|pose| pose.rates_body_radps);
        Easing { velocities_ned_mps, bodies_to_ned, rates_body_radps, ticks, done: 0 }
    }

    /// Moves `body` on by a tick, and says whether that was the last.
    pub(super) fn advance(&mut self, body: &mut Body, frame: &Frame) -> bool {
        self.done += 1;
        let time = f64::from(self.done) / f64::from(self.ticks);
        let share = time * time * (3.0 - 2.0 * time);
        let blend = |[from, to]: [DVec3; 2]| from.lerp(to, share);
        body.velocity_ecef_mps = frame.local.to_ecef(blend(self.velocities_ned_mps));
        body.position_ecef_m += body.velocity_ecef_mps * TICK_S;
        let [from, to] = self.bodies_to_ned;
        body.body_to_ecef = (frame.local.ned_to_ecef() * from.slerp(to, share)).normalize();
        body.rates_body_radps = blend(self.rates_body_radps);
        self.done >= self.ticks
    }
}
