//! Flight physics with no I/O. Units are SI; names carry units and frames: `body` is x forward,
//! y right, z down; `ned` is north, east, down; `ecef` is Earth-centred and Earth-fixed.

#![warn(missing_docs)]

pub mod actuator;
pub mod atmosphere;
pub mod body;
pub mod earth;
pub mod gear;
pub mod propulsion;
pub mod random;
pub mod turbulence;
pub mod weather;

/// `a.max(b)` in one instruction, for numbers that are never NaN.
#[inline]
pub fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// `a.min(b)` in one instruction, for numbers that are never NaN.
#[inline]
pub fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
