//! The stock data aircraft and the examples, flown.

use hardpoint::flight_test::{Readings, landing_run, take_off_run};
use hardpoint_scenery::Scenario;

use crate::common::{Home, Report, hardpoint, repository, words};
use crate::support::{pilot, wait};
use crate::{NASA_F16, with_nasa_files};

fn example(name: &str) -> String {
    repository().join("examples").join(name).to_str().unwrap().into()
}

/// The least and the most of something over a flight.
fn range(trace: &[Readings], of: fn(&Readings) -> f64) -> (f64, f64) {
    trace.iter().map(of).fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)))
}

#[test]
fn each_example_parks_and_holds_its_trim() {
    for name in ["taildragger", "twin", "quadcopter"] {
        let mut parked = pilot(&example(name), Scenario::Runway, &[]);
        let start = wait(&mut parked, 60.0)[0];
        assert!(
            parked.now.on_ground
                && parked.now.position_ecef_m.distance(start.position_ecef_m) < 0.05,
            "{name}"
        );

        let mut flying = pilot(&example(name), Scenario::FreeFlight, &[]);
        assert!(flying.world.take_happenings().is_empty(), "{name}");
        let (low, high) = range(&wait(&mut flying, 60.0), |now| now.altitude_m);
        assert!(high - low < 10.0, "{name} moved {} m", high - low);
        assert_eq!(flying.now.speed_mps < 0.5, name == "quadcopter");
    }
}

fn takes_off_and_lands(aircraft: &str) {
    let mut departing = pilot(aircraft, Scenario::Runway, &[]);
    let (parked, stall_mps) = (departing.now, departing.world.value("aircraft/stall-speed-mps"));
    take_off_run(&mut departing, 1.1 * stall_mps).unwrap();
    let mut arriving = pilot(aircraft, Scenario::Approach, &[]);
    landing_run(&mut arriving, 1.3 * stall_mps, &parked).unwrap();
    assert_eq!(arriving.world.value("state/health"), 1.0, "{aircraft}");
}

#[test]
fn the_taildragger_the_twin_and_the_navion_take_off_and_land() {
    takes_off_and_lands("navion");
    takes_off_and_lands(&example("taildragger"));
    takes_off_and_lands(&example("twin"));
}

#[test]
fn a_folder_of_nasas_files_takes_off_and_lands_with_or_without_its_control_laws() {
    for files in [NASA_F16, NASA_F16.trim_end_matches(" F16_control.dml")] {
        let Some(home) = with_nasa_files(files) else { return };
        takes_off_and_lands(home.path("nasa").to_str().unwrap());
    }
}

#[test]
fn the_twin_trims_climbs_away_and_lands_with_one_engine_out() {
    let (twin, out) = (example("twin"), [("controls/left-engine", 0.0)]);
    let trim = Home::new().json(&[
        "trim",
        "--aircraft",
        &twin,
        "--set=controls/left-engine=0",
        "--set=air/true-speed-mps=46",
    ]);
    assert!(trim.value("model/left.thrust") < 0.0 && trim.value("controls/yaw") > 0.2);

    let mut departing = pilot(&twin, Scenario::Runway, &[]);
    let parked = departing.now;
    take_off_run(&mut departing, 40.0).unwrap();
    departing.world.set_value(out[0].0, 0.0).unwrap();
    departing.controls.gear = 0.0;
    let climbed = departing.fly(120.0, |pilot| {
        pilot.hold_climb(1.0);
        pilot.hold_track(0.0);
        pilot.controls.yaw += 0.6;
        pilot.now.altitude_m > parked.altitude_m + 100.0
    });
    assert!(climbed.unwrap().1);
    landing_run(&mut pilot(&twin, Scenario::Approach, &out), 40.0, &parked).unwrap();
}

#[test]
fn the_quadcopter_takes_off_moves_over_and_lands() {
    let mut quad = pilot(&example("quadcopter"), Scenario::Runway, &[]);
    let parked = quad.now;
    for (height_m, stick, seconds) in
        [(10.0, 0.0, 15.0), (10.0, -0.3, 5.0), (10.0, 0.0, 15.0), (-0.5, 0.0, 20.0)]
    {
        let flown = quad.fly(seconds, |quad| {
            let climb_mps = (parked.altitude_m + height_m - quad.now.altitude_m).clamp(-1.0, 2.0);
            let throttle = (0.555 + 0.2 * (climb_mps - quad.now.climb_mps())).clamp(0.0, 1.0);
            (quad.controls.throttle, quad.controls.pitch) = (throttle, stick);
            false
        });
        flown.unwrap();
        assert!((quad.now.altitude_m - parked.altitude_m - height_m.max(0.0)).abs() < 0.5);
    }
    assert!(quad.now.on_ground && quad.world.value("state/health") == 1.0);
    assert!(quad.now.position_ecef_m.distance(parked.position_ecef_m) > 20.0);
}

#[test]
fn full_throttle_at_zero_rpm_tips_nothing_over() {
    for (aircraft, engines) in [
        ("navion".to_owned(), &["navion/engine-rpm"][..]),
        (example("taildragger"), &["taildragger/engine-rpm"]),
        (example("twin"), &["twin/left-rpm", "twin/right-rpm"]),
    ] {
        let stopped = engines.iter().map(|&rpm| (rpm, 0.0));
        let sets: Vec<_> = stopped.chain([("controls/throttle", 1.0)]).collect();
        let mut pilot = pilot(&aircraft, Scenario::Runway, &sets);
        assert_eq!(pilot.world.value("engine/rpm"), 0.0);
        let trace = wait(&mut pilot, 8.0);
        let tilt = |now: &Readings| (now.attitude_deg - trace[0].attitude_deg).truncate().length();
        assert!(trace.iter().all(|now| now.on_ground && tilt(now) < 3.0), "{aircraft}");
        assert!(pilot.world.value("engine/rpm") > 1500.0);
    }
}

#[test]
fn parked_in_a_pure_crosswind_no_data_aircraft_rocks() {
    for aircraft in ["f16".into(), "navion".into(), example("taildragger"), example("twin")] {
        let mut pilot = pilot(&aircraft, Scenario::Runway, &[("wind/east-mps", 12.0)]);
        wait(&mut pilot, 10.0);
        let (_, fastest_dps) = range(&wait(&mut pilot, 10.0), |now| now.rates_dps.length());
        assert!(fastest_dps < 0.01, "{aircraft} rocks at {fastest_dps} deg/s");
    }
}

/// The twin, with one piece of its file replaced.
fn altered_twin(from: &str, to: &str) -> Home {
    let (home, text) =
        (Home::new(), std::fs::read_to_string(example("twin/aircraft.toml")).unwrap());
    assert!(text.contains(from));
    home.write("twin/aircraft.toml", text.replace(from, to));
    home
}

#[test]
fn an_actuator_lag_does_not_change_the_trim() {
    let lag = r#"kind = "lag", input = "-14 deg * controls.pitch", time = "0.08 s""#;
    let trim = |block: &str| {
        altered_twin(lag, block).json(&words("trim --aircraft twin --set air/true-speed-mps=45"))
    };
    let direct = trim(r#"kind = "gain", input = "controls.pitch", gain = "-14 deg""#);
    for lagged in [trim(lag), trim(&lag.replace("0.08 s\"", "3 s\", rate = \"1 deg/s\""))] {
        for name in ["controls/pitch", "controls/throttle", "air/alpha-deg", "model/elevator"] {
            assert!((lagged.value(name) - direct.value(name)).abs() < 1e-6, "{name}");
        }
    }
}

#[test]
fn a_zero_wing_area_or_an_impossible_inertia_is_refused_at_its_line() {
    for (from, to, cause) in
        [("184 ft2", "0 ft2", "above zero"), ("5900 kg m2", "9900 kg m2", "impossible inertia")]
    {
        let home = altered_twin(from, to);
        let line =
            home.read("twin/aircraft.toml").lines().position(|line| line.contains(to)).unwrap() + 1;
        let said = home.failure(&words("run --aircraft twin"));
        assert!(said.contains(&format!("aircraft.toml:{line}:")) && said.contains(cause), "{said}");
    }
}

#[test]
fn a_jsbsim_aircraft_is_refused_by_that_name() {
    let home = Home::new();
    home.write("c172/c172.xml", "<?xml version='1.0'?>\n<fdm_config name='c172'></fdm_config>");
    for path in ["c172", "c172/c172.xml"] {
        assert!(home.failure(&["run", "--aircraft", path]).contains("JSBSim"));
    }
}

#[test]
fn the_smallest_aircraft_in_the_manual_glides() {
    let (home, manual) =
        (Home::new(), std::fs::read_to_string(repository().join("docs/aircraft.md")).unwrap());
    let blocks = manual.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap());
    home.write("small/aircraft.toml", blocks.collect::<String>());
    let report = home.json(&words("run --aircraft small --seconds 30"));
    assert!(
        report.events("not-trimmed").is_empty()
            && (0.3..4.0).contains(&report.value("velocity/down-mps"))
    );
}

#[test]
fn the_navion_drops_a_wing_in_the_stall_and_recovers_with_the_stick_forward() {
    let mut navion = pilot(
        "navion",
        Scenario::FreeFlight,
        &[("position/altitude-m", 2000.0), ("air/true-speed-mps", 38.0)],
    );
    (navion.controls.throttle, navion.controls.pitch) = (0.0, 1.0);
    let stalled = wait(&mut navion, 12.0);
    assert!(range(&stalled, |now| now.stall_warning).1 == 1.0);
    assert!(range(&stalled, |now| now.rates_dps.x.abs()).1 > 20.0);
    navion.controls.pitch = 0.0;
    wait(&mut navion, 2.0);
    let recovering = navion.fly(20.0, |pilot| {
        pilot.hold_bank(0.0);
        pilot.hold_pitch(-4.0);
        false
    });
    recovering.unwrap();
    assert!(navion.now.stall_warning == 0.0 && navion.now.attitude_deg.x.abs() < 5.0);
}

#[test]
fn the_f16s_control_laws_keep_it_within_its_limits_whatever_the_stick_does() {
    let mut random = fastrand::Rng::with_seed(4);
    for speed_mps in [130.0, 200.0, 320.0] {
        let mut f16 = pilot(
            "f16",
            Scenario::FreeFlight,
            &[("position/altitude-m", 6000.0), ("air/true-speed-mps", speed_mps)],
        );
        f16.controls.throttle = 1.0;
        for _ in 0..12 {
            [f16.controls.pitch, f16.controls.roll] =
                [(); 2].map(|()| f64::from(random.i32(-1..=1)));
            let trace = wait(&mut f16, 1.5);
            let (alpha_deg, load_g) =
                (range(&trace, |now| now.alpha_deg), range(&trace, |now| now.lift_g));
            assert!(alpha_deg.0 > -15.0 && alpha_deg.1 < 28.0, "{alpha_deg:?}");
            assert!(load_g.0 > -5.0 && load_g.1 < 9.5, "{load_g:?}");
            assert!(range(&trace, |now| now.beta_deg.abs()).1 < 10.0);
        }
    }
}

#[test]
fn the_f16_takes_off_from_a_few_key_presses_and_holds_a_turn_hands_off() {
    let presses = [
        ("0", "brakes 0"),
        ("0", "throttle 1"),
        ("9", "pitch 1"),
        ("10.5", "pitch 0"),
        ("13", "gear 0"),
    ];
    let presses: String =
        presses.map(|(at, set)| format!(" --at '{at} set controls/{set}'")).concat();
    let climbing = hardpoint(&format!("run runway --aircraft f16 --seconds 30{presses}"));
    assert!(climbing.value("position/height-m") > 100.0 && climbing.value("gear/extension") == 0.0);
    assert!(climbing.value("engine/power") > 1.9 && climbing.value("fuel/flow-kgps") > 4.0);

    let turning = hardpoint(
        "run --aircraft f16 --seconds 30 --set position/altitude-m=2000 --at '0 set controls/roll 1' --at '0.2 set controls/roll 0'",
    );
    assert!(
        (30.0..55.0).contains(&turning.value("attitude/roll-deg"))
            && turning.value("attitude/heading-deg") > 50.0
    );
    assert!((turning.value("position/altitude-m") - 2000.0).abs() < 60.0);
}

#[test]
fn a_data_aircraft_flies_the_same_bits_alone_and_in_a_fleet() {
    let motion = |report: &Report| {
        ["position/altitude-m", "attitude/roll-deg", "air/beta-deg"]
            .map(|name| report.value(name).to_bits())
    };
    for aircraft in ["f16", "navion"] {
        let line = format!(
            "run --aircraft {aircraft} --seconds 5 --set controls/roll=0.4 --set controls/pitch=0.3 --set model/rudder=2"
        );
        assert_eq!(motion(&hardpoint(&line)), motion(&hardpoint(&format!("{line} --count 19"))));
    }
}
