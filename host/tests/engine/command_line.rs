//! What scripts rely on.

use hardpoint_flight::earth::Local;
use hardpoint_scenery::{DEFAULT_SEED, Scenery};

use crate::common::{Home, Report, hardpoint, words};

const ROUGH: &str =
    "run --aircraft f16 --seconds 8 --set weather/turbulence=0.6 --set wind/east-mps=8";

#[test]
fn the_same_command_gives_the_same_state_and_another_seed_does_not() {
    let first = hardpoint(ROUGH);
    assert_eq!(first.hash(), hardpoint(ROUGH).hash());
    assert_eq!(
        first.hash(),
        hardpoint(
            "run --set wind/east-mps=8 --set weather/turbulence=0.6 --seconds 8 --aircraft f16"
        )
        .hash()
    );
    assert_ne!(first.hash(), hardpoint(&format!("{ROUGH} --seed 2")).hash());
}

#[test]
fn watching_a_flight_does_not_change_it() {
    assert_eq!(
        hardpoint(ROUGH).hash(),
        hardpoint(&format!("{ROUGH} --trace a.csv --record a.rec --at '2 save a.json'")).hash()
    );
}

#[test]
fn a_trace_flies_the_same_flight_again_as_inputs() {
    let home = Home::new();
    let flown = home.json(&words(&format!("{ROUGH} --at '1 set controls/pitch 0.2' --at '2.5 set controls/roll-trim -0.1' --trace a.csv")));
    assert_eq!(home.read("a.csv").lines().count(), 1 + 8 * 120 + 1);
    assert_eq!(home.json(&words(&format!("{ROUGH} --inputs a.csv"))).hash(), flown.hash());
}

#[test]
fn a_trace_of_one_aircraft_gives_another_its_controls() {
    let home = Home::new();
    home.json(&words(
        "run --aircraft f16 --seconds 1 --at '1 set controls/roll 0.2' --trace a.csv",
    ));
    let output = home.output(&words("run --aircraft navion --seconds 1 --inputs a.csv --json"));
    assert_eq!(Report::of(&output).value("controls/roll"), 0.2);
    assert!(String::from_utf8_lossy(&output.stderr).contains("such as `f16/"));
}

#[test]
fn a_recording_or_a_save_that_is_given_as_a_scenario_says_how_to_open_it() {
    let home = Home::new();
    home.json(&words("run --seconds 0 --record a.rec --at '0 save a.json'"));
    assert!(home.failure(&words("run a.rec")).contains("`hardpoint replay a.rec`"));
    assert!(home.failure(&words("run a.json")).contains("--at '0 load a.json'"));
}

#[test]
fn inputs_hold_until_the_next_row_however_the_file_was_saved() {
    let home = Home::new();
    let scripted = home.json(&words("run --seconds 3 --at '1 set controls/roll 0.25' --at '2 set controls/roll 0' --at '2 set controls/throttle 1'"));
    for file in [
        "time/sim-s,controls/roll,controls/throttle\n1,0.25,\n2,0,1\n",
        "\u{feff}A roll;;\r\n\r\nTime/Sim-s;Controls/Roll;controls/throttle\r\n1;0,25;\r\n;;\r\n2;0;1\r\n",
    ] {
        home.write("in.csv", file);
        assert_eq!(
            home.json(&words("run --seconds 3 --inputs in.csv")).hash(),
            scripted.hash(),
            "{file}"
        );
    }
    for (file, said) in [
        ("time/sim-s,controls/rol\n1,0\n", "did you mean `controls/roll`"),
        ("time/sim-s,controls/roll\n2,0\n1,0\n", "in.csv:3"),
        ("time/sim-s,controls/roll\n1,0\n2,7\n", "the most is 1"),
        ("time/sim-s,controls/roll,Controls/Roll\n1,0,1\n", "`controls/roll` has two columns"),
    ] {
        home.write("in.csv", file);
        let error = home.failure(&words("run --inputs in.csv"));
        assert!(error.contains(said), "{error}");
    }
}

#[test]
fn inputs_and_commands_take_turns_by_time_and_the_flight_lasts_until_the_last_of_them() {
    let home = Home::new();
    home.write("in.csv", "time/sim-s,controls/flaps,controls/brakes\n1,0.1,0.1\n2,0.2,\n61,,0.3\n");
    let report = home.json(&words(
        "run --inputs in.csv --at '2 set controls/flaps 0.5' --at '0.5 set controls/brakes 1'",
    ));
    assert_eq!(
        ["time/sim-s", "controls/flaps", "controls/brakes"].map(|name| report.value(name)),
        [61.0, 0.5, 0.3]
    );
}

#[test]
fn a_command_that_cannot_be_carried_out_says_what_it_lacks() {
    let home = Home::new();
    for (line, cause) in [
        ("run --at '0 pause'", "`pause` works only in a window"),
        ("run --at '0 say hello'", "`say` needs a multiplayer game"),
        ("run --at '0 save'", "`save` takes FILE"),
        ("run --at '0 restart runway'", "`restart` takes no argument"),
        ("run --at '0 aircraft \"\"'", "`aircraft` takes ID|PATH|next|previous"),
        ("serve --port udp:127.0.0.1:0 --at '0 view chase'", "a server draws none"),
    ] {
        let error = home.failure(&words(&format!("{line} --seconds 0.1")));
        assert!(error.contains(cause), "{line}: {error}");
    }
}

#[test]
fn a_mistyped_name_gets_the_nearest_real_one() {
    let home = Home::new();
    for (line, nearest) in [
        ("run --aircraft trianer", "`trainer`"),
        ("run --graphics wier", "`wire`"),
        ("run runwya", "`runway`"),
        ("run --set position/altitude=100", "`position/altitude-m`"),
        ("run --at '1 aircraf f16'", "`aircraft`"),
        ("run --at '1 aircraft f61'", "`f16`"),
        ("run --at '1 set controls/throtle 1'", "`controls/throttle`"),
    ] {
        let error = home.failure(&words(line));
        assert!(error.contains(nearest), "{line}: {error}");
    }
    assert!(String::from_utf8_lossy(&home.output(&["plugnis"]).stderr).contains("`plugins`"));
}

#[test]
fn the_exit_status_tells_a_failed_job_from_wrong_usage_and_json_is_printed_for_both_ends_of_a_job()
{
    let home = Home::new();
    for line in
        ["run --seconds soon", "run --at soon", "run --count 0", "run --set x", "run --size big"]
    {
        assert_eq!(home.output(&words(line)).status.code(), Some(2), "{line}");
    }
    for line in [
        "run --set time/sim-s=3",
        "run --set controls/pitch=2",
        "run --at '1 load nothing'",
        "trim --set air/true-speed-mps=5",
    ] {
        let output = home.output(&words(&format!("{line} --json")));
        assert_eq!(output.status.code(), Some(1), "{line}");
        assert!(
            serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap().is_object(),
            "{line}"
        );
    }
}

#[test]
fn it_lasts_exactly_its_seconds_through_a_crash() {
    let report = hardpoint(
        "run --seconds 20 --set position/height-m=30 --set attitude/pitch-deg=-60 --set velocity/down-mps=40",
    );
    assert_eq!(
        (report.events("crashed").len(), report.value("state/crashed"), &report.0["ticks"]),
        (1, 1.0, &2400.into())
    );
}

#[test]
fn every_value_that_is_listed_is_reported() {
    // Some values are a mission's.
    let (listed, report) =
        (hardpoint("values --aircraft f16"), hardpoint("run approach --aircraft f16 --seconds 0"));
    let listed = listed.0["values"].as_array().unwrap();
    assert!(listed.iter().all(|value| report.value(value["name"].as_str().unwrap()).is_finite()));
    assert_eq!(listed.len(), report.0["values"].as_object().unwrap().len());
}

#[test]
fn no_output_replaces_an_input_and_one_that_cannot_be_written_is_refused_before_the_flight() {
    let home = Home::new();
    let inputs = "time/sim-s,controls/roll\n1,0.2\n";
    home.write("in.csv", inputs);
    for output in [
        "--trace in.csv",
        "--events ./in.csv",
        "--record in.csv",
        "--screenshot in.csv",
        "--at '1 save in.csv'",
    ] {
        assert!(
            home.failure(&words(&format!("run --seconds 2 --inputs in.csv {output}")))
                .contains("in use by --inputs"),
            "{output}"
        );
        assert_eq!(home.read("in.csv"), inputs);
    }
    assert!(home.failure(&words("run --trace a --record a")).contains("in use by --trace"));
    home.write("old.csv", "kept");
    assert!(
        home.failure(&words("run --realtime --trace old.csv --record nowhere/a.rec"))
            .contains("cannot write nowhere/a.rec")
    );
    assert!(home.failure(&words("run --trace old.csv --aircraft nothing")).contains("no aircraft"));
    assert_eq!(home.read("old.csv"), "kept");
}

#[test]
fn a_disk_that_fills_ends_even_an_endless_flight_with_its_cause() {
    for output in ["--trace /dev/full", "--record /dev/full", "--events /dev/full --at '0 restart'"]
    {
        let error = Home::new().failure(&words(&format!("run --realtime {output}")));
        assert!(
            error.contains("cannot write /dev/full") && error.contains("No space left"),
            "{error}"
        );
    }
}

#[test]
fn slew_moves_the_aircraft_but_never_into_the_ground() {
    let start = hardpoint("run runway --seconds 0");
    let slew = "run runway --seconds 6 --at '0 slew on' --at '0 set controls/pitch -1' --at '2 set controls/pitch 0'";
    let lowered = hardpoint(&format!("{slew} --at '1 set controls/throttle 0'"));
    assert!((lowered.value("position/height-m") - start.value("position/height-m")).abs() < 0.2);
    assert!(lowered.value("position/latitude-deg") != start.value("position/latitude-deg"));
    let raised = hardpoint(&format!("{slew} --at '0 set controls/throttle 1' --at '4 slew off'"));
    assert!(
        (raised.value("position/height-m") - 200.0).abs() < 5.0
            && raised.value("air/true-speed-mps") > 40.0
    );
}

#[test]
fn a_mountain_wrecks_an_aircraft_even_at_mach_2() {
    let fast = "run --aircraft dart --seconds 120 --set attitude/heading-deg=90 --at '0 set air/mach 2' --at '0 set controls/throttle 1'";
    let report = hardpoint(&format!("{fast} --set position/altitude-m=700"));
    assert!(
        report.events("crashed")[0].starts_with("hit the ground"),
        "{:?}",
        report.events("crashed")
    );
    assert!(report.value("position/height-m") > -5.0);
}

#[test]
fn a_building_wrecks_an_aircraft_even_at_mach_2_whatever_the_view() {
    let tower = Scenery::generated(DEFAULT_SEED).home().buildings[0];
    for (south_m, view) in [(30.0, "cockpit"), (31.9, "chase"), (33.7, "tower")] {
        let north_ecef = Local::at(tower.foot_ecef_m).north_ecef;
        let place =
            Local::at(tower.foot_ecef_m + tower.up_ecef * 15.0 - north_ecef * south_m).geodetic();
        let report = hardpoint(&format!(
            "run --aircraft dart --seconds 1 --set position/latitude-deg={} --set position/longitude-deg={} \
             --set position/altitude-m={} --at '0 set air/mach 2' --at '0 view {view}'",
            place.latitude_rad.to_degrees(),
            place.longitude_rad.to_degrees(),
            place.altitude_m
        ));
        assert!(report.events("crashed")[0].contains("tower"), "{:?}", report.events("crashed"));
    }
}

#[test]
fn an_aircraft_or_a_save_is_guarded_however_it_is_named() {
    let home = Home::new();
    let twin =
        std::fs::read(crate::common::repository().join("examples/twin/aircraft.toml")).unwrap();
    home.write("twin/aircraft.toml", &twin);
    home.json(&words("run --aircraft twin --seconds 0 --at '0 save s.json'"));
    assert!(
        home.failure(&words("run --aircraft twin --events twin/aircraft.toml"))
            .contains("in use by --aircraft")
    );
    assert!(
        home.failure(&words("run --at '0 load \"s.json\"' --trace s.json"))
            .contains("in use by load")
    );
    assert!(
        home.failure(&words("run --realtime --at '500 save nowhere/s.json'"))
            .contains("cannot write nowhere/s.json")
    );
}

#[test]
fn a_trace_can_go_to_standard_output() {
    let home = Home::new();
    home.json(&words("run --seconds 1 --trace a.csv"));
    for name in ["-", "/dev/stdout"] {
        assert!(
            home.output(&["run", "--seconds", "1", "--trace", name]).stdout
                == home.read("a.csv").as_bytes()
        );
    }
}

#[test]
fn a_repeated_input_is_applied_again_after_a_swap_has_moved_its_control() {
    let home = Home::new();
    home.write("in.csv", "time/sim-s,controls/throttle\n0,0.3\n2,0.3\n");
    assert_eq!(
        home.json(&words("run --seconds 3 --inputs in.csv --at '1 aircraft navion'"))
            .value("controls/throttle"),
        0.3
    );
}
