//! An anti-aircraft gun. It leads its target truly, so the defence is to keep changing course.

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ballistics::{self, Fall};
use crate::{gun, shapes, shed_by, targets, thing_in};

const MUZZLE_MPS: f64 = 980.0;
const SCATTER_DEG: f64 = 1.2;
const SLEW_DPS: f64 = 70.0;
/// Between shells, and between the ticks in which it follows a target.
const PERIOD_S: f64 = 0.1;
const SEARCH_S: f64 = 0.5;
const BURST_SHELLS: u32 = 8;
const PAUSE_S: f64 = 2.0;

pub struct AaGun {
    range_m: ObjectValueId,
    target: ObjectValueId,
    azimuth_deg: ObjectValueId,
    elevation_deg: ObjectValueId,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Crew {
    fired: u32,
    /// The gun's age when the pause between bursts ends.
    ready_s: f64,
}

impl AaGun {
    /// The one that it has, for as long as it can; or else the nearest.
    fn pick(&self, me: &Me<Crew>) -> Option<Thing> {
        let range_m = me[self.range_m];
        let fair = |it: &Thing| {
            let in_range = it.position_ecef_m.distance(me.position_ecef_m) < range_m;
            in_range && me.is_foe(it) && !it.is(THING_ON_GROUND)
        };
        thing_in(me[self.target]).filter(fair).or_else(|| {
            world::nearby(me.position_ecef_m, range_m, GROUP_AIRCRAFT, 32).into_iter().find(fair)
        })
    }

    /// Turns the barrels toward a direction, and says whether they got there.
    fn train(&self, me: &mut Me<Crew>, way_body: Vec3) -> bool {
        let most_deg = SLEW_DPS * me.step_s.min(SEARCH_S);
        let wanted_rad = [way_body.y.atan2(way_body.x), -way_body.z.clamp(-1.0, 1.0).asin()];
        let mut trained = true;
        for (angle, wanted_rad) in
            [self.azimuth_deg, self.elevation_deg].into_iter().zip(wanted_rad)
        {
            let off_deg = (wanted_rad.to_degrees() - me[angle] + 180.0).rem_euclid(360.0) - 180.0;
            me[angle] += off_deg.clamp(-most_deg, most_deg);
            trained &= off_deg.abs() <= most_deg;
        }
        trained
    }
}

impl Object for AaGun {
    type State = Crew;

    fn create(_: &str, description: &mut ObjectDescription) -> Result<Self> {
        *description = ObjectDescription {
            period_s: Some(PERIOD_S),
            shape: shapes::aa_gun(),
            radius_m: 6.0,
            mass_kg: 5_000.0,
            hit_points: 6.0,
            ..targets::placeable("Anti-aircraft gun")
        };
        let range = Input::parameter("range-m", 2_500.0, "It fires within this; with 0, never");
        Ok(AaGun {
            range_m: description.input(range.within(0.0, 3_000.0)),
            target: description.readout("target", NOBODY as f64, "The aircraft that it follows"),
            azimuth_deg: description.readout("azimuth-deg", 0.0, "Of the barrels, to the right"),
            elevation_deg: description.readout("elevation-deg", 30.0, "Of the barrels"),
        })
    }

    fn tick(&self, me: &mut Me<Crew>) {
        let smoke_s = targets::smoke_as_hurt(me);
        let target = self.pick(me).filter(|_| !me.is(THING_DESTROYED));
        me[self.target] = target.map_or(NOBODY, |it| it.handle) as f64;
        let Some(target) = target else {
            *me.wait_s = smoke_s.min(SEARCH_S);
            return;
        };
        let position_ecef_m = me.position_ecef_m + me.attitude() * shapes::AA_TRUNNION_M;
        let muzzle = Fall { position_ecef_m, velocity_ecef_mps: Vec3::ZERO };
        let (aim_ecef, time_s) = ballistics::lead(muzzle, MUZZLE_MPS, &target);
        let trained = self.train(me, me.attitude().conjugate() * aim_ecef);
        let clear = me[self.elevation_deg] > 0.0 && time_s < gun::LIFETIME_S;
        if trained && clear && me.age_s >= me.state.ready_s {
            let velocity_mps = gun::scattered(me, aim_ecef, SCATTER_DEG) * MUZZLE_MPS;
            world::spawn(
                "aa-shell",
                Placing { position_ecef_m, ..shed_by(me) }.moving(velocity_mps),
            );
            world::spawn("spark", Placing::at(position_ecef_m + 4.5 * aim_ecef));
            me.state.fired += 1;
            if me.state.fired.is_multiple_of(BURST_SHELLS) {
                me.state.ready_s = me.age_s + PAUSE_S;
            }
        }
    }

    fn signal(&self, me: &mut Me<Crew>, signal: &Signal) {
        targets::suffer_and_go(me, signal);
    }
}
