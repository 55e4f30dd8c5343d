//! Taking off and landing.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;
use std::process::Command;

use super::*;
use crate::common::{Home, repository};
use crate::workshop::new;

const TEN_KNOTS_MPS: f64 = 5.144;

/// Across home's runway, from either side by turns.
fn gusty(seed: u64) -> [(&'static str, f64); 2] {
    let side = if seed.is_multiple_of(2) { 1.0 } else { -1.0 };
    [("wind/east-mps", side * TEN_KNOTS_MPS), ("weather/turbulence", 0.33)]
}

/// The worst of a landing, from the first touch to the stop.
#[derive(Clone, Copy, Debug, Default)]
struct Arrival {
    sink_mps: f64,
    off_centre_m: f64,
}

impl Arena {
    /// How far it is from the centre line; infinite off the runway.
    fn off_centre_m(&self) -> f64 {
        let thing = self.thing(PLAYER);
        let under =
            self.world.scenery().runway_under(thing.position_ecef_m, thing.attitude() * DVec3::X);
        under.map_or(f64::INFINITY, |(_, place_m)| place_m.y.abs())
    }

    /// None unless it stops, whole.
    fn land(&mut self, line: &str, seconds: f64) -> Option<Arrival> {
        self.order(PLAYER, line);
        let mut worst = Arrival::default();
        self.until(seconds, |it| {
            if it.world.player().on_ground {
                worst.off_centre_m = worst.off_centre_m.max(it.off_centre_m());
            }
            it.said("autopilot: off") || !it.lives(PLAYER)
        });
        let sinks =
            self.events.iter().filter_map(|event| event.strip_prefix("landed: sinking at "));
        let sinks_mps = sinks.map(|sink| sink.trim_end_matches(" m/s").parse::<f64>().unwrap());
        worst.sink_mps = sinks_mps.reduce(f64::max)?;
        (self.said("autopilot: off: stopped") && self.world.player().health == 1.0).then_some(worst)
    }
}

impl Arrival {
    fn is_good(&self) -> bool {
        self.sink_mps < 2.0 && self.off_centre_m < 5.0
    }
}

fn lands_and_takes_off(aircraft: &str) {
    let (hangar, seeds) = (Hangar::of(aircraft), full_or(100, 3));
    let land = |sets: &[(&str, f64)], seed| {
        hangar.fly(Scenario::Approach, sets, seed).land("autopilot land", 600.0)
    };
    let calm = land(&[], 1);
    assert!(calm.is_some_and(|it| it.is_good()), "{aircraft} in calm air: {calm:?}");
    let arrivals: Vec<_> = (1..=seeds).filter_map(|seed| land(&gusty(seed), seed)).collect();
    let good = arrivals.iter().filter(|it| it.is_good()).count() as u64;
    let worst = |of: fn(&Arrival) -> f64| arrivals.iter().map(of).fold(0.0, f64::max);
    let (sink_mps, off_centre_m) = (worst(|it| it.sink_mps), worst(|it| it.off_centre_m));
    println!("{aircraft}: {good} of {seeds} good; at worst {sink_mps} m/s and {off_centre_m:.1} m");
    assert!(100 * good >= 95 * seeds, "{aircraft}: {arrivals:?}");

    for seed in 0..=full_or(100, 1) {
        let sets = gusty(seed);
        let mut arena = hangar.fly(Scenario::Runway, if seed == 0 { &[] } else { &sets }, seed);
        arena.order(PLAYER, "autopilot take-off");
        let away = arena.until(150.0, |it| {
            let strayed = it.world.player().on_ground && it.off_centre_m() > 10.0;
            assert!(!strayed, "{aircraft} left the centre line with seed {seed}");
            it.value("autopilot/mode") == 1.0 && it.value("position/height-m") > 150.0
        });
        assert!(away && arena.said("took-off"), "{aircraft}, seed {seed}: {:?}", arena.events);
        assert_eq!(arena.value("controls/flaps"), 0.0);
        assert_eq!(arena.value("controls/gear"), 1.0 - arena.value("aircraft/retractable-gear"));
    }
}

#[test]
fn every_powered_stock_aircraft_lands_and_takes_off_in_calm_air_and_in_a_gusty_crosswind() {
    POWERED.into_iter().for_each(lands_and_takes_off);
}

#[test]
fn the_aircraft_of_each_template_lands_and_takes_off() {
    let home = Home::new();
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join("authoring/release");
    let library = |folder: &Path, id: &str| folder.join(format!("{DLL_PREFIX}{id}{DLL_SUFFIX}"));
    for (language, build) in [("toml", ""), ("c", "make"), ("rust", "cargo build --release")] {
        let id = format!("landing_{language}");
        let project = new(&home, &id, "aircraft", language);
        if let [program, ref arguments @ ..] = build.split_whitespace().collect::<Vec<_>>()[..] {
            let output =
                Command::new(program).args(arguments).current_dir(&project).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
        let path = match language {
            "toml" => project,
            "c" => library(&project, &id),
            _ => library(&built, &id),
        };
        lands_and_takes_off(path.to_str().unwrap());
    }
}

#[test]
fn a_twin_that_it_has_never_met_lands_and_takes_off() {
    lands_and_takes_off(repository().join("examples/twin").to_str().unwrap());
}

#[test]
fn it_lands_from_anywhere_in_a_steady_wind() {
    let mut random = fastrand::Rng::with_seed(7);
    for aircraft in ["fighter", "f16", "navion"] {
        let hangar = Hangar::of(aircraft);
        for seed in 0..full_or(20, 2) {
            let mut arena = hangar.fly(Scenario::FreeFlight, &gusty(seed)[..1], seed);
            let place_km = [(); 2].map(|()| 30.0 * random.f64() - 15.0);
            let ground = arena.world.site(arena.near_home(place_km, 0.0, 0.0, 0.0).position_ecef_m);
            let altitude_m = 500.0 + 2000.0 * random.f64() - ground.unwrap().height_m;
            let speed_mps = arena.value("air/true-speed-mps");
            let placing = arena.near_home(
                place_km,
                altitude_m,
                std::f64::consts::TAU * random.f64(),
                speed_mps,
            );
            arena.change(Effect::Place(PLAYER, Box::new(placing)));
            let arrival = arena.land("autopilot land", 2400.0);
            let (events, time_s) = (&arena.events, arena.world.day().time_s());
            println!(
                "{aircraft} from {place_km:.1?} km, {altitude_m:.0} m: {time_s} s, {events:?}"
            );
            assert!(arrival.is_some_and(|it| it.is_good()), "{aircraft}: {arrival:?} {events:?}");
        }
    }
}

#[test]
fn it_lands_where_it_is_told_and_taxis_back_to_leave_again() {
    let hangar = Hangar::of("fighter");
    let mut arena = hangar.fly(Scenario::FreeFlight, &[], 1);
    assert!(arena.land("autopilot land basn 36", 900.0).is_some(), "{:?}", arena.events);
    assert!(arena.said("autopilot: off: stopped on BASN 36"));
    // Any mode that flies takes off first.
    arena.order(PLAYER, "autopilot patrol");
    assert!(arena.until(5.0, |it| it.value("autopilot/phase") == 1.0), "it does not taxi");
    assert!(arena.until(400.0, |it| it.value("position/height-m") > 500.0), "{:?}", arena.events);
    assert_eq!((arena.value("autopilot/mode"), arena.value("state/health")), (4.0, 1.0));
}
