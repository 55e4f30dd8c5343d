//! Gridded tables of any dimension.

use std::sync::Arc;

use super::{Axis, Expr, Function, spline};

/// The cost of a look-up doubles with each.
const MAX_DIMENSIONS: usize = 12;

/// Numbers on a grid. The last dimension varies fastest.
#[derive(Clone)]
pub struct Grid {
    pub(super) shape: Vec<usize>,
    /// Followed by zeros: at a last breakpoint, a look-up reads the next with a weight of zero.
    pub(super) values: Arc<[f64]>,
}

/// A grid with no spline among its axes.
pub struct Table {
    pub(super) axes: Vec<Axis>,
    pub(super) grid: Grid,
}

impl Grid {
    pub fn new(shape: Vec<usize>, mut values: Vec<f64>) -> Result<Self, String> {
        if !(1..=MAX_DIMENSIONS).contains(&shape.len()) {
            return Err(format!("a table has from 1 to {MAX_DIMENSIONS} dimensions"));
        }
        let needed = shape.iter().fold(1usize, |count, &n| count.saturating_mul(n));
        if values.len() != needed {
            let shape = shape.iter().map(usize::to_string).collect::<Vec<_>>().join(" x ");
            let found = values.len();
            return Err(format!(
                "the table has {found} values, but {shape} breakpoints need {needed}"
            ));
        }
        if !values.iter().all(|value| value.is_finite()) {
            return Err("a table's values must be finite".into());
        }
        values.resize(needed + strides(&shape).iter().sum::<usize>(), 0.0);
        Ok(Grid { shape, values: values.into() })
    }

    /// Its value at `inputs`. There is an input and an axis for each of its dimensions.
    pub fn look_up(&self, axes: &[Axis], inputs: &[Expr]) -> Result<Expr, String> {
        match spline::expand(self, axes, inputs)? {
            Some(polynomial) => Ok(polynomial),
            None => {
                let table = Table { axes: axes.to_vec(), grid: self.clone() };
                Ok(Function::Table(Arc::new(table)).of(inputs.to_vec()))
            }
        }
    }
}

pub(super) fn strides(shape: &[usize]) -> Vec<usize> {
    (0..shape.len()).map(|axis| shape[axis + 1..].iter().product()).collect()
}

/// Up to four tables on the same axes, interleaved so that one look-up serves them all.
pub(super) struct Lookup {
    /// 1, 2 or 4.
    pub width: usize,
    /// For each axis: the register of its interval, which that of its fraction follows; its stride.
    pub axes: Vec<(u32, usize)>,
    pub values: Arc<[f64]>,
}

impl Lookup {
    pub const WIDEST: usize = 4;

    pub fn interleave(grids: &[&Grid]) -> Arc<[f64]> {
        if let [only] = grids {
            return only.values.clone();
        }
        let width = grids.len().next_power_of_two();
        let mut all = vec![0.0; grids[0].values.len() * width];
        for (place, grid) in grids.iter().enumerate() {
            all.chunks_exact_mut(width).zip(&*grid.values).for_each(|(row, &x)| row[place] = x);
        }
        all.into()
    }

    #[inline(always)]
    pub fn run<const LANES: usize>(&self, found: &[[f64; LANES]], results: &mut [[f64; LANES]]) {
        match self.width {
            1 => self.run_wide::<LANES, 1>(found, results),
            2 => self.run_wide::<LANES, 2>(found, results),
            _ => self.run_wide::<LANES, { Self::WIDEST }>(found, results),
        }
    }

    #[inline(always)]
    fn run_wide<const LANES: usize, const WIDTH: usize>(
        &self,
        found: &[[f64; LANES]],
        results: &mut [[f64; LANES]],
    ) {
        let rows = self.values.as_chunks::<WIDTH>().0;
        let results = &mut results[..WIDTH];
        let mut store = |lane: usize, row: [f64; WIDTH]| {
            (0..WIDTH).for_each(|table| results[table][lane] = row[table]);
        };
        match self.axes[..] {
            [(only, _)] => {
                let [indices, fractions] = located(found, only);
                for lane in 0..LANES {
                    store(lane, along(rows, index(indices[lane]), fractions[lane]));
                }
            }
            [(outer, stride), (inner, _)] => {
                let ([outers, across], [inners, fractions]) =
                    (located(found, outer), located(found, inner));
                for lane in 0..LANES {
                    let near = index(outers[lane]) * stride + index(inners[lane]);
                    // An array's `map` is not inlined here, which would cost a call for each lane.
                    let from = along(rows, near, fractions[lane]);
                    let to = along(rows, near + stride, fractions[lane]);
                    store(lane, blend(from, to, across[lane]));
                }
            }
            _ => (0..LANES).for_each(|lane| store(lane, within(rows, 0, &self.axes, found, lane))),
        }
    }
}

#[inline(always)]
fn located<const LANES: usize>(registers: &[[f64; LANES]], at: u32) -> [&[f64; LANES]; 2] {
    let pair = &registers[at as usize..at as usize + 2];
    [&pair[0], &pair[1]]
}

#[inline(always)]
fn index(register: f64) -> usize {
    register.to_bits() as u32 as usize
}

#[inline(always)]
fn blend<const WIDTH: usize>(from: [f64; WIDTH], to: [f64; WIDTH], fraction: f64) -> [f64; WIDTH] {
    std::array::from_fn(|i| from[i] + fraction * (to[i] - from[i]))
}

#[inline(always)]
fn along<const WIDTH: usize>(rows: &[[f64; WIDTH]], row: usize, fraction: f64) -> [f64; WIDTH] {
    let ends = &rows[row..row + 2];
    blend(ends[0], ends[1], fraction)
}

fn within<const LANES: usize, const WIDTH: usize>(
    rows: &[[f64; WIDTH]],
    start: usize,
    axes: &[(u32, usize)],
    registers: &[[f64; LANES]],
    lane: usize,
) -> [f64; WIDTH] {
    let ((at, stride), inner) = (axes[0], &axes[1..]);
    let [indices, fractions] = located(registers, at);
    let near = start + index(indices[lane]) * stride;
    if inner.is_empty() {
        return along(rows, near, fractions[lane]);
    }
    let from = within(rows, near, inner, registers, lane);
    let to = within(rows, near + stride, inner, registers, lane);
    blend(from, to, fractions[lane])
}
