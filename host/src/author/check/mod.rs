//! `hardpoint check`: named checks of a library or of aircraft data, each in a process of its own.

mod aircraft;
mod briefing;
mod checks;
mod drawing;
mod objects;
mod scenario;
mod shape;
mod subject;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use checks::{CHECKS, Check, SCENARIO};
use clap::builder::{PossibleValue, PossibleValuesParser};
use hardpoint_engine::blackbox::Panel;
use hardpoint_engine::plugins::{MAIN_FILE, is_library, platform_folder};
use hardpoint_engine::{platform, watchdog};
use hardpoint_files::Text;
use serde::{Deserialize, Serialize};
use serde_json::json;
use subject::Subject;

use super::contents::{Contents, is_zip};
use super::new::for_a_shell;
use super::project::Project;
use crate::cli::output;
use crate::places::{self, Places};

/// Passed check cases are listed one by one only up to this many.
const LISTED_CASES: usize = 12;

#[derive(clap::Args, Clone, Default)]
pub struct Options {
    /// A library, a project, an aircraft folder, an add-on's zip, a DAVE-ML file or a scenario file
    pub path: PathBuf,
    /// Runs this check alone
    #[arg(long, value_name = "NAME", value_parser = names())]
    pub only: Option<String>,
    /// Runs it in this very process, with no watchdog, for a debugger
    #[arg(long, requires = "only")]
    pub in_process: bool,
    /// One more folder of plugins, such as the reader of a data aircraft (repeatable)
    #[arg(long, value_name = "DIR")]
    pub plugins: Vec<PathBuf>,
    /// Makes this a check's own process, which reports in that folder
    #[arg(long, hide = true, requires = "only")]
    pub report_in: Option<PathBuf>,
}

fn names() -> PossibleValuesParser {
    CHECKS.iter().map(|check| PossibleValue::new(check.name).help(check.about)).into()
}

/// How a check ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Skipped,
    Failed,
    Crashed,
    Hung,
}

/// The result of a check, or of one checked output of a data file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub name: String,
    pub status: Status,
    pub detail: String,
    /// What to do about a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
}

impl Outcome {
    pub fn is_failure(&self) -> bool {
        !matches!(self.status, Status::Passed | Status::Skipped)
    }

    /// As a line of the report, with the remedy under it.
    pub fn lines(&self) -> String {
        let status = format!("{:?}", self.status);
        let status = if self.is_failure() { status.to_uppercase() } else { status.to_lowercase() };
        let remedy = self.remedy.iter().map(|remedy| format!("\nremedy: {remedy}"));
        let detail = self.detail.clone() + &remedy.collect::<String>();
        format!("{status:8} {}: {}\n", self.name, detail.replace('\n', "\n         "))
    }
}

pub fn run(options: &Options, json: bool) -> Result<u8> {
    if let Some(scratch) = &options.report_in {
        return serve(options, scratch);
    }
    let outcomes = build_and_check(options).unwrap_or_else(|error| {
        vec![CHECKS[0].outcome(None, Status::Failed, format!("{error:#}"))]
    });
    let count = |status| outcomes.iter().filter(|outcome| outcome.status == status).count();
    let (passed, skipped) = (count(Status::Passed), count(Status::Skipped));
    let failed = outcomes.len() - passed - skipped;
    let failures = outcomes.iter().filter(|outcome| outcome.is_failure());
    if json {
        failures.for_each(|failure| output::tell(failure.lines().trim_end()));
        let report =
            json!({"passed": passed, "failed": failed, "skipped": skipped, "checks": outcomes});
        output::json(&report)?;
    } else {
        let is_plain = |outcome: &&Outcome| outcome.status == Status::Passed && is_case(outcome);
        let plain = outcomes.iter().filter(is_plain).count();
        let listed = outcomes.iter().filter(|outcome| plain <= LISTED_CASES || !is_plain(outcome));
        let mut text: String = listed.map(Outcome::lines).collect();
        if plain > LISTED_CASES {
            text += &format!("passed   cases: {plain} checked outputs\n");
        }
        output::text(&format!("{text}\n{passed} passed, {failed} failed, {skipped} skipped\n"))?;
    }
    Ok(u8::from(failed > 0))
}

fn is_case(outcome: &Outcome) -> bool {
    CHECKS.iter().all(|check| outcome.name.split(' ').next() != Some(check.name))
}

fn build_and_check(options: &Options) -> Result<Vec<Outcome>> {
    let path = &options.path;
    ensure!(path.exists(), "{}: there is no such file or folder", path.display());
    let (places, _lease) = Places::prepare()?;
    let path = if path.is_dir() {
        Project::open(path)?.build()?.path
    } else if is_zip(path) {
        let contents = Contents::read(path);
        contents.with_context(|| format!("cannot read {}", path.display()))?.stage(&places)?
    } else {
        std::path::absolute(path)?
    };
    outcomes(&path, options, &places)
}

/// What there is to load at a path: an add-on's libraries for this computer, and its data.
pub fn parts(path: &Path) -> Vec<PathBuf> {
    let files = [path.into(), path.join(platform_folder())]
        .map(fs::read_dir)
        .into_iter()
        .flatten()
        .flatten()
        .flatten();
    let mut parts: Vec<_> = files.map(|file| file.path()).filter(|file| is_library(file)).collect();
    parts.sort();
    if parts.is_empty() || path.join(MAIN_FILE).exists() {
        parts.push(path.into());
    }
    parts
}

/// Checks all that is at an absolute path. The options' own is not used.
pub fn outcomes(path: &Path, options: &Options, places: &Places) -> Result<Vec<Outcome>> {
    let (parts, mut plugins) = (parts(path), options.plugins.clone());
    if parts.len() > 1 {
        // One part may read another, or import from it.
        plugins.extend([path.into(), path.join(platform_folder())]);
    }
    let options = Options { plugins, ..options.clone() };
    let outcomes = parts.iter().map(|part| check_one_path(part, &options, places));
    Ok(outcomes.collect::<Result<Vec<_>>>()?.concat())
}

fn check_one_path(path: &Path, options: &Options, places: &Places) -> Result<Vec<Outcome>> {
    // A lone data file is part of an aircraft, so only its own check cases apply.
    let ends_in = |ending| path.extension().is_some_and(|e| e.eq_ignore_ascii_case(ending));
    let is_daveml = || Text::read(path).is_ok_and(|text| text.as_str().contains("<DAVEfunc"));
    let is_part = path.is_file() && (ends_in("dml") || ends_in("xml") && is_daveml());
    let only = options.only.as_deref().or(is_part.then_some("cases"));
    let only = only.or(places::is_scenario(path).then_some(SCENARIO));
    let mut outcomes: Vec<Outcome> = Vec::new();
    for check in CHECKS.iter().filter(|it| only.map_or(it.name != SCENARIO, |only| only == it.name))
    {
        let unloadable = outcomes.iter().any(|outcome| {
            outcome.is_failure() && outcome.name.split(' ').next() == Some(CHECKS[0].name)
        });
        if unloadable && !(check.name == "layout" && is_library(path)) {
            outcomes.push(check.outcome(None, Status::Skipped, "it does not load"));
        } else if options.in_process {
            output::keep_from_plugins()?;
            outcomes.extend(check.run(&Subject::new(path, &options.plugins, places.clone())));
        } else {
            outcomes.extend(in_child(check, path, options, places)?);
        }
    }
    Ok(outcomes)
}

fn in_child(
    check: &Check,
    path: &Path,
    options: &Options,
    places: &Places,
) -> Result<Vec<Outcome>> {
    let scratch = tempfile::tempdir_in(&places.run)?;
    let panel = Panel::open(&scratch.path().join("panel"))?;
    let mut child = Command::new(&places.program)
        .args(["check", "--only", check.name, "--report-in"])
        .args([scratch.path(), path])
        .args(options.plugins.iter().flat_map(|folder| [Path::new("--plugins"), folder]))
        .stdin(Stdio::null())
        .stdout(std::io::stderr())
        .spawn()
        .with_context(|| format!("cannot start {}", places.program.display()))?;
    let ending = watchdog::watch(&mut child, &panel)?;
    // A plugin may exit with 0, so only a report counts as an answer.
    if let Ok(report) = fs::read(scratch.path().join("report")) {
        return Ok(serde_json::from_slice(&report)?);
    }
    let remedy = format!(
        "find the place with a debugger: gdb --args hardpoint check {} --only {} --in-process",
        for_a_shell(path),
        check.name
    );
    let status = if ending.hung { Status::Hung } else { Status::Crashed };
    let outcome = check.outcome(None, status, format!("it {}", ending.cause()));
    Ok(vec![Outcome { remedy: Some(remedy), ..outcome }])
}

/// The child's side. It ends the process, so that no plugin's exit handler runs.
fn serve(options: &Options, scratch: &Path) -> Result<u8> {
    Panel::open(&scratch.join("panel"))?.adopt();
    platform::end_with_parent(|| {});
    let run = scratch.parent().context("the report's folder is not in a run's")?;
    let places = Places { run: scratch.into(), ..Places::of_run(run)? };
    let subject = Subject::new(&options.path, &options.plugins, places);
    let wanted = CHECKS.iter().filter(|check| Some(check.name) == options.only.as_deref());
    let outcomes: Vec<_> = wanted.flat_map(|check| check.run(&subject)).collect();
    fs::write(scratch.join("report"), serde_json::to_vec(&outcomes)?)?;
    platform::exit_now(0)
}
