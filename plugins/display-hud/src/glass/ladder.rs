//! The pitch ladder and the pull-up cue, each at its true elevation.

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::ballistics::Weapon;

use super::{Glass, Kind};
use crate::alarms::IMPACT_WARNING_S;
use crate::settings::on;

/// The middle of a rung on the pane, and the unit vector along it to the right.
struct Rung {
    centre: Point,
    along: Point,
}

impl Rung {
    /// At an elevation above a level unit vector, if that is well in front.
    fn new(glass: &Glass, level_body: Vec3, elevation_deg: f64) -> Option<Self> {
        let (down, (sin, cos)) = (glass.view.down_body, elevation_deg.to_radians().sin_cos());
        let toward = level_body * cos - down * sin;
        let centre = glass.point(toward);
        let along =
            (glass.point(toward + 1e-3 * down.cross(level_body)) - centre).normalize_or(Point::X);
        (toward.x > 0.2 && centre.length() < 2.0).then_some(Rung { centre, along })
    }

    /// A point so far to its right, and so far below it.
    fn at(&self, right: f64, below: f64) -> Point {
        self.centre + self.along.rotate(xy(right, below))
    }
}

pub fn draw(glass: &Glass, slide: f64, pane: &mut Canvas) {
    let (settings, down) = (&glass.settings, glass.view.down_body);
    let slide = if settings.ladder >= 1.5 { 1.0 } else { slide };
    let anchor = glass.direction(glass.marker().0.lerp(glass.boresight(), slide));
    let level = anchor.reject_from(down).normalize_or(glass.view.north_body);
    // It stays clear of the heading scale, wherever that is.
    let (low, high) = match (glass.style.kind, glass.decluttered()) {
        (_, true) => (-1.0, 1.0),
        (Kind::F16, _) if !glass.now.gear_lowered() => (-1.0, glass.style.heading_y - 0.06),
        (Kind::F16, _) => (-1.0, 0.6),
        _ => (glass.style.heading_y + 0.08, if glass.style.bank_scale { 0.58 } else { 0.8 }),
    };
    let (low, high) = (xy(-1.0, low), xy(1.0, high));

    let mut layer = pane.layer();
    let step_deg = step_deg(glass);
    for elevation_deg in (-90..=90i32).step_by(step_deg).filter(|_| on(settings.ladder)) {
        // Beyond the zenith and the nadir, the ladder runs on upside down.
        for way in [1.0, -1.0] {
            let Some(rung) = Rung::new(glass, way * level, elevation_deg.into()) else { continue };
            if elevation_deg.abs() < 90 {
                draw_rung(glass, &rung, elevation_deg, [low, high], &mut layer);
            } else if way > 0.0 {
                layer.circle(rung.centre, 0.06);
                for side in [-0.042, 0.042].into_iter().filter(|_| elevation_deg < 0) {
                    layer.line(rung.at(side, -0.042), rung.at(-side, 0.042));
                }
            }
        }
    }
    layer.ink(pane.colour);
    draw_pull_up_cue(glass, level, &mut layer);
    layer.clip(low, high);
    pane.place(&layer, Some);

    if on(settings.zenith_dot) && down.x.abs() < 0.999 {
        let up = -xy(down.y, down.z);
        pane.circle(0.98 * up / up.abs().max_element(), 0.012);
    }
}

/// Rungs are about half the half-width apart.
fn step_deg(glass: &Glass) -> usize {
    let wanted_deg = glass.style.half_width_deg * if glass.decluttered() { 1.0 } else { 0.5 };
    [30, 15, 10, 5, 2].into_iter().find(|&step| step as f64 <= wanted_deg + 0.01).unwrap_or(1)
}

fn draw_rung(
    glass: &Glass,
    rung: &Rung,
    elevation_deg: i32,
    bounds: [Point; 2],
    layer: &mut Canvas,
) {
    let (style, settings) = (&glass.style, &glass.settings);
    let [inner, outer] = style.rung;
    let sign = f64::from(elevation_deg.signum());
    layer.ink(match elevation_deg.signum() {
        1 if on(settings.ladder_colours) => [110, 190, 255, 255],
        -1 if on(settings.ladder_colours) => crate::RED,
        _ => settings.ink(),
    });
    for side in [-1.0, 1.0] {
        if elevation_deg == 0 {
            let end = style.horizon[usize::from(glass.now.gear_lowered())];
            layer.line(rung.at(side * inner, 0.0), rung.at(side * end, 0.0));
            continue;
        }
        // A slanted rung is true at its inner end, and dips from there toward the horizon.
        let slant_deg = if style.kind == Kind::F18 { f64::from(elevation_deg) / 2.0 } else { 0.0 };
        let run = (outer - inner) * Point::from_angle(slant_deg.to_radians());
        let end = xy(side * (inner + run.x), run.y);
        let (from, to) = (rung.at(side * inner, 0.0), rung.at(end.x, end.y));
        layer.dashed(from, to, if elevation_deg < 0 { 3 } else { 1 });
        let tip = if on(settings.ladder_tips_inboard) { from } else { to };
        layer.line(tip, tip + rung.along.perp() * sign * 0.04);

        let numeral = rung.at(end.x + side * 1.3 * glass.letter, end.y + sign * 0.02);
        let inside = numeral.clamp(bounds[0] + glass.letter, bounds[1] - glass.letter) == numeral;
        if inside && (side > 0.0 || on(settings.ladder_left_numerals)) {
            let along = if style.kind == Kind::Classic { Point::X } else { rung.along };
            layer.text_along(
                numeral,
                along,
                0.85 * glass.letter,
                Align::Centre,
                &elevation_deg.abs().to_string(),
            );
        }
    }
}

/// At the angle of the dive that meets the ground in 5 s. A bomber must keep clear of its blast.
fn draw_pull_up_cue(glass: &Glass, level: Vec3, layer: &mut Canvas) {
    let now = &glass.now;
    let clearance_m = if now.weapon() == Weapon::Bomb { 200.0 } else { 0.0 };
    let sine = (now.height_m - clearance_m) / (IMPACT_WARNING_S * now.velocity_ned_mps.length());
    let shown = now.airborne() && now.gear == 0.0 && now.climb_mps() < 0.0 && sine.abs() < 1.0;
    if let Some(rung) = Rung::new(glass, level, -sine.asin().to_degrees()).filter(|_| shown) {
        for side in [-1.0, 1.0] {
            layer.polyline(&[
                rung.at(side * 0.05, 0.0),
                rung.at(side * 0.13, 0.0),
                rung.at(side * 0.17, -0.045),
            ]);
        }
    }
}
