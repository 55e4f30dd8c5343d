//! What the next game process needs if this one dies: a keyframe on disk, a journal in shared memory,
//! and the list of culprits.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::history::{Action, History, Segment};
use super::{Engine, Plan};
use crate::Version;
use crate::blackbox::Ledger;

/// Keyframes that come faster than this stay in memory only.
const REST: Duration = Duration::from_millis(20);

/// A file of closed segments, oldest first, so that a rewind reaches back past a crash.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Past {
    /// Counts the times that it has been begun again, and so says which of two files it is.
    edition: u64,
    bytes: u64,
    segments: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub plan: Plan,
    pub segment: Segment,
    /// The engine's elapsed ticks less the world's tick.
    pub lead_ticks: i64,
    /// See [`Engine::actions_journalled`].
    actions: u64,
    /// Where the segments before this one are.
    past: Past,
}

pub(super) struct Checkpoints {
    folder: PathBuf,
    /// Its cursor counts checkpoints, and so says which of the two files is the latest.
    journal: Ledger,
    /// See [`Engine::actions_journalled`].
    actions: u64,
    written: Instant,
    past: Past,
    /// Versions and libraries that stay off until their files change.
    pub banned: Vec<u64>,
}

impl Checkpoints {
    pub fn open(folder: &Path) -> Result<Self> {
        let journal = Ledger::open(&folder.join("journal"))
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        let banned = fs::read_to_string(folder.join("banned")).unwrap_or_default();
        let banned = banned.lines().flat_map(str::parse).collect();
        Ok(Checkpoints {
            folder: folder.into(),
            journal,
            actions: 0,
            written: Instant::now(),
            past: Past::default(),
            banned,
        })
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("checkpoint-{}", number % 2))
    }

    fn past_path(&self, past: Past) -> PathBuf {
        self.folder.join(format!("past-{}", past.edition % 2))
    }

    /// Adds the segments that have closed, or begins again once most of the file is out of date.
    fn write_past(&mut self, history: &mut History) -> Result<Past> {
        let closed = history.segments.len() - 1;
        let unwritten =
            history.unwritten.replace(0).filter(|_| self.past.segments <= 2 * closed + 2);
        let mut past = match unwritten {
            Some(0) => return Ok(self.past),
            Some(_) => self.past,
            None => Past { edition: self.past.edition + 1, ..Past::default() },
        };
        let new =
            history.segments.range(closed.saturating_sub(unwritten.unwrap_or(closed))..closed);
        past.segments += new.len();
        let bytes = new
            .into_iter()
            .try_fold(Vec::new(), |bytes, segment| postcard::to_extend(segment, bytes))?;
        self.write_at(&self.past_path(past), past.bytes, &[&bytes])?;
        past.bytes += bytes.len() as u64;
        self.past = past;
        Ok(past)
    }

    /// Carries on from a checkpoint, and gives the segments before its own.
    pub fn read_past(&mut self, checkpoint: &Checkpoint) -> Vec<Segment> {
        (self.past, self.actions) = (checkpoint.past, checkpoint.actions);
        let file = fs::read(self.past_path(self.past)).unwrap_or_default();
        let mut rest = file.get(..self.past.bytes as usize).unwrap_or_default();
        let next = || {
            let segment;
            (segment, rest) = postcard::take_from_bytes(rest).ok()?;
            Some(segment)
        };
        std::iter::from_fn(next).collect()
    }

    /// Writing over old bytes spares the file system the flush that it makes on truncation.
    fn write_at(&self, path: &Path, offset: u64, parts: &[&[u8]]) -> Result<()> {
        let write = || {
            let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
            file.seek(SeekFrom::Start(offset))?;
            parts.iter().try_for_each(|part| file.write_all(part))
        };
        write().with_context(|| format!("cannot write in {}", self.folder.display()))
    }

    pub fn is_stale(&self, now: Instant) -> bool {
        now >= self.written + REST
    }

    /// Adds to the journal, unless it is full.
    pub fn journal(&mut self, entry: &(u64, Action)) -> Result<bool> {
        self.actions += 1;
        Ok(self.journal.append(&postcard::to_stdvec(entry)?, self.journal.cursor()))
    }

    fn write(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let (number, bytes) = (self.journal.cursor() + 1, postcard::to_stdvec(checkpoint)?);
        let header = [bytes.len() as u64, xxh3_64(&bytes)].map(u64::to_le_bytes);
        self.write_at(&self.path(number), 0, &[header.as_flattened(), &bytes])?;
        self.journal.empty(number, 0);
        self.written = Instant::now();
        Ok(())
    }

    /// The latest checkpoint with its journal, if one has been written.
    pub fn read(&self) -> Result<Option<Checkpoint>> {
        if self.journal.cursor() == 0 {
            return Ok(None);
        }
        let file = fs::read(self.path(self.journal.cursor()))?;
        let checked = || {
            let (length, rest) = file.split_first_chunk()?;
            let (checksum, rest) = rest.split_first_chunk()?;
            rest.get(..u64::from_le_bytes(*length) as usize)
                .filter(|bytes| xxh3_64(bytes) == u64::from_le_bytes(*checksum))
        };
        let mut checkpoint: Checkpoint =
            postcard::from_bytes(checked().context("the last keyframe is damaged")?)?;
        let mut rest = self.journal.contents();
        while let Ok((entry, after)) = postcard::take_from_bytes(rest) {
            checkpoint.segment.actions.push(entry);
            checkpoint.actions += 1;
            rest = after;
        }
        Ok(Some(checkpoint))
    }

    /// Says whether the culprit is new.
    pub fn ban(&mut self, culprit: u64) -> Result<bool> {
        let new = !self.banned.contains(&culprit);
        if new {
            self.banned.push(culprit);
            writeln!(
                File::options().append(true).create(true).open(self.folder.join("banned"))?,
                "{culprit}"
            )?;
        }
        Ok(new)
    }

    pub fn is_banned(&self, version: &Version) -> bool {
        version.is_among(&self.banned)
    }
}

impl Engine {
    /// In this run, by all its game processes. After a crash it tells which actions were made.
    pub fn actions_journalled(&self) -> u64 {
        self.checkpoints.actions
    }

    /// Writes a checkpoint of the plan and the segment being flown.
    pub(super) fn keep_plan(&mut self) -> Result<()> {
        let lead_ticks = self.elapsed_ticks as i64 - self.world.day().tick as i64;
        let past = self.checkpoints.write_past(&mut self.history)?;
        self.checkpoints.write(&Checkpoint {
            past,
            plan: self.plan.clone(),
            segment: self.history.last().clone(),
            lead_ticks,
            actions: self.checkpoints.actions,
        })
    }
}
