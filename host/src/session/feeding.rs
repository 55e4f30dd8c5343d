//! The session's side of `--stdio`.

use anyhow::Result;

use super::{Frontend, Session};
use crate::feeds::Turn;

impl Session {
    /// Does what the script on standard input says, until it says to fly, has no more to say yet, or
    /// has gone. With no such script the flight just goes on.
    pub(super) fn follow_stdio(&mut self, frontend: &mut dyn Frontend) -> Result<Turn> {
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
