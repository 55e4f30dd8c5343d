//! Linux.

use std::ffi::{CStr, c_int, c_void};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::{ExitStatusExt, parent_id};
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;
use std::{mem, ptr, thread};

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};

use crate::blackbox::{Mark, NOBODY, Panel};

/// Binds every symbol at once, so that an undefined one is refused now and not met in flight.
///
/// # Safety
/// It runs the library's initialisers.
pub unsafe fn open_library(path: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: the caller's promise.
    unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
}

/// Standard output, for the host alone: what plugins print goes to standard error from now on.
pub fn take_stdout() -> io::Result<Box<dyn Write + Send>> {
    let stdout = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: descriptor 1 stays open, on another file.
    unsafe { libc::dup2(2, 1) };
    Ok(Box::new(File::from(stdout)))
}

/// From now on, a crash or a call of `exit` leaves its verdict on the panel before the process ends.
pub fn blame_crashes() {
    extern "C" fn on_exit() {
        if Panel::current().farewell.load(SeqCst) == 0 {
            give_verdict();
        }
    }
    extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
        // SAFETY: the kernel lends `info`. The default action is back, so `raise` ends the process.
        unsafe {
            if (*info).si_code > 0 || (*info).si_pid() == libc::getpid() {
                give_verdict();
            }
            libc::raise(signal);
        }
    }
    const STACK_BYTES: usize = 1 << 17;
    let stack = Vec::leak(vec![0u8; STACK_BYTES]).as_mut_ptr();
    // SAFETY: the handlers touch only atomics and the unwinder; their stack is never freed.
    unsafe {
        // The first call loads the unwinder, which a handler must not do.
        libc::backtrace([ptr::null_mut()].as_mut_ptr(), 1);
        let stack = libc::stack_t { ss_sp: stack.cast(), ss_flags: 0, ss_size: STACK_BYTES };
        libc::sigaltstack(&stack, ptr::null_mut());
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_signal as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESETHAND;
        for signal in
            [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT, libc::SIGTRAP]
        {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
        libc::atexit(on_exit);
    }
}

/// Blames the innermost plugin on this thread's stack, or else the call under way.
fn give_verdict() {
    let (panel, mark) = (Panel::current(), Mark::current());
    // Walking a damaged stack may itself crash, so the safe answer goes first.
    panel.verdict.store(mark.map_or(NOBODY, |mark| mark.culprit), SeqCst);
    let mut frames = [ptr::null_mut(); 48];
    // SAFETY: the array has room for as many frames as are asked for.
    let count = unsafe { libc::backtrace(frames.as_mut_ptr(), frames.len() as c_int) } as usize;
    let library = frames[..count].iter().find_map(|&address| library_at(address));
    if let Some(library) = library.filter(|&found| mark.is_none_or(|mark| mark.library != found)) {
        panel.verdict.store(library, SeqCst);
    }
}

/// A plugin's private copy is named by its hash.
fn library_at(address: *mut c_void) -> Option<u64> {
    // SAFETY: `dladdr` takes any address, and on success gives a name that the loader keeps.
    let path = unsafe {
        let mut info: libc::Dl_info = mem::zeroed();
        (libc::dladdr(address, &mut info) != 0).then(|| CStr::from_ptr(info.dli_fname))?
    };
    let name = path.to_bytes().rsplit(|&byte| byte == b'/').next()?;
    u64::from_str_radix(str::from_utf8(name).ok()?.strip_suffix(".so")?, 16).ok()
}

/// Calls `wind_up` when the parent that watches this process's panel has gone, and ends this one if that is not enough.
pub fn end_with_parent(wind_up: fn()) {
    let parent = Panel::current().watcher.load(SeqCst);
    thread::spawn(move || {
        while u64::from(parent_id()) == parent {
            thread::sleep(Duration::from_millis(100));
        }
        wind_up();
        thread::sleep(Duration::from_millis(700));
        exit_now(1);
    });
}

/// Ends the process without running the exit handlers of plugins.
pub fn exit_now(code: i32) -> ! {
    // SAFETY: it does not return.
    unsafe { libc::_exit(code) }
}

/// Ends this process and, if it leads a process group, all that it has started. They get the signal
/// on which make removes a half-written target.
pub fn end_group() -> ! {
    // SAFETY: it takes only numbers, and fails if there is no such group.
    unsafe { libc::killpg(libc::getpid(), libc::SIGTERM) };
    exit_now(0)
}

/// How many threads this process has, if that can be told.
pub fn thread_count() -> Option<usize> {
    Some(fs::read_dir("/proc/self/task").ok()?.count())
}

/// How a process ended, to follow a plugin's name.
pub fn describe_exit(status: ExitStatus) -> String {
    match (status.signal(), status.code()) {
        (Some(libc::SIGSEGV), _) => "crashed (SIGSEGV: a bad pointer or a stack overflow)".into(),
        (Some(libc::SIGABRT), _) => "aborted (SIGABRT)".into(),
        (Some(libc::SIGKILL), _) => "was killed (SIGKILL)".into(),
        (_, Some(code)) => format!("called exit({code})"),
        _ => format!("crashed ({status})"),
    }
}

/// Waits for a child with a time limit.
pub struct Waiter(Option<OwnedFd>);

impl Waiter {
    /// For one child.
    pub fn new(child: &Child) -> Self {
        // SAFETY: on success the call gives a new descriptor, which nothing else owns.
        Waiter(unsafe {
            let descriptor = libc::syscall(libc::SYS_pidfd_open, child.id(), 0) as c_int;
            (descriptor >= 0).then(|| OwnedFd::from_raw_fd(descriptor))
        })
    }

    /// Its status, if it ends in time.
    pub fn wait(&self, child: &mut Child, limit: Duration) -> io::Result<Option<ExitStatus>> {
        // `poll` ignores a negative descriptor, and then only sleeps.
        is_ready(self.0.as_ref().map_or(-1, AsRawFd::as_raw_fd), libc::POLLIN, limit);
        child.try_wait()
    }
}

fn is_ready(fd: c_int, events: i16, limit: Duration) -> bool {
    let mut wanted = libc::pollfd { fd, events, revents: 0 };
    // SAFETY: there is one entry, lent for the call.
    unsafe { libc::poll(&mut wanted, 1, limit.as_millis() as c_int) > 0 }
}

/// How much time a process has been given.
pub struct Progress {
    process: u32,
    processor_ns: u64,
}

impl Progress {
    /// Of one process.
    pub fn of(process: u32) -> Self {
        Progress { process, processor_ns: 0 }
    }

    /// How much of the last poll counts against a call that is still under way.
    pub fn charge(&mut self, poll: Duration) -> Duration {
        let (mut states, mut processor_ns, mut traced) = (String::new(), 0, false);
        for task in
            fs::read_dir(format!("/proc/{}/task", self.process)).into_iter().flatten().flatten()
        {
            let read = |name| fs::read_to_string(task.path().join(name)).unwrap_or_default();
            let status = read("status");
            let field =
                |name| status.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
            traced |= field("TracerPid:").is_some_and(|tracer| tracer != "0");
            states.extend(field("State:").and_then(|state| state.chars().next()));
            // Fields 14 and 15 are its user and system time, in hundredths of a second.
            let stat = read("stat");
            let times = stat.rsplit(") ").next().unwrap_or("").split(' ').skip(11).take(2);
            processor_ns += times.flat_map(str::parse::<u64>).sum::<u64>() * 10_000_000;
        }
        let used_ns =
            processor_ns.saturating_sub(mem::replace(&mut self.processor_ns, processor_ns));
        if traced {
            Duration::ZERO
        } else if states.contains('R') {
            Duration::from_nanos(used_ns).min(poll)
        } else if states.contains(['T', 'D']) || !is_ready(2, libc::POLLOUT, Duration::ZERO) {
            Duration::ZERO
        } else {
            poll
        }
    }
}
