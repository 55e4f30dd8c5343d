//! `[mass]`, `[fuel]`, `[payload]`, `[gear]`, `[limits]`, `[speeds]` and `[trim]`.

use hardpoint_files::quantity::{self, Angle, Inertia, Length, Point, Ratio, Speed};
use hardpoint_files::{Result, Spanned, did_you_mean};
use hardpoint_plugin_api::prelude::{Brake, Contact, ContactKind, Limits, Speeds, Tank, Vec3};
use serde::Deserialize;

use super::fields::Formula;
use super::scope::{Position, Reader};
use crate::model::Output;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MassKeys {
    empty: Formula,
    #[serde(alias = "center")]
    centre: Option<Position>,
    ixx: Formula,
    iyy: Formula,
    izz: Formula,
    ixy: Option<Formula>,
    iyz: Option<Formula>,
    ixz: Option<Formula>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TankKeys {
    capacity: Spanned<quantity::Mass>,
    start: Option<Spanned<quantity::Mass>>,
    at: Option<Position>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GearKeys {
    at: Point,
    #[serde(default)]
    kind: ContactKind,
    #[serde(default)]
    mirror: bool,
    #[serde(default)]
    brakes: bool,
    #[serde(default)]
    retracts: bool,
    deflection: Option<Spanned<Length>>,
    damping: Option<Spanned<Ratio>>,
    steer: Option<Angle>,
    rolling_friction: Option<Spanned<Ratio>>,
    braking_friction: Option<Spanned<Ratio>>,
    side_friction: Option<Spanned<Ratio>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LimitKeys {
    firm_sink: Option<Speed>,
    sink: Option<Speed>,
    side: Option<Speed>,
    scrape: Option<Speed>,
    bank: Option<Angle>,
    min_pitch: Option<Angle>,
    max_pitch: Option<Angle>,
    load_factor: Option<Ratio>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpeedKeys {
    stall: Option<Speed>,
    cruise: Speed,
    never_exceed: Option<Speed>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrimKeys {
    controls: Vec<Spanned<String>>,
}

impl LimitKeys {
    pub fn limits(&self) -> Limits {
        let usual = Limits::default();
        let speed = |field: Option<Speed>, usual| field.map_or(usual, |speed| speed.0);
        let angle = |field: Option<Angle>, usual| field.map_or(usual, |angle| angle.0.to_degrees());
        Limits {
            firm_sink_mps: speed(self.firm_sink, usual.firm_sink_mps),
            sink_mps: speed(self.sink, usual.sink_mps),
            side_mps: speed(self.side, usual.side_mps),
            scrape_mps: speed(self.scrape, usual.scrape_mps),
            bank_deg: angle(self.bank, usual.bank_deg),
            min_pitch_deg: angle(self.min_pitch, usual.min_pitch_deg),
            max_pitch_deg: angle(self.max_pitch, usual.max_pitch_deg),
            load_g: self.load_factor.map(|load| load.0),
        }
    }
}

impl SpeedKeys {
    pub fn speeds(&self) -> Speeds {
        let never_exceed_mps =
            self.never_exceed.map_or(2.0 * self.cruise.0.max(10.0), |speed| speed.0);
        Speeds {
            stall_mps: self.stall.unwrap_or_default().0,
            cruise_mps: self.cruise.0,
            never_exceed_mps,
        }
    }
}

impl Reader<'_, '_> {
    pub fn mass(&mut self, keys: &MassKeys) -> Result<()> {
        let moments = [&keys.ixx, &keys.iyy, &keys.izz].into_iter().enumerate();
        let products = [&keys.ixy, &keys.iyz, &keys.ixz].into_iter().enumerate();
        let moments = moments.map(|(axis, field)| (Output::Moment(axis), field));
        let products =
            products.filter_map(|(axis, field)| Some((Output::Product(axis), field.as_ref()?)));
        for (output, field) in
            [(Output::Mass, &keys.empty)].into_iter().chain(moments).chain(products)
        {
            let dimension =
                if output == Output::Mass { quantity::Mass::DIMENSION } else { Inertia::DIMENSION };
            self.assembly.weigh(output, self.formula(field, dimension)?, self.place(field));
        }
        let centre = self.position(&keys.centre)?;
        self.assembly.outputs.extend((0..).map(Output::Centre).zip(centre));
        Ok(())
    }

    fn tank(&self, keys: &TankKeys, usual_share: f64) -> Result<Tank> {
        let capacity_kg = self.positive(&keys.capacity, |mass| mass.0)?;
        let start_kg = match &keys.start {
            Some(start) if !(0.0..=capacity_kg).contains(&start.get_ref().0) => {
                return Err(self.error(start, "this must be from zero to the capacity"));
            }
            Some(start) => start.get_ref().0,
            None => capacity_kg * usual_share,
        };
        Ok(Tank { capacity_kg, start_kg, at_m: Vec3::ZERO })
    }

    pub fn fuel(&mut self, keys: &TankKeys) -> Result<()> {
        self.assembly.description.fuel = self.tank(keys, 1.0)?;
        let at = self.position(&keys.at)?;
        self.assembly.outputs.extend((0..).map(Output::FuelAt).zip(at));
        Ok(())
    }

    pub fn payload(&mut self, keys: &TankKeys) -> Result<()> {
        use crate::graph::Expr::Number;
        let at_m = match (self.position(&keys.at)?, &keys.at) {
            ([Number(x), Number(y), Number(z)], _) => Vec3::new(x, y, z),
            (_, Some(at)) => return Err(self.error(at, "the payload's place cannot be a formula")),
            (_, None) => Vec3::ZERO,
        };
        self.assembly.description.payload = Tank { at_m, ..self.tank(keys, 0.0)? };
        Ok(())
    }

    pub fn gear(&mut self, name: &str, keys: &GearKeys) -> Result<()> {
        let mut contact = Contact::new(&name.replace(['-', '_'], " "), keys.kind, keys.at.0.into());
        contact.retracts = keys.retracts;
        contact.steer_deg = keys.steer.map_or(contact.steer_deg, |angle| angle.0.to_degrees());
        if let Some(deflection) = &keys.deflection {
            contact.static_deflection_m = self.positive(deflection, |length| length.0)?;
        }
        for (field, figure) in [
            (&keys.damping, &mut contact.damping_ratio),
            (&keys.rolling_friction, &mut contact.rolling_friction),
            (&keys.braking_friction, &mut contact.braking_friction),
            (&keys.side_friction, &mut contact.side_friction),
        ] {
            match field {
                Some(field) if field.get_ref().0 < 0.0 => {
                    return Err(self.error(field, "this cannot be negative"));
                }
                Some(field) => *figure = field.get_ref().0,
                None => {}
            }
        }
        for flip in [1.0, -1.0].into_iter().take(1 + usize::from(keys.mirror)) {
            let mut contact =
                Contact { at_m: contact.at_m * Vec3::new(1.0, flip, 1.0), ..contact.clone() };
            let (side, brake) = match contact.at_m.y {
                0.0 => ("", Brake::Both),
                ..0.0 => ("left ", Brake::Left),
                _ => ("right ", Brake::Right),
            };
            contact.name.insert_str(0, if keys.mirror { side } else { "" });
            contact.brake = if keys.brakes { brake } else { Brake::None };
            self.assembly.description.contacts.push(contact);
        }
        Ok(())
    }

    pub fn trim(&mut self, keys: &TrimKeys) -> Result<()> {
        let own = self.assembly.description.inputs.iter().filter(|input| input.control);
        let standard = ["pitch", "roll", "yaw", "throttle", "flaps", "speed-brake"];
        let known: Vec<&str> = own.map(|input| &input.name[..]).chain(standard).collect();
        if let Some(field) = keys.controls.iter().find(|name| !known.contains(&&name.get_ref()[..]))
        {
            let name = field.get_ref();
            return Err(
                self.error(field, format_args!("no control `{name}`{}", did_you_mean(name, known)))
            );
        }
        self.assembly.description.trim.controls =
            keys.controls.iter().map(|name| name.get_ref().clone()).collect();
        Ok(())
    }
}
