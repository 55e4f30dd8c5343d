//! The C ABI. `include/hardpoint.h` is generated from these modules.
//!
//! A struct that begins with `size` only ever grows at its end, and each side reads no further
//! than the size that the other gives. Every other struct is frozen. Nothing owned crosses:
//! pointers are lent until the call returns, unless an entry says otherwise.

pub mod aircraft;
pub mod display;
pub mod gpu;
pub mod graphics;
pub mod land;
pub mod net;
pub mod object;
pub mod services;
pub mod sound;
pub mod trim;
pub mod world;

use std::ffi::{c_char, c_void};

/// Changes only if the entry point itself does; each interface carries its own version.
pub const ABI_VERSION: u32 = 1;

/// The outcome of a call. Call `fail` of the core service first, to say why one failed.
pub type Status = u32;
/// The call did its job.
pub const OK: Status = 0;
/// It did not. Unless an entry says otherwise, the host retires this version of the plugin.
pub const FAILED: Status = 1;
/// It panicked. The host retires this version of the plugin.
pub const PANICKED: Status = 2;

/// Borrowed bytes, or UTF-8 text, with no terminator.
#[repr(C)]
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Bytes {
    /// May be null when `length` is 0.
    pub data: *const u8,
    /// In bytes.
    pub length: usize,
}

/// Somewhere to write bytes. The receiver copies them and joins successive writes.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Sink {
    /// Pass it back to `write`.
    pub context: *mut c_void,
    /// Thread: the one that was given the sink, until that call returns.
    pub write: unsafe extern "C" fn(context: *mut c_void, bytes: Bytes),
}

/// Where an import's current table is. The host owns it, and patches it between ticks.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Slot {
    /// Null while nobody exports the name. Read it again, atomically, for each call.
    pub table: *const c_void,
}

/// What the host gives a library. Lifetime: the process's.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Host {
    /// Bytes that the host filled in.
    pub size: u32,
    /// The host's `ABI_VERSION`.
    pub abi_version: u32,
    /// Identifies this library to the host. Pass it to each service that asks for it.
    pub context: *const c_void,
    /// The slot of an interface such as `hardpoint.core/1`, whether the host or a plugin exports it.
    /// Thread: any. Lifetime: the slot lasts as long as the process. Never null.
    pub import: unsafe extern "C" fn(context: *const c_void, interface: Bytes) -> *const Slot,
}

/// One thing that a library offers. Its strings end in a NUL and last as long as the process.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Export {
    /// A name and a version, such as `hardpoint.aircraft/1`. The `hardpoint.` names are the host's.
    pub interface: *const c_char,
    /// What users type: letters, digits, `-`, `_` and `.`.
    pub id: *const c_char,
    /// One line for menus, or null.
    pub summary: *const c_char,
    /// Null, unless this export reads folders of data instead of being one thing. Then the folders
    /// it takes, separated by spaces: `.dml` (by extension), `model=handbook` (by the `model` key of
    /// `aircraft.toml`), `model=` (an `aircraft.toml` with no such key). It is given the files with an
    /// accepted extension, TOML and glTF files, and those of any extension that it lists as `+.csv`.
    pub accepts: *const c_char,
    /// Interfaces that it cannot work without, separated by spaces, or null.
    pub needs: *const c_char,
    /// The interface's table, which begins with its size as a `uint32_t`.
    pub table: *const c_void,
}

/// What a library's one symbol, `hardpoint_plugin`, returns. Lifetime: the process's.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Plugin {
    /// Bytes that the plugin filled in.
    pub size: u32,
    /// The `ABI_VERSION` that it was built with.
    pub abi_version: u32,
    /// The layout text that it was built with: `HP_LAYOUT` in C.
    pub layout: *const c_char,
    /// The plugin's own version, for people.
    pub version: *const c_char,
    /// What it offers.
    pub exports: *const Export,
    /// How many.
    pub export_count: usize,
}

/// One file of a data folder.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct File {
    /// Its path within the folder, with `/` between the parts.
    pub name: Bytes,
    /// All of it.
    pub content: Bytes,
}

/// What to create. The host reads the files, so a recovery or a replay sees the same bytes.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Source {
    /// Bytes that the host filled in.
    pub size: u32,
    /// The export's id, or the data folder's name.
    pub id: Bytes,
    /// The data folder's path, for messages only. Empty when there is none.
    pub folder: Bytes,
    /// The folder's files, sorted by name.
    pub files: *const File,
    /// How many.
    pub file_count: usize,
}

/// How the table of every plugin kind begins.
///
/// An *instance* is code and constants, made afresh at each reload. A *state* is the private data
/// of one thing that the instance drives, and survives a reload as bytes. Only `create` is required.
/// Thread: the host's main one, with no other call to the instance under way.
#[repr(C)]
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Base {
    /// Bytes that the plugin filled in, of the whole table that this begins.
    pub table_size: u32,
    /// Makes an instance and writes its description as JSON.
    /// Failure: the instance in use, if there is one, carries on.
    pub create: Option<
        unsafe extern "C" fn(
            source: *const Source,
            description: *const Sink,
            instance: *mut *mut c_void,
        ) -> Status,
    >,
    /// Frees an instance, after all its states.
    pub destroy: Option<unsafe extern "C" fn(instance: *mut c_void) -> Status>,
    /// Makes a fresh state. Without this entry, every state pointer is null.
    pub new_state:
        Option<unsafe extern "C" fn(instance: *mut c_void, state: *mut *mut c_void) -> Status>,
    /// Frees a state.
    pub drop_state:
        Option<unsafe extern "C" fn(instance: *mut c_void, state: *mut c_void) -> Status>,
    /// Writes a state as bytes, and leaves it unchanged.
    pub save: Option<
        unsafe extern "C" fn(instance: *mut c_void, state: *mut c_void, out: *const Sink) -> Status,
    >,
    /// Fills a fresh state from bytes that any version of this plugin saved.
    pub restore: Option<
        unsafe extern "C" fn(instance: *mut c_void, state: *mut c_void, saved: Bytes) -> Status,
    >,
    /// Carries out a command that the description lists; `line` is its name and arguments.
    /// Failure: `FAILED` only refuses the command.
    pub command: Option<
        unsafe extern "C" fn(instance: *mut c_void, state: *mut c_void, line: Bytes) -> Status,
    >,
}
