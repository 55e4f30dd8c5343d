//! Lowers expressions to a few primitive operations, folding constants and sharing equal parts.

use std::collections::HashMap;
use std::sync::Arc;

use super::order::Cost;
use super::program::clamp;
use super::table::Table;
use super::{Axis, Component, Expr, Function, NO_LIMITS, Override, Port, Sorted};

/// A node's place. Its arguments come before it.
pub(super) type Id = usize;

#[derive(Clone)]
pub(super) enum Op {
    Number(f64),
    Port(Port),
    /// `a * b + c`, which also adds, subtracts, negates and multiplies.
    MulAdd,
    /// `a * b + c + d * e`.
    Dot,
    /// `(a * b + c) * d + e`.
    Horner,
    /// `a * b + c` within `d` and `e`.
    ClampedMulAdd,
    Divide,
    /// `a` within `b` and `c`.
    Clamp,
    /// `if a < b { c } else { d }`.
    Select,
    Call(fn(f64, f64) -> f64),
    Locate(Axis),
    /// Its arguments are `Locate`s.
    Lookup(Arc<Table>),
    Component(Arc<dyn Component>),
    /// One result of its argument, a `Component`.
    Part(usize),
}

pub(super) struct Node {
    pub op: Op,
    pub arguments: Vec<Id>,
    /// The latency of the longest chain of operations that leads to it.
    pub depth: u64,
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Port(Port),
    Axis(Axis),
    Other(std::mem::Discriminant<Op>, u64),
}

impl Op {
    pub fn cost(&self) -> Cost {
        let (kind, busy, latency) = match self {
            Op::Number(_) => (0, 0, 0),
            Op::Port(_) | Op::Part(_) => (0, 0, 1),
            Op::MulAdd => (0, 3, 15),
            Op::Clamp => (1, 3, 11),
            Op::Divide => (2, 4, 22),
            Op::Select => (3, 4, 22),
            Op::Call(_) => (4, 12, 50),
            Op::Locate(_) => (5, 10, 32),
            Op::Lookup(_) => (6, 25, 40),
            Op::Component(_) => (7, 45, 70),
            Op::Dot => (8, 4, 18),
            Op::Horner => (9, 4, 21),
            Op::ClampedMulAdd => (10, 4, 17),
        };
        Cost { kind, busy, latency }
    }

    fn identity(&self) -> Identity {
        let detail = match self {
            Op::Port(port) => return Identity::Port(*port),
            Op::Locate(axis) => return Identity::Axis(axis.clone()),
            Op::Number(number) => number.to_bits(),
            Op::Call(function) => *function as usize as u64,
            Op::Lookup(table) => Arc::as_ptr(table).addr() as u64,
            Op::Component(component) => Arc::as_ptr(component).addr() as u64,
            Op::Part(index) => *index as u64,
            _ => 0,
        };
        Identity::Other(std::mem::discriminant(self), detail)
    }
}

const ZERO: Id = 0;
const ONE: Id = 1;
const MINUS_ONE: Id = 2;
const LOWEST: Id = 3;
const HIGHEST: Id = 4;

#[derive(Default)]
struct Simplifier {
    nodes: Vec<Node>,
    known: HashMap<(Identity, Vec<Id>), Id>,
    variables: Vec<Id>,
    /// By [`Expr::shared_address`].
    shared: HashMap<usize, Id>,
}

/// The nodes, some of which no output needs, and the node of each output.
pub(super) fn simplify(
    sorted: &Sorted,
    overrides: &[Override],
    outputs: &[Expr],
) -> (Vec<Node>, Vec<Id>) {
    let mut all = Simplifier { variables: vec![ZERO; sorted.order.len()], ..Default::default() };
    for number in [0.0, 1.0, -1.0, f64::NEG_INFINITY, f64::INFINITY] {
        all.number(number);
    }
    let overrides: HashMap<_, _> = overrides.iter().map(|o| (o.variable, o)).collect();
    for id in sorted.needed(outputs) {
        let variable = &sorted.graph.variables[id.0];
        let mut value = all.lower(&variable.value);
        if let Some(&&Override { input, scale, .. }) = overrides.get(&id) {
            let (given, scale) = (all.node(Op::Port(Port::Input(input)), &[]), all.number(scale));
            let scaled = all.multiply(given, scale);
            value = all.select(LOWEST, given, scaled, value);
        }
        if variable.limits != NO_LIMITS {
            let [low, high] = variable.limits.map(|limit| all.number(limit));
            value = all.clamp(value, low, high);
        }
        all.variables[id.0] = value;
    }
    let outputs = outputs.iter().map(|output| all.lower(output)).collect();
    (all.nodes, outputs)
}

impl Simplifier {
    fn lower(&mut self, expr: &Expr) -> Id {
        let address = expr.shared_address();
        if let Some(&id) = address.and_then(|address| self.shared.get(&address)) {
            return id;
        }
        let id = match expr {
            Expr::Number(number) => self.number(*number),
            Expr::Variable(id) => self.variables[id.0],
            Expr::Port(port) => self.node(Op::Port(*port), &[]),
            Expr::Apply(applied) => self.apply(&applied.0, &applied.1),
        };
        self.shared.extend(address.map(|address| (address, id)));
        id
    }

    fn apply(&mut self, function: &Function, arguments: &[Expr]) -> Id {
        let all: Vec<Id> = arguments.iter().map(|argument| self.lower(argument)).collect();
        let (a, b) = (all.first().copied().unwrap_or(ZERO), all.last().copied().unwrap_or(ZERO));
        match function {
            Function::Sum => self.earliest_first(all, ZERO, Self::add),
            Function::Product => self.earliest_first(all, ONE, Self::multiply),
            Function::Min => all[1..].iter().fold(a, |least, &x| self.clamp(least, LOWEST, x)),
            Function::Max => all[1..].iter().fold(a, |most, &x| self.clamp(most, x, HIGHEST)),
            Function::And => all.iter().fold(ONE, |so_far, &x| self.choose(x, so_far, ZERO)),
            Function::Or => all.iter().fold(ZERO, |so_far, &x| self.choose(x, ONE, so_far)),
            Function::Negate => self.multiply(a, MINUS_ONE),
            Function::Abs => self.abs(a),
            Function::Not => self.choose(a, ZERO, ONE),
            Function::Divide => self.divide(a, b),
            Function::Power => match self.constant(b) {
                Some(1.0) => a,
                Some(2.0) => self.multiply(a, a),
                Some(3.0) => self.earliest_first(vec![a; 3], ONE, Self::multiply),
                Some(0.5) => self.node(Op::Call(|x, _| x.sqrt()), &[a, a]),
                _ => self.node(Op::Call(f64::powf), &[a, b]),
            },
            Function::Less => self.select(a, b, ONE, ZERO),
            Function::Equal => {
                let not_greater = self.select(b, a, ZERO, ONE);
                self.select(a, b, ZERO, not_greater)
            }
            Function::Choose => {
                all.chunks_exact(2).rev().fold(b, |rest, pair| self.choose(pair[0], pair[1], rest))
            }
            Function::Call(function) => self.node(Op::Call(*function), &[a, b]),
            Function::Table(table) => {
                let locate = |(axis, x): (&Axis, Id)| self.node(Op::Locate(axis.clone()), &[x]);
                let places: Vec<Id> = table.axes.iter().zip(all).map(locate).collect();
                self.node(Op::Lookup(table.clone()), &places)
            }
            Function::Component(component, index) => {
                let whole = self.node(Op::Component(component.clone()), &all);
                self.node(Op::Part(*index), &[whole])
            }
        }
    }

    /// Constants meet and fold, and the slowest operand waits for the fewest steps.
    fn earliest_first(
        &mut self,
        mut all: Vec<Id>,
        empty: Id,
        join: fn(&mut Self, Id, Id) -> Id,
    ) -> Id {
        all.sort_by_key(|&id| self.nodes[id].depth);
        all.into_iter().fold(empty, |so_far, next| join(self, so_far, next))
    }

    fn number(&mut self, number: f64) -> Id {
        // Adding zero makes -0 the same node as 0.
        self.node(Op::Number(number + 0.0), &[])
    }

    fn constant(&self, id: Id) -> Option<f64> {
        if let Op::Number(number) = self.nodes[id].op { Some(number) } else { None }
    }

    /// The result of plain arithmetic on constants.
    fn folded(&self, op: &Op, arguments: &[Id]) -> Option<f64> {
        let number = |index: usize| self.constant(arguments[index]);
        match op {
            Op::MulAdd => Some(number(0)? * number(1)? + number(2)?),
            Op::Divide => Some(number(0)? / number(1)?),
            Op::Clamp => Some(clamp(number(0)?, number(1)?, number(2)?)),
            Op::Call(function) => Some(function(number(0)?, number(1)?)),
            _ => None,
        }
    }

    fn node(&mut self, op: Op, arguments: &[Id]) -> Id {
        if let Some(number) = self.folded(&op, arguments) {
            return self.number(number);
        }
        let deepest = arguments.iter().map(|&id| self.nodes[id].depth).max();
        let depth = deepest.unwrap_or(0) + op.cost().latency;
        *self.known.entry((op.identity(), arguments.to_vec())).or_insert_with(|| {
            self.nodes.push(Node { op, arguments: arguments.to_vec(), depth });
            self.nodes.len() - 1
        })
    }

    /// The factors of a plain product; a constant one is first.
    fn factors(&self, id: Id) -> Option<(Id, Id)> {
        match (&self.nodes[id].op, &self.nodes[id].arguments[..]) {
            (Op::MulAdd, &[a, b, ZERO]) => Some((a, b)),
            _ => None,
        }
    }

    fn ordered(&self, a: Id, b: Id) -> (Id, Id) {
        if (self.nodes[a].depth, a) <= (self.nodes[b].depth, b) { (a, b) } else { (b, a) }
    }

    fn multiply(&mut self, a: Id, b: Id) -> Id {
        let (a, b) = self.ordered(a, b);
        match (a, b, self.factors(b)) {
            (ZERO, ..) => ZERO,
            (ONE, ..) => b,
            (.., Some((scale, x))) if self.constant(a).and(self.constant(scale)).is_some() => {
                let scale = self.multiply(a, scale);
                self.multiply(scale, x)
            }
            _ => self.node(Op::MulAdd, &[a, b, ZERO]),
        }
    }

    fn add(&mut self, a: Id, b: Id) -> Id {
        let (a, b) = self.ordered(a, b);
        match (self.factors(a), self.factors(b)) {
            _ if a == ZERO => b,
            (_, Some((x, y))) => self.node(Op::MulAdd, &[x, y, a]),
            (Some((x, y)), _) => self.node(Op::MulAdd, &[x, y, b]),
            _ => self.node(Op::MulAdd, &[ONE, b, a]),
        }
    }

    /// Division stays exact, because a floor or a comparison may follow it.
    fn divide(&mut self, a: Id, b: Id) -> Id {
        const MANTISSA: u64 = (1 << 52) - 1;
        match self.constant(b) {
            Some(divisor) if divisor.is_normal() && divisor.to_bits() & MANTISSA == 0 => {
                let reciprocal = self.number(1.0 / divisor);
                self.multiply(a, reciprocal)
            }
            _ => self.node(Op::Divide, &[a, b]),
        }
    }

    fn abs(&mut self, a: Id) -> Id {
        let negated = self.multiply(a, MINUS_ONE);
        self.clamp(a, negated, HIGHEST)
    }

    fn clamp(&mut self, a: Id, low: Id, high: Id) -> Id {
        match (&self.nodes[a].op, &self.nodes[a].arguments[..]) {
            _ if (low, high) == (LOWEST, HIGHEST) => a,
            (Op::Clamp, &[x, floor, HIGHEST]) if low == LOWEST => {
                self.node(Op::Clamp, &[x, floor, high])
            }
            _ => self.node(Op::Clamp, &[a, low, high]),
        }
    }

    fn select(&mut self, a: Id, b: Id, if_less: Id, otherwise: Id) -> Id {
        match (self.constant(a), self.constant(b)) {
            (Some(a), Some(b)) if a < b => if_less,
            (Some(_), Some(_)) => otherwise,
            _ if if_less == otherwise => otherwise,
            _ => self.node(Op::Select, &[a, b, if_less, otherwise]),
        }
    }

    fn choose(&mut self, condition: Id, if_true: Id, if_false: Id) -> Id {
        match (&self.nodes[condition].op, &self.nodes[condition].arguments[..]) {
            (Op::Select, &[a, b, ONE, ZERO]) => self.select(a, b, if_true, if_false),
            (Op::Select, &[a, b, ZERO, ONE]) => self.select(a, b, if_false, if_true),
            _ => {
                let size = self.abs(condition);
                self.select(ZERO, size, if_true, if_false)
            }
        }
    }
}
