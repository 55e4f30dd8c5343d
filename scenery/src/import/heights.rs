//! SRTM `.hgt` files: big-endian heights with no header, north row first, named for their corner.

use std::io::Read;

use hardpoint_files::Error;

use super::sources::Source;
use crate::survey::{Corner, SIDES};

const VOID: i16 = i16::MIN;

pub struct Tile {
    pub name: String,
    pub corner_deg: Corner,
    pub side: usize,
    pub heights_m: Vec<i16>,
    pub voids: usize,
}

fn corner(name: &str) -> Option<Corner> {
    let degrees = |at: usize, digits: usize, [ahead, back]: [&str; 2], most: i32| {
        let size: u16 = name.get(at + 1..=at + digits)?.parse().ok()?;
        let sign = [(ahead, 1), (back, -1)]
            .into_iter()
            .find(|(letter, _)| name.get(at..=at) == Some(letter))?
            .1;
        Some(sign * i32::from(size)).filter(|degrees| (-most..most).contains(degrees))
    };
    Some([degrees(0, 2, ["N", "S"], 90)?, degrees(3, 3, ["E", "W"], 180)?])
}

pub fn read(source: Source) -> hardpoint_files::Result<Tile> {
    tile(&source.name, source.content).map_err(|cause| Error::new(source.path, cause))
}

fn tile(name: &str, source: impl Read) -> Result<Tile, String> {
    let corner_deg = corner(name).ok_or(format!(
        "the name `{name}` does not begin with the tile's corner, as N44W072 does"
    ))?;
    let [small, large] = SIDES.map(|side| 2 * side * side);
    let mut bytes = Vec::new();
    source.take(large as u64 + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    let side = SIDES.into_iter().find(|side| 2 * side * side == bytes.len()).ok_or_else(|| {
        let size = if bytes.len() > large { "more".into() } else { bytes.len().to_string() };
        format!("a tile has {small} bytes or {large}, and this has {size}")
    })?;
    let mut heights_m: Vec<_> =
        bytes.as_chunks().0.iter().map(|&pair| i16::from_be_bytes(pair)).collect();
    let voids = heights_m.iter().filter(|&&height_m| height_m == VOID).count();
    if voids == heights_m.len() {
        return Err("every sample is a void".into());
    }
    if voids > 0 {
        fill(&mut heights_m, side);
    }
    Ok(Tile { name: name[..7].into(), corner_deg, side, heights_m, voids })
}

/// Fills voids from a picture of half the size, whose own are filled likewise: smooth at any size of
/// hole, in time that follows the tile's area.
fn fill(heights_m: &mut [i16], side: usize) {
    if !heights_m.contains(&VOID) {
        return;
    }
    let half = side.div_ceil(2);
    let mean = |heights_m: &[i16], side: usize, places: &[(usize, usize, i32)]| {
        let (mut sum, mut count) = (0, 0);
        for &(row, column, weight) in places {
            let height_m = heights_m[row.min(side - 1) * side + column.min(side - 1)];
            if height_m != VOID {
                (sum, count) = (sum + weight * i32::from(height_m), count + weight);
            }
        }
        (sum + count / 2).checked_div_euclid(count).map_or(VOID, |mean_m| mean_m as i16)
    };
    let shrunk = |n: usize| {
        mean(
            heights_m,
            side,
            &[0, 1, 2, 3].map(|k| (n / half * 2 + k / 2, n % half * 2 + k % 2, 1)),
        )
    };
    let mut coarse_m: Vec<_> = (0..half * half).map(shrunk).collect();
    fill(&mut coarse_m, half);
    for (n, height_m) in heights_m.iter_mut().enumerate().filter(|(_, height_m)| **height_m == VOID)
    {
        let nearest = |place: usize| [place / 2, (place / 2 + place % 2 * 2).saturating_sub(1)];
        let ([row, other_row], [column, other_column]) = (nearest(n / side), nearest(n % side));
        let places = [
            (row, column, 9),
            (other_row, column, 3),
            (row, other_column, 3),
            (other_row, other_column, 1),
        ];
        *height_m = mean(&coarse_m, half, &places);
    }
}
