//! A live instance of any kind of plugin. Every call to one passes through [`Instance::call`].

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Error, Result, anyhow, bail};
use hardpoint_files::reword;
use hardpoint_plugin_api::abi::aircraft::AircraftTable;
use hardpoint_plugin_api::abi::display::DisplayTable;
use hardpoint_plugin_api::abi::{self, Base, Bytes, FAILED, OK, Sink, Status};
use serde::de::DeserializeOwned;

use super::{Code, linker};
use crate::Fault;
use crate::blackbox::Mark;

/// Reading a large model, or compiling shaders, is slow without being a hang.
const CREATE_PATIENCE_MS: u64 = 20_000;

/// The table of a plugin kind.
///
/// # Safety
/// It is `repr(C)`, begins with a [`Base`], and all the rest is optional functions.
pub unsafe trait Table: Copy {}

// SAFETY: each is as the trait asks.
unsafe impl Table for Base {}
// SAFETY: as above.
unsafe impl Table for AircraftTable {}
// SAFETY: as above.
unsafe impl Table for DisplayTable {}
// SAFETY: as above.
unsafe impl Table for abi::object::ObjectTable {}
// SAFETY: as above.
unsafe impl Table for abi::graphics::GraphicsTable {}

/// The private state of one thing that an instance drives.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub struct Private(pub *mut c_void);

// SAFETY: the ABI lets the host pass a state to its plugin on any thread.
unsafe impl Send for Private {}
// SAFETY: it is only an address, which nothing but its plugin follows.
unsafe impl Sync for Private {}

/// Where a state happens to be kept is no part of a flight.
impl PartialEq for Private {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Private {
    /// Of something with no plugin behind it.
    pub const NONE: Private = Private(ptr::null_mut());
}

/// What a plugin's `create` made.
pub struct Instance {
    /// What it was made from.
    pub code: Code,
    base: Base,
    pointer: *mut c_void,
    mark: Mark,
    /// After a fault its memory cannot be trusted, so it is left as it is and never freed.
    faulted: AtomicBool,
}

// SAFETY: the ABI says which entries may be called from which thread, and the callers keep to it.
unsafe impl Send for Instance {}
// SAFETY: as above.
unsafe impl Sync for Instance {}

impl Code {
    /// A copy of its table. Entries that an older plugin lacks read as absent.
    pub fn table<T: Table>(&self) -> Result<T> {
        let version = &self.version;
        let table = self.library.table(&version.interface, &version.export);
        let table = table.with_context(|| format!("it has no export `{}`", version.export))?;
        // SAFETY: a table begins with its size; zeros are a valid `T`, by the trait's promise.
        unsafe {
            let mut copy: T = std::mem::zeroed();
            let bytes = size_of::<T>().min(*table.cast::<u32>() as usize);
            ptr::copy_nonoverlapping(table.cast::<u8>(), ptr::from_mut(&mut copy).cast(), bytes);
            Ok(copy)
        }
    }

    fn mark(&self, patience_ms: u64) -> Mark {
        Mark { culprit: self.version.key(), library: self.library.hash, patience_ms }
    }

    /// A fault of this version's.
    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault { culprit: self.version.key(), plugin: self.version.to_string(), cause: cause.into() }
    }

    /// Calls an entry that reads a source and writes JSON. A panic is a [`Fault`].
    fn ask<T: DeserializeOwned>(
        &self,
        patience_ms: u64,
        entry: impl FnOnce(&abi::Source, &Sink) -> Status,
    ) -> Result<T> {
        let files = self.folder.iter().flat_map(|folder| &folder.files);
        let files: Vec<_> = files
            .map(|(name, content)| abi::File {
                name: Bytes::lend(name),
                content: Bytes::lend(content),
            })
            .collect();
        let folder = self.folder.as_ref().map(|folder| folder.path.to_string_lossy());
        let source = abi::Source {
            size: size_of::<abi::Source>() as u32,
            id: Bytes::lend(&self.version.id),
            folder: Bytes::lend(folder.as_deref().unwrap_or("")),
            files: files.as_ptr(),
            file_count: files.len(),
        };
        let mut json = Vec::new();
        match self
            .mark(patience_ms)
            .during(|| Sink::collect(&mut json, |sink| entry(&source, sink)))
        {
            OK => serde_json::from_slice(if json.is_empty() { b"{}" } else { &json })
                .map_err(|error| unreadable(&json, &error)),
            FAILED => bail!(linker::take_failure()),
            _ => Err(self.fault(linker::take_failure()).into()),
        }
    }

    /// Runs the check cases in a data aircraft's files.
    pub fn check_cases(&self) -> Result<Vec<hardpoint_plugin_api::sdk::aircraft::Check>> {
        let Some(check) = self.table::<AircraftTable>()?.check else { return Ok(Vec::new()) };
        // SAFETY: both arguments outlive the call.
        self.ask(CREATE_PATIENCE_MS, |source, sink| unsafe { check(source, sink) })
    }
}

impl Instance {
    /// Makes one, and reads its description. A later call may take `patience_ms`.
    pub fn create<D: DeserializeOwned>(code: Code, patience_ms: u64) -> Result<(Instance, D)> {
        let base: Base = code.table()?;
        let create = base.create.context("its table has no `create`")?;
        let mut pointer = ptr::null_mut();
        let slow = code.folder.is_some() || code.version.interface == abi::graphics::GRAPHICS;
        // SAFETY: all three arguments outlive the call.
        let entry =
            |source: &abi::Source, sink: &Sink| unsafe { create(source, sink, &mut pointer) };
        let description = code.ask(if slow { CREATE_PATIENCE_MS } else { patience_ms }, entry)?;
        let mark = code.mark(patience_ms);
        Ok((Instance { code, base, pointer, mark, faulted: AtomicBool::new(false) }, description))
    }

    /// Makes one call, which is given the instance's pointer. Any failure is a fault.
    #[inline]
    pub fn call(&self, entry: impl FnOnce(*mut c_void) -> Status) -> Result<(), Fault> {
        match self.mark.during(|| entry(self.pointer)) {
            OK => Ok(()),
            _ => Err(self.fault(linker::take_failure())),
        }
    }

    /// A fault of this instance's.
    #[cold]
    pub fn fault(&self, cause: String) -> Fault {
        self.faulted.store(true, Relaxed);
        self.code.fault(cause)
    }

    /// A state, fresh if `saved` is empty.
    pub fn new_state(&self, saved: &[u8]) -> Result<Private, Fault> {
        let mut state = ptr::null_mut();
        if let Some(new_state) = self.base.new_state {
            // SAFETY: the instance is live, and the place is lent.
            self.call(|instance| unsafe { new_state(instance, &mut state) })?;
        }
        if let Some(restore) = self.base.restore.filter(|_| !saved.is_empty()) {
            // SAFETY: the state is fresh from this instance, and the bytes are lent.
            self.call(|instance| unsafe { restore(instance, state, Bytes::lend(saved)) })?;
        }
        Ok(Private(state))
    }

    /// One of its states as bytes.
    pub(crate) fn save(&self, state: Private) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        if let Some(save) = self.base.save {
            self.call(|instance| {
                // SAFETY: the state is this instance's, and the sink outlives the call.
                Sink::collect(&mut bytes, |sink| unsafe { save(instance, state.0, sink) })
            })?;
        }
        Ok(bytes)
    }

    /// Frees one of its states, which is not used again.
    pub(crate) fn drop_state(&self, state: Private) {
        if let Some(drop_state) = self.base.drop_state.filter(|_| !self.faulted.load(Relaxed)) {
            // SAFETY: the state is this instance's, and is dropped once.
            _ = self.call(|instance| unsafe { drop_state(instance, state.0) });
        }
    }

    /// Carries out one of its commands. A refusal is a plain error, and a panic a [`Fault`].
    pub(crate) fn command(&self, state: Private, line: &str) -> Result<()> {
        let command = self.base.command.context("its plugin has no `command` entry")?;
        // SAFETY: the state is this instance's, and no other call is under way.
        let answer = self.ask(|instance| unsafe { command(instance, state.0, Bytes::lend(line)) });
        answer?.map_err(|why| anyhow!(why))
    }

    /// Makes one call that the plugin may refuse, saying why.
    pub(crate) fn ask(
        &self,
        entry: impl FnOnce(*mut c_void) -> Status,
    ) -> Result<Result<(), String>, Fault> {
        match self.mark.during(|| entry(self.pointer)) {
            OK => Ok(Ok(())),
            FAILED => Ok(Err(linker::take_failure())),
            _ => Err(self.fault(linker::take_failure())),
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if let Some(destroy) = self.base.destroy.filter(|_| !self.faulted.load(Relaxed)) {
            // SAFETY: its owner has dropped its states, and it is destroyed once.
            _ = self.call(|instance| unsafe { destroy(instance) });
        }
    }
}

/// A description is in no file, and mostly one long line, so the place of a mistake is quoted.
fn unreadable(json: &[u8], error: &serde_json::Error) -> Error {
    const QUOTED_BYTES: usize = 40;
    let line = json.split(|&byte| byte == b'\n').nth(error.line().saturating_sub(1));
    let before = line.and_then(|line| line.get(..error.column())).unwrap_or_default();
    let quoted = String::from_utf8_lossy(&before[before.len().saturating_sub(QUOTED_BYTES)..]);
    let said = error.to_string();
    let cause = match said.rsplit_once(" at line ").map_or(&*said, |(cause, _)| cause) {
        "invalid type: null, expected f64" => "a number is not finite".into(),
        unknown if unknown.starts_with("unknown") => reword(unknown),
        other => other.into(),
    };
    anyhow!("its description cannot be read after `{quoted}`: {cause}")
}
