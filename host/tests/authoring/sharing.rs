//! `hardpoint pack`, `install` and `uninstall`.

use std::fs;
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::common::{Home, repository, words};
use crate::workshop::{edit, files_in, new};

const PLUGINS: &str = "data/hardpoint/plugins";
const AIRCRAFT: &str = include_str!("../../templates/toml-aircraft/aircraft.toml");

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        match content.strip_prefix("-> ") {
            Some(target) => zip.add_symlink(name, target, SimpleFileOptions::default()).unwrap(),
            None => {
                zip.start_file(name, SimpleFileOptions::default()).unwrap();
                zip.write_all(content.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

fn flies(home: &Home, id: &str) -> bool {
    home.output(&["run", "--seconds", "0", "--aircraft", id]).status.success()
}

#[test]
fn native_code_is_packed_and_does_not_run_before_the_user_agrees() {
    let (author, user) = (Home::new(), Home::new());
    let project = new(&author, "My Plane", "aircraft", "c");
    let sign = format!(
        "#include <stdio.h>\n__attribute__((constructor)) static void ran(void) {{ fclose(fopen({:?}, \"w\")); }}\n#include <math.h>",
        user.path("ran")
    );
    edit(&project.join("aircraft.c"), "#include <math.h>", &sign);
    author
        .write("My Plane/addon.toml", "author = 'A \"B\" C'\nlicense = \"MIT\"\nversion = \"2.0\"");
    author.write("My Plane/lib/windows-x86_64/my_plane.dll", "MZ");
    let packed = author.json(&["pack", "My Plane"]).0;
    assert_eq!((&packed["id"], &packed["licence"]), (&"My-Plane".into(), &"MIT".into()));
    assert_eq!(packed["platforms"].as_array().unwrap().len(), 2);
    fs::rename(author.path("My-Plane-2.0.zip"), user.path("got.zip")).unwrap();
    fs::remove_file(user.path("ran")).unwrap();

    let refusal = user.failure(&words("install got.zip"));
    assert!(
        ["native code", "A \\\"B\\\" C", "--yes"].iter().all(|part| refusal.contains(part)),
        "{refusal}"
    );
    assert!(!user.path("ran").exists() && !user.path(PLUGINS).exists());
    assert_eq!(user.json(&words("install got.zip --yes")).0["version"], "2.0");
    assert!(flies(&user, "My-Plane"));
    user.json(&words("uninstall My-Plane"));
    assert_eq!(fs::read_dir(user.path(PLUGINS)).unwrap().count(), 0);
}

#[test]
fn what_fails_its_checks_is_not_packed() {
    let home = Home::new();
    let file = new(&home, "weak", "aircraft", "toml").join("aircraft.toml");
    assert!(
        home.failure(&words("pack weak --out weak/aircraft.toml")).contains("not written over")
    );
    edit(&file, "80 hp", "8 hp");
    assert!(home.failure(&words("pack weak")).contains("trims"));
    assert!(!home.path("weak-0.1.0.zip").exists());
}

#[test]
fn a_zip_goes_in_a_new_folder_and_can_be_checked_there() {
    let home = Home::new();
    home.write("kite/aircraft.toml", AIRCRAFT);
    home.json(&words("pack kite --out dist/new/"));
    assert_eq!(home.json(&words("check dist/new/kite-0.1.0.zip --only trims")).0["passed"], 1);
}

#[test]
fn an_add_on_is_found_however_it_was_zipped() {
    for files in [
        &[("aircraft.toml", AIRCRAFT)][..],
        &[
            ("kite/aircraft.toml", AIRCRAFT),
            ("__MACOSX/kite/._aircraft.toml", "x"),
            ("kite/.DS_Store", "x"),
        ],
        &[
            ("Downloads\\kite v2\\planes\\kite\\aircraft.toml", AIRCRAFT),
            ("Downloads\\read me.txt", "x"),
        ],
        &[
            ("./kite-main/addon.toml", "\u{feff}id = \"kite\"\r\n"),
            ("./kite-main/aircraft.toml", AIRCRAFT),
        ],
    ] {
        let home = Home::new();
        home.write("kite.zip", zip(files));
        home.json(&words("install kite.zip"));
        assert!(flies(&home, "kite"), "{files:?}");
        assert!(
            files_in(&home.path(PLUGINS))
                .iter()
                .all(|file| file.ends_with(".toml") || file.ends_with(".json"))
        );
    }
    let home = Home::new();
    home.write("a/b/c/d/e/f/kite/aircraft.toml", AIRCRAFT);
    assert_eq!(home.json(&words("install a")).0["id"], "kite");
}

#[test]
fn a_target_folder_is_left_out_unless_it_is_the_add_ons_own() {
    let home = Home::new();
    home.write("target/aircraft.toml", AIRCRAFT);
    home.write("target/target/leftover.txt", "x");
    home.json(&words("pack target"));
    let packed = zip::ZipArchive::new(fs::File::open(home.path("target-0.1.0.zip")).unwrap());
    assert!(packed.unwrap().file_names().all(|name| !name.contains("leftover")));
    home.json(&words("install target-0.1.0.zip"));
    assert!(flies(&home, "target"));

    home.write("kite.zip", zip(&[("aircraft.toml", AIRCRAFT), ("target/leftover.txt", "x")]));
    home.json(&words("install kite.zip"));
    assert!(!home.path(PLUGINS).join("kite/target").exists());
}

#[test]
fn a_bad_zip_is_refused_with_its_cause_and_leaves_nothing() {
    let home = Home::new();
    let good = ("kite/aircraft.toml", AIRCRAFT);
    let outside = home.path("escaped").into_os_string().into_string().unwrap();
    let names: Vec<_> = (0..2_001).map(|number| format!("kite/{number}")).collect();
    let mut bomb = zip(&[good]);
    let size_at = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    bomb[size_at..][..4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    for (bytes, cause) in [
        (zip(&[good, ("kite/../../../../../../escaped", "x")]), "outside its own folder"),
        (zip(&[good, ("kite\\..\\..\\escaped", "x")]), "outside its own folder"),
        (zip(&[good, (&outside, "x")]), "outside its own folder"),
        (zip(&[good, ("kite/out", "-> ../../.."), ("kite/out/escaped", "x")]), "a link"),
        (zip(&[good, ("kite/addon.toml", "id = \"../escaped\"")]), "plain name"),
        (zip(&[good, ("kite/addon.toml", "format = 2\nsigned = true")]), "update hardpoint"),
        (zip(&[good, ("kite/addon.toml", "auther = \"me\"")]), "did you mean `author`"),
        (zip(&[good, ("hawk/aircraft.toml", AIRCRAFT)]), "several add-ons"),
        (
            zip(&[("kite/aircraft.toml", "[mass]\nempty = 3")]),
            "kite/aircraft.toml:1:1: missing key",
        ),
        (zip(&[("kite/lib/plan9-mips/kite.so", "x")]), "no library for this computer"),
        (zip(&[("notes.txt", "x")]), "no add-on"),
        (zip(&Vec::from_iter(names.iter().map(|name| (&**name, "")))), "2000 files"),
        (bomb, "512 MB"),
        (zip(&[good])[..200].into(), "not a whole zip"),
    ] {
        home.write("kite.zip", bytes);
        let refusal = home.failure(&words("install kite.zip --yes"));
        assert!(refusal.contains(cause), "{cause}: {refusal}");
        assert_eq!(files_in(&home.path("")), ["kite.zip"], "{cause}");
    }
}

#[test]
fn hiding_or_replacing_an_id_needs_consent() {
    let home = Home::new();
    home.write("trainer/aircraft.toml", AIRCRAFT);
    assert!(home.failure(&words("install trainer")).contains("would hide it"));
    assert!(files_in(&home.path(PLUGINS)).is_empty());
    home.json(&words("install trainer --yes"));
    let mass_kg = || home.json(&words("run --seconds 0")).value("mass/total-kg");
    assert_eq!(mass_kg(), 580.0);

    home.write("kite/aircraft.toml", AIRCRAFT);
    home.json(&words("install kite"));
    assert!(home.failure(&words("install kite")).contains("Replace it?"));
    edit(&home.path("trainer/aircraft.toml"), "450 kg", "460 kg");
    home.json(&words("install trainer --yes"));
    assert_eq!(mass_kg(), 590.0);
}

#[test]
fn the_users_own_files_outlive_install_and_uninstall() {
    let home = Home::new();
    home.write(
        "kite.zip",
        zip(&[("aircraft.toml", AIRCRAFT), ("docs/notes.txt", "theirs"), ("art/a.txt", "x")]),
    );
    home.json(&words("install kite.zip"));
    home.write(format!("{PLUGINS}/kite/docs/notes.txt"), "mine");
    home.write(format!("{PLUGINS}/kite/livery.png"), "mine");
    assert!(home.failure(&words("install kite.zip --yes")).contains("files of your own"));
    assert!(home.failure(&words("uninstall kit")).contains("did you mean `kite`"));
    assert_eq!(home.json(&words("uninstall kite")).0["kept"].as_array().unwrap().len(), 2);
    assert_eq!(files_in(&home.path(PLUGINS)), ["kite/docs/notes.txt", "kite/livery.png"]);
    assert!(home.failure(&words("uninstall kite")).contains("left alone"));
    assert!(home.failure(&words("uninstall ..")).contains("no add-on"));
}

#[test]
fn a_zip_and_a_receipt_of_the_first_format_still_open() {
    let (home, samples) = (Home::new(), repository().join("host/tests/authoring/samples"));
    let installed = home.json(&["install".as_ref(), samples.join("kite-1.0.zip").as_os_str()]).0;
    assert_eq!((&installed["id"], &installed["version"]), (&"kite".into(), &"1.0".into()));
    fs::copy(samples.join("installed-1.json"), home.path(PLUGINS).join("kite/.installed.json"))
        .unwrap();
    home.json(&words("uninstall kite"));
    assert!(files_in(&home.path(PLUGINS)).is_empty());
}
