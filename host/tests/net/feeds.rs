//! `--stdio` and `--flightgear`.

use std::io::{BufRead, BufReader, Write};
use std::net::UdpSocket;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{Home, PATIENCE, repository, words};
use crate::probe;

/// The greeting and the replies to a whole script, given at once.
fn replies(home: &Home, options: &str, script: impl AsRef<[u8]>) -> Vec<Value> {
    let script = std::fs::File::open(home.write("script", script)).unwrap();
    let mut command = home.command();
    let output =
        command.args(words(&format!("run --stdio {options}"))).stdin(script).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

#[test]
fn a_script_in_lock_step_flies_the_same_flight_as_the_command_line() {
    let home = Home::new();
    let mut command = home.command();
    command.args(words("run --stdio --seconds 3")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut lines = BufReader::new(output).lines();
    let mut next = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap();
    assert_eq!(next()["values"], home.json(&words("run --seconds 0")).0["values"]);
    let mut ask = |request: Value| writeln!(input, "{request}").map(|()| next()).unwrap();

    assert_eq!(ask(json!({}))["tick"], 1);
    assert_eq!(ask(json!({"ticks": 119}))["values"]["time/sim-s"], 1.0);
    let swapped = ask(json!({"commands": ["aircraft dart"], "ticks": 0}));
    assert_eq!(
        (&swapped["tick"], &swapped["events"][0]["kind"]),
        (&json!(120), &json!("aircraft-swapped"))
    );
    let last =
        ask(json!({"set": {"controls/roll": 0.3}, "seconds": 60, "watch": ["attitude/roll-deg"]}));
    let scripted = "run --seconds 3 --at '1 aircraft dart' --at '1 set controls/roll 0.3'";
    let values =
        json!({"attitude/roll-deg": home.json(&words(scripted)).value("attitude/roll-deg")});
    assert_eq!(
        last,
        json!({"tick": 360, "values": values, "events": [], "errors": [], "done": true})
    );
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_bad_line_gets_a_reply_that_says_why_and_the_flight_goes_on() {
    let long = format!("{{\"commands\": \"{}\"}}", "x".repeat(200_000));
    let deep = "[".repeat(9_000);
    let cases = [
        ("pull up", "not a JSON object", 0),
        (&format!("{{\"set\": {deep}"), "not a JSON object", 0),
        (r#"{"tick": 3}"#, "`ticks`", 0),
        (r#"{"ticks": -1}"#, "a whole number", 0),
        (r#"{"ticks": 1, "seconds": 1}"#, "not both", 0),
        (r#"{"set": {"controls/roll": "left"}}"#, "no number", 0),
        (&long, "is over 49152 bytes", 0),
        (r#"{"set": {"controls/rol": 1}}"#, "`controls/roll`", 1),
        (r#"{"set": {"air/alpha-deg": 1}}"#, "air/alpha-deg", 2),
        (r#"{"watch": ["air/mac"]}"#, "`air/mach`", 3),
        (r#"{"commands": ["rewnd"]}"#, "`rewind`", 4),
    ];
    let script = Vec::from_iter(cases.iter().map(|(line, ..)| *line)).join("\n");
    let replies = replies(&Home::new(), "", script);
    assert_eq!(replies.len(), 1 + cases.len());
    for (reply, (_, why, tick)) in replies[1..].iter().zip(cases) {
        assert!(reply["errors"][0].as_str().unwrap().contains(why), "{why}: {}", reply["errors"]);
        assert_eq!(reply["tick"], tick);
    }
}

#[test]
fn a_script_as_an_editor_saves_it_flies_as_a_clean_one() {
    let home = Home::new();
    let saved = replies(&home, "", "\u{feff}{\"ticks\": 2.0}\r\n\r\n  \r\n{\"seconds\": 1}");
    assert_eq!(saved, replies(&home, "", "{\"ticks\": 2}\n{\"seconds\": 1.0}\n"));
    assert_eq!(saved[2]["tick"], 122);
    assert_eq!(home.output(&words("run --stdio --json")).status.code(), Some(2));
}

#[test]
fn a_plugin_crash_neither_loses_nor_repeats_a_line() {
    let home = Home::new();
    home.write("plugins/probe.so", probe::rust("fault=null at=1.03"));
    let line = |step: u32| {
        let set = json!({"controls/throttle": f64::from(step) / 1000.0});
        format!("{}\n", json!({"set": set, "ticks": 7, "commands": ["release air/mach"]}))
    };
    let first = "{\"watch\": [\"controls/throttle\"], \"ticks\": 0}\n".to_owned();
    let script: String = [first].into_iter().chain((1..=400).map(line)).collect();
    let replies = replies(&home, "--plugins plugins --aircraft probe open-air", script);
    assert_eq!(replies.len(), 402);
    for (step, reply) in (1..).zip(&replies[2..]) {
        assert_eq!(reply["tick"], 7 * step);
        assert_eq!(reply["errors"].as_array().unwrap().len(), 1, "{reply}");
        let has_recovered = reply["events"].to_string().contains("recovered");
        assert_eq!(has_recovered, step == 18, "{reply}");
        if step < 18 {
            assert_eq!(reply["values"], json!({"controls/throttle": f64::from(step) / 1000.0}));
        }
    }
    assert_eq!(replies[401]["values"].as_object().unwrap().len(), 1);
}

#[test]
fn the_python_example_climbs_and_turns() {
    let Some(()) = crate::common::installed("python3") else { return };
    let example = repository().join("examples/scripts/climb_and_turn.py");
    let output = Home::new().beside("python3").arg(example).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let said = String::from_utf8(output.stdout).unwrap();
    let numbers: Vec<f64> = said.split_whitespace().flat_map(str::parse).collect();
    assert!(numbers[0].abs() < 5.0 && (numbers[1] - 90.0).abs() < 3.0, "{said}");
}

#[test]
fn flightgear_gets_version_24_of_native_fdm_sixty_times_a_second() {
    let viewer = UdpSocket::bind("127.0.0.1:0").unwrap();
    viewer.set_read_timeout(Some(PATIENCE)).unwrap();
    let port = viewer.local_addr().unwrap().port();
    let turning = "--set rates/turn-dps=6 --set attitude/heading-deg=200";
    let report =
        Home::new().json(&words(&format!("run --seconds 0.5 {turning} --flightgear {port}")));
    let mut packet = [0; 1000];
    for _ in 0..=30 {
        assert_eq!(viewer.recv(&mut packet).unwrap(), 408);
    }
    let word = |at: usize| packet[at..][..4].try_into().unwrap();
    let (whole, single) =
        (|at| u32::from_be_bytes(word(at)), |at| f64::from(f32::from_be_bytes(word(at))));
    let double = |at: usize| f64::from_be_bytes(packet[at..][..8].try_into().unwrap());
    assert_eq!([0, 120, 124, 284, 304, 308].map(whole), [24, 1, 2, 1, 3, 0]);
    let (degree, foot_m) = (1_f64.to_radians(), 0.3048);
    for (found, name, unit) in [
        (double(8), "position/longitude-deg", 1.0 / degree),
        (double(16), "position/latitude-deg", 1.0 / degree),
        (double(24), "position/altitude-m", 1.0),
        (single(32), "position/height-m", 1.0),
        (single(36), "attitude/roll-deg", 1.0 / degree),
        (single(44), "attitude/heading-deg", 1.0 / degree),
        (single(68), "air/calibrated-speed-mps", 1852.0 / 3600.0),
        (single(80), "velocity/east-mps", foot_m),
        (single(108), "air/load-g", -foot_m / 9.80665),
        (single(140), "engine/rpm", 1.0),
        (single(320), "gear/extension", 1.0),
        (single(364), "weather/visibility-m", 1.0),
        (single(368), "controls/pitch", -1.0),
    ] {
        let expected = report.value(name);
        assert!((found * unit - expected).abs() <= 1e-6 * expected.abs(), "{name}: {found}");
    }
    // In a steady turn only the heading changes, and in still air the velocity lies at alpha.
    assert!((single(64) / degree - 6.0).abs() < 0.05 && single(56).hypot(single(60)) < 1e-3);
    assert!((single(96).atan2(single(88)) - single(48)).abs() < 1e-5);
}
