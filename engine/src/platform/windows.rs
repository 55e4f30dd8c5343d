//! Windows.

use std::ffi::c_void;
use std::fs::{self, File, Metadata};
use std::hash::Hash;
use std::io::{self, IsTerminal, Write};
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::ptr;
use std::sync::OnceLock;
use std::time::Duration;

use windows_sys::Win32::Foundation::{self as base, FILETIME, HANDLE};
use windows_sys::Win32::System::Diagnostics::{Debug as debug, ToolHelp as list};
use windows_sys::Win32::System::{
    Console as console, JobObjects as job, LibraryLoader as loader, ProcessStatus as status,
    Threading as process,
};

use super::{State, give_verdict};

/// The job that holds this process and all that it starts.
static GROUP: OnceLock<OwnedHandle> = OnceLock::new();

/// Windows binds every symbol as it loads.
///
/// # Safety
/// It runs the library's initialisers.
pub unsafe fn open_library(path: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: the caller's promise.
    unsafe { libloading::Library::new(path) }
}

/// Standard output, for the host alone: what plugins print goes to standard error from now on.
pub fn take_stdout() -> io::Result<Box<dyn Write + Send>> {
    // A console shows both streams anyway, and takes Unicode only from the standard library's writer.
    if io::stdout().is_terminal() {
        return Ok(Box::new(io::stdout()));
    }
    let stdout = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: the C runtime's descriptor 1 and the system's handle stay open, on another file.
    unsafe {
        libc::dup2(2, 1);
        console::SetStdHandle(console::STD_OUTPUT_HANDLE, io::stderr().as_raw_handle());
    }
    Ok(Box::new(File::from(stdout)))
}

/// From now on, a crash leaves its verdict on the panel and opens no dialog. `exit` and `abort` run
/// no handler, so the watchdog blames those on the call under way.
pub fn blame_crashes() {
    unsafe extern "system" fn on_exception(_: *const debug::EXCEPTION_POINTERS) -> i32 {
        give_verdict();
        debug::EXCEPTION_EXECUTE_HANDLER
    }
    // SAFETY: the handler touches only atomics, the unwinder and the loader's list.
    unsafe {
        debug::SetErrorMode(debug::SEM_FAILCRITICALERRORS | debug::SEM_NOGPFAULTERRORBOX);
        debug::SetUnhandledExceptionFilter(Some(on_exception));
    }
}

/// Fills `frames` with this thread's return addresses, innermost first, and says how many there are.
pub(super) fn walk_stack(frames: &mut [*mut c_void]) -> usize {
    let (room, frames) = (frames.len() as u32, frames.as_mut_ptr());
    // SAFETY: the slice has room for as many frames as are asked for.
    unsafe { debug::RtlCaptureStackBackTrace(0, room, frames, ptr::null_mut()).into() }
}

/// The plugin that holds an address: its private copy is named by its hash. A crashed heap may be
/// unsound, so nothing is allocated.
pub(super) fn library_at(address: *mut c_void) -> Option<u64> {
    let flags = loader::GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS
        | loader::GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let (mut module, mut path) = (ptr::null_mut(), [0u16; 1024]);
    // SAFETY: with that flag any address will do, and the path has the room that is stated.
    let length = unsafe {
        (loader::GetModuleHandleExW(flags, address.cast(), &mut module) != 0)
            .then(|| loader::GetModuleFileNameW(module, path.as_mut_ptr(), path.len() as u32))?
    };
    let name = path[..length as usize].rsplit(|&unit| unit == u16::from(b'\\')).next()?;
    let digits = name.get(..16).filter(|_| name.get(16) == Some(&u16::from(b'.')))?;
    digits.iter().try_fold(0, |hash, &digit| {
        Some(hash << 4 | u64::from(char::from_u32(digit.into())?.to_digit(16)?))
    })
}

/// # Safety
/// The handle is new, or marks a failure.
unsafe fn own(handle: HANDLE) -> Option<OwnedHandle> {
    let is_valid = !handle.is_null() && handle != base::INVALID_HANDLE_VALUE;
    // SAFETY: the caller's promise.
    is_valid.then(|| unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn open(id: u32, rights: process::PROCESS_ACCESS_RIGHTS) -> Option<OwnedHandle> {
    // SAFETY: it takes only numbers, and gives a new handle.
    unsafe { own(process::OpenProcess(rights, 0, id)) }
}

/// Returns once this process's parent, which had that id, has gone.
pub(super) fn outlive(parent: u32) {
    if let Some(parent) = open(parent, process::PROCESS_SYNCHRONIZE) {
        // SAFETY: the handle is open until the call returns.
        unsafe { process::WaitForSingleObject(parent.as_raw_handle(), process::INFINITE) };
    }
}

/// Ends the process without running the exit handlers of plugins.
pub fn exit_now(code: i32) -> ! {
    // SAFETY: the handle of the current process is always good.
    unsafe { process::TerminateProcess(process::GetCurrentProcess(), code as u32) };
    std::process::exit(code)
}

/// Takes this process, and all that it will start, out of the reach of Ctrl-C and into that of
/// [`end_group`].
pub fn lead_group() {
    // SAFETY: null asks for the defaults, and the job's handle is new.
    unsafe {
        console::SetConsoleCtrlHandler(None, 1);
        if let Some(group) = own(job::CreateJobObjectW(ptr::null(), ptr::null())) {
            job::AssignProcessToJobObject(group.as_raw_handle(), process::GetCurrentProcess());
            _ = GROUP.set(group);
        }
    }
}

/// Ends this process and its group.
pub fn end_group() -> ! {
    if let Some(group) = GROUP.get() {
        // SAFETY: the handle is never closed.
        unsafe { job::TerminateJobObject(group.as_raw_handle(), 0) };
    }
    exit_now(0)
}

/// Ends another process at once.
pub fn kill(id: u32) {
    if let Some(process) = open(id, process::PROCESS_TERMINATE) {
        // SAFETY: the handle is open until the call returns.
        unsafe { process::TerminateProcess(process.as_raw_handle(), 1) };
    }
}

/// How a process ended, to follow a plugin's name.
pub fn describe_exit(status: ExitStatus) -> String {
    match status.code().unwrap_or_default() {
        base::STATUS_ACCESS_VIOLATION => "crashed (an access violation: a bad pointer)".into(),
        base::STATUS_STACK_OVERFLOW => "crashed (a stack overflow)".into(),
        // This is the status of every fast failure, which is how both C and Rust abort.
        base::STATUS_STACK_BUFFER_OVERRUN => "aborted".into(),
        code @ ..-255 => format!("crashed (exception {code:#x})"),
        code => format!("called exit({code})"),
    }
}

/// A child's status, if it ends in time.
pub fn wait(child: &mut Child, limit: Duration) -> io::Result<Option<ExitStatus>> {
    // SAFETY: the child keeps its handle open.
    unsafe { process::WaitForSingleObject(child.as_raw_handle(), limit.as_millis() as u32) };
    child.try_wait()
}

/// A process's state, and the processor time that it has used. Windows documents no way to ask
/// whether it is running, so it is if it has used more than before.
pub(super) fn look_at(id: u32, used_before: Duration) -> Option<(State, Duration)> {
    let owned = open(id, process::PROCESS_QUERY_INFORMATION)?;
    let ([mut born, mut ended, mut kernel, mut user], mut traced) = ([FILETIME::default(); 4], 0);
    // SAFETY: the handle is open, and each answer has its place.
    unsafe {
        let handle = owned.as_raw_handle();
        process::GetProcessTimes(handle, &mut born, &mut ended, &mut kernel, &mut user);
        debug::CheckRemoteDebuggerPresent(handle, &mut traced);
    }
    let count =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    let used = Duration::from_nanos(100 * (count(kernel) + count(user)));
    let awake = if used > used_before { State::Running } else { State::Sleeping };
    Some((if traced != 0 { State::Held } else { awake }, used))
}

fn find_process(is_it: impl Fn(&list::PROCESSENTRY32W) -> bool) -> Option<list::PROCESSENTRY32W> {
    let size = size_of::<list::PROCESSENTRY32W>() as u32;
    let mut entry = list::PROCESSENTRY32W { dwSize: size, ..Default::default() };
    // SAFETY: the snapshot's handle is new, and the entry states its size.
    unsafe {
        let all = own(list::CreateToolhelp32Snapshot(list::TH32CS_SNAPPROCESS, 0))?;
        let mut found = list::Process32FirstW(all.as_raw_handle(), &mut entry);
        while found != 0 && !is_it(&entry) {
            found = list::Process32NextW(all.as_raw_handle(), &mut entry);
        }
        (found != 0).then_some(entry)
    }
}

/// How many threads this process has, if that can be told.
pub fn thread_count() -> Option<usize> {
    Some(find_process(|entry| entry.th32ProcessID == std::process::id())?.cntThreads as usize)
}

/// The child of a process that has one.
pub fn child_of(parent: u32) -> Option<u32> {
    Some(find_process(|entry| entry.th32ParentProcessID == parent)?.th32ProcessID)
}

/// The most memory that a process has held.
pub fn peak_memory_kb(id: u32) -> Option<f64> {
    let process = open(id, process::PROCESS_QUERY_LIMITED_INFORMATION)?;
    let mut memory = status::PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&memory) as u32;
    // SAFETY: the handle is open, and no more bytes are written than are stated.
    (unsafe { status::K32GetProcessMemoryInfo(process.as_raw_handle(), &mut memory, size) } != 0)
        .then_some(memory.PeakWorkingSetSize as f64 / 1024.0)
}

/// What tells a file from a copy that has kept its size and time.
pub fn identity(about: &Metadata) -> impl Hash + use<> {
    about.created().ok()
}

/// Makes a folder, and those above it. Within the user's profile it inherits rights for the user alone.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// The paths that mean standard output.
pub const STDOUT_PATHS: &[&str] = &[];

/// Whether a path names a file that the shell has opened.
pub fn is_shells(_: &Path) -> bool {
    false
}

/// A path as one word for the system's shell. No path holds a double quote.
pub fn quote(text: &str) -> String {
    format!("\"{text}\"")
}

/// A console has no background from which a read could stop a process.
pub fn never_wait_for_terminal() {}
