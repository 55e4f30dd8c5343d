//! `[wing]`, `[coefficients]`, `[forces]` and `[systems]`.

use hardpoint_files::quantity::{Angle, Force, Torque};
use hardpoint_files::{Dimension, Result, Spanned, Unit};
use serde::Deserialize;

use super::fields::Formula;
use super::scope::{Declared, Position, Reader};
use super::value::literal;
use crate::graph::Expr;
use crate::model::{Aerodynamics, Output};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WingKeys {
    area: Formula,
    span: Formula,
    chord: Formula,
    at: Option<Position>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CoefficientKeys {
    lift: Option<Formula>,
    drag: Option<Formula>,
    x: Option<Formula>,
    #[serde(alias = "y")]
    side: Option<Formula>,
    z: Option<Formula>,
    roll: Option<Formula>,
    pitch: Option<Formula>,
    yaw: Option<Formula>,
    valid_within: Option<Spanned<Angle>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ForceKeys {
    at: Option<Position>,
    force: Option<[Formula; 3]>,
    moment: Option<[Formula; 3]>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SystemKeys {
    gear: Option<Formula>,
    flaps: Option<Formula>,
    steering: Option<Formula>,
    brake_left: Option<Formula>,
    brake_right: Option<Formula>,
    stall_warning: Option<Formula>,
}

/// Variables that a section's keys define, such as `wing.area`.
pub type Pending<'k> = Vec<(Declared, &'k Formula)>;

impl Reader<'_, '_> {
    fn declare_key<'k>(
        &mut self,
        name: &str,
        unit: &str,
        field: &'k Formula,
        pending: &mut Pending<'k>,
    ) -> Result<Expr> {
        let declared = self.declare_in(name, self.place(field), unit, "")?;
        pending.push((declared, field));
        Ok(declared.id.into())
    }

    /// With the datum as its place, for now.
    pub fn declare_aerodynamics<'k>(
        &mut self,
        wing: &'k WingKeys,
        keys: Option<&'k CoefficientKeys>,
        pending: &mut Pending<'k>,
    ) -> Result<Aerodynamics> {
        let sizes =
            [("area", "m2", &wing.area), ("span", "m", &wing.span), ("chord", "m", &wing.chord)];
        let [area, span, chord] = sizes.map(|(key, si_unit, field)| {
            let written = literal(&field.get_ref().0).map(|quantity| quantity.unit);
            let dimension = Unit::parse(si_unit).map(|unit| unit.dimension);
            let fits = |unit: &String| Unit::parse(unit).map(|u| u.dimension) == dimension;
            let size = self.declare_key(
                &format!("wing.{key}"),
                &written.filter(fits).unwrap_or(si_unit.into()),
                field,
                pending,
            )?;
            self.assembly.require_positive(&size, self.place(field), &format!("the wing's {key}"));
            Ok(size)
        });
        let (area, span, chord) = (area?, span?, chord?);
        self.scope.add_wing(span.clone(), chord.clone());
        let mut coefficient =
            |key: &str, field: fn(&CoefficientKeys) -> &Option<Formula>| match keys
                .and_then(|keys| field(keys).as_ref())
            {
                Some(field) => self.declare_key(&format!("coefficients.{key}"), "", field, pending),
                None => Ok(0.0.into()),
            };
        let (lift, drag) = (coefficient("lift", |k| &k.lift)?, coefficient("drag", |k| &k.drag)?);
        let force = [
            coefficient("x", |k| &k.x)?,
            coefficient("side", |k| &k.side)?,
            coefficient("z", |k| &k.z)?,
        ];
        let moment = [
            coefficient("roll", |k| &k.roll)?,
            coefficient("pitch", |k| &k.pitch)?,
            coefficient("yaw", |k| &k.yaw)?,
        ];
        let valid_within_rad = match keys.and_then(|keys| keys.valid_within.as_ref()) {
            Some(angle) if !(1.0..=89.0).contains(&angle.get_ref().0.to_degrees()) => {
                return Err(self.error(angle, "this must be from 1 to 89 deg"));
            }
            angle => angle.map(|angle| angle.get_ref().0),
        };
        let at = self.position(&None)?;
        Ok(Aerodynamics { area, span, chord, at, lift, drag, force, moment, valid_within_rad })
    }

    pub fn aerodynamics(&mut self, wing: &WingKeys, declared: Aerodynamics) -> Result<()> {
        let at = self.position(&wing.at)?;
        self.assembly.add_aerodynamics(Aerodynamics { at, ..declared });
        Ok(())
    }

    pub fn force(&mut self, keys: &ForceKeys) -> Result<()> {
        if let Some(force) = &keys.force {
            self.assembly.push(self.vector(force, Force::DIMENSION)?, &self.position(&keys.at)?);
        }
        if let Some(moment) = &keys.moment {
            self.assembly.twist(self.vector(moment, Torque::DIMENSION)?);
        }
        Ok(())
    }

    pub fn systems(&mut self, keys: &SystemKeys) -> Result<()> {
        // A lag never quite arrives, and the gear carries weight only when it has.
        const LOCKS_AT: f64 = 0.999;
        for (output, field, scale, least) in [
            (Output::GearExtension, &keys.gear, 1.0 / LOCKS_AT, 0.0),
            (Output::FlapExtension, &keys.flaps, 1.0, 0.0),
            (Output::Steering, &keys.steering, 1.0, -1.0),
            (Output::BrakeLeft, &keys.brake_left, 1.0, 0.0),
            (Output::BrakeRight, &keys.brake_right, 1.0, 0.0),
            (Output::StallWarning, &keys.stall_warning, 1.0, 0.0),
        ] {
            if let Some(field) = field {
                let value = self.formula(field, Dimension::NONE)? * scale;
                self.assembly.outputs.insert(output, value.clamp(least, 1.0));
            }
        }
        Ok(())
    }
}
