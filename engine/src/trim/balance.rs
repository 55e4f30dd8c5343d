//! An aircraft's accelerations at one place, over ground that is taken as flat.

use glam::DVec3;
use hardpoint_flight::body::{Frame, Pose, angular_acceleration_radps2, body_to_ned};
use hardpoint_flight::earth::{SPIN_RADPS, coriolis_ecef_mps2};
use hardpoint_flight::weather::{Ambient, Stir};
use hardpoint_plugin_api::abi::aircraft::Flight;

use super::settle::scale;
use crate::Fault;
use crate::world::{Day, Model, Sample};

/// A motion to try, relative to the air and to north, east and down.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub euler_rad: DVec3,
    pub airspeed_body_mps: DVec3,
    pub rates_body_radps: DVec3,
}

pub(super) struct Accelerations {
    /// Of the airspeed, as seen in body axes.
    pub linear_body_mps2: DVec3,
    pub angular_body_radps2: DVec3,
    /// What the slip ball shows.
    pub side_mps2: f64,
    pub stall_warning: f64,
}

pub(super) struct Balance<'a> {
    pub model: &'a Model,
    pub sample: Sample,
    /// Of the states, at the last attempt.
    pub rates: Vec<f64>,
    /// The states that do not drift, with their scales.
    pub steady: Vec<(usize, f64)>,
    frame: Frame,
    ambient: Ambient,
    wind_ned_mps: DVec3,
    base: Flight,
}

impl<'a> Balance<'a> {
    pub fn new(model: &'a Model, sample: Sample, day: &Day) -> Self {
        let frame = sample.craft.body.frame();
        let mut balance = Balance {
            model,
            rates: vec![0.0; model.state_count()],
            steady: Vec::new(),
            ambient: day.weather.ambient(&frame.local, &Stir::default()),
            wind_ned_mps: day.weather.wind_at_ned_mps(frame.local.altitude_m),
            base: Flight { on_ground: 0.0, ..sample.flight(day) },
            frame,
            sample,
        };
        balance.rescale();
        balance
    }

    /// Takes the states' scales from their present values.
    pub fn rescale(&mut self) {
        let states = self.model.description.states.iter().zip(&self.sample.states).enumerate();
        let steady = states.filter(|(_, (variable, _))| !variable.drifts);
        self.steady =
            steady.map(|(index, (variable, &value))| (index, scale(variable, value))).collect();
    }

    /// The velocity over the ground, and how fast the horizon turns under it.
    fn over_ground(&self, attempt: &Attempt) -> (DVec3, DVec3) {
        let velocity_ned_mps =
            body_to_ned(attempt.euler_rad) * attempt.airspeed_body_mps + self.wind_ned_mps;
        (velocity_ned_mps, self.frame.local.transport_rate_ned_radps(velocity_ned_mps))
    }

    pub fn flight(&self, attempt: &Attempt) -> Flight {
        let to_body = body_to_ned(attempt.euler_rad).conjugate();
        let (velocity_ned_mps, transport_ned_radps) = self.over_ground(attempt);
        let mut flight = Flight { controls: self.sample.craft.controls, ..self.base };
        self.ambient.set_airspeed(&mut flight, attempt.airspeed_body_mps);
        // Only the pitching that follows the Earth's curve counts. The sideways effects of a round,
        // turning Earth are left untrimmed, so that a symmetrical aircraft trims symmetrically.
        flight.rates_body_radps =
            attempt.rates_body_radps + to_body * transport_ned_radps.with_z(0.0) * DVec3::Y;
        flight.velocity_body_mps = to_body * velocity_ned_mps;
        (flight.north_body, flight.down_body) = (to_body * DVec3::X, to_body * DVec3::Z);
        flight.gravity_body_mps2 =
            flight.down_body * self.frame.gravity_ecef_mps2.dot(self.frame.local.down_ecef);
        flight
    }

    pub fn accelerations(&mut self, attempt: &Attempt) -> Result<Accelerations, Fault> {
        let flight = self.flight(attempt);
        let loads = self.sample.loads(self.model, &flight, &mut self.rates)?;
        let (mass, push) = self.model.weigh(&loads, &flight);
        let (local, (velocity_ned_mps, transport_ned_radps)) =
            (&self.frame.local, self.over_ground(attempt));
        let lightening_mps2 = transport_ned_radps.cross(velocity_ned_mps).z
            - coriolis_ecef_mps2(local.to_ecef(velocity_ned_mps)).dot(local.down_ecef);
        let pushed_mps2 = push.force_body_n / mass.mass_kg;
        Ok(Accelerations {
            linear_body_mps2: pushed_mps2 + flight.gravity_body_mps2
                - flight.down_body * lightening_mps2
                - attempt.rates_body_radps.cross(attempt.airspeed_body_mps),
            angular_body_radps2: angular_acceleration_radps2(
                &mass,
                attempt.rates_body_radps,
                push.moment_body_nm,
            ),
            side_mps2: pushed_mps2.y,
            stall_warning: loads.stall_warning,
        })
    }

    /// The attempt over the real Earth: turning with it, and with the horizon.
    pub fn pose(&self, attempt: &Attempt) -> Pose {
        let (velocity_ned_mps, transport_ned_radps) = self.over_ground(attempt);
        let horizon_ned_radps =
            transport_ned_radps + self.frame.local.to_ned(DVec3::Z * SPIN_RADPS);
        Pose {
            place: self.frame.local.geodetic(),
            euler_rad: attempt.euler_rad,
            velocity_ned_mps,
            rates_body_radps: attempt.rates_body_radps
                + body_to_ned(attempt.euler_rad).conjugate() * horizon_ned_radps,
        }
    }
}
