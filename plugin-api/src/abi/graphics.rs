//! The graphics kind: what the host hands a driver for each viewport of each frame.
//!
//! Places are in metres from the eye, along north, east and down there. Colours are sRGB with
//! straight alpha. Every list is ready to draw: culled, and in a good order.

use std::ffi::c_void;

use bytemuck::{Pod, Zeroable};

use super::display::{Fill, Stroke};
use super::{Base, Status};

/// The interface name of [`GraphicsTable`].
pub const GRAPHICS: &str = "hardpoint.graphics/1";

/// The ground and the water, near to far. Only this layer's vertices are [`TerrainVertex`]es.
pub const LAYER_TERRAIN: u32 = 0;
/// Pavement and markings, which lie on the terrain and on one another in order.
pub const LAYER_PAINT: u32 = 1;
/// Aircraft and other objects.
pub const LAYER_OBJECT: u32 = 2;
/// Buildings and trees.
pub const LAYER_SCENERY: u32 = 3;
/// Clouds.
pub const LAYER_CLOUD: u32 = 4;
/// Objects that are seen through: ghosts, and the discs of propellers.
pub const LAYER_TRANSLUCENT: u32 = 5;

/// Lit by the sun and the sky.
pub const MATERIAL_MATT: u8 = 0;
/// And shiny.
pub const MATERIAL_GLOSS: u8 = 1;
/// A wall with windows.
pub const MATERIAL_WINDOWS: u8 = 2;
/// It gives light.
pub const MATERIAL_GLOW: u8 = 3;
/// Light passes through it.
pub const MATERIAL_CLOUD: u8 = 4;

/// A corner of the terrain.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct TerrainVertex {
    /// In the mesh's axes.
    pub at_m: [f32; 3],
    /// Smoothed, in the mesh's axes; and how far the land bulges here, or below 0 is hollow.
    pub normal: [i8; 4],
    /// Forest, farm and town, each there where it is positive; and how mountainous it is.
    pub cover: [i8; 4],
    /// Its elevation, or under water minus the depth.
    pub shore_m: f32,
    /// Its place on the ground's grid, in cells of about 24 m. Patterns must repeat every 4,096.
    pub cell: [f32; 2],
}

/// A corner of any other mesh. Faces share none.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Vertex {
    /// In the mesh's axes.
    pub at_m: [f32; 3],
    /// In the mesh's axes; the last is 0.
    pub normal: [i8; 4],
    /// Red, green, blue and a `MATERIAL_`.
    pub colour: [u8; 4],
    /// Each runs across the face, and is 0 along one edge of its outline.
    pub outline: [u8; 4],
    /// Over the ground, for scenery; see [`Placement::ground`].
    pub height_m: f32,
    /// On a wall, counts windows along and up.
    pub pattern: [f32; 2],
}

/// A line in the world, hidden by what is in front of it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Line {
    /// One end.
    pub from_m: [f32; 3],
    /// The other.
    pub to_m: [f32; 3],
    /// Across the line.
    pub width_px: f32,
    /// Red, green, blue and alpha.
    pub colour: [u8; 4],
}

/// A soft ball: a lamp, or a puff of smoke.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Sprite {
    /// Its centre.
    pub at_m: [f32; 3],
    /// A lamp is seen however small this looks.
    pub radius_m: f32,
    /// Red, green, blue and alpha.
    pub colour: [u8; 4],
}

/// Where a mesh is, in a form to use as instance data.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Placement {
    /// Each dotted with a point of the mesh and 1 gives its north, east or down.
    pub rows: [[f32; 4]; 3],
    /// For shadows. A vertex's height over the ground is its `height_m`, plus this dotted with its
    /// place and 1.
    pub ground: [f32; 4],
    /// Multiplies the mesh's colours, and gives them their alpha.
    pub tint: [u8; 4],
}

/// One mesh in one place.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Instance {
    /// A buffer of the GPU service, which the host owns.
    pub vertices: u64,
    /// Likewise: triangles, anticlockwise from outside.
    pub indices: u64,
    /// Three for each triangle.
    pub index_count: u32,
    /// A `LAYER_`. Instances are sorted by it.
    pub layer: u32,
    /// An object's creases and outline, in the mesh's axes.
    pub edges: *const Line,
    /// How many.
    pub edge_count: usize,
    /// Where it is.
    pub placement: Placement,
    /// 1 if its shadow is worth drawing, or 0.
    pub shadow: u32,
}

/// The camera and the weather, laid out to be used as a WGSL uniform.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Outlook {
    /// The way that the picture's right lies.
    pub right: [f32; 3],
    /// Of the viewport.
    pub width_px: f32,
    /// The way that its bottom lies.
    pub down: [f32; 3],
    /// Of the viewport.
    pub height_px: f32,
    /// The camera's axis.
    pub forward: [f32; 3],
    /// A direction at angle a from the axis lies this times tan(a) from the centre.
    pub focal_px: f32,
    /// A unit vector toward the sun.
    pub sun: [f32; 3],
    /// Of the eye, above sea level.
    pub altitude_m: f32,
    /// The unit vector about which the stars turn.
    pub pole: [f32; 3],
    /// Of the eye, above the ground.
    pub height_m: f32,
    /// How far one sees at sea level.
    pub visibility_m: f32,
    /// The share of the sky that is cloud.
    pub clouds: f32,
    /// Simulated time, which starts again each hour.
    pub time_s: f32,
    /// 0 where every fragment is dear, as with no GPU; otherwise 1.
    pub detail: f32,
}

/// All that one viewport shows. The driver covers the whole of it.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Scene {
    /// Bytes that the host filled in.
    pub size: u32,
    /// 1 if it looks at the world, or 0 if it holds only a display, on a dark ground.
    pub outdoors: u32,
    /// The camera and the weather.
    pub outlook: *const Outlook,
    /// Terrain and all that stands or flies.
    pub instances: *const Instance,
    /// How many.
    pub instance_count: usize,
    /// Lights.
    pub lamps: *const Sprite,
    /// How many.
    pub lamp_count: usize,
    /// Smoke, far to near.
    pub puffs: *const Sprite,
    /// How many.
    pub puff_count: usize,
    /// Arrows, tracks and the like.
    pub lines: *const Line,
    /// How many.
    pub line_count: usize,
    /// From displays, over the world.
    pub fills: *const Fill,
    /// How many.
    pub fill_count: usize,
    /// From displays, over the fills.
    pub strokes: *const Stroke,
    /// How many.
    pub stroke_count: usize,
}

/// `hardpoint.graphics/1`.
#[repr(C)]
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct GraphicsTable {
    /// An instance has one state. The GPU service is ready by `create`: make pipelines there, so
    /// that a broken shader leaves the old driver drawing.
    pub base: Base,
    /// Draws one viewport of one frame. Thread: as for `base`, with the GPU service open.
    /// Lifetime: the scene, its lists and its buffers are lent until this returns.
    pub draw: Option<
        unsafe extern "C" fn(
            instance: *mut c_void,
            state: *mut c_void,
            scene: *const Scene,
        ) -> Status,
    >,
}
