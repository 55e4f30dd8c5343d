//! The host's GPU service. A graphics driver brings its own shaders, and holds handles to the rest.

use super::{Bytes, Status};

/// The interface name of [`GpuService`].
pub const GPU: &str = "hardpoint.gpu/1";

/// One `float`. Add 1, 2 or 3 for a vector of two, three or four.
pub const FORMAT_F32: u32 = 0;
/// Four bytes, each from 0 to 1.
pub const FORMAT_UNORM8X4: u32 = 4;
/// Four signed bytes, each from -1 to 1.
pub const FORMAT_SNORM8X4: u32 = 5;

/// A fragment replaces what was there.
pub const BLEND_NONE: u32 = 0;
/// It is laid over it, with premultiplied alpha.
pub const BLEND_OVER: u32 = 1;
/// The colour there is multiplied by the alpha there, and the alpha is replaced. If the ground keeps
/// its share of sky light in alpha, this draws shadows that do not darken where they overlap.
pub const BLEND_SHADE: u32 = 2;

/// A fragment is dropped if its depth is less than that there: greater is nearer, and 0 is the sky.
pub const PIPELINE_TEST_DEPTH: u32 = 1;
/// A fragment writes its depth.
pub const PIPELINE_WRITE_DEPTH: u32 = 2;
/// Triangles that are seen clockwise are dropped.
pub const PIPELINE_CULL_BACK: u32 = 4;
/// It draws to textures, and not to the viewport.
pub const PIPELINE_TO_TEXTURE: u32 = 8;

/// A shader and its state. It draws triangles, and may use `@group(0)`: `@binding(0)` is a uniform
/// buffer, 1 a `texture_2d<f32>` and 2 a linear, repeating sampler.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct PipelineSpec {
    /// Bytes that the plugin filled in.
    pub size: u32,
    /// WGSL. Its colours go to the screen as they are, so they are sRGB; alpha is never shown.
    pub shader: Bytes,
    /// The name of the vertex function.
    pub vertex_entry: Bytes,
    /// The name of the fragment function.
    pub fragment_entry: Bytes,
    /// The `FORMAT_` of each field of a vertex, with no padding, from `@location(0)`.
    pub vertex_formats: *const u32,
    /// How many: 8 at most.
    pub vertex_format_count: usize,
    /// The same for an instance, from `@location(8)`.
    pub instance_formats: *const u32,
    /// How many: 8 at most.
    pub instance_format_count: usize,
    /// A `BLEND_`.
    pub blend: u32,
    /// `PIPELINE_` flags.
    pub flags: u32,
}

/// Some triangles. A handle that the pipeline has no use for is 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Draw {
    /// How to draw.
    pub pipeline: u64,
    /// A buffer.
    pub uniforms: u64,
    /// A texture to sample.
    pub texture: u64,
    /// A buffer.
    pub vertices: u64,
    /// A buffer of `uint32_t`, or 0 to take the vertices in order.
    pub indices: u64,
    /// A buffer.
    pub instances: u64,
    /// The first index, or vertex.
    pub first: u32,
    /// How many of those.
    pub count: u32,
    /// In `instances`.
    pub first_instance: u32,
    /// At least 1.
    pub instance_count: u32,
}

/// `hardpoint.gpu/1`.
///
/// Thread: the host's main one, within a call to a graphics driver. Lifetime: a handle lasts until it
/// is destroyed or its driver is retired, and is never used again. Failure: a handle is 0, a status
/// is `FAILED`, and `last_error` says why.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct GpuService {
    /// Bytes that the host filled in.
    pub size: u32,
    /// An empty buffer, for vertices, indices or uniforms.
    pub create_buffer: unsafe extern "C" fn() -> u64,
    /// Replaces what a buffer holds, for later passes, with a multiple of four bytes.
    pub write_buffer: unsafe extern "C" fn(buffer: u64, content: Bytes) -> Status,
    /// A texture of red, green, blue and alpha bytes, to sample or to draw to.
    pub create_texture: unsafe extern "C" fn(width: u32, height: u32) -> u64,
    /// Replaces all of a texture, from its top row down.
    pub write_texture: unsafe extern "C" fn(texture: u64, content: Bytes) -> Status,
    /// Compiles a shader.
    pub create_pipeline: unsafe extern "C" fn(spec: *const PipelineSpec) -> u64,
    /// Draws in order to a texture, which is cleared first, or with 0 to the viewport of the scene
    /// under way. Each pass starts with a depth of 0 everywhere.
    pub submit_pass:
        unsafe extern "C" fn(target: u64, draws: *const Draw, draw_count: usize) -> Status,
    /// Frees a handle of the driver's own. A stale one is ignored.
    pub destroy: unsafe extern "C" fn(handle: u64),
    /// Why the last call that failed did. Lifetime: until the next call to this service.
    pub last_error: unsafe extern "C" fn() -> Bytes,
}
