//! Drawing: lines, curves, text and filled shapes.

use std::f64::consts::TAU;
use std::ops::Range;

use super::font::{self, Font};
use crate::abi::display::{Fill, Stroke};

/// x to the right, y down.
pub type Point = glam::DVec2;
/// Red, green, blue and alpha, in sRGB.
pub type Colour = [u8; 4];

/// Which part of a line of text lies at its place. Its middle is always level with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Centre,
    /// Its end.
    Right,
}

/// A flat picture and the pen that draws on it.
///
/// The one that a display is given counts in pixels from the viewport's top left corner. To work in
/// other units, draw on a [`Canvas::layer`] and [`Canvas::place`] that.
#[derive(Clone, Debug)]
pub struct Canvas {
    /// Drawn first, in order.
    pub fills: Vec<Fill>,
    /// Drawn over them.
    pub strokes: Vec<Stroke>,
    /// Of the lines to come.
    pub colour: Colour,
    /// Of the lines to come.
    pub width_px: f64,
    /// Of the text to come.
    pub font: Font,
}

impl Default for Canvas {
    fn default() -> Self {
        let (fills, strokes) = (Vec::new(), Vec::new());
        Canvas { fills, strokes, colour: [255; 4], width_px: 1.5, font: Font::default() }
    }
}

fn narrow(point: Point) -> [f32; 2] {
    point.as_vec2().into()
}

fn wide(point: [f32; 2]) -> Point {
    point.map(f64::from).into()
}

/// The shares of its length at which a line enters and leaves an upright rectangle.
fn crossing(line: &Stroke, low: Point, high: Point) -> Range<f64> {
    let (from, run) = (wide(line.from_px), wide(line.to_px) - wide(line.from_px));
    // A line along an axis gives infinities here, which fall on the right sides.
    let (a, b) = ((low - from) / run, (high - from) / run);
    a.min(b).max_element().max(0.0)..a.max(b).min_element().min(1.0)
}

/// What lies between two shares of a line's length, if anything does.
fn part(line: &Stroke, shares: Range<f64>) -> Option<Stroke> {
    let at = |share| narrow(wide(line.from_px).lerp(wide(line.to_px), share));
    (!shares.is_empty()).then(|| Stroke {
        from_px: at(shares.start),
        to_px: at(shares.end),
        ..*line
    })
}

impl Canvas {
    /// An empty canvas with the same pen.
    #[must_use]
    pub fn layer(&self) -> Canvas {
        Canvas { fills: Vec::new(), strokes: Vec::new(), ..*self }
    }

    /// Sets the colour of the lines to come.
    pub fn ink(&mut self, colour: Colour) -> &mut Self {
        self.colour = colour;
        self
    }

    /// One straight line.
    pub fn line(&mut self, from: Point, to: Point) {
        let (width_px, colour) = (self.width_px as f32, self.colour);
        self.strokes.push(Stroke { from_px: narrow(from), to_px: narrow(to), width_px, colour });
    }

    /// A line of so many dashes, with one at each end.
    pub fn dashed(&mut self, from: Point, to: Point, dashes: u32) {
        let step = (to - from) / (f64::from(dashes) - 0.4);
        for start in (0..dashes).map(|dash| from + step * f64::from(dash)) {
            self.line(start, start + 0.6 * step);
        }
    }

    /// Lines through the points in turn.
    pub fn polyline(&mut self, points: &[Point]) {
        points.windows(2).for_each(|ends| self.line(ends[0], ends[1]));
    }

    /// The same, and back to the first.
    pub fn polygon(&mut self, points: &[Point]) {
        self.polyline(points);
        if let [first, _, .., last] = *points {
            self.line(last, first);
        }
    }

    /// The corners of an upright rectangle, for [`Canvas::polygon`] or [`Canvas::fill`].
    pub fn rectangle(centre: Point, half: Point) -> [Point; 4] {
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|way| centre + half * Point::from(way))
    }

    /// The point at an angle clockwise from straight up.
    pub fn around(centre: Point, radius: f64, angle_rad: f64) -> Point {
        centre + radius * Point::new(angle_rad.sin(), -angle_rad.cos())
    }

    /// Points along an arc, for [`Canvas::polyline`] or [`Canvas::fill`]. Angles are as for
    /// [`Canvas::around`]; larger arcs get more points.
    pub fn arc(centre: Point, radius: f64, angles_rad: Range<f64>) -> Vec<Point> {
        let sweep_rad = angles_rad.end - angles_rad.start;
        let per_turn = (6.0 * radius.sqrt()).clamp(16.0, 96.0);
        let steps = (per_turn * sweep_rad.abs() / TAU).ceil().clamp(1.0, 96.0);
        let angle_rad = |step: u32| angles_rad.start + sweep_rad * f64::from(step) / steps;
        (0..=steps as u32).map(|step| Canvas::around(centre, radius, angle_rad(step))).collect()
    }

    /// The outline of a circle.
    pub fn circle(&mut self, centre: Point, radius: f64) {
        self.polyline(&Canvas::arc(centre, radius, 0.0..TAU));
    }

    /// A filled convex polygon.
    pub fn fill(&mut self, points: &[Point], colour: Colour) {
        for edge in points.windows(2).skip(1) {
            self.shade([points[0], edge[0], edge[1]], [colour; 3]);
        }
    }

    /// A filled triangle with a colour at each corner.
    pub fn shade(&mut self, corners: [Point; 3], colours: [Colour; 3]) {
        self.fills.push(Fill { corners_px: corners.map(narrow), colours });
    }

    /// How long a line of text is, when its capitals are `height` tall.
    pub fn text_width(height: f64, text: &str) -> f64 {
        let advances = text.chars().count() as f64 * font::ADVANCE;
        (advances - font::ADVANCE + font::WIDTH).max(0.0) * height / font::HEIGHT
    }

    /// A line of text.
    pub fn text(&mut self, at: Point, height: f64, align: Align, text: &str) {
        self.text_along(at, Point::X, height, align, text);
    }

    /// A line of text that runs along a unit vector.
    pub fn text_along(&mut self, at: Point, along: Point, height: f64, align: Align, text: &str) {
        let share = f64::from(align as u8) / 2.0;
        let start = -Point::new(share * Canvas::text_width(height, text), height / 2.0);
        for (index, character) in text.chars().enumerate() {
            let cell = Point::X * font::ADVANCE * index as f64;
            for mut line in self.font.lines(character) {
                for point in &mut line {
                    *point = at + along.rotate(start + (cell + *point) * (height / font::HEIGHT));
                }
                self.polyline(&line);
            }
        }
    }

    /// Cuts every line back to an upright rectangle.
    pub fn clip(&mut self, low: Point, high: Point) {
        let inside = |line: &Stroke| part(line, crossing(line, low, high));
        self.strokes = self.strokes.iter().filter_map(inside).collect();
    }

    /// Rubs out the lines within an upright rectangle.
    pub fn erase(&mut self, low: Point, high: Point) {
        let outside = |line: &Stroke| match crossing(line, low, high) {
            inside if inside.is_empty() => [Some(*line), None],
            inside => [part(line, 0.0..inside.start), part(line, inside.end..1.0)],
        };
        self.strokes = self.strokes.iter().flat_map(outside).flatten().collect();
    }

    /// Adds a layer, with each of its points moved by `to`. What touches a point for which that
    /// gives `None` is left out.
    pub fn place(&mut self, layer: &Canvas, to: impl Fn(Point) -> Option<Point>) {
        let to = |point| to(wide(point)).map(narrow);
        self.strokes.extend(layer.strokes.iter().filter_map(|stroke| {
            Some(Stroke { from_px: to(stroke.from_px)?, to_px: to(stroke.to_px)?, ..*stroke })
        }));
        self.fills.extend(layer.fills.iter().filter_map(|fill| {
            let [a, b, c] = fill.corners_px.map(to);
            Some(Fill { corners_px: [a?, b?, c?], ..*fill })
        }));
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec2 as xy;

    use super::*;

    #[test]
    fn clipping_shortens_lines_that_cross_and_drops_those_outside() {
        let mut canvas = Canvas::default();
        canvas.line(xy(-5.0, 1.0), xy(5.0, 1.0));
        canvas.line(xy(-5.0, 3.0), xy(5.0, 3.0));
        canvas.line(xy(0.0, 0.0), xy(8.0, 4.0));
        canvas.clip(xy(-2.0, -2.0), xy(2.0, 2.0));
        let ends: Vec<_> = canvas.strokes.iter().map(|line| [line.from_px, line.to_px]).collect();
        assert_eq!(ends, [[[-2.0, 1.0], [2.0, 1.0]], [[0.0, 0.0], [2.0, 1.0]]]);
    }

    #[test]
    fn erasing_splits_a_line_that_crosses_and_leaves_one_that_does_not() {
        let mut canvas = Canvas::default();
        canvas.line(xy(-4.0, 1.0), xy(4.0, 1.0));
        canvas.line(xy(-4.0, 3.0), xy(4.0, 3.0));
        canvas.erase(xy(-2.0, -2.0), xy(2.0, 2.0));
        let ends: Vec<_> =
            canvas.strokes.iter().map(|line| [line.from_px[0], line.to_px[0]]).collect();
        assert_eq!(ends, [[-4.0, -2.0], [2.0, 4.0], [-4.0, 4.0]]);
    }

    #[test]
    fn text_is_aligned_on_its_place() {
        for (align, left) in [(Align::Left, 0.0), (Align::Centre, -0.5), (Align::Right, -1.0)] {
            let mut canvas = Canvas::default();
            canvas.text(xy(100.0, 50.0), 16.0, align, "HUH");
            let points =
                || canvas.strokes.iter().flat_map(|line| [line.from_px, line.to_px]).map(wide);
            let width = Canvas::text_width(16.0, "HUH");
            let corner = xy(100.0 + left * width, 42.0);
            assert!(points().fold(Point::MAX, Point::min).abs_diff_eq(corner, 1e-4));
            assert!(
                points().fold(Point::MIN, Point::max).abs_diff_eq(corner + xy(width, 16.0), 1e-4)
            );
        }
    }
}
