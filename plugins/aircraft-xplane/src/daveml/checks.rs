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
    let shots = shots(root, &module, &ids)?;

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
    let all: Vec<Expr> = module.variables.iter().map(|variable| variable.id.into()).collect();
    let layout = Layout { sensed: 0, states: 0, inputs: columns.len() };
    let program = assembly.sort()?.compile(layout, &overrides, &all);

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
            let found = program.output(&registers, variable, 0) / scale;
            checks.push(Check {
                name: format!("{file}: {}: {}", shot.name, module.variables[variable].name),
                passed: (found - value).abs() <= tolerance,
                detail: format!("expected {value} within {tolerance:e}, found {found}"),
            });
        }
    }
    Ok(checks)
}

fn shots(root: Element, module: &Module, ids: &Ids) -> Result<Vec<Shot>> {
    let mut named: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, variable) in module.variables.iter().enumerate() {
        named.entry(&variable.name).or_default().push(index);
    }
    let signal = |element: Element, is_input: bool| {
        let units =
            element.find("signalUnits").map(Element::content).filter(|units| !units.is_empty());
        let variable = match element.find("varID").or(element.find("signalID")) {
            Some(id) => ids.entry(&id.content(), id)?.1,
            None => {
                let name = element.child("signalName")?.content();
                // Names may repeat: take the one on the right side, and then in the right unit.
                let unlikeness = |&index: &usize| {
                    let Variable { origin, is_output, units: own, .. } = &module.variables[index];
                    (
                        (*origin == Origin::Input) != is_input,
                        units.as_ref() != Some(own),
                        !is_output,
                    )
                };
                let best =
                    named.get(&name[..]).and_then(|all| all.iter().copied().min_by_key(unlikeness));
                best.or(ids.0.get(&name[..]).map(|entry| entry.1)).ok_or_else(|| {
                    element.error(format_args!(
                        "no variable is named `{name}`{}",
                        did_you_mean(&name, named.keys())
                    ))
                })?
            }
        };
        // Published cases label their signals loosely, so only a unit that converts is heeded.
        let scale =
            units.and_then(|units| conversion(&units, &module.variables[variable].units).ok());
        let tolerance = element.find("tol").map_or(Ok(USUAL_TOLERANCE), Element::number)?;
        Ok(Signal {
            variable,
            value: element.child("signalValue")?.number()?,
            scale: scale.unwrap_or(1.0),
            tolerance,
        })
    };
    let shot = |(index, shot): (usize, Element)| {
        let signals = |list, is_input| {
            shot.all(list)
                .flat_map(|list| list.all("signal"))
                .map(|s| signal(s, is_input))
                .collect::<Result<_>>()
        };
        shot.only("description provenance provenanceRef checkInputs internalValues checkOutputs")?;
        let name =
            shot.attribute("name").map_or_else(|| format!("case {}", index + 1), str::to_owned);
        Ok(Shot {
            name,
            inputs: signals("checkInputs", true)?,
            outputs: signals("checkOutputs", false)?,
        })
    };
    root.all("checkData").flat_map(|data| data.all("staticShot")).enumerate().map(shot).collect()
}
