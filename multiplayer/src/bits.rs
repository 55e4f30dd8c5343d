//! Numbers packed to the bit.

use glam::DVec3;

/// How a vector is quantised. Its three parts share a width, which is written first.
#[derive(Clone, Copy)]
pub struct Scale {
    pub step: f64,
    /// Of each part, with its sign.
    pub most_bits: u32,
}

impl Scale {
    fn width_bits(self) -> u32 {
        self.most_bits.ilog2() + 1
    }
}

#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
    used_bits: usize,
}

impl Writer {
    pub fn put(&mut self, number: u32, bits: u32) {
        for bit in 0..bits {
            if self.used_bits.is_multiple_of(8) {
                self.bytes.push(0);
            }
            self.bytes[self.used_bits / 8] |= ((number >> bit) as u8 & 1) << (self.used_bits % 8);
            self.used_bits += 1;
        }
    }

    /// From 0 to 1.
    pub fn fraction(&mut self, number: f64, bits: u32) {
        self.put((number.clamp(0.0, 1.0) * f64::from((1 << bits) - 1)).round() as u32, bits);
    }

    /// From -1 to 1, with 0 exact.
    pub fn signed(&mut self, number: f64, bits: u32) {
        let half = f64::from((1 << (bits - 1)) - 1);
        self.put(((number.clamp(-1.0, 1.0) + 1.0) * half).round() as u32, bits);
    }

    pub fn vector(&mut self, vector: DVec3, scale: Scale) {
        let most = f64::from((1 << (scale.most_bits - 1)) - 1);
        let steps =
            vector.to_array().map(|part| (part / scale.step).round().clamp(-most, most) as i32);
        let zigzag = steps.map(|part| ((part << 1) ^ (part >> 31)) as u32);
        let width = u32::BITS - (zigzag[0] | zigzag[1] | zigzag[2]).leading_zeros();
        self.put(width, scale.width_bits());
        zigzag.into_iter().for_each(|part| self.put(part, width));
    }
}

pub struct Reader<'a> {
    bytes: &'a [u8],
    used_bits: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Reader { bytes, used_bits: 0 }
    }

    /// Whether it has come to the last byte.
    pub fn is_done(&self) -> bool {
        self.used_bits.div_ceil(8) == self.bytes.len()
    }

    pub fn take(&mut self, bits: u32) -> Option<u32> {
        (0..bits).try_fold(0, |number, bit| {
            let set = (self.bytes.get(self.used_bits / 8)? >> (self.used_bits % 8)) & 1;
            self.used_bits += 1;
            Some(number | u32::from(set) << bit)
        })
    }

    pub fn fraction(&mut self, bits: u32) -> Option<f64> {
        Some(f64::from(self.take(bits)?) / f64::from((1 << bits) - 1))
    }

    pub fn signed(&mut self, bits: u32) -> Option<f64> {
        Some((f64::from(self.take(bits)?) / f64::from((1 << (bits - 1)) - 1) - 1.0).min(1.0))
    }

    pub fn vector(&mut self, scale: Scale) -> Option<DVec3> {
        let width = self.take(scale.width_bits()).filter(|&width| width <= scale.most_bits)?;
        let mut part = || {
            let zigzag = self.take(width)?;
            Some(f64::from((zigzag >> 1) as i32 ^ -((zigzag & 1) as i32)) * scale.step)
        };
        Some(DVec3::new(part()?, part()?, part()?))
    }
}
