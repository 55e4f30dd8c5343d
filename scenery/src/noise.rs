//! Seeded randomness that is a function of place.

use glam::{DVec3, dvec3};

use crate::grid::{HOME_EAST, HOME_NORTH, HOME_UP};

/// 64 well-mixed bits for a pair of whole numbers.
#[inline]
pub fn hash(seed: u64, x: u64, y: u64) -> u64 {
    let key = seed ^ x.wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ y.wrapping_mul(0xC2B2_AE3D_27D4_EB4F);
    let mixed = (key ^ (key >> 32)).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    mixed ^ (mixed >> 32)
}

/// The eight bytes of a [`hash`], each as a fraction from 0 to 1.
pub fn fractions(hash: u64) -> [f64; 8] {
    hash.to_le_bytes().map(|byte| f64::from(byte) / 255.0)
}

/// One layer of gradient noise, within ±1.
///
/// It is flat noise projected through the globe, which has no seam and costs half as much as solid
/// noise. Each layer is projected its own way, so where one is drawn out into ridges, others are not.
#[derive(Clone, Copy)]
pub(crate) struct Octave {
    seed: u64,
    x_per_m: DVec3,
    y_per_m: DVec3,
}

impl Octave {
    pub fn new(seed: u64, wavelength_m: f64) -> Self {
        let seed = hash(seed, wavelength_m as u64, 1);
        let [a, b, c, d, ..] = fractions(seed).map(|fraction| 2.0 * fraction - 1.0);
        let at_home = |v: DVec3| HOME_EAST * v.x + HOME_NORTH * v.y + HOME_UP * v.z;
        let axis = at_home(dvec3(a, b, 1.1)).normalize();
        let x = axis.cross(at_home(dvec3(c, d, 0.0))).normalize();
        Octave { seed, x_per_m: x / wavelength_m, y_per_m: axis.cross(x) / wavelength_m }
    }

    #[inline]
    pub fn at(&self, at_ecef_m: DVec3) -> f64 {
        // The offset makes truncation round down.
        let (x, y) = (self.x_per_m.dot(at_ecef_m) + 1e6, self.y_per_m.dot(at_ecef_m) + 1e6);
        let (column, row) = (x as i64, y as i64);
        let (x, y) = (x - column as f64, y - row as f64);
        let corner = |right: i64, up: i64, x: f64, y: f64| {
            let bits = hash(self.seed, (column + right) as u64, (row + up) as u64);
            f64::from((bits >> 56) as i8) * x + f64::from((bits >> 48) as i8) * y
        };
        let (across, up) = (x * x * (3.0 - 2.0 * x), y * y * (3.0 - 2.0 * y));
        let (a, b) = (corner(0, 0, x, y), corner(1, 0, x - 1.0, y));
        let (c, d) = (corner(0, 1, x, y - 1.0), corner(1, 1, x - 1.0, y - 1.0));
        let (low, high) = (a + (b - a) * across, c + (d - c) * across);
        (low + (high - low) * up) * (1.0 / 128.0)
    }
}
