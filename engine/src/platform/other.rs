//! Systems other than Linux, with the standard library alone: blame goes by the call under way, and
//! a call's time by the watchdog's polls.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

/// # Safety
/// It runs the library's initialisers.
pub unsafe fn open_library(path: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: the caller's promise.
    unsafe { libloading::Library::new(path) }
}

/// Standard output, which plugins share here.
pub fn take_stdout() -> io::Result<Box<dyn Write + Send>> {
    Ok(Box::new(io::stdout()))
}

/// Here the supervisor reads the blame from the panel.
pub fn blame_crashes() {}

/// Here a child outlives a parent that is killed.
pub fn end_with_parent(_: fn()) {}

/// Ends the process.
pub fn exit_now(code: i32) -> ! {
    std::process::exit(code)
}

/// Here what the process has started runs on to its end.
pub fn end_group() -> ! {
    exit_now(0)
}

/// How many threads this process has, if that can be told.
pub fn thread_count() -> Option<usize> {
    None
}

/// How a process ended, to follow a plugin's name.
pub fn describe_exit(status: ExitStatus) -> String {
    format!("ended the process ({status})")
}

/// Waits for a child with a time limit.
pub struct Waiter;

impl Waiter {
    /// For one child.
    pub fn new(_: &Child) -> Self {
        Waiter
    }

    /// Its status, if it ends in time.
    pub fn wait(&self, child: &mut Child, limit: Duration) -> io::Result<Option<ExitStatus>> {
        let start = Instant::now();
        while child.try_wait()?.is_none() && start.elapsed() < limit {
            std::thread::sleep(Duration::from_millis(2));
        }
        child.try_wait()
    }
}

/// How much time a process has been given.
pub struct Progress;

impl Progress {
    /// Of one process.
    pub fn of(_: u32) -> Self {
        Progress
    }

    /// All of the poll.
    pub fn charge(&mut self, poll: Duration) -> Duration {
        poll
    }
}
