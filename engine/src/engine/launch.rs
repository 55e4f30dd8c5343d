//! Starting an engine, with a new flight or with the one that the last game process was flying.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use hardpoint_plugin_api::abi::graphics::GRAPHICS;
use hardpoint_scenery::Scenery;
use serde::{Deserialize, Serialize};

use super::checkpoint::Checkpoints;
use super::following::link;
use super::objects::supply;
use super::rescue::{Rescue, Trust};
use super::{Engine, Plan, values};
use crate::blackbox::Panel;
use crate::plugins::Problem;
use crate::{Catalog, Role, Start, ValueId, Version};

/// What to start.
#[derive(Clone)]
pub struct Launch {
    /// An id, or the path of a library or of data that is among the catalog's roots.
    pub aircraft: String,
    /// Ids of graphics drivers, the most wanted first.
    pub graphics: Vec<String>,
    /// How the flight begins. Its values may include drivers' settings.
    pub start: Start,
    /// The ground.
    pub scenery: Arc<Scenery>,
}

/// Why the last game process ended.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Interruption {
    /// The plugin to blame, if one is.
    pub culprit: Option<u64>,
    /// What happened; empty if the process asked to be renewed.
    pub cause: String,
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
        let plan = match &checkpoint {
            Some(checkpoint) => checkpoint.plan.clone(),
            None => Plan::of(&launch, &catalog)?,
        };
        plan.named.iter().for_each(|path| catalog.rescan(Some(path)));
        while catalog.poll().is_some() {}
        let exporters = link(&catalog, &checkpoints, &plan);

        let mut rescue = Rescue::new(&catalog, &mut checkpoints, &plan, &launch.scenery);
        let (world, elapsed_ticks) = match &checkpoint {
            Some(checkpoint) => {
                let elapsed_ticks = Panel::current().elapsed_ticks.load(Relaxed);
                let tick = elapsed_ticks.saturating_add_signed(-checkpoint.lead_ticks);
                let trust = if first_offence { Trust::OwnCode } else { Trust::CleanCode };
                (rescue.revive(&checkpoint.segment, tick, trust)?, elapsed_ticks)
            }
            None => (rescue.first_world(&launch.aircraft)?, 0),
        };
        let (faults, keyframe) = (rescue.faults, world.keyframe()?);

        let is_resumed = checkpoint.is_some();
        let (mut flown_id, mut earlier) = (plan.aircraft.clone(), Vec::new());
        if let Some(checkpoint) = checkpoint {
            flown_id.clone_from(&checkpoint.segment.keyframe.version.id);
            earlier = checkpoints.read_past(&checkpoint);
            earlier.push(checkpoint.segment);
        }
        let mut engine = Engine::new(world, catalog, plan, checkpoints);
        (engine.elapsed_ticks, engine.exporters) = (elapsed_ticks, exporters);
        let culprits = faults.iter().map(|fault| fault.culprit).chain(culprit);
        let faulty = engine.versions_among(&Vec::from_iter(culprits));
        engine.plan.lineage.retain(|version| !engine.checkpoints.is_banned(version));
        engine.update_settings();
        engine.begin_history(earlier, keyframe)?;

        let interrupted = interruption.filter(|interruption| !interruption.cause.is_empty());
        if let Some(interruption) = interrupted.as_ref().filter(|_| first_offence) {
            engine.report_interruption(interruption);
        }
        faults.iter().for_each(|fault| engine.event("plugin-fault", fault.to_string()));
        if interrupted.is_some() || !faults.is_empty() {
            engine.report_recovery(&flown_id, faulty);
        }
        if is_resumed { engine.after_interruption() } else { engine.after_first_start() }?;
        engine.report_happenings();
        Ok(engine)
    }

    fn report_interruption(&mut self, Interruption { culprit, cause }: &Interruption) {
        match culprit.map(|culprit| self.catalog.store.name_of(culprit)) {
            Some(name) => self.event("plugin-fault", format!("{name}: {cause}")),
            None => self.event(
                "process-fault",
                format!("the game process {cause}; no plugin is known to have caused it"),
            ),
        }
    }

    fn after_first_start(&mut self) -> Result<()> {
        // The watcher mentions a file that is incomplete if it stays so.
        let entries = self.catalog.entries().iter();
        let refused = entries.filter(|entry| matches!(entry.problem, Some(Problem::Refused(_))));
        Vec::from_iter(refused.cloned()).iter().for_each(|entry| self.report_problem(entry));
        self.set_fitted_start()
    }

    /// Clears out the last process's copies, and catches up with files that changed meanwhile.
    fn after_interruption(&mut self) -> Result<()> {
        self.ports.recall();
        let hashes =
            |version: &Version| [version.key(), version.library, version.files.unwrap_or(0)];
        let in_use = self.plan.lineage.iter().chain(self.exporters.values()).flat_map(hashes);
        let kept = Vec::from_iter(in_use.chain(self.checkpoints.banned.iter().copied()));
        self.catalog.store.keep_only(&kept);
        let supply = supply!(self);
        let is_old = |it: &Version| supply.newest(it).is_some_and(|code| code.version != *it);
        if self.world.versions().skip(1).any(is_old) {
            self.follow_objects(|_| false)?;
        }
        self.catch_up_aircraft();
        Ok(())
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
            let offer = catalog.by_name(GRAPHICS, wanted);
            // With more to fall back on, the first is only a default.
            if offer.is_ok() || launch.graphics.len() == 1 {
                *wanted = offer?.listing.id;
            }
        }
        let settings = values::settings(catalog, &[], &plan);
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
