//! The table of named exports, and the core service. Host services and plugins' exports are one
//! mechanism: a slot for each name, which importers read at every call.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};
use std::sync::{LazyLock, Mutex};

use hardpoint_plugin_api::abi::services::{CORE, CoreService, LOG_INFO};
use hardpoint_plugin_api::abi::{self, Bytes, FAILED, OK, Slot, Status};

use crate::Fault;
use crate::blackbox::Mark;
use crate::drivers::Scene;
use crate::values::ValueId;

/// The kinds that this host runs and the services that it offers.
pub const HOST_INTERFACES: &[&str] = &[
    abi::aircraft::AIRCRAFT,
    abi::display::DISPLAY,
    abi::graphics::GRAPHICS,
    CORE,
    abi::gpu::GPU,
    abi::land::LAND,
    abi::object::OBJECT,
    abi::object::PILOT,
    abi::net::NET,
    abi::sound::SOUND,
    abi::trim::TRIM,
    abi::world::WORLD,
];
const LOG_LINES: usize = 200;
const LINE_CHARS: usize = 4_000;

type Slots = BTreeMap<String, &'static AtomicPtr<c_void>>;

static SLOTS: LazyLock<Mutex<Slots>> = LazyLock::new(|| {
    static SERVICE: CoreService = CoreService {
        size: size_of::<CoreService>() as u32,
        log,
        fail,
        find_value,
        get_value,
        command,
    };
    let slot = |table: *const c_void| &*Box::leak(Box::new(AtomicPtr::new(table.cast_mut())));
    let core = (CORE.into(), slot(ptr::from_ref(&SERVICE).cast()));
    let land = (abi::land::LAND.into(), slot(ptr::from_ref(&super::land::SERVICE).cast()));
    let world = slot(ptr::from_ref(&crate::objects::service::SERVICE).cast());
    let trim = (abi::trim::TRIM.into(), slot(ptr::from_ref(&super::trim::SERVICE).cast()));
    Mutex::new([core, land, trim, (abi::world::WORLD.into(), world)].into())
});
static NOTICES: Mutex<Vec<Notice>> = Mutex::new(Vec::new());
static ANY_NOTICE: AtomicBool = AtomicBool::new(false);

thread_local! {
    static FAILURE: RefCell<String> = const { RefCell::new(String::new()) };
    static SCENE: Cell<*const c_void> = const { Cell::new(ptr::null()) };
}

/// Something that a plugin said, or did outside any call that the engine made to it.
pub enum Notice {
    /// A line of a plugin's log, and whether the player should see it.
    Logged(String, bool),
    /// It panicked on its own thread, or while another plugin was calling it.
    Faulted(Fault),
}

/// What the host keeps for one library.
pub struct Link {
    host: abi::Host,
    library: u64,
    /// Its file's name.
    pub name: String,
    /// The last lines of its log.
    pub log: Mutex<VecDeque<String>>,
    /// The interfaces that it has asked for.
    pub imports: Mutex<BTreeSet<String>>,
}

// SAFETY: the only pointer is to the link itself, whose changing parts are behind locks.
unsafe impl Sync for Link {}

impl Link {
    pub(super) fn new(library: u64, name: &str) -> &'static Link {
        let size = size_of::<abi::Host>() as u32;
        let host = abi::Host { size, abi_version: abi::ABI_VERSION, context: ptr::null(), import };
        let (log, imports) = Default::default();
        let link = Box::into_raw(Box::new(Link { host, library, name: name.into(), log, imports }));
        // SAFETY: it was just allocated, and is never freed.
        unsafe {
            (*link).host.context = link.cast_const().cast();
            &*link
        }
    }

    pub(super) fn host(&'static self) -> *const abi::Host {
        &self.host
    }
}

fn slot(interface: &str) -> &'static AtomicPtr<c_void> {
    let mut slots = SLOTS.lock().unwrap();
    slots.entry(interface.into()).or_insert_with(|| Box::leak(Box::default()))
}

pub(crate) fn patch(interface: &str, table: *const c_void) {
    slot(interface).store(table.cast_mut(), Release);
}

/// Exports a host service. `T` is the `repr(C)` table that the interface's name stands for.
pub fn export_service<T: Sync>(interface: &str, table: &'static T) {
    assert!(HOST_INTERFACES.contains(&interface), "{interface} is not in HOST_INTERFACES");
    patch(interface, ptr::from_ref(table).cast());
}

/// Why the last call on this thread failed.
pub(super) fn take_failure() -> String {
    Some(FAILURE.take()).filter(|why| !why.is_empty()).unwrap_or("it gave no reason".into())
}

/// All that plugins have said since the last call.
#[inline]
pub(crate) fn take_notices() -> Vec<Notice> {
    if ANY_NOTICE.load(Acquire) && ANY_NOTICE.swap(false, Acquire) {
        std::mem::take(&mut NOTICES.lock().unwrap())
    } else {
        Vec::new()
    }
}

fn notify(notice: Notice) {
    let mut notices = NOTICES.lock().unwrap();
    if notices.len() < LOG_LINES || matches!(notice, Notice::Faulted(_)) {
        notices.push(notice);
    }
    ANY_NOTICE.store(true, Release);
}

/// Runs `call` with `scene` open to the services.
pub(crate) fn showing<T>(scene: Option<&Scene>, call: impl FnOnce() -> T) -> T {
    let outer = SCENE.replace(scene.map_or(ptr::null(), |scene| ptr::from_ref(scene).cast()));
    let result = call();
    SCENE.set(outer);
    result
}

/// What the plugin that is running on this thread may see, for a service.
pub fn with_scene<T>(read: impl FnOnce(&Scene) -> T) -> Option<T> {
    // SAFETY: it is null, or lent by a call of `showing` further up this thread's stack.
    let scene = unsafe { SCENE.get().cast::<Scene>().as_ref() }?;
    // Reading a value may call an aircraft, which must not see the scene.
    Some(showing(None, || read(scene)))
}

/// # Safety
/// `context` is from a host table, and `text` is lent.
unsafe fn arguments(context: *const c_void, text: Bytes) -> (&'static Link, String) {
    // SAFETY: the caller's promise.
    unsafe { (&*context.cast(), text.as_text().chars().take(LINE_CHARS).collect()) }
}

unsafe extern "C" fn import(context: *const c_void, interface: Bytes) -> *const Slot {
    // SAFETY: the ABI's rule for these arguments.
    let (link, interface) = unsafe { arguments(context, interface) };
    let slot = slot(&interface);
    link.imports.lock().unwrap().insert(interface);
    slot.as_ptr().cast_const().cast()
}

unsafe extern "C" fn log(context: *const c_void, level: u32, text: Bytes) {
    // SAFETY: the ABI's rule for these arguments.
    let (link, text) = unsafe { arguments(context, text) };
    notify(Notice::Logged(format!("{}: {text}", link.name), level != LOG_INFO));
    let mut log = link.log.lock().unwrap();
    if log.len() == LOG_LINES {
        log.pop_front();
    }
    log.push_back(text);
}

unsafe extern "C" fn fail(context: *const c_void, text: Bytes) {
    // SAFETY: the ABI's rule for these arguments.
    let (link, cause) = unsafe { arguments(context, text) };
    if Mark::current().is_some_and(|mark| mark.library == link.library) {
        FAILURE.set(cause);
    } else {
        notify(Notice::Faulted(Fault { culprit: link.library, plugin: link.name.clone(), cause }));
    }
}

unsafe extern "C" fn find_value(name: Bytes) -> u32 {
    // SAFETY: the name is lent.
    ValueId::named(&unsafe { name.as_text() }).0
}

unsafe extern "C" fn get_value(index: u32, object: u64) -> f64 {
    with_scene(|scene| scene.get(ValueId(index), object)).flatten().unwrap_or(f64::NAN)
}

unsafe extern "C" fn command(context: *const c_void, line: Bytes) -> Status {
    // SAFETY: the ABI's rule for these arguments.
    let (_, line) = unsafe { arguments(context, line) };
    if with_scene(|scene| scene.request(line)) == Some(true) { OK } else { FAILED }
}
