//! The weapons and the targets of `objects-combat`.

use hardpoint_engine::objects::{DeedKind, Effect};
use hardpoint_plugin_api::prelude::*;
use hardpoint_scenery::Scenario;

use crate::arena::Arena;

#[test]
fn the_gun_fires_a_hundred_rounds_a_second_within_half_a_degree_until_it_is_empty() {
    let mut arena = Arena::aloft();
    let me = arena.thing(PLAYER);
    arena.fire(PLAYER, 1.0);
    let (plain, tracers) = (arena.made("m61-round"), arena.made("m61-tracer"));
    assert_eq!((plain.len() + tracers.len(), tracers.len()), (100, 13));
    for round in plain {
        let muzzle_mps = round.velocity_ecef_mps - me.velocity_ecef_mps;
        assert!((muzzle_mps.length() - 1050.0).abs() < 5.0, "{muzzle_mps}");
        assert!(muzzle_mps.angle_between(me.attitude() * Vec3::X).to_degrees() < 0.52);
    }
    arena.fire(PLAYER, 5.0);
    let counts = ["weapons/rounds", "weapons/rounds-fired"].map(|it| arena.value(it));
    assert_eq!(counts, [0.0, 511.0]);

    arena.order(PLAYER, "arm gun");
    arena.set(PLAYER, "weapons/unlimited", 1.0);
    arena.fire(PLAYER, 6.0);
    assert_eq!(arena.value("weapons/rounds"), 511.0);
    assert!(arena.value("weapons/rounds-fired") > 1100.0);
}

#[test]
fn each_air_missile_needs_a_lock_warns_its_target_and_destroys_it_in_a_turn() {
    for (weapon, ned_m) in [("short", [2500.0, 300.0, -200.0]), ("medium", [19_000.0, 5e3, 0.0])] {
        let mut arena = Arena::aloft();
        let target = arena.spawn("dart", arena.placing(ned_m, [200.0, 0.0, 0.0]));
        arena.run(5.0);
        arena.set(target, "controls/pitch", 0.25);
        arena.order(PLAYER, &format!("weapon {weapon}; radar off"));
        arena.fire(PLAYER, 0.1);
        let (id, count) = (format!("missile-{weapon}"), format!("weapons/{weapon}"));
        assert_eq!((arena.made(&id).len(), arena.value(&count)), (0, 2.0));

        arena.order(PLAYER, "radar on");
        arena.run(0.5);
        assert_eq!(arena.value("weapons/shoot"), 1.0, "{weapon}");
        arena.fire(PLAYER, 1.0);
        let [missile] = arena.made(&id)[..] else { panic!("one press is one missile") };
        assert_eq!(arena.value_of(target, "radar/threat"), missile.handle as f64);
        arena.run(1.5);
        assert!((arena.thing(missile.handle).velocity_ecef_mps.length() - 800.0).abs() < 5.0);
        arena.run(if weapon == "short" { 5.0 } else { 33.0 });
        assert_eq!(arena.harm_done(target, &id), 10.0, "{weapon}");
        assert_eq!(arena.value_of(target, "radar/threat"), NOBODY as f64);
    }
}

#[test]
fn a_flare_decoys_about_half_of_the_short_range_missiles_and_no_others() {
    let mut arena = Arena::aloft();
    arena.run(5.0);
    let mut launch = |id: &str, index: u32| {
        let from_m = [-2500.0, 10.0 * f64::from(index), 0.0];
        let missile = arena.spawn(id, arena.placing(from_m, [800.0, 0.0, 0.0]));
        arena.set(missile, "missile/target", PLAYER as f64);
        missile
    };
    let short: Vec<_> = (0..50).map(|index| launch("missile-short", index)).collect();
    let medium: Vec<_> = (0..10).map(|index| launch("missile-medium", index)).collect();
    let decoyed = |arena: &Arena, missiles: &[u64]| {
        missiles.iter().filter(|&&it| arena.value_of(it, "missile/target") != PLAYER as f64).count()
    };
    arena.order(PLAYER, "flare");
    assert!((15..=35).contains(&decoyed(&arena, &short)), "{}", decoyed(&arena, &short));
    arena.order(PLAYER, &["flare"; 14].join("; "));
    assert_eq!((decoyed(&arena, &short), decoyed(&arena, &medium)), (50, 0));
    assert_eq!(arena.value("weapons/flares"), 15.0);
    for missile in medium {
        arena.signal(missile, SIGNAL_REMOVE);
    }
    arena.run(8.0);
    assert_eq!(arena.thing(PLAYER).health, 1.0);
}

/// With the player parked on the runway, which runs north over level ground.
fn at_the_airfield() -> Arena {
    let mut arena = Arena::new("dart", Scenario::Runway, &[]);
    arena.run(0.1);
    arena
}

#[test]
fn blast_does_ten_within_fifteen_metres_and_nothing_at_sixty_and_leaves_a_crater() {
    let mut arena = at_the_airfield();
    let targets = [[1012.0, 0.0], [1000.0, 37.5], [939.0, 0.0]]
        .map(|[north_m, east_m]| arena.put("ground-target", [north_m, east_m, 0.0]));
    let friend =
        arena.spawn("truck", Placing { team: 7, ..arena.placing([1000.0, -14.0, 0.0], [0.0; 3]) });
    arena.spawn("mk82", Placing { team: 7, ..arena.placing([1000.0, 0.0, -30.0], [0.0; 3]) });
    arena.run(2.7);
    let harm = targets.map(|it| arena.harm_done(it, "mk82"));
    assert!(harm[0] == 10.0 && (harm[1] - 5.0).abs() < 0.1 && harm[2] == 0.0, "{harm:?}");
    assert_eq!(arena.harm_done(friend, "mk82"), 0.0);
    assert!(arena.made("debris").iter().filter(|it| it.team == 7).count() >= 16);

    let crater = arena.made("crater").pop().unwrap().handle;
    arena.run(5.0);
    assert!(arena.world.thing(targets[0]).is_none() && arena.made("smoke").len() > 30);
    arena.run(290.0);
    assert!(arena.world.thing(crater).is_some());
    arena.run(10.0);
    assert!(arena.world.thing(crater).is_none());
}

#[test]
fn two_ground_missiles_leave_a_hangar_a_ruin_that_the_radar_forgets() {
    let sets = [("position/height-m", 1500.0), ("attitude/heading-deg", 0.0)];
    let mut arena = Arena::new("dart", Scenario::FreeFlight, &sets);
    let hangar = arena.put("hangar", [6000.0, 400.0, 0.0]);
    arena.put("air-target", [3000.0, -500.0, 0.0]);
    arena.order(PLAYER, "arm ground; weapon ground");
    for health in [0.5, 0.0] {
        arena.run(0.3);
        assert_eq!(arena.value("radar/target"), hangar as f64);
        arena.fire(PLAYER, 0.1);
        arena.run(9.0);
        assert!((arena.thing(hangar).health - health).abs() < 0.01, "{:?}", arena.thing(hangar));
    }
    let shown = ["building/standing", "building/ruined"].map(|it| arena.value_of(hangar, it));
    assert_eq!((shown, arena.value("radar/target")), ([0.0, 1.0], NOBODY as f64));
}

#[test]
fn an_anti_aircraft_gun_hits_a_foe_that_flies_straight_and_never_fires_at_a_friend() {
    let shells_and_harm = |team: u32| {
        let sets = [("position/height-m", 600.0), ("air/true-speed-mps", 150.0)];
        let mut arena = Arena::new("dart", Scenario::FreeFlight, &sets);
        arena.change(Effect::Team(PLAYER, 1));
        let me = arena.thing(PLAYER);
        let ahead = Placing::at(me.position_ecef_m + 20.0 * me.velocity_ecef_mps);
        arena.spawn("aa-gun", Placing { team, ..ahead });
        arena.run(2.0);
        assert_eq!(arena.made("aa-shell").len(), 0, "it is out of range");
        arena.run(25.0);
        (arena.made("aa-shell").len(), arena.harm_done(PLAYER, "aa-shell"))
    };
    let (shells, harm) = shells_and_harm(2);
    assert!(shells > 16 && harm >= 3.0, "{shells} shells did {harm}");
    assert_eq!(shells_and_harm(1), (0, 0.0));
}

#[test]
fn a_car_roams_or_is_driven_a_box_bounces_and_an_air_target_hovers() {
    let mut arena = at_the_airfield();
    let [car, truck] =
        [("car", 600.0), ("truck", 1500.0)].map(|(id, at)| arena.put(id, [at, 200.0, 0.0]));
    let [cube, balloon] =
        [("box", 2500.0), ("air-target", 500.0)].map(|(id, at)| arena.put(id, [at, 0.0, -400.0]));
    let starts = [car, truck, balloon].map(|it| arena.position_ecef_m(it));
    let (mut furthest_m, mut heights_m) = (0f64, Vec::new());
    for _ in 0..120 {
        arena.run(0.5);
        furthest_m = furthest_m.max(arena.position_ecef_m(car).distance(starts[0]));
        heights_m.push(arena.height_m(arena.position_ecef_m(cube)));
    }
    assert!((100.0..360.0).contains(&furthest_m), "{furthest_m}");
    assert!(arena.height_m(arena.position_ecef_m(car)).abs() < 0.01);
    assert_eq!([truck, balloon].map(|it| arena.position_ecef_m(it)), starts[1..]);
    let bounces = heights_m.windows(3).filter(|it| it[1] < it[0] && it[1] < it[2]).count();
    assert!(bounces >= 3 && heights_m.iter().all(|&it| it > 0.0), "{heights_m:?}");

    arena.order(PLAYER, "drive");
    arena.set(PLAYER, "controls/throttle", 0.2);
    arena.set(PLAYER, "controls/roll", 1.0);
    arena.run(2.0);
    let before_mps = arena.thing(car).velocity_ecef_mps;
    arena.run(2.0);
    let after_mps = arena.thing(car).velocity_ecef_mps;
    assert!((before_mps.angle_between(after_mps).to_degrees() - 60.0).abs() < 3.0);
    assert!((after_mps.length() - 7.0).abs() < 0.01);
}

#[test]
fn a_remote_aircraft_fires_harmless_rounds_and_releases_nothing() {
    let mut arena = Arena::aloft();
    let me = arena.thing(PLAYER);
    let behind = Placing {
        position_ecef_m: me.position_ecef_m - me.velocity_ecef_mps,
        ..Placing::from(&me)
    };
    let remote =
        arena.spawn("dart", Placing { flags: THING_REMOTE | THING_HUMAN, owner: NOBODY, ..behind });
    arena.run(5.5);
    arena.fire(remote, 6.0);
    assert!(arena.made("m61-round").len() > 511 && !arena.made("spark").is_empty());
    assert!(!arena.deeds.iter().any(|deed| deed.kind == DeedKind::Hit));
    arena.order(remote, "weapon bomb; flare; eject");
    arena.fire(remote, 0.1);
    assert!(["mk82", "flare", "parachute"].iter().all(|id| arena.made(id).is_empty()));
}
