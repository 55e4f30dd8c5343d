//! The host's core services: the log, shared values and commands.
//!
//! With no host, as in a unit test, the log goes nowhere and every value is NaN.

use std::ffi::c_void;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use super::import::Import;
use crate::abi::object::PLAYER;
use crate::abi::services::{CORE, CoreService, LOG_INFO, LOG_WARNING};
use crate::abi::{self, Bytes, OK};

static HOST: AtomicPtr<abi::Host> = AtomicPtr::new(std::ptr::null_mut());
// SAFETY: this is the table that the host exports under that name.
static SERVICE: Import<CoreService> = unsafe { Import::new(CORE) };

/// # Safety
/// `host` lasts as long as the process.
pub(super) unsafe fn connect(host: *const abi::Host) {
    HOST.store(host.cast_mut(), Ordering::Release);
}

pub(super) fn table() -> Option<&'static abi::Host> {
    // SAFETY: it is null, or what `connect` was promised.
    unsafe { HOST.load(Ordering::Acquire).as_ref() }
}

fn core() -> Option<(&'static CoreService, *const c_void)> {
    Some((SERVICE.table()?, table()?.context))
}

fn log_at(level: u32, text: &str) {
    if let Some((core, context)) = core() {
        // SAFETY: the context is the host's own, and the text outlives the call.
        unsafe { (core.log)(context, level, Bytes::lend(text)) }
    }
}

/// Adds a line to the plugin's log.
pub fn log(text: &str) {
    log_at(LOG_INFO, text);
}

/// Adds a line to the plugin's log and shows it to the player.
pub fn warn(text: &str) {
    log_at(LOG_WARNING, text);
}

pub(super) fn fail(text: &str) {
    if let Some((core, context)) = core() {
        // SAFETY: the context is the host's own, and the text outlives the call.
        unsafe { (core.fail)(context, Bytes::lend(text)) }
    }
}

/// Queues a command for the start of the next tick, and says whether the host took it.
pub fn command(line: &str) -> bool {
    // SAFETY: the context is the host's own, and the text outlives the call.
    core()
        .is_some_and(|(core, context)| unsafe { (core.command)(context, Bytes::lend(line)) } == OK)
}

/// A shared value, found by name on first use: `static MACH: Value = Value::named("air/mach");`
pub struct Value {
    name: &'static str,
    index: OnceLock<u32>,
}

impl Value {
    /// The value need not exist yet.
    pub const fn named(name: &'static str) -> Self {
        Value { name, index: OnceLock::new() }
    }

    /// The player's; NaN while there is no such value.
    pub fn get(&self) -> f64 {
        self.of(PLAYER)
    }

    /// That of the object with this handle; NaN if it has none, or is gone.
    pub fn of(&self, object: u64) -> f64 {
        let Some(core) = SERVICE.table() else { return f64::NAN };
        // SAFETY: the host checks the index and the handle.
        unsafe { (core.get_value)(self.index(core), object) }
    }

    /// Sets that of the object with this handle, as a change to the [`world`](super::world).
    pub fn set(&self, object: u64, value: f64) {
        if let (Some(core), Some(world)) = (SERVICE.table(), super::world::SERVICE.table()) {
            // SAFETY: the host checks all three.
            unsafe { (world.set)(self.index(core), object, value) };
        }
    }

    fn index(&self, core: &CoreService) -> u32 {
        // SAFETY: the name outlives the call.
        *self.index.get_or_init(|| unsafe { (core.find_value)(Bytes::lend(self.name)) })
    }
}
