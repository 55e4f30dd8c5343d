//! All that the player has before them: the game, the controls, the settings and the sound.

use std::path::PathBuf;

use hardpoint_engine::Event;
use serde::{Deserialize, Serialize};

use super::Game;
use super::game::Order;
use super::installer::Installer;
use super::peripherals::listener;
use super::sortie::Sortie;
use crate::input::{Cockpit, Input, KeyMap, key_map};
use crate::settings::{FlightSettings, Settings};
use crate::sound::{Listener, Speaker};
use crate::ui::{Listeners, Page};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Showing {
    pub menu: bool,
    /// The menu is the start screen: no flight has begun.
    pub start: bool,
    pub help: bool,
    pub autopilot: bool,
    pub inspector: bool,
    /// The console is to take the keyboard.
    pub prompt: bool,
    /// The prompt for chat has the keyboard.
    pub chat: Option<Listeners>,
    pub paused: bool,
    pub minimised: bool,
    /// The page that the menu is to turn to.
    pub page: Option<Page>,
    pub sortie: Sortie,
}

pub struct Desk {
    pub game: Game,
    pub input: Input,
    pub settings: Settings,
    pub settings_path: PathBuf,
    pub speaker: Speaker,
    pub installer: Installer,
    /// The script's command, if one began the installation under way.
    pub installing_for: Option<String>,
    pub showing: Showing,
    /// What the flight page has chosen.
    pub plan: FlightSettings,
    pub lose_device: bool,
    pub quit: bool,
}

impl Desk {
    pub fn new(
        game: Game,
        settings: Settings,
        settings_path: PathBuf,
        installer: Installer,
    ) -> Self {
        let mut desk = Desk {
            game,
            input: Input::default(),
            plan: settings.flight.clone(),
            settings,
            settings_path,
            speaker: Speaker::open(),
            installer,
            installing_for: None,
            showing: Showing::default(),
            lose_device: false,
            quit: false,
        };
        desk.plan_the_present_flight();
        desk
    }

    /// Runs commands from the console or a menu.
    pub fn run(&mut self, line: &str) {
        self.act(|input, settings, game| input.run(line, settings, game));
    }

    /// Lets the input work on the game, then carries out what either left for the window.
    pub fn act(&mut self, work: impl FnOnce(&mut Input, &mut Settings, &mut Game)) {
        self.input.aircraft = self.game.aircraft_id();
        work(&mut self.input, &mut self.settings, &mut self.game);
        for Order { line, is_scripted } in std::mem::take(&mut self.game.for_window) {
            let outer = self.game.answering.clone();
            self.game.answering = is_scripted.then(|| line.clone()).or(outer.clone());
            if let Err(cause) = self.carry_out(&line) {
                self.game.tell(Err(cause));
            }
            self.game.answering = outer;
        }
    }

    /// The keys as they are bound for the aircraft that is flown.
    pub fn keys(&self) -> KeyMap {
        key_map(&self.settings, &self.input.aircraft)
    }

    pub fn standing_still(&self) -> bool {
        if self.game.session.net().is_some() {
            return false;
        }
        // A flight of a set length must come to its end, whoever leaves the menu open.
        let flies_on = self.settings.window.fly_on_in_menu || self.game.session.end_tick.is_some();
        let Showing { paused, minimised, start, menu, .. } = self.showing;
        let played_out = self.game.replay.as_ref().is_some_and(|it| it.time_s >= it.duration_s);
        let menu = menu || self.installer.question().is_some();
        let is_held = self.card().is_some() && self.game.session.end_tick.is_none();
        paused || minimised || start || played_out || is_held || (menu && !flies_on)
    }

    /// Takes in what has happened since the last frame.
    pub fn attend(&mut self) {
        self.showing.paused &= self.game.session.net().is_none();
        self.game.camera.views.options.clone_from(&self.settings.view);
        let mut events = Vec::new();
        self.act(|_, _, game| events = game.poll());
        self.follow_mission(&events);
        for Event { kind, detail, .. } in events {
            self.speaker.event(&kind);
            match (&*kind, detail.split_once(" -> ")) {
                ("graphics-swapped", Some((_, id))) => self.settings.window.graphics = id.into(),
                ("rewound" | "loaded", _) => self.input.resume_from_the_past(&mut self.game),
                _ => {}
            }
        }
        if self.standing_still() {
            self.input.forget_taps(&mut self.game);
        }
        if let Some(outcome) = self.installer.poll() {
            self.game.answering = self.installing_for.take();
            self.game.tell(outcome);
            self.game.answering = None;
        }
        self.follow_with_sound();
    }

    fn follow_with_sound(&mut self) {
        let world = self.game.engine().world();
        let (listener, ear) = listener(self.game.shot(), world);
        let listener = if self.standing_still() { Listener::Paused } else { listener };
        self.speaker.follow(&mut |name| self.game.value(name), listener, &self.settings.sound);
        self.speaker.surround(
            world,
            (listener != Listener::Paused).then_some(&ear),
            &self.settings.sound,
        );
    }

    /// Makes the flight page show what is being flown.
    pub fn plan_the_present_flight(&mut self) {
        let start = self.game.engine().start();
        self.plan.aircraft = self.game.aircraft_id();
        self.plan.scenario = start.scenario.name().into();
        self.plan.airport = start.airport.clone().unwrap_or_default();
    }

    pub fn begin_planned_flight(&mut self) {
        self.settings.flight = self.plan.clone();
        self.showing.paused = false;
        self.game.begin(&self.plan);
    }

    /// The player has the controls for the first time since the game started.
    pub(super) fn take_off(&mut self) {
        self.showing.help |= !std::mem::replace(&mut self.settings.window.help_seen, true);
        if self.settings.macros.contains_key("start") {
            self.run("macro play start");
        }
    }
}
