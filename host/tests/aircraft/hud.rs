//! The `hud` plugin in a real flight. Its own tests hold its geometry to the outside view.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use glam::{DVec3, Vec2};
use hardpoint_engine::{Engine, Launch, Start};
use hardpoint_plugin_api::abi::display::{Stroke, View};
use hardpoint_plugin_api::sdk::display::Canvas;
use hardpoint_scenery::{DEFAULT_SEED, Scenario, Scenery};

use crate::STOCK;
use crate::common::{Home, catalog, hardpoint, words};

const MAGENTA: [u8; 4] = [255, 120, 236, 255];
const RED: [u8; 4] = [255, 72, 60, 255];

/// A process has one journal, so its engines take turns.
pub static TURN: Mutex<()> = Mutex::new(());

pub fn engine(aircraft: &str, scenario: Scenario, sets: &[(&str, f64)]) -> Engine {
    engine_with(&[], aircraft, scenario, sets)
}

/// With the plugins at those paths in place of the stock ones.
pub fn engine_with(
    named: &[PathBuf],
    aircraft: &str,
    scenario: Scenario,
    sets: &[(&str, f64)],
) -> Engine {
    let (start, scenery) = (Start::of(scenario, sets), Arc::new(Scenery::generated(DEFAULT_SEED)));
    let launch = Launch { aircraft: aircraft.into(), graphics: Vec::new(), start, scenery };
    Engine::launch(catalog(named), launch, None).unwrap()
}

/// Straight ahead from the cockpit.
pub fn view(engine: &Engine) -> View {
    let flight = engine.world().reading().flight;
    View {
        width_px: 1280.0,
        height_px: 720.0,
        focal_px: 1100.0,
        forward_body: DVec3::X,
        right_body: DVec3::Y,
        north_body: flight.north_body,
        down_body: flight.down_body,
        velocity_body_mps: flight.velocity_body_mps,
        time_s: flight.time_s,
    }
}

/// A page as the pilot sees it, and the pixel that the aircraft is flying toward.
pub fn draw(engine: &mut Engine, page: &str) -> (Canvas, Vec2) {
    let (view, mut canvas) = (view(engine), Canvas::default());
    engine.draw_page(page, &view, &mut canvas).unwrap();
    (canvas, view.project(view.velocity_body_mps).unwrap_or_default().as_vec2())
}

fn strokes(canvas: &Canvas, colour: [u8; 4]) -> impl Iterator<Item = &Stroke> {
    canvas.strokes.iter().filter(move |stroke| stroke.colour == colour)
}

/// How far right the localizer's bar is of the flight path, and how far below it the glide path's.
fn needles_px(engine: &mut Engine) -> Option<Vec2> {
    let (canvas, path_px) = draw(engine, "hud");
    let ends = strokes(&canvas, MAGENTA).map(|line| [line.from_px, line.to_px].map(Vec2::from));
    let bars: Vec<_> = ends.filter(|[from, to]| from.distance(*to) > 50.0).collect();
    let [[localizer, _], [glide_path, _]] = bars[..] else { return None };
    Some(Vec2::new(localizer.x, glide_path.y) - path_px)
}

#[test]
fn the_ils_needles_centre_on_the_approach_and_lead_back_to_it() {
    let _turn = TURN.lock();
    let mut engine = engine("fighter", Scenario::Approach, &[]);
    let centred = needles_px(&mut engine).unwrap();
    assert!(centred.length() < 5.0, "{centred}");
    for (name, by) in [("position/longitude-deg", 0.003), ("position/altitude-m", 50.0)] {
        engine.command(&format!("set {name} {}", engine.value(name) + by)).unwrap();
    }
    let right_and_high = needles_px(&mut engine).unwrap();
    assert!(right_and_high.x < -20.0 && right_and_high.y > 20.0, "{right_and_high}");
    engine.command("ils off").unwrap();
    assert_eq!(needles_px(&mut engine), None);
    engine.command("ils home 36").unwrap();
    assert_eq!(needles_px(&mut engine), Some(right_and_high));
    assert!(format!("{:#}", engine.command("ils nowhere").unwrap_err()).contains("HOME 36"));
}

#[test]
fn pull_up_shows_in_the_last_second_of_a_dive_with_the_gear_up() {
    let _turn = TURN.lock();
    let warned = |height_m: f64, gear: f64| {
        let dive =
            [("position/height-m", height_m), ("velocity/down-mps", 30.0), ("controls/gear", gear)];
        let mut engine = engine("dart", Scenario::Approach, &dive);
        strokes(&draw(&mut engine, "hud").0, RED).next().is_some()
    };
    assert_eq!([warned(20.0, 0.0), warned(60.0, 0.0), warned(20.0, 1.0)], [true, false, false]);
}

#[test]
fn every_page_draws_finite_lines_for_every_aircraft_with_and_without_ground() {
    let _turn = TURN.lock();
    for aircraft in STOCK {
        for scenario in [Scenario::Runway, Scenario::Approach, Scenario::OpenAir] {
            let metric = f64::from(scenario == Scenario::Approach);
            let mut engine =
                engine(aircraft, scenario, &[("hud/units", metric), ("hud/director", 1.0)]);
            for page in
                ["hud", "overlay", "instruments", "map", "radar", "panel", "stores", "lamps"]
            {
                let (canvas, _) = draw(&mut engine, page);
                let mut numbers =
                    canvas.strokes.iter().flat_map(|line| [line.from_px, line.to_px]).flatten();
                assert!(
                    canvas.strokes.len() > 50 && numbers.all(f32::is_finite),
                    "{aircraft} {page}"
                );
            }
        }
    }
}

#[test]
fn commands_change_the_settings_and_a_wrong_style_names_the_right_ones() {
    let after =
        |commands: &str| hardpoint(&format!("run --seconds 1 --set hud/style=4 {commands}"));
    assert_eq!(after("--at '0 hud-style F-16'").value("hud/style"), 2.0);
    assert_eq!(after("--at '0 hud-style next'").value("hud/style"), 0.0);
    assert_eq!(after("--at '0 hud-declutter'").value("hud/declutter"), 1.0);
    assert!(Home::new().failure(&words("run --at '0 hud-style f17'")).contains("f15, f16, f18"));
}
