//! A world as a recording has it, to be looked at. No plugin is behind anything in it.

use std::sync::Arc;

use anyhow::{Result, bail};
use glam::DVec3;
use hardpoint_flight::body::Body;
use hardpoint_plugin_api::abi::object::{THING_DESTROYED, THING_ON_GROUND};
use hardpoint_scenery::Scenery;

use super::Kind;
use super::handles::Place;
use super::object::{Mind, More, Object, Rig};
use crate::recording::{Actor, Identity, Looks};
use crate::world::{Craft, Day, Fleet, Mode};
use crate::{Model, ValueId, World};

/// One aircraft or object at one instant.
pub(crate) struct Posed<'a> {
    pub handle: u64,
    pub actor: &'a Actor,
    pub body: Body,
    pub acceleration_ecef_mps2: DVec3,
    /// In the order of its role's columns.
    pub values: Vec<f64>,
}

impl World {
    /// The player comes first, and then its copies.
    pub(crate) fn posed<'a>(
        day: Day,
        scenery: Arc<Scenery>,
        things: impl Iterator<Item = Posed<'a>>,
    ) -> Result<Self> {
        let mut things = things.peekable();
        let role =
            things.peek().map(|player| (&player.actor.role.version, &player.actor.role.looks));
        let Some((version, Looks::Aircraft(description))) = role else {
            bail!("the recording has no aircraft for the player");
        };
        let model = Model::described(version.clone(), description.clone())?;
        let mut world = World::new(Fleet::new(model), day, 0, scenery);
        world.objects.awake = true;
        // Each role's place among the fleets or the kinds.
        let mut places: Vec<(u32, usize)> = Vec::new();
        for posed in things {
            let (role, key) = (&posed.actor.role, posed.actor.identity.role);
            if posed.handle == world.fleet.count() as u64 {
                world.pose_aircraft(posed, None)?;
                continue;
            }
            if !world.objects.handles.get_mut().claim(posed.handle) {
                bail!("the recording has a thing with the impossible handle {}", posed.handle);
            }
            let place = match places.iter().find(|(known, _)| *known == key) {
                Some(&(_, place)) => place,
                None => places.push_mut((key, world.add_role(posed.actor)?)).1,
            };
            match role.looks {
                Looks::Aircraft(_) => world.pose_aircraft(posed, Some(place))?,
                Looks::Object(_) => world.pose_object(posed, place),
            }
        }
        Ok(world)
    }

    fn add_role(&mut self, actor: &Actor) -> Result<usize> {
        let (objects, version) = (&mut self.objects, actor.role.version.clone());
        Ok(match &actor.role.looks {
            Looks::Aircraft(looks) => {
                objects.fleets.push(Fleet::new(Model::described(version, looks.clone())?));
                objects.fleets.len() - 1
            }
            Looks::Object(looks) => {
                let kind = Kind::described(version, looks.clone())?;
                if kind.is_aboard() || kind.ids != actor.role.columns {
                    bail!("the recording's `{}` makes no sense as an object", kind.version.id);
                }
                objects.kinds.push(kind);
                objects.kinds.len() - 1
            }
        })
    }

    fn pose_aircraft(&mut self, posed: Posed, fleet: Option<usize>) -> Result<()> {
        let Posed { handle, actor, body, acceleration_ecef_mps2, values } = posed;
        let (flags, health) = (actor.condition.flags, actor.condition.health.into());
        let crashed = actor.role.column(ValueId::named("state/crashed"));
        let mode = match crashed.is_some_and(|column| values[column] == 1.0) {
            true => Mode::Wrecked,
            false if flags & THING_DESTROYED != 0 => Mode::Falling,
            false => Mode::Flying,
        };
        let on_ground = flags & THING_ON_GROUND != 0;
        let own = fleet.map_or(&mut self.fleet, |fleet| &mut self.objects.fleets[fleet]);
        let row = own.count();
        own.add_fresh(Craft { number: handle, body, mode, on_ground, health, ..Craft::default() })?;
        let Identity { born_tick, team, name, .. } = actor.identity.clone();
        self.objects.handles.get_mut().put(handle, Place::Rig(self.objects.rigs.len()));
        let rig = Rig { handle, born_tick, team, flags, name, fleet, row, ..Rig::default() };
        self.objects.rigs.push(Rig { acceleration_ecef_mps2, ..rig });
        self.recorded.insert(handle, actor.role.columns.iter().copied().zip(values).collect());
        Ok(())
    }

    fn pose_object(&mut self, posed: Posed, kind: usize) {
        let Posed { handle, actor, body, acceleration_ecef_mps2, values } = posed;
        let Identity { born_tick, owner, team, name, .. } = actor.identity.clone();
        let own = &mut self.objects.kinds[kind];
        let more = || More {
            body_to_ecef: Some(body.body_to_ecef),
            rates_body_radps: body.rates_body_radps,
            acceleration_ecef_mps2,
            health: actor.condition.health.into(),
            name,
            mind: Mind { values, ..Mind::default() },
        };
        self.objects.handles.get_mut().put(handle, Place::Object { kind, row: own.objects.len() });
        own.objects.push(Object {
            handle,
            owner,
            born_tick,
            position_ecef_m: body.position_ecef_m,
            velocity_ecef_mps: body.velocity_ecef_mps,
            team,
            flags: actor.condition.flags,
            slack_m: 0.0,
            density_kgm3: 0.0,
            more: (!own.light).then(|| Box::new(more())),
        });
    }
}
