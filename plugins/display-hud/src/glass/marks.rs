//! The flight path marker, the boresight, the figures and the alarms.

use hardpoint_flight::earth::RADIUS_M;
use hardpoint_plugin_api::prelude::*;

use super::{Glass, Kind};
use crate::readings::figure;
use crate::settings::on;

pub fn draw(glass: &Glass, pane: &mut Canvas) {
    if on(glass.settings.figures) {
        figures(glass, pane);
    }
    let (marker, pinned) = glass.marker();
    if on(glass.settings.marker) && (!pinned || glass.blink(4.0)) {
        flight_path_marker(glass, marker, true, pane);
        let truth = Glass::pinned(glass.flight_path()).0;
        if glass.direction(truth).angle_between(glass.direction(marker)) > 1f64.to_radians() {
            flight_path_marker(glass, truth, false, pane);
        }
    }
    let at = |x: f64, y: f64| glass.boresight() + xy(x, y) * glass.letter;
    if glass.style.cross {
        for (x, y) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 0.8), (0.0, -0.8)] {
            pane.line(at(0.25 * x, 0.25 * y), at(0.7 * x, 0.7 * y));
        }
    } else if pinned || glass.now.gear_lowered() {
        for side in [-1.0, 1.0] {
            pane.polyline(&[
                at(0.0, 0.0),
                at(side * 0.3, 0.6),
                at(side * 0.6, 0.0),
                at(side * 1.3, 0.0),
            ]);
        }
    }
    alarms(glass, pane);
}

/// Its ghost has no circle.
fn flight_path_marker(glass: &Glass, at: Point, circled: bool, pane: &mut Canvas) {
    let radius = 0.48 * glass.letter;
    if circled {
        pane.circle(at, radius);
    }
    for limb in [xy(-1.6, 0.0), xy(1.6, 0.0), xy(0.0, -1.1)] {
        let root = at + radius * limb.normalize();
        pane.line(root, root + radius * limb);
    }
}

fn figures(glass: &Glass, pane: &mut Canvas) {
    let (now, style, letter) = (&glass.now, &glass.style, glass.letter);
    let kind = style.kind;
    let (alpha, load) = (
        format!("α {}", figure(now.alpha_deg * f64::from(now.true_mps > 10.0), 1)),
        format!("G {}", figure(now.load_g, 1)),
    );
    let above = Point::from(style.scale_at) - Point::Y * (style.tape_half_length + 1.4 * letter);
    let mut left = Vec::new();
    if kind == Kind::F16 {
        left.push(glass.mode_word().into());
    }
    if matches!(kind, Kind::F15 | Kind::F16) {
        pane.text(above, 0.9 * letter, Align::Left, &alpha);
    } else {
        left.push(alpha);
    }
    if !(now.gear_down() && matches!(kind, Kind::F18 | Kind::Ether)) {
        left.push(format!("M {}", figure(now.mach, 2)));
    }
    if kind == Kind::F16 {
        pane.text(above * xy(-1.0, 1.0), 0.9 * letter, Align::Right, &load);
    } else {
        left.push(load);
    }
    if matches!(kind, Kind::F16 | Kind::F18 | Kind::Ether) {
        left.push(format!("MAX {}", figure(now.peak_g, 1)));
    }

    match now.weapon_line() {
        Some(line) if kind == Kind::F18 => {
            // What is below the HUD stops at the middle of its edge.
            let (x, align) = match now.weapon().is_for_ground() {
                true => (-0.14, Align::Right),
                false => (0.0, Align::Centre),
            };
            pane.text(xy(x, 0.9), 1.1 * letter, align, &line);
        }
        line => left.extend(line),
    }
    left.extend(now.health_line());

    let mut right = glass.fight.target_lines(now, glass.settings.units());
    if now.has_engine() {
        right.push(format!("THR {}", figure(now.throttle_percent(), 0)));
    }
    right.extend(now.configuration());
    if let Some(beam) = &glass.beam {
        let range = glass.settings.units().distance.text(beam.range_m(), 1);
        right.extend([
            beam.runway.title(),
            format!("{}° {range}", crate::readings::bearing(beam.bearing_rad())),
        ]);
    }

    let top = style.scale_at[1]
        + if style.boxes { 5.5 * letter } else { style.tape_half_length + 3.2 * letter };
    let x = style.scale_at[0].min(0.72);
    for (lines, x) in [(left, -x - 3.9 * letter), (right, x)] {
        for (row, line) in lines.iter().enumerate() {
            let at = xy(x, top + 1.4 * letter * row as f64);
            let margin = xy(0.4, 0.7) * letter;
            pane.erase(
                at - margin,
                at + margin + Point::X * Canvas::text_width(0.9 * letter, line),
            );
            pane.text(at, 0.9 * letter, Align::Left, line);
        }
    }
}

fn alarms(glass: &Glass, pane: &mut Canvas) {
    let mut layer = pane.layer();
    layer.width_px *= 1.5;
    if let Some(impact_s) = glass.alarms.impact_s {
        // Two chevrons that meet make the cross.
        let apart = if glass.style.kind == Kind::F16 { 0.1 * impact_s } else { 0.0 };
        for side in [-1.0, 1.0] {
            let at = |x: f64, y: f64| xy(side * (apart + x), y - glass.style.drop / 2.0);
            layer.polyline(&[at(0.32, -0.32), at(0.0, 0.0), at(0.32, 0.32)]);
        }
        if on(glass.settings.ground_grid) {
            ground_grid(glass, pane);
        }
    }
    if on(glass.settings.warnings) && glass.blink(2.0) {
        for (row, word) in glass.alarms.words.iter().take(2).enumerate() {
            let at = xy(0.0, 0.45 - glass.style.drop + 2.6 * glass.letter * row as f64);
            layer.ink(crate::RED).text(at, 1.9 * glass.letter, Align::Centre, word);
        }
    }
    pane.place(&layer, Some);
}

/// Lines 100 m apart, fixed to the ground below.
fn ground_grid(glass: &Glass, pane: &mut Canvas) {
    let place = glass.now.place.geodetic();
    let parallel = place.latitude_rad.to_degrees().round().to_radians().cos();
    let past_m = (xy(place.latitude_rad, place.longitude_rad * parallel) * RADIUS_M)
        .rem_euclid(Point::splat(100.0));
    let corner = |north: i32, east: i32| {
        let ned_m = (100.0 * xy(north.into(), east.into()) - past_m).extend(glass.now.height_m);
        Some(glass.to_body(ned_m)).filter(|toward| toward.x > 1.0).map(|toward| glass.point(toward))
    };
    let mut layer = pane.layer();
    layer.ink(crate::RED).width_px = 1.0;
    for (north, east) in (-12..12).flat_map(|north| (-12..12).map(move |east| (north, east))) {
        for next in [corner(north + 1, east), corner(north, east + 1)] {
            if let Some((from, to)) = corner(north, east).zip(next) {
                layer.line(from, to);
            }
        }
    }
    layer.clip(Point::splat(-2.0), Point::splat(2.0));
    pane.place(&layer, Some);
}
