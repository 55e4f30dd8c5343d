//! The probe's objects through reloads, faults, rewinds and saves, from the command line.

use crate::common::{Home, words};
use crate::probe::{self, Watched};

const BUSY: &str = "--plugins mods --at '0 create ball' --at '0.5 create navion' --at '1 create post' --at '1 fire'";

fn with_probe(orders: &str) -> Home {
    let home = Home::new();
    home.write("mods/libprobe.so", probe::rust(&format!("kind=objects {orders}")));
    home
}

#[test]
fn objects_survive_a_reload_a_rewind_and_a_save_and_their_recording_verifies() {
    let home = with_probe("");
    let run = |more: &str| home.json(&words(&format!("run {BUSY} {more}")));
    let plain = run("--seconds 6");
    assert_eq!(plain.events("hit"), ["ball, by trainer"]);
    let reloaded = run("--seconds 6 --at '1.5 reload probe' --at '3 save s.json' --record r.rec");
    assert_eq!((reloaded.hash(), reloaded.events("plugin-loaded").len()), (plain.hash(), 1));
    assert_eq!(run("--seconds 9 --at '5 rewind 3'").hash(), plain.hash());
    assert_eq!(
        home.json(&words("run --plugins mods --at '0 load s.json' --seconds 3")).hash(),
        plain.hash()
    );
    home.json(&words("replay r.rec --verify --plugins mods"));

    let without = home.json(&words("run --at '0 load s.json' --seconds 3"));
    assert!(without.events("changed")[0].contains("ball, cart, pod, post, shot"));
    assert_eq!(without.value("position/altitude-m"), plain.value("position/altitude-m"));
    home.write(
        "bad.json",
        home.read("s.json").replace("\"generations\":[1,", "\"generations\":[2,"),
    );
    assert!(
        home.failure(&words("run --plugins mods --at '0 load bad.json' --seconds 1"))
            .contains("damaged")
    );
}

#[test]
fn a_type_that_faults_is_left_out_and_the_rest_fly_on() {
    let sound = with_probe("").json(&words(&format!("run {BUSY} --seconds 6")));
    for fault in ["panic", "nan", "null", "abort"] {
        let report = with_probe(&format!("fault={fault} after=2"))
            .json(&words(&format!("run {BUSY} --seconds 6")));
        assert!(report.events("plugin-fault")[0].contains("libprobe.so"), "{fault}: {report:?}");
        assert!(!report.events("recovered").is_empty());
        assert_eq!(
            report.value("position/altitude-m"),
            sound.value("position/altitude-m"),
            "{fault}"
        );
    }
}

#[test]
fn a_changed_library_takes_over_its_objects_and_a_faulty_one_gives_them_back() {
    let home = with_probe("mark=1");
    let flight = Watched::start(
        &home,
        "run --realtime --plugins mods --at '0 create post' --at '0 create f16' --set pod/carried-kg=5",
    );
    flight.wait_for("marked", 1);
    for (orders, kind, count) in [
        ("mark=2", "marked", 2),
        ("mark=3 fault=null after=0", "recovered", 1),
        ("mark=4", "marked", 3),
    ] {
        home.write("mods/libprobe.so", probe::rust(&format!("kind=objects {orders}")));
        flight.wait_for(kind, count);
    }
    std::fs::remove_file(home.path("mods/libprobe.so")).unwrap();
    let report = flight.stop();
    assert_eq!(
        (report.events("marked"), report.value("pod/carried-kg")),
        (vec![">1", "1>2", "2>4"], 5.0)
    );
    assert_eq!(report.value("pod/ticks"), report.0["ticks"].as_f64().unwrap());
}

#[test]
fn waking_changes_nothing_until_a_fitting_adds_mass_and_drag() {
    let home = with_probe("");
    let run = |more: &str| home.json(&words(&format!("run --plugins mods --seconds 8 {more}")));
    let (asleep, awake, laden) =
        (run(""), run("--at '0 pilot none'"), run("--set pod/carried-kg=200"));
    assert_eq!((asleep.value("pod/ticks"), awake.value("pod/ticks")), (0.0, 960.0));
    assert_eq!(asleep.value("position/latitude-deg"), awake.value("position/latitude-deg"));
    assert!((laden.value("mass/total-kg") - asleep.value("mass/total-kg") - 200.0).abs() < 0.01);
    assert!(laden.value("position/altitude-m") < asleep.value("position/altitude-m") - 5.0);
    assert!(
        home.failure(&words("run --plugins mods --seconds 1 --at '0 create bal'"))
            .contains("`ball`")
    );
}

#[test]
fn a_pilot_moves_the_controls_and_nothing_else() {
    let home = with_probe("");
    let run =
        |line: &str| home.json(&words(&format!("run --plugins mods --seconds 3 --at '0 {line}'")));
    let (piloted, by_hand) = (run("pilot cheat"), run("set controls/throttle 1"));
    for name in
        ["position/altitude-m", "fuel/mass-kg", "mass/total-kg", "state/health", "controls/flaps"]
    {
        assert_eq!(piloted.value(name), by_hand.value(name), "{name}");
    }
}
