//! The service through which objects, pilots and displays see the world, and the first two change it.

use serde::{Deserialize, Serialize};

use super::object::{Signal, Thing};
use super::{Bytes, Sink, Status};
use crate::Vec3;

/// The interface name of [`WorldService`].
pub const WORLD: &str = "hardpoint.world/1";

/// Where a thing begins. An aircraft takes only its place, heading and speed from this: it is parked
/// if it is within 10 m of the ground, and otherwise trimmed, at its cruising speed if it has none.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Placing {
    /// Of its centre. An object that keeps to the ground is put on it.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub position_ecef_m: Vec3,
    /// Relative to the Earth.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub velocity_ecef_mps: Vec3,
    /// As in `Thing`. All zeros is along the velocity with its wings level, or else facing north.
    pub body_to_ecef: [f64; 4],
    /// Whoever is credited with what it does, or `NOBODY`.
    pub owner: u64,
    /// Equal teams are friends, but 0 is nobody's friend.
    pub team: u32,
    /// `THING_HUMAN` and `THING_REMOTE`, which only the host may give. What a remote thing owns is
    /// remote too.
    pub flags: u32,
}

/// The horizon and the ground at a place.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Site {
    /// A unit vector.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub north_ecef: Vec3,
    /// A unit vector.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub down_ecef: Vec3,
    /// Geodetic.
    pub latitude_deg: f64,
    /// Positive east.
    pub longitude_deg: f64,
    /// Of the place, above sea level.
    pub altitude_m: f64,
    /// Of the place, above the ground or the water. Infinite in a flight that has no ground.
    pub height_m: f64,
    /// 1 over a runway, taxiway or apron, or else 0.
    pub paved: f64,
    /// 1 over the sea or a lake, or else 0.
    pub water: f64,
}

/// `hardpoint.world/1`. Thread: as for values; on any other, the world is empty.
///
/// Changes wait until the call under way has returned, and are then made in order. One to a thing
/// that has gone does nothing. A display may make none, and a pilot may only `set` controls,
/// `order` its aircraft and `report`. Failure: nothing changes.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct WorldService {
    /// Bytes that the host filled in.
    pub size: u32,
    /// Writes the thing with that handle. Failure: it has gone.
    pub thing: unsafe extern "C" fn(handle: u64, out: *mut Thing) -> Status,
    /// Writes the things of those groups within a range, nearest first, and says how many. Of
    /// weapons and effects, it finds only those that are described as tracked.
    /// Lifetime: `out` has room for `capacity`, and is lent until this returns.
    pub nearby: unsafe extern "C" fn(
        centre_ecef_m: *const [f64; 3],
        range_m: f64,
        groups: u32,
        out: *mut Thing,
        capacity: usize,
    ) -> usize,
    /// Writes a thing's name for people: its call sign, or else its type's title.
    pub name: unsafe extern "C" fn(handle: u64, out: *const Sink) -> Status,
    /// Writes what is at a place. It takes about a microsecond.
    pub site: unsafe extern "C" fn(at_ecef_m: *const [f64; 3], out: *mut Site) -> Status,
    /// Makes an object of the type, or an aircraft, with that id. Gives its handle, or `NOBODY`.
    pub spawn: unsafe extern "C" fn(id: Bytes, placing: *const Placing) -> u64,
    /// Puts a thing somewhere else. An aircraft is whole and fuelled again, and immune for 5 s.
    pub place: unsafe extern "C" fn(handle: u64, placing: *const Placing) -> Status,
    /// Sends a signal: at once if the delay is 0, or else as an alarm, which goes with its object.
    pub signal: unsafe extern "C" fn(to: u64, signal: *const Signal, delay_s: f64) -> Status,
    /// Sets a value of a thing, other than its motion. `index` is from the core service.
    pub set: unsafe extern "C" fn(index: u32, handle: u64, value: f64) -> Status,
    /// Gives a thing a command of its own, its fittings' or its pilot's.
    pub order: unsafe extern "C" fn(handle: u64, line: Bytes) -> Status,
    /// Reports an event, which the player reads.
    pub report: unsafe extern "C" fn(kind: Bytes, detail: Bytes) -> Status,
}
