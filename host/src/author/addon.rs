//! `addon.toml`, which says what an add-on is and whose.

use std::path::Path;

use anyhow::{Result, ensure};
use hardpoint_files::Text;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

pub const MANIFEST: &str = "addon.toml";
const FORMAT: u32 = 1;
const MOST_CHARS: usize = 200;

/// An author may leave anything out; `pack` writes it all.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    pub format: u32,
    pub id: String,
    pub version: String,
    pub author: String,
    #[serde(alias = "license")]
    pub licence: String,
}

impl Default for Manifest {
    fn default() -> Self {
        let [id, version, author, licence] = Default::default();
        Manifest { format: FORMAT, id, version, author, licence }
    }
}

impl Manifest {
    /// From its bytes, if the add-on at `source` has one.
    pub fn read(source: &Path, bytes: Option<&Vec<u8>>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Heading {
            #[serde(default)]
            format: u32,
            #[serde(flatten)]
            _rest: IgnoredAny,
        }
        let Some(bytes) = bytes else { return Ok(Manifest::default()) };
        let text = Text::new(source.join(MANIFEST), bytes)?;
        let format = text.toml::<Heading>()?.format;
        ensure!(
            format <= FORMAT,
            text.error(format!(
                "it has format {format}, and this hardpoint reads {FORMAT}; update hardpoint"
            ))
        );
        let manifest: Manifest = text.toml()?;
        // They are shown when the user is asked to trust the add-on, so none may forge a line.
        let is_a_line = |field: &&String| {
            field.chars().count() <= MOST_CHARS && !field.contains(char::is_control)
        };
        let fields = [&manifest.id, &manifest.version, &manifest.author, &manifest.licence];
        ensure!(
            fields.iter().all(is_a_line),
            text.error(format!("each value must be one line of at most {MOST_CHARS} characters"))
        );
        Ok(manifest)
    }

    pub fn to_toml(&self) -> String {
        let mut document = toml_edit::DocumentMut::new();
        document["format"] = toml_edit::value(i64::from(FORMAT));
        let Manifest { id, version, author, licence, .. } = self;
        for (key, text) in
            [("id", id), ("version", version), ("author", author), ("licence", licence)]
        {
            document[key] = toml_edit::value(text);
        }
        document.to_string()
    }
}

/// An add-on's id names its folder, so it must be one plain name.
pub fn check_id(id: &str) -> Result<()> {
    let is_odd = |c: char| c.is_control() || r"/\:".contains(c);
    ensure!(
        !id.is_empty() && !id.starts_with('.') && !id.contains(is_odd),
        "{id:?} is not an add-on's id: it must be a plain name for a folder"
    );
    Ok(())
}
