//! Calling a type or a pilot. It is lent copies, so that the services can show it the whole world
//! meanwhile, and what it changes is checked before it is kept.

use std::cell::RefCell;
use std::ptr::null_mut;

use glam::DQuat;
use hardpoint_flight::random::Draws;
use hardpoint_plugin_api::abi::aircraft::Controls;
use hardpoint_plugin_api::abi::object::{Burden, Subject};

use super::kind::{Entry, Stage};
use super::object::Mind;
use super::soundness::{FASTEST_MPS, unsoundness};
use crate::drivers::{Rights, Scene, Settings};
use crate::plugins::linker;
use crate::{Fault, TICK_S, World, ticks};

/// Few enough that their copies stay in the processor's nearest cache.
const BATCH: usize = 32;

impl World {
    /// Lets those of a kind act whose wait is over.
    pub(super) fn tick_kind(&mut self, kind: usize) -> Result<(), Fault> {
        let its = &self.objects.kinds[kind];
        if its.description.period_s.is_none() {
            return Ok(());
        }
        let count = if its.is_aboard() { self.objects.rigs.len() } else { its.objects.len() };
        let is_due =
            |&row: &usize| self.mind(kind, row).is_some_and(|it| it.due_tick <= self.day.tick);
        let due: Vec<_> = (0..count).filter(is_due).collect();
        due.chunks(BATCH).try_for_each(|rows| self.call(kind, rows, Entry::Tick).map(drop))
    }

    /// Of an object, or of a rig's fitting or pilot.
    #[inline]
    pub(super) fn mind(&self, kind: usize, row: usize) -> Option<&Mind> {
        match &self.objects.kinds[kind] {
            its if its.is_aboard() => self.objects.rigs[row].mind(kind),
            its => its.objects[row].more.as_ref().map(|more| &more.mind),
        }
    }

    pub(super) fn mind_mut(&mut self, kind: usize, row: usize) -> Option<&mut Mind> {
        match &mut self.objects.kinds[kind] {
            its if its.is_aboard() => self.objects.rigs[row].mind_mut(kind),
            its => its.objects[row].more.as_mut().map(|more| &mut more.mind),
        }
    }

    /// Calls a kind for some of its objects or, if it is aboard, for some rigs that have it.
    pub(super) fn call(
        &mut self,
        kind: usize,
        rows: &[usize],
        entry: Entry,
    ) -> Result<Result<(), String>, Fault> {
        self.objects.serial += 1;
        let (its, tick) = (&self.objects.kinds[kind], self.day.tick);
        // A light object has no mind of its own, and is lent a fresh one.
        let spare = its.light.then(|| its.new_mind(tick, &[])).transpose()?;
        let mind = |row| self.mind(kind, row).or(spare.as_ref()).expect("it is of this kind");
        let mut values = Vec::<f64>::with_capacity(rows.len() * its.ids.len());
        rows.iter().for_each(|&row| values.extend(&mind(row).values));
        let aboard = if its.is_aboard() { rows } else { &[] };
        let rigs = aboard.iter().map(|&row| &self.objects.rigs[row]);
        let mut flights: Vec<_> =
            rigs.map(|rig| self.fleet_of(rig).craft(rig.row).flight(&self.day)).collect();
        let (first_value, first_flight) = (values.as_mut_ptr(), flights.as_mut_ptr());
        let wait_s = its.description.period_s.filter(|_| matches!(entry, Entry::Tick));
        let subject = |(index, &row): (usize, &usize)| {
            let (thing, flight) = if its.is_aboard() {
                (self.aircraft_thing(&self.objects.rigs[row]), first_flight.wrapping_add(index))
            } else {
                (self.object_thing(kind, row), null_mut())
            };
            let mind = mind(row);
            Subject {
                burden: mind.burden,
                step_s: tick.saturating_sub(mind.ticked) as f64 * TICK_S,
                wait_s: wait_s.unwrap_or(0.0),
                random: Draws::keyed([self.seed(), thing.handle, self.objects.serial]).bits(),
                private: mind.private.0,
                values: first_value.wrapping_add(index * its.ids.len()),
                value_count: its.ids.len(),
                thing,
                flight,
            }
        };
        let mut subjects: Vec<_> = rows.iter().enumerate().map(subject).collect();

        let rights = if its.stage() == Stage::Pilots { Rights::Pilot } else { Rights::Object };
        let (settings, requests) = (&Settings::new(), &RefCell::default());
        let scene = Scene { world: self, driver: 0, rights, settings, requests };
        let answer = linker::showing(Some(&scene), || its.call(entry, &mut subjects))?;
        spare.iter().for_each(|mind| its.drop_mind(mind));
        if let Some(what) = unsoundness(&subjects, &values, &flights) {
            return Err(its.fault(format!("gave a number that is not finite: {what}")));
        }

        let width = its.ids.len();
        for (index, (&row, subject)) in rows.iter().zip(&subjects).enumerate() {
            let own_values = &values[index * width..][..width];
            let burdened = self.keep_mind(kind, row, entry, subject, own_values);
            match self.objects.kinds[kind].stage() {
                Stage::Pilots => self.move_controls(row, &flights[index].controls),
                Stage::Fittings if burdened => self.sum_burdens(row),
                Stage::Fittings => {}
                Stage::Objects => self.keep_motion(kind, row, subject),
            }
        }
        Ok(answer)
    }

    /// Keeps a subject's values, burden and wait, and says whether the burden has changed.
    #[inline]
    fn keep_mind(
        &mut self,
        kind: usize,
        row: usize,
        entry: Entry,
        subject: &Subject,
        values: &[f64],
    ) -> bool {
        let tick = self.day.tick;
        let Some(mind) = self.mind_mut(kind, row) else { return false };
        mind.values.copy_from_slice(values);
        mind.due_tick = tick + ticks(subject.wait_s);
        if matches!(entry, Entry::Tick) {
            (mind.ticked, mind.due_tick) = (tick, mind.due_tick.max(tick + 1));
        }
        std::mem::replace(&mut mind.burden, subject.burden) != subject.burden
    }

    fn move_controls(&mut self, rig: usize, wanted: &Controls) {
        let (stick, lever) = (|at: f64| at.clamp(-1.0, 1.0), |at: f64| at.clamp(0.0, 1.0));
        self.row_mut(rig).craft.controls = Controls {
            pitch: stick(wanted.pitch),
            roll: stick(wanted.roll),
            yaw: stick(wanted.yaw),
            throttle: lever(wanted.throttle),
            flaps: lever(wanted.flaps),
            gear: lever(wanted.gear),
            brakes: lever(wanted.brakes),
            brake_left: lever(wanted.brake_left),
            brake_right: lever(wanted.brake_right),
            speed_brake: lever(wanted.speed_brake),
        };
    }

    /// Gives an aircraft what its fittings add to it.
    pub(super) fn sum_burdens(&mut self, rig: usize) {
        let minds = self.objects.rigs[rig].minds.iter();
        let fittings =
            minds.filter(|(kind, _)| self.objects.kinds[*kind].stage() == Stage::Fittings);
        let all = fittings.fold(Burden::default(), |all, (_, Mind { burden, .. })| Burden {
            force_body_n: all.force_body_n + burden.force_body_n,
            moment_body_nm: all.moment_body_nm + burden.moment_body_nm,
            mass_kg: all.mass_kg + burden.mass_kg.max(0.0),
            drag_area_m2: all.drag_area_m2 + burden.drag_area_m2.max(0.0),
        });
        self.row_mut(rig).craft.burden = (all != Burden::default()).then(|| Box::new(all));
    }

    fn keep_motion(&mut self, kind: usize, row: usize, Subject { thing, .. }: &Subject) {
        let its = &mut self.objects.kinds[kind];
        let tracked = its.is_tracked();
        let object = &mut its.objects[row];
        object.velocity_ecef_mps = thing.velocity_ecef_mps.clamp_length_max(FASTEST_MPS);
        if let Some(more) = &mut object.more {
            more.rates_body_radps = thing.rates_body_radps;
            let turned = |before: &&mut DQuat| **before != thing.attitude();
            if let Some(attitude) = more.body_to_ecef.as_mut().filter(turned) {
                *attitude = thing.attitude().normalize();
            }
        }
        if object.position_ecef_m != thing.position_ecef_m {
            (object.position_ecef_m, object.slack_m) = (thing.position_ecef_m, 0.0);
            if tracked {
                self.objects.forget_places();
            }
        }
    }
}
