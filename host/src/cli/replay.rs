//! `hardpoint replay`.

use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;

use anyhow::{Context, Result};
use hardpoint_engine::recording::{End, Playback, Recording};
use hardpoint_scenery::Scenario;
use serde_json::json;

use super::{FlightOptions, Game, Setup, output};
use crate::acmi;
use crate::session::Guard;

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
    /// Of the window [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = super::size)]
    size: Option<[u32; 2]>,
    /// The most frames a second that the window draws
    #[arg(long, value_name = "N")]
    max_fps: Option<u32>,
    #[command(flatten)]
    setup: Setup,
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
    let scenery = options.setup.scenery.clone().or(recording.heading.scenery.clone());
    let setup = Setup { scenery, ..options.setup.clone() };
    if options.acmi.is_none() && !options.verify {
        let (size, max_fps) = (options.size, options.max_fps);
        let flight = FlightOptions { setup, size, max_fps, count: 1, ..FlightOptions::default() };
        return crate::window::watch(Playback::new(recording)?, &flight, game);
    }
    let mut report = json!({"seconds": seconds, "whole": recording.end == End::Whole});
    if let Some(path) = &options.acmi {
        Guard::new([("replay", options.file.clone())]).check(path)?;
        let export = || acmi::export(&recording, &mut BufWriter::new(File::create(path)?));
        export().with_context(|| format!("cannot export {}", path.display()))?;
        output::tell(&format!("wrote {}", path.display()));
    }
    if options.verify {
        // An engine links the plugins' exports, which the recorded aircraft may import.
        let engine = setup.engine(game, setup.start(Scenario::OpenAir)?, None)?;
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
    if game.json {
        output::json(&report)?;
    }
    Ok(0)
}
