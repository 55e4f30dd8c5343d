//! Aircraft that join a flight that is under way, and those that no flight model moves.

use glam::{DVec3, dvec3};
use hardpoint_flight::atmosphere::Air;
use hardpoint_flight::body::{Body, Frame, Pose};

use super::craft::{Around, Craft, Mode};
use super::fleet::Fleet;
use super::ground::Happening;
use super::{Model, TICK_S};
use crate::Fault;
use crate::objects::coasted;
use crate::trim::{self, Goal};

/// One that is placed lower than this is parked.
pub(super) const PARKED_M: f64 = 10.0;
/// How fast a wreck falls in the end, and how it tumbles.
const TERMINAL_MPS: f64 = 120.0;
const TUMBLE_RADPS: DVec3 = dvec3(2.2, -0.5, 0.6);

impl Fleet {
    /// Makes an aircraft whole and fuelled, at the place and heading of `body`: parked, trimmed at its
    /// speed or, if it is remote, just as the body is.
    pub(crate) fn launch(
        &mut self,
        row: usize,
        body: &Body,
        remote: bool,
        around: Around,
    ) -> Result<(), Fault> {
        let (model, mut sample, day) = (&self.model, self.sample(row), around.day);
        let description = &model.description;

        sample.craft = Craft {
            number: sample.craft.number,
            burden: sample.craft.burden.take(),
            body: *body,
            ..Craft::whole(description)
        };
        sample.states = description.states.iter().map(|state| state.initial).collect();
        sample.craft.look_below(around, model);
        let Pose { mut place, euler_rad, velocity_ned_mps, .. } = body.pose();
        let ground_m = sample.craft.below.elevation_m;
        let parked = day.grounded && place.altitude_m - ground_m < PARKED_M;
        let controls = &mut sample.craft.controls;
        (controls.gear, controls.brakes) =
            ((parked || !model.has_retracting_gear()).into(), parked.into());
        let mass = sample.mass(model, day)?;
        if remote {
            (sample.craft.body_before, sample.craft.mode) = (*body, Mode::Guided(Box::default()));
        } else if parked {
            place.altitude_m = ground_m - 1.0;
            let level = Pose { place, euler_rad: euler_rad * DVec3::Z, ..Pose::default() };
            sample.craft.place(level.body(), around, model, &mass);
            trim::for_take_off(model, &mut sample, day)?;
            sample.settle(model, day, |_| true)?;
        } else {
            let air = Air::at(place.altitude_m, day.weather.temperature_offset_k);
            let cruise_mps = air.true_speed_mps(description.speeds.cruise_mps);
            let speed_mps =
                Some(velocity_ned_mps.length()).filter(|&mps| mps > 0.0).unwrap_or(cruise_mps);
            let trimmed =
                trim::nearest(model, &mut sample, day, &Goal::level(euler_rad.z, speed_mps))?;
            let velocity_ecef_mps = body.body_to_ecef * DVec3::X * speed_mps;
            let body = trimmed.map_or(Body { velocity_ecef_mps, ..*body }, |pose| pose.body());
            sample.craft.place(body, around, model, &mass);
        }
        if !remote {
            sample.craft.give_grace();
        }

        self.put(row, sample);
        Ok(())
    }
}

impl Craft {
    /// A tick of one that has been destroyed in the air. No model is asked, since few could say.
    pub(super) fn fall(
        &mut self,
        frame: &Frame,
        height_m: f64,
        around: Around,
        model: &Model,
    ) -> Option<Happening> {
        if self.on_ground || around.day.grounded && height_m < 0.25 * model.gear.reach_m {
            return Some(self.wreck("was destroyed".into()));
        }
        let Body { velocity_ecef_mps, rates_body_radps, .. } = &mut self.body;
        let braking_per_s =
            frame.gravity_ecef_mps2.length() * velocity_ecef_mps.length() / TERMINAL_MPS.powi(2);
        *velocity_ecef_mps = (*velocity_ecef_mps + frame.gravity_ecef_mps2 * TICK_S)
            / (1.0 + braking_per_s * TICK_S);
        *rates_body_radps += (TUMBLE_RADPS - *rates_body_radps) * TICK_S;
        self.body = coasted(&self.body, TICK_S);
        None
    }

    /// A tick of one that another computer flies.
    pub(super) fn reckon(&mut self, acceleration_ecef_mps2: DVec3) {
        let half_mps = acceleration_ecef_mps2 * (0.5 * TICK_S);
        self.body.velocity_ecef_mps += half_mps;
        self.body = coasted(&self.body, TICK_S);
        self.body.velocity_ecef_mps += half_mps;
    }
}
