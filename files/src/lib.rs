//! Reads the files that people write: TOML, CSV and XML, with units, limits, and errors that give
//! the place.
//!
//! ```
//! use hardpoint_files::{Spanned, Text, quantity::Area};
//!
//! #[derive(serde::Deserialize)]
//! #[serde(deny_unknown_fields)]
//! struct Wing {
//!     area: Spanned<Area>,
//! }
//!
//! let text = Text::new("wing.toml", b"area = \"0 ft2\"")?;
//! let wing: Wing = text.toml()?;
//! let error = text.error_at(wing.area.span().start, "the wing needs an area");
//! assert!(error.to_string().starts_with("wing.toml:1:8: the wing needs an area"));
//! # Ok::<(), hardpoint_files::Error>(())
//! ```

#![warn(missing_docs)]

mod csv;
mod error;
pub mod limits;
mod names;
pub mod quantity;
mod stream;
mod text;
mod toml;
mod units;
mod xml;

pub use ::toml::Spanned;
pub use error::{Error, Result};
pub use names::{did_you_mean, nearest};
pub use roxmltree;
pub use text::{Text, number};
pub use units::{Dimension, Unit};

pub use self::csv::{Csv, Row};
pub use self::toml::reword;
