//! Drawing aircraft, the ghost of an earlier flight, and their smoke.

use glam::{DVec2, DVec3};
use hardpoint_engine::World;
use hardpoint_engine::world::{Craft, Mode};
use hardpoint_plugin_api::abi::graphics::Sprite;
use hardpoint_plugin_api::abi::object::{PLAYER, THING_HUMAN};
use hardpoint_scenery::noise::{fractions, hash};

use super::{
    Cast, Moment, SEEN_PX, SHADOW_RADII, SHAPED_PX, SPECK_PX, WRECK_TINT, add_speck, keep_largest,
    shadow_plane,
};
use crate::render::model::Figure;
use crate::render::scene::Scene;

/// Of a great fleet the nearest so many have parts that move, so many a shape, and so many a speck.
const MOST_DETAILED: usize = 16;
const MOST_SHAPED: usize = 200;
const MOST_SEEN: usize = 2000;
/// With a smaller radius than this, no part would be seen to move.
const DETAIL_PX: f64 = 12.0;
/// Another player is named from this radius up.
const NAMED_PX: f64 = 0.6;
const MOST_SMOKING: usize = 10;
const GHOST_TINT: [u8; 4] = [120, 220, 255, 110];
const PUFFS: u32 = 40;
const PUFF_LIFE_S: f64 = 5.0;

impl Cast {
    /// The eye may be `inside` one of them.
    pub fn add_aircraft(&self, scene: &mut Scene, moment: Moment, inside: Option<u64>) {
        let world = moment.world;
        let mut near = Vec::new();
        for (aircraft, craft) in world.aircraft().filter(|(_, it)| it.mode != Mode::Absent) {
            let (model, at_m) =
                (self.aircraft.of(&aircraft.description), craft.body.position_ecef_m);
            let radius_px = scene.radius_px(at_m, model.radius_m);
            let is_large = radius_px > SPECK_PX;
            if scene.sees(at_m, model.radius_m * if is_large { SHADOW_RADII } else { 1.0 }) {
                near.push((radius_px, (&aircraft.description, model, craft)));
            }
        }
        keep_largest(&mut near, MOST_SEEN);
        let mut smoking = 0;
        for (rank, (radius_px, (description, model, craft))) in near.into_iter().enumerate() {
            // A world that is awake has fittings to make smoke.
            let smokes = craft.health < 1.0 && (craft.mode == Mode::Wrecked || !world.is_awake());
            if smokes && scene.smoke && smoking < MOST_SMOKING && radius_px > SEEN_PX {
                smoking += 1;
                add_smoke(scene, craft, moment.between, model.radius_m);
            }
            let (body_to_ecef, from_inside) =
                (moment.placing(description, craft), inside == Some(craft.number));
            let is_shaped = rank < MOST_SHAPED && radius_px > SHAPED_PX;
            add_speck(
                scene,
                body_to_ecef.translation,
                if is_shaped { radius_px } else { radius_px.min(SPECK_PX) },
            );
            if radius_px > NAMED_PX && craft.number != PLAYER && !from_inside {
                add_name(scene, world, craft, radius_px);
            }
            // With no eye point given, the pilot would look out through the middle of the airframe.
            if !is_shaped || from_inside && description.eye_m == DVec3::ZERO {
                continue;
            }
            let is_detailed = rank < MOST_DETAILED && radius_px > DETAIL_PX;
            let values = is_detailed.then(|| world.get_all(&model.moved_by, craft.number));
            let figure = Figure {
                body_to_ecef,
                tint: if craft.mode == Mode::Wrecked {
                    WRECK_TINT
                } else {
                    self.tint(craft.number, moment)
                },
                values: values.as_deref(),
                ground: shadow_plane(scene, world, craft.body.position_ecef_m, model.radius_m),
                from_inside,
            };
            model.add_to(scene, &figure);
        }
    }

    /// It has the looks of the player's aircraft in `moment`.
    pub fn add_ghost(&self, scene: &mut Scene, moment: Moment, ghost: Moment) {
        let model = self.aircraft.of(&moment.world.model().description);
        let body_to_ecef = ghost.placing(&ghost.world.model().description, ghost.world.player());
        let values = Some(&*ghost.world.get_all(&model.moved_by, PLAYER));
        // While the two still fly as one, it would only fog the cockpit.
        if body_to_ecef.transform_point3(model.centre_m).distance(scene.eye_ecef_m) > model.radius_m
        {
            let figure =
                Figure { body_to_ecef, tint: GHOST_TINT, values, ground: None, from_inside: false };
            model.add_to(scene, &figure);
        }
    }
}

/// Other players bear their call signs: a friend's in blue, and a foe's in red.
fn add_name(scene: &mut Scene, world: &World, craft: &Craft, radius_px: f64) {
    let human = world.thing(craft.number).filter(|thing| thing.is(THING_HUMAN));
    if let Some((thing, at_px)) = human.zip(scene.pixel(craft.body.position_ecef_m)) {
        let is_friend =
            thing.team != 0 && world.thing(PLAYER).is_some_and(|it| it.team == thing.team);
        let colour = if is_friend { [130, 200, 255, 255] } else { [255, 140, 120, 255] };
        let above_px = DVec2::Y * (0.5 * radius_px + 14.0);
        scene.label(at_px - above_px, 0.016, colour, world.call_sign(thing.handle));
    }
}

/// A damaged aircraft trails smoke, and a wreck burns. Each puff is a function of the time, so
/// nothing is kept and a rewind needs no care.
fn add_smoke(scene: &mut Scene, craft: &Craft, between: f64, radius_m: f64) {
    let beat = f64::from(scene.outlook.time_s) / PUFF_LIFE_S * f64::from(PUFFS);
    let (up, body, wrecked) =
        (-scene.local.down_ecef, craft.body_at(between), craft.mode == Mode::Wrecked);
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
        let colour = [grey, grey, grey, (210.0 * (1.0 - 0.8 * craft.health) * (1.0 - age)) as u8];
        scene.puffs.push(Sprite { at_m: scene.place_m(at_m), radius_m: size_m as f32, colour });
        if wrecked && age < 0.1 {
            scene.lamp(at_m, (0.45 * radius_m) as f32, [255, 150, 40], 1.0 - 9.0 * age as f32);
        }
    }
}
