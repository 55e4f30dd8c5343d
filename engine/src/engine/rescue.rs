//! Finding something that flies, and banning what faults on the way.

use std::sync::Arc;

use anyhow::{Error, Result, bail};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_scenery::Scenery;

use super::checkpoint::Checkpoints;
use super::history::Segment;
use super::{Engine, Plan};
use crate::plugins::{Place, Supply};
use crate::{Catalog, Fault, Model, Version, World};

/// What may fly the replay of a segment.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trust {
    /// The segment's own code has one chance even if it is banned, which then loses nothing.
    OwnCode,
    /// Only code that is not banned.
    CleanCode,
}

pub(super) struct Rescue<'a> {
    catalog: &'a Catalog,
    checkpoints: &'a mut Checkpoints,
    plan: &'a Plan,
    scenery: &'a Arc<Scenery>,
    /// Those that it has met.
    pub faults: Vec<Fault>,
}

impl<'a> Rescue<'a> {
    pub fn new(
        catalog: &'a Catalog,
        checkpoints: &'a mut Checkpoints,
        plan: &'a Plan,
        scenery: &'a Arc<Scenery>,
    ) -> Self {
        Rescue { catalog, checkpoints, plan, scenery, faults: Vec::new() }
    }

    /// The world at the plan's start, in the aircraft with that id or path unless it faults.
    pub fn first_world(&mut self, aircraft: &str) -> Result<World> {
        let (catalog, plan, scenery) = (self.catalog, self.plan, self.scenery);
        let begin = |model| World::start(model, scenery.clone(), &plan.start);
        // A fault comes again below, or in the flight, where it is contained.
        let vetted = plan.start.vet(catalog, scenery, aircraft);
        vetted.or_else(|error| if error.is::<Fault>() { Ok(()) } else { Err(error) })?;
        let offer = catalog.aircraft(aircraft)?;
        let blame = |error: Error| error.context(format!("cannot load {}", offer.listing.id));
        let code = catalog.load(&offer).map_err(blame)?;
        if !self.checkpoints.is_banned(&code.version) {
            match Model::create(code).map_err(blame).and_then(begin) {
                Ok(world) => return Ok(world),
                Err(error) => self.ban(error.downcast()?)?,
            }
        }
        self.with_substitute(&plan.aircraft, |model, _| begin(model))
    }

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

    /// The world of a segment at a tick, with no banned code in it.
    pub fn revive(&mut self, segment: &Segment, tick: u64, trust: Trust) -> Result<World> {
        let (keyframe, scenery, catalog) = (&*segment.keyframe, self.scenery, self.catalog);
        let id = &keyframe.version.id;
        let clean = keyframe.versions().all(|version| !self.checkpoints.is_banned(version));
        let same = |version: &Version| catalog.load_version(version).ok();
        let replay = |model| -> Result<_> {
            let mut world = World::restore(keyframe, model, scenery.clone(), &same)?;
            segment.replay(&mut world, tick)?;
            Ok((world.keyframe()?, world))
        };
        let code = (clean || trust == Trust::OwnCode).then(|| same(&keyframe.version)).flatten();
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
