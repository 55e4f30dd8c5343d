//! Steady flight and the linear model.

use hardpoint_engine::Start;
use hardpoint_scenery::Scenario;

use crate::common::{Home, hardpoint, words, world};
use crate::physics::{STOCK, fly};

#[test]
fn heading_minus_90_trims_the_same_as_270() {
    for aircraft in STOCK {
        let trim = |heading_deg: i32| {
            hardpoint(&format!(
                "trim --aircraft {aircraft} --modes --set attitude/heading-deg={heading_deg}"
            ))
            .0
        };
        assert_eq!(trim(-90), trim(270), "{aircraft}");
    }
}

#[test]
fn linearising_or_swapping_a_copy_never_disturbs_the_live_flight() {
    let start = Start::of(Scenario::FreeFlight, &[("weather/turbulence", 0.5)]);
    let (mut alone, mut studied) = (world("f16", &start), world("f16", &start));
    for _ in 0..5 {
        fly(&mut alone, 1);
        fly(&mut studied, 1);
        studied.linearised().unwrap().modes().unwrap();
        studied.swapped(crate::common::catalog(&[]).model("trainer").unwrap()).unwrap();
    }
    assert_eq!(alone.state_hash(), studied.state_hash());
}

#[test]
fn a_trimmed_climb_and_a_trimmed_turn_stay_steady() {
    for aircraft in STOCK.into_iter().filter(|&aircraft| aircraft != "glider") {
        let climb = hardpoint(&format!(
            "run --aircraft {aircraft} --seconds 5 --set velocity/down-mps=-0.8"
        ));
        assert!(
            (climb.value("velocity/down-mps") + 0.8).abs() < 0.05
                && climb.events("not-trimmed").is_empty(),
            "{aircraft}"
        );
    }
    for aircraft in STOCK.into_iter().filter(|&aircraft| aircraft != "dart") {
        let turn =
            hardpoint(&format!("run --aircraft {aircraft} --seconds 5 --set attitude/roll-deg=25"));
        let rate_dps =
            (9.8 * 25f64.to_radians().tan() / turn.value("air/true-speed-mps")).to_degrees();
        assert!(
            (turn.value("attitude/roll-deg") - 25.0).abs() < 0.3
                && turn.value("air/side-load-g").abs() < 0.005,
            "{aircraft}"
        );
        assert!((turn.value("rates/turn-dps") / rate_dps - 1.0).abs() < 0.03, "{aircraft}");
    }
}

#[test]
fn a_refusal_to_trim_says_which_control_ran_out() {
    let home = Home::new();
    assert!(
        home.failure(&words("trim --set air/true-speed-mps=90"))
            .contains("controls/throttle ran out at 1")
    );
    assert!(
        home.failure(&words("trim --set velocity/down-mps=25"))
            .contains("controls/throttle ran out at 0")
    );
    assert!(home.failure(&words("trim --set air/true-speed-mps=18")).contains("stall"));
}

#[test]
fn the_linear_model_predicts_the_response_to_a_small_input() {
    let mut world = world("navion", &Start::default());
    let linear = world.linearised().unwrap();
    let column = linear.inputs.iter().position(|name| name == "controls/pitch").unwrap();
    let mut change = vec![0.0; linear.states.len()];
    for _ in 0..2000 {
        let rate = |row: usize| {
            linear.a[row].iter().zip(&change).map(|(a, x)| a * x).sum::<f64>()
                + linear.b[row][column] * 0.01
        };
        change = (0..change.len()).map(|row| change[row] + rate(row) * 1e-3).collect();
    }
    let before_deg = world.value("attitude/pitch-deg");
    world.set_value("controls/pitch", world.value("controls/pitch") + 0.01).unwrap();
    fly(&mut world, 2);
    let predicted_deg =
        change[linear.states.iter().position(|name| name == "pitch-rad").unwrap()].to_degrees();
    assert!(((world.value("attitude/pitch-deg") - before_deg) / predicted_deg - 1.0).abs() < 0.02);
}

#[test]
fn a_hot_day_thins_the_air_and_payload_and_fuel_count_toward_the_mass() {
    let (usual, changed) = (
        hardpoint("trim"),
        hardpoint(
            "trim --set weather/temperature-offset-k=20 --set mass/payload-kg=50 --set fuel/mass-kg=20",
        ),
    );
    let thinning = usual.value("air/temperature-k") / (usual.value("air/temperature-k") + 20.0);
    assert!(
        (changed.value("air/density-kgm3") / usual.value("air/density-kgm3") - thinning).abs()
            < 1e-12
    );
    let lighter_kg = usual.value("mass/payload-kg") + usual.value("fuel/mass-kg") - 70.0;
    assert!(
        (usual.value("mass/total-kg") - changed.value("mass/total-kg") - lighter_kg).abs() < 1e-9
    );
}

#[test]
fn trim_refuses_a_value_that_it_cannot_hold() {
    for sets in [
        "--aircraft glider --set velocity/down-mps=2",
        "--set controls/throttle=1 --set velocity/down-mps=0",
        "--set attitude/pitch-deg=10",
    ] {
        assert!(
            Home::new().failure(&words(&format!("trim {sets}"))).contains("no steady flight has"),
            "{sets}"
        );
    }
}
