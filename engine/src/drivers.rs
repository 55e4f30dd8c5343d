//! Displays and graphics drivers: plugins that read the world and never change it.
#![allow(unsafe_code, reason = "the host's side of the display ABI")]

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;
use hardpoint_plugin_api::abi::display::{DisplayTable, Fill, Page, Stroke, View};
use hardpoint_plugin_api::abi::graphics::GRAPHICS;
use hardpoint_plugin_api::abi::{Bytes, OK, Status};
use hardpoint_plugin_api::description::DriverDescription;
use hardpoint_plugin_api::sdk::display::Canvas;
use hardpoint_plugin_api::sdk::ffi::slice;

use crate::plugins::{Code, Instance, Private, Table, linker};
use crate::values::{ValueId, ValueInfo};
use crate::{Fault, Version, World};

const DISPLAY_PATIENCE_MS: u64 = 2_000;
/// A frame may wait for a software GPU.
const GRAPHICS_PATIENCE_MS: u64 = 5_000;
/// No plugin may ask for these: they read or write files, or load code from a path.
const FORBIDDEN: [&str; 5] = ["save", "load", "screenshot", "snapshot", "install"];
/// Of plugins' command lines, between two ticks.
const MOST_REQUESTS: usize = 1_000;

/// The drivers' settings with their present values, and the values that a world lacks while it is
/// asleep with their defaults.
pub(crate) type Settings = BTreeMap<ValueId, (ValueInfo, f64)>;

/// What a plugin may change while it is being called.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rights {
    /// Nothing, but it may ask for commands.
    Driver,
    /// What a player could, of the aircraft that have pilots.
    Pilot,
    /// Any thing.
    Object,
}

/// What a plugin may see while it is being called.
pub struct Scene<'a> {
    /// The flight.
    pub world: &'a World,
    /// The [`Driver::serial`] of the one being called, which owns what it creates now.
    pub driver: u64,
    pub(crate) rights: Rights,
    pub(crate) settings: &'a Settings,
    pub(crate) requests: &'a RefCell<Vec<String>>,
}

impl Scene<'_> {
    pub(crate) fn get(&self, id: ValueId, object: u64) -> Option<f64> {
        self.world.get_of(id, object).or_else(|| self.settings.get(&id).map(|(_, value)| *value))
    }

    pub(crate) fn request(&self, line: String) -> bool {
        let (name, arguments) =
            line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        let by_path =
            ["aircraft", "graphics"].contains(&name) && arguments.contains(['/', '\\', '.']);
        let mut requests = self.requests.borrow_mut();
        let allowed = self.rights == Rights::Driver
            && !FORBIDDEN.contains(&name)
            && !by_path
            && requests.len() < MOST_REQUESTS;
        requests.extend(allowed.then_some(line));
        allowed
    }
}

/// A running display or graphics driver.
pub struct Driver {
    /// No other driver of this process has had it, nor will.
    pub serial: u64,
    /// What it said of itself.
    pub description: DriverDescription,
    /// How long its last call took.
    pub last_call: Duration,
    pub(crate) instance: Instance,
    pub(crate) state: Private,
}

impl Driver {
    pub(crate) fn next_serial() -> u64 {
        static LAST: AtomicU64 = AtomicU64::new(0);
        LAST.fetch_add(1, Relaxed) + 1
    }

    /// Starts one, with the state that `saved` holds.
    pub(crate) fn start(code: Code, serial: u64, saved: &[u8]) -> Result<Driver> {
        let patience_ms = if code.version.interface == GRAPHICS {
            GRAPHICS_PATIENCE_MS
        } else {
            DISPLAY_PATIENCE_MS
        };
        let (instance, description) = Instance::create(code, patience_ms)?;
        let state = instance.new_state(saved)?;
        Ok(Driver { serial, description, last_call: Duration::ZERO, instance, state })
    }

    /// Which it is.
    pub fn version(&self) -> &Version {
        &self.instance.code.version
    }

    /// Calls an entry of its table, given its instance and its state.
    pub(crate) fn call<T: Table>(
        &mut self,
        scene: &Scene,
        entry: impl FnOnce(&T, *mut c_void, *mut c_void) -> Status,
    ) -> Result<(), Fault> {
        let table: T = self.instance.code.table().expect("it was created from this table");
        let start = Instant::now();
        let result = linker::showing(Some(scene), || {
            self.instance.call(|pointer| entry(&table, pointer, self.state.0))
        });
        self.last_call = start.elapsed();
        result
    }

    /// Adds a display's page to `canvas`.
    pub(crate) fn draw(
        &mut self,
        scene: &Scene,
        name: &str,
        view: &View,
        canvas: &mut Canvas,
    ) -> Result<(), Fault> {
        unsafe extern "C" fn add(
            canvas: *mut c_void,
            strokes: *const Stroke,
            stroke_count: usize,
            fills: *const Fill,
            fill_count: usize,
        ) {
            // SAFETY: the context is the canvas, borrowed until `draw` returns; the arrays are lent.
            unsafe {
                let canvas = &mut *canvas.cast::<Canvas>();
                canvas.strokes.extend(slice(strokes, stroke_count));
                canvas.fills.extend(slice(fills, fill_count));
            }
        }
        let (size, context) = (size_of::<Page>() as u32, std::ptr::from_mut(canvas).cast());
        let page = Page { size, name: Bytes::lend(name), view, context, draw: add };
        self.call(scene, |table: &DisplayTable, instance, state| {
            // SAFETY: the instance and state are this table's, and the page outlives the call.
            table.draw.map_or(OK, |draw| unsafe { draw(instance, state, &page) })
        })
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.instance.drop_state(self.state);
    }
}

/// A display's trial: create, save and restore.
pub fn try_out(code: Code) -> Result<DriverDescription> {
    let first = Driver::start(code.clone(), 0, &[])?;
    Ok(Driver::start(code, 0, &first.instance.save(first.state)?)?.description.clone())
}
