//! `--inputs`. The file is checked whole before the flight, and its changes wait in the run's folder:
//! so they take no memory, and a game process that takes over has the same ones, whatever has become
//! of the file or of the aircraft.

use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use hardpoint_engine::plugins::Store;
use hardpoint_engine::{Engine, Role, ValueId, ValueInfo};
use hardpoint_files::Csv;
use serde::{Deserialize, Serialize};

use super::script::tick_at;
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

/// Each column that has a name, but for that of the time.
fn columns(engine: &Engine, csv: &Csv, time: usize) -> Result<Vec<Column>> {
    let known = engine.values();
    let column = |(place, name): (usize, &String)| {
        let in_any_case = || known.iter().find(|value| value.name.eq_ignore_ascii_case(name));
        let described = engine.describe(name);
        let value = described
            .or_else(|error| in_any_case().cloned().ok_or_else(|| csv.header_error(error)))?;
        Ok(Column { place, value, last: None })
    };
    let headers = csv.headers().iter().enumerate();
    headers.filter(|&(place, name)| place != time && !name.is_empty()).map(column).collect()
}

/// Each number holds from its row's time until the column's next. An empty cell changes nothing.
fn convert(engine: &Engine, path: &Path, changes_path: &Path) -> Result<Contents> {
    let mut csv = Csv::open(path, &[TIME])?;
    let time = csv.required(TIME)?;
    let mut columns = columns(engine, &csv, time)?;
    // A whole trace says what happened as well as what was done. Only what was done is an input.
    let derived = columns.iter().find(|column| !column.value.is_writable());
    let is_trace = derived.is_some();
    if let Some(derived) = derived {
        output::tell(&format!(
            "{}: `{}` cannot be set, so this is a trace: only its controls, weather and parameters are taken",
            path.display(),
            derived.value.name
        ));
        columns.retain(|column| matches!(column.value.role, Role::Control | Role::Input));
    }
    if columns.is_empty() {
        let cause = "no column names a value that can be set, such as `controls/pitch`";
        return Err(csv.header_error(cause).into());
    }
    // A trim moves its control, so it goes first.
    columns.sort_by_key(|column| !column.is_trim());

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
                let change = Change { tick: tick_at(time_s), column: index, value };
                out.write_all(postcard::to_slice(&change, &mut [0; CHANGE_BYTES])?)
                    .with_context(unwritable)?;
                (contents.changes, contents.last_tick) = (contents.changes + 1, change.tick);
            }
        }
    }
    out.flush().with_context(unwritable)?;
    Ok(contents)
}
