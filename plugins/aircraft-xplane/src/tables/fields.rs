//! The kinds of field in an `aircraft.toml` that serde has no type for.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use hardpoint_files::Spanned;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

/// A section whose keys the author chooses.
pub type Named<T> = BTreeMap<Spanned<String>, T>;

/// A formula, a quantity or a number.
pub type Formula = Spanned<Words>;

/// A string, or a number or truth value as one.
pub struct Words(pub String);

/// Written briefly as a string or a number, or in full. Unlike an untagged enum, it keeps places.
pub enum Either<T> {
    Short(String),
    Full(T),
}

struct EitherReader<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for EitherReader<T> {
    type Value = Either<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string or a number")
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Either::Short(text.to_owned()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Either::Short(format!("{number:e}")))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Either::Short(number.to_string()))
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> Result<Self::Value, E> {
        self.visit_i64(truth.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(Either::Full)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Self::Value, A::Error> {
        T::deserialize(SeqAccessDeserializer::new(seq)).map(Either::Full)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Either<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherReader(PhantomData))
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Either::<de::IgnoredAny>::deserialize(deserializer)? {
            Either::Short(text) => Ok(Words(text)),
            Either::Full(_) => Err(de::Error::custom("expected a number, or a formula in quotes")),
        }
    }
}

/// Arrays within arrays, all as long as the first at their depth.
#[derive(Default)]
pub struct Numbers {
    /// The length at each depth; 0 while the first array there is still being read.
    pub shape: Vec<usize>,
    pub values: Vec<f64>,
}

struct Level<'a>(&'a mut Numbers, usize);

impl<'de> DeserializeSeed<'de> for Level<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Level<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, or an array of them")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<(), E> {
        if self.1 != self.0.shape.len() || !number.is_finite() {
            return Err(E::custom("expected a row of finite numbers like those before it"));
        }
        self.0.values.push(number);
        Ok(())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        let (Level(numbers, depth), mut count) = (self, 0);
        if depth == numbers.shape.len() {
            if !numbers.values.is_empty() {
                return Err(de::Error::custom("expected a number, not an array"));
            }
            numbers.shape.push(0);
        }
        while seq.next_element_seed(Level(numbers, depth + 1))?.is_some() {
            count += 1;
        }
        match std::mem::replace(&mut numbers.shape[depth], count) {
            first if first == 0 || first == count => Ok(()),
            first => Err(de::Error::custom(format!(
                "this row has {count} entries, but the first has {first}"
            ))),
        }
    }
}

impl<'de> Deserialize<'de> for Numbers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut numbers = Numbers::default();
        Level(&mut numbers, 0).deserialize(deserializer)?;
        Ok(numbers)
    }
}
