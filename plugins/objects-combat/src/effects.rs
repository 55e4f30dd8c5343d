//! Smoke, fire, debris and craters, and how things give them off.

use std::ops::RangeInclusive;

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::sound::Note;

use crate::{ASLEEP_S, shapes, shed_by, up_ecef};

const SMOKE_RISE_MPS: f64 = 10.0;
/// A crater or a ruin smokes for so long.
const SMOULDER_S: f64 = 60.0;

/// A puff that rises and wanders from where the thing is.
pub fn smoke<S>(me: &mut Me<S>) {
    let drift_mps = SMOKE_RISE_MPS * up_ecef(me.position_ecef_m) + 2.0 * me.random_direction();
    world::spawn("smoke", Placing::at(me.position_ecef_m).moving(drift_mps));
}

/// A flame somewhere on the thing, which falls behind it.
pub fn flame<S>(me: &mut Me<S>) {
    let at_m = me.position_ecef_m + 0.25 * me.radius_m * me.random_direction();
    world::spawn(
        "fire",
        Placing::at(at_m).moving(0.8 * me.velocity_ecef_mps + 8.0 * up_ecef(at_m)),
    );
}

/// Smokes ever less, from four puffs a second, and gives the wait until the next.
pub fn smoulder<S>(me: &mut Me<S>, burning_s: f64) -> f64 {
    let left = 1.0 - burning_s / SMOULDER_S;
    if left <= 0.05 {
        return ASLEEP_S;
    }
    smoke(me);
    0.25 / left
}

/// A flash, with flames and smoke flying out of it. It does no harm.
pub fn explode<S>(me: &mut Me<S>, drift_ecef_mps: Vec3) {
    let (here, up) = (Placing::at(me.position_ecef_m), up_ecef(me.position_ecef_m));
    world::spawn("explosion", here.moving(drift_ecef_mps + 6.0 * up));
    for (id, speed_mps) in [("fire", 32.0), ("smoke", 7.0)] {
        for _ in 0..6 {
            let out_mps = speed_mps * (me.random_direction() + 0.9 * up);
            world::spawn(id, here.moving(drift_ecef_mps * f64::from(id == "fire") + out_mps));
        }
    }
}

/// Pieces that fly up and out of a place, at up to a speed, and last from 1 to 3 s.
pub fn throw_debris<S>(me: &mut Me<S>, from: Placing, count: u32, speed_mps: f64) {
    let up = up_ecef(from.position_ecef_m);
    let from =
        Placing { position_ecef_m: from.position_ecef_m + up, body_to_ecef: [0.0; 4], ..from };
    for _ in 0..count {
        let way = (me.random_direction() + 1.1 * up).normalize();
        let out_mps = way * speed_mps * (0.2 + 0.8 * me.random());
        let piece = world::spawn("debris", from.moving(from.velocity_ecef_mps + out_mps));
        world::remove(piece, 1.0 + 2.0 * me.random());
    }
}

/// Throws off some pieces of the thing itself.
pub fn break_up<S>(me: &mut Me<S>, pieces: RangeInclusive<u32>) {
    let (least, most) = pieces.into_inner();
    let count = least + (me.random() * f64::from(most - least + 1)) as u32;
    throw_debris(me, shed_by(me), count, 40.0);
}

/// What a hit knocks off. Debris knocks off nothing, or one hit in a crowd would feed on itself.
pub fn splinter<S>(me: &mut Me<S>, damage: &Signal) {
    if damage.cause != tag("debris") && !me.is(THING_DESTROYED) {
        break_up(me, 2..=6);
    }
}

/// Under the thing, unless that is water.
pub fn dig_crater(thing: &Thing) {
    let site = world::site(thing.position_ecef_m);
    if site.water == 0.0 && site.height_m.is_finite() {
        world::spawn("crater", Placing::at(thing.position_ecef_m));
    }
}

/// Smoke, dust or flame. It has no code at all.
pub struct Puff;

impl Object for Puff {
    type State = ();

    fn create(id: &str, description: &mut ObjectDescription) -> Result<Self> {
        let (title, lifetime_s, radii_m, colours, glows) = match id {
            "smoke" => ("Smoke", 5.0, [3.0, 15.0], [[34, 32, 32, 200], [110, 110, 114, 0]], false),
            "trail" => {
                ("Trail", 1.8, [1.5, 6.0], [[240, 240, 240, 110], [225, 225, 228, 0]], false)
            }
            "dust" => ("Dust", 1.5, [1.0, 5.0], [[176, 156, 120, 220], [186, 172, 146, 0]], false),
            "spark" => ("Spark", 0.2, [1.5, 4.0], [[255, 250, 210, 255], [255, 160, 50, 0]], true),
            "fire" => ("Fire", 0.7, [4.0, 8.0], [[255, 200, 80, 240], [200, 50, 10, 0]], true),
            _ => ("Explosion", 0.9, [12.0, 34.0], [[255, 240, 190, 255], [240, 80, 16, 0]], true),
        };
        *description = ObjectDescription {
            title: title.into(),
            group: Group::Effects,
            radius_m: radii_m[0],
            lifetime_s: Some(lifetime_s),
            haze: Some(Haze { radii_m, colours, glows }),
            sound: (id == "explosion").then(|| Sound {
                notes: vec![Note::burst(1800.0, 0.06), Note::burst(170.0, 1.6)],
                near_m: 300.0,
            }),
            ..ObjectDescription::default()
        };
        Ok(Puff)
    }
}

pub struct Debris;

impl Object for Debris {
    type State = ();

    fn create(_: &str, description: &mut ObjectDescription) -> Result<Self> {
        *description = ObjectDescription {
            title: "Debris".into(),
            physics: Physics::Point,
            group: Group::Weapons,
            radius_m: 0.3,
            mass_kg: 10.0,
            drag_area_m2: 0.04,
            damage_hp: 1.0,
            lifetime_s: Some(3.0),
            shape: shapes::debris(),
            ..ObjectDescription::default()
        };
        Ok(Debris)
    }
}

pub struct Crater;

impl Object for Crater {
    type State = ();

    fn create(_: &str, description: &mut ObjectDescription) -> Result<Self> {
        *description = ObjectDescription {
            title: "Crater".into(),
            physics: Physics::Grounded,
            group: Group::Effects,
            radius_m: 8.0,
            lifetime_s: Some(300.0),
            period_s: Some(0.25),
            shape: shapes::crater(),
            ..ObjectDescription::default()
        };
        Ok(Crater)
    }

    fn tick(&self, me: &mut Me<()>) {
        *me.wait_s = smoulder(me, me.age_s);
    }
}
