//! The command line. Each command that loads plugins runs in a game process, under the supervisor.

mod examples;
mod flight_test;
mod listing;
mod options;
pub mod output;
mod replay;
mod run;
mod scenery;
mod serve;
mod trim;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::sync::LazyLock;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use hardpoint_engine::Interruption;
use hardpoint_engine::plugins::trial;
use hardpoint_plugin_api::abi::ABI_VERSION;
use hardpoint_scenery::mission;
pub use options::{FlightOptions, Setup, seconds, size};
pub(crate) use run::run as run_headless;

use crate::places::Places;
use crate::{author, supervisor};

/// Plugins that were built for another ABI are refused, so the version names it.
static VERSION: LazyLock<String> =
    LazyLock::new(|| format!("{} (plugin ABI {ABI_VERSION})", env!("CARGO_PKG_VERSION")));

/// A flight simulator in which everything that flies, draws or talks is a plugin.
#[derive(Parser)]
#[command(name = "hardpoint", version = VERSION.as_str(), args_conflicts_with_subcommands = true)]
struct Line {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    fly: FlightOptions,
    /// Prints one JSON object, and nothing else, on standard output
    #[arg(long, global = true, help_heading = None)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Opens the window and flies (the default)
    Fly(FlightOptions),
    /// Flies with no window, as fast as it can; 60 s unless told otherwise
    Run(FlightOptions),
    /// Runs a multiplayer game for others to join; needs no GPU, display or sound
    #[command(mut_args(serve::hide_unused))]
    Serve(FlightOptions),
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
    /// Prints the script with which a shell completes commands and options
    Completions { shell: clap_complete::Shell },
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
    /// Its flight, if it has one.
    fn flight(&self) -> Option<&FlightOptions> {
        match self {
            Command::Fly(options) | Command::Run(options) | Command::Serve(options) => {
                Some(options)
            }
            Command::Dev(options) => Some(&options.flight),
            _ => None,
        }
    }

    /// Whether a new game process can take it up after a crash.
    fn is_resumable(&self) -> bool {
        self.flight().is_some() || matches!(self, Command::Replay(options) if options.is_watched())
    }

    /// Carries out a command that loads no plugin, and so needs no supervisor.
    fn run_alone(&self, json: bool) -> Option<Result<u8>> {
        Some(match self {
            Command::Scenery(command) => scenery::run(command, json),
            Command::Author(command) => command.run(json),
            Command::Completions { shell } => completions(*shell, json),
            _ => return None,
        })
    }

    /// Carries out any other, and gives the exit status.
    fn run(&self, game: &Game) -> Result<u8> {
        match self {
            Command::Fly(options) => crate::window::fly(options, game),
            Command::Run(options) => run::run(options, game),
            Command::Serve(options) => serve::run(options, game),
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
    let (run, arguments) = match &arguments[..] {
        [flag, run, rest @ ..] if flag == supervisor::GAME_FLAG => (Some(Path::new(run)), rest),
        all => (None, all),
    };
    let (command, json) = parse(arguments).unwrap_or_else(|error| error.exit());
    let Some(run) = run else {
        let result = command
            .run_alone(json)
            .unwrap_or_else(|| supervisor::supervise(arguments, command.is_resumable()));
        return output::conclude(result, json).into();
    };
    let play = || {
        let interruption = supervisor::become_game(run, command.is_resumable())?;
        output::keep_from_plugins()?;
        command.run(&Game { places: Places::of_run(run)?, interruption, json })
    };
    let status = output::conclude(play(), json);
    crate::mapping::finish();
    supervisor::leave(status)
}

fn completions(shell: clap_complete::Shell, json: bool) -> Result<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar(), "hardpoint", &mut script);
    let script = String::from_utf8(script)?;
    if json { output::json(&serde_json::json!({"script": script})) } else { output::text(&script) }
        .map(|()| 0)
}

/// Every command and option, with its help.
pub fn grammar() -> clap::Command {
    examples::add(Line::command())
}

/// Reads a command line, and does not carry it out.
pub fn understand(arguments: &[OsString]) -> Result<(), clap::Error> {
    parse(arguments).map(drop)
}

fn parse(arguments: &[OsString]) -> Result<(Command, bool), clap::Error> {
    let mut arguments = arguments.to_vec();
    // `--json` may come before the command, where it would be taken for an option of `fly`.
    if arguments.len() > 1 && arguments[0] == "--json" {
        arguments.rotate_left(1);
    }
    let arguments = ["hardpoint".into()].into_iter().chain(arguments);
    let line = Line::from_arg_matches(&grammar().try_get_matches_from(arguments)?)?;
    let refuse = |why: String| Err(Line::command().error(ErrorKind::InvalidValue, why));
    let is_unknown =
        |word: &&str| !mission::is_path(word) && mission::Mission::named(word).is_err();
    if let Some(word) = line.fly.scenario.as_deref().filter(is_unknown) {
        return refuse(why_unknown(word));
    }
    let command = line.command.unwrap_or(Command::Fly(line.fly));
    if command
        .flight()
        .is_some_and(|options| options.streams_to_stdout() + usize::from(line.json) > 1)
    {
        return refuse(
            "only one of --json, --stdio, --events, --trace and --record can have standard output"
                .into(),
        );
    }
    Ok((command, line.json))
}

/// What to say of a word that stands where a command or a scenario should, and is no scenario.
fn why_unknown(word: &str) -> String {
    let grammar = Line::command();
    if grammar.find_subcommand(word).is_some() {
        return format!("options go after the command, as in `hardpoint {word} --help`");
    }
    let commands = grammar.get_subcommands().map(|command| command.get_name());
    let known = commands.chain(mission::names().map(|it| it as &str));
    match hardpoint_files::did_you_mean(word, known) {
        near if near.is_empty() => {
            format!(
                "there is no command or scenario `{word}`; an aircraft is named with --aircraft"
            )
        }
        near => format!("there is no command or scenario `{word}`{near}"),
    }
}
