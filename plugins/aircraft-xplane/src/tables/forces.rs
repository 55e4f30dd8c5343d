//! `[wing]`, `[coefficients]`, `[forces]` and `[systems]`.

use hardpoint_files::quantity::{Angle, Area, Force, Length, Torque};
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

    /// One of the wing's, which is shown in the unit that it is written in.
    fn declare_size<'k>(
        &mut self,
        key: &str,
        dimension: Dimension,
        field: &'k Formula,
        pending: &mut Pending<'k>,
    ) -> Result<Expr> {
        let fits = |unit: &String| Unit::parse(unit).is_ok_and(|unit| unit.dimension == dimension);
        let written = literal(&field.get_ref().0).map(|quantity| quantity.unit).filter(fits);
        let unit = written.unwrap_or_else(|| dimension.to_string());
        let size = self.declare_key(&format!("wing.{key}"), &unit, field, pending)?;
        self.assembly.require_positive(&size, self.place(field), &format!("the wing's {key}"));
        Ok(size)
    }

    /// With the datum as its place, for now.
    pub fn declare_aerodynamics<'k>(
        &mut self,
        wing: &'k WingKeys,
        keys: Option<&'k CoefficientKeys>,
        pending: &mut Pending<'k>,
    ) -> Result<Aerodynamics> {
        let area_m2 = self.declare_size("area", Area::DIMENSION, &wing.area, pending)?;
        let span_m = self.declare_size("span", Length::DIMENSION, &wing.span, pending)?;
        let chord_m = self.declare_size("chord", Length::DIMENSION, &wing.chord, pending)?;
        self.scope.add_wing(span_m.clone(), chord_m.clone());
        let mut coefficient = |key: &str, field: fn(&CoefficientKeys) -> &Option<Formula>| {
            let Some(field) = keys.and_then(|keys| field(keys).as_ref()) else {
                return Ok(0.0.into());
            };
            self.declare_key(&format!("coefficients.{key}"), "", field, pending)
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
        let at_m = self.position(&None)?;
        Ok(Aerodynamics {
            area_m2,
            span_m,
            chord_m,
            at_m,
            lift,
            drag,
            force,
            moment,
            valid_within_rad,
        })
    }

    pub fn aerodynamics(&mut self, wing: &WingKeys, declared: Aerodynamics) -> Result<()> {
        let at_m = self.position(&wing.at)?;
        self.assembly.add_aerodynamics(Aerodynamics { at_m, ..declared });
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
