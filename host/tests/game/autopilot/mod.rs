//! The stock pilot, in worlds of this process that run the real plugins.
//!
//! `HARDPOINT_FULL=1` flies 100 seeds and whole hours, and `--nocapture` prints the figures.

mod airfield;
mod cruise;
mod fighting;

use glam::DVec3;
use hardpoint_engine::Start;
use hardpoint_engine::objects::Effect;
use hardpoint_plugin_api::prelude::*;
use hardpoint_scenery::Scenario;

use crate::arena::{Arena, Hangar};

const POWERED: [&str; 5] = ["dart", "trainer", "fighter", "f16", "navion"];

/// The first in a full run, and otherwise the second.
fn full_or<T>(full: T, quick: T) -> T {
    if std::env::var_os("HARDPOINT_FULL").is_some() { full } else { quick }
}

impl Hangar {
    fn fly(&self, scenario: Scenario, sets: &[(&str, f64)], seed: u64) -> Arena {
        // A world knows the pilot's values only once it is awake.
        let (later, first): (Vec<_>, Vec<_>) =
            sets.iter().partition(|set| set.0.starts_with("autopilot/"));
        let mut arena = self.start(&Start { seed, ..Start::of(scenario, &first) });
        later.into_iter().for_each(|(name, value)| arena.set(PLAYER, name, value));
        arena
    }
}

impl Arena {
    /// So far north and east of home's runway, at an altitude, and moving toward a heading.
    fn near_home(
        &self,
        north_east_km: [f64; 2],
        altitude_m: f64,
        heading_rad: f64,
        speed_mps: f64,
    ) -> Placing {
        let home_m = self.world.scenery().home().runways[0].glide_path_ecef_m;
        let offset_m = (Point::from(north_east_km) * 1e3).extend(0.0);
        let at_m = home_m + self.world.site(home_m).unwrap().to_ecef(offset_m);
        let site = self.world.site(at_m).unwrap();
        let velocity_ned_mps = (Point::from_angle(heading_rad) * speed_mps).extend(0.0);
        Placing::at(at_m + site.down_ecef * (site.altitude_m - altitude_m))
            .moving(site.to_ecef(velocity_ned_mps))
    }

    fn enlist(&mut self, id: &str, team: u32, placing: Placing) -> u64 {
        self.spawn(id, Placing { team, ..placing })
    }
}
