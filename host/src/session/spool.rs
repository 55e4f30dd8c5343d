//! An output file whose buffer survives the game process, so that a crash neither loses nor repeats
//! a line.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hardpoint_engine::blackbox::Ledger;

pub struct Spool {
    path: PathBuf,
    file: File,
    buffer: Ledger,
}

impl Spool {
    /// Starts the file afresh or, if an earlier game process began it, takes up where that stopped.
    /// `buffer` is a path in the run's folder.
    pub fn open(path: &Path, buffer: &Path) -> Result<Self> {
        let open = || {
            let buffer = Ledger::open(buffer)?;
            let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
            // A pipe or a terminal has no length to cut.
            if file.metadata()?.is_file() {
                file.set_len(buffer.passed_on())?;
                file.seek(SeekFrom::End(0))?;
            }
            std::io::Result::Ok(Spool { path: path.into(), file, buffer })
        };
        open().with_context(|| format!("cannot write {}", path.display()))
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
        let written = self.file.write_all(held).and_then(|()| self.file.write_all(more));
        written.with_context(|| format!("cannot write {}", self.path.display()))?;
        self.buffer.empty(cursor, (held.len() + more.len()) as u64);
        Ok(())
    }
}
