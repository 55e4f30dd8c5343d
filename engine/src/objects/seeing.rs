//! Looking at things: by handle, all of them, or those nearby.

use glam::DVec3;
use hardpoint_flight::body::Body;
use hardpoint_plugin_api::abi::object::*;
use hardpoint_plugin_api::sdk::world::tag;

use super::handles::Place;
use super::object::{Object, Rig};
use super::{Deed, Kind};
use crate::world::{Craft, Fleet, Mode};
use crate::{Model, TICK_S, World};

const AIRCRAFT_HIT_POINTS: f64 = 10.0;

/// The things that a search can find, sorted along the axis on which they are most spread out.
pub(super) struct Blips {
    axis: usize,
    sorted: Vec<Blip>,
}

#[derive(Clone, Copy)]
struct Blip {
    at_ecef_m: DVec3,
    handle: u64,
    group: u32,
}

impl World {
    /// Every aircraft, the player's first. A craft's number is its handle.
    pub fn aircraft(&self) -> impl Iterator<Item = (&Model, &Craft)> {
        self.fleets().flat_map(|fleet| fleet.crafts().map(|craft| (&fleet.model, craft)))
    }

    /// What the aircraft fly, the player's first.
    pub fn models(&self) -> impl Iterator<Item = &Model> {
        self.fleets().map(|fleet| &fleet.model)
    }

    /// Every object.
    pub fn objects(&self) -> impl Iterator<Item = (&Kind, &Object)> {
        self.kinds().iter().flat_map(|kind| kind.objects.iter().map(move |object| (kind, object)))
    }

    /// The types and the pilots; none while the world is asleep.
    pub fn kinds(&self) -> &[Kind] {
        &self.objects.kinds
    }

    /// Whether it has loaded the types and the pilots.
    pub fn is_awake(&self) -> bool {
        self.objects.awake
    }

    /// What was made, harmed and removed in the last tick, and between it and the one before.
    pub fn deeds(&self) -> &[Deed] {
        &self.objects.deeds
    }

    pub(crate) fn fleets(&self) -> impl Iterator<Item = &Fleet> {
        std::iter::once(&self.fleet).chain(&self.objects.fleets)
    }

    #[inline]
    pub(super) fn place_of(&self, handle: u64) -> Option<Place> {
        if handle < self.fleet.count() as u64 {
            return self.objects.awake.then_some(Place::Rig(handle as usize));
        }
        self.objects.handles.borrow().place(handle)
    }

    #[inline]
    pub(super) fn rig_of(&self, handle: u64) -> Option<usize> {
        if let Place::Rig(rig) = self.place_of(handle)? { Some(rig) } else { None }
    }

    #[inline]
    pub(super) fn fleet_of(&self, rig: &Rig) -> &Fleet {
        rig.fleet.map_or(&self.fleet, |fleet| &self.objects.fleets[fleet])
    }

    /// The fleet that an aircraft is in, and its row there.
    pub(crate) fn berth(&self, handle: u64) -> Option<(&Fleet, usize)> {
        if handle < self.fleet.count() as u64 {
            return Some((&self.fleet, handle as usize));
        }
        let rig = &self.objects.rigs[self.rig_of(handle)?];
        Some((self.fleet_of(rig), rig.row))
    }

    /// The aircraft with that handle.
    pub fn craft(&self, handle: u64) -> Option<(&Model, &Craft)> {
        self.berth(handle).map(|(fleet, row)| (&fleet.model, fleet.craft(row)))
    }

    /// The object with that handle.
    pub fn object(&self, handle: u64) -> Option<(&Kind, &Object)> {
        let Place::Object { kind, row } = self.place_of(handle)? else { return None };
        Some((&self.objects.kinds[kind], &self.objects.kinds[kind].objects[row]))
    }

    /// The aircraft or the object with that handle, unless it has gone.
    pub fn thing(&self, handle: u64) -> Option<Thing> {
        match self.place_of(handle) {
            Some(Place::Rig(rig)) => Some(self.aircraft_thing(&self.objects.rigs[rig])),
            Some(Place::Object { kind, row }) => Some(self.object_thing(kind, row)),
            None => self.berth(handle).map(|(_, row)| self.aircraft_thing(&Rig::of_copy(row))),
        }
    }

    /// The id of a thing's type or aircraft.
    pub fn id_of(&self, handle: u64) -> Option<&str> {
        match self.place_of(handle) {
            Some(Place::Object { kind, .. }) => Some(&self.objects.kinds[kind].version.id),
            _ => self.craft(handle).map(|(model, _)| &*model.version.id),
        }
    }

    /// A thing's call sign, which is empty if it has none.
    pub fn call_sign(&self, handle: u64) -> &str {
        match self.place_of(handle) {
            Some(Place::Rig(rig)) => &self.objects.rigs[rig].name,
            _ => self
                .object(handle)
                .and_then(|(_, it)| it.more.as_ref())
                .map_or("", |more| &more.name),
        }
    }

    /// A thing's call sign, or else its type's title, or else its id.
    pub fn name_of(&self, handle: u64) -> Option<&str> {
        let title = self.object(handle).map_or("", |(kind, _)| &kind.description.title);
        [self.call_sign(handle), title]
            .into_iter()
            .find(|name| !name.is_empty())
            .or_else(|| self.id_of(handle))
    }

    pub(super) fn aircraft_thing(&self, rig: &Rig) -> Thing {
        let fleet = self.fleet_of(rig);
        let (model, craft) = (&fleet.model, fleet.craft(rig.row));
        let lost = matches!(craft.mode, Mode::Wrecked | Mode::Falling | Mode::Absent);
        Thing {
            handle: rig.handle,
            owner: rig.handle,
            acceleration_ecef_mps2: rig.acceleration_ecef_mps2,
            radius_m: model.radius_m(),
            mass_kg: model.description.mass.mass_kg + craft.fuel_kg + craft.carried_kg(),
            hit_points: AIRCRAFT_HIT_POINTS,
            health: craft.health,
            age_s: self.age_s(rig.born_tick),
            kind: tag(&model.version.id),
            group: GROUP_AIRCRAFT,
            team: rig.team,
            flags: rig.flags
                | if lost { THING_DESTROYED } else { 0 }
                | if craft.on_ground { THING_ON_GROUND } else { 0 },
            ..thing_at(&craft.body)
        }
    }

    pub(super) fn object_thing(&self, kind: usize, row: usize) -> Thing {
        let kind = &self.objects.kinds[kind];
        let (description, object) = (&*kind.description, &kind.objects[row]);
        let more = object.more.as_deref();
        Thing {
            handle: object.handle,
            owner: object.owner,
            acceleration_ecef_mps2: more.map_or_else(
                || object.falling_mps2(description.drag_area_m2 / description.mass_kg),
                |more| more.acceleration_ecef_mps2,
            ),
            radius_m: description.radius_m,
            mass_kg: description.mass_kg + more.map_or(0.0, |more| more.mind.burden.mass_kg),
            hit_points: description.hit_points,
            health: object.health(),
            age_s: self.age_s(object.born_tick),
            kind: kind.tag,
            group: description.group as u32,
            team: object.team,
            flags: object.flags,
            ..thing_at(&object.body())
        }
    }

    fn age_s(&self, born_tick: u64) -> f64 {
        self.day.tick.saturating_sub(born_tick) as f64 * TICK_S
    }

    /// At most `count` things of those `GROUP_` constants within a range, nearest first. Of weapons
    /// and effects, only those that are described as tracked.
    pub fn nearby(
        &self,
        centre_ecef_m: DVec3,
        range_m: f64,
        groups: u32,
        count: usize,
    ) -> Vec<Thing> {
        let Blips { axis, sorted } = self.objects.blips.get_or_init(|| self.blips());
        let (mut found, mut range2_m2) = (Vec::<(f64, u64)>::new(), range_m * range_m);
        let keep_nearest = |found: &mut Vec<(f64, u64)>| {
            found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            found.truncate(count);
        };
        // Outward both ways in turn, while the range shrinks to that of the furthest one wanted.
        let middle = sorted.partition_point(|blip| blip.at_ecef_m[*axis] < centre_ecef_m[*axis]);
        for step in 0.. {
            let sides = [middle + step, middle.wrapping_sub(step + 1)].map(|at| sorted.get(at));
            let mut within = false;
            for &Blip { at_ecef_m, handle, group } in sides.into_iter().flatten() {
                let apart_m = at_ecef_m - centre_ecef_m;
                within |= apart_m[*axis].powi(2) <= range2_m2;
                if group & groups != 0 && apart_m.length_squared() <= range2_m2 {
                    found.push((apart_m.length_squared(), handle));
                }
            }
            if !within {
                break;
            }
            if found.len() >= count.saturating_mul(2).max(4) {
                keep_nearest(&mut found);
                range2_m2 = found.last().map_or(-1.0, |furthest| furthest.0);
            }
        }
        keep_nearest(&mut found);
        found.iter().filter_map(|&(_, handle)| self.thing(handle)).collect()
    }

    fn blips(&self) -> Blips {
        let blip = |at_ecef_m, handle, group| Blip { at_ecef_m, handle, group };
        let crafts = self.aircraft().map(|(_, craft)| craft).filter(|it| it.mode != Mode::Absent);
        let mut sorted: Vec<_> =
            crafts.map(|it| blip(it.body.position_ecef_m, it.number, GROUP_AIRCRAFT)).collect();
        for kind in self.kinds().iter().filter(|kind| kind.is_tracked()) {
            let group = kind.description.group as u32;
            sorted.extend(kind.objects.iter().map(|it| blip(it.position_ecef_m, it.handle, group)));
        }
        let gaps_m = sorted.windows(2).map(|pair| (pair[0].at_ecef_m - pair[1].at_ecef_m).abs());
        let axis = gaps_m.sum::<DVec3>().max_position();
        sorted.sort_unstable_by(|a, b| a.at_ecef_m[axis].total_cmp(&b.at_ecef_m[axis]));
        Blips { axis, sorted }
    }
}

fn thing_at(body: &Body) -> Thing {
    let Body { position_ecef_m, velocity_ecef_mps, body_to_ecef, rates_body_radps } = *body;
    let body_to_ecef = body_to_ecef.to_array();
    Thing { position_ecef_m, velocity_ecef_mps, body_to_ecef, rates_body_radps, ..Thing::default() }
}
