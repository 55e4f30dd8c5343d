//! A pilot for any aircraft with wings. It knows nothing of the model, and holds attitudes with
//! gains that suit a stick that asks for an angle, a load or a rate.

use anyhow::{Result, bail};
use glam::DVec3;
use hardpoint_engine::{TICK_S, World};
use hardpoint_flight::atmosphere::Air;
use hardpoint_flight::earth::STANDARD_GRAVITY_MPS2;
use hardpoint_plugin_api::abi::aircraft::Controls;

const TICKS_PER_STEP: u32 = 2;
const STEP_S: f64 = TICKS_PER_STEP as f64 * TICK_S;

/// What the pilot and the test's instruments see.
#[derive(Clone, Copy, Debug, Default)]
pub struct Readings {
    pub time_s: f64,
    /// Calibrated.
    pub speed_mps: f64,
    pub altitude_m: f64,
    pub position_ecef_m: DVec3,
    pub velocity_ned_mps: DVec3,
    /// Roll, pitch and heading.
    pub attitude_deg: DVec3,
    /// Of roll, pitch and yaw, in body axes.
    pub rates_dps: DVec3,
    pub alpha_deg: f64,
    pub beta_deg: f64,
    /// The force across the flight path, over the weight.
    pub lift_g: f64,
    /// The force along it, over the weight: the slope at which it could climb at this speed.
    pub excess_g: f64,
    pub stall_warning: f64,
    pub on_ground: bool,
}

impl Readings {
    fn of(world: &World) -> Self {
        let reading = world.reading();
        let (flight, pose) = (&reading.flight, &reading.pose);
        let force_g = reading.push.force_body_n / (reading.mass.mass_kg * STANDARD_GRAVITY_MPS2);
        let path = flight.airspeed_body_mps.normalize_or(DVec3::X);
        let (temperature_k, pressure_pa) = (flight.temperature_k, flight.pressure_pa);
        let air = Air { temperature_k, pressure_pa, density_kgm3: flight.density_kgm3 };
        Readings {
            time_s: world.day().time_s(),
            speed_mps: air.calibrated_speed_mps(flight.true_speed_mps),
            altitude_m: pose.place.altitude_m,
            position_ecef_m: world.player().body.position_ecef_m,
            velocity_ned_mps: pose.velocity_ned_mps,
            attitude_deg: pose.euler_rad.map(f64::to_degrees),
            rates_dps: flight.rates_body_radps.map(f64::to_degrees),
            alpha_deg: flight.alpha_rad.to_degrees(),
            beta_deg: flight.beta_rad.to_degrees(),
            lift_g: force_g.dot(DVec3::Y.cross(path)),
            excess_g: force_g.dot(path),
            stall_warning: reading.loads.stall_warning,
            on_ground: flight.on_ground > 0.0,
        }
    }

    pub fn climb_mps(&self) -> f64 {
        -self.velocity_ned_mps.z
    }
}

/// Flies one world. Each `hold` moves [`Pilot::controls`], and [`Pilot::step`] flies on with them.
pub struct Pilot {
    pub world: World,
    pub now: Readings,
    pub controls: Controls,
    /// Where it has found that the stick, the pedals, the nose and the throttle must rest.
    rest: Controls,
    rest_pitch_deg: f64,
}

/// The shortest turn from one heading to another.
fn turn_deg(from_deg: f64, to_deg: f64) -> f64 {
    (to_deg - from_deg + 180.0).rem_euclid(360.0) - 180.0
}

impl Pilot {
    pub fn new(world: World) -> Self {
        let (now, controls) = (Readings::of(&world), world.player().controls);
        Pilot { rest_pitch_deg: now.alpha_deg, world, now, controls, rest: controls }
    }

    /// Flies on for a moment. A crash is an error that gives its cause.
    pub fn step(&mut self) -> Result<()> {
        let (was, now) = (self.world.player().controls, self.controls);
        for (name, was, now) in [
            ("controls/pitch", was.pitch, now.pitch),
            ("controls/roll", was.roll, now.roll),
            ("controls/yaw", was.yaw, now.yaw),
            ("controls/throttle", was.throttle, now.throttle),
            ("controls/flaps", was.flaps, now.flaps),
            ("controls/gear", was.gear, now.gear),
            ("controls/brakes", was.brakes, now.brakes),
            ("controls/speed-brake", was.speed_brake, now.speed_brake),
        ] {
            if now != was {
                self.world.set_value(name, now)?;
            }
        }
        for _ in 0..TICKS_PER_STEP {
            self.world.tick()?;
        }
        self.now = Readings::of(&self.world);
        match self.world.take_happenings().into_iter().find(|(kind, _)| *kind == "crashed") {
            Some((_, cause)) => bail!("crashed: {cause}"),
            None => Ok(()),
        }
    }

    /// Steps until `fly` says that it is done, or the time is up. Gives what was seen at each step,
    /// and whether it was done in time.
    pub fn fly(
        &mut self,
        seconds: f64,
        mut fly: impl FnMut(&mut Pilot) -> bool,
    ) -> Result<(Vec<Readings>, bool)> {
        let (end_s, mut trace) = (self.now.time_s + seconds, vec![self.now]);
        while self.now.time_s < end_s {
            if fly(self) {
                return Ok((trace, true));
            }
            self.step()?;
            trace.push(self.now);
        }
        Ok((trace, false))
    }

    /// Forgets where the stick has been resting.
    pub fn rest_stick(&mut self) {
        (self.rest.pitch, self.rest.roll, self.rest.yaw) = (0.0, 0.0, 0.0);
    }

    pub fn hold_pitch(&mut self, pitch_deg: f64) {
        let Readings { attitude_deg, rates_dps, .. } = self.now;
        let (sin_bank, cos_bank) = attitude_deg.x.to_radians().sin_cos();
        let (low_deg, rising_dps) =
            (pitch_deg - attitude_deg.y, rates_dps.y * cos_bank - rates_dps.z * sin_bank);
        let stick = self.rest.pitch + 0.08 * low_deg - 0.025 * rising_dps;
        if stick.abs() < 1.0 {
            self.rest.pitch += 0.06 * low_deg.clamp(-3.0, 3.0) * STEP_S;
        }
        self.controls.pitch = stick.clamp(-1.0, 1.0);
    }

    pub fn hold_climb(&mut self, climb_mps: f64) {
        let speed_mps = self.now.velocity_ned_mps.length().max(1.0);
        let slope_deg =
            |climb_mps: f64| (climb_mps / speed_mps).clamp(-0.5, 0.5).asin().to_degrees();
        let short_deg = slope_deg(climb_mps) - slope_deg(self.now.climb_mps());
        self.rest_pitch_deg = (self.rest_pitch_deg + 0.5 * short_deg * STEP_S).clamp(-15.0, 40.0);
        self.hold_pitch(self.rest_pitch_deg + slope_deg(climb_mps) + short_deg);
    }

    /// With the ball in the middle.
    pub fn hold_bank(&mut self, bank_deg: f64) {
        let Readings { attitude_deg, rates_dps, beta_deg, .. } = self.now;
        let short_deg = turn_deg(attitude_deg.x, bank_deg);
        self.rest.roll = (self.rest.roll + 0.003 * short_deg * STEP_S).clamp(-0.5, 0.5);
        self.controls.roll =
            (self.rest.roll + 0.025 * short_deg - 0.005 * rates_dps.x).clamp(-1.0, 1.0);
        self.controls.yaw = (self.rest.yaw + 0.03 * beta_deg).clamp(-1.0, 1.0);
    }

    /// Over the ground.
    pub fn hold_track(&mut self, track_deg: f64) {
        let flown_deg = self.now.velocity_ned_mps.truncate().to_angle().to_degrees();
        let per_deg = self.now.speed_mps / 40.0;
        self.hold_bank((per_deg * turn_deg(flown_deg, track_deg)).clamp(-25.0, 25.0));
    }

    /// With the pedals, on the ground.
    pub fn steer(&mut self, heading_deg: f64) {
        self.hold_bank(0.0);
        let short_deg = turn_deg(self.now.attitude_deg.z, heading_deg);
        self.controls.yaw = (0.12 * short_deg - 0.05 * self.now.rates_dps.z).clamp(-1.0, 1.0);
    }

    /// With the throttle and, once that is closed, the speed brake.
    pub fn hold_speed(&mut self, speed_mps: f64) {
        let slow_share = (speed_mps - self.now.speed_mps) / speed_mps;
        self.rest.throttle = (self.rest.throttle + 0.4 * slow_share * STEP_S).clamp(-1.0, 1.0);
        let push = self.rest.throttle + 3.0 * slow_share;
        self.controls.throttle = push.clamp(0.0, 1.0);
        self.controls.speed_brake = (-2.0 * push).clamp(0.0, 1.0);
    }
}
