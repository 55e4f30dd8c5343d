//! The `aircraft.toml` of a handbook aircraft.

use hardpoint_files::quantity::{AngularSpeed, Area, Force, Length, Mass, Power, Ratio, Speed};
use hardpoint_files::{Result, Spanned, Text};
use hardpoint_flight::earth::STANDARD_GRAVITY_MPS2;
use hardpoint_plugin_api::prelude as api;
use serde::Deserialize;

use crate::layout::Layout;

/// A place in the file, and what is wrong there.
pub type Fault = (usize, &'static str);

/// A number in SI units that must be above zero, and its place in the file.
#[derive(Deserialize)]
#[serde(transparent, bound = "Positive<Q>: Deserialize<'de>")]
pub struct Figure<Q>(Spanned<Positive<Q>>);

impl<Q> Figure<Q> {
    pub fn si(&self) -> f64 {
        self.0.get_ref().0
    }

    pub fn place(&self) -> usize {
        self.0.span().start
    }
}

struct Positive<Q>(f64, std::marker::PhantomData<Q>);

macro_rules! positive {
    ($($quantity:ty),+) => {$(
        impl<'de> Deserialize<'de> for Positive<$quantity> {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                match <$quantity>::deserialize(from)?.0 {
                    si if si <= 0.0 => Err(serde::de::Error::custom("this must be above zero")),
                    si if (1e-6..1e9).contains(&si) => Ok(Positive(si, std::marker::PhantomData)),
                    _ => Err(serde::de::Error::custom("no aircraft has a figure of this size")),
                }
            }
        }
    )+};
}
positive!(AngularSpeed, Area, Force, Length, Mass, Power, Ratio, Speed);

/// The figure if it is given, or else a default.
pub fn or<Q>(figure: &Option<Figure<Q>>, default: f64) -> f64 {
    figure.as_ref().map_or(default, Figure::si)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figures {
    #[serde(rename = "model")]
    _model: String,
    title: Option<String>,
    pub layout: Option<Layout>,
    /// A glTF file, drawn in place of the layout's shape.
    gltf: Option<String>,
    pub weights: Weights,
    pub wing: Wing,
    pub speeds: Speeds,
    pub piston: Option<Piston>,
    pub jet: Option<Jet>,
    pub climb: Option<Climb>,
    pub glide: Option<Glide>,
    #[serde(default)]
    pub equipment: Equipment,
    #[serde(default)]
    pub handling: Handling,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weights {
    pub empty: Figure<Mass>,
    pub fuel: Option<Figure<Mass>>,
    /// Every other figure holds at this mass.
    pub maximum: Figure<Mass>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wing {
    pub area: Figure<Area>,
    pub span: Figure<Length>,
}

/// Calibrated airspeeds.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Speeds {
    pub stall: Figure<Speed>,
    pub stall_with_flaps: Option<Figure<Speed>>,
    pub cruise: Figure<Speed>,
    pub never_exceed: Option<Figure<Speed>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piston {
    pub power: Figure<Power>,
    pub rpm: Figure<AngularSpeed>,
    pub diameter: Figure<Length>,
    pub design_speed: Option<Figure<Speed>>,
    pub efficiency: Option<Figure<Ratio>>,
    #[serde(default)]
    pub governed: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Jet {
    pub thrust: Figure<Force>,
    pub afterburner: Option<Figure<Force>>,
    pub ceiling: Option<Figure<Length>>,
}

/// At sea level, on a standard day.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Climb {
    pub rate: Figure<Speed>,
    pub speed: Figure<Speed>,
    /// The share of full power that holds the cruise speed.
    pub cruise_power: Figure<Ratio>,
}

/// The best glide, at idle.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Glide {
    pub ratio: Figure<Ratio>,
    pub speed: Figure<Speed>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Equipment {
    pub retractable_gear: bool,
    pub speed_brake: bool,
    pub spoilers: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Handling {
    pub roll_rate: Option<Figure<AngularSpeed>>,
    pub load_limit: Option<Figure<Ratio>>,
    pub fly_by_wire: bool,
    rolling_friction: Option<Figure<Ratio>>,
    braking_friction: Option<Figure<Ratio>>,
}

impl Figures {
    pub fn read(text: &Text) -> Result<Self> {
        let figures: Figures = text.toml()?;
        figures.check().map_err(|(offset, cause)| text.error_at(offset, cause))?;
        Ok(figures)
    }

    pub fn aspect_ratio(&self) -> f64 {
        self.wing.span.si().powi(2) / self.wing.area.si()
    }

    pub fn weight_n(&self) -> f64 {
        self.weights.maximum.si() * STANDARD_GRAVITY_MPS2
    }

    /// The lift coefficient that carries the maximum weight at a calibrated airspeed.
    pub fn level_lift(&self, speed_mps: f64) -> f64 {
        self.weight_n()
            / (crate::power::sea_level(speed_mps).dynamic_pressure_pa * self.wing.area.si())
    }

    pub fn load_limit_g(&self) -> f64 {
        or(&self.handling.load_limit, 3.8)
    }

    /// Fills in all of the description that does not depend on the engine.
    pub fn describe(&self, id: &str, description: &mut api::Description) {
        let Figures { weights, speeds, equipment, handling, .. } = self;
        description.title = self.title.as_deref().unwrap_or(id).into();
        let layout = self.layout.unwrap_or(match (&self.piston, &self.jet) {
            (Some(_), _) => Layout::HighWing,
            (_, Some(_)) => Layout::Jet,
            _ => Layout::Sailplane,
        });
        let gyration_m2 = layout.draw(self, description);
        if let Some(file) = &self.gltf {
            description.shape = api::Shape { model: Some(file.clone()), parts: Vec::new() };
        }
        for wheel in &mut description.contacts {
            wheel.rolling_friction = or(&handling.rolling_friction, wheel.rolling_friction);
            wheel.braking_friction = or(&handling.braking_friction, wheel.braking_friction);
        }

        let tank =
            |capacity_kg, start_kg| api::Tank { capacity_kg, start_kg, ..Default::default() };
        let (fuel_kg, useful_kg) =
            (or(&weights.fuel, 0.0), weights.maximum.si() - weights.empty.si());
        description.mass = api::Mass::new(weights.empty.si(), gyration_m2 * weights.maximum.si());
        description.fuel = tank(fuel_kg, fuel_kg);
        description.payload = tank(useful_kg.max(0.0), (useful_kg - fuel_kg).max(0.0));
        if !handling.fly_by_wire {
            // The tanks lie a little aft, so the balance moves forward from the datum as they
            // empty. An aircraft that flies by wire pumps its fuel to keep the balance.
            description.fuel.at_m.x = -0.1 * self.wing.area.si() / self.wing.span.si();
            description.mass.centre_m.x = -description.fuel.at_m.x * fuel_kg / weights.empty.si();
        }
        description.speeds = api::Speeds {
            stall_mps: speeds.stall.si(),
            cruise_mps: speeds.cruise.si(),
            never_exceed_mps: or(&speeds.never_exceed, 1.5 * speeds.cruise.si()),
        };
        description.equipment.flaps = speeds.stall_with_flaps.is_some();
        description.equipment.speed_brake = equipment.speed_brake || equipment.spoilers;
        description.limits.max_pitch_deg = 18.0;
        description.limits.min_pitch_deg = -8.0;
        // Airframes are built to take half as much again as their limit, or a fighter 1 g more.
        let limit_g = self.load_limit_g();
        description.limits.load_g = Some((1.5 * limit_g).min(limit_g.max(9.0) + 1.0));
    }
}
