//! Changes to things. They are plain data, and wait in one queue, so that no plugin is ever called
//! while the world is half changed.

use anyhow::{Context, Result};
use glam::DVec3;
use hardpoint_flight::body::Body;
use hardpoint_plugin_api::abi::aircraft::Controls;
use hardpoint_plugin_api::abi::object::*;
use hardpoint_plugin_api::abi::world::Placing;
use serde::{Deserialize, Serialize};

use super::MOST_THINGS;
use super::handles::Place;
use super::making::placed;
use crate::world::Mode;
use crate::{Fault, ValueId, World, ticks};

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
}

impl World {
    /// Queues a change, which is made before anything next moves. It says whether it was taken: one
    /// with a number that is not finite is not, nor one too many.
    pub fn queue(&self, effect: Effect) -> bool {
        self.enqueue(Queued { effect, trusted: true })
    }

    /// Queues the making of an object or an aircraft. Gives its handle, or `NOBODY` if it is refused.
    pub fn spawn(&self, id: &str, placing: Placing) -> u64 {
        self.spawn_with(World::queue, id, placing)
    }

    /// Queues a change that a plugin or a collision asks for, which has no say over remote things.
    pub(super) fn request(&self, effect: Effect) -> bool {
        self.enqueue(Queued { effect, trusted: false })
    }

    /// The handle that the next thing to be made will have.
    pub fn next_handle(&self) -> u64 {
        self.objects.handles.borrow().next().unwrap_or(NOBODY)
    }

    pub(super) fn spawn_with(
        &self,
        queue: impl FnOnce(&World, Effect) -> bool,
        id: &str,
        placing: Placing,
    ) -> u64 {
        let next = self.next_handle();
        let effect = Effect::Spawn { handle: NOBODY, id: id.into(), placing: Box::new(placing) };
        if queue(self, effect) { next } else { NOBODY }
    }

    fn enqueue(&self, Queued { mut effect, trusted }: Queued) -> bool {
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
                    if let Some(more) = &mut self.objects.kinds[kind].objects[row].more {
                        more.name = name;
                    }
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
}
