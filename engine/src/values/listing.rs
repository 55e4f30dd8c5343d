//! Which values a world has, and what it says of each.

use anyhow::{Result, ensure};
use hardpoint_files::did_you_mean;
use hardpoint_plugin_api::description::Description;

use super::standard::STANDARD;
use super::{Own, Role, ValueId, ValueInfo};
use crate::World;
use crate::mission::Run;

impl World {
    fn ids(&self) -> impl Iterator<Item = ValueId> {
        let model = self.model();
        let own =
            model.values.iter().filter(|&&(id, own)| model.own(id) == Some(own)).map(|&(id, _)| id);
        let mission = self.director.run().into_iter().flat_map(|_| Run::ids());
        (0..STANDARD.len() as u32).map(ValueId).chain(own).chain(mission).chain(self.fitted_ids())
    }

    /// Every value: the standard ones, then the aircraft's own.
    pub fn values(&self) -> Vec<ValueInfo> {
        self.ids().filter_map(|id| self.describe(id)).collect()
    }

    /// The id of a value that this world has, or an error that names the nearest.
    pub fn find(&self, name: &str) -> Result<ValueId> {
        let id = ValueId::named(name);
        ensure!(
            self.limits(id).is_some(),
            "there is no value `{name}`{}",
            did_you_mean(name, self.ids().map(ValueId::name))
        );
        Ok(id)
    }

    /// A value that is neither standard nor the aircraft's own.
    fn describe_added(&self, id: ValueId) -> Option<ValueInfo> {
        self.describe_fitted(id).or_else(|| self.director.run().and(Run::describe(id)))
    }

    /// Its role, and the least and the most that it can be set to.
    pub(super) fn limits(&self, id: ValueId) -> Option<(Role, (f64, f64))> {
        let description = &self.model().description;
        if let Some(standard) = STANDARD.get(id.0 as usize) {
            let full =
                (standard.name == "fuel/mass-kg").then_some((0.0, description.fuel.capacity_kg));
            return Some((standard.role, full.unwrap_or(standard.range)));
        }
        let Some(own) = self.model().own(id) else {
            return self.describe_added(id).map(|info| (info.role, (info.min, info.max)));
        };
        Some(match own {
            Own::Input(index) => {
                let input = &description.inputs[index];
                (if input.control { Role::Control } else { Role::Input }, (input.min, input.max))
            }
            Own::State(index) => {
                (Role::State, (description.states[index].min, description.states[index].max))
            }
            Own::Readout(index) if description.readouts[index].overridable => {
                (Role::Overridable, (f64::MIN, f64::MAX))
            }
            Own::Readout(_) => (Role::Derived, (f64::MIN, f64::MAX)),
        })
    }

    /// A value for people, if there is such a value now.
    pub fn describe(&self, id: ValueId) -> Option<ValueInfo> {
        let Description { inputs, states, readouts, .. } = &*self.model().description;
        let (role, (min, max)) = self.limits(id)?;
        let (unit, help) = match self.model().own(id) {
            None if !id.is_standard() => return self.describe_added(id),
            None => (STANDARD[id.0 as usize].unit, STANDARD[id.0 as usize].help),
            Some(Own::Input(index)) => (&*inputs[index].unit, &*inputs[index].help),
            Some(Own::State(index)) => (&*states[index].unit, &*states[index].help),
            Some(Own::Readout(index)) => (&*readouts[index].unit, &*readouts[index].help),
        };
        Some(ValueInfo {
            id,
            name: id.name(),
            unit: unit.into(),
            help: help.into(),
            role,
            min,
            max,
        })
    }
}
