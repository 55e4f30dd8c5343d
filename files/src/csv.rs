//! CSV by column name, as spreadsheets and people save it.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{BufRead, BufReader, Cursor, Read, Take};
use std::path::{Path, PathBuf};

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::names::comparable;
use crate::stream::{Stream, open};
use crate::{Error, Result, did_you_mean, limits, nearest, number};

/// So many of a line's cells are tried as a misspelling of the key column.
const SUGGESTED_CELLS: usize = 1000;

/// A table with a header row. It is read one row at a time, and holds no more than that.
pub struct Csv<'a> {
    name: PathBuf,
    header: Header,
    /// From the header on. Its limit is set again for each row.
    reader: Reader<Take<Box<dyn Read + 'a>>>,
    record: StringRecord,
    /// Whichever of `.` and `,` the numbers so far have used.
    decimal_mark: Cell<Option<char>>,
}

struct Header {
    /// As written.
    text: String,
    lines_above: usize,
    separator: u8,
    names: Vec<String>,
}

/// One row of a [`Csv`].
pub struct Row<'a> {
    csv: &'a Csv<'a>,
}

impl Header {
    fn find(name: &Path, source: impl BufRead, key_columns: &[&str]) -> Result<Self> {
        let keys: Vec<String> = key_columns.iter().map(|name| comparable(name)).collect();
        let mut seen = Vec::new();
        let mut source = source.take(limits::CSV_ROW_BYTES as u64);
        for lines_above in 0..=limits::CSV_TITLE_LINES {
            let mut text = String::new();
            source.read_line(&mut text).map_err(|cause| Error::unreadable(name, cause))?;
            within_row_limit(name, &source)?;
            for separator in *b",;\t|" {
                let names = cells(text.trim_end_matches('\n'), separator);
                if names.iter().any(|name| keys.contains(&comparable(name))) {
                    return Ok(Header { text, lines_above, separator, names });
                }
                seen.extend(names.into_iter().take(SUGGESTED_CELLS));
            }
        }
        let near = key_columns.iter().find_map(|key| nearest(key, &seen));
        let near = near.map_or(String::new(), |near| format!("; the nearest is `{near}`"));
        let keys = key_columns.join("` or `");
        Err(Error::new(name, format_args!("no header row with a column `{keys}`{near}")))
    }
}

fn within_row_limit<R>(name: &Path, source: &Take<R>) -> Result<()> {
    let limit_mb = limits::CSV_ROW_BYTES >> 20;
    match source.limit() {
        0 => Err(Error::new(name, format_args!("a row is over the limit of {limit_mb} MB"))),
        _ => Ok(()),
    }
}

fn reader<R: Read>(source: R, separator: u8) -> Reader<R> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(source)
}

fn cells(line: &str, separator: u8) -> Vec<String> {
    let record =
        reader(line.as_bytes(), separator).into_records().flatten().next().unwrap_or_default();
    record.iter().map(|cell| unquoted(cell).to_owned()).collect()
}

/// The parser leaves the quotes on a cell that has a space before it.
fn unquoted(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell)
}

/// A spreadsheet's errors, such as `#DIV/0!` and `#N/A`, are cells and no comments.
fn is_comment(first_cell: &str) -> bool {
    let is_error = first_cell == "#N/A"
        || first_cell.ends_with(['!', '?']) && !first_cell.contains(char::is_whitespace);
    first_cell.starts_with('#') && !is_error || first_cell.starts_with("```")
}

impl<'a> Csv<'a> {
    /// Opens a file whose cells are separated by commas, semicolons, tabs or bars. The header is
    /// the first row that names one of `key_columns`; titles and notes above it are passed over.
    pub fn open(path: impl AsRef<Path>, key_columns: &[&str]) -> Result<Self> {
        Csv::new(path.as_ref(), open(path.as_ref())?.0, key_columns)
    }

    /// [`Csv::open`] for any source. `name` is for messages.
    pub fn new(
        name: impl Into<PathBuf>,
        source: impl Read + 'a,
        key_columns: &[&str],
    ) -> Result<Self> {
        let (name, mut lines) =
            (name.into(), BufReader::new(Stream::new(source.take(limits::READ_BYTES))));
        let header = Header::find(&name, &mut lines, key_columns)?;
        let rest: Box<dyn Read> = Box::new(Cursor::new(header.text.clone()).chain(lines));
        let (reader, record) = (reader(rest.take(0), header.separator), StringRecord::new());
        let mut csv = Csv { name, header, reader, record, decimal_mark: Cell::new(None) };
        csv.advance()?;
        Ok(csv)
    }

    /// The name of each column, trimmed. A spreadsheet's spare columns have empty names.
    pub fn headers(&self) -> &[String] {
        &self.header.names
    }

    /// The place of a column, in any letter case and with any of space, `-` and `_` between words.
    pub fn column(&self, name: &str) -> Option<usize> {
        let name = comparable(name);
        self.header.names.iter().position(|header| comparable(header) == name)
    }

    /// [`Csv::column`] for one that must be there.
    pub fn required(&self, name: &str) -> Result<usize> {
        self.column(name).ok_or_else(|| {
            let near = did_you_mean(name, &self.header.names).replace("did you mean", "is it");
            self.header_error(format_args!("no column `{name}`{near}"))
        })
    }

    /// An error at the header row.
    pub fn header_error(&self, cause: impl Display) -> Error {
        Error::new(&self.name, cause).on_line(self.header.lines_above + 1, "", &self.header.text)
    }

    /// Reads the next record, if there is one.
    fn advance(&mut self) -> Result<bool> {
        limits::within(&self.name, self.reader.position().byte(), limits::FILE_BYTES)?;
        self.reader.get_mut().set_limit(limits::CSV_ROW_BYTES as u64);
        let read = self.reader.read_record(&mut self.record);
        within_row_limit(&self.name, self.reader.get_ref())?;
        read.map_err(|cause| Error::unreadable(&self.name, cause))
    }

    /// The next row that is not empty, a `#` comment or the header again.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        while self.advance()? {
            let cells = || self.record.iter().map(unquoted);
            if cells().next().is_some_and(is_comment)
                || cells().all(str::is_empty)
                || cells().eq(&self.header.names)
            {
                continue;
            }
            let (row, count) = (Row { csv: self }, self.header.names.len());
            if self.record.iter().skip(count).any(|cell| !cell.trim().is_empty()) {
                let found = self.record.len();
                return Err(row.error(format_args!("{found} cells, but the header has {count}")));
            }
            return Ok(Some(row));
        }
        Ok(None)
    }
}

impl<'a> Row<'a> {
    /// A cell, trimmed; empty if the row stops short of it.
    pub fn text(&self, column: usize) -> &'a str {
        self.csv.record.get(column).map_or("", unquoted)
    }

    /// A cell's finite number; none if it is empty, `NaN` or `N/A`. A decimal comma is taken where
    /// it cannot be a thousands separator.
    pub fn number(&self, column: usize) -> Result<Option<f64>> {
        let cell = self.text(column);
        let refuse = |why: &str| {
            let name = self.csv.header.names.get(column).map_or("", String::as_str);
            Err(self.error(format_args!("`{cell}` in column `{name}` {why}")))
        };
        let (value, mark) = match number(cell) {
            Some(value) => (value, cell.contains('.').then_some('.')),
            None if ["", "nan", "na", "n/a", "#n/a"].contains(&&*cell.to_lowercase()) => {
                return Ok(None);
            }
            None => match number(&cell.replacen(',', ".", 1)) {
                Some(_) if self.may_group_thousands(cell) => {
                    return refuse("is ambiguous; use a decimal point and no thousands separator");
                }
                Some(value) => (value, Some(',')),
                None => return refuse("is not a number"),
            },
        };
        if mark.is_some() && self.csv.decimal_mark.replace(mark).is_some_and(|m| Some(m) != mark) {
            return refuse("has another decimal mark than the numbers before it");
        }
        Ok(Some(value))
    }

    /// Semicolons are how spreadsheets separate cells where the comma is the decimal mark.
    fn may_group_thousands(&self, cell: &str) -> bool {
        let Some((whole, rest)) = cell.trim_start_matches('-').split_once(',') else {
            return false;
        };
        let looks_grouped = whole.len() <= 3 && !whole.starts_with('0') && rest.len() == 3;
        looks_grouped
            && self.csv.header.separator != b';'
            && self.csv.decimal_mark.get() != Some(',')
    }

    /// From 1, as an editor counts.
    pub fn line(&self) -> usize {
        // The record's own position is that of the empty lines before it, so this counts back.
        let Csv { header, reader, record, .. } = self.csv;
        let lines = 1 + record.as_slice().matches('\n').count();
        let at_least = record.position().map_or(1, |position| position.line() as usize);
        header.lines_above + at_least.max(reader.position().line() as usize - lines)
    }

    /// An error at this row.
    pub fn error(&self, cause: impl Display) -> Error {
        let separator = char::from(self.csv.header.separator).to_string();
        let cells = Vec::from_iter(&self.csv.record).join(&separator);
        Error::new(&self.csv.name, cause).on_line(self.line(), "", &cells)
    }
}
