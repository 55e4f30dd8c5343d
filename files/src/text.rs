//! A file's text, with its name for messages.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::{Error, Result, limits};

/// The text of one file, with no byte-order mark and `\n` for every line end.
#[derive(Clone, Debug)]
pub struct Text {
    name: PathBuf,
    content: String,
    /// Some bytes were not text, and read as U+FFFD.
    pub(crate) garbled: bool,
}

impl Text {
    /// Reads a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let unreadable = |error| Error::new(path, format_args!("cannot be read: {error}"));
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len() as usize;
        within(path, size, limits::FILE_BYTES)?;
        let mut bytes = Vec::with_capacity(size);
        // A pipe has no size, and may have no end.
        file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        Text::new(path, &bytes)
    }

    /// From UTF-8, or UTF-16 with a byte-order mark. `name` is for messages.
    pub fn new(name: impl Into<PathBuf>, bytes: &[u8]) -> Result<Self> {
        let name = name.into();
        within(&name, bytes.len(), limits::FILE_BYTES)?;
        let (decoded, _, garbled) = encoding_rs::UTF_8.decode(bytes);
        let content = match decoded.contains('\r') {
            true => decoded.replace("\r\n", "\n").replace('\r', "\n"),
            false => decoded.into_owned(),
        };
        Ok(Text { name, content, garbled })
    }

    /// As messages give it.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// All of it. Spans and offsets index this.
    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// An error about the whole file.
    pub fn error(&self, cause: impl Display) -> Error {
        Error::new(&self.name, cause)
    }

    /// An error at a byte offset, such as `spanned.span().start` or `node.range().start`.
    pub fn error_at(&self, offset: usize, cause: impl Display) -> Error {
        self.error(cause).at(&self.content, offset)
    }

    pub(crate) fn within(&self, limit: usize) -> Result<()> {
        within(&self.name, self.content.len(), limit)
    }
}

fn within(name: &Path, size: usize, limit: usize) -> Result<()> {
    if size > limit {
        return Err(Error::new(name, format_args!("is over the limit of {} MB", limit >> 20)));
    }
    Ok(())
}

/// A finite number, with any space around it and with either kind of minus sign.
pub fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    let parsed = text.parse().or_else(|_| text.replace('\u{2212}', "-").parse());
    parsed.ok().filter(|value: &f64| value.is_finite())
}
