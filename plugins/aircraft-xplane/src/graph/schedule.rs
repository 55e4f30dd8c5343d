//! Orders the nodes that are needed into long runs of one operation, and gives each a register.
//!
//! A run is a tight loop with no dispatch, and neighbours in it seldom wait for each other.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};

use super::Port;
use super::axis::Search;
use super::program::{Layout, Program, Run};
use super::simplify::{Id, Node, Op};
use super::table::{Grid, Lookup, strides};

/// Larger tables are not copied to interleave them: many look-ups may share one.
const MAX_INTERLEAVED: usize = 4096;
const KINDS: usize = 8;

/// Which run an operation joins. Arithmetic is first.
fn kind(op: &Op) -> Option<usize> {
    Some(match op {
        Op::MulAdd => 0,
        Op::Clamp => 1,
        Op::Divide => 2,
        Op::Select => 3,
        Op::Call(_) => 4,
        Op::Locate(_) => 5,
        Op::Component(_) => 6,
        Op::Lookup(_) => 7,
        Op::Number(_) | Op::Port(_) | Op::Part(_) => return None,
    })
}

struct Scheduler<'a> {
    nodes: &'a [Node],
    /// For each node, the one whose step works it out, and its place among that step's results.
    owners: Vec<(Id, u32)>,
    /// The grids that each leading look-up reads.
    grids: HashMap<Id, Vec<&'a Grid>>,
    /// The first register of each owner.
    registers: Vec<u32>,
    initial: Vec<f64>,
    runs: Vec<Run>,
    read: Vec<Port>,
}

pub(super) fn schedule(nodes: &[Node], layout: Layout, outputs: &[Id]) -> Program {
    let mut needed = vec![false; nodes.len()];
    outputs.iter().for_each(|&id| needed[id] = true);
    for (id, node) in nodes.iter().enumerate().rev() {
        if needed[id] {
            node.arguments.iter().for_each(|&argument| needed[argument] = true);
        }
    }
    let mut all = Scheduler {
        nodes,
        owners: (0..nodes.len()).map(|id| (id, 0)).collect(),
        grids: HashMap::new(),
        registers: vec![0; nodes.len()],
        initial: vec![0.0; layout.ports()],
        runs: Vec::new(),
        read: Vec::new(),
    };
    let steps = all.find_steps((0..nodes.len()).filter(|&id| needed[id]), layout);
    let constants = layout.ports()..all.initial.len();
    all.order(&steps).into_iter().for_each(|id| all.emit(id));
    let outputs = outputs.iter().map(|&id| all.register(id)).collect();
    let Scheduler { mut initial, runs, read, .. } = all;
    initial.resize(initial.len().next_power_of_two(), 0.0);
    static SERIALS: AtomicU64 = AtomicU64::new(1);
    let serial = SERIALS.fetch_add(1, Ordering::Relaxed);
    Program { serial, layout, read, initial, constants, runs, outputs }
}

impl Scheduler<'_> {
    /// Places ports and numbers, groups look-ups, and gives the nodes that take a step.
    fn find_steps(&mut self, needed: impl Iterator<Item = Id>, layout: Layout) -> Vec<Id> {
        let (mut steps, mut leaders) = (Vec::new(), HashMap::new());
        for id in needed {
            let Node { op, arguments, .. } = &self.nodes[id];
            match op {
                Op::Port(port) => {
                    self.registers[id] = layout.register(*port) as u32;
                    self.read.push(*port);
                }
                Op::Number(number) => {
                    self.registers[id] = self.initial.len() as u32;
                    self.initial.push(*number);
                }
                Op::Part(index) => self.owners[id] = (arguments[0], *index as u32),
                Op::Lookup(table) => {
                    let leader = leaders.entry(arguments).or_insert(id);
                    let is_full = self.grids.get(leader).is_some_and(|grids| grids.len() == 4);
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

    /// Does all the arithmetic that is ready, and otherwise the kind with most that is ready.
    fn order(&self, steps: &[Id]) -> Vec<Id> {
        let kind_of = |id: Id| kind(&self.nodes[id].op);
        let mut readers = vec![Vec::new(); self.nodes.len()];
        let mut waiting = vec![0; self.nodes.len()];
        let mut ready: [VecDeque<Id>; KINDS] = Default::default();
        for &id in steps {
            let owners = self.nodes[id].arguments.iter().map(|&argument| self.owners[argument].0);
            for owner in owners.filter(|&owner| kind_of(owner).is_some()) {
                readers[owner].push(id);
                waiting[id] += 1;
            }
            if let (0, Some(kind)) = (waiting[id], kind_of(id)) {
                ready[kind].push_back(id);
            }
        }
        let mut order = Vec::with_capacity(steps.len());
        while order.len() < steps.len() {
            let fullest = (0..KINDS).rev().max_by_key(|&kind| ready[kind].len()).unwrap_or(0);
            let chosen = if ready[0].is_empty() { fullest } else { 0 };
            while let Some(id) = ready[chosen].pop_front() {
                order.push(id);
                for &reader in &readers[id] {
                    waiting[reader] -= 1;
                    if let (0, Some(kind)) = (waiting[reader], kind_of(reader)) {
                        ready[kind].push_back(reader);
                    }
                }
            }
        }
        order
    }

    fn register(&self, id: Id) -> u32 {
        let (owner, place) = self.owners[id];
        self.registers[owner] + place
    }

    fn emit(&mut self, id: Id) {
        let Node { op, arguments, .. } = &self.nodes[id];
        let from: Vec<u32> = arguments.iter().map(|&argument| self.register(argument)).collect();
        let (to, mut width) = (self.initial.len() as u32, 1);
        macro_rules! append {
            ($run:ident, $step:expr) => {
                match (self.runs.last_mut(), $step) {
                    (Some(Run::$run(_, steps)), step) => steps.push(step),
                    (_, step) => self.runs.push(Run::$run(to, vec![step])),
                }
            };
        }
        match op {
            Op::MulAdd => append!(MulAdd, [from[0], from[1], from[2]]),
            Op::Clamp => append!(Clamp, [from[0], from[1], from[2]]),
            Op::Divide => append!(Divide, [from[0], from[1]]),
            Op::Select => append!(Select, [from[0], from[1], from[2], from[3]]),
            Op::Call(function) => append!(Call, (*function, [from[0], from[1]])),
            Op::Locate(axis) => {
                width = 2;
                append!(Locate, (Search::new(axis), from[0]));
            }
            Op::Component(component) => {
                width = 5;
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
        self.initial.resize(to as usize + width, 0.0);
    }
}
