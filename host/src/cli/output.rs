//! Standard output, which carries only what was asked for, and standard error, which carries the rest.

use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use hardpoint_engine::platform;
use serde::Serialize;

static STDOUT: Mutex<Option<Box<dyn Write + Send>>> = Mutex::new(None);
static PRINTED_JSON: AtomicBool = AtomicBool::new(false);

/// From now on what plugins print goes to standard error.
pub fn keep_from_plugins() -> io::Result<()> {
    *STDOUT.lock().unwrap() = Some(platform::take_stdout()?);
    Ok(())
}

/// Prints a command's result.
pub fn text(text: &str) -> Result<()> {
    let mut stdout = STDOUT.lock().unwrap();
    let stdout = stdout.get_or_insert_with(|| Box::new(io::stdout()));
    stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
        .context("cannot write to standard output")
}

/// Prints a command's one JSON object.
pub fn json(object: &impl Serialize) -> Result<()> {
    PRINTED_JSON.store(true, Relaxed);
    text(&(serde_json::to_string(object)? + "\n"))
}

/// Prints rows with their columns lined up.
pub fn table<const N: usize>(rows: &[[String; N]]) -> Result<()> {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    let line = |row: &[String; N]| {
        let cells: String =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        format!("{}\n", cells.trim_end())
    };
    text(&rows.iter().map(line).collect::<String>())
}

/// Tells the user something, on standard error.
pub fn tell(line: &str) {
    _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Reports how a command ended, and gives its exit status.
pub(super) fn conclude(result: Result<u8>, wants_json: bool) -> u8 {
    let error = match result {
        Ok(status) => return status,
        Err(error) => error,
    };
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return 0;
    }
    tell(&format!("error: {error:#}"));
    if wants_json && !PRINTED_JSON.load(Relaxed) {
        _ = json(&serde_json::json!({"error": format!("{error:#}")}));
    }
    1
}
