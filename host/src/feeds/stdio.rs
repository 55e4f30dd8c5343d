//! Flying in lock step with a script: for each line of JSON on standard input, its changes, its
//! ticks, and one line in reply. A game process that takes over after a crash finishes the same line.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use hardpoint_engine::blackbox::Ledger;
use hardpoint_engine::{Engine, ValueId};
use serde::{Deserialize, Serialize, Serializer};

use super::lines::{Lines, MOST_LINE_BYTES, Next};
use super::request::Request;
use crate::cli::output;

/// After a reply, a window waits this long for the next line before it draws a frame.
const FRAME_PATIENCE: Duration = Duration::from_millis(5);
/// With no window, the flight looks after its plugins and its net ports this often while it waits.
const PATIENCE: Duration = Duration::from_millis(8);
/// Of one line: with these, what is kept of it fits its ledger.
const MOST_ERRORS: usize = 16;
const ERROR_CHARS: usize = 200;

/// What the session does next.
pub enum Turn {
    /// Carry out this, pass the result to [`Stdio::done`], and ask again.
    Command(String),
    /// Tick until this elapsed tick.
    Fly(u64),
    /// The script has yet to say.
    Wait,
    /// The script has closed its end.
    End,
}

/// How far the first unanswered line has got.
#[derive(Default, Serialize, Deserialize)]
struct Progress {
    greeted: bool,
    /// Set once its values have been.
    until_tick: Option<u64>,
    commands_done: usize,
    errors: Vec<String>,
    /// How much of the run's list of events the script has had.
    event_bytes: u64,
}

pub struct Stdio {
    lines: Lines,
    request: Option<Request>,
    progress: Progress,
    kept_progress: Ledger,
    /// The values of a reply; all, until the script chooses.
    watched: Option<Vec<ValueId>>,
    kept_watched: Ledger,
    events: File,
    /// That file may have grown.
    has_events: bool,
    replied: Instant,
}

fn keep(ledger: &mut Ledger, what: &impl Serialize) -> Result<()> {
    let bytes = postcard::to_stdvec(what)?;
    ledger.empty(0, 0);
    ensure!(ledger.append(&bytes, 0), "the script's line is too large to keep");
    Ok(())
}

impl Stdio {
    /// `events` is the run's list of them, as lines of JSON.
    pub fn open(run: &Path, events: &Path) -> Result<Self> {
        let open = || {
            let kept_progress = Ledger::open(&run.join("stdio-progress"))?;
            let kept_watched = Ledger::open(&run.join("stdio-watched"))?;
            std::io::Result::Ok(Stdio {
                lines: Lines::open(&run.join("stdio-lines"))?,
                request: None,
                progress: postcard::from_bytes(kept_progress.contents()).unwrap_or_default(),
                kept_progress,
                watched: postcard::from_bytes(kept_watched.contents()).ok(),
                kept_watched,
                events: File::open(events)?,
                has_events: true,
                replied: Instant::now(),
            })
        };
        open().with_context(|| format!("cannot write in {}", run.display()))
    }

    pub fn note_event(&mut self) {
        self.has_events = true;
    }

    /// `is_last` says that the flight ends at this tick.
    pub fn turn(&mut self, engine: &mut Engine, is_last: bool, has_window: bool) -> Result<Turn> {
        if !self.progress.greeted {
            self.reply(engine, is_last)?;
            if is_last {
                return Ok(Turn::End);
            }
        }
        loop {
            let Some(request) = &self.request else {
                match self.read(engine, has_window)? {
                    Some(turn) => return Ok(turn),
                    None => continue,
                }
            };
            if let Some(line) = request.commands.get(self.progress.commands_done) {
                return Ok(Turn::Command(line.clone()));
            }
            match self.progress.until_tick {
                Some(until) if until > engine.elapsed_ticks() && !is_last => {
                    return Ok(Turn::Fly(until));
                }
                _ => self.reply(engine, is_last)?,
            }
            if is_last {
                return Ok(Turn::End);
            }
        }
    }

    /// Begins on the next line, or says why there is none.
    fn read(&mut self, engine: &mut Engine, has_window: bool) -> Result<Option<Turn>> {
        let patience = match has_window {
            true => FRAME_PATIENCE.saturating_sub(self.replied.elapsed()),
            false => PATIENCE,
        };
        let parsed = match self.lines.peek(patience) {
            Next::NotYet => return Ok(Some(Turn::Wait)),
            Next::End => return Ok(Some(Turn::End)),
            Next::Line(line) if line.trim_ascii().is_empty() => {
                self.lines.pop();
                return Ok(None);
            }
            Next::Line(line) => Request::parse(&line),
            Next::TooLong => Err(anyhow!("the line is over {MOST_LINE_BYTES} bytes")),
        };
        if self.progress.until_tick.is_none() {
            match &parsed {
                Ok(request) => self.apply(request, engine)?,
                Err(error) => self.complain(format!("{error:#}")),
            }
            let ticks = parsed.as_ref().map_or(0, |request| request.ticks);
            self.progress.until_tick = Some(engine.elapsed_ticks() + ticks);
            keep(&mut self.kept_progress, &self.progress)?;
        }
        self.request = Some(parsed.unwrap_or_default());
        Ok(None)
    }

    fn apply(&mut self, request: &Request, engine: &mut Engine) -> Result<()> {
        for (name, value) in &request.sets {
            let set = engine.find(name).and_then(|id| engine.set(id, *value));
            set.unwrap_or_else(|error| self.complain(format!("{error:#}")));
        }
        if let Some(names) = &request.watch {
            let mut watched = Vec::new();
            for name in names {
                match engine.find(name) {
                    Ok(id) if watched.contains(&id) => {}
                    Ok(id) => watched.push(id),
                    Err(error) => self.complain(format!("{error:#}")),
                }
            }
            keep(&mut self.kept_watched, &watched)?;
            self.watched = Some(watched);
        }
        Ok(())
    }

    /// Takes the result of a [`Turn::Command`].
    pub fn done(&mut self, line: &str, result: Result<()>) -> Result<()> {
        if let Err(error) = result {
            let name = line.split_whitespace().next().unwrap_or_default();
            self.complain(format!("{name}: {error:#}"));
        }
        self.progress.commands_done += 1;
        keep(&mut self.kept_progress, &self.progress)
    }

    fn complain(&mut self, error: String) {
        if self.progress.errors.len() < MOST_ERRORS {
            self.progress.errors.push(error.chars().take(ERROR_CHARS).collect());
        }
    }

    fn reply(&mut self, engine: &Engine, is_last: bool) -> Result<()> {
        let mut events = String::new();
        if std::mem::take(&mut self.has_events) {
            self.events.seek(SeekFrom::Start(self.progress.event_bytes))?;
            self.events.read_to_string(&mut events)?;
        }
        let all = || engine.values().iter().map(|value| value.id).collect();
        let reply = Reply {
            tick: engine.elapsed_ticks(),
            values: Values(engine, self.watched.clone().unwrap_or_else(all)),
            events: events.lines().flat_map(serde_json::from_str).collect(),
            errors: &self.progress.errors,
            done: is_last,
        };
        output::json(&reply)?;
        if self.request.take().is_some() {
            self.lines.pop();
        }
        let event_bytes = self.progress.event_bytes + events.len() as u64;
        self.progress = Progress { greeted: true, event_bytes, ..Progress::default() };
        self.replied = Instant::now();
        keep(&mut self.kept_progress, &self.progress)
    }
}

#[derive(Serialize)]
struct Reply<'a> {
    tick: u64,
    values: Values<'a>,
    events: Vec<hardpoint_engine::Event>,
    errors: &'a [String],
    done: bool,
}

/// In their own order. One that has gone, or is not finite, is null.
struct Values<'a>(&'a Engine, Vec<ValueId>);

impl Serialize for Values<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.1.iter().map(|&id| (id.name(), self.0.get(id))))
    }
}
