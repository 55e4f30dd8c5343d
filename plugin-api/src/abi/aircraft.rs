//! The aircraft kind. The engine integrates; an aircraft only says what pushes it.

use std::ffi::c_void;

use serde::{Deserialize, Serialize};

use super::{Base, Sink, Source, Status};
use crate::Vec3;

/// The interface name of [`AircraftTable`].
pub const AIRCRAFT: &str = "hardpoint.aircraft/1";

/// The controls that every aircraft has, trim included.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Controls {
    /// -1 to 1; positive is nose up.
    pub pitch: f64,
    /// -1 to 1; positive is right wing down.
    pub roll: f64,
    /// -1 to 1; positive is nose right.
    pub yaw: f64,
    /// 0 to 1, afterburner included.
    pub throttle: f64,
    /// 0 to 1.
    pub flaps: f64,
    /// 0 is up, 1 is down.
    pub gear: f64,
    /// 0 to 1, on both sides.
    pub brakes: f64,
    /// 0 to 1.
    pub brake_left: f64,
    /// 0 to 1.
    pub brake_right: f64,
    /// 0 to 1.
    pub speed_brake: f64,
}

/// How one aircraft moves at one instant, and the air around its centre of mass. Within a tick, the
/// air and gravity are those of the tick's middle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Flight {
    /// Simulated time.
    pub time_s: f64,
    /// Velocity through the air.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub airspeed_body_mps: Vec3,
    /// Roll, pitch and yaw rates relative to the air.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub rates_body_radps: Vec3,
    /// Velocity over the ground.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub velocity_body_mps: Vec3,
    /// The acceleration of free fall over the rotating Earth.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub gravity_body_mps2: Vec3,
    /// The unit vector toward north.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub north_body: Vec3,
    /// The unit vector straight down.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub down_body: Vec3,
    /// The same in Earth-centred axes, which gives the latitude and the longitude.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub down_ecef: Vec3,
    /// The length of `airspeed_body_mps`.
    pub true_speed_mps: f64,
    /// Angle of attack, -pi to pi; 0 at rest.
    pub alpha_rad: f64,
    /// Sideslip, positive with the wind from the right; 0 at rest.
    pub beta_rad: f64,
    /// True airspeed over the speed of sound.
    pub mach: f64,
    /// Half the density times the square of the true airspeed.
    pub dynamic_pressure_pa: f64,
    /// Of the air.
    pub density_kgm3: f64,
    /// Of the air.
    pub temperature_k: f64,
    /// Static pressure.
    pub pressure_pa: f64,
    /// Above sea level.
    pub altitude_m: f64,
    /// Above the ground.
    pub height_m: f64,
    /// 1 if anything touched the ground in the last tick, or else 0.
    pub on_ground: f64,
    /// From 1 down to 0.
    pub health: f64,
    /// Fuel on board. The engine adds its mass.
    pub fuel_kg: f64,
    /// Payload and stores. The engine adds their mass.
    pub carried_kg: f64,
    /// What the pilot asks for.
    pub controls: Controls,
}

/// Mass properties.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Mass {
    /// Above zero.
    pub mass_kg: f64,
    /// The centre of mass, from the datum.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub centre_m: Vec3,
    /// Ixx, Iyy and Izz about the centre of mass.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub moments_kgm2: Vec3,
    /// Ixy, Iyz and Izx as integrals: the tensor's off-diagonal terms are their negatives.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub products_kgm2: Vec3,
}

/// What pushes one aircraft. The host fills it in first, with no force, the described mass and the
/// pilot's gear, flaps, rudder and brakes, so an aircraft writes only what it models.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Loads {
    /// All but weight and the ground's push.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub force_body_n: Vec3,
    /// About the datum. The engine moves it to the centre of mass.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub moment_body_nm: Vec3,
    /// Without fuel, payload and stores.
    pub mass: Mass,
    /// Where the fuel's mass is now.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub fuel_at_m: Vec3,
    /// Positive when burning.
    pub fuel_flow_kgps: f64,
    /// 0 to 1. Contacts that retract carry weight only when it is 1.
    pub gear_extension: f64,
    /// 0 to 1, to show.
    pub flap_extension: f64,
    /// -1 to 1, of each steered contact's angle; positive turns right.
    pub steering: f64,
    /// 0 to 1.
    pub brake_left: f64,
    /// 0 to 1.
    pub brake_right: f64,
    /// 0 in normal flight, above 0 while the horn should sound, 1 once the wing has stalled.
    pub stall_warning: f64,
    /// To show and hear: 0 is off, 1 is full dry power, 2 is full afterburner.
    pub engine_power: f64,
    /// To show and hear.
    pub engine_rpm: f64,
}

/// Several aircraft of one instance. Each array has a row for each aircraft.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Batch {
    /// Bytes that the host filled in.
    pub size: u32,
    /// How many aircraft.
    pub count: usize,
    /// The length of a row of `states` and of `rates`.
    pub state_count: usize,
    /// The length of a row of `inputs`.
    pub input_count: usize,
    /// How each one moves.
    pub flights: *const Flight,
    /// What `new_state` made for each one. Only `tick` may change what they point to.
    pub privates: *const *mut c_void,
    /// The described inputs in order, then a column for each readout given to `set_overridden`.
    pub inputs: *const f64,
    /// The described states in order. Only `tick` may change them.
    pub states: *mut f64,
    /// Out: each state's rate of change. It starts at zero.
    pub rates: *mut f64,
    /// Out.
    pub loads: *mut Loads,
}

/// `hardpoint.aircraft/1`. Only `base.create` and `loads` are required.
#[repr(C)]
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct AircraftTable {
    /// There is one state for each aircraft that flies.
    pub base: Base,
    /// Writes `loads` and `rates`, as a pure function of the batch: the engine also calls it at
    /// instants that never happen, to integrate, trim and linearise.
    /// Thread: any, and several at once with different aircraft.
    /// Failure: a number that is not finite counts as one.
    pub loads: Option<unsafe extern "C" fn(instance: *const c_void, batch: *const Batch) -> Status>,
    /// Makes discrete changes to states and private state, at the start of each tick.
    /// Thread: as for `loads`.
    pub tick: Option<unsafe extern "C" fn(instance: *const c_void, batch: *const Batch) -> Status>,
    /// Writes each described readout of a batch of one to `out`, and changes nothing.
    /// Thread: as for `loads`.
    pub readouts: Option<
        unsafe extern "C" fn(
            instance: *const c_void,
            batch: *const Batch,
            out: *mut f64,
            count: usize,
        ) -> Status,
    >,
    /// From now on these readouts, by index, each have a further column in `inputs`. It holds the
    /// number to use in the readout's place, or NaN for an aircraft that leaves the readout alone.
    /// Thread: as for `base`.
    pub set_overridden: Option<
        unsafe extern "C" fn(instance: *mut c_void, readouts: *const u32, count: usize) -> Status,
    >,
    /// Runs the check cases that data files carry, and writes a JSON array of
    /// `{"name", "passed", "detail"}`. It needs no instance.
    /// Thread: any. Failure: the files could not be read.
    pub check: Option<unsafe extern "C" fn(source: *const Source, out: *const Sink) -> Status>,
}
