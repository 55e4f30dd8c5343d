//! The Levenberg-Marquardt method within bounds. It copes with unknowns that change nothing, and
//! with more controls than there are axes.

use nalgebra::{DMatrix, DVector};

use crate::Fault;

const MOST_STEPS: usize = 150;
/// Of an unknown's scale: the change by which a slope is measured.
const PROBE: f64 = 1e-7;
/// The search ends at residuals this small, or at a step that gains less than this share.
const EXACT: f64 = 1e-13;
const LEAST_GAIN: f64 = 1e-7;
const FIRST_DAMPING: f64 = 1e-2;
const LEAST_DAMPING: f64 = 1e-13;
const MOST_DAMPING: f64 = 1e8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Unknown {
    pub value: f64,
    pub min: f64,
    pub max: f64,
    /// The size of a large change.
    pub scale: f64,
}

/// Moves the unknowns to where the residuals are least, and gives the residuals there.
pub(super) fn minimise(
    unknowns: &mut [Unknown],
    mut residuals: impl FnMut(&[f64], &mut Vec<f64>) -> Result<(), Fault>,
) -> Result<Vec<f64>, Fault> {
    let mut evaluate = |values: &[f64]| {
        let mut found = Vec::new();
        residuals(values, &mut found).map(|()| DVector::from_vec(found))
    };
    let mut values: Vec<_> = unknowns.iter().map(|unknown| unknown.value).collect();
    let mut here = evaluate(&values)?;
    let mut damping = FIRST_DAMPING;
    for _ in 0..MOST_STEPS {
        if here.amax() < EXACT {
            break;
        }
        let mut slopes = DMatrix::zeros(here.len(), values.len());
        for (index, unknown) in
            unknowns.iter().enumerate().filter(|(_, unknown)| unknown.min < unknown.max)
        {
            let value = values[index];
            let step = if value + PROBE * unknown.scale > unknown.max { -PROBE } else { PROBE };
            values[index] = value + step * unknown.scale;
            let slope = (evaluate(&values)? - &here) / step;
            values[index] = value;
            // One that is pressed against its stop stays there.
            let uphill = slope.dot(&here);
            if !(value >= unknown.max && uphill < 0.0 || value <= unknown.min && uphill > 0.0) {
                slopes.set_column(index, &slope);
            }
        }
        let (normal, gradient) = (slopes.tr_mul(&slopes), slopes.tr_mul(&here));
        let before = here.norm_squared();
        while damping < MOST_DAMPING {
            let damped =
                &normal + DMatrix::from_diagonal_element(values.len(), values.len(), damping);
            if let Some(step) = damped.cholesky().map(|factors| factors.solve(&gradient)) {
                let moves = values.iter().zip(&*unknowns).zip(&step);
                let next: Vec<_> = moves
                    .map(|((value, u), step)| (value - step * u.scale).clamp(u.min, u.max))
                    .collect();
                let there = evaluate(&next)?;
                if there.norm_squared() < before {
                    (values, here, damping) =
                        (next, there, f64::max(damping * 0.15, LEAST_DAMPING));
                    break;
                }
            }
            damping *= 5.0;
        }
        if here.norm_squared() > before * (1.0 - LEAST_GAIN) {
            break;
        }
    }
    for (unknown, value) in unknowns.iter_mut().zip(values) {
        // Gear that is up must be exactly up, and a centred stick exactly centred.
        let is_near = |exact: &f64| (value - exact).abs() < 1e-11 * unknown.scale;
        let exact = [unknown.min, unknown.max, 0f64.clamp(unknown.min, unknown.max)];
        unknown.value = exact.into_iter().find(is_near).unwrap_or(value);
    }
    Ok(here.data.into())
}
