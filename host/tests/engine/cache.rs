//! The cache is shared, can be damaged, and may not be writable at all.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use hardpoint_engine::platform::child_of;

use crate::common::{Home, Report, wait_until, words};
use crate::probe::{self, signal, status};

fn with_own_cache(home: &Home, line: &str) -> Command {
    let mut command = home.command();
    command.env("XDG_CACHE_HOME", home.path("cache")).args(words(line)).stdout(Stdio::piped());
    command
}

fn runs(home: &Home) -> usize {
    fs::read_dir(home.path("cache/hardpoint/runs")).map_or(0, Iterator::count)
}

fn each_file(folder: &Path, act: &mut impl FnMut(&Path)) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() { each_file(&path, act) } else { act(&path) }
    }
}

#[test]
fn instances_started_together_all_fly_and_a_damaged_cache_is_rebuilt() {
    let home = Home::new();
    let start = || with_own_cache(&home, "run --seconds 1 --json").spawn().unwrap();
    let hash = |child: std::process::Child| {
        Report::of(&child.wait_with_output().unwrap()).hash().to_owned()
    };
    let hashes = [(); 6].map(|()| start()).map(hash);
    assert!(hashes.iter().all(|other| *other == hashes[0]));
    let damages: [fn(Vec<u8>) -> Vec<u8>; 2] = [
        |bytes| bytes[..bytes.len() / 2].into(),
        |bytes| bytes.iter().map(|byte| byte ^ 1).collect(),
    ];
    for damage in damages {
        each_file(&home.path("cache"), &mut |file| {
            fs::write(file, damage(fs::read(file).unwrap())).unwrap()
        });
        assert_eq!(hash(start()), hashes[0]);
    }
    assert_eq!(runs(&home), 0);
}

#[test]
fn a_dead_runs_library_copies_are_removed_and_a_live_ones_are_not() {
    let home = Home::new();
    let mut supervisor =
        with_own_cache(&home, "run --realtime --events events.jsonl").spawn().unwrap();
    wait_until("the flight began", || home.path("events.jsonl").exists().then_some(()));
    let fly =
        || assert!(with_own_cache(&home, "run --seconds 0").output().unwrap().status.success());
    fly();
    assert_eq!(runs(&home), 1);
    let game = child_of(supervisor.id()).unwrap();
    signal("STOP", game);
    supervisor.kill().unwrap();
    supervisor.wait().unwrap();
    signal("KILL", game);
    wait_until("the game process ended", || status(game, "State:").is_none().then_some(()));
    assert_eq!(runs(&home), 1);
    fly();
    assert_eq!(runs(&home), 0);
}

#[test]
fn with_a_home_that_cannot_be_written_it_still_flies_or_names_the_cause() {
    let home = Home::new();
    let mut command = home.command();
    command.args(words("run --seconds 1 --json"));
    for variable in ["XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "HOME"] {
        command.env(variable, "/proc/read-only");
    }
    assert_eq!(Report::of(&command.output().unwrap()).value("time/sim-s"), 1.0);
    let output = command.env("TMPDIR", "/proc/read-only").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&output.stderr)
            .contains("cannot write in /proc/read-only/hardpoint")
    );
}

#[test]
fn a_copy_of_a_stock_plugin_loads_as_anybodys_does() {
    let home = Home::new();
    home.write("mine.so", fs::read(probe::stock(&home, "dart")).unwrap());
    assert_eq!(
        home.json(&words("run --aircraft mine.so --seconds 2")).hash(),
        home.json(&words("run --aircraft dart --seconds 2")).hash()
    );
}
