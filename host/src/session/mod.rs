//! One run of the program: an engine, its script and its output files. `run`, `fly` and `dev` differ
//! only in who calls [`Session::tick`], and when.

mod company;
mod feeding;
mod guard;
mod log;
pub mod mail;
mod photographer;
mod record;
mod reloader;
pub mod script;
pub mod spool;
mod trace;

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;
pub use guard::Guard;
use hardpoint_engine::blackbox::Panel;
use hardpoint_engine::{Contained, Engine, Event, Message, TICK_S};
use log::Log;
pub use photographer::{Photographer, USUAL_SIZE, picture_commands};
use record::Record;
use reloader::Reloader;
use script::Step;
use serde_json::{Value, json};
use trace::Trace;

use crate::cli::{FlightOptions, Game, output};
use crate::feeds::{FlightGear, Stdio, Turn};
use crate::net::Net;
use crate::supervisor;

/// Output files are never further behind than this, so a disk that fills is noticed at once.
const FLUSH: Duration = Duration::from_millis(100);

/// Whoever shows the flight, and has commands of its own: a window, or a camera with none.
pub trait Frontend {
    /// Carries out a command line if it is one of the frontend's, and says whether it was.
    fn command(&mut self, engine: &mut Engine, line: &str) -> Result<bool>;
}

/// No frontend at all.
impl Frontend for () {
    fn command(&mut self, _: &mut Engine, _: &str) -> Result<bool> {
        Ok(false)
    }
}

/// See the module's page.
pub struct Session {
    pub engine: Engine,
    /// An earlier game process began this flight.
    pub resumed: bool,
    /// The elapsed tick at which `--seconds` ends it.
    pub end_tick: Option<u64>,
    run: PathBuf,
    script: Vec<(u64, Step)>,
    /// Nothing is due before this elapsed tick.
    due_tick: u64,
    trace: Option<Trace>,
    record: Option<Record>,
    stdio: Option<Stdio>,
    /// The script on standard input has yet to say what the next tick is to do.
    awaits_stdio: bool,
    flightgear: Option<FlightGear>,
    net: Option<Box<Net>>,
    /// Of the multiplayer game that is over.
    game_report: Option<Value>,
    /// A script's game has ended in a failure.
    cut_off: bool,
    log: Log,
    guard: Guard,
    reloader: Reloader,
    /// An output goes there, so no summary does.
    stdout_taken: bool,
    flushed: Instant,
    /// Kept for the player to see; with none, trouble goes to standard error alone.
    inbox: Option<(Vec<Event>, Vec<Message>)>,
}

impl Session {
    /// Starts the flight that the options ask for, or takes it up after an interruption. All the
    /// outputs are checked before it begins.
    pub fn open(options: &FlightOptions, game: &Game) -> Result<Session> {
        let guard = Guard::of(options)?;
        // A flight that is taken up has its scenario with it, whatever has become of the file.
        let start = options.start().or_else(|error| match game.interruption {
            Some(_) => Ok(Default::default()),
            None => Err(error),
        })?;
        let mut engine = options.setup.engine(game, start, options.graphics.as_deref())?;
        let mut reloader = Reloader::default();
        reloader.poll(&mut engine);
        engine.catalog().watch();
        let (run, resumed) = (game.places.run.clone(), game.interruption.is_some());
        let script = script::compile(&engine, options.inputs.as_deref(), &options.at, &run)?;
        let every_ticks = script::tick_at(options.every).max(1);
        let log = Log::open(&run, options.events.as_deref(), resumed)?;
        let mut session = Session {
            net: None,
            game_report: None,
            cut_off: false,
            stdio: options.feeds.stdio.then(|| Stdio::open(&run, log.list())).transpose()?,
            awaits_stdio: false,
            flightgear: options.feeds.flightgear.as_ref().map(FlightGear::open).transpose()?,
            log,
            trace: options
                .trace
                .as_ref()
                .map(|path| Trace::open(path, every_ticks, &engine, &run))
                .transpose()?,
            record: Record::open(options, &engine, &run)?,
            end_tick: options.seconds.map(script::tick_at),
            engine,
            resumed,
            run,
            script,
            due_tick: 0,
            stdout_taken: options.streams_to_stdout() > 0,
            guard,
            reloader,
            flushed: Instant::now(),
            inbox: None,
        };
        session.meet(options)?;
        Ok(session)
    }

    /// For a player: keeps events and messages for [`Session::take_inbox`], and writes a log file,
    /// whose path it gives.
    pub fn attend(&mut self) -> Option<PathBuf> {
        self.inbox = Some(Default::default());
        self.log.open_file(&self.run)
    }

    /// The events, and the messages for the player, since the last call.
    pub fn take_inbox(&mut self) -> (Vec<Event>, Vec<Message>) {
        self.inbox.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Adds a line to the log file.
    pub fn note(&mut self, line: &str) {
        self.log.note(line);
    }

    /// Leaves a word for the next game process, should this one die.
    pub fn leave_memo(&self, memo: &str) {
        _ = fs::write(self.run.join("memo"), memo);
    }

    /// The last word that an earlier game process left.
    pub fn memo(&self) -> Option<String> {
        fs::read_to_string(self.run.join("memo")).ok()
    }

    /// The tick of the script's last step.
    pub fn script_ticks(&self) -> u64 {
        self.script.last().map_or(0, |(tick, _)| *tick)
    }

    /// Does what is due now and then moves on by a tick, unless the flight is over. Says whether it did.
    #[inline]
    pub fn tick(&mut self, frontend: &mut dyn Frontend) -> Result<bool> {
        if self.engine.elapsed_ticks() >= self.due_tick && !self.do_due(frontend)? {
            return Ok(false);
        }
        if self.awaits_stdio {
            return self.poll(frontend).map(|()| !self.is_asked_to_stop());
        }
        if self.net.is_some() && !self.keep_company(frontend)? {
            return Ok(false);
        }
        self.engine.tick()?;
        if self.engine.has_news() {
            self.hear(frontend)?;
        }
        Ok(!self.is_asked_to_stop())
    }

    /// Whether Ctrl-C, a signal or the supervisor's end has asked for the program to finish.
    #[inline]
    pub fn is_asked_to_stop(&self) -> bool {
        is_asked_to_stop()
    }

    /// Follows the plugin folders and keeps the files up to date. Call it once a frame, paused or not.
    pub fn poll(&mut self, frontend: &mut dyn Frontend) -> Result<()> {
        self.exchange()?;
        self.poll_files(frontend)
    }

    /// The same, for a caller that ticks as often as it polls, and so has no datagrams to move.
    pub fn poll_files(&mut self, frontend: &mut dyn Frontend) -> Result<()> {
        mail::deliver(&mut self.engine);
        self.engine.poll()?;
        self.hear(frontend)?;
        if self.flushed.elapsed() < FLUSH {
            return Ok(());
        }
        self.reloader.poll(&mut self.engine);
        self.flush()
    }

    /// Carries out a command line at once, whoever it belongs to.
    pub fn command(&mut self, line: &str, frontend: &mut dyn Frontend) -> Result<()> {
        let line = line.trim();
        self.guard.check_command(line)?;
        if self.net_command(line)? || frontend.command(&mut self.engine, line)? {
            Ok(())
        } else {
            self.engine.command(line)
        }
    }

    fn do_due(&mut self, frontend: &mut dyn Frontend) -> Result<bool> {
        let (panel, tick) = (Panel::current(), self.engine.elapsed_ticks());
        let next = || panel.script_done.load(Relaxed) as usize;
        while let Some((_, step)) = self.script.get(next()).filter(|(due, _)| *due <= tick).cloned()
        {
            let result = match &step {
                // An input that only the first aircraft had means nothing after a swap.
                Step::Set(id, _)
                    if self.engine.world().describe(*id).is_none()
                        && self.engine.get(*id).is_none() =>
                {
                    Ok(())
                }
                Step::Set(id, value) => self.engine.set(*id, *value),
                Step::Command(line) => self.command(line, frontend),
            };
            if let Err(error) = result {
                let line = if let Step::Command(line) = &step { line } else { "set" };
                self.engine.event(
                    "command-failed",
                    format!("`{line}` at {} s: {error:#}", tick as f64 * TICK_S),
                );
                panel.script_failed.fetch_add(u64::from(!error.is::<Contained>()), Relaxed);
            }
            panel.script_done.fetch_add(1, Relaxed);
            self.hear(frontend)?;
        }
        self.hear(frontend)?;
        let turn = self.follow_stdio(frontend)?;
        self.awaits_stdio = matches!(turn, Turn::Wait);
        let Turn::Fly(fed_tick) = turn else { return Ok(self.awaits_stdio) };
        self.due_tick = self
            .script
            .get(next())
            .map_or(u64::MAX, |(due, _)| *due)
            .min(self.end_tick.unwrap_or(u64::MAX))
            .min(fed_tick);
        if let Some(flightgear) = &self.flightgear {
            self.due_tick = self.due_tick.min(flightgear.sample(&self.engine));
        }
        if let Some(trace) = &mut self.trace {
            trace.sample(&self.engine, false)?;
            self.due_tick = self.due_tick.min(trace.next_tick(tick));
        }
        if let Some(record) = &mut self.record {
            self.due_tick = self.due_tick.min(record.sample(&mut self.engine, false)?);
        }
        Ok(self.end_tick.is_none_or(|end| tick < end))
    }

    /// Passes on what the engine has to say, and carries out what plugins have asked for.
    fn hear(&mut self, frontend: &mut dyn Frontend) -> Result<()> {
        for line in self.engine.take_requests() {
            if let Err(error) = self.command(&line, frontend) {
                self.log.note(&format!("a plugin's command `{line}` failed: {error:#}"));
            }
        }
        let events = self.engine.take_events();
        self.record.iter_mut().try_for_each(|record| record.follow(&mut self.engine, &events))?;
        for event in events {
            self.log.event(&event)?;
            self.stdio.iter_mut().for_each(Stdio::note_event);
            if event.is_trouble() {
                output::tell(&format!("{}: {}", event.kind, event.detail));
            }
            self.inbox.iter_mut().for_each(|(events, _)| events.push(event.clone()));
        }
        for message in self.engine.take_messages() {
            self.log.note(&message.text);
            match &mut self.inbox {
                Some((_, messages)) => messages.extend(message.shown.then_some(message)),
                None => output::tell(&message.text),
            }
        }
        if self.engine.wants_renewal() {
            // All that the next process needs is in the run's folder already.
            supervisor::leave(supervisor::RENEW);
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.flushed = Instant::now();
        self.record.iter_mut().try_for_each(Record::flush)?;
        self.trace.iter_mut().try_for_each(Trace::flush)
    }

    /// Adds to the time that the ticks have taken.
    pub fn add_wall_time(&self, time: Duration) {
        Panel::current().wall_ns.fetch_add(time.as_nanos() as u64, Relaxed);
    }

    /// Finishes the files, prints the report, and gives the exit status.
    pub fn finish(mut self, frontend: &mut dyn Frontend, json: bool) -> Result<u8> {
        self.part(false)?;
        self.hear(frontend)?;
        self.trace.iter_mut().try_for_each(|trace| trace.sample(&self.engine, true))?;
        self.record
            .iter_mut()
            .try_for_each(|record| record.sample(&mut self.engine, true).map(drop))?;
        self.flush()?;
        let (engine, panel) = (&self.engine, Panel::current());
        let missed = self.script.iter().skip(panel.script_done.load(Relaxed) as usize);
        for (tick, step) in missed.filter(|_| !self.is_asked_to_stop() && !self.cut_off) {
            if let Step::Command(line) = step {
                output::tell(&format!(
                    "warning: the flight ended before `{line}` at {} s",
                    *tick as f64 * TICK_S
                ));
            }
        }
        let events = self.log.all_events()?;
        let wall_s = Duration::from_nanos(panel.wall_ns.load(Relaxed)).as_secs_f64();
        let state_hash = format!("{:016x}", engine.world().state_hash());
        if json {
            let values =
                values_json(engine.values().iter().map(|value| (value.name, engine.get(value.id))));
            let aircraft = &engine.world().model().version.id;
            let mut report = json!({"ticks": engine.elapsed_ticks(), "wall_s": wall_s, "state_hash": state_hash,
                "aircraft": aircraft, "values": values, "events": events});
            if let Some(game) = &self.game_report {
                report["game"] = game.clone();
            }
            output::json(&report)?;
        } else if self.inbox.is_none() && !self.stdout_taken {
            let lines = events
                .iter()
                .map(|event| format!("{:8.2} s  {}: {}\n", event.t, event.kind, event.detail));
            let id = &engine.world().model().version.id;
            let ticks = engine.elapsed_ticks();
            let heading = format!("{id}: {ticks} ticks in {wall_s:.3} s, state {state_hash}\n");
            let values =
                SUMMARY.iter().map(|name| format!("  {name:26}{:12.3}\n", engine.value(name)));
            output::text(&lines.chain([heading]).chain(values).collect::<String>())?;
        }
        Ok(u8::from(panel.script_failed.load(Relaxed) > 0 || self.cut_off))
    }
}

#[inline]
fn is_asked_to_stop() -> bool {
    Panel::current().stop.load(Relaxed) > 0
}

/// What `run` prints without `--json`.
const SUMMARY: [&str; 10] = [
    "time/sim-s",
    "position/latitude-deg",
    "position/longitude-deg",
    "position/altitude-m",
    "attitude/roll-deg",
    "attitude/pitch-deg",
    "attitude/heading-deg",
    "air/true-speed-mps",
    "fuel/mass-kg",
    "state/health",
];

/// Values as a JSON object. One that is not a finite number is left out.
pub fn values_json<'a>(values: impl Iterator<Item = (&'a str, Option<f64>)>) -> Value {
    values
        .filter_map(|(name, value)| Some((name, value.filter(|value| value.is_finite())?)))
        .collect()
}
