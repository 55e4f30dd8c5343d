//! Units of measure, as people and DAVE-ML spell them.

use std::f64::consts::{PI, TAU};
use std::fmt;

use crate::did_you_mean;

/// Powers of metre, kilogram, second, kelvin and radian.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dimension(pub [i8; 5]);

impl Dimension {
    /// Of a plain number.
    pub const NONE: Dimension = Dimension([0; 5]);

    /// Of the product of this and a power of another.
    #[must_use]
    pub fn times(self, other: Dimension, power: i8) -> Dimension {
        Dimension(std::array::from_fn(|i| {
            self.0[i].saturating_add(other.0[i].saturating_mul(power))
        }))
    }
}

/// Shows the SI unit, such as `kg m/s2`; nothing for a plain number.
impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let named = [(FORCE, "N"), (ENERGY, "N m"), (POWER, "W"), (PRESSURE, "Pa")];
        if let Some((_, name)) = named.iter().find(|(powers, _)| *powers == self.0) {
            return f.write_str(name);
        }
        let side = |sign: i32| {
            let factors = [(1, "kg"), (0, "m"), (4, "rad"), (2, "s"), (3, "K")].into_iter();
            let factors = factors.filter_map(|(i, name)| match i32::from(self.0[i]) * sign {
                ..=0 => None,
                1 => Some(name.to_owned()),
                power => Some(format!("{name}{power}")),
            });
            factors.collect::<Vec<_>>().join(" ")
        };
        match (side(1), side(-1)) {
            (above, below) if below.is_empty() => f.write_str(&above),
            (above, below) if above.is_empty() => write!(f, "1/{below}"),
            (above, below) => write!(f, "{above}/{below}"),
        }
    }
}

/// A unit of measure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// One of it, in SI units.
    pub si: f64,
    /// What it measures.
    pub dimension: Dimension,
}

const LENGTH: [i8; 5] = [1, 0, 0, 0, 0];
const MASS: [i8; 5] = [0, 1, 0, 0, 0];
const TIME: [i8; 5] = [0, 0, 1, 0, 0];
const ANGLE: [i8; 5] = [0, 0, 0, 0, 1];
const SPEED: [i8; 5] = [1, 0, -1, 0, 0];
const VOLUME: [i8; 5] = [3, 0, 0, 0, 0];
const FORCE: [i8; 5] = [1, 1, -2, 0, 0];
const ENERGY: [i8; 5] = [2, 1, -2, 0, 0];
const POWER: [i8; 5] = [2, 1, -3, 0, 0];
const PRESSURE: [i8; 5] = [-1, 1, -2, 0, 0];

const FOOT_M: f64 = 0.3048;
const POUND_KG: f64 = 0.453_592_37;
const POUND_N: f64 = POUND_KG * 9.806_65;
const GALLON_M3: f64 = 0.003_785_411_784;

/// Spellings, size in SI units, and dimension.
const UNITS: &[(&[&str], f64, [i8; 5])] = &[
    (&["nd", "nondimensional", "frac", "fract"], 1.0, [0; 5]),
    (&["%", "pct", "percent"], 0.01, [0; 5]),
    (&["m", "metre", "metres", "meter", "meters"], 1.0, LENGTH),
    (&["km"], 1e3, LENGTH),
    (&["cm"], 1e-2, LENGTH),
    (&["mm"], 1e-3, LENGTH),
    (&["ft", "f", "foot", "feet"], FOOT_M, LENGTH),
    (&["in", "inch", "inches"], 0.0254, LENGTH),
    (&["mi", "smi"], 1609.344, LENGTH),
    (&["nmi", "nm", "NM"], 1852.0, LENGTH),
    (&["kg"], 1.0, MASS),
    (&["g"], 1e-3, MASS),
    (&["tonne", "tonnes"], 1e3, MASS),
    (&["lb", "lbs", "lbm", "pound", "pounds"], POUND_KG, MASS),
    (&["oz"], POUND_KG / 16.0, MASS),
    (&["slug", "slugs", "sl"], POUND_N / FOOT_M, MASS),
    (&["s", "sec", "second", "seconds"], 1.0, TIME),
    (&["ms"], 1e-3, TIME),
    (&["min", "minute", "minutes"], 60.0, TIME),
    (&["h", "hr", "hour", "hours"], 3600.0, TIME),
    (&["Hz"], 1.0, [0, 0, -1, 0, 0]),
    (&["K"], 1.0, [0, 0, 0, 1, 0]),
    (&["degR", "dgR"], 1.0 / 1.8, [0, 0, 0, 1, 0]),
    (&["rad", "r", "radian", "radians"], 1.0, ANGLE),
    (&["deg", "d", "°", "degree", "degrees"], PI / 180.0, ANGLE),
    (&["rev"], TAU, ANGLE),
    (&["rpm"], TAU / 60.0, [0, 0, -1, 0, 1]),
    (&["dps"], PI / 180.0, [0, 0, -1, 0, 1]),
    (&["mps"], 1.0, SPEED),
    (&["kph", "kmh"], 1.0 / 3.6, SPEED),
    (&["mph"], 0.447_04, SPEED),
    (&["kt", "kts", "kn", "knot", "knots"], 1852.0 / 3600.0, SPEED),
    (&["fps"], FOOT_M, SPEED),
    (&["fpm"], FOOT_M / 60.0, SPEED),
    (&["L", "litre", "litres", "liter", "liters"], 1e-3, VOLUME),
    (&["gal", "gallon", "gallons"], GALLON_M3, VOLUME),
    (&["gph"], GALLON_M3 / 3600.0, [3, 0, -1, 0, 0]),
    (&["N"], 1.0, FORCE),
    (&["kN"], 1e3, FORCE),
    (&["lbf"], POUND_N, FORCE),
    (&["kgf"], 9.806_65, FORCE),
    (&["J"], 1.0, ENERGY),
    (&["W"], 1.0, POWER),
    (&["kW"], 1e3, POWER),
    (&["hp", "bhp"], 550.0 * FOOT_M * POUND_N, POWER),
    (&["Pa"], 1.0, PRESSURE),
    (&["hPa", "mbar"], 1e2, PRESSURE),
    (&["kPa"], 1e3, PRESSURE),
    (&["psf"], POUND_N / (FOOT_M * FOOT_M), PRESSURE),
    (&["psi"], 144.0 * POUND_N / (FOOT_M * FOOT_M), PRESSURE),
    (&["inHg"], 3386.389, PRESSURE),
];

const LONG_FORMS: [(&str, &str); 5] =
    [("²", "2"), ("³", "3"), (" per ", "/"), ("sq ft", "ft2"), ("sq m", "m2")];
const LONGEST_SPELLING: usize = 40;

/// The ways to read a spelling, from the most literal.
#[derive(Clone, Copy)]
struct Reading {
    any_case: bool,
    pound_is_force: bool,
}

const READINGS: [Reading; 4] = [
    Reading { any_case: false, pound_is_force: false },
    Reading { any_case: false, pound_is_force: true },
    Reading { any_case: true, pound_is_force: false },
    Reading { any_case: true, pound_is_force: true },
];

impl Unit {
    /// Of a plain number.
    pub const ONE: Unit = Unit { si: 1.0, dimension: Dimension::NONE };

    /// Reads `ft2`, `ft^2`, `sq ft`, `slug ft2`, `slugft2`, `lb/hp/h`, `ft_s`, `1/deg` and the like.
    /// All that follows a `/` or a `_` divides.
    pub fn parse(spelling: &str) -> Result<Unit, String> {
        READINGS.iter().find_map(|reading| reading.unit(spelling)).ok_or_else(|| {
            let names = UNITS.iter().flat_map(|(names, ..)| names.iter());
            format!("unknown unit `{}`{}", spelling.trim(), did_you_mean(spelling.trim(), names))
        })
    }

    /// Reads a unit that must measure `dimension`. `lb` is a mass or a force, whichever fits.
    pub fn parse_as(spelling: &str, dimension: Dimension) -> Result<Unit, String> {
        let mut units = READINGS.iter().filter_map(|reading| reading.unit(spelling));
        if let Some(unit) = units.find(|unit| unit.dimension == dimension) {
            return Ok(unit);
        }
        Unit::parse(spelling)?;
        Err(match dimension {
            Dimension::NONE => {
                format!("`{}` is a unit, but this is a plain number", spelling.trim())
            }
            _ => format!("`{}` does not convert to {dimension}", spelling.trim()),
        })
    }

    fn times(self, other: Unit, power: i8) -> Unit {
        let (size, dimension) = (other.si.powi(power.abs().into()), other.dimension);
        let si = if power < 0 { self.si / size } else { self.si * size };
        Unit { si, dimension: self.dimension.times(dimension, power) }
    }
}

impl Reading {
    fn unit(self, spelling: &str) -> Option<Unit> {
        if spelling.len() > LONGEST_SPELLING {
            return None;
        }
        let mut spelling = [" ", spelling].concat();
        for (long, short) in LONG_FORMS {
            if spelling.contains(long) {
                spelling = spelling.replace(long, short);
            }
        }
        let mut unit = Unit::ONE;
        for (index, part) in spelling.split(['/', '_']).enumerate() {
            let part = if index == 0 && part.trim() == "1" { "" } else { part };
            unit = unit.times(self.product(part)?, if index == 0 { 1 } else { -1 });
        }
        Some(unit)
    }

    /// Takes the longest name that fits at each step, so `min` is never `m` times `in`.
    fn product(self, mut text: &str) -> Option<Unit> {
        let mut product = Unit::ONE;
        loop {
            text = text.trim_start_matches(|c: char| c.is_whitespace() || "*.·-()".contains(c));
            if text.is_empty() {
                return Some(product);
            }
            let (length, factor) = self.leading_unit(text)?;
            text = text[length..].trim_start_matches('^');
            let sign = usize::from(text.starts_with('-'));
            let digits = text[sign..].bytes().take_while(u8::is_ascii_digit).count();
            let (power, rest) = text.split_at(if digits == 0 { 0 } else { sign + digits });
            let power = if digits == 0 { 1 } else { power.parse().ok().filter(|&p| p > -10)? };
            (product, text) = (product.times(factor, power), rest);
        }
    }

    fn leading_unit(self, text: &str) -> Option<(usize, Unit)> {
        // Most names fail at the first letter, which is quicker to compare.
        let initial = text.as_bytes().first()?;
        let leads = |name: &str| match text.get(..name.len()) {
            _ if !name.as_bytes()[0].eq_ignore_ascii_case(initial) => false,
            Some(start) if self.any_case => start.eq_ignore_ascii_case(name),
            start => start == Some(name),
        };
        let all = UNITS.iter().flat_map(|row| row.0.iter().map(move |name| (*name, row.1, row.2)));
        let (name, si, powers) = all.filter(|(name, ..)| leads(name)).max_by_key(|u| u.0.len())?;
        let is_force = self.pound_is_force && si == POUND_KG && name != "lbm";
        let (si, powers) = if is_force { (POUND_N, FORCE) } else { (si, powers) };
        Some((name.len(), Unit { si, dimension: Dimension(powers) }))
    }
}
