//! Runs a compiled graph, for one aircraft or for several side by side.
//!
//! Every lane goes through the same operations in the same order, so an aircraft gets the same bits
//! alone and in a fleet.

use std::array::from_fn;
use std::cell::Cell;
use std::sync::Arc;

use hardpoint_plugin_api::prelude::Flight;

use super::axis::Search;
use super::table::Lookup;
use super::{Component, Port, RESULTS};

/// How many ports of each kind there are. They take the first registers, in this order.
#[derive(Clone, Copy)]
pub struct Layout {
    pub sensed: usize,
    pub states: usize,
    pub inputs: usize,
}

impl Layout {
    pub(super) fn ports(self) -> usize {
        self.sensed + self.states + self.inputs
    }

    pub(super) fn register(self, port: Port) -> usize {
        match port {
            Port::Sensed(index) => index,
            Port::State(index) => self.sensed + index,
            Port::Input(index) => self.sensed + self.states + index,
        }
    }
}

/// There are always this many registers, so that a 16-bit index needs no check of its bounds. Those
/// that are never touched take no memory.
const NEAR: usize = 1 << 16;

type Call = fn(f64, f64) -> f64;

/// The register of the first result, which the others follow, and each step's operands.
pub(super) enum Run {
    MulAdd(u32, Vec<[u32; 3]>),
    Dot(u32, Vec<[u32; 5]>),
    Horner(u32, Vec<[u32; 5]>),
    ClampedMulAdd(u32, Vec<[u32; 5]>),
    Clamp(u32, Vec<[u32; 3]>),
    Divide(u32, Vec<[u32; 2]>),
    Select(u32, Vec<[u32; 4]>),
    Call(u32, Vec<(Call, [u32; 2])>),
    Locate(u32, Vec<(Search, u32)>),
    Lookup(u32, Vec<Lookup>),
    Component(u32, Vec<(Arc<dyn Component>, Vec<u32>)>),
}

pub struct Program {
    /// Tells its registers from another program's.
    pub(super) serial: u64,
    pub(super) layout: Layout,
    pub(super) read: Vec<Port>,
    /// Their registers follow the ports'.
    pub(super) constants: Vec<f64>,
    /// Of registers.
    pub(super) count: usize,
    pub(super) runs: Vec<Run>,
    pub(super) outputs: Vec<u32>,
}

/// Working memory. It keeps a program's constants from one run to the next.
pub struct Registers<const LANES: usize> {
    serial: u64,
    values: Vec<[f64; LANES]>,
}

impl<const LANES: usize> Registers<LANES> {
    pub const fn new() -> Self {
        Registers { serial: 0, values: Vec::new() }
    }
}

/// A NaN stays one.
#[inline(always)]
pub(super) fn clamp(x: f64, low: f64, high: f64) -> f64 {
    let raised = if x < low { low } else { x };
    if raised > high { high } else { raised }
}

impl Program {
    /// Whether any output depends on this port.
    pub fn reads(&self, port: Port) -> bool {
        self.read.contains(&port)
    }

    /// The registers of the sensed numbers, the states and the inputs, to fill in before a run.
    #[inline(always)]
    pub fn ports<'a, const LANES: usize>(
        &self,
        registers: &'a mut Registers<LANES>,
    ) -> [&'a mut [[f64; LANES]]; 3] {
        if registers.serial != self.serial {
            self.load_constants(registers);
        }
        let (sensed, rest) = registers.values.split_at_mut(self.layout.sensed);
        let (states, rest) = rest.split_at_mut(self.layout.states);
        [sensed, states, &mut rest[..self.layout.inputs]]
    }

    #[cold]
    fn load_constants<const LANES: usize>(&self, registers: &mut Registers<LANES>) {
        if registers.values.len() < self.count.max(NEAR) {
            registers.values = vec![[0.0; LANES]; self.count.max(NEAR)];
        }
        let places = registers.values[self.layout.ports()..].iter_mut();
        places.zip(&self.constants).for_each(|(register, &number)| *register = [number; LANES]);
        registers.serial = self.serial;
    }

    /// Drops an output if it is the same at every run, and says whether it was.
    pub fn remove_if_constant(&mut self, output: usize) -> bool {
        let is_constant = (self.outputs[output] as usize).wrapping_sub(self.layout.ports())
            < self.constants.len();
        if is_constant {
            self.outputs.remove(output);
        }
        is_constant
    }

    pub fn output<const LANES: usize>(
        &self,
        registers: &Registers<LANES>,
        index: usize,
        lane: usize,
    ) -> f64 {
        registers.values[self.outputs[index] as usize][lane]
    }

    /// The outputs of the last run, in order.
    #[inline(always)]
    pub fn outputs<const LANES: usize>(
        &self,
        registers: &Registers<LANES>,
        lane: usize,
    ) -> impl Iterator<Item = f64> {
        self.outputs.iter().map(move |&register| registers.values[register as usize][lane])
    }

    #[inline(always)]
    pub fn run<const LANES: usize>(
        &self,
        registers: &mut Registers<LANES>,
        flights: &[&Flight; LANES],
    ) {
        match self.count <= NEAR {
            true => self.run_in::<LANES, true>(&mut registers.values[..NEAR], flights),
            false => self.run_in::<LANES, false>(&mut registers.values, flights),
        }
    }

    #[inline(always)]
    fn run_in<const LANES: usize, const IS_NEAR: bool>(
        &self,
        values: &mut [[f64; LANES]],
        flights: &[&Flight; LANES],
    ) {
        for run in &self.runs {
            let file = File::<LANES, IS_NEAR>(Cell::from_mut(values).as_slice_of_cells());
            match run {
                Run::MulAdd(to, steps) => file.each(*to, steps, |[a, b, c]| a * b + c),
                Run::Dot(to, steps) => file.each(*to, steps, |[a, b, c, d, e]| a * b + c + d * e),
                Run::Horner(to, steps) => {
                    file.each(*to, steps, |[a, b, c, d, e]| (a * b + c) * d + e)
                }
                Run::ClampedMulAdd(to, steps) => {
                    file.each(*to, steps, |[a, b, c, d, e]| clamp(a * b + c, d, e))
                }
                Run::Clamp(to, steps) => file.each(*to, steps, |[a, b, c]| clamp(a, b, c)),
                Run::Divide(to, steps) => file.each(*to, steps, |[a, b]| a / b),
                Run::Select(to, steps) => {
                    file.each(*to, steps, |[a, b, c, d]| if a < b { c } else { d })
                }
                Run::Call(to, steps) => {
                    for ((function, from), to) in steps.iter().zip(*to..) {
                        file.each(to, &[*from], |[a, b]| function(a, b));
                    }
                }
                Run::Locate(to, steps) => {
                    for ((search, from), to) in
                        steps.iter().zip(file.0[*to as usize..].chunks_exact(2))
                    {
                        let [indices, fractions] = search.locate(file.get(*from));
                        to[0].set(indices);
                        to[1].set(fractions);
                    }
                }
                Run::Lookup(to, steps) => {
                    let (found, mut results) = values.split_at_mut(*to as usize);
                    for lookup in steps {
                        lookup.run(found, results);
                        results = &mut results[lookup.width..];
                    }
                }
                Run::Component(to, steps) => {
                    let firsts = (*to as usize..).step_by(RESULTS);
                    for ((component, from), to) in steps.iter().zip(firsts) {
                        run_component(&**component, from, to, values, flights);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn run_component<const LANES: usize>(
    component: &dyn Component,
    from: &[u32],
    to: usize,
    values: &mut [[f64; LANES]],
    flights: &[&Flight; LANES],
) {
    for (lane, flight) in flights.iter().enumerate() {
        let argument = |i| from.get(i).map_or(0.0, |&from| values[from as usize][lane]);
        let results = component.evaluate(flight, &from_fn(argument));
        for (register, result) in values[to..to + RESULTS].iter_mut().zip(results) {
            register[lane] = result;
        }
    }
}

/// The registers during a run.
struct File<'a, const LANES: usize, const IS_NEAR: bool>(&'a [Cell<[f64; LANES]>]);

impl<const LANES: usize, const IS_NEAR: bool> File<'_, LANES, IS_NEAR> {
    #[inline(always)]
    fn get(&self, register: u32) -> [f64; LANES] {
        self.0[if IS_NEAR { usize::from(register as u16) } else { register as usize }].get()
    }

    #[inline(always)]
    fn each<const OPERANDS: usize>(
        &self,
        to: u32,
        steps: &[[u32; OPERANDS]],
        operation: impl Fn([f64; OPERANDS]) -> f64,
    ) {
        for (from, to) in steps.iter().zip(&self.0[to as usize..][..steps.len()]) {
            let operands: [[f64; LANES]; OPERANDS] = from_fn(|i| self.get(from[i]));
            to.set(from_fn(|lane| operation(from_fn(|i| operands[i][lane]))));
        }
    }
}
