//! The product as a stranger meets it: its help, its manual, and files that are too big or damaged.

#[path = "../common/mod.rs"]
mod common;
#[path = "../window/desktop.rs"]
#[allow(dead_code, reason = "only its X server is used here")]
mod desktop;
mod fuzz;
mod limits;
mod manual;
mod mutate;
mod terminal;
