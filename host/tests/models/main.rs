//! Aircraft as data, through the real executable and plugin: against published results, and flown.

#[path = "../common/mod.rs"]
mod common;
mod flying;
mod nesc;
mod plot;
mod textbook;

use std::collections::HashMap;
use std::path::Path;

use common::{Home, reference};
use hardpoint_files::Csv;

const FOOT_M: f64 = 0.3048;
const NASA_F16: &str = "F16_aero.dml F16_prop.dml F16_inertia.dml F16_control.dml";

/// A row of a CSV file, by column name.
struct Row(HashMap<String, String>);

impl Row {
    fn text(&self, column: &str) -> &str {
        &self.0[column]
    }

    fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap()
    }
}

/// The rows of a file that has this column.
fn rows(path: &Path, column: &str) -> Vec<Row> {
    let mut csv = Csv::open(path, &[column]).unwrap();
    let (headers, mut rows) = (csv.headers().to_vec(), Vec::new());
    while let Some(row) = csv.next_row().unwrap() {
        rows.push(Row(headers
            .iter()
            .enumerate()
            .map(|(i, name)| (name.clone(), row.text(i).into()))
            .collect()));
    }
    rows
}

/// A home whose folder `nasa` holds these of NASA's files.
fn with_nasa_files(names: &str) -> Option<Home> {
    let (models, home) = (reference("nesc/models")?, Home::new());
    for name in names.split(' ') {
        home.write(Path::new("nasa").join(name), std::fs::read(models.join(name)).unwrap());
    }
    Some(home)
}
