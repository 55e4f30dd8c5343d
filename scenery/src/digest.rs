//! What a start needs of a scenery folder's index, in a form that takes no parsing or building.
//!
//! The file only saves time. Its checksum covers the index and the release too, so one that is
//! stale, damaged or another release's is passed over, and made again.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use hardpoint_files::limits::{FILE_BYTES, check_size};
use hardpoint_files::{Error, Result};
use xxhash_rust::xxh3::Xxh3;

use crate::Airfields;
use crate::folder::{INDEX, Tiles, replace};

const FILE: &str = "scenery.cache";
/// Raise its number when the packing or the shape of an airfield changes.
const FORMAT: &str = concat!("digest 2 of hardpoint ", env!("CARGO_PKG_VERSION"));

pub(crate) struct Digest {
    /// The hash of the index's text.
    pub identity: u64,
    pub tiles: Tiles,
    pub airfields: Airfields,
}

/// The hash of the index's bytes. It is the identity too, unless an editor has saved the index.
#[derive(Clone, Copy)]
pub(crate) struct Stamp(pub u64);

impl Stamp {
    pub fn of(dir: &Path) -> Result<Self> {
        let path = dir.join(INDEX);
        check_size(&path, path.metadata().map_or(0, |about| about.len()))?;
        let hash = hash_of(&path);
        hash.map(Stamp).map_err(|cause| Error::new(path, format_args!("cannot be read: {cause}")))
    }

    fn checksum(self, bytes: &[u8]) -> [u8; 8] {
        let mut hash = Xxh3::with_seed(self.0);
        hash.update(FORMAT.as_bytes());
        hash.update(bytes);
        hash.digest().to_le_bytes()
    }
}

pub(crate) fn hash_of(path: &Path) -> io::Result<u64> {
    let mut file = File::open(path)?.take(FILE_BYTES as u64);
    let (mut hash, mut piece) = (Xxh3::new(), [0; 1 << 16]);
    loop {
        match file.read(&mut piece)? {
            0 => return Ok(hash.digest()),
            count => hash.update(&piece[..count]),
        }
    }
}

impl Digest {
    /// The folder's own, if it has a good one.
    pub fn kept(dir: &Path, stamp: Stamp) -> Option<Self> {
        let path = dir.join(FILE);
        check_size(&path, path.metadata().ok()?.len()).ok()?;
        let bytes = fs::read(path).ok()?;
        let (sum, rest) = bytes.split_first_chunk()?;
        if *sum != stamp.checksum(rest) {
            return None;
        }
        let ((identity, tiles), rest) = postcard::take_from_bytes(rest).ok()?;
        let offset = bytes.len() - rest.len();
        Some(Digest { identity, tiles, airfields: Airfields::unpack(bytes, offset)? })
    }

    /// A folder that cannot be written to does without.
    pub fn keep(&self, dir: &Path, stamp: Stamp) {
        let mut bytes =
            postcard::to_stdvec(&(self.identity, &self.tiles)).expect("tiles are plain data");
        self.airfields.pack(&mut bytes);
        bytes.splice(..0, stamp.checksum(&bytes));
        let _read_only = replace(&dir.join(FILE), &bytes);
    }
}
