//! What a terminal expects of any program.

use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use hardpoint::cli;
use hardpoint_engine::recording::{End, Recording};
use hardpoint_plugin_api::abi::ABI_VERSION;

use crate::common::{Home, words};

fn printed(line: &str) -> String {
    let output = Home::new().output(&words(line));
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_version_names_the_abi() {
    let version = env!("CARGO_PKG_VERSION");
    assert_eq!(printed("--version"), format!("hardpoint {version} (plugin ABI {ABI_VERSION})\n"));
}

#[test]
fn every_commands_help_ends_with_examples_that_are_understood() {
    let mut open = vec![(String::new(), cli::grammar())];
    while let Some((path, command)) = open.pop() {
        let help = printed(&format!("{path} --help"));
        let examples = help.split_once("Examples:").unwrap().1.lines();
        let examples: Vec<_> =
            examples.filter_map(|line| line.strip_prefix("  hardpoint")).collect();
        assert!(!examples.is_empty(), "`{path}` needs an example in host/src/cli/examples.rs");
        for example in examples.iter().filter(|example| !example.starts_with(" help")) {
            let line = example.split(" >").next().unwrap().replace('"', "'");
            let arguments: Vec<_> = words(&line).into_iter().map(OsString::from).collect();
            cli::understand(&arguments).unwrap_or_else(|error| panic!("{example}: {error}"));
        }
        let shown = command.get_subcommands().filter(|below| !below.is_hide_set());
        open.extend(shown.map(|below| (format!("{path} {}", below.get_name()), below.clone())));
    }
}

#[test]
fn bash_completes_commands_options_and_choices_and_the_other_shells_have_scripts() {
    let home = Home::new();
    home.write("completions", printed("completions bash"));
    for (typed, offered) in
        [("fli", "flight-test"), ("run --scr", "--screenshot"), ("new a --lang t", "toml")]
    {
        let script = format!(
            "source ./completions; COMP_WORDS=(hardpoint {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _hardpoint hardpoint ${{COMP_WORDS[-1]}} ${{COMP_WORDS[-2]}}; echo ${{COMPREPLY[@]}}"
        );
        let output = Command::new("bash").args(["-c", &script]).current_dir(home.path("")).output();
        assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap().trim(), offered);
    }
    for shell in ["zsh", "fish", "powershell"] {
        assert!(printed(&format!("completions {shell}")).contains("flight-test"), "{shell}");
    }
}

const ENDLESS: &str = "run --seconds 1e9 --record a.rec --every 1";

#[test]
fn ctrl_c_ends_a_flight_quietly_with_its_files_finished() {
    let home = Home::new();
    let mut command = home.command();
    command.args(words(&format!("{ENDLESS} --trace a.csv --at '3 aircraft dart' --events -")));
    let piped = command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut flight = piped.spawn().unwrap();
    let mut events = BufReader::new(flight.stdout.take().unwrap()).lines();
    events.find(|event| event.as_ref().unwrap().contains("aircraft-swapped")).unwrap().unwrap();
    // A terminal signals the whole group.
    let interrupt = format!("kill -INT -- -{}", flight.id());
    assert!(Command::new("bash").args(["-c", &interrupt]).status().unwrap().success());
    events.for_each(drop);

    let output = flight.wait_with_output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && !said.contains("error"), "{}: {said}", output.status);
    let (trace, recording) = (home.read("a.csv"), Recording::open(&home.path("a.rec")).unwrap());
    let cells = |line: Option<&str>| line.unwrap().split(',').count();
    assert!(trace.ends_with('\n') && cells(trace.lines().last()) == cells(trace.lines().next()));
    assert!(recording.end == End::Whole && recording.duration_s() >= 3.0);
    assert!(trace.lines().count() as f64 > recording.duration_s(), "a row for every second");
}

#[test]
fn a_closed_pipe_ends_any_command_quietly_and_its_other_files_are_finished() {
    let home = Home::new();
    for line in ["values", "plugins --json", "trim", "completions zsh", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = home.command().args(words(line)).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
    let mut command = home.command();
    command.args(words(&format!("{ENDLESS} --trace -")));
    let mut flight = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(flight.stdout.take().unwrap()).lines().nth(5).unwrap().unwrap();
    let output = flight.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let recording = Recording::open(&home.path("a.rec")).unwrap();
    assert!(recording.end == End::Whole && recording.duration_s() >= 4.0);
}
