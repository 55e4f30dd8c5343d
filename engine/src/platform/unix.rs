//! What Linux and macOS share.

use std::env::consts::DLL_SUFFIX;
use std::ffi::{CStr, c_int, c_void};
use std::fs::{self, File, Metadata};
use std::hash::Hash;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::process::{ExitStatusExt, parent_id};
use std::path::Path;
use std::process::ExitStatus;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;
use std::{mem, ptr, thread};

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};

use super::{give_verdict, is_own_signal};
use crate::blackbox::Panel;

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
        // SAFETY: the kernel lends `info`. With the default action back, `raise` ends the process.
        unsafe {
            // `SA_RESETHAND` would leave SIGILL and SIGTRAP handled on macOS.
            libc::signal(signal, libc::SIG_DFL);
            if is_own_signal(&*info) {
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
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        for signal in
            [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT, libc::SIGTRAP]
        {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
        libc::atexit(on_exit);
    }
}

/// Fills `frames` with this thread's return addresses, innermost first, and says how many there are.
pub(super) fn walk_stack(frames: &mut [*mut c_void]) -> usize {
    // SAFETY: the slice has room for as many frames as are asked for.
    unsafe { libc::backtrace(frames.as_mut_ptr(), frames.len() as c_int) as usize }
}

/// The plugin that holds an address: its private copy is named by its hash.
pub(super) fn library_at(address: *mut c_void) -> Option<u64> {
    // SAFETY: `dladdr` takes any address, and on success gives a name that the loader keeps.
    let path = unsafe {
        let mut info: libc::Dl_info = mem::zeroed();
        (libc::dladdr(address, &mut info) != 0).then(|| CStr::from_ptr(info.dli_fname))?
    };
    let name = path.to_bytes().rsplit(|&byte| byte == b'/').next()?;
    u64::from_str_radix(str::from_utf8(name).ok()?.strip_suffix(DLL_SUFFIX)?, 16).ok()
}

/// Returns once this process's parent, which had that id, has gone.
pub(super) fn outlive(parent: u32) {
    while parent_id() == parent {
        thread::sleep(Duration::from_millis(100));
    }
}

/// Ends the process without running the exit handlers of plugins.
pub fn exit_now(code: i32) -> ! {
    // SAFETY: it does not return.
    unsafe { libc::_exit(code) }
}

/// Takes this process, and all that it will start, out of the reach of Ctrl-C and into that of
/// [`end_group`].
pub fn lead_group() {
    // SAFETY: it takes only numbers.
    unsafe { libc::setpgid(0, 0) };
}

/// Makes a read from the terminal fail in the background, where it would stop the whole job.
pub fn never_wait_for_terminal() {
    // SAFETY: it takes only numbers.
    unsafe { libc::signal(libc::SIGTTIN, libc::SIG_IGN) };
}

/// Ends this process and its group. They get the signal on which make removes a half-written target.
pub fn end_group() -> ! {
    // SAFETY: it takes only numbers, and fails if there is no such group.
    unsafe { libc::killpg(libc::getpid(), libc::SIGTERM) };
    exit_now(0)
}

/// Ends another process at once.
pub fn kill(process: u32) {
    // SAFETY: it takes only numbers.
    unsafe { libc::kill(process as libc::pid_t, libc::SIGKILL) };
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

pub(super) fn is_ready(fd: c_int, events: i16, limit: Duration) -> bool {
    let mut wanted = libc::pollfd { fd, events, revents: 0 };
    // SAFETY: there is one entry, lent for the call.
    unsafe { libc::poll(&mut wanted, 1, limit.as_millis() as c_int) > 0 }
}

/// Whether whoever writes to standard error would have to wait for its reader.
pub(super) fn is_stderr_blocked() -> bool {
    !is_ready(2, libc::POLLOUT, Duration::ZERO)
}

/// What tells a file from a copy that has kept its size and time.
pub fn identity(about: &Metadata) -> impl Hash + use<> {
    (about.ino(), about.ctime(), about.ctime_nsec())
}

/// Makes a folder, and those above it, that no other user may write in.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().mode(0o700).recursive(true).create(path)
}

/// The paths that mean standard output.
pub const STDOUT_PATHS: &[&str] = &["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];

/// Whether a path names a file that the shell has opened.
pub fn is_shells(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path == "/dev/stderr"
}

/// Any text as one word for the system's shell.
pub fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
