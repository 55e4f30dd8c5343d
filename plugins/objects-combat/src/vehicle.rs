//! Cars and trucks. They drive themselves, or follow the controls of an aircraft.

use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{shapes, targets, thing_in, upright};

const TURN_RADPS: f64 = 30f64.to_radians();
const ACCELERATION_MPS2: f64 = 4.0;
const TOP_SPEED_MPS: f64 = 35.0;
/// It turns away from water, and from ground steeper than this, as far as [`LOOK_AHEAD_M`].
const STEEPEST: f64 = 0.4;
const LOOK_AHEAD_M: f64 = 50.0;
const SWERVING_MPS: f64 = 5.0;
const PERIOD_S: f64 = 0.1;

pub struct Vehicle {
    speed_mps: ObjectValueId,
    roam_m: ObjectValueId,
    driver: ObjectValueId,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Journey {
    home_ecef_m: Vec3,
    heading_rad: f64,
    speed_mps: f64,
}

impl Vehicle {
    /// The steering, from -1 to 1, and the speed that it wants.
    fn choose(&self, me: &Me<Journey>, local: &Local) -> (f64, f64) {
        static ROLL: Value = Value::named("controls/roll");
        static THROTTLE: Value = Value::named("controls/throttle");
        if let Some(driver) = thing_in(me[self.driver]).filter(|it| it.group == GROUP_AIRCRAFT) {
            let [steering, throttle] = [&ROLL, &THROTTLE].map(|it| it.of(driver.handle));
            if steering.is_finite() && throttle.is_finite() {
                return (steering, TOP_SPEED_MPS * throttle);
            }
        }
        let (way, speed_mps) = (Point::from_angle(me.state.heading_rad), me[self.speed_mps]);
        let ahead = world::site(me.position_ecef_m + local.to_ecef(way.extend(0.0)) * LOOK_AHEAD_M);
        let homeward_m = local.to_ned(me.state.home_ecef_m - me.position_ecef_m).truncate();
        if speed_mps == 0.0 {
            (0.0, 0.0)
        } else if ahead.water > 0.0 || ahead.height_m.abs() > STEEPEST * LOOK_AHEAD_M {
            (1.0, speed_mps.min(SWERVING_MPS))
        } else if me[self.roam_m] > 0.0 && homeward_m.length() > me[self.roam_m] {
            ((2.0 * way.angle_to(homeward_m)).clamp(-1.0, 1.0), speed_mps)
        } else {
            (0.0, speed_mps)
        }
    }
}

impl Object for Vehicle {
    type State = Journey;

    fn create(id: &str, description: &mut ObjectDescription) -> Result<Self> {
        let is_car = id == "car";
        *description = match is_car {
            true => ObjectDescription {
                radius_m: 4.0,
                mass_kg: 1_400.0,
                hit_points: 5.0,
                shape: shapes::car(),
                ..targets::placeable("Car")
            },
            false => ObjectDescription {
                radius_m: 6.0,
                mass_kg: 9_000.0,
                hit_points: 8.0,
                shape: shapes::truck(),
                ..targets::placeable("Truck")
            },
        };
        description.period_s = Some(PERIOD_S);
        let (speed_mps, roam_m) = if is_car { (12.0, 300.0) } else { (0.0, 0.0) };
        let speed = Input::parameter("vehicle/speed-mps", speed_mps, "How fast it drives itself");
        let roam = "It turns back when so far from where it began; with 0 it never does";
        let driver = "The aircraft whose stick and throttle drive it";
        Ok(Vehicle {
            speed_mps: description.input(speed.within(0.0, TOP_SPEED_MPS)),
            roam_m: description.parameter("vehicle/roam-m", roam_m, roam),
            driver: description.parameter("vehicle/driver", NOBODY as f64, driver),
        })
    }

    fn tick(&self, me: &mut Me<Journey>) {
        let smoke_s = targets::smoke_as_hurt(me);
        if me.is(THING_DESTROYED) || me.is(THING_REMOTE) {
            return;
        }
        let (local, step_s) = (Local::at(me.position_ecef_m), me.step_s.min(2.0 * PERIOD_S));
        let (steering, wanted_mps) = self.choose(me, &local);
        let (journey, change_mps) = (&mut *me.state, ACCELERATION_MPS2 * step_s);
        journey.speed_mps += (wanted_mps - journey.speed_mps).clamp(-change_mps, change_mps);
        if journey.speed_mps == 0.0 {
            me.velocity_ecef_mps = Vec3::ZERO;
            if me[self.driver] == NOBODY as f64 && wanted_mps == 0.0 {
                *me.wait_s = smoke_s;
            }
            return;
        }
        journey.heading_rad += steering * TURN_RADPS * step_s;
        let velocity_mps = Point::from_angle(journey.heading_rad) * journey.speed_mps;
        me.velocity_ecef_mps = local.to_ecef(velocity_mps.extend(0.0));
        me.body_to_ecef = upright(me.position_ecef_m, me.state.heading_rad);
    }

    fn signal(&self, me: &mut Me<Journey>, signal: &Signal) {
        if signal.kind == SIGNAL_CREATED {
            let nose = Local::at(me.position_ecef_m).to_ned(me.attitude() * Vec3::X);
            let speed_mps = me.velocity_ecef_mps.length().min(TOP_SPEED_MPS);
            let (home_ecef_m, heading_rad) = (me.position_ecef_m, nose.truncate().to_angle());
            *me.state = Journey { home_ecef_m, heading_rad, speed_mps };
            if speed_mps > 0.0 {
                me[self.speed_mps] = speed_mps;
            }
        }
        targets::suffer_and_go(me, signal);
    }
}
