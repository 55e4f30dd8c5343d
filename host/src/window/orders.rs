//! The commands that only a window has.

use std::time::SystemTime;

use hardpoint_plugin_api::description::Command;
use hardpoint_plugin_api::sdk::sound::Place;

use super::Desk;
use crate::input::{self, Cockpit, switch};
use crate::session::line;
use crate::settings::SoundLevel;
use crate::sound;
use crate::ui::{Listeners, Page};

/// Of a recording, against real time.
const SLOWEST: f64 = 0.125;
const FASTEST: f64 = 64.0;
const NO_REPLAY: &str = "no recording is being watched";

/// Name, arguments and help.
const COMMANDS: &[(&str, &str, &str)] = &[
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

/// These, and those that work the controls as hands do.
pub fn commands() -> impl Iterator<Item = Command> {
    let all = COMMANDS.iter().chain(input::COMMANDS);
    all.map(|(name, arguments, help)| Command::new(name, arguments, help))
}

pub(super) fn is_command(name: &str) -> bool {
    COMMANDS.iter().chain(input::COMMANDS).any(|(known, ..)| *known == name)
}

fn usage(name: &str) -> String {
    let arguments = COMMANDS.iter().find(|(known, ..)| *known == name);
    format!("usage: {name} {}", arguments.map_or("", |(_, arguments, _)| arguments))
}

impl Desk {
    pub(super) fn carry_out(&mut self, order: &str) -> Result<(), String> {
        let (name, rest) = line::split(order);
        let argument = rest.split_whitespace().next();
        let flip = |flag: &mut bool| switch(argument, *flag).map(|on| *flag = on);
        match name {
            // A gamepad's start button gets its player past the start screen.
            "pause" if self.showing.start => self.show_menu(false),
            "pause" if self.game.session.net().is_some() => {
                return Err("`pause` does not work in a multiplayer game".into());
            }
            "pause" if self.card().is_some() => self.proceed(false)?,
            "pause" => flip(&mut self.showing.paused)?,
            "proceed" => self.proceed(argument == Some("on"))?,
            "menu" if let Some(page) = argument.and_then(Page::named) => {
                self.showing.page = Some(page);
                self.show_menu(true);
            }
            "menu" => self.show_menu(switch(argument, self.showing.menu).map_err(|_| usage(name))?),
            "help" => flip(&mut self.showing.help)?,
            "autopilot-menu" => flip(&mut self.showing.autopilot)?,
            "inspector" => flip(&mut self.showing.inspector)?,
            "console" => (self.showing.inspector, self.showing.prompt) = (true, true),
            "chat" => self.open_chat(argument)?,
            "statistics" => flip(&mut self.settings.window.statistics)?,
            "full-screen" => flip(&mut self.settings.window.full_screen)?,
            "sound" => self.choose_sound(argument)?,
            "tune" => {
                let usage = || format!("usage: tune {}", sound::TUNES.join("|"));
                self.speaker
                    .play(argument.and_then(sound::tune).ok_or_else(usage)?, Place::Headset);
            }
            "snapshot" => self.snapshot(),
            "clear-messages" => {
                self.game.messages.clear();
                self.game.notice = None;
            }
            "seek" | "speed" => self.wind(name, rest)?,
            "take-over" => self.take_over()?,
            "install" => {
                self.installer.install(line::path(rest).ok_or_else(|| usage(name))?.into());
                self.installing_for.clone_from(&self.game.answering);
            }
            "lose-device" => self.lose_device = true,
            "quit" => self.quit = true,
            _ => self.run(order),
        }
        Ok(())
    }

    fn show_menu(&mut self, is_shown: bool) {
        self.showing.menu = is_shown;
        self.showing.help &= !is_shown;
        self.showing.chat = None;
        self.plan_the_present_flight();
        self.input.cancel_capture();
        self.input.release_keys(&mut self.settings, &mut self.game);
        if !is_shown && std::mem::take(&mut self.showing.start) {
            self.game.run("view cockpit");
            self.take_off();
        }
    }

    fn open_chat(&mut self, argument: Option<&str>) -> Result<(), String> {
        self.game.session.net().ok_or("Chat needs a game: host or join one in the menu.")?;
        self.showing.chat = Some(match argument {
            None => Listeners::Everybody,
            Some("team") => Listeners::Team,
            Some(_) => return Err(usage("chat")),
        });
        Ok(())
    }

    /// With no argument, the next level.
    fn choose_sound(&mut self, argument: Option<&str>) -> Result<(), String> {
        let (level, news) = match (argument, self.settings.sound.level) {
            (Some("off"), _) | (None, SoundLevel::All) => (SoundLevel::Off, "off"),
            (Some("effects"), _) | (None, SoundLevel::Off) => (SoundLevel::Effects, "effects only"),
            (Some("all") | None, _) => (SoundLevel::All, "on"),
            _ => return Err(usage("sound")),
        };
        self.settings.sound.level = level;
        self.game.tell(Ok(format!("Sound {news}")));
        Ok(())
    }

    fn snapshot(&mut self) {
        let folder = dirs::picture_dir().or_else(dirs::home_dir).unwrap_or_default();
        let stamp = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let path = folder.join(format!("hardpoint-{stamp}.png"));
        match self.game.camera.screenshot(&mut self.game.session.engine, &path) {
            Ok(()) => self.game.tell(Ok(format!("Saved {}", path.display()))),
            failure => self.game.report(failure),
        }
    }

    /// `seek` or `speed`.
    fn wind(&mut self, name: &str, argument: &str) -> Result<(), String> {
        let replay = self.game.replay.as_mut().ok_or(NO_REPLAY)?;
        let number = hardpoint_files::number(argument).ok_or(format!("`{name}` takes a number"))?;
        match name {
            "speed" => replay.speed = (replay.speed * number).clamp(SLOWEST, FASTEST),
            _ if argument.starts_with(['+', '-']) => replay.time_s += number,
            _ => replay.time_s = number,
        }
        Ok(())
    }

    fn take_over(&mut self) -> Result<(), String> {
        let replay = self.game.replay.as_ref().ok_or(NO_REPLAY)?;
        replay.hand_over(&mut self.game.session.engine).map_err(|error| format!("{error:#}"))?;
        (self.game.replay, self.showing.paused) = (None, false);
        self.input.forget_holds(&mut self.game);
        // The recorded pilot may have been pulling.
        self.input.centre_sticks();
        self.game.tell(Ok("You have the controls.".into()));
        Ok(())
    }
}
