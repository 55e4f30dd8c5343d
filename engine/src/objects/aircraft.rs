//! Aircraft as things: making, renewing, guiding and removing them, and their fittings and pilots.

use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::abi::object::*;
use hardpoint_plugin_api::abi::world::Placing;

use super::handles::Place;
use super::kind::{Entry, Stage};
use super::making::placed;
use super::object::Rig;
use super::{DeedKind, Effect, Guide, Kind};
use crate::world::{Around, Craft, Mode, Row};
use crate::{Fault, TICKS_PER_S, World};

/// How long the wreck of an aircraft other than the player's lies there.
const WRECK_S: f64 = 30.0;
/// A remote aircraft that climbs or sinks faster than this is not on the ground.
const ROLLING_CLIMB_MPS: f64 = 1.0;
/// A remote aircraft that has been destroyed has come down once it is slower than this.
const WRECKED_MPS: f64 = 0.5;

impl World {
    /// An aircraft, to change.
    pub(super) fn row_mut(&mut self, rig: usize) -> Row<'_> {
        self.forget_reading();
        let Rig { fleet, row, .. } = self.objects.rigs[rig];
        fleet.map_or(&mut self.fleet, |fleet| &mut self.objects.fleets[fleet]).row(row)
    }

    pub(super) fn around_kinds(&mut self) -> (Around<'_>, &mut [Kind]) {
        (
            Around { day: &self.day, scenery: &self.scenery, seed: self.seed },
            &mut self.objects.kinds,
        )
    }

    pub(super) fn fleet_named(&self, id: &str) -> Option<usize> {
        self.objects.fleets.iter().position(|fleet| fleet.model.version.id == id)
    }

    pub(super) fn fly_all(&mut self) -> Result<(), Fault> {
        let around = Around { day: &self.day, scenery: &self.scenery, seed: self.seed };
        std::iter::once(&mut self.fleet)
            .chain(&mut self.objects.fleets)
            .try_for_each(|fleet| fleet.tick(around))
    }

    /// Notes how each has accelerated, and which have crashed.
    pub(super) fn watch_aircraft(&mut self) {
        for index in 0..self.objects.rigs.len() {
            let rig = &self.objects.rigs[index];
            let (craft, to) = (self.fleet_of(rig).craft(rig.row), rig.handle);
            let (at_ecef_m, before_mps) =
                (craft.body.position_ecef_m, craft.body_before.velocity_ecef_mps);
            if craft.mode == Mode::Wrecked && rig.flags & (THING_DESTROYED | THING_REMOTE) == 0 {
                let (from, cause) = rig.attacker.unwrap_or((NOBODY, 0));
                self.send(to, Signal { from, cause, at_ecef_m, ..Signal::new(SIGNAL_DESTROYED) });
            }
            if craft.crash.is_some() {
                let amount = before_mps.length();
                self.send(to, Signal { at_ecef_m, amount, ..Signal::new(SIGNAL_GROUND) });
                let signal = Signal::new(SIGNAL_REMOVE);
                self.request(Effect::Signal { to, signal, delay_s: WRECK_S });
            }
            let change_mps = craft.body.velocity_ecef_mps - before_mps;
            self.objects.rigs[index].acceleration_ecef_mps2 = change_mps * TICKS_PER_S as f64;
        }
    }

    /// Ends the flight of one that has been destroyed. If it has just crashed, it says how.
    pub(super) fn bring_down(&mut self, rig: usize) -> Option<String> {
        let craft = self.row_mut(rig).craft;
        match craft.mode {
            Mode::Wrecked => return craft.crash.as_deref().map(String::from),
            Mode::Guided(_) => {}
            _ => craft.mode = Mode::Falling,
        }
        None
    }

    pub(super) fn add_aircraft(
        &mut self,
        handle: u64,
        fleet: usize,
        placing: &Placing,
    ) -> Result<(), Fault> {
        let (row, rig) = (self.objects.fleets[fleet].count(), self.objects.rigs.len());
        let craft = Craft { number: handle, body: placed(placing), ..Craft::default() };
        self.objects.fleets[fleet].add_fresh(craft)?;
        let Placing { team, flags, .. } = *placing;
        self.objects.rigs.push(Rig {
            handle,
            team,
            flags,
            fleet: Some(fleet),
            row,
            ..Rig::default()
        });
        self.objects.handles.get_mut().put(handle, Place::Rig(rig));
        self.launch(rig, placing)?;
        self.fit(rig).map(drop)
    }

    pub(super) fn renew_aircraft(&mut self, rig: usize, placing: &Placing) -> Result<(), Fault> {
        self.launch(rig, placing)?;
        let handle = self.objects.rigs[rig].handle;
        // The wreck's removal must not take the new aircraft away.
        self.objects.alarms.retain(|_, (to, _)| *to != handle);
        let created = Signal { at_ecef_m: placing.position_ecef_m, ..Signal::new(SIGNAL_CREATED) };
        let trimmed_for = self.row_mut(rig).craft.burden.clone();
        self.tell(handle, &created)?;
        // Its fittings may have mended it or armed it again.
        if self.row_mut(rig).craft.burden != trimmed_for {
            self.launch(rig, placing)?;
        }
        self.note(DeedKind::Spawned, handle, created);
        Ok(())
    }

    fn launch(&mut self, rig: usize, placing: &Placing) -> Result<(), Fault> {
        let around = Around { day: &self.day, scenery: &self.scenery, seed: self.seed };
        let its = &mut self.objects.rigs[rig];
        let fleet = its.fleet.map_or(&mut self.fleet, |fleet| &mut self.objects.fleets[fleet]);
        fleet.launch(its.row, &placed(placing), its.flags & THING_REMOTE != 0, around)?;
        (its.born_tick, its.attacker) = (self.day.tick, None);
        (its.flags, its.acceleration_ecef_mps2) =
            (its.flags & !THING_DESTROYED, Default::default());
        self.objects.forget_places();
        self.forget_reading();
        Ok(())
    }

    /// Gives an aircraft the fittings that it lacks, and says which.
    pub(super) fn fit(&mut self, rig: usize) -> Result<Vec<usize>, Fault> {
        let (kinds, its) = (&self.objects.kinds, &mut self.objects.rigs[rig]);
        let lacks =
            |&kind: &usize| kinds[kind].stage() == Stage::Fittings && its.mind(kind).is_none();
        let new: Vec<_> = (0..kinds.len()).filter(lacks).collect();
        for &kind in &new {
            its.minds.push((kind, kinds[kind].new_mind(self.day.tick, &[])?));
        }
        Ok(new)
    }

    /// Tells a fitting or a pilot that it is aboard.
    pub(super) fn welcome(&mut self, kind: usize, rig: usize) -> Result<(), Fault> {
        self.call(kind, &[rig], Entry::Signal(&Signal::new(SIGNAL_CREATED))).map(drop)
    }

    /// The kinds that answer for an aircraft: those aboard, and then any pilot that could be.
    #[inline]
    pub(super) fn crew(&self, rig: usize) -> impl Iterator<Item = usize> {
        let kinds = self.kinds();
        let pilots = (0..kinds.len()).filter(move |&kind| kinds[kind].stage() == Stage::Pilots);
        self.objects.rigs[rig].aboard().chain(pilots)
    }

    /// The kind of an aircraft's pilot.
    pub(super) fn pilot(&self, rig: usize) -> Option<usize> {
        let mut aboard = self.objects.rigs[rig].aboard();
        aboard.find(|&kind| self.objects.kinds[kind].stage() == Stage::Pilots)
    }

    /// The id of an aircraft's pilot.
    pub fn pilot_of(&self, handle: u64) -> Option<&str> {
        Some(&self.objects.kinds[self.pilot(self.rig_of(handle)?)?].version.id)
    }

    pub(super) fn put_pilot(&mut self, rig: usize, kind: Option<usize>) -> Result<(), Fault> {
        let before = self.pilot(rig);
        if before == kind {
            return Ok(());
        }
        let (kinds, minds) = (&self.objects.kinds, &mut self.objects.rigs[rig].minds);
        for (kind, mind) in minds.extract_if(.., |(kind, _)| Some(*kind) == before) {
            kinds[kind].drop_mind(&mind);
        }
        let Some(kind) = kind else { return Ok(()) };
        minds.push((kind, kinds[kind].new_mind(self.day.tick, &[])?));
        self.welcome(kind, rig)
    }

    pub(super) fn remove_aircraft(&mut self, rig: usize) {
        let objects = &mut self.objects;
        let (gone, handles) = (objects.rigs.swap_remove(rig), objects.handles.get_mut());
        gone.drop_states(&objects.kinds);
        handles.release(gone.handle);
        if let Some(moved) = objects.rigs.get(rig) {
            handles.put(moved.handle, Place::Rig(rig));
        }
        let moved = gone.fleet.and_then(|fleet| objects.fleets[fleet].swap_remove(gone.row));
        if let Some(Place::Rig(moved)) = moved.and_then(|handle| handles.place(handle)) {
            objects.rigs[moved].row = gone.row;
        }
        objects.forget_places();
        self.forget_reading();
    }

    pub(super) fn guide(&mut self, handle: u64, guide: &Guide) -> Result<(), Fault> {
        let Some(place) = self.place_of(handle) else { return Ok(()) };
        self.set_health(place, guide.health);
        let rig = match place {
            Place::Object { kind, row } => {
                self.put_object(kind, row, &guide.body);
                return Ok(());
            }
            Place::Rig(rig) => rig,
        };
        let local = Local::at(guide.body.position_ecef_m);
        let fleet = self.fleet_of(&self.objects.rigs[rig]);
        let height_m = local.altitude_m - fleet.craft(self.objects.rigs[rig].row).below.elevation_m;
        let sinking = guide.body.velocity_ecef_mps.dot(local.down_ecef).abs() > ROLLING_CLIMB_MPS;
        let on_ground = self.day.grounded && height_m < fleet.model.gear.reach_m && !sinking;
        let craft = self.row_mut(rig).craft;
        (craft.body, craft.controls, craft.on_ground) = (guide.body, guide.controls, on_ground);
        let is_at_rest = guide.body.velocity_ecef_mps.length() < WRECKED_MPS;
        craft.mode = match guide.health <= 0.0 && is_at_rest {
            true => Mode::Wrecked,
            false => Mode::Guided(Box::new(guide.acceleration_ecef_mps2)),
        };
        self.objects.forget_places();
        if guide.health > 0.0 && self.objects.rigs[rig].flags & THING_DESTROYED != 0 {
            self.objects.rigs[rig].flags &= !THING_DESTROYED;
            return self.tell(handle, &Signal::new(SIGNAL_CREATED));
        }
        Ok(())
    }

    /// Tells the fittings and pilots of a fleet that their aircraft has changed.
    pub(crate) fn announce_change(&self, fleet: Option<usize>) {
        let rigs = self.objects.rigs.iter().filter(|rig| rig.fleet == fleet);
        rigs.for_each(|rig| self.send(rig.handle, Signal::new(SIGNAL_AIRCRAFT_CHANGED)));
    }
}
