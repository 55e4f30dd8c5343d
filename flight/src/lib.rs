//! Flight physics with no I/O. Units are SI; names carry units and frames: `body` is x forward,
//! y right, z down; `ned` is north, east, down; `ecef` is Earth-centred and Earth-fixed.

#![warn(missing_docs)]

pub mod atmosphere;
pub mod earth;
pub mod propulsion;
