//! Memory that outlives the game process: files mapped by both it and its supervisor.
#![allow(unsafe_code, reason = "mapping a file")]

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU64, AtomicUsize, compiler_fence};

use memmap2::{MmapMut, MmapRaw};

/// The verdict on a crash that no plugin caused, or whose cause is unknown.
pub const NOBODY: u64 = u64::MAX;

/// What one thread is doing. It has a cache line to itself.
#[derive(Default)]
#[repr(C, align(64))]
pub struct Activity {
    /// The plugin that it is in, as a fault's culprit; 0 for none.
    pub culprit: AtomicU64,
    /// That plugin's library.
    pub library: AtomicU64,
    /// How long the call may take before it counts as a hang.
    pub patience_ms: AtomicU64,
    /// How many calls it has made.
    pub calls: AtomicU64,
}

/// The words that a process shows to whoever watches it.
#[derive(Default)]
#[repr(C)]
pub struct Panel {
    /// One for each thread that has called a plugin.
    pub threads: [Activity; 32],
    /// Set by a dying process: a culprit, or [`NOBODY`].
    pub verdict: AtomicU64,
    /// The id of the process that watches.
    pub watcher: AtomicU64,
    /// Whole ticks since the program started.
    pub elapsed_ticks: AtomicU64,
    /// Set when the process ends on purpose.
    pub farewell: AtomicU64,
    /// Set when the process is asked to finish its files and end.
    pub stop: AtomicU64,
    /// How many lines of the script have been carried out.
    pub script_done: AtomicU64,
    /// How many of them failed.
    pub script_failed: AtomicU64,
    /// The time that the ticks have taken.
    pub wall_ns: AtomicU64,
}

static PANEL: OnceLock<&'static Panel> = OnceLock::new();

thread_local! {
    static ACTIVITY: Cell<Option<&'static Activity>> = const { Cell::new(None) };
}

fn map(path: &Path, bytes: usize) -> io::Result<MmapMut> {
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    if file.metadata()?.len() < bytes as u64 {
        // Real zeros: a hole would turn a full disk into a bus error.
        file.write_all(&vec![0; bytes])?;
    }
    // SAFETY: the file is in this run's private folder, and nobody shortens it.
    unsafe { MmapMut::map_mut(&file) }
}

impl Panel {
    /// What the supervisor adds to `stop` each time that the user asks. The game process sets only the
    /// lowest bit, so that one Ctrl-C, which both hear, counts once.
    pub const USERS_STOP: u64 = 2;

    /// The panel in a file, made if need be.
    pub fn open(path: &Path) -> io::Result<SharedPanel> {
        let panel = SharedPanel(map(path, size_of::<Panel>())?.into());
        // Whoever makes a panel does so to watch a child.
        _ = panel.watcher.compare_exchange(0, std::process::id().into(), SeqCst, SeqCst);
        Ok(panel)
    }

    /// This process's panel; one that nobody watches, if none was adopted.
    pub fn current() -> &'static Panel {
        PANEL.get_or_init(|| Box::leak(Box::default()))
    }

    /// Forgets what an ended process was doing.
    pub fn clear(&self) {
        self.threads.iter().for_each(|thread| thread.culprit.store(0, SeqCst));
        self.verdict.store(0, SeqCst);
        self.farewell.store(0, SeqCst);
    }
}

/// A panel in a file.
pub struct SharedPanel(MmapRaw);

impl SharedPanel {
    /// Makes it this process's panel. Call it before any plugin.
    pub fn adopt(self) {
        PANEL.get_or_init(|| Box::leak(Box::new(self)));
    }
}

impl std::ops::Deref for SharedPanel {
    type Target = Panel;

    fn deref(&self) -> &Panel {
        // SAFETY: the mapping is large enough and page-aligned, and any bits are valid atomics.
        unsafe { &*self.0.as_ptr().cast() }
    }
}

/// Who a call belongs to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    /// To blame for a crash or a hang during it.
    pub culprit: u64,
    /// The culprit's library.
    pub library: u64,
    /// How long it may take.
    pub patience_ms: u64,
}

impl Mark {
    /// The call that this thread is in, if any. Safe in a signal handler.
    pub fn current() -> Option<Mark> {
        let mark = ACTIVITY.get()?.mark();
        (mark.culprit != 0).then_some(mark)
    }

    /// Runs `call` with this mark showing.
    #[inline]
    pub fn during<T>(self, call: impl FnOnce() -> T) -> T {
        let activity = ACTIVITY.get().unwrap_or_else(claim_activity);
        let outer = activity.mark();
        activity.show(self);
        if outer.culprit == 0 {
            activity.calls.store(activity.calls.load(Relaxed) + 1, Relaxed);
        }
        let result = call();
        activity.show(outer);
        result
    }
}

#[cold]
fn claim_activity() -> &'static Activity {
    static CLAIMED: AtomicUsize = AtomicUsize::new(0);
    let shown = Panel::current().threads.get(CLAIMED.fetch_add(1, Relaxed));
    let activity = shown.unwrap_or_else(|| Box::leak(Box::default()));
    ACTIVITY.set(Some(activity));
    activity
}

impl Activity {
    #[inline]
    pub(crate) fn mark(&self) -> Mark {
        Mark {
            culprit: self.culprit.load(Relaxed),
            library: self.library.load(Relaxed),
            patience_ms: self.patience_ms.load(Relaxed),
        }
    }

    #[inline]
    fn show(&self, mark: Mark) {
        self.library.store(mark.library, Relaxed);
        self.patience_ms.store(mark.patience_ms, Relaxed);
        self.culprit.store(mark.culprit, Relaxed);
    }
}

/// A buffer that survives a crash. Its length and a number of the writer's choosing change in one
/// store, so whoever comes next finds whole entries and knows which was the last.
pub struct Ledger(MmapMut);

impl Ledger {
    /// How many bytes it holds.
    pub const CAPACITY: usize = (1 << 16) - Self::HEADER;
    const HEADER: usize = 16;

    /// The ledger in a file, made if need be.
    pub fn open(path: &Path) -> io::Result<Self> {
        map(path, Self::HEADER + Self::CAPACITY).map(Ledger)
    }

    fn word(&self, index: usize) -> u64 {
        u64::from_ne_bytes(self.0[index * 8..][..8].try_into().expect("eight bytes"))
    }

    fn set_word(&mut self, index: usize, word: u64) {
        compiler_fence(SeqCst);
        self.0[index * 8..][..8].copy_from_slice(&word.to_ne_bytes());
    }

    /// What has been appended since it was last emptied.
    pub fn contents(&self) -> &[u8] {
        &self.0[Self::HEADER..][..(self.word(0) as u16 as usize).min(Self::CAPACITY)]
    }

    /// The number given with the last change.
    pub fn cursor(&self) -> u64 {
        self.word(0) >> 16
    }

    /// Adds bytes, unless there is no room for them.
    pub fn append(&mut self, bytes: &[u8], cursor: u64) -> bool {
        let length = self.contents().len();
        let room = self.0[Self::HEADER + length..].get_mut(..bytes.len());
        let fits = room.map(|room| room.copy_from_slice(bytes)).is_some();
        if fits {
            self.set_word(0, cursor << 16 | (length + bytes.len()) as u64);
        }
        fits
    }

    /// Empties it, having passed `passed_on` bytes to wherever they go.
    pub fn empty(&mut self, cursor: u64, passed_on: u64) {
        let total = self.passed_on() + passed_on;
        self.set_word(0, cursor << 16);
        self.set_word(1, total);
    }

    /// How many bytes have been passed on in all.
    pub fn passed_on(&self) -> u64 {
        self.word(1)
    }
}
