//! What an aircraft can carry, and what that weighs.

use hardpoint_plugin_api::sdk::ballistics::Weapon;
use serde::{Deserialize, Serialize};

use crate::{bomb, gun, missile};

/// Stores weigh at most this share of the empty aircraft, so a small one carries fewer.
const HEAVIEST_SHARE: f64 = 0.4;

pub struct Store {
    pub weapon: Weapon,
    /// The value that counts them.
    pub value: &'static str,
    pub plural: &'static str,
    /// Of each, while it hangs on the aircraft.
    pub drag_area_m2: f64,
}

/// In the order of the weapons' numbers, less one.
#[rustfmt::skip]
pub const STORES: [Store; 5] = [
    Store { weapon: Weapon::Gun, value: "rounds", plural: "rounds", drag_area_m2: 0.0 },
    Store { weapon: Weapon::Bomb, value: "bombs", plural: "bombs", drag_area_m2: 0.056 },
    Store { weapon: Weapon::Short, value: "short", plural: "short-range missiles", drag_area_m2: 0.02 },
    Store { weapon: Weapon::Medium, value: "medium", plural: "medium-range missiles", drag_area_m2: 0.03 },
    Store { weapon: Weapon::Ground, value: "ground", plural: "air-to-ground missiles", drag_area_m2: 0.07 },
];

/// A weapon's place among [`STORES`].
pub fn place_of(weapon: Weapon) -> Option<usize> {
    (weapon as usize).checked_sub(1)
}

impl Store {
    pub fn mass_kg(&self) -> f64 {
        match self.weapon {
            Weapon::Gun => gun::ROUND_KG,
            other => missile::of(other).map_or(bomb::MASS_KG, |kind| kind.mass_kg),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Loadout {
    Gun,
    Air,
    Ground,
    All,
    None,
}

impl Loadout {
    pub const NAMES: [&str; 5] = ["gun", "air", "ground", "all", "none"];
    pub const ALL: [Loadout; 5] = [Self::Gun, Self::Air, Self::Ground, Self::All, Self::None];

    /// How many of each of [`STORES`] an aircraft of that empty mass takes.
    pub fn counts(self, empty_kg: f64) -> [f64; 5] {
        let wanted: [f64; 5] = match self {
            Loadout::Gun => [511.0, 0.0, 0.0, 0.0, 0.0],
            Loadout::Air => [511.0, 0.0, 4.0, 2.0, 0.0],
            Loadout::Ground => [511.0, 6.0, 0.0, 0.0, 4.0],
            Loadout::All => [511.0, 6.0, 2.0, 2.0, 2.0],
            Loadout::None => [0.0; 5],
        };
        let (mut counts, mut room_kg) = ([0.0; 5], HEAVIEST_SHARE * empty_kg);
        // The gun is filled first. Then the others go on in turn, so that there are some of each.
        let rounds = std::iter::repeat_n(Weapon::Gun, wanted[0] as usize);
        let turns = [Weapon::Short, Weapon::Medium, Weapon::Bomb, Weapon::Ground].repeat(6);
        for index in rounds.chain(turns).filter_map(place_of) {
            let each_kg = STORES[index].mass_kg();
            if counts[index] < wanted[index] && each_kg <= room_kg {
                (counts[index], room_kg) = (counts[index] + 1.0, room_kg - each_kg);
            }
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_aircraft_is_loaded_beyond_its_share_and_a_fighter_takes_everything() {
        for (loadout, power) in
            Loadout::ALL.into_iter().flat_map(|it| (0..40).map(move |n| (it, n)))
        {
            let empty_kg = 0.1 * 1.4f64.powi(power);
            let counts = loadout.counts(empty_kg);
            let mass_kg: f64 = STORES.iter().zip(counts).map(|(it, n)| it.mass_kg() * n).sum();
            assert!(mass_kg <= HEAVIEST_SHARE * empty_kg + 1e-9, "{empty_kg} kg: {counts:?}");
        }
        assert_eq!(Loadout::All.counts(7_000.0), [511.0, 6.0, 2.0, 2.0, 2.0]);
    }
}
