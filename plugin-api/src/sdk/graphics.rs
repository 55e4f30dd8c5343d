//! The graphics trait, and the parts that most drivers want.

mod flat;
mod pass;

use std::ffi::c_void;

pub use flat::Flat;
pub use pass::{Pass, Shaders, Takes};

use super::ffi::{guard, slice};
use super::lifecycle::{Lifecycle, base};
use super::{Export, Result, Source, State};
use crate::abi::Status;
use crate::abi::display::{Fill, Stroke};
use crate::abi::graphics::{self as abi, GRAPHICS, GraphicsTable};
pub use crate::abi::graphics::{
    Instance, LAYER_CLOUD, LAYER_OBJECT, LAYER_PAINT, LAYER_SCENERY, LAYER_TERRAIN,
    LAYER_TRANSLUCENT, Line, Outlook, Placement, Sprite,
};
use crate::description::DriverDescription;

/// A way to draw the world. It works through [`gpu`](super::gpu), most easily with a [`Pass`].
pub trait Graphics: Sized + 'static {
    /// What survives a reload.
    type State: State;

    /// Makes its pipelines. On an error the driver in use carries on.
    fn create(description: &mut DriverDescription) -> Result<Self>;

    /// Covers one viewport of one frame.
    fn draw(&mut self, state: &mut Self::State, scene: &Scene) -> Result<()>;

    /// Carries out one of the described commands.
    #[expect(unused_variables, reason = "the names are for authors")]
    fn command(&mut self, state: &mut Self::State, name: &str, arguments: &str) -> Result<()> {
        Ok(())
    }
}

/// All that one viewport shows; see [`abi::Scene`].
#[non_exhaustive]
pub struct Scene<'a> {
    /// Otherwise it holds only a display, on a dark ground.
    pub outdoors: bool,
    /// The camera and the weather.
    pub outlook: &'a Outlook,
    /// Lights.
    pub lamps: &'a [Sprite],
    /// Smoke, far to near.
    pub puffs: &'a [Sprite],
    /// Arrows, tracks and the like.
    pub lines: &'a [Line],
    /// From displays, over the world.
    pub fills: &'a [Fill],
    /// From displays, over the fills.
    pub strokes: &'a [Stroke],
    instances: &'a [Instance],
}

impl<'a> Scene<'a> {
    /// Terrain and all that stands or flies, sorted by layer.
    pub fn instances(&self) -> &'a [Instance] {
        self.instances
    }

    /// The creases and outline of each instance of a layer, in its mesh's axes.
    pub fn edges(&self, layer: u32) -> impl Iterator<Item = (&'a Placement, &'a [Line])> {
        self.instances.iter().filter(move |instance| instance.layer == layer).map(|instance| {
            // SAFETY: these are the host's instances, which lends their edges with the scene.
            (&instance.placement, unsafe { slice(instance.edges, instance.edge_count) })
        })
    }
}

impl Placement {
    /// Where a point of the mesh is.
    pub fn place_m(&self, point_m: [f32; 3]) -> [f32; 3] {
        self.rows.map(|row| glam::Vec4::from(row).dot(glam::Vec3::from(point_m).extend(1.0)))
    }
}

impl Export {
    /// A graphics driver.
    pub fn graphics<G: Graphics>(id: &str) -> Self {
        let table = GraphicsTable { base: base::<Kind<G>, GraphicsTable>(), draw: Some(draw::<G>) };
        Export::table(GRAPHICS, id, table)
    }
}

#[repr(transparent)]
struct Kind<G>(G);

impl<G: Graphics> Lifecycle for Kind<G> {
    type State = G::State;
    type Description = DriverDescription;

    fn create(_: &Source, description: &mut DriverDescription) -> Result<Self> {
        G::create(description).map(Kind)
    }

    fn command(&mut self, state: &mut G::State, name: &str, arguments: &str) -> Result<()> {
        self.0.command(state, name, arguments)
    }
}

unsafe extern "C" fn draw<G: Graphics>(
    instance: *mut c_void,
    state: *mut c_void,
    scene: *const abi::Scene,
) -> Status {
    // SAFETY: the instance and state are from this table and not in use; the scene is lent.
    guard(|| unsafe {
        let lent = &*scene;
        let scene = Scene {
            outdoors: lent.outdoors != 0,
            outlook: &*lent.outlook,
            lamps: slice(lent.lamps, lent.lamp_count),
            puffs: slice(lent.puffs, lent.puff_count),
            lines: slice(lent.lines, lent.line_count),
            fills: slice(lent.fills, lent.fill_count),
            strokes: slice(lent.strokes, lent.stroke_count),
            instances: slice(lent.instances, lent.instance_count),
        };
        (*instance.cast::<G>()).draw(&mut *state.cast(), &scene)
    })
}
