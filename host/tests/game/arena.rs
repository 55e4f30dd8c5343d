//! A world in this process that runs real plugins, in which tests set up fights and missions.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use glam::DVec3;
use hardpoint_engine::objects::{Deed, DeedKind, Effect};
use hardpoint_engine::{Catalog, Engine, Start, Supply, ValueId, World, as_path, ticks};
use hardpoint_plugin_api::prelude::*;
use hardpoint_scenery::{DEFAULT_SEED, Scenario, Scenery};

use crate::common::catalog;

/// An aircraft and the plugins about it, which take longer to find than a world takes to start.
pub struct Hangar {
    /// An id or a path.
    pub aircraft: String,
    catalog: Rc<Catalog>,
}

impl Hangar {
    pub fn of(aircraft: &str) -> Hangar {
        Hangar::with(aircraft, catalog(as_path(aircraft).as_slice()))
    }

    pub fn with(aircraft: &str, catalog: Catalog) -> Hangar {
        Supply::of(&catalog).link();
        Hangar { aircraft: aircraft.into(), catalog: catalog.into() }
    }

    pub fn start(&self, start: &Start) -> Arena {
        static SCENERY: LazyLock<Arc<Scenery>> =
            LazyLock::new(|| Arc::new(Scenery::generated(DEFAULT_SEED)));
        let catalog = self.catalog.clone();
        start.vet(&catalog, &SCENERY, &self.aircraft).unwrap();
        let model = catalog.model(&self.aircraft).unwrap();
        let world = World::start(model, SCENERY.clone(), start).unwrap();
        let mut arena = Arena { world, catalog, deeds: Vec::new(), events: Vec::new() };
        arena.supply();
        arena
    }
}

pub struct Arena {
    pub world: World,
    pub catalog: Rc<Catalog>,
    /// All that has become of anything so far.
    pub deeds: Vec<Deed>,
    /// All so far, as `kind: detail`.
    pub events: Vec<String>,
}

impl Arena {
    pub fn new(aircraft: &str, scenario: Scenario, sets: &[(&str, f64)]) -> Arena {
        Hangar::of(aircraft).start(&Start::of(scenario, sets))
    }

    /// In the aircraft that its scenario file asks for.
    pub fn of(start: &Start) -> Arena {
        Hangar::of(start.aircraft().unwrap_or(Engine::DEFAULT_AIRCRAFT)).start(start)
    }

    /// Heading north, clear of every mountain, in an aircraft that holds its course by itself.
    pub fn aloft() -> Arena {
        let sets = [("position/altitude-m", 6000.0), ("attitude/heading-deg", 0.0)];
        Arena::new("dart", Scenario::FreeFlight, &sets)
    }

    fn supply(&mut self) {
        self.world.supply(&Supply::of(&self.catalog)).unwrap();
    }

    /// A vector in north, east and down at the player's place, in the Earth's axes.
    pub fn to_ecef(&self, ned: impl Into<DVec3>) -> DVec3 {
        self.world.site(self.position_ecef_m(PLAYER)).unwrap().to_ecef(ned.into())
    }

    /// A place and a velocity in north, east and down, from the player's place.
    pub fn placing(&self, ned_m: impl Into<DVec3>, ned_mps: impl Into<DVec3>) -> Placing {
        Placing::at(self.position_ecef_m(PLAYER) + self.to_ecef(ned_m))
            .moving(self.to_ecef(ned_mps))
    }

    pub fn spawn(&mut self, id: &str, placing: Placing) -> u64 {
        let handle = self.world.spawn(id, placing);
        self.supply();
        handle
    }

    pub fn put(&mut self, id: &str, ned_m: impl Into<DVec3>) -> u64 {
        self.spawn(id, self.placing(ned_m, DVec3::ZERO))
    }

    pub fn thing(&self, handle: u64) -> Thing {
        self.world.thing(handle).unwrap()
    }

    pub fn position_ecef_m(&self, handle: u64) -> DVec3 {
        self.thing(handle).position_ecef_m
    }

    pub fn height_m(&self, at_ecef_m: DVec3) -> f64 {
        self.world.site(at_ecef_m).unwrap().height_m
    }

    /// Whether it is still there, and whole.
    pub fn lives(&self, handle: u64) -> bool {
        self.world.thing(handle).is_some_and(|thing| !thing.is(THING_DESTROYED))
    }

    /// One of the player's.
    pub fn value(&self, name: &str) -> f64 {
        self.value_of(PLAYER, name)
    }

    pub fn value_of(&self, handle: u64, name: &str) -> f64 {
        self.world.get_of(ValueId::named(name), handle).unwrap()
    }

    pub fn change(&mut self, effect: Effect) {
        self.world.change(effect).unwrap();
    }

    pub fn set(&mut self, handle: u64, name: &str, value: f64) {
        self.change(Effect::Set(handle, ValueId::named(name), value));
    }

    /// Commands that are separated by `; `.
    pub fn order(&mut self, handle: u64, lines: &str) {
        lines.split("; ").for_each(|line| self.change(Effect::Order(handle, line.into())));
    }

    pub fn signal(&mut self, handle: u64, kind: u32) {
        self.change(Effect::signal(handle, Signal::new(kind)));
    }

    pub fn harm(&mut self, handle: u64, amount: f64) {
        self.change(Effect::signal(handle, Signal { amount, ..Signal::new(SIGNAL_DAMAGE) }));
    }

    pub fn run(&mut self, seconds: f64) {
        for _ in 0..ticks(seconds) {
            self.world.tick().unwrap();
            if self.world.is_wanting() {
                self.supply();
            }
            self.deeds.extend_from_slice(self.world.deeds());
        }
        let happenings = self.world.take_happenings().into_iter();
        self.events.extend(happenings.map(|(kind, detail)| format!("{kind}: {detail}")));
    }

    /// Flies until `is_done`, which is asked ten times a second, says so. Says whether it did in time.
    pub fn until(&mut self, most_s: f64, mut is_done: impl FnMut(&Arena) -> bool) -> bool {
        (0..(10.0 * most_s) as u64).any(|_| {
            self.run(0.1);
            is_done(self)
        })
    }

    /// Holds an aircraft's trigger down for a while, and lets it go.
    pub fn fire(&mut self, handle: u64, seconds: f64) {
        for (trigger, seconds) in [(1.0, seconds), (0.0, 0.05)] {
            self.set(handle, "controls/trigger", trigger);
            self.run(seconds);
        }
    }

    /// Whether an event has begun so.
    pub fn said(&self, start: &str) -> bool {
        self.events.iter().any(|event| event.starts_with(start))
    }

    /// Those of a kind that have befallen a thing.
    pub fn deeds_of(&self, handle: u64, kind: DeedKind) -> impl Iterator<Item = &Deed> {
        self.deeds.iter().filter(move |deed| deed.kind == kind && deed.thing.handle == handle)
    }

    /// Each of that type as it was made.
    pub fn made(&self, id: &str) -> Vec<Thing> {
        let is_it = |deed: &&Deed| deed.kind == DeedKind::Spawned && deed.thing.kind == tag(id);
        self.deeds.iter().filter(is_it).map(|deed| deed.thing).collect()
    }

    /// The hit points that a thing has lost to a type.
    pub fn harm_done(&self, handle: u64, id: &str) -> f64 {
        let hits = self.deeds_of(handle, DeedKind::Hit).filter(|it| it.signal.cause == tag(id));
        hits.map(|it| it.signal.amount).sum()
    }
}
