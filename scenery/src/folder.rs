//! A scenery folder: an index, and a file for each tile that is named after its content.
//!
//! The index is replaced last and in one step, so the folder is whole at every moment.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use glam::dvec2;
use hardpoint_files::{Error, Result, Text};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::airfield::Airfield;
use crate::plan::Plan;
use crate::survey::{self, Corner, Survey, Tile};
use crate::{DEFAULT_SEED, Scenery, site, stock};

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
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Index {
    version: u64,
    /// By names such as `N44W072`.
    pub tiles: BTreeMap<String, Entry>,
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
    let draft = path.with_file_name("unfinished");
    let write = || {
        let mut file = fs::File::create(&draft)?;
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

    pub fn write(&self, dir: &Path) -> Result<()> {
        replace(&dir.join(INDEX), &serde_json::to_vec(self).expect("an index is plain data"))
    }

    pub fn survey(&self, dir: &Path) -> Survey {
        let tile = |entry: &Entry| {
            (entry.corner_deg, Tile { path: entry.path(dir), hash: entry.hash, side: entry.side })
        };
        Survey(self.tiles.values().map(tile).collect())
    }
}

impl Scenery {
    /// A folder that [`import`](crate::import::import) made, set in the default generated world.
    /// Home is the airfield with the longest runway, of those on imported terrain. Terrain with no
    /// airfield is given a strip.
    pub fn open(dir: &Path) -> Result<Scenery> {
        if !dir.join(INDEX).exists() {
            let cause = format!(
                "it is not a scenery folder, as it has no {INDEX}; `hardpoint scenery import` makes one"
            );
            return Err(Error::new(dir, cause));
        }
        let (index, identity) = Index::read(dir)?;
        for (name, entry) in &index.tiles {
            let fault = match fs::metadata(entry.path(dir)) {
                Ok(file)
                    if [1201, 3601].contains(&entry.side)
                        && file.len() == survey::stored_bytes(entry.side) =>
                {
                    continue;
                }
                Ok(_) => "it is the wrong size".into(),
                Err(error) => error.to_string(),
            };
            return Err(Error::new(entry.path(dir), format!("{fault}; import {name} again")));
        }
        let survey = index.survey(dir);
        let surveyed = |plan: &Plan| {
            survey.covers(dvec2(plan.strips[0].ends[0][0], plan.strips[0].ends[0][1]))
        };
        let bare = index.tiles.values().next().filter(|_| !index.airfields.values().any(surveyed));
        let made_up = bare.map(|tile| site::strip_on(tile.corner_deg, &survey));
        let mut plans: Vec<_> = index.airfields.values().chain(&made_up).collect();
        plans.sort_by_cached_key(|plan| std::cmp::Reverse((surveyed(plan), plan.strips[0].rank())));
        let imported = plans.into_iter().map(|plan| Airfield::new(plan, !surveyed(plan)));
        let airfields = imported.chain(stock::airfields()).collect();
        Ok(Scenery { identity, survey, ..Scenery::new(DEFAULT_SEED, airfields) })
    }
}
