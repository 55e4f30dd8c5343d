//! The net kind: a carrier of datagrams, which knows nothing of the game.

use std::ffi::c_void;

use super::{Base, Bytes, Status};

/// The interface name of [`NetTable`].
pub const NET: &str = "hardpoint.net/1";

/// An address is text of the driver's choosing, up to this long, which stays the same for a peer
/// through a reload. The empty one is the far end: a caller's server, or the other end of a line.
pub const MOST_ADDRESS_BYTES: usize = 63;

/// A port that the player has asked for.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Opening {
    /// Bytes that the host filled in.
    pub size: u32,
    /// 1 to wait for whoever calls; 0 to call the one server that the options name.
    pub listens: u32,
    /// What follows the driver's id and a colon in `--port`.
    pub options: Bytes,
    /// Empty at first. After a reload or a crash, the last `resume` that any version gave.
    pub resume: Bytes,
}

/// Where a driver puts what has arrived.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Inbox {
    /// Bytes that the host filled in.
    pub size: u32,
    /// Take in no more datagrams than this, good or bad, so that a flood cannot hold up the game.
    pub most: u32,
    /// Pass it back to `deliver`.
    pub context: *mut c_void,
    /// Gives the host one datagram. Thread: the one that was given the inbox, until that call
    /// returns. Lifetime: the host copies both.
    pub deliver: unsafe extern "C" fn(context: *mut c_void, from: Bytes, datagram: Bytes),
}

/// What a port is like now. The host gives it zeroed.
/// Lifetime: its bytes are lent until the next call about that port.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct LinkState {
    /// Bytes that the host has room for.
    pub size: u32,
    /// The largest datagram that it carries.
    pub datagram_bytes: u32,
    /// What framing adds to each datagram.
    pub overhead_bytes: u32,
    /// The rate that the host must keep to, framing included; 0 for no limit.
    pub bytes_per_s: f64,
    /// How many damaged or oversized datagrams it has dropped since it was opened.
    pub corrupt: u64,
    /// The options with all that was left open filled in, such as port 0; empty if they are the same.
    pub bound: Bytes,
    /// Text from which `open` can make the very same port again.
    pub resume: Bytes,
    /// Why it carries nothing for now; empty while it works.
    pub trouble: Bytes,
}

/// `hardpoint.net/1`. No entry may wait for a device or a network.
/// Thread: as for `base`.
#[repr(C)]
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct NetTable {
    /// Each port has an instance, and no states. `create` must open nothing.
    pub base: Base,
    /// Opens a port. Failure: `FAILED` only refuses it, and the player reads why.
    pub open: Option<
        unsafe extern "C" fn(
            instance: *mut c_void,
            opening: *const Opening,
            port: *mut *mut c_void,
        ) -> Status,
    >,
    /// Frees a port and its device. It is called after a fault too, so that another version can open it.
    pub close: Option<unsafe extern "C" fn(port: *mut c_void) -> Status>,
    /// Says what the link is like. It is called after `open` and after each `receive`.
    pub describe: Option<unsafe extern "C" fn(port: *mut c_void, link: *mut LinkState) -> Status>,
    /// Sends one datagram, whole or not at all. Failure: `FAILED` only says that it was dropped.
    pub send: Option<unsafe extern "C" fn(port: *mut c_void, to: Bytes, datagram: Bytes) -> Status>,
    /// Delivers what has arrived. It is called about once a tick.
    pub receive: Option<unsafe extern "C" fn(port: *mut c_void, inbox: *const Inbox) -> Status>,
}
