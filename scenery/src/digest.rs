//! What a start needs of a scenery folder's index, in a form that takes no parsing or building.
//!
//! The file only saves time. Its checksum covers the index and the release too, so one that is
//! stale, damaged or another release's is passed over, and made again.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use hardpoint_files::limits::{FILE_BYTES, check_size};
use xxhash_rust::xxh3::Xxh3;

use crate::Airfields;
use crate::folder::{INDEX, Tiles, replace};

const FILE: &str = "scenery.cache";
/// Raise its number when the packing or the shape of an airfield changes.
const FORMAT: &str = concat!("digest 1 of hardpoint ", env!("CARGO_PKG_VERSION"));

pub(crate) struct Digest {
    /// The hash of the index's text.
    pub identity: u64,
    pub tiles: Tiles,
    pub airfields: Airfields,
}

fn checksum(identity: u64, bytes: &[u8]) -> [u8; 8] {
    let mut hash = Xxh3::with_seed(identity);
    hash.update(FORMAT.as_bytes());
    hash.update(bytes);
    hash.digest().to_le_bytes()
}

/// For an index as it was written, this is its identity.
fn hash_of(file: File) -> io::Result<u64> {
    let (mut file, mut hash, mut piece) = (file.take(FILE_BYTES as u64), Xxh3::new(), [0; 1 << 16]);
    loop {
        match file.read(&mut piece)? {
            0 => return Ok(hash.digest()),
            count => hash.update(&piece[..count]),
        }
    }
}

impl Digest {
    /// The folder's own, if it has a good one.
    pub fn kept(dir: &Path) -> Option<Self> {
        let path = dir.join(FILE);
        check_size(&path, path.metadata().ok()?.len()).ok()?;
        let bytes = fs::read(path).ok()?;
        let identity = File::open(dir.join(INDEX)).and_then(hash_of).ok()?;
        let (sum, rest) = bytes.split_first_chunk()?;
        if *sum != checksum(identity, rest) {
            return None;
        }
        let (tiles, rest) = postcard::take_from_bytes(rest).ok()?;
        let offset = bytes.len() - rest.len();
        Some(Digest { identity, tiles, airfields: Airfields::unpack(bytes, offset)? })
    }

    /// A folder that cannot be written to does without.
    pub fn keep(&self, dir: &Path) {
        let mut bytes = postcard::to_stdvec(&self.tiles).expect("tiles are plain data");
        self.airfields.pack(&mut bytes);
        bytes.splice(..0, checksum(self.identity, &bytes));
        let _read_only = replace(&dir.join(FILE), &bytes);
    }
}
