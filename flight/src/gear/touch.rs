//! The force of the ground on each contact.

use glam::{DVec3, dvec3};
use hardpoint_plugin_api::abi::aircraft::Loads;
use hardpoint_plugin_api::description::{Brake, ContactKind};

use super::{Footing, Held, Leg, Touch, Undercarriage};
use crate::body::{Body, Frame, Push};

/// A rolling tyre's side force, for each radian of slip, as a multiple of its static load.
const CORNERING: f64 = 9.0;
/// Above this speed a steered wheel turns less.
const TAXI_MPS: f64 = 6.0;

impl Undercarriage {
    /// The ground's push for one sub-step.
    pub(super) fn push(
        &self,
        body: &Body,
        frame: &Frame,
        footing: &mut Footing,
        held: &Held,
        step_s: f64,
        touch: &mut Touch,
    ) -> Push {
        let up = frame.to_body(held.ground.normal_ecef);
        let height_m = held.ground.normal_ecef.dot(body.position_ecef_m - held.ground.point_ecef_m);
        let velocity_mps = frame.to_body(body.velocity_ecef_mps);
        let rates_radps = body.rates_body_radps - frame.spin_body_radps();
        let mut push = Push::default();
        for (index, (leg, grip)) in self.legs.iter().zip(&mut footing.stretches_ecef_m).enumerate()
        {
            let arm_m = leg.point_m(held.loads.gear_extension) - held.mass.centre_m;
            let depth_m = -height_m - up.dot(arm_m);
            if depth_m <= 0.0 {
                *grip = None;
                continue;
            }
            let arm_m = arm_m + up * depth_m;
            let point_mps = velocity_mps + rates_radps.cross(arm_m);
            let sink_mps = -up.dot(point_mps);
            let stowed = leg.is_stowed(held.loads.gear_extension);
            let kind = if stowed { ContactKind::Structure } else { leg.contact.kind };
            if kind == ContactKind::Structure {
                let speed_mps = point_mps.length();
                if touch.scrape.is_none_or(|(fastest_mps, _)| speed_mps > fastest_mps) {
                    touch.scrape = Some((speed_mps, index));
                }
            } else if grip.is_none() {
                touch.sink_mps = touch.sink_mps.max(sink_mps);
            }

            // The damper comes in with the spring, or touching down would be a hammer blow.
            let engaged = (depth_m / leg.contact.static_deflection_m).min(1.0);
            let load_n =
                (leg.stiffness_npm * depth_m + engaged * leg.damping_nspm * sink_mps).max(0.0);
            let mut tyre = Tyre {
                leg,
                load_n,
                step_s,
                slide_mps: point_mps + up * sink_mps,
                stretch_m: grip.map_or(DVec3::ZERO, |stretch_m| frame.to_body(stretch_m)),
            };
            let rolling = leg.contact.rolling_friction + held.ground.drag + leg.braking(held.loads);
            let friction_n = match kind {
                ContactKind::Wheel => tyre.roll(up, 0.0, rolling),
                ContactKind::Steered => {
                    let taxiing = (TAXI_MPS / tyre.slide_mps.length()).min(1.0);
                    let full_rad = leg.contact.steer_deg.to_radians() * arm_m.x.signum();
                    tyre.roll(
                        up,
                        full_rad
                            * held.loads.steering.clamp(-1.0, 1.0)
                            * taxiing
                            * taxiing.max(0.25),
                        rolling,
                    )
                }
                ContactKind::Castering => tyre.slide(up, rolling),
                ContactKind::Skid | ContactKind::Structure => {
                    tyre.slide(up, leg.contact.side_friction)
                }
            };
            *grip = Some(frame.body_to_ecef * tyre.stretch_m);
            let force_n = up * load_n + friction_n;
            push.force_body_n += force_n;
            push.moment_body_nm += arm_m.cross(force_n);
        }
        push
    }
}

impl Leg {
    fn braking(&self, loads: &Loads) -> f64 {
        let pressed = match self.contact.brake {
            Brake::None => 0.0,
            Brake::Left => loads.brake_left,
            Brake::Right => loads.brake_right,
            Brake::Both => loads.brake_left.max(loads.brake_right),
        };
        pressed.clamp(0.0, 1.0) * self.contact.braking_friction
    }
}

/// A contact as a spring that is anchored to the ground until friction gives way. In body axes.
struct Tyre<'a> {
    leg: &'a Leg,
    load_n: f64,
    step_s: f64,
    slide_mps: DVec3,
    stretch_m: DVec3,
}

impl Tyre<'_> {
    /// The same friction every way.
    fn slide(&mut self, up: DVec3, friction: f64) -> DVec3 {
        let limit_n = friction * self.load_n;
        let stretch_m = self.stretch_m.reject_from_normalized(up) + self.slide_mps * self.step_s;
        self.stretch_m = stretch_m.clamp_length_max(limit_n / self.leg.stiffness_npm);
        -(self.stretch_m * self.leg.stiffness_npm + self.slide_mps * self.leg.damping_nspm)
            .clamp_length_max(limit_n)
    }

    /// One friction along the wheel and another across it.
    fn roll(&mut self, up: DVec3, steer_rad: f64, rolling_friction: f64) -> DVec3 {
        let (sin, cos) = steer_rad.sin_cos();
        let along = up.cross(dvec3(sin, -cos, 0.0)).normalize_or_zero();
        let across = along.cross(up);
        let rolling_mps = self.slide_mps.dot(along);
        // Rolling lays fresh tread on the ground, which lets the sideways stretch out. A steered
        // wheel grips less, so that an aircraft left alone runs straight.
        let cornering =
            if self.leg.contact.kind == ContactKind::Steered { 0.6 } else { 1.0 } * CORNERING;
        let relaxing_ps = rolling_mps.abs() / (cornering * self.leg.contact.static_deflection_m);
        let (along_m, along_n) = self.grip(along, 0.0, rolling_friction);
        let (across_m, across_n) = self.grip(across, relaxing_ps, self.leg.contact.side_friction);
        self.stretch_m = along * along_m + across * across_m;
        along * along_n + across * across_n
    }

    /// The new stretch and the force, in one direction.
    fn grip(&self, direction: DVec3, relaxing_ps: f64, friction: f64) -> (f64, f64) {
        let Leg { stiffness_npm, damping_nspm, .. } = *self.leg;
        let limit_n = friction * self.load_n;
        let before_m = self.stretch_m.dot(direction);
        let pulled_m = (before_m + self.slide_mps.dot(direction) * self.step_s)
            / (1.0 + relaxing_ps * self.step_s);
        let force_n = stiffness_npm * pulled_m + damping_nspm * (pulled_m - before_m) / self.step_s;
        let limit_m = limit_n / stiffness_npm;
        (pulled_m.max(-limit_m).min(limit_m), -force_n.max(-limit_n).min(limit_n))
    }
}
