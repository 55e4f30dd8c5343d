//! An expression that knows what it measures.

use hardpoint_files::quantity::Quantity;
use hardpoint_files::{Dimension, Unit};

use crate::graph::Expr;

/// Always in SI units. Angles are in radians, which count as plain numbers.
#[derive(Clone)]
pub struct Value {
    pub expr: Expr,
    pub dimension: Dimension,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Fits any dimension.
    Zero,
    /// A number written with no unit.
    Bare,
    /// An angle or its rate, which a bare number beside it would most likely give in degrees.
    Angular,
    Other,
}

/// Without its power of the radian.
pub fn plain(mut dimension: Dimension) -> Dimension {
    dimension.0[4] = 0;
    dimension
}

pub fn spell(dimension: Dimension) -> String {
    if dimension == Dimension::NONE { "a plain number".into() } else { format!("in {dimension}") }
}

/// A unit that measures `dimension`, with or without an angle in it.
pub fn unit_for(spelling: &str, dimension: Dimension) -> Result<Unit, String> {
    match Unit::parse(spelling)? {
        unit if plain(unit.dimension) == plain(dimension) => Ok(unit),
        _ => Unit::parse_as(spelling, dimension),
    }
}

/// The quantity, if the text is nothing more than a number and a unit.
pub fn literal(text: &str) -> Option<Quantity> {
    let quantity = Quantity::parse(text).ok()?;
    let unit = &quantity.unit;
    let is_unit = unit.starts_with(|c: char| c.is_alphabetic() || "%°".contains(c))
        && !["* ", "/ ", "- "].iter().any(|operator| unit.contains(operator));
    (is_unit && Unit::parse(unit).is_ok()).then_some(quantity)
}

impl Value {
    pub fn new(expr: impl Into<Expr>, dimension: Dimension) -> Self {
        let form = if dimension.0[4] > 0 { Form::Angular } else { Form::Other };
        Value { expr: expr.into(), dimension: plain(dimension), form }
    }

    pub fn number(number: f64) -> Self {
        let form = if number == 0.0 { Form::Zero } else { Form::Bare };
        Value { expr: number.into(), dimension: Dimension::NONE, form }
    }

    /// The expression, if it measures `dimension`.
    pub fn measuring(self, dimension: Dimension) -> Result<Expr, String> {
        match self.form {
            Form::Zero => Ok(self.expr),
            Form::Bare if dimension != Dimension::NONE => {
                Err(format!("this needs a unit, such as {dimension}"))
            }
            _ if self.dimension == plain(dimension) => Ok(self.expr),
            _ => Err(format!(
                "this is {}, but must be {}",
                spell(self.dimension),
                spell(plain(dimension))
            )),
        }
    }

    /// Combines values that must measure the same thing, into another that does.
    pub fn alike(
        values: Vec<Value>,
        combine: impl FnOnce(Vec<Expr>) -> Expr,
    ) -> Result<Value, String> {
        let mut measured = values.iter().filter(|value| value.form != Form::Zero);
        let dimension = measured.next().map_or(Dimension::NONE, |value| value.dimension);
        if let Some(other) = measured.find(|value| value.dimension != dimension) {
            let (one, other) = (spell(dimension), spell(other.dimension));
            return Err(format!("the units differ: one part is {one} and another is {other}"));
        }
        let has = |form| values.iter().any(|value| value.form == form);
        if has(Form::Angular) && has(Form::Bare) {
            return Err("a number beside an angle needs its unit, such as deg or rad".into());
        }
        let form = if has(Form::Angular) { Form::Angular } else { Form::Other };
        Ok(Value {
            expr: combine(values.into_iter().map(|value| value.expr).collect()),
            dimension,
            form,
        })
    }
}
