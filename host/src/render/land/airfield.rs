//! An airfield's pavement and markings, laid out after ICAO Annex 14.

use glam::{DVec2, dvec2};
use hardpoint_plugin_api::abi::graphics::MATERIAL_MATT;
use hardpoint_scenery::{Airfield, Patch, Runway};

use super::Group;
use crate::render::mesh::{edge, paint as painted};

const ASPHALT: [u8; 3] = [70, 72, 78];
const RUBBER: [u8; 3] = [60, 61, 66];
const SHOULDER: [u8; 3] = [128, 128, 122];
const CONCRETE: [u8; 3] = [142, 142, 140];
const TURF: [u8; 3] = [140, 172, 92];
const WHITE: [u8; 3] = [238, 238, 232];
const YELLOW: [u8; 3] = [232, 190, 60];
/// Long patches are cut up, to follow the curve of the Earth.
const LONGEST_M: f64 = 200.0;

struct Painter<'a> {
    airfield: &'a Airfield,
    group: Group,
}

pub fn paint(airfield: &Airfield) -> Group {
    let origin_ecef_m = airfield.point_ecef_m(DVec2::ZERO, 0.0);
    let mut painter = Painter { airfield, group: Group { origin_ecef_m, ..Group::default() } };
    for patch in &airfield.pavement {
        painter.mark(*patch, CONCRETE);
    }
    for taxiway in airfield.pavement.iter().filter(|patch| patch.half_m.min_element() < 15.0) {
        let half_m = taxiway.half_m.map(|half_m| if half_m < 15.0 { 0.2 } else { half_m });
        painter.mark(Patch { half_m, ..*taxiway }, YELLOW);
    }
    for runway in airfield.runways.iter().step_by(2).filter(|runway| runway.paved) {
        painter.fill(
            Patch { half_m: runway.patch.half_m + dvec2(12.0, 4.0), ..runway.patch },
            SHOULDER,
        );
    }
    // The best runway comes last, and so is unbroken where others cross it.
    for ends in airfield.runways.chunks(2).rev() {
        painter.mark(ends[0].patch, if ends[0].paved { ASPHALT } else { TURF });
        if ends[0].paved {
            ends.iter().for_each(|runway| painter.mark_half(runway));
        }
    }
    painter.group
}

impl Painter<'_> {
    fn corner_m(&self, patch: &Patch, along: f64, right: f64) -> glam::Vec3 {
        let place_m = patch.place_m(along * patch.half_m.x, right * patch.half_m.y);
        (self.airfield.point_ecef_m(place_m, 0.0) - self.group.origin_ecef_m).as_vec3()
    }

    /// Where each piece of a patch begins and ends, from -1 to 1.
    fn pieces(patch: Patch) -> impl Iterator<Item = (f64, f64)> {
        let count = (2.0 * patch.half_m.x / LONGEST_M).ceil();
        (0..count as u32)
            .map(f64::from)
            .map(move |n| (2.0 * n / count - 1.0, 2.0 * (n + 1.0) / count - 1.0))
    }

    fn fill(&mut self, patch: Patch, colour: [u8; 3]) {
        self.group.radius_m =
            self.group.radius_m.max(patch.centre_m.length() + patch.half_m.length());
        for (from, to) in Painter::pieces(patch) {
            let corners = [(to, 1.0), (to, -1.0), (from, -1.0), (from, 1.0)];
            let corners_m = corners.map(|(along, right)| self.corner_m(&patch, along, right));
            self.group.mesh.face(&corners_m, painted(colour, MATERIAL_MATT));
        }
    }

    /// Fills a patch and gives it edges: an outline, or one line if it is thin.
    fn mark(&mut self, patch: Patch, colour: [u8; 3]) {
        self.fill(patch, colour);
        let along =
            |right| Painter::pieces(patch).map(move |(from, to)| [(from, right), (to, right)]);
        let across = |along| [(along, -1.0), (along, 1.0)];
        let lines: Vec<_> = match patch.half_m {
            half_m if half_m.y < 1.0 => along(0.0).collect(),
            half_m if half_m.x < 1.0 => vec![across(0.0)],
            _ => along(-1.0).chain(along(1.0)).chain([across(-1.0), across(1.0)]).collect(),
        };
        for ends in lines {
            let [from_m, to_m] = ends.map(|(along, right)| self.corner_m(&patch, along, right));
            self.group.mesh.edges.push(edge(from_m, to_m, painted(colour, MATERIAL_MATT)));
        }
    }

    /// From a threshold to the middle of its strip.
    fn mark_half(&mut self, runway: &Runway) {
        let DVec2 { x: half_m, y: side_m } = runway.patch.half_m;
        let bar = |from_m: f64, length_m: f64, right_m, width_m: f64| {
            runway.patch.part(
                from_m + length_m / 2.0 - half_m,
                right_m,
                [length_m / 2.0, width_m / 2.0],
            )
        };
        let aim_m = 250f64.min(half_m / 2.0);
        for side in [-1.0, 1.0] {
            self.fill(bar(aim_m - 80.0, 1.4 * aim_m, 2.6 * side, 2.8), RUBBER);
            self.fill(bar(0.0, half_m, (side_m - 0.9) * side, 0.9), WHITE);
            for key in 0..((side_m - 2.5) / 3.3) as u32 {
                self.mark(bar(6.0, 30.0, (2.7 + 3.3 * f64::from(key)) * side, 1.75), WHITE);
            }
            self.mark(bar(aim_m, 45.0, 0.5 * side_m * side, 0.27 * side_m), WHITE);
            let zones = [(140.0, 3), (420.0, 2), (570.0, 2), (720.0, 1)];
            for (from_m, stripes) in zones.into_iter().filter(|_| half_m > 800.0 && side_m > 14.0) {
                for stripe in 0..stripes {
                    let right_m = 0.4 * side_m + 3.0 * f64::from(stripe);
                    self.mark(bar(from_m, 22.5, right_m * side, 1.7), WHITE);
                }
            }
        }
        for dash in 0..((half_m - 90.0) / 50.0) as u32 {
            self.mark(bar(half_m - 40.0 - 50.0 * f64::from(dash), 30.0, 0.0, 0.9), WHITE);
        }
        let (letters, step_m) = (runway.name.chars().take(3), (0.55 * side_m).min(7.5));
        let first_m = -step_m * (letters.clone().count() as f64 - 1.0) / 2.0;
        for (place, letter) in (0..).zip(letters) {
            for [up, right, tall, wide] in strokes(letter) {
                let right_m = first_m + step_m * (f64::from(place) + 0.3 * right);
                let (length_m, width_m) = (1.9 + 9.0 * tall, step_m * (0.16 + 0.6 * wide));
                self.mark(bar(50.0 + 9.0 * up, length_m, right_m, width_m), WHITE);
            }
        }
    }
}

/// A character in seven segments. For each: its foot, from 0 to 2; its middle, from -1 to 1; and
/// whether it is tall or wide.
fn strokes(letter: char) -> impl Iterator<Item = [f64; 4]> {
    const DIGITS: [u8; 10] = [0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F];
    let segments = match letter {
        '0'..='9' => DIGITS[letter as usize - '0' as usize],
        'L' => 0x38,
        'C' => 0x39,
        'R' => 0x77,
        _ => 0,
    };
    let (wide, tall) = (|up| [up, 0.0, 0.0, 1.0], |up, right| [up, right, 1.0, 0.0]);
    let all = [
        wide(2.0),
        tall(1.0, 1.0),
        tall(0.0, 1.0),
        wide(0.0),
        tall(0.0, -1.0),
        tall(1.0, -1.0),
        wide(1.0),
    ];
    (0..).zip(all).filter(move |(bit, _)| segments >> bit & 1 == 1).map(|(_, stroke)| stroke)
}
