//! Speed, altitude, heading and bank.

use hardpoint_plugin_api::prelude::*;

use super::{Glass, Kind};
use crate::readings::figure;
use crate::settings::on;

const TICK: f64 = 0.028;
/// The height above the ground is shown below this, which is 2,500 ft.
const RADAR_HEIGHT_M: f64 = 760.0;

pub fn draw(glass: &Glass, pane: &mut Canvas) {
    speed_and_altitude(glass, pane);
    if on(glass.settings.heading) && !glass.decluttered() {
        heading(glass, pane);
    }
    if glass.style.bank_scale && !glass.decluttered() {
        bank(glass, pane);
    }
}

/// The indices of the ticks within `reach` of a value.
fn ticks(value: f64, reach: f64, step: f64) -> std::ops::RangeInclusive<i64> {
    ((value - reach) / step).ceil() as i64..=((value + reach) / step).floor() as i64
}

/// For text that runs to the right if `side` is 1, or to the left.
fn align(side: f64) -> Align {
    if side > 0.0 { Align::Left } else { Align::Right }
}

/// A scale that slides past an index.
struct Tape {
    index: Point,
    /// 1 if its ticks and labels run to the right, or -1.
    side: f64,
    value: f64,
    step: f64,
    /// From one tick to the next above it in value.
    spacing: f64,
    least: f64,
    /// Labels are the value over this.
    labelled_in: f64,
}

impl Tape {
    fn draw(&self, glass: &Glass, pane: &mut Canvas) {
        let Tape { index, side, value, step, spacing, .. } = *self;
        let (kind, half, letter) = (glass.style.kind, glass.style.tape_half_length, glass.letter);
        let labelled = if kind == Kind::Classic { 10 } else { 5 };
        for tick in ticks(value, half / spacing.abs() * step, step)
            .filter(|&tick| tick as f64 * step >= self.least)
        {
            let at = index + Point::Y * (tick as f64 - value / step) * spacing;
            pane.line(at, at + Point::X * side * TICK * if tick % 5 == 0 { 1.6 } else { 0.8 });
            if tick % labelled == 0 && (at.y - index.y).abs() > 1.5 * letter {
                let label = figure(tick as f64 * step / self.labelled_in, 0);
                pane.text(at + Point::X * side * 2.3 * TICK, 0.85 * letter, align(side), &label);
            }
        }
        if kind != Kind::F16 {
            pane.line(index - Point::Y * half, index + Point::Y * half);
        }
        let back = |x: f64, y| index + xy(-side * x, y);
        match kind {
            Kind::F15 => pane.polyline(&[back(0.05, -0.025), back(0.008, 0.0), back(0.05, 0.025)]),
            Kind::Classic => pane.line(index, back(-1.9 * TICK, 0.0)),
            _ => pane.line(back(0.01, 0.0), back(0.07, 0.0)),
        }
        boxed(index + Point::X * side * 1.9 * TICK, side, letter, ["", &figure(value, 0)], pane);
    }
}

/// A number in a box that runs from `at` to one side. The first part of it is larger.
fn boxed(at: Point, side: f64, letter: f64, [large, small]: [&str; 2], pane: &mut Canvas) {
    let sizes = [1.25 * letter, letter];
    let gap = if large.is_empty() || small.is_empty() { 0.0 } else { 0.3 * letter };
    let small_width = Canvas::text_width(sizes[1], small);
    let width = Canvas::text_width(sizes[0], large) + gap + small_width;
    let half = xy(width.max(2.0 * letter) / 2.0, sizes[usize::from(large.is_empty())] / 2.0)
        + 0.35 * letter;
    let centre = at + Point::X * side * half.x;
    let right = centre + Point::X * (half.x - 0.35 * letter);
    pane.erase(centre - half, centre + half);
    pane.fill(&Canvas::rectangle(centre, half), [0, 16, 10, 96]);
    pane.polygon(&Canvas::rectangle(centre, half));
    pane.text(right, sizes[1], Align::Right, small);
    pane.text(right - Point::X * (small_width + gap), sizes[0], Align::Right, large);
}

fn speed_and_altitude(glass: &Glass, pane: &mut Canvas) {
    let (now, style, units, letter) =
        (&glass.now, &glass.style, glass.settings.units(), glass.letter);
    let (speed_mps, mark) =
        if on(glass.settings.true_speed) { (now.true_mps, "T") } else { (now.calibrated_mps, "C") };
    let (speed, altitude) =
        (units.speed.of(speed_mps), units.height.of(now.place.geodetic().altitude_m));
    let right = Point::from(style.scale_at);
    let left = right * xy(-1.0, 1.0);
    let outward = if style.kind == Kind::Classic { -1.0 } else { 1.0 };

    let below = if style.boxes {
        boxed(left, -outward, letter, [&figure(speed, 0), ""], pane);
        let digits = figure(altitude, 0);
        let parts =
            if altitude >= 999.5 { digits.split_at(digits.len() - 3) } else { (&*digits, "") };
        boxed(right, outward, letter, parts.into(), pane);
        let climb = units.climb_figure(now.climb_mps());
        pane.text(right + xy(outward * 0.35, -1.9) * letter, letter, align(outward), &climb);
        1.9 * letter
    } else {
        let spacing = if style.kind == Kind::F15 { 0.045 } else { -0.045 };
        let labelled_in = if style.kind == Kind::F16 { 10.0 } else { 1.0 };
        let tape = Tape {
            index: left,
            side: -outward,
            value: speed,
            step: 10.0,
            spacing,
            least: 0.0,
            labelled_in,
        };
        tape.draw(glass, pane);
        let step =
            if now.gear_lowered() { 20.0 } else { 100.0 } / if units.metric { 2.0 } else { 1.0 };
        let (least, labelled_in) = (f64::MIN, 1.0);
        Tape {
            index: right,
            side: outward,
            value: altitude,
            step,
            spacing: -0.045,
            least,
            labelled_in,
        }
        .draw(glass, pane);
        style.tape_half_length + 1.3 * letter
    };
    if style.kind == Kind::Classic {
        let rise =
            Point::NEG_Y * style.tape_half_length * (now.climb_mps() / 30.0).clamp(-1.0, 1.0);
        pane.polyline(&[
            right,
            right + Point::X * 0.03,
            right + Point::X * 0.03 + rise,
            right + rise,
        ]);
    }
    let caption = |side: f64| xy(side * 0.35 * letter, below);
    let kind = if units.metric { format!("KM/H {mark}") } else { format!("K{mark}AS") };
    pane.text(left + caption(-outward), 0.75 * letter, align(-outward), &kind);
    let height = match now.airborne() && now.height_m < RADAR_HEIGHT_M {
        true => format!("R {}", units.height.text(now.height_m, 0)),
        false => units.height.name.into(),
    };
    pane.text(right + caption(outward), 0.75 * letter, align(outward), &height);
}

fn heading(glass: &Glass, pane: &mut Canvas) {
    let (style, letter, heading_deg) =
        (&glass.style, glass.letter, glass.now.heading_rad.to_degrees());
    let y = match style.kind {
        Kind::F16 if glass.now.gear_lowered() => (glass.marker().0.y - 0.3).max(-0.92),
        _ => style.heading_y,
    };
    let whole_view_deg = (0.48 * glass.view.width_px / glass.view.focal_px).atan().to_degrees();
    let span_deg = if style.kind == Kind::Ether { whole_view_deg } else { style.heading_span_deg };
    let at = |off_deg: f64, below: f64| {
        let x = match style.kind {
            // Each tick is straight above its bearing's place on a level horizon.
            Kind::Ether => {
                off_deg.to_radians().tan() / (glass.reach * glass.now.pitch_rad.cos().max(0.5))
            }
            Kind::Classic => 0.8 * off_deg / span_deg,
            Kind::F16 => 0.3 * off_deg / span_deg,
            _ => 0.48 * off_deg / span_deg,
        };
        xy(x, y + below)
    };
    let step_deg = if matches!(style.kind, Kind::Classic | Kind::F15) { 2 } else { 5 };
    for tick in ticks(heading_deg, span_deg, step_deg as f64) {
        let (deg, off_deg) =
            ((tick * step_deg - 1).rem_euclid(360) + 1, (tick * step_deg) as f64 - heading_deg);
        pane.line(at(off_deg, 0.0), at(off_deg, -TICK * if deg % 10 == 0 { 1.4 } else { 0.7 }));
        if deg % 10 == 0 {
            let label = match style.kind {
                Kind::Classic => (deg % 360).to_string(),
                Kind::F15 | Kind::F16 => format!("{:02}", deg / 10),
                Kind::F18 | Kind::Ether => format!("{deg:03}"),
            };
            pane.text(at(off_deg, -1.4 * TICK - 0.8 * letter), 0.9 * letter, Align::Centre, &label);
        }
    }
    if style.kind == Kind::F15 {
        pane.line(at(-span_deg, 0.0), at(span_deg, 0.0));
    }
    let caret = |tip: Point| [tip + xy(-0.024, 0.04), tip, tip + xy(0.024, 0.04)];
    pane.polyline(&caret(at(0.0, 0.012)));
    let toward = |it: Thing| glass.now.offset_ned_m(it.position_ecef_m).truncate().to_angle();
    let beacon_rad = glass.beam.as_ref().map(|beam| beam.bearing_rad());
    if let Some(bearing_rad) = beacon_rad.or(glass.fight.target.map(toward)) {
        let off_deg = (bearing_rad.to_degrees() - heading_deg + 180.0).rem_euclid(360.0) - 180.0;
        let mut bright = pane.layer();
        bright.ink(crate::WHITE).polygon(&caret(at(off_deg.clamp(-span_deg, span_deg), 0.012)));
        pane.place(&bright, Some);
    }
}

/// An arc at the bottom, with a triangle that points at the ground.
fn bank(glass: &Glass, pane: &mut Canvas) {
    let marks_deg =
        if glass.style.kind == Kind::F16 { [0, 10, 20, 30, 45] } else { [0, 5, 15, 30, 45] };
    let at = |bank_deg: f64, radius: f64| {
        Canvas::around(xy(0.0, 0.26), radius, (180.0 - bank_deg).to_radians())
    };
    for deg in marks_deg {
        for side in [-1.0, 1.0] {
            let length = TICK * if deg % 30 == 0 { 1.6 } else { 0.9 };
            pane.line(at(side * f64::from(deg), 0.5), at(side * f64::from(deg), 0.5 + length));
        }
    }
    let bank_deg = glass.now.bank_rad.to_degrees();
    if bank_deg.abs() <= 50.0 || glass.blink(2.0) {
        let deg = bank_deg.clamp(-50.0, 50.0);
        pane.polygon(&[at(deg, 0.488), at(deg - 3.2, 0.445), at(deg + 3.2, 0.445)]);
    }
}
