//! `hardpoint replay`.

use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;

use anyhow::{Context, Result};
use hardpoint_engine::World;
use hardpoint_engine::recording::{End, Playback, Recording};
use hardpoint_scenery::Scenario;
use serde_json::{Value, json};

use super::{FlightOptions, Game, Setup, output};
use crate::acmi;
use crate::session::{Frontend, Guard, Photographer, values_json};
use crate::window::{self, Replay};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A recording that --record made
    file: PathBuf,
    /// Exports it as text for Tacview; needs no display and no plugin
    #[arg(long, value_name = "FILE")]
    acmi: Option<PathBuf>,
    /// Flies it again, and exits with 1 if anything differs
    #[arg(long)]
    verify: bool,
    /// Where the window starts, and the time of --screenshot and --values
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = super::seconds)]
    seek: f64,
    /// The view that the window starts in, and that --screenshot takes
    #[arg(long, value_name = "NAME", default_value = "chase")]
    view: String,
    /// Saves a picture; needs no display
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Prints the player's values; needs no display
    #[arg(long)]
    values: bool,
    /// Of the picture or the window [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = super::size)]
    size: Option<[u32; 2]>,
    /// The most frames a second that the window draws
    #[arg(long, value_name = "N")]
    max_fps: Option<u32>,
    #[command(flatten)]
    setup: Setup,
}

impl Options {
    /// Whether it opens a window.
    pub fn is_watched(&self) -> bool {
        self.acmi.is_none() && self.screenshot.is_none() && !self.verify && !self.values
    }
}

pub(super) fn run(options: &Options, game: &Game) -> Result<u8> {
    let (recording, shown) = (Recording::open(&options.file)?, options.file.display());
    let seconds = recording.duration_s();
    match recording.end {
        End::Whole => {}
        End::Cut => output::tell(&format!("{shown} is cut off; it plays to {seconds:.1} s")),
        End::Damaged(at) => {
            output::tell(&format!("{shown} is damaged at byte {at}; it plays to {seconds:.1} s"))
        }
    }
    if options.seek > seconds {
        output::tell(&format!("warning: --seek is past the end of {shown}, at {seconds:.1} s"));
    }
    let scenery = options.setup.scenery.clone().or(recording.heading.scenery.clone());
    let setup = Setup { scenery, ..options.setup.clone() };
    if options.is_watched() {
        let (size, max_fps) = (options.size, options.max_fps);
        let flight = FlightOptions { setup, size, max_fps, count: 1, ..FlightOptions::default() };
        let replay = Replay::new(Playback::new(recording)?, options.seek, options.view.clone());
        return window::watch(replay, &flight, game);
    }
    let mut report = json!({"seconds": seconds, "whole": recording.end == End::Whole});
    let guard = Guard::new([("replay", options.file.clone())]);
    options.acmi.iter().chain(&options.screenshot).try_for_each(|path| guard.check(path))?;
    if let Some(path) = &options.acmi {
        let export = || acmi::export(&recording, &mut BufWriter::new(File::create(path)?));
        export().with_context(|| format!("cannot export {}", path.display()))?;
        output::tell(&format!("wrote {}", path.display()));
    }
    let engine = || setup.engine(game, setup.start(Scenario::OpenAir)?, None);
    if options.verify {
        // An engine links the plugins' exports, which the recorded aircraft may import.
        let engine = engine()?;
        let verified = recording.verify(engine.catalog(), engine.world().scenery());
        let state_hash =
            format!("{:016x}", verified.with_context(|| format!("{shown} is not verified"))?);
        if !game.json {
            output::text(&format!(
                "verified: {seconds:.1} s flew the same again, to state {state_hash}\n"
            ))?;
        }
        (report["verified"], report["state_hash"]) = (true.into(), state_hash.into());
    }
    if options.screenshot.is_some() || options.values {
        let (mut playback, mut engine) = (Playback::new(recording)?, engine()?);
        playback.show(&mut engine, options.seek)?;
        if let Some(path) = &options.screenshot {
            let mut camera = Photographer::new(&mut engine, options.size);
            camera.command(&mut engine, &format!("view {}", options.view))?;
            camera.screenshot(&mut engine, path)?;
        }
        if options.values {
            report["values"] = values(engine.world(), game.json)?;
        }
    }
    if game.json {
        output::json(&report)?;
    }
    Ok(0)
}

/// The player's values, which are also printed unless the report is to be JSON.
fn values(world: &World, json: bool) -> Result<Value> {
    let ids = world.values().into_iter().map(|value| value.id).chain(world.recorded_ids());
    let values = values_json(ids.map(|id| (id.name(), world.get(id))));
    if !json {
        let rows = values.as_object().into_iter().flatten();
        output::table(&Vec::from_iter(
            rows.map(|(name, value)| [name.clone(), value.to_string()]),
        ))?;
    }
    Ok(values)
}
