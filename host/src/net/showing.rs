//! Shows the others the things that this computer simulates, and what has been done to and by them.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3};
use hardpoint_engine::objects::{DeedKind, Kind};
use hardpoint_engine::world::Mode;
use hardpoint_engine::{ValueId, World};
use hardpoint_flight::body::Body;
use hardpoint_multiplayer::{Blow, Class, Client, Description, Harm, State, ThingId};
use hardpoint_plugin_api::abi::object::*;
use hardpoint_plugin_api::description::Group;
use serde::{Deserialize, Serialize};

use super::mirror::Mirror;

/// An effect that lasts so long, such as a crater, is part of the ground that a late joiner finds.
const LASTING_S: f64 = 60.0;
/// An object is looked at once in so many ticks.
const OBJECT_TICKS: u64 = 6;
/// 1 while an aircraft's gun fires.
const FIRING: &str = "weapons/firing";
/// The handle of what a weapon chases.
pub(super) const QUARRY: &str = "missile/target";

/// What the others are shown of a type. Each computer makes its own rounds, smoke and debris.
pub(super) fn class_of(kind: &Kind) -> Option<Class> {
    let description = &kind.description;
    match description.group {
        Group::Weapons | Group::Effects if description.tracked => Some(Class::Fleeting),
        Group::Weapons => None,
        Group::Effects => {
            description.lifetime_s.is_none_or(|it| it >= LASTING_S).then_some(Class::Object)
        }
        _ => Some(Class::Object),
    }
}

pub(super) fn body_of(thing: &Thing) -> Body {
    let Thing { position_ecef_m, velocity_ecef_mps, rates_body_radps, .. } = *thing;
    Body {
        position_ecef_m,
        velocity_ecef_mps,
        body_to_ecef: DQuat::from_array(thing.body_to_ecef),
        rates_body_radps,
    }
}

fn state_of(world: &World, thing: &Thing, time_s: f64) -> State {
    let controls = world.craft(thing.handle).map(|(_, craft)| craft.controls);
    let is_still = thing.velocity_ecef_mps == DVec3::ZERO;
    State {
        time_s,
        body: body_of(thing),
        acceleration_ecef_mps2: if is_still { DVec3::ZERO } else { thing.acceleration_ecef_mps2 },
        controls,
        firing: controls.is_some()
            && world.get_of(ValueId::named(FIRING), thing.handle) == Some(1.0),
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Shown {
    serial: u32,
    /// Of its aircraft or type.
    kind: u32,
    /// Its end has been announced. Until then it is described as whole, or the server would not score it.
    destroyed: bool,
    /// The last that another computer made on it.
    claim: Option<Blow>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Showing {
    /// By handle.
    things: BTreeMap<u64, Shown>,
    next_serial: u32,
    /// The elapsed tick whose deeds have been told.
    told_tick: Option<u64>,
}

impl Showing {
    /// The handle of one of this computer's things.
    pub fn handle(&self, serial: u32) -> Option<u64> {
        self.things.iter().find(|(_, shown)| shown.serial == serial).map(|(handle, _)| *handle)
    }

    /// Remembers who has hit one of them, who may be out of sight here, and is credited if it is then lost.
    pub fn note_claim(&mut self, blow: Blow) {
        if let Some(shown) = self.things.values_mut().find(|it| it.serial == blow.victim.serial) {
            shown.claim = Some(blow);
        }
    }

    /// What every computer calls a thing, whoever owns it.
    fn id(&self, handle: u64, client: &Client, mirror: &Mirror) -> Option<ThingId> {
        let own =
            || Some(ThingId { owner: client.me()?.id, serial: self.things.get(&handle)?.serial });
        own().or_else(|| mirror.id(handle))
    }

    /// Tells of the last tick.
    pub fn show(
        &mut self,
        world: &World,
        tick: u64,
        time_s: f64,
        client: &mut Client,
        mirror: &Mirror,
    ) {
        if self.told_tick.replace(tick) != Some(tick) {
            self.tell_deeds(world, client, mirror);
        }
        // An aircraft that has been swapped for another is a new thing.
        self.things.retain(|&handle, shown| {
            let is_there = world.thing(handle).is_some_and(|thing| thing.kind == shown.kind);
            if !is_there {
                client.withdraw(shown.serial);
            }
            is_there
        });
        let aircraft = world.aircraft().filter(|(_, craft)| craft.mode != Mode::Absent);
        let aircraft = aircraft.map(|(_, it)| {
            (it.number, if it.number == PLAYER { Class::Player } else { Class::Aircraft })
        });
        let kinds = world.kinds().iter().filter_map(|kind| Some((kind, class_of(kind)?)));
        let objects =
            kinds.flat_map(|(kind, class)| kind.objects().iter().map(move |it| (it.handle, class)));
        for (handle, class) in aircraft.chain(objects) {
            let can_wait = class == Class::Object && !(tick + handle).is_multiple_of(OBJECT_TICKS);
            if !(can_wait && self.things.contains_key(&handle)) {
                self.show_thing(world, handle, class, time_s, client, mirror);
            }
        }
    }

    fn show_thing(
        &mut self,
        world: &World,
        handle: u64,
        class: Class,
        time_s: f64,
        client: &mut Client,
        mirror: &Mirror,
    ) {
        let Some(thing) = world.thing(handle).filter(|thing| !thing.is(THING_REMOTE)) else {
            return;
        };
        let Shown { serial, destroyed, .. } = *self.things.entry(handle).or_insert_with(|| {
            self.next_serial += 1;
            Shown {
                serial: self.next_serial - 1,
                kind: thing.kind,
                destroyed: thing.is(THING_DESTROYED),
                claim: None,
            }
        });
        let quarry =
            (class == Class::Fleeting).then(|| world.get_of(ValueId::named(QUARRY), handle));
        let description = Description {
            id: world.id_of(handle).unwrap_or_default().into(),
            name: world.name_of(handle).unwrap_or_default().into(),
            class,
            team: thing.team,
            launcher: self
                .things
                .get(&thing.owner)
                .filter(|_| thing.owner != handle)
                .map(|it| it.serial),
            quarry: quarry.flatten().and_then(|quarry| self.id(quarry as u64, client, mirror)),
            health: thing.health as f32,
            destroyed,
        };
        client.show(serial, &description, state_of(world, &thing, time_s));
    }

    fn tell_deeds(&mut self, world: &World, client: &mut Client, mirror: &Mirror) {
        for deed in world.deeds().iter().filter(|deed| deed.kind != DeedKind::Removed) {
            let (thing, signal) = (&deed.thing, &deed.signal);
            if deed.kind == DeedKind::Spawned {
                // One that has been placed afresh is a new thing, which no old claim can reach.
                if let Some(old) = self.things.remove(&thing.handle) {
                    client.withdraw(old.serial);
                }
                continue;
            }
            let Some(victim) = self.id(thing.handle, client, mirror) else { continue };
            let (mut by, destroyed) =
                (self.id(signal.from, client, mirror), deed.kind == DeedKind::Destroyed);
            if let Some(shown) = self.things.get_mut(&thing.handle) {
                shown.destroyed |= destroyed;
                by = by.or(shown
                    .claim
                    .filter(|it| destroyed || it.cause == signal.cause)
                    .and_then(|it| it.by));
            }
            let damage_hp =
                if destroyed { 0.0 } else { signal.amount.min(thing.hit_points) as f32 };
            let blow =
                Blow { victim, by, cause: signal.cause, hits: (!destroyed).into(), damage_hp };
            if deed.kind == DeedKind::Claimed {
                client.claim(blow);
            } else if !thing.is(THING_REMOTE) {
                client.announce(Harm { blow, health: thing.health as f32, destroyed });
            }
        }
    }
}
