//! How any aircraft flies, for pilots and displays that must suit one that they have never met.

use super::import::Import;
use crate::abi::OK;
pub use crate::abi::trim::{Condition, Figures, Steady};
use crate::abi::trim::{TRIM, TrimService};

// SAFETY: this is the table that the host exports under that name.
static SERVICE: Import<TrimService> = unsafe { Import::new(TRIM) };

/// The row or column of [`Steady::a`] for the airspeed along the body's x axis.
pub const U: usize = 0;
/// Along its y axis.
pub const V: usize = 1;
/// Along its z axis.
pub const W: usize = 2;
/// The rate of roll.
pub const P: usize = 3;
/// The rate of pitch.
pub const Q: usize = 4;
/// The rate of yaw.
pub const R: usize = 5;

/// The column of [`Steady::b`], and the place in [`Steady::lags_s`], of the pitch control.
pub const PITCH: usize = 0;
/// Of the roll control.
pub const ROLL: usize = 1;
/// Of the yaw control.
pub const YAW: usize = 2;
/// Of the throttle.
pub const THROTTLE: usize = 3;

/// An aircraft's [`Figures::key`]. It is quick enough to ask at every tick.
pub fn key(handle: u64) -> Option<u64> {
    // SAFETY: it takes and gives only numbers.
    Some(unsafe { (SERVICE.table()?.key)(handle) }).filter(|&key| key != 0)
}

/// An aircraft's handbook figures. It takes microseconds.
pub fn figures(handle: u64) -> Option<Figures> {
    let mut figures = Figures::default();
    // SAFETY: the place is lent.
    (unsafe { (SERVICE.table()?.figures)(handle, &mut figures) } == OK).then_some(figures)
}

/// An aircraft's steady flight in that condition, if it has any. It takes up to a few milliseconds.
pub fn steady(handle: u64, condition: Condition) -> Option<Steady> {
    let mut steady = Steady::default();
    // SAFETY: both places are lent.
    (unsafe { (SERVICE.table()?.steady)(handle, &condition, &mut steady) } == OK).then_some(steady)
}
