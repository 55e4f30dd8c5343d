//! The plugin author's tools: `new`, `dev`, `check`, `pack`, `install` and `uninstall`.

pub mod check;
