//! Adding real terrain and airports to a scenery folder.

mod airports;
mod heights;
mod sources;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use hardpoint_files::{Error, Result};
use hardpoint_flight::earth::Geodetic;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::digest::Stamp;
use crate::folder::{self, Entry, INDEX, Index, TILES, Tiles};
use crate::land::Land;
use crate::{DEFAULT_SEED, survey};

/// What an import added, and what it left out.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// Of terrain.
    pub tiles: usize,
    /// Samples with no height, which were filled from those around them.
    pub voids_filled: usize,
    /// With at least one runway.
    pub airfields: usize,
    /// Each has two ends.
    pub runways: usize,
    /// How many rows were left out, for each reason.
    pub skipped: BTreeMap<&'static str, usize>,
    /// Why each file that could not be used could not.
    pub failed: Vec<String>,
}

impl Report {
    fn skip(&mut self, reason: &'static str) {
        *self.skipped.entry(reason).or_default() += 1;
    }
}

/// Adds SRTM tiles and OurAirports tables to a folder, which is made if need be. A file that cannot
/// be used is reported, and the others are imported. `progress` is told of each file as it begins.
pub fn import(files: &[PathBuf], dir: &Path, mut progress: impl FnMut(&Path)) -> Result<Report> {
    let unwritable = |error| Error::new(dir, format!("cannot write there: {error}"));
    fs::create_dir_all(dir.join(TILES)).map_err(unwritable)?;
    // Two imports at once would each drop what the other added.
    let turn = fs::File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(dir.join(TILES).join("lock"))
        .map_err(unwritable)?;
    turn.lock().map_err(unwritable)?;
    let mut index = if dir.join(INDEX).exists() { Index::read(dir)?.0 } else { Index::default() };
    let before: Vec<_> = index.tiles.values().cloned().collect();

    let (mut report, mut tables) = (Report::default(), airports::Tables::default());
    for file in files {
        progress(file);
        let mut written = Ok(());
        let read = sources::each(file, |source| {
            let read = match source.is_table() {
                true => tables.read(source, &mut report),
                false => heights::read(source).map(|tile| {
                    written =
                        written.clone().and(add_tile(tile, dir, &mut index.tiles, &mut report));
                }),
            };
            report.failed.extend(read.err().map(|error| error.to_string()));
        });
        // A fault of the folder ends the import. One of a file does not.
        written?;
        report.failed.extend(read.err().map(|error| error.to_string()));
    }
    tables.add_to(&mut index.airfields, &mut report);
    set_on_the_ground(&mut index, dir);
    let identity = index.write(dir)?;

    let used: BTreeSet<_> = index.tiles.values().map(|entry| entry.hash).collect();
    for replaced in before.iter().filter(|entry| !used.contains(&entry.hash)) {
        // One that stays does no harm.
        let _in_use = fs::remove_file(replaced.path(dir));
    }
    // A tile that has gone is reported when the folder is opened, and need not fail this import.
    let _incomplete = index.digest(identity, dir, Stamp(identity));
    Ok(report)
}

fn add_tile(tile: heights::Tile, dir: &Path, tiles: &mut Tiles, report: &mut Report) -> Result<()> {
    let bytes = survey::encode(&tile.heights_m, tile.side);
    let entry = Entry { corner_deg: tile.corner_deg, side: tile.side, hash: xxh3_64(&bytes) };
    folder::replace(&entry.path(dir), &bytes)?;
    tiles.insert(tile.name, entry);
    report.tiles += 1;
    report.voids_filled += tile.voids;
    Ok(())
}

/// Gives the terrain's elevation to runways whose table had none.
fn set_on_the_ground(index: &mut Index, dir: &Path) {
    let (survey, land) = (folder::survey(&index.tiles, dir), Land::new(DEFAULT_SEED));
    for plan in index.airfields.values_mut() {
        let known_m = plan.strips.iter().find(|strip| strip.measured).map(|strip| strip.ends[0][2]);
        let ends = plan
            .strips
            .iter_mut()
            .filter(|strip| !strip.measured)
            .flat_map(|strip| &mut strip.ends);
        for end in ends {
            let local = Geodetic::from_degrees(end[0], end[1], 0.0).local();
            let relief =
                || survey.relief(-local.down_ecef, || land.relief(local.position_ecef_m()));
            end[2] = known_m.unwrap_or_else(|| relief().elevation_m.round());
        }
    }
}
