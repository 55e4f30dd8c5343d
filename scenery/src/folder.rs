//! A scenery folder: an index, and a file for each tile that is named after its content.
//!
//! The index is replaced last and in one step, so the folder is whole at every moment.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use hardpoint_files::{Error, Result, Text};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::airfield::Terrain;
use crate::digest::{Digest, Stamp, hash_of};
use crate::land::Land;
use crate::plan::Plan;
use crate::survey::{self, Corner, SIDES, Survey, Tile};
use crate::{Airfields, DEFAULT_SEED, Scenery, site, stock};

pub(crate) const INDEX: &str = "scenery.json";
pub(crate) const TILES: &str = "terrain";
const VERSION: u64 = 1;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub corner_deg: Corner,
    pub side: usize,
    pub hash: u64,
}

impl Entry {
    pub fn path(&self, dir: &Path) -> PathBuf {
        dir.join(TILES).join(format!("{:016x}.tile", self.hash))
    }

    fn touches(&self, other: &Entry) -> bool {
        let [north, east] =
            [0, 1].map(|axis| self.corner_deg[axis].abs_diff(other.corner_deg[axis]));
        north <= 1 && (east <= 1 || east == 359)
    }

    /// Why its file cannot be used, if it cannot.
    fn fault(&self, dir: &Path) -> Option<String> {
        let fits = |bytes| SIDES.contains(&self.side) && bytes == survey::stored_bytes(self.side);
        match fs::metadata(self.path(dir)) {
            Ok(file) => (!fits(file.len())).then(|| "it is the wrong size".into()),
            Err(error) => Some(error.to_string()),
        }
    }
}

/// By names such as `N44W072`.
pub(crate) type Tiles = BTreeMap<String, Entry>;

pub(crate) fn survey(tiles: &Tiles, dir: &Path) -> Survey {
    let tile = |entry: &Entry| {
        (entry.corner_deg, Tile { path: entry.path(dir), hash: entry.hash, side: entry.side })
    };
    Survey(tiles.values().map(tile).collect())
}

/// [`survey`], if every tile's file is there.
fn whole_survey(tiles: &Tiles, dir: &Path) -> Result<Survey> {
    for (name, entry) in tiles {
        if let Some(fault) = entry.fault(dir) {
            return Err(Error::new(entry.path(dir), format!("{fault}; import {name} again")));
        }
    }
    Ok(survey(tiles, dir))
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Index {
    version: u64,
    pub tiles: Tiles,
    /// By their idents.
    pub airfields: BTreeMap<String, Plan>,
}

impl Default for Index {
    fn default() -> Self {
        Index { version: VERSION, tiles: BTreeMap::new(), airfields: BTreeMap::new() }
    }
}

/// Replaces a file in one step.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    // Each kind of file has its own draft, as a start may write while an import does.
    let draft =
        path.with_file_name("unfinished").with_extension(path.extension().unwrap_or_default());
    let write = || {
        // What is there may be a link, which must not be written through.
        let _absent = fs::remove_file(&draft);
        let mut file = fs::File::create_new(&draft)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&draft, path)
    };
    write().map_err(|error| Error::new(path, format!("cannot write it: {error}")))
}

impl Index {
    /// With the hash of its text.
    pub fn read(dir: &Path) -> Result<(Self, u64)> {
        #[derive(Deserialize)]
        struct Head {
            version: u64,
        }
        let text = Text::read(dir.join(INDEX))?;
        let damaged = |cause: &dyn std::fmt::Display| {
            text.error(format!("it is damaged ({cause}); import into a new folder"))
        };
        let index = serde_json::from_str::<Index>(text.as_str());
        let version = match &index {
            Ok(index) => index.version,
            Err(error) => {
                serde_json::from_str::<Head>(text.as_str()).map_err(|_| damaged(error))?.version
            }
        };
        if version != VERSION {
            let cause =
                format!("its format is version {version}, and this hardpoint reads {VERSION}");
            return Err(text.error(cause));
        }
        let index = index.map_err(|error| damaged(&error))?;
        let unsound = |plan: &&Plan| {
            plan.strips.is_empty() || !plan.strips.iter().all(|strip| plan.can_hold(strip))
        };
        match index.airfields.values().find(unsound) {
            Some(plan) => Err(damaged(&format!("the runways of {} make no sense", plan.ident))),
            None => Ok((index, xxh3_64(text.as_str().trim_end().as_bytes()))),
        }
    }

    /// Gives the hash of its text.
    pub fn write(&self, dir: &Path) -> Result<u64> {
        let bytes = serde_json::to_vec(self).expect("an index is plain data");
        replace(&dir.join(INDEX), &bytes).map(|()| xxh3_64(&bytes))
    }

    /// Works out what a start needs, and keeps it in the folder for the next.
    pub fn digest(self, identity: u64, dir: &Path, stamp: Stamp) -> Result<Digest> {
        let survey = whole_survey(&self.tiles, dir)?;
        let has_home = self.airfields.values().any(|plan| plan.lies_on(&survey));
        let bare = self.tiles.values().next().filter(|_| !has_home);
        let made_up = bare.map(|tile| site::strip_on(tile.corner_deg, &survey));
        // A strip that was sited on damaged terrain must not outlast its repair.
        let mut consulted =
            self.tiles.values().filter(|it| bare.is_some_and(|bare| bare.touches(it)));
        let is_sound =
            consulted.all(|tile| hash_of(&tile.path(dir)).is_ok_and(|it| it == tile.hash));
        let airfields = self.airfields(made_up, &survey);
        let digest = Digest { identity, tiles: self.tiles, airfields };
        if is_sound {
            digest.keep(dir, stamp);
        }
        Ok(digest)
    }

    /// The best first, and those on the survey before the others. The stock ones come last.
    fn airfields(&self, made_up: Option<Plan>, survey: &Survey) -> Airfields {
        let mut plans: Vec<_> = self.airfields.values().chain(&made_up).collect();
        plans.sort_by_cached_key(|plan| Reverse((plan.lies_on(survey), plan.strips[0].rank())));
        let imported = plans.into_iter().map(|plan| {
            (plan, if plan.lies_on(survey) { Terrain::Surveyed } else { Terrain::Generated })
        });
        let stock = stock::plans();
        Airfields::of(imported.chain(stock.iter().map(|plan| (plan, Terrain::Generated))))
    }
}

impl Scenery {
    /// A folder that [`import`](crate::import::import) made, set in the default generated world.
    /// Home is the airfield with the longest runway, of those on imported terrain. Terrain with no
    /// airfield is given a strip.
    pub fn open(dir: &Path) -> Result<Scenery> {
        if !dir.exists() {
            return Err(Error::new(dir, "there is no such folder"));
        }
        if !dir.join(INDEX).exists() {
            let cause = format!(
                "it is not a scenery folder, as it has no {INDEX}; `hardpoint scenery import` makes one"
            );
            return Err(Error::new(dir, cause));
        }
        // Taken before the index is read, so that an import meanwhile leaves the digest stale.
        let stamp = Stamp::of(dir)?;
        let afresh =
            || Index::read(dir).and_then(|(index, identity)| index.digest(identity, dir, stamp));
        let Digest { identity, tiles, airfields } =
            Digest::kept(dir, stamp).map_or_else(afresh, Ok)?;
        let survey = whole_survey(&tiles, dir)?;
        Ok(Scenery { identity, land: Land::new(DEFAULT_SEED), survey, airfields })
    }
}
