//! Moving objects by a tick, and bringing them to the ground.

use glam::{DQuat, DVec3};
use hardpoint_flight::atmosphere::Air;
use hardpoint_flight::body::{Body, Push};
use hardpoint_flight::earth::{Local, coriolis_ecef_mps2, gravity_ecef_mps2, surface_point_ecef_m};
use hardpoint_flight::larger;
use hardpoint_plugin_api::abi::aircraft::Mass;
use hardpoint_plugin_api::abi::object::*;
use hardpoint_plugin_api::description::{Group, ObjectDescription, Physics};
use hardpoint_scenery::TALLEST_BUILDING_M;

use super::collision::{RESTITUTION, impact};
use super::grid::REACH;
use super::herd::Herd;
use super::object::{Object, coasted};
use super::soundness::{FASTEST_MPS, FASTEST_SPIN_RADPS, is_place};
use crate::TICK_S;
use crate::world::{Around, Day};

/// The air's density is looked up once in this many ticks.
const AIR_TICKS: u64 = 8;
/// An object looks at the ground again when it has moved its height over this. Into a cliff that is
/// steeper than 60°, it goes a little way before it is stopped.
const SLOPE: f64 = 2.0;
/// Of a rigid body on the ground.
const FRICTION: f64 = 0.5;
/// A rigid body that meets the ground more slowly is not told.
const RESTING_MPS: f64 = 1.0;
/// The move of anything faster is too long to search for the scenery's buildings.
const WALLS_STOP_MPS: f64 = 1e4;

impl Herd<'_> {
    /// Moves them by a tick.
    pub(super) fn advance(&mut self, around: Around) {
        let (description, mut fastest2_m2ps2) = (self.description, 0.0);
        let drag_m2pkg = description.drag_area_m2 / description.mass_kg;
        for object in &mut *self.objects {
            if around.day.tick.wrapping_sub(object.born_tick).is_multiple_of(AIR_TICKS) {
                object.feel_air(around.day);
            }
            if self.light {
                object.fall(drag_m2pkg, DVec3::ZERO);
            } else if !object.advance(description, around) {
                self.signals.push((object.handle, Signal::new(SIGNAL_REMOVE)));
            }
            fastest2_m2ps2 = larger(fastest2_m2ps2, object.velocity_ecef_mps.length_squared());
        }
        if description.group == Group::Weapons {
            self.fastest2_m2ps2 = fastest2_m2ps2;
        }
    }
}

impl Object {
    pub(super) fn set_body(&mut self, body: &Body, physics: Physics) {
        (self.position_ecef_m, self.velocity_ecef_mps) =
            (body.position_ecef_m, body.velocity_ecef_mps);
        if let Some(more) = &mut self.more {
            more.body_to_ecef = (physics != Physics::Point).then_some(body.body_to_ecef);
            more.rates_body_radps = body.rates_body_radps;
        }
    }

    pub(super) fn feel_air(&mut self, day: &Day) {
        let altitude_m = Local::at(self.position_ecef_m).altitude_m;
        self.density_kgm3 =
            Air::at(altitude_m, day.weather.temperature_offset_k).density_kgm3 as f32;
    }

    /// The part of its velocity that drag takes each second.
    #[inline]
    fn braking_per_s(&self, drag_m2pkg: f64) -> f64 {
        0.5 * f64::from(self.density_kgm3) * drag_m2pkg * self.velocity_ecef_mps.length()
    }

    #[inline]
    fn free_fall_mps2(&self) -> DVec3 {
        gravity_ecef_mps2(self.position_ecef_m) + coriolis_ecef_mps2(self.velocity_ecef_mps)
    }

    /// Of a point with no force of its own.
    pub(super) fn falling_mps2(&self, drag_m2pkg: f64) -> DVec3 {
        self.free_fall_mps2() - self.velocity_ecef_mps * self.braking_per_s(drag_m2pkg)
    }

    /// Drag is taken implicitly, which is exact along a straight line and stable for a feather.
    #[inline]
    fn fall(&mut self, drag_m2pkg: f64, thrust_mps2: DVec3) {
        let before_mps = self.velocity_ecef_mps;
        let kept = (1.0 + self.braking_per_s(drag_m2pkg) * TICK_S).recip();
        self.velocity_ecef_mps =
            (before_mps + (self.free_fall_mps2() + thrust_mps2) * TICK_S) * kept;
        self.position_ecef_m += (before_mps + self.velocity_ecef_mps) * (0.5 * TICK_S);
    }

    /// A tick of one that is not light. If its own force throws it out of the world, it stays where it
    /// was, and this gives false.
    fn advance(&mut self, description: &ObjectDescription, around: Around) -> bool {
        let Some(more) = &self.more else { return true };
        let (burden, physics) = (more.mind.burden, description.physics);
        let still = self.velocity_ecef_mps == DVec3::ZERO && more.rates_body_radps == DVec3::ZERO;
        if still && matches!(physics, Physics::Coasting | Physics::Grounded) {
            return true;
        }
        let mass_kg = description.mass_kg + burden.mass_kg.max(0.0);
        let drag_m2pkg = (description.drag_area_m2 + burden.drag_area_m2).max(0.0) / mass_kg;
        let before = self.body();
        match physics {
            Physics::Coasting | Physics::Grounded | Physics::Fitted => {
                self.set_body(&coasted(&before, TICK_S), physics)
            }
            Physics::Point | Physics::Rigid => {
                self.fall(drag_m2pkg, before.body_to_ecef * burden.force_body_n / mass_kg);
            }
        }
        if physics == Physics::Rigid {
            let push = Push { force_body_n: DVec3::ZERO, moment_body_nm: burden.moment_body_nm };
            let change =
                before.change(&before.frame(), &Mass::sphere(mass_kg, description.radius_m), push);
            let Object { position_ecef_m, velocity_ecef_mps, .. } = *self;
            self.set_body(
                &Body { position_ecef_m, velocity_ecef_mps, ..before.after(&change, TICK_S) },
                physics,
            );
        }
        let more = self.more.as_mut().expect("it had more");
        let sound = is_place(self.position_ecef_m)
            && self.velocity_ecef_mps.length() <= FASTEST_MPS
            && more.rates_body_radps.length() < FASTEST_SPIN_RADPS;
        if !sound {
            self.set_body(&before, physics);
            return false;
        }
        more.acceleration_ecef_mps2 = (self.velocity_ecef_mps - before.velocity_ecef_mps) / TICK_S;
        if physics == Physics::Grounded {
            self.stand(around);
        }
        true
    }

    /// Puts its datum on the ground, leaning and moving as the ground does.
    pub(super) fn stand(&mut self, around: Around) {
        let local = Local::at(self.position_ecef_m);
        let mut up_ecef = -local.down_ecef;
        if around.day.grounded {
            let ground = around.scenery.ground(up_ecef);
            self.position_ecef_m = surface_point_ecef_m(up_ecef, ground.elevation_m);
            // What stands still is built upright.
            up_ecef =
                if self.velocity_ecef_mps == DVec3::ZERO { up_ecef } else { ground.normal_ecef };
        }
        let along = self.velocity_ecef_mps.reject_from_normalized(up_ecef).normalize_or_zero();
        self.velocity_ecef_mps = along * self.velocity_ecef_mps.length();
        self.flags |= THING_ON_GROUND;
        if let Some(attitude) = self.more.as_mut().and_then(|more| more.body_to_ecef.as_mut()) {
            *attitude =
                (DQuat::from_rotation_arc(*attitude * DVec3::Z, -up_ecef) * *attitude).normalize();
        }
    }

    /// Stops a point, or bounces a rigid body, if its last move took it into the ground, and gives
    /// the signals that follow.
    #[inline]
    pub(super) fn meet_ground(
        &mut self,
        description: &ObjectDescription,
        around: Around,
    ) -> Option<[Option<Signal>; 2]> {
        self.slack_m -= (self.velocity_ecef_mps.length() * TICK_S) as f32;
        if self.slack_m > 0.0 { None } else { self.look_at_ground(description, around) }
    }

    fn look_at_ground(
        &mut self,
        description: &ObjectDescription,
        around: Around,
    ) -> Option<[Option<Signal>; 2]> {
        let local = Local::at(self.position_ecef_m);
        let ground = around.scenery.ground(-local.down_ecef);
        let rigid = description.physics == Physics::Rigid;
        let rest_m = ground.elevation_m + if rigid { REACH * description.radius_m } else { 0.0 };
        let height_m = local.altitude_m - rest_m;
        let roofs_m = if description.group == Group::Weapons { TALLEST_BUILDING_M } else { 0.0 };
        self.slack_m = ((height_m - roofs_m) / SLOPE) as f32;
        self.flags &= !THING_ON_GROUND;
        let (velocity_mps, normal) = (self.velocity_ecef_mps, ground.normal_ecef);
        let landed = |at_ecef_m, amount| Signal { at_ecef_m, amount, ..Signal::new(SIGNAL_GROUND) };
        let spent = Some(Signal::new(SIGNAL_REMOVE));
        if height_m > 0.0 {
            let (from_m, to_m) =
                (self.position_ecef_m - velocity_mps * TICK_S, self.position_ecef_m);
            let low = height_m < roofs_m && velocity_mps.length() < WALLS_STOP_MPS;
            let walled = low && around.scenery.building_between(from_m, to_m, 0.0).is_some();
            return walled.then(|| [Some(landed(to_m, velocity_mps.length())), spent]);
        }
        let closing_mps = larger(-velocity_mps.dot(normal), 0.0);
        self.flags |= THING_ON_GROUND;
        self.position_ecef_m = surface_point_ecef_m(-local.down_ecef, rest_m);
        if !rigid {
            // Back along its path, to where that crossed the ground.
            let late_s = (height_m * normal.dot(local.down_ecef) / closing_mps).min(TICK_S);
            self.position_ecef_m -= velocity_mps.reject_from_normalized(normal) * late_s;
            return Some([Some(landed(self.position_ecef_m, closing_mps)), spent]);
        }
        let change_mps = closing_mps * (1.0 + RESTITUTION);
        let sliding_mps = velocity_mps.reject_from_normalized(normal);
        self.velocity_ecef_mps +=
            normal * change_mps - sliding_mps.clamp_length_max(FRICTION * change_mps);
        if let Some(more) = &mut self.more {
            more.rates_body_radps -= more
                .rates_body_radps
                .clamp_length_max(FRICTION * change_mps / description.radius_m);
        }
        let at_ecef_m = self.position_ecef_m;
        (closing_mps > RESTING_MPS)
            .then(|| [Some(landed(at_ecef_m, closing_mps)), impact(change_mps, NOBODY, at_ecef_m)])
    }
}
