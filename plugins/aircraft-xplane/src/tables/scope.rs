//! The names that formulas can use, and the reader that turns fields into expressions.

use std::collections::{BTreeMap, HashSet};

use hardpoint_files::quantity::{Length, Point, Quantity};
use hardpoint_files::{Dimension, Error, Result, Spanned, Text, Unit, did_you_mean};

use super::fields::{Either, Formula};
use super::formula;
use super::value::{Value, literal, spell, unit_for};
use crate::graph::{Expr, NO_LIMITS, VariableId, Vector};
use crate::model::{Assembly, Place};

#[derive(Default)]
pub struct Scope {
    values: BTreeMap<String, Value>,
    /// Those that the file itself defines.
    own: HashSet<String>,
}

impl Scope {
    /// What the file defines by this name, and what that measures.
    pub fn defined(&self, name: &str) -> Option<(Expr, Dimension)> {
        let value = self.own.get(name).and_then(|name| self.values.get(name))?;
        Some((value.expr.clone(), value.dimension))
    }

    /// Adds a name from outside the file, unless it is taken.
    pub(super) fn offer(&mut self, name: &str, value: Value) {
        self.values.entry(name.to_owned()).or_insert(value);
    }

    fn resolve(&self, name: &str) -> std::result::Result<Value, String> {
        let unknown = || format!("unknown name `{name}`{}", did_you_mean(name, self.values.keys()));
        self.values.get(name).cloned().ok_or_else(unknown)
    }
}

/// `"1.2, 0, -0.5 m"`, or three formulas.
pub type Position = Spanned<Either<[Formula; 3]>>;

/// A variable that has its name and unit, but not yet its value.
#[derive(Clone, Copy)]
pub struct Declared {
    pub id: VariableId,
    pub unit: Unit,
}

pub struct Reader<'a, 'b> {
    pub text: &'a Text,
    pub assembly: &'b mut Assembly<'a>,
    pub scope: Scope,
}

impl<'a> Reader<'a, '_> {
    pub fn place<T>(&self, field: &Spanned<T>) -> Place<'a> {
        Place { text: self.text, offset: field.span().start }
    }

    pub fn error<T>(&self, field: &Spanned<T>, cause: impl std::fmt::Display) -> Error {
        self.place(field).error(cause)
    }

    /// A plain number's, if none is given.
    pub fn unit(&self, field: Option<&Spanned<String>>) -> Result<Unit> {
        field.map_or(Ok(Unit::ONE), |field| {
            Unit::parse(field.get_ref()).map_err(|cause| self.error(field, cause))
        })
    }

    /// In SI units. A bare number is in `unit`.
    pub fn amount(&self, field: &Spanned<Quantity>, unit: Unit) -> Result<f64> {
        let Quantity { number, unit: written } = field.get_ref();
        let unit = if written.is_empty() { Ok(unit) } else { unit_for(written, unit.dimension) };
        Ok(number * unit.map_err(|cause| self.error(field, cause))?.si)
    }

    pub fn limits(&self, fields: [&Option<Spanned<Quantity>>; 2], unit: Unit) -> Result<[f64; 2]> {
        let mut limits = NO_LIMITS;
        for (limit, field) in limits.iter_mut().zip(fields) {
            *limit = field.as_ref().map_or(Ok(*limit), |field| self.amount(field, unit))?;
        }
        match fields[1] {
            Some(max) if limits[0] > limits[1] => Err(self.error(max, "`max` is below `min`")),
            _ => Ok(limits),
        }
    }

    /// Gives formulas a name. They write `_` for any `-` in it.
    pub fn name(&mut self, name: &str, place: Place<'a>, value: Value) -> Result<()> {
        let name = name.replace('-', "_");
        let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
        if !is_word {
            return Err(place.error("a name is a letter, and then letters, digits, `_` or `-`"));
        }
        if self.scope.values.insert(name.clone(), value).is_some() {
            let owner = if self.scope.own.contains(&name) { "defined twice" } else { "built in" };
            return Err(place.error(format_args!("`{name}` is {owner}; choose another name")));
        }
        self.scope.own.insert(name);
        Ok(())
    }

    /// Adds a variable, for formulas and as `model/NAME`.
    pub fn declare(
        &mut self,
        name: &str,
        place: Place<'a>,
        (spelling, unit): (&str, Unit),
        limits: [f64; 2],
        help: &str,
    ) -> Result<Declared> {
        let id = self.assembly.declare(name, place, limits);
        self.name(name, place, Value::new(id, unit.dimension))?;
        self.assembly.expose(name, spelling, help, id, unit.si);
        Ok(Declared { id, unit })
    }

    /// [`Reader::declare`] with no limits, for a unit that the format fixes.
    pub fn declare_in(
        &mut self,
        name: &str,
        place: Place<'a>,
        spelling: &str,
        help: &str,
    ) -> Result<Declared> {
        let unit = Unit::parse(spelling).map_err(|cause| place.error(cause))?;
        self.declare(name, place, (spelling, unit), NO_LIMITS, help)
    }

    pub fn value_of<T>(&self, formula: &str, field: &Spanned<T>) -> Result<Value> {
        formula::parse(formula, &|name| self.scope.resolve(name)).map_err(|(offset, cause)| {
            let start = self.text.as_str()[field.span()].find(formula);
            self.text.error_at(field.span().start + start.map_or(0, |start| start + offset), cause)
        })
    }

    pub fn value(&self, field: &Formula) -> Result<Value> {
        self.value_of(&field.get_ref().0, field)
    }

    pub fn formula_of<T>(
        &self,
        formula: &str,
        field: &Spanned<T>,
        dimension: Dimension,
    ) -> Result<Expr> {
        let expr = match literal(formula) {
            Some(quantity) => {
                unit_for(&quantity.unit, dimension).map(|u| (quantity.number * u.si).into())
            }
            None => self.value_of(formula, field)?.measuring(dimension),
        };
        expr.map_err(|cause| self.error(field, cause))
    }

    /// A field that must measure `dimension`.
    pub fn formula(&self, field: &Formula, dimension: Dimension) -> Result<Expr> {
        self.formula_of(&field.get_ref().0, field, dimension)
    }

    pub fn formula_or(
        &self,
        field: &Option<Formula>,
        dimension: Dimension,
        default: impl Into<Expr>,
    ) -> Result<Expr> {
        field.as_ref().map_or(Ok(default.into()), |field| self.formula(field, dimension))
    }

    /// The value of something whose `unit` key says what it measures.
    pub fn in_unit<T>(&self, value: Value, field: &Spanned<T>, unit: Unit) -> Result<Expr> {
        let dimension = value.dimension;
        value.measuring(unit.dimension).map_err(|cause| match unit.dimension {
            Dimension::NONE => {
                let is = spell(dimension);
                self.error(field, format_args!("this is {is}; say so with unit = \"{dimension}\""))
            }
            _ => self.error(field, cause),
        })
    }

    pub fn vector(&self, fields: &[Formula; 3], dimension: Dimension) -> Result<Vector> {
        let [x, y, z] = fields.each_ref().map(|field| self.formula(field, dimension));
        Ok([x?, y?, z?])
    }

    /// The datum, if none is given.
    pub fn position(&self, field: &Option<Position>) -> Result<Vector> {
        let Some(field) = field else { return Ok([0.0; 3].map(Expr::from)) };
        match field.get_ref() {
            Either::Short(text) => Point::parse(text)
                .map(|point| point.0.map(Expr::from))
                .map_err(|cause| self.error(field, cause)),
            Either::Full(fields) => self.vector(fields, Length::DIMENSION),
        }
    }

    /// A figure that must be above zero.
    pub fn positive<T>(&self, field: &Spanned<T>, number: impl Fn(&T) -> f64) -> Result<f64> {
        match number(field.get_ref()) {
            number if number > 0.0 => Ok(number),
            _ => Err(self.error(field, "this must be above zero")),
        }
    }
}
