//! Rewinding, saving, recording and replaying.

use std::path::Path;

use hardpoint_engine::Engine;
use hardpoint_engine::recording::{Playback, Recording};

use crate::common::{Home, engine, repository, words};
use crate::probe;

const FLIGHT: &str = "run --aircraft f16 --set weather/turbulence=0.4 --at '2 set controls/roll 0.3' --at '3 set controls/roll 0' --at '4 set controls/pitch 0.1'";

#[test]
fn a_rewind_is_the_flight_as_it_was_and_flies_on_the_same() {
    let home = Home::new();
    let hash = |more: &str| home.json(&words(&format!("{FLIGHT} {more}"))).hash().to_owned();
    assert_eq!(
        hash("--seconds 12 --at '8 aircraft glider' --at '12 rewind 8.5'"),
        hash("--seconds 3.5")
    );
    assert_eq!(hash("--seconds 15 --at '9 rewind 2' --at '10 rewind 3'"), hash("--seconds 10"));
    assert_eq!(hash("--seconds 9 --at '9 rewind 100'"), hash("--seconds 0"));
}

#[test]
fn a_saved_flight_flies_on_as_if_it_had_never_stopped() {
    let home = Home::new();
    let whole = home.json(&words(&format!("{FLIGHT} --seconds 9 --at '5 save my flight é.json'")));
    assert_eq!(
        home.json(&words("run --seconds 4 --at '0 load my flight é.json'")).hash(),
        whole.hash()
    );
}

#[test]
fn a_save_that_is_killed_or_meets_a_full_disk_leaves_the_earlier_one_whole() {
    let home = Home::new();
    home.json(&words("run --seconds 0 --at '0 save a.json'"));
    let earlier = home.read("a.json");
    // Past this limit on a file's size the system kills the writer or, if it ignores that, refuses the write.
    for trap in ["", "trap '' XFSZ;"] {
        let save = "hardpoint run --seconds 0 --count 6000 --at '0 save a.json'";
        let script = format!("{trap} ulimit -f 8000; exec {save}");
        let output = home.beside("bash").args(["-c", &script]).output().unwrap();
        assert!(!output.status.success());
        assert!(home.read("a.json") == earlier);
    }
    home.write("notes.txt", "mine");
    assert!(home.failure(&words("run --seconds 0 --at '0 save notes.txt'")).contains("left alone"));
}

#[test]
fn a_save_says_which_plugin_or_scenery_has_changed() {
    let home = Home::new();
    home.write("plugins/probe.so", probe::rust("mark=1"));
    home.json(&words("run --plugins plugins --aircraft probe --seconds 1 --at '1 save a.json'"));
    home.write("plugins/probe.so", probe::rust("mark=2"));
    let mut saved: serde_json::Value = serde_json::from_str(&home.read("a.json")).unwrap();
    saved["keyframe"]["scenery"] = 12345.into();
    home.write("a.json", saved.to_string());
    let report = home.json(&words("run --plugins plugins --seconds 1 --at '0 load a.json'"));
    let changed = report.events("changed");
    assert!(
        changed[0].contains("probe (probe.so)") && changed[1].contains("scenery"),
        "{changed:?}"
    );
    assert_eq!(report.value("probe/ticks"), 240.0);
    assert!(home.failure(&words("run --at '0 load a.json'")).contains("no aircraft `probe`"));
}

#[test]
fn a_recording_is_verified_through_swaps_and_rewinds_and_not_once_damaged() {
    let home = Home::new();
    let flown = home.json(&words(&format!("{FLIGHT} --count 3 --seconds 25 --at '6 aircraft trainer' --at '12 rewind 3' --at '14 reload' --record a.rec")));
    assert_eq!(home.json(&words("replay a.rec --verify")).hash(), flown.hash());
    let mut bytes = std::fs::read(home.path("a.rec")).unwrap();
    let middle = bytes.len() - 100;
    bytes[middle] ^= 1;
    home.write("a.rec", bytes);
    assert!(home.failure(&words("replay a.rec --verify")).contains("damaged at byte"));
}

#[test]
fn verifying_names_a_missing_version_and_notices_a_difference() {
    let home = Home::new();
    home.write("plugins/probe.so", probe::rust("mark=1"));
    home.json(&words("run --plugins plugins --aircraft probe --seconds 1 --record a.rec"));
    home.json(&words("replay a.rec --verify --plugins plugins"));
    home.write("plugins/probe.so", probe::rust("mark=2"));
    assert!(
        home.failure(&words("replay a.rec --verify --plugins plugins"))
            .contains("of probe (probe.so) is not here")
    );

    // One flight's beginning with another's end has only whole chunks.
    let record = |roll: &str| {
        home.json(&words(&format!(
            "run --seconds 2 --at '1 set controls/roll {roll}' --record b.rec"
        )));
        std::fs::read(home.path("b.rec")).unwrap()
    };
    let (left, right) = (record("0.1"), record("0.2"));
    let last = |bytes: &Vec<u8>| {
        Recording::of(Path::new("b.rec"), bytes.clone()).unwrap().chunks.last().unwrap().start()
    };
    home.write("b.rec", [&left[..last(&left)], &right[last(&right)..]].concat());
    assert!(
        home.failure(&words("replay b.rec --verify"))
            .contains("differs from the recording at 2.00 s")
    );
}

#[test]
fn a_recording_cut_at_any_byte_plays_up_to_the_cut() {
    let home = Home::new();
    home.json(&words(
        "run --aircraft dart --seconds 1 --at '0.5 set controls/roll 1' --record a.rec",
    ));
    let bytes = std::fs::read(home.path("a.rec")).unwrap();
    let mut played_s = Vec::new();
    for cut in 0..=bytes.len() {
        match Recording::of(Path::new("a.rec"), bytes[..cut].into()) {
            Ok(recording) if played_s.last() == Some(&recording.duration_s()) && cut % 97 != 0 => {}
            Ok(recording) => {
                hardpoint::acmi::export(&recording, &mut Vec::new()).unwrap();
                played_s.push(recording.duration_s());
            }
            Err(error) => assert!(
                played_s.is_empty() && error.to_string().contains("cut off"),
                "{cut}: {error}"
            ),
        }
    }
    played_s.dedup();
    assert!(played_s.is_sorted() && played_s.len() == 11, "{played_s:?}");
    home.write("cut.rec", &bytes[..bytes.len() - 300]);
    assert_eq!(home.json(&words("replay cut.rec --verify --acmi cut.acmi")).0["whole"], false);
}

#[test]
fn an_independent_reader_accepts_the_acmi_export() {
    let home = Home::new();
    let flown = home.json(&words(&format!(
        "{FLIGHT} --seconds 8 --count 2 --at '5 save a,b|c.json' --record a.rec"
    )));
    home.json(&words("replay a.rec --acmi a.acmi"));
    let row = "[o.name, o.longitude(8), o.latitude(8), o.altitude(8), o.roll(8)]";
    let Some(objects) = home.read_acmi::<(String, f64, f64, f64, f64)>(row) else { return };
    let (name, longitude_deg, latitude_deg, altitude_m, roll_deg) = &objects[0];
    assert_eq!((objects.len(), name.as_str()), (2, "f16"));
    for (read, name, within) in [
        (longitude_deg, "position/longitude-deg", 1e-7),
        (latitude_deg, "position/latitude-deg", 1e-7),
        (altitude_m, "position/altitude-m", 0.01),
        (roll_deg, "attitude/roll-deg", 0.01),
    ] {
        assert!((read - flown.value(name)).abs() <= within, "{name}: {read}");
    }
}

#[test]
fn a_recording_is_shown_with_no_plugin_and_the_controls_can_be_taken_anywhere_in_it() {
    let home = Home::new();
    home.write("probe.so", probe::rust(""));
    let line =
        "run --aircraft ./probe.so --at '1 set controls/roll 0.3' --at '11 set controls/pitch 0.1'";
    home.json(&words(&format!("{line} --seconds 14 --record a.rec")));
    let then = home.json(&words(&format!("{line} --seconds 12.05")));
    let mut playback = Playback::new(Recording::open(&home.path("a.rec")).unwrap()).unwrap();
    let mut without = engine(&home, "trainer");
    playback.show(&mut without, 12.05).unwrap();
    for name in [
        "position/altitude-m",
        "attitude/roll-deg",
        "controls/pitch",
        "air/true-speed-mps",
        "fuel/mass-kg",
    ] {
        assert!((without.value(name) - then.value(name)).abs() < 0.02, "{name}");
    }
    let mut with = engine(&home, home.path("probe.so").to_str().unwrap());
    playback.recording.hand_over(&mut with, 12.0).unwrap();
    (0..6).for_each(|_| with.tick().unwrap());
    assert_eq!(format!("{:016x}", with.world().state_hash()), then.hash());
}

#[test]
fn flying_it_again_gives_the_new_code_the_old_inputs_beside_a_ghost_of_the_old_flight() {
    let home = Home::new();
    let [old, new] =
        [1, 2].map(|gain| home.write(format!("{gain}.so"), probe::rust(&format!("gain={gain}"))));
    let mut engine = engine(&home, old.to_str().unwrap());
    let fly = |engine: &mut Engine, line: &str, seconds: u32| {
        engine.command(line).unwrap();
        (0..seconds * 120).for_each(|_| engine.tick().unwrap());
    };
    fly(&mut engine, "set controls/throttle 0.4", 20);
    fly(&mut engine, "set controls/roll 0.1", 2);
    fly(&mut engine, "set controls/roll 0", 3);
    let (flown, roll_deg) = (engine.world().state_hash(), engine.value("attitude/roll-deg"));
    fly(&mut engine, &format!("aircraft {}", new.display()), 30);
    fly(&mut engine, "fly-again", 6);
    assert_eq!(
        (engine.value("time/sim-s"), engine.ghost().unwrap().world.state_hash()),
        (25.0, flown)
    );
    assert!((engine.value("attitude/roll-deg") / roll_deg - 2.0).abs() < 0.01);
}

#[test]
fn the_samples_of_each_stored_format_version_open() {
    let (home, samples) = (Home::new(), repository().join("host/tests/samples"));
    let loaded = home.json(&[
        "run",
        "--seconds",
        "1",
        "--at",
        &format!("0 load {}", samples.join("flight-1.json").display()),
    ]);
    assert_eq!(
        (loaded.value("time/sim-s"), loaded.value("controls/roll"), &loaded.0["aircraft"]),
        (3.0, 0.1, &"dart".into())
    );
    let recording = samples.join("recording-1.rec");
    assert_eq!(
        home.json(&["replay", recording.to_str().unwrap(), "--acmi", "a.acmi"]).0["seconds"],
        2.0
    );
    let mut playback = Playback::new(Recording::open(&recording).unwrap()).unwrap();
    let mut engine = engine(&home, "trainer");
    playback.show(&mut engine, 2.0).unwrap();
    assert!(engine.value("attitude/roll-deg") > 5.0);
    playback.recording.hand_over(&mut engine, 1.5).unwrap();
    assert_eq!(engine.value("controls/roll"), 0.1);
}
