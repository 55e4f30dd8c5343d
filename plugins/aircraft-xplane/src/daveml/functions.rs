//! Breakpoints, tables, and the functions that look them up.

use std::collections::HashMap;
use std::sync::Arc;

use hardpoint_files::{Result, did_you_mean};

use super::{Element, Ids};
use crate::graph::{
    Axis, Breakpoints, Expr, Extrapolation, Function, Grid, Interpolation, NO_LIMITS, Scattered,
};

#[derive(Clone)]
enum Table {
    Gridded(Vec<Arc<Breakpoints>>, Grid),
    Ungridded(Arc<Scattered>),
}

/// What functions can refer to, by id.
#[derive(Default)]
pub struct Library<'d> {
    breakpoints: HashMap<&'d str, Arc<Breakpoints>>,
    /// By whether it is gridded, too: the two kinds have their own ids.
    tables: HashMap<(bool, &'d str), Table>,
    /// Those inside functions, by their offset.
    inline: HashMap<usize, Table>,
}

fn breakpoints(list: Element) -> Result<Arc<Breakpoints>> {
    Breakpoints::new(list.numbers()?).map_err(|cause| list.error(cause))
}

fn gridded(breakpoints: Vec<Arc<Breakpoints>>, values: Element) -> Result<Table> {
    let grid = Grid::new(breakpoints.iter().map(|axis| axis.count()).collect(), values.numbers()?);
    Ok(Table::Gridded(breakpoints, grid.map_err(|cause| values.error(cause))?))
}

fn ungridded(table: Element) -> Result<Table> {
    let mut points: Vec<Vec<f64>> = Vec::new();
    for element in table.all("dataPoint") {
        points.push(element.numbers()?);
        let (first, this) = (points[0].len(), points[points.len() - 1].len());
        if this != first {
            return Err(element
                .error(format_args!("this point has {this} numbers, but the first has {first}")));
        }
    }
    Ok(Table::Ungridded(Arc::new(Scattered::new(&points).map_err(|cause| table.error(cause))?)))
}

impl<'d> Library<'d> {
    pub fn new(root: Element<'d>) -> Result<Self> {
        let mut library = Library::default();
        for definition in root.all("breakpointDef") {
            let id = definition.required("bpID")?;
            if library.breakpoints.insert(id, breakpoints(definition.child("bpVals")?)?).is_some() {
                return Err(definition.error(format_args!("bpID `{id}` is defined twice")));
            }
        }
        let definitions = root.all("function").flat_map(|function| function.all("functionDefn"));
        let inline = definitions.flat_map(Element::children).map(|element| (element, true));
        for (element, is_inline) in root.children().map(|element| (element, false)).chain(inline) {
            let (table, id) = match element.name() {
                "griddedTableDef" | "griddedTable" => {
                    (library.gridded(element)?, element.attribute("gtID"))
                }
                "ungriddedTableDef" | "ungriddedTable" => {
                    (ungridded(element)?, element.attribute("utID"))
                }
                _ => continue,
            };
            if let Some(id) = id.or(element.attribute("name")) {
                let key = (matches!(table, Table::Gridded(..)), id);
                if !is_inline && library.tables.contains_key(&key) {
                    return Err(element.error(format_args!("table `{id}` is defined twice")));
                }
                library.tables.entry(key).or_insert_with(|| table.clone());
            }
            library.inline.insert(element.offset(), table);
        }
        Ok(library)
    }

    fn gridded(&self, table: Element) -> Result<Table> {
        let axis = |reference: Element| {
            let id = reference.required("bpID")?;
            self.breakpoints.get(id).cloned().ok_or_else(|| {
                reference.error(format_args!(
                    "no bpID `{id}`{}",
                    did_you_mean(id, self.breakpoints.keys())
                ))
            })
        };
        let axes = table.child("breakpointRefs")?.all("bpRef").map(axis).collect::<Result<_>>()?;
        gridded(axes, table.child("dataTable")?)
    }

    fn table(&self, definition: Element) -> Result<Table> {
        let element = definition.children().find(|child| child.name().contains("riddedTable"));
        let element = element.ok_or_else(|| definition.error("<functionDefn> needs a table"))?;
        if let Some(table) = self.inline.get(&element.offset()) {
            return Ok(table.clone());
        }
        let is_gridded = element.attribute("utID").is_none();
        let id = element.required(if is_gridded { "gtID" } else { "utID" })?;
        // One of the schema's own examples refers to its table as the other kind.
        let found = [is_gridded, !is_gridded].iter().find_map(|&kind| self.tables.get(&(kind, id)));
        found.cloned().ok_or_else(|| {
            let near = did_you_mean(id, self.tables.keys().map(|key| key.1));
            element.error(format_args!("no table `{id}`{near}"))
        })
    }

    /// The elements that name a function's inputs and its output, and its table.
    fn parts(&self, function: Element<'d>) -> Result<(Vec<Element<'d>>, Element<'d>, Table)> {
        if let Some(values) = function.find("dependentVarPts") {
            let lists: Vec<_> = function.all("independentVarPts").collect();
            let axes = lists.iter().copied().map(breakpoints).collect::<Result<_>>()?;
            return Ok((lists, values, gridded(axes, values)?));
        }
        let output = function.child("dependentVarRef")?;
        let table = self.table(function.child("functionDefn")?)?;
        Ok((function.all("independentVarRef").collect(), output, table))
    }

    /// The element that names the function's output, and its value.
    pub fn function(&self, function: Element<'d>, ids: &Ids) -> Result<(Element<'d>, Expr)> {
        let (arguments, output, table) = self.parts(function)?;
        let dimensions = match &table {
            Table::Gridded(axes, _) => axes.len(),
            Table::Ungridded(points) => points.dimensions(),
        };
        if arguments.len() != dimensions {
            let count = arguments.len();
            return Err(function.error(format_args!(
                "the function has {count} inputs, but its table has {dimensions}"
            )));
        }
        let value = match table {
            Table::Gridded(breakpoints, grid) => {
                let (mut axes, mut inputs) = (Vec::new(), Vec::new());
                for (&argument, breakpoints) in arguments.iter().zip(breakpoints) {
                    let axis = axis(argument, breakpoints)?;
                    inputs.push(input(argument, ids, axis.range())?);
                    axes.push(axis);
                }
                grid.look_up(&axes, &inputs).map_err(|cause| function.error(cause))?
            }
            Table::Ungridded(points) => {
                let inputs = arguments.iter().map(|&argument| input(argument, ids, NO_LIMITS));
                Function::Component(points, 0).of(inputs.collect::<Result<Vec<_>>>()?)
            }
        };
        Ok((output, value))
    }
}

/// A limit outside `range`, where the table no longer changes, costs time and does nothing.
fn input(argument: Element, ids: &Ids, range: [f64; 2]) -> Result<Expr> {
    let min = argument.number_attribute("min")?.filter(|&min| min > range[0]);
    let max = argument.number_attribute("max")?.filter(|&max| max < range[1]);
    let value = Expr::from(ids.find(argument.required("varID")?, argument)?);
    if (min, max) == (None, None) {
        return Ok(value);
    }
    Ok(value.clamp(min.unwrap_or(f64::NEG_INFINITY), max.unwrap_or(f64::INFINITY)))
}

fn axis(argument: Element, breakpoints: Arc<Breakpoints>) -> Result<Axis> {
    let interpolation = choice(
        argument,
        "interpolate",
        &[
            ("linear", Interpolation::Linear),
            ("discrete", Interpolation::Nearest),
            ("floor", Interpolation::Floor),
            ("ceiling", Interpolation::Ceiling),
            ("quadraticSpline", Interpolation::Quadratic),
            ("cubicSpline", Interpolation::Cubic),
        ],
    )?;
    let extrapolation = choice(
        argument,
        "extrapolate",
        &[
            ("neither", Extrapolation::Neither),
            ("min", Extrapolation::Min),
            ("max", Extrapolation::Max),
            ("both", Extrapolation::Both),
        ],
    )?;
    Ok(Axis { breakpoints, interpolation, extrapolation })
}

/// The first is the default.
fn choice<T: Copy>(element: Element, attribute: &str, choices: &[(&str, T)]) -> Result<T> {
    let word = element.attribute(attribute).unwrap_or(choices[0].0);
    let chosen = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(word));
    chosen.map(|choice| choice.1).ok_or_else(|| {
        let near = did_you_mean(word, choices.iter().map(|choice| choice.0));
        element.error(format_args!("`{attribute}` cannot be `{word}`{near}"))
    })
}
