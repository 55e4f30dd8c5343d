//! What the radar shows on the HUD: where it looks, the target's box and locator, the range scale,
//! the intel boxes, and the way to a missile.

use std::f64::consts::TAU;

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::ballistics::{BallisticsLink, Weapon};

use super::{Glass, Kind, sights};
use crate::contacts::{self, Labels};
use crate::fight::{range_text, short_name};
use crate::readings::figure;
use crate::settings::on;

const BOX: f64 = 0.06;

impl Glass<'_> {
    pub(super) fn point_ecef(&self, toward_ecef: Vec3) -> Point {
        self.point(self.to_body(self.now.place.to_ned(toward_ecef)))
    }

    pub(super) fn place_of(&self, thing: &Thing) -> Point {
        self.point_ecef(self.fight.toward_ecef_m(thing))
    }

    /// The angle between the nose and a thing.
    fn off_nose_deg(&self, thing: &Thing) -> f64 {
        let toward_ned = self.now.place.to_ned(self.fight.toward_ecef_m(thing));
        self.to_body(toward_ned).normalize_or(Vec3::X).angle_between(Vec3::X).to_degrees()
    }

    /// What the F-16 calls its mode.
    pub(super) fn mode_word(&self) -> &'static str {
        match self.now.weapon() {
            Weapon::None if self.beam.is_some() => "ILS",
            Weapon::None => "NAV",
            Weapon::Gun if self.fight.target.is_some() => "LCOS",
            Weapon::Gun => "DGFT",
            Weapon::Bomb => "CCIP",
            Weapon::Short | Weapon::Medium => "MSL",
            Weapon::Ground => "PRE",
        }
    }
}

pub fn draw(glass: &Glass, pane: &mut Canvas) {
    let now = &glass.now;
    if on(now.radar_on) && now.weapon() != Weapon::None && !on(now.locked) {
        field(glass, pane);
    }
    let pipper = sights::draw(glass, pane);
    if on(now.intel) {
        intel(glass, pane);
    }
    if let Some(target) = &glass.fight.target {
        target_box(glass, target, pipper, pane);
        if matches!(glass.style.kind, Kind::Classic | Kind::F15 | Kind::F16) {
            range_scale(glass, target, pane);
        }
    }
    if let Some(missile) = &glass.fight.threat {
        threat(glass, missile, pane);
    }
}

/// The outline of where the mode looks, unless that is everywhere.
fn field(glass: &Glass, pane: &mut Canvas) {
    let now = &glass.now;
    let at = |right_deg: f64, up_deg: f64| {
        let (right, up) = (right_deg.to_radians().tan(), Point::from_angle(up_deg.to_radians()));
        glass.point(vec3(up.x, right, -up.y))
    };
    let (half_deg, tall_deg) = (now.field_width_deg / 2.0, now.field_high_deg - now.field_low_deg);
    if tall_deg > now.field_width_deg + 0.1 {
        for side_deg in [-half_deg, half_deg] {
            let bottom = at(side_deg, now.field_low_deg);
            pane.dashed(bottom, xy(bottom.x, -1.0), 12);
        }
    } else if half_deg < 45.0 {
        let rim = |step: u32| {
            let way = Point::from_angle(TAU * f64::from(step) / 64.0) * half_deg;
            at(way.x, way.y + now.field_low_deg + half_deg)
        };
        let dashed = half_deg > 5.0;
        for step in (0..64).filter(|step| !dashed || step % 2 == 0) {
            pane.line(rim(step), rim(step + 1));
        }
    }
}

fn target_box(glass: &Glass, target: &Thing, pipper: Option<Point>, pane: &mut Canvas) {
    let ((at, pinned), off_deg) =
        (Glass::pinned(glass.place_of(target)), glass.off_nose_deg(target));
    let hidden = glass.style.kind == Kind::F15 && pipper.is_some_and(|it| it.distance(at) < 0.16);
    let mut layer = pane.layer();
    layer.width_px *= 1.3;
    if !hidden && !glass.fight.box_is_dark {
        contacts::frame(&mut layer, at, BOX, on(glass.now.locked));
    }
    if pinned {
        pane.erase(at - 1.2 * BOX, at + 1.2 * BOX);
        let arm = Point::from_angle(if off_deg < 90.0 { 0.0 } else { TAU / 8.0 }) * 0.6 * BOX;
        layer.line(at - arm, at + arm);
        layer.line(at - arm.perp(), at + arm.perp());
    }
    if pinned && on(glass.settings.locator) {
        let way = (glass.place_of(target) - glass.boresight()).normalize_or(Point::Y);
        let out = |length: f64| glass.boresight() + way * length;
        layer.line(out(0.06), out(0.3));
        layer.polyline(&[out(0.26) - 0.02 * way.perp(), out(0.3), out(0.26) + 0.02 * way.perp()]);
        let (label, half) = (out(0.3 + 1.7 * glass.letter), xy(1.4, 0.7) * glass.letter);
        pane.erase(label - half, label + half);
        pane.text(label, 0.9 * glass.letter, Align::Centre, &figure(off_deg, 0));
    }
    pane.place(&layer, Some);
}

/// A caret that carries the closure down a scale, beside a bar as long as the weapon's reach.
fn range_scale(glass: &Glass, target: &Thing, pane: &mut Canvas) {
    let (style, units, letter) = (&glass.style, glass.settings.units(), glass.letter);
    let range = units.distance.of(glass.fight.range_m(target));
    let full = 10.0 * (range / 10.0).log2().ceil().max(0.0).exp2();
    let x = if style.kind == Kind::Classic { 0.62 } else { style.scale_at[0] - 0.1 };
    let half = style.tape_half_length.min(0.3);
    let at = |range: f64| xy(x, style.scale_at[1] + half * (1.0 - 2.0 * (range / full).min(1.0)));
    pane.line(at(0.0), at(full));
    for mark in [0.0, full / 2.0, full] {
        pane.line(at(mark), at(mark) + 0.02 * Point::X);
    }
    pane.text(at(full) - Point::Y * letter, 0.75 * letter, Align::Centre, &figure(full, 0));
    if let Some(reach_m) = BallisticsLink::reach_m(glass.now.weapon() as u32) {
        let (near, far) = (at(0.0), at(units.distance.of(reach_m)));
        pane.polyline(&[near, near - 0.012 * Point::X, far - 0.012 * Point::X, far]);
    }
    let tip = at(range) - 0.018 * Point::X;
    pane.polyline(&[tip + xy(-0.03, -0.018), tip, tip + xy(-0.03, 0.018)]);
    let closure = figure(units.speed.of(glass.fight.closure_mps(target)), 0);
    pane.text(tip - 0.04 * Point::X, 0.75 * letter, Align::Right, &closure);
}

/// Boxes on everything in view, whether or not it is on the HUD.
fn intel(glass: &Glass, pane: &mut Canvas) {
    let (fight, letter) = (&glass.fight, 0.75 * glass.letter);
    let (mut layer, mut labels) = (pane.layer(), Labels::default());
    for thing in fight.contacts(glass.now.radar_range_m) {
        if glass.off_nose_deg(&thing) < 60.0 {
            let at = glass.place_of(&thing);
            contacts::frame(layer.ink(contacts::colour(fight, &thing)), at, 0.6 * BOX, true);
            let lines =
                [short_name(&thing), range_text(glass.settings.units(), fight.range_m(&thing))];
            labels.write(&mut layer, at + xy(1.3 * BOX, -0.7 * letter), letter, &lines);
        }
    }
    pane.place(&layer, Some);
}

/// An arrow on a dial that has the nose at its top, and the missile's range.
fn threat(glass: &Glass, missile: &Thing, pane: &mut Canvas) {
    let toward_m = glass.now.place.to_ned(glass.fight.toward_ecef_m(missile));
    let turn_rad = toward_m.truncate().to_angle() - glass.now.heading_rad;
    let centre = xy(0.0, 0.82 - glass.style.drop);
    let around = |radius, aside_rad| Canvas::around(centre, radius, turn_rad + aside_rad);
    pane.erase(centre - 0.16, centre + 0.16);
    let mut layer = pane.layer();
    layer.ink(crate::RED).circle(centre, 0.08);
    crate::map::own_aircraft(&mut layer, centre, Point::X, 0.045);
    layer.fill(&[around(0.085, 0.0), around(0.17, -0.25), around(0.17, 0.25)], crate::RED);
    let range = range_text(glass.settings.units(), toward_m.length());
    let advice = format!("{range}  FLARES {}", glass.now.flares);
    layer.ink(crate::WHITE).text(
        centre + 0.23 * Point::Y,
        0.85 * glass.letter,
        Align::Centre,
        &advice,
    );
    pane.place(&layer, Some);
}
