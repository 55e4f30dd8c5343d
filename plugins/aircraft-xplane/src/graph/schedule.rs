//! Turns the nodes that are needed into a program's steps, and gives each a register.

use std::array::from_fn;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use super::axis::Search;
use super::order::{Step, order};
use super::program::{Layout, Program, Run};
use super::simplify::{Id, Node, Op};
use super::table::{Grid, Lookup, strides};
use super::{Port, RESULTS};

/// Larger tables are not copied to interleave them: many look-ups may share one.
const MAX_INTERLEAVED: usize = 4096;

struct Scheduler<'a> {
    nodes: &'a [Node],
    /// For each node, the one whose step works it out, and its place among that step's results.
    owners: Vec<(Id, u32)>,
    /// The grids that each leading look-up reads.
    grids: HashMap<Id, Vec<&'a Grid>>,
    /// The first register of each owner.
    registers: Vec<u32>,
    constants: Vec<f64>,
    /// Of the registers given out so far.
    count: usize,
    runs: Vec<Run>,
    read: Vec<Port>,
}

pub(super) fn schedule(nodes: &[Node], needed: Vec<Id>, layout: Layout, outputs: &[Id]) -> Program {
    let mut all = Scheduler {
        nodes,
        owners: (0..nodes.len()).map(|id| (id, 0)).collect(),
        grids: HashMap::new(),
        registers: vec![0; nodes.len()],
        constants: Vec::new(),
        count: layout.ports(),
        runs: Vec::new(),
        read: Vec::new(),
    };
    let steps = all.find_steps(needed, layout);
    all.order(&steps).into_iter().for_each(|id| all.emit(id));
    let outputs = outputs.iter().map(|&id| all.register(id)).collect();
    let Scheduler { constants, count, runs, read, .. } = all;
    static SERIALS: AtomicU64 = AtomicU64::new(1);
    let serial = SERIALS.fetch_add(1, Ordering::Relaxed);
    Program { serial, layout, read, constants, count, runs, outputs }
}

impl Scheduler<'_> {
    /// Places ports and numbers, groups look-ups, and gives the nodes that take a step.
    fn find_steps(&mut self, needed: Vec<Id>, layout: Layout) -> Vec<Id> {
        let (mut steps, mut leaders) = (Vec::new(), HashMap::new());
        for id in needed {
            let Node { op, arguments, .. } = &self.nodes[id];
            match op {
                Op::Port(port) => {
                    self.registers[id] = layout.register(*port) as u32;
                    self.read.push(*port);
                }
                Op::Number(number) => {
                    self.registers[id] = self.count as u32;
                    self.constants.push(*number);
                    self.count += 1;
                }
                Op::Part(index) => self.owners[id] = (arguments[0], *index as u32),
                Op::Lookup(table) => {
                    let leader = leaders.entry(arguments).or_insert(id);
                    let is_full =
                        self.grids.get(leader).is_some_and(|grids| grids.len() == Lookup::WIDEST);
                    if is_full || table.grid.values.len() > MAX_INTERLEAVED {
                        *leader = id;
                    }
                    let grids = self.grids.entry(*leader).or_default();
                    self.owners[id] = (*leader, grids.len() as u32);
                    grids.push(&table.grid);
                    steps.extend((*leader == id).then_some(id));
                }
                _ => steps.push(id),
            }
        }
        steps
    }

    fn order(&self, ids: &[Id]) -> Vec<Id> {
        let step = |&id: &Id| {
            let Node { op, arguments, .. } = &self.nodes[id];
            let owners = arguments.iter().map(|&argument| self.owners[argument].0);
            Step {
                cost: op.cost(),
                reads: owners.filter_map(|owner| ids.binary_search(&owner).ok()).collect(),
            }
        };
        order(&ids.iter().map(step).collect::<Vec<_>>())
            .into_iter()
            .map(|index| ids[index])
            .collect()
    }

    fn register(&self, id: Id) -> u32 {
        let (owner, place) = self.owners[id];
        self.registers[owner] + place
    }

    fn emit(&mut self, id: Id) {
        let Node { op, arguments, .. } = &self.nodes[id];
        let from: Vec<u32> = arguments.iter().map(|&argument| self.register(argument)).collect();
        let (to, mut width) = (self.count as u32, 1);
        macro_rules! append {
            ($run:ident, $step:expr) => {
                match (self.runs.last_mut(), $step) {
                    (Some(Run::$run(_, steps)), step) => steps.push(step),
                    (_, step) => self.runs.push(Run::$run(to, vec![step])),
                }
            };
        }
        match op {
            Op::MulAdd => append!(MulAdd, from_fn(|i| from[i])),
            Op::Dot => append!(Dot, from_fn(|i| from[i])),
            Op::Horner => append!(Horner, from_fn(|i| from[i])),
            Op::ClampedMulAdd => append!(ClampedMulAdd, from_fn(|i| from[i])),
            Op::Clamp => append!(Clamp, from_fn(|i| from[i])),
            Op::Divide => append!(Divide, from_fn(|i| from[i])),
            Op::Select => append!(Select, from_fn(|i| from[i])),
            Op::Call(function) => append!(Call, (*function, [from[0], from[1]])),
            Op::Locate(axis) => {
                width = 2;
                append!(Locate, (Search::new(axis), from[0]));
            }
            Op::Component(component) => {
                width = RESULTS;
                append!(Component, (component.clone(), from));
            }
            Op::Lookup(table) => {
                let grids = &self.grids[&id];
                width = grids.len().next_power_of_two();
                let axes = from.into_iter().zip(strides(&table.grid.shape)).collect();
                append!(Lookup, Lookup { width, axes, values: Lookup::interleave(grids) });
            }
            Op::Number(_) | Op::Port(_) | Op::Part(_) => unreachable!("these take no step"),
        }
        self.registers[id] = to;
        self.count += width;
    }
}
