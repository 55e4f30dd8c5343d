//! The service `hardpoint.trim/1`: any aircraft's figures, steady flight and linear model.
#![allow(unsafe_code, reason = "the host's side of the trim service")]

use hardpoint_plugin_api::abi::trim::{Condition, Figures, Steady, TrimService};
use hardpoint_plugin_api::abi::{FAILED, OK, Status};

use crate::Model;
use crate::plugins::linker::with_scene;
use crate::trim::steady as answers;

pub(crate) static SERVICE: TrimService =
    TrimService { size: size_of::<TrimService>() as u32, key, figures, steady };

/// Asks about an aircraft's model and inputs, if the caller may see the world.
fn about<T>(handle: u64, ask: impl FnOnce(&Model, &[f64]) -> T) -> Option<T> {
    with_scene(|scene| {
        let (fleet, row) = scene.world.berth(handle)?;
        Some(ask(&fleet.model, fleet.inputs(row)))
    })?
}

/// # Safety
/// `out` is lent.
unsafe fn give<T>(answer: Option<T>, out: *mut T) -> Status {
    // SAFETY: the caller's promise.
    answer.map(|answer| unsafe { out.write(answer) }).map_or(FAILED, |()| OK)
}

extern "C" fn key(handle: u64) -> u64 {
    about(handle, answers::key).unwrap_or(0)
}

unsafe extern "C" fn figures(handle: u64, out: *mut Figures) -> Status {
    // SAFETY: the place is lent.
    unsafe { give(about(handle, answers::figures), out) }
}

unsafe extern "C" fn steady(handle: u64, condition: *const Condition, out: *mut Steady) -> Status {
    // SAFETY: both places are lent.
    unsafe {
        let condition = &*condition;
        give(
            about(handle, |model, inputs| answers::steady(model, inputs, condition)).flatten(),
            out,
        )
    }
}
