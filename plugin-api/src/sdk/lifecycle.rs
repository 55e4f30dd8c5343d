//! The entries that every kind's table begins with, written once for all the kinds' traits.

use std::ffi::c_void;

use serde::Serialize;

use super::ffi::guard;
use super::{Result, Source, State, state};
use crate::abi::{self, Base, Bytes, Sink, Status};

/// A kind's trait, seen through a transparent wrapper of the author's type.
pub(super) trait Lifecycle: Sized {
    type State: State;
    type Description: Default + Serialize;

    fn create(source: &Source, description: &mut Self::Description) -> Result<Self>;

    /// A net driver has no commands, and an object takes its own through its table's entry.
    fn command(&mut self, _: &mut Self::State, name: &str, _: &str) -> Result<()> {
        Err(format!("it has no command `{name}`").into())
    }
}

/// A command's name, and its arguments.
pub(super) fn split_command(line: &str) -> (&str, &str) {
    line.split_once(' ').map_or((line, ""), |(name, arguments)| (name, arguments.trim()))
}

/// The beginning of a `Table` whose instances are boxed `L`s and whose states are boxed `L::State`s.
pub(super) fn base<L: Lifecycle, Table>() -> Base {
    let has_state = size_of::<L::State>() > 0;
    Base {
        table_size: size_of::<Table>() as u32,
        create: Some(create::<L>),
        destroy: Some(destroy::<L>),
        new_state: Some(new_state::<L>),
        drop_state: Some(drop_state::<L>),
        save: has_state.then_some(save::<L>),
        restore: has_state.then_some(restore::<L>),
        command: Some(command::<L>),
    }
}

unsafe extern "C" fn create<L: Lifecycle>(
    source: *const abi::Source,
    sink: *const Sink,
    instance: *mut *mut c_void,
) -> Status {
    guard(|| {
        let mut description = L::Description::default();
        // SAFETY: the host lends all three pointers until this returns.
        unsafe {
            let created = L::create(&Source::from_abi(source), &mut description)?;
            Sink::put(sink, &serde_json::to_vec(&description)?);
            *instance = Box::into_raw(Box::new(created)).cast();
        }
        Ok(())
    })
}

unsafe extern "C" fn destroy<L: Lifecycle>(instance: *mut c_void) -> Status {
    guard(|| {
        // SAFETY: `create` boxed it, and the host destroys it once.
        drop(unsafe { Box::from_raw(instance.cast::<L>()) });
        Ok(())
    })
}

unsafe extern "C" fn new_state<L: Lifecycle>(_: *mut c_void, state: *mut *mut c_void) -> Status {
    guard(|| {
        // SAFETY: the host lends the place to write to.
        unsafe { *state = Box::into_raw(Box::new(L::State::default())).cast() };
        Ok(())
    })
}

unsafe extern "C" fn drop_state<L: Lifecycle>(_: *mut c_void, state: *mut c_void) -> Status {
    guard(|| {
        // SAFETY: `new_state` boxed it, and the host drops it once.
        drop(unsafe { Box::from_raw(state.cast::<L::State>()) });
        Ok(())
    })
}

unsafe extern "C" fn save<L: Lifecycle>(
    _: *mut c_void,
    state: *mut c_void,
    out: *const Sink,
) -> Status {
    guard(|| {
        // SAFETY: the state is from `new_state`, and the sink is lent until this returns.
        unsafe { Sink::put(out, &state::save(&*state.cast::<L::State>())?) };
        Ok(())
    })
}

unsafe extern "C" fn restore<L: Lifecycle>(
    _: *mut c_void,
    state: *mut c_void,
    saved: Bytes,
) -> Status {
    guard(|| {
        // SAFETY: the state is from `new_state` and not in use; the bytes are lent.
        unsafe { *state.cast::<L::State>() = state::restore(saved.as_slice())? };
        Ok(())
    })
}

unsafe extern "C" fn command<L: Lifecycle>(
    instance: *mut c_void,
    state: *mut c_void,
    line: Bytes,
) -> Status {
    guard(|| {
        // SAFETY: both are from this table's entries and no other call is under way.
        let (instance, state, line) =
            unsafe { (&mut *instance.cast::<L>(), &mut *state.cast(), line.as_text()) };
        let (name, arguments) = split_command(&line);
        instance.command(state, name, arguments)
    })
}
