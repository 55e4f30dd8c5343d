//! What the next game process needs if this one dies: a keyframe on disk, a journal in shared memory,
//! and the list of culprits.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::history::{Action, Segment};
use super::{Engine, Plan};
use crate::Version;
use crate::blackbox::Ledger;

/// Keyframes that come faster than this stay in memory only.
const REST: Duration = Duration::from_millis(20);

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub plan: Plan,
    pub segment: Segment,
    /// The engine's elapsed ticks less the world's tick.
    pub lead_ticks: i64,
}

pub(super) struct Checkpoints {
    folder: PathBuf,
    /// Its cursor counts checkpoints, and so says which of the two files is the latest.
    journal: Ledger,
    written: Instant,
    /// Versions and libraries that stay off until their files change.
    pub banned: Vec<u64>,
}

impl Checkpoints {
    pub fn open(folder: &Path) -> Result<Self> {
        let journal = Ledger::open(&folder.join("journal"))
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        let banned = fs::read_to_string(folder.join("banned")).unwrap_or_default();
        let banned = banned.lines().flat_map(str::parse).collect();
        Ok(Checkpoints { folder: folder.into(), journal, written: Instant::now(), banned })
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("checkpoint-{}", number % 2))
    }

    pub fn is_stale(&self, now: Instant) -> bool {
        now >= self.written + REST
    }

    /// Adds to the journal, unless it is full.
    pub fn journal(&mut self, entry: &(u64, Action)) -> Result<bool> {
        Ok(self.journal.append(&postcard::to_stdvec(entry)?, self.journal.cursor()))
    }

    fn write(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let (number, bytes) = (self.journal.cursor() + 1, postcard::to_stdvec(checkpoint)?);
        let header = [bytes.len() as u64, xxh3_64(&bytes)].map(u64::to_le_bytes);
        // Writing over the old bytes spares the file system the flush that it makes on truncation.
        let file = File::options().write(true).create(true).truncate(false).open(self.path(number));
        file.and_then(|mut file| {
            file.write_all(header.as_flattened()).and_then(|()| file.write_all(&bytes))
        })
        .with_context(|| format!("cannot write in {}", self.folder.display()))?;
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
        self.banned.contains(&version.key()) || self.banned.contains(&version.library)
    }
}

impl Engine {
    /// Writes a checkpoint of the plan and the segment being flown.
    pub(super) fn keep_plan(&mut self) -> Result<()> {
        let lead_ticks = self.elapsed_ticks as i64 - self.world.day().tick as i64;
        self.checkpoints.write(&Checkpoint {
            plan: self.plan.clone(),
            segment: self.history.last().clone(),
            lead_ticks,
        })
    }
}
