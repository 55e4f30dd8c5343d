//! What users name a plugin by: an id or a path.

use std::path::{Path, PathBuf};

use anyhow::Result;
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;

use crate::plugins::Offer;
use crate::{Catalog, Model};

impl Catalog {
    /// A plugin by id, or by a path if that is what `name` is.
    pub(super) fn by_name(&self, interface: &str, name: &str) -> Result<Offer> {
        match as_path(name).filter(|_| self.shown(interface).all(|offer| offer.listing.id != name))
        {
            Some(path) => self.named(interface, &path),
            None => self.find(interface, name),
        }
    }

    /// An aircraft by id or by path.
    pub fn aircraft(&self, name: &str) -> Result<Offer> {
        self.by_name(AIRCRAFT, name)
    }

    /// A fresh instance of an aircraft, for a world of the caller's own.
    pub fn model(&self, name: &str) -> Result<Model> {
        let offer = self.aircraft(name)?;
        let created = self.load(&offer).and_then(Model::create);
        created.map_err(|error| error.context(format!("cannot load {}", offer.listing.id)))
    }
}

/// The path that a name stands for, if it can only be a path. A bare word is an id, so that nothing
/// is ever loaded from the working folder by accident.
pub fn as_path(name: &str) -> Option<PathBuf> {
    let path = Path::new(name);
    let is_path = name.contains(std::path::is_separator)
        || name.starts_with('.')
        || name.contains('.') && path.is_file();
    // The last part may be a link that is replaced later, so it is not followed.
    is_path.then(|| match (path.file_name(), std::path::absolute(path)) {
        (Some(_), Ok(whole)) => whole.components().collect(),
        _ => crate::platform::real_path(path).unwrap_or(path.into()),
    })
}
