//! `hardpoint pack`: a checked zip to share.

use std::collections::BTreeSet;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf, is_separator};

use anyhow::{Context, Result, bail, ensure};
use hardpoint_engine::plugins::{Store, is_library};
use serde_json::json;
use zip::write::SimpleFileOptions;

use super::addon::{MANIFEST, Manifest, check_id};
use super::check;
use super::contents::{Contents, is_zip};
use super::project::Project;
use crate::cli::output;
use crate::places::Places;

const FIRST_VERSION: &str = "0.1.0";

#[derive(clap::Args)]
#[command(after_help = "\
The id, version, author and licence are those in the folder's addon.toml. Libraries built for other
computers go in the folder's lib/OS-PROCESSOR, as in lib/windows-x86_64, and are packed unchecked.")]
pub struct Options {
    /// A project in Rust or C, or a folder of aircraft data
    dir: PathBuf,
    /// The zip to write, or a folder for it [default: ID-VERSION.zip]
    #[arg(long, value_name = "FILE.zip")]
    out: Option<PathBuf>,
}

pub fn run(Options { dir, out }: &Options, json: bool) -> Result<u8> {
    if let Some(out) = out.as_ref().filter(|out| out.is_file()) {
        ensure!(is_zip(out), "{} is no zip, so it is not written over", out.display());
    }
    let (contents, manifest) =
        gather(&Project::open(dir)?).with_context(|| format!("cannot pack {}", dir.display()))?;
    let Manifest { id, version, author, licence, .. } = &manifest;
    for (key, _) in [("author", author), ("licence", licence)].iter().filter(|key| key.1.is_empty())
    {
        output::tell(&format!(
            "warning: it names no {key}; give one in {}",
            dir.join(MANIFEST).display()
        ));
    }

    let usual = format!("{id}-{version}.zip").replace(['/', '\\'], "-");
    let is_folder = |out: &Path| out.is_dir() || out.to_string_lossy().ends_with(is_separator);
    let path = match out {
        Some(file) if !is_folder(file) => file.clone(),
        folder => folder.clone().unwrap_or_default().join(usual),
    };
    let whole = std::path::absolute(&path)?;
    write_zip(&whole, id, &contents).with_context(|| format!("cannot write {}", path.display()))?;

    let libraries = contents.files.keys().filter(|name| is_library(name.as_ref()));
    let platforms: BTreeSet<_> = libraries.filter_map(|name| name.split('/').nth(1)).collect();
    let report = json!({"file": whole.to_string_lossy(), "id": id, "version": version, "author": author,
        "licence": licence, "platforms": platforms});
    let runs_on = if platforms.is_empty() {
        "any computer".into()
    } else {
        Vec::from_iter(platforms).join(", ")
    };
    super::report(
        json,
        &report,
        &format!("Packed {id} {version}, for {runs_on}, in {}", path.display()),
    )
}

fn write_zip(path: &Path, id: &str, contents: &Contents) -> Result<()> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in &contents.files {
        zip.start_file(format!("{id}/{name}"), SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(Store::write_whole(path, &zip.finish()?.into_inner())?)
}

/// Builds it, and checks the very files that will be shared.
fn gather(project: &Project) -> Result<(Contents, Manifest)> {
    let mut contents = project.contents()?;
    let mut manifest = Manifest::read(&project.folder, contents.files.get(MANIFEST))?;
    let (places, _lease) = Places::prepare()?;
    let staged = contents.stage(&places)?;
    let outcomes = check::outcomes(&staged, &check::Options::default(), &places)?;
    let failures: String =
        outcomes.iter().filter(|found| found.is_failure()).map(check::Outcome::lines).collect();
    if !failures.is_empty() {
        let failures =
            failures.replace(&*staged.to_string_lossy(), &project.folder.to_string_lossy());
        bail!("it fails `hardpoint check`:\n{}", failures.trim_end());
    }

    let catalog = places.catalog(&check::parts(&staged), &[]);
    let library = catalog
        .offers()
        .iter()
        .find(|offer| offer.path.starts_with(&staged) && offer.library.is_some());
    if manifest.id.is_empty() {
        manifest.id = library.map_or(&contents.name, |offer| &offer.listing.id).clone();
    }
    if manifest.version.is_empty() {
        let release = library.map(|offer| &*offer.release).filter(|release| !release.is_empty());
        manifest.version = release.unwrap_or(FIRST_VERSION).into();
    }
    check_id(&manifest.id)?;
    contents.files.insert(MANIFEST.into(), manifest.to_toml().into());
    Ok((contents, manifest))
}
