//! The equipment of the handbook aircraft.

use hardpoint_scenery::Scenario;

use crate::common::{Home, hardpoint, repository, words};
use crate::{pilot, wait};

#[test]
fn spoilers_speed_brake_gear_and_flaps_each_steepen_a_glide() {
    let sink_mps = |aircraft: &str, sets: &str| {
        let speed_mps = if aircraft == "fighter" { 110 } else { 35 };
        let idle = format!("--set air/calibrated-speed-mps={speed_mps} --set controls/throttle=0");
        hardpoint(&format!("trim --aircraft {aircraft} {idle} {sets}")).value("velocity/down-mps")
    };
    for (aircraft, control) in [
        ("glider", "spoilers"),
        ("glider", "speed-brake"),
        ("fighter", "speed-brake"),
        ("fighter", "gear"),
        ("trainer", "flaps"),
    ] {
        let steeper =
            sink_mps(aircraft, &format!("--set controls/{control}=1")) / sink_mps(aircraft, "");
        assert!(steeper > 1.3, "{aircraft}'s {control}: {steeper}");
    }
}

#[test]
fn it_takes_less_power_to_fly_just_over_the_runway() {
    let throttle = |height_m: f64| {
        let sets = format!("--set position/height-m={height_m} --set air/true-speed-mps=33");
        let sea = "--set position/latitude-deg=45 --set position/longitude-deg=-30";
        hardpoint(&format!("trim --aircraft trainer {sea} {sets}")).value("controls/throttle")
    };
    assert!(throttle(1.8) < 0.9 * throttle(50.0));
}

#[test]
fn opening_the_throttle_rolls_the_trainer_left() {
    let sets = "--set air/true-speed-mps=35 --set trainer/assist=0";
    let report = hardpoint(&format!(
        "run --aircraft trainer {sets} --at '0 set controls/throttle 1' --seconds 5"
    ));
    assert!(report.value("attitude/roll-deg") < -2.0, "{}", report.value("attitude/roll-deg"));
}

#[test]
fn in_practice_the_stick_can_be_held_back_and_no_wing_drops() {
    let sets = [("air/calibrated-speed-mps", 32.0), ("trainer/practice", 1.0)];
    let mut pilot = pilot("trainer", Scenario::FreeFlight, &sets);
    (pilot.controls.throttle, pilot.controls.pitch) = (0.0, 1.0);
    let held = wait(&mut pilot, 10.0);
    assert!(
        held.iter().all(|now| now.attitude_deg.x.abs() < 10.0) && pilot.now.stall_warning == 1.0
    );
}

#[test]
fn reverse_thrust_works_on_the_ground_and_not_in_the_air() {
    let line = "run runway --aircraft fighter --set controls/brakes=0 --set controls/reverse=1 --seconds 2";
    assert!(hardpoint(line).value("velocity/north-mps") < -5.0);
    let speed_mps = |reverse| {
        let line =
            format!("run --aircraft fighter --at '0 set controls/reverse {reverse}' --seconds 5");
        hardpoint(&line).value("air/true-speed-mps")
    };
    assert_eq!(speed_mps(1), speed_mps(0));
}

#[test]
fn fuel_burns_off_the_weight_and_the_engine_stops_when_it_is_gone() {
    for (aircraft, fuel_kg) in [("trainer", 0.1), ("fighter", 5.0)] {
        let mut pilot = pilot(aircraft, Scenario::FreeFlight, &[("fuel/mass-kg", fuel_kg)]);
        let [start_kg, start_m] =
            ["mass/total-kg", "mass/centre-x-m"].map(|name| pilot.world.value(name));
        wait(&mut pilot, 30.0);
        assert!((start_kg - pilot.world.value("mass/total-kg") - fuel_kg).abs() < 1e-6);
        assert_eq!(pilot.world.value("engine/power"), 0.0, "{aircraft}");
        assert_eq!(pilot.world.value("mass/centre-x-m") > start_m, aircraft == "trainer");
    }
}

#[test]
fn the_jet_flames_out_above_its_ceiling_and_relights_well_below_it() {
    let mut pilot = pilot("fighter", Scenario::FreeFlight, &[]);
    for (altitude_m, burning) in
        [(15_000.0, true), (15_500.0, false), (12_000.0, false), (11_000.0, true)]
    {
        pilot.world.set_value("position/altitude-m", altitude_m).unwrap();
        wait(&mut pilot, 0.1);
        assert_eq!(pilot.world.value("fuel/flow-kgps") > 0.0, burning, "at {altitude_m} m");
    }
}

#[test]
fn the_manuals_example_flies_as_its_figures_say() {
    let manual = std::fs::read_to_string(repository().join("docs/handbook-aircraft.md")).unwrap();
    let home = Home::new();
    home.write(
        "tourer/aircraft.toml",
        manual.split("```").nth(1).unwrap().strip_prefix("toml tourer/aircraft.toml").unwrap(),
    );
    let report = home.json(&words("flight-test --aircraft ./tourer")).0;
    assert_eq!(report["notes"], serde_json::json!({}));
    for (key, value) in [("stall-mps", 30.87), ("stall-flaps-mps", 27.78), ("climb-mps", 4.57)] {
        let share = report["figures"][key].as_f64().unwrap() / value;
        assert!((0.98..1.06).contains(&share), "{key} is {share} of the file's");
    }
}
