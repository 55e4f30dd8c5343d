//! The copies of the player's aircraft that `--count` asks for.

use anyhow::Result;
use glam::{DQuat, dvec3};
use hardpoint_flight::body::Body;
use hardpoint_flight::earth::Local;

use super::World;
use super::craft::Craft;

impl World {
    /// Copies the first aircraft into rows behind it and beside it.
    pub(super) fn add_copies(&mut self, count: usize) -> Result<()> {
        let mut first = self.fleet.sample(0);
        let mass = first.mass(self.model(), &self.day)?;
        let (body, local) = (first.craft.body, Local::at(first.craft.body.position_ecef_m));
        let to_ned = DQuat::from_rotation_z(body.pose().euler_rad.z);
        let (width, spacing_m) = (count.isqrt() | 1, (6.0 * self.model().gear.reach_m).max(10.0));
        for number in 1..count {
            let (row, file) = (number / width, number % width);
            let side = if file % 2 == 0 { -1.0 } else { 1.0 } * file.div_ceil(2) as f64;
            let offset_ned_m = to_ned * dvec3(-(row as f64), side, 0.0) * spacing_m;
            let mut there = Local::at(body.position_ecef_m + local.to_ecef(offset_ned_m));
            there.altitude_m = if first.craft.on_ground {
                self.elevation_m(&there) - 1.0
            } else {
                local.altitude_m
            };
            let over = DQuat::from_rotation_arc(local.down_ecef, there.down_ecef);
            let moved = Body {
                position_ecef_m: there.position_ecef_m(),
                velocity_ecef_mps: over * body.velocity_ecef_mps,
                body_to_ecef: over * body.body_to_ecef,
                ..body
            };
            let mut craft = Craft { number: number as u64, ..first.craft.clone() };
            craft.place(moved, self.around(), self.model(), &mass);
            self.fleet.add(craft, &first.inputs, &first.states, &[])?;
        }
        Ok(())
    }
}
