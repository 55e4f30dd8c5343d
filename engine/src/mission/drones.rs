//! Aircraft that the player has asked for, to shoot at or to be shot at by.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};
use hardpoint_flight::body::Pose;
use hardpoint_flight::earth::Local;
use hardpoint_flight::random::Draws;
use hardpoint_plugin_api::abi::object::{PLAYER, SIGNAL_REMOVE, Signal};
use serde::{Deserialize, Serialize};

use super::{placing, team};
use crate::objects::Effect;
use crate::{TICKS_PER_S, ValueId, World};

/// Of one aircraft and one kind.
pub const MOST_DRONES: u32 = 1000;
const LAUNCH_TICKS: u64 = 8 * TICKS_PER_S;
/// From the player, and within easy reach.
const DRONE_RANGE_M: f64 = 3000.0;
/// Far enough off to be seen coming.
const KILLER_RANGE_M: f64 = 6000.0;
const LEAST_HEIGHT_M: f64 = 800.0;

/// The drones, or the killers, of one aircraft.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Flock {
    /// Its id.
    pub aircraft: String,
    /// They attack the player. Drones only wander.
    pub killers: bool,
    /// How many are kept in the air.
    pub count: u32,
    alive: Vec<u64>,
    launched: u32,
    due_tick: u64,
}

impl Flock {
    /// The one of that aircraft and kind, which is added empty if there is none.
    pub(super) fn among<'a>(flocks: &'a mut Vec<Flock>, id: &str, killers: bool) -> &'a mut Flock {
        match flocks.iter().position(|it| it.aircraft == id && it.killers == killers) {
            Some(index) => &mut flocks[index],
            None => flocks.push_mut(Flock { aircraft: id.into(), killers, ..Flock::default() }),
        }
    }

    /// Those that are too many go at once.
    pub(super) fn resize(&mut self, count: u32, world: &World) {
        self.count = count;
        for to in self.alive.drain(self.alive.len().min(count as usize)..) {
            world.queue(Effect::signal(to, Signal::new(SIGNAL_REMOVE)));
        }
    }

    /// Says whether it is still wanted.
    pub(super) fn tick(&mut self, world: &World) -> bool {
        let (now, before) = (world.day().tick, self.alive.len());
        for deed in world.deeds().iter().filter(|deed| deed.is_loss()) {
            self.alive.retain(|&handle| handle != deed.thing.handle);
        }
        if self.alive.len() < before && self.due_tick <= now {
            self.due_tick = now + LAUNCH_TICKS;
        }
        if self.alive.len() < self.count as usize && now >= self.due_tick {
            self.due_tick = now + LAUNCH_TICKS;
            self.launch(world);
        }
        self.count > 0
    }

    fn launch(&mut self, world: &World) {
        let (name, range_m, orders) = match self.killers {
            true => ("Killer", KILLER_RANGE_M, ["arm gun", "autopilot attack"].as_slice()),
            false => ("Drone", DRONE_RANGE_M, ["autopilot wander"].as_slice()),
        };
        let here = Local::at(world.player().body.position_ecef_m);
        let keys = [world.seed(), world.day().tick, self.killers.into()];
        let bearing_rad = TAU * Draws::keyed(keys).fraction();
        let offset_m = DVec2::from_angle(bearing_rad) * range_m;
        let mut there = Local::at(here.position_ecef_m() + here.to_ecef(offset_m.extend(0.0)));
        there.altitude_m = here.altitude_m.max(world.elevation_m(&there) + LEAST_HEIGHT_M);
        let euler_rad = DVec3::Z * (bearing_rad + PI);
        let pose = Pose { place: there.geodetic(), euler_rad, ..Pose::default() };
        let handle = world.spawn(&self.aircraft, placing(pose, 0.0, team("drones")));
        self.alive.push(handle);
        self.launched += 1;
        world.queue(Effect::Name(handle, format!("{name} {}", self.launched)));
        orders.iter().for_each(|&line| _ = world.queue(Effect::Order(handle, line.into())));
        if self.killers {
            world.queue(Effect::Set(handle, ValueId::named("autopilot/target"), PLAYER as f64));
        }
    }
}
