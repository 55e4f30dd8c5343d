//! The stock missions, won and lost, and the director's rules.

use std::sync::Arc;

use hardpoint_engine::mission::{Outcome, Run};
use hardpoint_engine::objects::Effect;
use hardpoint_engine::{Catalog, Engine, Start, Supply, TICKS_PER_S, World};
use hardpoint_plugin_api::abi::object::{PLAYER, SIGNAL_DESTROYED, Signal};
use hardpoint_scenery::{DEFAULT_SEED, Mission, Scenery};

use crate::common::catalog;

/// A mission in this process, with the stock plugins.
struct Sortie {
    world: World,
    catalog: Catalog,
    /// As `kind: detail`.
    events: Vec<String>,
}

impl Sortie {
    fn of(start: &Start) -> Sortie {
        let (catalog, scenery) = (catalog(&[]), Arc::new(Scenery::generated(DEFAULT_SEED)));
        let aircraft = start.aircraft().unwrap_or(Engine::DEFAULT_AIRCRAFT);
        Supply::of(&catalog).link();
        start.vet(&catalog, &scenery, aircraft).unwrap();
        let mut world = World::start(catalog.model(aircraft).unwrap(), scenery, start).unwrap();
        world.supply(&Supply::of(&catalog)).unwrap();
        Sortie { world, catalog, events: Vec::new() }
    }

    fn stock(name: &str) -> Sortie {
        Sortie::of(&Start::named(name).unwrap())
    }

    fn written(body: &str) -> Sortie {
        Sortie::of(&start(body))
    }

    fn run(&self) -> &Run {
        self.world.director().run().unwrap()
    }

    /// Says whether it came about in time.
    fn fly_until(&mut self, most_s: u64, is_done: impl Fn(&Sortie) -> bool) -> bool {
        (0..most_s * TICKS_PER_S).any(|_| {
            self.world.tick().unwrap();
            if self.world.is_wanting() {
                self.world.supply(&Supply::of(&self.catalog)).unwrap();
            }
            let happenings = self.world.take_happenings().into_iter();
            self.events.extend(happenings.map(|(kind, detail)| format!("{kind}: {detail}")));
            is_done(self)
        })
    }

    fn fly(&mut self, seconds: u64) {
        self.fly_until(seconds, |_| false);
    }

    fn saw(&self, event: &str) -> bool {
        self.events.iter().any(|seen| seen.starts_with(event))
    }

    #[track_caller]
    fn wait_for(&mut self, event: &str) {
        assert!(self.fly_until(300, |sortie| sortie.saw(event)), "{:#?}", self.events);
    }

    #[track_caller]
    fn ends(&mut self, won: bool) -> String {
        self.fly_until(1201, |sortie| sortie.run().outcome.is_some());
        let outcome = self.run().outcome.clone().filter(|outcome| outcome.won == won);
        let Outcome { why, .. } = outcome.unwrap_or_else(|| panic!("{:#?}", self.events));
        assert_eq!(self.world.value(if won { "mission/won" } else { "mission/lost" }), 1.0);
        why
    }

    fn named(&self, name: &str) -> Vec<u64> {
        let aircraft = self.world.aircraft().map(|(_, craft)| craft.number);
        let all = aircraft.chain(self.world.objects().map(|(_, object)| object.handle));
        let is_whole = |handle| self.world.thing(handle).is_some_and(|thing| thing.health > 0.0);
        let is_named = |handle| self.world.name_of(handle).is_some_and(|it| it.starts_with(name));
        all.filter(|&handle| is_named(handle) && is_whole(handle)).collect()
    }

    /// As if the player had done it.
    fn destroy(&mut self, name: &str) {
        for handle in self.named(name) {
            let signal = Signal { from: PLAYER, ..Signal::new(SIGNAL_DESTROYED) };
            self.world.change(Effect::signal(handle, signal)).unwrap();
        }
    }
}

fn start(body: &str) -> Start {
    let mission = Mission::parse("test.toml", &format!("version = 1\n{body}")).unwrap();
    Start::default().with_mission(mission)
}

#[test]
fn the_autopilot_wins_each_combat_mission() {
    for name in ["targets", "dogfight", "strike"] {
        let attack = |seed| {
            let mut sortie = Sortie::of(&Start { seed, ..Start::named(name).unwrap() });
            sortie.world.command("autopilot attack").unwrap();
            sortie.fly_until(1201, |it| it.run().outcome.is_some());
            sortie.world
        };
        // A fair fight can be lost.
        let won = (1..=3).map(attack).find(|world| world.value("mission/won") == 1.0).expect(name);
        assert!(won.value("mission/kills") >= 3.0 && won.value("mission/score") > 1000.0, "{name}");
    }
}

#[test]
fn each_stock_mission_is_lost_with_its_last_aircraft() {
    for (name, lives) in
        [("lesson", 1), ("approach", 1), ("targets", 1), ("dogfight", 3), ("strike", 2)]
    {
        let mut sortie = Sortie::stock(name);
        for _ in 1..lives {
            sortie.world.change(Effect::signal(PLAYER, Signal::new(SIGNAL_DESTROYED))).unwrap();
            sortie.events.clear();
            sortie.wait_for("respawned");
            sortie.fly(1);
            assert!(sortie.world.value("weapons/rounds") > 0.0, "{name}: it is armed again");
        }
        assert!(sortie.run().outcome.is_none());
        sortie.world.command("eject").unwrap();
        assert!(sortie.ends(false).starts_with("you lost your"));
        assert_eq!(sortie.world.value("mission/losses"), f64::from(lives));
    }
}

#[test]
fn an_approach_is_scored_by_its_touchdown() {
    let mut sortie = Sortie::stock("approach");
    sortie.world.command("autopilot land").unwrap();
    sortie.ends(true);
    let lines = sortie.run().debrief();
    assert!(lines[0].what.starts_with("Touched down at") && lines.len() == 3, "{lines:?}");
    assert!((600.0..=1000.0).contains(&sortie.run().score()), "{lines:?}");
}

#[test]
fn a_short_landing_counts_only_if_it_rolls_on_to_the_runway() {
    let land = |brakes| {
        let short = "[player]\nstart = 'approach'\nat = { north = '-1610 m', height = '4 m' }
            [[objective]]\ntext = 'Land'\nland = true\npoints = 100";
        let mut sortie = Sortie::written(short);
        sortie.world.set_value("controls/throttle", 0.0).unwrap();
        sortie.wait_for("landed");
        sortie.world.set_value("controls/brakes", brakes).unwrap();
        sortie.fly(8);
        sortie.world.set_value("controls/brakes", 1.0).unwrap();
        sortie
    };
    let mut rolled = land(0.0);
    rolled.ends(true);
    assert!(rolled.run().debrief()[1].what.starts_with("Short") && rolled.run().score() <= 40.0);
    assert_eq!(land(1.0).ends(false), "you landed off the runway");
}

#[test]
fn the_lesson_leads_from_the_runway_back_to_it() {
    let mut sortie = Sortie::stock("lesson");
    sortie.fly(2);
    assert!(!sortie.saw("objective-met"), "it waits for the pupil");
    sortie.world.command("autopilot take-off").unwrap();
    sortie.wait_for("objective-met: Climb");
    sortie.world.command("autopilot hold").unwrap();
    sortie.world.set_value("autopilot/heading-deg", 300.0).unwrap();
    sortie.wait_for("objective-met: Level");
    sortie.fly(1);
    sortie.world.command("autopilot land").unwrap();
    sortie.ends(true);
    assert!(sortie.run().time_s() < 300.0 && sortie.run().score() > 900.0, "{:#?}", sortie.events);
}

#[test]
fn the_demo_takes_off_and_shoots_something_down() {
    let mut sortie = Sortie::stock("demo");
    sortie.wait_for("took-off");
    assert!(sortie.fly_until(300, |it| it.world.value("mission/kills") > 0.0));
    assert!(sortie.run().outcome.is_none());
}

const WAVES: &str = "
[[place]]
type = 'truck'
name = 'First'
count = 2
interval = '1 s'
spacing = '50 m'
replacements = 1
replace_after = '2 s'
points = 10
[[place]]
type = 'car'
name = 'Second'
after = 'first'
delay = '2 s'
at = { north = '500 m' }
message = 'Here it comes'
[[objective]]
text = 'Stop them'
destroy = 'Second'
points = 5
";

#[test]
fn a_wave_waits_for_the_last_replacement_of_the_one_before() {
    let mut sortie = Sortie::written(WAVES);
    assert_eq!(sortie.named("First").len(), 1);
    sortie.fly(2);
    sortie.destroy("First");
    sortie.fly(5);
    assert_eq!((sortie.named("First 3").len(), sortie.named("Second").len()), (1, 0));
    sortie.destroy("First");
    sortie.fly(1);
    assert!(!sortie.saw("message"));
    sortie.wait_for("message: Here it comes");
    sortie.fly(1);
    sortie.destroy("Second");
    sortie.ends(true);
    assert_eq!(sortie.run().score(), 35.0);
}

#[test]
fn a_server_has_no_objectives_and_places_everything_again() {
    let mut sortie = Sortie::of(&Start { served: true, ..start(WAVES) });
    for name in ["First", "First", "Second"] {
        sortie.fly(3);
        sortie.destroy(name);
    }
    sortie.fly(13);
    assert_eq!((sortie.named("First").len(), &sortie.run().outcome), (2, &None));
}

#[test]
fn protecting_reaching_and_surviving_decide_a_mission() {
    let escort = "[[place]]\ntype = 'truck'\nname = 'Ward'
        [[objective]]\ntext = 'Guard'\nprotect = 'Ward'\npoints = 7
        [[objective]]\ntext = 'Go'\nreach = { north = '-4 km' }
        [[objective]]\ntext = 'Last'\nsurvive = '5 s'";
    let mut sortie = Sortie::written(escort);
    sortie.ends(true);
    assert_eq!(sortie.events[..2], ["objective-met: Last", "objective-met: Go"]);
    assert_eq!(sortie.run().score(), 7.0);

    let mut sortie = Sortie::written(escort);
    sortie.destroy("Ward");
    assert!(sortie.ends(false).contains("protect"));
    let hurried = format!("time_limit = '3 s'\n{escort}");
    assert_eq!(Sortie::written(&hurried).ends(false), "time ran out");
}

#[test]
fn scatter_follows_the_seed_and_keeps_to_its_circle_and_to_dry_land() {
    let boats =
        "[[place]]\ntype = 'house'\nat = { north = '-1 km' }\ncount = 40\nscatter = '1.5 km'";
    let places = |seed| {
        let Sortie { world, .. } = Sortie::of(&Start { seed, ..start(boats) });
        let site = |at_m| world.site(at_m).unwrap();
        let centre_m = world.scenery().home().local_at([-1e3, 0.0].into()).position_ecef_m();
        let places: Vec<_> = world.objects().map(|(_, object)| object.position_ecef_m).collect();
        assert!(places.iter().all(|&at| at.distance(centre_m) < 1510.0 && site(at).water == 0.0));
        places
    };
    assert_eq!(places(4).len(), 40);
    assert!(places(4) == places(4) && places(4) != places(5));
}
