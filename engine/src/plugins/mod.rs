//! Finding, trying, loading and calling plugins.

mod catalog;
mod folder;
#[allow(unsafe_code, reason = "the host's side of the ABI")]
mod instance;
mod land;
#[allow(unsafe_code, reason = "the loader")]
mod library;
#[allow(unsafe_code, reason = "the host's side of the ABI")]
pub mod linker;
mod manifest;
mod offer;
mod scan;
mod store;
mod supply;
pub mod trial;
mod trim;
mod version;
mod watch;
mod wholeness;

pub use catalog::Catalog;
pub use folder::{Folder, MAIN_FILE};
pub use instance::{Instance, Private, Table};
pub use library::Library;
pub use manifest::{Listing, Manifest, kind_of};
pub use offer::Offer;
pub use scan::{Entry, Found, Place, Problem, Root, is_library, platform_folder};
pub use store::Store;
pub use supply::Supply;
pub use version::{Code, Version};
pub use wholeness::check as check_whole;
