//! A plugin's misbehaviour, as an error that names it.

use std::fmt;

/// A plugin panicked, failed, crashed, hung or gave a number that is not finite.
#[derive(Clone, Debug)]
pub struct Fault {
    /// A [`Version::key`](crate::Version::key), or a whole library's hash.
    pub culprit: u64,
    /// Which plugin, for people.
    pub plugin: String,
    /// What it did.
    pub cause: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.plugin, self.cause)
    }
}

impl std::error::Error for Fault {}
