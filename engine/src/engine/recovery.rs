//! Starting, and starting again. There is one recovery, whether a plugin panicked in this process or
//! killed the last: replay the journal from a keyframe, then swap the faulty version out.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Error, Result, bail};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::graphics::GRAPHICS;
use hardpoint_scenery::Scenery;
use serde::{Deserialize, Serialize};

use super::checkpoint::Checkpoints;
use super::history::Segment;
use super::objects::supply;
use super::{Engine, Launch, Plan, as_path, painting};
use crate::blackbox::Panel;
use crate::plugins::{Place, Supply};
use crate::{Catalog, Fault, Model, Role, ValueId, Version, World};

/// So many versions of each id are remembered, to fall back on.
const LINEAGE: usize = 16;
/// Each loaded library keeps about 0.4 MB and a thread key, of which glibc has 1,024.
const MOST_LOADS: usize = 200;

/// Why the last game process ended.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Interruption {
    /// The plugin to blame, if one is.
    pub culprit: Option<u64>,
    /// What happened; empty if the process asked to be renewed.
    pub cause: String,
}

/// A command came to nothing because a plugin faulted. That has been dealt with, and is an event.
#[derive(Debug)]
pub struct Contained(pub String);

impl fmt::Display for Contained {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Contained {}

/// Finds something that flies, and bans what faults on the way.
struct Rescue<'a> {
    catalog: &'a Catalog,
    checkpoints: &'a mut Checkpoints,
    plan: &'a Plan,
    scenery: &'a Arc<Scenery>,
    faults: Vec<Fault>,
}

impl Rescue<'_> {
    /// The first world that `fly` makes with a version of `id` or, failing that, a stock aircraft.
    fn with_substitute(
        &mut self,
        id: &str,
        mut fly: impl FnMut(Model, &Supply) -> Result<World>,
    ) -> Result<World> {
        let catalog = self.catalog;
        let earlier = self
            .plan
            .lineage
            .iter()
            .rev()
            .filter(|version| version.interface == AIRCRAFT && version.id == id);
        let offers = || catalog.offers().iter().filter(|offer| offer.is(AIRCRAFT));
        let mut stock: Vec<_> = offers().filter(|offer| offer.place == Place::Stock).collect();
        stock.sort_by_key(|offer| offer.listing.id != Engine::DEFAULT_AIRCRAFT);
        let others = offers().filter(|offer| offer.listing.id == id).chain(stock);
        let (earlier, others) = (
            earlier.map(|version| (Some(version.clone()), None)),
            others.map(|offer| (offer.version(), Some(offer))),
        );
        for (version, offer) in earlier.chain(others) {
            // Even loading a library runs its code.
            if version.as_ref().is_some_and(|version| self.checkpoints.is_banned(version)) {
                continue;
            }
            let code = offer
                .map(|offer| catalog.load(offer))
                .or_else(|| version.map(|version| catalog.load_version(&version)));
            let Some(Ok(code)) = code else { continue };
            // The fault may be another plugin's, and then this aircraft gets another try.
            while !self.checkpoints.is_banned(&code.version) {
                let supply = Supply {
                    catalog,
                    banned: &self.checkpoints.banned,
                    lineage: &self.plan.lineage,
                };
                let flown = Model::create(code.clone()).and_then(|model| fly(model, &supply));
                match flown.map_err(Error::downcast::<Fault>) {
                    Ok(world) => return Ok(world),
                    Err(Ok(fault)) if !supply.banned.contains(&fault.culprit) => self.ban(fault)?,
                    Err(_) => break,
                }
            }
        }
        bail!("no aircraft is left that can fly")
    }

    fn ban(&mut self, fault: Fault) -> Result<()> {
        if self.checkpoints.ban(fault.culprit)? {
            self.faults.push(fault);
        }
        Ok(())
    }

    /// The world of a segment at a tick, with no banned code in it. If it is `trusted`, the segment's
    /// own code is given the chance to fly the replay even if it is banned, which then loses nothing.
    fn revive(&mut self, segment: &Segment, tick: u64, trusted: bool) -> Result<World> {
        let (keyframe, scenery, catalog) = (&*segment.keyframe, self.scenery, self.catalog);
        let id = &keyframe.version.id;
        let clean = keyframe.versions().all(|version| !self.checkpoints.is_banned(version));
        let same = |version: &Version| catalog.load_version(version).ok();
        let replay = |model| -> Result<_> {
            let mut world = World::restore(keyframe, model, scenery.clone(), &same)?;
            segment.replay(&mut world, tick)?;
            Ok((world.keyframe()?, world))
        };
        let code = (clean || trusted).then(|| same(&keyframe.version)).flatten();
        let replayed = code.map(|code| Model::create(code).and_then(replay));
        let segment = match replayed.map(|result| result.map_err(Error::downcast::<Fault>)) {
            Some(Ok((_, world))) if clean => return Ok(world),
            Some(Ok((reached, _))) => &Segment { keyframe: Arc::new(reached), actions: Vec::new() },
            Some(Err(Ok(fault))) => self.ban(fault).map(|()| segment)?,
            _ => segment,
        };
        self.with_substitute(id, |model, supply| {
            let (keyframe, codes) =
                (&segment.keyframe, &|version: &Version| supply.nearest(version));
            let mut world = if model.version.id == *id {
                World::restore(keyframe, model, scenery.clone(), codes)?
            } else {
                let shell = Model::described(keyframe.version.clone(), Arc::default())?;
                World::restore(keyframe, shell, scenery.clone(), codes)?.swapped(model)?
            };
            segment.replay(&mut world, tick)?;
            Ok(world)
        })
    }
}

impl Engine {
    /// What flies when no aircraft is named, and when one that faults has no other version.
    pub const DEFAULT_AIRCRAFT: &str = "trainer";

    /// Starts a flight or, after an interruption, takes up the one that the last process was flying.
    pub fn launch(
        mut catalog: Catalog,
        launch: Launch,
        interruption: Option<Interruption>,
    ) -> Result<Engine> {
        let mut checkpoints = Checkpoints::open(&catalog.store.run)?;
        let culprit = interruption.as_ref().and_then(|interruption| interruption.culprit);
        let first_offence = culprit.map_or(Ok(true), |culprit| checkpoints.ban(culprit))?;
        let checkpoint = if interruption.is_some() { checkpoints.read()? } else { None };
        let mut plan = match &checkpoint {
            Some(checkpoint) => checkpoint.plan.clone(),
            None => Plan::of(&launch, &catalog)?,
        };
        plan.named.iter().for_each(|path| catalog.rescan(Some(path)));
        while catalog.poll().is_some() {}
        let exporters = super::following::link(&catalog, &checkpoints, &plan);

        let scenery = &launch.scenery;
        let mut rescue = Rescue {
            catalog: &catalog,
            checkpoints: &mut checkpoints,
            plan: &plan,
            scenery,
            faults: Vec::new(),
        };
        let elapsed_ticks =
            checkpoint.as_ref().map_or(0, |_| Panel::current().elapsed_ticks.load(Relaxed));
        let world = if let Some(checkpoint) = &checkpoint {
            rescue.revive(
                &checkpoint.segment,
                elapsed_ticks.saturating_add_signed(-checkpoint.lead_ticks),
                first_offence,
            )?
        } else {
            let begin = |model| World::start(model, scenery.clone(), &plan.start);
            // A fault comes again below, or in the flight, where it is contained.
            let vetted = plan.start.vet(&catalog, scenery, &launch.aircraft);
            vetted.or_else(|error| if error.is::<Fault>() { Ok(()) } else { Err(error) })?;
            let offer = catalog.aircraft(&launch.aircraft)?;
            let blame = |error: Error| error.context(format!("cannot load {}", offer.listing.id));
            let code = catalog.load(&offer).map_err(blame)?;
            let banned = rescue.checkpoints.is_banned(&code.version);
            match (!banned).then(|| Model::create(code).map_err(blame).and_then(begin)) {
                Some(Err(error)) if !error.is::<Fault>() => return Err(error),
                Some(Ok(world)) => world,
                faulted => {
                    faulted
                        .into_iter()
                        .filter_map(|found| found.err()?.downcast().ok())
                        .try_for_each(|fault| rescue.ban(fault))?;
                    rescue.with_substitute(&plan.aircraft, |model, _| begin(model))?
                }
            }
        };
        let faults = rescue.faults;

        let keyframe = world.keyframe()?;
        let before =
            checkpoint.as_ref().map(|checkpoint| checkpoint.segment.keyframe.version.clone());
        let earlier = checkpoint.map_or(Vec::new(), |checkpoint| {
            let mut segments = checkpoints.read_past(&checkpoint);
            segments.push(checkpoint.segment);
            segments
        });
        plan.lineage.retain(|version| !checkpoints.is_banned(version));
        let mut engine = Engine::new(world, catalog, plan, checkpoints);
        (engine.elapsed_ticks, engine.exporters) = (elapsed_ticks, exporters);
        engine.settings = painting::settings(&engine.catalog, &[], &engine.plan);
        engine.begin_history(earlier, keyframe)?;
        let interrupted = interruption.filter(|interruption| !interruption.cause.is_empty());
        if let Some(Interruption { culprit, cause }) = &interrupted {
            match culprit.map(|culprit| engine.catalog.store.name_of(culprit)) {
                Some(name) if first_offence => {
                    engine.event("plugin-fault", format!("{name}: {cause}"))
                }
                Some(_) => {}
                None => engine.event(
                    "process-fault",
                    format!("the game process {cause}; no plugin is known to have caused it"),
                ),
            }
        }
        faults.iter().for_each(|fault| engine.event("plugin-fault", fault.to_string()));
        if interrupted.is_some() || !faults.is_empty() {
            engine.report_recovery(
                before.as_ref().map_or(&engine.plan.aircraft, |version| &version.id).clone(),
            );
        }
        if before.is_some() {
            engine.after_interruption()?;
        } else {
            let troubled = engine.catalog.entries().iter().filter(|entry| entry.problem.is_some());
            troubled
                .cloned()
                .collect::<Vec<_>>()
                .iter()
                .for_each(|entry| engine.report_problem(entry, true));
            engine.set_fitted_start()?;
        }
        engine.report_happenings();
        Ok(engine)
    }

    /// Clears out the last process's copies, and catches up with files that changed meanwhile.
    fn after_interruption(&mut self) -> Result<()> {
        self.ports.recall();
        let hashes =
            |version: &Version| [version.key(), version.library, version.files.unwrap_or(0)];
        let kept = self.plan.lineage.iter().chain(self.exporters.values()).flat_map(hashes);
        self.catalog
            .store
            .keep_only(&kept.chain(self.checkpoints.banned.iter().copied()).collect::<Vec<_>>());
        let supply = supply!(self);
        if self
            .world
            .versions()
            .skip(1)
            .any(|it| supply.newest(it).is_some_and(|code| code.version != *it))
        {
            self.follow_objects(|_| false)?;
        }
        self.follow_aircraft(false)
    }

    /// Whether so many versions have been loaded that a fresh process should take over.
    #[inline]
    pub fn wants_renewal(&self) -> bool {
        self.loads >= MOST_LOADS
    }

    pub(super) fn note_version(&mut self, version: &Version) {
        let lineage = &mut self.plan.lineage;
        let is_loaded = |it: &Version| (it.library, it.files) == (version.library, version.files);
        self.loads += usize::from(!lineage.iter().any(is_loaded));
        lineage.retain(|earlier| earlier != version);
        lineage.push(version.clone());
        let kin = lineage.iter().enumerate().rev().filter(|(_, earlier)| earlier.id == version.id);
        if let Some(oldest) = kin.map(|(place, _)| place).nth(LINEAGE) {
            lineage.remove(oldest);
        }
    }

    /// The world at an earlier tick, flown there by the code that flew it then.
    pub(super) fn world_at(&mut self, tick: u64) -> Result<World> {
        let segment = self.history.holding(tick);
        self.revive(&segment.clone(), tick.max(segment.keyframe.day.tick), false)
    }

    fn revive(&mut self, segment: &Segment, tick: u64, trusted: bool) -> Result<World> {
        let (catalog, plan, scenery) = (&self.catalog, &self.plan, self.world.scenery());
        let mut rescue = Rescue {
            catalog,
            checkpoints: &mut self.checkpoints,
            plan,
            scenery,
            faults: Vec::new(),
        };
        let world = rescue.revive(segment, tick, trusted);
        rescue.faults.into_iter().for_each(|fault| self.event("plugin-fault", fault.to_string()));
        world
    }

    /// Retires the version that faulted, and carries on from the last whole tick.
    #[cold]
    pub(super) fn recover(&mut self, fault: Fault) -> Result<()> {
        let flying = self.world.model().version.clone();
        let new = self.checkpoints.ban(fault.culprit)?;
        let tainted = self.world.versions().any(|version| self.checkpoints.is_banned(version));
        if !new && !tainted {
            return Ok(());
        }
        self.event("plugin-fault", fault.to_string());
        self.drivers.retain(|driver| !self.checkpoints.is_banned(driver.version()));
        self.drivers_stale = [true; 2];
        self.exporters = super::following::link(&self.catalog, &self.checkpoints, &self.plan);
        if tainted {
            let world = self.revive(&self.history.last().clone(), self.world.day().tick, true)?;
            self.jump(world, true)?;
        }
        self.report_recovery(flying.id);
        Ok(())
    }

    fn report_recovery(&mut self, flown_id: String) {
        let version = self.world.model().version.clone();
        if version.id != flown_id {
            self.event("aircraft-swapped", format!("{flown_id} -> {}", version.id));
        }
        self.event("recovered", format!("flying {version}, version {}", version.tag()));
    }

    /// If an error is a plugin's fault, recovers from it and says so in its place.
    pub(super) fn contain(&mut self, error: Error) -> Error {
        match error.downcast::<Fault>() {
            Ok(fault) => self
                .recover(fault.clone())
                .err()
                .unwrap_or_else(|| Contained(fault.to_string()).into()),
            Err(error) => error,
        }
    }
}

impl Plan {
    fn of(launch: &Launch, catalog: &Catalog) -> Result<Plan> {
        launch.start.vet_aircraft(catalog, &launch.aircraft)?;
        let aircraft = catalog.aircraft(&launch.aircraft)?.listing.id;
        let mut plan = Plan {
            start: launch.start.clone(),
            aircraft,
            graphics: launch.graphics.clone(),
            ..Plan::default()
        };
        if let Some(wanted) = plan.graphics.first_mut() {
            let offer = as_path(wanted).map_or_else(
                || catalog.find(GRAPHICS, wanted),
                |path| catalog.named(GRAPHICS, &path),
            );
            // With more to fall back on, the first is only a default.
            if offer.is_ok() || launch.graphics.len() == 1 {
                *wanted = offer?.listing.id;
            }
        }
        let settings = painting::settings(catalog, &[], &plan);
        let graphics: Vec<_> =
            catalog.shown(GRAPHICS).map(|offer| format!("{}/", offer.listing.id)).collect();
        for (name, &value) in &launch.start.sets {
            let id = ValueId::named(name);
            settings.get(&id).map_or(Ok(()), |(info, _)| info.check(value))?;
            // A graphics driver's settings are known only once it runs.
            if settings.contains_key(&id) || graphics.iter().any(|prefix| name.starts_with(prefix))
            {
                plan.start.sets.remove(name);
                let fitted = settings.get(&id).is_some_and(|(info, _)| info.role != Role::Setting);
                if fitted { &mut plan.fitted } else { &mut plan.settings }.insert(id, value);
            }
        }
        Ok(plan)
    }
}
