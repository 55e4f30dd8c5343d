//! Reads the files that people write: units, limits, and errors that give the place.
