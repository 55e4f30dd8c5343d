//! Macros: lists of commands with `wait SECONDS` between them, in simulated time.

use std::collections::VecDeque;

use hardpoint_engine::{TICK_S, ticks};

use super::{Cockpit, Input};
use crate::settings::Settings;

const MAX_DEPTH: usize = 16;
/// Macros that play each other several times over would otherwise never let a tick end.
const MAX_LINES_A_TICK: usize = 1000;
/// The macro that the record and play keys use.
const UNNAMED: &str = "last";

#[derive(Default)]
pub(super) struct Macros {
    /// The lines so far, and the ticks since the latest.
    recording: Option<(Vec<String>, u32)>,
    /// Lines still to run, each with how deeply it is nested.
    playing: VecDeque<(String, usize)>,
    waiting_ticks: u64,
    /// That of the line being run.
    depth: usize,
}

impl Macros {
    pub(super) fn record(&mut self, line: &str) {
        if let Some((lines, ticks)) = &mut self.recording {
            if *ticks > 0 && !lines.is_empty() {
                lines.push(format!("wait {:.3}", f64::from(*ticks) * TICK_S));
            }
            lines.push(line.into());
            *ticks = 0;
        }
    }
}

impl Input {
    pub fn recording(&self) -> bool {
        self.macros.recording.is_some()
    }

    /// `macro record [NAME]` starts, or stops and saves; `macro play [NAME]`; `macro stop`.
    pub(super) fn macro_command(
        &mut self,
        words: &[&str],
        settings: &mut Settings,
    ) -> Result<String, String> {
        let macros = &mut self.macros;
        let name = words.get(1).copied().unwrap_or(UNNAMED);
        match words.first().copied() {
            Some("record") => Ok(match macros.recording.take() {
                None => {
                    macros.recording = Some(Default::default());
                    "Recording a macro. The same key ends it, or Alt and a letter to keep it there."
                        .into()
                }
                Some((lines, _)) if lines.is_empty() => "Nothing was recorded.".into(),
                Some((lines, _)) => {
                    settings.macros.insert(name.into(), lines);
                    format!("Macro `{name}` saved.")
                }
            }),
            Some("play") if macros.depth >= MAX_DEPTH => {
                macros.playing.clear();
                Err(format!("macros nest more than {MAX_DEPTH} deep at `{name}`"))
            }
            Some("play") => {
                let lines = settings.macros.get(name).ok_or_else(|| {
                    let hint = hardpoint_files::did_you_mean(name, settings.macros.keys());
                    format!("no macro is called `{name}`{hint}")
                })?;
                for line in lines.iter().rev() {
                    macros.playing.push_front((line.clone(), macros.depth + 1));
                }
                macros.waiting_ticks = 0;
                Ok(String::new())
            }
            Some("stop") => {
                macros.playing.clear();
                self.let_go(|held| held.source.is_none());
                Ok(String::new())
            }
            _ => Err("usage: macro record|play|stop [NAME]".into()),
        }
    }

    pub(super) fn advance_macros(&mut self, settings: &mut Settings, cockpit: &mut dyn Cockpit) {
        if let Some((_, idle_ticks)) = &mut self.macros.recording {
            *idle_ticks += 1;
        }
        self.macros.waiting_ticks = self.macros.waiting_ticks.saturating_sub(1);
        for _ in 0..MAX_LINES_A_TICK {
            if self.macros.waiting_ticks > 0 {
                break;
            }
            let Some((line, depth)) = self.macros.playing.pop_front() else { break };
            self.macros.depth = depth;
            match line.strip_prefix("wait ").map(hardpoint_files::number) {
                Some(Some(seconds)) => self.macros.waiting_ticks = ticks(seconds),
                Some(None) => {
                    cockpit.tell(Err(format!("`{line}`: `wait` takes a number of seconds")))
                }
                None => self.carry_out(&line, None, settings, cockpit),
            }
        }
        self.macros.depth = 0;
    }
}
