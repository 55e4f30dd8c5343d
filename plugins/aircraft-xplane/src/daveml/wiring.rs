//! Connects files to each other, to the pilot and to the simulator, by their variables' names.

use std::collections::HashMap;

use hardpoint_files::{Dimension, Error, Result};

use super::signals::conversion;
use super::{Module, Origin, Variable};
use crate::graph::{Expr, VariableId};
use crate::model::Assembly;
use crate::model::sensed::Sensed;

pub struct Wiring<'a> {
    /// Each with the number of its file. Outputs come first and inputs last.
    variables: Vec<(usize, Variable<'a>)>,
    pub(super) files: usize,
    /// Places in `variables`, by [`Variable::key`].
    keyed: HashMap<String, Vec<usize>>,
}

/// Where an input's value comes from.
enum Feed {
    /// Another variable, which has a readout already.
    Wire(Expr),
    Simulator(Expr),
    /// It keeps its initial value.
    None,
}

impl<'a> Wiring<'a> {
    pub fn new(modules: Vec<Module<'a>>) -> Self {
        let files = modules.len();
        let numbered = modules.into_iter().enumerate();
        let mut variables: Vec<_> = numbered
            .flat_map(|(file, m)| m.variables.into_iter().map(move |v| (file, v)))
            .collect();
        variables
            .sort_by_key(|(_, variable)| (variable.origin == Origin::Input, !variable.is_output));
        let mut keyed: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, (_, variable)) in variables.iter().enumerate() {
            keyed.entry(variable.key()).or_default().push(index);
        }
        Wiring { variables, files, keyed }
    }

    /// Each name, variable and unit.
    pub fn variables(&self) -> impl Iterator<Item = (&str, VariableId, &str)> {
        self.variables
            .iter()
            .map(|(_, variable)| (&variable.name[..], variable.id, &variable.units[..]))
    }

    pub(super) fn named(&self, key: &str) -> impl Iterator<Item = &(usize, Variable<'a>)> {
        self.keyed.get(key).into_iter().flatten().map(|&index| &self.variables[index])
    }

    /// `given` is what an `aircraft.toml` defines by a name, in SI units; that comes before all else.
    pub fn connect(
        &self,
        assembly: &mut Assembly<'a>,
        given: impl Fn(&str) -> Option<(Expr, Dimension)>,
    ) -> Result<()> {
        for (file, variable) in &self.variables {
            let feed = match (variable.origin, given(&variable.name)) {
                (Origin::Constant | Origin::Computed, _) => Feed::None,
                (Origin::Input, Some((value, dimension))) => {
                    Feed::Wire(value / variable.size_in(&dimension.to_string())?)
                }
                (Origin::Input, None) => self.feed(*file, variable)?,
            };
            expose(variable, &feed, assembly);
            if let Feed::Wire(value) | Feed::Simulator(value) = feed {
                assembly.graph.define(variable.id, value);
            }
        }
        self.apply_outputs(assembly)
    }

    /// From another file's output, or else the simulator, or else any variable of another file.
    fn feed(&self, file: usize, input: &Variable) -> Result<Feed> {
        let key = input.key();
        let others = || {
            self.named(&key)
                .filter(|(f, v)| *f != file && v.origin != Origin::Input)
                .map(|(_, v)| v)
        };
        let mut outputs = others().filter(|other| other.is_output);
        let source = outputs.next();
        if let (Some(first), Some(second)) = (source, outputs.next()) {
            return Err(given_twice(first, second, &format!("`{}`", input.name)));
        }
        if let (None, Some((value, unit))) = (source, input.standard_input()?) {
            return Ok(Feed::Simulator(value * (1.0 / input.size_in(unit)?)));
        }
        let Some(source) = source.or(others().next()) else {
            return Ok(self.trimmed(input).map_or(Feed::None, Feed::Simulator));
        };
        let scale = conversion(&source.units, &input.units).map_err(|cause| {
            let file = source.place.text.name().display();
            input.place.error(format_args!(
                "`{}` comes from {file} in `{}`: {cause}",
                input.name, source.units
            ))
        })?;
        Ok(Feed::Wire(Expr::from(source.id) * scale))
    }

    /// NASA's control laws add the pilot's controls to trimmed ones, and drop them for the autopilot.
    /// So that idle can be reached, the throttle's bias comes in over the start of the lever. So that
    /// the autopilot takes over with no jump, it works about the place where the controls are.
    fn trimmed(&self, input: &Variable) -> Option<Expr> {
        let switch = self.named("autopiloton_disc").next();
        let autopilot = switch.map_or(0.0.into(), |(_, switch)| Expr::from(switch.id).greater(0.5));
        let (bias, throttle) = (input.initial.clone(), Sensed::Throttle.get());
        match &input.key()[..] {
            "trimmedpilotcontrol_long" => Some(bias + autopilot.choose(Sensed::Pitch, 0.0)),
            "trimmedpilotcontrol_throttle" => {
                let eased = bias.clone().min(&throttle);
                let held = throttle.clone().greater(0.0).choose(&eased + throttle, bias);
                Some(autopilot.choose(held, eased))
            }
            _ => None,
        }
    }
}

pub(super) fn given_twice(first: &Variable, second: &Variable, what: &str) -> Error {
    let first = first.place.text.name().display();
    second.place.error(format_args!("{first} gives {what} too; keep one of the two files"))
}

/// Variables of one name share a readout if they are the same signal; others add their `varID`.
fn expose(variable: &Variable, feed: &Feed, assembly: &mut Assembly) {
    let Variable { id, name, var_id, units, help, origin, .. } = variable;
    let Some((unit, targets)) = assembly.exposed(name) else {
        return assembly.expose(name, units, help, *id, 1.0);
    };
    match conversion(unit, units) {
        _ if matches!(feed, Feed::Wire(_)) => {}
        Ok(size) if *origin != Origin::Computed => targets.push((*id, size)),
        _ => {
            let mut name = format!("{name}.{var_id}");
            while assembly.exposed(&name).is_some() {
                name.push('+');
            }
            assembly.expose(&name, units, help, *id, 1.0);
        }
    }
}
