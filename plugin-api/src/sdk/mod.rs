//! The safe side of the ABI: one trait for each kind of plugin, and the host's services.

pub mod aircraft;
pub mod ballistics;
pub mod display;
mod export;
pub mod ffi;
pub mod gpu;
pub mod graphics;
pub mod host;
pub mod import;
pub mod land;
mod lifecycle;
pub mod net;
pub mod object;
pub mod sound;
mod source;
pub mod state;
pub mod trim;
pub mod world;

pub use export::{Export, enter};
pub use source::{Source, SourceFile};
pub use state::State;

/// Any error. The player reads its text, so name the file, the place and the cause.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// What a plugin's fallible functions return.
pub type Result<T> = std::result::Result<T, Error>;
