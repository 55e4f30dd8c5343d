//! Runs the manual's commands.
//!
//! A page's `sh` blocks run in order in one scratch folder, after `manual.sh`, and so does each
//! `<!-- sh: COMMAND -->`. A block that opens with a language and a path is saved as that file. One
//! that opens with `sh no_run` is only read, as the commands within sentences are.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Stdio;

use clap::error::ErrorKind;
use hardpoint::cli;

use crate::common::{Home, reference, repository, words};
use crate::desktop::Desktop;

/// Each page's path and text.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.chain([repository().join("README.md")]);
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn script_of(page: &str) -> String {
    let mut script = String::new();
    for (place, part) in page.split("```").enumerate() {
        if place % 2 == 0 {
            let hidden = part.split("<!-- sh:").skip(1).filter_map(|rest| rest.split_once("-->"));
            hidden.for_each(|(command, _)| script += &format!("{command}\n"));
            continue;
        }
        let (opening, body) = part.split_once('\n').unwrap();
        match opening.split_whitespace().collect::<Vec<_>>()[..] {
            ["sh"] => script += body,
            [_, path] if path != "no_run" => {
                script += &format!("mkdir -p $(dirname {path}); cat >{path} <<'END'\n{body}END\n");
            }
            _ => {}
        }
    }
    script
}

#[test]
fn each_command_of_the_manual_succeeds() {
    let Some(desktop) = Desktop::with(&["python3"]) else { return };
    let grammar = cli::grammar();
    let flies =
        |command: &clap::Command| command.get_arguments().any(|it| it.get_id() == "scenario");
    let flightless = grammar.get_subcommands().filter(|command| !flies(command));
    let flightless: Vec<_> =
        flightless.map(clap::Command::get_name).chain(["help", "--version"]).collect();

    let (mut failures, mut commands) = (String::new(), 0);
    // The tutorial has a test of its own, which also makes its edits.
    for (path, page) in pages().into_iter().filter(|(path, _)| !path.ends_with("tutorial.md")) {
        let (home, script) = (Home::new(), script_of(&page));
        let mut bash = home.beside("bash");
        if script.contains("$REFERENCE") {
            let Some(folder) = reference("") else { continue };
            bash.env("REFERENCE", folder);
        }
        bash.env("HARDPOINT", env!("CARGO_BIN_EXE_hardpoint")).env("REPOSITORY", repository());
        bash.env("FLIGHTLESS", flightless.join(" ")).env("DISPLAY", &desktop.display);
        bash.env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/authoring"));
        bash.arg(home.write(".page.sh", format!("{}\n{script}", include_str!("manual.sh"))));
        bash.stdin(Stdio::null()).stdout(Stdio::null());
        let status = bash.stderr(File::create(home.path(".said")).unwrap()).status().unwrap();
        let said = home.read(".said");
        commands += said.matches("+ hardpoint").count();
        if !status.success() {
            let last = &said[said.rfind("+ hardpoint").unwrap_or(0)..];
            failures += &format!("{}:\n{last}\n", path.display());
        }
    }
    assert!(failures.is_empty() && commands > 10, "{commands} commands ran\n{failures}");
}

#[test]
fn the_manual_names_only_commands_and_options_that_exist() {
    let (mut failures, mut read) = (String::new(), 0);
    for (path, page) in pages() {
        let page = page.replace("\\\n", " ");
        let in_blocks = page.lines().filter_map(|line| line.strip_prefix("hardpoint "));
        let in_blocks = in_blocks.filter(|line| line.contains(" --"));
        let in_sentences =
            page.split("`hardpoint ").skip(1).filter_map(|rest| rest.split('`').next());
        for line in in_blocks.chain(in_sentences) {
            let line = line.split([' ']).take_while(|word| {
                !["#", "|", "&"].contains(word) && !word.starts_with(['<', '>'])
            });
            let line = line.collect::<Vec<_>>().join(" ").replace(['[', ']'], "").replace('"', "'");
            let arguments: Vec<_> = words(&line).into_iter().map(OsString::from).collect();
            read += 1;
            // A placeholder may be no good as a value.
            let Err(error) = cli::understand(&arguments) else { continue };
            let is_unknown =
                matches!(error.kind(), ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand)
                    || error.to_string().contains("there is no command")
                        && line.starts_with(char::is_lowercase)
                        && !line.contains('.');
            if is_unknown {
                failures += &format!("{}: hardpoint {line}\n{error}\n", path.display());
            }
        }
    }
    assert!(failures.is_empty() && read > 30, "{read} were read\n{failures}");
}
