//! Keeps the others' things in this world. Every change is a journalled action, so a flight among
//! others is recorded, verified and recovered as any other is.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use hardpoint_engine::objects::{Effect, Guide};
use hardpoint_engine::world::Mode;
use hardpoint_engine::{Action, Contained, Engine, ValueId, World};
use hardpoint_multiplayer::{Class, Client, Description, Other, State, ThingId};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::object::*;
use hardpoint_plugin_api::abi::world::Placing;
use serde::{Deserialize, Serialize};

use super::showing::{QUARRY, Showing, body_of, class_of};

/// Shown for a vehicle or a building whose type is not installed here.
const STAND_IN_OBJECT: &str = "box";
/// A thing is left to coast while it is this near to where it should be, or as near as a third of a
/// pixel, since each correction goes into the journal.
const TOLERANCE_M: f64 = 0.04;
const TOLERANCE_M_PER_M: f64 = 3e-4;
const TOLERANCE_RAD_PER_M: f64 = 0.2;
const TOLERANCE_HEALTH: f64 = 1e-3;
/// On a server that nobody looks at.
const UNSEEN_TOLERANCE_M: f64 = 1.0;
/// An object is corrected no more often.
const OBJECT_PERIOD_S: f64 = 0.08;
/// Of the ids that the player has been told are missing.
const MOST_MISSING: usize = 64;

/// Makes a change to the world. A plugin's fault has been recovered from, and is no error here.
pub(super) fn act(engine: &mut Engine, effect: Effect) -> Result<()> {
    match engine.act(Action::Effect(effect)) {
        Err(error) if error.is::<Contained>() => Ok(()),
        result => result,
    }
}

/// What the session knows of everybody's things: the others', and this computer's own.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub client: &'a Client,
    pub showing: &'a Showing,
}

#[derive(Serialize, Deserialize)]
struct Replica {
    /// `NOBODY` if nothing here can show it.
    handle: u64,
    /// As it was last told.
    guided: State,
    name: String,
    quarry: Option<ThingId>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Mirror {
    replicas: BTreeMap<ThingId, Replica>,
    ids: BTreeMap<u64, ThingId>,
    missing: BTreeSet<String>,
    /// It must be saved.
    #[serde(skip)]
    pub changed: bool,
}

impl Mirror {
    pub fn id(&self, handle: u64) -> Option<ThingId> {
        self.ids.get(&handle).copied()
    }

    /// The handle here of anybody's thing.
    pub fn handle(&self, id: ThingId, known: Known) -> Option<u64> {
        match known.client.me()?.id == id.owner {
            true => known.showing.handle(id.serial),
            false => self.replicas.get(&id).map(|replica| replica.handle),
        }
    }

    /// The handle of what fired. If that has gone since, its player has not.
    pub fn credited(&self, by: ThingId, known: Known) -> Option<u64> {
        let is_flown = |id: &&ThingId| {
            id.owner == by.owner
                && known.client.description(**id).is_some_and(|it| it.class == Class::Player)
        };
        self.handle(by, known).or_else(|| self.handle(*self.replicas.keys().find(is_flown)?, known))
    }

    /// Makes the world agree with what the client knows for that time.
    pub fn follow(&mut self, engine: &mut Engine, time_s: f64, known: Known) -> Result<()> {
        let others: Vec<_> = known.client.others(time_s).collect();
        // After a recovery the world may have gone back to before a thing was made.
        let is_lost = |other: &Other, handle: u64| {
            let may_end = other.description.destroyed || other.description.class == Class::Fleeting;
            let thing = engine.world().thing(handle);
            thing.map_or(handle != NOBODY && !may_end, |thing| !thing.is(THING_REMOTE))
        };
        let before = self.replicas.len();
        self.replicas.retain(|id, replica| {
            let place = others.binary_search_by_key(id, |other| other.id);
            place.is_ok_and(|place| !is_lost(&others[place], replica.handle))
        });
        if self.replicas.len() != before {
            self.ids.retain(|_, id| self.replicas.contains_key(id));
            self.changed = true;
        }
        self.sweep(engine)?;
        others.iter().try_for_each(|other| {
            if !self.replicas.contains_key(&other.id) {
                self.make(engine, other, known)?;
            }
            self.steer(engine, other, known)
        })
    }

    /// Removes all the others' things.
    pub fn clear(&mut self, engine: &mut Engine) -> Result<()> {
        *self = Mirror::default();
        self.sweep(engine)
    }

    /// Removes each remote thing that stands for nothing: one that has gone, or one that a replica
    /// has made, such as a bomb's crater, of which the real one comes from its owner.
    fn sweep(&self, engine: &mut Engine) -> Result<()> {
        let world = engine.world();
        let shared = world.kinds().iter().filter(|kind| class_of(kind).is_some());
        let objects = shared.flat_map(|kind| kind.objects()).map(|object| object.handle);
        let all = world.aircraft().map(|(_, craft)| craft.number).chain(objects);
        let is_stray = |handle: &u64| {
            !self.ids.contains_key(handle)
                && world.thing(*handle).is_some_and(|it| it.is(THING_REMOTE))
        };
        let strays: Vec<_> = all.filter(is_stray).collect();
        strays
            .into_iter()
            .try_for_each(|handle| act(engine, Effect::signal(handle, Signal::new(SIGNAL_REMOVE))))
    }

    fn make(&mut self, engine: &mut Engine, other: &Other, known: Known) -> Result<()> {
        let Other { id, description, state, .. } = *other;
        let launcher =
            description.launcher.and_then(|serial| self.handle(ThingId { serial, ..id }, known));
        let placing = Placing {
            position_ecef_m: state.body.position_ecef_m,
            velocity_ecef_mps: state.body.velocity_ecef_mps,
            body_to_ecef: state.body.body_to_ecef.to_array(),
            owner: launcher.unwrap_or(NOBODY),
            team: description.team,
            flags: THING_REMOTE | if description.class == Class::Player { THING_HUMAN } else { 0 },
        };
        let made = spawn(engine, description, placing);
        self.tell_if_missing(engine, description, made.as_ref().map(|(id, _)| id.as_str()));
        let handle = made.as_ref().map_or(NOBODY, |(_, handle)| *handle);
        self.replicas.insert(
            id,
            Replica { handle, guided: State::default(), name: String::new(), quarry: None },
        );
        self.ids.extend(made.map(|_| (handle, id)));
        self.changed = true;
        Ok(())
    }

    /// Says once for each id that it is shown as another, or not at all.
    fn tell_if_missing(&mut self, engine: &mut Engine, wanted: &Description, shown: Option<&str>) {
        let Description { id, name, .. } = wanted;
        if shown != Some(id) && self.missing.len() < MOST_MISSING && self.missing.insert(id.clone())
        {
            let shown = shown.map_or("is not shown".into(), |id| format!("is shown as `{id}`"));
            engine.event("stand-in", format!("`{id}` is not installed here, so {name} {shown}"));
        }
    }

    fn steer(&mut self, engine: &mut Engine, other: &Other, known: Known) -> Result<()> {
        let Other { id, description, state, .. } = *other;
        let quarry = description.quarry.and_then(|quarry| self.handle(quarry, known));
        let Some(replica) = self.replicas.get_mut(&id) else { return Ok(()) };
        let Some(thing) = engine.world().thing(replica.handle) else { return Ok(()) };
        let (handle, mut effects) = (thing.handle, Vec::new());
        // What a player launches keeps the title of its type.
        if replica.name != description.name && description.name != description.id {
            replica.name.clone_from(&description.name);
            effects.push(Effect::Name(handle, description.name.clone()));
        }
        if std::mem::replace(&mut replica.quarry, description.quarry) != description.quarry {
            effects.push(Effect::Set(
                handle,
                ValueId::named(QUARRY),
                quarry.unwrap_or(NOBODY) as f64,
            ));
        }
        if replica.guided.firing != state.firing {
            effects.push(Effect::Set(
                handle,
                ValueId::named("controls/trigger"),
                state.firing.into(),
            ));
        }
        if description.destroyed && !thing.is(THING_DESTROYED) {
            effects.push(Effect::signal(
                handle,
                Signal { at_ecef_m: thing.position_ecef_m, ..Signal::new(SIGNAL_DESTROYED) },
            ));
        }
        let health = if description.destroyed { 0.0 } else { f64::from(description.health) };
        let is_changed = !effects.is_empty()
            || thing.hit_points > 0.0 && (thing.health - health).abs() > TOLERANCE_HEALTH;
        if is_changed || is_astray(engine.world(), &thing, &state, &replica.guided) {
            let State { body, acceleration_ecef_mps2, controls, .. } = state;
            let guide = Guide {
                body,
                acceleration_ecef_mps2,
                controls: controls.unwrap_or_default(),
                health,
            };
            effects.push(Effect::Guide(handle, Box::new(guide)));
            replica.guided = state;
        }
        effects.into_iter().try_for_each(|effect| act(engine, effect))
    }
}

/// Makes a thing or else a stand-in for it, and gives the id and the handle of what was made. Only
/// an id that is on offer is tried, so another computer's word never names a file.
fn spawn(engine: &mut Engine, wanted: &Description, placing: Placing) -> Option<(String, u64)> {
    let own = engine.world().model().version.id.clone();
    let ids: &[&str] = match wanted.class {
        Class::Fleeting => &[&wanted.id],
        Class::Object => &[&wanted.id, STAND_IN_OBJECT],
        Class::Player | Class::Aircraft => &[&wanted.id, Engine::DEFAULT_AIRCRAFT, &own],
    };
    ids.iter().find_map(|&id| {
        let is_offered = match wanted.class {
            Class::Player | Class::Aircraft => has_aircraft(engine, id),
            Class::Object | Class::Fleeting => {
                let mut kinds = engine.world().kinds().iter();
                kinds.any(|kind| kind.version.id == id && class_of(kind).is_some())
            }
        };
        let handle = is_offered.then(|| engine.spawn(id, placing))?.ok()?;
        Some((id.into(), handle))
    })
}

/// Whether one is installed that has this very id.
pub(super) fn has_aircraft(engine: &Engine, id: &str) -> bool {
    engine.catalog().shown(AIRCRAFT).any(|offer| offer.listing.id == id)
}

/// Whether a replica should be told again how to move.
fn is_astray(world: &World, thing: &Thing, wanted: &State, guided: &State) -> bool {
    let player = world.player();
    let tolerance_m = match player.mode {
        Mode::Absent => UNSEEN_TOLERANCE_M,
        _ => {
            TOLERANCE_M
                + TOLERANCE_M_PER_M * player.body.position_ecef_m.distance(thing.position_ecef_m)
        }
    };
    // An object has physics of its own here, such as standing on this ground, and cannot be made to
    // agree exactly. So it is judged by what it was told.
    let is_object = wanted.controls.is_none();
    if is_object && wanted.time_s < guided.time_s + OBJECT_PERIOD_S {
        return false;
    }
    let is_moving = wanted.body.velocity_ecef_mps.length() > 0.0;
    let shown =
        if is_object && !is_moving { guided.at(wanted.time_s).body } else { body_of(thing) };
    shown.position_ecef_m.distance(wanted.body.position_ecef_m) > tolerance_m
        || shown.body_to_ecef.angle_between(wanted.body.body_to_ecef)
            > TOLERANCE_RAD_PER_M * tolerance_m
        || guided.controls != wanted.controls
            && (tolerance_m < UNSEEN_TOLERANCE_M || guided.controls.is_none())
}
