//! Runs the check cases that a file carries, through the same compiled program that flies.

use std::collections::HashMap;

use hardpoint_files::{Result, Text, did_you_mean};
use hardpoint_plugin_api::prelude::{Check, Flight};

use super::signals::conversion;
use super::{Element, Ids, Module, Origin, Variable, read_root};
use crate::graph::{Expr, Layout, Override, Registers};
use crate::model::Assembly;

/// For an output that gives no `tol`.
const USUAL_TOLERANCE: f64 = 1e-6;
const IN_SHOT: &[&str] = &[
    "description",
    "provenance",
    "provenanceRef",
    "checkInputs",
    "internalValues",
    "checkOutputs",
];

struct Signal {
    /// The place of its variable in the module.
    variable: usize,
    value: f64,
    /// One of the signal's unit, in the variable's.
    scale: f64,
    tolerance: f64,
}

struct Shot {
    name: String,
    inputs: Vec<Signal>,
    outputs: Vec<Signal>,
}

/// One for each checked output of each case.
pub fn check(text: &Text) -> Result<Vec<Check>> {
    let (document, mut assembly) = (text.xml()?, Assembly::new());
    let root = Element { text, node: document.root_element() };
    let (module, ids) = read_root(text, root, &mut assembly)?;
    let shots = ShotReader::new(&module, &ids).shots(root)?;

    let mut columns = HashMap::new();
    for signal in shots.iter().flat_map(|shot| &shot.inputs) {
        let next = columns.len();
        columns.entry(signal.variable).or_insert(next);
    }
    let given = |(&index, &input): (&usize, _)| Override {
        variable: module.variables[index].id,
        input,
        scale: 1.0,
    };
    let overrides: Vec<Override> = columns.iter().map(given).collect();
    let checked = shots.iter().flat_map(|shot| &shot.outputs);
    let checked: Vec<Expr> = checked.map(|it| module.variables[it.variable].id.into()).collect();
    let layout = Layout { sensed: 0, states: 0, inputs: columns.len() };
    let program = assembly.sort(text.name())?.compile(layout, &overrides, &checked);

    let (mut registers, mut checks) = (Registers::<1>::new(), Vec::new());
    let file = text.name().file_name().unwrap_or_default().display();
    for shot in shots {
        let [.., inputs] = program.ports(&mut registers);
        inputs.fill([f64::NAN]);
        shot.inputs
            .iter()
            .for_each(|signal| inputs[columns[&signal.variable]] = [signal.value * signal.scale]);
        program.run(&mut registers, &[&Flight::default()]);
        for Signal { variable, value, scale, tolerance } in shot.outputs {
            let found = program.output(&registers, checks.len(), 0) / scale;
            checks.push(Check {
                name: format!("{file}: {}: {}", shot.name, module.variables[variable].name),
                passed: (found - value).abs() <= tolerance,
                detail: format!("expected {value} within {tolerance:e}, found {found}"),
            });
        }
    }
    Ok(checks)
}

/// Which of a case's lists a signal is in.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Output,
}

struct ShotReader<'r> {
    variables: &'r [Variable<'r>],
    ids: &'r Ids<'r>,
    /// Places in `variables`, by their names.
    named: HashMap<&'r str, Vec<usize>>,
}

impl<'r> ShotReader<'r> {
    fn new(Module { variables }: &'r Module, ids: &'r Ids) -> Self {
        let mut named: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, variable) in variables.iter().enumerate() {
            named.entry(&variable.name).or_default().push(index);
        }
        ShotReader { variables, ids, named }
    }

    fn shots(&self, root: Element) -> Result<Vec<Shot>> {
        let all = root.all("checkData").flat_map(|data| data.all("staticShot"));
        all.zip(1..).map(|(shot, number)| self.shot(shot, number)).collect()
    }

    fn shot(&self, shot: Element, number: usize) -> Result<Shot> {
        shot.only(IN_SHOT)?;
        let signals = |list, side| {
            let all = shot.all(list).flat_map(|list| list.all("signal"));
            all.map(|signal| self.signal(signal, side)).collect::<Result<_>>()
        };
        Ok(Shot {
            name: shot.attribute("name").map_or_else(|| format!("case {number}"), str::to_owned),
            inputs: signals("checkInputs", Side::Input)?,
            outputs: signals("checkOutputs", Side::Output)?,
        })
    }

    fn signal(&self, signal: Element, side: Side) -> Result<Signal> {
        let units = signal.find("signalUnits").map(Element::content).filter(|it| !it.is_empty());
        let variable = match signal.find("varID").or(signal.find("signalID")) {
            Some(id) => self.ids.entry(&id.content(), id)?.1,
            None => self.by_name(signal, side, units.as_ref())?,
        };
        // Published cases label their signals loosely, so only a unit that converts is heeded.
        let scale = units.and_then(|it| conversion(&it, &self.variables[variable].units).ok());
        Ok(Signal {
            variable,
            tolerance: signal.find("tol").map_or(Ok(USUAL_TOLERANCE), Element::number)?,
            value: signal.child("signalValue")?.number()?,
            scale: scale.unwrap_or(1.0),
        })
    }

    /// Names may repeat: this takes the one on the right side, and then in the right unit.
    fn by_name(&self, signal: Element, side: Side, units: Option<&String>) -> Result<usize> {
        let name = signal.child("signalName")?.content();
        let unlikeness = |&index: &usize| {
            let Variable { origin, is_output, units: own, .. } = &self.variables[index];
            ((*origin == Origin::Input) != (side == Side::Input), units != Some(own), !is_output)
        };
        let best = self.named.get(&name[..]).into_iter().flatten().copied().min_by_key(unlikeness);
        best.or(self.ids.0.get(&name[..]).map(|entry| entry.1)).ok_or_else(|| {
            let near = did_you_mean(&name, self.named.keys());
            signal.error(format_args!("no variable is named `{name}`{near}"))
        })
    }
}
