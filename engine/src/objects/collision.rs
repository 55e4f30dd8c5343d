//! What follows when things meet: weapons strike and are spent, and solid things bounce.

use glam::DVec3;
use hardpoint_plugin_api::abi::object::*;
use hardpoint_plugin_api::description::{Group, Physics};

use super::grid::{Ball, Grid, REACH};
use super::handles::Place;
use super::herd::Herd;
use crate::world::{Around, Mode};
use crate::{TICK_S, World};

pub(super) const RESTITUTION: f64 = 0.2;
/// A change of velocity beyond this costs a hit point for each `HARM_MPS`.
const HARMLESS_MPS: f64 = 3.0;
const HARM_MPS: f64 = 2.0;

/// The damage that a sudden change of velocity does.
pub(super) fn impact(change_mps: f64, from: u64, at_ecef_m: DVec3) -> Option<Signal> {
    let amount = (change_mps - HARMLESS_MPS) / HARM_MPS;
    (amount > 0.0).then_some(Signal { from, amount, at_ecef_m, ..Signal::new(SIGNAL_DAMAGE) })
}

impl Herd<'_> {
    /// Finds which have struck something, met the ground or run out of time.
    fn meet(&mut self, grid: &Grid, around: Around) {
        let (description, signals) = (self.description, &mut self.signals);
        let falls =
            around.day.grounded && matches!(description.physics, Physics::Point | Physics::Rigid);
        let armed = description.group == Group::Weapons;
        for object in &mut *self.objects {
            let (ball, handle) = (Ball::of(object, description.radius_m), object.handle);
            if let Some((fraction, victim)) = armed.then(|| grid.struck(&ball)).flatten() {
                let (at_ecef_m, cause) = (ball.at_m(fraction), self.tag);
                let amount = (ball.move_m - victim.move_m).length() / TICK_S;
                let contact =
                    |from| Signal { kind: SIGNAL_CONTACT, cause, from, amount, at_ecef_m };
                object.position_ecef_m = at_ecef_m;
                signals
                    .extend([(handle, contact(victim.handle)), (victim.handle, contact(handle))]);
                if object.flags & THING_REMOTE == 0 {
                    let amount = description.damage_hp;
                    signals.push((
                        victim.handle,
                        Signal { kind: SIGNAL_DAMAGE, amount, ..contact(ball.owner) },
                    ));
                }
                signals.push((handle, Signal::new(SIGNAL_REMOVE)));
                continue;
            }
            if let Some(found) = falls.then(|| object.meet_ground(description, around)).flatten() {
                signals.extend(found.into_iter().flatten().map(|signal| (handle, signal)));
            }
            if around.day.tick.saturating_sub(object.born_tick) >= self.lifetime_ticks {
                signals.push((handle, Signal::new(SIGNAL_REMOVE)));
            }
        }
    }
}

impl World {
    /// Finds what has met another thing, the ground or its end, and queues the signals.
    pub(super) fn collide(&mut self, fastest_weapon_mps: f64) {
        let mut grid = std::mem::take(&mut self.objects.grid);
        self.gather(&mut grid.balls);
        let weapons = self.kinds().iter().filter(|kind| kind.description.group == Group::Weapons);
        let radii_m =
            weapons.filter(|kind| !kind.objects.is_empty()).map(|kind| kind.description.radius_m);
        grid.file(REACH * radii_m.fold(0.0, f64::max) + 0.5 * fastest_weapon_mps * TICK_S);

        self.for_herds(|herd, around| herd.meet(&grid, around));

        for pair in grid.pairs() {
            self.bump(pair.map(|index| &grid.balls[index]));
        }
        self.objects.grid = grid;
    }

    /// All that is solid: whatever is no weapon, effect, ruin or wreck on the ground.
    fn gather(&self, balls: &mut Vec<Ball>) {
        balls.clear();
        for rig in &self.objects.rigs {
            let fleet = self.fleet_of(rig);
            let craft = fleet.craft(rig.row);
            if !matches!(craft.mode, Mode::Wrecked | Mode::Slewing | Mode::Absent) {
                let (to_m, handle) = (craft.body.position_ecef_m, rig.handle);
                let (move_m, reach_m) =
                    (to_m - craft.body_before.position_ecef_m, REACH * fleet.model.radius_m());
                balls.push(Ball { to_m, move_m, reach_m, handle, owner: handle, team: rig.team });
            }
        }
        let is_solid = |group| !matches!(group, Group::Weapons | Group::Effects);
        for kind in self.kinds().iter().filter(|kind| is_solid(kind.description.group)) {
            let whole = kind.objects.iter().filter(|object| object.flags & THING_DESTROYED == 0);
            balls.extend(whole.map(|object| Ball::of(object, kind.description.radius_m)));
        }
    }

    /// Two solid things have touched. Momentum is kept, and each is harmed by its own change of velocity.
    fn bump(&mut self, balls: [&Ball; 2]) -> Option<()> {
        let things = [self.thing(balls[0].handle)?, self.thing(balls[1].handle)?];
        if self.pass_through(&things) {
            return None;
        }
        let fraction = balls[0].meets(balls[1])?;
        let normal = (balls[0].at_m(fraction) - balls[1].at_m(fraction)).try_normalize()?;
        let closing_mps = (things[1].velocity_ecef_mps - things[0].velocity_ecef_mps).dot(normal);
        // What has no mass is as good as fixed.
        let lightness =
            things.map(|thing| if thing.mass_kg > 0.0 { thing.mass_kg.recip() } else { 0.0 });
        let moved = things.map(|thing| self.is_free(&thing));
        // Where the impact will not part them, it counts only as they first touch.
        let parting =
            (0..2).all(|side| moved[side] || lightness[side] == 0.0) && moved.contains(&true);
        if closing_mps <= 0.0 || fraction == 0.0 && !parting {
            return None;
        }
        let at_ecef_m = balls[1].at_m(fraction) + normal * balls[1].reach_m;
        for (side, away) in [(0, normal), (1, -normal)] {
            let (thing, other) = (&things[side], &things[1 - side]);
            let both = lightness[0] + lightness[1];
            let share = if lightness[side] > 0.0 { lightness[side] / both } else { 0.0 };
            let change_mps = (1.0 + RESTITUTION) * closing_mps * share;
            let velocity_mps = match self.place_of(thing.handle)? {
                Place::Rig(rig) => &mut self.row_mut(rig).craft.body.velocity_ecef_mps,
                Place::Object { kind, row } => {
                    &mut self.objects.kinds[kind].objects[row].velocity_ecef_mps
                }
            };
            *velocity_mps += away * if moved[side] { change_mps } else { 0.0 };
            let contact = Signal {
                kind: SIGNAL_CONTACT,
                cause: 0,
                from: other.handle,
                amount: closing_mps,
                at_ecef_m,
            };
            self.send(thing.handle, contact);
            // Each computer judges the impacts on its own things.
            let blamed = if other.is(THING_REMOTE) { NOBODY } else { other.owner };
            let harm = impact(change_mps, blamed, at_ecef_m).filter(|_| !thing.is(THING_REMOTE));
            harm.into_iter().for_each(|signal| self.send(thing.handle, signal));
        }
        Some(())
    }

    /// One is immune or has made the other, or both are scenery or copies of the player's aircraft.
    fn pass_through(&self, things: &[Thing; 2]) -> bool {
        things.iter().any(|thing| self.has_grace(thing.handle))
            || things.iter().all(|thing| thing.group == GROUP_SCENERY)
            || things.iter().all(|thing| thing.handle < self.fleet.count() as u64)
            || things[0].owner == things[1].handle
            || things[1].owner == things[0].handle
    }

    /// Whether an impact changes its motion.
    fn is_free(&self, thing: &Thing) -> bool {
        let falls = |kind: usize| {
            matches!(self.kinds()[kind].description.physics, Physics::Point | Physics::Rigid)
        };
        !thing.is(THING_REMOTE)
            && !matches!(self.place_of(thing.handle), Some(Place::Object { kind, .. }) if !falls(kind))
    }
}
