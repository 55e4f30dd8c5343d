//! Private state as self-describing bytes (CBOR), so that it outlives changes to its struct.

use ciborium::Value;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Result, host};

/// Private data that survives a reload, a rewind and a recovery. `()` is the state of a plugin
/// that has none. A field that is new, or whose type no longer fits, starts from its default.
pub trait State: Default + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Default + Serialize + DeserializeOwned + Send + Sync + 'static> State for T {}

/// A state as bytes.
pub fn save<S: State>(state: &S) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ciborium::into_writer(state, &mut bytes)?;
    Ok(bytes)
}

/// All of `saved` that `S` still has a place for.
pub fn restore<S: State>(saved: &[u8]) -> Result<S> {
    if saved.is_empty() {
        return Ok(S::default());
    }
    let old: Value = ciborium::from_reader(saved)?;
    if let Ok(state) = old.deserialized() {
        return Ok(state);
    }
    let mut merged = Value::serialized(&S::default())?;
    merge(&mut merged, &mut Vec::new(), old, &|whole| whole.deserialized::<S>().is_ok());
    Ok(merged.deserialized()?)
}

/// Puts `old` at `path` within `whole` if the result still fits, or else each of its fields.
fn merge(whole: &mut Value, path: &mut Vec<usize>, old: Value, fits: &dyn Fn(&Value) -> bool) {
    let new = std::mem::replace(field(whole, path), old);
    if fits(whole) {
        return;
    }
    let old = std::mem::replace(field(whole, path), new);
    let (Value::Map(old_fields), Value::Map(new_fields)) = (old, field(whole, path).clone()) else {
        host::log("a field of the private state changed type, and starts from its default");
        return;
    };
    for (key, old) in old_fields {
        if let Some(place) = new_fields.iter().position(|(name, _)| *name == key) {
            path.push(place);
            merge(whole, path, old, fits);
            path.pop();
        }
    }
}

fn field<'a>(whole: &'a mut Value, path: &[usize]) -> &'a mut Value {
    path.iter().fold(whole, |value, &place| {
        &mut value.as_map_mut().expect("a path leads only through maps")[place].1
    })
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[test]
    fn a_struct_that_gains_loses_and_retypes_fields_keeps_the_rest() {
        #[derive(Default, Serialize, Deserialize)]
        struct Pair<A, B> {
            kept: A,
            retyped: B,
        }
        #[derive(Default, Serialize, Deserialize)]
        struct Old {
            lost: u8,
            inner: Pair<f64, String>,
        }
        #[derive(Default, Serialize, Deserialize)]
        struct New {
            inner: Pair<f64, u32>,
            gained: u8,
        }
        let old = Old { lost: 1, inner: Pair { kept: f64::INFINITY, retyped: "two".into() } };
        let new: New = restore(&save(&old).unwrap()).unwrap();
        assert_eq!((new.inner.kept, new.inner.retyped, new.gained), (f64::INFINITY, 0, 0));
    }
}
