//! Holds, routes, the flight director, handing over, and keeping off the ground.

use super::*;
use crate::common::{Home, hardpoint, repository, words};
use crate::workshop::new;

#[test]
fn it_reaches_and_holds_the_altitude_heading_and_speed_that_are_selected() {
    let bare = [("f16/assist", 0.0)];
    for (aircraft, sets) in POWERED.map(|id| (id, &[][..])).into_iter().chain([("f16", &bare[..])])
    {
        let hangar = Hangar::of(aircraft);
        let mut arena = hangar.fly(Scenario::FreeFlight, sets, 1);
        let wanted = [
            ("altitude-m", "position/altitude-m", arena.value("position/altitude-m") + 150.0, 1.0),
            ("heading-deg", "attitude/heading-deg", 200.0, 0.5),
            (
                "speed-mps",
                "air/calibrated-speed-mps",
                0.85 * arena.value("aircraft/cruise-speed-mps"),
                0.3,
            ),
        ];
        for (name, _, value, _) in wanted {
            arena.set(PLAYER, &format!("autopilot/{name}"), value);
        }
        arena.order(PLAYER, "autopilot hold");
        arena.until(130.0, |it| {
            assert!((0.3..2.0).contains(&it.value("air/load-g")), "{aircraft} is rough");
            false
        });
        for (_, name, value, within) in wanted {
            let found = arena.value(name);
            assert!((found - value).abs() < within, "{aircraft} {sets:?}: {name} is {found}");
        }
    }
}

#[test]
fn it_passes_each_waypoint_in_turn_and_then_holds() {
    let hangar = Hangar::of("fighter");
    let mut arena = hangar.fly(Scenario::FreeFlight, &[], 1);
    let places =
        [[-6.0, 9.0], [-16.0, 2.0]].map(|km| arena.near_home(km, 1500.0, 0.0, 0.0).position_ecef_m);
    for place_m in places {
        let site = arena.world.site(place_m).unwrap();
        arena
            .order(PLAYER, &format!("waypoint {}, {} 1500", site.latitude_deg, site.longitude_deg));
    }
    arena.order(PLAYER, "waypoint home");
    arena.order(PLAYER, "autopilot route");
    let home_m = arena.near_home([0.0; 2], 1500.0, 0.0, 0.0).position_ecef_m;
    for place_m in places.into_iter().chain([home_m]) {
        assert!(arena.until(200.0, |it| it.position_ecef_m(PLAYER).distance(place_m) < 150.0));
    }
    assert!(arena.said("autopilot: waypoint 3 of 3") && arena.said("autopilot: hold"));
    assert_eq!(arena.value("autopilot/mode"), 1.0);
}

#[test]
fn the_stick_takes_the_controls_back_but_a_tremble_does_not() {
    let hangar = Hangar::of("navion");
    let mut arena = hangar.fly(Scenario::FreeFlight, &[("autopilot/speed-mps", 42.0)], 1);
    arena.order(PLAYER, "autopilot hold");
    arena.run(60.0);
    arena.set(PLAYER, "controls/roll", arena.value("controls/roll-trim") + 0.05);
    arena.run(1.0);
    assert_eq!(arena.value("autopilot/mode"), 1.0);
    arena.set(PLAYER, "controls/roll", 0.5);
    arena.run(0.1);
    assert_eq!((arena.value("autopilot/mode"), arena.value("controls/roll")), (0.0, 0.5));
    assert!(arena.said("autopilot: off: you have control"));

    // It has left the aircraft trimmed for the new speed.
    arena.set(PLAYER, "controls/roll", arena.value("controls/roll-trim"));
    assert!(!arena.until(10.0, |it| it.value("velocity/down-mps").abs() > 1.0));
}

#[test]
fn a_player_who_follows_the_flight_director_gets_there_and_it_moves_nothing_itself() {
    let hangar = Hangar::of("fighter");
    let wanted = [("autopilot/altitude-m", 1200.0), ("autopilot/heading-deg", 120.0)];
    let mut arena = hangar.fly(Scenario::FreeFlight, &wanted, 1);
    let controls = arena.world.player().controls;
    arena.order(PLAYER, "director hold");
    arena.run(2.0);
    assert_eq!((arena.world.player().controls, arena.value("autopilot/mode")), (controls, 0.0));
    for _ in 0..900 {
        for control in ["roll", "pitch"] {
            let off_deg = arena.value(&format!("autopilot/director-{control}-deg"));
            arena.set(PLAYER, &format!("controls/{control}"), 0.02 * off_deg);
        }
        arena.run(0.1);
    }
    assert!((arena.value("position/altitude-m") - 1200.0).abs() < 20.0);
    assert!((arena.value("attitude/heading-deg") - 120.0).abs() < 10.0);
}

#[test]
fn it_pulls_out_of_a_dive_whichever_way_up_and_a_hold_does_not_fly_into_a_mountain() {
    for (aircraft, roll_deg) in [("fighter", 170.0), ("f16", -100.0), ("dart", 0.0)] {
        let hangar = Hangar::of(aircraft);
        let dive = [
            ("position/height-m", 1300.0),
            ("attitude/pitch-deg", -60.0),
            ("attitude/roll-deg", roll_deg),
            ("velocity/north-mps", 80.0),
            ("velocity/down-mps", 140.0),
            ("autopilot/altitude-m", 100.0),
            ("autopilot/heading-deg", 330.0),
        ];
        let mut arena = hangar.fly(Scenario::FreeFlight, &dive, 1);
        arena.order(PLAYER, "autopilot hold");
        let mut highest_m: f64 = 0.0;
        arena.until(200.0, |it| {
            assert!(it.value("position/height-m") > 15.0, "{aircraft}: {:?}", it.events);
            highest_m =
                highest_m.max(it.value("position/altitude-m") - it.value("position/height-m"));
            false
        });
        assert!(highest_m > 600.0, "{aircraft} met no mountain");
    }
}

#[test]
fn opponents_patrol_and_wander_in_the_mountains_without_touching_them() {
    let hangar = Hangar::of("trainer");
    let mut arena = hangar.fly(Scenario::Runway, &[("weather/turbulence", 0.33)], 1);
    let homes_km = [[14.0, -7.0], [22.0, 8.0], [34.0, -1.0], [26.0, -14.0]];
    let mut fleet = Vec::new();
    for (number, aircraft) in POWERED.into_iter().enumerate() {
        for (place, home_km) in homes_km.into_iter().enumerate().take(full_or(4, 2)) {
            let home_km = [home_km[0] + 1.3 * number as f64, home_km[1]];
            let sea_m = arena.near_home(home_km, 0.0, 0.0, 0.0).position_ecef_m;
            let ground_m = -arena.world.site(sea_m).unwrap().height_m;
            let handle =
                arena.enlist(aircraft, 1, arena.near_home(home_km, ground_m + 700.0, 0.0, 0.0));
            // It would fly far below the peaks, if it could.
            arena.set(handle, "autopilot/altitude-m", 300.0);
            arena.order(handle, if place == 1 { "autopilot wander" } else { "autopilot patrol" });
            fleet.push((aircraft, place, handle, arena.position_ecef_m(handle)));
        }
    }
    let (mut lowest_m, mut highest_ground_m) = (f64::MAX, 0.0f64);
    arena.until(full_or(3600.0, 400.0), |it| {
        for &(aircraft, place, handle, home_m) in &fleet {
            let (at_m, time_s) = (it.position_ecef_m(handle), it.world.day().time_s());
            let site = it.world.site(at_m).unwrap();
            let about = || format!("{aircraft} {place} at {time_s} s, {site:?}");
            assert!(it.lives(handle) && site.height_m > 10.0, "{}", about());
            assert!(at_m.distance(home_m) < 16_000.0, "strayed: {}", about());
            lowest_m = lowest_m.min(site.height_m);
            highest_ground_m = highest_ground_m.max(site.altitude_m - site.height_m);
        }
        false
    });
    println!(
        "{} aircraft kept {lowest_m:.0} m above ground up to {highest_ground_m:.0} m",
        fleet.len()
    );
    assert!(highest_ground_m > 1500.0);
}

#[test]
fn a_reload_or_a_rewind_in_the_middle_of_a_fight_changes_no_bit() {
    let fight = |more: &str| hardpoint(&format!("run dogfight --at '0 autopilot attack' {more}"));
    let straight = fight("--seconds 40");
    assert_eq!(fight("--seconds 40 --at '21.3 reload pilot-auto'").hash(), straight.hash());
    assert_eq!(fight("--seconds 50 --at '30 rewind 10'").hash(), straight.hash());
}

#[test]
fn it_flies_on_when_the_aircraft_is_swapped_under_it() {
    let report = hardpoint(
        "run --aircraft f16 --at '0 autopilot hold' --at '5 aircraft trainer' --seconds 60",
    );
    assert_eq!((report.value("autopilot/mode"), report.value("state/health")), (1.0, 1.0));
    assert!(
        (report.value("position/altitude-m") - report.value("autopilot/altitude-m")).abs() < 2.0
    );
    assert!(report.value("air/calibrated-speed-mps") < 70.0);
}

#[test]
fn what_it_cannot_do_is_refused_with_the_cause() {
    let (home, quadcopter) = (Home::new(), repository().join("examples/quadcopter"));
    for (more, cause) in [
        ("--at '0 autopilot lnad'", "did you mean `land`"),
        ("--at '0 autopilot land NOWHERE'", "the nearest are HOME"),
        ("--at '0 autopilot hold 5'", "does not take `5`"),
        ("--at '0 autopilot route'", "there is no route"),
        ("--at '0 waypoint 95 10'", "no latitude and longitude"),
        ("--at '0 waypoint 48,5 11'", "write decimals with a point"),
        ("--at '0 waypoint 2E5'", "no airfield or runway is `2E5`"),
        ("--at '0 autopilot toggle'", "usage: autopilot"),
        ("--at '0 waypoint 10 10 high'", "usage: waypoint"),
        (
            &format!("--aircraft '{}' --at '0 autopilot hold'", quadcopter.display()),
            "only aeroplanes",
        ),
    ] {
        let said = home.failure(&words(&format!("run --seconds 0.1 {more}")));
        assert!(said.contains(cause), "{more}: {said}");
    }
}

#[test]
fn the_pilot_template_builds_and_circles_in_any_aeroplane() {
    let home = Home::new();
    new(&home, "circler", "pilot", "rust");
    assert_eq!(home.json(&["check", "circler"]).0["failed"], 0);
    home.json(&["install", "circler", "--yes"]);
    for aircraft in POWERED {
        let line = format!("run --aircraft {aircraft} --at '0 circle 25' --seconds 60");
        let report = home.json(&words(&line));
        let (bank_deg, low_m) = (report.value("attitude/roll-deg"), report.value("circler/low-m"));
        assert!(
            (bank_deg - 25.0).abs() < 3.0 && low_m.abs() < 25.0,
            "{aircraft}: {bank_deg}, {low_m}"
        );
    }
}
