//! Choosing a weapon and firing it, with the commands and the trigger that a player has.

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::ballistics::{BallisticsLink, Weapon};
use serde::{Deserialize, Serialize};

use super::Skill;
use crate::sense::Sense;

/// How long the trigger is held for a bomb or a missile.
const PRESS_S: f64 = 0.1;
const LOCK_M: f64 = 9000.0;

static TRIGGER: Value = Value::named("controls/trigger");
static SELECTED: Value = Value::named("weapons/selected");
static SHOOT: Value = Value::named("weapons/shoot");
static LOCKED: Value = Value::named("radar/locked");
static TRACKED: Value = Value::named("radar/target");
/// By each weapon's number: its word in the `weapon` command, and how many are left.
static STORES: [(&str, Value); 5] = [
    ("gun", Value::named("weapons/rounds")),
    ("bomb", Value::named("weapons/bombs")),
    ("short", Value::named("weapons/short")),
    ("medium", Value::named("weapons/medium")),
    ("ground", Value::named("weapons/ground")),
];

/// Whether the aircraft's own sight says that a shot would hit.
pub fn sight_says_shoot(handle: u64) -> bool {
    SHOOT.of(handle) > 0.5
}

#[derive(Default, Serialize, Deserialize)]
pub struct Arms {
    /// The number of the weapon in hand; 0 once there is none left.
    weapon: u8,
    /// A missile is locked on, and would hit.
    ready: bool,
    pressed: bool,
    release_s: f64,
    next_burst_s: f64,
    next_missile_s: f64,
}

impl Arms {
    pub fn weapon(&self) -> Weapon {
        Weapon::from_value(self.weapon.into())
    }

    /// Takes the best weapon that is left for a target.
    pub fn choose(&mut self, now: &Sense, target: &Thing, grounded: bool, skill: &Skill) {
        let handle = now.thing.handle;
        let selected = SELECTED.of(handle);
        let range_m = target.position_ecef_m.distance(now.thing.position_ecef_m);
        let within = |weapon: Weapon, least_m: f64, share: f64| {
            let reach_m = BallisticsLink::reach_m(weapon as u32).unwrap_or(0.0);
            (least_m..share * reach_m).contains(&range_m) && now.time_s >= self.next_missile_s
        };
        let missiles = skill.missile_s.is_some() && !grounded && target.group == GROUP_AIRCRAFT;
        let suits = |weapon: &Weapon| match weapon {
            Weapon::Medium => missiles && skill.medium_range && within(*weapon, 3500.0, 0.35),
            Weapon::Short => missiles && within(*weapon, 900.0, 0.7),
            Weapon::Ground | Weapon::Bomb => grounded,
            Weapon::Gun | Weapon::None => true,
        };
        let store = |weapon: Weapon| &STORES[weapon as usize - 1];
        let best = [Weapon::Ground, Weapon::Bomb, Weapon::Medium, Weapon::Short, Weapon::Gun]
            .into_iter()
            .filter(suits)
            .find(|&weapon| store(weapon).1.of(handle) >= 1.0);
        // Selecting any weapon arms an aircraft that is not yet armed.
        let wanted = best.or((selected == 0.0).then_some(Weapon::Gun));
        if let Some(weapon) = wanted.filter(|&weapon| weapon != Weapon::from_value(selected)) {
            world::order(handle, &format!("weapon {}", store(weapon).0));
        }
        self.weapon = best.unwrap_or(Weapon::None) as u8;
        let guided = matches!(best, Some(Weapon::Short | Weapon::Medium | Weapon::Ground));
        // A player's sights follow the radar, so it is locked for them whatever the weapon.
        let mut locked = false;
        if guided || best.is_some() && now.thing.is(THING_HUMAN) {
            locked = LOCKED.of(handle) > 0.5 && TRACKED.of(handle) == target.handle as f64;
            if !locked && range_m < LOCK_M {
                world::order(handle, &format!("lock {}", target.handle));
            }
        }
        self.ready = guided
            && locked
            && self.weapon() == Weapon::from_value(selected)
            && sight_says_shoot(handle);
    }

    pub fn cease_fire(&mut self) {
        *self = Arms { pressed: self.pressed, ..Arms::default() };
    }

    pub fn lay_down(&mut self) {
        (self.weapon, self.ready) = (Weapon::None as u8, false);
    }

    pub fn fire_burst(&mut self, now: &Sense, skill: &Skill) {
        if now.time_s >= self.next_burst_s {
            self.release_s = now.time_s + skill.burst_s;
            self.next_burst_s = self.release_s + skill.pause_s;
        }
    }

    /// Ends a burst that would now be wasted.
    pub fn check_fire(&mut self, now: &Sense) {
        self.release_s = self.release_s.min(now.time_s);
    }

    pub fn drop_bomb(&mut self, now: &Sense) {
        self.release_s = now.time_s + PRESS_S;
    }

    /// Says whether a missile went.
    pub fn launch(&mut self, now: &Sense, interval_s: f64) -> bool {
        let launched = std::mem::take(&mut self.ready) && !self.pressed;
        if launched {
            (self.release_s, self.next_missile_s) = (now.time_s + PRESS_S, now.time_s + interval_s);
        }
        launched
    }

    /// Presses or releases the trigger, as the last orders have it.
    pub fn work_trigger(&mut self, handle: u64, time_s: f64) {
        self.hold_trigger(handle, time_s < self.release_s);
    }

    pub fn hold_trigger(&mut self, handle: u64, pressed: bool) {
        if std::mem::replace(&mut self.pressed, pressed) != pressed {
            TRIGGER.set(handle, pressed.into());
        }
    }
}
