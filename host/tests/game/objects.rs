//! Objects in the engine, with the plain types of the probe.

use std::sync::Arc;

use glam::DVec3;
use hardpoint_engine::objects::{DeedKind, Effect, Guide};
use hardpoint_engine::world::{Keyframe, Mode};
use hardpoint_engine::{Catalog, Start, Supply, TICK_S, ValueId, World};
use hardpoint_plugin_api::prelude::*;
use hardpoint_scenery::{DEFAULT_SEED, Scenario, Scenery};

use crate::common::{Home, catalog, words};
use crate::probe::{self, Watched};

/// A world with the probe's types in it.
struct Range {
    world: World,
    catalog: Catalog,
    _home: Home,
}

impl Range {
    fn new(start: &Start) -> Range {
        let home = Home::new();
        let catalog = catalog(&[home.write("libprobe.so", probe::rust("kind=objects"))]);
        let scenery = Arc::new(Scenery::generated(DEFAULT_SEED));
        let mut world = World::start(catalog.model("trainer").unwrap(), scenery, start).unwrap();
        world.supply(&Supply::of(&catalog)).unwrap();
        Range { world, catalog, _home: home }
    }

    fn in_free_flight() -> Range {
        Range::new(&Start::default())
    }

    /// North, east and down from the player.
    fn ned(&self, ned: DVec3) -> DVec3 {
        self.world.site(self.thing(PLAYER).position_ecef_m).unwrap().to_ecef(ned)
    }

    fn placing(&self, from_player_ned_m: DVec3, velocity_ned_mps: DVec3) -> Placing {
        let at_m = self.thing(PLAYER).position_ecef_m + self.ned(from_player_ned_m);
        Placing::at(at_m).moving(self.ned(velocity_ned_mps))
    }

    fn spawn(&mut self, id: &str, placing: Placing) -> u64 {
        let handle = self.world.spawn(id, placing);
        self.world.supply(&Supply::of(&self.catalog)).unwrap();
        handle
    }

    fn thing(&self, handle: u64) -> Thing {
        self.world.thing(handle).unwrap()
    }

    fn value(&self, name: &str, handle: u64) -> f64 {
        self.world.get_of(ValueId::named(name), handle).unwrap()
    }

    /// Gives what became of which things meanwhile.
    fn run(&mut self, seconds: f64) -> Vec<(DeedKind, Thing)> {
        let mut deeds = Vec::new();
        for _ in 0..(seconds / TICK_S).round() as u64 {
            self.world.tick().unwrap();
            deeds.extend(self.world.deeds().iter().map(|deed| (deed.kind, deed.thing)));
        }
        deeds
    }

    fn harm(&mut self, handle: u64, amount: f64) {
        self.world
            .change(Effect::signal(handle, Signal { amount, ..Signal::new(SIGNAL_DAMAGE) }))
            .unwrap();
    }
}

const ASIDE_M: DVec3 = DVec3::new(0.0, 2000.0, -20_000.0);

fn count(deeds: &[(DeedKind, Thing)], kind: DeedKind, handle: u64) -> usize {
    deeds.iter().filter(|(its, thing)| *its == kind && thing.handle == handle).count()
}

#[test]
fn no_shot_passes_through_a_target_at_any_closing_speed_and_a_near_miss_misses() {
    let (mut range, mut random) =
        (Range::new(&Start::of(Scenario::OpenAir, &[])), fastrand::Rng::with_seed(6));
    for _ in 0..400 {
        let mut direction = || DVec3::from([0; 3].map(|_| random.f64() - 0.5)).normalize();
        let (way, post_way) = (direction(), direction());
        let (speed_mps, post_mps) =
            (10f64.powf(2.0 + 4.0 * random.f64()), 10f64.powf(4.0 * random.f64()));
        let (meet_s, hits) = (TICK_S * (4.0 + 3.0 * random.f64()), random.bool());
        // The post reaches 1.5 m, and the Earth's spin bends the fastest shot by 0.3 m.
        let aside_m = way.any_orthonormal_vector() * if hits { 1.2 * random.f64() } else { 1.8 };
        let post = range.spawn("post", range.placing(ASIDE_M, post_way * post_mps));
        let from_m = ASIDE_M + aside_m - way * speed_mps * meet_s;
        let shot =
            range.spawn("shot", range.placing(from_m, way * speed_mps + post_way * post_mps));
        let deeds = range.run(16.0 * TICK_S);
        assert_eq!(count(&deeds, DeedKind::Hit, post), usize::from(hits), "at {speed_mps} m/s");
        for handle in [post, shot] {
            range.world.queue(Effect::signal(handle, Signal::new(SIGNAL_REMOVE)));
        }
    }
}

#[test]
fn a_shot_spares_its_owner_and_its_team_and_ends_at_the_ground() {
    let mut range = Range::in_free_flight();
    let post = |range: &Range, north_m, team| Placing {
        team,
        ..range.placing(ASIDE_M + DVec3::X * north_m, DVec3::ZERO)
    };
    let posts = [(0.0, 0), (10.0, 1), (20.0, 2)]
        .map(|(north_m, team)| range.spawn("post", post(&range, north_m, team)));
    range.spawn(
        "shot",
        Placing { owner: posts[0], team: 1, ..range.placing(ASIDE_M, DVec3::X * 900.0) },
    );
    let dropped = range.spawn("shot", range.placing(DVec3::Y * 500.0, DVec3::Z * 300.0));
    let deeds = range.run(5.0);
    assert_eq!(posts.map(|post| count(&deeds, DeedKind::Hit, post)), [0, 0, 1]);
    let (_, end) = deeds.iter().rfind(|(_, thing)| thing.handle == dropped).unwrap();
    assert!(range.world.site(end.position_ecef_m).unwrap().height_m.abs() < 0.05);
    assert_eq!(range.world.thing(dropped), None);
}

#[test]
fn an_impact_keeps_momentum_and_harms_each_by_its_own_change_of_velocity() {
    let mut range = Range::in_free_flight();
    let light = range.spawn("ball", range.placing(ASIDE_M, DVec3::X * 10.0));
    let heavy = range.spawn("ball", range.placing(ASIDE_M + DVec3::X * 8.0, DVec3::ZERO));
    // The probe's drag goes with its load, and is nothing up here.
    range.world.queue(Effect::Set(heavy, ValueId::named("ball/carried-kg"), 200.0));
    let north = range.ned(DVec3::X);
    range.run(1.0);
    let [light, heavy] = [light, heavy].map(|handle| range.thing(handle));
    let speeds_mps = [light, heavy].map(|ball| ball.velocity_ecef_mps.dot(north));
    assert!(
        (speeds_mps[0] - 1.0).abs() < 0.01 && (speeds_mps[1] - 3.0).abs() < 0.01,
        "{speeds_mps:?}"
    );
    assert!((light.health - 0.7).abs() < 0.001 && heavy.health > 0.999, "{light:?}");
}

#[test]
fn a_ball_comes_to_rest_on_the_ground_and_a_cart_keeps_to_it() {
    let mut range = Range::new(&Start::of(Scenario::Runway, &[]));
    let ball = range.spawn("ball", range.placing(DVec3::new(0.0, 30.0, -3.0), DVec3::X));
    let cart = range.spawn("cart", range.placing(DVec3::new(0.0, 100.0, -50.0), DVec3::Y * 100.0));
    range.run(40.0);
    let height_m = |handle| range.world.site(range.thing(handle).position_ecef_m).unwrap().height_m;
    assert!(
        (height_m(ball) - 1.5).abs() < 0.01 && range.thing(ball).velocity_ecef_mps.length() < 0.1
    );
    assert!(height_m(cart).abs() < 0.01);
    assert!(range.thing(cart).position_ecef_m.distance(range.thing(ball).position_ecef_m) > 3500.0);
}

#[test]
fn an_alarm_rings_once_on_time_and_nothing_reaches_an_object_that_has_gone() {
    let mut range = Range::in_free_flight();
    let [kept, gone] = [0.0, 50.0].map(|north_m| {
        range.spawn("post", range.placing(ASIDE_M + DVec3::X * north_m, DVec3::ZERO))
    });
    for to in [kept, gone] {
        range.world.queue(Effect::Signal { to, signal: Signal::new(tag("ring")), delay_s: 1.0 });
    }
    range.world.change(Effect::signal(gone, Signal::new(SIGNAL_REMOVE))).unwrap();
    let heir = range.spawn("post", range.placing(ASIDE_M + DVec3::X * 50.0, DVec3::ZERO));
    assert_eq!((heir as u32, heir == gone), (gone as u32, false), "it has the same slot");
    for stale in [gone, NOBODY, u64::MAX] {
        range.harm(stale, 1e9);
        range.world.change(Effect::Order(stale, "fire".into())).unwrap();
        range
            .world
            .change(Effect::Place(stale, Box::new(range.placing(ASIDE_M, DVec3::X))))
            .unwrap();
        assert_eq!(range.world.thing(stale), None);
    }
    let heard = |range: &Range| [kept, heir].map(|post| range.value("post/heard", post));
    range.run(1.0 - TICK_S);
    assert_eq!(heard(&range), [1.0, 1.0]);
    range.run(TICK_S);
    assert_eq!(heard(&range), [2.0, 1.0]);

    range.world.change(Effect::Order(kept, "echo".into())).unwrap();
    range.run(1.0);
    assert!(heard(&range)[0] > 1000.0 && range.value("post/ticks", kept) == 240.0);
}

#[test]
fn a_search_finds_the_nearest_as_trying_them_all_does() {
    let (mut range, mut random) = (Range::in_free_flight(), fastrand::Rng::with_seed(7));
    let mut somewhere = |range: &Range| {
        range.placing(ASIDE_M + DVec3::from([9e3, 3e3, 5e2].map(|m| m * random.f64())), DVec3::ZERO)
    };
    let posts: Vec<_> = (0..300).map(|_| range.world.spawn("post", somewhere(&range))).collect();
    range.run(TICK_S);
    for (count, range_m) in [(0, 1e4), (1, 1e4), (5, 400.0), (12, 1e4), (1000, 2500.0)] {
        let centre_m = somewhere(&range).position_ecef_m;
        let distance_m = |post: &u64| range.thing(*post).position_ecef_m.distance(centre_m);
        let mut all: Vec<_> =
            posts.iter().copied().filter(|post| distance_m(post) <= range_m).collect();
        all.sort_by(|a, b| distance_m(a).total_cmp(&distance_m(b)));
        all.truncate(count);
        let found = range.world.nearby(centre_m, range_m, GROUP_TARGETS, count);
        assert_eq!(found.iter().map(|thing| thing.handle).collect::<Vec<_>>(), all);
    }
}

#[test]
fn aircraft_join_trimmed_or_parked_and_one_that_is_shot_down_falls_and_is_cleared_away() {
    let mut range = Range::new(&Start::of(Scenario::Runway, &[]));
    let mut flying = |index: u32| {
        range.spawn(
            "navion",
            range.placing(DVec3::new(0.0, 60.0 * f64::from(index), -700.0), DVec3::ZERO),
        )
    };
    let navions: Vec<_> = (0..40).map(&mut flying).collect();
    let parked = range.spawn("f16", range.placing(DVec3::X * -20.0, DVec3::ZERO));
    range.harm(navions[3], 10.0);
    range.run(5.0);
    assert_eq!(range.thing(navions[3]).health, 1.0, "it was immune");
    (0..10).for_each(|_| range.harm(navions[3], 1.0));
    assert_eq!(range.world.craft(navions[3]).unwrap().1.mode, Mode::Falling);
    let deeds = range.run(50.0);
    assert_eq!(
        [DeedKind::Hit, DeedKind::Destroyed, DeedKind::Removed]
            .map(|kind| count(&deeds, kind, navions[3])),
        [10, 1, 1]
    );
    for &navion in navions.iter().filter(|&&navion| navion != navions[3]) {
        assert!(
            range.value("velocity/down-mps", navion).abs() < 0.3
                && range.thing(navion).health == 1.0
        );
        assert_eq!(range.value("pod/ticks", navion), 55.0 * 120.0);
    }
    assert_eq!((range.value("state/on-ground", parked), range.thing(parked).health), (1.0, 1.0));

    range.harm(PLAYER, 10.0);
    range.run(1.0);
    assert_eq!(range.world.value("state/crashed"), 1.0);
    range
        .world
        .change(Effect::Place(PLAYER, Box::new(range.placing(DVec3::Z * -900.0, DVec3::ZERO))))
        .unwrap();
    range.run(40.0);
    assert!(
        range.world.value("position/height-m") > 850.0 && !range.thing(PLAYER).is(THING_DESTROYED)
    );
}

#[test]
fn a_remote_aircraft_coasts_as_it_is_told_and_harm_to_it_is_only_claimed() {
    let mut range = Range::in_free_flight();
    let remote = range
        .spawn("navion", Placing { flags: THING_REMOTE, ..range.placing(ASIDE_M, DVec3::ZERO) });
    let (body, acceleration_ecef_mps2) =
        (range.world.craft(remote).unwrap().1.body, range.ned(DVec3::X * 2.0));
    let guide = Guide { body, acceleration_ecef_mps2, controls: Controls::default(), health: 1.0 };
    range.world.queue(Effect::Guide(remote, Box::new(guide)));
    let post = range.spawn("post", range.placing(ASIDE_M + DVec3::Y * 90.0, DVec3::ZERO));
    range.spawn("shot", range.placing(ASIDE_M - DVec3::Y * 50.0, DVec3::Y * 900.0));
    range.spawn("shot", Placing { owner: remote, ..range.placing(ASIDE_M, DVec3::Y * 900.0) });
    let deeds = range.run(3.0);
    assert_eq!((count(&deeds, DeedKind::Claimed, remote), range.thing(remote).health), (1, 1.0));
    assert_eq!((count(&deeds, DeedKind::Hit, post), range.value("post/heard", post)), (0, 2.0));
    assert!(
        (range.thing(remote).position_ecef_m.distance(body.position_ecef_m) - 9.0).abs() < 1e-3
    );
}

#[test]
fn a_keyframe_of_a_busy_world_flies_on_to_the_same_bits() {
    let mut range = Range::in_free_flight();
    for (place, id) in ["ball", "post", "cart", "navion", "dart", "ball"].into_iter().enumerate() {
        let handle = range
            .spawn(id, range.placing(DVec3::new(300.0, 40.0 * place as f64, 0.0), DVec3::X * 60.0));
        range.world.queue(Effect::Order(handle, "fire".into()));
        range.world.queue(Effect::Signal {
            to: handle,
            signal: Signal::new(SIGNAL_DESTROYED),
            delay_s: 2.0 + place as f64,
        });
    }
    range.world.set_value("pod/carried-kg", 80.0).unwrap();
    range.run(4.5);
    let text = serde_json::to_string(&range.world.keyframe().unwrap()).unwrap();
    let (keyframe, supply): (Keyframe, _) =
        (serde_json::from_str(&text).unwrap(), Supply::of(&range.catalog));
    let (model, scenery) = (range.catalog.model("trainer").unwrap(), range.world.scenery().clone());
    let mut restored =
        World::restore(&keyframe, model, scenery, &|version| supply.nearest(version)).unwrap();
    (0..2400).for_each(|_| restored.tick().unwrap());
    range.run(20.0);
    assert_eq!(restored.state_hash(), range.world.state_hash());
}

const BUSY: &str = "--plugins mods --at '0 create ball' --at '0.5 create navion' --at '1 create post' --at '1 fire'";

fn with_probe(orders: &str) -> Home {
    let home = Home::new();
    home.write("mods/libprobe.so", probe::rust(&format!("kind=objects {orders}")));
    home
}

#[test]
fn objects_survive_a_reload_a_rewind_and_a_save_and_their_recording_verifies() {
    let home = with_probe("");
    let run = |more: &str| home.json(&words(&format!("run {BUSY} {more}")));
    let plain = run("--seconds 6");
    assert_eq!(plain.events("hit"), ["ball, by trainer"]);
    let reloaded = run("--seconds 6 --at '1.5 reload probe' --at '3 save s.json' --record r.rec");
    assert_eq!((reloaded.hash(), reloaded.events("plugin-loaded").len()), (plain.hash(), 1));
    assert_eq!(run("--seconds 9 --at '5 rewind 3'").hash(), plain.hash());
    assert_eq!(
        home.json(&words("run --plugins mods --at '0 load s.json' --seconds 3")).hash(),
        plain.hash()
    );
    home.json(&words("replay r.rec --verify --plugins mods"));

    let without = home.json(&words("run --at '0 load s.json' --seconds 3"));
    assert!(without.events("changed")[0].contains("ball, cart, pod, post, shot"));
    assert_eq!(without.value("position/altitude-m"), plain.value("position/altitude-m"));
    home.write(
        "bad.json",
        home.read("s.json").replace("\"generations\":[1,", "\"generations\":[2,"),
    );
    assert!(
        home.failure(&words("run --plugins mods --at '0 load bad.json' --seconds 1"))
            .contains("damaged")
    );
}

#[test]
fn a_type_that_faults_is_left_out_and_the_rest_fly_on() {
    let sound = with_probe("").json(&words(&format!("run {BUSY} --seconds 6")));
    for fault in ["panic", "nan", "null", "abort"] {
        let report = with_probe(&format!("fault={fault} after=2"))
            .json(&words(&format!("run {BUSY} --seconds 6")));
        assert!(report.events("plugin-fault")[0].contains("libprobe.so"), "{fault}: {report:?}");
        assert!(!report.events("recovered").is_empty());
        assert_eq!(
            report.value("position/altitude-m"),
            sound.value("position/altitude-m"),
            "{fault}"
        );
    }
}

#[test]
fn a_changed_library_takes_over_its_objects_and_a_faulty_one_gives_them_back() {
    let home = with_probe("mark=1");
    let flight = Watched::start(
        &home,
        "run --realtime --plugins mods --at '0 create post' --at '0 create f16' --set pod/carried-kg=5",
    );
    flight.wait_for("marked", 1);
    for (orders, kind, count) in [
        ("mark=2", "marked", 2),
        ("mark=3 fault=null after=0", "recovered", 1),
        ("mark=4", "marked", 3),
    ] {
        home.write("mods/libprobe.so", probe::rust(&format!("kind=objects {orders}")));
        flight.wait_for(kind, count);
    }
    std::fs::remove_file(home.path("mods/libprobe.so")).unwrap();
    let report = flight.stop();
    assert_eq!(
        (report.events("marked"), report.value("pod/carried-kg")),
        (vec![">1", "1>2", "2>4"], 5.0)
    );
    assert_eq!(report.value("pod/ticks"), report.0["ticks"].as_f64().unwrap());
}

#[test]
fn waking_changes_nothing_until_a_fitting_adds_mass_and_drag() {
    let home = with_probe("");
    let run = |more: &str| home.json(&words(&format!("run --plugins mods --seconds 8 {more}")));
    let (asleep, awake, laden) =
        (run(""), run("--at '0 pilot none'"), run("--set pod/carried-kg=200"));
    assert_eq!((asleep.value("pod/ticks"), awake.value("pod/ticks")), (0.0, 960.0));
    assert_eq!(asleep.value("position/latitude-deg"), awake.value("position/latitude-deg"));
    assert!((laden.value("mass/total-kg") - asleep.value("mass/total-kg") - 200.0).abs() < 0.01);
    assert!(laden.value("position/altitude-m") < asleep.value("position/altitude-m") - 5.0);
    assert!(
        home.failure(&words("run --plugins mods --seconds 1 --at '0 create bal'"))
            .contains("`ball`")
    );
}

#[test]
fn a_pilot_moves_the_controls_and_nothing_else() {
    let home = with_probe("");
    let run =
        |line: &str| home.json(&words(&format!("run --plugins mods --seconds 3 --at '0 {line}'")));
    let (piloted, by_hand) = (run("pilot cheat"), run("set controls/throttle 1"));
    for name in
        ["position/altitude-m", "fuel/mass-kg", "mass/total-kg", "state/health", "controls/flaps"]
    {
        assert_eq!(piloted.value(name), by_hand.value(name), "{name}");
    }
}
