//! The values of objects, fittings and pilots. Those of the last two are their aircraft's.

use hardpoint_plugin_api::abi::object::{OBJECT, PILOT, PLAYER};
use hardpoint_plugin_api::description::{ObjectDescription, ObjectValue, Physics};

use super::Kind;
use super::handles::Place;
use super::kind::Stage;
use crate::{Catalog, Fault, Role, ValueId, ValueInfo, World};

pub(super) fn value_id(kind_id: &str, value: &ObjectValue) -> ValueId {
    ValueId::under(if value.input.control { "controls" } else { kind_id }, &value.input.name)
}

fn info(id: ValueId, value: &ObjectValue) -> ValueInfo {
    let role = match value {
        ObjectValue { read_only: true, .. } => Role::Derived,
        ObjectValue { input, .. } if input.control => Role::Control,
        _ => Role::Input,
    };
    ValueInfo::of_input(id, &value.input, role)
}

/// Those of a type, for people.
pub(crate) fn values_of(id: &str, description: &ObjectDescription) -> Vec<ValueInfo> {
    description.values.iter().map(|value| info(value_id(id, value), value)).collect()
}

impl Catalog {
    /// The fittings and the pilots on offer, by id, as their trials found them.
    pub(crate) fn aboard(&self) -> impl Iterator<Item = (&str, &ObjectDescription)> {
        let listings = self.shown(OBJECT).chain(self.shown(PILOT)).map(|offer| &offer.listing);
        listings.filter_map(|listing| {
            let is_aboard = |it: &&ObjectDescription| {
                listing.interface == PILOT || it.physics == Physics::Fitted
            };
            Some((&*listing.id, listing.object.as_ref().filter(is_aboard)?))
        })
    }
}

/// The values that waking would give the player, with their defaults.
pub(crate) fn fitted_values(catalog: &Catalog) -> impl Iterator<Item = (ValueInfo, f64)> {
    let values =
        catalog.aboard().flat_map(|(id, it)| it.values.iter().map(move |value| (id, value)));
    values.map(|(id, value)| (info(value_id(id, value), value), value.input.default))
}

impl Kind {
    #[inline]
    fn column(&self, id: ValueId) -> Option<usize> {
        self.ids.iter().position(|&its| its == id)
    }
}

impl World {
    /// Where a thing keeps a value: a kind, a row and a column. A pilot's may not be aboard.
    #[inline]
    fn cell(&self, handle: u64, id: ValueId) -> Option<(usize, usize, usize)> {
        let kinds = self.kinds();
        match self.place_of(handle)? {
            Place::Object { kind, row } => Some((kind, row, kinds[kind].column(id)?)),
            Place::Rig(rig) => {
                // An aircraft's own value hides a fitting's of the same name.
                if self.fleet_of(&self.objects.rigs[rig]).model.own(id).is_some() {
                    return None;
                }
                self.crew(rig).find_map(|kind| Some((kind, rig, kinds[kind].column(id)?)))
            }
        }
    }

    /// A value of an object, or of an aircraft's fittings or pilot.
    #[inline]
    pub(crate) fn object_value(&self, id: ValueId, handle: u64) -> Option<f64> {
        let (kind, row, column) =
            Some(id).filter(|id| !id.is_standard()).and_then(|id| self.cell(handle, id))?;
        let default = || self.kinds()[kind].description.values[column].input.default;
        Some(self.mind(kind, row).map_or_else(default, |mind| mind.values[column]))
    }

    pub(crate) fn fitted_ids(&self) -> impl Iterator<Item = ValueId> {
        self.kinds()
            .iter()
            .filter(|kind| kind.is_aboard())
            .flat_map(|kind| kind.ids.iter().copied())
    }

    /// One of the player's fittings' or pilots' values, for people.
    pub(crate) fn describe_fitted(&self, id: ValueId) -> Option<ValueInfo> {
        let (kind, _, column) = self.cell(PLAYER, id)?;
        Some(info(id, &self.kinds()[kind].description.values[column]))
    }

    /// Sets a value of one thing as near as its bounds allow, if it can be set.
    pub(crate) fn set_of(&mut self, handle: u64, id: ValueId, value: f64) -> Result<(), Fault> {
        let Some((kind, row, column)) = self.cell(handle, id) else {
            if let Some(rig) = self.rig_of(handle) {
                let write = self.fleet_of(&self.objects.rigs[rig]).model.writer(id, value);
                write(self.row_mut(rig));
            }
            return Ok(());
        };
        let ObjectValue { input, read_only, .. } = &self.kinds()[kind].description.values[column];
        let (value, tick) = (value.clamp(input.min, input.max), self.day.tick);
        if *read_only {
            return Ok(());
        }
        if self.kinds()[kind].stage() == Stage::Pilots && self.pilot(row).is_none() {
            self.put_pilot(row, Some(kind))?;
        }
        if let Some(mind) = self.mind_mut(kind, row).filter(|mind| mind.values[column] != value) {
            (mind.values[column], mind.due_tick) = (value, tick);
        }
        Ok(())
    }
}
