//! Runs a compiled graph, for one aircraft or for several side by side.
//!
//! Every lane goes through the same operations in the same order, so an aircraft gets the same bits
//! alone and in a fleet.

use std::ops::Range;
use std::sync::Arc;

use hardpoint_plugin_api::prelude::Flight;

use super::axis::Search;
use super::table::Lookup;
use super::{Component, Port};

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

type Call = fn(f64, f64) -> f64;

/// The register of the first result, which the others follow, and each step's operands.
pub(super) enum Run {
    MulAdd(u32, Vec<[u32; 3]>),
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
    /// Each register before a run: constants, and zeros. The length is a power of two.
    pub(super) initial: Vec<f64>,
    pub(super) constants: Range<usize>,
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
            registers.serial = self.serial;
            registers.values.clear();
            registers.values.extend(self.initial.iter().map(|&number| [number; LANES]));
        }
        let (sensed, rest) = registers.values.split_at_mut(self.layout.sensed);
        let (states, rest) = rest.split_at_mut(self.layout.states);
        [sensed, states, &mut rest[..self.layout.inputs]]
    }

    /// Drops an output if it is the same at every run, and says whether it was.
    pub fn remove_if_constant(&mut self, output: usize) -> bool {
        let is_constant = self.constants.contains(&(self.outputs[output] as usize));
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

    pub fn run<const LANES: usize>(
        &self,
        registers: &mut Registers<LANES>,
        flights: &[&Flight; LANES],
    ) {
        let Some(mask) = registers.values.len().checked_sub(1) else { return };
        let values = &mut registers.values[..=mask];
        for run in &self.runs {
            match run {
                Run::MulAdd(to, steps) => each(values, *to, steps, |[a, b, c]| a * b + c),
                Run::Clamp(to, steps) => each(values, *to, steps, |[a, b, c]| clamp(a, b, c)),
                Run::Divide(to, steps) => each(values, *to, steps, |[a, b]| a / b),
                Run::Select(to, steps) => {
                    each(values, *to, steps, |[a, b, c, d]| if a < b { c } else { d });
                }
                Run::Call(to, steps) => {
                    for ((function, from), to) in steps.iter().zip(*to..) {
                        each(values, to, &[*from], |[a, b]| function(a, b));
                    }
                }
                Run::Locate(to, steps) => {
                    for ((search, from), to) in steps.iter().zip((*to as usize..).step_by(2)) {
                        let found = search.locate(values[*from as usize & mask]);
                        values[to..to + 2].copy_from_slice(&found);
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
                    for ((component, from), to) in steps.iter().zip((*to as usize..).step_by(5)) {
                        for (lane, flight) in flights.iter().enumerate() {
                            let mut arguments = [0.0; 8];
                            for (argument, &from) in arguments.iter_mut().zip(from) {
                                *argument = values[from as usize & mask][lane];
                            }
                            let results = component.evaluate(flight, &arguments);
                            for (register, result) in values[to..to + 5].iter_mut().zip(results) {
                                register[lane] = result;
                            }
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn each<const LANES: usize, const OPERANDS: usize>(
    values: &mut [[f64; LANES]],
    to: u32,
    steps: &[[u32; OPERANDS]],
    operation: impl Fn([f64; OPERANDS]) -> f64,
) {
    // The mask changes no index; it shows the compiler that none is out of bounds.
    let Some(mask) = values.len().checked_sub(1) else { return };
    for (from, to) in steps.iter().zip(to as usize..) {
        let operands: [&[f64; LANES]; OPERANDS] =
            std::array::from_fn(|i| &values[from[i] as usize & mask]);
        values[to & mask] =
            std::array::from_fn(|lane| operation(std::array::from_fn(|i| operands[i][lane])));
    }
}
