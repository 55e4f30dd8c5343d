//! The plugin author's tools, through the real executable and real compilers.

mod checking;
#[path = "../common/mod.rs"]
mod common;
mod developing;
mod sharing;
mod templates;
mod workshop;
