//! An author's folder, and how it is built.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fmt, fs, thread};

use anyhow::{Context, Result, bail, ensure};
use hardpoint_engine::platform::real_path;
use hardpoint_engine::plugins::{MAIN_FILE, is_library};
use serde::Deserialize;

use super::contents::Contents;
use crate::cli::output;

/// As much of a compiler's text as fits over a flight.
const SHOWN_LINES: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Cargo,
    Make,
}

pub struct Project {
    /// Absolute.
    pub folder: PathBuf,
    /// None for data, and for an add-on that is built already.
    pub tool: Option<Tool>,
}

/// What a build left.
pub struct Built {
    /// The library, or the folder itself if there was nothing to build.
    pub path: PathBuf,
    /// The folders of the local crates that went into it.
    pub crates: Vec<PathBuf>,
}

/// A compiler's complaint, which has been on standard error in full.
#[derive(Debug)]
pub struct BuildFailed(pub String);

impl fmt::Display for BuildFailed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "it does not build: {}", self.0.lines().next().unwrap_or_default())
    }
}

impl std::error::Error for BuildFailed {}

/// Cargo's `compiler-artifact` message.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    manifest_path: PathBuf,
    target: Target,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    crate_types: Vec<String>,
}

impl Project {
    pub fn open(folder: &Path) -> Result<Self> {
        ensure!(folder.is_dir(), "{}: there is no such folder", folder.display());
        let signs = [
            (MAIN_FILE, None),
            ("Cargo.toml", Some(Tool::Cargo)),
            ("Makefile", Some(Tool::Make)),
            ("makefile", Some(Tool::Make)),
        ];
        let tool =
            signs.iter().find(|(file, _)| folder.join(file).is_file()).and_then(|sign| sign.1);
        Ok(Project { folder: real_path(folder)?, tool })
    }

    pub fn build(&self) -> Result<Built> {
        match self.tool {
            None => Ok(Built { path: self.folder.clone(), crates: Vec::new() }),
            Some(Tool::Cargo) => self.cargo(),
            Some(Tool::Make) => self.make(&["-s"]),
        }
    }

    /// Builds it after a source was saved during the last build: by the files' times, make would
    /// take that build's library for the newer.
    pub fn build_again(&self) -> Result<Built> {
        if self.tool == Some(Tool::Make) { self.make(&["-s", "-B"]) } else { self.build() }
    }

    /// Builds it, and gives what there is to share.
    pub fn contents(&self) -> Result<Contents> {
        match self.tool {
            Some(_) => Contents::of_project(self, &self.build()?.path),
            None => Contents::read(&self.folder),
        }
    }

    fn cargo(&self) -> Result<Built> {
        let arguments = ["build", "--release", "--message-format=json-render-diagnostics"];
        let messages = self.run("cargo", &arguments)?;
        let artifacts = messages.lines().flat_map(serde_json::from_str::<Artifact>);
        let local: Vec<_> = artifacts.filter(|made| made.package_id.starts_with("path+")).collect();
        let is_plugin =
            |made: &&Artifact| made.target.crate_types.iter().any(|kind| kind == "cdylib");
        let plugins: Vec<_> = local.iter().filter(is_plugin).collect();
        let own = plugins.iter().find(|made| made.manifest_path.parent() == Some(&self.folder));
        let (manifest, crates) = (self.folder.join("Cargo.toml"), local.iter());
        let plugin = match (own, &plugins[..]) {
            (Some(plugin), _) | (None, [plugin]) => plugin,
            (None, []) => bail!(
                "{} builds no plugin; under [lib], give crate-type = [\"cdylib\"]",
                manifest.display()
            ),
            _ => bail!("{} builds several plugins; name one member's folder", manifest.display()),
        };
        let path = plugin.filenames.iter().find(|file| is_library(file));
        Ok(Built {
            path: path.context("cargo named no library")?.clone(),
            crates: crates.filter_map(|made| Some(made.manifest_path.parent()?.into())).collect(),
        })
    }

    fn make(&self, arguments: &[&str]) -> Result<Built> {
        let said = self.run("make", arguments)?;
        said.lines().for_each(output::tell);
        let files = fs::read_dir(&self.folder)?.flatten().filter(|file| is_library(&file.path()));
        let newest =
            files.max_by_key(|file| file.metadata().and_then(|about| about.modified()).ok());
        let newest =
            newest.with_context(|| format!("make left no library in {}", self.folder.display()))?;
        Ok(Built { path: newest.path(), crates: Vec::new() })
    }

    /// Runs a build tool, passes on its standard error as it comes, and gives its standard output.
    fn run(&self, tool: &str, arguments: &[&str]) -> Result<String> {
        ensure!(self.folder.is_dir(), "{} has been moved or removed", self.folder.display());
        let mut child = Command::new(tool)
            .args(arguments)
            .current_dir(&self.folder)
            .env("CARGO_TERM_COLOR", "never")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .with_context(|| {
                format!("cannot run `{tool}`, which builds this project; install it")
            })?;
        let (mut stdout, stderr) = child.stdout.take().zip(child.stderr.take()).expect("piped");
        let reader = thread::spawn(move || {
            let mut bytes = Vec::new();
            stdout.read_to_end(&mut bytes).map(|_| bytes)
        });
        let lines = BufReader::new(stderr).split(b'\n').map_while(Result::ok);
        let lines = lines.map(|line| String::from_utf8_lossy(&line).into_owned());
        let said: Vec<_> = lines.inspect(|line| output::tell(line)).collect();
        if !child.wait()?.success() {
            let is_error = |line: &String| line.starts_with("error") || line.contains("error:");
            let from =
                said.iter().position(is_error).unwrap_or(said.len().saturating_sub(SHOWN_LINES));
            bail!(BuildFailed(said[from..said.len().min(from + SHOWN_LINES)].join("\n")));
        }
        Ok(String::from_utf8_lossy(&reader.join().expect("it only reads")?).into())
    }
}
