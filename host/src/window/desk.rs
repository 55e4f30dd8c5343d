//! All that the player has before them: the game, the controls, the settings and the sound.

use std::path::PathBuf;
use std::time::SystemTime;

use hardpoint_plugin_api::sdk::sound::Place;
use serde::{Deserialize, Serialize};

use super::Game;
use super::installer::Installer;
use super::peripherals::listener;
use super::sortie::Sortie;
use crate::input::{Cockpit, Input, switch};
use crate::settings::{FlightSettings, Settings, SoundLevel};
use crate::sound::{self, Listener, Speaker};
use crate::ui::{Listeners, Page};

/// Name, arguments and help.
pub const COMMANDS: &[(&str, &str, &str)] = &[
    ("pause", "[on|off]", "Stops time."),
    ("menu", "[on|off|missions|multiplayer|create|editor]", "Opens the menu, or one of its pages."),
    ("proceed", "[on]", "Answers a briefing or a debrief as Enter does; `on` flies on."),
    ("help", "[on|off]", "Shows the key card."),
    ("autopilot-menu", "[on|off]", "Shows the autopilot's panel."),
    ("inspector", "[on|off]", "Opens the inspector and the console."),
    ("console", "", "Opens the inspector, ready for a command to be typed."),
    ("chat", "[team]", "Opens the prompt for a line of chat."),
    ("statistics", "[on|off]", "Shows where each frame's time goes."),
    ("full-screen", "[on|off]", "Fills the screen."),
    ("sound", "[off|effects|all]", "Chooses what is heard."),
    ("tune", "hello|game-over|blues|message", "Plays a tune."),
    ("snapshot", "", "Saves a screenshot in your pictures folder."),
    ("clear-messages", "", "Takes messages and errors off the screen."),
    ("install", "ZIP|DIR", "Installs an add-on, as dropping it on the window does."),
    ("seek", "[+|-]SECONDS", "Goes to a time in a recording, or by so much."),
    ("speed", "FACTOR", "Plays a recording so many times as fast as now."),
    ("take-over", "", "Flies on from this point of a recording."),
    (
        "lose-device",
        "",
        "Destroys the graphics device as a reset would, to try a driver's recovery.",
    ),
    ("quit", "", "Ends the game."),
];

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
    /// Runs commands from the console or a menu.
    pub fn run(&mut self, line: &str) {
        self.act(|input, settings, game| input.run(line, settings, game));
    }

    /// Lets the input work on the game, then carries out what either left for the window.
    pub fn act(&mut self, work: impl FnOnce(&mut Input, &mut Settings, &mut Game)) {
        self.input.aircraft = self.game.aircraft_id();
        work(&mut self.input, &mut self.settings, &mut self.game);
        let scripted = std::mem::take(&mut self.game.scripted);
        for line in std::mem::take(&mut self.game.for_window) {
            let outer = self.game.answering.clone();
            self.game.answering = scripted.contains(&line).then(|| line.clone()).or(outer.clone());
            if let Err(cause) = self.window_command(&line) {
                self.game.tell(Err(cause));
            }
            self.game.answering = outer;
        }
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
        for event in events {
            self.speaker.event(&event.kind);
            if let ("graphics-swapped", Some((_, id))) =
                (&*event.kind, event.detail.split_once(" -> "))
            {
                self.settings.window.graphics = id.into();
            }
        }
        if let Some(outcome) = self.installer.poll() {
            self.game.answering = self.installing_for.take();
            self.game.tell(outcome);
            self.game.answering = None;
        }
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

    fn window_command(&mut self, line: &str) -> Result<(), String> {
        let mut words = line.split_whitespace();
        let (name, argument) = (words.next().unwrap_or_default(), words.next());
        let flip = |flag: &mut bool| switch(argument, *flag).map(|on| *flag = on);
        match name {
            // A gamepad's start button gets its player past the start screen.
            "pause" if self.showing.start => self.window_command("menu off")?,
            "pause" if self.game.session.net().is_some() => {
                return Err("`pause` does not work in a multiplayer game".into());
            }
            "pause" if self.card().is_some() => self.proceed(false)?,
            "proceed" => self.proceed(argument == Some("on"))?,
            "menu" if let Some(page) = argument.and_then(Page::named) => {
                self.showing.page = Some(page);
                self.window_command("menu on")?;
            }
            "pause" => flip(&mut self.showing.paused)?,
            "menu" => {
                flip(&mut self.showing.menu)?;
                self.showing.help &= !self.showing.menu;
                self.showing.chat = None;
                self.plan_the_present_flight();
                self.input.cancel_capture();
                self.input.release_keys(&mut self.settings, &mut self.game);
                if !self.showing.menu && std::mem::take(&mut self.showing.start) {
                    self.game.run("view cockpit");
                    self.take_off();
                }
            }
            "help" => flip(&mut self.showing.help)?,
            "autopilot-menu" => flip(&mut self.showing.autopilot)?,
            "inspector" => flip(&mut self.showing.inspector)?,
            "console" => (self.showing.inspector, self.showing.prompt) = (true, true),
            "chat" if self.game.session.net().is_none() => {
                return Err("Chat needs a game: host or join one in the menu.".into());
            }
            "chat" => {
                self.showing.chat = Some(match argument {
                    None => Listeners::Everybody,
                    Some("team") => Listeners::Team,
                    Some(_) => return Err("usage: chat [team]".into()),
                });
            }
            "statistics" => flip(&mut self.settings.window.statistics)?,
            "full-screen" => flip(&mut self.settings.window.full_screen)?,
            "sound" => {
                let (level, news) = match (argument, self.settings.sound.level) {
                    (Some("off"), _) | (None, SoundLevel::All) => (SoundLevel::Off, "off"),
                    (Some("effects"), _) | (None, SoundLevel::Off) => {
                        (SoundLevel::Effects, "effects only")
                    }
                    (Some("all") | None, _) => (SoundLevel::All, "on"),
                    _ => return Err("usage: sound [off|effects|all]".into()),
                };
                self.settings.sound.level = level;
                self.game.tell(Ok(format!("Sound {news}")));
            }
            "tune" => {
                let usage = || format!("usage: tune {}", sound::TUNES.join("|"));
                self.speaker
                    .play(argument.and_then(sound::tune).ok_or_else(usage)?, Place::Headset);
            }
            "snapshot" => {
                let folder = dirs::picture_dir().or_else(dirs::home_dir).unwrap_or_default();
                let stamp = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
                let path = folder.join(format!("hardpoint-{stamp}.png"));
                self.game.run(&format!("screenshot {}", path.display()));
            }
            "clear-messages" => {
                self.game.messages.clear();
                self.game.notice = None;
            }
            "seek" | "speed" | "take-over" => {
                self.replay_command(name, argument.unwrap_or_default())?
            }
            "install" => {
                let path = line.trim()[name.len()..].trim().trim_matches(['"', '\'']);
                self.installing_for.clone_from(&self.game.answering);
                self.installer.install(path.into());
            }
            "lose-device" => self.lose_device = true,
            "quit" => self.quit = true,
            _ => self.run(line),
        }
        Ok(())
    }

    fn replay_command(&mut self, name: &str, argument: &str) -> Result<(), String> {
        let replay = self.game.replay.as_mut().ok_or("no recording is being watched")?;
        let number = || hardpoint_files::number(argument).ok_or(format!("`{name}` takes a number"));
        match name {
            "seek" if argument.starts_with(['+', '-']) => replay.time_s += number()?,
            "seek" => replay.time_s = number()?,
            "speed" => replay.speed = (replay.speed * number()?).clamp(0.125, 64.0),
            _ => {
                replay
                    .hand_over(&mut self.game.session.engine)
                    .map_err(|error| format!("{error:#}"))?;
                (self.game.replay, self.showing.paused) = (None, false);
                self.input.forget_holds();
                self.game.tell(Ok("You have the controls.".into()));
            }
        }
        Ok(())
    }

    /// The player has the controls for the first time since the game started.
    pub(super) fn take_off(&mut self) {
        self.showing.help |= !std::mem::replace(&mut self.settings.window.help_seen, true);
        if self.settings.macros.contains_key("start") {
            self.run("macro play start");
        }
    }
}
