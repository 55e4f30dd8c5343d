//! macOS, which tells of its processes through `libproc`.

use std::ffi::c_int;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::process::{Child, ExitStatus};
use std::time::Duration;
use std::{io, mem};

use mach2::mach_time::mach_timebase_info;

use super::{State, is_stderr_blocked};

/// `PROC_FLAG_TRACED` of `sys/proc_info.h`.
const TRACED: u32 = 2;

/// Whether a signal is this process's own doing, and was not sent by another.
pub(super) fn is_own_signal(info: &libc::siginfo_t) -> bool {
    [0, std::process::id()].contains(&(info.si_pid as u32))
}

/// A child's status, if it ends in time.
pub fn wait(child: &mut Child, limit: Duration) -> io::Result<Option<ExitStatus>> {
    let limit =
        libc::timespec { tv_sec: limit.as_secs() as _, tv_nsec: limit.subsec_nanos().into() };
    // SAFETY: the queue is a new descriptor, and each list of events has the one entry that is stated.
    unsafe {
        let queue = libc::kqueue();
        if queue < 0 {
            return Err(io::Error::last_os_error());
        }
        let queue = OwnedFd::from_raw_fd(queue);
        let [mut wanted, mut seen]: [libc::kevent; 2] = mem::zeroed();
        (wanted.ident, wanted.filter) = (child.id() as usize, libc::EVFILT_PROC);
        (wanted.flags, wanted.fflags) = (libc::EV_ADD, libc::NOTE_EXIT);
        // For a child that has ended already, this comes back at once.
        libc::kevent(queue.as_raw_fd(), &wanted, 1, &mut seen, 1, &limit);
    }
    child.try_wait()
}

/// # Safety
/// `T` is the struct of plain numbers that `flavour` gives.
unsafe fn ask<T>(process: u32, flavour: c_int) -> Option<T> {
    let size = size_of::<T>() as c_int;
    // SAFETY: the caller's promise; no more than `size` bytes are written.
    unsafe {
        let mut answer: T = mem::zeroed();
        let written = libc::proc_pidinfo(process as _, flavour, 0, (&raw mut answer).cast(), size);
        (written == size).then_some(answer)
    }
}

fn task(process: u32) -> Option<libc::proc_taskallinfo> {
    // SAFETY: that is this flavour's struct.
    unsafe { ask(process, libc::PROC_PIDTASKALLINFO) }
}

/// A process's state, and the processor time that it has used.
pub(super) fn look_at(process: u32, _used_before: Duration) -> Option<(State, Duration)> {
    let libc::proc_taskallinfo { pbsd, ptinfo } = task(process)?;
    let state = if pbsd.pbi_status == libc::SSTOP || pbsd.pbi_flags & TRACED != 0 {
        State::Held
    } else if ptinfo.pti_numrunning > 0 {
        State::Running
    } else if is_stderr_blocked() {
        State::Held
    } else {
        State::Sleeping
    };
    // The times are in the clock's ticks, which are nanoseconds only on Intel processors.
    let mut tick_ns = mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the struct is lent for the call.
    unsafe { mach_timebase_info(&mut tick_ns) };
    let ticks = ptinfo.pti_total_user + ptinfo.pti_total_system;
    Some((state, Duration::from_nanos(ticks) * tick_ns.numer / tick_ns.denom))
}

/// How many threads this process has, if that can be told.
pub fn thread_count() -> Option<usize> {
    Some(task(std::process::id())?.ptinfo.pti_threadnum as usize)
}

/// The child of a process that has one.
pub fn child_of(parent: u32) -> Option<u32> {
    let mut child: libc::pid_t = 0;
    // SAFETY: no more bytes are written than are stated.
    unsafe {
        libc::proc_listchildpids(parent as _, (&raw mut child).cast(), size_of_val(&child) as _)
    };
    (child > 0).then_some(child as u32)
}

/// The most memory that a process has held.
pub fn peak_memory_kb(process: u32) -> Option<f64> {
    // SAFETY: the struct is plain numbers, and of the version that is asked for.
    unsafe {
        let mut usage: libc::rusage_info_v4 = mem::zeroed();
        (libc::proc_pid_rusage(process as _, libc::RUSAGE_INFO_V4, (&raw mut usage).cast()) == 0)
            .then_some(usage.ri_lifetime_max_phys_footprint as f64 / 1024.0)
    }
}
