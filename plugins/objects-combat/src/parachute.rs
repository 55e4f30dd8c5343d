//! A pilot who has ejected.

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::sound::Note;

use crate::{ASLEEP_S, shapes, upright};

const SINK_MPS: f64 = 5.0;
const SLOWING_S: f64 = 2.0;
const OPENING_S: f64 = 0.8;
/// From the pilot's middle to their boots.
const STANDING_M: f64 = 1.0;
const LINGER_S: f64 = 60.0;

pub struct Parachute {
    open: ObjectValueId,
    landed: ObjectValueId,
}

impl Object for Parachute {
    type State = ();

    fn create(_: &str, description: &mut ObjectDescription) -> Result<Self> {
        *description = ObjectDescription {
            title: "Parachute".into(),
            group: Group::Effects,
            radius_m: 5.0,
            mass_kg: 100.0,
            lifetime_s: Some(3600.0),
            period_s: Some(0.05),
            tracked: true,
            shape: shapes::parachute(),
            sound: Some(Sound { notes: vec![Note::burst(900.0, 0.5)], near_m: 30.0 }),
            ..ObjectDescription::default()
        };
        Ok(Parachute {
            open: description.readout("open", 0.0, "1 while the canopy is spread"),
            landed: description.readout("landed", 0.0, "1 once the pilot is down"),
        })
    }

    fn tick(&self, me: &mut Me<()>) {
        if me[self.landed] > 0.0 {
            *me.wait_s = ASLEEP_S;
            return;
        }
        let site = world::site(me.position_ecef_m);
        let kept = (-me.step_s / SLOWING_S).exp();
        me.velocity_ecef_mps = (SINK_MPS * site.down_ecef).lerp(me.velocity_ecef_mps, kept);
        me[self.open] = (me.age_s > OPENING_S).into();
        if site.height_m <= STANDING_M && me.age_s > OPENING_S {
            me.position_ecef_m += site.down_ecef * (site.height_m - STANDING_M);
            (me.velocity_ecef_mps, me[self.open], me[self.landed]) = (Vec3::ZERO, 0.0, 1.0);
            world::remove(me.handle, LINGER_S);
        } else if me.age_s > 5.0 * SLOWING_S && site.height_m > 50.0 {
            *me.wait_s = 1.0;
        }
    }

    fn signal(&self, me: &mut Me<()>, signal: &Signal) {
        if signal.kind == SIGNAL_CREATED {
            me.body_to_ecef = upright(me.position_ecef_m, 0.0);
        }
    }
}
