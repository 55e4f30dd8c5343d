//! Every aircraft at one instant: the world's tick and state hash (u64), then for each aircraft its
//! ECEF position (3 f64), its ECEF velocity, attitude (x, y, z, w) and rates, and its values (f32).

use glam::{DQuat, DVec3};
use hardpoint_flight::body::Body;

use crate::{ValueId, World};

/// One aircraft in a track.
#[derive(Clone, Debug)]
pub struct Fix {
    /// Where it was.
    pub body: Body,
    /// In the order of the cast's columns.
    pub values: Vec<f64>,
}

/// The world at one instant.
#[derive(Clone, Debug)]
pub struct Track {
    /// The world's own tick, which a rewind takes back.
    pub tick: u64,
    /// The player's first.
    pub fixes: Vec<Fix>,
}

impl Track {
    pub(super) fn encode(world: &World, columns: &[ValueId]) -> Vec<u8> {
        let mut out = [world.day().tick, world.state_hash()].map(u64::to_le_bytes).concat();
        for craft in world.crafts() {
            let Body { position_ecef_m, velocity_ecef_mps, body_to_ecef, rates_body_radps } =
                craft.body;
            out.extend(position_ecef_m.to_array().into_iter().flat_map(f64::to_le_bytes));
            let motion = velocity_ecef_mps
                .to_array()
                .into_iter()
                .chain(body_to_ecef.to_array())
                .chain(rates_body_radps.to_array());
            out.extend(
                motion
                    .chain(world.get_all(columns, craft.number))
                    .flat_map(|number| (number as f32).to_le_bytes()),
            );
        }
        out
    }

    pub(super) fn decode(bytes: &[u8], columns: usize) -> Option<Track> {
        let (tick, rest) = bytes.split_first_chunk()?;
        let rows = rest.get(8..)?.chunks_exact(24 + 4 * (10 + columns));
        let whole = rows.remainder().is_empty() && rows.len() > 0;
        let fixes = rows.map(|row| {
            let (wide, narrow) = row.split_at(24);
            let wide = wide.as_chunks().0;
            let mut numbers: Vec<f64> = narrow
                .as_chunks()
                .0
                .iter()
                .map(|&bytes| f32::from_le_bytes(bytes).into())
                .collect();
            let body = Body {
                position_ecef_m: DVec3::from([0, 1, 2].map(|axis| f64::from_le_bytes(wide[axis]))),
                velocity_ecef_mps: DVec3::from_slice(&numbers),
                body_to_ecef: DQuat::from_slice(&numbers[3..]).normalize(),
                rates_body_radps: DVec3::from_slice(&numbers[7..]),
            };
            Fix { body, values: numbers.split_off(10) }
        });
        whole.then(|| Track { tick: u64::from_le_bytes(*tick), fixes: fixes.collect() })
    }
}
