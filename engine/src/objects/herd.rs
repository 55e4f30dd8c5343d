//! The objects in pieces that threads can share out.

use std::convert::Infallible;

use hardpoint_plugin_api::abi::object::Signal;
use hardpoint_plugin_api::description::ObjectDescription;

use super::Object;
use crate::World;
use crate::sharing::share_out;
use crate::world::Around;

/// So many rounds are about as much work as a shard of aircraft.
const HERD: usize = 1024;

/// Some objects of one type, and what is found out about them.
pub(super) struct Herd<'a> {
    pub objects: &'a mut [Object],
    pub description: &'a ObjectDescription,
    pub tag: u32,
    pub light: bool,
    pub lifetime_ticks: u64,
    /// To send, each to a handle.
    pub signals: Vec<(u64, Signal)>,
    /// The square of the speed of the fastest, if they are weapons.
    pub fastest2_m2ps2: f64,
}

impl World {
    /// Works on every object, sends the signals in order, and gives the speed of the fastest weapon.
    pub(super) fn for_herds(&mut self, work: impl Fn(&mut Herd, Around) + Sync) -> f64 {
        let (around, kinds) = self.around_kinds();
        let mut herds = Vec::new();
        for kind in kinds {
            herds.extend(kind.objects.chunks_mut(HERD).map(|objects| Herd {
                objects,
                description: &kind.description,
                tag: kind.tag,
                light: kind.light,
                lifetime_ticks: kind.lifetime_ticks,
                signals: Vec::new(),
                fastest2_m2ps2: 0.0,
            }));
        }
        // A small fight has many types, with too few of each to be worth a thread.
        if herds.iter().map(|herd| herd.objects.len()).sum::<usize>() < 4 * HERD {
            herds.iter_mut().for_each(|herd| work(herd, around));
        } else {
            let Ok(()) = share_out::<_, Infallible>(&mut herds, |herd| {
                work(herd, around);
                Ok(())
            });
        }
        let fastest_mps = herds.iter().map(|herd| herd.fastest2_m2ps2).fold(0.0, f64::max).sqrt();
        let signals: Vec<_> = herds.into_iter().flat_map(|herd| herd.signals).collect();
        signals.into_iter().for_each(|(to, signal)| self.send(to, signal));
        fastest_mps
    }
}
