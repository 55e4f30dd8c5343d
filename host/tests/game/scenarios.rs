//! Scenario files, new aircraft and drones, from the command line.

use crate::common::{Home, hardpoint, words};
use crate::probe::{Watched, signal};

const CONVOY: &str = "\
version = 1
seed = 7

[player]
aircraft = 'navion'
at = { north = '2 km', height = '700 m' }
speed = '100 kt'

[weather]
time = '09:30'

[[place]]
type = 'truck'
scatter = '300 m'
";

#[test]
fn a_path_works_as_a_name_does_and_the_command_line_overrides_the_file() {
    let home = Home::new();
    home.write("my convoy.toml", CONVOY);
    let run = |more: &str| home.json(&words(&format!("run 'my convoy.toml' --seconds 0 {more}")));
    let plain = run("");
    assert_eq!(plain.0["aircraft"], "navion");
    assert!((plain.value("position/height-m") - 700.0).abs() < 0.01);
    assert_eq!((plain.value("time/of-day-h"), plain.value("mission/score")), (9.5, 0.0));
    assert!(plain.hash() == run("--seed 7").hash() && plain.hash() != run("--seed 1").hash());

    let other = run("--aircraft dart --set position/altitude-m=2000 --set air/mach=0.4");
    assert_eq!(other.0["aircraft"], "dart");
    assert!((other.value("position/altitude-m") - 2000.0).abs() < 0.01);
    assert!((other.value("air/mach") - 0.4).abs() < 0.001);
    let later = home.json(&words("run --seconds 0 --at '0 scenario my convoy.toml'"));
    assert_eq!(later.hash(), plain.hash());
    let error = home.failure(&words("run 'my convoy.toml' --trace 'my convoy.toml'"));
    assert!(error.contains("in use") && home.read("my convoy.toml") == CONVOY, "{error}");
}

#[test]
fn the_approach_flies_as_the_bare_start_does_and_seconds_run_through_its_end() {
    let start = hardpoint_engine::Start::of(hardpoint_scenery::Scenario::Approach, &[]);
    let mut bare = crate::common::world("trainer", &start);
    (0..1200).for_each(|_| bare.tick().unwrap());
    let report = hardpoint("run approach --seconds 10");
    assert_eq!(report.hash(), format!("{:016x}", bare.state_hash()));

    let dived = hardpoint("run approach --seconds 90 --at '0 set controls/pitch -0.6'");
    assert_eq!(dived.events("mission-lost"), ["you lost your aircraft; score 0"]);
    assert!(dived.value("mission/time-s") < 80.0 && dived.value("time/sim-s") == 90.0);
}

#[test]
fn what_is_not_here_is_refused_with_its_line_by_run_and_by_check() {
    let home = Home::new();
    for (from, to, said) in [
        ("'truck'", "'truk'", "bad.toml:13:8: there is no type or aircraft `truk`; did you mean"),
        ("'navion'", "'./libevil.so'", "bad.toml:5:12: "),
        (
            "'navion'",
            "'navon'",
            "bad.toml:5:12: there is no aircraft `navon`; did you mean `navion`",
        ),
        ("speed = '100 kt'", "orders = ['attack']", "did you mean `autopilot attack`?"),
        ("seed = 7", "airfield = 'HOM'", "bad.toml:2:12: there is no airfield `HOM`"),
        ("speed = '100 kt'", "orders = ['save x']", "bad.toml:7:11: navion takes no order `save`"),
        ("speed = '100 kt'", "set = { 'fuel/mass' = 1 }", "did you mean `fuel/mass-kg`?"),
        ("scatter = '300 m'", "orders = ['port udp']", "bad.toml:14:11: truck takes no order"),
    ] {
        home.write("bad.toml", CONVOY.replace(from, to));
        let error = home.failure(&["run", "bad.toml"]);
        assert!(error.contains(said), "{error}");
        // The check cannot know which scenery the file is for.
        if !to.starts_with("airfield") {
            let error = home.failure(&["check", "bad.toml", "--json"]);
            assert!(error.contains(said), "{error}");
        }
    }
    home.write("bad.toml", CONVOY.replace("speed = '100 kt'", "loadout = 'gnu'"));
    let error = home.failure(&["check", "bad.toml", "--json"]);
    assert!(error.contains("bad.toml:7:11: "), "{error}");
    home.write("good.toml", CONVOY);
    assert_eq!(home.json(&["check", "good.toml"]).0["passed"], 1);
}

#[test]
fn check_refuses_a_misspelt_command_in_braces_and_notes_one_that_has_no_key() {
    let home = Home::new();
    let write = |hint: &str| {
        let goal = format!("[[objective]]\ntext = 'Last'\nsurvive = '1 s'\nhint = '{hint}'");
        home.write("a.toml", format!("briefing = 'Drop a {{flare}}.'\n{CONVOY}{goal}"));
    };
    for (hint, said) in [
        ("{flair}", "there is no command `flair`; did you mean `flare`?"),
        ("{hold triger 1}", "`hold` does not take `triger`; did you mean `trigger`?"),
        ("{weapon nxt}", "`weapon` does not take `nxt`; did you mean `next`?"),
        ("{Space}", "`Space` is a key; write its command, {hold trigger 1}"),
        ("{jettison) it", "this `{` has no `}`"),
    ] {
        write(hint);
        let error = home.failure(&["check", "a.toml", "--json"]);
        assert!(error.contains(&format!("a.toml:19:9: {said}")), "{error}");
    }
    write("{weapon gun} {hold look-up 0.5} {say hello}");
    let report = home.json(&["check", "a.toml"]).0;
    assert_eq!(report["checks"][0]["detail"].as_str().unwrap().matches("has no key").count(), 3);
}

#[test]
fn check_notes_what_is_badly_placed_and_finds_nothing_amiss_in_the_stock_missions() {
    let home = Home::new();
    let detail = |text: &str| {
        home.write("a.toml", text);
        home.json(&["check", "a.toml"]).0["checks"][0]["detail"].as_str().unwrap().to_owned()
    };
    let said = detail(
        "version = 1\nplayer = { start = 'runway', heading = 90, speed = '350 kt', aircraft = 'f16' }
        [[place]]\ntype = 'truck'\nat.north = '-12 km'\nteam = 'Red'
        [[place]]\ntype = 'fighter'\nat.east = '9 km'\nteam = 'rde'\ndelay = '1 min'",
    );
    for note in ["teams: rde, red", "`truck` stands in water", "`fighter` has no", "10 s: f16"] {
        assert!(said.contains(note), "{said}");
    }
    for (name, text) in hardpoint_scenery::mission::STOCK {
        let said = detail(text);
        assert!(!said.contains("note:"), "{name}: {said}");
    }
}

#[test]
fn saving_the_file_starts_it_again_and_a_broken_one_leaves_the_flight_alone() {
    let home = Home::new();
    home.write("convoy.toml", CONVOY);
    let mut live = home.spawn(&words("run convoy.toml --realtime --at '0 rewind 0'"));
    live.wait_for("rewound");
    home.write("convoy.toml", CONVOY.replace("scatter", "scater"));
    assert!(live.wait_for("scenario-rejected").contains("convoy.toml:14:1: unknown key `scater`"));
    home.write("convoy.toml", CONVOY.replace("navion", "dart"));
    assert!(live.wait_for("started").starts_with("dart, "));
    live.wait_for("scenario-loaded");
}

#[test]
fn a_whole_dogfight_replays_to_the_same_state_with_a_reload_in_the_middle_too() {
    let home = Home::new();
    let fight = "run dogfight --at '0 autopilot attack' --seconds";
    let end_s = home.json(&words(&format!("{fight} 1200"))).value("mission/time-s");
    let fight = format!("{fight} {}", end_s + 1.0);
    let plain = home.json(&words(&format!("{fight} --record plain.rec")));
    assert_eq!(plain.value("mission/won") + plain.value("mission/lost"), 1.0);
    let more = format!("--record reloaded.rec --at '{} reload objects-combat'", end_s / 2.0);
    let reloaded = home.json(&words(&format!("{fight} {more}")));
    assert_eq!((reloaded.events("plugin-loaded").len(), reloaded.hash()), (1, plain.hash()));
    for recording in ["plain.rec", "reloaded.rec"] {
        assert_eq!(home.json(&["replay", recording, "--verify"]).hash(), plain.hash());
    }
}

#[test]
fn progress_survives_a_rewind_a_save_and_a_load() {
    let home = Home::new();
    let run = |more: &str| home.json(&words(&format!("run {more}")));
    let attack = "targets --at '0 autopilot attack'";
    let plain = run(&format!("{attack} --at '30 save half.json' --seconds 60"));
    assert!(plain.value("mission/kills") > 0.0);
    let rewound = run(&format!("{attack} --at '40 rewind 35' --seconds 95"));
    let loaded = run("--at '0 load half.json' --seconds 30");
    for other in [rewound, loaded] {
        assert_eq!(other.value("mission/score"), plain.value("mission/score"));
        assert_eq!(other.hash(), plain.hash());
    }
}

#[test]
fn an_ejection_in_free_flight_earns_a_new_aircraft_and_a_crash_does_not() {
    let low = "run --aircraft fighter --set position/height-m=100 --seconds 60";
    let ejected = hardpoint(&format!("{low} --at '1 eject'"));
    assert_eq!((ejected.events("respawned").len(), ejected.value("state/health")), (1, 1.0));
    let dive = format!("{low} --at '0 set controls/pitch -0.5'");
    assert_eq!(hardpoint(&dive).value("state/crashed"), 1.0);
    assert_eq!(hardpoint(&format!("{dive} --at '59 respawn'")).value("state/crashed"), 0.0);
    let error = Home::new().failure(&words("run dogfight --seconds 0 --at '0 respawn'"));
    assert!(error.contains("still flying"), "{error}");
}

#[test]
fn killers_attack_the_player_and_drones_do_not() {
    let hits = |who: &str| {
        let line = format!(
            "run --aircraft fighter --seconds 150 --at '0 {who} 2' --at '0 autopilot patrol'"
        );
        hardpoint(&line).events("hit").iter().filter(|hit| hit.contains("by Killer")).count()
    };
    assert!(hits("killers") > 0 && hits("drones") == 0);
}

#[test]
fn the_sample_of_a_saved_mission_flies_on_with_its_targets_and_its_score() {
    let sample = crate::common::repository().join("host/tests/samples/flight-2.json");
    let load = format!("0 load {}", sample.display());
    let report = Home::new().json(&["run", "--seconds", "1", "--at", &load]);
    assert_eq!((report.value("mission/time-s"), report.value("mission/kills")), (21.0, 2.0));
    assert_ne!(report.value("radar/target"), f64::from(u32::MAX));
}

#[test]
fn a_mission_and_its_fight_survive_the_death_of_the_game_process() {
    let (home, line) = (Home::new(), "run dogfight --at '0 autopilot attack'");
    let flight = Watched::start(&home, &format!("{line} --realtime"));
    flight.wait_for("destroyed", 1);
    signal("KILL", flight.game());
    flight.wait_for("recovered", 1);
    let broken = flight.stop();
    let seconds = broken.0["ticks"].as_f64().unwrap() / 120.0;
    let whole = home.json(&words(&format!("{line} --seconds {seconds}")));
    assert!(broken.value("mission/score") > 0.0);
    assert_eq!(
        (broken.hash(), broken.events("destroyed")),
        (whole.hash(), whole.events("destroyed"))
    );
}

#[test]
fn a_mission_does_not_wait_for_things_whose_plugin_has_gone() {
    let home = Home::new();
    home.write("mods/libprobe.so", crate::probe::rust("kind=objects"));
    let place = "[[place]]\ntype = 'post'\nat = { north = '1 km', height = '500 m' }";
    home.write(
        "posts.toml",
        format!("version = 1\n{place}\n[[objective]]\ntext = 'Fell it'\ndestroy = 'post'"),
    );
    let saved = home.json(&words("run posts.toml --plugins mods --seconds 1 --at '1 save s.json'"));
    let loaded = home.json(&words("run --at '0 load s.json' --seconds 1"));
    assert_eq!([saved, loaded].map(|it| it.events("objective-met").len()), [0, 1]);
}

#[test]
fn a_new_aircraft_is_trimmed_for_its_stores_and_not_for_the_wrecks_torn_wing() {
    let flight = "run --aircraft fighter --at '1 arm all' --at '2 eject' --at '5 respawn'";
    let [fresh, later] =
        [5.1, 35.0].map(|seconds| hardpoint(&format!("{flight} --seconds {seconds}")));
    for name in ["attitude/roll-deg", "air/true-speed-mps"] {
        let drift = later.value(name) - fresh.value(name);
        assert!(drift.abs() < 1.0, "{name} drifts by {drift}");
    }
}
