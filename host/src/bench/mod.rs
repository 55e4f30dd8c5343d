//! `hardpoint bench`: the figures of docs/performance.md, measured through the interfaces that users call.

mod battle;
mod feeds;
mod frames;
mod net;
mod reloads;
mod ticks;

use std::process::{Command, Stdio};

use anyhow::Result;
use clap::ValueEnum;
use serde_json::{Value, json};

use crate::cli::{Game, output};

#[derive(clap::Args)]
pub struct Options {
    /// Which figures [default: all]
    #[arg(value_enum)]
    parts: Vec<Part>,
    /// Times the ticks of this aircraft and no other (repeatable) [default: f16 and trainer]
    #[arg(long, value_name = "ID|PATH")]
    aircraft: Vec<String>,
    /// Flies 200 km at Mach 1 with each graphics driver, which takes ten minutes each
    #[arg(long)]
    far: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// A tick of one aircraft, of a thousand and of ten thousand
    Ticks,
    /// From starting the program to its first tick
    Start,
    /// From a file being complete to its code flying, and recovery from a crash
    Reloads,
    /// 200 opponents with 10,000 rounds in the air, and ten times that
    Battle,
    /// Frames at 1280x720, with no window
    Frames,
    /// Steps of a script that flies through --stdio
    Feeds,
    /// Multiplayer: bytes and errors on simulated links, and 256 players on a server on loopback
    Net,
}

/// Where figures go as they are measured.
struct Sheet<'a> {
    game: &'a Game,
    figures: serde_json::Map<String, Value>,
}

impl Sheet<'_> {
    /// `name` ends in its unit.
    fn add(&mut self, name: &str, value: f64) -> Result<()> {
        self.figures.insert(name.into(), value.into());
        let line = format!("{name:48}{value:10.1}");
        if self.game.json {
            output::tell(&line);
            return Ok(());
        }
        output::text(&(line + "\n"))
    }

    /// This program, to be run as a user would.
    fn hardpoint(&self) -> Command {
        let mut command = Command::new(&self.game.places.program);
        command.stdin(Stdio::null()).stdout(Stdio::piped());
        command
    }
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub fn run(options: &Options, game: &Game) -> Result<u8> {
    if cfg!(debug_assertions) {
        output::tell("warning: this is no release build, so it is slower than the docs say");
    }
    let sheet = &mut Sheet { game, figures: serde_json::Map::new() };
    let usual = ["f16", "trainer"].map(String::from);
    let aircraft = if options.aircraft.is_empty() { &usual[..] } else { &options.aircraft };
    for part in Part::value_variants()
        .iter()
        .filter(|part| options.parts.is_empty() || options.parts.contains(part))
    {
        match part {
            Part::Ticks => aircraft.iter().try_for_each(|name| ticks::ticks(sheet, name))?,
            Part::Start => aircraft.iter().try_for_each(|name| ticks::start(sheet, name))?,
            Part::Reloads => reloads::measure(sheet)?,
            Part::Battle => battle::measure(sheet)?,
            Part::Feeds => feeds::measure(sheet)?,
            Part::Net => net::measure(sheet)?,
            Part::Frames => frames::measure(sheet, options.far)?,
        }
    }
    if game.json {
        output::json(&json!({"figures": sheet.figures}))?;
    }
    Ok(0)
}
