//! What a library offers. A trial finds it out, so listing a library needs no loading.

use hardpoint_plugin_api::description::{DriverDescription, ObjectDescription};
use serde::{Deserialize, Serialize};

/// One library.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Manifest {
    /// The plugin's own version.
    pub version: String,
    /// In the library's order.
    pub exports: Vec<Listing>,
}

/// One export.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    /// Such as `hardpoint.aircraft/1`.
    pub interface: String,
    /// What users type.
    pub id: String,
    /// One line for menus.
    pub summary: String,
    /// The data folders that it reads; empty if it is one thing itself.
    pub accepts: Vec<String>,
    /// Interfaces that it cannot work without.
    pub needs: Vec<String>,
    /// A display's settings, commands and pages.
    pub driver: Option<DriverDescription>,
    /// A type's or a pilot's, without its shape.
    #[serde(default)]
    pub object: Option<ObjectDescription>,
}

/// `aircraft` for `hardpoint.aircraft/1`, and so on; `export` for a plugin's own interface.
pub fn kind_of(interface: &str) -> &str {
    let kind = interface.strip_prefix("hardpoint.").and_then(|rest| rest.split('/').next());
    kind.unwrap_or("export")
}
