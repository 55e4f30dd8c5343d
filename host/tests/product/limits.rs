//! Files past the limits of docs/files.md, refused under a cap on memory and on processor time.

use std::fs::File;

use hardpoint::settings::SettingsFile;
use hardpoint_files::limits::{FILE_BYTES, TOML_BYTES, XML_BYTES};

use crate::common::{Home, words};

const MASS: &str = "[mass]\nempty = '10 kg'\nixx = '1 kg m2'\niyy = '1 kg m2'\nizz = '1 kg m2'\n";
/// Far more than any parser's stack would hold.
const DEEP: usize = 200_000;

/// A file of zeros, which takes no room on the disk.
fn hollow(home: &Home, name: &str, bytes: usize) {
    File::create(home.write(name, "")).unwrap().set_len(bytes as u64).unwrap();
}

#[track_caller]
fn assert_refused(home: &Home, line: &str, cause: &str) {
    let mut capped = home.beside("bash");
    capped.args(["-c", "ulimit -d 250000 -t 10; exec hardpoint \"$@\"", "-"]);
    // Each thread's stack counts against the cap.
    capped.env("RAYON_NUM_THREADS", "2");
    let output = capped.args(words(line)).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.code() == Some(1) && said.contains(cause), "{line}: {said:.2000}");
}

#[test]
fn a_file_that_is_too_big_is_refused_unread() {
    let home = Home::new();
    for (name, limit, line) in [
        ("a/aircraft.toml", TOML_BYTES, "run --aircraft ./a"),
        ("b/model.dml", XML_BYTES, "run --aircraft ./b"),
        ("model.DML", XML_BYTES, "check model.DML"),
        ("inputs.csv", FILE_BYTES, "run --inputs inputs.csv"),
        ("runways.csv", FILE_BYTES, "scenery import runways.csv --out c"),
        ("d/scenery.json", FILE_BYTES, "run --scenery d"),
        ("saved.json", FILE_BYTES, "run --at '0 load saved.json'"),
    ] {
        hollow(&home, name, limit + 1);
        assert_refused(&home, line, &format!("{name}: is over the limit of {} MB", limit >> 20));
    }
    hollow(&home, "film.rec", 4 << 30);
    assert_refused(&home, "replay film.rec --verify", "is not a hardpoint recording");
    hollow(&home, "long.rec", (16 << 30) + 1);
    assert_refused(&home, "replay long.rec --verify", "long.rec is over the limit of 16 GB");
    hollow(&home, "mission.toml", (4 << 20) + 1);
    assert_refused(&home, "run mission.toml", "mission.toml: is over the limit of 4 MB");
    hollow(&home, "N44W072.hgt", 4 << 30);
    assert_refused(&home, "scenery import N44W072.hgt --out c", "and this has more");
    home.write("e/aircraft.toml", MASS);
    hollow(&home, "e/body.glb", 4 << 30);
    assert_refused(&home, "run --aircraft ./e", "2000 files and 512 MB");
    assert_refused(&home, "install e --yes", "512 MB");

    hollow(&home, "settings.toml", TOML_BYTES + 1);
    let (.., problems) = SettingsFile::open(&home.path("settings.toml"));
    assert!(problems[0].contains("is over the limit of 64 MB"), "{problems:?}");
}

#[test]
fn a_file_that_nests_too_deeply_is_refused() {
    let nest =
        |open: &str, inside: &str, close: &str| open.repeat(DEEP) + inside + &close.repeat(DEEP);
    let formula = |text: String| format!("{MASS}[variables]\na = '{text}'");
    let laughs: String = (1..30)
        .map(|n| format!("<!ENTITY e{n} '{}'>", format!("&e{};", n - 1).repeat(10)))
        .collect();
    for (name, text, cause) in [
        ("aircraft.toml", format!("a = {}", nest("[", "", "]")), "recurs"),
        ("aircraft.toml", format!("a = {}", nest("{a=", "1", "}")), "recurs"),
        ("aircraft.toml", format!("[{}]", nest("a.", "a", "")), "recurs"),
        ("aircraft.toml", formula(nest("(", "1", ")")), "100"),
        ("aircraft.toml", formula(nest("-", "1", "")), "100"),
        ("aircraft.toml", formula(nest("2^", "1", "")), "100"),
        ("a.dml", format!("<DAVEfunc>{}</DAVEfunc>", nest("<a>", "", "</a>")), "deeper than 256"),
        (
            "a.dml",
            format!("<!DOCTYPE a [<!ENTITY e0 'ha'>{laughs}]><DAVEfunc>&e29;</DAVEfunc>"),
            "entit",
        ),
    ] {
        let home = Home::new();
        home.write(format!("a/{name}"), text);
        assert_refused(&home, "run open-air --aircraft ./a", cause);
    }
    let home = Home::new();
    home.write("a/aircraft.toml", format!("{MASS}[shape]\nmodel = 'a.gltf'"));
    home.write("a/a.gltf", format!("{{\"extras\": {}}}", nest("[", "", "]")));
    assert_refused(&home, "check a --only shape", "glTF");
    home.write("saved.json", nest("[", "", "]"));
    assert_refused(&home, "run --at '0 load saved.json'", "not a whole saved flight");
}

#[test]
fn a_cycle_is_named_by_its_members() {
    let home = Home::new();
    home.write("a/aircraft.toml", format!("{MASS}[variables]\negg = 'hen + 1'\nhen = '2 * egg'"));
    let variable = |name: &str, from: &str| {
        format!(
            "<variableDef name='{name}' varID='{name}' units='nd'>\
             <calculation><math><ci>{from}</ci></math></calculation></variableDef>"
        )
    };
    home.write("b/aircraft.toml", MASS);
    home.write(
        "b/b.dml",
        format!("<DAVEfunc>{}{}</DAVEfunc>", variable("egg", "hen"), variable("hen", "egg")),
    );
    for folder in ["./a", "./b"] {
        let said = home.failure(&["run", "open-air", "--aircraft", folder]);
        assert!(said.contains("egg -> hen") || said.contains("hen -> egg"), "{said}");
    }
}
