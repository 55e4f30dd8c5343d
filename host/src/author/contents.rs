//! An add-on's files, read into memory from a zip, a folder or a project, under names that are safe
//! to join to a folder's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hardpoint_engine::plugins::{MAIN_FILE, is_library, platform_folder};

use super::addon::MANIFEST;
use super::project::Project;
use crate::places::Places;

const MOST_BYTES: u64 = 512 << 20;
const MOST_FILES: usize = 2_000;
const MOST_DEPTH: usize = 32;

#[derive(Default)]
pub struct Contents {
    /// With `/` between the parts of each name.
    pub files: BTreeMap<String, Vec<u8>>,
    /// That of the folder which holds them, or else of the zip.
    pub name: String,
    bytes: u64,
}

/// The name with `/` between its parts, unless it could lead out of the folder that it is joined to.
pub fn safe_name(name: &str) -> Result<String> {
    let parts: Vec<_> = name.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
    ensure!(
        !name.starts_with(['/', '\\']) && !name.contains([':', '\0']) && !parts.contains(&".."),
        "it holds {name:?}, which leads outside its own folder"
    );
    ensure!(parts.len() <= MOST_DEPTH, "its folders are nested more than {MOST_DEPTH} deep");
    Ok(parts.join("/"))
}

/// What archivers, file managers and editors leave behind.
pub fn is_litter(part: &str) -> bool {
    let known = ["__macosx", "thumbs.db", "desktop.ini"];
    part.starts_with(['.', '#']) || part.ends_with('~') || known.contains(&&*part.to_lowercase())
}

/// Litter, or what a build leaves, which no flight reads.
fn is_left_out(part: &str) -> bool {
    is_litter(part) || part.eq_ignore_ascii_case("target")
}

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The folder of an add-on that holds its libraries for this computer, with a `/` after it.
pub fn library_folder() -> String {
    platform_folder().iter().map(|part| format!("{}/", part.display())).collect()
}

impl Contents {
    /// From a zip, a folder, or a lone library or DAVE-ML file, however deep the add-on lies in it.
    pub fn read(path: &Path) -> Result<Self> {
        let whole = path.canonicalize()?;
        let mut contents = Contents { name: file_name(&whole), ..Contents::default() };
        if whole.is_dir() {
            contents.add_folder(&whole, &whole, "")?;
        } else if is_library(path) {
            contents.add_library(path)?;
        } else {
            contents.name = file_name(&path.with_extension(""));
            let name = file_name(path);
            ensure!(!name.eq_ignore_ascii_case(MAIN_FILE), "name the folder that it is in instead");
            match name.to_lowercase().ends_with(".dml") {
                true => contents.add_file(name, path)?,
                false => contents.add_zip(path)?,
            }
        }
        contents.unnest()?;
        Ok(contents)
    }

    /// What there is to share of a project whose build made `library`: no sources.
    pub fn of_project(project: &Project, library: &Path) -> Result<Self> {
        let mut contents = Contents { name: file_name(&project.folder), ..Contents::default() };
        let others = project.folder.join("lib");
        if others.is_dir() {
            contents.add_folder(&project.folder, &others, "lib/")?;
            let own = library_folder();
            contents.files.retain(|name, _| is_library(name.as_ref()) && !name.starts_with(&own));
        }
        for path in fs::read_dir(&project.folder)?.flatten().map(|entry| entry.path()) {
            let name = file_name(&path);
            let papers = [MANIFEST, "readme", "license", "licence", "copying"];
            let is_paper = papers.iter().any(|paper| name.to_lowercase().starts_with(paper));
            if is_paper && path.is_file() && !is_litter(&name) {
                contents.add_file(name, &path)?;
            }
        }
        contents.add_library(library)?;
        Ok(contents)
    }

    pub fn has_native_code(&self) -> bool {
        self.files.keys().any(|name| is_library(name.as_ref()))
    }

    /// `declared_bytes` refuses the usual bomb at once; what is really read bounds the rest.
    fn add(&mut self, name: String, declared_bytes: u64, content: impl Read) -> Result<()> {
        let too_large = || {
            format!(
                "it unpacks to more than an add-on may: {MOST_FILES} files and {} MB",
                MOST_BYTES >> 20
            )
        };
        let room = MOST_BYTES - self.bytes;
        ensure!(declared_bytes <= room && self.files.len() < MOST_FILES, too_large());
        let mut bytes = Vec::new();
        let read = content.take(room + 1).read_to_end(&mut bytes);
        let length = read.with_context(|| format!("cannot read {name:?}"))? as u64;
        ensure!(length <= room, too_large());
        self.bytes += length;
        ensure!(self.files.insert(name.clone(), bytes).is_none(), "it holds {name:?} twice");
        Ok(())
    }

    fn add_file(&mut self, name: String, path: &Path) -> Result<()> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        self.add(safe_name(&name)?, file.metadata()?.len(), file)
    }

    fn add_library(&mut self, path: &Path) -> Result<()> {
        self.add_file(library_folder() + &file_name(path), path)
    }

    fn add_folder(&mut self, home: &Path, folder: &Path, prefix: &str) -> Result<()> {
        safe_name(prefix)?;
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (path, name) = (entry.path(), file_name(&entry.path()));
            // The zips that `pack` has made here are no part of the next one.
            if is_left_out(&name) || is_zip(&path) {
                continue;
            }
            ensure!(
                !entry.file_type()?.is_symlink()
                    || path
                        .canonicalize()
                        .is_ok_and(|real| real.is_file() && real.starts_with(home)),
                "{} is a link to a folder or to outside the add-on; put a copy there instead",
                path.display()
            );
            if path.is_dir() {
                self.add_folder(home, &path, &format!("{prefix}{name}/"))?;
            } else if path.is_file() {
                self.add_file(format!("{prefix}{name}"), &path)?;
            }
        }
        Ok(())
    }

    fn add_zip(&mut self, path: &Path) -> Result<()> {
        let zip = zip::ZipArchive::new(BufReader::new(File::open(path)?));
        let mut zip = zip.context("it is not a whole zip, a folder, a library or a .dml file")?;
        // `pack` names the top folder after the add-on, which may be called anything.
        let is_packed_target = zip.index_for_name(&format!("target/{MANIFEST}")).is_some();
        for index in 0..zip.len() {
            let entry = zip.by_index(index)?;
            // Many archivers write UTF-8 without saying so.
            let given = str::from_utf8(entry.name_raw()).unwrap_or(entry.name());
            let name = safe_name(given)?;
            let inside = name.strip_prefix("target/").filter(|_| is_packed_target).unwrap_or(&name);
            let is_wanted = !inside.split('/').any(is_left_out);
            ensure!(!entry.is_symlink(), "it holds a link, {name:?}, which could lead anywhere");
            if !entry.is_dir() && !name.is_empty() && is_wanted {
                self.add(name, entry.size(), entry)?;
            }
        }
        Ok(())
    }

    /// Makes the add-on's own folder the top, and drops what lies outside it.
    fn unnest(&mut self) -> Result<()> {
        let signs: [fn(&str) -> bool; 4] = [
            |file| file == MANIFEST,
            |file| file == MAIN_FILE,
            |file| is_library(file.as_ref()),
            |file| file.ends_with(".dml"),
        ];
        let homes = |sign: &fn(&str) -> bool| {
            let marked = self.files.keys().filter_map(|name| {
                let mut parts: Vec<_> = name.split('/').collect();
                let file = parts.pop().filter(|file| sign(&file.to_lowercase()))?;
                let is_filed =
                    is_library(file.as_ref()) && parts.iter().nth_back(1) == Some(&"lib");
                parts.truncate(parts.len() - if is_filed { 2 } else { 0 });
                Some(parts.iter().map(|part| format!("{part}/")).collect::<String>())
            });
            marked.collect::<BTreeSet<_>>()
        };
        let Some(homes) = signs.iter().map(homes).find(|homes| !homes.is_empty()) else {
            bail!("it holds no add-on: no {MANIFEST}, {MAIN_FILE}, library or .dml file");
        };
        let home = homes.first().expect("it is not empty");
        if let Some(other) = homes.iter().find(|other| !other.starts_with(home)) {
            bail!(
                "it holds several add-ons, such as {home:?} and {other:?}; take their folders one by one"
            );
        }
        if !home.is_empty() {
            self.name = file_name(home.as_ref());
        }
        let inside = |(name, bytes): (String, _)| {
            let name = name.strip_prefix(home)?;
            Some((if name.eq_ignore_ascii_case(MANIFEST) { MANIFEST } else { name }.into(), bytes))
        };
        self.files = std::mem::take(&mut self.files).into_iter().filter_map(inside).collect();
        Ok(())
    }

    /// Writes them in the run's folder, to be checked, and says where.
    pub fn stage(&self, places: &Places) -> Result<PathBuf> {
        let folder = places.run.join("staged").join(self.name.trim_start_matches('.'));
        self.write(&folder).map(|()| folder)
    }

    /// Writes them in a folder that does not exist yet.
    pub fn write(&self, folder: &Path) -> Result<()> {
        for (name, bytes) in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, bytes))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}
