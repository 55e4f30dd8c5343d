//! Finding, refusing and reloading plugins.

use std::fs;
use std::io::Write;
use std::time::Duration;

use crate::common::{Home, catalog, words};
use crate::probe::{self, Watched, status};

const PROBE: &str = "run --realtime --plugins plugins --aircraft probe";

#[test]
fn a_library_copied_in_during_a_flight_is_offered() {
    let home = Home::new();
    fs::create_dir(home.path("plug ins é")).unwrap();
    let mut flight = home.spawn(&[
        "run",
        "--realtime",
        "--plugins",
        "plug ins é",
        "--at",
        "0 slew off",
        "--at",
        "0 restart",
    ]);
    flight.wait_for("started");
    home.write("plug ins é/la sonde à moi.so", probe::c(&[]));
    assert!(flight.wait_for("plugin-offered").starts_with("aircraft probe"));
}

#[test]
fn overwriting_the_library_in_use_reloads_it_with_its_state_fuel_and_damage() {
    let home = Home::new();
    home.write("plugins/probe.so", probe::rust("mark=1"));
    let flight =
        Watched::start(&home, &format!("{PROBE} --set state/health=0.4 --set fuel/mass-kg=50"));
    // The second gains, loses and retypes fields of its state. The last is the first again.
    for (reloads, orders) in
        (1..).zip(["mark=2 kind=changed", "mark=3 litter=yes", "mark=3 litter=yes", "mark=1"])
    {
        home.write("plugins/probe.so", probe::rust(orders));
        flight.wait_for("plugin-loaded", reloads);
    }
    let report = flight.stop();
    assert_eq!((report.value("probe/mark"), report.value("state/health")), (1.0, 0.4));
    assert_eq!(report.value("probe/ticks"), report.0["ticks"]);
    assert!(
        (report.value("fuel/mass-kg") - (50.0 - 0.01 * report.value("time/sim-s"))).abs() < 1e-9
    );
    assert!(report.events("plugin-rejected").is_empty());
}

#[test]
fn a_library_that_only_loses_a_link_is_not_news() {
    let home = Home::new();
    let library = home.write("libbuilt.so", probe::c(&[]));
    // As cargo keeps it in `deps`, and removes it from there when the next build begins.
    fs::hard_link(&library, home.path("link")).unwrap();
    let mut catalog = catalog(std::slice::from_ref(&library));
    let mut changes = || {
        catalog.rescan(None);
        std::iter::from_fn(|| catalog.poll()).flatten().count()
    };
    fs::remove_file(home.path("link")).unwrap();
    assert_eq!(changes(), 0);
    fs::File::open(&library).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(changes(), 1);
}

#[test]
fn a_changed_default_takes_effect_and_an_edit_survives_an_unchanged_one() {
    let home = Home::new();
    for (name, orders) in [("a.so", "gain=1"), ("b.so", "gain=1 mark=1"), ("c.so", "gain=3")] {
        home.write(name, probe::rust(orders));
    }
    let line = "run --aircraft ./a.so --seconds 3 --set probe/gain=2 --at '1 aircraft ./b.so'";
    assert_eq!(home.json(&words(line)).value("probe/gain"), 2.0);
    assert_eq!(
        home.json(&words(&format!("{line} --at '2 aircraft ./c.so'"))).value("probe/gain"),
        3.0
    );
}

#[test]
fn a_file_that_is_deleted_and_then_written_slowly_is_waited_for() {
    let home = Home::new();
    let path = home.write("plugins/probe.so", probe::rust("mark=1"));
    let flight = Watched::start(&home, PROBE);
    fs::remove_file(&path).unwrap();
    std::thread::sleep(Duration::from_millis(100));
    let mut file = fs::File::create(&path).unwrap();
    let bytes = probe::rust("mark=2");
    for piece in
        [&bytes[..2], &bytes[2..70]].into_iter().chain(bytes[70..].chunks(bytes.len() / 30))
    {
        file.write_all(piece).unwrap();
        std::thread::sleep(Duration::from_millis(10));
    }
    flight.wait_for("plugin-loaded", 1);
    let report = flight.stop();
    assert_eq!(report.value("probe/mark"), 2.0);
    assert!(
        report.events("plugin-rejected").is_empty() && report.events("aircraft-swapped").is_empty()
    );
}

/// Each with the words that its message must hold.
fn bad_libraries(home: &Home) -> Vec<(&'static str, Vec<u8>)> {
    let helper = home.write("helper.c", "int elsewhere(void) { return 1; }");
    let foreign = probe::compile(&helper, &[]);
    home.write("gone/libhelper.so", &foreign);
    let linking = format!("-L{}", home.path("gone").display());
    let whole = probe::c(&[]);
    let mut for_another = whole.clone();
    for_another[18] = if cfg!(target_arch = "aarch64") { 62 } else { 183 };
    vec![
        ("is empty", Vec::new()),
        ("is incomplete", whole[..whole.len() / 2].to_vec()),
        ("not a shared library", b"Dear pilot,\n".to_vec()),
        ("built for Windows", b"MZ and so on".to_vec()),
        ("not a hardpoint plugin", foreign),
        ("another processor", for_another),
        ("ABI version 7", probe::c(&["-DABI=7"])),
        ("`Flight` has", probe::c(&["-DLAYOUT=HP_LAYOUT \"Flight.more: f64\\n\""])),
        ("undefined symbol: elsewhere", probe::c(&["-DCALLS_ELSEWHERE"])),
        ("needs the library libhelper.so", probe::c(&["-DCALLS_ELSEWHERE", &linking, "-lhelper"])),
        ("needs the interface `hardpoint.core/2`", probe::rust("kind=needy")),
    ]
}

#[test]
fn a_bad_file_never_disturbs_the_flight_and_its_message_says_what_it_is() {
    let home = Home::new();
    home.write("plugins/probe.so", probe::rust("mark=1"));
    let bad = bad_libraries(&home);
    let flight = Watched::start(&home, PROBE);
    for (count, (_, bytes)) in (1..).zip(&bad) {
        home.write("plugins/probe.so", bytes);
        if count <= 2 {
            flight.wait_for("plugin-waiting", count)
        } else {
            flight.wait_for("plugin-rejected", count - 2)
        }
    }
    let report = flight.stop();
    let said = [report.events("plugin-waiting"), report.events("plugin-rejected")].concat();
    assert_eq!(said.len(), bad.len(), "{said:#?}");
    for (said, (words, _)) in said.iter().zip(&bad) {
        assert!(said.contains("probe.so") && said.contains(words), "{said}");
    }
    home.write("plugins/probe.so", probe::rust("mark=1"));
    let seconds = report.value("time/sim-s");
    assert_eq!(
        report.hash(),
        home.json(&words(&format!("run --plugins plugins --aircraft probe --seconds {seconds}")))
            .hash()
    );
}

#[test]
fn the_list_of_plugins_says_why_each_file_was_refused() {
    let home = Home::new();
    let bad = bad_libraries(&home);
    bad.iter()
        .enumerate()
        .for_each(|(number, (_, bytes))| _ = home.write(format!("plugins/{number:02}.so"), bytes));
    let report = home.json(&words("plugins --plugins plugins"));
    let refused = report.0["refused"].as_array().unwrap();
    assert_eq!(refused.len(), bad.len());
    for (refused, (words, _)) in refused.iter().zip(&bad) {
        assert!(refused["why"].as_str().unwrap().contains(words), "{refused}");
    }
    assert!(home.failure(&words("run --aircraft plugins/06.so")).contains("ABI version 7"));
}

#[test]
fn of_two_files_with_one_id_the_better_place_wins() {
    let home = Home::new();
    for (mark, path) in (1..).zip(["data/hardpoint/plugins/user.so", "added/added.so", "named.so"])
    {
        home.write(path, probe::rust(&format!("mark={mark}")));
    }
    let mark = |options: &str| {
        home.json(&words(&format!("run --seconds 0 {options}"))).value("probe/mark")
    };
    assert_eq!(
        [
            "--aircraft probe",
            "--aircraft probe --plugins added",
            "--aircraft named.so --plugins added"
        ]
        .map(mark),
        [1.0, 2.0, 3.0]
    );
    let listed = String::from_utf8(home.output(&words("plugins --plugins added")).stdout).unwrap();
    assert!(
        listed.lines().any(|line| line.contains("user.so")
            && line.contains("hidden by")
            && line.contains("added.so")),
        "{listed}"
    );
}

#[test]
fn nothing_is_loaded_from_the_working_folder() {
    let home = Home::new();
    home.write("libprobe.so", probe::rust(""));
    assert!(home.failure(&words("run --aircraft probe")).contains("there is no aircraft `probe`"));
}

#[test]
fn a_table_may_be_shorter_or_longer_than_the_hosts() {
    let home = Home::new();
    let hash = |options: &[&str]| {
        home.write("probe.so", probe::c(options));
        home.json(&words("run --aircraft ./probe.so --seconds 1")).hash().to_owned()
    };
    let same_age = hash(&[]);
    assert_eq!(hash(&["-DTABLE_SIZE=offsetof(hp_aircraft_table, tick)"]), same_age);
    assert_eq!(
        hash(&["-DTABLE_SIZE=sizeof table", "-DLAYOUT=HP_LAYOUT \"AircraftTable.newer: u64\\n\""]),
        same_age
    );
}

#[test]
fn an_import_is_absent_until_exported_and_follows_its_exporter() {
    let home = Home::new();
    home.write("plugins/probe.so", probe::rust(""));
    let imported = || {
        home.json(&words("run --plugins plugins --aircraft probe --seconds 0"))
            .value("probe/imported")
    };
    assert_eq!(imported(), -1.0);
    let flight = Watched::start(&home, PROBE);
    for mark in 1..=2 {
        home.write("plugins/exporter.so", probe::rust(&format!("kind=exporter mark={mark}")));
        flight.wait_for("plugin-loaded", mark);
    }
    assert_eq!((flight.stop().value("probe/imported"), imported()), (2.5, 2.5));
}

#[test]
fn a_plugins_command_and_log_reach_the_user() {
    let home = Home::new();
    home.write("probe.so", probe::rust(""));
    let output = home
        .output(&words("run --aircraft ./probe.so --seconds 2 --at '1 probe-count 1000' --json"));
    assert_eq!(crate::common::Report::of(&output).value("probe/ticks"), 1120.0);
    assert!(String::from_utf8_lossy(&output.stderr).contains("probe.so: counting from 1000"));
    assert!(
        home.failure(&words("run --aircraft ./probe.so --at '1 probe-count many'"))
            .contains("invalid digit")
    );
}

#[test]
fn saving_a_data_aircraft_reloads_it_and_a_mistake_points_at_its_line() {
    let home = Home::new();
    let good =
        fs::read_to_string(crate::common::repository().join("examples/taildragger/aircraft.toml"))
            .unwrap();
    home.write("plugins/cub/aircraft.toml", &good);
    let flight = Watched::start(&home, "run --realtime --plugins plugins --aircraft cub");
    home.write("plugins/cub/aircraft.toml", format!("# A comment.\nwingspam = 3\n{good}"));
    flight.wait_for("plugin-rejected", 1);
    home.write("plugins/cub/aircraft.toml", format!("# A comment.\n{good}"));
    flight.wait_for("plugin-loaded", 1);
    let report = flight.stop();
    assert!(
        report.events("plugin-rejected")[0].contains("aircraft.toml:2:"),
        "{:?}",
        report.events("plugin-rejected")
    );
    let seconds = report.value("time/sim-s");
    assert_eq!(
        report.hash(),
        home.json(&words(&format!("run --aircraft plugins/cub --seconds {seconds}"))).hash()
    );
}

#[cfg(unix)]
#[test]
fn a_data_aircraft_reads_nothing_outside_its_folder() {
    let home = Home::new();
    home.write("plane/notes.txt", "");
    std::os::unix::fs::symlink(
        home.write("secret.toml", "secret"),
        home.path("plane/aircraft.toml"),
    )
    .unwrap();
    assert!(home.failure(&words("run --aircraft ./plane")).contains("link to outside"));
}

#[test]
fn two_thousand_reloads_change_nothing() {
    let home = Home::new();
    let mut line = words(
        "run --aircraft f16 --seconds 25 --set weather/turbulence=0.4 --at '3 set controls/pitch 0.1'",
    );
    let undisturbed = home.json(&line);
    line.extend(
        (1..=2000)
            .flat_map(|reload| ["--at".into(), format!("{} reload f16", f64::from(reload) * 0.01)]),
    );
    let report = home.json(&line);
    assert_eq!((report.events("plugin-loaded").len(), report.hash()), (2000, undisturbed.hash()));
}

#[test]
fn after_hundreds_of_different_libraries_a_fresh_process_takes_over() {
    let home = Home::new();
    home.write("plugins/probe.so", probe::rust("mark=0"));
    let flight = Watched::start(&home, PROBE);
    let first = flight.game();
    for mark in 1..=210 {
        home.write("plugins/probe.so", probe::rust(&format!("mark={mark}")));
        flight.wait_for("plugin-loaded", mark);
    }
    assert!(flight.game() != first && status(first, "State:").is_none());
    let libraries = fs::read_to_string(format!("/proc/{}/maps", flight.game())).unwrap();
    assert!(
        libraries.lines().filter(|line| line.contains("/runs/") && line.contains("r-xp")).count()
            < 20
    );
    let report = flight.stop();
    assert_eq!(
        (report.value("probe/mark"), report.value("probe/ticks")),
        (210.0, report.0["ticks"].as_f64().unwrap())
    );
    assert!(report.events("recovered").is_empty());
    let seconds = report.value("time/sim-s");
    assert_eq!(
        report.hash(),
        home.json(&words(&format!("run --plugins plugins --aircraft probe --seconds {seconds}")))
            .hash()
    );
}

#[test]
fn outputs_in_an_aircrafts_own_folder_are_no_part_of_it() {
    let home = Home::new();
    home.write(
        "aircraft.toml",
        fs::read(crate::common::repository().join("examples/twin/aircraft.toml")).unwrap(),
    );
    let report =
        home.json(&words("run --aircraft . --realtime --seconds 0.5 --trace a.csv --record a"));
    assert_eq!(report.0["events"], serde_json::json!([]));
    assert_eq!(home.json(&words("replay a --verify --aircraft .")).hash(), report.hash());
}
