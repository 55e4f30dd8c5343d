//! Taking a screenshot, and looking at it.

use std::io::Cursor;

use glam::{DVec2, dvec2};

use crate::common::{Home, Report, skip, words};

pub const SIZE: [usize; 2] = [480, 270];
/// For the default field of view, 60° across.
pub const FOCAL_PX: f64 = SIZE[0] as f64 / 2.0 * 1.732_050_8;
pub const CENTRE_PX: DVec2 = dvec2(SIZE[0] as f64 / 2.0, SIZE[1] as f64 / 2.0);

pub type Colour = [i32; 3];

#[derive(PartialEq)]
pub struct Picture(pub Vec<Colour>);

impl Picture {
    pub fn read(home: &Home, name: &str) -> Self {
        let mut png = png::Decoder::new(Cursor::new(std::fs::read(home.path(name)).unwrap()))
            .read_info()
            .unwrap();
        let mut bytes = vec![0; 3 * SIZE[0] * SIZE[1]];
        png.next_frame(&mut bytes).unwrap();
        Picture(bytes.as_chunks::<3>().0.iter().map(|pixel| pixel.map(i32::from)).collect())
    }

    pub fn at(&self, pixel: DVec2) -> Colour {
        self.0[pixel.y as usize * SIZE[0] + pixel.x as usize]
    }

    pub fn count(&self, wanted: impl Fn(Colour) -> bool) -> usize {
        self.0.iter().filter(|&&colour| wanted(colour)).count()
    }

    /// The middle of the pixels that are `wanted`.
    pub fn middle(&self, wanted: impl Fn(Colour) -> bool) -> DVec2 {
        let found: Vec<_> =
            around(CENTRE_PX, CENTRE_PX).filter(|&pixel| wanted(self.at(pixel))).collect();
        found.iter().sum::<DVec2>() / found.len() as f64
    }

    /// How many pixels plainly differ, in a box.
    pub fn changes(&self, other: &Picture, centre: DVec2, half: DVec2) -> usize {
        around(centre, half)
            .filter(|&pixel| difference(self.at(pixel), other.at(pixel)) > 60)
            .count()
    }
}

/// The centres of the pixels in a box.
pub fn around(centre: DVec2, half: DVec2) -> impl Iterator<Item = DVec2> {
    let (low, high) = (centre - half, centre + half);
    let row = move |y| {
        (low.x as u32..high.x as u32).map(move |x| dvec2(f64::from(x), f64::from(y)) + 0.5)
    };
    (low.y as u32..high.y as u32).flat_map(row)
}

pub fn difference(a: Colour, b: Colour) -> i32 {
    a.into_iter().zip(b).map(|(a, b)| (a - b).abs()).sum()
}

pub fn is_red([red, green, blue]: Colour) -> bool {
    red > 110 && red > 2 * green && red > 2 * blue
}

/// Flies `run LINE`, and gives its last frame. None if this machine cannot draw.
pub fn shoot_in(home: &Home, line: &str) -> Option<(Picture, Report)> {
    let line = format!("run {line} --screenshot last.png --size {}x{} --json", SIZE[0], SIZE[1]);
    let output = home.output(&words(&line));
    if String::from_utf8_lossy(&output.stderr).contains("no graphics device was found") {
        return skip("there is no Vulkan or OpenGL driver");
    }
    let report = Report::of(&output);
    Some((Picture::read(home, "last.png"), report))
}

/// Gives the picture and the report of a formatted line, or ends the test as skipped.
macro_rules! shoot {
    ($home:ident, $($line:tt)+) => {
        match $crate::picture::shoot_in(&$home, &format!($($line)+)) {
            Some(shot) => shot,
            None => return,
        }
    };
    ($($line:tt)+) => {{
        let home = $crate::common::Home::new();
        shoot!(home, $($line)+)
    }};
}
