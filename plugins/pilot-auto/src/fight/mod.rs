//! Chasing and attacking: which target, which tactic, and when to break off.

mod arms;
mod defence;
mod dogfight;
mod passes;
mod skill;

pub use arms::{Arms, sight_says_shoot};
use defence::Defence;
use dogfight::Sighting;
use hardpoint_plugin_api::prelude::*;
use passes::Passes;
use serde::{Deserialize, Serialize};
pub use skill::Skill;

use crate::lookout::usual_clearance_m;
use crate::panel::Phase;
use crate::sense::Sense;
use crate::steer::{Course, Intent, Wish};

/// Between its looks at its instruments and around it, and between its searches for a better target.
const LOOK_S: f64 = 0.5;
const SEARCH_S: f64 = 6.0;
const LAPSE_CYCLE_S: f64 = 20.0;
/// It looks for a foe among the few that are near, and only then among many: a range and a count.
const SEARCHES: [(f64, usize); 2] = [(12_000.0, 16), (80_000.0, 256)];

/// What the player, or a mission, has asked of it.
pub struct Brief {
    pub skill: &'static Skill,
    /// Or `NOBODY`, to leave it the choice.
    pub target: u64,
    /// It uses its weapons.
    pub attacks: bool,
    /// It has the controls.
    pub coupled: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Fight {
    pub target: Option<u64>,
    grounded: bool,
    /// A target that a bomb or a missile is already on its way to, and until when.
    doomed: Option<(u64, f64)>,
    next_look_s: f64,
    next_search_s: f64,
    defence: Defence,
    passes: Passes,
}

impl Fight {
    /// None if there is no foe.
    pub fn fly(&mut self, now: &Sense, brief: &Brief, arms: &mut Arms) -> Option<Intent> {
        let (skill, clearance_m) = (brief.skill, usual_clearance_m(now));
        let mut target = self.target.and_then(world::thing).filter(|it| !it.is(THING_DESTROYED));
        if now.time_s >= self.next_look_s {
            // Opponents that were made together soon think at different ticks.
            self.next_look_s = now.time_s + LOOK_S * (0.8 + 0.4 * now.luck[2]);
            target = self.look(now, brief, target, arms);
        }
        self.target = target.map(|target| target.handle);
        if let Some(target) = target.filter(|_| !self.grounded) {
            self.defence.keep_clear(now, &target, 1.5);
        }
        if let Some(aim) = self.defence.evasion(now, skill) {
            arms.check_fire(now);
            return Some(Intent { wish: Wish::Aim(aim), clearance_m, phase: Phase::Evade });
        }
        let seen = Sighting::of(now, target.as_ref()?);
        let slow = seen.velocity_ned_mps.length() < 0.8 * now.stall_mps;
        if self.grounded || slow {
            let pass = self.passes.fly(now, &seen, self.grounded, arms, skill);
            if let Some(flight_s) = pass.flight_s {
                self.doomed = Some((seen.target.handle, now.time_s + flight_s + 1.0));
                self.next_search_s = now.time_s;
            }
            let strafing = matches!(pass.wish, Wish::Aim(_));
            let clearance_m = clearance_m * if strafing { 0.35 } else { 1.0 };
            return Some(Intent { wish: pass.wish, clearance_m, phase: Phase::Engage });
        }
        let cycle_s = (now.time_s + 7.3 * now.thing.handle as f64) % LAPSE_CYCLE_S;
        let wish = if brief.attacks && cycle_s < skill.lapse_s && seen.range_m < 4000.0 {
            arms.check_fire(now);
            let track_rad = now.track_rad + 0.1f64.copysign(now.bank_rad);
            Wish::Course(Course::gentle(now, track_rad, now.cruise_mps()))
        } else if brief.attacks {
            Wish::Aim(dogfight::attack(now, &seen, arms, skill))
        } else {
            Wish::Aim(dogfight::pursue(now, &seen, 500.0 * dogfight::scale(now), skill))
        };
        Some(Intent { wish, clearance_m, phase: Phase::Engage })
    }

    fn look(
        &mut self,
        now: &Sense,
        brief: &Brief,
        held: Option<Thing>,
        arms: &mut Arms,
    ) -> Option<Thing> {
        self.doomed = self.doomed.filter(|&(_, until_s)| now.time_s < until_s);
        let assigned = world::thing(brief.target)
            .filter(|it| !it.is(THING_DESTROYED) && it.handle != now.thing.handle);
        let lost = held.is_none() && self.target.is_some();
        let mut target = assigned.or(held);
        if assigned.is_none() && (lost || now.time_s >= self.next_search_s) {
            target = self.search(now, held);
            self.next_search_s = now.time_s + if target.is_some() { SEARCH_S } else { 2.0 };
        }
        let here_m = now.thing.position_ecef_m;
        for other in world::nearby(here_m, 5.0 * now.speed_mps, GROUP_AIRCRAFT, 3) {
            if other.handle != now.thing.handle && Some(other.handle) != self.target {
                self.defence.keep_clear(now, &other, 2.5);
            }
        }
        if brief.coupled {
            self.defence.watch_for_missiles(now, brief.skill);
        }
        let target = target?;
        if Some(target.handle) != self.target {
            self.passes = Passes::default();
        }
        self.grounded = target.is(THING_ON_GROUND)
            || target.group != GROUP_AIRCRAFT
                && world::site(target.position_ecef_m).height_m < 20.0 + target.radius_m;
        if brief.skill.evades && target.group == GROUP_AIRCRAFT {
            self.defence.watch_its_tail(now, &target);
        }
        if brief.attacks && brief.coupled && !self.is_doomed(&target) {
            arms.choose(now, &target, self.grounded, brief.skill);
        } else {
            arms.lay_down();
        }
        Some(target)
    }

    fn is_doomed(&self, thing: &Thing) -> bool {
        self.doomed.is_some_and(|(handle, _)| handle == thing.handle)
    }

    /// The nearest foe, counting aircraft, and the one that it has, as nearer than they are.
    fn search(&self, now: &Sense, held: Option<Thing>) -> Option<Thing> {
        let (me, groups) = (now.thing, GROUP_AIRCRAFT | GROUP_TARGETS | GROUP_SCENERY);
        // A building that belongs to nobody is left standing.
        let is_foe = |it: &Thing| {
            me.is_foe(it) && it.hit_points > 0.0 && (it.group != GROUP_SCENERY || it.team != 0)
        };
        let cost_m = |it: &Thing| {
            let flying = it.group == GROUP_AIRCRAFT && !it.is(THING_ON_GROUND);
            let weight = if flying { 1.0 } else { 3.0 }
                * if Some(it.handle) == self.target { 0.4 } else { 1.0 }
                * if self.is_doomed(it) { 100.0 } else { 1.0 };
            weight * it.position_ecef_m.distance(me.position_ecef_m)
        };
        let among = |(range_m, count): (f64, usize)| {
            let near = world::nearby(me.position_ecef_m, range_m, groups, count);
            let known = near.into_iter().chain(held).chain(world::thing(PLAYER));
            known.filter(is_foe).min_by(|a, b| cost_m(a).total_cmp(&cost_m(b)))
        };
        SEARCHES.into_iter().find_map(among)
    }
}
