//! Chasing, duels, and attacks on the ground.

use std::f64::consts::TAU;

use super::*;

impl Sortie<'_> {
    fn opponent(
        &mut self,
        aircraft: &str,
        placing: Placing,
        team: u32,
        skill: f64,
        arms: &str,
    ) -> u64 {
        let handle = self.spawn(aircraft, team, placing);
        self.set(handle, "autopilot/skill", skill);
        self.order(handle, &format!("arm {arms}"));
        self.order(handle, "autopilot attack");
        handle
    }
}

/// Two of a kind meet, each on any heading. Gives which of them is the first to be left alone.
fn duel(hangar: &Hangar, skills: [f64; 2], arms: &str, seed: u64) -> Option<usize> {
    let (mut sortie, mut random) =
        (hangar.fly(Scenario::Runway, &[], seed), fastrand::Rng::with_seed(seed));
    let pair = [0, 1].map(|side| {
        let place_km = [-14.0 + 4.0 * side as f64, 8.0 + 2.0 * random.f64()];
        let placing =
            sortie.placing(place_km, 2000.0 + 1500.0 * random.f64(), TAU * random.f64(), 170.0);
        sortie.opponent(&hangar.aircraft, placing, 1 + side, skills[side as usize], arms)
    });
    for (one, other) in [(0, 1), (1, 0)] {
        sortie.set(pair[one], "autopilot/target", pair[other] as f64);
    }
    sortie.until(300.0, |it| !pair.iter().all(|&handle| it.lives(handle)));
    let alive = pair.map(|handle| sortie.lives(handle));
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
    let mut sortie = hangar.fly(Scenario::FreeFlight, &[], 1);
    sortie.world.change(Effect::Team(PLAYER, 1)).unwrap();
    let [_, foe] = [(1, -5.0), (2, -9.0)].map(|(team, north_km)| {
        let handle =
            sortie.spawn("fighter", team, sortie.placing([north_km, 3.0], 3000.0, 3.0, 150.0));
        sortie.order(handle, "autopilot patrol");
        handle
    });
    sortie.order(PLAYER, "arm gun");
    sortie.order(PLAYER, "autopilot chase");
    sortie.run(240.0);
    assert_eq!(sortie.value("autopilot/engaging"), foe as f64);
    let behind_m = sortie.world.thing(foe).unwrap().toward_body_m(sortie.position_ecef_m(PLAYER));
    assert!((-650.0..-350.0).contains(&behind_m.x) && behind_m.length() < 700.0, "{behind_m}");
    assert_eq!(sortie.value("weapons/rounds-fired"), 0.0);
}

#[test]
fn attack_destroys_what_stands_on_the_ground_with_missiles_then_bombs_or_with_the_gun() {
    for (aircraft, arms, targets, used) in [
        ("f16", "ground", 6, &["ground", "bombs"][..]),
        ("fighter", "gun", 2, &["rounds"]),
        ("trainer", "gun", 1, &["rounds"]),
    ] {
        let hangar = Hangar::of(aircraft);
        let mut sortie = hangar.fly(Scenario::FreeFlight, &[("autopilot/skill", 3.0)], 1);
        let targets: Vec<_> = (0..targets)
            .map(|number| {
                sortie.spawn(
                    "ground-target",
                    2,
                    sortie.placing([0.3 * f64::from(number), 0.1], 10.0, 0.0, 0.0),
                )
            })
            .collect();
        sortie.order(PLAYER, &format!("arm {arms}"));
        let left = |it: &Sortie| {
            used.iter().map(|name| it.value(&format!("weapons/{name}"))).collect::<Vec<_>>()
        };
        let loaded = left(&sortie);
        sortie.order(PLAYER, "autopilot attack");
        let done = sortie.until(900.0, |it| !targets.iter().any(|&target| it.lives(target)));
        println!("{aircraft} armed `{arms}` took {} s", sortie.world.day().time_s());
        assert!(done && sortie.lives(PLAYER), "{aircraft}: {:?}", sortie.events);
        assert!(
            left(&sortie).iter().zip(loaded).all(|(&left, loaded)| left < loaded),
            "{aircraft}"
        );
    }
}

#[test]
fn an_ace_answers_a_missile_with_flares_and_a_break() {
    let hangar = Hangar::of("f16");
    let mut sortie = hangar.fly(Scenario::Runway, &[], 1);
    let [quarry, hunter] = [(1, -12.0, "gun"), (2, -15.0, "air")].map(|(team, north_km, arms)| {
        sortie.opponent("f16", sortie.placing([north_km, 9.0], 3000.0, 0.0, 170.0), team, 3.0, arms)
    });
    sortie.set(hunter, "autopilot/target", quarry as f64);
    let flares = sortie.value_of(quarry, "weapons/flares");
    assert!(sortie.until(30.0, |it| it.value_of(quarry, "autopilot/phase") == 8.0));
    assert!(sortie.until(10.0, |it| it.value_of(quarry, "weapons/flares") < flares));
}
