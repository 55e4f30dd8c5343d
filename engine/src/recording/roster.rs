//! The things of a recording, as its frames so far leave them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result};
use hardpoint_flight::body::Body;
use hardpoint_plugin_api::abi::object::PLAYER;

use super::course::Course;
use super::frame::{Condition, Frame, Identity, Row};
use super::{Chunk, Recording, Role, kind, role_key};
use crate::TICK_S;

/// One aircraft or object.
#[derive(Clone)]
pub struct Actor {
    /// What it looks like.
    pub role: Arc<Role>,
    /// What it is.
    pub identity: Identity,
    /// How it fares.
    pub condition: Condition,
    /// In the order of its role's columns.
    pub values: Vec<f64>,
    /// When its course was last given, in ticks since the recording began.
    pub fixed_tick: u64,
    pub(super) course: Course,
}

impl Actor {
    pub(super) fn since_fix_s(&self, tick: f64) -> f64 {
        (tick - self.fixed_tick as f64) * TICK_S
    }

    /// Where it is, so many ticks after the recording began.
    pub fn body(&self, tick: f64) -> Body {
        self.course.body(self.since_fix_s(tick))
    }
}

/// Every thing at one frame.
#[derive(Clone, Default)]
pub struct Roster {
    /// By their handles, and so the player first.
    pub actors: BTreeMap<u64, Actor>,
    /// Of the frame, since the recording began.
    pub tick: u64,
    /// The world's own tick, which a rewind takes back.
    pub world_tick: u64,
}

impl Roster {
    /// None if the frame makes no sense.
    pub(super) fn apply(
        &mut self,
        frame: Frame,
        tick: u64,
        roles: &HashMap<u32, Arc<Role>>,
    ) -> Option<()> {
        if frame.whole {
            self.actors.clear();
        }
        frame.changes.gone.iter().for_each(|handle| _ = self.actors.remove(handle));
        for Row { handle, identity, condition, course, values } in frame.changes.rows {
            let actor = match identity {
                Some(identity) => {
                    let role = roles.get(&identity.role)?.clone();
                    let (condition, course) = (condition?, course?);
                    let values = vec![f64::NAN; role.columns.len()];
                    let actor =
                        Actor { role, identity, condition, values, fixed_tick: tick, course };
                    self.actors.entry(handle).insert_entry(actor).into_mut()
                }
                None => self.actors.get_mut(&handle)?,
            };
            actor.condition = condition.unwrap_or(actor.condition);
            if let Some(course) = course {
                (actor.course, actor.fixed_tick) = (Some(course).filter(Course::is_sound)?, tick);
            }
            for (column, number) in values {
                *actor.values.get_mut(usize::from(column))? = number.into();
            }
        }
        (self.tick, self.world_tick) = (tick, frame.world_tick);
        self.actors.contains_key(&PLAYER).then_some(())
    }
}

/// Reads the frames of one recording.
pub struct Reader {
    roles: HashMap<u32, Arc<Role>>,
    /// The byte and the key of each role. A track of version 1 is of the last before it.
    order: Vec<(usize, u32)>,
}

impl Reader {
    /// Reads the roles.
    pub fn new(recording: &Recording) -> Result<Self> {
        let mut reader = Reader { roles: HashMap::new(), order: Vec::new() };
        for chunk in recording.chunks.iter().filter(|chunk| chunk.kind == kind::ROLE) {
            let key = role_key(recording.payload(chunk));
            reader.roles.insert(key, recording.read(chunk)?);
            reader.order.push((chunk.payload.start, key));
        }
        Ok(reader)
    }

    /// Brings a roster up to a frame, which is whole or follows the roster's own.
    pub fn advance(&self, roster: &mut Roster, recording: &Recording, chunk: &Chunk) -> Result<()> {
        let payload = recording.payload(chunk);
        let frame = match chunk.kind {
            kind::TRACK => {
                let earlier = self.order.partition_point(|(at, _)| *at < chunk.payload.start);
                let key = self.order[..earlier].last().map(|(_, key)| key);
                key.and_then(|key| Frame::decode_track(payload, *key, &self.roles[key]))
            }
            other => Frame::decode(payload, other == kind::WHOLE_FRAME),
        };
        let applied = frame.and_then(|frame| roster.apply(frame, chunk.tick, &self.roles));
        applied.with_context(|| recording.damaged(chunk))
    }
}
