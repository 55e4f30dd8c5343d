//! `--trace`: every value against time, as CSV.

use std::fs;
use std::path::Path;

use anyhow::Result;
use hardpoint_engine::{Engine, ValueId};

use super::spool::{BEGUN, Spool, cursor_after};

pub struct Trace {
    spool: Spool,
    /// Those of the first aircraft. After a swap, one that is gone has an empty cell.
    columns: Vec<ValueId>,
    every_ticks: u64,
    row: Vec<u8>,
}

impl Trace {
    pub fn open(path: &Path, every_ticks: u64, engine: &Engine, run: &Path) -> Result<Self> {
        let mut spool = Spool::open(path, &run.join("trace"))?;
        let names = run.join("trace-columns");
        if spool.cursor() == 0 {
            let columns: Vec<_> = engine.values().iter().map(|value| value.id).collect();
            fs::write(&names, serde_json::to_vec(&columns)?)?;
            let mut header = csv::Writer::from_writer(Vec::new());
            header.write_record(columns.iter().map(|id| as_text(id.name())))?;
            spool.write(&header.into_inner()?, BEGUN)?;
            spool.flush()?;
        }
        Ok(Trace {
            spool,
            columns: serde_json::from_slice(&fs::read(names)?)?,
            every_ticks,
            row: Vec::new(),
        })
    }

    /// The first tick after this one that has a row.
    pub fn next_tick(&self, tick: u64) -> u64 {
        (tick + 1).next_multiple_of(self.every_ticks)
    }

    /// Writes this tick's row if it has one, which the last tick always does.
    pub fn sample(&mut self, engine: &Engine, last: bool) -> Result<()> {
        let (tick, row) = (engine.elapsed_ticks(), &mut self.row);
        let cursor = cursor_after(tick);
        if cursor <= self.spool.cursor() || !(last || tick.is_multiple_of(self.every_ticks)) {
            return Ok(());
        }
        row.clear();
        for &id in &self.columns {
            if let Some(value) = engine.get(id).filter(|value| value.is_finite()) {
                serde_json::to_writer(&mut *row, &value)?;
            }
            row.push(b',');
        }
        row.pop();
        row.push(b'\n');
        self.spool.write(row, cursor)
    }

    pub fn flush(&mut self) -> Result<()> {
        self.spool.flush()
    }
}

/// A name comes from a plugin or a folder, and a spreadsheet must not take it for a formula.
fn as_text(name: &str) -> String {
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{name}")
    } else {
        name.into()
    }
}
