//! The object and pilot kinds: what moves, collides, is carried or steers, besides flight models.

use std::ffi::c_void;

use serde::{Deserialize, Serialize};

use super::aircraft::Flight;
use super::{Base, Bytes, Status};
use crate::Vec3;

/// The interface name of an [`ObjectTable`] that is one type of object.
pub const OBJECT: &str = "hardpoint.object/1";
/// The interface name of an [`ObjectTable`] that flies aircraft. An aircraft has one pilot at most.
pub const PILOT: &str = "hardpoint.pilot/1";

/// The handle of the player's aircraft.
pub const PLAYER: u64 = 0;
/// A handle that nothing has. Every handle fits a value exactly, and none comes back once its
/// object has gone.
pub const NOBODY: u64 = 4294967295;

/// Meets aircraft, weapons, targets and scenery.
pub const GROUP_AIRCRAFT: u32 = 1;
/// Meets aircraft, targets and scenery, but not its owner or its team, and is spent when it does.
pub const GROUP_WEAPONS: u32 = 2;
/// Meets aircraft, weapons, targets and scenery.
pub const GROUP_TARGETS: u32 = 4;
/// Meets aircraft, weapons and targets.
pub const GROUP_SCENERY: u32 = 8;
/// Meets nothing but the ground.
pub const GROUP_EFFECTS: u32 = 16;

/// It has run out of hit points, or crashed.
pub const THING_DESTROYED: u32 = 1;
/// It stands on the ground.
pub const THING_ON_GROUND: u32 = 2;
/// It is a player's aircraft.
pub const THING_HUMAN: u32 = 4;
/// Another computer decides what becomes of it.
pub const THING_REMOTE: u32 = 8;

/// It has been made, fitted to an aircraft, or its aircraft has been placed afresh.
pub const SIGNAL_CREATED: u32 = 1;
/// It is harmed by `amount` hit points, which the engine has taken off before it hears.
pub const SIGNAL_DAMAGE: u32 = 2;
/// It has run out of hit points, or crashed. `from` did it. It stays until it is removed.
pub const SIGNAL_DESTROYED: u32 = 3;
/// It has met `from`, closing at `amount` m/s. A weapon is removed once it has heard.
pub const SIGNAL_CONTACT: u32 = 4;
/// It has met the ground or a town's building, closing at `amount` m/s. A point is removed once it
/// has heard.
pub const SIGNAL_GROUND: u32 = 5;
/// Its time is up, and it is removed once it has heard. Anybody may send it, or set it as an alarm.
pub const SIGNAL_REMOVE: u32 = 6;
/// Its aircraft has become another, or has other code.
pub const SIGNAL_AIRCRAFT_CHANGED: u32 = 7;
/// It is mended by `amount` hit points, unless it has been destroyed.
pub const SIGNAL_REPAIR: u32 = 8;

/// An aircraft or an object as anybody may see it. Places are Earth-centred and Earth-fixed.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Thing {
    /// Its own.
    pub handle: u64,
    /// Whoever is credited with what it does, or `NOBODY`. An aircraft owns itself.
    pub owner: u64,
    /// Of its centre.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub position_ecef_m: Vec3,
    /// Relative to the Earth.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub velocity_ecef_mps: Vec3,
    /// Over the last tick, gravity included.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub acceleration_ecef_mps2: Vec3,
    /// The unit quaternion x, y, z, w that takes body axes to the Earth's.
    pub body_to_ecef: [f64; 4],
    /// Roll, pitch and yaw rates.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub rates_body_radps: Vec3,
    /// Two things meet within three quarters of the sum of their radii.
    pub radius_m: f64,
    /// All of it.
    pub mass_kg: f64,
    /// When it is whole; 0 if nothing harms it.
    pub hit_points: f64,
    /// From 1 down to 0.
    pub health: f64,
    /// Since it was made.
    pub age_s: f64,
    /// The 32-bit FNV-1a hash of its type's id, or of its aircraft's.
    pub kind: u32,
    /// One of the `GROUP_` constants.
    pub group: u32,
    /// Equal teams are friends, but 0 is nobody's friend.
    pub team: u32,
    /// `THING_` constants.
    pub flags: u32,
}

/// A message to a thing, which may ignore it. One to an aircraft goes to its fittings and its pilot.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Signal {
    /// A `SIGNAL_` constant, or the 32-bit FNV-1a hash of a name of the sender's choosing.
    pub kind: u32,
    /// The 32-bit FNV-1a hash of the id of the type that caused it, or 0.
    pub cause: u32,
    /// Who it is from, or `NOBODY`. For damage, whoever is credited with it.
    pub from: u64,
    /// What it means depends on the kind.
    pub amount: f64,
    /// Where it happened.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub at_ecef_m: Vec3,
}

/// What an object does to its own motion, or a fitting to its aircraft's. It holds until changed.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Burden {
    /// At the centre of mass. A point's x axis lies along its velocity, and its y axis is level.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub force_body_n: Vec3,
    /// It turns only rigid bodies and aircraft.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub moment_body_nm: Vec3,
    /// Added to its mass.
    pub mass_kg: f64,
    /// Added to its drag coefficient times its area.
    pub drag_area_m2: f64,
}

/// One object while its plugin is called.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Subject {
    /// Itself, of which it may change the position, velocity, attitude and rates; or, for a fitting
    /// or a pilot, its aircraft, which it may not change.
    pub thing: Thing,
    /// In and out. A pilot's is ignored.
    pub burden: Burden,
    /// Since its last tick.
    pub step_s: f64,
    /// In and out: how long until its next tick. A signal, a command or a set value cuts that short.
    pub wait_s: f64,
    /// Random bits that depend only on the seed, the object and the call.
    pub random: u64,
    /// What `new_state` made for it.
    pub private: *mut c_void,
    /// In and out: its described values, in order.
    pub values: *mut f64,
    /// How many.
    pub value_count: usize,
    /// For a fitting or a pilot, how its aircraft flies; or else null. A pilot changes the controls.
    pub flight: *mut Flight,
}

/// `hardpoint.object/1` and `hardpoint.pilot/1`. Only `base.create` is required.
///
/// Thread: the host's main one, with the core, land, trim and world services open. What they show is
/// the world as it was before the call. Lifetime: the subjects are copies, lent until the call
/// returns. Failure: a number in them that is not finite counts as one.
#[repr(C)]
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct ObjectTable {
    /// There is one state for each object. Its `command` entry is not used.
    pub base: Base,
    /// Lets those whose wait is over act, before anything moves in a tick.
    pub tick: Option<
        unsafe extern "C" fn(
            instance: *const c_void,
            subjects: *mut Subject,
            count: usize,
        ) -> Status,
    >,
    /// Gives one of them a signal.
    pub signal: Option<
        unsafe extern "C" fn(
            instance: *const c_void,
            subject: *mut Subject,
            signal: *const Signal,
        ) -> Status,
    >,
    /// Gives one of them a command that the description lists; `line` is its name and arguments.
    /// Failure: `FAILED` only refuses the command.
    pub command: Option<
        unsafe extern "C" fn(instance: *const c_void, subject: *mut Subject, line: Bytes) -> Status,
    >,
}
