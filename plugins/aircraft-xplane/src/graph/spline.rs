//! Splines, rewritten as polynomials whose coefficients come from step tables.

use super::{Axis, Breakpoints, Expr, Extrapolation, Grid, Interpolation};

/// Each spline axis multiplies a table's size by four.
const MAX_NUMBERS: usize = 50_000_000;
const MAX_SPLINES: usize = 5;

/// Rewrites the first spline among `axes`, if there is one.
pub(super) fn expand(grid: &Grid, axes: &[Axis], inputs: &[Expr]) -> Result<Option<Expr>, String> {
    let is_spline =
        |axis: &Axis| matches!(axis.interpolation, Interpolation::Quadratic | Interpolation::Cubic);
    let Some(which) = axes.iter().position(is_spline) else { return Ok(None) };
    let splines = axes.iter().filter(|axis| is_spline(axis)).count();
    if splines > MAX_SPLINES || grid.values.len() << (2 * splines) > MAX_NUMBERS {
        return Err("the table is too large for so many splines; make some axes linear".into());
    }
    let (axis, mut axes) = (&axes[which], axes.to_vec());
    let at = &axis.breakpoints.at;
    if at.len() < 3 {
        axes[which].interpolation = Interpolation::Linear;
        return grid.look_up(&axes, inputs).map(Some);
    }
    if at.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err("a spline's breakpoints cannot repeat".into());
    }

    // There is a piece for each interval, and a straight one beyond each end.
    let stride: usize = grid.shape[which + 1..].iter().product();
    let blocks: usize = grid.shape[..which].iter().product();
    let mut coefficients = [(); 4].map(|()| vec![0.0; blocks * (at.len() + 1) * stride]);
    for (block, offset) in (0..blocks).flat_map(|block| (0..stride).map(move |i| (block, i))) {
        let line = grid.values[block * at.len() * stride + offset..].iter().step_by(stride);
        let values: Vec<f64> = line.take(at.len()).copied().collect();
        for (index, piece) in pieces(axis, &values).enumerate() {
            for (table, coefficient) in coefficients.iter_mut().zip(piece) {
                table[(block * (at.len() + 1) + index) * stride + offset] = coefficient;
            }
        }
    }
    let starts = |first: f64| [&[first], &at[..]].concat();
    axes[which] = Axis {
        breakpoints: Breakpoints::new(starts(f64::MIN))?,
        interpolation: Interpolation::Floor,
        extrapolation: Extrapolation::Neither,
    };
    let origins = Grid::new(vec![at.len() + 1], starts(at[0]))?;
    let along = &inputs[which] - origins.look_up(&axes[which..=which], &inputs[which..=which])?;
    let shape: Vec<usize> = axes.iter().map(|axis| axis.breakpoints.count()).collect();
    let mut polynomial = Expr::from(0.0);
    for table in coefficients.into_iter().rev() {
        polynomial =
            polynomial * &along + Grid::new(shape.clone(), table)?.look_up(&axes, inputs)?;
    }
    Ok(Some(polynomial))
}

/// Coefficients from the constant upward, in the distance from each piece's breakpoint.
fn pieces(axis: &Axis, values: &[f64]) -> impl Iterator<Item = [f64; 4]> {
    let (at, last, [below, above]) = (&axis.breakpoints.at, values.len() - 1, axis.extends());
    let widths: Vec<f64> = at.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let chords: Vec<f64> = (0..last).map(|i| (values[i + 1] - values[i]) / widths[i]).collect();
    let slopes = match axis.interpolation {
        Interpolation::Cubic => cubic_slopes(&widths, &chords, [below, above]),
        _ => quadratic_slopes(&widths, &chords),
    };
    let straight = |i: usize, extends: bool| [values[i], f64::from(extends) * slopes[i], 0.0, 0.0];
    let (before, after) = (straight(0, below), straight(last, above));
    let curved = (0..last).map(move |i| {
        let bend = (slopes[i] + slopes[i + 1] - 2.0 * chords[i]) / widths[i];
        [values[i], slopes[i], (chords[i] - slopes[i]) / widths[i] - bend, bend / widths[i]]
    });
    [before].into_iter().chain(curved).chain([after])
}

/// The first two intervals share one parabola, and each later one continues the slope.
fn quadratic_slopes(widths: &[f64], chords: &[f64]) -> Vec<f64> {
    let first = chords[0] - widths[0] * (chords[1] - chords[0]) / (widths[0] + widths[1]);
    let mut slopes = vec![first];
    for (i, chord) in chords.iter().enumerate() {
        slopes.push(2.0 * chord - slopes[i]);
    }
    slopes
}

/// An end is natural, or else clamped to the slope of its interval.
fn cubic_slopes(widths: &[f64], chords: &[f64], clamped: [bool; 2]) -> Vec<f64> {
    let last = chords.len();
    // Each row of the tridiagonal system: below, on and above the diagonal, then the right side.
    let row = |i: usize| match i {
        0 if clamped[0] => [0.0, 1.0, 0.0, chords[0]],
        0 => [0.0, 2.0, 1.0, 3.0 * chords[0]],
        _ if i == last && clamped[1] => [0.0, 1.0, 0.0, chords[last - 1]],
        _ if i == last => [1.0, 2.0, 0.0, 3.0 * chords[last - 1]],
        _ => {
            let (before, after) = (widths[i - 1], widths[i]);
            [
                after,
                2.0 * (before + after),
                before,
                3.0 * (after * chords[i - 1] + before * chords[i]),
            ]
        }
    };
    let (mut ratios, mut slopes) = (Vec::<f64>::new(), Vec::<f64>::new());
    for [lower, diagonal, upper, right] in (0..=last).map(row) {
        let pivot = diagonal - lower * ratios.last().unwrap_or(&0.0);
        slopes.push((right - lower * slopes.last().unwrap_or(&0.0)) / pivot);
        ratios.push(upper / pivot);
    }
    for i in (0..last).rev() {
        slopes[i] -= ratios[i] * slopes[i + 1];
    }
    slopes
}
