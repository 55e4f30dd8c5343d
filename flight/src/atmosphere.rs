//! The U.S. Standard Atmosphere 1976, on a standard, hot or cold day.

use crate::earth::STANDARD_GRAVITY_MPS2;

/// On a standard day.
pub const SEA_LEVEL_DENSITY_KGM3: f64 = SEA_LEVEL_PRESSURE_PA / (GAS_J_PER_KGK * SEA_LEVEL_K);
/// On any day.
pub const SEA_LEVEL_PRESSURE_PA: f64 = 101_325.0;
/// On a standard day.
pub const SEA_LEVEL_K: f64 = 288.15;

const GAS_J_PER_KGK: f64 = 8_314.32 / 28.964_4;
const WEIGHT_K_PER_M: f64 = STANDARD_GRAVITY_MPS2 / GAS_J_PER_KGK;
const HEAT_RATIO: f64 = 1.4;
const GEOPOTENTIAL_RADIUS_M: f64 = 6_356_766.0;

/// Each layer's base: geopotential altitude, temperature, lapse per metre, pressure. The standard's
/// layers end at 84,852 m; above that the air thins at a constant temperature.
const LAYERS: [[f64; 4]; 8] = [
    [0.0, SEA_LEVEL_K, -0.0065, SEA_LEVEL_PRESSURE_PA],
    [11_000.0, 216.65, 0.0, 22_632.063_97],
    [20_000.0, 216.65, 0.001, 5_474.888_670],
    [32_000.0, 228.65, 0.0028, 868.018_684_8],
    [47_000.0, 270.65, 0.0, 110.906_305_6],
    [51_000.0, 270.65, -0.0028, 66.938_873_12],
    [71_000.0, 214.65, -0.002, 3.956_420_428],
    [84_852.0, 186.946, 0.0, 0.373_383_590],
];

/// Still air at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Air {
    /// Static.
    pub temperature_k: f64,
    /// Static.
    pub pressure_pa: f64,
    /// Of dry air.
    pub density_kgm3: f64,
}

impl Air {
    /// At a geometric altitude. The offset changes temperature and density, and leaves pressure
    /// standard, so that altitude is also pressure altitude.
    #[inline(always)]
    pub fn at(altitude_m: f64, temperature_offset_k: f64) -> Self {
        // With no ground a body can fall for ever; the air stops thickening 5 km down.
        let altitude_m = altitude_m.max(-5_000.0);
        let geopotential_m =
            GEOPOTENTIAL_RADIUS_M * altitude_m / (GEOPOTENTIAL_RADIUS_M + altitude_m);
        let layer = LAYERS[1..].iter().take_while(|layer| geopotential_m >= layer[0]).count();
        let [base_m, base_k, lapse_k_per_m, base_pa] = LAYERS[layer];
        let rise_m = geopotential_m - base_m;
        let standard_k = base_k + lapse_k_per_m * rise_m;
        let pressure_pa = if layer == 0 {
            base_pa * troposphere_pressure_ratio(rise_m * (LAYERS[0][2] / SEA_LEVEL_K))
        } else if lapse_k_per_m == 0.0 {
            base_pa * (-WEIGHT_K_PER_M * rise_m / base_k).exp()
        } else {
            base_pa * (standard_k / base_k).powf(-WEIGHT_K_PER_M / lapse_k_per_m)
        };
        let temperature_k = standard_k + temperature_offset_k;
        Air {
            temperature_k,
            pressure_pa,
            density_kgm3: pressure_pa / (GAS_J_PER_KGK * temperature_k),
        }
    }

    /// The speed of sound.
    #[inline]
    pub fn sound_mps(&self) -> f64 {
        (HEAT_RATIO * GAS_J_PER_KGK * self.temperature_k).sqrt()
    }

    /// What a perfect airspeed indicator shows.
    pub fn calibrated_speed_mps(&self, true_speed_mps: f64) -> f64 {
        self.same_pitot_reading_mps(true_speed_mps, &Air::at(0.0, 0.0))
    }

    /// The true airspeed at which it shows that.
    pub fn true_speed_mps(&self, calibrated_speed_mps: f64) -> f64 {
        Air::at(0.0, 0.0).same_pitot_reading_mps(calibrated_speed_mps, self)
    }

    /// The speed in `other` air that raises the pitot pressure as much as `speed_mps` does in this.
    fn same_pitot_reading_mps(&self, speed_mps: f64, other: &Air) -> f64 {
        let mach2 = (speed_mps / self.sound_mps()).powi(2);
        let pitot_ratio =
            if mach2 <= 1.0 { (1.0 + 0.2 * mach2).powf(3.5) } else { mach2 * behind_shock(mach2) };
        let ratio = 1.0 + (pitot_ratio - 1.0) * self.pressure_pa / other.pressure_pa;
        let mut mach2 = 5.0 * (ratio.powf(1.0 / 3.5) - 1.0);
        if mach2 > 1.0 {
            mach2 = (0..40).fold(mach2, |mach2, _| ratio / behind_shock(mach2));
        }
        mach2.sqrt() * other.sound_mps()
    }
}

/// The power of `1 + warming` that the lowest layer's pressure follows. Its binomial series is as
/// exact there as `powf`, and several times quicker.
#[inline]
fn troposphere_pressure_ratio(warming: f64) -> f64 {
    const TERMS: [f64; 16] = {
        let (mut terms, mut n) = ([1.0; 16], 1);
        while n < terms.len() {
            terms[n] = terms[n - 1] * (-WEIGHT_K_PER_M / LAYERS[0][2] + 1.0 - n as f64) / n as f64;
            n += 1;
        }
        terms
    };
    let square = warming * warming;
    let four = |n: usize| {
        TERMS[n] + TERMS[n + 1] * warming + (TERMS[n + 2] + TERMS[n + 3] * warming) * square
    };
    let fourth = square * square;
    four(0) + four(4) * fourth + (four(8) + four(12) * fourth) * (fourth * fourth)
}

/// Rayleigh's pitot formula, over the square of the Mach number.
fn behind_shock(mach2: f64) -> f64 {
    1.2f64.powf(3.5) * (6.0 / (7.0 - 1.0 / mach2)).powf(2.5)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_is_the_power() {
        for warming in (-250..=120).map(|step| f64::from(step) * 1e-3) {
            let power = (1.0 + warming).powf(WEIGHT_K_PER_M / 0.0065);
            assert!((troposphere_pressure_ratio(warming) / power - 1.0).abs() < 1e-13, "{warming}");
        }
    }

    #[test]
    fn pressure_is_continuous_between_layers() {
        for [base_m, ..] in LAYERS {
            let altitude_m = GEOPOTENTIAL_RADIUS_M * base_m / (GEOPOTENTIAL_RADIUS_M - base_m);
            let [below, above] = [-1e-6, 1e-6].map(|step_m| Air::at(altitude_m + step_m, 0.0));
            assert!((below.pressure_pa / above.pressure_pa - 1.0).abs() < 1e-8, "at {base_m} m");
        }
    }

    #[test]
    fn calibrated_speed_is_true_speed_at_sea_level_and_converts_back_at_any_mach() {
        for speed_mps in [0.0, 30.0, 330.0, 350.0, 900.0] {
            assert!((Air::at(0.0, 0.0).calibrated_speed_mps(speed_mps) - speed_mps).abs() < 1e-6);
            let high = Air::at(9_000.0, 10.0);
            let shown_mps = high.calibrated_speed_mps(speed_mps);
            assert!(shown_mps <= speed_mps);
            assert!((high.true_speed_mps(shown_mps) - speed_mps).abs() < 1e-6);
        }
    }
}
