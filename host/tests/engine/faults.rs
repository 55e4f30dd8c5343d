//! No plugin can end the flight.

use std::io::Read;
use std::process::Stdio;
use std::time::Duration;

use hardpoint_engine::platform::{child_of, kill};

use crate::common::{Home, Report, wait_until, words};
use crate::probe::{self, Watched, signal, status};

const RUST_FAULTS: [&str; 8] =
    ["panic", "null", "abort", "exit", "overflow", "loop", "nan", "thread"];
const C_FAULTS: [&str; 8] = ["error", "null", "abort", "exit", "overflow", "loop", "nan", "thread"];
const MANOEUVRE: &str =
    "--seconds 65 --at '59 set controls/roll 0.2' --at '61 set controls/roll 0'";

/// `at` is `load` or a time.
fn broken(language: &str, fault: &str, at: &str) -> Vec<u8> {
    match language {
        "rust" => probe::rust(&format!("fault={fault} at={at}")),
        _ => probe::c(&[
            &format!("-DFAULT=\"{fault}\""),
            &format!("-DAT={}", at.replace("load", "-1")),
        ]),
    }
}

/// Flies a good version, with a broken one put in its place after 5 s.
fn the_good_version_flies_on(language: &str, faults: [&str; 8], at: &str) {
    let home = Home::new();
    home.write("good.so", if language == "rust" { probe::rust("") } else { probe::c(&[]) });
    let line = format!("run --aircraft ./good.so {MANOEUVRE}");
    let undisturbed = home.json(&words(&line));
    for fault in
        faults.into_iter().filter(|fault| at != "load" || !["nan", "error"].contains(fault))
    {
        home.write("bad.so", broken(language, fault, at));
        let output = home.output(&words(&format!("{line} --at '5 aircraft ./bad.so' --json")));
        let report = Report(serde_json::from_slice(&output.stdout).unwrap());
        // A trial catches what happens at once, and then the command fails.
        let (kind, status) =
            if ["load", "0"].contains(&at) { ("plugin-rejected", 1) } else { ("plugin-fault", 0) };
        let said = report.events(kind);
        assert!(said.len() == 1 && said[0].contains("bad.so"), "{fault}: {:#}", report.0["events"]);
        assert_eq!(report.events("recovered").len(), 1 - status as usize, "{fault}");
        assert_eq!(
            (output.status.code(), &report.0["ticks"]),
            (Some(status), &undisturbed.0["ticks"]),
            "{fault}"
        );
        assert_eq!(report.0["values"], undisturbed.0["values"], "{fault}");
        assert_eq!(report.hash(), undisturbed.hash(), "{fault}");
    }
}

#[test]
fn a_rust_plugin_that_faults_at_load_is_refused_by_name() {
    the_good_version_flies_on("rust", RUST_FAULTS, "load");
}

#[test]
fn a_rust_plugin_that_faults_at_its_first_tick_is_refused_by_name() {
    the_good_version_flies_on("rust", RUST_FAULTS, "0");
}

#[test]
fn a_rust_plugin_that_faults_after_a_minute_is_named_and_costs_no_tick() {
    the_good_version_flies_on("rust", RUST_FAULTS, "60");
}

#[test]
fn a_c_plugin_that_faults_at_load_is_refused_by_name() {
    the_good_version_flies_on("c", C_FAULTS, "load");
}

#[test]
fn a_c_plugin_that_faults_at_its_first_tick_is_refused_by_name() {
    the_good_version_flies_on("c", C_FAULTS, "0");
}

#[test]
fn a_c_plugin_that_faults_after_a_minute_is_named_and_costs_no_tick() {
    the_good_version_flies_on("c", C_FAULTS, "60");
}

#[test]
fn a_plugin_that_passes_its_trial_and_faults_as_soon_as_it_flies_is_named() {
    the_good_version_flies_on(
        "rust",
        RUST_FAULTS.map(|fault| if fault == "loop" { "sleep" } else { fault }),
        "1",
    );
}

#[test]
fn a_first_version_that_faults_gives_way_to_a_stock_aircraft() {
    for (fault, count) in [("null", 1), ("panic", 1), ("null", 300), ("nan", 300)] {
        let home = Home::new();
        home.write("bad.so", broken("rust", fault, "2"));
        let report =
            home.json(&words(&format!("run --aircraft ./bad.so --seconds 12 --count {count}")));
        assert!(
            report.events("plugin-fault")[0].starts_with("probe (bad.so)"),
            "{:#}",
            report.0["events"]
        );
        assert_eq!(report.events("aircraft-swapped"), ["probe -> trainer"]);
        assert_eq!((report.value("time/sim-s"), report.value("state/crashed")), (12.0, 0.0));
    }
}

#[test]
fn a_version_that_faulted_stays_off_until_its_file_changes() {
    let home = Home::new();
    home.write("plugins/probe.so", broken("rust", "abort", "0.5"));
    let flight = Watched::start(&home, "run --realtime --plugins plugins --aircraft probe");
    flight.wait_for("recovered", 1);
    home.write("plugins/probe.so", broken("rust", "abort", "0.5"));
    flight.wait_for("plugin-rejected", 1);
    home.write("plugins/probe.so", probe::rust("mark=2"));
    flight.wait_for("aircraft-swapped", 2);
    let report = flight.stop();
    assert_eq!((report.events("plugin-fault").len(), report.value("probe/mark")), (1, 2.0));
}

#[test]
fn a_display_or_a_graphics_driver_that_faults_is_named_and_the_picture_is_still_taken() {
    let undisturbed = Home::new().json(&words("run --seconds 2"));
    for (kind, fault, at) in [
        ("display", "panic", "1"),
        ("display", "null", "1"),
        ("graphics", "panic", "1"),
        ("graphics", "abort", "load"),
    ] {
        let home = Home::new();
        home.write("plugins/bad.so", probe::rust(&format!("kind={kind} fault={fault} at={at}")));
        let graphics = if kind == "graphics" { "probe" } else { "wire" };
        let report = home.json(&words(&format!("run --seconds 2 --plugins plugins --graphics {graphics} --screenshot a.png --size 160x90")));
        let said = report.events("plugin-fault");
        assert!(
            said.len() == 1 && said[0].starts_with("probe (bad.so)"),
            "{kind} {fault}: {:#}",
            report.0["events"]
        );
        assert_eq!(report.hash(), undisturbed.hash());
        assert!(home.path("a.png").metadata().unwrap().len() > 1000);
    }
}

#[test]
fn a_recovery_names_the_type_that_faulted_and_what_stands_in_for_it() {
    for fault in ["panic", "null"] {
        let home = Home::new();
        let bad = probe::rust(&format!("kind=objects fault={fault} after=0.1"));
        home.write("mods/libprobe.so", bad);
        let recovered = || {
            let report = home.json(&words("run --plugins mods --at '0 create post' --seconds 1"));
            report.events("recovered").concat()
        };
        let alone = recovered();
        assert!(alone.starts_with("going on without post (libprobe.so)"), "{fault}: {alone}");
        home.write("data/hardpoint/plugins/libgood.so", probe::rust("kind=objects"));
        let replaced = recovered();
        assert!(replaced.starts_with("back to post (libgood.so)"), "{fault}: {replaced}");
    }
}

#[test]
fn an_exporter_that_faults_is_blamed_and_its_importer_is_not() {
    for fault in ["panic", "null"] {
        let home = Home::new();
        home.write("plugins/exporter.so", probe::rust(&format!("kind=exporter fault={fault}")));
        home.write("plugins/probe.so", probe::rust(""));
        let report = home
            .json(&words("run --seconds 1 --plugins plugins --aircraft probe --trace trace.csv"));
        let said = report.events("plugin-fault");
        assert!(said.len() == 1 && said[0].contains("exporter.so"), "{:#}", report.0["events"]);
        assert_eq!((report.value("probe/ticks"), report.value("probe/imported")), (120.0, -1.0));
    }
}

#[test]
fn killing_the_game_process_changes_neither_the_flight_nor_its_files() {
    for pace in ["--realtime --seconds 3", "--seconds 3000 --every 1 --count 4"] {
        let home = Home::new();
        home.write("in.csv", "time/sim-s,f16/assist,controls/yaw\n0.2,0,0.1\n2.8,,0\n");
        let line = "run --aircraft f16 --inputs in.csv --set weather/turbulence=0.3 --at '0.5 set controls/roll 0.1' --at '0.7 set controls/roll 0' --at '1 aircraft dart' --at '2.9 rewind 2.8'";
        let undisturbed = home
            .json(&words(&format!("{line} {} --trace whole.csv", pace.replace("--realtime", ""))));
        let flight =
            Watched::start(&home, &format!("{line} {pace} --trace killed.csv --record killed.rec"));
        flight.wait_for("aircraft-swapped", 1);
        for kills in 1..=2 {
            signal("KILL", flight.game());
            flight.wait_for("recovered", kills);
        }
        let report = flight.report();
        assert_eq!(report.hash(), undisturbed.hash());
        assert_eq!(
            (report.events("aircraft-swapped").len(), report.events("plugin-fault").len()),
            (1, 0)
        );
        assert!(home.read("killed.csv") == home.read("whole.csv"));
        assert_eq!(home.json(&words("replay killed.rec --verify")).hash(), undisturbed.hash());
    }
}

#[test]
fn a_game_process_that_keeps_dying_for_no_known_cause_leaves_a_saved_flight() {
    let home = Home::new();
    let mut flight = Watched::start(&home, "run --realtime --aircraft glider");
    let status = wait_until("the supervisor gave up", || {
        child_of(flight.supervisor.id()).into_iter().for_each(kill);
        flight.supervisor.try_wait().unwrap()
    });
    assert_eq!(status.code(), Some(1));
    let saved =
        std::fs::read_dir(home.path("state/hardpoint")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(
        home.json(&["run", "--seconds", "0", "--at", &format!("0 load {}", saved.display())]).0["aircraft"],
        "glider"
    );
}

#[test]
fn neither_a_stopped_process_nor_a_blocked_pipe_is_taken_for_a_hang() {
    let home = Home::new();
    home.write("chatty.so", broken("rust", "chatter", "0.5"));
    let mut chatty = home.command();
    chatty
        .args(words("run --aircraft ./chatty.so --seconds 2 --json"))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut chatty = chatty.spawn().unwrap();

    // So large a fleet is nearly always inside a plugin when it is stopped.
    let flight = Watched::start(&home, "run --aircraft f16 --count 3000 --seconds 1e6");
    let game = flight.game();
    signal("STOP", game);
    std::thread::sleep(Duration::from_secs(3));
    signal("CONT", game);
    assert_eq!(flight.stop().0["events"], serde_json::json!([]));

    chatty.stderr.take().unwrap().read_to_end(&mut Vec::new()).unwrap();
    assert_eq!(Report::of(&chatty.wait_with_output().unwrap()).0["events"], serde_json::json!([]));
}

#[test]
fn when_the_supervisor_is_killed_the_game_process_finishes_its_files_and_ends() {
    let home = Home::new();
    let mut flight = Watched::start(
        &home,
        "run --realtime --trace trace.csv --record flight.rec --at '0.3 aircraft dart'",
    );
    flight.wait_for("aircraft-swapped", 1);
    let game = flight.game();
    flight.supervisor.kill().unwrap();
    wait_until("the game process ended", || status(game, "State:").is_none().then_some(()));
    let trace = home.read("trace.csv");
    let last_s: f64 = trace.lines().last().unwrap().split(',').next().unwrap().parse().unwrap();
    assert!(trace.ends_with('\n') && last_s >= 0.3);
    let replayed = home.json(&words("replay flight.rec --verify"));
    assert!(
        replayed.0["whole"] == true
            && (replayed.0["seconds"].as_f64().unwrap() - last_s).abs() < 1e-9
    );
}
