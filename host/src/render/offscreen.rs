//! Frames with no window: screenshots, and timings.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use hardpoint_engine::Engine;
use serde::Serialize;
use wgpu::{TextureFormat, TextureUsages};

use super::{Exposure, Gpu, Renderer, Views};

const LONGEST_SIDE_PX: u32 = 8192;

/// Red, green and blue, from the top row down.
pub struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// As a PNG file.
    pub fn save(&self, path: &Path) -> Result<()> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(self.pixels.as_flattened())?;
        std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
    }
}

/// How long frames took, each from its start until the device had finished it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct FrameTimes {
    /// It compiles the shaders and waits for the terrain, and is left out of the other figures.
    pub first_ms: f64,
    pub frames_per_s: f64,
    pub median_ms: f64,
    pub longest_ms: f64,
}

impl Renderer {
    /// For screenshots where there is no window. It smooths edges even with no GPU.
    pub fn offscreen() -> Result<Self> {
        Ok(Renderer::with_samples(&Gpu::offscreen()?, TextureFormat::Rgba8Unorm, 4))
    }

    fn canvas(&self, size: [u32; 2]) -> Result<wgpu::TextureView> {
        let most = LONGEST_SIDE_PX.min(self.gpu.device.limits().max_texture_dimension_2d);
        let [width, height] = size;
        let fits = size.iter().all(|side| (1..=most).contains(side));
        ensure!(fits, "a picture is from 1 to {most} pixels each way, and not {width}x{height}");
        self.gpu.checked(|| Ok(self.gpu.texture(size, self.format, 1, TextureUsages::COPY_SRC)))
    }

    /// The world as it is now, with all its terrain.
    pub fn picture(
        &mut self,
        engine: &mut Engine,
        views: &mut Views,
        size: [u32; 2],
    ) -> Result<Picture> {
        let canvas = self.canvas(size)?;
        self.draw_whole(engine, views, &canvas, Exposure::Still)?;
        let row_bytes = (4 * size[0]).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row_bytes) * u64::from(size[1]),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let (texture, into) =
            (canvas.texture(), wgpu::TexelCopyBufferInfo { buffer: &buffer, layout });
        encoder.copy_texture_to_buffer(texture.as_image_copy(), into, texture.size());
        self.gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.gpu.wait()?;

        let bytes = buffer.get_mapped_range(..)?;
        let order = if self.format == TextureFormat::Bgra8Unorm { [2, 1, 0] } else { [0, 1, 2] };
        let texels =
            bytes.chunks(row_bytes as usize).flat_map(|row| row.chunks(4).take(size[0] as usize));
        Ok(Picture { size, pixels: texels.map(|texel| order.map(|part| texel[part])).collect() })
    }

    /// Draws frames as a window would, and calls `advance` after each until it says false.
    pub fn time_frames(
        engine: &mut Engine,
        views: &mut Views,
        size: [u32; 2],
        mut advance: impl FnMut(&mut Engine) -> Result<bool>,
    ) -> Result<FrameTimes> {
        let mut renderer = Renderer::new(&Gpu::offscreen()?, TextureFormat::Bgra8Unorm);
        let canvas = renderer.canvas(size)?;
        let mut times_ms = Vec::new();
        while times_ms.is_empty() || advance(engine)? || times_ms.len() < 2 {
            let began = Instant::now();
            renderer.draw(engine, views, &canvas, 1.0)?;
            renderer.gpu.wait()?;
            times_ms.push(began.elapsed().as_secs_f64() * 1e3);
        }
        let first_ms = times_ms.swap_remove(0);
        times_ms.sort_by(f64::total_cmp);
        Ok(FrameTimes {
            first_ms,
            frames_per_s: 1e3 * times_ms.len() as f64 / times_ms.iter().sum::<f64>(),
            median_ms: times_ms[times_ms.len() / 2],
            longest_ms: times_ms[times_ms.len() - 1],
        })
    }
}
