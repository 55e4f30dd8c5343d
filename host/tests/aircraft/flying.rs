//! What every stock aircraft must do: fly hands off, park, stall and crash.

use hardpoint_scenery::Scenario;

use crate::common::hardpoint;
use crate::{STOCK, pilot, wait};

#[test]
fn each_aircraft_starts_trimmed_and_flies_a_minute_hands_off() {
    for aircraft in STOCK {
        let trace = wait(&mut pilot(aircraft, Scenario::FreeFlight, &[]), 60.0);
        for now in &trace {
            let held = match aircraft {
                "glider" => (now.speed_mps / trace[0].speed_mps - 1.0).abs() < 0.05,
                _ => (now.altitude_m - trace[0].altitude_m).abs() < 30.0,
            };
            assert!(held && now.attitude_deg.x.abs() < 5.0, "{aircraft}: {now:?}");
        }
        let report = hardpoint(&format!("run --aircraft {aircraft} --seconds 60"));
        assert!(report.events("not-trimmed").is_empty() && report.events("crashed").is_empty());
        assert!(
            (report.value("position/altitude-m") - trace.last().unwrap().altitude_m).abs() < 0.1
        );
    }
}

#[test]
fn each_aircraft_sits_still_on_the_runway_in_calm_and_in_a_crosswind() {
    for (aircraft, wind_mps) in STOCK.into_iter().flat_map(|id| [(id, 0.0), (id, 8.0)]) {
        let trace =
            wait(&mut pilot(aircraft, Scenario::Runway, &[("wind/east-mps", wind_mps)]), 60.0);
        for now in &trace {
            let moved_m = now.position_ecef_m.distance(trace[0].position_ecef_m);
            let rocks = now.time_s > 10.0 && now.rates_dps.length() > 0.05;
            assert!(
                moved_m < 0.05 && now.on_ground && !rocks,
                "{aircraft} in {wind_mps} m/s: {now:?}"
            );
        }
    }
}

#[test]
fn flying_into_the_runway_is_a_crash_that_names_its_cause() {
    for aircraft in STOCK {
        let dive =
            "--set position/height-m=10 --set attitude/pitch-deg=-20 --set air/true-speed-mps=60";
        let report = hardpoint(&format!("run runway --aircraft {aircraft} {dive} --seconds 3"));
        assert_eq!(report.value("state/crashed"), 1.0, "{aircraft}");
        assert!(report.events("crashed")[0].starts_with("hit the ground at"), "{aircraft}");
    }
}

#[test]
fn a_drop_of_five_metres_is_a_crash_and_one_of_twenty_centimetres_does_no_harm() {
    for aircraft in STOCK.into_iter().filter(|&aircraft| aircraft != "dart") {
        let parked_m = pilot(aircraft, Scenario::Runway, &[]).world.value("position/height-m");
        let after = |drop_m: f64| {
            let height_m = parked_m + drop_m;
            let line = format!(
                "run runway --aircraft {aircraft} --set position/height-m={height_m} --seconds 5"
            );
            hardpoint(&line).value("state/health")
        };
        assert_eq!((after(5.0), after(0.2)), (0.0, 1.0), "{aircraft}");
    }
}

#[test]
fn a_handbook_aircraft_held_in_the_stall_drops_a_wing_and_recovers_when_let_go() {
    for aircraft in ["trainer", "fighter", "glider"] {
        let stall_mps =
            pilot(aircraft, Scenario::Runway, &[]).world.value("aircraft/stall-speed-mps");
        let sets =
            [("position/altitude-m", 3500.0), ("air/calibrated-speed-mps", 1.15 * stall_mps)];
        let mut pilot = pilot(aircraft, Scenario::FreeFlight, &sets);
        (pilot.controls.throttle, pilot.controls.pitch) = (0.0, 1.0);
        let held = wait(&mut pilot, 8.0);
        assert!(held.iter().any(|now| now.stall_warning == 1.0), "{aircraft} did not stall");
        assert!(held.iter().any(|now| now.attitude_deg.x < -20.0), "{aircraft} dropped no wing");
        (pilot.controls.pitch, pilot.controls.roll, pilot.controls.yaw) = (0.0, 0.0, 0.0);
        let released = wait(&mut pilot, 10.0);
        let flying =
            released.iter().filter(|now| now.time_s > 14.0).all(|now| now.stall_warning == 0.0);
        assert!(flying && pilot.now.speed_mps > 1.2 * stall_mps, "{aircraft}: {:?}", pilot.now);
    }
}

#[test]
fn dart_goes_where_it_points_at_its_rates_and_speeds_and_never_stalls() {
    let mut pilot = pilot("dart", Scenario::FreeFlight, &[("position/altitude-m", 5000.0)]);
    for (throttle, speed_mps) in [(0.8, 280.0), (1.0, 460.0), (0.0, 40.0)] {
        pilot.controls.throttle = throttle;
        wait(&mut pilot, 60.0);
        assert!((pilot.now.velocity_ned_mps.length() - speed_mps).abs() < 1.0, "{:?}", pilot.now);
    }
    (pilot.controls.roll, pilot.controls.pitch) = (1.0, 1.0);
    for now in wait(&mut pilot, 10.0) {
        assert!(now.alpha_deg.abs() < 0.5 && now.stall_warning == 0.0, "{now:?}");
    }
    assert!(pilot.now.rates_dps.abs_diff_eq([160.0, 40.0, 0.0].into(), 0.5), "{:?}", pilot.now);
}

#[test]
fn full_stick_at_speed_pulls_about_the_load_limit_and_breaks_nothing() {
    for (aircraft, speed_mps, limit_g) in [("fighter", 280.0, 9.0), ("trainer", 62.0, 3.8)] {
        let sets = [("position/altitude-m", 1000.0), ("air/true-speed-mps", speed_mps)];
        let mut pilot = pilot(aircraft, Scenario::FreeFlight, &sets);
        pilot.controls.pitch = 1.0;
        wait(&mut pilot, 3.0);
        let share = pilot.world.value("state/peak-g") / limit_g;
        assert!((0.8..1.1).contains(&share), "{aircraft} pulled {share} of its limit");
        assert_eq!(pilot.world.value("state/health"), 1.0);
    }
}
