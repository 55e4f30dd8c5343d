//! What meets what within a tick. Each thing is a ball swept along its last move, so nothing passes
//! through another at any speed. The solid things are filed in a hashed grid whose cells are as large
//! as the tick demands, so that each weapon looks in just one.

use glam::DVec3;

use super::object::Object;
use crate::TICK_S;

/// Two things meet within this much of the sum of their radii.
pub(super) const REACH: f64 = 0.75;
/// Of a chain of links.
const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Ball {
    /// Where the tick left it.
    pub to_m: DVec3,
    pub move_m: DVec3,
    pub reach_m: f64,
    pub handle: u64,
    pub owner: u64,
    pub team: u32,
}

#[derive(Default)]
pub(super) struct Grid {
    pub balls: Vec<Ball>,
    cells_per_m: f64,
    /// The first link of each hash.
    heads: Vec<u32>,
    /// A ball, and the next link.
    links: Vec<(u32, u32)>,
}

impl Ball {
    #[inline]
    pub fn of(object: &Object, radius_m: f64) -> Ball {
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
    pub fn meets(&self, other: &Ball) -> Option<f64> {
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

    pub fn at_m(&self, fraction: f64) -> DVec3 {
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
    pub fn file(&mut self, weapon_extent_m: f64) {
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
    pub fn struck(&self, weapon: &Ball) -> Option<(f64, &Ball)> {
        let is_fair = |ball: &&Ball| {
            ball.handle != weapon.owner && (ball.team == 0 || ball.team != weapon.team)
        };
        let balls = self.near(weapon).map(|index| &self.balls[index]).filter(is_fair);
        let met = balls.filter_map(|ball| Some((weapon.meets(ball)?, ball)));
        met.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.handle.cmp(&b.1.handle)))
    }

    /// The places of each two balls that meet, in order.
    pub fn pairs(&self) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        // Only what moves looks about it, so a crowd that stands still costs nothing however dense.
        let is_still = |index: usize| self.balls[index].move_m == DVec3::ZERO;
        for (index, ball) in self.balls.iter().enumerate().filter(|(index, _)| !is_still(*index)) {
            let others = self.near(ball).filter(|&other| other > index || is_still(other));
            let met = others.filter(|&other| ball.meets(&self.balls[other]).is_some());
            pairs.extend(met.map(|other| [index, other]));
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }
}
