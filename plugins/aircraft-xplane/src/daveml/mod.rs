//! Reads DAVE-ML 2.0 (ANSI/AIAA S-119). Each variable stays in the unit that its file gives.

mod checks;
mod element;
mod functions;
mod mathml;
mod outputs;
mod signals;
mod wiring;

use std::collections::{HashMap, HashSet};

pub use checks::check;
use element::Element;
use functions::Library;
use hardpoint_files::{Result, Text, did_you_mean};
pub use wiring::Wiring;

use crate::graph::{Expr, VariableId};
use crate::model::{Assembly, Place};
use crate::tables::formula;
use crate::tables::value::Value;

const IN_ROOT: &[&str] = &[
    "fileHeader",
    "variableDef",
    "breakpointDef",
    "griddedTableDef",
    "ungriddedTableDef",
    "function",
    "checkData",
];
const IN_VARIABLE: &[&str] = &[
    "description",
    "provenance",
    "provenanceRef",
    "calculation",
    "isInput",
    "isControl",
    "isDisturbance",
    "isState",
    "isStateDeriv",
    "isOutput",
    "isStdAIAA",
    "uncertainty",
];
/// The most of a description's first sentence that is kept as help.
const HELP_WORDS: usize = 30;

/// What gives a variable its value.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// The caller, or else its initial value.
    Input,
    Constant,
    /// A calculation or a function.
    Computed,
}

struct Variable<'a> {
    id: VariableId,
    var_id: String,
    name: String,
    units: String,
    help: String,
    place: Place<'a>,
    origin: Origin,
    initial: Expr,
    limits: [f64; 2],
    is_output: bool,
}

/// The variables of one file.
pub struct Module<'a> {
    variables: Vec<Variable<'a>>,
}

/// By `varID`: the variable, and its place in its module.
struct Ids<'d>(HashMap<&'d str, (VariableId, usize)>);

impl Ids<'_> {
    fn entry(&self, var_id: &str, reference: Element) -> Result<(VariableId, usize)> {
        self.0.get(var_id).copied().ok_or_else(|| {
            reference
                .error(format_args!("no varID `{var_id}`{}", did_you_mean(var_id, self.0.keys())))
        })
    }

    fn find(&self, var_id: &str, reference: Element) -> Result<VariableId> {
        Ok(self.entry(var_id, reference)?.0)
    }
}

/// Adds a file's variables to the graph. Inputs have their initial values until they are wired.
pub fn read<'a>(text: &'a Text, assembly: &mut Assembly<'a>) -> Result<Module<'a>> {
    let document = text.xml()?;
    Ok(read_root(text, Element { text, node: document.root_element() }, assembly)?.0)
}

fn read_root<'a, 'd>(
    text: &'a Text,
    root: Element<'d>,
    assembly: &mut Assembly<'a>,
) -> Result<(Module<'a>, Ids<'d>)> {
    if root.name() != "DAVEfunc" {
        return Err(root.error(format_args!(
            "this is not DAVE-ML: its root is <{}>, not <DAVEfunc>",
            root.name()
        )));
    }
    root.only(IN_ROOT)?;
    let (mut variables, mut ids) = (Vec::new(), Ids(HashMap::new()));
    for element in root.all("variableDef") {
        let variable = declare(text, element, assembly)?;
        if ids.0.insert(element.required("varID")?, (variable.id, variables.len())).is_some() {
            return Err(element.error(format_args!("varID `{}` is defined twice", variable.var_id)));
        }
        variables.push(variable);
    }

    let library = Library::new(root)?;
    let calculations = root.all("variableDef").filter_map(|element| {
        let calculation = element.find("calculation").filter(|c| c.children().next().is_some())?;
        Some(mathml::expression(calculation, &ids).map(|value| (element, value)))
    });
    let functions = root.all("function").map(|function| library.function(function, &ids));
    let mut read = HashSet::new();
    for definition in calculations.chain(functions) {
        let (output, value) = definition?;
        let variable = &mut variables[ids.entry(output.required("varID")?, output)?.1];
        if std::mem::replace(&mut variable.origin, Origin::Computed) == Origin::Computed {
            return Err(
                output.error(format_args!("`{}` is already given a value", variable.var_id))
            );
        }
        read.extend(value.variables());
        assembly.graph.define(variable.id, value);
    }
    for variable in &mut variables {
        variable.is_output |= variable.origin == Origin::Computed && !read.contains(&variable.id);
    }
    Ok((Module { variables }, ids))
}

fn declare<'a>(
    text: &'a Text,
    element: Element,
    assembly: &mut Assembly<'a>,
) -> Result<Variable<'a>> {
    element.only(IN_VARIABLE)?;
    let (var_id, place) = (element.required("varID")?, Place { text, offset: element.offset() });
    let limits = [
        element.number_attribute("minValue")?.unwrap_or(f64::NEG_INFINITY),
        element.number_attribute("maxValue")?.unwrap_or(f64::INFINITY),
    ];
    if limits[0] > limits[1] {
        return Err(element.error("`maxValue` is below `minValue`"));
    }
    let id = assembly.declare(var_id, place, limits);
    let initial = element.number_attribute("initialValue").map(|number| number.map(Expr::from));
    let initial = initial.or_else(|error| in_pi(element).map(Some).ok_or(error))?;
    let is_input =
        ["isInput", "isControl", "isDisturbance"].iter().any(|flag| element.find(flag).is_some());
    let origin = if is_input || initial.is_none() { Origin::Input } else { Origin::Constant };
    let initial = initial.unwrap_or(0.0.into());
    assembly.graph.define(id, initial.clone());
    let description = element.find("description").map(Element::content).unwrap_or_default();
    let sentence = description.split_whitespace().take(HELP_WORDS).collect::<Vec<_>>().join(" ");
    Ok(Variable {
        id,
        var_id: var_id.to_owned(),
        name: element
            .attribute("name")
            .filter(|name| !name.is_empty())
            .unwrap_or(var_id)
            .to_owned(),
        units: element.attribute("units").unwrap_or_default().to_owned(),
        help: sentence.split(". ").next().unwrap_or_default().to_owned(),
        place,
        origin,
        initial,
        limits,
        is_output: element.find("isOutput").is_some(),
    })
}

/// One of NASA's files gives an initial value as `(2/5)π`.
fn in_pi(element: Element) -> Option<Expr> {
    let factor = element.attribute("initialValue")?.strip_suffix('π')?;
    let factor = formula::parse(factor, &|name| Err(name.to_owned())).ok();
    factor.map(|Value { expr, .. }| expr * std::f64::consts::PI)
}
