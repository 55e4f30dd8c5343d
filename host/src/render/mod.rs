//! From the world to pictures. The host decides what is seen, and a graphics driver how it looks.

mod anaglyph;
mod camera;
mod cast;
mod focus;
mod gpu;
mod land;
mod layout;
mod mesh;
mod model;
mod offscreen;
mod scene;
mod service;
mod sky;
mod square;
mod stage;
mod views;

use std::time::{Duration, Instant};

use anaglyph::Anaglyph;
use anyhow::{Context, Result};
pub use camera::{Camera, Subject};
pub use gpu::Gpu;
use hardpoint_engine::Engine;
use hardpoint_plugin_api::abi::graphics::LAYER_TERRAIN;
pub use layout::Pane;
pub(crate) use model::model_summary;
pub use offscreen::{FrameTimes, Picture};
use stage::{Frame, Stage};
pub use views::{HeadPose, Quality, Stereo, ViewOptions, Views};

/// How long a frame waits for terrain after the camera has jumped.
const TERRAIN_PATIENCE: Duration = Duration::from_millis(30);

/// Of the last frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    pub triangles: usize,
    pub tiles: usize,
    pub tiles_waiting: usize,
}

/// How the main view of the last frame saw the player.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub camera: Camera,
    /// Left, top, width and height.
    pub viewport_px: [u32; 4],
    pub subject: Subject,
}

/// Draws frames on one device. A thread has one at a time.
pub struct Renderer {
    /// Pixels at the left, top, right and bottom that menus cover. The views share the rest.
    pub covered_px: [u32; 4],
    gpu: Gpu,
    format: wgpu::TextureFormat,
    stage: Option<Stage>,
    anaglyph: Option<Anaglyph>,
    /// The serial of the driver that drew last.
    driver: u64,
    last: Tally,
    /// Last, so that the meshes go first.
    _service: service::Opened,
}

#[derive(Clone, Copy)]
enum Exposure {
    Live {
        between: f64,
    },
    /// It has time for all its terrain and detail, and no menu covers it.
    Still,
}

#[derive(Default)]
struct Tally {
    statistics: Statistics,
    shot: Option<Shot>,
    /// The driver faulted, and the frame has gaps.
    spoilt: bool,
}

impl Renderer {
    /// The format is one of four bytes that is not sRGB.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Renderer::with_samples(gpu, format, if gpu.is_software() { 1 } else { 4 })
    }

    fn with_samples(gpu: &Gpu, format: wgpu::TextureFormat, samples: u32) -> Self {
        Renderer {
            covered_px: [0; 4],
            gpu: gpu.clone(),
            format,
            stage: None,
            anaglyph: None,
            driver: 0,
            last: Tally::default(),
            _service: service::Opened::new(gpu, format, samples),
        }
    }

    pub fn statistics(&self) -> Statistics {
        self.last.statistics
    }

    /// None before the first frame, and in a layout with no main view.
    pub fn shot(&self) -> Option<Shot> {
        self.last.shot
    }

    /// Covers the target with the world as it is `between` the last tick but one and the last.
    pub fn draw(
        &mut self,
        engine: &mut Engine,
        views: &mut Views,
        target: &wgpu::TextureView,
        between: f64,
    ) -> Result<()> {
        self.draw_whole(engine, views, target, Exposure::Live { between })
    }

    fn draw_whole(
        &mut self,
        engine: &mut Engine,
        views: &Views,
        target: &wgpu::TextureView,
        exposure: Exposure,
    ) -> Result<()> {
        // The engine sets aside a driver that faults, so this ends.
        loop {
            self.update_driver(engine)?;
            self.draw_frame(engine, views, target, exposure)?;
            if !self.last.spoilt || self.gpu.is_lost() {
                return Ok(());
            }
        }
    }

    /// Starts or swaps the graphics driver as the engine wants. Each frame does this first.
    pub fn update_driver(&mut self, engine: &mut Engine) -> Result<()> {
        if self.driver == 0 && engine.graphics().is_some() {
            // It holds handles of another device.
            engine.stop_graphics();
        }
        engine.update_graphics()?;
        let driver = engine
            .graphics()
            .context("no graphics driver would start; `hardpoint plugins` lists them")?;
        if std::mem::replace(&mut self.driver, driver.serial) != driver.serial {
            service::with(|service| service.keep_only(driver.serial));
        }
        Ok(())
    }

    fn draw_frame(
        &mut self,
        engine: &mut Engine,
        views: &Views,
        target: &wgpu::TextureView,
        exposure: Exposure,
    ) -> Result<()> {
        let (between, still) = match exposure {
            Exposure::Live { between } => (between, false),
            Exposure::Still => (1.0, true),
        };
        let stage = self.stage.get_or_insert_with(|| Stage::new(engine));
        let frame = Frame {
            views,
            between,
            subject: stage.begin_frame(engine, views, between),
            detailed: match views.options.quality {
                Quality::Auto => still || !self.gpu.is_software(),
                quality => quality == Quality::High,
            },
            deadline: (!still).then(|| Instant::now() + TERRAIN_PATIENCE),
        };
        self.last = Tally::default();
        let mut draw =
            |target, eyes: &[_]| draw_eyes(stage, engine, &frame, target, eyes, &mut self.last);

        let [x, y, right, bottom] = if still { [0; 4] } else { self.covered_px };
        let width = target.texture().width().saturating_sub(x + right);
        let height = target.texture().height().saturating_sub(y + bottom);
        let (whole, half) = ([x, y, width, height], width / 2);
        let (left, right) = ([x, y, half, height], [x + half, y, width - half, height]);
        match views.stereo {
            Stereo::Off => draw(target, &[(whole, 0.0)]),
            Stereo::SideBySide => draw(target, &[(left, -0.5), (right, 0.5)]),
            Stereo::CrossEyed => draw(target, &[(left, 0.5), (right, -0.5)]),
            Stereo::Anaglyph => {
                self.anaglyph.take_if(|anaglyph| !anaglyph.fits(target));
                let anaglyph =
                    self.anaglyph.get_or_insert_with(|| Anaglyph::new(&self.gpu, target));
                draw(&anaglyph.eyes[0], &[(whole, -0.5)])?;
                draw(&anaglyph.eyes[1], &[(whole, 0.5)])?;
                anaglyph.merge(&self.gpu, target);
                Ok(())
            }
        }
    }
}

/// Each eye has a rectangle, and lies that share of the eyes' separation to the right.
fn draw_eyes(
    stage: &mut Stage,
    engine: &mut Engine,
    frame: &Frame,
    target: &wgpu::TextureView,
    eyes: &[([u32; 4], f64)],
    tally: &mut Tally,
) -> Result<()> {
    service::with(|service| service.begin_frame(target));
    for &(area_px, side) in eyes {
        for pane in frame.views.panes() {
            let Some(viewport_px) = pane.pixels(area_px) else { continue };
            let size_px = glam::dvec2(viewport_px[2].into(), viewport_px[3].into());
            let (mut scene, camera) = stage.compose(engine, frame, &pane.view, size_px, side)?;
            if viewport_px != area_px {
                stage::add_border(&mut scene.canvas, size_px);
            }
            if pane.view == layout::MAIN {
                tally.shot = Some(Shot { camera, viewport_px, subject: frame.subject });
            }
            for instance in &scene.instances {
                tally.statistics.triangles += instance.index_count as usize / 3;
                tally.statistics.tiles += usize::from(instance.layer == LAYER_TERRAIN);
            }
            tally.spoilt |= !service::draw(engine, &scene.lend(), viewport_px)?;
        }
    }
    tally.statistics.tiles_waiting = stage.land.waiting();
    Ok(())
}
