//! Practice targets and buildings, and what all things to shoot at have in common.

use std::f64::consts::TAU;

use hardpoint_flight::earth::gravity_ecef_mps2;
use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{ASLEEP_S, effects, shapes, upright};

/// Something on the ground that can be placed and shot at, once it has a size and hit points.
pub fn placeable(title: &str) -> ObjectDescription {
    ObjectDescription {
        title: title.into(),
        physics: Physics::Grounded,
        period_s: Some(1.0),
        placeable: true,
        ..ObjectDescription::default()
    }
}

/// Hits knock pieces off it, and the last blows it up.
fn suffer<S>(me: &mut Me<S>, signal: &Signal) {
    match signal.kind {
        SIGNAL_DAMAGE => effects::splinter(me, signal),
        SIGNAL_DESTROYED => {
            (me.velocity_ecef_mps, me.rates_body_radps) = Default::default();
            effects::explode(me, Vec3::ZERO);
            effects::break_up(me, 5..=12);
        }
        _ => {}
    }
}

/// The same, and it soon goes, leaving a crater if it stood on the ground.
pub fn suffer_and_go<S>(me: &mut Me<S>, signal: &Signal) {
    suffer(me, signal);
    if signal.kind == SIGNAL_DESTROYED && me.is(THING_ON_GROUND) {
        effects::dig_crater(me);
        world::remove(me.handle, 4.0);
    } else if signal.kind == SIGNAL_DESTROYED {
        world::remove(me.handle, 1.0);
    }
}

/// Gives off a puff a second for each hit point lost, and says how soon it must be called again.
pub fn smoke_as_hurt<S>(me: &mut Me<S>) -> f64 {
    let puffs_per_s = (1.0 - me.health) * me.hit_points;
    if puffs_per_s <= 0.0 {
        return ASLEEP_S;
    }
    if me.random() < puffs_per_s * me.step_s {
        effects::smoke(me);
    }
    puffs_per_s.recip().min(1.0)
}

pub struct Target;

impl Object for Target {
    type State = ();

    fn create(id: &str, description: &mut ObjectDescription) -> Result<Self> {
        *description = match id {
            "air-target" => ObjectDescription {
                physics: Physics::Coasting,
                shape: shapes::air_target(),
                radius_m: 14.0,
                mass_kg: 50.0,
                hit_points: 1.0,
                ..placeable("Air target")
            },
            _ => ObjectDescription {
                shape: shapes::pyramid(),
                radius_m: 9.0,
                mass_kg: 20_000.0,
                hit_points: 10.0,
                ..placeable("Ground target")
            },
        };
        Ok(Target)
    }

    fn tick(&self, me: &mut Me<()>) {
        *me.wait_s = smoke_as_hurt(me);
    }

    fn signal(&self, me: &mut Me<()>, signal: &Signal) {
        if signal.kind == SIGNAL_CREATED && me.kind == tag("air-target") {
            me.body_to_ecef = upright(me.position_ecef_m, TAU * me.random());
            me.rates_body_radps = 1.2 * Vec3::Z;
        }
        suffer_and_go(me, signal);
    }
}

/// The box.
pub struct Bouncer;

#[derive(Default, Serialize, Deserialize)]
pub struct Home {
    home_ecef_m: Vec3,
}

impl Bouncer {
    const HALF_M: f64 = 5.0;
    const BOUNCE_MPS: f64 = 60.0;
    const DRIFT_MPS: f64 = 25.0;
    /// One more bounce takes it 300 m at most, so it stays within 5 km.
    const ROAM_M: f64 = 4_500.0;
}

impl Object for Bouncer {
    type State = Home;

    fn create(_: &str, description: &mut ObjectDescription) -> Result<Self> {
        *description = ObjectDescription {
            physics: Physics::Coasting,
            lifetime_s: Some(300.0),
            period_s: Some(0.0),
            shape: shapes::cube(Self::HALF_M),
            radius_m: 9.0,
            mass_kg: 1_000.0,
            hit_points: 3.0,
            ..placeable("Box")
        };
        Ok(Bouncer)
    }

    fn tick(&self, me: &mut Me<Home>) {
        let site = world::site(me.position_ecef_m);
        let fall_mps = gravity_ecef_mps2(me.position_ecef_m) * me.step_s;
        me.velocity_ecef_mps += fall_mps;
        if site.height_m < Self::HALF_M && me.velocity_ecef_mps.dot(site.down_ecef) > -1.0 {
            let homeward_m = me.state.home_ecef_m - me.position_ecef_m;
            let way =
                if homeward_m.length() > Self::ROAM_M { homeward_m } else { me.random_direction() };
            let level = way.reject_from_normalized(site.down_ecef).normalize_or_zero();
            me.velocity_ecef_mps = Self::DRIFT_MPS * level - Self::BOUNCE_MPS * site.down_ecef;
            me.rates_body_radps = me.random_direction();
        }
    }

    fn signal(&self, me: &mut Me<Home>, signal: &Signal) {
        if signal.kind == SIGNAL_CREATED {
            me.state.home_ecef_m = me.position_ecef_m;
        }
        suffer_and_go(me, signal);
    }
}

/// It leaves a ruin, which burns for a while.
pub struct Building {
    standing: ObjectValueId,
    ruined: ObjectValueId,
}

impl Object for Building {
    /// How long it has burned, in seconds.
    type State = f64;

    fn create(id: &str, description: &mut ObjectDescription) -> Result<Self> {
        let (title, radius_m, shape) = match id {
            "house" => ("House", 12.0, shapes::house()),
            "hangar" => ("Hangar", 19.0, shapes::hangar()),
            _ => ("Tower", 19.0, shapes::tower()),
        };
        *description = ObjectDescription {
            group: Group::Scenery,
            shape,
            radius_m,
            mass_kg: 500_000.0,
            hit_points: 20.0,
            ..placeable(title)
        };
        Ok(Building {
            standing: description.readout(shapes::STANDING, 1.0, "1 until it is destroyed"),
            ruined: description.readout(shapes::RUINED, 0.0, "1 once it is destroyed"),
        })
    }

    fn tick(&self, me: &mut Me<f64>) {
        let ruined = me.is(THING_DESTROYED);
        if ruined && me[self.ruined] > 0.0 {
            *me.state += me.step_s;
        }
        (me[self.standing], me[self.ruined]) = ((!ruined).into(), ruined.into());
        *me.wait_s = if ruined { effects::smoulder(me, *me.state) } else { smoke_as_hurt(me) };
        if ruined && *me.wait_s < 0.5 {
            effects::flame(me);
        }
    }

    fn signal(&self, me: &mut Me<f64>, signal: &Signal) {
        suffer(me, signal);
    }
}
