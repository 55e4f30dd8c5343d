//! The service `hardpoint.world/1`.
#![allow(unsafe_code, reason = "the host's side of the world service")]

use glam::DVec3;
use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::abi::object::{NOBODY, Signal, Thing};
use hardpoint_plugin_api::abi::world::{Placing, Site, WorldService};
use hardpoint_plugin_api::abi::{Bytes, FAILED, OK, Sink, Status};
use hardpoint_scenery::Surface;

use super::Effect;
use super::soundness::is_place;
use crate::drivers::Rights;
use crate::plugins::linker::with_scene;
use crate::{ValueId, World};

/// A plugin's text is cut to this.
const TEXT_BYTES: usize = 1_000;

pub(crate) static SERVICE: WorldService = WorldService {
    size: size_of::<WorldService>() as u32,
    thing,
    nearby,
    name,
    site,
    spawn,
    place,
    signal,
    set,
    order,
    report,
};

fn status(done: Option<()>) -> Status {
    done.map_or(FAILED, |()| OK)
}

fn seen<T>(look: impl FnOnce(&World) -> Option<T>) -> Option<T> {
    with_scene(|scene| look(scene.world))?
}

/// Queues a change, if the caller has the right to.
fn ask(effect: Effect) -> Status {
    let taken = with_scene(|scene| {
        let is_piloted = |handle: &u64| scene.world.pilot_of(*handle).is_some();
        let allowed = match (scene.rights, &effect) {
            (Rights::Object, _) | (Rights::Pilot, Effect::Report(..)) => true,
            (Rights::Pilot, Effect::Set(handle, id, _)) => {
                is_piloted(handle) && id.name().starts_with("controls/")
            }
            (Rights::Pilot, Effect::Order(handle, _)) => is_piloted(handle),
            _ => false,
        };
        allowed && scene.world.request(effect)
    });
    if taken == Some(true) { OK } else { FAILED }
}

/// # Safety
/// The text is lent.
unsafe fn text(bytes: Bytes) -> String {
    // SAFETY: the caller's promise.
    let text = unsafe { bytes.as_text() };
    text[..text.floor_char_boundary(TEXT_BYTES)].trim().into()
}

unsafe extern "C" fn thing(handle: u64, out: *mut Thing) -> Status {
    // SAFETY: the place is lent.
    status(seen(|world| world.thing(handle)).map(|thing| unsafe { out.write(thing) }))
}

unsafe extern "C" fn nearby(
    centre_ecef_m: *const [f64; 3],
    range_m: f64,
    groups: u32,
    out: *mut Thing,
    capacity: usize,
) -> usize {
    // SAFETY: the centre is lent.
    let centre_ecef_m = DVec3::from(unsafe { *centre_ecef_m });
    let found = seen(|world| Some(world.nearby(centre_ecef_m, range_m, groups, capacity)))
        .unwrap_or_default();
    for (index, thing) in found.iter().enumerate() {
        // SAFETY: no more were found than `out` has room for.
        unsafe { out.add(index).write(*thing) };
    }
    found.len()
}

unsafe extern "C" fn name(handle: u64, out: *const Sink) -> Status {
    let name = seen(|world| world.name_of(handle).map(String::from));
    // SAFETY: the sink is lent.
    status(name.map(|name| unsafe { Sink::put(out, name.as_bytes()) }))
}

unsafe extern "C" fn site(at_ecef_m: *const [f64; 3], out: *mut Site) -> Status {
    // SAFETY: the place is lent.
    let at_ecef_m = DVec3::from(unsafe { *at_ecef_m });
    // SAFETY: so is this one.
    status(seen(|world| world.site(at_ecef_m)).map(|site| unsafe { out.write(site) }))
}

unsafe extern "C" fn spawn(id: Bytes, placing: *const Placing) -> u64 {
    // SAFETY: both are lent.
    let (id, placing) = unsafe { (text(id), *placing) };
    let made = with_scene(|scene| {
        let may = scene.rights == Rights::Object;
        may.then(|| scene.world.spawn_with(World::request, &id, placing))
    });
    made.flatten().unwrap_or(NOBODY)
}

unsafe extern "C" fn place(handle: u64, placing: *const Placing) -> Status {
    // SAFETY: it is lent.
    ask(Effect::Place(handle, Box::new(unsafe { *placing })))
}

unsafe extern "C" fn signal(to: u64, signal: *const Signal, delay_s: f64) -> Status {
    // SAFETY: it is lent.
    ask(Effect::Signal { to, signal: unsafe { *signal }, delay_s })
}

extern "C" fn set(index: u32, handle: u64, value: f64) -> Status {
    ask(Effect::Set(handle, ValueId(index), value))
}

unsafe extern "C" fn order(handle: u64, line: Bytes) -> Status {
    // SAFETY: it is lent.
    ask(Effect::Order(handle, unsafe { text(line) }))
}

unsafe extern "C" fn report(kind: Bytes, detail: Bytes) -> Status {
    // SAFETY: both are lent.
    ask(unsafe { Effect::Report(text(kind), text(detail)) })
}

impl World {
    /// The horizon and the ground at a place, if it is one.
    pub fn site(&self, at_ecef_m: DVec3) -> Option<Site> {
        let local = is_place(at_ecef_m).then(|| Local::at(at_ecef_m))?;
        let ground = self.day.grounded.then(|| self.scenery.ground(-local.down_ecef));
        let is = |surface| ground.is_some_and(|ground| ground.surface == surface).into();
        let place = local.geodetic();
        Some(Site {
            north_ecef: local.north_ecef,
            down_ecef: local.down_ecef,
            latitude_deg: place.latitude_rad.to_degrees(),
            longitude_deg: place.longitude_rad.to_degrees(),
            altitude_m: local.altitude_m,
            height_m: ground.map_or(f64::INFINITY, |ground| local.altitude_m - ground.elevation_m),
            paved: is(Surface::Paved),
            water: is(Surface::Water),
        })
    }
}
