//! What a graph can read of the flight.

use hardpoint_flight::atmosphere::SEA_LEVEL_DENSITY_KGM3;
use hardpoint_plugin_api::prelude::Flight;

use crate::graph::{Expr, Function, Port, Vector};

macro_rules! sensed {
    ($($name:ident $($field:ident).+,)+) => {
        /// The numbers of a [`Flight`], in its units.
        #[derive(Clone, Copy)]
        pub enum Sensed {
            $($name,)+
        }

        impl Sensed {
            pub const COUNT: usize = [$(Sensed::$name,)+].len();

            #[inline(always)]
            pub fn load<const LANES: usize>(flight: &Flight, registers: &mut [[f64; LANES]], lane: usize) {
                let registers = &mut registers[..Self::COUNT];
                $(registers[Sensed::$name as usize][lane] = flight.$($field).+;)+
            }
        }
    };
}

sensed! {
    Time time_s,
    U airspeed_body_mps.x,
    V airspeed_body_mps.y,
    W airspeed_body_mps.z,
    P rates_body_radps.x,
    Q rates_body_radps.y,
    R rates_body_radps.z,
    VelocityX velocity_body_mps.x,
    VelocityY velocity_body_mps.y,
    VelocityZ velocity_body_mps.z,
    GravityX gravity_body_mps2.x,
    GravityY gravity_body_mps2.y,
    GravityZ gravity_body_mps2.z,
    NorthX north_body.x,
    NorthY north_body.y,
    NorthZ north_body.z,
    DownX down_body.x,
    DownY down_body.y,
    DownZ down_body.z,
    EarthX down_ecef.x,
    EarthY down_ecef.y,
    EarthZ down_ecef.z,
    Airspeed true_speed_mps,
    Alpha alpha_rad,
    Beta beta_rad,
    Mach mach,
    DynamicPressure dynamic_pressure_pa,
    Density density_kgm3,
    Temperature temperature_k,
    Pressure pressure_pa,
    Altitude altitude_m,
    Height height_m,
    OnGround on_ground,
    Health health,
    Fuel fuel_kg,
    Carried carried_kg,
    Pitch controls.pitch,
    Roll controls.roll,
    Yaw controls.yaw,
    Throttle controls.throttle,
    Flaps controls.flaps,
    Gear controls.gear,
    Brakes controls.brakes,
    BrakeLeft controls.brake_left,
    BrakeRight controls.brake_right,
    SpeedBrake controls.speed_brake,
}

use Sensed::*;

impl From<Sensed> for Expr {
    fn from(sensed: Sensed) -> Self {
        sensed.get()
    }
}

impl Sensed {
    pub fn get(self) -> Expr {
        Expr::Port(self.port())
    }

    pub fn port(self) -> Port {
        Port::Sensed(self as usize)
    }
}

pub fn airspeed_body_mps() -> Vector {
    [U, V, W].map(Sensed::get)
}

pub fn rates_body_radps() -> Vector {
    [P, Q, R].map(Sensed::get)
}

pub fn density_ratio() -> Expr {
    Density.get() * (1.0 / SEA_LEVEL_DENSITY_KGM3)
}

pub fn equivalent_airspeed_mps() -> Expr {
    (DynamicPressure.get() * (2.0 / SEA_LEVEL_DENSITY_KGM3)).sqrt()
}

/// Finite even with no ground at all.
pub fn height_m() -> Expr {
    Height.get().min(1e7)
}

pub fn climb_rate_mps() -> Expr {
    -Function::Sum.of([VelocityX.get() * DownX, VelocityY.get() * DownY, VelocityZ.get() * DownZ])
}

pub fn bank_rad() -> Expr {
    DownY.get().atan2(DownZ.get())
}

pub fn pitch_rad() -> Expr {
    Function::Call(|x, _| x.asin()).of([(-DownX.get()).clamp(-1.0, 1.0)])
}

pub fn latitude_rad() -> Expr {
    (-EarthZ.get()).atan2((EarthX.get() * EarthX + EarthY.get() * EarthY).sqrt())
}

pub fn longitude_rad() -> Expr {
    (-EarthY.get()).atan2(-EarthX.get())
}

/// From -pi to pi.
pub fn heading_rad() -> Expr {
    (DownY.get() * NorthZ - DownZ.get() * NorthY).atan2(NorthX.get())
}
