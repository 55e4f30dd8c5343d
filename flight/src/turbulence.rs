//! Dryden turbulence, with the scale lengths and intensities of MIL-F-8785C.

use glam::{DVec3, dvec3};
use serde::{Deserialize, Serialize};

use crate::random::Draws;

/// The vertical intensity when `weather/turbulence` is 1. The specification's severe turbulence at
/// low level is a tenth of a 45 kt wind; light is a third of that, and moderate two thirds.
pub const SEVERE_MPS: f64 = 2.315;

/// The forming filters that one aircraft flies through, each scaled to unit variance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dryden {
    along: f64,
    across: [f64; 2],
    down: [f64; 2],
    roll: f64,
}

/// What turbulence adds to the air's motion.
#[derive(Clone, Copy, Debug, Default)]
pub struct Eddy {
    /// Along the flight path, to its right, and down.
    pub velocity_path_mps: DVec3,
    /// About the flight path.
    pub roll_radps: f64,
}

impl Dryden {
    /// Moves `distance_m` through the frozen field.
    pub fn advance(
        &mut self,
        distance_m: f64,
        height_m: f64,
        span_m: f64,
        intensity: f64,
        draws: &mut Draws,
    ) -> Eddy {
        // Low-level rules hold to 1,000 ft, and blend into a scale of 1,750 ft by 2,000 ft.
        let height_ft = (height_m / 0.3048).clamp(10.0, 2000.0);
        let shear = 0.177 + 0.000823 * height_ft.min(1000.0);
        let vertical_m = 0.3048 * height_ft.min(250.0 + 0.75 * height_ft);
        let level_gain = shear.powf(-0.4);
        let level_m = vertical_m * level_gain.powi(3);

        lag(&mut self.along, distance_m / level_m, draws);
        let across = lead_lag(&mut self.across, distance_m / level_m, draws);
        let down = lead_lag(&mut self.down, distance_m / vertical_m, draws);
        lag(&mut self.roll, distance_m * std::f64::consts::PI / (4.0 * span_m), draws);
        let sigma_mps = intensity * SEVERE_MPS;
        Eddy {
            velocity_path_mps: sigma_mps
                * dvec3(level_gain * self.along, level_gain * across, down),
            // The integral of the specification's roll-rate spectrum.
            roll_radps: sigma_mps * self.roll * 0.954 / (vertical_m * span_m * span_m).cbrt(),
        }
    }
}

/// A first-order process moved on by `step` scale lengths, exactly.
fn lag(state: &mut f64, step: f64, draws: &mut Draws) {
    let kept = (-step).exp();
    *state = kept * *state + (1.0 - kept * kept).sqrt() * draws.noise();
}

/// (1 + √3 s) / (1 + s)², as a mix of a lag and a lag of that lag.
fn lead_lag(state: &mut [f64; 2], step: f64, draws: &mut Draws) -> f64 {
    state[1] += (state[0] - state[1]) * -(-step).exp_m1();
    lag(&mut state[0], step, draws);
    (3f64.sqrt() * state[0] + (1.0 - 3f64.sqrt()) * state[1]) / 2f64.sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eddies_have_drydens_intensity_and_correlation() {
        let (mut dryden, step_m, scale_m) = (Dryden::default(), 5.334, 533.4);
        let eddies: Vec<DVec3> = (0..600_000)
            .map(|tick| dryden.advance(step_m, 3000.0, 10.0, 1.0, &mut Draws::keyed([7, 0, tick])))
            .map(|eddy| eddy.velocity_path_mps / SEVERE_MPS)
            .collect();
        let correlation = |lag: usize| {
            let products = eddies.iter().zip(&eddies[lag..]).map(|(a, b)| *a * *b);
            products.sum::<DVec3>() / (eddies.len() - lag) as f64
        };
        assert!(correlation(0).abs_diff_eq(DVec3::ONE, 0.06), "{}", correlation(0));
        let found = correlation((scale_m / step_m) as usize);
        assert!(found.abs_diff_eq(dvec3(1.0, 0.5, 0.5) * (-1f64).exp(), 0.05), "{found}");
    }
}
