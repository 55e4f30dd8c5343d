//! Imported heights: how they are stored, and the land that they describe.
//!
//! A tile is stored as blocks that overlap, so any height takes one small read. Each thread keeps a
//! fixed number of blocks, and so any area flies in the same memory.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

use glam::{DVec2, DVec3, DVec4, FloatExt, dvec2};

use crate::Relief;
use crate::noise::hash;

/// The samples along each side of a tile, at 3″ and at 1″.
pub(crate) const SIDES: [usize; 2] = [1201, 3601];
/// Along each side of a block.
const BLOCK_CELLS: usize = 30;
/// With one more sample all round, for smooth curves.
const BLOCK_SIDE: usize = BLOCK_CELLS + 3;
/// Its heights, north row first, and then how far the land rises and falls around each corner.
const BLOCK_WORDS: usize = BLOCK_SIDE * BLOCK_SIDE + 4;
const KEPT_BLOCKS: usize = 1024;
/// Over this many degrees of latitude, imported land eases into generated land.
const MARGIN_DEG: f64 = 0.12;

/// A whole number of degrees north and east: a tile's south-west corner.
pub(crate) type Corner = [i32; 2];
type Block = [i16; BLOCK_WORDS];

/// What a tile's file holds, from a square of heights with no voids.
pub(crate) fn encode(heights_m: &[i16], side: usize) -> Vec<u8> {
    let height_m = |row: usize, column: usize, back: usize| {
        let within = |place: usize| place.saturating_sub(back).min(side - 1);
        heights_m[within(row) * side + within(column)]
    };
    let step = side / 300;
    let rise_m = |row, column| {
        let near = (0..81).map(|n| height_m(row + n / 9 * step, column + n % 9 * step, 4 * step));
        near.clone().max().unwrap_or(0).saturating_sub(near.min().unwrap_or(0))
    };
    let starts = || (0..side - 1).step_by(BLOCK_CELLS);
    let mut bytes = Vec::with_capacity(stored_bytes(side) as usize);
    for (top, left) in starts().flat_map(|top| starts().map(move |left| (top, left))) {
        let heights = (0..BLOCK_SIDE.pow(2))
            .map(|n| height_m(top + n / BLOCK_SIDE, left + n % BLOCK_SIDE, 1));
        let rises = (0..4).map(|n| rise_m(top + n / 2 * BLOCK_CELLS, left + n % 2 * BLOCK_CELLS));
        heights.chain(rises).for_each(|word| bytes.extend_from_slice(&word.to_le_bytes()));
    }
    bytes
}

pub(crate) fn stored_bytes(side: usize) -> u64 {
    ((side / BLOCK_CELLS).pow(2) * size_of::<Block>()) as u64
}

pub(crate) struct Tile {
    pub path: PathBuf,
    /// Of its content.
    pub hash: u64,
    /// In samples.
    pub side: usize,
}

#[derive(Default)]
struct Cache {
    /// Each under its tile's hash and its place there.
    blocks: BTreeMap<usize, ((u64, usize), Box<Block>)>,
    open: Option<(u64, File)>,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

impl Cache {
    fn block(&mut self, tile: &Tile, index: usize) -> io::Result<&Block> {
        let (key, slot) =
            ((tile.hash, index), hash(tile.hash, index as u64, 0) as usize % KEPT_BLOCKS);
        if self.blocks.get(&slot).is_none_or(|(kept, _)| *kept != key) {
            let file = match &mut self.open {
                Some((hash, file)) if *hash == tile.hash => file,
                open => &mut open.insert((tile.hash, File::open(&tile.path)?)).1,
            };
            let mut words = [[0; 2]; BLOCK_WORDS];
            file.seek(SeekFrom::Start((index * size_of::<Block>()) as u64))?;
            file.read_exact(words.as_flattened_mut())?;
            self.blocks.insert(slot, (key, Box::new(words.map(i16::from_le_bytes))));
        }
        Ok(&self.blocks[&slot].1)
    }
}

/// The weights of four samples on a Catmull-Rom curve, which passes through the middle two.
fn curve(t: f64) -> DVec4 {
    let (u, half) = (1.0 - t, 0.5 * t * (1.0 - t));
    DVec4::new(-half * u, u + half * (2.0 - 3.0 * t), t + half * (2.0 - 3.0 * u), -half * t)
}

impl Tile {
    /// At fractions of it north and east. None if its file has gone.
    fn relief(&self, within: DVec2) -> Option<Relief> {
        let cells = self.side - 1;
        let place = dvec2(1.0 - within.x, within.y) * cells as f64;
        let [row, column] = place.to_array().map(|place| (place as usize).min(cells - 1));
        let index = row / BLOCK_CELLS * (cells / BLOCK_CELLS) + column / BLOCK_CELLS;
        let past = place - dvec2(row as f64, column as f64);
        let (row, column) = (row % BLOCK_CELLS, column % BLOCK_CELLS);
        let (near_m, rises_m): ([[i16; 4]; 4], [i16; 4]) = CACHE.with_borrow_mut(|cache| {
            let block = cache.block(self, index).ok()?;
            let line =
                |down| [0, 1, 2, 3].map(|right| block[(row + down) * BLOCK_SIDE + column + right]);
            Some(([0, 1, 2, 3].map(line), *block.last_chunk()?))
        })?;
        let between =
            |[a, b, c, d]: [f64; 4], at: DVec2| a.lerp(b, at.y).lerp(c.lerp(d, at.y), at.x);
        let rows_m = near_m.map(|line| DVec4::from(line.map(f64::from)).dot(curve(past.y)));
        let elevation_m = DVec4::from(rows_m).dot(curve(past.x));

        let corners = [(1, 1), (1, 2), (2, 1), (2, 2)];
        let wet = between(corners.map(|corner| self.is_water(&near_m, corner).into()), past);
        let in_block = (dvec2(row as f64, column as f64) + past) / BLOCK_CELLS as f64;
        Some(Relief {
            elevation_m,
            shore_m: if wet > 0.3 { -12.0 * wet } else { elevation_m.max(2.0) },
            rugged: ((between(rises_m.map(f64::from), in_block) - 50.0) / 280.0).clamp(0.0, 1.0),
            airfield_m: f64::INFINITY,
        })
    }

    /// The survey holds the sea at 0, and lakes dead level. At 1″ much dry land is level too.
    fn is_water(&self, near_m: &[[i16; 4]; 4], (row, column): (usize, usize)) -> bool {
        let height_m = near_m[row][column];
        let is_level = |line: &[i16; 4]| line[column - 1..=column + 1] == [height_m; 3];
        height_m == 0 || self.side == SIDES[0] && near_m[row - 1..=row + 1].iter().all(is_level)
    }
}

/// All the imported tiles.
#[derive(Default)]
pub(crate) struct Survey(pub BTreeMap<Corner, Tile>);

impl Survey {
    fn tile(&self, corner_deg: DVec2) -> Option<&Tile> {
        self.0.get(&[corner_deg.x as i32, (corner_deg.y as i32 + 180).rem_euclid(360) - 180])
    }

    pub fn covers(&self, place_deg: DVec2) -> bool {
        self.tile(place_deg.floor()).is_some()
    }

    /// The surveyed land, the `generated` land, or at the survey's edge a blend.
    pub fn relief(&self, up_ecef: DVec3, generated: impl FnOnce() -> Relief) -> Relief {
        if self.0.is_empty() {
            return generated();
        }
        let cos_latitude = up_ecef.truncate().length();
        let place_deg =
            dvec2(up_ecef.z.atan2(cos_latitude), up_ecef.y.atan2(up_ecef.x)).map(f64::to_degrees);
        let home_deg = place_deg.floor();
        if let Some(relief) = self.tile(home_deg).and_then(|tile| tile.relief(place_deg - home_deg))
        {
            return relief;
        }
        let (mut relief, mut weight) = (generated(), 1.0);
        for step in (0..9).map(|n| dvec2(f64::from(n / 3 - 1), f64::from(n % 3 - 1))) {
            let within = place_deg - home_deg - step;
            let edge = within.clamp(DVec2::ZERO, DVec2::ONE);
            let out =
                ((within - edge) * dvec2(1.0, cos_latitude.max(MARGIN_DEG))).length() / MARGIN_DEG;
            // Past its edge a tile runs on as its own reflection, which looks like more of the same.
            let tile = self.tile(home_deg + step).filter(|_| out < 1.0);
            if let Some(other) = tile.and_then(|tile| tile.relief(2.0 * edge - within)) {
                let more = ((1.0 - out) / out.max(1e-9)).powi(2);
                weight += more;
                relief.elevation_m = relief.elevation_m.lerp(other.elevation_m, more / weight);
                relief.shore_m = relief.shore_m.lerp(other.shore_m, more / weight);
                relief.rugged = relief.rugged.lerp(other.rugged, more / weight);
            }
        }
        relief
    }
}
