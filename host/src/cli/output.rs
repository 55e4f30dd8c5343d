//! Standard output, which carries only what was asked for, and standard error, which carries the rest.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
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
    print(text.as_bytes())
}

/// Whoever was reading standard output has gone, which is a quiet end and no failure.
#[derive(Debug)]
struct ReaderGone;

impl std::fmt::Display for ReaderGone {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("standard output is closed")
    }
}

fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = STDOUT.lock().unwrap();
    let stdout = stdout.get_or_insert_with(|| Box::new(io::stdout()));
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(error).context(ReaderGone),
        written => written.context("cannot write to standard output"),
    }
}

/// Whether a path that the user gave for an output means standard output.
pub fn is_stdout(path: &Path) -> bool {
    path == "-" || platform::STDOUT_PATHS.iter().any(|name| path == *name)
}

/// An output that the user has named: a file, a pipe, or standard output.
pub struct Destination(Option<(PathBuf, File)>);

impl Destination {
    /// To be added to. A file is first cut to `kept_bytes`, if that is given.
    pub fn open(path: &Path, kept_bytes: Option<u64>) -> Result<Self> {
        let open = || {
            let file = File::options().append(true).create(true).open(path)?;
            // What the shell has opened is the shell's to cut.
            if let (Some(bytes), true) =
                (kept_bytes, file.metadata()?.is_file() && !platform::is_shells(path))
            {
                File::options().write(true).open(path)?.set_len(bytes)?;
            }
            io::Result::Ok((path.into(), file))
        };
        (!is_stdout(path))
            .then(open)
            .transpose()
            .map(Destination)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let Some((path, file)) = &mut self.0 else { return print(bytes) };
        file.write_all(bytes).with_context(|| format!("cannot write {}", path.display()))
    }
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
    if error.is::<ReaderGone>() {
        return 0;
    }
    tell(&format!("error: {error:#}"));
    if wants_json && !PRINTED_JSON.load(Relaxed) {
        _ = json(&serde_json::json!({"error": format!("{error:#}")}));
    }
    1
}
