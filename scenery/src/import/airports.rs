//! OurAirports' tables: `runways.csv` places the runways, and `airports.csv` names the airfields.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hardpoint_files::{Csv, Result, Row, limits};

use super::Report;
use super::sources::Source;
use crate::plan::{Plan, Strip};

const FOOT_M: f64 = 0.3048;
/// Of one table: several times those of the whole world.
const MOST_ROWS: usize = 500_000;
/// For a runway whose row gives none.
const USUAL_WIDTH_M: f64 = 23.0;
/// How the names of hard surfaces begin. The column is free text.
const PAVED: [&str; 8] = ["ASP", "CON", "BIT", "PEM", "TAR", "PAV", "MAC", "HARD"];

#[derive(Default)]
pub struct Tables {
    /// By their airports' idents.
    strips: BTreeMap<String, Vec<Strip>>,
    /// Each one's name, or None if it has closed.
    airports: BTreeMap<String, Option<String>>,
}

struct Columns {
    airport: usize,
    /// Of each end: its latitude and longitude.
    places: [[usize; 2]; 2],
    names: [Option<usize>; 2],
    elevations: [Option<usize>; 2],
    width: Option<usize>,
    surface: Option<usize>,
    lighted: Option<usize>,
    closed: Option<usize>,
}

impl Columns {
    fn find(csv: &Csv) -> Result<Self> {
        let place = |end| {
            Ok([
                csv.required(&format!("{end}_latitude_deg"))?,
                csv.required(&format!("{end}_longitude_deg"))?,
            ])
        };
        let both = |name| ["le", "he"].map(|end| csv.column(&format!("{end}_{name}")));
        Ok(Columns {
            airport: csv.required("airport_ident")?,
            places: [place("le")?, place("he")?],
            names: both("ident"),
            elevations: both("elevation_ft"),
            width: csv.column("width_ft"),
            surface: csv.column("surface"),
            lighted: csv.column("lighted"),
            closed: csv.column("closed"),
        })
    }

    /// The row's runway, or why it is left out.
    fn strip(&self, row: &Row) -> Result<std::result::Result<Strip, &'static str>> {
        let text =
            |column: Option<usize>| column.map_or("", |column| row.text(column)).to_uppercase();
        let feet = |column: Option<usize>| {
            Ok(column.map(|c| row.number(c)).transpose()?.flatten().map(|ft| ft * FOOT_M))
        };
        let flag = |column| ["1", "1.0", "1,0", "TRUE", "YES"].contains(&text(column).as_str());
        // A spreadsheet turns `09` into `9`.
        let names =
            self.names.map(text).map(|name| name.parse().map_or(name, |n: f64| format!("{n:02}")));
        let (ident, surface) = (row.text(self.airport), text(self.surface));
        let mut ends = [[0.0; 3]; 2];
        let mut located = true;
        for (end, columns) in ends.iter_mut().zip(self.places) {
            let place = row.number(columns[0])?.zip(row.number(columns[1])?);
            located &= place.is_some();
            (end[0], end[1]) = place.unwrap_or_default();
        }
        let reasons = [
            (flag(self.closed), "closed"),
            (names[0].starts_with('H'), "a helipad"),
            (surface.starts_with("WAT"), "on water"),
            (ident.is_empty() || ident.contains(char::is_control), "no airport is named"),
            (!located, "its ends are not both located"),
        ];
        if let Some((_, reason)) = reasons.into_iter().find(|(applies, _)| *applies) {
            return Ok(Err(reason));
        }
        let [first_m, second_m]: [Option<f64>; 2] =
            [feet(self.elevations[0])?, feet(self.elevations[1])?];
        ends[0][2] = first_m.or(second_m).unwrap_or(0.0);
        ends[1][2] = second_m.or(first_m).unwrap_or(0.0);
        Ok(Ok(Strip {
            names,
            ends,
            measured: first_m.or(second_m).is_some(),
            width_m: feet(self.width)?
                .filter(|&width_m| width_m > 0.0)
                .map_or(USUAL_WIDTH_M, |width_m| width_m.clamp(6.0, 150.0)),
            paved: PAVED.iter().any(|start| surface.starts_with(start)),
            lit: flag(self.lighted),
        }))
    }
}

fn has_room<T>(kept: &[T], next: &Row) -> Result<()> {
    match kept.len() {
        ..MOST_ROWS => Ok(()),
        _ => Err(next.error(format_args!("the table is over the limit of {MOST_ROWS} rows"))),
    }
}

impl Tables {
    /// Either table, told by its columns. On an error it adds nothing.
    pub fn read(&mut self, source: Source, report: &mut Report) -> Result<()> {
        limits::check_size(&source.path, source.least_bytes)?;
        let csv = Csv::new(source.path, source.content, &["airport_ident", "ident"])?;
        match csv.column("airport_ident") {
            Some(_) => self.read_runways(csv, report),
            None => self.read_airports(csv),
        }
    }

    fn read_airports(&mut self, mut csv: Csv) -> Result<()> {
        let (ident, name, kind) =
            (csv.required("ident")?, csv.required("name")?, csv.column("type"));
        let mut airports = Vec::new();
        while let Some(row) = csv.next_row()? {
            has_room(&airports, &row)?;
            let closed =
                kind.is_some_and(|kind| row.text(kind).to_lowercase().starts_with("closed"));
            airports
                .push((row.text(ident).to_uppercase(), (!closed).then(|| row.text(name).into())));
        }
        self.airports.extend(airports);
        Ok(())
    }

    fn read_runways(&mut self, mut csv: Csv, report: &mut Report) -> Result<()> {
        let (columns, mut rows) = (Columns::find(&csv)?, Vec::new());
        while let Some(row) = csv.next_row()? {
            has_room(&rows, &row)?;
            rows.push((row.text(columns.airport).to_uppercase(), columns.strip(&row)?));
        }
        for (ident, strip) in rows {
            match strip {
                // Most airfields have one runway, and a `Vec` would make room for four.
                Ok(strip) => {
                    self.strips.entry(ident).or_insert_with(|| Vec::with_capacity(1)).push(strip)
                }
                Err(reason) => report.skip(reason),
            }
        }
        Ok(())
    }

    /// An airfield that is imported again is replaced, and keeps its name.
    pub fn add_to(self, airfields: &mut BTreeMap<String, Plan>, report: &mut Report) {
        for (ident, mut strips) in self.strips {
            let name = airfields.get(&ident).map_or(&ident, |old| &old.name).clone();
            let is_closed = self.airports.get(&ident) == Some(&None);
            let mut plan = Plan { ident, name, strips: Vec::with_capacity(strips.len()) };
            strips.sort_by_cached_key(|strip| (Reverse(strip.rank()), strip.names.clone()));
            for strip in strips {
                if is_closed {
                    report.skip("closed");
                } else if !plan.can_hold(&strip) {
                    report.skip("its ends cannot be right");
                } else if plan.strips.iter().any(|other| other.ends == strip.ends) {
                    report.skip("listed twice");
                } else {
                    plan.strips.push(strip);
                }
            }
            if !plan.strips.is_empty() {
                report.airfields += 1;
                report.runways += plan.strips.len();
                airfields.insert(plan.ident.clone(), plan);
            }
        }
        for (ident, name) in self.airports {
            match (airfields.get_mut(&ident), name) {
                (Some(plan), Some(name)) => plan.name = name,
                (Some(_), None) => drop(airfields.remove(&ident)),
                (None, _) => report.skip("an airport with no imported runway"),
            }
        }
    }
}
