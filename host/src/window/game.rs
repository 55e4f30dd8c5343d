//! The flight as the window sees it: a session, its views, and what it has to tell the player.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;
use hardpoint_engine::blackbox::Panel;
use hardpoint_engine::{Contained, Engine, Event, Role, Start, TICK_S};

use super::{Replay, orders};
use crate::cli::output;
use crate::input::{Cockpit, Lever};
use crate::render::Shot;
use crate::session::{Frontend, Photographer, Session, line};
use crate::settings::FlightSettings;
use crate::ui::messages::{Messages, Tone};

pub struct Game {
    pub session: Session,
    /// The views, and what draws them.
    pub camera: Photographer,
    pub messages: Messages,
    /// An error that stays on show until the plugin loads again.
    pub notice: Option<Event>,
    /// Why the aircraft last crashed.
    pub crash: String,
    /// Why the last multiplayer game ended, or never began.
    pub parting: String,
    /// While there is one, it takes the place of the flight.
    pub replay: Option<Replay>,
    /// Commands that only the desk can carry out.
    pub(super) for_window: Vec<Order>,
    /// The commands of the `--at` options.
    pub(super) script: Vec<String>,
    /// The script's command that is being carried out, to which any error belongs.
    pub(super) answering: Option<String>,
    /// Why the flight is over, once it is.
    pub(super) ending: Option<Result<()>>,
}

/// A command that waits for the desk.
pub(super) struct Order {
    pub line: String,
    /// An `--at` gave it, so its failure is the run's.
    pub is_scripted: bool,
}

/// The parts of the game that commands reach while the session is at work.
struct Front<'a> {
    camera: &'a mut Photographer,
    for_window: &'a mut Vec<Order>,
}

impl Frontend for Front<'_> {
    fn command(&mut self, engine: &mut Engine, line: &str) -> Result<bool> {
        if !orders::is_command(line::split(line).0) {
            return self.camera.command(engine, line);
        }
        self.for_window.push(Order { line: line.into(), is_scripted: false });
        Ok(true)
    }
}

impl Game {
    pub fn new(mut session: Session) -> Self {
        session.attend();
        session.engine.add_host_commands(orders::commands());
        Game {
            camera: Photographer::new(&mut session.engine, None),
            session,
            messages: Messages::default(),
            notice: None,
            crash: String::new(),
            parting: String::new(),
            replay: None,
            for_window: Vec::new(),
            script: Vec::new(),
            answering: None,
            ending: None,
        }
    }

    fn drive<T>(&mut self, work: impl FnOnce(&mut Session, &mut Front) -> T) -> T {
        work(
            &mut self.session,
            &mut Front { camera: &mut self.camera, for_window: &mut self.for_window },
        )
    }

    pub fn engine(&self) -> &Engine {
        &self.session.engine
    }

    /// NaN if there is no such value.
    pub fn value(&self, name: &str) -> f64 {
        self.engine().value(name)
    }

    pub fn aircraft_id(&self) -> String {
        self.engine().world().model().version.id.clone()
    }

    pub fn graphics_id(&self) -> String {
        self.engine().graphics().map(|driver| driver.version().id.clone()).unwrap_or_default()
    }

    /// This aircraft's, without their `controls/`.
    pub fn controls(&self) -> Vec<String> {
        let controls = self.engine().values().into_iter().filter(|it| it.role == Role::Control);
        let mut names: Vec<_> =
            controls.map(|it| it.name.trim_start_matches("controls/").to_owned()).collect();
        names.sort_by_key(|name| name.ends_with("-trim"));
        names
    }

    /// How the last frame saw the aircraft.
    pub fn shot(&self) -> Option<Shot> {
        self.camera.renderer.as_ref()?.shot()
    }

    pub fn is_over(&self) -> bool {
        self.ending.is_some() || self.session.is_asked_to_stop()
    }

    pub(super) fn tick(&mut self) {
        let (start, waiting) = (Instant::now(), self.for_window.len());
        match self.drive(|session, front| session.tick(front)) {
            Ok(true) => {}
            other => self.ending = Some(other.map(drop)),
        }
        // A plugin's requests come in a tick too.
        for order in &mut self.for_window[waiting..] {
            order.is_scripted = self.script.contains(&order.line);
        }
        self.session.add_wall_time(start.elapsed());
    }

    /// Follows the plugin folders, shows the player what has happened, and gives the events.
    pub(super) fn poll(&mut self) -> Vec<Event> {
        if let Err(error) = self.drive(|session, front| session.poll(front)) {
            self.ending = Some(Err(error));
        }
        let (events, messages) = self.session.take_inbox();
        events.iter().for_each(|event| self.announce(event));
        messages.into_iter().for_each(|message| self.messages.add(Tone::Warning, message.text));
        events
    }

    /// Tells of something wrong with the set-up, on standard error too.
    pub(super) fn complain(&mut self, problem: String) {
        output::tell(&problem);
        self.tell(Err(problem));
    }

    pub fn report(&mut self, outcome: Result<()>) {
        if let Some(error) = outcome.err().filter(|error| !error.is::<Contained>()) {
            self.tell(Err(format!("{error:#}")));
        }
    }

    pub(super) fn draw(&mut self, target: &wgpu::TextureView, between: f64, covered_px: [u32; 4]) {
        self.camera.size = [target.texture().width(), target.texture().height()];
        let Some(renderer) = &mut self.camera.renderer else { return };
        renderer.covered_px = covered_px;
        let drawn =
            renderer.draw(&mut self.session.engine, &mut self.camera.views, target, between);
        self.report(drawn);
    }

    /// Moves a recording on by so much real time.
    pub(super) fn play(&mut self, elapsed: Duration) {
        let Some(replay) = &mut self.replay else { return };
        let shown = replay.show(&mut self.session.engine, elapsed);
        self.report(shown);
    }

    /// Starts a new flight.
    pub(super) fn begin(&mut self, plan: &FlightSettings) {
        let outcome = Start::named(&plan.scenario).and_then(|named| {
            let sets = [plan.weather.values(), &[("time/of-day-h", plan.time_of_day_h)]].concat();
            let airfields = self.engine().world().scenery().airfields();
            // The airfield that was remembered may be of other scenery.
            let airport = airfields.position(&plan.airport).map(|_| plan.airport.clone());
            let seed = self.engine().start().seed;
            let start =
                Start { airport, seed, sets: Start::of(named.scenario, &sets).sets, ..named };
            self.session.engine.begin(Some(&plan.aircraft), start)
        });
        self.replay.take_if(|_| outcome.is_ok());
        self.report(outcome);
    }

    /// Writes the last picture and the report, and gives the exit status.
    pub(super) fn finish(mut self, screenshot: Option<&Path>, json: bool) -> Result<u8> {
        self.ending.take().transpose()?;
        if let Some(path) = screenshot {
            self.camera.screenshot(&mut self.session.engine, path)?;
        }
        self.session.finish(&mut self.camera, json)
    }
}

impl Cockpit for Game {
    fn lever(&mut self, name: &str) -> Result<Lever, String> {
        let info = self.engine().describe(name).map_err(|error| match name.split_once('/') {
            Some(("controls", control)) => format!("{} has no {control}", self.aircraft_id()),
            _ => error.to_string(),
        })?;
        Ok(Lever { value: self.value(name), min: info.min, max: info.max })
    }

    fn run(&mut self, line: &str) {
        if self.replay.is_some() && Replay::refuses(self.engine(), line) {
            return self.tell(Err("This is a recording. Take the controls first.".into()));
        }
        let outcome = self.drive(|session, front| session.command(line, front));
        self.report(outcome);
    }

    fn tell(&mut self, message: Result<String, String>) {
        if let (Err(cause), Some(line)) = (&message, &self.answering) {
            Panel::current().script_failed.fetch_add(1, Relaxed);
            let time_s = self.engine().elapsed_ticks() as f64 * TICK_S;
            let detail = format!("`{line}` at {time_s:.2} s: {cause}");
            return self.session.engine.event("command-failed", detail);
        }
        let (tone, text) = message.map_or_else(|bad| (Tone::Error, bad), |news| (Tone::News, news));
        self.session.note(&text);
        self.messages.add(tone, text);
    }
}
