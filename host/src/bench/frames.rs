//! What frames cost, on the graphics device that a window would use.

use std::time::Instant;

use anyhow::{Result, ensure};
use glam::dvec3;
use hardpoint_engine::objects::Effect;
use hardpoint_engine::platform::peak_memory_kb;
use hardpoint_engine::{Action, ValueId};
use hardpoint_engine::{Engine, Start, TICKS_PER_S};
use hardpoint_plugin_api::abi::graphics::GRAPHICS;
use hardpoint_plugin_api::abi::world::Placing;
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
            time_flight(sheet, &format!("{id}/{scene}"), &mut engine, "cockpit", seconds)?;
        }
        time_flight(sheet, &format!("{id}/battle"), &mut battle(sheet, id)?, "chase", 4.0)?;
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

/// The flight keeps pace with the clock, so that terrain streams as it would for a player.
fn time_flight(
    sheet: &mut Sheet,
    name: &str,
    engine: &mut Engine,
    view: &str,
    seconds: f64,
) -> Result<()> {
    let (mut views, mut began, first_tick) = (Views::default(), None, engine.elapsed_ticks());
    views.command(&format!("view {view}"))?;
    let times = Renderer::time_frames(engine, &mut views, USUAL_SIZE, |engine| {
        let flown_s = began.get_or_insert_with(Instant::now).elapsed().as_secs_f64().min(seconds);
        (engine.elapsed_ticks()..first_tick + (flown_s * TICKS_PER_S as f64) as u64)
            .try_for_each(|_| engine.tick())?;
        Ok(flown_s < seconds)
    })?;
    sheet.add(&format!("{name}/frames-per-s"), times.frames_per_s)?;
    sheet.add(&format!("{name}/longest-frame-ms"), times.longest_ms)?;
    sheet.add(&format!("{name}/first-frame-ms"), times.first_ms)
}

/// Two hundred friends ahead of the player, of whom enough fire to keep 10,000 rounds in the air.
fn battle(sheet: &Sheet, graphics: &str) -> Result<Engine> {
    let setup = Setup { aircraft: Some("f16".into()), ..Setup::default() };
    let start = Start::of(Scenario::FreeFlight, &[("position/altitude-m", 2800.0)]);
    let mut engine = setup.engine(sheet.game, start, Some(graphics))?;
    let player = engine.world().player().body;
    for number in 0..200 {
        let [row, file] = [number / 10, number % 10].map(f64::from);
        let offset_m =
            player.body_to_ecef * dvec3(150.0 + 100.0 * row, 60.0 * file - 270.0, -4.0 * row);
        let placing =
            Placing::at(player.position_ecef_m + offset_m).moving(player.velocity_ecef_mps);
        let handle = engine.spawn("f16", Placing { team: 1, ..placing })?;
        if number >= 166 {
            engine.act(Action::Effect(Effect::Order(handle, "weapon gun".into())))?;
            for name in ["weapons/unlimited", "controls/trigger"] {
                engine.act(Action::Effect(Effect::Set(handle, ValueId::named(name), 1.0)))?;
            }
        }
    }
    (0..3 * TICKS_PER_S).try_for_each(|_| engine.tick())?;
    let rounds = engine.world().objects().count();
    ensure!(rounds >= 10_000, "the battle has only {rounds} rounds");
    Ok(engine)
}
