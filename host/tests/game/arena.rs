//! A world in this process with the stock plugins in it, in which tests set up fights.

use std::sync::Arc;

use glam::DVec3;
use hardpoint_engine::objects::{Deed, DeedKind, Effect};
use hardpoint_engine::{Catalog, Start, Supply, TICK_S, ValueId, World};
use hardpoint_plugin_api::prelude::*;
use hardpoint_scenery::{DEFAULT_SEED, Scenario, Scenery};

use crate::common::catalog;

pub struct Arena {
    pub world: World,
    catalog: Catalog,
    /// All that has become of anything so far.
    pub deeds: Vec<Deed>,
}

impl Arena {
    pub fn new(aircraft: &str, scenario: Scenario, sets: &[(&str, f64)]) -> Arena {
        let (catalog, scenery) = (catalog(&[]), Arc::new(Scenery::generated(DEFAULT_SEED)));
        let model = catalog.model(aircraft).unwrap();
        let mut world = World::start(model, scenery, &Start::of(scenario, sets)).unwrap();
        world.supply(&Supply::of(&catalog)).unwrap();
        Arena { world, catalog, deeds: Vec::new() }
    }

    /// Heading north, clear of every mountain, in an aircraft that holds its course by itself.
    pub fn aloft() -> Arena {
        let sets = [("position/altitude-m", 6000.0), ("attitude/heading-deg", 0.0)];
        Arena::new("dart", Scenario::FreeFlight, &sets)
    }

    /// A place and a velocity in north, east and down, from the player's place.
    pub fn placing(&self, ned_m: [f64; 3], ned_mps: [f64; 3]) -> Placing {
        let here_m = self.thing(PLAYER).position_ecef_m;
        let site = self.world.site(here_m).unwrap();
        Placing::at(here_m + site.to_ecef(ned_m.into())).moving(site.to_ecef(ned_mps.into()))
    }

    pub fn spawn(&mut self, id: &str, placing: Placing) -> u64 {
        let handle = self.world.spawn(id, placing);
        self.world.supply(&Supply::of(&self.catalog)).unwrap();
        handle
    }

    pub fn put(&mut self, id: &str, ned_m: [f64; 3]) -> u64 {
        self.spawn(id, self.placing(ned_m, [0.0; 3]))
    }

    pub fn thing(&self, handle: u64) -> Thing {
        self.world.thing(handle).unwrap()
    }

    pub fn height_m(&self, at_ecef_m: DVec3) -> f64 {
        self.world.site(at_ecef_m).unwrap().height_m
    }

    pub fn value(&self, handle: u64, name: &str) -> f64 {
        self.world.get_of(ValueId::named(name), handle).unwrap()
    }

    pub fn set(&mut self, handle: u64, name: &str, value: f64) {
        self.world.change(Effect::Set(handle, ValueId::named(name), value)).unwrap();
    }

    /// Commands that are separated by `; `.
    pub fn order(&mut self, handle: u64, lines: &str) {
        for line in lines.split("; ") {
            self.world.change(Effect::Order(handle, line.into())).unwrap();
        }
    }

    pub fn harm(&mut self, handle: u64, amount: f64) {
        let damage = Signal { amount, ..Signal::new(SIGNAL_DAMAGE) };
        self.world.change(Effect::signal(handle, damage)).unwrap();
    }

    pub fn run(&mut self, seconds: f64) {
        for _ in 0..(seconds / TICK_S).round() as u64 {
            self.world.tick().unwrap();
            self.deeds.extend_from_slice(self.world.deeds());
        }
    }

    /// Holds an aircraft's trigger down for a while, and lets it go.
    pub fn fire(&mut self, handle: u64, seconds: f64) {
        for (trigger, seconds) in [(1.0, seconds), (0.0, 0.05)] {
            self.set(handle, "controls/trigger", trigger);
            self.run(seconds);
        }
    }

    /// Each of that type as it was made.
    pub fn made(&self, id: &str) -> Vec<Thing> {
        let is_it = |deed: &&Deed| deed.kind == DeedKind::Spawned && deed.thing.kind == tag(id);
        self.deeds.iter().filter(is_it).map(|deed| deed.thing).collect()
    }

    /// The hit points that a thing has lost to a type.
    pub fn harm_done(&self, handle: u64, id: &str) -> f64 {
        let hits =
            self.deeds.iter().filter(|it| it.kind == DeedKind::Hit && it.thing.handle == handle);
        hits.filter(|it| it.signal.cause == tag(id)).map(|it| it.signal.amount).sum()
    }
}
