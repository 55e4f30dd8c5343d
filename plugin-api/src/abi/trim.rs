//! How any aircraft flies: its figures, its steady flight, and its linear model about that.

use super::Status;
use super::aircraft::Controls;

/// The interface name of [`TrimService`].
pub const TRIM: &str = "hardpoint.trim/1";

/// What a pilot would look up in an aircraft's handbook. Speeds are calibrated.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Figures {
    /// The same for all aircraft of one version of one model whose inputs are the same. Those have
    /// the same figures and the same steady flight, so answers can be remembered under it.
    pub key: u64,
    /// With the fuel and payload that it starts with.
    pub mass_kg: f64,
    /// With flaps up; 0 if it has no stall.
    pub stall_mps: f64,
    /// 0 if it hovers.
    pub cruise_mps: f64,
    /// The red line.
    pub never_exceed_mps: f64,
    /// It takes damage beyond this; infinite if it takes any load.
    pub load_limit_g: f64,
    /// The throttle setting of full dry power; 0 if it has no engine.
    pub dry_throttle: f64,
    /// 1 if it has flaps, or else 0.
    pub flaps: f64,
    /// 1 if its gear folds away, or else 0.
    pub retracts: f64,
    /// Of its centre of mass, as it stands on its gear.
    pub stance_height_m: f64,
    /// As it stands on its gear.
    pub stance_pitch_rad: f64,
    /// With its wheels on the ground, any more pitch strikes the tail or is a crash.
    pub tail_strike_rad: f64,
}

/// Straight flight to trim for: in still, standard air far from the ground, as loaded at the start.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Condition {
    /// Through the air.
    pub true_speed_mps: f64,
    /// Above sea level.
    pub altitude_m: f64,
    /// Short of power for this, it is trimmed at full power, and sinks as it must.
    pub climb_mps: f64,
    /// 0 to 1.
    pub flaps: f64,
    /// 0 is up, 1 is down.
    pub gear: f64,
}

/// Steady flight, and dx/dt = A x + B u for small changes from it.
///
/// x is the airspeed u, v, w and the rates p, q, r in body axes, then roll and pitch. u is the pitch,
/// roll, yaw and throttle controls. The aircraft's own states, such as actuators, control laws and
/// spools, are folded in as they answer within about a second, and leave only `lags_s`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Steady {
    /// Where they rest.
    pub controls: Controls,
    /// Angle of attack.
    pub alpha_rad: f64,
    /// As it was trimmed.
    pub climb_mps: f64,
    /// By rows.
    pub a: [[f64; 8]; 8],
    /// By rows.
    pub b: [[f64; 4]; 8],
    /// For each control, the time constant with which it accelerates q, p, r and u respectively.
    pub lags_s: [f64; 4],
}

/// `hardpoint.trim/1`. Thread: as for values. It works on a copy, so it never disturbs a flight, and
/// its answers depend only on the aircraft's key and the condition.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct TrimService {
    /// Bytes that the host filled in.
    pub size: u32,
    /// Gives an aircraft's key alone, quickly; or 0 if the handle is not an aircraft's.
    pub key: unsafe extern "C" fn(handle: u64) -> u64,
    /// Writes an aircraft's figures. It takes microseconds. Failure: the handle is not an aircraft's.
    pub figures: unsafe extern "C" fn(handle: u64, out: *mut Figures) -> Status,
    /// Trims an aircraft and linearises it. It takes up to a few milliseconds.
    /// Failure: the handle is not an aircraft's, or there is no such steady flight.
    pub steady:
        unsafe extern "C" fn(handle: u64, condition: *const Condition, out: *mut Steady) -> Status,
}
