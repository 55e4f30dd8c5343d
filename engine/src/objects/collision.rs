//! What meets what within a tick. Each thing is a ball swept along its last move, so nothing passes
//! through another at any speed. The solid things are filed in a hashed grid whose cells are as large
//! as the tick demands, so that each weapon looks in just one.

use glam::DVec3;
use hardpoint_plugin_api::abi::object::*;
use hardpoint_plugin_api::description::{Group, Physics};

use super::handles::Place;
use super::herd::Herd;
use super::object::Object;
use crate::world::{Around, Mode};
use crate::{TICK_S, World};

/// Two things meet within this much of the sum of their radii.
pub(super) const REACH: f64 = 0.75;
pub(super) const RESTITUTION: f64 = 0.2;
/// A change of velocity beyond this costs a hit point for each `HARM_MPS`.
const HARMLESS_MPS: f64 = 3.0;
const HARM_MPS: f64 = 2.0;
const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Ball {
    /// Where the tick left it.
    to_m: DVec3,
    move_m: DVec3,
    reach_m: f64,
    handle: u64,
    owner: u64,
    team: u32,
}

#[derive(Default)]
pub(super) struct Grid {
    balls: Vec<Ball>,
    cells_per_m: f64,
    /// The first link of each hash.
    heads: Vec<u32>,
    /// A ball, and the next link.
    links: Vec<(u32, u32)>,
}

impl Ball {
    #[inline]
    fn of(object: &Object, radius_m: f64) -> Ball {
        let Object { position_ecef_m, velocity_ecef_mps, handle, owner, team, .. } = *object;
        Ball {
            to_m: position_ecef_m,
            move_m: velocity_ecef_mps * TICK_S,
            reach_m: REACH * radius_m,
            handle,
            owner,
            team,
        }
    }

    #[inline]
    fn middle_m(&self) -> DVec3 {
        self.to_m - 0.5 * self.move_m
    }

    fn extent_m(&self) -> f64 {
        self.reach_m + 0.5 * self.move_m.length()
    }

    /// The part of the tick after which the two first touch: 0 if they did at its start.
    #[inline]
    fn meets(&self, other: &Ball) -> Option<f64> {
        let closing_m = self.move_m - other.move_m;
        let apart_m = self.to_m - other.to_m - closing_m;
        let reach2_m2 = (self.reach_m + other.reach_m).powi(2);
        if apart_m.length_squared() <= reach2_m2 {
            return Some(0.0);
        }
        // From the closest approach, which keeps its precision however long the move is.
        let nearest = -apart_m.dot(closing_m) / closing_m.length_squared();
        let within2_m2 = reach2_m2 - (apart_m + closing_m * nearest).length_squared();
        let fraction = nearest - (within2_m2 / closing_m.length_squared()).sqrt();
        (0.0..=1.0).contains(&fraction).then_some(fraction)
    }

    fn at_m(&self, fraction: f64) -> DVec3 {
        self.to_m - self.move_m * (1.0 - fraction)
    }
}

impl Grid {
    #[inline]
    fn cell(&self, at_m: DVec3) -> [i64; 3] {
        // The offset makes truncation round down.
        (at_m * self.cells_per_m + 1e9).to_array().map(|place| place as i64)
    }

    #[inline]
    fn hash(&self, [x, y, z]: [i64; 3]) -> usize {
        let mixed = (x ^ y << 21 ^ z << 42) as u64;
        (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.heads.len().trailing_zeros()))
            as usize
    }

    /// Files each ball in every cell from which one that extends so far could meet it: 8 at most.
    fn file(&mut self, weapon_extent_m: f64) {
        let largest_m = self.balls.iter().map(Ball::extent_m).fold(1.0, f64::max);
        let margin_m = largest_m.max(weapon_extent_m);
        self.cells_per_m = (4.0 * (largest_m + margin_m)).recip();
        self.heads.clear();
        self.heads.resize((32 * self.balls.len()).next_power_of_two().max(2), END);
        self.links.clear();
        for index in 0..self.balls.len() {
            let (middle_m, extent_m) =
                (self.balls[index].middle_m(), self.balls[index].extent_m() + margin_m);
            let (low, high) = (self.cell(middle_m - extent_m), self.cell(middle_m + extent_m));
            for x in low[0]..=high[0] {
                for y in low[1]..=high[1] {
                    for z in low[2]..=high[2] {
                        let hash = self.hash([x, y, z]);
                        let next =
                            std::mem::replace(&mut self.heads[hash], self.links.len() as u32);
                        self.links.push((index as u32, next));
                    }
                }
            }
        }
    }

    /// The balls that this one might meet, some perhaps twice.
    #[inline]
    fn near(&self, ball: &Ball) -> impl Iterator<Item = usize> {
        let link = |at: u32| self.links.get(at as usize);
        let first = link(self.heads[self.hash(self.cell(ball.middle_m()))]);
        std::iter::successors(first, move |(_, next)| link(*next)).map(|(index, _)| *index as usize)
    }

    /// What a weapon meets first, and when.
    #[inline]
    fn struck(&self, weapon: &Ball) -> Option<(f64, &Ball)> {
        let is_fair = |ball: &&Ball| {
            ball.handle != weapon.owner && (ball.team == 0 || ball.team != weapon.team)
        };
        let balls = self.near(weapon).map(|index| &self.balls[index]).filter(is_fair);
        let met = balls.filter_map(|ball| Some((weapon.meets(ball)?, ball)));
        met.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.handle.cmp(&b.1.handle)))
    }
}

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

        let mut pairs = Vec::new();
        // Only what moves looks about it, so a crowd that stands still costs nothing however dense.
        let is_still = |index: usize| grid.balls[index].move_m == DVec3::ZERO;
        for (index, ball) in grid.balls.iter().enumerate().filter(|(index, _)| !is_still(*index)) {
            let others = grid.near(ball).filter(|&other| other > index || is_still(other));
            pairs.extend(
                others
                    .filter(|&other| ball.meets(&grid.balls[other]).is_some())
                    .map(|other| (index, other)),
            );
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
            .into_iter()
            .for_each(|(one, other)| _ = self.bump([one, other].map(|index| &grid.balls[index])));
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
        for kind in self
            .kinds()
            .iter()
            .filter(|it| !matches!(it.description.group, Group::Weapons | Group::Effects))
        {
            let whole = kind.objects.iter().filter(|object| object.flags & THING_DESTROYED == 0);
            balls.extend(whole.map(|object| Ball::of(object, kind.description.radius_m)));
        }
    }

    /// Two solid things have touched. Momentum is kept, and each is harmed by its own change of velocity.
    fn bump(&mut self, balls: [&Ball; 2]) -> Option<()> {
        let things = [self.thing(balls[0].handle)?, self.thing(balls[1].handle)?];
        let is_immune = |thing: &Thing| {
            self.craft(thing.handle).is_some_and(|(_, craft)| craft.grace_ticks > 0)
        };
        if things.iter().any(is_immune)
            || things.iter().all(|thing| thing.group == GROUP_SCENERY)
            || things.iter().all(|thing| thing.handle < self.fleet.count() as u64)
            || things[0].owner == things[1].handle
            || things[1].owner == things[0].handle
        {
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
            let share = if lightness[side] > 0.0 {
                lightness[side] / (lightness[0] + lightness[1])
            } else {
                0.0
            };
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

    /// Whether an impact changes its motion.
    fn is_free(&self, thing: &Thing) -> bool {
        let falls = |kind: usize| {
            matches!(self.kinds()[kind].description.physics, Physics::Point | Physics::Rigid)
        };
        !thing.is(THING_REMOTE)
            && !matches!(self.place_of(thing.handle), Some(Place::Object { kind, .. }) if !falls(kind))
    }
}
