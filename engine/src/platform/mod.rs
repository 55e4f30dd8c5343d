//! What is particular to an operating system: loading, dying, and watching a process.
#![allow(unsafe_code, reason = "the loader's system calls")]

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod other;

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(not(target_os = "linux"))]
pub use other::*;
