//! What the views are of: the player, or something that is ridden, a weapon or a target.

use glam::FloatExt;
use hardpoint_engine::world::Mode;
use hardpoint_engine::{ValueId, World};
use hardpoint_plugin_api::abi::object::{PLAYER, THING_HUMAN};
use hardpoint_plugin_api::description::Group;

use super::camera::{Rig, Subject};
use super::cast::{Cast, Moment};

/// A view stays this long where its subject ended, and draws back as far as from a thing of this radius.
const LINGER_S: f64 = 2.5;
const LINGER_RADIUS_M: f64 = 40.0;

/// The cameras of one subject after another.
#[derive(Default)]
pub struct Follower {
    pub rig: Rig,
    pub subject: Option<Subject>,
    /// When the subject was last there.
    seen_s: f64,
}

impl Follower {
    fn follow(&mut self, cast: &Cast, moment: Moment, wanted: Option<u64>) {
        let now_s = moment.time_s();
        let has_just_gone = |last: &Subject| {
            moment.world.id_of(last.handle).is_none()
                && (0.0..LINGER_S).contains(&(now_s - self.seen_s))
        };
        let subject = match self.subject.filter(has_just_gone) {
            Some(last) => {
                let share = (3.0 * (now_s - last.time_s)).clamp(0.0, 1.0);
                let radius_m = last.radius_m.lerp(LINGER_RADIUS_M, share);
                Some(Subject {
                    time_s: now_s,
                    radius_m,
                    velocity_ecef_mps: Default::default(),
                    ..last
                })
            }
            None => {
                self.seen_s = now_s;
                wanted.and_then(|handle| cast.subject(moment, handle))
            }
        };
        if subject.map(|it| it.handle) != self.subject.map(|it| it.handle) {
            self.rig = Rig::default();
        }
        self.subject = subject;
        self.subject.iter().for_each(|subject| self.rig.advance(subject));
    }
}

#[derive(Default)]
pub struct Focus {
    pub player: Follower,
    /// What the player has chosen to ride, or else the player's vehicle or parachute.
    pub ridden: Follower,
    /// The player's latest bomb or missile.
    pub weapon: Follower,
    /// What the player's radar has picked.
    pub target: Option<Subject>,
}

/// The thing that one of the player's values names, if there is such a value and such a thing.
fn named_by(world: &World, name: &str) -> Option<u64> {
    let handle = world.get(ValueId::named(name))? as u64;
    Some(handle).filter(|&handle| handle != PLAYER && world.id_of(handle).is_some())
}

/// Whom a server's recording is watched from: a player if there is one, or else any aircraft.
fn understudy(world: &World) -> Option<u64> {
    if world.player().mode != Mode::Absent {
        return None;
    }
    let others = world.aircraft().skip(1).filter_map(|(_, craft)| world.thing(craft.number));
    others.min_by_key(|it| (!it.is(THING_HUMAN), it.handle)).map(|it| it.handle)
}

impl Focus {
    /// Once a frame.
    pub fn advance(&mut self, cast: &Cast, moment: Moment, riding: Option<u64>) {
        let world = moment.world;
        self.player.follow(cast, moment, Some(PLAYER));
        let riding = riding.filter(|&handle| world.id_of(handle).is_some());
        let riding = riding.or_else(|| understudy(world));
        self.ridden.follow(
            cast,
            moment,
            riding.or_else(|| {
                ["drive/vehicle", "eject/parachute"].iter().find_map(|name| named_by(world, name))
            }),
        );
        let kinds = world.kinds().iter();
        let weapons =
            kinds.filter(|it| it.description.group == Group::Weapons && it.description.tracked);
        let own = weapons.flat_map(|kind| kind.objects()).filter(|weapon| weapon.owner == PLAYER);
        self.weapon.follow(cast, moment, own.max_by_key(|it| it.born_tick).map(|it| it.handle));
        self.target =
            named_by(world, "radar/target").and_then(|handle| cast.subject(moment, handle));
    }
}

/// What can be ridden, in the order of `ride next`: the aircraft, and then what has a shape and
/// can be found by a search.
pub fn mounts(world: &World) -> Vec<u64> {
    let kinds =
        world.kinds().iter().filter(|it| it.is_tracked() && !it.description.shape.parts.is_empty());
    let objects = kinds.flat_map(|kind| kind.objects()).map(|object| object.handle);
    world.aircraft().map(|(_, craft)| craft.number).chain(objects).collect()
}
