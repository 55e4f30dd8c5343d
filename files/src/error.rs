//! The one error type.

use std::fmt;
use std::path::{Path, PathBuf};

/// What this crate's fallible functions return.
pub type Result<T> = std::result::Result<T, Error>;

/// What is wrong with a file. It shows as `FILE:LINE:COLUMN: CAUSE`, and then the line itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    file: PathBuf,
    place: Option<Place>,
    cause: String,
}

#[derive(Clone, Debug, PartialEq)]
struct Place {
    line: usize,
    column: usize,
    excerpt: String,
    /// Characters of the excerpt before the fault.
    indent: usize,
}

/// Characters of a long line that are shown on each side of the fault.
const REACH: usize = 70;

impl Error {
    /// About a file as a whole.
    pub fn new(file: impl Into<PathBuf>, cause: impl fmt::Display) -> Self {
        Error { file: file.into(), place: None, cause: cause.to_string() }
    }

    pub(crate) fn unreadable(file: &Path, cause: impl fmt::Display) -> Self {
        Error::new(file, format_args!("cannot be read: {cause}"))
    }

    pub(crate) fn at(self, content: &str, offset: usize) -> Self {
        let (before, after) = content.split_at(content.floor_char_boundary(offset));
        let line = before.bytes().filter(|&byte| byte == b'\n').count() + 1;
        self.on_line(line, before.rsplit('\n').next().unwrap_or_default(), after)
    }

    /// `left` is the line up to the fault, and `after` the text from there on.
    pub(crate) fn on_line(self, line: usize, left: &str, after: &str) -> Self {
        let right = after.split('\n').next().unwrap_or_default();
        let column = left.chars().count();
        let indent = column.min(REACH);
        let shown = left.chars().skip(column - indent).chain(right.chars().take(REACH));
        let excerpt = shown.map(|c| if c.is_control() { ' ' } else { c }).collect();
        Error { place: Some(Place { line, column: column + 1, excerpt, indent }), ..self }
    }

    /// From 1, if the fault has a place.
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
    }

    /// Without the file and the place.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (file, cause) = (self.file.display(), &self.cause);
        let Some(Place { line, column, excerpt, indent }) = &self.place else {
            return write!(f, "{file}: {cause}");
        };
        write!(f, "{file}:{line}:{column}: {cause}")?;
        if !excerpt.trim().is_empty() {
            write!(f, "\n  | {excerpt}\n  | {:indent$}^", "")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
