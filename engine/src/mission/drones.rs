//! Aircraft that the player has asked for, to shoot at or to be shot at by.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};
use hardpoint_flight::body::Pose;
use hardpoint_flight::earth::Local;
use hardpoint_flight::random::Draws;
use hardpoint_plugin_api::abi::object::{PLAYER, SIGNAL_REMOVE, Signal};
use serde::{Deserialize, Serialize};

use super::{placing, team};
use crate::objects::{DeedKind, Effect};
use crate::{TICKS_PER_S, ValueId, World};

/// Of one aircraft and one kind.
pub const MOST_DRONES: u32 = 1000;
const LAUNCH_TICKS: u64 = 8 * TICKS_PER_S;
/// From the player: a drone within easy reach, a killer far enough off to be seen coming.
const RANGES_M: [f64; 2] = [3000.0, 6000.0];
const LEAST_HEIGHT_M: f64 = 800.0;

/// The drones, or the killers, of one aircraft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    pub(super) fn muster(
        flocks: &mut Vec<Flock>,
        id: &str,
        killers: bool,
        count: u32,
        world: &mut World,
    ) {
        let known = flocks.iter().position(|it| it.aircraft == id && it.killers == killers);
        let index = known.unwrap_or_else(|| {
            let (alive, launched, due_tick) = Default::default();
            flocks.push(Flock { aircraft: id.into(), killers, count, alive, launched, due_tick });
            flocks.len() - 1
        });
        let flock = &mut flocks[index];
        flock.count = count;
        for to in flock.alive.drain(flock.alive.len().min(count as usize)..) {
            world.queue(Effect::signal(to, Signal::new(SIGNAL_REMOVE)));
        }
    }

    /// Says whether it is still wanted.
    pub(super) fn tick(&mut self, world: &mut World) -> bool {
        let (now, before) = (world.day().tick, self.alive.len());
        for deed in world.deeds() {
            if matches!(deed.kind, DeedKind::Destroyed | DeedKind::Removed) {
                self.alive.retain(|&handle| handle != deed.thing.handle);
            }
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

    fn launch(&mut self, world: &mut World) {
        let here = Local::at(world.player().body.position_ecef_m);
        let keys = [world.seed(), world.day().tick, self.killers.into()];
        let bearing_rad = TAU * Draws::keyed(keys).fraction();
        let offset_m = DVec2::from_angle(bearing_rad) * RANGES_M[usize::from(self.killers)];
        let mut there = Local::at(here.position_ecef_m() + here.to_ecef(offset_m.extend(0.0)));
        there.altitude_m = here.altitude_m.max(world.elevation_m(&there) + LEAST_HEIGHT_M);
        let euler_rad = DVec3::Z * (bearing_rad + PI);
        let pose = Pose { place: there.geodetic(), euler_rad, ..Pose::default() };
        let handle = world.spawn(&self.aircraft, placing(pose, 0.0, team("drones")));
        self.alive.push(handle);
        self.launched += 1;
        let (name, orders) = match self.killers {
            true => ("Killer", ["arm gun", "autopilot attack"].as_slice()),
            false => ("Drone", ["autopilot wander"].as_slice()),
        };
        world.queue(Effect::Name(handle, format!("{name} {}", self.launched)));
        orders.iter().for_each(|&line| _ = world.queue(Effect::Order(handle, line.into())));
        if self.killers {
            world.queue(Effect::Set(handle, ValueId::named("autopilot/target"), PLAYER as f64));
        }
    }
}
