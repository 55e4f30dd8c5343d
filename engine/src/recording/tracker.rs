//! Following a world's things, and saying of each only what a reader could not foresee.

use std::collections::HashMap;
use std::sync::Arc;

use hardpoint_flight::body::Body;
use hardpoint_plugin_api::abi::object::{GROUP_AIRCRAFT, PLAYER, Thing};
use hardpoint_plugin_api::description::Physics;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::course::Course;
use super::frame::{Condition, Frame, Identity, Number, Row};
use super::roster::{Actor, Roster};
use super::{Role, kind, role_key, write_chunk};
use crate::{TICKS_PER_S, Version, World, ticks};

/// An object's course is given again when it is out by this much, and this share of its way since.
const SLACK_M: f64 = 0.1;
const SLACK_SHARE: f64 = 0.004;
const SLACK_RAD: f64 = 0.02;
/// A seek starts from a whole frame. They are at most this far apart,
const WHOLE_TICKS: u64 = 10 * TICKS_PER_S;
/// and have at most this many times their own size between them.
const WHOLE_SIZES: usize = 8;

#[derive(Default)]
pub(super) struct Tracker {
    /// What a reader knows by now.
    roster: Roster,
    roles: HashMap<u32, Arc<Role>>,
    /// Of the roles that have been written, by their versions' keys and their use.
    keys: HashMap<(u64, Purpose), u32>,
    /// A frame is whole again by this tick, or once so many more bytes have been written.
    whole_tick: u64,
    bytes_left: usize,
}

/// One version has a role for each of its uses, since their columns differ.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    Object,
    OtherAircraft,
    /// With a hash of the ids of its fittings' and pilots' values.
    Player(u64),
}

impl Tracker {
    /// Another world has taken this one's place.
    pub fn start_afresh(&mut self) {
        self.bytes_left = 0;
    }

    /// Writes a frame, after any roles that it is the first to need.
    pub fn write(&mut self, out: &mut Vec<u8>, world: &World, tick: u64) {
        let whole = tick >= self.whole_tick || self.bytes_left == 0;
        if whole {
            self.roster.actors.clear();
        }
        let mut frame = Frame { world_tick: world.day().tick, whole, ..Frame::default() };
        let handles = self.roster.actors.keys().copied();
        frame.changes.gone = handles.filter(|&handle| world.id_of(handle).is_none()).collect();
        self.add_aircraft(&mut frame.changes.rows, out, world, tick);
        for kind in world.kinds().iter().filter(|kind| !kind.objects().is_empty()) {
            let role =
                self.role(out, tick, &kind.version, Purpose::Object, || Role::of_objects(kind));
            let is_point = kind.description.physics == Physics::Point;
            for object in kind.objects() {
                let seen = Seen { role, is_point, body: object.body(), values: object.values() };
                frame.changes.rows.extend(self.row(world, object.handle, &seen, tick));
            }
        }
        let payload = frame.encode(world.state_hash());
        write_chunk(out, if whole { kind::WHOLE_FRAME } else { kind::FRAME }, tick, &payload);
        if whole {
            (self.whole_tick, self.bytes_left) = (tick + WHOLE_TICKS, WHOLE_SIZES * payload.len());
        } else {
            self.bytes_left = self.bytes_left.saturating_sub(payload.len());
        }
        if self.roster.apply(frame, tick, &self.roles).is_none() {
            self.start_afresh();
        }
    }

    fn add_aircraft(&mut self, rows: &mut Vec<Row>, out: &mut Vec<u8>, world: &World, tick: u64) {
        let fitted = Vec::from_iter(world.fitted_ids());
        let columns =
            fitted.iter().fold(0, |hash, id| xxh3_64_with_seed(&id.0.to_le_bytes(), hash));
        for (model, craft) in world.aircraft() {
            let (purpose, fitted) = if craft.number == PLAYER {
                (Purpose::Player(columns), Some(&*fitted))
            } else {
                (Purpose::OtherAircraft, None)
            };
            let role =
                self.role(out, tick, &model.version, purpose, || Role::of_aircraft(model, fitted));
            let values = &world.get_all(&self.roles[&role].columns, craft.number);
            let seen = Seen { role, is_point: false, body: craft.body, values };
            rows.extend(self.row(world, craft.number, &seen, tick));
        }
    }

    fn role(
        &mut self,
        out: &mut Vec<u8>,
        tick: u64,
        version: &Version,
        purpose: Purpose,
        make: impl FnOnce() -> Role,
    ) -> u32 {
        *self.keys.entry((version.key(), purpose)).or_insert_with(|| {
            let role = make();
            let json = serde_json::to_vec(&role).expect("it is plain data");
            write_chunk(out, kind::ROLE, tick, &json);
            self.roles.insert(role_key(&json), Arc::new(role));
            role_key(&json)
        })
    }

    /// None if there is nothing new to say of it.
    fn row(&self, world: &World, handle: u64, seen: &Seen, tick: u64) -> Option<Row> {
        let (thing, name) = (world.thing(handle)?, world.call_sign(handle));
        let identity = Identity {
            role: seen.role,
            born_tick: world.day().tick - ticks(thing.age_s),
            owner: thing.owner,
            team: thing.team,
            name: name.into(),
        };
        let known = self.roster.actors.get(&handle).filter(|actor| actor.identity == identity);
        let condition = Condition { flags: thing.flags, health: thing.health as f32 };
        let course = if seen.is_point { Course::of_point } else { Course::of_body };
        let numbers = (0..=u16::MAX).zip(seen.values.iter().map(|&value| Number::from(value)));
        let is_news = |&(column, number): &(u16, Number)| {
            let before = known.map_or(f64::NAN, |actor| actor.values[usize::from(column)]);
            number != before.into()
        };
        let row = Row {
            handle,
            identity: known.is_none().then_some(identity),
            condition: known.is_none_or(|it| it.condition != condition).then_some(condition),
            course: (known.is_none_or(|actor| has_strayed(actor, &thing, &seen.body, tick)))
                .then(|| course(&seen.body, thing.acceleration_ecef_mps2)),
            values: numbers.filter(is_news).collect(),
        };
        (row != Row { handle, ..Row::default() }).then_some(row)
    }
}

/// What aircraft and objects each have their own way to give.
struct Seen<'a> {
    role: u32,
    is_point: bool,
    body: Body,
    values: &'a [f64],
}

fn has_strayed(actor: &Actor, thing: &Thing, body: &Body, tick: u64) -> bool {
    let (course, after_s) = (&actor.course, actor.since_fix_s(tick as f64));
    let [foreseen_m, ..] = course.motion(after_s);
    let (slack_m, slack_rad) = match thing.group {
        // An aircraft is studied closely, so only one that stands still is left out.
        GROUP_AIRCRAFT => (1e-4, 1e-5),
        _ => (SLACK_M + SLACK_SHARE * foreseen_m.distance(course.start_ecef_m()), SLACK_RAD),
    };
    let is_askew =
        |(attitude, _): (glam::DQuat, _)| attitude.angle_between(body.body_to_ecef) > slack_rad;
    foreseen_m.distance(body.position_ecef_m) > slack_m
        || course.turned(after_s).is_some_and(is_askew)
}
