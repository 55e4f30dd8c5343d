//! Changes to things. They are plain data, and wait in one queue, so that no plugin is ever called
//! while the world is half changed.

use anyhow::{Context, Result, anyhow, ensure};
use glam::{DQuat, DVec3};
use hardpoint_files::did_you_mean;
use hardpoint_flight::body::Body;
use hardpoint_plugin_api::abi::aircraft::Controls;
use hardpoint_plugin_api::abi::object::*;
use hardpoint_plugin_api::abi::world::Placing;
use hardpoint_plugin_api::description::Physics;
use serde::{Deserialize, Serialize};

use super::calling::{FASTEST_MPS, is_place};
use super::handles::Place;
use super::kind::{Entry, Stage, ticks};
use super::object::{More, Object, facing};
use super::{Deed, DeedKind, MOST_THINGS};
use crate::world::Mode;
use crate::{Fault, ValueId, World};

/// Changes that changes cause are followed this deep at once. The rest wait, so that two objects
/// that answer each other for ever do not stop the clock.
const ROUNDS: usize = 16;

/// A change to the things in a world. One to a thing that has gone does nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Makes an object or an aircraft.
    Spawn {
        /// It is filled in as the change is queued.
        handle: u64,
        /// Of its type, or of its aircraft.
        id: String,
        /// Where.
        placing: Box<Placing>,
    },
    /// Puts a thing somewhere else. An aircraft is whole and fuelled again.
    Place(u64, Box<Placing>),
    /// Sends a signal.
    Signal {
        /// A handle.
        to: u64,
        /// What it says.
        signal: Signal,
        /// Above 0 for an alarm.
        delay_s: f64,
    },
    /// Sets a value other than a motion, as near as its bounds allow.
    Set(u64, ValueId, f64),
    /// Gives a thing a command.
    Order(u64, String),
    /// Gives a thing a call sign.
    Name(u64, String),
    /// Puts a thing in a team.
    Team(u64, u32),
    /// Gives an aircraft the pilot with that id, or none.
    Seat(u64, Option<String>),
    /// Reports an event, by kind and detail.
    Report(String, String),
    /// Tells a remote thing how it moves now.
    Guide(u64, Box<Guide>),
    /// Takes the player's aircraft out of the world, for a server that has no player.
    Vacate,
}

/// How a remote thing moves, until it is told again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guide {
    /// Where it is.
    pub body: Body,
    /// It keeps this, and its rates. Only an aircraft does; an object follows its own physics.
    pub acceleration_ecef_mps2: DVec3,
    /// An aircraft's, to show.
    pub controls: Controls,
    /// From 1 down to 0.
    pub health: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Queued {
    pub effect: Effect,
    /// It is from the host, and not from a plugin or a collision here.
    pub trusted: bool,
}

impl Effect {
    /// A signal with no delay.
    pub fn signal(to: u64, signal: Signal) -> Self {
        Effect::Signal { to, signal, delay_s: 0.0 }
    }

    /// Whether its numbers are all finite, and its places real.
    pub(super) fn is_sound(&self) -> bool {
        let is_motion = |position_ecef_m, velocity_mps: DVec3| {
            is_place(position_ecef_m) && velocity_mps.length() <= FASTEST_MPS
        };
        match self {
            Effect::Spawn { placing, .. } | Effect::Place(_, placing) => {
                is_motion(placing.position_ecef_m, placing.velocity_ecef_mps)
                    && DQuat::from_array(placing.body_to_ecef).length().is_finite()
            }
            Effect::Signal { signal, delay_s, .. } => {
                (signal.at_ecef_m + signal.amount + delay_s).is_finite()
            }
            Effect::Set(.., value) => value.is_finite(),
            Effect::Guide(_, guide) => {
                let Guide { body, acceleration_ecef_mps2, health, .. } = **guide;
                is_motion(body.position_ecef_m, body.velocity_ecef_mps)
                    && (acceleration_ecef_mps2 + body.rates_body_radps + health).is_finite()
                    && body.body_to_ecef.is_normalized()
            }
            _ => true,
        }
    }
}

impl World {
    /// Queues a change, which is made before anything next moves. It says whether it was taken: one
    /// with a number that is not finite is not, nor one too many.
    pub fn queue(&self, effect: Effect) -> bool {
        self.enqueue(effect, true)
    }

    /// Queues the making of an object or an aircraft. Gives its handle, or `NOBODY` if it is refused.
    pub fn spawn(&self, id: &str, placing: Placing) -> u64 {
        self.enqueue_spawn(id, placing, true)
    }

    /// The handle that the next thing to be made will have.
    pub fn next_handle(&self) -> u64 {
        self.objects.handles.borrow().next().unwrap_or(NOBODY)
    }

    pub(super) fn enqueue_spawn(&self, id: &str, placing: Placing, trusted: bool) -> u64 {
        let next = self.next_handle();
        let effect = Effect::Spawn { handle: NOBODY, id: id.into(), placing: Box::new(placing) };
        if self.enqueue(effect, trusted) { next } else { NOBODY }
    }

    pub(super) fn enqueue(&self, mut effect: Effect, trusted: bool) -> bool {
        let mut queue = self.objects.queue.borrow_mut();
        if !effect.is_sound() || queue.len() + self.objects.alarms.len() >= MOST_THINGS {
            return false;
        }
        if let Effect::Spawn { handle, .. } = &mut effect {
            let Some(next) = self.objects.handles.borrow_mut().reserve() else { return false };
            *handle = next;
        }
        queue.push_back(Queued { effect, trusted });
        true
    }

    /// Makes a change now, unless it must wait for a plugin to be loaded. A refusal is an error.
    pub fn change(&mut self, effect: Effect) -> Result<()> {
        let ready = self.objects.awake && self.objects.queue.get_mut().is_empty();
        let result = match effect {
            Effect::Order(handle, line) if ready => self.order(handle, &line),
            Effect::Seat(handle, id) if ready => self.seat(handle, id.as_deref()),
            effect => self
                .queue(effect)
                .then_some(())
                .context("the world has no room for that, or it is nowhere"),
        };
        if !result.as_ref().is_err_and(|error| error.is::<Fault>()) {
            self.make_changes()?;
        }
        result
    }

    /// Works through the queue, as far as the first change that waits for a plugin.
    pub(crate) fn make_changes(&mut self) -> Result<(), Fault> {
        for _ in 0..ROUNDS {
            let count = self.objects.queue.get_mut().len();
            for _ in 0..count {
                if self.is_wanting() {
                    return Ok(());
                }
                let Queued { effect, trusted } =
                    self.objects.queue.get_mut().pop_front().expect("it was counted");
                match self.apply(effect, trusted).map_err(anyhow::Error::downcast::<Fault>) {
                    Err(Ok(fault)) => return Err(fault),
                    // A plugin may well try something at every tick until it works.
                    Err(Err(refusal)) if trusted => {
                        self.report("command-failed", format!("{refusal:#}"))
                    }
                    _ => {}
                }
            }
            if count == 0 {
                break;
            }
        }
        Ok(())
    }

    pub(crate) fn report(&mut self, kind: &str, detail: String) {
        self.objects.reports.push((kind.into(), detail));
    }

    fn apply(&mut self, effect: Effect, trusted: bool) -> Result<()> {
        match effect {
            Effect::Spawn { handle, id, placing } => self.make(handle, &id, *placing, trusted)?,
            Effect::Place(handle, _) if !trusted && self.is_remote(handle) => {}
            Effect::Place(handle, placing) => match self.place_of(handle) {
                Some(Place::Rig(rig)) => self.renew_aircraft(rig, &placing)?,
                Some(Place::Object { kind, row }) => self.put_object(kind, row, &placed(&placing)),
                None => {}
            },
            Effect::Signal { to, signal, delay_s } if ticks(delay_s) > 0 => {
                self.objects.serial += 1;
                let when = (self.day.tick + ticks(delay_s), self.objects.serial);
                self.objects.alarms.insert(when, (to, signal));
            }
            Effect::Signal { to, signal, .. } => self.deliver(to, signal, trusted)?,
            Effect::Set(handle, id, value) => self.set_of(handle, id, value)?,
            Effect::Order(handle, line) => self.order(handle, &line)?,
            Effect::Name(handle, name) => match self.place_of(handle) {
                Some(Place::Rig(rig)) => self.objects.rigs[rig].name = name,
                Some(Place::Object { kind, row }) => {
                    self.objects.kinds[kind].objects[row]
                        .more
                        .iter_mut()
                        .for_each(|more| more.name.clone_from(&name));
                }
                None => {}
            },
            Effect::Team(handle, team) => match self.place_of(handle) {
                Some(Place::Rig(rig)) => self.objects.rigs[rig].team = team,
                Some(Place::Object { kind, row }) => {
                    self.objects.kinds[kind].objects[row].team = team
                }
                None => {}
            },
            Effect::Seat(handle, id) => self.seat(handle, id.as_deref())?,
            Effect::Report(kind, detail) => self.objects.reports.push((kind, detail)),
            Effect::Guide(handle, guide) if self.is_remote(handle) => self.guide(handle, &guide)?,
            Effect::Guide(..) => {}
            Effect::Vacate => {
                self.row_mut(0).craft.mode = Mode::Absent;
                self.objects.forget_places();
            }
        }
        Ok(())
    }

    pub(super) fn is_remote(&self, handle: u64) -> bool {
        let flags = match self.place_of(handle) {
            Some(Place::Rig(rig)) => self.objects.rigs[rig].flags,
            Some(Place::Object { kind, row }) => self.objects.kinds[kind].objects[row].flags,
            None => 0,
        };
        flags & THING_REMOTE != 0
    }

    fn make(&mut self, handle: u64, id: &str, mut placing: Placing, trusted: bool) -> Result<()> {
        placing.flags &= if trusted { THING_HUMAN | THING_REMOTE } else { 0 };
        placing.flags |= if self.is_remote(placing.owner) { THING_REMOTE } else { 0 };
        if let Some(kind) = self.type_named(id) {
            self.add_object(handle, kind, &placing)?;
        } else if let Some(fleet) = self.fleet_named(id) {
            self.add_aircraft(handle, fleet, &placing)?;
        } else {
            self.objects.handles.get_mut().release(handle);
            self.objects.deeds[1].push(Deed::left_out(handle));
            return Ok(());
        }
        let created = Signal {
            at_ecef_m: placing.position_ecef_m,
            from: placing.owner,
            ..Signal::new(SIGNAL_CREATED)
        };
        self.tell(handle, &created)?;
        self.note(DeedKind::Spawned, handle, created);
        Ok(())
    }

    pub(super) fn type_named(&self, id: &str) -> Option<usize> {
        self.kinds().iter().position(|kind| kind.version.id == id && !kind.is_aboard())
    }

    fn add_object(&mut self, handle: u64, kind: usize, placing: &Placing) -> Result<(), Fault> {
        let (its, tick) = (&mut self.objects.kinds[kind], self.day.tick);
        let more = (!its.light).then(|| its.new_mind(tick, &[]).map(More::fresh)).transpose()?;
        let Placing { position_ecef_m, velocity_ecef_mps, owner, team, flags, .. } = *placing;
        let row = its.objects.len();
        its.objects.push(Object {
            handle,
            owner,
            born_tick: tick,
            position_ecef_m,
            velocity_ecef_mps,
            team,
            flags,
            slack_m: 0.0,
            density_kgm3: 0.0,
            more,
        });
        self.objects.handles.get_mut().put(handle, Place::Object { kind, row });
        self.put_object(kind, row, &placed(placing));
        Ok(())
    }

    pub(super) fn put_object(&mut self, kind: usize, row: usize, body: &Body) {
        let (around, kinds) = self.around_kinds();
        let (physics, tracked) = (kinds[kind].description.physics, kinds[kind].is_tracked());
        let object = &mut kinds[kind].objects[row];
        object.set_body(body, physics);
        object.slack_m = 0.0;
        object.feel_air(around.day);
        if physics == Physics::Grounded {
            object.stand(around);
        }
        if tracked {
            self.objects.forget_places();
        }
    }

    pub(super) fn remove_object(&mut self, kind: usize, row: usize) {
        let (its, handles) = (&mut self.objects.kinds[kind], self.objects.handles.get_mut());
        let object = its.objects.swap_remove(row);
        object.more.iter().for_each(|more| its.drop_mind(&more.mind));
        handles.release(object.handle);
        if let Some(moved) = its.objects.get(row) {
            handles.put(moved.handle, Place::Object { kind, row });
        }
        if its.is_tracked() {
            self.objects.forget_places();
        }
    }

    /// Gives a thing a command. A pilot's seats that pilot, unless the one there has it too.
    pub(crate) fn order(&mut self, handle: u64, line: &str) -> Result<()> {
        let name = line.split(' ').next().unwrap_or_default();
        let kinds = self.kinds();
        let (kind, row) = match self.place_of(handle) {
            None => return Ok(()),
            Some(Place::Object { kind, row }) => {
                (Some(kind).filter(|&it| kinds[it].has_command(name)), row)
            }
            Some(Place::Rig(rig)) => {
                let model = &self.fleet_of(&self.objects.rigs[rig]).model;
                if model.description.commands.iter().any(|command| command.name == name) {
                    let private = self.row_mut(rig).private;
                    let instance = self.fleet_of(&self.objects.rigs[rig]).model.instance();
                    return instance.map_or(Ok(()), |instance| instance.command(private, line));
                }
                let aboard = self.objects.rigs[rig].minds.iter().map(|(kind, _)| *kind);
                let pilots = (0..kinds.len()).filter(|&kind| kinds[kind].stage() == Stage::Pilots);
                (aboard.chain(pilots).find(|&kind| kinds[kind].has_command(name)), rig)
            }
        };
        let kind = kind.with_context(|| {
            let commands = kinds.iter().flat_map(|kind| &kind.description.commands);
            let hint =
                did_you_mean(name, commands.map(|it| &it.name).filter(|other| *other != name));
            format!("{} has no command `{name}`{hint}", self.name_of(handle).unwrap_or_default())
        })?;
        if kinds[kind].stage() == Stage::Pilots {
            self.put_pilot(row, Some(kind))?;
        }
        self.call(kind, &[row], Entry::Command(line))?.map_err(|why| anyhow!(why))
    }

    fn seat(&mut self, handle: u64, id: Option<&str>) -> Result<()> {
        let pilots =
            || self.kinds().iter().enumerate().filter(|(_, kind)| kind.stage() == Stage::Pilots);
        let kind = pilots().find(|(_, kind)| Some(&*kind.version.id) == id).map(|(kind, _)| kind);
        if let Some(id) = id {
            let hint = || did_you_mean(id, pilots().map(|(_, kind)| &kind.version.id));
            ensure!(kind.is_some(), "there is no pilot `{id}`{}", hint());
        }
        Ok(self.rig_of(handle).map_or(Ok(()), |rig| self.put_pilot(rig, kind))?)
    }
}

impl More {
    pub(super) fn fresh(mind: super::object::Mind) -> Box<More> {
        let (body_to_ecef, rates_body_radps, acceleration_ecef_mps2, name) = Default::default();
        Box::new(More {
            body_to_ecef,
            rates_body_radps,
            acceleration_ecef_mps2,
            health: 1.0,
            name,
            mind,
        })
    }
}

/// The body that a placing asks for.
pub(super) fn placed(placing: &Placing) -> Body {
    let Placing { position_ecef_m, velocity_ecef_mps, .. } = *placing;
    let given =
        Some(DQuat::from_array(placing.body_to_ecef).normalize()).filter(|it| it.is_finite());
    let body_to_ecef = given.unwrap_or_else(|| facing(position_ecef_m, velocity_ecef_mps));
    Body { position_ecef_m, velocity_ecef_mps, body_to_ecef, rates_body_radps: DVec3::ZERO }
}
