//! An output file whose buffer survives the game process, so that a crash neither loses nor repeats
//! a line.

use std::path::Path;

use anyhow::{Context, Result};
use hardpoint_engine::blackbox::Ledger;

use crate::cli::output::Destination;

/// The cursor of a file that has its heading and no more.
pub(super) const BEGUN: u64 = 1;

/// The cursor of a file that has all that it takes of this tick.
pub(super) fn cursor_after(tick: u64) -> u64 {
    BEGUN + tick + 1
}

pub struct Spool {
    destination: Destination,
    buffer: Ledger,
}

impl Spool {
    /// Starts the file afresh or, if an earlier game process began it, takes up where that stopped.
    /// `buffer` is a path in the run's folder.
    pub fn open(path: &Path, buffer: &Path) -> Result<Self> {
        let buffer =
            Ledger::open(buffer).with_context(|| format!("cannot write {}", buffer.display()))?;
        Ok(Spool { destination: Destination::open(path, Some(buffer.passed_on()))?, buffer })
    }

    /// The number given with the last write; 0 if there has been none.
    pub fn cursor(&self) -> u64 {
        self.buffer.cursor()
    }

    pub fn write(&mut self, bytes: &[u8], cursor: u64) -> Result<()> {
        if !self.buffer.append(bytes, cursor) {
            self.pass_on(bytes, cursor)?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.pass_on(&[], self.cursor())
    }

    fn pass_on(&mut self, more: &[u8], cursor: u64) -> Result<()> {
        let held = self.buffer.contents();
        [held, more]
            .into_iter()
            .filter(|bytes| !bytes.is_empty())
            .try_for_each(|bytes| self.destination.write(bytes))?;
        self.buffer.empty(cursor, (held.len() + more.len()) as u64);
        Ok(())
    }
}

/// A flight that ends on one output's failure still finishes the others.
impl Drop for Spool {
    fn drop(&mut self) {
        _ = self.flush();
    }
}
