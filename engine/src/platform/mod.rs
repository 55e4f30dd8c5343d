//! What is particular to an operating system: loading, dying, watching a process, and files.
#![allow(unsafe_code, reason = "the loader's system calls")]

use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;
use std::{mem, ptr, thread};

/// A path with its links followed, in the form that users and other programs write.
pub use dunce::canonicalize as real_path;

use crate::blackbox::{Mark, NOBODY, Panel};

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(target_os = "macos")]
pub use macos::*;
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// A process whose parent has gone has this long to finish its files.
const ORPHANS_GRACE: Duration = Duration::from_millis(700);

/// Blames the innermost plugin on this thread's stack, or else the call under way.
fn give_verdict() {
    let (panel, mark) = (Panel::current(), Mark::current());
    // Walking a damaged stack may itself crash, so the safe answer goes first.
    panel.verdict.store(mark.map_or(NOBODY, |mark| mark.culprit), SeqCst);
    let mut frames = [ptr::null_mut(); 48];
    let count = walk_stack(&mut frames);
    let library = frames[..count].iter().find_map(|&address| library_at(address));
    if let Some(library) = library.filter(|&found| mark.is_none_or(|mark| mark.library != found)) {
        panel.verdict.store(library, SeqCst);
    }
}

/// Calls `wind_up` when the parent that watches this process's panel has gone, and ends this one if
/// that is not enough.
pub fn end_with_parent(wind_up: fn()) {
    let parent = Panel::current().watcher.load(SeqCst) as u32;
    thread::spawn(move || {
        outlive(parent);
        wind_up();
        thread::sleep(ORPHANS_GRACE);
        exit_now(1);
    });
}

/// What a process is doing.
enum State {
    /// It is using a processor, or waiting for one.
    Running,
    /// It sleeps of its own will.
    Sleeping,
    /// It is stopped, traced, or waiting for a disk or for the reader of its messages.
    Held,
}

/// The processor time that a process has used, where the system tells.
pub fn processor_time(process: u32) -> Option<Duration> {
    look_at(process, Duration::ZERO).map(|(_, used)| used)
}

/// How much time a process has been given.
pub struct Progress {
    process: u32,
    processor: Duration,
}

impl Progress {
    /// Of one process.
    pub fn of(process: u32) -> Self {
        Progress { process, processor: Duration::ZERO }
    }

    /// How much of the last poll counts against a call that is still under way.
    pub fn charge(&mut self, poll: Duration) -> Duration {
        let Some((state, processor)) = look_at(self.process, self.processor) else { return poll };
        let used = processor.saturating_sub(mem::replace(&mut self.processor, processor));
        match state {
            State::Running => used.min(poll),
            State::Sleeping => poll,
            State::Held => Duration::ZERO,
        }
    }
}
