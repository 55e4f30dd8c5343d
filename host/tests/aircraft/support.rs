//! What the tests of aircraft and of models share: a scripted pilot, and tables of published figures.

use std::collections::HashMap;
use std::path::Path;

use hardpoint::flight_test::{Pilot, Readings};
use hardpoint_engine::Start;
use hardpoint_files::Csv;
use hardpoint_scenery::Scenario;

use crate::common::world;

pub const FOOT_M: f64 = 0.3048;

pub fn pilot(aircraft: &str, scenario: Scenario, sets: &[(&str, f64)]) -> Pilot {
    Pilot::new(world(aircraft, &Start::of(scenario, sets)))
}

/// Flies on with the controls where they are.
pub fn wait(pilot: &mut Pilot, seconds: f64) -> Vec<Readings> {
    pilot.fly(seconds, |_| false).unwrap().0
}

/// A row of a CSV file, by column name.
#[derive(Debug)]
pub struct Row(HashMap<String, String>);

impl Row {
    pub fn text(&self, column: &str) -> &str {
        &self.0[column]
    }

    pub fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap()
    }
}

/// The rows of a file that has this column.
pub fn rows(path: &Path, column: &str) -> Vec<Row> {
    let mut csv = Csv::open(path, &[column]).unwrap();
    let (headers, mut rows) = (csv.headers().to_vec(), Vec::new());
    while let Some(row) = csv.next_row().unwrap() {
        let cells = (0..).map(|column| row.text(column).into());
        rows.push(Row(headers.iter().cloned().zip(cells).collect()));
    }
    rows
}
