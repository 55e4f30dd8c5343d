//! A file's text, with its name for messages.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::stream::{LineEnds, open};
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
        let (file, size) = open(path)?;
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(limits::READ_BYTES)
            .read_to_end(&mut bytes)
            .map_err(|cause| Error::unreadable(path, cause))?;
        Text::decode(path.into(), bytes)
    }

    /// From UTF-8, or UTF-16 with a byte-order mark. `name` is for messages.
    pub fn new(name: impl Into<PathBuf>, bytes: &[u8]) -> Result<Self> {
        let name = name.into();
        limits::check_size(&name, bytes.len() as u64)?;
        Text::decode(name, bytes.into())
    }

    /// UTF-8 stays in the memory that it came in.
    fn decode(name: PathBuf, bytes: Vec<u8>) -> Result<Self> {
        limits::check_size(&name, bytes.len() as u64)?;
        let (content, _, garbled) = encoding_rs::UTF_8.decode(&bytes);
        let mut bytes = match content {
            Cow::Owned(converted) => converted.into_bytes(),
            Cow::Borrowed(after_mark) => {
                let (mark, mut bytes) = (bytes.len() - after_mark.len(), bytes);
                bytes.drain(..mark);
                bytes
            }
        };
        LineEnds::default().unify(&mut bytes);
        let content = String::from_utf8(bytes).expect("the decoder gives UTF-8");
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
        let rest = self.content.get(offset..).unwrap_or_default().chars();
        let hint = rest.take_while(|c| !['\n', '"', '#'].contains(c)).find_map(lookalike);
        // In a table or in XML they are as likely to be part of a name.
        let hint = hint
            .filter(|_| self.name.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")));
        let cause = format_args!("{cause}{}", hint.unwrap_or_default());
        self.error(cause).at(&self.content, offset)
    }

    pub(crate) fn within(&self, limit: usize) -> Result<()> {
        limits::within(&self.name, self.content.len() as u64, limit)
    }
}

/// Text pasted from a document holds characters that look right and are not.
fn lookalike(character: char) -> Option<&'static str> {
    match character {
        '“' | '”' | '‘' | '’' => Some(" (use straight quotes, not curly ones)"),
        '\u{a0}' => Some(" (use a plain space, not a no-break space)"),
        '\u{2212}' | '–' => Some(" (use a hyphen for the minus sign)"),
        _ => None,
    }
}

/// A finite number, with any space around it and with either kind of minus sign.
pub fn number(text: &str) -> Option<f64> {
    let parsed = text.parse().or_else(|_| text.trim().replace('\u{2212}', "-").parse());
    parsed.ok().filter(|value: &f64| value.is_finite())
}
