//! What every data format compiles to: named variables, each an expression of the others.
//!
//! A [`Graph`] is simplified (`simplify`, `fuse`), made into steps (`schedule`, `order`) and run (`program`).

mod axis;
mod expr;
mod fuse;
mod order;
mod program;
mod scattered;
mod schedule;
mod simplify;
mod spline;
mod table;

pub use axis::{Axis, Breakpoints, Extrapolation, Interpolation};
pub use expr::{ARGUMENTS, Component, Expr, Function, Port, RESULTS, Vector, math};
pub use program::{Layout, Program, Registers};
pub use scattered::Scattered;
pub use table::Grid;

/// The place of a variable in its graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId(usize);

pub const NO_LIMITS: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

struct Variable {
    value: Expr,
    /// They hold whatever gave the value, an override too.
    limits: [f64; 2],
}

/// Variables may be defined in any order.
#[derive(Default)]
pub struct Graph {
    variables: Vec<Variable>,
}

/// A graph with no cycle.
pub struct Sorted {
    graph: Graph,
    /// Each variable comes after those that it reads.
    order: Vec<VariableId>,
}

impl Graph {
    /// A variable that is zero until it is defined.
    pub fn declare(&mut self, limits: [f64; 2]) -> VariableId {
        self.variables.push(Variable { value: 0.0.into(), limits });
        VariableId(self.variables.len() - 1)
    }

    pub fn define(&mut self, id: VariableId, value: Expr) {
        self.variables[id.0].value = value;
    }

    /// Fails with a cycle, in which each variable reads the next and the last reads the first.
    pub fn sort(self) -> Result<Sorted, Vec<VariableId>> {
        #[derive(Clone, Copy)]
        enum Mark {
            New,
            Open,
            Done,
        }
        let mut marks = vec![Mark::New; self.variables.len()];
        let mut order = Vec::with_capacity(marks.len());
        let mut roots = (0..marks.len()).map(VariableId);
        // A chain of variables may be far longer than the call stack is deep.
        let mut path: Vec<(VariableId, std::vec::IntoIter<VariableId>)> = Vec::new();
        loop {
            let next = match path.last_mut() {
                Some((_, unvisited)) => unvisited.next(),
                None => roots.next(),
            };
            match next.map(|id| (id, marks[id.0])) {
                Some((_, Mark::Done)) => {}
                Some((id, Mark::Open)) => {
                    return Err(path.iter().map(|step| step.0).skip_while(|&v| v != id).collect());
                }
                Some((id, Mark::New)) => {
                    marks[id.0] = Mark::Open;
                    path.push((id, self.variables[id.0].value.variables().into_iter()));
                }
                None => {
                    let Some((id, _)) = path.pop() else {
                        return Ok(Sorted { graph: self, order });
                    };
                    marks[id.0] = Mark::Done;
                    order.push(id);
                }
            }
        }
    }
}

/// Puts an input in a variable's place, unless that input is NaN.
#[derive(Clone, Copy)]
pub struct Override {
    pub variable: VariableId,
    pub input: usize,
    /// The variable is the input times this.
    pub scale: f64,
}

impl Sorted {
    /// The variables that `outputs` depend on, in order.
    fn needed(&self, outputs: &[Expr]) -> impl Iterator<Item = VariableId> {
        let mut is_needed = vec![false; self.order.len()];
        let mut unvisited: Vec<_> = outputs.iter().flat_map(Expr::variables).collect();
        while let Some(id) = unvisited.pop() {
            if !std::mem::replace(&mut is_needed[id.0], true) {
                unvisited.extend(self.graph.variables[id.0].value.variables());
            }
        }
        self.order.iter().copied().filter(move |id| is_needed[id.0])
    }

    /// A program that works out `outputs` and nothing else.
    pub fn compile(&self, layout: Layout, overrides: &[Override], outputs: &[Expr]) -> Program {
        let (mut nodes, outputs) = simplify::simplify(self, overrides, outputs);
        let needed = fuse::fuse(&mut nodes, &outputs);
        schedule::schedule(&nodes, needed, layout, &outputs)
    }
}
