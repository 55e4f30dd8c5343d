//! Expressions, as the readers of formats build them.

use std::collections::HashSet;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::Arc;

use hardpoint_plugin_api::prelude::Flight;

use super::VariableId;
use super::table::Table;

/// A number that comes from outside the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Port {
    Sensed(usize),
    State(usize),
    Input(usize),
}

/// The most numbers that a [`Component`] takes.
pub const ARGUMENTS: usize = 8;
/// The numbers that a [`Component`] gives.
pub const RESULTS: usize = 5;

/// A pure function in Rust.
pub trait Component: Send + Sync {
    fn evaluate(&self, flight: &Flight, arguments: &[f64; ARGUMENTS]) -> [f64; RESULTS];
}

/// Conditions are 1 or 0, and any number but 0 is true.
#[derive(Clone)]
pub enum Function {
    Sum,
    Product,
    Min,
    Max,
    And,
    Or,
    Negate,
    Abs,
    Not,
    Divide,
    Power,
    Less,
    Equal,
    /// Pairs of a condition and a value, and last the value for when none holds.
    Choose,
    /// Of one number or two.
    Call(fn(f64, f64) -> f64),
    Table(Arc<Table>),
    /// One of a component's results.
    Component(Arc<dyn Component>, usize),
}

/// The function that formulas and MathML both know by this name, and how many numbers it takes.
pub fn math(name: &str) -> Option<(Function, std::ops::RangeInclusive<usize>)> {
    let call: fn(f64, f64) -> f64 = match name {
        "min" => return Some((Function::Min, 1..=usize::MAX)),
        "max" => return Some((Function::Max, 1..=usize::MAX)),
        "abs" => return Some((Function::Abs, 1..=1)),
        "atan2" => return Some((Function::Call(f64::atan2), 2..=2)),
        "rem" => return Some((Function::Call(|x, y| x % y), 2..=2)),
        "sqrt" => |x, _| x.sqrt(),
        "floor" => |x, _| x.floor(),
        "ceil" | "ceiling" => |x, _| x.ceil(),
        "sin" => |x, _| x.sin(),
        "cos" => |x, _| x.cos(),
        "tan" => |x, _| x.tan(),
        "asin" | "arcsin" => |x, _| x.asin(),
        "acos" | "arccos" => |x, _| x.acos(),
        "atan" | "arctan" => |x, _| x.atan(),
        "sinh" => |x, _| x.sinh(),
        "cosh" => |x, _| x.cosh(),
        "tanh" => |x, _| x.tanh(),
        "exp" => |x, _| x.exp(),
        "ln" => |x, _| x.ln(),
        _ => return None,
    };
    Some((Function::Call(call), 1..=1))
}

/// Cheap to clone. Repeated parts are worked out once.
#[derive(Clone)]
pub enum Expr {
    Number(f64),
    Variable(VariableId),
    Port(Port),
    Apply(Arc<(Function, Vec<Expr>)>),
}

/// x, y and z in body axes.
pub type Vector = [Expr; 3];

impl Function {
    pub fn of(self, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::Apply(Arc::new((self, arguments.into_iter().collect())))
    }
}

impl Expr {
    pub fn min(self, other: impl Into<Expr>) -> Expr {
        Function::Min.of([self, other.into()])
    }

    pub fn max(self, other: impl Into<Expr>) -> Expr {
        Function::Max.of([self, other.into()])
    }

    pub fn clamp(self, low: impl Into<Expr>, high: impl Into<Expr>) -> Expr {
        self.max(low).min(high)
    }

    pub fn less(self, other: impl Into<Expr>) -> Expr {
        Function::Less.of([self, other.into()])
    }

    pub fn greater(self, other: impl Into<Expr>) -> Expr {
        other.into().less(self)
    }

    pub fn choose(self, if_true: impl Into<Expr>, if_false: impl Into<Expr>) -> Expr {
        Function::Choose.of([self, if_true.into(), if_false.into()])
    }

    pub fn sqrt(self) -> Expr {
        Function::Power.of([self, 0.5.into()])
    }

    pub fn atan2(self, x: Expr) -> Expr {
        Function::Call(f64::atan2).of([self, x])
    }

    /// One of the comparisons `<`, `<=`, `>`, `>=`, `==` and `!=`.
    pub fn compare(self, sign: &str, other: Expr) -> Option<Expr> {
        Some(match sign {
            "<" => self.less(other),
            ">" => self.greater(other),
            "<=" => Function::Not.of([self.greater(other)]),
            ">=" => Function::Not.of([self.less(other)]),
            "==" => Function::Equal.of([self, other]),
            "!=" => Function::Not.of([Function::Equal.of([self, other])]),
            _ => return None,
        })
    }

    /// What tells it from others, if it may be part of several. Walking such a part each time that
    /// it is met would take exponential time.
    pub(super) fn shared_address(&self) -> Option<usize> {
        match self {
            Expr::Apply(applied) if Arc::strong_count(applied) > 1 => {
                Some(Arc::as_ptr(applied).addr())
            }
            _ => None,
        }
    }

    /// Those that it reads, from the last to the first. Some may repeat.
    pub fn variables(&self) -> Vec<VariableId> {
        let (mut found, mut unvisited, mut seen) = (Vec::new(), vec![self], HashSet::new());
        while let Some(expr) = unvisited.pop() {
            match expr {
                _ if expr.shared_address().is_some_and(|address| !seen.insert(address)) => {}
                Expr::Variable(id) => found.push(*id),
                Expr::Apply(applied) => unvisited.extend(&applied.1),
                Expr::Number(_) | Expr::Port(_) => {}
            }
        }
        found
    }
}

impl From<f64> for Expr {
    fn from(number: f64) -> Self {
        Expr::Number(number)
    }
}

impl From<VariableId> for Expr {
    fn from(id: VariableId) -> Self {
        Expr::Variable(id)
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

macro_rules! operators {
    ($($left:ty),+) => {$(
        operators!(@ $left, Add add |a, b| Function::Sum.of([a, b]));
        operators!(@ $left, Sub sub |a, b| Function::Sum.of([a, Function::Negate.of([b])]));
        operators!(@ $left, Mul mul |a, b| Function::Product.of([a, b]));
        operators!(@ $left, Div div |a, b| Function::Divide.of([a, b]));

        impl Neg for $left {
            type Output = Expr;
            fn neg(self) -> Expr {
                Function::Negate.of([self.into()])
            }
        }
    )+};
    (@ $left:ty, $operator:ident $method:ident |$a:ident, $b:ident| $body:expr) => {
        impl<T: Into<Expr>> $operator<T> for $left {
            type Output = Expr;
            fn $method(self, other: T) -> Expr {
                let ($a, $b): (Expr, Expr) = (self.into(), other.into());
                $body
            }
        }
    };
}

operators!(Expr, &Expr);
