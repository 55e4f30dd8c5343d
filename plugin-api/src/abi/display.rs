//! The display kind: flat line art that any graphics driver can draw.

use std::ffi::c_void;

use super::{Base, Bytes, Status};
use crate::Vec3;

/// The interface name of [`DisplayTable`].
pub const DISPLAY: &str = "hardpoint.display/1";

/// The pages `map` and `radar` are seen from this far over the ground, with north up: a metre there
/// covers `focal_px` over this many pixels.
pub const MAP_HEIGHT_M: f64 = 100000.0;

/// A line. Pixels count from the viewport's top left corner; colours are sRGB with straight alpha.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Stroke {
    /// One end.
    pub from_px: [f32; 2],
    /// The other.
    pub to_px: [f32; 2],
    /// Across the line.
    pub width_px: f32,
    /// Red, green, blue and alpha.
    pub colour: [u8; 4],
}

/// A triangle, drawn under all the strokes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Fill {
    /// In either winding.
    pub corners_px: [[f32; 2]; 3],
    /// At each corner.
    pub colours: [[u8; 4]; 3],
}

/// The camera behind a display, and the aircraft's pose in the very frame that is being drawn.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct View {
    /// Of the viewport.
    pub width_px: f64,
    /// Of the viewport.
    pub height_px: f64,
    /// A direction at angle a from the camera's axis lies this times tan(a) from the centre.
    pub focal_px: f64,
    /// The camera's axis.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub forward_body: Vec3,
    /// The way that the picture's right lies.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub right_body: Vec3,
    /// The unit vector toward north.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub north_body: Vec3,
    /// The unit vector straight down.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub down_body: Vec3,
    /// Velocity over the ground.
    #[cfg_attr(test, sabi(unsafe_change_type = [f64; 3]))]
    pub velocity_body_mps: Vec3,
    /// Simulated time.
    pub time_s: f64,
}

/// One viewport to draw in.
#[repr(C)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct Page {
    /// Bytes that the host filled in.
    pub size: u32,
    /// One of the pages that the description lists.
    pub name: Bytes,
    /// How the world is seen there.
    pub view: *const View,
    /// Pass it back to `draw`.
    pub context: *mut c_void,
    /// Adds to the picture. Thread: the one that was given the page, until that call returns.
    /// Lifetime: the host copies both arrays.
    pub draw: unsafe extern "C" fn(
        context: *mut c_void,
        strokes: *const Stroke,
        stroke_count: usize,
        fills: *const Fill,
        fill_count: usize,
    ),
}

/// `hardpoint.display/1`.
#[repr(C)]
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(abi_stable::StableAbi))]
pub struct DisplayTable {
    /// An instance has one state.
    pub base: Base,
    /// Draws one page of one frame. Thread: as for `base`, with the core, land, trim and world
    /// services open. Lifetime: the page is lent until this returns.
    pub draw: Option<
        unsafe extern "C" fn(
            instance: *mut c_void,
            state: *mut c_void,
            page: *const Page,
        ) -> Status,
    >,
}
