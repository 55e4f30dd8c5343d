//! Slew: the controls move the aircraft directly, and never into the ground or a building.

use glam::{DVec3, dvec3};
use hardpoint_flight::earth::Local;

use super::craft::{Around, Craft};
use super::{Model, TICK_S};

const SPEED_MPS: f64 = 100.0;
const CLIMB_MPS: f64 = 50.0;
const TURN_RADPS: f64 = std::f64::consts::FRAC_PI_4;
/// The throttle is a lever with no spring, so a band around its middle holds the height.
const LEVEL_BAND: f64 = 0.2;

impl Craft {
    /// The stick moves and turns it, the rudder moves it sideways, and the throttle lifts it.
    pub(super) fn slew(&mut self, around: Around, model: &Model) {
        let (controls, [pitch_trim, roll_trim, yaw_trim]) = (self.controls, self.trims);
        let mut pose = self.body.pose();
        pose.euler_rad.z += (controls.roll - roll_trim) * TURN_RADPS * TICK_S;
        (pose.velocity_ned_mps, pose.rates_body_radps) = (DVec3::ZERO, DVec3::ZERO);
        self.body = pose.body();

        let ahead = dvec3(pose.euler_rad.z.cos(), pose.euler_rad.z.sin(), 0.0);
        let level_ned_mps = SPEED_MPS
            * (ahead * (pitch_trim - controls.pitch)
                + DVec3::Z.cross(ahead) * (controls.yaw - yaw_trim));
        let lever = 2.0 * controls.throttle - 1.0;
        let climb_mps =
            CLIMB_MPS * (lever - lever.clamp(-LEVEL_BAND, LEVEL_BAND)) / (1.0 - LEVEL_BAND);
        let clearance_m = model.gear.rest(&model.description.mass).height_m;
        let height_m = |at_m: DVec3| {
            let local = Local::at(at_m);
            local.altitude_m - around.scenery.ground(-local.down_ecef).elevation_m
        };
        // Each part of the move is tried alone, so that a wall does not stop a climb.
        for move_ned_mps in [level_ned_mps, -DVec3::Z * climb_mps] {
            let from_m = self.body.position_ecef_m;
            let to_m = from_m + pose.place.local().to_ecef(move_ned_mps) * TICK_S;
            let blocked = around.day.grounded
                && (height_m(to_m) < clearance_m.min(height_m(from_m)) - 1e-4
                    || around
                        .scenery
                        .building_between(from_m, to_m, model.core_radius_m())
                        .is_some());
            if !blocked {
                self.body.position_ecef_m = to_m;
            }
        }
    }
}
