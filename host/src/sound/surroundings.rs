//! What is heard of the rest of the world: objects as they appear, and the nearest other aircraft.

use std::collections::HashMap;

use glam::DVec3;
use hardpoint_engine::{TICKS_PER_S, World};
use hardpoint_plugin_api::abi::object::{PLAYER, THING_DESTROYED};

use super::hearing::{SOUND_SPEED_MPS, treble_hz};
use super::{Clip, Listener, Origin, service};

/// A sound is not heard from further than this many times the distance at which it begins to fade.
const REACH: f64 = 50.0;
const ENGINE_RANGE_M: f64 = 3000.0;
/// One type sounds no oftener than this, however many of it appear.
const GAP_TICKS: u64 = 7;
const MOST_COMING: usize = 64;

/// Where the world is heard from.
#[derive(Clone, Copy, Debug)]
pub struct Ear {
    pub position_ecef_m: DVec3,
    pub velocity_ecef_mps: DVec3,
    /// A unit vector.
    pub right_ecef: DVec3,
}

impl Ear {
    /// How it hears a thing that is there, and moves so.
    pub fn hearing(&self, position_ecef_m: DVec3, velocity_ecef_mps: DVec3) -> Listener {
        let (way, distance_m) = (position_ecef_m - self.position_ecef_m).normalize_and_length();
        let closing_mps = (self.velocity_ecef_mps - velocity_ecef_mps).dot(way);
        Listener::Outside { distance_m, closing_mps, right: way.dot(self.right_ecef) }
    }

    /// The nearest aircraft besides the player's that is whole and in earshot.
    pub(super) fn passer(&self, world: &World) -> Option<(u64, Listener)> {
        let distance_m = |at_m: DVec3| at_m.distance(self.position_ecef_m);
        let others = world.aircraft().map(|(_, craft)| craft).filter(|it| it.number != PLAYER);
        let near = others.filter(|it| distance_m(it.body.position_ecef_m) < ENGINE_RANGE_M);
        let whole =
            near.filter_map(|it| world.thing(it.number)).filter(|it| !it.is(THING_DESTROYED));
        let nearest = whole.min_by_key(|it| distance_m(it.position_ecef_m) as u64)?;
        Some((nearest.handle, self.hearing(nearest.position_ecef_m, nearest.velocity_ecef_mps)))
    }
}

/// It goes by the world's state alone, so it hears a recording too, and no tick twice.
#[derive(Default)]
pub(super) struct Surroundings {
    /// The tick that was last listened to. What is born in that tick comes after.
    tick: Option<u64>,
    /// When each type last sounded, by its version's key.
    sounded: HashMap<u64, u64>,
    /// On their way, with the ticks at which they arrive.
    coming: Vec<(u64, Clip, Origin)>,
}

impl Surroundings {
    /// The sounds that have reached the ear since the last call.
    pub fn listen(&mut self, world: &World, ear: &Ear) -> Vec<(Clip, Origin)> {
        let now = world.day().tick;
        let before = self.tick.replace(now);
        let Some(before) = before.filter(|before| (*before..=before + TICKS_PER_S).contains(&now))
        else {
            *self = Surroundings { tick: Some(now), ..Surroundings::default() };
            return Vec::new();
        };
        for kind in world.kinds() {
            let Some(sound) = &kind.description.sound else { continue };
            let born = kind.objects().iter().filter(|it| (before..now).contains(&it.born_tick));
            let ways = born.map(|it| {
                let age_s = (now - it.born_tick) as f64 / TICKS_PER_S as f64;
                // A round has flown some way since it left the gun, and the ear may have too.
                let drift_m = (it.velocity_ecef_mps - ear.velocity_ecef_mps) * age_s;
                (it.position_ecef_m - drift_m - ear.position_ecef_m).normalize_and_length()
            });
            let Some((way, distance_m)) = ways.min_by(|a, b| a.1.total_cmp(&b.1)) else { continue };
            let key = kind.version.key();
            let is_rested = self.sounded.get(&key).is_none_or(|last| last + GAP_TICKS <= now);
            let is_heard = distance_m < REACH * sound.near_m && self.coming.len() < MOST_COMING;
            let Some(clip) = (is_rested && is_heard).then(|| service::clip(&sound.notes)).flatten()
            else {
                continue;
            };
            let nearness = (sound.near_m / distance_m).min(1.0);
            let [nearness, right, treble_hz] =
                [nearness, way.dot(ear.right_ecef), treble_hz(nearness)].map(|it| it as f32);
            // The ear's own gun, which it flies with, is not late.
            let late_s = (distance_m - sound.near_m).max(0.0) / SOUND_SPEED_MPS;
            let arrival = now + (late_s * TICKS_PER_S as f64) as u64;
            self.coming.push((arrival, clip, Origin::Afar { nearness, right, treble_hz }));
            self.sounded.insert(key, now);
        }
        let arrived = self.coming.extract_if(.., |(arrival, ..)| *arrival <= now);
        arrived.map(|(_, clip, origin)| (clip, origin)).collect()
    }
}
