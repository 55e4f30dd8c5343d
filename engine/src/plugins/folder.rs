//! A folder of aircraft data, read into memory. A plugin sees these bytes and nothing else.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hardpoint_files::{Text, limits};
use hardpoint_plugin_api::sdk::{Source, SourceFile};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize, Serializer};
use xxhash_rust::xxh3::Xxh3;

use super::Entry;
use super::scan::listings;

/// The file that describes a data aircraft.
pub const MAIN_FILE: &str = "aircraft.toml";
const MOST_FILES: usize = 2_000;
const MOST_BYTES: u64 = 512 << 20;
const MOST_DEPTH: usize = 4;

/// The files of one data aircraft.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Folder {
    /// Where they were, for messages.
    pub path: PathBuf,
    /// By their paths within it.
    #[serde(serialize_with = "whole_files")]
    pub files: BTreeMap<String, Vec<u8>>,
}

/// In the form that serde gives them by itself, but not a byte at a time.
fn whole_files<S: Serializer>(files: &BTreeMap<String, Vec<u8>>, to: S) -> Result<S::Ok, S::Error> {
    struct Bytes<'a>(&'a [u8]);
    impl Serialize for Bytes<'_> {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            to.serialize_bytes(self.0)
        }
    }
    to.collect_map(files.iter().map(|(name, content)| (name, Bytes(content))))
}

/// The extensions of the files that belong to an aircraft: those of its description and its model,
/// and those that readers accept. Any other file, such as a trace, can change without a reload.
pub fn extensions(entries: &[Entry]) -> Vec<String> {
    let accepted = listings(entries).flat_map(|listing| &listing.accepts);
    let accepted =
        accepted.map(|form| form.trim_start_matches('+')).filter(|form| form.starts_with('.'));
    [".toml", ".glb", ".gltf", ".bin"].into_iter().chain(accepted).map(String::from).collect()
}

/// The files under `folder` that have those extensions and are not hidden or build products, in order.
pub fn list(folder: &Path, extensions: &[String]) -> Vec<(String, Metadata)> {
    fn walk(
        folder: &Path,
        prefix: &str,
        extensions: &[String],
        found: &mut Vec<(String, Metadata)>,
    ) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let wanted = !name.starts_with(['.', '#']) && name != "target";
            match fs::metadata(entry.path()) {
                _ if !wanted || found.len() > MOST_FILES => {}
                Ok(about)
                    if about.is_file()
                        && extension(&name).is_some_and(|e| extensions.contains(&e)) =>
                {
                    found.push((format!("{prefix}{name}"), about))
                }
                Ok(about) if about.is_dir() && prefix.matches('/').count() < MOST_DEPTH => {
                    walk(&entry.path(), &format!("{prefix}{name}/"), extensions, found);
                }
                _ => {}
            }
        }
    }
    let mut found = Vec::new();
    walk(folder, "", extensions, &mut found);
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found
}

/// Where an aircraft's files are. Its main file stands for the folder that it is in.
pub(super) fn extent(path: &Path) -> &Path {
    let is_main = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(MAIN_FILE));
    path.parent().filter(|_| is_main).unwrap_or(path)
}

impl Folder {
    /// Reads a folder, or one file as if it were alone in its folder.
    pub(super) fn read(path: &Path, extensions: &[String]) -> Result<Self> {
        let path = extent(path);
        let read = |path: &Path| {
            limits::check_size(path, path.metadata().map_or(0, |about| about.len()))?;
            fs::read(path).with_context(|| format!("cannot read {}", path.display()))
        };
        if let (true, Some(folder), Some(name)) = (path.is_file(), path.parent(), path.file_name())
        {
            ensure!(path.metadata()?.len() <= MOST_BYTES, "{} is over 512 MB", path.display());
            let files = [(name.to_string_lossy().into_owned(), read(path)?)].into();
            return Ok(Folder { path: folder.into(), files });
        }
        let (listed, home) = (list(path, extensions), path.canonicalize()?);
        let bytes: u64 = listed.iter().map(|(_, about)| about.len()).sum();
        ensure!(
            listed.len() <= MOST_FILES && bytes <= MOST_BYTES,
            "{} holds more than an aircraft may: {MOST_FILES} files and 512 MB",
            path.display()
        );
        let mut files = BTreeMap::new();
        for (name, _) in listed {
            let file = path.join(&name);
            ensure!(
                file.canonicalize().is_ok_and(|real| real.starts_with(&home)),
                "{} is a link to outside the aircraft's folder: put a copy there instead",
                file.display()
            );
            files.insert(name, read(&file)?);
        }
        Ok(Folder { path: path.into(), files })
    }

    /// Its PNG files as they are now. They are no part of it, so that a screenshot reloads nothing.
    pub fn pictures(&self) -> Result<Self> {
        Folder::read(&self.path, &[".png".into()])
    }

    /// Of the names and the contents.
    pub fn hash(&self) -> u64 {
        let mut hash = Xxh3::new();
        for (name, content) in &self.files {
            [name.as_bytes(), &content.len().to_le_bytes(), content]
                .iter()
                .for_each(|part| hash.update(part));
        }
        hash.digest()
    }

    /// As a plugin sees it.
    pub fn source<'a>(&'a self, id: &'a str) -> Source<'a> {
        let files =
            self.files.iter().map(|(name, content)| SourceFile { name: name.into(), content });
        Source { id: id.into(), folder: self.path.clone(), files: files.collect() }
    }

    /// What a reader must accept to take it: `model=KEY`, or else any of its files' extensions.
    pub fn forms(&self) -> Result<Vec<String>> {
        #[derive(Deserialize)]
        struct Heading {
            #[serde(default)]
            model: String,
            #[serde(flatten)]
            _rest: IgnoredAny,
        }
        let source = self.source("");
        if let Some(file) = source.file(MAIN_FILE) {
            let heading: Heading = Text::new(self.path.join(&*file.name), file.content)?.toml()?;
            return Ok(vec![format!("model={}", heading.model.to_lowercase())]);
        }
        Ok(self.files.keys().filter_map(|name| extension(name)).collect())
    }
}

/// With its dot, in lower case.
pub fn extension(name: &str) -> Option<String> {
    Some(format!(".{}", Path::new(name).extension()?.to_str()?.to_lowercase()))
}
