//! The head-up display. It is drawn on a pane that is fixed to the aircraft, in fractions of its
//! half-width, and that pane is then seen through the camera. So each symbol lies over what it
//! stands for at any zoom, and wherever the head is turned.

mod director;
mod guidance;
mod ladder;
mod marks;
mod scales;
mod sights;
mod style;
mod targeting;
#[cfg(test)]
mod tests;

use std::ops::Deref;

use hardpoint_plugin_api::prelude::*;
use style::Kind;
pub use style::{STYLES, Style};

use crate::Frame;
use crate::settings::on;

/// The flight path marker stops this far from the centre.
const EDGE: f64 = 0.92;
/// Below this, the flight path marker rests on the boresight.
const SLOWEST_MPS: f64 = 4.0;

/// One frame's pane.
struct Glass<'a> {
    frame: &'a Frame<'a>,
    style: Style,
    /// The tangent of the half-width.
    reach: f64,
    /// The height of ordinary letters.
    letter: f64,
}

impl<'a> Deref for Glass<'a> {
    type Target = Frame<'a>;
    fn deref(&self) -> &Frame<'a> {
        self.frame
    }
}

impl<'a> Glass<'a> {
    fn new(frame: &'a Frame) -> Self {
        let style = frame.settings.style();
        // Letters span the same angle in every style.
        let letter = 0.58 * frame.settings.size / style.half_width_deg;
        Glass { frame, style, reach: style.half_width_deg.to_radians().tan(), letter }
    }

    fn boresight(&self) -> Point {
        xy(0.0, -self.style.drop)
    }

    /// Where a direction crosses the pane. One that points behind it is taken far out to its side.
    fn point(&self, toward_body: Vec3) -> Point {
        let depth = toward_body.x.max(1e-3 * toward_body.length()).max(f64::MIN_POSITIVE);
        self.boresight() + xy(toward_body.y, toward_body.z) / (depth * self.reach)
    }

    fn direction(&self, point: Point) -> Vec3 {
        let across = (point - self.boresight()) * self.reach;
        vec3(1.0, across.x, across.y)
    }

    /// A point stopped at the edge, and whether it had to be.
    fn pinned(point: Point) -> (Point, bool) {
        let beyond = point.abs().max_element() / EDGE;
        (point / beyond.max(1.0), beyond > 1.0)
    }

    /// Where the aircraft is going.
    fn flight_path(&self) -> Point {
        let velocity_mps = self.view.velocity_body_mps;
        if velocity_mps.length() < SLOWEST_MPS {
            self.boresight()
        } else {
            self.point(velocity_mps)
        }
    }

    /// Where its marker is drawn, and whether that is at the edge.
    fn marker(&self) -> (Point, bool) {
        Glass::pinned(self.flight_path() * xy((!self.style.caged).into(), 1.0))
    }

    fn decluttered(&self) -> bool {
        on(self.settings.declutter)
    }
}

/// While the marker is pinned, the ladder of some styles slides to the boresight over 2 s.
pub fn slide_after(slide: f64, frame: &Frame, elapsed_s: f64) -> f64 {
    let glass = Glass::new(frame);
    let leaving = glass.marker().1 && !matches!(glass.style.kind, Kind::F15 | Kind::F16);
    (slide + elapsed_s * if leaving { 0.5 } else { -0.5 }).clamp(0.0, 1.0)
}

pub fn draw(frame: &Frame, slide: f64, canvas: &mut Canvas) {
    let glass = &Glass::new(frame);
    let mut pane = Canvas::default();
    pane.ink(frame.settings.ink());
    pane.font = if glass.style.round_font { Font::Round } else { Font::Square };
    pane.width_px = (0.125 * glass.letter * glass.reach * frame.view.focal_px).clamp(1.1, 3.5);
    ladder::draw(glass, slide, &mut pane);
    scales::draw(glass, &mut pane);
    marks::draw(glass, &mut pane);
    guidance::draw(glass, &mut pane);
    director::draw(glass, &mut pane);
    targeting::draw(glass, &mut pane);
    crate::place_edged(canvas, &pane, |point| frame.view.project(glass.direction(point)));
}
