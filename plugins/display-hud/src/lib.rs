//! `hud`: the head-up display, the round instruments, the moving map and the status pages.

mod alarms;
mod autopilot;
mod contacts;
mod dials;
mod fight;
mod glass;
mod ils;
mod map;
mod readings;
mod settings;
mod status;

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

use crate::alarms::Alarms;
use crate::fight::{Fight, News};
use crate::ils::{Beam, Receiver, Tuning};
use crate::map::Chart;
use crate::readings::{Readings, ned_axes};
use crate::settings::Settings;

const PAGES: [&str; 9] =
    ["hud", "overlay", "instruments", "map", "radar", "panel", "stores", "lamps", "target"];

const WHITE: Colour = [236, 240, 244, 255];
const GREY: Colour = [138, 150, 164, 255];
const GREEN: Colour = [88, 255, 128, 255];
const AMBER: Colour = [255, 190, 56, 255];
const RED: Colour = [255, 72, 60, 255];
const MAGENTA: Colour = [255, 120, 236, 255];
const PANEL: Colour = [14, 18, 24, 255];

/// What is shown in one frame, on any page.
struct Frame<'a> {
    view: &'a View,
    settings: Settings,
    now: Readings,
    alarms: Alarms,
    beam: Option<Beam>,
    fight: Fight,
}

impl Frame<'_> {
    /// True for half of each cycle, starting with the first.
    fn blink(&self, hz: f64) -> bool {
        (self.view.time_s * hz + 0.01).fract() < 0.5
    }

    fn size_px(&self) -> Point {
        xy(self.view.width_px, self.view.height_px)
    }

    fn to_body(&self, ned: Vec3) -> Vec3 {
        let [north, east, down] = ned_axes(self.view);
        north * ned.x + east * ned.y + down * ned.z
    }

    /// Draws a picture of a given size, about its own middle, as large as the viewport allows.
    fn fit(&self, canvas: &mut Canvas, size: Point, draw: impl FnOnce(&mut Canvas)) {
        let scale = (self.size_px() / size).min_element();
        canvas.fill(&Canvas::rectangle(self.size_px() / 2.0, self.size_px() / 2.0), PANEL);
        scaled(canvas, self.size_px() / 2.0, scale, draw);
    }
}

/// Draws with the origin at a place, and lengths and the pen scaled.
fn scaled(canvas: &mut Canvas, origin: Point, scale: f64, draw: impl FnOnce(&mut Canvas)) {
    let mut layer = canvas.layer();
    draw(&mut layer);
    for stroke in &mut layer.strokes {
        stroke.width_px = (stroke.width_px * scale as f32).max(1.0);
    }
    canvas.place(&layer, |point| Some(origin + point * scale));
}

fn diamond(centre: Point, half: f64) -> [Point; 4] {
    [Point::X, Point::Y, -Point::X, -Point::Y].map(|way| centre + half * way)
}

/// Adds a layer as `Canvas::place` does, with a dark edge that keeps its lines clear on any ground.
fn place_edged(canvas: &mut Canvas, layer: &Canvas, to: impl Fn(Point) -> Option<Point>) {
    let mut edge = layer.clone();
    for stroke in &mut edge.strokes {
        stroke.colour = [0, 12, 8, (0.4 * f64::from(stroke.colour[3])) as u8];
        stroke.width_px += 1.8;
    }
    canvas.place(&edge, &to);
    canvas.place(layer, &to);
}

#[derive(Default, Serialize, Deserialize)]
struct Memory {
    tuning: Tuning,
    drawn_at_s: f64,
    /// From 0 with the ladder on the flight path to 1 with it on the boresight.
    ladder_slide: f64,
    /// From -1, a red-out, to 1, a blackout.
    veil: f64,
    news: News,
}

#[derive(Default)]
struct Hud {
    receiver: Receiver,
    chart: Chart,
}

impl Display for Hud {
    type State = Memory;

    fn create(description: &mut DriverDescription) -> Result<Self> {
        description.title = "Head-up display and instruments".into();
        description.pages = PAGES.map(String::from).into();
        description.parameters = Settings::describe();
        description.commands = vec![
            Command::new("hud-style", "[NAME|next]", "Picks classic, f15, f16, f18 or ether"),
            Command::new("hud-declutter", "[on|off]", "Hides the scales and thins the ladder"),
            Command::new(
                "ils",
                "[NAME|next|auto|off]",
                "Tunes a runway's ILS, as in `ils HOME 36`",
            ),
        ];
        Ok(Hud::default())
    }

    fn draw(&mut self, memory: &mut Memory, page: &str, view: &View, canvas: &mut Canvas) {
        let (settings, now) = (Settings::read(), Readings::read(view));
        let beam = self.receiver.beam(&memory.tuning, &now);
        let fight = Fight::read(view, &now, &mut memory.news);
        let frame = &Frame { view, alarms: Alarms::of(&now, &fight), beam, fight, settings, now };
        // Time runs backward in a rewind, and several pages share one frame.
        let elapsed_s = (view.time_s - memory.drawn_at_s).clamp(0.0, 0.5);
        memory.drawn_at_s = view.time_s;
        memory.veil = alarms::veil_after(memory.veil, &frame.now, elapsed_s);
        memory.ladder_slide = glass::slide_after(memory.ladder_slide, frame, elapsed_s);
        match page {
            "hud" => {
                dials::draw_below_the_view(frame, canvas);
                glass::draw(frame, memory.ladder_slide, canvas);
                alarms::draw_veil(frame, memory.veil, canvas);
            }
            "overlay" => status::overlay(frame, canvas),
            "instruments" => dials::draw_page(frame, canvas),
            "map" => map::symbols(frame, self.receiver.runways(), 0.0, canvas),
            "radar" => {
                self.chart.draw(frame, canvas);
                map::symbols(frame, self.receiver.runways(), frame.now.heading_rad, canvas);
            }
            "panel" => status::panel(frame, canvas),
            "stores" => status::stores(frame, canvas),
            "lamps" => status::lamps(frame, canvas),
            "target" => contacts::target_page(frame, canvas),
            _ => {}
        }
    }

    fn command(&mut self, memory: &mut Memory, name: &str, arguments: &str) -> Result<()> {
        let word = simplified(arguments);
        if name == "ils" {
            memory.tuning = self.receiver.tune(&memory.tuning, &word)?;
        } else {
            let (setting, value) = Settings::read().changed_by(name, &word)?;
            host::command(&format!("set hud/{setting} {value}"));
        }
        Ok(())
    }
}

/// A name with only its letters and digits, so that `F-16` is `f16`.
fn simplified(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

export_plugin![
    Export::display::<Hud>("hud").summary("Head-up display, instruments and moving map")
];
