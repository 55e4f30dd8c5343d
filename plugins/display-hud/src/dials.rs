//! Round instruments. Each is drawn about the origin with a radius of 100.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use hardpoint_plugin_api::prelude::*;

use crate::ils::Needle;
use crate::readings::figure;
use crate::{AMBER, Frame, GREEN, GREY, RED, WHITE, scaled};

type Dial = fn(&Frame, &mut Canvas);

const SIX: [Dial; 6] = [airspeed, attitude, altimeter, turn, compass, climb];
const EIGHT: [Dial; 8] = [airspeed, attitude, altimeter, landing_aid, turn, compass, climb, engine];
/// From the middle of one dial to that of the next.
const SPACING: f64 = 224.0;

pub fn draw_page(frame: &Frame, canvas: &mut Canvas) {
    let size = |columns: usize| SPACING * xy(columns as f64, EIGHT.len().div_ceil(columns) as f64);
    let scale = |&columns: &usize| (1e3 * (frame.size_px() / size(columns)).min_element()) as u32;
    let columns = [2, 3, 8, 4].into_iter().max_by_key(scale).unwrap_or(4);
    frame.fit(canvas, size(columns) + 16.0, |page| {
        for (index, dial) in EIGHT.into_iter().enumerate() {
            let cell = xy((index % columns) as f64, (index / columns) as f64);
            mount(frame, dial, (cell + 0.5) * SPACING - size(columns) / 2.0, 1.0, page);
        }
    });
}

/// Three dials in each bottom corner, clear of the HUD, while the pilot looks ahead.
pub fn draw_below_the_view(frame: &Frame, canvas: &mut Canvas) {
    let wanted = frame.settings.instruments.round() + f64::from(!frame.now.is_jet()) >= 2.0;
    let scale = (frame.size_px() / xy(2240.0, 1150.0)).min_element();
    if !wanted || frame.view.forward_body.x < 0.85 || scale < 0.4 {
        return;
    }
    for (index, dial) in SIX.into_iter().enumerate() {
        let from_edge_px = |places: usize| (places as f64 * SPACING + 122.0) * scale;
        let x = if index < 3 {
            from_edge_px(index)
        } else {
            frame.view.width_px - from_edge_px(5 - index)
        };
        mount(frame, dial, xy(x, frame.view.height_px - from_edge_px(0)), scale, canvas);
    }
}

fn mount(frame: &Frame, dial: Dial, at: Point, scale: f64, canvas: &mut Canvas) {
    scaled(canvas, at, scale, |face| {
        face.fill(&disc(108.0), [44, 49, 57, 255]);
        face.fill(&disc(100.0), [10, 12, 16, 255]);
        (face.width_px, face.font) = (2.4, Font::Round);
        face.ink([84, 92, 104, 255]).circle(Point::ZERO, 108.0);
        face.ink([44, 49, 57, 255]).circle(Point::ZERO, 100.0);
        dial(frame, face.ink(WHITE));
    });
}

fn disc(radius: f64) -> Vec<Point> {
    Canvas::arc(Point::ZERO, radius, 0.0..TAU)
}

fn polar(radius: f64, angle_rad: f64) -> Point {
    Canvas::around(Point::ZERO, radius, angle_rad)
}

/// Draws with a pen so many times as wide.
fn bold(face: &mut Canvas, times: f64, draw: impl FnOnce(&mut Canvas)) {
    face.width_px *= times;
    draw(face);
    face.width_px /= times;
}

/// Ticks from 0 to `count` steps over some angles, with a label at every `major`th.
fn graduate(
    face: &mut Canvas,
    angles_rad: Range<f64>,
    count: i32,
    major: i32,
    label: impl Fn(i32) -> String,
) {
    for tick in 0..=count {
        let angle_rad = angles_rad.start
            + (angles_rad.end - angles_rad.start) * f64::from(tick) / f64::from(count);
        let long = tick % major == 0;
        face.line(polar(95.0, angle_rad), polar(if long { 81.0 } else { 88.0 }, angle_rad));
        if long {
            let text = label(tick);
            let inset = 0.5 * Canvas::text_width(16.0, &text) * angle_rad.sin().abs()
                + 8.0 * angle_rad.cos().abs();
            face.text(polar(75.0 - inset, angle_rad), 16.0, Align::Centre, &text);
        }
    }
}

fn caption(face: &mut Canvas, y: f64, text: &str) {
    face.ink(GREY).text(xy(0.0, y), 12.0, Align::Centre, text);
}

fn needle(face: &mut Canvas, angle_rad: f64, length: f64, weight: f64) {
    bold(face.ink(WHITE), weight, |face| {
        face.line(polar(-12.0, angle_rad), polar(length - 16.0, angle_rad))
    });
    face.line(Point::ZERO, polar(length, angle_rad));
    bold(face.ink(GREY), 2.2, |face| face.circle(Point::ZERO, 3.0));
}

/// The least of 1, 2 or 5 times a power of ten that is at least this.
fn round_step(least: f64) -> f64 {
    let decade = 10f64.powf(least.log10().floor());
    decade * [1.0, 2.0, 5.0].into_iter().find(|step| step * decade >= least).unwrap_or(10.0)
}

fn airspeed(frame: &Frame, face: &mut Canvas) {
    let (now, unit) = (&frame.now, frame.settings.units().speed);
    let limit = unit.of(now.never_exceed_mps.max(10.0));
    let step = round_step(limit / 9.0);
    let steps = (limit / step + 0.3).ceil();
    let angle_rad = |speed: f64| 0.25 + (TAU - 0.85) * (speed / (steps * step)).min(1.03);
    let caution = 0.79 * limit;
    for (colour, from, to) in
        [([40, 200, 90, 255], unit.of(now.stall_mps), caution), (AMBER, caution, limit)]
    {
        bold(face.ink(colour), 2.8, |face| {
            face.polyline(&Canvas::arc(Point::ZERO, 92.0, angle_rad(from)..angle_rad(to)))
        });
    }
    graduate(
        face.ink(WHITE),
        angle_rad(0.0)..angle_rad(steps * step),
        2 * steps as i32,
        2,
        |tick| {
            if tick == 0 { String::new() } else { figure(f64::from(tick) * step / 2.0, 0) }
        },
    );
    bold(face.ink(RED), 1.8, |face| {
        face.line(polar(96.0, angle_rad(limit)), polar(78.0, angle_rad(limit)))
    });
    caption(face, -28.0, unit.name);
    needle(face, angle_rad(unit.of(now.calibrated_mps)), 86.0, 2.0);
}

fn attitude(frame: &Frame, face: &mut Canvas) {
    const PER_DEG: f64 = 2.2;
    let (bank_rad, pitch_deg) = (frame.now.bank_rad, frame.now.pitch_rad.to_degrees());
    let along = Point::from_angle(-bank_rad);
    let at =
        |x: f64, elevation_deg: f64| along.rotate(xy(x, (pitch_deg - elevation_deg) * PER_DEG));
    // Some sky and some ground always show, so that the way to the horizon is never lost.
    let half_rad = (pitch_deg * PER_DEG / 100.0).clamp(-0.85, 0.85).acos();
    let ground =
        Canvas::arc(Point::ZERO, 100.0, PI - bank_rad - half_rad..PI - bank_rad + half_rad);
    face.fill(&disc(100.0), [44, 122, 204, 255]);
    face.fill(&ground, [120, 76, 40, 255]);
    face.line(ground[0], ground[ground.len() - 1]);
    for deg in
        (-90..=90).step_by(5).filter(|&deg| deg != 0 && (f64::from(deg) - pitch_deg).abs() < 24.0)
    {
        let (half, elevation_deg) = (if deg % 10 == 0 { 22.0 } else { 10.0 }, f64::from(deg));
        face.line(at(-half, elevation_deg), at(half, elevation_deg));
        if deg % 10 == 0 {
            face.text_along(
                at(38.0, elevation_deg),
                along,
                11.0,
                Align::Centre,
                &figure(elevation_deg.abs(), 0),
            );
        }
    }
    for deg in [-60, -30, -20, -10, 0, 10, 20, 30, 60] {
        let angle_rad = f64::from(deg).to_radians() - bank_rad;
        face.line(
            polar(97.0, angle_rad),
            polar(if deg % 30 == 0 { 80.0 } else { 87.0 }, angle_rad),
        );
    }
    face.ink(AMBER).polygon(&[xy(0.0, -78.0), xy(-7.0, -65.0), xy(7.0, -65.0)]);
    bold(face, 2.0, |face| {
        for side in [-1.0, 1.0] {
            face.polyline(&[xy(side * 60.0, 0.0), xy(side * 18.0, 0.0), xy(side * 18.0, 9.0)]);
        }
        face.circle(Point::ZERO, 1.0);
    });
}

fn altimeter(frame: &Frame, face: &mut Canvas) {
    let unit = frame.settings.units().height;
    let altitude = unit.of(frame.now.place.geodetic().altitude_m);
    graduate(face, 0.0..TAU * 0.98, 49, 5, |tick| (tick / 5).to_string());
    caption(face, -32.0, unit.name);
    face.ink(GREEN).text(xy(0.0, 32.0), 15.0, Align::Centre, &figure(altitude, 0));
    needle(face, TAU * altitude / 10_000.0, 52.0, 3.2);
    needle(face, TAU * altitude / 1000.0, 86.0, 1.8);
}

/// The wings reach the lower marks in a turn of 3 degrees a second; the ball shows the slip.
fn turn(frame: &Frame, face: &mut Canvas) {
    let now = &frame.now;
    for deg in [-110.0f64, -90.0, 90.0, 110.0] {
        bold(face, 1.5, |face| {
            face.line(polar(95.0, deg.to_radians()), polar(78.0, deg.to_radians()))
        });
    }
    let along = Point::from_angle((now.yaw_dps * 20.0 / 3.0).clamp(-40.0, 40.0).to_radians());
    bold(face, 2.0, |face| {
        face.line(-70.0 * along, 70.0 * along);
        face.line(Point::ZERO, -22.0 * along.perp());
        face.circle(Point::ZERO, 5.0);
    });
    let tube = |angle_rad: f64| Canvas::around(xy(0.0, -130.0), 182.0, PI - angle_rad);
    bold(face.ink([176, 182, 170, 255]), 8.0, |face| {
        face.polyline(&[-0.27, -0.14, 0.0, 0.14, 0.27].map(tube))
    });
    let slip_rad = (now.beta_deg * 0.03 * f64::from(now.airborne())).clamp(-0.24, 0.24);
    bold(face.ink([10, 12, 16, 255]), 3.5, |face| face.circle(tube(slip_rad), 4.0));
    for side in [-0.065, 0.065] {
        face.line(tube(side) - 10.0 * Point::Y, tube(side) + 10.0 * Point::Y);
    }
    caption(face, -52.0, "2 MIN");
}

fn compass(frame: &Frame, face: &mut Canvas) {
    for deg in (0..360).step_by(10) {
        let angle_rad = f64::from(deg).to_radians() - frame.now.heading_rad;
        face.line(
            polar(95.0, angle_rad),
            polar(if deg % 30 == 0 { 81.0 } else { 87.0 }, angle_rad),
        );
        let label = match deg {
            _ if deg % 90 == 0 => ["N", "E", "S", "W"][deg as usize / 90].into(),
            _ if deg % 30 == 0 => (deg / 10).to_string(),
            _ => continue,
        };
        face.text_along(
            polar(67.0, angle_rad),
            Point::from_angle(angle_rad),
            16.0,
            Align::Centre,
            &label,
        );
    }
    if let Some(beam) = &frame.beam {
        let angle_rad = beam.bearing_rad() - frame.now.heading_rad;
        bold(face.ink(GREEN), 2.4, |face| {
            face.line(polar(96.0, angle_rad), polar(80.0, angle_rad))
        });
    }
    face.ink(AMBER).polygon(&[xy(0.0, -84.0), xy(-6.0, -97.0), xy(6.0, -97.0)]);
    crate::map::own_aircraft(face, Point::ZERO, Point::X, 38.0);
}

fn climb(frame: &Frame, face: &mut Canvas) {
    let units = frame.settings.units();
    let quick = if frame.now.is_jet() { 3.0 } else { 1.0 };
    let (full, labelled_in, name) =
        if units.metric { (10.0 * quick, 1.0, "M/S") } else { (2000.0 * quick, 100.0, "100 FPM") };
    let (count, major) = if units.metric { (20, 2) } else { (40, 5) };
    let angle_rad = |share: f64| -PI / 2.0 + 2.8 * share.clamp(-1.0, 1.0);
    graduate(face, angle_rad(-1.0)..angle_rad(1.0), count, major, |tick| {
        figure((2.0 * f64::from(tick) / f64::from(count) - 1.0).abs() * full / labelled_in, 0)
    });
    caption(face, -30.0, "CLIMB");
    caption(face, 30.0, name);
    needle(face, angle_rad(units.climb.of(frame.now.climb_mps()) / full), 86.0, 2.0);
}

/// The ILS needles, each displaced toward its beam.
fn landing_aid(frame: &Frame, face: &mut Canvas) {
    for dot in [-60.0, -45.0, -30.0, -15.0, 15.0, 30.0, 45.0, 60.0] {
        face.ink(GREY).circle(xy(dot, 0.0), 1.2);
        face.circle(xy(0.0, dot), 1.2);
    }
    face.ink(WHITE).circle(Point::ZERO, 7.0);
    let Some(beam) = &frame.beam else { return caption(face, 78.0, "ILS OFF") };
    caption(face, 78.0, &beam.runway.title());
    for Needle { name, way, deflection } in beam.needles() {
        if let Some(middle) = deflection.map(|deflection| 60.0 * deflection * way) {
            let half = 64.0 * way.perp();
            bold(face.ink(WHITE), 1.6, |face| face.line(middle - half, middle + half));
        } else {
            face.ink(RED).text(xy(-38.0, -36.0 + 76.0 * way.y), 14.0, Align::Centre, name);
        }
    }
}

fn engine(frame: &Frame, face: &mut Canvas) {
    let now = &frame.now;
    let (count, major, per_tick) =
        if now.rpm > 3500.0 || now.is_jet() { (24, 4, 5) } else { (35, 5, 1) };
    graduate(face, -2.3..2.3, count, major, |tick| (tick * per_tick).to_string());
    caption(face, -24.0, "RPM");
    caption(face, 30.0, "X100");
    if let Some(share) = now.fuel_share() {
        let colour = if share < 0.1 { RED } else { GREEN };
        face.ink(colour).text(
            xy(0.0, 70.0),
            12.0,
            Align::Centre,
            &format!("FUEL {:.0}%", 100.0 * share),
        );
    }
    needle(face, -2.3 + 4.6 * (now.rpm / f64::from(100 * count * per_tick)).min(1.05), 86.0, 2.0);
}
