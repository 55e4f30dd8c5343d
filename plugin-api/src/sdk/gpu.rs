//! The host's GPU service, for graphics drivers. Each handle is freed when it is dropped.

use bytemuck::Pod;

use super::Result;
use super::import::Import;
pub use crate::abi::gpu::{
    BLEND_NONE, BLEND_OVER, BLEND_SHADE, Draw, PIPELINE_CULL_BACK, PIPELINE_TEST_DEPTH,
    PIPELINE_TO_TEXTURE, PIPELINE_WRITE_DEPTH,
};
use crate::abi::gpu::{
    FORMAT_F32, FORMAT_SNORM8X4, FORMAT_UNORM8X4, GPU, GpuService, PipelineSpec,
};
use crate::abi::{Bytes, OK};

// SAFETY: this is the table that the host exports under that name.
static SERVICE: Import<GpuService> = unsafe { Import::new(GPU) };

fn service() -> Result<&'static GpuService> {
    Ok(SERVICE.table().ok_or("the host offers no GPU")?)
}

fn check(succeeded: bool) -> Result<()> {
    if succeeded {
        return Ok(());
    }
    // SAFETY: the text is copied before the next call to the service.
    Err(unsafe { (service()?.last_error)().as_text() }.into_owned().into())
}

struct Owned(u64);

impl Owned {
    fn new(create: impl FnOnce(&GpuService) -> u64) -> Result<Self> {
        let handle = create(service()?);
        check(handle != 0).map(|()| Owned(handle))
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        if let Some(gpu) = SERVICE.table() {
            // SAFETY: the host checks the handle.
            unsafe { (gpu.destroy)(self.0) }
        }
    }
}

/// Vertices, indices or uniforms.
pub struct Buffer(Owned);

impl Buffer {
    /// An empty one.
    pub fn new() -> Result<Self> {
        // SAFETY: it takes no pointer.
        Owned::new(|gpu| unsafe { (gpu.create_buffer)() }).map(Buffer)
    }

    /// Replaces what it holds, for later passes.
    pub fn write<T: Pod>(&self, content: &[T]) -> Result<()> {
        let content = Bytes::lend(bytemuck::cast_slice::<T, u8>(content));
        // SAFETY: the content outlives the call.
        check(unsafe { (service()?.write_buffer)(self.handle(), content) } == OK)
    }

    /// For a [`Draw`].
    pub fn handle(&self) -> u64 {
        self.0.0
    }
}

/// Red, green, blue and alpha bytes, to sample or to draw to.
pub struct Texture(Owned);

impl Texture {
    /// A black one.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        // SAFETY: it takes no pointer.
        Owned::new(|gpu| unsafe { (gpu.create_texture)(width, height) }).map(Texture)
    }

    /// Replaces all of it, from the top row down.
    pub fn write(&self, texels: &[[u8; 4]]) -> Result<()> {
        let content = Bytes::lend(texels.as_flattened());
        // SAFETY: the content outlives the call.
        check(unsafe { (service()?.write_texture)(self.handle(), content) } == OK)
    }

    /// For a [`Draw`].
    pub fn handle(&self) -> u64 {
        self.0.0
    }
}

/// One field of a vertex or an instance.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum Format {
    /// `f32`.
    F32 = FORMAT_F32,
    /// `vec2f`.
    F32x2,
    /// `vec3f`.
    F32x3,
    /// `vec4f`.
    F32x4,
    /// Four `u8`s, as a `vec4f` from 0 to 1.
    Unorm8x4 = FORMAT_UNORM8X4,
    /// Four `i8`s, as a `vec4f` from -1 to 1.
    Snorm8x4 = FORMAT_SNORM8X4,
}

/// What a [`Pipeline`] is made from; see [`PipelineSpec`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Recipe<'a> {
    /// WGSL.
    pub shader: &'a str,
    /// The names of the vertex function and the fragment function.
    pub entries: [&'a str; 2],
    /// The fields of a vertex, from `@location(0)`.
    pub vertex: &'a [Format],
    /// The fields of an instance, from `@location(8)`.
    pub instance: &'a [Format],
    /// A `BLEND_`.
    pub blend: u32,
    /// `PIPELINE_` flags.
    pub flags: u32,
}

/// A shader and its state.
pub struct Pipeline(Owned);

impl Pipeline {
    /// Compiles it. An error gives the place in the shader.
    pub fn new(recipe: Recipe) -> Result<Self> {
        let spec = PipelineSpec {
            size: size_of::<PipelineSpec>() as u32,
            shader: Bytes::lend(recipe.shader),
            vertex_entry: Bytes::lend(recipe.entries[0]),
            fragment_entry: Bytes::lend(recipe.entries[1]),
            vertex_formats: recipe.vertex.as_ptr().cast(),
            vertex_format_count: recipe.vertex.len(),
            instance_formats: recipe.instance.as_ptr().cast(),
            instance_format_count: recipe.instance.len(),
            blend: recipe.blend,
            flags: recipe.flags,
        };
        // SAFETY: the recipe outlives the call.
        Owned::new(|gpu| unsafe { (gpu.create_pipeline)(&spec) }).map(Pipeline)
    }

    /// For a [`Draw`].
    pub fn handle(&self) -> u64 {
        self.0.0
    }
}

/// Draws in order to a texture, or with none to the viewport under way.
pub fn submit(target: Option<&Texture>, draws: &[Draw]) -> Result<()> {
    let target = target.map_or(0, Texture::handle);
    // SAFETY: the draws outlive the call, and the host checks their handles.
    check(unsafe { (service()?.submit_pass)(target, draws.as_ptr(), draws.len()) } == OK)
}
