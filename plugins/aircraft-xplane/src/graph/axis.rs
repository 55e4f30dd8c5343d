//! One dimension of a table, and the search along it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::Deserialize;

use super::program::clamp;

/// Increasing numbers. Equal lists compare equal, so that tables share one search.
#[derive(Debug, PartialEq)]
pub struct Breakpoints {
    hash: u64,
    /// Intervals for each unit of the input, if they are all as wide.
    per_unit: Option<f64>,
    pub(super) at: Vec<f64>,
}

impl Eq for Breakpoints {}

impl Hash for Breakpoints {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}

impl Breakpoints {
    /// A repeated number makes a step.
    pub fn new(at: Vec<f64>) -> Result<Arc<Self>, String> {
        let (Some(&first), Some(&last)) = (at.first(), at.last()) else {
            return Err("there are no breakpoints".into());
        };
        if let Some(index) = at.windows(2).position(|pair| pair[0] > pair[1]) {
            let place = index + 2;
            return Err(format!("breakpoints must increase, and number {place} does not"));
        }
        if !at.iter().all(|x| x.is_finite()) {
            return Err("breakpoints must be finite".into());
        }
        let step = (last - first) / (at.len() - 1) as f64;
        let on_grid = |(i, x): (usize, &f64)| (first + step * i as f64 - x).abs() < 1e-13 * step;
        let per_unit = at.iter().enumerate().all(on_grid).then_some(1.0 / step);
        let mut hasher = DefaultHasher::new();
        at.iter().for_each(|x| x.to_bits().hash(&mut hasher));
        Ok(Arc::new(Breakpoints { hash: hasher.finish(), per_unit, at }))
    }

    pub fn count(&self) -> usize {
        self.at.len()
    }
}

/// What a table gives between breakpoints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Interpolation {
    #[default]
    Linear,
    /// A tie goes up.
    Nearest,
    Floor,
    Ceiling,
    Quadratic,
    Cubic,
}

/// The ends past which a table runs on in a straight line, instead of holding its last value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Extrapolation {
    #[default]
    Neither,
    Min,
    Max,
    Both,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Axis {
    pub breakpoints: Arc<Breakpoints>,
    pub interpolation: Interpolation,
    pub extrapolation: Extrapolation,
}

impl Axis {
    /// Whether it runs on below, and above.
    pub(super) fn extends(&self) -> [bool; 2] {
        [Extrapolation::Min, Extrapolation::Max]
            .map(|end| [end, Extrapolation::Both].contains(&self.extrapolation))
    }

    /// The inputs beyond which the table does not change.
    pub fn range(&self) -> [f64; 2] {
        let (at, [below, above]) = (&self.breakpoints.at, self.extends());
        let low = if below { f64::NEG_INFINITY } else { at[0] };
        [low, if above { f64::INFINITY } else { at[at.len() - 1] }]
    }
}

/// Finds an input's interval, and how far along that it lies. The interval's index is the low half
/// of a float's bits, so that it sits in a register and even breakpoints need no conversion.
pub(super) enum Search {
    Even { first: f64, per_unit: f64, range: [f64; 2], last_middle: f64 },
    Uneven(Axis),
}

/// Adding this rounds a small number to a whole one, and leaves that in the low bits.
const ROUNDER: f64 = (3u64 << 51) as f64;

impl Search {
    pub fn new(axis: &Axis) -> Self {
        let Breakpoints { at, per_unit, .. } = &*axis.breakpoints;
        match (*per_unit, axis.interpolation) {
            (Some(per_unit), Interpolation::Linear) => Search::Even {
                first: at[0],
                per_unit,
                range: axis.range().map(|x| ((x - at[0]) * per_unit).round()),
                last_middle: at.len() as f64 - 1.75,
            },
            _ => Search::Uneven(axis.clone()),
        }
    }

    #[inline(always)]
    pub fn locate<const LANES: usize>(&self, inputs: [f64; LANES]) -> [[f64; LANES]; 2] {
        let (mut indices, mut fractions) = ([0.0; LANES], [0.0; LANES]);
        match self {
            &Search::Even { first, per_unit, range: [low, high], last_middle } => {
                for lane in 0..LANES {
                    let along = clamp((inputs[lane] - first) * per_unit, low, high);
                    // In this order of operands, NaN finds the first interval.
                    let middle = clamp(0.0, along - 0.5, last_middle);
                    indices[lane] = middle + ROUNDER;
                    fractions[lane] = along - (indices[lane] - ROUNDER);
                }
            }
            Search::Uneven(axis) => {
                for lane in 0..LANES {
                    let (index, fraction) = axis.locate(inputs[lane]);
                    (indices[lane], fractions[lane]) = (f64::from_bits(index as u64), fraction);
                }
            }
        }
        [indices, fractions]
    }
}

impl Axis {
    #[inline]
    fn locate(&self, input: f64) -> (usize, f64) {
        let (at, [low, high]) = (&self.breakpoints.at, self.range());
        let (input, last) = (clamp(input, low, high), at.len() - 1);
        let floor = at.partition_point(|&x| x <= input).saturating_sub(1);
        let next = last.min(floor + 1);
        let index = match self.interpolation {
            Interpolation::Linear if last > 0 && input != at[last] => {
                let index = floor.min(last - 1);
                let width = at[index + 1] - at[index];
                return (index, if width > 0.0 { (input - at[index]) / width } else { 0.0 });
            }
            Interpolation::Nearest if input - at[floor] >= at[next] - input => next,
            Interpolation::Ceiling if input > at[floor] => next,
            _ => floor,
        };
        (index, 0.0)
    }
}
