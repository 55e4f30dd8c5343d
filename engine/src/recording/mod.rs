//! Recordings. One holds frames, which any later release can show with no plugin present, and
//! keyframes with the journal, which the same plugins can fly again bit for bit.
//!
//! The file is a line `hardpoint-recording VERSION` and then chunks, appended as the flight goes:
//! a kind byte, the elapsed tick (u64), the payload's length (u32), a checksum of the rest (u32)
//! and the payload, all little-endian. A frame's payload is binary and the others' are JSON.

mod course;
mod frame;
mod playback;
mod recorder;
mod refly;
mod role;
mod roster;
mod tracker;

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
pub use frame::{Condition, Identity};
pub use playback::Playback;
pub use recorder::Recorder;
pub use role::{Looks, Role};
pub use roster::{Actor, Reader, Roster};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{Start, TICK_S};

const MAGIC: &str = "hardpoint-recording ";
const VERSION: u32 = 2;
/// One is read whole. Ten hours of one aircraft take under 100 MB.
const MOST_BYTES: u64 = 16 << 30;
const HEADER_BYTES: usize = 17;

/// What a chunk holds. A reader passes over kinds that it does not know.
pub mod kind {
    /// A [`Heading`](super::Heading), first.
    pub const HEADING: u8 = b'H';
    /// A [`Role`](super::Role), before the frames that need it.
    pub const ROLE: u8 = b'C';
    /// A keyframe that replaced the world.
    pub const JUMP: u8 = b'J';
    /// A keyframe that the flight passed through.
    pub const KEYFRAME: u8 = b'K';
    /// An [`Action`](crate::Action).
    pub const ACTION: u8 = b'A';
    /// An [`Event`](crate::Event).
    pub const EVENT: u8 = b'E';
    /// A frame that has every thing.
    pub const WHOLE_FRAME: u8 = b'W';
    /// A frame that has what changed since the one before.
    pub const FRAME: u8 = b'F';
    /// Version 1's frame, which is whole and has only the player's aircraft and its copies.
    pub const TRACK: u8 = b'T';
    /// Those that a [`Reader`](super::Reader) reads.
    pub const FRAMES: [u8; 3] = [WHOLE_FRAME, FRAME, TRACK];
}

/// What a recording is of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Heading {
    /// When it was made.
    pub unix_s: u64,
    /// The imported scenery that it was flown over, if any.
    pub scenery: Option<PathBuf>,
    /// How the flight began.
    pub start: Start,
}

/// One chunk's place in a recording.
#[derive(Clone, Debug)]
pub struct Chunk {
    /// One of [`kind`].
    pub kind: u8,
    /// Ticks since the recording began.
    pub tick: u64,
    payload: std::ops::Range<usize>,
}

impl Chunk {
    /// Its first byte's place in the file.
    pub fn start(&self) -> usize {
        self.payload.start - HEADER_BYTES
    }
}

/// How a recording ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// With a whole chunk.
    Whole,
    /// Within one.
    Cut,
    /// With one that fails its checksum, at this byte.
    Damaged(usize),
}

/// A recording, as far as it is whole.
pub struct Recording {
    /// Where it is, for messages.
    pub path: PathBuf,
    /// What it is of.
    pub heading: Heading,
    /// In the order in which they happened.
    pub chunks: Vec<Chunk>,
    /// What stopped the reading.
    pub end: End,
    bytes: Vec<u8>,
}

fn checksum(kind: u8, tick: u64, payload: &[u8]) -> u32 {
    xxh3_64_with_seed(payload, tick << 8 | u64::from(kind)) as u32
}

fn role_key(json: &[u8]) -> u32 {
    xxh3_64(json) as u32
}

fn write_chunk(out: &mut Vec<u8>, kind: u8, tick: u64, payload: &[u8]) {
    out.push(kind);
    out.extend(tick.to_le_bytes());
    out.extend((payload.len() as u32).to_le_bytes());
    out.extend(checksum(kind, tick, payload).to_le_bytes());
    out.extend(payload);
}

fn read_chunk(bytes: &[u8], at: usize) -> Result<Chunk, End> {
    let header = || {
        let (&kind, rest) = bytes[at..].split_first()?;
        let (tick, rest) = rest.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let (sum, rest) = rest.split_first_chunk()?;
        Some((
            kind,
            u64::from_le_bytes(*tick),
            rest.get(..u32::from_le_bytes(*length) as usize)?,
            u32::from_le_bytes(*sum),
        ))
    };
    let (kind, tick, payload, sum) =
        header().ok_or(if at == bytes.len() { End::Whole } else { End::Cut })?;
    let chunk = Chunk { kind, tick, payload: at + HEADER_BYTES..at + HEADER_BYTES + payload.len() };
    if sum == checksum(kind, tick, payload) { Ok(chunk) } else { Err(End::Damaged(at)) }
}

impl Recording {
    /// Reads one, up to where it is cut off or damaged.
    pub fn open(path: &Path) -> Result<Self> {
        let shown = path.display();
        let unreadable = || format!("cannot read {shown}");
        let about = path.metadata().with_context(unreadable)?;
        // A game process that takes over reads it again, which a pipe would not allow.
        ensure!(about.is_file(), "{shown} is not a file");
        ensure!(about.len() <= MOST_BYTES, "{shown} is over the limit of {} GB", MOST_BYTES >> 30);
        let read = || {
            let (mut file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
            file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
            // Some other file may be far larger than any recording.
            if bytes == MAGIC.as_bytes() {
                file.read_to_end(&mut bytes)?;
            }
            std::io::Result::Ok(bytes)
        };
        Recording::of(path, read().with_context(unreadable)?)
    }

    /// The recording that these bytes of a file hold.
    pub fn of(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        let shown = path.display();
        let too_short = || format!("{shown} is cut off before the flight begins");
        ensure!(
            bytes.iter().zip(MAGIC.bytes()).all(|(a, b)| *a == b),
            "{shown} is not a hardpoint recording"
        );
        let line = bytes.iter().position(|&byte| byte == b'\n').with_context(too_short)?;
        let version = String::from_utf8_lossy(&bytes[MAGIC.len()..line]);
        ensure!(
            version.parse().is_ok_and(|version: u32| version <= VERSION),
            "{shown} has format version {version}, and this hardpoint reads up to {VERSION}: update it"
        );
        let mut chunks: Vec<Chunk> = Vec::new();
        let end = loop {
            match read_chunk(&bytes, chunks.last().map_or(line + 1, |last| last.payload.end)) {
                Ok(chunk) => chunks.push(chunk),
                Err(end) => break end,
            }
        };
        let first =
            chunks.first().filter(|first| first.kind == kind::HEADING).with_context(too_short)?;
        let heading = serde_json::from_slice(&bytes[first.payload.clone()])
            .with_context(|| format!("{shown} is damaged"))?;
        Ok(Recording { path: path.into(), heading, chunks, end, bytes })
    }

    /// To its last chunk.
    pub fn duration_s(&self) -> f64 {
        self.chunks.last().map_or(0.0, |last| last.tick as f64 * TICK_S)
    }

    fn payload(&self, chunk: &Chunk) -> &[u8] {
        &self.bytes[chunk.payload.clone()]
    }

    fn damaged(&self, chunk: &Chunk) -> String {
        format!("{} is damaged at byte {}", self.path.display(), chunk.payload.start)
    }

    /// What a chunk that is no frame holds.
    pub fn read<T: DeserializeOwned>(&self, chunk: &Chunk) -> Result<T> {
        serde_json::from_slice(self.payload(chunk)).with_context(|| self.damaged(chunk))
    }

    /// The place of the last chunk of one of these kinds that is at or before the one at `place`.
    fn latest(&self, kinds: &[u8], place: usize) -> Option<usize> {
        self.chunks[..=place].iter().rposition(|chunk| kinds.contains(&chunk.kind))
    }

    /// The place of the last chunk at or before a tick.
    fn place_of(&self, tick: u64) -> usize {
        self.chunks.partition_point(|chunk| chunk.tick <= tick).saturating_sub(1)
    }
}
