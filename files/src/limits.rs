//! Input past these is refused before it is parsed any further.

use std::path::Path;

use crate::{Error, Result};

/// Of any text file.
pub const FILE_BYTES: usize = 1 << 30;
/// A pipe has no size and may have no end, so reading stops just past the limit.
pub(crate) const READ_BYTES: u64 = FILE_BYTES as u64 + 1;
/// Of a TOML file. The parser also refuses nesting deeper than 80.
pub const TOML_BYTES: usize = 64 << 20;
/// Of an XML file.
pub const XML_BYTES: usize = 256 << 20;
/// Elements, comments and runs of text in an XML file.
pub const XML_NODES: u32 = 16_000_000;
/// Of XML elements within each other.
pub const XML_DEPTH: usize = 256;
/// Of a row of a CSV file, and of its header with the lines above that.
pub const CSV_ROW_BYTES: usize = 4 << 20;
/// Lines of title and notes above the header of a CSV file.
pub const CSV_TITLE_LINES: usize = 100;

/// Refuses a file that is too big for the format that its name gives, before it is read.
pub fn check_size(path: &Path, bytes: u64) -> Result<()> {
    let limit = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("toml") => TOML_BYTES,
        Some("dml" | "xml") => XML_BYTES,
        _ => FILE_BYTES,
    };
    within(path, bytes, limit)
}

pub(crate) fn within(path: &Path, bytes: u64, limit: usize) -> Result<()> {
    if bytes > limit as u64 {
        return Err(Error::new(path, format_args!("is over the limit of {} MB", limit >> 20)));
    }
    Ok(())
}
