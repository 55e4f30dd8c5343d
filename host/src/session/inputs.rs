//! `--inputs`. The file is checked whole before the flight, and its changes wait in the run's folder:
//! so they take no memory, and a game process that takes over has the same ones, whatever has become
//! of the file or of the aircraft.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hardpoint_engine::plugins::Store;
use hardpoint_engine::{Engine, Role, ValueId, ValueInfo, ticks};
use hardpoint_files::Csv;
use serde::{Deserialize, Serialize};

use crate::cli::output;

const TIME: &str = "time/sim-s";
/// No [`Change`] takes more.
const CHANGE_BYTES: usize = 32;

#[derive(Serialize, Deserialize)]
struct Change {
    tick: u64,
    /// Its place among [`Contents::values`].
    column: usize,
    value: f64,
}

/// What the file of changes holds. It is written once that is whole.
#[derive(Default, Serialize, Deserialize)]
struct Contents {
    values: Vec<ValueId>,
    changes: u64,
    last_tick: u64,
}

/// The changes that are still to come, in order.
pub struct Inputs {
    contents: Contents,
    changes: BufReader<File>,
    unread: u64,
    next: Option<Change>,
}

impl Inputs {
    pub fn open(engine: &Engine, path: &Path, run: &Path) -> Result<Self> {
        let (changes_path, contents_path) = (run.join("inputs"), run.join("inputs-contents"));
        if !contents_path.exists() {
            let contents = convert(engine, path, &changes_path)?;
            Store::write_whole(&contents_path, &postcard::to_stdvec(&contents)?)?;
        }
        let contents: Contents = postcard::from_bytes(&fs::read(contents_path)?)?;
        let changes = BufReader::new(File::open(changes_path)?);
        let mut inputs = Inputs { unread: contents.changes, contents, changes, next: None };
        inputs.take()?;
        Ok(inputs)
    }

    pub fn last_tick(&self) -> u64 {
        self.contents.last_tick
    }

    pub fn next_tick(&self) -> Option<u64> {
        self.next.as_ref().map(|change| change.tick)
    }

    /// The next value to set, and to what.
    pub fn take(&mut self) -> Result<Option<(ValueId, f64)>> {
        let change = self.next.take();
        if self.unread > 0 {
            self.unread -= 1;
            self.next = Some(postcard::from_io((&mut self.changes, &mut [0; CHANGE_BYTES]))?.0);
        }
        Ok(change.map(|change| (self.contents.values[change.column], change.value)))
    }
}

struct Column {
    /// In the file.
    place: usize,
    value: ValueInfo,
    /// Its latest number.
    last: Option<f64>,
}

impl Column {
    fn is_trim(&self) -> bool {
        self.value.name.ends_with("-trim")
    }
}

/// The columns that name a value, and the names of the others. That of the time is neither.
fn named_columns<'a>(engine: &Engine, csv: &'a Csv, time: usize) -> (Vec<Column>, Vec<&'a str>) {
    let known = engine.values();
    let in_any_case = known.iter().rev().map(|value| (value.name.to_ascii_lowercase(), value));
    let in_any_case: HashMap<_, _> = in_any_case.collect();
    let exact: HashMap<_, _> = known.iter().map(|value| (value.name, value)).collect();
    let (mut columns, mut unknown) = (Vec::new(), Vec::new());
    let headers = csv.headers().iter().map(String::as_str).enumerate();
    for (place, name) in headers.filter(|&(place, name)| place != time && !name.is_empty()) {
        match exact.get(name).or_else(|| in_any_case.get(&name.to_ascii_lowercase())) {
            Some(&value) => columns.push(Column { place, value: value.clone(), last: None }),
            None => unknown.push(name),
        }
    }
    (columns, unknown)
}

/// The columns to take, in the order in which they are set, and whether the file is a trace.
fn input_columns(
    engine: &Engine,
    csv: &Csv,
    time: usize,
    path: &Path,
) -> Result<(Vec<Column>, bool)> {
    let (mut columns, unknown) = named_columns(engine, csv, time);
    // A whole trace says what happened as well as what was done. Only what was done is an input.
    let derived = columns.iter().map(|column| &column.value).find(|value| !value.is_writable());
    let is_trace = derived.is_some();
    if let Some(ValueInfo { name, .. }) = derived {
        let shown = path.display();
        output::tell(&format!(
            "{shown}: `{name}` cannot be set, so this is a trace: only its controls, weather and parameters are taken"
        ));
        if let Some(first) = unknown.first() {
            let count = unknown.len();
            output::tell(&format!(
                "{shown}: this flight has no value for {count} of its columns, such as `{first}`"
            ));
        }
        columns.retain(|column| matches!(column.value.role, Role::Control | Role::Input));
    } else {
        let described = unknown.iter().try_for_each(|name| engine.describe(name).map(drop));
        described.map_err(|error| csv.header_error(error))?;
        let mut seen = HashSet::new();
        if let Some(again) = columns.iter().find(|column| !seen.insert(column.value.id)) {
            bail!(csv.header_error(format!("`{}` has two columns; keep one", again.value.name)));
        }
    }
    let none = "no column names a value that can be set, such as `controls/pitch`";
    ensure!(!columns.is_empty(), csv.header_error(none));
    // A trim moves its control, so it goes first.
    columns.sort_by_key(|column| !column.is_trim());
    Ok((columns, is_trace))
}

/// Each number holds from its row's time until the column's next. An empty cell changes nothing.
fn convert(engine: &Engine, path: &Path, changes_path: &Path) -> Result<Contents> {
    let mut csv = Csv::open(path, &[TIME])?;
    let time = csv.required(TIME)?;
    let (mut columns, is_trace) = input_columns(engine, &csv, time, path)?;
    let unwritable = || format!("cannot write {}", changes_path.display());
    let mut out = BufWriter::new(File::create(changes_path).with_context(unwritable)?);
    let values = columns.iter().map(|column| column.value.id).collect();
    let (mut contents, mut last_s) = (Contents { values, ..Contents::default() }, 0.0);
    while let Some(row) = csv.next_row()? {
        let time_s = row.number(time)?.ok_or_else(|| row.error(format!("`{TIME}` is empty")))?;
        if time_s < last_s {
            return Err(row.error(format!("time goes back, from {last_s} s to {time_s} s")).into());
        }
        last_s = time_s;
        let mut trimmed = false;
        for (index, column) in columns.iter_mut().enumerate() {
            let Some(value) = row.number(column.place)? else { continue };
            column.value.check(value).map_err(|error| row.error(error))?;
            // A trace repeats every value in every row. In any other file a repeat is meant.
            if column.last.replace(value) != Some(value) || !is_trace || trimmed {
                trimmed |= column.is_trim();
                let change = Change { tick: ticks(time_s), column: index, value };
                out.write_all(postcard::to_slice(&change, &mut [0; CHANGE_BYTES])?)
                    .with_context(unwritable)?;
                (contents.changes, contents.last_tick) = (contents.changes + 1, change.tick);
            }
        }
    }
    out.flush().with_context(unwritable)?;
    Ok(contents)
}
