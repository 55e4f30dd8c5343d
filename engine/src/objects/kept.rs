//! The objects' part of a keyframe, and taking it up with the same code or with other versions.

use std::collections::HashMap;

use hardpoint_plugin_api::abi::object::Signal;
use hardpoint_plugin_api::description::Physics;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::effects::Queued;
use super::handles::{Handles, Place};
use super::object::{Mind, More, Object, Rig};
use super::soundness::is_place;
use super::supplying::blamed;
use super::{Deed, Effect, Kind, Objects};
use crate::plugins::Code;
use crate::world::{Fleet, Keyframe};
use crate::{Fault, Model, Version, World};

/// Gives the code to run in place of a version that a keyframe names. With none, its things are left out.
pub type Codes<'a> = &'a dyn Fn(&Version) -> Option<Code>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Kept {
    awake: bool,
    kinds: Vec<KeptKind>,
    /// Each as if it were the only one in the world.
    fleets: Vec<Keyframe>,
    rigs: Vec<Rig>,
    /// The private states of each rig's minds.
    saved: Vec<Vec<Vec<u8>>>,
    handles: Handles,
    queue: Vec<Queued>,
    alarms: Vec<((u64, u64), (u64, Signal))>,
    serial: u64,
    missing: Vec<String>,
    deeds: Vec<Deed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct KeptKind {
    version: Version,
    /// Names and defaults.
    values: Vec<(String, f64)>,
    objects: Vec<Object>,
    /// The private states of those that have minds.
    saved: Vec<Vec<u8>>,
}

impl Kept {
    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        let aircraft = self.fleets.iter().map(|fleet| &fleet.version);
        aircraft.chain(self.kinds.iter().map(|kind| &kind.version))
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let mind = |saved: &Vec<u8>| size_of::<More>() + 64 + saved.len();
        let kind = |kind: &KeptKind| {
            256 + 64 * kind.values.len()
                + size_of_val(&*kind.objects)
                + kind.saved.iter().map(mind).sum::<usize>()
        };
        let rest =
            self.fleets.iter().map(Keyframe::bytes).chain(self.saved.iter().flatten().map(mind));
        self.kinds.iter().map(kind).chain(rest).sum::<usize>() + size_of_val(&*self.alarms)
    }

    /// Whether its parts fit together, as those from a file may not.
    pub fn is_consistent(&self, copies: usize) -> bool {
        let fits = |kind: usize, mind: &Mind| {
            self.kinds.get(kind).is_some_and(|it| it.values.len() == mind.values.len())
        };
        let is_sound = |(index, kind): (usize, &KeptKind)| {
            let mut mores = kind.objects.iter().flat_map(|object| &object.more);
            kind.objects.iter().all(|object| is_place(object.position_ecef_m))
                && mores.clone().count() == kind.saved.len()
                && mores.all(|more| {
                    fits(index, &more.mind) && more.body_to_ecef.is_none_or(|it| it.is_normalized())
                })
        };
        let is_manned = |(rig, saved): (&Rig, &Vec<_>)| {
            rig.minds.len() == saved.len() && rig.minds.iter().all(|(kind, mind)| fits(*kind, mind))
        };
        let (own, others) = self.rigs.split_at(copies.min(self.rigs.len()));
        let mut flown: Vec<_> = self.fleets.iter().flat_map(Keyframe::numbers).collect();
        let mut rigged: Vec<_> = others.iter().map(|rig| rig.handle).collect();
        flown.sort_unstable();
        rigged.sort_unstable();
        let objects = self.kinds.iter().flat_map(|kind| &kind.objects).map(|object| object.handle);
        let reserved = self.queue.iter().filter_map(|queued| match queued.effect {
            Effect::Spawn { handle, .. } => Some(handle),
            _ => None,
        });
        own.iter().map(|rig| rig.handle).eq(0..if self.awake { copies as u64 } else { 0 })
            && flown == rigged
            && self.rigs.len() == self.saved.len()
            && self.rigs.iter().zip(&self.saved).all(is_manned)
            && self.kinds.iter().enumerate().all(is_sound)
            && self.fleets.iter().all(Keyframe::has_whole_rows)
            && self.queue.iter().all(|queued| queued.effect.is_sound())
            && self.handles.accounts_for(flown.into_iter().chain(objects).chain(reserved))
    }
}

impl KeptKind {
    /// A mind for the new code. A value carries over by name, unless its default has changed.
    fn revive(&self, kind: &Kind, old: &Mind, saved: &[u8]) -> Result<Mind, Fault> {
        let Mind { mut values, private, .. } = kind.new_mind(0, saved)?;
        for (index, (value, new)) in values.iter_mut().zip(&kind.description.values).enumerate() {
            let input = &new.input;
            let is_it =
                |(name, default): &(String, f64)| *default == input.default && *name == input.name;
            let unmoved = self.values.get(index).is_some_and(is_it).then_some(index);
            if let Some(column) = unmoved.or_else(|| self.values.iter().position(is_it)) {
                let (kept, narrowed) = (old.values[column], !new.read_only);
                *value = if narrowed { kept.clamp(input.min, input.max) } else { kept };
            }
        }
        Ok(Mind { values, private, ..*old })
    }

    /// Gives the new code its objects.
    fn fill(&self, kind: &mut Kind, tick: u64) -> Result<(), Fault> {
        let mut saved = self.saved.iter();
        for old in &self.objects {
            let kept = old.more.as_ref().zip(old.more.as_ref().and_then(|_| saved.next()));
            let more = match kept {
                _ if kind.light => None,
                Some((more, saved)) => Some(Box::new(More {
                    mind: self.revive(kind, &more.mind, saved)?,
                    name: more.name.clone(),
                    ..**more
                })),
                None => Some(More::fresh(kind.new_mind(tick, &[])?)),
            };
            let mut object = Object { more, ..*old };
            if let Some(more) = &mut object.more {
                more.body_to_ecef =
                    (kind.description.physics != Physics::Point).then(|| old.body().body_to_ecef);
            }
            kind.objects.push(object);
        }
        Ok(())
    }
}

/// The fleet and the row of each aircraft, by its handle.
type Berths = HashMap<u64, (Option<usize>, usize)>;

impl Objects {
    /// Gives the new place of each kept kind that is now a fitting or a pilot.
    fn revive_kinds(
        &mut self,
        kept: &Kept,
        codes: Codes,
        tick: u64,
    ) -> Result<Vec<Option<usize>>, Fault> {
        let mut aboard = Vec::new();
        for old in &kept.kinds {
            let index = self.kinds.len();
            let mut kind =
                codes(&old.version).map(|code| blamed(code, Kind::create)).transpose()?;
            match kind.as_mut().filter(|kind| !kind.is_aboard()) {
                Some(kind) => old.fill(kind, tick)?,
                None => old.objects.iter().for_each(|object| self.leave_out(object.handle)),
            }
            for (row, object) in kind.iter().flat_map(|kind| &kind.objects).enumerate() {
                self.handles.get_mut().put(object.handle, Place::Object { kind: index, row });
            }
            aboard.push(kind.as_ref().is_some_and(Kind::is_aboard).then_some(index));
            self.kinds.extend(kind);
        }
        Ok(aboard)
    }

    fn revive_rigs(
        &mut self,
        kept: &Kept,
        berths: &Berths,
        aboard: &[Option<usize>],
    ) -> Result<(), Fault> {
        for (old, saved) in kept.rigs.iter().zip(&kept.saved) {
            let Some(&(fleet, row)) = berths.get(&old.handle) else {
                self.leave_out(old.handle);
                continue;
            };
            self.handles.get_mut().put(old.handle, Place::Rig(self.rigs.len()));
            let (minds, name) = (Vec::new(), old.name.clone());
            // It is added first, so that after a fault its minds are dropped with the rest.
            let rig = self.rigs.push_mut(Rig { fleet, row, minds, name, ..*old });
            for ((was, mind), saved) in old.minds.iter().zip(saved) {
                if let Some(kind) = aboard[*was] {
                    let mind = kept.kinds[*was].revive(&self.kinds[kind], mind, saved)?;
                    rig.minds.push((kind, mind));
                }
            }
        }
        Ok(())
    }
}

impl World {
    pub(crate) fn keep_objects(&self) -> Result<Kept, Fault> {
        let objects = &self.objects;
        let keep = |kind: &Kind| {
            let mores = kind.objects.iter().flat_map(|object| &object.more);
            let inputs = kind.description.values.iter().map(|value| &value.input);
            Ok(KeptKind {
                version: kind.version.clone(),
                values: inputs.map(|input| (input.name.clone(), input.default)).collect(),
                objects: kind.objects.clone(),
                saved: mores.map(|more| kind.save(&more.mind)).collect::<Result<_, _>>()?,
            })
        };
        let save = |rig: &Rig| {
            rig.minds.iter().map(|(kind, mind)| objects.kinds[*kind].save(mind)).collect()
        };
        Ok(Kept {
            awake: objects.awake,
            kinds: objects.kinds.iter().map(keep).collect::<Result<_, _>>()?,
            fleets: objects
                .fleets
                .iter()
                .map(|fleet| self.keep_fleet(fleet))
                .collect::<Result<_, _>>()?,
            rigs: objects.rigs.clone(),
            saved: objects.rigs.iter().map(save).collect::<Result<_, _>>()?,
            handles: objects.handles.borrow().clone(),
            queue: objects.queue.borrow().iter().cloned().collect(),
            alarms: objects.alarms.iter().map(|(when, alarm)| (*when, *alarm)).collect(),
            serial: objects.serial,
            missing: objects.missing.clone(),
            deeds: objects.new_deeds.clone(),
        })
    }

    /// Takes up kept objects in place of its own. If they cannot be made, its own stay.
    pub(crate) fn restore_objects(&mut self, kept: &Kept, codes: Codes) -> Result<(), Fault> {
        let mut objects = Objects::default();
        (objects.awake, objects.serial) = (kept.awake, kept.serial);
        (objects.missing, objects.new_deeds) = (kept.missing.clone(), kept.deeds.clone());
        *objects.handles.get_mut() = kept.handles.vacated();
        objects.queue.get_mut().extend(kept.queue.iter().cloned());
        objects.alarms.extend(kept.alarms.iter().copied());
        let aboard = objects.revive_kinds(kept, codes, self.day.tick)?;

        let copies = (0..self.fleet.count()).take(kept.rigs.len());
        let mut berths: Berths = copies.map(|row| (row as u64, (None, row))).collect();
        let mut changed = Vec::new();
        for old in &kept.fleets {
            let Some(code) = codes(&old.version) else { continue };
            let fleet = Some(objects.fleets.len());
            changed.extend((code.version != old.version).then_some(fleet));
            berths.extend(old.numbers().enumerate().map(|(row, handle)| (handle, (fleet, row))));
            objects.fleets.push(Fleet::restore(old, blamed(code, Model::create)?)?);
        }
        objects.revive_rigs(kept, &berths, &aboard)?;

        objects.reports = std::mem::take(&mut self.objects.reports);
        self.objects = objects;
        (0..self.objects.rigs.len()).for_each(|rig| self.sum_burdens(rig));
        changed.into_iter().for_each(|fleet| self.announce_change(fleet));
        self.fit_all()
    }

    /// Runs its objects and its other aircraft with other code, or with the same made afresh.
    pub fn refit(&mut self, codes: Codes) -> Result<(), Fault> {
        self.restore_objects(&Kept { missing: Vec::new(), ..self.keep_objects()? }, codes)
    }

    /// Adds the objects' state, without the kinds that have none, to a hash.
    pub(crate) fn hash_objects(&self, hash: &mut Xxh3) {
        let Objects { kinds, rigs, alarms, queue, .. } = &self.objects;
        let mut bytes = Vec::new();
        let mut add =
            |written: postcard::Result<Vec<u8>>| hash.update(&written.expect("it is plain data"));
        for kind in kinds.iter().filter(|kind| !kind.objects.is_empty()) {
            add(postcard::to_stdvec(&(kind.tag, &kind.objects)));
        }
        for rig in rigs {
            let minds: Vec<_> =
                rig.minds.iter().map(|(kind, mind)| (kinds[*kind].tag, mind)).collect();
            let Rig { handle, team, flags, attacker, .. } = rig;
            bytes = postcard::to_extend(&(handle, team, flags, attacker, minds), bytes)
                .expect("it is plain data");
        }
        add(postcard::to_extend(&(alarms, queue), bytes));
    }
}
