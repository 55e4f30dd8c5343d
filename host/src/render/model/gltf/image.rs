//! A texture's image, shrunk to what is needed to colour whole triangles.

use std::io::Cursor;

use anyhow::{Result, ensure};
use glam::{UVec2, Vec2, Vec4};

pub const NOT_PNG: &str = "it is not a PNG image; export the textures as PNG";
const LONGEST_SIDE: u32 = 8192;
const LONGEST_KEPT_SIDE: u32 = 1024;

pub struct Image {
    size: UVec2,
    /// Red, green, blue and alpha, from the top row down.
    texels: Vec<[u8; 4]>,
}

impl Image {
    /// Its texels are taken from those that are `left` to the model.
    pub fn decode(bytes: &[u8], left: &mut u64) -> Result<Self> {
        ensure!(bytes.starts_with(b"\x89PNG"), NOT_PNG);
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let whole = UVec2::from(reader.info().size());
        ensure!(whole.max_element() <= LONGEST_SIDE, "it is over {LONGEST_SIDE} pixels across");
        let count = u64::from(whole.element_product());
        ensure!(count <= *left, "the model's textures are too many and too large");
        *left -= count;

        let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut samples)?;
        let step = whole.max_element().div_ceil(LONGEST_KEPT_SIDE);
        let rows = samples[..frame.buffer_size()].chunks(frame.line_size).step_by(step as usize);
        let kept =
            rows.flat_map(|row| row.chunks(frame.color_type.samples()).step_by(step as usize));
        let texel = |samples: &[u8]| match *samples {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [red, green, blue] => [red, green, blue, 255],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [samples[0], samples[0], samples[0], 255],
        };
        let size = UVec2::new(frame.width, frame.height).map(|side| side.div_ceil(step));
        Ok(Image { size, texels: kept.map(texel).collect() })
    }

    /// In sRGB from 0 to 1, at a place from 0 at its top left to 1.
    pub fn at(&self, place: Vec2) -> Vec4 {
        let texel = (place * self.size.as_vec2()).as_uvec2().min(self.size - 1);
        Vec4::from(self.texels[(texel.y * self.size.x + texel.x) as usize].map(f32::from)) / 255.0
    }
}
