//! Delivering signals, and what the engine does about them: damage, destruction and removal.

use hardpoint_plugin_api::abi::object::*;
use serde::{Deserialize, Serialize};

use super::Effect;
use super::handles::Place;
use super::kind::Entry;
use crate::{Fault, World};

/// Something that became of a thing, for scores and for other computers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deed {
    /// What.
    pub kind: DeedKind,
    /// The thing, just after.
    pub thing: Thing,
    /// What did it, and who is credited.
    pub signal: Signal,
}

impl Deed {
    /// Whether the thing has been destroyed, or has gone.
    pub(crate) fn is_loss(&self) -> bool {
        matches!(self.kind, DeedKind::Destroyed | DeedKind::Removed)
    }
}

/// What became of a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DeedKind {
    /// It was made, or an aircraft was placed afresh.
    Spawned,
    /// It lost hit points.
    Hit,
    /// It ran out of them, or crashed.
    Destroyed,
    /// It is remote, and something here harmed it. Its own computer must be told.
    Claimed,
    /// It has gone.
    Removed,
}

impl World {
    pub(super) fn ring_alarms(&mut self) {
        let now = self.day.tick;
        while let Some(alarm) =
            self.objects.alarms.first_entry().filter(|alarm| alarm.key().0 <= now)
        {
            let (to, signal) = alarm.remove();
            self.send(to, signal);
        }
    }

    pub(super) fn send(&self, to: u64, signal: Signal) {
        self.request(Effect::signal(to, signal));
    }

    pub(super) fn note(&mut self, kind: DeedKind, handle: u64, signal: Signal) {
        if let Some(thing) = self.thing(handle) {
            self.objects.new_deeds.push(Deed { kind, thing, signal });
        }
    }

    /// Lets a thing hear a signal, and does nothing more.
    pub(super) fn tell(&mut self, to: u64, signal: &Signal) -> Result<(), Fault> {
        let hear = |world: &mut World, kind, row| {
            world.call(kind, &[row], Entry::Signal(signal)).map(drop)
        };
        match self.place_of(to) {
            Some(Place::Object { kind, row }) => hear(self, kind, row),
            Some(Place::Rig(rig)) => {
                let aboard: Vec<_> = self.objects.rigs[rig].aboard().collect();
                aboard.into_iter().try_for_each(|kind| hear(self, kind, rig))
            }
            None => Ok(()),
        }
    }

    /// Acts on a signal, and lets the thing hear it. Only the host is `trusted` with remote things.
    pub(super) fn deliver(&mut self, to: u64, signal: Signal, trusted: bool) -> Result<(), Fault> {
        let Some(place) = self.place_of(to) else { return Ok(()) };
        let foreign = !trusted && self.is_remote(to);
        match (signal.kind, place) {
            (SIGNAL_DAMAGE, _) => self.harm(to, signal, trusted),
            (SIGNAL_DESTROYED | SIGNAL_REPAIR, _) | (SIGNAL_REMOVE, Place::Rig(_)) if foreign => {
                Ok(())
            }
            (SIGNAL_DESTROYED, _) => self.destroy(to, signal),
            (SIGNAL_REPAIR, _) => {
                if let Some(thing) = self.thing(to).filter(is_harmable) {
                    self.set_health(
                        place,
                        thing.health + signal.amount.max(0.0) / thing.hit_points,
                    );
                }
                self.tell(to, &signal)
            }
            (SIGNAL_REMOVE, Place::Rig(rig)) if rig < self.fleet.count() => Ok(()),
            (SIGNAL_REMOVE, _) => {
                self.tell(to, &signal)?;
                self.note(DeedKind::Removed, to, signal);
                match place {
                    Place::Rig(rig) => self.remove_aircraft(rig),
                    Place::Object { kind, row } => self.remove_object(kind, row),
                }
                Ok(())
            }
            _ => self.tell(to, &signal),
        }
    }

    pub(super) fn set_health(&mut self, place: Place, health: f64) {
        // Ten tenths leave a trace behind.
        let health = if health < 1e-9 { 0.0 } else { health.min(1.0) };
        match place {
            Place::Rig(rig) => self.row_mut(rig).craft.health = health,
            Place::Object { kind, row } => {
                if let Some(more) = &mut self.objects.kinds[kind].objects[row].more {
                    more.health = health;
                }
            }
        }
    }

    /// Whether it is an aircraft that has only just been made, changed or relocated.
    pub(super) fn has_grace(&self, handle: u64) -> bool {
        self.craft(handle).is_some_and(|(_, craft)| craft.grace_ticks > 0)
    }

    fn harm(&mut self, to: u64, signal: Signal, trusted: bool) -> Result<(), Fault> {
        let (Some(place), Some(thing)) = (self.place_of(to), self.thing(to)) else { return Ok(()) };
        let by = self.thing(signal.from).filter(|by| by.handle != to);
        let friendly =
            by.is_some_and(|by| by.team != 0 && by.team == thing.team) && signal.cause != 0;
        // Whether a remote aircraft is immune is for its own computer to say.
        let immune = !thing.is(THING_REMOTE) && self.has_grace(to);
        if !trusted && self.is_remote(signal.from) || friendly || immune || signal.amount <= 0.0 {
            return Ok(());
        }
        if !is_harmable(&thing) {
            return if thing.is(THING_DESTROYED) { Ok(()) } else { self.tell(to, &signal) };
        }
        if thing.is(THING_REMOTE) && !trusted {
            self.note(DeedKind::Claimed, to, signal);
            return Ok(());
        }
        self.set_health(place, thing.health - signal.amount / thing.hit_points);
        if let (Place::Rig(rig), Some(by)) = (place, by) {
            self.objects.rigs[rig].attacker = Some((by.handle, signal.cause));
        }
        self.report("hit", self.story(to, &signal));
        self.note(DeedKind::Hit, to, signal);
        self.tell(to, &signal)?;
        let spent =
            self.thing(to).is_some_and(|thing| thing.health == 0.0 && !thing.is(THING_REMOTE));
        if spent { self.destroy(to, signal) } else { Ok(()) }
    }

    pub(super) fn destroy(&mut self, handle: u64, cause: Signal) -> Result<(), Fault> {
        let Some(place) = self.place_of(handle) else { return Ok(()) };
        let flags = match place {
            Place::Rig(rig) => &mut self.objects.rigs[rig].flags,
            Place::Object { kind, row } => &mut self.objects.kinds[kind].objects[row].flags,
        };
        if std::mem::replace(flags, *flags | THING_DESTROYED) & THING_DESTROYED != 0 {
            return Ok(());
        }
        self.set_health(place, 0.0);
        let mut story = self.story(handle, &cause);
        if let Place::Rig(rig) = place {
            story.extend(self.bring_down(rig).map(|how| format!(": {how}")));
        }
        let signal = Signal { kind: SIGNAL_DESTROYED, ..cause };
        self.report("destroyed", story);
        self.note(DeedKind::Destroyed, handle, signal);
        self.tell(handle, &signal)
    }

    /// As in `Viper, by Falcon with M61 round`.
    fn story(&self, handle: u64, signal: &Signal) -> String {
        let mut story = self.name_of(handle).unwrap_or_default().to_owned();
        let by = self.name_of(signal.from).filter(|_| signal.from != handle);
        story.extend(by.map(|name| format!(", by {name}")));
        let cause = self.kinds().iter().find(|kind| kind.tag == signal.cause && !kind.is_aboard());
        let title = cause
            .map(|kind| &kind.description.title)
            .filter(|it| !it.is_empty() && Some(it.as_str()) != by);
        story.extend(title.map(|title| format!(" with {title}")));
        story
    }
}

fn is_harmable(thing: &Thing) -> bool {
    thing.hit_points > 0.0 && !thing.is(THING_DESTROYED)
}
