//! One run of the program: an engine, its script and its output files. `run`, `fly` and `dev` differ
//! only in who calls [`Session::tick`], and when.

mod company;
mod due;
mod guard;
mod inputs;
pub mod line;
mod log;
pub mod mail;
mod photographer;
mod record;
mod reloader;
mod report;
pub mod script;
pub mod spool;
mod trace;

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow};
pub use guard::Guard;
use hardpoint_engine::blackbox::Panel;
use hardpoint_engine::{Engine, Event, Message, ticks};
use hardpoint_plugin_api::description::Command;
use log::Log;
pub use photographer::{Photographer, USUAL_SIZE, picture_commands};
use record::Record;
use reloader::Reloader;
pub use report::values_json;
use script::Script;
use serde_json::Value;
use trace::Trace;

use crate::cli::{FlightOptions, Game, output};
use crate::feeds::{FlightGear, Stdio};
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
    script: Script,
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
    tells_of_reloads: bool,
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
        // The count of the steps that are done outlives the game process, so that none is done twice.
        let script =
            Script::open(&engine, options, &run, Panel::current().script_done.load(Relaxed))?;
        let every_ticks = ticks(options.every).max(1);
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
            end_tick: options.seconds.map(ticks),
            engine,
            resumed,
            run,
            script,
            due_tick: 0,
            stdout_taken: options.streams_to_stdout() > 0,
            tells_of_reloads: options.tells_of_reloads,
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
        self.script.last_tick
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
            self.engine.command(line).map_err(|error| self.absence(line).unwrap_or(error))
        }
    }

    /// Why a command is not here, if it is one that `hardpoint values` lists for another frontend.
    fn absence(&self, line: &str) -> Option<Error> {
        let (name, _) = line::split(line);
        let is_it = |command: Command| command.name == name;
        if self.engine.commands().into_iter().any(is_it) {
            None
        } else if crate::window::commands().any(is_it) {
            Some(anyhow!("`{name}` works only in a window, which `hardpoint fly` opens"))
        } else {
            picture_commands()
                .any(is_it)
                .then(|| anyhow!("`{name}` needs a picture, and a server draws none"))
        }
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
            if event.is_trouble() || self.tells_of_reloads && event.kind == "plugin-loaded" {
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
}

#[inline]
fn is_asked_to_stop() -> bool {
    Panel::current().stop.load(Relaxed) > 0
}
