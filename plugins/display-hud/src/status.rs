//! The pages of words and bars: the panel, the stores, the lamps, and the readout over outside views.

use hardpoint_plugin_api::prelude::*;

use crate::fight::STORE_NAMES;
use crate::readings::{Readings, bearing, figure};
use crate::settings::on;
use crate::{AMBER, Frame, GREEN, GREY, RED, WHITE, scaled};

const PAGE: Point = xy(360.0, 270.0);
const ROW: f64 = 25.0;
const WEAPONS_ROW: f64 = 52.0;
const UNLIT: Colour = [34, 40, 50, 255];

/// A page that is filled from the top, a row at a time.
struct Rows<'a> {
    page: &'a mut Canvas,
    y: f64,
}

impl Rows<'_> {
    fn draw(frame: &Frame, canvas: &mut Canvas, taller_by: f64, fill_in: impl FnOnce(&mut Rows)) {
        let y = -112.0 - taller_by / 2.0;
        frame.fit(canvas, PAGE + taller_by * Point::Y, |page| fill_in(&mut Rows { page, y }));
    }

    /// A tile for each kind of store, with the selected one lit.
    fn weapons(&mut self, now: &Readings) {
        for (index, (name, count)) in STORE_NAMES.into_iter().zip(now.stores()).enumerate() {
            let at = xy(55.0 * index as f64 - 137.5, self.y + 10.0);
            let (tile, ink) = match index + 1 == now.weapon() as usize {
                true => (GREEN, [8, 20, 12, 255]),
                false => (UNLIT, if count > 0.0 { WHITE } else { GREY }),
            };
            self.page.fill(&Canvas::rectangle(at, xy(25.0, 22.0)), tile);
            self.page.ink(ink).text(at - 11.0 * Point::Y, 9.0, Align::Centre, name);
            self.page.text(at + 8.0 * Point::Y, 15.0, Align::Centre, &figure(count, 0));
        }
        self.y += WEAPONS_ROW;
    }

    fn text(&mut self, name: &str, text: &str) {
        self.page.ink(GREY).text(xy(-162.0, self.y), 11.0, Align::Left, name);
        self.page.ink(WHITE).text(xy(162.0, self.y), 12.0, Align::Right, text);
        self.y += ROW;
    }

    /// A share from 0 to 1, and a figure.
    fn bar(&mut self, name: &str, share: f64, colour: Colour, text: &str) {
        for (share, colour) in [(1.0, UNLIT), (share.clamp(0.0, 1.0), colour)] {
            let half = xy(72.0 * share, 6.0);
            self.page.fill(&Canvas::rectangle(xy(-68.0 + half.x, self.y), half), colour);
        }
        self.text(name, text);
    }

    fn percent(&mut self, name: &str, share: f64, colour: Colour) {
        self.bar(name, share, colour, &format!("{}%", figure(100.0 * share, 0)));
    }

    fn throttle(&mut self, frame: &Frame) {
        let percent = frame.now.throttle_percent();
        let colour = if (0.0..=100.0).contains(&percent) { GREEN } else { AMBER };
        self.bar("THROTTLE", percent.abs() / 100.0, colour, &format!("{}%", figure(percent, 0)));
    }

    fn fuel(&mut self, frame: &Frame) {
        let text = frame.settings.units().mass.text(frame.now.fuel_kg, 0);
        match frame.now.fuel_share() {
            Some(share) => self.bar("FUEL", share, if share < 0.1 { RED } else { GREEN }, &text),
            None => self.text("FUEL", "NO TANK"),
        }
    }
}

fn clock(seconds: f64) -> String {
    let seconds = seconds as u64;
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Degrees and minutes, with the letter of the hemisphere.
fn coordinate(angle_rad: f64, letters: [char; 2]) -> String {
    let hundredths = (angle_rad.to_degrees().abs() * 6000.0).round();
    let (degrees, minutes) = ((hundredths / 6000.0).floor(), hundredths % 6000.0 / 100.0);
    format!("{degrees}°{minutes:05.2}' {}", letters[usize::from(angle_rad < 0.0)])
}

pub fn panel(frame: &Frame, canvas: &mut Canvas) {
    let (now, place) = (&frame.now, frame.now.place.geodetic());
    let autopilot = crate::autopilot::mode_line();
    Rows::draw(frame, canvas, ROW, |rows| {
        rows.text("AUTOPILOT", autopilot.as_deref().unwrap_or("OFF"));
        rows.throttle(frame);
        rows.fuel(frame);
        rows.percent("HEALTH", now.health, if now.health <= 0.3 { RED } else { GREEN });
        rows.percent("FLAPS", now.flaps, WHITE);
        rows.percent("BRAKES", now.brakes, AMBER);
        rows.percent("SPD BRAKE", now.speed_brake.max(now.spoilers), AMBER);
        rows.text("TRIM", &format!("{}%", figure(100.0 * now.pitch_trim, 0)));
        rows.text("LATITUDE", &coordinate(place.latitude_rad, ['N', 'S']));
        rows.text("LONGITUDE", &coordinate(place.longitude_rad, ['E', 'W']));
        rows.text("CLOCK", &clock(3600.0 * now.time_of_day_h));
    });
}

pub fn stores(frame: &Frame, canvas: &mut Canvas) {
    let (now, units) = (&frame.now, frame.settings.units());
    let left_s = (now.fuel_flow_kgps > 1e-6).then(|| now.fuel_kg / now.fuel_flow_kgps);
    let or_dashes = |text: Option<String>| text.unwrap_or("--".into());
    let armed = now.stores_kg > 0.0 || now.weapon_line().is_some();
    Rows::draw(frame, canvas, WEAPONS_ROW * f64::from(armed), |rows| {
        if armed {
            rows.weapons(now);
        }
        rows.throttle(frame);
        rows.percent("POWER", now.power, if now.power > 1.001 { AMBER } else { GREEN });
        rows.fuel(frame);
        rows.text("ENDURANCE", &or_dashes(left_s.map(clock)));
        let range_m = left_s.map(|left_s| left_s * now.velocity_ned_mps.truncate().length());
        rows.text("RANGE", &or_dashes(range_m.map(|range_m| units.distance.text(range_m, 0))));
        rows.text("PAYLOAD", &units.mass.text(now.payload_kg + now.stores_kg, 0));
        rows.text("WEIGHT", &units.mass.text(now.mass_kg, 0));
        rows.y += 22.0;
        let (colour, word) = match now.gear {
            0.0 => (UNLIT, "UP"),
            _ if now.gear_down() => (GREEN, "DOWN"),
            _ => (RED, "MOVING"),
        };
        for leg in [xy(4.0, -13.0), xy(-24.0, 11.0), xy(32.0, 11.0)] {
            rows.page.fill(&Canvas::rectangle(leg + rows.y * Point::Y, xy(13.0, 9.0)), colour);
        }
        rows.text("GEAR", word);
    });
}

pub fn lamps(frame: &Frame, canvas: &mut Canvas) {
    frame.fit(canvas, PAGE, |page| {
        page.width_px = 2.0;
        for (index, (name, lit)) in frame.alarms.lamps.into_iter().enumerate() {
            let at = xy((index % 2) as f64 * 168.0 - 84.0, (index / 2) as f64 * 50.0 - 100.0);
            let colour = if index < 4 { RED } else { AMBER };
            page.fill(&Canvas::rectangle(at, xy(79.0, 20.0)), if lit { colour } else { UNLIT });
            page.ink(if lit { [16, 12, 8, 255] } else { [82, 92, 106, 255] }).text(
                at,
                17.0,
                Align::Centre,
                name,
            );
        }
        let (colour, message) =
            frame.alarms.words.first().map_or((GREY, "NO ALARMS"), |word| (RED, word));
        page.ink(colour).text(xy(0.0, 104.0), 20.0, Align::Centre, message);
    });
}

/// A strip at the bottom right, and the alarms' words.
pub fn overlay(frame: &Frame, canvas: &mut Canvas) {
    const CELL: f64 = 74.0;
    let (now, units) = (&frame.now, frame.settings.units());
    let mut cells = vec![
        (figure(units.speed.of(now.calibrated_mps), 0), units.speed.name),
        (figure(units.height.of(now.place.geodetic().altitude_m), 0), units.height.name),
        (units.climb_figure(now.climb_mps()), units.climb.name),
        (bearing(now.heading_rad), "HDG"),
    ];
    if now.has_engine() {
        cells.push((figure(now.throttle_percent(), 0), "THR"));
    }
    let scale = (frame.size_px() / xy(900.0, 720.0)).min_element();
    // It stays large enough to read, for as long as it fits.
    let scale = scale.max(0.62).min(frame.view.width_px / (CELL * cells.len() as f64 + 32.0));
    scaled(canvas, frame.size_px() - 12.0 * scale, scale, |strip| {
        let half = xy(CELL * cells.len() as f64 / 2.0 + 4.0, 24.0);
        strip.fill(&Canvas::rectangle(-half, half), [10, 14, 20, 185]);
        for (index, (number, name)) in cells.iter().rev().enumerate() {
            let x = -4.0 - CELL * (index as f64 + 0.5);
            strip.ink(WHITE).width_px = 1.8;
            strip.text(xy(x, -31.0), 15.0, Align::Centre, number);
            strip.ink([184, 196, 208, 255]).width_px = 1.1;
            strip.text(xy(x, -11.5), 8.0, Align::Centre, name);
        }
        let fighting = now.health_line().into_iter().chain(now.weapon_line());
        let words = crate::autopilot::mode_line().into_iter().chain(fighting);
        let words = words.chain(now.configuration()).collect::<Vec<_>>().join("   ");
        if !words.is_empty() {
            let half = xy(Canvas::text_width(10.0, &words) / 2.0 + 9.0, 11.0);
            strip.fill(&Canvas::rectangle(xy(-half.x, -62.0), half), [10, 14, 20, 185]);
            strip.ink(AMBER).width_px = 1.3;
            strip.text(xy(-9.0, -62.0), 10.0, Align::Right, &words);
        }
    });
    let shown = on(frame.settings.warnings) && frame.blink(2.0);
    scaled(canvas, frame.size_px() * xy(0.5, 0.2), scale, |words| {
        words.ink(RED).width_px = 3.2;
        for (row, word) in frame.alarms.words.iter().take(2).enumerate().filter(|_| shown) {
            words.text(xy(0.0, 38.0 * row as f64), 26.0, Align::Centre, word);
        }
    });
}
