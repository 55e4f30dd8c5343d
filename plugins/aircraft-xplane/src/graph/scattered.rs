//! Ungridded tables: linear over the Delaunay triangulation of their points.
//!
//! No triangulation is stored. Of all the weightings of the points that average to the input, the
//! Delaunay simplex's has the least weighted sum of squared distances, and the simplex method
//! finds it in a few passes. Leaving the input unreached is allowed at a high price, so outside the
//! points the table holds the value at their edge.

use hardpoint_plugin_api::prelude::Flight;

use super::{ARGUMENTS, Component, RESULTS};

const MAX_DIMENSIONS: usize = ARGUMENTS;
/// Of each unit of distance left unreached.
const PRICE: f64 = 1e4;

/// A weight's coefficients: 1 for a point, then its coordinates.
type Column = [f64; MAX_DIMENSIONS + 1];

pub struct Scattered {
    /// For each dimension, its least coordinate and one over its extent.
    scales: Vec<(f64, f64)>,
    /// The points, and then a step each way along each axis.
    candidates: Vec<Candidate>,
}

struct Candidate {
    column: Column,
    cost: f64,
    value: f64,
}

impl Scattered {
    /// Each point is its coordinates and then its value. All have the same length.
    pub fn new(points: &[Vec<f64>]) -> Result<Self, String> {
        let dimensions = points.first().map_or(0, |point| point.len().saturating_sub(1));
        if !(1..=MAX_DIMENSIONS).contains(&dimensions) {
            return Err(format!("an ungridded table needs points of 1 to {MAX_DIMENSIONS} inputs"));
        }
        let scale = |axis: usize| {
            let along = || points.iter().map(|point| point[axis]);
            let (low, high) = (along().fold(f64::MAX, f64::min), along().fold(f64::MIN, f64::max));
            (low, if high > low { 1.0 / (high - low) } else { 0.0 })
        };
        let mut table =
            Scattered { scales: (0..dimensions).map(scale).collect(), candidates: vec![] };
        for (index, point) in points.iter().enumerate() {
            let column = table.column(point);
            // Points on a grid tie; a jitter makes every look-up break the tie the same way.
            let jitter = 1e-7 * (index as f64 * index as f64 * 0.618_033_988_749_895).fract();
            let cost = dot(&column, &column) + jitter;
            table.candidates.push(Candidate { column, cost, value: point[dimensions] });
        }
        for (axis, sign) in (1..=dimensions).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let column = std::array::from_fn(|i| if i == axis { sign } else { 0.0 });
            table.candidates.push(Candidate { column, cost: PRICE, value: 0.0 });
        }
        Ok(table)
    }

    pub fn dimensions(&self) -> usize {
        self.scales.len()
    }

    fn column(&self, coordinates: &[f64]) -> Column {
        let mut column = Column::default();
        column[0] = 1.0;
        for (axis, (low, per_extent)) in self.scales.iter().enumerate() {
            column[axis + 1] = ((coordinates[axis] - low) * per_extent).clamp(0.0, 1.0);
        }
        column
    }

    fn value(&self, coordinates: &[f64]) -> f64 {
        let (target, rows) = (self.column(coordinates), self.dimensions() + 1);
        let first_step = self.candidates.len() - 2 * self.dimensions();
        // Start from the first point, and step from it to the target along each axis.
        let start = &self.candidates[0].column;
        let (mut basis, mut inverse) =
            ([0; MAX_DIMENSIONS + 1], [Column::default(); MAX_DIMENSIONS + 1]);
        inverse[0][0] = 1.0;
        for axis in 1..rows {
            let backward = target[axis] < start[axis];
            let sign = if backward { -1.0 } else { 1.0 };
            basis[axis] = first_step + 2 * (axis - 1) + usize::from(backward);
            (inverse[axis][0], inverse[axis][axis]) = (-sign * start[axis], sign);
        }
        for _ in 0..100 * rows {
            let price = |i| (0..rows).map(|r| self.candidates[basis[r]].cost * inverse[r][i]).sum();
            let prices: Column = std::array::from_fn(price);
            let gains =
                self.candidates.iter().map(|c| dot(&prices, &c.column) - c.cost).enumerate();
            let best = gains.max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((entering, _)) = best.filter(|(_, gain)| *gain > 1e-10) else { break };
            let shift = inverse.map(|row| dot(&row, &self.candidates[entering].column));
            let room = |row: &usize| dot(&inverse[*row], &target) / shift[*row];
            let limiting = (0..rows).filter(|&row| shift[row] > 1e-9);
            let Some(leaving) = limiting.min_by(|a, b| room(a).total_cmp(&room(b))) else { break };
            let pivot = inverse[leaving].map(|x| x / shift[leaving]);
            for row in 0..rows {
                inverse[row] = std::array::from_fn(|i| inverse[row][i] - shift[row] * pivot[i]);
            }
            (basis[leaving], inverse[leaving]) = (entering, pivot);
        }
        (0..rows).map(|row| self.candidates[basis[row]].value * dot(&inverse[row], &target)).sum()
    }
}

fn dot(a: &Column, b: &Column) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Component for Scattered {
    fn evaluate(&self, _: &Flight, arguments: &[f64; ARGUMENTS]) -> [f64; RESULTS] {
        [self.value(arguments); RESULTS]
    }
}
