//! The tiles and tables in a file, which may be plain, gzipped or a zip of several.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;
use hardpoint_files::{Error, Result};

/// One tile or one table.
pub struct Source<'a> {
    /// For messages. In a zip, it is the zip's path and then the entry's name.
    pub path: PathBuf,
    /// Of the file itself, in upper case.
    pub name: String,
    /// As far as can be told without reading it.
    pub least_bytes: u64,
    pub content: &'a mut dyn Read,
}

impl Source<'_> {
    pub fn is_table(&self) -> bool {
        self.name.trim_end_matches(".GZ").ends_with(".CSV")
    }
}

/// Hands over each in turn.
pub fn each(path: &Path, mut take: impl FnMut(Source)) -> Result<()> {
    if path.is_dir() {
        return Err(Error::new(
            path,
            "it holds no .hgt, .zip, .gz or .csv file; folders in it are not searched",
        ));
    }
    let unreadable = |cause| Error::new(path, format_args!("cannot be read: {cause}"));
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    let least_bytes = file.get_ref().metadata().map_err(unreadable)?.len();
    let content: &mut dyn Read = match name.rsplit('.').next() {
        Some("HGT" | "CSV") => &mut file,
        Some("GZ") => &mut MultiGzDecoder::new(file),
        Some("ZIP") => return each_zipped(path, file, take),
        _ => return Err(Error::new(path, "it is not a .hgt, .zip, .gz or .csv file")),
    };
    take(Source { path: path.into(), name, least_bytes, content });
    Ok(())
}

/// OurAirports' other tables have columns of the same names, and macOS adds a hidden twin of each file.
fn is_wanted(name: &str) -> bool {
    let is_table =
        name.ends_with(".CSV") && (name.contains("RUNWAYS") || name.contains("AIRPORTS"));
    (is_table || name.ends_with(".HGT")) && !name.starts_with("._")
}

fn each_zipped(path: &Path, file: BufReader<File>, mut take: impl FnMut(Source)) -> Result<()> {
    let damaged = |cause| Error::new(path, cause);
    let (mut archive, mut found) = (zip::ZipArchive::new(file).map_err(damaged)?, false);
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(damaged)?;
        let own_name = entry.name().rsplit(['/', '\\']).next().unwrap_or_default();
        let (path, name) = (path.join(own_name), own_name.to_uppercase());
        if is_wanted(&name) {
            take(Source { path, name, least_bytes: entry.size(), content: &mut entry });
            found = true;
        }
    }
    let nothing = || Error::new(path, "it holds no .hgt file, runways.csv or airports.csv");
    found.then_some(()).ok_or_else(nothing)
}
