//! The things that move: the looks of each kind of aircraft and object, and where each one is.

mod aircraft;
mod objects;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use hardpoint_engine::world::Craft;
use hardpoint_engine::{Engine, TICK_S, World};
use hardpoint_flight::body::Body;
use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::abi::object::PLAYER;
use hardpoint_plugin_api::description::{Description, ObjectDescription};

use super::Subject;
use super::model::Model;
use super::scene::Scene;

/// From higher than this many of its radii, a thing's shadow is lost in the sun's blur.
const SHADOW_RADII: f64 = 80.0;
/// With a smaller radius than this, a thing is a speck.
const SPECK_PX: f64 = 1.6;
/// With a smaller radius than this, it is only that.
const SHAPED_PX: f64 = SPECK_PX / 2.0;
/// With a smaller radius than this, it is not seen.
const SEEN_PX: f64 = 0.2;
/// The views keep clear of an object as if it were this much larger, to show what goes on round it.
const SUBJECT_MARGIN_M: f64 = 2.5;
const FLASH_S: f64 = 1.5;
const FLASH_TINT: [u8; 4] = [255, 60, 40, 255];
const WRECK_TINT: [u8; 4] = [84, 76, 72, 255];

/// What has been made from descriptions, for as long as anything else holds them.
struct Wardrobe<D, M>(HashMap<*const D, (Arc<D>, M)>);

impl<D, M> Default for Wardrobe<D, M> {
    fn default() -> Self {
        Wardrobe(HashMap::new())
    }
}

impl<D, M> Wardrobe<D, M> {
    fn stock(&mut self, description: &Arc<D>, make: impl FnOnce() -> M) {
        self.0.entry(Arc::as_ptr(description)).or_insert_with(|| (description.clone(), make()));
    }

    fn of(&self, description: &Arc<D>) -> &M {
        &self.0[&Arc::as_ptr(description)].1
    }

    fn tidy(&mut self) {
        self.0.retain(|_, (description, _)| Arc::strong_count(description) > 1);
    }
}

/// The looks of all that is in a world.
#[derive(Default)]
pub struct Cast {
    aircraft: Wardrobe<Description, Model>,
    objects: Wardrobe<ObjectDescription, Option<Model>>,
    /// When each destroyed thing was first seen so; none before the first frame.
    destroyed_s: Option<HashMap<u64, f64>>,
}

/// A world between two ticks.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub world: &'a World,
    pub between: f64,
}

impl Moment<'_> {
    pub fn time_s(&self) -> f64 {
        (self.world.day().time_s() - (1.0 - self.between) * TICK_S).max(0.0)
    }

    /// From an aircraft's body axes, whose origin is its datum.
    fn placing(&self, description: &Arc<Description>, craft: &Craft) -> DAffine3 {
        let Description { mass, fuel, payload, .. } = &**description;
        let centre_m = match Arc::ptr_eq(description, &self.world.model().description) {
            // Copies differ from the player by little.
            true => self.world.reading().mass.centre_m,
            false => {
                let fuelled = mass.with_point(fuel.start_kg, fuel.at_m);
                fuelled.with_point(payload.start_kg, payload.at_m).centre_m
            }
        };
        placed(&craft.body_at(self.between)) * DAffine3::from_translation(-centre_m)
    }
}

fn placed(body: &Body) -> DAffine3 {
    DAffine3::from_rotation_translation(body.body_to_ecef, body.position_ecef_m)
}

impl Cast {
    /// Makes the looks that it lacks. What is amiss with a model is told as an event.
    pub fn dress(&mut self, engine: &mut Engine) {
        let (world, mut events) = (engine.world(), Vec::new());
        self.aircraft.tidy();
        self.objects.tidy();
        for aircraft in world.models() {
            self.aircraft.stock(&aircraft.description, || {
                let ((model, amiss), id) = (Model::of_aircraft(aircraft), &aircraft.version.id);
                events
                    .extend(amiss.iter().map(|(kind, detail)| (*kind, format!("{id}: {detail}"))));
                model
            });
        }
        for kind in world.kinds().iter().filter(|kind| !kind.objects().is_empty()) {
            self.objects.stock(&kind.description, || Model::of_object(&kind.description.shape));
        }
        for (kind, detail) in events {
            engine.event(kind, detail);
        }
    }

    /// Once a frame.
    pub fn note_losses(&mut self, world: &World) {
        let (before, now_s) = (self.destroyed_s.take(), world.day().time_s());
        let aircraft = world.aircraft().map(|(_, craft)| (craft.number, craft.health));
        let harmable = world.kinds().iter().filter(|kind| kind.description.hit_points > 0.0);
        let objects = harmable.flat_map(|kind| kind.objects()).map(|it| (it.handle, it.health()));
        let since = |(handle, _)| match &before {
            Some(before) => (handle, before.get(&handle).copied().unwrap_or(now_s)),
            None => (handle, f64::NEG_INFINITY),
        };
        let destroyed = aircraft.chain(objects).filter(|(_, health)| *health <= 0.0);
        self.destroyed_s = Some(destroyed.map(since).collect());
    }

    /// What has been destroyed flashes for a while, and is then black.
    fn tint(&self, handle: u64, moment: Moment) -> [u8; 4] {
        let since_s = self.destroyed_s.as_ref().and_then(|destroyed| destroyed.get(&handle));
        match since_s.map(|since_s| moment.world.day().time_s() - since_s) {
            Some(dead_s) if !(0.0..FLASH_S).contains(&dead_s) => WRECK_TINT,
            Some(dead_s) if (3.0 * dead_s).fract() < 0.5 => FLASH_TINT,
            _ => [255; 4],
        }
    }

    pub fn player(&self, moment: Moment) -> Subject {
        self.subject(moment, PLAYER).expect("a world has a player")
    }

    /// An aircraft or an object as the views need it, unless it has gone.
    pub fn subject(&self, moment: Moment, handle: u64) -> Option<Subject> {
        let subject =
            |body: Body, to_ecef: DAffine3, [centre_m, eye_m]: [DVec3; 2], radius_m| Subject {
                handle,
                time_s: moment.time_s(),
                centre_ecef_m: to_ecef.transform_point3(centre_m),
                eye_ecef_m: to_ecef.transform_point3(eye_m),
                attitude: body.body_to_ecef,
                velocity_ecef_mps: body.velocity_ecef_mps,
                radius_m,
            };
        if let Some((aircraft, craft)) = moment.world.craft(handle) {
            let (model, body) =
                (self.aircraft.of(&aircraft.description), craft.body_at(moment.between));
            let points_m = [model.centre_m, aircraft.description.eye_m];
            return Some(subject(
                body,
                moment.placing(&aircraft.description, craft),
                points_m,
                model.radius_m,
            ));
        }
        let (kind, object) = moment.world.object(handle)?;
        let (model, body) =
            (self.objects.of(&kind.description).as_ref(), object.body_at(moment.between));
        let (centre_m, radius_m) =
            model.map_or((DVec3::ZERO, 0.0), |it| (it.centre_m, it.radius_m));
        let points_m = [centre_m, centre_m + DVec3::X * radius_m];
        Some(subject(body, placed(&body), points_m, radius_m + SUBJECT_MARGIN_M))
    }
}

/// Keeps the largest so many, largest first. Each begins with its size.
fn keep_largest<T>(sized: &mut Vec<(f64, T)>, most: usize) {
    let larger = |a: &(f64, T), b: &(f64, T)| b.0.total_cmp(&a.0);
    if sized.len() > most {
        sized.select_nth_unstable_by(most, larger);
        sized.truncate(most);
    }
    sized.sort_by(larger);
}

/// Marks a thing that is too small to see by its shape.
fn add_speck(scene: &mut Scene, at_ecef_m: DVec3, radius_px: f64) {
    let fading = (radius_px / SEEN_PX - 1.0).min(1.0).min(SPECK_PX + 1.0 - radius_px);
    if fading > 0.0 {
        scene.speck(at_ecef_m, fading);
    }
}

/// The plane of the ground about where the sun casts a thing's shadow, if that is worth drawing.
fn shadow_plane(scene: &Scene, world: &World, at_ecef_m: DVec3, radius_m: f64) -> Option<[f32; 4]> {
    if !(world.day().grounded && scene.shadows && scene.radius_px(at_ecef_m, radius_m) > 3.0) {
        return None;
    }
    let under = |point_m| {
        let local = Local::at(point_m);
        let ground = world.scenery().ground(-local.down_ecef);
        (Local { altitude_m: ground.elevation_m, ..local }.position_ecef_m(), ground.normal_ecef)
    };
    let sun = glam::Vec3::from(scene.outlook.sun).as_dvec3();
    let height_m = under(at_ecef_m).0.distance(at_ecef_m);
    let (place_m, normal_ecef) =
        under(at_ecef_m - scene.local.to_ecef(sun) * height_m / (-sun.z).max(0.14));
    (place_m.distance(at_ecef_m) < SHADOW_RADII * radius_m)
        .then(|| scene.plane(place_m, normal_ecef))
}
