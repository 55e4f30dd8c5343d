//! `hardpoint new`, and the tutorial.

use std::fs;
use std::process::Command;

use hardpoint_plugin_api::sdk::world::tag;

use crate::common::{Home, Live, repository, words};
use crate::workshop::{edit, files_in, new, share_the_build};

#[test]
fn each_aircraft_template_passes_its_checks_and_takes_off_and_lands() {
    let home = Home::new();
    // Around them all is a stranger's workspace.
    home.write("Cargo.toml", "[workspace]\nmembers = []\n");
    for (language, name, id) in [
        ("rust", "2 Café \"Racer\"", "2-Café-Racer"),
        ("c", "it's $(*)", "it-s"),
        ("toml", "My \"Plane\"", "My \"Plane\""),
    ] {
        new(&home, name, "aircraft", language);
        let checks = home.json(&["check", name]).0;
        let passed =
            checks["checks"].as_array().unwrap().iter().filter(|check| check["status"] == "passed");
        let passed: Vec<_> = passed.map(|check| check["name"].as_str().unwrap()).collect();
        for check in
            ["loads", "state", "pure", "deterministic", "finite", "trims", "parks", "threads"]
        {
            assert!(passed.contains(&check), "{language}: {checks:#}");
        }

        let test = home.json(&["flight-test", "--aircraft", name]).0;
        assert_eq!(test["aircraft"], id);
        assert_eq!(test["notes"], serde_json::json!({}), "{language}");
        for run in ["take-off-roll-m", "landing-roll-m"] {
            assert!((50.0..400.0).contains(&test["figures"][run].as_f64().unwrap()), "{test:#}");
        }
        home.json(&["install", name, "--yes"]);
        home.json(&["trim", "--aircraft", id]);
    }
}

#[test]
fn the_display_and_graphics_templates_draw() {
    let home = Home::new();
    for kind in ["display", "graphics"] {
        let project = new(&home, &format!("my-{kind}"), kind, "rust");
        let cargo = Command::new("cargo")
            .args(["build", "--release", "--locked"])
            .current_dir(&project)
            .output();
        let said = String::from_utf8(cargo.unwrap().stderr).unwrap();
        assert!(said.contains("Finished") && !said.contains("warning"), "{said}");
        let draws = home.json(&words(&format!("check my-{kind} --only draws"))).0;
        if draws["checks"][0]["detail"] == "there is no graphics device here" {
            crate::common::skip::<()>("there is no graphics device");
            return;
        }
        assert_eq!(draws["passed"], 1, "{draws}");
    }
    edit(&home.path("my-graphics/src/poster.wgsl"), "mix(HORIZON,", "mix(HORIZEN,");
    assert!(home.failure(&words("check my-graphics --only draws --json")).contains("HORIZEN"));
}

#[test]
fn each_object_template_can_be_shot_down_and_is_changed_in_mid_flight() {
    for (language, source) in [("rust", "src/lib.rs"), ("c", "object.c")] {
        let home = Home::new();
        let project = new(&home, "blimp", "object", language);
        assert_eq!(home.json(&words("check blimp --only acts")).0["passed"], 1);
        let mut flight = home.spawn(&words("dev blimp --aircraft dart --at '0.5 rewind 0'"));
        flight.wait_for("rewound");
        edit(&project.join(source), "blimp has burst", "blimp went pop");
        assert!(flight.wait_for("plugin-loaded").contains("blimp"));
        drop(flight);
        home.json(&words("install blimp --yes"));
        let rammed = home.json(&words("run --aircraft dart --seconds 20 --at '0 create blimp'"));
        assert_eq!(rammed.events("burst"), ["blimp went pop"], "{language}");
    }
}

#[test]
fn the_c_templates_build_with_no_warning_and_hash_names_as_the_sdk_does() {
    let home = Home::new();
    let hashed = format!("\n  if (hp_tag(\"café\") != {}u) return NULL;", tag("café"));
    for kind in ["aircraft", "object", "net"] {
        let project = new(&home, kind, kind, "c");
        let end = "\n  return &PLUGIN;";
        edit(&project.join(format!("{kind}.c")), end, &format!("{hashed}{end}"));
        let output = home.output(&["check", kind, "--only", "loads"]);
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn a_project_pins_the_versions_that_hardpoint_is_built_with() {
    let home = Home::new();
    let pinned =
        fs::read_to_string(new(&home, "serde", "aircraft", "rust").join("Cargo.lock")).unwrap();
    let ours = fs::read_to_string(repository().join("Cargo.lock")).unwrap();
    let packages = pinned.split("[[package]]").skip(1);
    let headings = packages.map(|package| package.lines().take(3).collect::<Vec<_>>().join("\n"));
    let strangers: Vec<_> = headings.filter(|heading| !ours.contains(heading)).collect();
    assert_eq!(strangers, ["\nname = \"plugin-serde\"\nversion = \"0.1.0\""]);
}

#[test]
fn new_leaves_a_folder_that_is_not_empty_as_it_is() {
    let home = Home::new();
    home.write("mine/Cargo.toml", "mine");
    assert!(home.failure(&["new", "mine"]).contains("not empty"));
    assert!(home.failure(&["new", "mine/Cargo.toml"]).contains("is a file"));
    assert_eq!(
        (files_in(&home.path("mine")).len(), home.read("mine/Cargo.toml")),
        (1, "mine".into())
    );

    assert_eq!(home.output(&words("new hud --kind display --lang c")).status.code(), Some(2));
    fs::create_dir(home.path("empty")).unwrap();
    assert_eq!(home.json(&words("new empty/. --lang toml")).0["id"], "empty");
}

/// Each `sh` block is typed, each `diff` is saved during the flight, and each `text` must then be seen.
#[test]
fn the_tutorial_does_what_it_says() {
    let (home, mut flight) = (Home::new(), None::<Live>);
    let tutorial = fs::read_to_string(repository().join("docs/tutorial.md")).unwrap();
    let mut saves = 0;
    for block in tutorial.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        let marked = |mark| body.lines().find_map(|line| line.strip_prefix(mark)).unwrap();
        match language {
            "sh" => {
                for line in body.lines().filter_map(|line| line.strip_prefix("hardpoint ")) {
                    let arguments = words(line.split(" #").next().unwrap());
                    if arguments[0] == "dev" {
                        // A first build may take longer than a test waits for an event.
                        home.json(&["check", &arguments[1], "--only", "loads"]);
                        flight.insert(home.spawn(&arguments)).wait_for("flight-tested");
                    } else {
                        home.json(&arguments);
                        share_the_build(&home.path("my-plane"));
                    }
                }
            }
            "diff" => {
                edit(&home.path(marked("@@ ")), marked("-"), marked("+"));
                saves += 1;
            }
            "text" => {
                let (kind, detail) = body.trim().split_once(": ").unwrap();
                let seen = flight.as_mut().unwrap().wait_for(kind);
                assert!(detail.split('…').all(|part| seen.contains(part.trim())), "{seen}");
            }
            _ => panic!("the tutorial has a block of `{language}`"),
        }
    }
    assert!(saves >= 3 && files_in(&home.path("data")).is_empty());
}
