//! Connects files to each other, to the pilot and to the simulator, by their variables' names.

use std::collections::HashMap;

use hardpoint_files::{Dimension, Error, Result};
use hardpoint_plugin_api::prelude::EngineKind;

use super::signals::conversion;
use super::{Module, Origin, Variable};
use crate::graph::{Expr, VariableId, Vector};
use crate::model::sensed::Sensed;
use crate::model::{Aerodynamics, Assembly, Output};

const XYZ: [&str; 3] = ["x", "y", "z"];
const TURNS: [&str; 3] = ["roll", "pitch", "yaw"];

pub struct Wiring<'a> {
    /// Each with the number of its file. Outputs come first and inputs last.
    variables: Vec<(usize, Variable<'a>)>,
    files: usize,
    /// Places in `variables`, by [`Variable::key`].
    keyed: HashMap<String, Vec<usize>>,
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

    fn named(&self, key: &str) -> impl Iterator<Item = &(usize, Variable<'a>)> {
        self.keyed.get(key).into_iter().flatten().map(|&index| &self.variables[index])
    }

    /// `given` is what an `aircraft.toml` defines by a name, in SI units; that comes before all else.
    pub fn connect(
        &self,
        assembly: &mut Assembly<'a>,
        given: impl Fn(&str) -> Option<(Expr, Dimension)>,
    ) -> Result<()> {
        for (file, variable) in &self.variables {
            let mut is_wired = false;
            if variable.origin == Origin::Input {
                let value = match given(&variable.name) {
                    Some((value, dimension)) => {
                        is_wired = true;
                        Some(value / variable.size_in(&dimension.to_string())?)
                    }
                    None => self.feed(*file, variable, &mut is_wired)?,
                };
                value.into_iter().for_each(|value| assembly.graph.define(variable.id, value));
            }
            expose(variable, is_wired, assembly);
        }
        self.mass(assembly)?;
        let mut whole_wing = None;
        (0..self.files).try_for_each(|file| self.loads(file, &mut whole_wing, assembly))
    }

    /// From another file's output, or else the simulator, or else any variable of another file.
    fn feed(&self, file: usize, input: &Variable, is_wired: &mut bool) -> Result<Option<Expr>> {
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
            return Ok(Some(value * (1.0 / input.size_in(unit)?)));
        }
        let Some(source) = source.or(others().next()) else { return Ok(self.trimmed(input)) };
        *is_wired = true;
        let scale = conversion(&source.units, &input.units).map_err(|cause| {
            let file = source.place.text.name().display();
            input.place.error(format_args!(
                "`{}` comes from {file} in `{}`: {cause}",
                input.name, source.units
            ))
        })?;
        Ok(Some(Expr::from(source.id) * scale))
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

    /// The first of these names that one file, or any, gives; and its value in `si_unit`.
    fn output(
        &self,
        file: Option<usize>,
        keys: &[&str],
        si_unit: &str,
    ) -> Result<Option<(Expr, &Variable<'a>)>> {
        let all = keys.iter().flat_map(|key| self.named(key));
        let mut given = all.filter(|(f, variable)| match file {
            // A file that only reads a force does not apply it again.
            Some(file) => *f == file && (variable.origin != Origin::Input || variable.is_output),
            None => {
                variable.origin != Origin::Input || !matches!(variable.initial, Expr::Number(0.0))
            }
        });
        given
            .next()
            .map(|(_, variable)| {
                Ok((Expr::from(variable.id) * variable.size_in(si_unit)?, variable))
            })
            .transpose()
    }

    /// Whatever an `aircraft.toml` gives comes first.
    fn mass(&self, assembly: &mut Assembly<'a>) -> Result<()> {
        let mut wanted = vec![(Output::Mass, "totalmass".to_owned(), "kg")];
        for (axis, plane) in ["xy", "yz", "zx"].into_iter().enumerate() {
            wanted.extend([
                (Output::Moment(axis), format!("bodymomentofinertia_{}", TURNS[axis]), "kg m2"),
                (Output::Product(axis), format!("bodyproductofinertia_{plane}"), "kg m2"),
                (Output::Centre(axis), format!("bodypositionofcmwrtmrc_{}", XYZ[axis]), "m"),
            ]);
        }
        wanted.push((Output::Product(2), "bodyproductofinertia_xz".into(), "kg m2"));
        for (output, key, unit) in wanted {
            if !assembly.outputs.contains_key(&output)
                && let Some((value, variable)) = self.output(None, &[&key], unit)?
            {
                let is_rival = |other: &&Variable| {
                    matches!(output, Output::Mass | Output::Moment(_))
                        && other.origin != Origin::Input
                        && other.is_output == variable.is_output
                        && other.place.text.name() != variable.place.text.name()
                };
                if let Some(rival) = self.named(&key).map(|(_, other)| other).find(is_rival) {
                    return Err(given_twice(variable, rival, &format!("`{}`", rival.name)));
                }
                assembly.weigh(output, value, variable.place);
            }
        }
        Ok(())
    }

    /// `whole_wing` is the area of the file that has both coefficients and an area of its own. Other
    /// files may add to its coefficients, but a second such file would be a second airframe.
    fn loads<'s>(
        &'s self,
        file: usize,
        whole_wing: &mut Option<&'s Variable<'a>>,
        assembly: &mut Assembly<'a>,
    ) -> Result<()> {
        // The first variable found since the last look.
        let found = std::cell::Cell::new(None);
        let one = |keys: &[&str], unit| {
            let output = self.output(Some(file), keys, unit)?;
            found.set(found.get().or(output.as_ref().map(|output| output.1)));
            Ok(output.map_or(0.0.into(), |output| output.0))
        };
        let three = |stems: &[&str], ends: [&str; 3], others: [&str; 3], unit| -> Result<Vector> {
            let [x, y, z] = [0, 1, 2].map(|axis| {
                let keys: Vec<String> =
                    stems.iter().map(|stem| format!("{stem}_{}", ends[axis])).collect();
                one(
                    &keys.iter().map(String::as_str).chain([others[axis]]).collect::<Vec<_>>(),
                    unit,
                )
            });
            Ok([x?, y?, z?])
        };
        let datum = [0.0; 3].map(Expr::from);

        assembly.push(three(&["thrustbodyforce", "bodythrustforce"], XYZ, [""; 3], "N")?, &datum);
        assembly.twist(three(&["thrustbodymoment", "bodythrustmoment"], TURNS, [""; 3], "N m")?);
        if found.take().is_some() && assembly.description.equipment.engine == EngineKind::None {
            assembly.description.equipment.engine = EngineKind::Jet;
            assembly.outputs.insert(Output::EnginePower, Sensed::Throttle.get());
        }

        // A file that gives both pairs gives the same force twice.
        let [x, y, z] =
            three(&["aerobodyforcecoefficient"], XYZ, ["", "sideforcecoefficient", ""], "")?;
        let (mut lift, mut drag) = (0.0.into(), 0.0.into());
        if matches!(x, Expr::Number(_)) {
            drag = one(&["totalcoefficientofdrag", "dragcoefficient"], "")?;
        }
        if matches!(z, Expr::Number(_)) {
            lift = one(&["totalcoefficientoflift", "liftcoefficient"], "")?;
        }
        let rocket =
            ["rollingmomentcoefficient", "pitchingmomentcoefficient", "yawingmomentcoefficient"];
        let moment = three(&["aerobodymomentcoefficient"], TURNS, rocket, "")?;
        let Some(coefficient) = found.take() else {
            assembly.push(three(&["aerobodyforce"], XYZ, [""; 3], "N")?, &datum);
            assembly.twist(three(&["aerobodymoment"], TURNS, [""; 3], "N m")?);
            return Ok(());
        };
        let areas = ["referencewingarea", "referencearea"];
        if let Some((_, own)) = self.output(Some(file), &areas, "m2")?
            && let Some(first) = whole_wing.replace(own)
        {
            return Err(given_twice(first, own, "a reference area and coefficients"));
        }
        let mut reference = |keys: &[&str], unit| -> Result<Option<Expr>> {
            let own = self.output(Some(file), keys, unit)?;
            let Some((size, variable)) = own.or(self.output(None, keys, unit)?) else {
                return Ok(None);
            };
            assembly.require_positive(&size, variable.place, &format!("`{}`", variable.name));
            Ok(Some(size))
        };
        let missing = |name| {
            coefficient
                .place
                .error(format_args!("coefficients need a `{name}`, and no file gives one"))
        };
        let area = reference(&areas, "m2")?.ok_or_else(|| missing("referenceWingArea"))?;
        // With neither length, as for a sphere, moments are on the side of a square of that area.
        let span = reference(&["referencewingspan", "lateralreferencelength"], "m")?;
        let chord = reference(&["referencewingchord", "longitudinalreferencelength"], "m")?;
        let either = span.clone().or(chord.clone()).unwrap_or(area.clone().sqrt());
        let (span, chord) = (span.unwrap_or(either.clone()), chord.unwrap_or(either));
        let force = [x, y, z];
        assembly.add_aerodynamics(Aerodynamics {
            area,
            span,
            chord,
            at: datum,
            lift,
            drag,
            force,
            moment,
            valid_within_rad: None,
        });
        Ok(())
    }
}

fn given_twice(first: &Variable, second: &Variable, what: &str) -> Error {
    let first = first.place.text.name().display();
    second.place.error(format_args!("{first} gives {what} too; keep one of the two files"))
}

/// Variables of one name share a readout if they are the same signal; others add their `varID`.
fn expose(variable: &Variable, is_wired: bool, assembly: &mut Assembly) {
    let Variable { id, name, var_id, units, help, origin, .. } = variable;
    let Some((unit, targets)) = assembly.exposed(name) else {
        return assembly.expose(name, units, help, *id, 1.0);
    };
    match conversion(unit, units) {
        _ if is_wired => {}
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
