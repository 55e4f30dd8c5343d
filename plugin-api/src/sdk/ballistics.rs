//! How the stock weapons fly. `objects-combat` exports this; sights and pilots import it, and so
//! follow a gun that is changed and reloaded.

use super::import::Plain;
use crate::Vec3;
use crate::abi::object::Thing;

/// What `weapons/selected` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weapon {
    /// 0: the aircraft is safe.
    None,
    /// 1.
    Gun,
    /// 2.
    Bomb,
    /// 3: the short-range missile, which flares can decoy.
    Short,
    /// 4: the medium-range missile.
    Medium,
    /// 5: the air-to-ground missile.
    Ground,
}

impl Weapon {
    /// In the order of their numbers.
    pub const ALL: [Weapon; 6] =
        [Self::None, Self::Gun, Self::Bomb, Self::Short, Self::Medium, Self::Ground];

    /// The one that a value stands for, or else none.
    pub fn from_value(value: f64) -> Self {
        Self::ALL.get(value as usize).copied().unwrap_or(Self::None)
    }

    /// Whether it is for what stands on the ground.
    pub fn is_for_ground(self) -> bool {
        matches!(self, Self::Bomb | Self::Ground)
    }
}

/// How a round fired now would fare against a target that holds its speed and its turn.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GunSolution {
    /// The unit vector along which the shooter's nose must point for a hit.
    pub aim_ecef: Vec3,
    /// Where the target would have to be now for a hit: a sight draws its pipper here.
    pub pipper_ecef_m: Vec3,
    /// The round's flight to the target; infinite if it never gets there.
    pub time_s: f64,
    /// Between the pipper and the target, as the shooter sees them.
    pub error_rad: f64,
    /// 1 if the target is in range and the error is small enough, or else 0.
    pub shoot: f64,
}

/// Where and when a bomb comes down.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Impact {
    /// On the ground.
    pub at_ecef_m: Vec3,
    /// From now; infinite if it meets no ground.
    pub time_s: f64,
}

// SAFETY: each is a C struct of numbers.
unsafe impl Plain for Thing {}
// SAFETY: as above.
unsafe impl Plain for GunSolution {}
// SAFETY: as above.
unsafe impl Plain for Impact {}

crate::interface! {
    /// The flight of rounds, bombs and missiles. Each function is pure, but for reading the ground.
    pub trait Ballistics as BallisticsLink = "combat.ballistics/1" {
        /// Where a round that the shooter fired now would be after a time.
        fn round_ecef_m(shooter: Thing, time_s: f64) -> Vec3;
        /// The lead that the shooter needs. It takes about a microsecond.
        fn gun_solution(shooter: Thing, target: Thing) -> GunSolution;
        /// Where a bomb that the shooter released now would land. It takes tens of microseconds.
        fn release_impact(shooter: Thing) -> Impact;
        /// Where a bomb that is already falling will land.
        fn bomb_impact(bomb: Thing) -> Impact;
        /// How far a `Weapon`, given by its number, reaches; for a bomb, how far its blast does.
        fn reach_m(weapon: u32) -> f64;
    }
}
