//! A scenario's objects and aircraft: when each appears, and what has become of it.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use hardpoint_flight::body::Pose;
use hardpoint_flight::earth::Local;
use hardpoint_flight::random::Draws;
use hardpoint_plugin_api::abi::object::PLAYER;
use hardpoint_scenery::mission::{Place, orders};
use hardpoint_scenery::{Airfield, Mission, Surface};
use serde::{Deserialize, Serialize};

use super::run::airfield_at;
use super::{placing, team};
use crate::objects::{DeedKind, Effect};
use crate::{ValueId, World, ticks};

const REPLACE_AFTER_S: f64 = 8.0;
/// A scattered thing that would stand in water is drawn again, so many times at most.
const DRAWS: usize = 12;

/// What has become of the things of one name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Toll {
    placed: u32,
    /// Destroyed or removed, by whomever.
    pub gone: u32,
    /// By the player.
    pub kills: u32,
    pub points: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Forces {
    /// The tick, the place, and which of that place's things it is.
    due: BTreeSet<(u64, usize, u32)>,
    /// The place of each handle.
    alive: BTreeMap<u64, usize>,
    /// For each place, the replacements that have been sent for.
    replaced: Vec<u32>,
    /// For each group.
    pub tolls: Vec<Toll>,
    /// The player's, on anything.
    pub hits: u32,
    pub kills: u32,
}

impl Forces {
    pub fn new(mission: &Mission, tick: u64) -> Self {
        let mut forces = Forces {
            due: BTreeSet::new(),
            alive: BTreeMap::new(),
            replaced: vec![0; mission.places.len()],
            tolls: vec![Toll::default(); mission.roll.groups.len()],
            hits: 0,
            kills: 0,
        };
        let first =
            (0..mission.places.len()).filter(|&i| mission.places[i].get_ref().after.is_none());
        first.for_each(|index| forces.send_for(mission, index, tick));
        forces
    }

    /// Whether its rows are those of the mission.
    pub fn fits(&self, mission: &Mission) -> bool {
        let mut places = self.alive.values().chain(self.due.iter().map(|(_, place, _)| place));
        (self.replaced.len(), self.tolls.len()) == (mission.places.len(), mission.roll.groups.len())
            && places.all(|&place| place < mission.places.len())
    }

    fn send_for(&mut self, mission: &Mission, index: usize, tick: u64) {
        let place = mission.places[index].get_ref();
        let when = |serial| tick + ticks(place.delay.0 + f64::from(serial) * place.interval.0);
        self.due.extend((0..place.count()).map(|serial| (when(serial), index, serial)));
    }

    /// Whether no more is to come, and some has been.
    pub fn is_spent(&self) -> bool {
        self.due.is_empty() && self.alive.is_empty() && !self.tolls.is_empty()
    }

    /// The handles of a group that are still whole.
    pub fn of_group(&self, mission: &Mission, group: usize) -> impl Iterator<Item = u64> {
        let is_in = move |place: usize| mission.roll.of_places[place] == group;
        self.alive.iter().filter_map(move |(&handle, &place)| is_in(place).then_some(handle))
    }

    /// Whether any of a group has appeared.
    pub fn has_come(&self, group: usize) -> bool {
        self.tolls[group].placed > 0
    }

    /// Takes in the last tick's deeds. After the mission's end they count for nothing.
    pub fn follow(&mut self, mission: &Mission, world: &World, counts: bool) {
        for deed in world.deeds().iter().filter(|deed| deed.thing.handle != PLAYER) {
            let is_players = deed.signal.from == PLAYER && counts;
            let is_kill = is_players && deed.kind == DeedKind::Destroyed;
            self.hits += u32::from(is_players && deed.kind == DeedKind::Hit);
            self.kills += u32::from(is_kill);
            if deed.is_loss()
                && let Some(index) = self.alive.remove(&deed.thing.handle).filter(|_| counts)
            {
                self.lose(mission, index, is_kill, world.day().tick);
            }
        }
    }

    fn lose(&mut self, mission: &Mission, index: usize, is_kill: bool, tick: u64) {
        let (place, group) = (mission.places[index].get_ref(), mission.roll.of_places[index]);
        let toll = &mut self.tolls[group];
        toll.gone += 1;
        if is_kill {
            toll.kills += 1;
            toll.points += place.points.0;
        }
        let group = &mission.roll.groups[group];
        if toll.gone == group.total {
            group.followers.iter().for_each(|&next| self.send_for(mission, next, tick));
        }
        if self.replaced[index] < place.replacements.0 {
            let wait_s = place.replace_after.map_or(REPLACE_AFTER_S, |after| after.0);
            self.due.insert((tick + ticks(wait_s), index, place.count() + self.replaced[index]));
            self.replaced[index] += 1;
        }
    }

    /// Makes all whose time has come, about the airfield that has that place in the scenery.
    pub fn place_due(&mut self, mission: &Mission, airfield: usize, world: &mut World) {
        while let Some(&(tick, index, serial)) = self.due.first()
            && tick <= world.day().tick
        {
            self.due.pop_first();
            let (place, group) = (mission.places[index].get_ref(), mission.roll.of_places[index]);
            let draws = Draws::keyed([world.seed(), index as u64, tick << 20 ^ u64::from(serial)]);
            let pose = pose(place, serial, draws, airfield_at(airfield, world), world);
            self.tolls[group].placed += 1;
            let name = place.name.as_ref().map(|name| match mission.roll.groups[group].total {
                1 => name.clone(),
                _ => format!("{name} {}", self.tolls[group].placed),
            });
            self.alive.insert(spawn(place, pose, name, world), index);
            if let Some(message) = place.message.as_ref().filter(|_| serial == 0) {
                world.report("message", message.clone());
            }
        }
    }
}

/// Queues one of a place's things, with its values and its orders, and gives its handle.
fn spawn(place: &Place, pose: Pose, call_sign: Option<String>, world: &World) -> u64 {
    let handle = world.spawn(place.kind.get_ref(), placing(pose, place.speed.0, team(&place.team)));
    if let Some(name) = call_sign {
        world.queue(Effect::Name(handle, name));
    }
    for (name, &value) in &place.set {
        world.queue(Effect::Set(handle, ValueId::named(name.get_ref()), value));
    }
    for line in orders(&place.loadout, &place.orders) {
        world.queue(Effect::Order(handle, line.into_inner()));
    }
    handle
}

/// Where one of a place's things begins. Replacements take the places in the line again, in turn.
fn pose(place: &Place, serial: u32, mut draws: Draws, airfield: &Airfield, world: &World) -> Pose {
    let (first, heading_rad) = (place.at.local(airfield), place.heading.0.to_radians());
    let behind_m =
        DVec2::from_angle(heading_rad) * place.spacing.0 * f64::from(serial % place.count());
    let mut draw = || {
        let aside_m = DVec2::from_angle(TAU * draws.fraction()) * draws.fraction().sqrt();
        let offset_m = (aside_m * place.scatter.0 - behind_m).extend(0.0);
        Local::at(first.position_ecef_m() + first.to_ecef(offset_m))
    };
    let mut there = draw();
    for _ in (1..DRAWS).filter(|_| place.at.level.is_none()) {
        if world.scenery().ground(-there.down_ecef).surface == Surface::Water {
            there = draw();
        }
    }
    there.altitude_m =
        place.at.altitude_m(world.elevation_m(&there)) + place.scatter_height.0 * draws.fraction();
    Pose { place: there.geodetic(), euler_rad: DVec3::Z * heading_rad, ..Pose::default() }
}
