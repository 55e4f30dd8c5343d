//! The window's share of the GPU. All of it can be dropped and made again while the flight waits.

use std::sync::Arc;

use anyhow::{Context, Result};
use wgpu::{CurrentSurfaceTexture, PresentMode, SurfaceTexture, TextureFormat, TextureView};
use winit::window::Window;

use super::clipboard::Clipboard;
use crate::render::{Gpu, Renderer};

pub struct Screen {
    pub egui: egui_winit::State,
    clipboard: Clipboard,
    menus: egui_wgpu::Renderer,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// The surface must be configured before its next use.
    stale: bool,
    surface_lost: bool,
    pub gpu: Gpu,
}

impl Screen {
    pub fn open(window: &Arc<Window>) -> Result<Self> {
        let display = Box::new(window.clone());
        let open = |backends| {
            let mut wanted = wgpu::InstanceDescriptor::new_with_display_handle(display.clone());
            (wanted.backends, wanted.flags) = (backends, wgpu::InstanceFlags::empty());
            let instance = wgpu::Instance::new(wanted.with_env());
            let surface = instance.create_surface(window.clone()).context(
                "cannot draw in the window; install a Vulkan or OpenGL driver, such as Mesa's",
            )?;
            anyhow::Ok((Gpu::open(&instance, Some(&surface))?, surface))
        };
        // OpenGL is slow to look for, so it comes second.
        let (gpu, surface) =
            open(wgpu::Backends::PRIMARY).or_else(|_| open(wgpu::Backends::SECONDARY))?;
        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .context("the graphics adapter cannot draw in this window")?;
        let offered = surface.get_capabilities(&gpu.adapter);
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
        config.format =
            plain.into_iter().find(|it| offered.formats.contains(it)).unwrap_or(config.format);
        if offered.alpha_modes.contains(&wgpu::CompositeAlphaMode::Opaque) {
            config.alpha_mode = wgpu::CompositeAlphaMode::Opaque;
        }

        // A fresh context sends its fonts again, which a fresh device needs.
        let context = egui::Context::default();
        crate::ui::theme::apply(&context);
        let largest = Some(gpu.device.limits().max_texture_dimension_2d as usize);
        let mut egui =
            egui_winit::State::new(context, egui::ViewportId::ROOT, window, None, None, largest);
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let menus = egui_wgpu::Renderer::new(&gpu.device, config.format, options);
        let clipboard = Clipboard::new(&mut egui);
        Ok(Screen {
            egui,
            clipboard,
            menus,
            surface,
            config,
            stale: true,
            surface_lost: false,
            gpu,
        })
    }

    pub fn renderer(&self) -> Renderer {
        Renderer::new(&self.gpu, self.config.format)
    }

    pub fn is_lost(&self) -> bool {
        self.surface_lost || self.gpu.is_lost()
    }

    /// In pixels.
    fn size(&self) -> [u32; 2] {
        [self.config.width, self.config.height]
    }

    /// The texture to draw this frame in, if there is one to be had now.
    pub fn begin(&mut self, window: &Window, vsync: bool) -> Option<SurfaceTexture> {
        let largest = self.gpu.device.limits().max_texture_dimension_2d;
        let size = <[u32; 2]>::from(window.inner_size()).map(|side| side.min(largest));
        if size.contains(&0) {
            return None;
        }
        let mode = if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
        if self.stale || size != self.size() || mode != self.config.present_mode {
            [self.config.width, self.config.height] = size;
            self.config.present_mode = mode;
            self.surface.configure(&self.gpu.device, &self.config);
            self.stale = false;
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => return Some(texture),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.stale = true;
                return Some(texture);
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => {
                self.stale = true
            }
            CurrentSurfaceTexture::Lost => self.surface_lost = true,
        }
        None
    }

    /// Lays out the menus, and gives the pixels that they cover at the left, top, right and bottom.
    pub fn lay_out(
        &mut self,
        window: &Window,
        mut add: impl FnMut(&mut egui::Ui),
    ) -> (egui::FullOutput, [u32; 4]) {
        let context = self.egui.egui_ctx().clone();
        // The menus are laid out for 1280 by 720 points, and grow or shrink with the window.
        let [width, height] = self.size().map(|side| side as f32 / window.scale_factor() as f32);
        let zoom = (width / 1280.0).max(height / 960.0).min(height / 720.0).clamp(0.6, 4.0);
        context.set_zoom_factor((zoom * 10.0).round() / 10.0);
        let mut covered = [0.0; 4];
        let mut input = self.egui.take_egui_input(window);
        self.clipboard.paste(&mut input);
        let mut output = context.run_ui(input, |ui| {
            let whole = ui.available_rect_before_wrap();
            add(ui);
            let free = ui.available_rect_before_wrap();
            let (near, far) = (free.min - whole.min, whole.max - free.max);
            covered = [near.x, near.y, far.x, far.y];
        });
        self.clipboard.copy(&mut output.platform_output);
        self.egui.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        let covered_px = covered.map(|points| (points * output.pixels_per_point) as u32);
        (output, covered_px)
    }

    /// Draws the menus over the scene, in a submission of their own, so that they outlive a
    /// graphics driver that is broken.
    pub fn draw_menus(&mut self, mut output: egui::FullOutput, target: &TextureView) {
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.menus.update_texture(device, queue, id, change));
        }
        let pixels_per_point = output.pixels_per_point;
        let shapes = self.egui.egui_ctx().tessellate(output.shapes, pixels_per_point);
        if !shapes.is_empty() && !self.gpu.is_lost() {
            let screen =
                egui_wgpu::ScreenDescriptor { size_in_pixels: self.size(), pixels_per_point };
            let mut encoder = device.create_command_encoder(&Default::default());
            let uploads = self.menus.update_buffers(device, queue, &mut encoder, &shapes, &screen);
            let attachment = wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            };
            let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(attachment)],
                ..Default::default()
            });
            self.menus.render(&mut pass.forget_lifetime(), &shapes, &screen);
            queue.submit(uploads.into_iter().chain([encoder.finish()]));
        }
        output.textures_delta.free.drain().for_each(|id| self.menus.free_texture(&id));
    }
}
