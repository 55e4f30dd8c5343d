//! CSV by column name, as spreadsheets and people save it.

use std::cell::Cell;
use std::fmt::Display;

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::{Error, Result, Text, did_you_mean, limits, number};

/// A table with a header row, read one row at a time.
pub struct Csv<'a> {
    text: &'a Text,
    headers: Vec<String>,
    separator: u8,
    reader: Reader<&'a [u8]>,
    /// The header's byte offset, and the lines above it.
    start: (usize, usize),
    record: StringRecord,
    /// Whichever of `.` and `,` the numbers so far have used.
    decimal_mark: Cell<Option<char>>,
}

/// One row of a [`Csv`].
pub struct Row<'a> {
    csv: &'a Csv<'a>,
}

impl Text {
    /// Reads CSV separated by commas, semicolons, tabs or bars. The header is the first row that
    /// names one of `key_columns`; titles and notes above it are passed over.
    pub fn csv(&self, key_columns: &[&str]) -> Result<Csv<'_>> {
        let keys: Vec<String> = key_columns.iter().map(|name| comparable(name)).collect();
        let (mut offset, mut seen) = (0, Vec::new());
        let lines = self.as_str().split_inclusive('\n').take(limits::CSV_TITLE_LINES + 1);
        for (above, line) in lines.enumerate() {
            for separator in *b",;\t|" {
                let Some(Ok(cells)) = reader(line, separator).records().next() else { continue };
                let headers: Vec<String> = cells.iter().map(|c| unquoted(c).to_owned()).collect();
                if headers.iter().any(|header| keys.contains(&comparable(header))) {
                    let mut reader = reader(&self.as_str()[offset..], separator);
                    let mut record = StringRecord::new();
                    reader.read_record(&mut record).map_err(|error| self.error(error))?;
                    let (start, decimal_mark) = ((offset, above), Cell::new(None));
                    let text = self;
                    return Ok(Csv {
                        text,
                        headers,
                        separator,
                        reader,
                        start,
                        record,
                        decimal_mark,
                    });
                }
                seen.extend(headers.into_iter().take(1000));
            }
            offset += line.len();
        }
        let near = key_columns.iter().find_map(|key| crate::nearest(key, &seen));
        let near = near.map_or(String::new(), |near| format!("; the nearest is `{near}`"));
        let keys = key_columns.join("` or `");
        Err(self.error(format_args!("no header row with a column `{keys}`{near}")))
    }
}

fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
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

fn comparable(header: &str) -> String {
    header.to_lowercase().replace(['_', ' '], "-")
}

impl Csv<'_> {
    /// The name of each column, trimmed. A spreadsheet's spare columns have empty names.
    pub fn headers(&self) -> &[String] {
        &self.headers
    }

    /// The place of a column, in any letter case and with any of space, `-` and `_` between words.
    pub fn column(&self, name: &str) -> Option<usize> {
        let name = comparable(name);
        self.headers.iter().position(|header| comparable(header) == name)
    }

    /// [`Csv::column`] for one that must be there.
    pub fn required(&self, name: &str) -> Result<usize> {
        self.column(name).ok_or_else(|| {
            let near = did_you_mean(name, &self.headers).replace("did you mean", "is it");
            self.header_error(format_args!("no column `{name}`{near}"))
        })
    }

    /// An error at the header row.
    pub fn header_error(&self, cause: impl Display) -> Error {
        self.text.error_at(self.start.0, cause)
    }

    /// The next row that is not empty, a `#` comment or the header again.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        while self.reader.read_record(&mut self.record).map_err(|error| self.text.error(error))? {
            let cells = || self.record.iter().map(unquoted);
            if cells().next().is_some_and(is_comment)
                || cells().all(str::is_empty)
                || cells().eq(&self.headers)
            {
                continue;
            }
            let (row, count) = (Row { csv: self }, self.headers.len());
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
            let name = self.csv.headers.get(column).map_or("", String::as_str);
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
        looks_grouped && self.csv.separator != b';' && self.csv.decimal_mark.get() != Some(',')
    }

    /// The row's first byte and its line. The parser counts from the empty lines before it.
    fn place(&self) -> (usize, usize) {
        let (byte, line) = self.csv.record.position().map_or((0, 1), |p| (p.byte(), p.line()));
        let offset = self.csv.start.0 + byte as usize;
        let empty = self.csv.text.as_str()[offset..].bytes().take_while(|&b| b == b'\n').count();
        (offset + empty, self.csv.start.1 + line as usize + empty)
    }

    /// From 1, as an editor counts.
    pub fn line(&self) -> usize {
        self.place().1
    }

    /// An error at this row. It costs a pass over the file, so keep [`Row::line`] for warnings.
    pub fn error(&self, cause: impl Display) -> Error {
        self.csv.text.error_at(self.place().0, cause)
    }
}
