//! Saved flights: a keyframe as JSON, with a format version.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use hardpoint_files::Text;
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use serde::{Deserialize, Serialize};

use super::Engine;
use super::checkpoint::Checkpoints;
use super::history::Earlier;
use super::objects::supply;
use crate::plugins::Store;
use crate::world::Keyframe;
use crate::{Start, Version, World};

const FORMAT: &str = "hardpoint-flight";
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Heading {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Saved<K> {
    format: String,
    version: u32,
    start: Start,
    keyframe: K,
}

fn heading(path: &Path) -> Result<(Text, Heading)> {
    let text = Text::read(path)?;
    let heading = serde_json::from_str::<Heading>(text.as_str())
        .ok()
        .filter(|heading| heading.format == FORMAT);
    let heading =
        heading.with_context(|| format!("{} is not a whole saved flight", path.display()))?;
    Ok((text, heading))
}

/// The earlier save stays whole until the new one is.
fn write(path: &Path, start: &Start, keyframe: &Keyframe) -> Result<()> {
    let is_other = path.metadata().is_ok_and(|about| about.len() > 0) && heading(path).is_err();
    ensure!(
        !is_other,
        "{} is there already and is not a saved flight, so it is left alone",
        path.display()
    );
    let saved = Saved { format: FORMAT.into(), version: VERSION, start: start.clone(), keyframe };
    let written = Store::write_durably(path, &serde_json::to_vec(&saved)?);
    written.with_context(|| format!("cannot save {}", path.display()))
}

impl Engine {
    pub(super) fn save(&mut self, path: &Path) -> Result<()> {
        write(path, &self.plan.start, &self.world.keyframe()?)?;
        self.event("saved", path.display().to_string());
        Ok(())
    }

    /// Saves the last keyframe of a run whose game process cannot go on, and says whether there was one.
    pub fn salvage(run: &Path, path: &Path) -> Result<bool> {
        let Some(checkpoint) = Checkpoints::open(run)?.read()? else { return Ok(false) };
        write(path, &checkpoint.plan.start, &checkpoint.segment.keyframe).map(|()| true)
    }

    pub(super) fn load(&mut self, path: &Path) -> Result<()> {
        let (text, Heading { version, .. }) = heading(path)?;
        let shown = path.display();
        ensure!(
            version <= VERSION,
            "{shown} has format version {version}, and this hardpoint reads up to {VERSION}: update it"
        );
        let saved: Saved<Keyframe> =
            serde_json::from_str(text.as_str()).with_context(|| format!("{shown} is damaged"))?;
        self.take_up(&saved.keyframe, Some(saved.start))
            .with_context(|| format!("cannot load {shown}"))?;
        self.event("loaded", shown.to_string());
        Ok(())
    }

    /// Flies on from a stored keyframe with the plugins that are here now. Events name what differs.
    pub fn take_up(&mut self, keyframe: &Keyframe, start: Option<Start>) -> Result<()> {
        ensure!(keyframe.is_consistent(), "its keyframe is damaged");
        let then = &keyframe.version;
        let code = self.catalog.load(&self.catalog.find(AIRCRAFT, &then.id)?)?;
        let (now, scenery) = (code.version.clone(), self.world.scenery().clone());
        let supply = supply!(self);
        let mut world =
            World::restore(keyframe, self.create(code)?, scenery.clone(), &|it| supply.newest(it))?;
        let is_here = |then: &&Version| {
            world.versions().any(|now| now.id == then.id && now.interface == then.interface)
        };
        let lost: Vec<_> =
            keyframe.versions().filter(|then| !is_here(then)).map(|then| &*then.id).collect();
        let lost = Some(lost.join(", ")).filter(|lost| !lost.is_empty());
        if keyframe.scenery != scenery.identity() {
            world.meet_new_ground()?;
        }
        self.plan.aircraft.clone_from(&now.id);
        self.plan.start = start.unwrap_or(self.plan.start.clone());
        self.jump(world, Earlier::Forgotten)?;
        if let Some(lost) = lost {
            self.event(
                "changed",
                format!("the flight goes on without what no plugin here offers: {lost}"),
            );
        }
        if now.key() != then.key() {
            self.event(
                "changed",
                format!(
                    "the aircraft {now} has changed: it was version {}, and is {}",
                    then.tag(),
                    now.tag()
                ),
            );
        }
        if keyframe.scenery != scenery.identity() {
            self.event("changed", "the scenery is not the one that this flight was flown over");
        }
        Ok(())
    }
}
