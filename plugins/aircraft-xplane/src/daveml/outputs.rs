//! The standard names of what a model gives the simulator: its mass, forces and coefficients.

use hardpoint_files::Result;
use hardpoint_plugin_api::prelude::EngineKind;

use super::wiring::given_twice;
use super::{Origin, Variable, Wiring};
use crate::graph::{Expr, Vector};
use crate::model::sensed::Sensed;
use crate::model::{Aerodynamics, Assembly, Output};

/// The keys that a signal goes by, the most usual first.
type Keys = &'static [&'static str];

const XYZ: [&str; 3] = ["x", "y", "z"];
const TURNS: [&str; 3] = ["roll", "pitch", "yaw"];

const THRUST_FORCE: [Keys; 3] = [
    &["thrustbodyforce_x", "bodythrustforce_x"],
    &["thrustbodyforce_y", "bodythrustforce_y"],
    &["thrustbodyforce_z", "bodythrustforce_z"],
];
const THRUST_MOMENT: [Keys; 3] = [
    &["thrustbodymoment_roll", "bodythrustmoment_roll"],
    &["thrustbodymoment_pitch", "bodythrustmoment_pitch"],
    &["thrustbodymoment_yaw", "bodythrustmoment_yaw"],
];
const AIR_FORCE: [Keys; 3] = [&["aerobodyforce_x"], &["aerobodyforce_y"], &["aerobodyforce_z"]];
const AIR_MOMENT: [Keys; 3] =
    [&["aerobodymoment_roll"], &["aerobodymoment_pitch"], &["aerobodymoment_yaw"]];
const FORCE_COEFFICIENTS: [Keys; 3] = [
    &["aerobodyforcecoefficient_x"],
    &["aerobodyforcecoefficient_y", "sideforcecoefficient"],
    &["aerobodyforcecoefficient_z"],
];
const MOMENT_COEFFICIENTS: [Keys; 3] = [
    &["aerobodymomentcoefficient_roll", "rollingmomentcoefficient"],
    &["aerobodymomentcoefficient_pitch", "pitchingmomentcoefficient"],
    &["aerobodymomentcoefficient_yaw", "yawingmomentcoefficient"],
];
const DRAG: Keys = &["totalcoefficientofdrag", "dragcoefficient"];
const LIFT: Keys = &["totalcoefficientoflift", "liftcoefficient"];
const AREA: Keys = &["referencewingarea", "referencearea"];
const SPAN: Keys = &["referencewingspan", "lateralreferencelength"];
const CHORD: Keys = &["referencewingchord", "longitudinalreferencelength"];

impl Variable<'_> {
    fn value_in(&self, si_unit: &str) -> Result<Expr> {
        Ok(Expr::from(self.id) * self.size_in(si_unit)?)
    }
}

/// Zero if it is not given.
fn value(variable: Option<&Variable>, si_unit: &str) -> Result<Expr> {
    variable.map_or(Ok(0.0.into()), |variable| variable.value_in(si_unit))
}

fn vector([x, y, z]: [Option<&Variable>; 3], si_unit: &str) -> Result<Vector> {
    Ok([value(x, si_unit)?, value(y, si_unit)?, value(z, si_unit)?])
}

fn datum() -> Vector {
    [0.0; 3].map(Expr::from)
}

impl<'a> Wiring<'a> {
    pub(super) fn apply_outputs(&self, assembly: &mut Assembly<'a>) -> Result<()> {
        self.mass(assembly)?;
        let mut whole_wing = None;
        for file in 0..self.files {
            self.thrust(file, assembly)?;
            self.air(file, &mut whole_wing, assembly)?;
        }
        Ok(())
    }

    /// A file that only reads a force does not apply it again.
    fn in_file(&self, file: usize, keys: Keys) -> Option<&Variable<'a>> {
        let own = keys.iter().flat_map(|key| self.named(key)).filter(|it| it.0 == file);
        own.map(|it| &it.1).find(|variable| variable.origin != Origin::Input || variable.is_output)
    }

    /// An input counts too, if it has a value to start with.
    fn in_any_file(&self, keys: &[&str]) -> Option<&Variable<'a>> {
        let mut all = keys.iter().flat_map(|key| self.named(key)).map(|it| &it.1);
        all.find(|it| it.origin != Origin::Input || !matches!(it.initial, Expr::Number(0.0)))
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
                && let Some(variable) = self.in_any_file(&[&key])
            {
                let value = variable.value_in(unit)?;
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

    fn thrust(&self, file: usize, assembly: &mut Assembly<'a>) -> Result<()> {
        let [force, moment] =
            [THRUST_FORCE, THRUST_MOMENT].map(|axes| axes.map(|keys| self.in_file(file, keys)));
        assembly.push(vector(force, "N")?, &datum());
        assembly.twist(vector(moment, "N m")?);
        let is_engine = force.iter().chain(&moment).any(Option::is_some);
        if is_engine && assembly.description.equipment.engine == EngineKind::None {
            assembly.description.equipment.engine = EngineKind::Jet;
            assembly.outputs.insert(Output::EnginePower, Sensed::Throttle.get());
        }
        Ok(())
    }

    /// `whole_wing` is the area of the file that has both coefficients and an area of its own. Other
    /// files may add to its coefficients, but a second such file would be a second airframe.
    fn air<'s>(
        &'s self,
        file: usize,
        whole_wing: &mut Option<&'s Variable<'a>>,
        assembly: &mut Assembly<'a>,
    ) -> Result<()> {
        let own = |keys| self.in_file(file, keys);
        let (force, moment) = (FORCE_COEFFICIENTS.map(own), MOMENT_COEFFICIENTS.map(own));
        // A file that gives both pairs gives the same force twice.
        let drag = own(DRAG).filter(|_| force[0].is_none());
        let lift = own(LIFT).filter(|_| force[2].is_none());
        let Some(first) = force.into_iter().chain([drag, lift]).chain(moment).flatten().next()
        else {
            assembly.push(vector(AIR_FORCE.map(own), "N")?, &datum());
            assembly.twist(vector(AIR_MOMENT.map(own), "N m")?);
            return Ok(());
        };
        if let Some(area) = own(AREA)
            && let Some(earlier) = whole_wing.replace(area)
        {
            return Err(given_twice(earlier, area, "a reference area and coefficients"));
        }
        let area_m2 = self.reference(file, AREA, "m2", assembly)?.ok_or_else(|| {
            first.place.error("coefficients need a `referenceWingArea`, and no file gives one")
        })?;
        let span_m = self.reference(file, SPAN, "m", assembly)?;
        let chord_m = self.reference(file, CHORD, "m", assembly)?;
        // With neither length, as for a sphere, moments are on the side of a square of that area.
        let either_m = span_m.clone().or(chord_m.clone()).unwrap_or(area_m2.clone().sqrt());
        assembly.add_aerodynamics(Aerodynamics {
            area_m2,
            span_m: span_m.unwrap_or(either_m.clone()),
            chord_m: chord_m.unwrap_or(either_m),
            at_m: datum(),
            lift: value(lift, "")?,
            drag: value(drag, "")?,
            force: vector(force, "")?,
            moment: vector(moment, "")?,
            valid_within_rad: None,
        });
        Ok(())
    }

    /// One of the wing's sizes: the file's own, or else another's.
    fn reference(
        &self,
        file: usize,
        keys: Keys,
        si_unit: &str,
        assembly: &mut Assembly<'a>,
    ) -> Result<Option<Expr>> {
        let Some(variable) = self.in_file(file, keys).or(self.in_any_file(keys)) else {
            return Ok(None);
        };
        let size = variable.value_in(si_unit)?;
        assembly.require_positive(&size, variable.place, &format!("`{}`", variable.name));
        Ok(Some(size))
    }
}
