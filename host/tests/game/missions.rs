//! The stock missions, won and lost, and the director's rules.

use hardpoint_engine::Start;
use hardpoint_engine::mission::{Outcome, Run};
use hardpoint_engine::objects::Effect;
use hardpoint_plugin_api::abi::object::{PLAYER, SIGNAL_DESTROYED, Signal};
use hardpoint_scenery::Mission;

use crate::arena::Arena;

/// Just past the longest time limit of a stock mission.
const LONGEST_S: f64 = 1201.0;

impl Arena {
    fn stock(name: &str) -> Arena {
        Arena::of(&Start::named(name).unwrap())
    }

    fn written(body: &str) -> Arena {
        Arena::of(&start(body))
    }

    fn mission(&self) -> &Run {
        self.world.director().run().unwrap()
    }

    #[track_caller]
    fn wait_for(&mut self, event: &str) {
        assert!(self.until(300.0, |arena| arena.said(event)), "{:#?}", self.events);
    }

    #[track_caller]
    fn ends(&mut self, won: bool) -> String {
        self.until(LONGEST_S, |arena| arena.mission().outcome.is_some());
        let outcome = self.mission().outcome.clone().filter(|outcome| outcome.won == won);
        let Outcome { why, .. } = outcome.unwrap_or_else(|| panic!("{:#?}", self.events));
        assert_eq!(self.world.value(if won { "mission/won" } else { "mission/lost" }), 1.0);
        why
    }

    fn named(&self, name: &str) -> Vec<u64> {
        let aircraft = self.world.aircraft().map(|(_, craft)| craft.number);
        let all = aircraft.chain(self.world.objects().map(|(_, object)| object.handle));
        let is_named = |handle| self.world.name_of(handle).is_some_and(|it| it.starts_with(name));
        all.filter(|&handle| is_named(handle) && self.lives(handle)).collect()
    }

    /// As if the player had done it.
    fn destroy(&mut self, name: &str) {
        for handle in self.named(name) {
            let signal = Signal { from: PLAYER, ..Signal::new(SIGNAL_DESTROYED) };
            self.change(Effect::signal(handle, signal));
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
            let mut arena = Arena::of(&Start { seed, ..Start::named(name).unwrap() });
            arena.world.command("autopilot attack").unwrap();
            arena.until(LONGEST_S, |it| it.mission().outcome.is_some());
            arena.world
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
        let mut arena = Arena::stock(name);
        for _ in 1..lives {
            arena.signal(PLAYER, SIGNAL_DESTROYED);
            arena.events.clear();
            arena.wait_for("respawned");
            arena.run(1.0);
            assert!(arena.world.value("weapons/rounds") > 0.0, "{name}: it is armed again");
        }
        assert!(arena.mission().outcome.is_none());
        arena.world.command("eject").unwrap();
        assert!(arena.ends(false).starts_with("you lost your"));
        assert_eq!(arena.world.value("mission/losses"), f64::from(lives));
    }
}

#[test]
fn an_approach_is_scored_by_its_touchdown() {
    let mut arena = Arena::stock("approach");
    arena.world.command("autopilot land").unwrap();
    arena.ends(true);
    let lines = arena.mission().debrief();
    assert!(lines[0].what.starts_with("Touched down at") && lines.len() == 3, "{lines:?}");
    assert!((600.0..=1000.0).contains(&arena.mission().score()), "{lines:?}");
}

#[test]
fn a_short_landing_counts_only_if_it_rolls_on_to_the_runway() {
    let land = |brakes| {
        let short = "[player]\nstart = 'approach'\nat = { north = '-1610 m', height = '4 m' }
            [[objective]]\ntext = 'Land'\nland = true\npoints = 100";
        let mut arena = Arena::written(short);
        arena.world.set_value("controls/throttle", 0.0).unwrap();
        arena.wait_for("landed");
        arena.world.set_value("controls/brakes", brakes).unwrap();
        arena.run(8.0);
        arena.world.set_value("controls/brakes", 1.0).unwrap();
        arena
    };
    let mut rolled = land(0.0);
    rolled.ends(true);
    assert!(
        rolled.mission().debrief()[1].what.starts_with("Short") && rolled.mission().score() <= 40.0
    );
    assert_eq!(land(1.0).ends(false), "you landed off the runway");
}

#[test]
fn the_lesson_leads_from_the_runway_back_to_it() {
    let mut arena = Arena::stock("lesson");
    arena.run(2.0);
    assert!(!arena.said("objective-met"), "it waits for the pupil");
    arena.world.command("autopilot take-off").unwrap();
    arena.wait_for("objective-met: Climb");
    arena.world.command("autopilot hold").unwrap();
    arena.world.set_value("autopilot/heading-deg", 300.0).unwrap();
    arena.wait_for("objective-met: Level");
    arena.run(1.0);
    arena.world.command("autopilot land").unwrap();
    arena.ends(true);
    assert!(
        arena.mission().time_s() < 300.0 && arena.mission().score() > 900.0,
        "{:#?}",
        arena.events
    );
}

#[test]
fn the_demo_takes_off_and_shoots_something_down() {
    let mut arena = Arena::stock("demo");
    arena.wait_for("took-off");
    assert!(arena.until(300.0, |it| it.world.value("mission/kills") > 0.0));
    assert!(arena.mission().outcome.is_none());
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
    let mut arena = Arena::written(WAVES);
    assert_eq!(arena.named("First").len(), 1);
    arena.run(2.0);
    arena.destroy("First");
    arena.run(5.0);
    assert_eq!((arena.named("First 3").len(), arena.named("Second").len()), (1, 0));
    arena.destroy("First");
    arena.run(1.0);
    assert!(!arena.said("message"));
    arena.wait_for("message: Here it comes");
    arena.run(1.0);
    arena.destroy("Second");
    arena.ends(true);
    assert_eq!(arena.mission().score(), 35.0);
}

#[test]
fn a_server_has_no_objectives_and_places_everything_again() {
    let mut arena = Arena::of(&Start { served: true, ..start(WAVES) });
    for name in ["First", "First", "Second"] {
        arena.run(3.0);
        arena.destroy(name);
    }
    arena.run(13.0);
    assert_eq!((arena.named("First").len(), &arena.mission().outcome), (2, &None));
}

#[test]
fn protecting_reaching_and_surviving_decide_a_mission() {
    let escort = "[[place]]\ntype = 'truck'\nname = 'Ward'
        [[objective]]\ntext = 'Guard'\nprotect = 'Ward'\npoints = 7
        [[objective]]\ntext = 'Go'\nreach = { north = '-4 km' }
        [[objective]]\ntext = 'Last'\nsurvive = '5 s'";
    let mut arena = Arena::written(escort);
    arena.ends(true);
    assert_eq!(arena.events[..2], ["objective-met: Last", "objective-met: Go"]);
    assert_eq!(arena.mission().score(), 7.0);

    let mut arena = Arena::written(escort);
    arena.destroy("Ward");
    assert!(arena.ends(false).contains("protect"));
    let hurried = format!("time_limit = '3 s'\n{escort}");
    assert_eq!(Arena::written(&hurried).ends(false), "time ran out");
}

#[test]
fn scatter_follows_the_seed_and_keeps_to_its_circle_and_to_dry_land() {
    let boats =
        "[[place]]\ntype = 'house'\nat = { north = '-1 km' }\ncount = 40\nscatter = '1.5 km'";
    let places = |seed| {
        let Arena { world, .. } = Arena::of(&Start { seed, ..start(boats) });
        let site = |at_m| world.site(at_m).unwrap();
        let centre_m = world.scenery().home().local_at([-1e3, 0.0].into()).position_ecef_m();
        let places: Vec<_> = world.objects().map(|(_, object)| object.position_ecef_m).collect();
        assert!(places.iter().all(|&at| at.distance(centre_m) < 1510.0 && site(at).water == 0.0));
        places
    };
    assert_eq!(places(4).len(), 40);
    assert!(places(4) == places(4) && places(4) != places(5));
}
