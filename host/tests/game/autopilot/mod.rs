//! The stock pilot, in worlds of this process that run the real plugins.
//!
//! `HARDPOINT_FULL=1` flies 100 seeds and whole hours, and `--nocapture` prints the figures.

mod airfield;
mod cruise;
mod fighting;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use glam::DVec3;
use hardpoint_engine::objects::Effect;
use hardpoint_engine::{Catalog, Start, Supply, TICKS_PER_S, ValueId, World, as_path};
use hardpoint_plugin_api::prelude::*;
use hardpoint_scenery::{DEFAULT_SEED, Scenario, Scenery};

use crate::common::catalog;

const BALLISTICS: &str = "combat.ballistics/1";
const POWERED: [&str; 5] = ["dart", "trainer", "fighter", "f16", "navion"];

/// The first in a full run, and otherwise the second.
fn full_or<T>(full: T, quick: T) -> T {
    if std::env::var_os("HARDPOINT_FULL").is_some() { full } else { quick }
}

/// An aircraft, by its id or its path, and the plugins that fly it.
struct Hangar {
    aircraft: String,
    catalog: Catalog,
}

impl Hangar {
    fn of(aircraft: &str) -> Self {
        let named: Vec<PathBuf> = as_path(aircraft).into_iter().collect();
        let catalog = catalog(&named);
        // With no engine to link them, the pilot would find no ballistics to aim by.
        let offer = catalog.shown(BALLISTICS).next().unwrap();
        catalog.load(offer).unwrap().library.patch_importers(BALLISTICS, &offer.listing.id);
        Hangar { aircraft: aircraft.into(), catalog }
    }

    fn fly(&self, scenario: Scenario, sets: &[(&str, f64)], seed: u64) -> Sortie<'_> {
        static SCENERY: LazyLock<Arc<Scenery>> =
            LazyLock::new(|| Arc::new(Scenery::generated(DEFAULT_SEED)));
        // A world knows the pilot's values only once it is awake.
        let (later, first): (Vec<_>, Vec<_>) =
            sets.iter().partition(|set| set.0.starts_with("autopilot/"));
        let (model, start) =
            (self.catalog.model(&self.aircraft).unwrap(), Start::of(scenario, &first));
        let mut world = World::start(model, SCENERY.clone(), &Start { seed, ..start }).unwrap();
        world.supply(&Supply::of(&self.catalog)).unwrap();
        let mut sortie = Sortie { world, catalog: &self.catalog, events: Vec::new() };
        later.into_iter().for_each(|(name, value)| sortie.set(PLAYER, name, value));
        sortie
    }
}

struct Sortie<'a> {
    world: World,
    catalog: &'a Catalog,
    /// As `kind: detail`.
    events: Vec<String>,
}

impl Sortie<'_> {
    fn order(&mut self, handle: u64, line: &str) {
        self.world.change(Effect::Order(handle, line.into())).unwrap();
    }

    fn set(&mut self, handle: u64, name: &str, value: f64) {
        self.world.change(Effect::Set(handle, ValueId::named(name), value)).unwrap();
    }

    fn value(&self, name: &str) -> f64 {
        self.value_of(PLAYER, name)
    }

    fn value_of(&self, handle: u64, name: &str) -> f64 {
        self.world.get_of(ValueId::named(name), handle).unwrap()
    }

    /// Whether it is still there, and whole.
    fn lives(&self, handle: u64) -> bool {
        self.world.thing(handle).is_some_and(|thing| !thing.is(THING_DESTROYED))
    }

    /// So far north and east of home's runway, at an altitude, and moving toward a heading.
    fn placing(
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

    fn spawn(&mut self, id: &str, team: u32, placing: Placing) -> u64 {
        let handle = self.world.spawn(id, Placing { team, ..placing });
        self.world.supply(&Supply::of(self.catalog)).unwrap();
        handle
    }

    fn position_ecef_m(&self, handle: u64) -> DVec3 {
        self.world.thing(handle).unwrap().position_ecef_m
    }

    /// Flies until `done`, which is asked ten times a second, says so. Says whether it did in time.
    fn until(&mut self, seconds: f64, mut done: impl FnMut(&Self) -> bool) -> bool {
        for _ in 0..(10.0 * seconds) as u64 {
            (0..TICKS_PER_S / 10).for_each(|_| self.world.tick().unwrap());
            let happenings = self.world.take_happenings().into_iter();
            self.events.extend(happenings.map(|(kind, detail)| format!("{kind}: {detail}")));
            if done(self) {
                return true;
            }
        }
        false
    }

    fn run(&mut self, seconds: f64) {
        self.until(seconds, |_| false);
    }

    fn said(&self, start: &str) -> bool {
        self.events.iter().any(|event| event.starts_with(start))
    }
}
