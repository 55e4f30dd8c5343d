//! The moving map: shaded relief, runways, range rings and the aircraft.

use std::collections::HashMap;
use std::f64::consts::TAU;

use hardpoint_flight::earth::{Geodetic, RADIUS_M};
use hardpoint_plugin_api::abi::display::MAP_HEIGHT_M;
use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::land::{self, Runway, Terrain};

use crate::readings::bearing;
use crate::{AMBER, Frame, MAGENTA, WHITE};

/// The relief has between this many cells and half as many from the middle to a corner.
const CELLS: f64 = 72.0;

/// The ground at the corners of a lattice of latitude and longitude, remembered between frames.
#[derive(Default)]
pub struct Chart {
    step_deg: Point,
    ground: HashMap<[i32; 2], Option<Terrain>>,
}

/// An aircraft seen from above, with its wings along a unit vector.
pub fn own_aircraft(canvas: &mut Canvas, at: Point, along: Point, size: f64) {
    let outline = [
        [0.0, -1.0],
        [0.13, -0.75],
        [0.13, -0.35],
        [0.9, 0.1],
        [0.9, 0.28],
        [0.13, 0.1],
        [0.1, 0.6],
        [0.36, 0.82],
        [0.36, 0.95],
        [0.0, 0.85],
    ];
    for side in [-1.0, 1.0] {
        canvas.polyline(&outline.map(|[x, y]| at + along.rotate(size * xy(side * x, y))));
    }
}

/// The tint of an elevation, lit from the north-west by a slope that rises away from there.
fn tint(ground: Terrain, slope: f64) -> Colour {
    const TINTS: [[f64; 3]; 5] = [
        [58.0, 96.0, 66.0],
        [96.0, 116.0, 72.0],
        [132.0, 114.0, 82.0],
        [140.0, 130.0, 124.0],
        [196.0, 198.0, 204.0],
    ];
    if ground.water > 0.0 {
        return [22, 52, 88, 255];
    }
    let band = (ground.elevation_m / 600.0).clamp(0.0, 3.999);
    let [low, high] = [0, 1].map(|next| Vec3::from(TINTS[band as usize + next]));
    let [r, g, b] = (low.lerp(high, band.fract()) * (0.85 + slope).clamp(0.45, 1.25)).to_array();
    [r as u8, g as u8, b as u8, 255]
}

fn px_per_m(frame: &Frame) -> f64 {
    frame.view.focal_px / MAP_HEIGHT_M
}

/// Where an offset from the aircraft lies on a map that has the bearing `up_rad` at the top.
fn projection(frame: &Frame, up_rad: f64) -> impl Fn(Vec3) -> Point + Copy {
    let (centre, north) = (frame.size_px() / 2.0, Point::from_angle(-up_rad) * px_per_m(frame));
    move |ned_m| centre + north.rotate(xy(ned_m.y, -ned_m.x))
}

/// Range rings, compass, runways and the aircraft, over whatever shows the ground.
pub fn symbols(frame: &Frame, runways: &[Runway], up_rad: f64, page: &mut Canvas) {
    let (now, units, centre) = (&frame.now, frame.settings.units(), frame.size_px() / 2.0);
    let (px_per_m, pixel) = (px_per_m(frame), projection(frame, up_rad));
    let range_m = centre.min_element() / px_per_m;
    let canvas = &mut page.layer();
    let letter = (centre.min_element() / 24.0).clamp(8.0, 15.0);
    let pen_px = (letter / 8.0).max(1.1);
    canvas.ink([236, 240, 244, 110]).width_px = 1.0;
    let ring_px = 0.8 * centre.min_element();
    canvas.circle(centre, ring_px);
    canvas.circle(centre, ring_px / 2.0);
    canvas.ink(WHITE).width_px = pen_px;
    for tens in 0..36 {
        let around = |out_px| {
            Canvas::around(centre, ring_px + out_px, f64::from(tens) * TAU / 36.0 - up_rad)
        };
        canvas.line(around(0.0), around(letter * if tens % 3 == 0 { -0.8 } else { -0.35 }));
        if tens % 9 == 0 {
            canvas.text(
                around(1.1 * letter),
                letter,
                Align::Centre,
                ["N", "E", "S", "W"][tens as usize / 9],
            );
        }
    }

    let ends = |runway: &Runway| {
        let start_m = runway.threshold_ecef_m;
        let along = (runway.localizer_ecef_m - start_m).normalize_or_zero();
        move |along_m: f64| pixel(now.offset_ned_m(start_m + along * along_m))
    };
    let in_range =
        |runway: &&Runway| now.offset_ned_m(runway.threshold_ecef_m).length() < 4.0 * range_m + 2e4;
    let mut named = None;
    for runway in runways.iter().filter(in_range) {
        let at = ends(runway);
        canvas.width_px = (runway.width_m * px_per_m).max(2.0 * pen_px);
        canvas.line(at(0.0), at(runway.length_m));
        canvas.width_px = pen_px;
        if named.replace(runway.airfield) != Some(runway.airfield) {
            let clear_px = 0.4 * runway.length_m * px_per_m + letter;
            canvas.text(
                at(runway.length_m / 2.0) + clear_px * Point::X,
                letter,
                Align::Left,
                &runway.ident(),
            );
        }
    }
    if let Some(beam) = &frame.beam {
        let at = ends(&beam.runway);
        canvas.ink(MAGENTA).dashed(at(-200.0), at(-15_000.0), 15);
    }

    crate::contacts::on_map(frame, pixel, letter, canvas);

    // The line ahead is a minute's flight.
    canvas.ink(AMBER).dashed(centre, pixel(60.0 * now.velocity_ned_mps), 6);
    own_aircraft(canvas, centre, Point::from_angle(now.heading_rad - up_rad), 1.3 * letter);
    let ground_speed = units.speed.text(now.velocity_ned_mps.truncate().length(), 0);
    let captions = [
        (xy(-1.0, -1.0), Align::Left, format!("HDG {}", bearing(now.heading_rad))),
        (xy(1.0, -1.0), Align::Right, format!("GS {ground_speed}")),
        (xy(1.0, 1.0), Align::Right, format!("RING {}", units.distance.text(0.8 * range_m, 1))),
    ];
    for (corner, align, text) in captions {
        canvas.ink(WHITE).text(centre + corner * (centre - 1.3 * letter), letter, align, &text);
    }
    crate::place_edged(page, canvas, Some);
}

impl Chart {
    /// Shaded relief, with the heading at the top.
    pub fn draw(&mut self, frame: &Frame, canvas: &mut Canvas) {
        let reach_m = 0.5 * frame.size_px().length() / px_per_m(frame);
        let pixel = projection(frame, frame.now.heading_rad);
        let place = frame.now.place.geodetic();
        let here_deg = xy(place.latitude_rad, place.longitude_rad).map(f64::to_degrees);
        // Steps that are powers of two keep the lattice still as the aircraft moves.
        let reach_deg =
            (reach_m / RADIUS_M).to_degrees() / xy(1.0, place.latitude_rad.cos().max(0.02));
        let step_deg = (reach_deg / CELLS).map(|step| step.log2().ceil().exp2());
        if step_deg != self.step_deg || self.ground.len() > 200_000 {
            *self = Chart { step_deg, ground: HashMap::new() };
        }
        let [low, high] = [-reach_deg, reach_deg]
            .map(|to| ((here_deg + to) / step_deg).to_array().map(|place| place.round() as i32));
        let (step_m, size_px) = (step_deg.x.to_radians() * RADIUS_M, frame.size_px());
        let margin_px = 2.5 * pixel(step_m * Vec3::X).distance(size_px / 2.0);
        let mut ground = |row: i32, column: i32| {
            let at_deg = xy(row.into(), column.into()) * step_deg;
            *self.ground.entry([row, column]).or_insert_with(|| land::terrain(at_deg.x, at_deg.y))
        };
        let mut corner = |row: i32, column: i32| {
            let at_deg = xy(row.into(), column.into()) * step_deg;
            let at_ecef_m = Geodetic::from_degrees(at_deg.x, at_deg.y, 0.0).position_ecef_m();
            let at_px = pixel(frame.now.offset_ned_m(at_ecef_m));
            if at_px.clamp(Point::splat(-margin_px), size_px + margin_px) != at_px {
                return None;
            }
            let (here, north_west) = (ground(row, column)?, ground(row + 1, column - 1)?);
            Some((at_px, tint(here, 0.7 * (here.elevation_m - north_west.elevation_m) / step_m)))
        };
        let mut south = Vec::new();
        for row in low[0]..=high[0] {
            let north: Vec<_> = (low[1]..=high[1]).map(|column| corner(row, column)).collect();
            for (south, north) in south.windows(2).zip(north.windows(2)) {
                if let (&[Some(a), Some(b)], &[Some(c), Some(d)]) = (south, north) {
                    for triangle in [[a, b, c], [b, c, d]] {
                        canvas.shade(
                            triangle.map(|corner: (Point, Colour)| corner.0),
                            triangle.map(|corner| corner.1),
                        );
                    }
                }
            }
            south = north;
        }
    }
}
