//! What the command line asks for in mid-flight: `--at` commands and `--inputs` columns.

use std::path::Path;

use anyhow::Result;
use hardpoint_engine::plugins::Store;
use hardpoint_engine::{Engine, Role, TICKS_PER_S, ValueId};
use hardpoint_files::{Text, number};
use serde::{Deserialize, Serialize};

use crate::cli::output;

const TIME: &str = "time/sim-s";

/// The tick nearest to a time.
pub fn tick_at(time_s: f64) -> u64 {
    (time_s * TICKS_PER_S as f64).round() as u64
}

/// One `--at`.
#[derive(Clone, Debug)]
pub struct At {
    pub tick: u64,
    pub line: String,
}

impl std::str::FromStr for At {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (time, line) = text.trim().split_once(char::is_whitespace).unwrap_or((text, ""));
        let time_s = number(time).filter(|&time_s| time_s >= 0.0 && !line.is_empty());
        let time_s =
            time_s.ok_or("give a time in seconds and then a command, as in '5 aircraft f16'")?;
        Ok(At { tick: tick_at(time_s), line: line.trim().into() })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Step {
    Set(ValueId, f64),
    Command(String),
}

/// Every step with its tick, in order. Within a tick the inputs come first.
pub fn compile(
    engine: &Engine,
    inputs: Option<&Path>,
    commands: &[At],
    run: &Path,
) -> Result<Vec<(u64, Step)>> {
    let mut steps = inputs.map_or(Ok(Vec::new()), |path| inputs_of_run(engine, path, run))?;
    steps.extend(commands.iter().map(|at| (at.tick, Step::Command(at.line.clone()))));
    steps.sort_by_key(|(tick, _)| *tick);
    Ok(steps)
}

/// The file is read once. A game process that takes over may find it changed, or another aircraft flying.
fn inputs_of_run(engine: &Engine, path: &Path, run: &Path) -> Result<Vec<(u64, Step)>> {
    let kept = run.join("inputs");
    if let Ok(bytes) = std::fs::read(&kept) {
        return Ok(postcard::from_bytes(&bytes)?);
    }
    let steps = read_inputs(engine, path)?;
    Store::write_whole(&kept, &postcard::to_stdvec(&steps)?)?;
    Ok(steps)
}

/// Each number holds from its row's time until the column's next. An empty cell changes nothing.
fn read_inputs(engine: &Engine, path: &Path) -> Result<Vec<(u64, Step)>> {
    let text = Text::read(path)?;
    let mut csv = text.csv(&[TIME])?;
    let time = csv.required(TIME)?;
    let known = engine.values();
    let mut columns = Vec::new();
    for (column, name) in csv
        .headers()
        .iter()
        .enumerate()
        .filter(|&(column, name)| column != time && !name.is_empty())
    {
        let in_any_case =
            || known.iter().find(|value| value.name.eq_ignore_ascii_case(name)).cloned();
        let value = engine
            .describe(name)
            .or_else(|error| in_any_case().ok_or_else(|| csv.header_error(error)))?;
        columns.push((column, value, None));
    }
    // A whole trace says what happened as well as what was done. Only what was done is an input.
    let derived = columns.iter().map(|(_, value, _)| value).find(|value| !value.is_writable());
    let is_trace = derived.is_some();
    if let Some(derived) = derived {
        output::tell(&format!(
            "{}: `{}` cannot be set, so this is a trace: only its controls, weather and parameters are taken",
            path.display(),
            derived.name
        ));
        columns.retain(|(_, value, _)| matches!(value.role, Role::Control | Role::Input));
    }
    if columns.is_empty() {
        return Err(csv
            .header_error("no column names a value that can be set, such as `controls/pitch`")
            .into());
    }
    // A trim moves its control, so it goes first.
    columns.sort_by_key(|(_, value, _)| !value.name.ends_with("-trim"));

    let (mut steps, mut last_s) = (Vec::new(), 0.0);
    while let Some(row) = csv.next_row()? {
        let time_s = row.number(time)?.ok_or_else(|| row.error(format!("`{TIME}` is empty")))?;
        if time_s < last_s {
            return Err(row.error(format!("time goes back, from {last_s} s to {time_s} s")).into());
        }
        last_s = time_s;
        let mut trimmed = false;
        for (column, value, last) in &mut columns {
            let Some(number) = row.number(*column)? else { continue };
            value.check(number).map_err(|error| row.error(error))?;
            // A trace repeats every value in every row. In any other file a repeat is meant.
            if last.replace(number) != Some(number) || !is_trace || trimmed {
                trimmed |= value.name.ends_with("-trim");
                steps.push((tick_at(time_s), Step::Set(value.id, number)));
            }
        }
    }
    Ok(steps)
}
