//! The display trait.

mod canvas;
mod font;

use std::ffi::c_void;

use super::ffi::guard;
use super::lifecycle::{Lifecycle, base};
use super::{Export, Result, Source, State};
use crate::Vec3;
use crate::abi::Status;
use crate::abi::display::{DISPLAY, DisplayTable, Page};
pub use crate::abi::display::{Fill, Stroke, View};
use crate::description::DriverDescription;
pub use canvas::{Align, Canvas, Colour, Point};
pub use font::Font;

/// A head-up display or an instrument. It reads [`Value`](super::host::Value)s and draws lines.
pub trait Display: Sized + 'static {
    /// What survives a reload.
    type State: State;

    /// Lists its pages, settings and commands.
    fn create(description: &mut DriverDescription) -> Result<Self>;

    /// Draws one of its pages for one frame.
    fn draw(&mut self, state: &mut Self::State, page: &str, view: &View, canvas: &mut Canvas);

    /// Carries out one of the described commands.
    #[expect(unused_variables, reason = "the names are for authors")]
    fn command(&mut self, state: &mut Self::State, name: &str, arguments: &str) -> Result<()> {
        Ok(())
    }
}

impl View {
    /// Where a direction in body axes appears in the viewport, unless it is behind the camera.
    pub fn project(&self, toward_body: Vec3) -> Option<Point> {
        let down_the_picture = self.forward_body.cross(self.right_body);
        let depth = toward_body.dot(self.forward_body);
        let across =
            Point::new(toward_body.dot(self.right_body), toward_body.dot(down_the_picture));
        let centre_px = 0.5 * Point::new(self.width_px, self.height_px);
        (depth > 1e-3 * toward_body.length()).then(|| centre_px + across * (self.focal_px / depth))
    }
}

impl Export {
    /// A display.
    pub fn display<D: Display>(id: &str) -> Self {
        let table = DisplayTable { base: base::<Kind<D>, DisplayTable>(), draw: Some(draw::<D>) };
        Export::table(DISPLAY, id, table)
    }
}

#[repr(transparent)]
struct Kind<D>(D);

impl<D: Display> Lifecycle for Kind<D> {
    type State = D::State;
    type Description = DriverDescription;

    fn create(_: &Source, description: &mut DriverDescription) -> Result<Self> {
        D::create(description).map(Kind)
    }

    fn command(&mut self, state: &mut D::State, name: &str, arguments: &str) -> Result<()> {
        self.0.command(state, name, arguments)
    }
}

unsafe extern "C" fn draw<D: Display>(
    instance: *mut c_void,
    state: *mut c_void,
    page: *const Page,
) -> Status {
    guard(|| {
        let mut canvas = Canvas::default();
        // SAFETY: the instance and state are from this table and not in use; the page is lent.
        unsafe {
            let page = &*page;
            let name = page.name.as_text();
            (*instance.cast::<D>()).draw(&mut *state.cast(), &name, &*page.view, &mut canvas);
            let Canvas { strokes, fills, .. } = &canvas;
            (page.draw)(page.context, strokes.as_ptr(), strokes.len(), fills.as_ptr(), fills.len());
        }
        Ok(())
    })
}
