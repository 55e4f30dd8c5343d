//! `--record`.

use std::path::Path;

use anyhow::Result;
use hardpoint_engine::recording::Recorder;
use hardpoint_engine::{Engine, Event};

use super::spool::{BEGUN, Spool, cursor_after};
use crate::cli::FlightOptions;

pub struct Record {
    recorder: Recorder,
    spool: Spool,
}

impl Record {
    pub fn open(options: &FlightOptions, engine: &Engine, run: &Path) -> Result<Option<Self>> {
        let Some(path) = &options.record else { return Ok(None) };
        let mut record = Record {
            recorder: Recorder::default(),
            spool: Spool::open(path, &run.join("record"))?,
        };
        if record.spool.cursor() == 0 {
            record.recorder.begin(
                engine,
                options.setup.scenery.as_ref().map(std::path::absolute).transpose()?,
            )?;
            record.pass_on(BEGUN)?;
            record.flush()?;
        }
        Ok(Some(record))
    }

    fn pass_on(&mut self, cursor: u64) -> Result<()> {
        self.spool.write(&std::mem::take(&mut self.recorder.bytes), cursor)
    }

    pub fn follow(&mut self, engine: &mut Engine, events: &[Event]) -> Result<()> {
        self.recorder.follow(engine)?;
        events.iter().try_for_each(|event| self.recorder.event(engine, event))?;
        self.pass_on(self.spool.cursor())
    }

    /// Writes this tick's frame if it has one, and gives the next tick that has.
    pub fn sample(&mut self, engine: &mut Engine, last: bool) -> Result<u64> {
        let tick = engine.elapsed_ticks();
        if self.spool.cursor() < cursor_after(tick) {
            self.recorder.sample(engine, last)?;
            let written = last || Recorder::next_tick(tick.saturating_sub(1)) == tick || tick == 0;
            self.pass_on(if written { cursor_after(tick) } else { self.spool.cursor() })?;
        }
        Ok(Recorder::next_tick(tick))
    }

    pub fn flush(&mut self) -> Result<()> {
        self.spool.flush()
    }
}
