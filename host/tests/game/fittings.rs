//! What `objects-combat` fits to every aircraft: stores, radar, damage, resupply and the seat.

use hardpoint_engine::objects::Effect;
use hardpoint_plugin_api::prelude::*;
use hardpoint_scenery::Scenario;

use crate::arena::Arena;
use crate::common::{Home, Report, hardpoint, words};

const NONE: f64 = NOBODY as f64;

#[test]
fn stores_weigh_and_drag_until_they_are_jettisoned_and_an_unarmed_aircraft_has_none() {
    let after = |commands: &str| hardpoint(&format!("run --aircraft f16 --seconds 5 {commands}"));
    let (clean, woken) = (after(""), after("--at '0 radar on'"));
    assert_eq!(woken.value("air/true-speed-mps"), clean.value("air/true-speed-mps"));
    let (laden, rid) = (after("--at '0 weapon bomb'"), after("--at '0 arm all' --at '0 jettison'"));
    let extra_kg = |it: &Report| it.value("mass/total-kg") - clean.value("mass/total-kg");
    let clicked = "--at '0 set controls/trigger 1' --at '0.1 set controls/trigger 0'";
    assert!((45.0..55.0).contains(&extra_kg(&after(clicked))));
    assert!(extra_kg(&after(&format!("{clicked} --at '1 weapon next'"))) > 2000.0);
    assert!((extra_kg(&laden) - 2493.1).abs() < 1.0, "{}", extra_kg(&laden));
    assert!((extra_kg(&rid) - 51.1).abs() < 1.0, "{}", extra_kg(&rid));
    let energy_m = |it: &Report| {
        it.value("position/altitude-m") + it.value("air/true-speed-mps").powi(2) / 19.62
    };
    assert!(energy_m(&laden) < energy_m(&rid) - 10.0, "{} {}", energy_m(&laden), energy_m(&rid));

    let swapped = after("--at '0 weapon bomb' --at '1 aircraft trainer'");
    assert_eq!(["weapons/rounds", "weapons/bombs"].map(|it| swapped.value(it)), [511.0, 0.0]);
    let said = Home::new().failure(&words("run --seconds 1 --at '0 weapon laser'"));
    assert!(said.contains("gun, bomb, short") && said.contains("laser"), "{said}");
}

#[test]
fn each_radar_mode_picks_the_nearest_in_its_field_and_lock_mode_holds_it() {
    let mut arena = Arena::aloft();
    let [behind, above, aside, ahead] =
        [[-2000.0, 0.0, 0.0], [3000.0, 0.0, -3000.0], [6000.0, 700.0, 300.0], [9000.0, 0.0, 0.0]]
            .map(|ned_m| arena.put("air-target", ned_m) as f64);
    let pick = |arena: &mut Arena, lines: &str| {
        arena.order(PLAYER, lines);
        arena.run(0.25);
        (arena.value("radar/target"), arena.value("radar/locked"))
    };
    assert_eq!(pick(&mut arena, "radar on"), (NONE, 0.0), "it needs a weapon");
    assert_eq!(pick(&mut arena, "weapon gun"), (behind, 1.0));
    for (mode, expected) in
        [("boresight", ahead), ("hud", aside), ("vertical", above), ("next", behind)]
    {
        assert_eq!(pick(&mut arena, &format!("radar-mode {mode}")), (expected, 1.0), "{mode}");
    }
    for expected in [above, aside, ahead, behind, above] {
        assert_eq!(pick(&mut arena, "lock release"), (expected, 1.0));
    }
    assert_eq!(pick(&mut arena, "lock-mode off"), (behind, 0.0));
    assert_eq!(pick(&mut arena, &format!("lock {ahead}")), (ahead, 1.0));
    assert_eq!(pick(&mut arena, "radar off"), (NONE, 0.0));
}

#[test]
fn the_radar_skips_friends_wrecks_what_is_out_of_range_and_what_the_weapon_is_not_for() {
    let mut arena = Arena::aloft();
    arena.change(Effect::Team(PLAYER, 1));
    let flying = |arena: &Arena, east_m| arena.placing([0.0, east_m, 0.0], [200.0, 0.0, 0.0]);
    arena.spawn("dart", Placing { team: 1, ..flying(&arena, 500.0) });
    let drone = arena.spawn("dart", flying(&arena, 1000.0));
    let human = arena.spawn("dart", Placing { flags: THING_HUMAN, ..flying(&arena, 2000.0) });
    arena.spawn("dart", flying(&arena, 19_000.0));
    let truck = arena.put("truck", [0.0; 3]);
    arena.run(5.0);
    let pick = |arena: &mut Arena, lines: &str| {
        arena.order(PLAYER, lines);
        arena.run(0.25);
        arena.value("radar/target") as u64
    };
    assert_eq!(pick(&mut arena, "weapon bomb"), truck);
    assert_eq!(pick(&mut arena, "weapon short"), drone);
    assert_eq!(pick(&mut arena, "humans-only on"), human);
    [drone, human].into_iter().for_each(|it| arena.harm(it, 10.0));
    assert_eq!(pick(&mut arena, "humans-only off"), NOBODY);
}

#[test]
fn damage_slows_and_rolls_any_aircraft_and_it_trails_two_puffs_a_second_for_each_hit_point() {
    for aircraft in ["trainer", "fighter", "glider", "f16", "navion", "dart"] {
        let [whole, hurt] = [0.0, 6.0].map(|hit_points| {
            let mut arena = Arena::new(aircraft, Scenario::FreeFlight, &[]);
            arena.harm(PLAYER, hit_points);
            arena.run(4.0);
            arena
        });
        let [more_bank_deg, more_speed_mps] = ["attitude/roll-deg", "air/true-speed-mps"]
            .map(|name| hurt.value(name) - whole.value(name));
        println!("{aircraft}: {more_bank_deg:.1} deg, {more_speed_mps:.2} m/s");
        assert!((1.0..60.0).contains(&more_bank_deg.abs()), "{aircraft}: {more_bank_deg}");
        assert!(more_speed_mps < 0.0, "{aircraft}: {more_speed_mps}");
        assert!((45..=51).contains(&hurt.made("smoke").len()), "{}", hurt.made("smoke").len());
        assert!((2..=6).contains(&hurt.made("debris").len()) && whole.deeds.is_empty());
    }
}

#[test]
fn stopping_on_a_runway_at_idle_refuels_and_then_rearms_and_repairs() {
    let sets = [("fuel/mass-kg", 1000.0), ("controls/throttle", 0.0)];
    let mut arena = Arena::new("fighter", Scenario::Runway, &sets);
    let fuel_kg = |arena: &Arena| arena.value("fuel/mass-kg");
    arena.run(3.0);
    assert!(fuel_kg(&arena) <= 1000.0, "it has neither flown nor been armed");
    arena.set(PLAYER, "controls/throttle", 0.1);
    arena.order(PLAYER, "arm all");
    arena.fire(PLAYER, 1.0);
    arena.order(PLAYER, "jettison; flare");
    arena.harm(PLAYER, 4.0);
    arena.run(3.0);
    assert!(fuel_kg(&arena) <= 1000.0, "it is not at idle");

    arena.set(PLAYER, "controls/throttle", 0.0);
    arena.run(2.0);
    let before_kg = fuel_kg(&arena);
    arena.run(10.0);
    assert!((fuel_kg(&arena) - before_kg - 453.6).abs() < 5.0, "{}", fuel_kg(&arena) - before_kg);
    let state = |arena: &Arena| {
        ["weapons/rounds", "weapons/bombs", "weapons/flares", "state/health"]
            .map(|it| arena.value(it))
    };
    assert_eq!(state(&arena), [411.0, 0.0, 29.0, 0.6]);
    arena.run(40.0);
    assert_eq!(state(&arena), [511.0, 6.0, 30.0, 1.0]);
    assert!(fuel_kg(&arena) > arena.value("fuel/capacity-kg") - 5.0);
}

#[test]
fn holding_the_handle_a_second_ejects_and_the_parachute_sinks_at_five_metres_a_second() {
    let mut arena = Arena::new("fighter", Scenario::FreeFlight, &[("position/height-m", 300.0)]);
    for (held, seconds) in [(1.0, 0.8), (0.0, 0.5), (1.0, 0.8)] {
        arena.set(PLAYER, "controls/eject", held);
        arena.run(seconds);
    }
    assert_eq!(arena.value("eject/parachute"), NONE);
    arena.run(15.0);
    let parachute = arena.thing(arena.value("eject/parachute") as u64);
    let down = arena.world.site(parachute.position_ecef_m).unwrap().down_ecef;
    assert!(parachute.velocity_ecef_mps.distance(5.0 * down) < 0.5);
    assert!(arena.thing(PLAYER).is(THING_DESTROYED) && arena.value("eject/stage") == 1.0);
    arena.set(PLAYER, "controls/eject", 0.0);
    let sinking_s = arena.height_m(parachute.position_ecef_m) / 5.0 + 2.0;
    assert!(arena.until(sinking_s, |it| it.value("eject/stage") != 1.0));
    assert_eq!(["eject/stage", "state/crashed"].map(|it| arena.value(it)), [2.0, 1.0]);
    assert_eq!((arena.made("parachute").len(), arena.made("explosion").len()), (1, 1));

    // A new aircraft follows by itself.
    arena.run(4.0);
    assert_eq!(["eject/stage", "eject/parachute"].map(|it| arena.value(it)), [0.0, NONE]);
}

#[test]
fn a_drone_that_is_shot_down_ejects_by_itself_and_a_player_does_not() {
    let mut arena = Arena::aloft();
    let drone = arena.spawn("fighter", arena.placing([0.0, 2000.0, 0.0], [200.0, 0.0, 0.0]));
    arena.run(5.1);
    [PLAYER, drone].into_iter().for_each(|it| arena.harm(it, 10.0));
    arena.run(2.0);
    let owners: Vec<_> = arena.made("parachute").iter().map(|it| it.owner).collect();
    assert_eq!((owners, arena.made("explosion").len()), (vec![drone], 2));
}
