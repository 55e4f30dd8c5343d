//! Randomness with no state: a number depends only on its keys, never on what was drawn before.

/// A stream of numbers for one set of keys, such as seed, object and tick.
#[derive(Clone, Copy, Debug)]
pub struct Draws(u64);

impl Draws {
    /// The stream for these keys.
    #[inline]
    pub fn keyed(keys: [u64; 3]) -> Self {
        Draws(keys.into_iter().fold(0, |mixed, key| Draws(mixed ^ key).bits()))
    }

    /// SplitMix64 (Steele, Lea and Flood, 2014).
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// From 0 to 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// With mean 0 and variance 1. It is uniform: a filter that sums many makes it normal.
    #[inline]
    pub fn noise(&mut self) -> f64 {
        (self.fraction() - 0.5) * 12f64.sqrt()
    }
}
