//! Chasing, duels, and attacks on the ground.

use std::f64::consts::TAU;

use super::*;

impl Arena {
    fn opponent(
        &mut self,
        aircraft: &str,
        placing: Placing,
        team: u32,
        skill: f64,
        arms: &str,
    ) -> u64 {
        let handle = self.enlist(aircraft, team, placing);
        self.set(handle, "autopilot/skill", skill);
        self.order(handle, &format!("arm {arms}"));
        self.order(handle, "autopilot attack");
        handle
    }
}

/// Two of a kind meet, each on any heading. Gives which of them is the first to be left alone.
fn duel(hangar: &Hangar, skills: [f64; 2], arms: &str, seed: u64) -> Option<usize> {
    let (mut arena, mut random) =
        (hangar.fly(Scenario::Runway, &[], seed), fastrand::Rng::with_seed(seed));
    let pair = [0, 1].map(|side| {
        let place_km = [-14.0 + 4.0 * side as f64, 8.0 + 2.0 * random.f64()];
        let placing =
            arena.near_home(place_km, 2000.0 + 1500.0 * random.f64(), TAU * random.f64(), 170.0);
        arena.opponent(&hangar.aircraft, placing, 1 + side, skills[side as usize], arms)
    });
    for (one, other) in [(0, 1), (1, 0)] {
        arena.set(pair[one], "autopilot/target", pair[other] as f64);
    }
    arena.until(300.0, |it| !pair.iter().all(|&handle| it.lives(handle)));
    let alive = pair.map(|handle| arena.lives(handle));
    (alive[0] != alive[1]).then_some(usize::from(alive[1]))
}

#[test]
fn the_ace_beats_the_novice() {
    let seeds = full_or(100, 5);
    for (aircraft, arms) in [("f16", "gun"), ("fighter", "gun"), ("f16", "air")] {
        let hangar = Hangar::of(aircraft);
        let winners: Vec<_> =
            (1..=seeds).map(|seed| duel(&hangar, [3.0, 1.0], arms, seed)).collect();
        let [won, lost] = [0, 1].map(|side| winners.iter().filter(|&&it| it == Some(side)).count());
        println!("{aircraft} armed `{arms}`: the ace won {won} and lost {lost} of {seeds}");
        assert!(100 * won as u64 >= 80 * seeds, "{aircraft} armed `{arms}`: {winners:?}");
    }
}

#[test]
fn a_chase_settles_behind_its_foe_and_never_fires_or_follows_a_friend() {
    let hangar = Hangar::of("f16");
    let mut arena = hangar.fly(Scenario::FreeFlight, &[], 1);
    arena.change(Effect::Team(PLAYER, 1));
    let [_, foe] = [(1, -5.0), (2, -9.0)].map(|(team, north_km)| {
        let handle =
            arena.enlist("fighter", team, arena.near_home([north_km, 3.0], 3000.0, 3.0, 150.0));
        arena.order(handle, "autopilot patrol");
        handle
    });
    arena.order(PLAYER, "arm gun");
    arena.order(PLAYER, "autopilot chase");
    arena.run(240.0);
    assert_eq!(arena.value("autopilot/engaging"), foe as f64);
    let behind_m = arena.thing(foe).toward_body_m(arena.position_ecef_m(PLAYER));
    assert!((-650.0..-350.0).contains(&behind_m.x) && behind_m.length() < 700.0, "{behind_m}");
    assert_eq!(arena.value("weapons/rounds-fired"), 0.0);
}

#[test]
fn attack_destroys_what_stands_on_the_ground_with_missiles_then_bombs_or_with_the_gun() {
    for (aircraft, arms, targets, used) in [
        ("f16", "ground", 6, &["ground", "bombs"][..]),
        ("fighter", "gun", 2, &["rounds"]),
        ("trainer", "gun", 1, &["rounds"]),
    ] {
        let hangar = Hangar::of(aircraft);
        let mut arena = hangar.fly(Scenario::FreeFlight, &[("autopilot/skill", 3.0)], 1);
        let targets: Vec<_> = (0..targets)
            .map(|number| {
                arena.enlist(
                    "ground-target",
                    2,
                    arena.near_home([0.3 * f64::from(number), 0.1], 10.0, 0.0, 0.0),
                )
            })
            .collect();
        arena.order(PLAYER, &format!("arm {arms}"));
        let left = |it: &Arena| {
            used.iter().map(|name| it.value(&format!("weapons/{name}"))).collect::<Vec<_>>()
        };
        let loaded = left(&arena);
        arena.order(PLAYER, "autopilot attack");
        let done = arena.until(900.0, |it| !targets.iter().any(|&target| it.lives(target)));
        println!("{aircraft} armed `{arms}` took {} s", arena.world.day().time_s());
        assert!(done && arena.lives(PLAYER), "{aircraft}: {:?}", arena.events);
        assert!(left(&arena).iter().zip(loaded).all(|(&left, loaded)| left < loaded), "{aircraft}");
    }
}

#[test]
fn an_ace_answers_a_missile_with_flares_and_a_break() {
    let hangar = Hangar::of("f16");
    let mut arena = hangar.fly(Scenario::Runway, &[], 1);
    let [quarry, hunter] = [(1, -12.0, "gun"), (2, -15.0, "air")].map(|(team, north_km, arms)| {
        arena.opponent("f16", arena.near_home([north_km, 9.0], 3000.0, 0.0, 170.0), team, 3.0, arms)
    });
    arena.set(hunter, "autopilot/target", quarry as f64);
    let flares = arena.value_of(quarry, "weapons/flares");
    assert!(arena.until(30.0, |it| it.value_of(quarry, "autopilot/phase") == 8.0));
    assert!(arena.until(10.0, |it| it.value_of(quarry, "weapons/flares") < flares));
}
