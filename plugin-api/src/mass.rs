//! Arithmetic on mass properties.

use glam::{DMat3, dvec3};

use crate::Vec3;
use crate::abi::aircraft::Mass;

impl Default for Mass {
    fn default() -> Self {
        Mass::new(1000.0, dvec3(1300.0, 1800.0, 2700.0))
    }
}

impl Mass {
    /// Centred on the datum, with the body axes as its principal axes.
    pub const fn new(mass_kg: f64, moments_kgm2: Vec3) -> Self {
        Mass { mass_kg, centre_m: Vec3::ZERO, moments_kgm2, products_kgm2: Vec3::ZERO }
    }

    /// A solid sphere centred on the datum.
    pub fn sphere(mass_kg: f64, radius_m: f64) -> Self {
        Mass::new(mass_kg, Vec3::splat(0.4 * mass_kg * radius_m * radius_m))
    }

    /// With a point mass added, which moves the centre.
    #[inline]
    #[must_use]
    pub fn with_point(&self, mass_kg: f64, at_m: Vec3) -> Self {
        if mass_kg == 0.0 {
            return *self;
        }
        let total_kg = self.mass_kg + mass_kg;
        let share = mass_kg / total_kg;
        let arm_m = at_m - self.centre_m;
        let Vec3 { x, y, z } = arm_m;
        let reduced_kg = self.mass_kg * share;
        Mass {
            mass_kg: total_kg,
            centre_m: self.centre_m + arm_m * share,
            moments_kgm2: self.moments_kgm2
                + reduced_kg * dvec3(y * y + z * z, z * z + x * x, x * x + y * y),
            products_kgm2: self.products_kgm2 + reduced_kg * dvec3(x * y, y * z, z * x),
        }
    }

    /// The inertia tensor about the centre of mass, in body axes.
    #[inline]
    pub fn tensor_kgm2(&self) -> DMat3 {
        let (m, p) = (self.moments_kgm2, -self.products_kgm2);
        DMat3::from_cols(dvec3(m.x, p.x, p.z), dvec3(p.x, m.y, p.y), dvec3(p.z, p.y, m.z))
    }

    /// Why no body can have these properties, if none can.
    pub fn impossibility(&self) -> Option<&'static str> {
        let tensor = self.tensor_kgm2();
        let positive_definite = |m: DMat3| {
            let minor = m.x_axis.x * m.y_axis.y - m.x_axis.y * m.y_axis.x;
            m.x_axis.x > 0.0 && minor > 0.0 && m.determinant() > 0.0
        };
        // Half the trace less the tensor is the spread of the mass, which cannot be negative.
        // Published figures are rounded, and a flat body sits on the limit, so allow 1%.
        let half_trace = Vec3::splat(0.505 * self.moments_kgm2.element_sum());
        if !(self.mass_kg > 0.0 && self.mass_kg.is_finite()) {
            Some("the mass must be above zero")
        } else if !tensor.is_finite() || !self.moments_kgm2.cmpgt(Vec3::ZERO).all() {
            Some("each moment of inertia must be above zero")
        } else if !positive_definite(tensor) {
            Some("the products of inertia are too large for the moments")
        } else if !positive_definite(DMat3::from_diagonal(half_trace) - tensor) {
            Some("no principal moment of inertia can exceed the sum of the other two")
        } else {
            None
        }
    }
}
