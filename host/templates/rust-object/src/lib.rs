//! A balloon to shoot at. Run `hardpoint dev .`, which puts one ahead of you, then change something
//! and save: the balloons that are in the air run your new code. The command `create @ID@` makes more.
//!
//! The engine moves an object, finds what it meets and counts its hit points. The object says what it
//! is like, pushes itself in `tick` and answers signals. It sees and changes the rest through `world`.

use hardpoint_plugin_api::prelude::*;
use serde::{Deserialize, Serialize};

const MASS_KG: f64 = 300.0;
const RADIUS_M: f64 = 12.0;
const GRAVITY_MPS2: f64 = 9.81;
/// A signal of our own. Anything that does not know it ignores it.
const STARTLED: u32 = tag("@ID@/startled");

/// Made afresh by each reload.
struct Balloon {
    shyness_m: ObjectValueId,
}

/// Each balloon's private state. It survives reloads, even when you add or remove a field.
#[derive(Default, Serialize, Deserialize)]
struct Memory {
    altitude_m: f64,
}

impl Object for Balloon {
    type State = Memory;

    fn create(_id: &str, it: &mut ObjectDescription) -> Result<Self> {
        it.title = "@ID@".into();
        (it.physics, it.group, it.placeable) = (Physics::Rigid, Group::Targets, true);
        (it.mass_kg, it.radius_m, it.drag_area_m2) = (MASS_KG, RADIUS_M, 60.0);
        (it.hit_points, it.period_s) = (4.0, Some(0.1));

        // Each section is `[x, z of its centre, width, height]`; x is forward and z is down.
        let girths_m = [(14.0, 0.5), (12.0, 7.0), (5.0, 12.0), (-5.0, 10.0), (-15.0, 0.5)];
        let sections_m = girths_m.map(|(x, girth)| [x, 0.0, girth, girth]).into();
        let (root_m, tip_m) = (vec3(-8.0, 0.0, 0.0), vec3(-11.0, 6.0, -6.0));
        let fin = Solid::Wing { root_m, tip_m, chords_m: [7.0, 4.0], thickness: 0.1 };
        it.shape.parts = vec![
            Part::new(Solid::Body { sections_m, y_m: 0.0 }, [230, 70, 50]),
            Part::new(fin, [250, 220, 90]).mirrored(),
        ];
        let shyness_m = it.parameter("shyness-m", 40.0, "How far it climbs when another is hit");
        Ok(Balloon { shyness_m })
    }

    /// Holds its altitude, until it has burst.
    fn tick(&self, me: &mut Me<Memory>) {
        let site = world::site(me.position_ecef_m);
        let wanted_mps2 = (0.1 * (me.state.altitude_m - site.altitude_m)).clamp(-2.0, 2.0);
        let lift_n = MASS_KG * (GRAVITY_MPS2 + wanted_mps2) * me.health.ceil();
        me.burden.force_body_n = me.attitude().conjugate() * (-site.down_ecef * lift_n);
    }

    fn signal(&self, me: &mut Me<Memory>, signal: &Signal) {
        match signal.kind {
            SIGNAL_CREATED => me.state.altitude_m = world::site(me.position_ecef_m).altitude_m,
            SIGNAL_DAMAGE => {
                for other in world::nearby(me.position_ecef_m, 500.0, GROUP_TARGETS, 8) {
                    world::signal(other.handle, Signal::new(STARTLED));
                }
            }
            STARTLED => me.state.altitude_m += me[self.shyness_m] * me.random(),
            SIGNAL_DESTROYED => {
                world::report("burst", "@ID@ has burst");
                // The stock `smoke`, if its plugin is there. Any type can be made by its id.
                world::spawn("smoke", Placing::at(me.position_ecef_m));
                world::remove(me.handle, 20.0);
            }
            _ => {}
        }
    }
}

export_plugin![Export::object::<Balloon>("@ID@").summary("A balloon to shoot at")];
