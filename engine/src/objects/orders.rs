//! Giving a thing a command, and an aircraft a pilot.

use anyhow::{Context, Result, anyhow, ensure};
use hardpoint_files::did_you_mean;

use super::handles::Place;
use super::kind::{Entry, Stage};
use crate::World;

impl World {
    /// Gives a thing a command. A pilot's seats that pilot, unless the one there has it too.
    pub(crate) fn order(&mut self, handle: u64, line: &str) -> Result<()> {
        let name = line.split(' ').next().unwrap_or_default();
        let kinds = self.kinds();
        let (kind, row) = match self.place_of(handle) {
            None => return Ok(()),
            Some(Place::Object { kind, row }) => {
                (Some(kind).filter(|&it| kinds[it].has_command(name)), row)
            }
            Some(Place::Rig(rig)) => {
                let model = &self.fleet_of(&self.objects.rigs[rig]).model;
                if model.description.commands.iter().any(|command| command.name == name) {
                    let private = self.row_mut(rig).private;
                    let instance = self.fleet_of(&self.objects.rigs[rig]).model.instance();
                    return instance.map_or(Ok(()), |instance| instance.command(private, line));
                }
                (self.crew(rig).find(|&kind| kinds[kind].has_command(name)), rig)
            }
        };
        let kind = kind.with_context(|| {
            let commands = kinds.iter().flat_map(|kind| &kind.description.commands);
            let hint =
                did_you_mean(name, commands.map(|it| &it.name).filter(|other| *other != name));
            format!("{} has no command `{name}`{hint}", self.name_of(handle).unwrap_or_default())
        })?;
        if kinds[kind].stage() == Stage::Pilots {
            self.put_pilot(row, Some(kind))?;
        }
        self.call(kind, &[row], Entry::Command(line))?.map_err(|why| anyhow!(why))
    }

    pub(super) fn seat(&mut self, handle: u64, id: Option<&str>) -> Result<()> {
        let pilots =
            || self.kinds().iter().enumerate().filter(|(_, kind)| kind.stage() == Stage::Pilots);
        let kind = pilots().find(|(_, kind)| Some(&*kind.version.id) == id).map(|(kind, _)| kind);
        if let Some(id) = id {
            let hint = || did_you_mean(id, pilots().map(|(_, kind)| &kind.version.id));
            ensure!(kind.is_some(), "there is no pilot `{id}`{}", hint());
        }
        Ok(self.rig_of(handle).map_or(Ok(()), |rig| self.put_pilot(rig, kind))?)
    }
}
