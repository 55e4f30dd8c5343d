//! Field types for numbers that are written with a unit, such as `area = "174 ft2"`. Each holds
//! its value in SI units, and refuses a unit of another kind. Only 0 needs no unit.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};

use crate::{Dimension, Unit, number};

/// A number with a unit of any kind, or with none.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    /// As written.
    pub number: f64,
    /// As written; not yet checked.
    pub unit: String,
}

impl Quantity {
    /// Splits `"174 ft2"`, with or without the space.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let numeric = text.find(|c: char| !c.is_ascii_digit() && !"+-\u{2212}.eE".contains(c));
        let (digits, unit) = text.split_at(numeric.unwrap_or(text.len()));
        if unit.starts_with(',') {
            return Err(format!("`{text}`: use a decimal point, and no thousands separator"));
        }
        if unit.starts_with(':') {
            return Err(format!(
                "`{text}`: use one number and its unit, such as \"12.5 h\" or \"90 s\""
            ));
        }
        let number =
            number(digits).ok_or_else(|| format!("`{text}` is not a number and a unit"))?;
        Ok(Quantity { number, unit: unit.trim().to_owned() })
    }

    /// In SI units, if it measures `dimension`.
    pub fn si(&self, dimension: Dimension) -> Result<f64, String> {
        match (self.number, self.unit.as_str()) {
            (0.0, "") => Ok(0.0),
            (number, "") if dimension != Dimension::NONE => {
                Err(format!("{number} needs a unit, as in \"{number} {dimension}\""))
            }
            (number, unit) => Ok(number * Unit::parse_as(unit, dimension)?.si),
        }
    }
}

/// Converts inside the visitor, so that the parser gives an error the value's own place.
struct Reader<F>(F);

impl<T, F: FnOnce(Quantity) -> Result<T, String>> Visitor<'_> for Reader<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number with its unit, such as \"11 m\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        Quantity::parse(text).and_then(self.0).map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_f64(number as f64)
    }
}

impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reader(Ok))
    }
}

macro_rules! quantities {
    ($($name:ident $unit:literal $powers:expr;)+) => {$(
        #[doc = concat!("In ", $unit, ".")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
        pub struct $name(pub f64);

        impl $name {
            /// What it measures.
            pub const DIMENSION: Dimension = Dimension($powers);
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(Reader(|q: Quantity| q.si(Self::DIMENSION).map($name)))
            }
        }
    )+};
}

quantities! {
    Ratio "ones; written as `0.75` or `\"75 %\"`" [0, 0, 0, 0, 0];
    Length "m" [1, 0, 0, 0, 0];
    Area "m2" [2, 0, 0, 0, 0];
    Volume "m3" [3, 0, 0, 0, 0];
    Mass "kg" [0, 1, 0, 0, 0];
    MassFlow "kg/s" [0, 1, -1, 0, 0];
    VolumeFlow "m3/s" [3, 0, -1, 0, 0];
    Inertia "kg m2" [2, 1, 0, 0, 0];
    Time "s" [0, 0, 1, 0, 0];
    Speed "m/s" [1, 0, -1, 0, 0];
    Angle "rad" [0, 0, 0, 0, 1];
    AngularSpeed "rad/s" [0, 0, -1, 0, 1];
    Force "N" [1, 1, -2, 0, 0];
    Torque "N m" [2, 1, -2, 0, 0];
    Power "W" [2, 1, -3, 0, 0];
    Pressure "Pa" [-1, 1, -2, 0, 0];
}

/// x, y and z in m; written as `"1.2, 0, -0.5 m"` or `["4 ft", 0, "-20 in"]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point(pub [f64; 3]);

impl Point {
    /// The last number's unit serves for any that has none.
    pub fn parse(text: &str) -> Result<Self, String> {
        let parts: Result<Vec<_>, _> = text.split(',').map(Quantity::parse).collect();
        let Ok(Ok(parts)) = parts.map(<[Quantity; 3]>::try_from) else {
            return Err(format!("expected {POINT}"));
        };
        let (last_unit, mut point) = (parts[2].unit.clone(), [0.0; 3]);
        for (metres, mut part) in point.iter_mut().zip(parts) {
            if part.unit.is_empty() {
                part.unit.clone_from(&last_unit);
            }
            *metres = part.si(Length::DIMENSION)?;
        }
        Ok(Point(point))
    }
}

const POINT: &str = "x, y and z with a unit, such as \"1.2, 0, -0.5 m\"";

struct PointReader;

impl<'de> Visitor<'de> for PointReader {
    type Value = Point;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(POINT)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Point, E> {
        Point::parse(text).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Point, A::Error> {
        match Vec::<Length>::deserialize(de::value::SeqAccessDeserializer::new(seq))?[..] {
            [x, y, z] => Ok(Point([x.0, y.0, z.0])),
            ref other => Err(de::Error::invalid_length(other.len(), &self)),
        }
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PointReader)
    }
}
