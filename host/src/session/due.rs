//! What falls due between ticks: the script's steps, the orders on standard input, and samples.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use hardpoint_engine::blackbox::Panel;
use hardpoint_engine::{Contained, TICK_S};

use super::script::Step;
use super::{Frontend, Session};
use crate::feeds::Turn;

impl Session {
    /// Does all that is due, and notes when more will be. Says whether the flight goes on.
    pub(super) fn do_due(&mut self, frontend: &mut dyn Frontend) -> Result<bool> {
        let tick = self.engine.elapsed_ticks();
        self.follow_script(tick, frontend)?;
        self.hear(frontend)?;
        let turn = self.follow_stdio(frontend)?;
        self.awaits_stdio = matches!(turn, Turn::Wait);
        let Turn::Fly(fed_tick) = turn else { return Ok(self.awaits_stdio) };
        let step_tick = self.script.next_tick();
        let sample_tick = self.sample(tick)?;
        self.due_tick =
            [step_tick, self.end_tick, sample_tick].into_iter().flatten().fold(fed_tick, u64::min);
        Ok(self.end_tick.is_none_or(|end| tick < end))
    }

    fn follow_script(&mut self, tick: u64, frontend: &mut dyn Frontend) -> Result<()> {
        let panel = Panel::current();
        while let Some(step) = self.script.take_due(tick)? {
            if let Err(error) = self.take_step(&step, frontend) {
                let line = if let Step::Command(line) = &step { line } else { "set" };
                let detail = format!("`{line}` at {} s: {error:#}", tick as f64 * TICK_S);
                self.engine.event("command-failed", detail);
                panel.script_failed.fetch_add(u64::from(!error.is::<Contained>()), Relaxed);
            }
            panel.script_done.fetch_add(1, Relaxed);
            self.hear(frontend)?;
        }
        Ok(())
    }

    fn take_step(&mut self, step: &Step, frontend: &mut dyn Frontend) -> Result<()> {
        match step {
            // An input that only the first aircraft had means nothing after a swap.
            Step::Set(id, _) if !self.engine.has(*id) => Ok(()),
            Step::Set(id, value) => self.engine.set(*id, *value),
            Step::Command(line) => self.command(line, frontend),
        }
    }

    /// Lets each output take what it wants of this tick, and gives the next tick that any wants.
    fn sample(&mut self, tick: u64) -> Result<Option<u64>> {
        let engine = &mut self.engine;
        let flightgear = self.flightgear.as_ref().map(|feed| feed.sample(engine));
        self.trace.iter_mut().try_for_each(|trace| trace.sample(engine, false))?;
        let trace = self.trace.as_ref().map(|trace| trace.next_tick(tick));
        let record = self.record.as_mut().map(|record| record.sample(engine, false)).transpose()?;
        Ok([flightgear, trace, record].into_iter().flatten().min())
    }

    /// Does what the script on standard input says, until it says to fly, has no more to say yet, or
    /// has gone. With no such script the flight just goes on.
    fn follow_stdio(&mut self, frontend: &mut dyn Frontend) -> Result<Turn> {
        let is_last = self.end_tick.is_some_and(|end| self.engine.elapsed_ticks() >= end);
        while let Some(stdio) = &mut self.stdio {
            match stdio.turn(
                &mut self.engine,
                is_last,
                self.inbox.is_some() || self.net.is_some(),
            )? {
                // Among other players, time waits for no script.
                Turn::Wait if self.net.is_some() => {
                    return Ok(Turn::Fly(self.engine.elapsed_ticks() + 1));
                }
                Turn::Command(line) => {
                    let result = self.command(&line, frontend);
                    if let Some(stdio) = &mut self.stdio {
                        stdio.done(&line, result)?;
                    }
                    self.hear(frontend)?;
                }
                turn => return Ok(turn),
            }
        }
        Ok(Turn::Fly(u64::MAX))
    }
}
