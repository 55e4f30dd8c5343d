//! The standard names of what the simulator and the pilot give a model.

use std::f64::consts::{FRAC_PI_2, TAU};

use hardpoint_files::Unit;
use hardpoint_files::quantity::Angle;

use super::Variable;
use crate::graph::Expr;
use crate::model::sensed::Sensed::*;
use crate::model::sensed::{
    bank_rad, climb_rate_mps, equivalent_airspeed_mps, heading_rad, height_m, latitude_rad,
    longitude_rad, pitch_rad,
};
use crate::tables::value::unit_for;

/// How many of the unit `to` make one of `from`.
pub fn conversion(from: &str, to: &str) -> Result<f64, String> {
    if from == to {
        return Ok(1.0);
    }
    let one_way = |from, to| {
        let from = Unit::parse(from)?;
        Ok(from.si / unit_for(to, from.dimension)?.si)
    };
    // `lb` is a force if the other unit is.
    one_way(from, to).or_else(|cause| one_way(to, from).map(f64::recip).map_err(|_: String| cause))
}

impl Variable<'_> {
    /// Its name as wiring compares it: in lower case, less a suffix that gives its unit.
    pub fn key(&self) -> String {
        let suffixes = [&self.units[..], "d", "deg"];
        let name = suffixes.iter().find_map(|unit| self.name.strip_suffix(unit)?.strip_suffix('_'));
        name.unwrap_or(&self.name).to_lowercase()
    }

    /// One of its unit, in `si_unit`.
    pub fn size_in(&self, si_unit: &str) -> hardpoint_files::Result<f64> {
        let size = match (&self.units[..], si_unit) {
            // NASA's orbital and two-stage files have these slips.
            ("kgm", "kg m2") | ("N", "N m") => Ok(1.0),
            ("" | "nd" | "ND", "rad") => Err("an angle needs `deg` or `rad`".into()),
            (units, _) => conversion(si_unit, units).map(f64::recip),
        };
        size.map_err(|cause| {
            self.place.error(format_args!("the units of `{}`: {cause}", self.name))
        })
    }

    /// A surface that the stick moves through its limits, or through `usual_deg` each way.
    fn surface(
        &self,
        stick: Expr,
        usual_deg: f64,
    ) -> hardpoint_files::Result<(Expr, &'static str)> {
        let (size, usual) = (self.size_in("rad")?, usual_deg.to_radians());
        let [low, high] =
            self.limits.map(|limit| if limit.is_finite() { limit.abs() * size } else { usual });
        Ok((stick.clone().less(0.0).choose(low, high) * stick, "rad"))
    }

    /// What the simulator gives an input of this name, and the SI unit of that.
    pub fn standard_input(&self) -> hardpoint_files::Result<Option<(Expr, &'static str)>> {
        let is_angle = Unit::parse_as(&self.units, Angle::DIMENSION).is_ok();
        let (pitch, roll) = (Pitch.get(), Roll.get());
        // A lifting body's flaps each move one way only, and share pitch, roll and braking.
        let body_flap = |share: Expr| (share + SpeedBrake).clamp(0.0, 1.0) * 30f64.to_radians();
        Ok(Some(match &self.key()[..] {
            "trueairspeed" => (Airspeed.get(), "m/s"),
            "equivalentairspeed" => (equivalent_airspeed_mps(), "m/s"),
            "mach" | "machnumber" => (Mach.get(), ""),
            "dynamicpressure" => (DynamicPressure.get(), "Pa"),
            "ambientpressure" => (Pressure.get(), "Pa"),
            "ambienttemperature" => (Temperature.get(), "K"),
            "airdensity" => (Density.get(), "kg/m3"),
            "angleofattack" => (Alpha.get(), "rad"),
            "angleofsideslip" => (Beta.get(), "rad"),
            "bodyangularrate_roll" | "rollbodyrate" => (P.get(), "rad/s"),
            "bodyangularrate_pitch" | "pitchbodyrate" => (Q.get(), "rad/s"),
            "bodyangularrate_yaw" | "yawbodyrate" => (R.get(), "rad/s"),
            "eulerangle_roll" => (bank_rad(), "rad"),
            "eulerangle_pitch" => (pitch_rad(), "rad"),
            "eulerangle_yaw" => (heading_rad() + heading_rad().less(0.0).choose(TAU, 0.0), "rad"),
            "altitudemsl" | "geometricaltitude" => (Altitude.get(), "m"),
            "altituderatewrtmsl" => (climb_rate_mps(), "m/s"),
            "altitudeagl" | "heightofcgwrtrwy" | "heightofcmwrtterrain" => (height_m(), "m"),
            "gelatitude" | "latitude" => (latitude_rad(), "rad"),
            "gelongitude" | "longitude" => (longitude_rad(), "rad"),
            "simtime" => (Time.get(), "s"),

            "pilotcontrol_long" => (pitch, ""),
            "pilotcontrol_lat" => (roll, ""),
            "pilotcontrol_yaw" => (Yaw.get(), ""),
            "pilotcontrol_throttle" | "throttle" => (Throttle.get(), ""),
            "powerleverangle" if !is_angle => (Throttle.get(), ""),
            "elevatordeflection" => self.surface(-pitch, 25.0)?,
            "ailerondeflection" => self.surface(-roll, 21.5)?,
            "rudderdeflection" => self.surface(-Yaw.get(), 30.0)?,
            "leftwingflapdeflection" => self.surface((roll - pitch).clamp(-1.0, 1.0), 30.0)?,
            "rightwingflapdeflection" => self.surface((-roll - pitch).clamp(-1.0, 1.0), 30.0)?,
            "upperleftbodyflapdeflection" => (-body_flap(pitch - roll), "rad"),
            "upperrightbodyflapdeflection" => (-body_flap(pitch + roll), "rad"),
            "lowerleftbodyflapdeflection" => (body_flap(roll - pitch), "rad"),
            "lowerrightbodyflapdeflection" => (body_flap(-roll - pitch), "rad"),
            "flapdeflection" | "trailingedgeflapdeflection" => self.surface(Flaps.get(), 30.0)?,
            "speedbrakedeflection" => self.surface(SpeedBrake.get(), 60.0)?,
            "landinggearextension" if is_angle => (Gear.get() * FRAC_PI_2, "rad"),
            "landinggearextension" => (Gear.get(), ""),
            _ => return Ok(None),
        }))
    }
}
