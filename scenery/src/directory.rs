//! Finding airfields by place, so that a world of them costs little more than one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::Airfield;

/// The side of the boxes of space under which airfields are filed.
const BOX_M: f64 = 32_000.0;
/// More boxes than lie across the Earth.
const BOXES: u32 = 1024;
/// So that the list for a place serves for the corners of its triangle too.
const MARGIN_M: f64 = 100.0;

/// Places in a list of airfields.
#[derive(Serialize, Deserialize)]
pub(crate) struct Directory {
    /// In order: each box that an airfield reaches into, and that airfield.
    boxes: Vec<u32>,
    filed: Vec<usize>,
    /// Each one's first touchdown point, from south to north.
    points: Vec<(DVec3, usize)>,
}

fn box_of(at_ecef_m: DVec3) -> [u32; 3] {
    (at_ecef_m * (1.0 / BOX_M) + f64::from(BOXES / 2))
        .to_array()
        .map(|at| (at as u32).min(BOXES - 1))
}

fn key([x, y, z]: [u32; 3]) -> u32 {
    (x * BOXES + y) * BOXES + z
}

impl Directory {
    pub fn of(airfields: impl Iterator<Item = Airfield>) -> Self {
        let (mut filing, mut points) = (Vec::new(), Vec::new());
        for (index, airfield) in airfields.enumerate() {
            let (centre_m, reach_m) = (airfield.origin_ecef_m, airfield.reach_m() + MARGIN_M);
            let (low, high) = (box_of(centre_m - reach_m), box_of(centre_m + reach_m));
            for x in low[0]..=high[0] {
                for y in low[1]..=high[1] {
                    filing.extend((low[2]..=high[2]).map(|z| (key([x, y, z]), index)));
                }
            }
            points.push((airfield.runways[0].glide_path_ecef_m, index));
        }
        filing.sort_unstable();
        points.sort_unstable_by(|a, b| a.0.z.total_cmp(&b.0.z));
        let (boxes, filed) = filing.into_iter().unzip();
        Directory { boxes, filed, points }
    }

    /// Those that may change the land at a place, in the list's order.
    pub fn reaching(&self, at_ecef_m: DVec3) -> &[usize] {
        let wanted = key(box_of(at_ecef_m));
        let first = self.boxes.partition_point(|&other| other < wanted);
        let count = self.boxes[first..].iter().take_while(|&&other| other == wanted).count();
        &self.filed[first..first + count]
    }

    /// All of them, nearest first to the metre. It looks only as far north and south as it must.
    pub fn nearest(&self, at_ecef_m: DVec3) -> impl Iterator<Item = usize> {
        let (south, north) =
            self.points.split_at(self.points.partition_point(|it| it.0.z < at_ecef_m.z));
        let (mut south, mut north) = (south.iter().rev().peekable(), north.iter().peekable());
        let mut seen = BinaryHeap::new();
        std::iter::from_fn(move || {
            loop {
                let best_m = seen.peek().map_or(u64::MAX, |&Reverse((distance_m, _))| distance_m);
                let may_beat = |it: &&(DVec3, usize)| (it.0.z - at_ecef_m.z).abs() as u64 <= best_m;
                let next = [south.next_if(may_beat), north.next_if(may_beat)];
                if next == [None; 2] {
                    return seen.pop().map(|Reverse((_, index))| index);
                }
                for &(point_m, index) in next.into_iter().flatten() {
                    seen.push(Reverse((point_m.distance(at_ecef_m) as u64, index)));
                }
            }
        })
    }
}
