//! Objects for a player: waking the world, giving it the plugins that it asks for, and the commands.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use hardpoint_files::did_you_mean;
use hardpoint_flight::body::Pose;
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::object::{
    NOBODY, OBJECT, PLAYER, SIGNAL_REMOVE, Signal, THING_REMOTE,
};
use hardpoint_plugin_api::abi::world::Placing;
use hardpoint_plugin_api::description::{ObjectDescription, Physics};

use super::news::by_library;
use super::{Action, Engine};
use crate::Version;
use crate::objects::Effect;

/// How far ahead of the player `create` puts things.
const AHEAD_M: f64 = 1_500.0;
/// And how far from each other.
const ABREAST_M: f64 = 80.0;

/// The engine's supply, borrowing no more of it than it must.
macro_rules! supply {
    ($engine:ident) => {
        $crate::plugins::Supply {
            catalog: &$engine.catalog,
            banned: &$engine.checkpoints.banned,
            lineage: &$engine.plan.lineage,
        }
    };
}
pub(super) use supply;

impl Engine {
    /// Loads every type and pilot, unless the world has them.
    pub fn wake(&mut self) -> Result<()> {
        if self.world.is_awake() { Ok(()) } else { self.provide() }
    }

    /// The fittings and the pilots by id: those that run, and then those on offer.
    pub(super) fn aboard(&self) -> impl Iterator<Item = (&str, &ObjectDescription)> {
        let running = self.world.kinds().iter().filter(|kind| kind.is_aboard());
        running.map(|kind| (&*kind.version.id, &*kind.description)).chain(self.catalog.aboard())
    }

    /// Gives the world what it lacks. The keyframe that follows names the new versions.
    #[cold]
    pub(super) fn provide(&mut self) -> Result<()> {
        while let Err(fault) = self.world.supply(&supply!(self)) {
            self.recover(fault)?;
        }
        self.mark_jump().map_err(|error| self.contain(error))
    }

    /// Makes an object or an aircraft, and gives its handle.
    pub fn spawn(&mut self, id: &str, placing: Placing) -> Result<u64> {
        if placing.flags & THING_REMOTE == 0 {
            self.check_command("create")?;
        }
        let ids = || {
            self.catalog.shown(OBJECT).chain(self.catalog.shown(AIRCRAFT)).map(|it| &it.listing.id)
        };
        let known =
            ids().chain(self.world.versions().map(|version| &version.id)).any(|known| known == id);
        ensure!(known, "there is no type or aircraft `{id}`{}", did_you_mean(id, ids()));
        self.wake()?;
        let handle = self.world.next_handle();
        let spawn = Effect::Spawn { handle: NOBODY, id: id.into(), placing: Box::new(placing) };
        self.act(Action::Effect(spawn))?;
        ensure!(self.world.thing(handle).is_some(), "`{id}` is not something that can be made");
        Ok(handle)
    }

    /// Runs the newest code of the types, the pilots and the other aircraft, and says which of them
    /// were changed. `afresh` picks some to report even if their code is the same.
    pub(super) fn follow_objects(&mut self, afresh: impl Fn(&Version) -> bool) -> Result<()> {
        if !self.world.is_awake() {
            return Ok(());
        }
        let before: Vec<_> = self.world.versions().skip(1).cloned().collect();
        let supply = supply!(self);
        if let Err(fault) = self.world.refit(&|version| supply.newest(version)) {
            self.recover(fault)?;
        }
        self.provide()?;
        let now = self.world.versions().skip(1);
        let loaded = now.filter(|it| afresh(it) || !before.contains(it)).cloned().collect();
        by_library(loaded).into_iter().for_each(|detail| self.event("plugin-loaded", detail));
        Ok(())
    }

    pub(super) fn create_command(&mut self, id: &str) -> Result<()> {
        let Pose { place, euler_rad, .. } = self.world.player().body.pose();
        let local = place.local();
        let ahead_ecef = local.to_ecef(glam::DVec2::from_angle(euler_rad.z).extend(0.0));
        let first_ecef_m = local.position_ecef_m() + ahead_ecef * AHEAD_M;
        let at_ecef_m =
            self.free_spot(id, first_ecef_m, ahead_ecef, local.down_ecef.cross(ahead_ecef));
        let sunk_m =
            self.world.site(at_ecef_m).context("there is no room ahead")?.height_m.min(0.0);
        let facing = Pose { place, euler_rad: euler_rad * DVec3::Z, ..Pose::default() }.body();
        let placing = Placing::at(at_ecef_m + local.down_ecef * sunk_m);
        self.spawn(id, Placing { body_to_ecef: facing.body_to_ecef.to_array(), ..placing })
            .map(drop)
    }

    /// The first spot in a row to the right with no object of that sort on it. Time stands still
    /// while a menu makes things, so they would all be made inside each other.
    fn free_spot(
        &self,
        id: &str,
        first_ecef_m: DVec3,
        ahead_ecef: DVec3,
        right_ecef: DVec3,
    ) -> DVec3 {
        let stands = |it: &ObjectDescription| it.physics == Physics::Grounded;
        let offer = self.catalog.shown(OBJECT).find(|offer| offer.listing.id == id);
        let Some(new) = offer.and_then(|it| it.listing.object.as_ref()) else {
            return first_ecef_m;
        };
        let alike = |it: &ObjectDescription| it.placeable && stands(it) == stands(new);
        let others = self.world.objects().filter(|(kind, _)| alike(&kind.description));
        let taken: HashSet<_> = others
            .map(|(_, object)| (object.position_ecef_m - first_ecef_m) / ABREAST_M)
            .filter(|offset| offset.dot(ahead_ecef).abs() < 0.5)
            .map(|offset| offset.dot(right_ecef).round() as i64)
            .collect();
        let spots = (0..).take_while(|spot| taken.contains(spot)).count();
        first_ecef_m + right_ecef * ABREAST_M * spots as f64
    }

    pub(super) fn clear_command(&mut self, id: &str) -> Result<()> {
        let is_meant = |version: &Version| id.is_empty() || version.id == id;
        let ids = || self.catalog.offers().iter().map(|offer| &offer.listing.id);
        let known =
            id.is_empty() || ids().any(|known| known == id) || self.world.versions().any(is_meant);
        ensure!(known, "there is no type or aircraft `{id}`{}", did_you_mean(id, ids()));
        let aircraft = self.world.aircraft().skip(self.world.crafts().count());
        let aircraft =
            aircraft.filter(|(model, _)| is_meant(&model.version)).map(|(_, craft)| craft.number);
        let objects = self.world.objects().filter(|(kind, _)| is_meant(&kind.version));
        let handles: Vec<_> = aircraft.chain(objects.map(|(_, object)| object.handle)).collect();
        let remove = |handle| Action::Effect(Effect::signal(handle, Signal::new(SIGNAL_REMOVE)));
        handles.into_iter().try_for_each(|handle| self.act(remove(handle)))
    }

    pub(super) fn pilot_command(&mut self, id: &str) -> Result<()> {
        self.wake()?;
        let id = Some(id.to_owned()).filter(|id| id != "none");
        let copies = PLAYER..self.world.crafts().count() as u64;
        copies
            .into_iter()
            .try_for_each(|copy| self.act(Action::Effect(Effect::Seat(copy, id.clone()))))
    }
}
