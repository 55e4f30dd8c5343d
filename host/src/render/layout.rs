//! Layouts: several views in one window.

use serde::{Deserialize, Serialize};

/// The view that the `view` command chooses.
pub const MAIN: &str = "main";

/// One view of a layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pane {
    /// `main`, or any name that the `view` command takes.
    pub view: String,
    /// Left, top, width and height, as fractions of the window.
    pub area: [f64; 4],
}

impl Pane {
    /// The same within a rectangle of pixels. None if nothing of it is there.
    pub(super) fn pixels(&self, [left, top, width, height]: [u32; 4]) -> Option<[u32; 4]> {
        let [x, y, across, down] = self.area;
        let pixel =
            |fraction: f64, of: u32| (fraction.clamp(0.0, 1.0) * f64::from(of)).round() as u32;
        let (from_x, from_y) = (pixel(x, width), pixel(y, height));
        let size = |to: u32, from| to.checked_sub(from).filter(|&size| size > 0);
        let (across, down) =
            (size(pixel(x + across, width), from_x)?, size(pixel(y + down, height), from_y)?);
        Some([left + from_x, top + from_y, across, down])
    }
}

/// The layouts that need no settings, in the order of `layout next`.
pub const STOCK: [&str; 8] =
    ["full", "panel", "landscape", "portrait", "square", "wide", "panorama", "ether"];

pub fn stock(name: &str) -> Vec<Pane> {
    let line = |views: &[&str], area: &dyn Fn(f64, f64) -> [f64; 4]| {
        let share = 1.0 / views.len() as f64;
        let pane = |(place, view): (u32, &&str)| Pane {
            view: (*view).into(),
            area: area(f64::from(place) * share, share),
        };
        (0..).zip(views).map(pane).collect::<Vec<_>>()
    };
    let row = |views: &[&str], top: f64, bottom: f64| {
        line(views, &|left, width| [left, top, width, bottom - top])
    };
    let column = |views: &[&str], left: f64, right: f64| {
        line(views, &|top, height| [left, top, right - left, height])
    };
    let over = |upper: &[&str], split, lower: &[&str]| {
        [row(upper, 0.0, split), row(lower, split, 1.0)].concat()
    };
    let beside =
        |split, others: &[&str]| [column(&[MAIN], 0.0, split), column(others, split, 1.0)].concat();
    let (most, strip) = (2.0 / 3.0, ["rear", "stores", "map", "radar"]);
    match name {
        "panel" => over(&[MAIN], 0.72, &["instruments"]),
        "landscape" => over(&[MAIN], most, &["stores", "rear", "radar"]),
        "portrait" => beside(most, &["rear", "map"]),
        "square" => beside(0.75, &["rear", "chase", "map"]),
        "wide" => over(&[MAIN], most, &strip),
        "panorama" => over(&["left", MAIN, "right"], most, &strip),
        "ether" => over(&[MAIN], 0.6, &["stores", "radar", "lamps", "map"]),
        _ => row(&[MAIN], 0.0, 1.0),
    }
}
