//! `hardpoint check`, on the C template with one mistake at a time.

use serde_json::Value;

use crate::common::{Home, words};
use crate::workshop::{edit, new};

const IN_LOADS: &str = "out->engine_power = spool;";
const IN_CREATE: &str = "(void)source, (void)instance;";

/// The checks that the template fails with each `old` changed to `new`, as "NAME STATUS: DETAIL".
fn failures(edits: &[(&str, &str)]) -> Vec<String> {
    let home = Home::new();
    let source = new(&home, "plane", "aircraft", "c").join("aircraft.c");
    edits.iter().for_each(|(old, new)| edit(&source, old, new));
    let output = home.output(&words("check plane --json"));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let checks = report["checks"].as_array().unwrap().iter();
    let failed = checks.filter(|check| check["status"] != "passed" && check["status"] != "skipped");
    let describe = |check: &Value| {
        assert!(check["remedy"].is_string(), "{check}");
        let [name, status, detail] =
            ["name", "status", "detail"].map(|key| check[key].as_str().unwrap());
        format!("{name} {status}: {detail}")
    };
    let failed: Vec<_> = failed.map(describe).collect();
    assert_eq!((output.status.code(), &report["failed"]), (Some(1), &failed.len().into()));
    failed
}

#[track_caller]
fn assert_found(edits: &[(&str, &str)], expected: &[&str]) {
    let found = failures(edits);
    let agree = found.iter().zip(expected).all(|(found, expected)| found.starts_with(expected));
    assert!(agree && found.len() == expected.len(), "{found:#?}");
}

#[test]
fn a_division_by_the_airspeed_fails_at_rest() {
    let edit = ("fmax(now->true_speed_mps, 1.0)", "now->true_speed_mps");
    assert_found(&[edit], &["finite failed: as a flight starts, from rest"]);
}

#[test]
fn loads_that_fail_only_when_flying_backwards_are_found() {
    let found = failures(&[(
        "0.7 * sin(alpha)",
        "0.7 * sin(alpha) * (now->true_speed_mps > 1 ? sqrt(cos(alpha)) : 1)",
    )]);
    assert!(found.len() == 1 && found[0].starts_with("finite failed: at "), "{found:#?}");
    let alpha = found[0].split("alpha ").nth(1).unwrap().split('°').next().unwrap();
    assert!(alpha.parse::<f64>().unwrap().abs() >= 90.0, "{found:#?}");
}

#[test]
fn loads_that_remember_are_neither_pure_nor_deterministic() {
    let edit = (IN_LOADS, "static double calls; out->force_body_n.x += 1e-12 * ++calls;");
    assert_found(&[edit], &["state failed", "pure failed", "deterministic failed"]);
}

#[test]
fn a_restore_that_forgets_is_found() {
    assert_found(
        &[("saved.length < sizeof(logbook) ? saved.length : sizeof(logbook)", "0")],
        &["state failed"],
    );
}

#[test]
fn an_aircraft_with_too_little_thrust_does_not_trim() {
    assert_found(&[("THRUST_N 1800.0", "THRUST_N 300.0")], &["trims failed"]);
}

#[test]
fn a_thread_that_outlives_its_instance_is_found() {
    let nap = "#include <threads.h>\nstatic int nap(void *no) { return thrd_sleep(&(struct timespec){60, 0}, no); }\n#define STALL_RAD";
    let start = "thrd_t thread; thrd_create(&thread, nap, 0);";
    assert_found(&[("#define STALL_RAD", nap), (IN_CREATE, start)], &["threads failed"]);
}

#[test]
fn a_crash_an_exit_and_a_hang_are_results_of_their_own() {
    let on_ground = |mistake| format!("if (now->on_ground) {mistake}");
    assert_found(
        &[(IN_LOADS, &on_ground("*(volatile int *)0 = 1;"))],
        &["parks crashed: it crashed"],
    );
    assert_found(&[(IN_LOADS, &on_ground("exit(0);"))], &["parks crashed: it called exit(0)"]);
    assert_found(&[(IN_LOADS, &on_ground("for (;;) {}"))], &["parks hung"]);
}

#[test]
fn another_layout_is_refused_by_the_field() {
    let edit = (".layout = HP_LAYOUT", r#".layout = "Plugin.size: u64\n""#);
    let found = failures(&[edit]);
    assert!(
        found.len() == 2
            && found[1].starts_with("layout failed")
            && found[1].contains("Plugin.size"),
        "{found:#?}"
    );
}

#[test]
fn a_mistake_in_a_description_is_quoted() {
    for (mistake, expected) in [
        ("\"flap\": true", "\"piston\", \"flap\"`: unknown key `flap`; did you mean `flaps`?"),
        ("\"flaps\": true,", "\"flaps\": true,}`: trailing comma"),
    ] {
        let found = failures(&[("\"flaps\": true", mistake)]);
        assert!(found[0].ends_with(expected), "{found:#?}");
    }
}

#[test]
fn one_check_runs_in_the_process_that_a_debugger_starts() {
    let home = Home::new();
    edit(
        &new(&home, "plane", "aircraft", "c").join("aircraft.c"),
        IN_LOADS,
        "if (now->on_ground) exit(42);",
    );
    assert_eq!(home.json(&words("check plane --only finite --in-process")).0["passed"], 1);
    assert_eq!(
        home.output(&words("check plane --only parks --in-process")).status.code(),
        Some(42)
    );
}

#[test]
fn what_cannot_be_checked_fails_by_name() {
    let home = Home::new();
    home.write("c172.xml", "<fdm_config name=\"c172\"/>");
    home.write("libhalf.so", b"\x7fELF\x02");
    for (path, cause) in
        [("c172.xml", "JSBSim"), ("libhalf.so", "incomplete"), ("absent", "no such file")]
    {
        assert!(home.failure(&["check", path, "--json"]).contains(cause), "{path}");
    }
}

#[test]
fn a_missing_model_and_a_mistyped_motion_are_both_named() {
    let home = Home::new();
    let example = crate::common::repository().join("examples/twin/aircraft.toml");
    let file = home.write("plane/aircraft.toml", std::fs::read(example).unwrap());
    assert_eq!(home.json(&words("check plane --only shape")).0["passed"], 1);
    edit(&file, "[shape]", "[shape]\nmodel = \"body.glb\"");
    edit(&file, "\"gear/extension\"", "\"gear/extention\"");
    let message = home.failure(&words("check plane --only shape --json"));
    assert!(message.contains("no `body.glb`") && message.contains("`gear/extension`"), "{message}");
}

#[test]
fn a_part_may_move_with_a_fittings_value() {
    let home = Home::new();
    let example = crate::common::repository().join("examples/twin/aircraft.toml");
    let file = home.write("plane/aircraft.toml", std::fs::read(example).unwrap());
    edit(&file, "\"gear/extension\"", "\"weapons/selected\"");
    assert_eq!(home.json(&words("check plane --only shape")).0["passed"], 1);
}

#[test]
fn an_objects_mistyped_motion_and_its_model_are_both_named() {
    let home = Home::new();
    let source = new(&home, "blimp", "object", "c").join("object.c");
    assert_eq!(home.json(&words("check blimp --only shape")).0["passed"], 1);
    edit(&source, "blimp/rise-mps2", "blimp/rise-mps");
    edit(&source, "\"parts\"", "\"model\": \"blimp.glb\", \"parts\"");
    let message = home.failure(&words("check blimp --only shape --json"));
    assert!(message.contains("did you mean `blimp/rise-mps2`"), "{message}");
    assert!(message.contains("only an aircraft has a folder"), "{message}");
}

#[test]
fn a_dave_ml_file_is_checked_alike_under_either_extension() {
    let home = Home::new();
    let model = "<DAVEfunc><variableDef name='x' varID='x' units='m' initialValue='2'/><checkData>\
        <staticShot name='rest'><checkOutputs><signal><varID>x</varID><signalValue>2</signalValue>\
        <tol>0.1</tol></signal></checkOutputs></staticShot></checkData></DAVEfunc>";
    for name in ["part.dml", "part.XML"] {
        home.write(name, model);
        assert_eq!(home.json(&["check", name]).0["passed"], 1, "{name}");
    }
}
