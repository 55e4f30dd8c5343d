//! Linux, which tells of its processes in `/proc`.

use std::ffi::c_int;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::process::{Child, ExitStatus};
use std::time::Duration;
use std::{fs, io};

use super::{State, is_ready, is_stderr_blocked};

/// Whether a signal is this process's own doing, and was not sent by another.
pub(super) fn is_own_signal(info: &libc::siginfo_t) -> bool {
    // SAFETY: a signal that the kernel did not raise has a sender.
    info.si_code > 0 || unsafe { info.si_pid() } as u32 == std::process::id()
}

/// A child's status, if it ends in time.
pub fn wait(child: &mut Child, limit: Duration) -> io::Result<Option<ExitStatus>> {
    // SAFETY: on success the call gives a new descriptor, which nothing else owns.
    let descriptor = unsafe {
        let descriptor = libc::syscall(libc::SYS_pidfd_open, child.id(), 0) as c_int;
        (descriptor >= 0).then(|| OwnedFd::from_raw_fd(descriptor))
    };
    // `poll` ignores a negative descriptor, and then only sleeps.
    is_ready(descriptor.as_ref().map_or(-1, AsRawFd::as_raw_fd), libc::POLLIN, limit);
    child.try_wait()
}

fn field<'a>(status: &'a str, name: &str) -> Option<&'a str> {
    status.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()
}

/// A process's state, and the processor time that it has used.
pub(super) fn look_at(process: u32, _used_before: Duration) -> Option<(State, Duration)> {
    let (mut states, mut hundredths_s, mut traced) = (String::new(), 0, false);
    for task in fs::read_dir(format!("/proc/{process}/task")).ok()?.flatten() {
        let read = |name| fs::read_to_string(task.path().join(name)).unwrap_or_default();
        let (status, stat) = (read("status"), read("stat"));
        traced |= field(&status, "TracerPid:").is_some_and(|tracer| tracer != "0");
        states.extend(field(&status, "State:"));
        // Fields 14 and 15 are its user and system time.
        let times = stat.rsplit(") ").next().unwrap_or("").split(' ').skip(11).take(2);
        hundredths_s += times.flat_map(str::parse::<u64>).sum::<u64>();
    }
    let state = if !traced && states.contains('R') {
        State::Running
    } else if traced || states.contains(['T', 'D']) || is_stderr_blocked() {
        State::Held
    } else {
        State::Sleeping
    };
    Some((state, Duration::from_millis(10 * hundredths_s)))
}

/// How many threads this process has, if that can be told.
pub fn thread_count() -> Option<usize> {
    Some(fs::read_dir("/proc/self/task").ok()?.count())
}

/// The child of a process that has one.
pub fn child_of(parent: u32) -> Option<u32> {
    fs::read_to_string(format!("/proc/{parent}/task/{parent}/children")).ok()?.trim().parse().ok()
}

/// The most memory that a process has held.
pub fn peak_memory_kb(process: u32) -> Option<f64> {
    field(&fs::read_to_string(format!("/proc/{process}/status")).ok()?, "VmHWM:")?.parse().ok()
}
