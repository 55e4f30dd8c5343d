//! The check that runs a display or a graphics driver over a real flight.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use glam::DVec3;
use hardpoint_engine::{Engine, Event, Launch, Start};
use hardpoint_plugin_api::abi::display::{DISPLAY, View};
use hardpoint_plugin_api::abi::graphics::GRAPHICS;
use hardpoint_plugin_api::sdk::display::Canvas;
use hardpoint_scenery::{DEFAULT_SEED, Scenario, Scenery};

use super::Subject;
use super::checks::Verdict::{self, Pass, Skip};
use crate::render::{Renderer, Views};

const PICTURE_PX: [u32; 2] = [160, 90];

pub(super) fn draws(subject: &Subject) -> Result<Verdict> {
    let versions: Vec<_> = subject.codes()?.into_iter().map(|code| code.version).collect();
    let ids = |interface| {
        versions
            .iter()
            .filter(move |version| version.interface == interface)
            .map(|version| &version.id)
    };
    if ids(DISPLAY).chain(ids(GRAPHICS)).next().is_none() {
        return Ok(Skip("it is for displays and graphics drivers"));
    }
    let launch = Launch {
        aircraft: Engine::DEFAULT_AIRCRAFT.into(),
        graphics: ids(GRAPHICS).cloned().collect(),
        start: Start::of(Scenario::Runway, &[]),
        scenery: Arc::new(Scenery::generated(DEFAULT_SEED)),
    };
    let mut engine = Engine::launch(subject.as_a_flight_sees_it(), launch, None)?;
    let mut drawn = Vec::new();
    for id in ids(DISPLAY) {
        let pages = engine.catalog().find(DISPLAY, id)?.listing.driver.unwrap_or_default().pages;
        pages.iter().try_for_each(|page| draw_page(&mut engine, page))?;
        drawn.push(format!("the pages {}", pages.join(", ")));
    }
    if ids(GRAPHICS).next().is_some() {
        let Ok(mut renderer) = Renderer::offscreen() else {
            return Ok(Skip("there is no graphics device here"));
        };
        for id in ids(GRAPHICS) {
            engine.command(&format!("graphics {id}"))?;
            renderer.picture(&mut engine, &mut Views::default(), PICTURE_PX)?;
            drawn.push(format!("a frame with `{id}`"));
        }
    }
    // The engine contains a driver's fault, and tells of it.
    let name = subject.path.file_name().unwrap_or_default().to_string_lossy();
    let is_ours = |event: &Event| {
        event.detail.contains(&*name)
            || versions.iter().any(|version| event.detail.starts_with(&version.id))
    };
    match engine.take_events().iter().find(|event| event.is_trouble() && is_ours(event)) {
        Some(event) => bail!("{}", event.detail),
        None => Ok(Pass(drawn.join("; "))),
    }
}

fn draw_page(engine: &mut Engine, page: &str) -> Result<()> {
    let (mut canvas, [forward_body, right_body, down_body]) = (Canvas::default(), DVec3::AXES);
    let (width_px, height_px, focal_px) = (1280.0, 720.0, 900.0);
    let view = View {
        width_px,
        height_px,
        focal_px,
        forward_body,
        right_body,
        down_body,
        north_body: forward_body,
        ..View::default()
    };
    engine.draw_page(page, &view, &mut canvas)?;
    let ends = canvas.strokes.iter().flat_map(|stroke| [stroke.from_px, stroke.to_px]);
    let mut points = ends.chain(canvas.fills.iter().flat_map(|fill| fill.corners_px));
    ensure!(
        points.all(|point| point.iter().all(|px| px.is_finite())),
        "at a standstill, its page `{page}` has a point that is not finite"
    );
    Ok(())
}
