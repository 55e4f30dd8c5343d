//! The weapons, the radar and what it has found, in one frame.

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::ballistics::{BallisticsLink, GunSolution, Impact, Weapon};
use serde::{Deserialize, Serialize};

use crate::readings::{Readings, Units, figure};

/// The pipper shows within this much of a round's flight.
const LONGEST_LEAD_S: f64 = 4.0;
/// A new target's box, and the word after a hit, show for so long.
const NEWS_S: f64 = 1.5;
const MOST_CONTACTS: usize = 256;

/// Each weapon's short name, in the order of their numbers, and then the flares'.
pub const STORE_NAMES: [&str; 6] = ["GUN", "MK82", "SRM", "MRM", "AGM", "FLARE"];

/// What has to be remembered in order to tell what is new.
#[derive(Default, Serialize, Deserialize)]
pub struct News {
    target: u64,
    picked_s: f64,
    health: f64,
    hurt_s: Option<f64>,
}

#[derive(Default)]
pub struct Fight {
    /// The player's aircraft. All of these are as of the last tick.
    pub me: Thing,
    pub target: Option<Thing>,
    pub threat: Option<Thing>,
    /// A new target's box flashes, and this is between two flashes.
    pub box_is_dark: bool,
    pub just_hurt: bool,
    /// From the last tick to this frame, which is drawn before it.
    ahead_s: f64,
}

impl Fight {
    pub fn read(view: &View, now: &Readings, news: &mut News) -> Self {
        // A value that is missing reads as 0, which is the player's own handle.
        let other = |handle: f64| (handle > 0.0).then(|| world::thing(handle as u64)).flatten();
        let target = other(now.target);
        if target.is_some_and(|it| it.handle != std::mem::replace(&mut news.target, it.handle)) {
            news.picked_s = view.time_s;
        }
        if now.health < std::mem::replace(&mut news.health, now.health) {
            news.hurt_s = Some(view.time_s);
        }
        let lately = |time_s: f64| (0.0..NEWS_S).contains(&(view.time_s - time_s));
        Fight {
            me: world::thing(PLAYER).unwrap_or_default(),
            target,
            threat: other(now.threat),
            box_is_dark: lately(news.picked_s)
                && (4.0 * (view.time_s - news.picked_s)).fract() > 0.5,
            just_hurt: news.hurt_s.is_some_and(lately),
            ahead_s: (view.time_s - now.time_s).clamp(-0.02, 0.02),
        }
    }

    /// Where a place that moves is from the aircraft, in this very frame.
    pub fn offset_ecef_m(&self, at_ecef_m: Vec3, velocity_ecef_mps: Vec3) -> Vec3 {
        at_ecef_m - self.me.position_ecef_m
            + (velocity_ecef_mps - self.me.velocity_ecef_mps) * self.ahead_s
    }

    pub fn toward_ecef_m(&self, thing: &Thing) -> Vec3 {
        self.offset_ecef_m(thing.position_ecef_m, thing.velocity_ecef_mps)
    }

    pub fn range_m(&self, thing: &Thing) -> f64 {
        self.toward_ecef_m(thing).length()
    }

    pub fn closure_mps(&self, thing: &Thing) -> f64 {
        let way = self.toward_ecef_m(thing).normalize_or_zero();
        way.dot(self.me.velocity_ecef_mps - thing.velocity_ecef_mps)
    }

    pub fn is_friend(&self, thing: &Thing) -> bool {
        self.me.team != 0 && self.me.team == thing.team
    }

    /// Aircraft, targets and buildings that are still whole, nearest first.
    pub fn contacts(&self, range_m: f64) -> Vec<Thing> {
        let groups = GROUP_AIRCRAFT | GROUP_TARGETS | GROUP_SCENERY;
        let mut near = world::nearby(self.me.position_ecef_m, range_m, groups, MOST_CONTACTS);
        near.retain(|it| it.handle != PLAYER && !it.is(THING_DESTROYED));
        near
    }

    /// The lead for the gun, while the target is near enough to have one.
    pub fn lead(&self, now: &Readings) -> Option<GunSolution> {
        let target = self.target.filter(|_| now.weapon() == Weapon::Gun)?;
        BallisticsLink::gun_solution(self.me, target).filter(|it| it.time_s < LONGEST_LEAD_S)
    }

    /// Where a bomb would land, while bombs are selected.
    pub fn bomb_impact(&self, now: &Readings) -> Option<Impact> {
        let ready = now.weapon() == Weapon::Bomb && now.bombs > 0.0 && now.airborne();
        ready.then(|| BallisticsLink::release_impact(self.me))?.filter(|it| it.time_s.is_finite())
    }

    /// Where the player's bombs that are in the air will land.
    pub fn falling_bombs(&self) -> impl Iterator<Item = Impact> {
        let near = world::nearby(self.me.position_ecef_m, 2e4, GROUP_WEAPONS, 64).into_iter();
        let bombs = near.filter(|it| it.kind == tag("mk82") && it.owner == PLAYER);
        bombs.filter_map(BallisticsLink::bomb_impact).filter(|it| it.time_s.is_finite())
    }

    /// The target's name, range, closure, and the seconds until it is met or hit.
    pub fn target_lines(&self, now: &Readings, units: Units) -> Vec<String> {
        let Some(target) = &self.target else { return Vec::new() };
        let (range_m, closure_mps) = (self.range_m(target), self.closure_mps(target));
        let hit_s =
            self.lead(now).map(|it| it.time_s).or(self.bomb_impact(now).map(|it| it.time_s));
        let time = match hit_s {
            Some(hit_s) => Some(format!("HIT {} S", figure(hit_s, 1))),
            None => (999.0 * closure_mps > range_m)
                .then(|| format!("MEET {} S", figure(range_m / closure_mps, 0))),
        };
        let closure = format!("VC {}", units.speed.text(closure_mps, 0));
        [short_name(target), range_text(units, range_m), closure].into_iter().chain(time).collect()
    }
}

/// As much of its name as a display has room for.
pub fn short_name(thing: &Thing) -> String {
    world::name(thing.handle).chars().take(18).collect()
}

/// In feet or metres when it is short.
pub fn range_text(units: Units, range_m: f64) -> String {
    match units.distance.of(range_m) < 1.0 {
        true => {
            format!("{} {}", (units.height.of(range_m) / 10.0).round() * 10.0, units.height.name)
        }
        false => units.distance.text(range_m, 1),
    }
}

impl Readings {
    pub fn weapon(&self) -> Weapon {
        Weapon::from_value(self.selected)
    }

    /// How many there are of each of [`STORE_NAMES`].
    pub fn stores(&self) -> [f64; 6] {
        [self.rounds, self.bombs, self.short, self.medium, self.ground, self.flares]
    }

    /// The selected weapon, and how many are left.
    pub fn weapon_line(&self) -> Option<String> {
        let index = (self.weapon() as usize).checked_sub(1)?;
        Some(format!("{} {}", STORE_NAMES[index], self.stores()[index]))
    }

    /// Hit points, once any are lost.
    pub fn health_line(&self) -> Option<String> {
        (self.health < 0.995 && self.crashed == 0.0)
            .then(|| format!("HP {}", figure((10.0 * self.health - 1e-6).ceil(), 0)))
    }
}
