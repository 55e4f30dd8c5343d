//! Flying a recording again from its keyframes and its journal.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use hardpoint_scenery::Scenery;

use super::{Chunk, End, Recording, frame, kind};
use crate::objects::Codes;
use crate::world::Keyframe;
use crate::{Action, Catalog, Engine, Model, Supply, TICK_S, TICKS_PER_S, Version, World, ticks};

impl Recording {
    /// Flies these chunks, of which the first that matters is a keyframe, and shows each other chunk
    /// to `watch` with the world at its tick.
    fn refly(
        &self,
        places: Range<usize>,
        model: impl Fn(&Keyframe) -> Result<Model>,
        codes: Codes,
        scenery: &Arc<Scenery>,
        mut watch: impl FnMut(&Chunk, &World) -> Result<()>,
    ) -> Result<Option<World>> {
        let (mut world, mut tick) = (None::<World>, 0);
        for chunk in &self.chunks[places] {
            if chunk.kind == kind::JUMP || chunk.kind == kind::KEYFRAME && world.is_none() {
                let keyframe: Keyframe = self.read(chunk)?;
                ensure!(keyframe.is_consistent(), self.damaged(chunk));
                ensure!(
                    keyframe.scenery == scenery.identity(),
                    "it was flown over other scenery; name that with --scenery"
                );
                (world, tick) = (
                    Some(World::restore(&keyframe, model(&keyframe)?, scenery.clone(), codes)?),
                    chunk.tick,
                );
            }
            let Some(world) = &mut world else { continue };
            // The recorder writes a frame every tenth of a second.
            ensure!((tick..=tick + TICKS_PER_S).contains(&chunk.tick), self.damaged(chunk));
            (tick..chunk.tick).try_for_each(|_| world.tick())?;
            tick = chunk.tick;
            match chunk.kind {
                kind::ACTION => self.read::<Action>(chunk)?.redo(world)?,
                _ => watch(chunk, world)?,
            }
        }
        Ok(world)
    }

    /// Flies all of it with the very versions that flew it, and gives the last state hash. It fails
    /// at the first difference, or names the version that it lacks.
    pub fn verify(&self, catalog: &Catalog, scenery: &Arc<Scenery>) -> Result<u64> {
        if let End::Damaged(at) = self.end {
            bail!("{} is damaged at byte {at}", self.path.display());
        }
        let model = |keyframe: &Keyframe| {
            let lacking = "it needs a plugin that is missing or has changed; name its file with --aircraft or --plugins";
            keyframe
                .versions()
                .try_for_each(|it| catalog.load_version(it).map(drop))
                .context(lacking)?;
            Model::create(catalog.load_version(&keyframe.version)?)
        };
        let compare = |chunk: &Chunk, world: &World| {
            let recorded =
                || frame::split(self.payload(chunk)).map(|(_, state_hash, _)| state_hash);
            ensure!(
                !kind::FRAMES.contains(&chunk.kind) || recorded() == Some(world.state_hash()),
                "the flight differs from the recording at {:.2} s",
                chunk.tick as f64 * TICK_S
            );
            Ok(())
        };
        let codes = |version: &Version| catalog.load_version(version).ok();
        let world = self.refly(0..self.chunks.len(), model, &codes, scenery, compare)?;
        Ok(world.context("it is cut off before the flight begins")?.state_hash())
    }

    /// Gives the engine the flight as it was at a time, to fly on with the plugins that are here now.
    pub fn hand_over(&self, engine: &mut Engine, time_s: f64) -> Result<()> {
        ensure!(!self.heading.start.served, "a server's recording has no aircraft to take over");
        let end = self.place_of(ticks(time_s));
        let start = self
            .latest(&[kind::JUMP, kind::KEYFRAME], end)
            .context("the flight has not begun by then")?;
        let (catalog, scenery) = (engine.catalog(), engine.world().scenery());
        let model = |keyframe: &Keyframe| match catalog.load_version(&keyframe.version) {
            Ok(code) => Model::create(code),
            Err(_) => catalog.model(&keyframe.version.id),
        };
        let world = self.refly(
            start..end + 1,
            model,
            &|it| Supply::of(catalog).nearest(it),
            scenery,
            |_, _| Ok(()),
        )?;
        let keyframe = world.expect("the first chunk is a keyframe").keyframe()?;
        engine.take_up(&keyframe, Some(self.heading.start.clone()))
    }
}
