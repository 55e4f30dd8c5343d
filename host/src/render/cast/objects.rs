//! Drawing objects from their descriptions: shapes, hazes and streaks.

use glam::{DAffine3, DVec3, FloatExt};
use hardpoint_engine::TICK_S;
use hardpoint_engine::objects::{Kind, Object};
use hardpoint_plugin_api::abi::graphics::Sprite;
use hardpoint_plugin_api::description::{Group, Haze, Physics, Streak};

use super::{Cast, Moment, SEEN_PX, SHAPED_PX, add_speck, keep_largest, placed, shadow_plane};
use crate::render::model::{Figure, Model};
use crate::render::scene::Scene;

/// Of each, only the nearest so many are drawn.
const MOST_SHAPES: usize = 300;
const MOST_STREAKS: usize = 1500;
const MOST_HAZES: usize = 2500;
/// Hazes cover the picture at most so many times.
const MOST_COVER: f64 = 30.0;
/// The same with low detail, where every fragment is dear.
const MOST_PLAIN_COVER: f64 = 2.5;
/// A streak fades between these distances.
const STREAK_BRIGHT_M: f64 = 1000.0;
const STREAK_GONE_M: f64 = 6000.0;
/// What stands on the ground is drawn this much nearer and smaller. That looks the same, and keeps it
/// from being buried where the terrain is drawn coarsely.
const NEARER: f64 = 0.985;

/// An object at a moment.
#[derive(Clone, Copy)]
struct Seen<'a> {
    kind: &'a Kind,
    object: &'a Object,
    at_ecef_m: DVec3,
    age_s: f64,
}

impl Seen<'_> {
    /// The share of its life that it has lived.
    fn lived(&self) -> f64 {
        self.kind.description.lifetime_s.map_or(0.0, |life_s| (self.age_s / life_s).min(1.0))
    }

    fn radius_m(&self, haze: &Haze) -> f64 {
        haze.radii_m[0].lerp(haze.radii_m[1], self.lived())
    }
}

/// What may be in the picture, each with its size there.
#[derive(Default)]
struct InSight<'a> {
    shapes: Vec<(f64, (Seen<'a>, &'a Model))>,
    streaks: Vec<(f64, (Seen<'a>, &'a Streak))>,
    hazes: Vec<(f64, (Seen<'a>, &'a Haze))>,
}

impl Cast {
    pub fn add_objects(&self, scene: &mut Scene, moment: Moment) {
        let InSight { mut shapes, mut streaks, mut hazes } = self.in_sight(scene, moment);
        keep_largest(&mut shapes, MOST_SHAPES);
        for (radius_px, (seen, model)) in shapes {
            self.add_shape(scene, moment, seen, model, radius_px);
        }
        keep_largest(&mut streaks, MOST_STREAKS);
        streaks.into_iter().for_each(|(_, (seen, streak))| add_streak(scene, seen, streak));
        keep_largest(&mut hazes, MOST_HAZES);
        let area_px2 = f64::from(scene.outlook.width_px * scene.outlook.height_px);
        let mut cover = if scene.is_detailed() { MOST_COVER } else { MOST_PLAIN_COVER };
        // The smallest first, so that thick smoke round the eye gives way, and not what lies beyond it.
        for (radius_px, (seen, haze)) in hazes.into_iter().rev() {
            cover -= (4.0 * radius_px * radius_px / area_px2).min(1.0);
            if cover > 0.0 || haze.glows {
                add_haze(scene, seen, haze);
            }
        }
    }

    fn in_sight<'a>(&'a self, scene: &Scene, moment: Moment<'a>) -> InSight<'a> {
        let mut found = InSight::default();
        let (back_s, now_s) = ((1.0 - moment.between) * TICK_S, moment.time_s());
        for kind in moment.world.kinds().iter().filter(|kind| !kind.objects().is_empty()) {
            let (description, model) = (&*kind.description, self.objects.of(&kind.description));
            let haze = description.haze.as_ref().filter(|haze| haze.glows || scene.smoke);
            if model.is_none() && haze.is_none() && description.streak.is_none() {
                continue;
            }
            for object in kind.objects() {
                let at_ecef_m = object.position_ecef_m - object.velocity_ecef_mps * back_s;
                let age_s = (now_s - object.born_tick as f64 * TICK_S).max(0.0);
                let seen = Seen { kind, object, at_ecef_m, age_s };
                let px_per_m = scene.radius_px(at_ecef_m, 1.0);
                if let Some(model) = model
                    && model.radius_m * px_per_m > SEEN_PX
                    // Its shadow may be in sight when it is not.
                    && scene.sees(at_ecef_m, model.centre_m.length() + 4.0 * model.radius_m)
                {
                    found.shapes.push((model.radius_m * px_per_m, (seen, model)));
                }
                if let Some(streak) = &description.streak
                    && px_per_m > scene.px_per_m(STREAK_GONE_M)
                    && scene.sees(at_ecef_m, streak.length_s * object.velocity_ecef_mps.length())
                {
                    found.streaks.push((px_per_m, (seen, streak)));
                }
                if let Some(haze) = haze {
                    let radius_m = seen.radius_m(haze);
                    let least_px = if haze.glows { 0.05 } else { 0.4 };
                    if radius_m * px_per_m > least_px && scene.sees(at_ecef_m, radius_m) {
                        found.hazes.push((radius_m * px_per_m, (seen, haze)));
                    }
                }
            }
        }
        found
    }

    fn add_shape(
        &self,
        scene: &mut Scene,
        moment: Moment,
        seen: Seen,
        model: &Model,
        radius_px: f64,
    ) {
        let (description, handle) = (&seen.kind.description, seen.object.handle);
        let mut body_to_ecef = placed(&seen.object.body_at(moment.between));
        let mut ground =
            shadow_plane(scene, moment.world, body_to_ecef.translation, model.radius_m);
        if description.physics == Physics::Grounded {
            let shrunk = DAffine3::from_scale(DVec3::splat(NEARER));
            let drawn_in = DAffine3::from_translation(scene.eye_ecef_m * (1.0 - NEARER));
            body_to_ecef = drawn_in * shrunk * body_to_ecef;
            ground.iter_mut().for_each(|plane| plane[3] *= NEARER as f32);
        }
        if description.tracked || matches!(description.group, Group::Aircraft | Group::Targets) {
            add_speck(scene, body_to_ecef.transform_point3(model.centre_m), radius_px);
        }
        if radius_px > SHAPED_PX {
            let values = Some(&*moment.world.get_all(&model.moved_by, handle));
            let tint = self.tint(handle, moment);
            model.add_to(scene, &Figure { body_to_ecef, tint, values, ground, from_inside: false });
        }
    }
}

fn add_streak(scene: &mut Scene, seen: Seen, streak: &Streak) {
    let distance_m = seen.at_ecef_m.distance(scene.eye_ecef_m);
    let strength = f64::inverse_lerp(STREAK_GONE_M, STREAK_BRIGHT_M, distance_m).clamp(0.0, 1.0);
    let tail_m = seen.at_ecef_m - seen.object.velocity_ecef_mps * streak.length_s.min(seen.age_s);
    let [red, green, blue] = streak.colour;
    let colour = [red, green, blue, (255.0 * strength) as u8];
    scene.line([seen.at_ecef_m, tail_m], 1.0 + 1.2 * strength, colour);
}

fn add_haze(scene: &mut Scene, seen: Seen, haze: &Haze) {
    let radius_m = seen.radius_m(haze);
    let [first, last] = haze.colours.map(|colour| colour.map(f64::from));
    let [red, green, blue, alpha] =
        [0, 1, 2, 3].map(|part| first[part].lerp(last[part], seen.lived()));
    let distance_m = seen.at_ecef_m.distance(scene.eye_ecef_m).max(radius_m);
    // It thins out as the eye comes into it.
    let alpha = alpha * (distance_m / radius_m - 1.0).min(2.0) / 2.0;
    // It is drawn at its near side, so that the ground and what burns in it do not cut it in half.
    let nearer = (1.0 - 0.6 * radius_m / distance_m) * NEARER;
    let at_m = scene.place_m(scene.eye_ecef_m.lerp(seen.at_ecef_m, nearer));
    let sprite = |alpha: f64| {
        let colour = [red, green, blue, alpha].map(|part| part as u8);
        Sprite { at_m, radius_m: (radius_m * nearer) as f32, colour }
    };
    // A puff is lit by the sky, so in the dark only a lamp can glow.
    let daylight = if haze.glows { 1.0 - f64::from(scene.darkness()) } else { 1.0 };
    scene.puffs.extend((daylight > 0.0).then(|| sprite(alpha * daylight)));
    scene.lamps.extend(haze.glows.then(|| sprite(alpha)));
}
