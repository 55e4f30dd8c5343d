//! A frame: what has changed in the world since the one before, ten times a second.
//!
//! Its payload is the world's tick and its state hash (u64), and then a [`Changes`] in postcard's
//! wire format. These types are therefore the format, and change only with its version.

use glam::{DQuat, DVec3};
use hardpoint_flight::body::Body;
use hardpoint_plugin_api::abi::object::{THING_DESTROYED, THING_HUMAN, THING_ON_GROUND};
use serde::{Deserialize, Serialize};

use super::Role;
use super::course::Course;
use crate::ValueId;

#[derive(Default)]
pub(super) struct Frame {
    /// The world's own tick, which a rewind takes back.
    pub world_tick: u64,
    /// It begins from an empty world.
    pub whole: bool,
    pub changes: Changes,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Changes {
    pub gone: Vec<u64>,
    pub rows: Vec<Row>,
}

/// What is new about one thing. The first row of a thing has every part.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Row {
    pub handle: u64,
    pub identity: Option<Identity>,
    pub condition: Option<Condition>,
    pub course: Option<Course>,
    /// By their places among its role's columns.
    pub values: Vec<(u16, Number)>,
}

/// What a thing is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// The key of its [`Role`].
    pub role: u32,
    /// By the world's own count.
    pub born_tick: u64,
    /// Whoever is credited with what it does.
    pub owner: u64,
    /// Equal teams are friends, but 0 is nobody's friend.
    pub team: u32,
    /// Its call sign; empty if it has none.
    pub name: String,
}

/// How a thing fares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// `THING_` constants.
    pub flags: u32,
    /// From 1 down to 0.
    pub health: f32,
}

/// Whole numbers are short, and handles must be exact.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Number {
    Absent,
    Whole(i64),
    Single(f32),
}

impl From<f64> for Number {
    fn from(value: f64) -> Self {
        match value {
            _ if value.is_nan() => Number::Absent,
            _ if value as i64 as f64 == value => Number::Whole(value as i64),
            _ => Number::Single(value as f32),
        }
    }
}

impl From<Number> for f64 {
    fn from(number: Number) -> Self {
        match number {
            Number::Absent => f64::NAN,
            Number::Whole(whole) => whole as f64,
            Number::Single(single) => single.into(),
        }
    }
}

/// The tick and the state hash with which a frame of any version begins, and the rest.
pub(super) fn split(payload: &[u8]) -> Option<(u64, u64, &[u8])> {
    let (tick, rest) = payload.split_first_chunk()?;
    let (hash, rest) = rest.split_first_chunk()?;
    Some((u64::from_le_bytes(*tick), u64::from_le_bytes(*hash), rest))
}

impl Frame {
    pub fn encode(&self, state_hash: u64) -> Vec<u8> {
        let start = [self.world_tick, state_hash].map(u64::to_le_bytes).concat();
        postcard::to_extend(&self.changes, start).expect("it is plain data")
    }

    pub fn decode(payload: &[u8], whole: bool) -> Option<Frame> {
        let (world_tick, _, rest) = split(payload)?;
        Some(Frame { world_tick, whole, changes: postcard::from_bytes(rest).ok()? })
    }

    /// Version 1 has only copies of the player's aircraft. Each has its ECEF position (3 f64), and
    /// then its ECEF velocity, attitude (x, y, z, w), rates and values (f32).
    pub fn decode_track(payload: &[u8], key: u32, role: &Role) -> Option<Frame> {
        let (world_tick, _, rest) = split(payload)?;
        let fixes = rest.chunks_exact(24 + 4 * (10 + role.columns.len()));
        let is_whole = fixes.remainder().is_empty();
        let [health, crashed, on_ground] = ["state/health", "state/crashed", "state/on-ground"]
            .map(|name| role.column(ValueId::named(name)));
        let row = |(handle, fix): (u64, &[u8])| {
            let (wide, narrow) = fix.split_at(24);
            let narrow = narrow.as_chunks().0.iter();
            let numbers: Vec<f64> = narrow.map(|&bytes| f32::from_le_bytes(bytes).into()).collect();
            let wide = wide.as_chunks().0;
            let body = Body {
                position_ecef_m: DVec3::from([0, 1, 2].map(|axis| f64::from_le_bytes(wide[axis]))),
                velocity_ecef_mps: DVec3::from_slice(&numbers),
                body_to_ecef: DQuat::from_slice(&numbers[3..]).normalize(),
                rates_body_radps: DVec3::from_slice(&numbers[7..]),
            };
            let value = |column: Option<usize>| column.map(|column| numbers[10 + column]);
            let flag = |column, flag| if value(column) == Some(1.0) { flag } else { 0 };
            let flags = flag(crashed, THING_DESTROYED)
                | flag(on_ground, THING_ON_GROUND)
                | if handle == 0 { THING_HUMAN } else { 0 };
            Row {
                handle,
                identity: Some(Identity { role: key, owner: handle, ..Identity::default() }),
                condition: Some(Condition { flags, health: value(health).unwrap_or(1.0) as f32 }),
                course: Some(Course::of_body(&body, DVec3::ZERO)),
                values: (0..=u16::MAX).zip(numbers[10..].iter().map(|&it| it.into())).collect(),
            }
        };
        let changes = Changes { gone: Vec::new(), rows: (0..).zip(fixes).map(row).collect() };
        is_whole.then_some(Frame { world_tick, whole: true, changes })
    }
}
