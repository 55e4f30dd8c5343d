//! Opening the graphics device.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};

/// No frame takes this long, even with no GPU: a shader is in an endless loop.
const PATIENCE: Duration = Duration::from_secs(20);

/// A device, for a window or for none.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    lost: Arc<AtomicBool>,
}

impl Gpu {
    /// The fastest one that can draw to the surface, if there is one.
    pub fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&wanted)).context(
            "no graphics device was found; install a Vulkan or OpenGL driver \
             (Mesa's mesa-vulkan-drivers works with no GPU)",
        )?;
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .with_context(|| format!("cannot open {}", adapter.get_info().name))?;
        let lost = Arc::new(AtomicBool::new(false));
        let flag = lost.clone();
        device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        // The standard handler panics, which would end the flight.
        device.on_uncaptured_error(Arc::new(|error| eprintln!("graphics: {error}")));
        Ok(Gpu { adapter, device, queue, lost })
    }

    /// For pictures with no display. OpenGL is slow to look for, so it comes second.
    pub fn offscreen() -> Result<Self> {
        let open = |backends| {
            let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
            (descriptor.backends, descriptor.flags) = (backends, wgpu::InstanceFlags::empty());
            Gpu::open(&wgpu::Instance::new(descriptor.with_env()), None)
        };
        open(wgpu::Backends::PRIMARY).or_else(|_| open(wgpu::Backends::SECONDARY))
    }

    /// It will draw nothing more. Open another.
    pub fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    /// It is the processor, pretending.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Until all that was submitted is done.
    pub fn wait(&self) -> Result<()> {
        let wait = wgpu::PollType::Wait { submission_index: None, timeout: Some(PATIENCE) };
        self.device.poll(wait).map(drop).context("the graphics device did not finish")
    }

    /// Runs `work`, and gives the device's first complaint about it.
    pub(super) fn checked<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Internal, OutOfMemory, Validation].map(|f| self.device.push_error_scope(f));
        let result = work();
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        let Some(error) = errors.first() else { return result };
        let wgpu::Error::Validation { source, .. } = error else { anyhow::bail!("{error}") };
        // The first cause only names wgpu's own function.
        let causes = anyhow::Chain::new(&**source).skip(1).map(|cause| cause.to_string());
        anyhow::bail!("{}", Vec::from_iter(causes).join("\n").trim())
    }

    pub(super) fn texture(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        sample_count: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }
}
