//! `[controls]`, `[parameters]`, `[variables]`, `[axes]` and `[tables]`.

use hardpoint_files::quantity::Quantity;
use hardpoint_files::{Dimension, Result, Spanned, Unit, did_you_mean};
use hardpoint_plugin_api::prelude::Input;
use serde::Deserialize;

use super::fields::{Either, Formula, Named, Numbers};
use super::scope::{Declared, Reader};
use super::value::{Form, Value, literal, unit_for};
use crate::graph::{Axis, Breakpoints, Expr, Extrapolation, Grid, Interpolation, NO_LIMITS, Port};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InputKeys {
    default: Option<Spanned<Quantity>>,
    min: Option<Spanned<Quantity>>,
    max: Option<Spanned<Quantity>>,
    #[serde(default)]
    help: String,
}

/// The section that an input is in.
#[derive(PartialEq)]
pub enum Role {
    Control,
    Parameter,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VariableKeys {
    value: Formula,
    unit: Option<Spanned<String>>,
    min: Option<Spanned<Quantity>>,
    max: Option<Spanned<Quantity>>,
    #[serde(default)]
    help: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AxisKeys {
    input: Formula,
    unit: Option<Spanned<String>>,
    at: Spanned<Vec<f64>>,
    #[serde(default)]
    interpolate: Interpolation,
    #[serde(default)]
    extrapolate: Extrapolation,
}

/// The name of one of `[axes]`, or an axis of its own.
pub type AxisField = Spanned<Either<AxisKeys>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableKeys {
    pub axes: Vec<AxisField>,
    pub values: Spanned<Numbers>,
    unit: Option<Spanned<String>>,
    #[serde(default)]
    help: String,
}

pub type Axes<'k> = std::collections::BTreeMap<&'k str, (Axis, Expr)>;

pub fn spelling(unit: &Option<Spanned<String>>) -> &str {
    unit.as_ref().map_or("", |unit| unit.get_ref())
}

impl Reader<'_, '_> {
    /// A control or a parameter, whose shared value is in the unit of its default.
    pub fn input(&mut self, name: &Spanned<String>, keys: &InputKeys, role: Role) -> Result<()> {
        let control = role == Role::Control;
        let written =
            keys.default.as_ref().map(|d| Spanned::new(d.span(), d.get_ref().unit.clone()));
        let unit = self.unit(written.as_ref())?;
        let default = keys.default.as_ref().map_or(0.0, |default| default.get_ref().number);
        let [low, high] = self.limits([&keys.min, &keys.max], unit)?.map(|limit| limit / unit.si);
        let [least, most] = if control { [0.0, 1.0] } else { [f64::MIN, f64::MAX] };
        let (min, max) =
            (if low.is_finite() { low } else { least }, if high.is_finite() { high } else { most });
        if !(min..=max).contains(&default) {
            return Err(self
                .error(name, format_args!("the default, {default}, is outside `min` and `max`")));
        }
        let inputs = &mut self.assembly.description.inputs;
        let value = Value::new(Expr::Port(Port::Input(inputs.len())) * unit.si, unit.dimension);
        let (unit, help) = (spelling(&written).to_owned(), keys.help.clone());
        inputs.push(Input { name: name.get_ref().clone(), unit, help, control, default, min, max });
        let prefix = if control { "controls." } else { "" };
        self.name(&format!("{prefix}{}", name.get_ref()), self.place(name), value)
    }

    pub fn declare_variable(
        &mut self,
        name: &Spanned<String>,
        keys: &Spanned<Either<VariableKeys>>,
    ) -> Result<Declared> {
        let (place, own_unit) =
            (self.place(name), |text| literal(text).map(|quantity| quantity.unit));
        match keys.get_ref() {
            Either::Short(text) => {
                self.declare_in(name.get_ref(), place, &own_unit(text).unwrap_or_default(), "")
            }
            Either::Full(keys) => {
                let own = own_unit(&keys.value.get_ref().0)
                    .map(|unit| Spanned::new(keys.value.span(), unit));
                let written = keys.unit.clone().or(own);
                let unit = self.unit(written.as_ref())?;
                let limits = self.limits([&keys.min, &keys.max], unit)?;
                self.declare(name.get_ref(), place, (spelling(&written), unit), limits, &keys.help)
            }
        }
    }

    pub fn variable(&self, keys: &Spanned<Either<VariableKeys>>, unit: Unit) -> Result<Expr> {
        let field = match keys.get_ref() {
            Either::Short(text) => Spanned::new(keys.span(), text),
            Either::Full(keys) => Spanned::new(keys.value.span(), &keys.value.get_ref().0),
        };
        if literal(field.get_ref()).is_some() {
            return self.formula_of(field.get_ref(), &field, unit.dimension);
        }
        match self.value_of(field.get_ref(), &field)? {
            Value { form: Form::Bare, expr, .. } => Ok(expr * unit.si),
            value => self.in_unit(value, &field, unit),
        }
    }

    pub fn declare_table(&mut self, name: &Spanned<String>, keys: &TableKeys) -> Result<Declared> {
        let unit = (spelling(&keys.unit), self.unit(keys.unit.as_ref())?);
        self.declare(name.get_ref(), self.place(name), unit, NO_LIMITS, &keys.help)
    }

    pub fn axes<'k>(&self, named: &'k Named<AxisKeys>) -> Result<Axes<'k>> {
        named.iter().map(|(name, keys)| Ok((&name.get_ref()[..], self.axis(keys)?))).collect()
    }

    fn axis(&self, keys: &AxisKeys) -> Result<(Axis, Expr)> {
        let input = self.value(&keys.input)?;
        let size = match &keys.unit {
            Some(unit) => {
                unit_for(unit.get_ref(), input.dimension)
                    .map_err(|cause| self.error(unit, cause))?
                    .si
            }
            None if input.dimension == Dimension::NONE && input.form != Form::Angular => 1.0,
            None => return Err(self.error(&keys.at, "these breakpoints need a `unit`")),
        };
        let breakpoints = Breakpoints::new(keys.at.get_ref().iter().map(|x| x * size).collect());
        let breakpoints = breakpoints.map_err(|cause| self.error(&keys.at, cause))?;
        let axis =
            Axis { breakpoints, interpolation: keys.interpolate, extrapolation: keys.extrapolate };
        Ok((axis, input.expr))
    }

    pub fn look_up(
        &self,
        fields: &[AxisField],
        values: &Spanned<Numbers>,
        unit: Unit,
        shared: &Axes,
    ) -> Result<Expr> {
        let axis = |field: &AxisField| match field.get_ref() {
            Either::Full(keys) => self.axis(keys),
            Either::Short(name) => shared.get(&name[..]).cloned().ok_or_else(|| {
                self.error(
                    field,
                    format_args!("no [axes.{name}]{}", did_you_mean(name, shared.keys())),
                )
            }),
        };
        let (axes, inputs): (Vec<Axis>, Vec<Expr>) =
            fields.iter().map(axis).collect::<Result<_>>()?;
        let shape: Vec<usize> = axes.iter().map(|axis| axis.breakpoints.count()).collect();
        let Numbers { shape: written, values: numbers } = values.get_ref();
        if written.len() > 1 && *written != shape {
            let cause = format_args!(
                "the values are {written:?}, but the axes are {shape:?}; the last axis runs along a row"
            );
            return Err(self.error(values, cause));
        }
        let grid = Grid::new(shape, numbers.iter().map(|number| number * unit.si).collect());
        grid.and_then(|grid| grid.look_up(&axes, &inputs))
            .map_err(|cause| self.error(values, cause))
    }
}
