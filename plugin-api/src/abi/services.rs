//! The host's core service.

use std::ffi::c_void;

use super::{Bytes, Status};

/// The interface name of [`CoreService`].
pub const CORE: &str = "hardpoint.core/1";

/// For the log only.
pub const LOG_INFO: u32 = 0;
/// Shown to the player too.
pub const LOG_WARNING: u32 = 1;

/// Logging, values and commands: `hardpoint.core/1`. `context` is the host table's.
///
/// Values are there for displays, graphics drivers, objects, pilots and what they import, on the
/// thread that the host called them on. An aircraft reads NaN: all that it may depend on is in its batch.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct CoreService {
    /// Bytes that the host filled in.
    pub size: u32,
    /// Adds a line to the plugin's log. Thread: any.
    pub log: unsafe extern "C" fn(context: *const c_void, level: u32, text: Bytes),
    /// Says why the call under way is about to fail. Thread: any.
    pub fail: unsafe extern "C" fn(context: *const c_void, text: Bytes),
    /// The index of a value's name, which need not exist yet. Thread: any. Lifetime: the process's.
    pub find_value: unsafe extern "C" fn(name: Bytes) -> u32,
    /// A value of an object, where 0 is the player's aircraft. NaN when there is no such value now.
    pub get_value: unsafe extern "C" fn(index: u32, object: u64) -> f64,
    /// Queues a command for the start of the next tick. Commands that write files are refused,
    /// and so are all from objects and pilots, which have the world service.
    /// Thread: as for values. Failure: nothing is queued.
    pub command: unsafe extern "C" fn(context: *const c_void, line: Bytes) -> Status,
}
