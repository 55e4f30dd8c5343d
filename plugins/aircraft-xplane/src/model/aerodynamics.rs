//! From coefficients to forces and moments.

use super::Assembly;
use super::sensed::Sensed::{Airspeed, Density, DynamicPressure, U, W};
use super::sensed::{airspeed_body_mps, rates_body_radps};
use crate::graph::{Expr, Vector};

/// A wing and its coefficients.
pub struct Aerodynamics {
    pub area_m2: Expr,
    pub span_m: Expr,
    pub chord_m: Expr,
    /// The point that the moments are about.
    pub at_m: Vector,
    /// Across the airflow, in the plane of symmetry.
    pub lift: Expr,
    /// Along the airflow.
    pub drag: Expr,
    /// In body axes.
    pub force: Vector,
    pub moment: Vector,
    /// The angle of the airflow from the nose up to which the coefficients hold.
    pub valid_within_rad: Option<f64>,
}

/// Of a bluff aircraft along each axis, on its wing area.
const BLUFF_DRAG: [f64; 3] = [0.3, 0.5, 1.2];
/// The same for its turning, on the square of the span, the chord and the span.
const BLUFF_DAMPING: [f64; 3] = [0.1, 2.0, 0.1];

impl Assembly<'_> {
    pub fn add_aerodynamics(&mut self, air: Aerodynamics) {
        self.wing.get_or_insert([air.area_m2.clone(), air.span_m.clone()]);
        // With the wind abeam the angle of attack is noise, so by then none of it may count.
        let share = air.valid_within_rad.map_or(1.0.into(), |limit| {
            (U.get() / (Airspeed.get().max(1e-9) * limit.cos())).clamp(0.0, 1.0)
        });
        let lengths_m = [&air.span_m, &air.chord_m, &air.span_m];
        let velocity_mps = airspeed_body_mps();
        let pressure_force_n = DynamicPressure.get() * &air.area_m2 * &share;
        let mass_flow_kgps = Density.get() * Airspeed * (&air.area_m2 * 0.5);

        let in_plane_mps = (U.get() * U + W.get() * W + 1e-18).sqrt();
        let lift = &pressure_force_n / in_plane_mps * air.lift;
        let lift = [&lift * W, 0.0.into(), &lift * -U.get()];
        let drag = -(&mass_flow_kgps * &share) * air.drag;
        let force = [0, 1, 2]
            .map(|i| &lift[i] + &drag * &velocity_mps[i] + &pressure_force_n * &air.force[i]);
        self.push(force, &air.at_m);
        self.twist([0, 1, 2].map(|i| &pressure_force_n * lengths_m[i] * &air.moment[i]));

        if air.valid_within_rad.is_some() {
            let (bluff, rates_radps) = (mass_flow_kgps * (share - 1.0), rates_body_radps());
            let behind_m = [-&air.chord_m * 0.25, 0.0.into(), 0.0.into()];
            self.push([0, 1, 2].map(|i| &velocity_mps[i] * BLUFF_DRAG[i] * &bluff), &behind_m);
            self.twist([0, 1, 2].map(|i| {
                lengths_m[i] * lengths_m[i] * BLUFF_DAMPING[i] * &rates_radps[i] * &bluff
            }));
        }
    }
}
