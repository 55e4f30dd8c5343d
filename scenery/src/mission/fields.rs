//! The kinds of value in a scenario file. Each refuses what is out of its range as it is read, so
//! that the error has its place.

use hardpoint_files::quantity::{Angle, Length, Quantity, Ratio, Speed, Time};
use hardpoint_files::{Dimension, number};
use serde::Deserialize;
use serde_json::Value;

fn si(dimension: Dimension) -> impl Fn(&Quantity) -> Result<f64, String> {
    move |quantity| quantity.si(dimension)
}

/// Nobody writes a heading or a latitude in radians without saying so.
fn degrees(quantity: &Quantity) -> Result<f64, String> {
    match quantity.unit.as_str() {
        "" | "deg" | "°" => Ok(quantity.number),
        "N" | "S" | "E" | "W" | "°N" | "°S" | "°E" | "°W" => {
            Err("give a plain number of degrees, negative for south and west".into())
        }
        _ => quantity.si(Angle::DIMENSION).map(f64::to_degrees),
    }
}

macro_rules! bounded {
    ($($name:ident, $read:expr, $least:literal to $most:literal $unit:literal;)+) => {$(
        #[doc = concat!("From ", $least, " to ", $most, $unit, ".")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
        #[serde(try_from = "Quantity")]
        pub struct $name(pub f64);

        impl TryFrom<Quantity> for $name {
            type Error = String;

            fn try_from(quantity: Quantity) -> Result<Self, String> {
                let value = $read(&quantity)?;
                let fits = (f64::from($least)..=f64::from($most)).contains(&value);
                let range = concat!("this must be from ", $least, " to ", $most, $unit);
                fits.then_some($name(value)).ok_or(range.into())
            }
        }
    )+};
}

bounded! {
    Offset, si(Length::DIMENSION), -1000000 to 1000000 " m";
    Distance, si(Length::DIMENSION), 0 to 200000 " m";
    Altitude, si(Length::DIMENSION), -500 to 200000 " m";
    Duration, si(Time::DIMENSION), 0 to 1000000 " s";
    Pace, si(Speed::DIMENSION), 0 to 2000 " m/s";
    Share, si(Ratio::DIMENSION), 0 to 1 "";
    Points, si(Ratio::DIMENSION), -1000000000 to 1000000000 "";
    Degrees, degrees, -360 to 360 " deg";
    Latitude, degrees, -90 to 90 " deg";
}

/// A whole number, or `"unlimited"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "Value")]
pub struct Count(pub u32);

impl Count {
    /// More than a flight can use up.
    pub const UNLIMITED: Count = Count(u32::MAX);
}

fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| number(value.as_str()?))
}

impl TryFrom<Value> for Count {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        if value.as_str().is_some_and(|word| word.trim().eq_ignore_ascii_case("unlimited")) {
            return Ok(Count::UNLIMITED);
        }
        let whole = as_number(&value).filter(|it| it.fract() == 0.0 && (0.0..=1e9).contains(it));
        whole.map(|it| Count(it as u32)).ok_or("expected a whole number, 0 or more")
    }
}

/// Hours since midnight, written as `"16:30"` or `16.5`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Hour(pub f64);

impl TryFrom<Value> for Hour {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let clock = || {
            let (hours, minutes) = value.as_str()?.split_once(':')?;
            Some(number(hours)? + number(minutes).filter(|it| (0.0..60.0).contains(it))? / 60.0)
        };
        let hour = as_number(&value).or_else(clock).filter(|it| (0.0..=24.0).contains(it));
        hour.map(Hour).ok_or("expected a time of day in quotes, such as \"16:30\"")
    }
}

/// A value against a number, such as `position/height-m > 150`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Condition {
    /// The value's name.
    pub value: String,
    /// Whether it holds below the number, at it, and above it.
    holds: [bool; 3],
    number: f64,
}

impl Condition {
    /// Whether it holds when the value is so.
    pub fn holds(&self, value: f64) -> bool {
        value.partial_cmp(&self.number).is_some_and(|side| self.holds[(side as i8 + 1) as usize])
    }
}

impl TryFrom<String> for Condition {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let parse = |sign: &str| {
            let (value, limit) = text.split_once(sign)?;
            let holds = ['<', '=', '>'].map(|side| sign.contains(side));
            Some(Condition { value: value.trim().into(), holds, number: number(limit)? })
        };
        let found = ["<=", ">=", "==", "<", ">", "="].into_iter().find_map(parse);
        found
            .ok_or("expected a value, a sign and a plain number, as in \"position/height-m > 150\"")
    }
}
