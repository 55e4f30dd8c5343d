//! Other aircraft and targets on the map and radar pages, and the data of the target view.

use hardpoint_plugin_api::prelude::*;

use crate::fight::{Fight, range_text, short_name};
use crate::readings::{bearing, figure};
use crate::settings::on;
use crate::{AMBER, Frame, RED, WHITE};

const FRIEND: Colour = [96, 200, 255, 255];
const FOE: Colour = [255, 104, 104, 255];
/// A contact's line is as long as it goes in this time.
const VELOCITY_LINE_S: f64 = 15.0;

/// Friend, foe, or a building that is nobody's.
pub fn colour(fight: &Fight, thing: &Thing) -> Colour {
    match fight.is_friend(thing) {
        true => FRIEND,
        false if thing.group == GROUP_SCENERY && thing.team == 0 => WHITE,
        false => FOE,
    }
}

/// A square, whole or only its corners.
pub fn frame(canvas: &mut Canvas, at: Point, half: f64, whole: bool) {
    let corners = Canvas::rectangle(at, Point::splat(half));
    if whole {
        return canvas.polygon(&corners);
    }
    for corner in corners {
        let inward = 0.5 * (at - corner);
        canvas.polyline(&[corner + inward * Point::X, corner, corner + inward * Point::Y]);
    }
}

/// Writes labels, but none over another.
#[derive(Default)]
pub struct Labels(Vec<[Point; 2]>);

impl Labels {
    pub fn write(&mut self, canvas: &mut Canvas, at: Point, letter: f64, lines: &[String]) {
        let width = lines.iter().map(|line| Canvas::text_width(letter, line)).fold(0.0, f64::max);
        let (low, high) =
            (at - 0.7 * letter, at + xy(width, 1.4 * letter * (lines.len() as f64 - 0.5)));
        if self.0.iter().all(|[from, to]| low.cmpgt(*to).any() || high.cmplt(*from).any()) {
            self.0.push([low, high]);
            for (row, line) in lines.iter().enumerate() {
                canvas.text(at + Point::Y * 1.4 * letter * row as f64, letter, Align::Left, line);
            }
        }
    }
}

/// All that is near; and, while the radar is on, what its scan finds ahead. `pixel` takes an offset
/// in north, east and down to the map.
pub fn on_map(page: &Frame, pixel: impl Fn(Vec3) -> Point, letter: f64, canvas: &mut Canvas) {
    let (now, fight, units) = (&page.now, &page.fight, page.settings.units());
    let scan_m = if on(now.radar_on) { now.scan_m } else { 0.0 };
    if scan_m > 0.0 {
        for side in [-1.0, 1.0] {
            let edge = Point::from_angle(now.heading_rad + side * now.scan_deg.to_radians());
            canvas
                .ink([88, 255, 128, 120])
                .line(pixel(Vec3::ZERO), pixel(scan_m * edge.extend(0.0)));
        }
    }
    let offset_ned_m = |at_ecef_m| now.place.to_ned(fight.offset_ecef_m(at_ecef_m, Vec3::ZERO));
    let is_target = |thing: &Thing| fight.target.is_some_and(|it| it.handle == thing.handle);
    let mut contacts = fight.contacts(now.radar_range_m.max(scan_m));
    contacts.sort_by_key(|thing| !is_target(thing));
    let mut labels = Labels::default();
    for thing in &contacts {
        let ned_m = offset_ned_m(thing.position_ecef_m);
        let off_deg = ned_m.truncate().angle_to(Point::from_angle(now.heading_rad)).to_degrees();
        if ned_m.length() > now.radar_range_m && off_deg.abs() > now.scan_deg {
            continue;
        }
        let at = pixel(ned_m);
        frame(canvas.ink(colour(fight, thing)), at, 0.35 * letter, true);
        canvas.line(at, pixel(ned_m + now.place.to_ned(thing.velocity_ecef_mps) * VELOCITY_LINE_S));
        let mut lines = vec![short_name(thing)];
        if !thing.is(THING_ON_GROUND) {
            let above_m = world::site(thing.position_ecef_m).altitude_m - now.place.altitude_m;
            lines.push(format!("{:+}", (units.height.of(above_m) / 100.0).round() as i64 * 100));
        }
        labels.write(canvas, at + xy(1.2, -0.5) * letter, 0.75 * letter, &lines);
        if is_target(thing) {
            frame(canvas.ink(WHITE), at, 0.8 * letter, on(now.locked));
        }
    }
    for impact in fight.falling_bombs().chain(fight.bomb_impact(now)) {
        canvas
            .ink(AMBER)
            .polygon(&crate::diamond(pixel(offset_ned_m(impact.at_ecef_m)), 0.4 * letter));
    }
    if let Some(missile) = &fight.threat {
        let at = pixel(offset_ned_m(missile.position_ecef_m));
        canvas.ink(RED).polygon(&crate::diamond(at, 0.9 * letter));
        canvas.text(at, 0.8 * letter, Align::Centre, "M");
    }
}

/// Over a camera that follows the target, or else the beacon: its range, bearing and elevation.
pub fn target_page(page: &Frame, canvas: &mut Canvas) {
    let (now, fight) = (&page.now, &page.fight);
    let target =
        fight.target.map(|it| (short_name(&it), now.place.to_ned(fight.toward_ecef_m(&it))));
    let aim = target.or(page.beam.as_ref().map(|beam| (beam.runway.title(), beam.offset_ned_m)));
    let letter = (page.size_px().min_element() / 36.0).clamp(8.0, 16.0);
    let mut layer = canvas.layer();
    layer.ink(page.settings.ink()).width_px = (letter / 8.0).max(1.1);
    let mut lines = vec!["NO TARGET".to_owned()];
    if let Some((name, ned_m)) = aim {
        let elevation_deg = (-ned_m.z).atan2(ned_m.truncate().length()).to_degrees();
        lines = vec![
            name,
            format!("RNG {}", range_text(page.settings.units(), ned_m.length())),
            format!("BRG {}°", bearing(ned_m.truncate().to_angle())),
            format!("ELV {}°", figure(elevation_deg, 0)),
        ];
        if let Some(at) = page.view.project(page.to_body(ned_m)) {
            frame(&mut layer, at, 2.0 * letter, false);
        }
    }
    Labels::default().write(&mut layer, Point::splat(1.5 * letter), letter, &lines);
    crate::place_edged(canvas, &layer, Some);
}
