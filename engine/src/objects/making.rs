//! Making objects, putting them somewhere and removing them.

use anyhow::Result;
use glam::{DQuat, DVec3};
use hardpoint_flight::body::Body;
use hardpoint_plugin_api::abi::object::*;
use hardpoint_plugin_api::abi::world::Placing;
use hardpoint_plugin_api::description::Physics;

use super::DeedKind;
use super::handles::Place;
use super::object::{More, Object, facing};
use crate::{Fault, World};

impl World {
    pub(super) fn make(
        &mut self,
        handle: u64,
        id: &str,
        mut placing: Placing,
        trusted: bool,
    ) -> Result<()> {
        placing.flags &= if trusted { THING_HUMAN | THING_REMOTE } else { 0 };
        placing.flags |= if self.is_remote(placing.owner) { THING_REMOTE } else { 0 };
        if let Some(kind) = self.type_named(id) {
            self.add_object(handle, kind, &placing)?;
        } else if let Some(fleet) = self.fleet_named(id) {
            self.add_aircraft(handle, fleet, &placing)?;
        } else {
            self.objects.leave_out(handle);
            return Ok(());
        }
        let created = Signal {
            at_ecef_m: placing.position_ecef_m,
            from: placing.owner,
            ..Signal::new(SIGNAL_CREATED)
        };
        self.tell(handle, &created)?;
        self.note(DeedKind::Spawned, handle, created);
        Ok(())
    }

    pub(super) fn type_named(&self, id: &str) -> Option<usize> {
        self.kinds().iter().position(|kind| kind.version.id == id && !kind.is_aboard())
    }

    fn add_object(&mut self, handle: u64, kind: usize, placing: &Placing) -> Result<(), Fault> {
        let (its, tick) = (&mut self.objects.kinds[kind], self.day.tick);
        let more = (!its.light).then(|| its.new_mind(tick, &[]).map(More::fresh)).transpose()?;
        let Placing { position_ecef_m, velocity_ecef_mps, owner, team, flags, .. } = *placing;
        let row = its.objects.len();
        its.objects.push(Object {
            handle,
            owner,
            born_tick: tick,
            position_ecef_m,
            velocity_ecef_mps,
            team,
            flags,
            slack_m: 0.0,
            density_kgm3: 0.0,
            more,
        });
        self.objects.handles.get_mut().put(handle, Place::Object { kind, row });
        self.put_object(kind, row, &placed(placing));
        Ok(())
    }

    pub(super) fn put_object(&mut self, kind: usize, row: usize, body: &Body) {
        let (around, kinds) = self.around_kinds();
        let (physics, tracked) = (kinds[kind].description.physics, kinds[kind].is_tracked());
        let object = &mut kinds[kind].objects[row];
        object.set_body(body, physics);
        object.slack_m = 0.0;
        object.feel_air(around.day);
        if physics == Physics::Grounded {
            object.stand(around);
        }
        if tracked {
            self.objects.forget_places();
        }
    }

    pub(super) fn remove_object(&mut self, kind: usize, row: usize) {
        let (its, handles) = (&mut self.objects.kinds[kind], self.objects.handles.get_mut());
        let object = its.objects.swap_remove(row);
        object.more.iter().for_each(|more| its.drop_mind(&more.mind));
        handles.release(object.handle);
        if let Some(moved) = its.objects.get(row) {
            handles.put(moved.handle, Place::Object { kind, row });
        }
        if its.is_tracked() {
            self.objects.forget_places();
        }
    }
}

/// The body that a placing asks for.
pub(super) fn placed(placing: &Placing) -> Body {
    let Placing { position_ecef_m, velocity_ecef_mps, .. } = *placing;
    let given =
        Some(DQuat::from_array(placing.body_to_ecef).normalize()).filter(|it| it.is_finite());
    let body_to_ecef = given.unwrap_or_else(|| facing(position_ecef_m, velocity_ecef_mps));
    Body { position_ecef_m, velocity_ecef_mps, body_to_ecef, rates_body_radps: DVec3::ZERO }
}
