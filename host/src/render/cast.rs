//! The things that move: aircraft, the ghost of an earlier flight, and smoke.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use hardpoint_engine::world::{Craft, Mode};
use hardpoint_engine::{Engine, TICK_S, ValueId, World};
use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::abi::graphics::Sprite;
use hardpoint_plugin_api::description::Description;
use hardpoint_scenery::Scenery;
use hardpoint_scenery::noise::{fractions, hash};

use super::Subject;
use super::model::{Figure, Model};
use super::scene::Scene;

/// From higher than this many of its radii, an aircraft's shadow is lost in the sun's blur.
const SHADOW_RADII: f64 = 80.0;
/// Of a great fleet, only the nearest are drawn.
const MOST_DRAWN: usize = 200;
const GHOST_TINT: [u8; 4] = [120, 220, 255, 110];
const WRECK_TINT: [u8; 4] = [84, 76, 72, 255];
const PUFFS: u32 = 40;
const PUFF_LIFE_S: f64 = 5.0;

/// The looks of the aircraft in use.
pub struct Cast {
    model: Model,
    made_from: Arc<Description>,
}

/// Where the player's datum is in body axes, from the centre of mass. Copies differ by little.
fn datum_m(world: &World) -> DVec3 {
    -world.reading().mass.centre_m
}

fn body_to_ecef(craft: &Craft, datum_m: DVec3, between: f64) -> DAffine3 {
    let body = craft.body_at(between);
    DAffine3::from_rotation_translation(body.body_to_ecef, body.position_ecef_m)
        * DAffine3::from_translation(datum_m)
}

impl Cast {
    /// A model that cannot be read is reported, and a plain aircraft stands in.
    pub fn new(engine: &mut Engine) -> Self {
        let aircraft = engine.world().model();
        let made_from = aircraft.description.clone();
        let (model, error) = Model::new(aircraft);
        if let Some(error) = error {
            let detail = format!("{}: {error:#}; a plain aircraft stands in", aircraft.version.id);
            engine.event("model-rejected", detail);
        }
        Cast { model, made_from }
    }

    pub fn suits(&self, world: &World) -> bool {
        Arc::ptr_eq(&self.made_from, &world.model().description)
    }

    pub fn subject(&self, world: &World, between: f64) -> Subject {
        let (body, to_ecef) = (
            world.player().body_at(between),
            body_to_ecef(world.player(), datum_m(world), between),
        );
        Subject {
            time_s: (world.day().time_s() - (1.0 - between) * TICK_S).max(0.0),
            centre_ecef_m: to_ecef.transform_point3(self.model.centre_m),
            eye_ecef_m: to_ecef.transform_point3(self.made_from.eye_m),
            attitude: body.body_to_ecef,
            velocity_ecef_mps: body.velocity_ecef_mps,
            radius_m: self.model.radius_m,
        }
    }

    /// The aircraft worth drawing, each with its radius in pixels.
    fn in_sight<'a>(&self, scene: &Scene, world: &'a World) -> Vec<(&'a Craft, f64)> {
        let radius_m = self.model.radius_m;
        let near = world
            .crafts()
            .filter(|craft| scene.sees(craft.body.position_ecef_m, SHADOW_RADII * radius_m));
        let size_px = |craft: &Craft| {
            radius_m * scene.px_per_m(craft.body.position_ecef_m.distance(scene.eye_ecef_m))
        };
        let mut crafts: Vec<_> =
            near.map(|craft| (craft, size_px(craft))).filter(|(_, px)| *px > 0.4).collect();
        crafts.sort_by(|a, b| b.1.total_cmp(&a.1));
        crafts.truncate(MOST_DRAWN);
        crafts
    }

    /// `inside` says that the eye is the player's.
    pub fn add_aircraft(&self, scene: &mut Scene, world: &World, between: f64, inside: bool) {
        for (craft, size_px) in self.in_sight(scene, world) {
            let from_inside = inside && craft.number == 0;
            // With no eye point given, the pilot would look out through the middle of the airframe.
            if from_inside && self.made_from.eye_m == DVec3::ZERO {
                continue;
            }
            let at_ecef_m = craft.body.position_ecef_m;
            let ground = (world.day().grounded && size_px > 3.0)
                .then(|| shadow_place(scene, world.scenery(), at_ecef_m))
                .filter(|(place_m, _)| {
                    place_m.distance(at_ecef_m) < SHADOW_RADII * self.model.radius_m
                })
                .map(|(place_m, normal_ecef)| scene.plane(place_m, normal_ecef));
            // Working out a copy's values is dear, and from afar the player's will do.
            let number = if size_px > 40.0 { craft.number } else { 0 };
            let figure = Figure {
                body_to_ecef: body_to_ecef(craft, datum_m(world), between),
                tint: if craft.mode == Mode::Wrecked { WRECK_TINT } else { [255; 4] },
                value: &|name| world.get_of(ValueId::named(name), number).unwrap_or(f64::NAN),
                ground,
                from_inside,
            };
            self.model.add_to(scene, &figure);
        }
    }

    pub fn add_ghost(&self, scene: &mut Scene, ghost: &World, between: f64) {
        let body_to_ecef = body_to_ecef(ghost.player(), datum_m(ghost), between);
        let value = &|name: &str| ghost.value(name);
        // While the two still fly as one, it would only fog the cockpit.
        if body_to_ecef.transform_point3(self.model.centre_m).distance(scene.eye_ecef_m)
            > self.model.radius_m
        {
            self.model.add_to(
                scene,
                &Figure { body_to_ecef, tint: GHOST_TINT, value, ground: None, from_inside: false },
            );
        }
    }

    /// A damaged aircraft trails smoke, and a wreck burns. Each puff is a function of the time, so
    /// nothing is kept and a rewind needs no care.
    pub fn add_smoke(&self, scene: &mut Scene, world: &World, between: f64) {
        let beat = f64::from(scene.outlook.time_s) / PUFF_LIFE_S * f64::from(PUFFS);
        let (up, radius_m) = (-scene.local.down_ecef, self.model.radius_m);
        let smoking =
            self.in_sight(scene, world).into_iter().filter(|(craft, _)| craft.health < 1.0);
        for (craft, _) in smoking.take(10) {
            let (body, wrecked) = (craft.body_at(between), craft.mode == Mode::Wrecked);
            let flow_mps = match wrecked {
                true => up * 10.0 + scene.local.east_ecef * 2.5,
                false => up * 2.0 - body.velocity_ecef_mps.clamp_length_max(radius_m * 4.0),
            };
            for puff in 0..PUFFS {
                let age = (f64::from(puff) + beat.fract()) / f64::from(PUFFS);
                let [x, y, z, shade, ..] =
                    fractions(hash(craft.number, (beat as u64).wrapping_sub(puff.into()), 0));
                let size_m = radius_m * (0.2 + 1.1 * age);
                let at_m = body.position_ecef_m
                    + flow_mps * age * PUFF_LIFE_S
                    + (DVec3::new(x, y, z) - 0.5) * size_m;
                let grey = (36.0 + 70.0 * age + 24.0 * shade) as u8;
                let colour =
                    [grey, grey, grey, (210.0 * (1.0 - 0.8 * craft.health) * (1.0 - age)) as u8];
                scene.puffs.push(Sprite {
                    at_m: scene.place_m(at_m),
                    radius_m: size_m as f32,
                    colour,
                });
                if wrecked && age < 0.1 {
                    scene.lamp(
                        at_m,
                        (0.45 * radius_m) as f32,
                        [255, 150, 40],
                        1.0 - 9.0 * age as f32,
                    );
                }
            }
        }
    }
}

/// A point of the ground about where the sun casts a point's shadow, and its normal.
fn shadow_place(scene: &Scene, scenery: &Scenery, point_ecef_m: DVec3) -> (DVec3, DVec3) {
    let under = |point_m| {
        let local = Local::at(point_m);
        let ground = scenery.ground(-local.down_ecef);
        (Local { altitude_m: ground.elevation_m, ..local }.position_ecef_m(), ground.normal_ecef)
    };
    let sun = glam::Vec3::from(scene.outlook.sun).as_dvec3();
    let height_m = under(point_ecef_m).0.distance(point_ecef_m);
    under(point_ecef_m - scene.local.to_ecef(sun) * height_m / (-sun.z).max(0.14))
}
