//! `hardpoint install`, and a file dropped on the window: all of an add-on, or nothing.

use std::collections::BTreeSet;
use std::env::consts::DLL_SUFFIX;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result, bail, ensure};
use hardpoint_engine::plugins::{Offer, Place, is_library, kind_of};
use serde::Serialize;

use super::addon::{MANIFEST, Manifest, check_id};
use super::check;
use super::contents::{Contents, file_name, library_folder};
use super::project::Project;
use super::receipt::Receipt;
use crate::places::Places;

#[derive(clap::Args)]
pub struct Options {
    /// A zip, a folder, a library or a .dml file
    #[arg(value_name = "ZIP|DIR")]
    path: PathBuf,
    /// Agrees to run its native code, and to hide or replace what has the same id
    #[arg(long, short)]
    yes: bool,
}

/// Puts a question to the user, and gives the answer.
pub type Ask<'a> = &'a mut dyn FnMut(&str) -> Result<bool>;

/// Puts a question to the user, and fails unless the answer is yes.
type Agree<'a> = &'a mut dyn FnMut(String) -> Result<()>;

/// An add-on that is now in the user's plugin folder.
#[derive(Debug, Serialize)]
pub struct Installed {
    pub id: String,
    pub version: String,
    pub folder: PathBuf,
    /// Such as "aircraft glider".
    pub offers: Vec<String>,
}

impl fmt::Display for Installed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let title = format!("{} {}", self.id, self.version);
        write!(
            out,
            "Installed {} in {}: {}",
            title.trim_end(),
            self.folder.display(),
            self.offers.join(", ")
        )
    }
}

pub(super) fn run(Options { path, yes }: &Options, json: bool) -> Result<u8> {
    let mut ask = |question: &str| {
        if *yes {
            crate::cli::output::tell(&format!("{question} Yes."));
            return Ok(true);
        }
        ensure!(
            io::stdin().is_terminal(),
            "{question} There is no terminal to answer on; --yes agrees"
        );
        eprint!("{question} [y/N] ");
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        Ok(["y", "yes"].contains(&&*answer.trim().to_lowercase()))
    };
    let (places, _lease) = Places::prepare()?;
    let installed = install(path, &places, &mut ask)?;
    super::report(json, &installed, &installed.to_string())
}

/// Installs a zip, a folder or a library. Nothing of it runs until the user has agreed to that. It
/// loads no plugin into this process, so it may run on any thread.
pub fn install(path: &Path, places: &Places, ask: Ask) -> Result<Installed> {
    let mut agree = |question: String| {
        ensure!(ask(&question)?, "you declined, so nothing has changed");
        Ok(())
    };
    carry_out(path, places, &mut agree)
        .with_context(|| format!("cannot install {}", path.display()))
}

fn carry_out(path: &Path, places: &Places, agree: Agree) -> Result<Installed> {
    let plugins = places.user_plugins.as_deref().context("there is no home folder")?;
    let (mut contents, manifest) = read_with_consent(path, agree)?;
    let mut id = if manifest.id.is_empty() { contents.name.clone() } else { manifest.id.clone() };
    keep_own_platform(&mut contents)?;
    check_id(&id)?;

    // Hidden, so that no flight sees it, and beside its place, so that one rename puts it there.
    let staging = fs::create_dir_all(plugins)
        .and_then(|()| tempfile::TempDir::with_prefix_in(".installing-", plugins))
        .with_context(|| format!("cannot write in {}", plugins.display()))?;
    let staged = staging.path().join("new").join(&id);
    contents.write(&staged)?;
    let (offers, rivals) = try_out(&staged, places).map_err(|error| {
        anyhow::anyhow!(format!("{error:#}").replace(&*staged.to_string_lossy(), &id))
    })?;
    if let Some(library) =
        offers.iter().find(|offer| offer.library.is_some() && manifest.id.is_empty())
    {
        id.clone_from(&library.listing.id);
        check_id(&id)?;
    }

    let folder = plugins.join(&id);
    for rival in rivals.iter().filter(|rival| !rival.path.starts_with(&folder)) {
        agree(rivalry(rival, &folder))?;
    }
    Receipt::of(&contents, &manifest.version, &offers).write(&staged)?;
    let earlier = staging.path().join("earlier");
    let replacing = folder.symlink_metadata().is_ok();
    if replacing {
        agree(replacement(&folder)?)?;
        fs::rename(&folder, &earlier)?;
    }
    fs::rename(&staged, &folder)
        .inspect_err(|_| _ = replacing.then(|| fs::rename(&earlier, &folder)))?;
    let offers = offers.iter().map(describe).collect();
    Ok(Installed { id, version: manifest.version, folder, offers })
}

/// The question to ask about what has the same id as something that is to go in `folder`.
fn rivalry(rival: &Offer, folder: &Path) -> String {
    let whose = match rival.place {
        Place::Stock => "that comes with hardpoint".into(),
        _ => format!("in {}", rival.path.display()),
    };
    // Within the user's folder, the earlier name wins.
    let rival_wins = rival.place == Place::User && *rival.path < *folder;
    let effect = if rival_wins { "would be hidden by it" } else { "would hide it" };
    let (rival, id) = (describe(rival), file_name(folder));
    format!("There is already the {rival} {whose}, and {id} {effect}. Go on?")
}

/// The question to ask about the add-on in `folder`, unless replacing it would lose the user's files.
fn replacement(folder: &Path) -> Result<String> {
    let receipt = Receipt::read(folder)?.filter(|receipt| receipt.covers(folder));
    let receipt = receipt.with_context(|| {
        format!("{} holds files of your own; move it away first", folder.display())
    })?;
    let title = format!("{} {}", file_name(folder), receipt.version);
    Ok(format!("{} is installed already. Replace it?", title.trim_end()))
}

fn describe(offer: &Offer) -> String {
    format!("{} `{}`", kind_of(&offer.listing.interface), offer.listing.id)
}

/// Building a project runs its code too, so there the question comes before the build.
fn read_with_consent(path: &Path, agree: Agree) -> Result<(Contents, Manifest)> {
    const RISK: &str = "native code, which runs with all your rights. Do you trust it?";
    ensure!(path.exists(), "there is no such file or folder");
    let project = path.is_dir().then(|| Project::open(path)).transpose()?;
    let project = project.filter(|project| project.tool.is_some());
    let contents = match &project {
        Some(project) => {
            agree(format!("{} builds {RISK}", path.display()))?;
            project.contents()?
        }
        None => Contents::read(path)?,
    };
    let manifest = Manifest::read(path, contents.files.get(MANIFEST))?;
    if project.is_none() && contents.has_native_code() {
        let author = if manifest.author.is_empty() {
            "no author".into()
        } else {
            format!("{:?} as its author", manifest.author)
        };
        agree(format!("{} names {author}, and holds {RISK}", path.display()))?;
    }
    Ok((contents, manifest))
}

/// Other computers' libraries are of no use here, and one that lay at the top would be refused at
/// every start.
fn keep_own_platform(contents: &mut Contents) -> Result<()> {
    let own = library_folder();
    let is_ours =
        |name: &str| name.starts_with(&own) || !name.contains('/') && name.ends_with(DLL_SUFFIX);
    let libraries = contents.files.keys().filter(|name| is_library(name.as_ref()));
    let (ours, others): (BTreeSet<_>, BTreeSet<_>) =
        libraries.cloned().partition(|name| is_ours(name));
    ensure!(
        others.is_empty() || !ours.is_empty(),
        "it has no library for this computer, in {own}; it has {others:?}"
    );
    contents.files.retain(|name, _| !others.contains(name));
    Ok(())
}

/// What the files offer, and what offers the same ids already; or why they do not load.
fn try_out(staged: &Path, places: &Places) -> Result<(Vec<Offer>, Vec<Offer>)> {
    let parts = check::parts(staged);
    let catalog = places.catalog(&parts, &[]);
    for entry in catalog.entries().iter().filter(|entry| parts.contains(&entry.path)) {
        if let Some(problem) = &entry.problem {
            bail!("{}: {}", entry.path.display(), problem.why());
        }
    }
    let loads = check::Options { only: Some("loads".into()), ..Default::default() };
    if let Some(failure) =
        check::outcomes(staged, &loads, places)?.iter().find(|found| found.is_failure())
    {
        bail!("{}", failure.detail);
    }
    let (own, others): (Vec<_>, Vec<_>) =
        catalog.offers().iter().cloned().partition(|offer| parts.contains(&offer.path));
    let is_rival =
        |other: &Offer| other.hidden_by.as_ref().is_some_and(|path| parts.contains(path));
    Ok((own, others.into_iter().filter(is_rival).collect()))
}
