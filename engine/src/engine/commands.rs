//! The named commands. Keys, menus, the console, scripts and plugins all go through them.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hardpoint_files::{did_you_mean, number};
use hardpoint_plugin_api::description::Command;

use super::{Action, Engine};
use crate::mission::Cue;
use crate::world::Mode;

type Run = fn(&mut Engine, &str) -> Result<()>;

/// Each has its name, its arguments (in brackets if it can do without) and its help.
#[rustfmt::skip]
const COMMANDS: &[(&str, &str, &str, Run)] = &[
    ("set", "NAME VALUE", "Sets a value", Engine::set_command),
    ("release", "NAME", "Lets an overridden value follow from the others again", Engine::release),
    ("aircraft", "ID|PATH|next|previous", "Becomes another aircraft, with the same motion", Engine::swap_aircraft),
    ("graphics", "ID|next", "Draws with another driver", Engine::swap_graphics),
    ("reload", "[ID|LIBRARY]", "Loads a plugin's files again and keeps its state; by default the aircraft's", Engine::reload),
    ("create", "ID", "Makes an object of that type, or an aircraft, ahead of the player", |engine, id| engine.create_command(unquoted(id))),
    ("clear", "[ID]", "Removes the objects or the other aircraft with that id; by default all", |engine, id| engine.clear_command(unquoted(id))),
    ("pilot", "ID|none", "Gives the aircraft that pilot", |engine, id| engine.pilot_command(unquoted(id))),
    ("restart", "", "Starts this flight again", |engine, _| engine.begin(None, engine.plan.start.clone())),
    ("scenario", "NAME|FILE", "Starts another flight in the same weather", Engine::scenario),
    ("respawn", "", "Gives the player a new aircraft where the flight began", |engine, _| engine.act(Action::Cue(Cue::Respawn))),
    ("drones", "COUNT [AIRCRAFT]", "Keeps so many aircraft wandering nearby", |engine, words| engine.drones_command(words, false)),
    ("killers", "COUNT [AIRCRAFT]", "Keeps so many aircraft attacking the player", |engine, words| engine.drones_command(words, true)),
    ("slew", "[on|off]", "Moves the aircraft directly with the controls", Engine::slew),
    ("rewind", "[SECONDS]", "Goes back in time; by default 10 s", Engine::rewind),
    ("fly-again", "", "Flies the last manoeuvre with the present code, beside a ghost of the old flight", |engine, _| engine.fly_again()),
    ("save", "FILE", "Saves the flight", |engine, file| engine.save(Path::new(unquoted(file)))),
    ("load", "FILE", "Takes up a saved flight", |engine, file| engine.load(Path::new(unquoted(file)))),
];

/// The rest of a line is one argument, so quotes are optional.
pub(super) fn unquoted(argument: &str) -> &str {
    let within = |quote| argument.strip_prefix(quote)?.strip_suffix(quote);
    within('"').or(within('\'')).unwrap_or(argument)
}

impl Engine {
    /// Lists commands that the host carries out itself, so that they are described and suggested.
    pub fn add_host_commands(&mut self, commands: impl IntoIterator<Item = Command>) {
        self.host_commands.extend(commands);
    }

    /// Every command: the engine's, the host's and the plugins'.
    pub fn commands(&self) -> Vec<Command> {
        let own =
            COMMANDS.iter().map(|(name, arguments, help, _)| Command::new(name, arguments, help));
        let others = self
            .host_commands
            .iter()
            .chain(&self.world.model().description.commands)
            .chain(self.catalog.aboard().flat_map(|(_, aboard)| &aboard.commands))
            .chain(self.driver_commands());
        own.chain(others.cloned()).collect()
    }

    /// Carries out a command of the engine's or of a plugin's, at once.
    pub fn command(&mut self, line: &str) -> Result<()> {
        let line = line.trim();
        let (name, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        self.check_command(name)?;
        self.dispatch(line, name, arguments.trim()).map_err(|error| self.contain(error))
    }

    fn dispatch(&mut self, line: &str, name: &str, arguments: &str) -> Result<()> {
        if let Some((_, usage, _, run)) = COMMANDS.iter().find(|(known, ..)| *known == name) {
            match (*usage, unquoted(arguments)) {
                ("", given) => ensure!(given.is_empty(), "`{name}` takes no argument"),
                (_, "") => ensure!(usage.starts_with('['), "`{name}` takes {usage}"),
                _ => {}
            }
            return run(self, arguments);
        }
        let is_it = |command: &Command| command.name == name;
        if self.world.model().description.commands.iter().any(is_it) {
            return self.act(Action::Command(line.into()));
        }
        if self.aboard().flat_map(|(_, aboard)| &aboard.commands).any(is_it) {
            self.wake()?;
            return self.act(Action::Command(format!("{name} {arguments}").trim_end().into()));
        }
        if self.driver_command(name, line)? {
            return Ok(());
        }
        let others = self.commands().into_iter().filter(|it| !is_it(it)).map(|it| it.name);
        bail!("there is no command `{name}`{}", did_you_mean(name, others))
    }

    fn set_command(&mut self, arguments: &str) -> Result<()> {
        let is_gap = |c: char| c.is_whitespace() || c == '=';
        let (name, value) =
            arguments.rsplit_once(is_gap).context("`set` takes a name and a value")?;
        let id = self.find(unquoted(name.trim_end_matches(is_gap)))?;
        self.set(id, number(value).with_context(|| format!("`{value}` is not a number"))?)
    }

    fn release(&mut self, name: &str) -> Result<()> {
        self.act(Action::Release(self.find(unquoted(name))?))
    }

    fn slew(&mut self, argument: &str) -> Result<()> {
        let on = match argument {
            "" => self.world.player().mode != Mode::Slewing,
            "on" | "1" => true,
            "off" | "0" => false,
            _ => bail!("`slew` takes `on` or `off`"),
        };
        self.act(Action::Slew(on))
    }
}
