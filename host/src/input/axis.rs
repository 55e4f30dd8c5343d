//! From where an axis is to what it asks for.

use serde::{Deserialize, Serialize};

/// What one axis of a device moves, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct AxisBinding {
    /// A name under `controls/`, `look-right` or `look-up`. Empty unbinds the axis.
    pub control: String,
    pub invert: bool,
    /// The share of travel that counts as centred, or for a lever as being at its end.
    pub dead_zone: f64,
    /// From 0, linear, to 1, cubic and so softest near the centre.
    pub curve: f64,
    /// The axis springs back, so it sets how fast a lever moves and not where it is.
    pub rate: bool,
    /// Calibration: what the device reports at one end, at rest and at the other end.
    pub min: f64,
    pub centre: f64,
    pub max: f64,
}

impl Default for AxisBinding {
    fn default() -> Self {
        AxisBinding {
            control: String::new(),
            invert: false,
            dead_zone: 0.03,
            curve: 0.3,
            rate: false,
            min: -1.0,
            centre: 0.0,
            max: 1.0,
        }
    }
}

/// A response that is soft near the centre and still reaches both ends.
pub fn soften(deflection: f64, curve: f64) -> f64 {
    let curve = curve.clamp(0.0, 1.0);
    (1.0 - curve) * deflection + curve * deflection.powi(3)
}

impl AxisBinding {
    pub fn new(control: &str, invert: bool) -> Self {
        AxisBinding { control: control.into(), invert, ..AxisBinding::default() }
    }

    fn dead_zone(&self) -> f64 {
        self.dead_zone.clamp(0.0, 0.9)
    }

    /// As a stick: -1 to 1, and exactly 0 within the dead zone.
    pub fn deflection(&self, position: f64) -> f64 {
        let offset = position - self.centre;
        let travel = if offset > 0.0 { self.max - self.centre } else { self.centre - self.min };
        let share = (offset.abs() / travel.max(1e-3)).min(1.0);
        let live = ((share - self.dead_zone()) / (1.0 - self.dead_zone())).max(0.0);
        soften(live, self.curve) * if (offset < 0.0) == self.invert { 1.0 } else { -1.0 }
    }

    /// As a lever: 0 to 1, linear.
    pub fn share(&self, position: f64) -> f64 {
        let share = (position - self.min) / (self.max - self.min).max(1e-3);
        let share = if self.invert { 1.0 - share } else { share };
        ((share - 0.5) / (1.0 - self.dead_zone()) + 0.5).clamp(0.0, 1.0)
    }
}
