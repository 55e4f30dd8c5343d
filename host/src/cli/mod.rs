//! The command line. Each command that loads plugins runs in a game process, under the supervisor.

mod flight_test;
mod listing;
mod options;
pub mod output;
mod replay;
mod run;
mod scenery;
mod trim;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use hardpoint_engine::Interruption;
use hardpoint_engine::plugins::trial;
use hardpoint_scenery::Scenario;
pub use options::{FlightOptions, Setup, size};
pub(crate) use run::run as run_headless;

use crate::places::Places;
use crate::{author, supervisor};

const EXAMPLES: &str = "\
Examples:
  hardpoint                                  Fly
  hardpoint runway --aircraft f16            Start on the runway in the F-16
  hardpoint run --seconds 60 --json          Fly for a minute with no window
  hardpoint new my-plane                     Start an aircraft of your own
  hardpoint trim --aircraft navion --modes   Steady flight and its modes";

/// A flight simulator in which everything that flies, draws or talks is a plugin.
#[derive(Parser)]
#[command(name = "hardpoint", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Line {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    fly: FlightOptions,
    /// Prints one JSON object, and nothing else, on standard output
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Opens the window and flies (the default)
    Fly(FlightOptions),
    /// Flies with no window, as fast as it can; 60 s unless told otherwise
    Run(FlightOptions),
    /// Lists every plugin and aircraft found, and why any file was refused
    Plugins(Setup),
    /// Lists every value and command
    Values(Setup),
    /// Watches a recording, exports it for Tacview, or flies it again to verify it
    Replay(replay::Options),
    /// Finds steady flight
    Trim(trim::Options),
    /// Flies stall, climb, cruise, glide, take-off, landing and modes, for a table and a page of plots
    FlightTest(flight_test::Options),
    /// Measures the figures of docs/performance.md on this computer
    Bench(crate::bench::Options),
    /// Imports real terrain and airports
    #[command(subcommand)]
    Scenery(scenery::Command),
    /// Flies a project, and rebuilds and reloads it on every save
    Dev(author::dev::Options),
    #[command(flatten)]
    Author(author::Command),
}

/// What a command that loads plugins is given.
pub struct Game {
    pub places: Places,
    /// Why the last game process ended, if this one takes over from it.
    pub interruption: Option<Interruption>,
    /// `--json`.
    pub json: bool,
}

impl Command {
    /// Its flight, if it has one: what a new game process can take up after a crash.
    fn flight(&self) -> Option<&FlightOptions> {
        match self {
            Command::Fly(options) | Command::Run(options) => Some(options),
            Command::Dev(options) => Some(&options.flight),
            _ => None,
        }
    }

    /// Carries out a command that loads no plugin, and so needs no supervisor.
    fn run_alone(&self, json: bool) -> Option<Result<u8>> {
        Some(match self {
            Command::Scenery(command) => scenery::run(command, json),
            Command::Author(command) => command.run(json),
            _ => return None,
        })
    }

    /// Carries out any other, and gives the exit status.
    fn run(&self, game: &Game) -> Result<u8> {
        match self {
            Command::Fly(options) => crate::window::fly(options, game),
            Command::Run(options) => run::run(options, game),
            Command::Plugins(setup) => listing::plugins(setup, game),
            Command::Values(setup) => listing::values(setup, game),
            Command::Replay(options) => replay::run(options, game),
            Command::Bench(options) => crate::bench::run(options, game),
            Command::Trim(options) => trim::run(options, game),
            Command::FlightTest(options) => flight_test::run(options, game),
            Command::Dev(options) => author::dev::run(options, game),
            _ => unreachable!("the rest run alone"),
        }
    }
}

/// The whole program.
pub fn main() -> ExitCode {
    let mut arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    if arguments.first().is_some_and(|first| first == "trial") {
        return output::conclude(trial::serve(arguments.split_off(1)).map(|()| 0), false).into();
    }
    let is_game = arguments.len() >= 2 && arguments[0] == supervisor::GAME_FLAG;
    let run: Option<PathBuf> =
        is_game.then(|| arguments.drain(..2).nth(1)).flatten().map(Into::into);
    let (command, json) = parse(&arguments);
    let Some(run) = run else {
        let result = command
            .run_alone(json)
            .unwrap_or_else(|| supervisor::supervise(&arguments, command.flight().is_some()));
        return output::conclude(result, json).into();
    };
    let play = || {
        let interruption = supervisor::become_game(&run, command.flight().is_some())?;
        output::keep_from_plugins()?;
        command.run(&Game { places: Places::of_run(&run)?, interruption, json })
    };
    supervisor::leave(output::conclude(play(), json))
}

fn parse(arguments: &[OsString]) -> (Command, bool) {
    let mut arguments = arguments.to_vec();
    // `--json` may come before the command, where it would be taken for an option of `fly`.
    if arguments.len() > 1 && arguments[0] == "--json" {
        arguments.rotate_left(1);
    }
    let line = Line::parse_from(["hardpoint".into()].into_iter().chain(arguments));
    let refuse = |why: String| Line::command().error(ErrorKind::InvalidValue, why).exit();
    if let Some(word) =
        line.fly.scenario.as_deref().filter(|word| word.parse::<Scenario>().is_err())
    {
        let commands: Vec<_> = Line::command()
            .get_subcommands()
            .map(|command| command.get_name().to_owned())
            .collect();
        if commands.iter().any(|command| command == word) {
            refuse(format!("options go after the command, as in `hardpoint {word} --help`"))
        }
        let known = commands.iter().map(String::as_str).chain(Scenario::ALL.map(Scenario::name));
        refuse(format!(
            "there is no command or scenario `{word}`{}",
            hardpoint_files::did_you_mean(word, known)
        ))
    }
    let command = line.command.unwrap_or(Command::Fly(line.fly));
    if command
        .flight()
        .is_some_and(|options| options.streams_to_stdout() + usize::from(line.json) > 1)
    {
        refuse("only one of --json, --events, --trace and --record can have standard output".into())
    }
    (command, line.json)
}
