//! What the command line asks for in mid-flight: `--at` commands and `--inputs` columns.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::Result;
use hardpoint_engine::{Engine, ValueId, ticks};
use hardpoint_files::number;

use super::inputs::Inputs;
use crate::cli::FlightOptions;

/// One `--at`.
#[derive(Clone, Debug)]
pub struct At {
    pub tick: u64,
    pub line: String,
}

impl std::str::FromStr for At {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (time, line) = text.trim().split_once(char::is_whitespace).unwrap_or((text, ""));
        let time_s = number(time).filter(|&time_s| time_s >= 0.0 && !line.is_empty());
        let time_s =
            time_s.ok_or("give a time in seconds and then a command, as in '5 aircraft f16'")?;
        Ok(At { tick: ticks(time_s), line: line.trim().into() })
    }
}

pub enum Step {
    Set(ValueId, f64),
    Command(String),
}

/// The steps that are still to come, in order. Within a tick the inputs come first.
pub struct Script {
    inputs: Option<Inputs>,
    commands: VecDeque<At>,
    /// Of its last step, done or not.
    pub last_tick: u64,
}

impl Script {
    /// Without the first `done` steps, which an earlier game process carried out.
    pub fn open(engine: &Engine, options: &FlightOptions, run: &Path, done: u64) -> Result<Self> {
        let inputs =
            options.inputs.as_ref().map(|path| Inputs::open(engine, path, run)).transpose()?;
        let mut commands = options.at.clone();
        commands.sort_by_key(|at| at.tick);
        let due = commands.iter().map(|at| at.tick).chain(inputs.as_ref().map(Inputs::last_tick));
        let last_tick = due.max().unwrap_or(0);
        let mut script = Script { inputs, commands: commands.into(), last_tick };
        (0..done).try_for_each(|_| script.take_due(u64::MAX).map(drop))?;
        Ok(script)
    }

    pub fn next_tick(&self) -> Option<u64> {
        let input = self.inputs.as_ref().and_then(Inputs::next_tick);
        input.into_iter().chain(self.commands.front().map(|at| at.tick)).min()
    }

    /// The next step, if it is due by that tick.
    pub fn take_due(&mut self, tick: u64) -> Result<Option<Step>> {
        let Some(due) = self.next_tick().filter(|&due| due <= tick) else { return Ok(None) };
        Ok(match self.inputs.as_mut().filter(|inputs| inputs.next_tick() == Some(due)) {
            Some(inputs) => inputs.take()?.map(|(id, value)| Step::Set(id, value)),
            None => self.commands.pop_front().map(|at| Step::Command(at.line)),
        })
    }

    pub fn commands_left(&self) -> impl Iterator<Item = &At> {
        self.commands.iter()
    }
}
