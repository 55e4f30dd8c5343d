//! Reads `aircraft.toml`. Every name is declared before any formula is read, so order is free.

mod airframe;
mod blocks;
mod built_in;
mod engines;
mod fields;
mod forces;
pub mod formula;
mod kinds;
mod scope;
pub mod value;
mod variables;

use fields::{Either, Named};
use hardpoint_files::quantity::Point;
use hardpoint_files::{Result, Spanned, Text, Unit};
use hardpoint_plugin_api::prelude::Shape;
use scope::Reader;
pub use scope::Scope;
use serde::Deserialize;
use value::Value;
use variables::Role;

use crate::graph::{Expr, VariableId};
use crate::model::Assembly;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    model: Option<Format>,
    version: Option<Spanned<u32>>,
    title: Option<String>,
    eye: Point,
    mass: Option<airframe::MassKeys>,
    fuel: Option<airframe::TankKeys>,
    payload: Option<airframe::TankKeys>,
    gear: Named<airframe::GearKeys>,
    limits: airframe::LimitKeys,
    speeds: Option<airframe::SpeedKeys>,
    trim: Option<airframe::TrimKeys>,
    wing: Option<forces::WingKeys>,
    coefficients: Option<Spanned<forces::CoefficientKeys>>,
    forces: Named<forces::ForceKeys>,
    systems: forces::SystemKeys,
    engines: Named<engines::EngineKeys>,
    controls: Named<variables::InputKeys>,
    parameters: Named<variables::InputKeys>,
    variables: Named<Spanned<Either<variables::VariableKeys>>>,
    axes: Named<variables::AxisKeys>,
    tables: Named<variables::TableKeys>,
    blocks: Named<blocks::BlockKeys>,
    shape: Shape,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Format {
    Tables,
}

/// Formulas can also read `others`: each a name, a variable and the spelling of its unit.
pub fn read<'a, 'o>(
    text: &'a Text,
    assembly: &mut Assembly<'a>,
    others: impl Iterator<Item = (&'o str, VariableId, &'o str)>,
) -> Result<Scope> {
    let file: File = text.toml()?;
    let mut reader = Reader { text, scope: Scope::built_in(assembly), assembly };
    if let Some(version) = file.version.as_ref().filter(|version| *version.get_ref() != 1) {
        return Err(reader.error(version, "this hardpoint reads version 1 of the format"));
    }
    reader.equations(&file, others)?;
    reader.airframe(&file)?;
    let File { model: None | Some(Format::Tables), title, eye, limits, speeds, shape, .. } = file;
    let description = &mut reader.assembly.description;
    description.title = title.unwrap_or(std::mem::take(&mut description.title));
    description.speeds = speeds.map(|keys| keys.speeds()).unwrap_or_default();
    (description.eye_m, description.limits, description.shape) =
        (eye.0.into(), limits.limits(), shape);
    Ok(reader.scope)
}

type Entries<'k, K, D> = Vec<(&'k str, &'k K, D)>;

impl Reader<'_, '_> {
    fn declare_all<'k, K, D>(
        &mut self,
        section: &'k Named<K>,
        declare: fn(&mut Self, &Spanned<String>, &K) -> Result<D>,
    ) -> Result<Entries<'k, K, D>> {
        section
            .iter()
            .map(|(name, keys)| Ok((&name.get_ref()[..], keys, declare(self, name, keys)?)))
            .collect()
    }

    fn equations<'o>(
        &mut self,
        file: &File,
        others: impl Iterator<Item = (&'o str, VariableId, &'o str)>,
    ) -> Result<()> {
        let mut pending = Vec::new();
        let aerodynamics = match (&file.wing, &file.coefficients) {
            (None, None) => None,
            (None, Some(keys)) => return Err(self.error(keys, "coefficients need a [wing]")),
            (Some(wing), keys) => Some((
                wing,
                self.declare_aerodynamics(wing, keys.as_ref().map(Spanned::get_ref), &mut pending)?,
            )),
        };
        file.controls.iter().try_for_each(|(name, keys)| self.input(name, keys, Role::Control))?;
        file.parameters
            .iter()
            .try_for_each(|(name, keys)| self.input(name, keys, Role::Parameter))?;
        let variables = self.declare_all(&file.variables, Self::declare_variable)?;
        let tables = self.declare_all(&file.tables, Self::declare_table)?;
        let blocks = self.declare_all(&file.blocks, Self::declare_block)?;
        let engines = self.declare_all(&file.engines, Self::declare_engine)?;
        for (name, id, spelling) in others {
            if let Ok(unit) = Unit::parse(spelling) {
                self.scope.offer(name, Value::new(Expr::from(id) * unit.si, unit.dimension));
            }
        }

        let axes = self.axes(&file.axes)?;
        for (declared, field) in pending {
            self.assembly.graph.define(declared.id, self.formula(field, declared.unit.dimension)?);
        }
        for (_, keys, declared) in variables {
            self.assembly.graph.define(declared.id, self.variable(keys, declared.unit)?);
        }
        for (_, keys, declared) in tables {
            let value = self.look_up(&keys.axes, &keys.values, declared.unit, &axes)?;
            self.assembly.graph.define(declared.id, value);
        }
        for (name, keys, declared) in blocks {
            let value = self.block(name, keys, declared.unit, &axes)?;
            self.assembly.graph.define(declared.id, value);
        }
        if let Some((wing, declared)) = aerodynamics {
            self.aerodynamics(wing, declared)?;
        }
        file.fuel.iter().try_for_each(|keys| self.fuel(keys))?;
        self.engines(&engines)?;
        file.forces.values().try_for_each(|keys| self.force(keys))?;
        self.systems(&file.systems)
    }

    fn airframe(&mut self, file: &File) -> Result<()> {
        file.mass.iter().try_for_each(|keys| self.mass(keys))?;
        file.payload.iter().try_for_each(|keys| self.payload(keys))?;
        file.gear.iter().try_for_each(|(name, keys)| self.gear(name.get_ref(), keys))?;
        file.trim.iter().try_for_each(|keys| self.trim(keys))
    }
}
