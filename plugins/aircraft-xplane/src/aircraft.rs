//! Flies a model.

use std::cell::RefCell;
use std::sync::OnceLock;

use hardpoint_plugin_api::prelude::*;
use multiversion::multiversion;

use crate::folder;
use crate::graph::{Expr, Layout, Override, Program, Registers};
use crate::model::sensed::Sensed;
use crate::model::{Model, Output};

/// Aircraft side by side: enough to fill vector units, with the registers still in the first cache.
const LANES: usize = 8;

thread_local! {
    static ALONE: RefCell<Registers<1>> = const { RefCell::new(Registers::new()) };
    static ABREAST: RefCell<Registers<LANES>> = const { RefCell::new(Registers::new()) };
}

/// An aircraft made from data files.
pub struct DataAircraft {
    model: Model,
    /// With no column for overrides.
    layout: Layout,
    overrides: Vec<Override>,
    overridden: usize,
    /// Gives the force, the moment, the rates, and then `outputs`.
    program: Program,
    outputs: Vec<Output>,
    /// Gives the readouts. Most flights never need it.
    readouts: OnceLock<Program>,
}

impl DataAircraft {
    pub(crate) fn new(model: Model, description: &mut Description) -> Self {
        let layout = Model::layout(description);
        let outputs: Vec<Output> = model.outputs.keys().copied().collect();
        let program = compile(&model, layout, &[], &outputs);
        model.complete(description, &program);
        let (overrides, readouts) = (Vec::new(), OnceLock::new());
        let mut aircraft =
            DataAircraft { model, layout, overrides, overridden: 0, program, outputs, readouts };
        aircraft.drop_described_constants();
        aircraft
    }

    fn layout(&self) -> Layout {
        Layout { inputs: self.layout.inputs + self.overridden, ..self.layout }
    }

    /// Spares each call the writing of mass properties that the description gives.
    fn drop_described_constants(&mut self) {
        let first = self.model.loads.len() + self.layout.states;
        for index in (0..self.outputs.len()).rev() {
            if self.outputs[index].is_described() && self.program.remove_if_constant(first + index)
            {
                self.outputs.remove(index);
            }
        }
    }

    #[inline(always)]
    fn store<const N: usize>(&self, registers: &Registers<N>, lane: usize, out: &mut Out) {
        let mut results = self.program.outputs(registers, lane);
        let mut next = || results.next().unwrap_or(0.0);
        out.loads.force_body_n = vec3(next(), next(), next());
        out.loads.moment_body_nm = vec3(next(), next(), next());
        out.rates.iter_mut().for_each(|rate| *rate = next());
        self.outputs.iter().for_each(|output| *output.field(out.loads) = next());
    }
}

fn compile(model: &Model, layout: Layout, overrides: &[Override], outputs: &[Output]) -> Program {
    let others = outputs.iter().map(|output| &model.outputs[output]);
    let all: Vec<Expr> = model.loads.iter().chain(&model.rates).chain(others).cloned().collect();
    model.graph.compile(layout, overrides, &all)
}

#[inline(always)]
fn run<const N: usize>(program: &Program, registers: &mut Registers<N>, nows: &[Now<()>; N]) {
    let [sensed, states, inputs] = program.ports(registers);
    for (lane, now) in nows.iter().enumerate() {
        Sensed::load(now.flight, sensed, lane);
        states.iter_mut().zip(now.states).for_each(|(register, state)| register[lane] = *state);
        inputs.iter_mut().zip(now.inputs).for_each(|(register, input)| register[lane] = *input);
    }
    program.run(registers, &std::array::from_fn(|lane| nows[lane].flight));
}

/// The loads of a fleet's first `count`. AVX2 does four lanes at once, and gives the same bits.
#[multiversion(targets("x86_64+avx2"))]
fn load_abreast(
    aircraft: &DataAircraft,
    registers: &mut Registers<LANES>,
    fleet: &mut Fleet<()>,
    count: usize,
) {
    for first in (0..count).step_by(LANES) {
        let nows: [_; LANES] = std::array::from_fn(|lane| fleet.now(first + lane));
        run(&aircraft.program, registers, &nows);
        for lane in 0..LANES {
            aircraft.store(registers, lane, &mut fleet.aircraft(first + lane).1);
        }
    }
}

impl Aircraft for DataAircraft {
    type State = ();

    fn create(source: &Source, description: &mut Description) -> Result<Self> {
        let aircraft;
        (aircraft, *description) = folder::read(source)?;
        Ok(aircraft)
    }

    fn loads(&self, now: &Now<()>, out: &mut Out) {
        ALONE.with_borrow_mut(|registers| {
            run(&self.program, registers, &[Now { ..*now }]);
            self.store(registers, 0, out);
        });
    }

    fn fleet_loads(&self, fleet: &mut Fleet<()>) {
        let abreast = fleet.count() - fleet.count() % LANES;
        if abreast > 0 {
            ABREAST.with_borrow_mut(|registers| load_abreast(self, registers, fleet, abreast));
        }
        for index in abreast..fleet.count() {
            let (now, mut out) = fleet.aircraft(index);
            self.loads(&now, &mut out);
        }
    }

    fn readouts(&self, now: &Now<()>, out: &mut [f64]) {
        let program = self.readouts.get_or_init(|| {
            let shown = self.model.readouts.iter().map(|all| Expr::from(all[0].0) / all[0].1);
            self.model.graph.compile(self.layout(), &self.overrides, &shown.collect::<Vec<_>>())
        });
        ALONE.with_borrow_mut(|registers| {
            run(program, registers, &[Now { ..*now }]);
            out.iter_mut().zip(program.outputs(registers, 0)).for_each(|(out, x)| *out = x);
        });
    }

    fn set_overridden(&mut self, readouts: &[u32]) -> Result<()> {
        let mut overrides = Vec::new();
        for (&readout, input) in readouts.iter().zip(self.layout.inputs..) {
            let targets = self.model.readouts.get(readout as usize).ok_or("no such readout")?;
            overrides.extend(targets.iter().map(|&(variable, scale)| Override {
                variable,
                input,
                scale,
            }));
        }
        (self.overrides, self.overridden, self.readouts) =
            (overrides, readouts.len(), OnceLock::new());
        self.outputs = self.model.outputs.keys().copied().collect();
        self.program = compile(&self.model, self.layout(), &self.overrides, &self.outputs);
        self.drop_described_constants();
        Ok(())
    }

    fn check(source: &Source) -> Result<Vec<Check>> {
        Ok(folder::check(source)?)
    }
}
