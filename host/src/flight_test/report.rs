//! What a flight test found, as figures, a table and JSON.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// How a number in SI units is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub name: &'static str,
    /// Its size in SI units.
    pub si: f64,
    pub decimals: usize,
}

const fn unit(name: &'static str, si: f64, decimals: usize) -> Unit {
    Unit { name, si, decimals }
}

pub const KNOTS: Unit = unit("kt", 1852.0 / 3600.0, 0);
pub const FEET_A_MINUTE: Unit = unit("ft/min", 0.3048 / 60.0, 0);
pub const METRES: Unit = unit("m", 1.0, 0);
pub const KILOMETRES: Unit = unit("km", 1000.0, 0);
pub const SECONDS: Unit = unit("s", 1.0, 1);
pub const DEGREES: Unit = unit("°", 1.0, 0);
pub const PERCENT: Unit = unit("%", 0.01, 0);
pub const KG_AN_HOUR: Unit = unit("kg/h", 1.0 / 3600.0, 0);
pub const RATIO: Unit = unit("", 1.0, 1);
pub const DAMPING: Unit = unit("", 1.0, 2);

/// One measurement.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// For scripts; it ends in the SI unit of the value.
    pub key: String,
    /// For people.
    pub name: String,
    pub value: f64,
    pub unit: Unit,
}

impl Figure {
    pub fn number(&self) -> String {
        format!("{:.*}", self.unit.decimals, self.value / self.unit.si)
    }
}

/// A figure as it is shown.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Shown {
    key: String,
    name: String,
    number: String,
    unit: String,
}

/// A phrase such as "stall 48 → 51 kt" for each figure that reads differently in `newer`.
pub fn changes(older: &[Shown], newer: &[Shown]) -> Vec<String> {
    let number = |all: &[Shown], key: &str| {
        all.iter().find(|reading| reading.key == key).map(|reading| reading.number.clone())
    };
    let gained = newer.iter().filter(|reading| number(older, &reading.key).is_none());
    let change = |Shown { key, name, unit, .. }: &Shown| {
        let phrase = match [older, newer].map(|all| number(all, key)) {
            [old, new] if old == new => return None,
            [Some(old), None] => format!("{name} {} → none", format!("{old} {unit}").trim_end()),
            [old, new] => format!("{name} {} → {} {unit}", old.as_deref().unwrap_or("none"), new?),
        };
        Some(phrase.trim_end().to_owned())
    };
    older.iter().chain(gained).filter_map(change).collect()
}

/// A curve. Its points are in SI units.
#[derive(Clone, Debug)]
pub struct Plot {
    pub title: &'static str,
    pub axes: [(&'static str, Unit); 2],
    pub points: Vec<[f64; 2]>,
}

/// One part of the test.
#[derive(Clone, Debug, Default)]
pub struct Part {
    pub name: &'static str,
    pub figures: Vec<Figure>,
    pub plots: Vec<Plot>,
    /// Why it has fewer figures than it might.
    pub note: Option<String>,
}

impl Part {
    pub(super) fn figure(&mut self, key: &str, name: &str, value: f64, unit: Unit) {
        self.figures.push(Figure { key: key.into(), name: name.into(), value, unit });
    }
}

/// The result of a flight test. It displays as a table.
#[derive(Clone, Debug)]
pub struct Report {
    pub aircraft: String,
    pub parts: Vec<Part>,
}

impl Report {
    fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.parts.iter().flat_map(|part| &part.figures)
    }

    /// The figures as the table shows them.
    fn readings(&self) -> Vec<Shown> {
        let reading = |figure: &Figure| Shown {
            key: figure.key.clone(),
            name: figure.name.clone(),
            number: figure.number(),
            unit: figure.unit.name.into(),
        };
        self.figures().map(reading).collect()
    }

    /// The figures in SI units, and each part's note.
    pub fn json(&self) -> Value {
        let figures = self.figures().map(|figure| (&*figure.key, figure.value));
        let notes = self.parts.iter().filter_map(|part| Some((part.name, part.note.as_deref()?)));
        json!({
            "aircraft": self.aircraft,
            "figures": Value::from_iter(figures),
            "readings": self.readings(),
            "notes": Value::from_iter(notes),
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}, at sea level in still air; airspeeds are calibrated", self.aircraft)?;
        for part in &self.parts {
            let row = |figure: &Figure| {
                format!("{:<34}{:>8} {}", figure.name, figure.number(), figure.unit.name)
            };
            for (index, row) in part.figures.iter().map(row).chain(part.note.clone()).enumerate() {
                writeln!(out, "{:<10}{}", if index == 0 { part.name } else { "" }, row.trim_end())?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_name_only_the_figures_that_read_differently() {
        let report = |figures: &[(&str, f64)]| {
            let mut part = Part::default();
            figures
                .iter()
                .for_each(|(name, knots)| part.figure(name, name, knots * KNOTS.si, KNOTS));
            Report { aircraft: "a".into(), parts: vec![part] }
        };
        let old = report(&[("stall", 48.0), ("top speed", 120.1), ("lift-off", 55.0)]);
        let new = report(&[("stall", 51.0), ("top speed", 120.2), ("glide", 68.0)]);
        assert_eq!(
            changes(&old.readings(), &new.readings()),
            ["stall 48 → 51 kt", "lift-off 55 kt → none", "glide none → 68 kt"]
        );
    }
}
