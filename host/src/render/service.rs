//! The GPU service: what drivers' handles stand for, and their passes.

mod pipeline;
#[allow(unsafe_code, reason = "this is the host's side of the ABI")]
mod table;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use hardpoint_plugin_api::abi::gpu::Draw;
use pipeline::Pipelines;
pub use table::draw;
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureFormat, TextureUsages, TextureView};

use super::Gpu;

const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const TEXTURE: TextureFormat = TextureFormat::Rgba8Unorm;

/// The serial of the driver that made a handle, or [`HOST`].
type Owner = u64;
const HOST: Owner = 0;

thread_local! {
    static SERVICE: RefCell<Option<Service>> = const { RefCell::new(None) };
    /// Outlives any one device, so that a handle from a lost one is stale and not mistaken.
    static LAST_HANDLE: Cell<u64> = const { Cell::new(0) };
}

/// Works on this thread's service, if it has one.
pub fn with<T>(work: impl FnOnce(&mut Service) -> T) -> Option<T> {
    SERVICE.with_borrow_mut(|service| service.as_mut().map(work))
}

/// While it lives, this thread has a service.
pub struct Opened(());

impl Opened {
    pub fn new(gpu: &Gpu, format: TextureFormat, samples: u32) -> Self {
        table::export();
        SERVICE.set(Some(Service {
            gpu: gpu.clone(),
            pipelines: Pipelines::new(gpu, format, samples),
            resources: HashMap::new(),
            bindings: HashMap::new(),
            frame: None,
            viewport: None,
        }));
        Opened(())
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        SERVICE.take();
    }
}

/// A buffer of the host's, which drivers may draw from.
pub struct Shared(pub u64);

impl Shared {
    pub fn new(contents: &[u8], usage: BufferUsages) -> Self {
        let made = with(|service| {
            let descriptor = wgpu::util::BufferInitDescriptor { label: None, contents, usage };
            let buffer = service.gpu.device.create_buffer_init(&descriptor);
            service.insert(HOST, Resource::Buffer(buffer))
        });
        Shared(made.unwrap_or(0))
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        with(|service| service.resources.remove(&self.0));
    }
}

enum Resource {
    Buffer(wgpu::Buffer),
    Texture { colour: TextureView, depth: Option<TextureView> },
    Pipeline(wgpu::RenderPipeline),
}

/// What a pass draws to.
#[derive(Clone)]
struct Attachments {
    colour: TextureView,
    resolve: Option<TextureView>,
    depth: TextureView,
    clear: bool,
}

pub struct Service {
    gpu: Gpu,
    pipelines: Pipelines,
    resources: HashMap<u64, (Owner, Resource)>,
    /// By the handles of their uniforms and texture.
    bindings: HashMap<[u64; 2], wgpu::BindGroup>,
    frame: Option<Attachments>,
    /// Left, top, width and height, while a driver may draw there.
    viewport: Option<[u32; 4]>,
}

fn size_of_view(view: &TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}

impl Service {
    /// Viewports now lie in this texture.
    pub fn begin_frame(&mut self, target: &TextureView) {
        let (size, samples) = (size_of_view(target), self.pipelines.samples);
        let kept = self.frame.take().filter(|frame| size_of_view(&frame.depth) == size);
        let texture = |format| self.gpu.texture(size, format, samples, TextureUsages::empty());
        let (colour, depth) = kept.map(|frame| (frame.colour, frame.depth)).unzip();
        let depth = depth.unwrap_or_else(|| texture(DEPTH));
        let (colour, resolve) = match samples {
            1 => (target.clone(), None),
            _ => (colour.unwrap_or_else(|| texture(self.pipelines.format)), Some(target.clone())),
        };
        self.frame = Some(Attachments { colour, resolve, depth, clear: true });
    }

    /// Frees what every driver but this one left behind.
    pub fn keep_only(&mut self, driver: Owner) {
        self.resources.retain(|_, (owner, _)| *owner == HOST || *owner == driver);
        self.bindings.clear();
    }

    fn insert(&mut self, owner: Owner, resource: Resource) -> u64 {
        let handle = LAST_HANDLE.get() + 1;
        LAST_HANDLE.set(handle);
        self.resources.insert(handle, (owner, resource));
        handle
    }

    fn destroy(&mut self, handle: u64) {
        if self.resources.get(&handle).is_some_and(|(owner, _)| *owner != HOST) {
            self.resources.remove(&handle);
            self.bindings.retain(|handles, _| !handles.contains(&handle));
        }
    }

    fn buffer(&self, handle: u64) -> Result<&wgpu::Buffer> {
        match self.resources.get(&handle) {
            Some((_, Resource::Buffer(buffer))) => Ok(buffer),
            _ => bail!("handle {handle} is not a buffer"),
        }
    }

    fn texture(&self, handle: u64) -> Result<&TextureView> {
        match self.resources.get(&handle) {
            Some((_, Resource::Texture { colour, .. })) => Ok(colour),
            _ => bail!("handle {handle} is not a texture"),
        }
    }

    fn new_buffer(&self, size: u64) -> Resource {
        use BufferUsages as Usage;
        Resource::Buffer(self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage: Usage::VERTEX | Usage::INDEX | Usage::UNIFORM | Usage::COPY_DST,
            mapped_at_creation: false,
        }))
    }

    fn write_buffer(&mut self, handle: u64, content: &[u8]) -> Result<()> {
        let (room, size) = (self.buffer(handle)?.size(), content.len() as u64);
        let owner = self.resources[&handle].0;
        ensure!(owner != HOST, "buffer {handle} is the host's");
        if size > room {
            self.resources.insert(handle, (owner, self.new_buffer(size.next_power_of_two())));
            self.bindings.retain(|handles, _| !handles.contains(&handle));
        }
        self.gpu.queue.write_buffer(self.buffer(handle)?, 0, content);
        Ok(())
    }

    fn new_texture(&self, size: [u32; 2]) -> Resource {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        Resource::Texture { colour: self.gpu.texture(size, TEXTURE, 1, usage), depth: None }
    }

    fn write_texture(&self, handle: u64, content: &[u8]) -> Result<()> {
        let texture = self.texture(handle)?.texture();
        let bytes_per_row = Some(4 * texture.width());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        self.gpu.queue.write_texture(texture.as_image_copy(), content, layout, texture.size());
        Ok(())
    }

    /// And the part of them to draw in.
    fn attachments(&mut self, target: u64) -> Result<(Attachments, [u32; 4])> {
        if target == 0 {
            let (frame, viewport) = Option::zip(self.frame.as_mut(), self.viewport)
                .context("a pass can reach the viewport only from `draw`")?;
            let clear = std::mem::take(&mut frame.clear);
            return Ok((Attachments { clear, ..frame.clone() }, viewport));
        }
        let Some((_, Resource::Texture { colour, depth })) = self.resources.get_mut(&target) else {
            bail!("handle {target} is not a texture");
        };
        let size = size_of_view(colour);
        let make = || self.gpu.texture(size, DEPTH, 1, TextureUsages::empty());
        let (colour, depth) = (colour.clone(), depth.get_or_insert_with(make).clone());
        Ok((Attachments { colour, resolve: None, depth, clear: true }, [0, 0, size[0], size[1]]))
    }

    fn submit_pass(&mut self, target: u64, draws: &[Draw]) -> Result<()> {
        let (to, [left, top, width, height]) = self.attachments(target)?;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let load =
            if to.clear { wgpu::LoadOp::Clear(wgpu::Color::BLACK) } else { wgpu::LoadOp::Load };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &to.colour,
                depth_slice: None,
                resolve_target: to.resolve.as_ref(),
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &to.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_viewport(left as f32, top as f32, width as f32, height as f32, 0.0, 1.0);
        pass.set_scissor_rect(left, top, width, height);
        let mut last = Draw::default();
        for draw in draws.iter().filter(|draw| draw.count > 0) {
            self.record(&mut pass, draw, &last)?;
            last = *draw;
        }
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    /// Sets only what differs from the `last` draw: with no GPU, each change is dear.
    fn record(&mut self, pass: &mut wgpu::RenderPass, draw: &Draw, last: &Draw) -> Result<()> {
        let Some((_, Resource::Pipeline(pipeline))) = self.resources.get(&draw.pipeline) else {
            bail!("handle {} is not a pipeline", draw.pipeline);
        };
        pass.set_pipeline(pipeline);
        let bound = [draw.uniforms, draw.texture];
        if !self.bindings.contains_key(&bound) {
            let uniforms = (draw.uniforms != 0).then(|| self.buffer(draw.uniforms)).transpose()?;
            let texture = (draw.texture != 0).then(|| self.texture(draw.texture)).transpose()?;
            self.bindings.insert(bound, self.pipelines.bind(uniforms, texture));
        }
        pass.set_bind_group(0, &self.bindings[&bound], &[]);
        for (slot, now, was) in
            [(0, draw.vertices, last.vertices), (1, draw.instances, last.instances)]
        {
            if now != 0 && now != was {
                pass.set_vertex_buffer(slot, self.buffer(now)?.slice(..));
            }
        }
        let range = |first: u32, count| first..first.saturating_add(count);
        let instances = range(draw.first_instance, draw.instance_count);
        if draw.indices == 0 {
            pass.draw(range(draw.first, draw.count), instances);
            return Ok(());
        }
        if draw.indices != last.indices {
            pass.set_index_buffer(self.buffer(draw.indices)?.slice(..), wgpu::IndexFormat::Uint32);
        }
        pass.draw_indexed(range(draw.first, draw.count), 0, instances);
        Ok(())
    }
}
