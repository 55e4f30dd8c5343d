//! Objects in the engine, with the plain types of the probe.

use glam::DVec3;
use hardpoint_engine::objects::{DeedKind, Effect, Guide};
use hardpoint_engine::world::{Keyframe, Mode};
use hardpoint_engine::{Start, Supply, TICK_S, ValueId, World};
use hardpoint_plugin_api::prelude::*;
use hardpoint_scenery::Scenario;

use crate::arena::{Arena, Hangar};
use crate::common::{Home, catalog};
use crate::probe;

const ASIDE_M: DVec3 = DVec3::new(0.0, 2000.0, -20_000.0);

/// A world with the probe's types in it, and the folder that holds their library.
fn with_probe(scenario: Scenario) -> (Arena, Home) {
    let home = Home::new();
    let catalog = catalog(&[home.write("libprobe.so", probe::rust("kind=objects"))]);
    (Hangar::with("trainer", catalog).start(&Start::of(scenario, &[])), home)
}

#[test]
fn no_shot_passes_through_a_target_at_any_closing_speed_and_a_near_miss_misses() {
    let (mut arena, _home) = with_probe(Scenario::OpenAir);
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..400 {
        let mut direction = || DVec3::from([0; 3].map(|_| random.f64() - 0.5)).normalize();
        let (way, post_way) = (direction(), direction());
        let (speed_mps, post_mps) =
            (10f64.powf(2.0 + 4.0 * random.f64()), 10f64.powf(4.0 * random.f64()));
        let (meet_s, hits) = (TICK_S * (4.0 + 3.0 * random.f64()), random.bool());
        // The post reaches 1.5 m, and the Earth's spin bends the fastest shot by 0.3 m.
        let aside_m = way.any_orthonormal_vector() * if hits { 1.2 * random.f64() } else { 1.8 };
        let post = arena.spawn("post", arena.placing(ASIDE_M, post_way * post_mps));
        let from_m = ASIDE_M + aside_m - way * speed_mps * meet_s;
        let shot =
            arena.spawn("shot", arena.placing(from_m, way * speed_mps + post_way * post_mps));
        arena.run(16.0 * TICK_S);
        assert_eq!(
            arena.deeds_of(post, DeedKind::Hit).count(),
            usize::from(hits),
            "at {speed_mps} m/s"
        );
        for handle in [post, shot] {
            arena.world.queue(Effect::signal(handle, Signal::new(SIGNAL_REMOVE)));
        }
    }
}

#[test]
fn a_shot_spares_its_owner_and_its_team_and_ends_at_the_ground() {
    let (mut arena, _home) = with_probe(Scenario::FreeFlight);
    let post = |arena: &Arena, north_m, team| Placing {
        team,
        ..arena.placing(ASIDE_M + DVec3::X * north_m, DVec3::ZERO)
    };
    let posts = [(0.0, 0), (10.0, 1), (20.0, 2)]
        .map(|(north_m, team)| arena.spawn("post", post(&arena, north_m, team)));
    arena.spawn(
        "shot",
        Placing { owner: posts[0], team: 1, ..arena.placing(ASIDE_M, DVec3::X * 900.0) },
    );
    let dropped = arena.spawn("shot", arena.placing(DVec3::Y * 500.0, DVec3::Z * 300.0));
    arena.run(5.0);
    assert_eq!(posts.map(|post| arena.deeds_of(post, DeedKind::Hit).count()), [0, 0, 1]);
    let end = arena.deeds_of(dropped, DeedKind::Removed).next().unwrap().thing;
    assert!(arena.height_m(end.position_ecef_m).abs() < 0.05);
    assert_eq!(arena.world.thing(dropped), None);
}

#[test]
fn an_impact_keeps_momentum_and_harms_each_by_its_own_change_of_velocity() {
    let (mut arena, _home) = with_probe(Scenario::FreeFlight);
    let light = arena.spawn("ball", arena.placing(ASIDE_M, DVec3::X * 10.0));
    let heavy = arena.put("ball", ASIDE_M + DVec3::X * 8.0);
    // The probe's drag goes with its load, and is nothing up here.
    arena.world.queue(Effect::Set(heavy, ValueId::named("ball/carried-kg"), 200.0));
    let north = arena.to_ecef(DVec3::X);
    arena.run(1.0);
    let [light, heavy] = [light, heavy].map(|handle| arena.thing(handle));
    let speeds_mps = [light, heavy].map(|ball| ball.velocity_ecef_mps.dot(north));
    assert!(
        (speeds_mps[0] - 1.0).abs() < 0.01 && (speeds_mps[1] - 3.0).abs() < 0.01,
        "{speeds_mps:?}"
    );
    assert!((light.health - 0.7).abs() < 0.001 && heavy.health > 0.999, "{light:?}");
}

#[test]
fn a_ball_comes_to_rest_on_the_ground_and_a_cart_keeps_to_it() {
    let (mut arena, _home) = with_probe(Scenario::Runway);
    let ball = arena.spawn("ball", arena.placing(DVec3::new(0.0, 30.0, -3.0), DVec3::X));
    let cart = arena.spawn("cart", arena.placing(DVec3::new(0.0, 100.0, -50.0), DVec3::Y * 100.0));
    arena.run(40.0);
    let height_m = |handle| arena.height_m(arena.position_ecef_m(handle));
    assert!(
        (height_m(ball) - 1.5).abs() < 0.01 && arena.thing(ball).velocity_ecef_mps.length() < 0.1
    );
    assert!(height_m(cart).abs() < 0.01);
    assert!(arena.position_ecef_m(cart).distance(arena.position_ecef_m(ball)) > 3500.0);
}

#[test]
fn an_alarm_rings_once_on_time_and_nothing_reaches_an_object_that_has_gone() {
    let (mut arena, _home) = with_probe(Scenario::FreeFlight);
    let [kept, gone] = [0.0, 50.0].map(|north_m| arena.put("post", ASIDE_M + DVec3::X * north_m));
    for to in [kept, gone] {
        arena.world.queue(Effect::Signal { to, signal: Signal::new(tag("ring")), delay_s: 1.0 });
    }
    arena.signal(gone, SIGNAL_REMOVE);
    let heir = arena.put("post", ASIDE_M + DVec3::X * 50.0);
    assert_eq!((heir as u32, heir == gone), (gone as u32, false), "it has the same slot");
    for stale in [gone, NOBODY, u64::MAX] {
        arena.harm(stale, 1e9);
        arena.change(Effect::Order(stale, "fire".into()));
        arena.change(Effect::Place(stale, Box::new(arena.placing(ASIDE_M, DVec3::X))));
        assert_eq!(arena.world.thing(stale), None);
    }
    let heard = |arena: &Arena| [kept, heir].map(|post| arena.value_of(post, "post/heard"));
    arena.run(1.0 - TICK_S);
    assert_eq!(heard(&arena), [1.0, 1.0]);
    arena.run(TICK_S);
    assert_eq!(heard(&arena), [2.0, 1.0]);

    arena.change(Effect::Order(kept, "echo".into()));
    arena.run(1.0);
    assert!(heard(&arena)[0] > 1000.0 && arena.value_of(kept, "post/ticks") == 240.0);
}

#[test]
fn a_search_finds_the_nearest_as_trying_them_all_does() {
    let (mut arena, _home) = with_probe(Scenario::FreeFlight);
    let mut random = fastrand::Rng::with_seed(7);
    let mut somewhere = |arena: &Arena| {
        arena.placing(ASIDE_M + DVec3::from([9e3, 3e3, 5e2].map(|m| m * random.f64())), DVec3::ZERO)
    };
    let posts: Vec<_> = (0..300).map(|_| arena.world.spawn("post", somewhere(&arena))).collect();
    arena.run(TICK_S);
    for (count, range_m) in [(0, 1e4), (1, 1e4), (5, 400.0), (12, 1e4), (1000, 2500.0)] {
        let centre_m = somewhere(&arena).position_ecef_m;
        let distance_m = |post: &u64| arena.position_ecef_m(*post).distance(centre_m);
        let mut all: Vec<_> =
            posts.iter().copied().filter(|post| distance_m(post) <= range_m).collect();
        all.sort_by(|a, b| distance_m(a).total_cmp(&distance_m(b)));
        all.truncate(count);
        let found = arena.world.nearby(centre_m, range_m, GROUP_TARGETS, count);
        assert_eq!(found.iter().map(|thing| thing.handle).collect::<Vec<_>>(), all);
    }
}

#[test]
fn aircraft_join_trimmed_or_parked_and_one_that_is_shot_down_falls_and_is_cleared_away() {
    let (mut arena, _home) = with_probe(Scenario::Runway);
    let mut flying =
        |index: u32| arena.put("navion", DVec3::new(0.0, 60.0 * f64::from(index), -700.0));
    let navions: Vec<_> = (0..40).map(&mut flying).collect();
    let parked = arena.put("f16", DVec3::X * -20.0);
    arena.harm(navions[3], 10.0);
    arena.run(5.0);
    assert_eq!(arena.thing(navions[3]).health, 1.0, "it was immune");
    (0..10).for_each(|_| arena.harm(navions[3], 1.0));
    assert_eq!(arena.world.craft(navions[3]).unwrap().1.mode, Mode::Falling);
    arena.run(50.0);
    assert_eq!(
        [DeedKind::Hit, DeedKind::Destroyed, DeedKind::Removed]
            .map(|kind| arena.deeds_of(navions[3], kind).count()),
        [10, 1, 1]
    );
    for &navion in navions.iter().filter(|&&navion| navion != navions[3]) {
        assert!(
            arena.value_of(navion, "velocity/down-mps").abs() < 0.3
                && arena.thing(navion).health == 1.0
        );
        assert_eq!(arena.value_of(navion, "pod/ticks"), 55.0 * 120.0);
    }
    assert_eq!((arena.value_of(parked, "state/on-ground"), arena.thing(parked).health), (1.0, 1.0));

    arena.harm(PLAYER, 10.0);
    arena.run(1.0);
    assert_eq!(arena.world.value("state/crashed"), 1.0);
    arena.change(Effect::Place(PLAYER, Box::new(arena.placing(DVec3::Z * -900.0, DVec3::ZERO))));
    arena.run(40.0);
    assert!(
        arena.world.value("position/height-m") > 850.0 && !arena.thing(PLAYER).is(THING_DESTROYED)
    );
}

#[test]
fn a_remote_aircraft_coasts_as_it_is_told_and_harm_to_it_is_only_claimed() {
    let (mut arena, _home) = with_probe(Scenario::FreeFlight);
    let remote = arena
        .spawn("navion", Placing { flags: THING_REMOTE, ..arena.placing(ASIDE_M, DVec3::ZERO) });
    let (body, acceleration_ecef_mps2) =
        (arena.world.craft(remote).unwrap().1.body, arena.to_ecef(DVec3::X * 2.0));
    let guide = Guide { body, acceleration_ecef_mps2, controls: Controls::default(), health: 1.0 };
    arena.world.queue(Effect::Guide(remote, Box::new(guide)));
    let post = arena.put("post", ASIDE_M + DVec3::Y * 90.0);
    arena.spawn("shot", arena.placing(ASIDE_M - DVec3::Y * 50.0, DVec3::Y * 900.0));
    arena.spawn("shot", Placing { owner: remote, ..arena.placing(ASIDE_M, DVec3::Y * 900.0) });
    arena.run(3.0);
    assert_eq!(
        (arena.deeds_of(remote, DeedKind::Claimed).count(), arena.thing(remote).health),
        (1, 1.0)
    );
    assert_eq!(
        (arena.deeds_of(post, DeedKind::Hit).count(), arena.value_of(post, "post/heard")),
        (0, 2.0)
    );
    assert!((arena.position_ecef_m(remote).distance(body.position_ecef_m) - 9.0).abs() < 1e-3);
}

#[test]
fn a_keyframe_of_a_busy_world_flies_on_to_the_same_bits() {
    let (mut arena, _home) = with_probe(Scenario::FreeFlight);
    for (place, id) in ["ball", "post", "cart", "navion", "dart", "ball"].into_iter().enumerate() {
        let handle = arena
            .spawn(id, arena.placing(DVec3::new(300.0, 40.0 * place as f64, 0.0), DVec3::X * 60.0));
        arena.world.queue(Effect::Order(handle, "fire".into()));
        arena.world.queue(Effect::Signal {
            to: handle,
            signal: Signal::new(SIGNAL_DESTROYED),
            delay_s: 2.0 + place as f64,
        });
    }
    arena.world.set_value("pod/carried-kg", 80.0).unwrap();
    arena.run(4.5);
    let text = serde_json::to_string(&arena.world.keyframe().unwrap()).unwrap();
    let (keyframe, supply): (Keyframe, _) =
        (serde_json::from_str(&text).unwrap(), Supply::of(&arena.catalog));
    let (model, scenery) = (arena.catalog.model("trainer").unwrap(), arena.world.scenery().clone());
    let mut restored =
        World::restore(&keyframe, model, scenery, &|version| supply.nearest(version)).unwrap();
    (0..2400).for_each(|_| restored.tick().unwrap());
    arena.run(20.0);
    assert_eq!(restored.state_hash(), arena.world.state_hash());
}

#[test]
fn things_created_at_one_moment_stand_apart() {
    let made = "--at '0 create tower' --at '0 create aa-gun' --at '0 create hangar'";
    let report = crate::common::hardpoint(&format!("run {made} --seconds 6"));
    assert_eq!(report.events("destroyed"), [""; 0]);
}
