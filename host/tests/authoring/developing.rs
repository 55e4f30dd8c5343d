//! `hardpoint dev`, with no display.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::{Home, words};
use crate::workshop::{edit, files_in, new};

#[test]
fn a_saved_table_is_flown_and_its_effect_is_shown() {
    let home = Home::new();
    let file = new(&home, "plane", "aircraft", "toml").join("aircraft.toml");
    let mut flight = home.spawn(&words("dev plane runway"));
    flight.wait_for("flight-tested");
    edit(&file, "area =", "aera =");
    assert!(flight.wait_for("plugin-rejected").contains("did you mean `area`"));
    edit(&file, "aera = \"11 m2\"", "area = \"9 m2\"");
    flight.wait_for("plugin-loaded");
    assert!(flight.wait_for("handling-changed").contains("stall 46 → 51 kt"));
}

#[test]
fn a_first_build_that_fails_waits_for_a_good_one() {
    let home = Home::new();
    let source = new(&home, "plane", "aircraft", "c").join("aircraft.c");
    edit(&source, "450.0", "450..0");
    edit(&source, "11.0", "11..0");
    let mut command = home.command();
    let command = command.args(words("dev plane --seconds 0 --json"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut waits = || assert!(said.any(|line| line.contains("The flight starts when")));
    waits();
    // It builds now, and its description is still no JSON.
    edit(&source, "11..0", "11.0");
    waits();
    edit(&source, "450..0", "500.0");
    let report = crate::common::Report::of(&child.wait_with_output().unwrap());
    assert_eq!(report.value("mass/total-kg"), 630.0);
}

#[test]
fn an_aircraft_whose_id_is_changed_is_still_the_one_flown() {
    let home = Home::new();
    let source = new(&home, "plane", "aircraft", "c").join("aircraft.c");
    let mut flight = home.spawn(&words("dev plane"));
    flight.wait_for("flight-tested");
    edit(&source, ".id = \"plane\"", ".id = \"racer\"");
    assert_eq!(flight.wait_for("aircraft-swapped"), "plane -> racer");
}

#[test]
fn a_project_that_is_given_as_an_aircraft_is_not_built_and_points_to_dev() {
    let home = Home::new();
    let project = new(&home, "plane", "aircraft", "c");
    assert!(home.failure(&words("run --aircraft plane")).contains("hardpoint dev"));
    assert!(!files_in(&project).iter().any(|file| file.starts_with("lib")));
}

#[test]
fn a_net_driver_with_no_port_says_that_it_needs_one() {
    let home = Home::new();
    new(&home, "radio", "net", "c");
    let said = home.output(&words("dev radio --seconds 0")).stderr;
    assert!(String::from_utf8(said).unwrap().contains("--port radio:"));
}

#[cfg(target_os = "linux")]
mod processes {
    use std::fs;
    use std::process::Command;

    use super::*;
    use crate::common::wait_until;

    #[test]
    fn building_outlives_the_game_process_and_not_the_flight() {
        let home = Home::new();
        let project = new(&home, "plane", "aircraft", "c");
        let source = project.join("aircraft.c");
        let mut flight = home.spawn(&words("dev plane"));
        flight.wait_for("flight-tested");
        edit(&source, "1800.0", "1800..0");
        assert!(flight.wait_for("build-failed").contains("aircraft.c:"));

        let supervisor = flight.child.id();
        let game = fs::read_to_string(format!("/proc/{supervisor}/task/{supervisor}/children"));
        let kill = format!("kill -KILL {}", game.unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        flight.wait_for("recovered");
        edit(&source, "1800..0", "2400.0");
        assert!(flight.wait_for("handling-changed").contains("best climb"));
        if !flight.seen.iter().any(|event| event["kind"] == "plugin-loaded") {
            flight.wait_for("plugin-loaded");
        }

        edit(
            &project.join("Makefile"),
            "\t$(CC)",
            "\techo $$$$ > ../build.pid; exec sleep 600; $(CC)",
        );
        let read_pid =
            || fs::read_to_string(home.path("build.pid")).ok()?.trim().parse::<u32>().ok();
        let status = format!("/proc/{}/status", wait_until("a build began", read_pid));
        drop(flight);
        let is_running =
            || fs::read_to_string(&status).is_ok_and(|status| !status.contains("zombie"));
        wait_until("the build ended", || (!is_running()).then_some(()));
    }
}
