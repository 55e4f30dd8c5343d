//! What frames cost, on the graphics device that a window would use.

use std::time::Instant;

use anyhow::Result;
use hardpoint_engine::platform::peak_memory_kb;
use hardpoint_engine::{Engine, Start, TICKS_PER_S};
use hardpoint_plugin_api::abi::graphics::GRAPHICS;
use hardpoint_scenery::Scenario;

use super::Sheet;
use crate::cli::Setup;
use crate::render::{Renderer, Views};
use crate::session::USUAL_SIZE;

/// A name, an aircraft, how long it flies, and its start.
type Scene = (&'static str, &'static str, f64, &'static [(&'static str, f64)]);

const SCENES: [Scene; 3] = [
    ("cruise", Engine::DEFAULT_AIRCRAFT, 5.0, &[]),
    ("town", Engine::DEFAULT_AIRCRAFT, 5.0, TOWN),
    ("mach-1", "dart", 20.0, &[("air/mach", 1.0), ("position/altitude-m", 2800.0)]),
];
/// At Mach 1 this is over 200 km.
const FAR_S: f64 = 610.0;
const TOWN: &[(&str, f64)] = &[
    ("position/latitude-deg", 44.997),
    ("position/longitude-deg", -29.981),
    ("position/altitude-m", 130.0),
];

pub(super) fn measure(sheet: &mut Sheet, far: bool) -> Result<()> {
    let catalog = sheet.game.places.catalog(&[], &[]);
    for id in catalog.shown(GRAPHICS).map(|offer| &offer.listing.id) {
        for (scene, aircraft, seconds, sets) in SCENES {
            let seconds = if far && scene == "mach-1" { FAR_S } else { seconds };
            let setup = Setup { aircraft: Some(aircraft.into()), ..Setup::default() };
            let mut engine =
                setup.engine(sheet.game, Start::of(Scenario::FreeFlight, sets), Some(id))?;
            // The flight keeps pace with the clock, so that terrain streams as it would for a player.
            let mut began = None;
            let times =
                Renderer::time_frames(&mut engine, &mut Views::default(), USUAL_SIZE, |engine| {
                    let flown_s = began.get_or_insert_with(Instant::now).elapsed().as_secs_f64();
                    (engine.elapsed_ticks()..(flown_s * TICKS_PER_S as f64) as u64)
                        .try_for_each(|_| engine.tick())?;
                    Ok(flown_s < seconds)
                })?;
            sheet.add(&format!("{id}/{scene}/frames-per-s"), times.frames_per_s)?;
            sheet.add(&format!("{id}/{scene}/longest-frame-ms"), times.longest_ms)?;
            sheet.add(&format!("{id}/{scene}/first-frame-ms"), times.first_ms)?;
        }
        let mut engine = Setup::default().engine(sheet.game, Start::default(), Some(id))?;
        engine.command("graphics next")?;
        let mut swapped = false;
        let swap = |engine: &mut Engine| {
            engine
                .command(&format!("graphics {id}"))
                .map(|()| !std::mem::replace(&mut swapped, true))
        };
        let times = Renderer::time_frames(&mut engine, &mut Views::default(), USUAL_SIZE, swap)?;
        sheet.add(&format!("{id}/frame-that-swaps-to-it-ms"), times.longest_ms)?;
    }
    peak_memory_kb(std::process::id())
        .map_or(Ok(()), |kb| sheet.add("frames/peak-memory-mb", kb / 1024.0))
}
