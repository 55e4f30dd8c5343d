//! Aiming: the lead pipper, the bullet trail and the bombs' impact points. All that they know of
//! the weapons comes from whichever plugin exports the ballistics.

use std::f64::consts::TAU;

use hardpoint_plugin_api::glam::DQuat;
use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::ballistics::{BallisticsLink, GunSolution, Impact, Weapon};

use super::{Glass, Kind};
use crate::readings::{FOOT_M, figure};
use crate::settings::{on, on_or};

/// What each tick of the pipper's ring stands for.
const TICK_M: f64 = 1000.0 * FOOT_M;
/// From one of the trail's three bars to the next.
const BAR_M: f64 = 1500.0 * FOOT_M;

/// Gives the place of the pipper, if there is one.
pub fn draw(glass: &Glass, pane: &mut Canvas) -> Option<Point> {
    let (now, fight) = (&glass.now, &glass.fight);
    for impact in fight.falling_bombs() {
        falling_bomb(glass, &impact, pane);
    }
    let lead = fight.lead(now).zip(fight.target).filter(|_| !on(now.intel));
    if now.weapon() == Weapon::Gun {
        let usual = glass.style.kind == Kind::F16 || lead.is_none();
        if on_or(glass.settings.trail, usual) {
            bullet_trail(glass, pane);
        }
    }
    let pipper = lead.map(|(lead, target)| lead_pipper(glass, &lead, &target, pane));
    let bomb_sight = fight.bomb_impact(now).map(|impact| impact_point(glass, &impact, pane));
    if lead.map_or(on(now.shoot), |(lead, _)| on(lead.shoot) && now.rounds > 0.0) {
        let aim = pipper.or(bomb_sight).or(fight.target.map(|it| glass.place_of(&it)));
        let at = Glass::pinned(aim.unwrap_or_default()).0 - Point::Y * (0.2 + glass.letter);
        let half = xy(2.6, 0.9) * glass.letter;
        pane.erase(at - half, at + half);
        let mut bright = pane.layer();
        bright.ink(crate::WHITE).width_px *= 1.4;
        bright.text(at, 1.3 * glass.letter, Align::Centre, "SHOOT");
        pane.place(&bright, Some);
    }
    pipper
}

fn dot(glass: &Glass, at: Point, pane: &mut Canvas) {
    pane.circle(at, 0.09 * glass.letter);
}

fn lead_pipper(glass: &Glass, lead: &GunSolution, target: &Thing, pane: &mut Canvas) -> Point {
    let (fight, kind) = (&glass.fight, glass.style.kind);
    let toward_m = fight.offset_ecef_m(lead.pipper_ecef_m, target.velocity_ecef_mps);
    let (mut at, mut pinned) = Glass::pinned(glass.point_ecef(toward_m));
    if on(glass.settings.fixed_ring) {
        let lead_point = Glass::pinned(glass.point_ecef(lead.aim_ecef)).0;
        pane.polygon(&Canvas::rectangle(lead_point, Point::splat(0.025)));
        (at, pinned) = (glass.boresight(), false);
    }
    let radius = if kind == Kind::F16 { 0.13 } else { 0.16 };
    pane.erase(at - 0.75 * radius, at + 0.75 * radius);
    let arc = |radius: f64, turns: f64| -> Vec<Point> {
        (0..=48)
            .map(|step| Canvas::around(at, radius, turns * TAU * f64::from(step) / 48.0))
            .collect()
    };
    pane.polyline(&arc(radius, 1.0));
    for tick in 0..12 {
        let [from, to] =
            [1.0, 1.14].map(|out| Canvas::around(at, out * radius, f64::from(tick) * TAU / 12.0));
        pane.line(from, to);
    }
    // At the edge it no longer shows where the rounds go.
    if !pinned {
        dot(glass, at, pane);
    }

    let turns = (fight.range_m(target) / TICK_M).min(11.5) / 12.0;
    let mut bold = pane.layer();
    bold.width_px *= 2.0;
    bold.polyline(&arc(0.9 * radius, turns));
    let [from, to] = [0.9, 0.68].map(|out| Canvas::around(at, out * radius, turns * TAU));
    bold.line(from, to);
    pane.place(&bold, Some);

    // The bead is at the bottom when the target flies away, and at the top when it comes head on.
    let (sight, right) = (toward_m.normalize_or_zero(), fight.me.attitude() * Vec3::Y);
    if target.velocity_ecef_mps.length() > 5.0 {
        let aspect_rad =
            right.dot(target.velocity_ecef_mps).atan2(-sight.dot(target.velocity_ecef_mps));
        pane.circle(Canvas::around(at, 1.27 * radius, aspect_rad), 0.1 * radius);
    }
    if matches!(kind, Kind::F15 | Kind::F16) {
        let pull_g = fight.me.attitude().conjugate() * target.acceleration_ecef_mps2 / 9.81;
        pane.line(at, at + (xy(pull_g.y, pull_g.z) / 9.0).clamp_length_max(1.0) * radius);
    }
    if kind == Kind::F18 {
        let closure = figure(glass.settings.units().speed.of(fight.closure_mps(target)), 0);
        let below = at + Point::Y * (1.45 * radius + 0.6 * glass.letter);
        pane.text(below, 0.8 * glass.letter, Align::Centre, &format!("{closure} VC"));
    }
    at
}

/// Where a round is now that was fired so long ago, had the aircraft been turning as it does now.
fn earlier_round_ecef_m(me: &Thing, ago_s: f64) -> Option<Vec3> {
    let change_mps = me.acceleration_ecef_mps2 * ago_s;
    let then = Thing {
        position_ecef_m: me.position_ecef_m - (me.velocity_ecef_mps - change_mps / 2.0) * ago_s,
        velocity_ecef_mps: me.velocity_ecef_mps - change_mps,
        body_to_ecef: (me.attitude() * DQuat::from_scaled_axis(-me.rates_body_radps * ago_s))
            .into(),
        ..*me
    };
    Some(BallisticsLink::round_ecef_m(then, ago_s)? - me.position_ecef_m)
}

fn bullet_trail(glass: &Glass, pane: &mut Canvas) {
    let fight = &glass.fight;
    let rounds = (0..=15).map_while(|step| earlier_round_ecef_m(&fight.me, 0.1 * f64::from(step)));
    let rounds_m: Vec<_> = rounds.collect();
    let at_range = |range_m: f64| {
        let pair = rounds_m.windows(2).find(|pair| pair[1].length() >= range_m)?;
        let share = (range_m - pair[0].length()) / (pair[1].length() - pair[0].length());
        Some(glass.point_ecef(pair[0].lerp(pair[1], share)))
    };
    let mut layer = pane.layer();
    let line = (1..=12).map_while(|step| at_range(f64::from(step) * BAR_M / 4.0));
    layer.polyline(&[glass.boresight()].into_iter().chain(line).collect::<Vec<_>>());
    for bar in 1..=3 {
        // Each is as wide as a fighter's wings look at its range.
        let range_m = f64::from(bar) * BAR_M;
        let half = Point::X * 5.0 / (range_m * glass.reach);
        at_range(range_m).inspect(|&at| layer.line(at - half, at + half));
    }
    let bead = fight.target.map(|it| fight.range_m(&it)).filter(|&range_m| range_m <= 3.0 * BAR_M);
    bead.and_then(at_range).inspect(|&at| layer.circle(at, 0.3 * glass.letter));
    layer.clip(Point::NEG_ONE, Point::ONE);
    if !glass.style.cross {
        for way in [Point::X, Point::Y, -Point::X] {
            let [from, to] = [0.3, 0.8].map(|out| glass.boresight() - way * out * glass.letter);
            layer.line(from, to);
        }
    }
    pane.place(&layer, Some);
}

fn impact_place(glass: &Glass, impact: &Impact) -> (Point, bool) {
    Glass::pinned(glass.point_ecef(glass.fight.offset_ecef_m(impact.at_ecef_m, Vec3::ZERO)))
}

/// The line that a bomb would fall along. It is broken while the impact is off the HUD.
fn impact_point(glass: &Glass, impact: &Impact, pane: &mut Canvas) -> Point {
    const RADIUS: f64 = 0.05;
    let ((at, pinned), marker) = (impact_place(glass, impact), glass.marker().0);
    let down = (at - marker).normalize_or_zero();
    let (from, to) = (marker + down * 0.48 * glass.letter, at - down * RADIUS);
    if pinned {
        pane.dashed(from, to, 12);
        pane.polyline(&[to - 0.6 * RADIUS * down.perp(), at, to + 0.6 * RADIUS * down.perp()]);
    } else {
        pane.line(from, to);
        pane.circle(at, RADIUS);
        dot(glass, at, pane);
    }
    at
}

fn falling_bomb(glass: &Glass, impact: &Impact, pane: &mut Canvas) {
    let (at, letter) = (impact_place(glass, impact).0, glass.letter);
    pane.polygon(&crate::diamond(at, 0.6 * letter));
    pane.text(at + Point::X * letter, 0.8 * letter, Align::Left, &figure(impact.time_s.ceil(), 0));
}
