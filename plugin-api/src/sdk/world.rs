//! Seeing the world, for objects, pilots and displays, and changing it, for objects.
//!
//! Changes wait until the call under way has returned, and are then made in order. One to a thing
//! that has gone does nothing. A pilot may only set controls, order its aircraft and report.

use glam::DQuat;

use super::import::Import;
use crate::Vec3;
use crate::abi::object::{NOBODY, SIGNAL_DAMAGE, SIGNAL_REMOVE, Signal, THING_DESTROYED, Thing};
pub use crate::abi::world::{Placing, Site};
use crate::abi::world::{WORLD, WorldService};
use crate::abi::{Bytes, OK, Sink};

// SAFETY: this is the table that the host exports under that name.
pub(super) static SERVICE: Import<WorldService> = unsafe { Import::new(WORLD) };

/// The number that stands for a name: a type's id in [`Thing::kind`], or a kind of signal of your
/// own. It is the 32-bit FNV-1a hash.
pub const fn tag(name: &str) -> u32 {
    let (mut hash, mut index) = (0x811c_9dc5_u32, 0);
    while index < name.len() {
        hash = (hash ^ name.as_bytes()[index] as u32).wrapping_mul(0x0100_0193);
        index += 1;
    }
    hash
}

/// The thing with that handle, unless it has gone.
pub fn thing(handle: u64) -> Option<Thing> {
    let mut thing = Thing::default();
    // SAFETY: the place is lent.
    (unsafe { (SERVICE.table()?.thing)(handle, &mut thing) } == OK).then_some(thing)
}

/// At most `count` things of those `GROUP_` constants within a range, nearest first. Of weapons and
/// effects, it finds only those that are described as tracked.
pub fn nearby(centre_ecef_m: Vec3, range_m: f64, groups: u32, count: usize) -> Vec<Thing> {
    let Some(service) = SERVICE.table() else { return Vec::new() };
    let mut things = Vec::with_capacity(count);
    // SAFETY: there is room for `count`, and the host fills in as many as it says.
    unsafe {
        let found =
            (service.nearby)(centre_ecef_m.as_ref(), range_m, groups, things.as_mut_ptr(), count);
        things.set_len(found);
    }
    things
}

/// A thing's call sign, or else its type's title. Empty if it has gone.
pub fn name(handle: u64) -> String {
    let mut name = Vec::new();
    // SAFETY: the sink is lent.
    Sink::collect(&mut name, |sink| SERVICE.table().map(|it| unsafe { (it.name)(handle, sink) }));
    String::from_utf8_lossy(&name).into_owned()
}

/// The horizon and the ground at a place. It takes about a microsecond.
pub fn site(at_ecef_m: Vec3) -> Site {
    let mut site = Site::default();
    // SAFETY: both places are lent.
    SERVICE.table().map(|service| unsafe { (service.site)(at_ecef_m.as_ref(), &mut site) });
    site
}

/// Makes an object of the type, or an aircraft, with that id. Gives its handle, which can be used at
/// once in other changes.
pub fn spawn(id: &str, placing: Placing) -> u64 {
    // SAFETY: both arguments are lent.
    SERVICE.table().map_or(NOBODY, |it| unsafe { (it.spawn)(Bytes::lend(id), &placing) })
}

/// Puts a thing somewhere else. An aircraft is whole and fuelled again, and immune for 5 s.
pub fn place(handle: u64, placing: Placing) {
    // SAFETY: the placing is lent.
    SERVICE.table().map(|service| unsafe { (service.place)(handle, &placing) });
}

/// Sends a signal.
pub fn signal(to: u64, signal: Signal) {
    alarm(to, signal, 0.0);
}

/// Sends a signal after a delay, unless the thing has gone by then.
pub fn alarm(to: u64, signal: Signal, delay_s: f64) {
    // SAFETY: the signal is lent.
    SERVICE.table().map(|service| unsafe { (service.signal)(to, &signal, delay_s) });
}

/// Removes a thing after a delay, which may be 0. The player's aircraft stays.
pub fn remove(handle: u64, delay_s: f64) {
    alarm(handle, Signal::new(SIGNAL_REMOVE), delay_s);
}

/// Gives a thing a command of its own, its fittings' or its pilot's.
pub fn order(handle: u64, line: &str) {
    // SAFETY: the text is lent.
    SERVICE.table().map(|service| unsafe { (service.order)(handle, Bytes::lend(line)) });
}

/// Reports an event, which the player reads.
pub fn report(kind: &str, detail: &str) {
    // SAFETY: both texts are lent.
    SERVICE.table().map(|it| unsafe { (it.report)(Bytes::lend(kind), Bytes::lend(detail)) });
}

impl Signal {
    /// Of that kind, from nobody, and with nothing in it.
    pub const fn new(kind: u32) -> Self {
        Signal { kind, cause: 0, from: NOBODY, amount: 0.0, at_ecef_m: Vec3::ZERO }
    }

    /// Harm that `by` does where it is, credited to its owner.
    pub fn damage(hit_points: f64, by: &Thing) -> Self {
        let (cause, from, at_ecef_m) = (by.kind, by.owner, by.position_ecef_m);
        Signal { kind: SIGNAL_DAMAGE, cause, from, amount: hit_points, at_ecef_m }
    }
}

impl Placing {
    /// At rest, with no owner and no team.
    pub fn at(position_ecef_m: Vec3) -> Self {
        let (velocity_ecef_mps, body_to_ecef) = Default::default();
        Placing {
            position_ecef_m,
            velocity_ecef_mps,
            body_to_ecef,
            owner: NOBODY,
            team: 0,
            flags: 0,
        }
    }

    /// Where a thing is, moving with it, and with its owner and its team.
    pub fn from(thing: &Thing) -> Self {
        let Thing { position_ecef_m, velocity_ecef_mps, body_to_ecef, owner, team, .. } = *thing;
        Placing { position_ecef_m, velocity_ecef_mps, body_to_ecef, owner, team, flags: 0 }
    }

    /// With that velocity.
    #[must_use]
    pub fn moving(self, velocity_ecef_mps: Vec3) -> Self {
        Placing { velocity_ecef_mps, ..self }
    }
}

impl Thing {
    /// The rotation that takes its body axes to the Earth's.
    pub fn attitude(&self) -> DQuat {
        DQuat::from_array(self.body_to_ecef)
    }

    /// Where a place is from it, in its body axes.
    pub fn toward_body_m(&self, place_ecef_m: Vec3) -> Vec3 {
        self.attitude().conjugate() * (place_ecef_m - self.position_ecef_m)
    }

    /// Whether it has all of those `THING_` flags.
    pub fn is(&self, flags: u32) -> bool {
        self.flags & flags == flags
    }

    /// Whether the other is something to fight: whole, and neither its own nor of its team.
    pub fn is_foe(&self, other: &Thing) -> bool {
        let own = other.handle == self.handle || other.handle == self.owner;
        !(own || other.is(THING_DESTROYED) || self.team != 0 && self.team == other.team)
    }
}

impl Site {
    /// A vector from north, east and down.
    pub fn to_ecef(&self, ned: Vec3) -> Vec3 {
        self.north_ecef * ned.x
            + self.down_ecef.cross(self.north_ecef) * ned.y
            + self.down_ecef * ned.z
    }
}
