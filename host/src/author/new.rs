//! `hardpoint new`: a working project, from templates and an SDK that the executable carries.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf, is_separator};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use clap::error::ErrorKind;
use hardpoint_engine::platform;
use serde_json::json;

/// Under `templates/`, `sdk/src/` and `sdk/include/`.
const CARRIED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/carried.rs"));

#[derive(clap::Args)]
pub struct Options {
    /// A new or empty folder; its name is the plugin's id
    dir: PathBuf,
    #[arg(long, default_value = "aircraft")]
    kind: Kind,
    /// C is for aircraft, objects and net drivers, and TOML for aircraft
    #[arg(long, default_value = "rust")]
    lang: Language,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Kind {
    Aircraft,
    Object,
    Display,
    Graphics,
    Net,
    Pilot,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Language {
    Rust,
    C,
    Toml,
}

pub fn run(&Options { ref dir, kind, lang }: &Options, json: bool) -> Result<u8> {
    if template(kind, lang).next().is_none() {
        let why = "that kind has no template in that language; leave out --lang\n";
        clap::Error::raw(ErrorKind::ArgumentConflict, why).exit();
    }
    let shown = dir.display();
    ensure!(!dir.exists() || dir.is_dir(), "{shown} is a file; name a new or empty folder");
    let is_empty = fs::read_dir(dir).map_or(true, |mut entries| entries.next().is_none());
    ensure!(is_empty, "{shown} is not empty, so it is left as it is; name a new or empty folder");
    let whole = platform::real_path(dir).or_else(|_| std::path::absolute(dir))?;
    let name = whole.file_name().unwrap_or_default().to_string_lossy();
    let id = plain(&name, |c| c.is_alphanumeric() || "-_.".contains(c));
    ensure!(!id.is_empty(), "{shown} gives no id; put a letter or a digit in the folder's name");

    for (name, text) in files(kind, lang, &id) {
        let path = dir.join(name);
        fs::create_dir_all(path.parent().unwrap_or(dir))
            .and_then(|()| fs::write(&path, text))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    // Data has no id but its folder's name.
    let id = if lang == Language::Toml { &*name } else { &id };
    let words = format!(
        "Made `{id}` in {shown}. Fly it, and change {} as you go:\n\n  {}",
        dir.join(main_file(kind, lang)).display(),
        dev_command(&for_a_shell(dir), kind, id)
    );
    super::report(json, &json!({"id": id, "folder": whole.to_string_lossy()}), &words)
}

/// The runs of `kept` characters, joined by hyphens. No others reach generated source, so a name
/// cannot end a string or a comment there.
fn plain(name: &str, kept: fn(char) -> bool) -> String {
    let words: Vec<_> = name.split(|c| !kept(c)).filter(|word| !word.is_empty()).collect();
    words.join("-").trim_start_matches(['.', '-']).into()
}

/// A path as it must be typed.
pub(super) fn for_a_shell(path: &Path) -> String {
    let text = path.to_string_lossy();
    let is_plain =
        text.chars().all(|c| c.is_alphanumeric() || ".-_".contains(c) || is_separator(c));
    if is_plain { text.into() } else { platform::quote(&text) }
}

fn carried(name: &str) -> &'static str {
    CARRIED.iter().find(|(carried, _)| *carried == name).expect("the build script lists it").1
}

/// Of the cargo package and the library: ASCII, and not that of a dependency.
fn package_name(id: &str) -> String {
    let name = plain(&id.to_lowercase(), |c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let crates = carried("templates/rust/Cargo.lock.in").replace('_', "-");
    let is_taken = crates.contains(&format!("name = \"{}\"", name.replace('_', "-")));
    match name.starts_with(char::is_alphabetic) && !is_taken {
        true => name,
        false => format!("plugin-{name}").trim_end_matches('-').into(),
    }
}

/// The files that are particular to one kind in one language, if it has a template there.
fn template(kind: Kind, lang: Language) -> impl Iterator<Item = (&'static str, &'static str)> {
    let folder = format!("templates/{lang:?}-{kind:?}/").to_lowercase();
    CARRIED.iter().filter_map(move |(name, text)| Some((name.strip_prefix(&folder)?, *text)))
}

/// The file to start in.
fn main_file(kind: Kind, lang: Language) -> String {
    match lang {
        Language::Rust => "src/lib.rs".into(),
        Language::C | Language::Toml => format!("{kind:?}.{lang:?}").to_lowercase(),
    }
}

/// The name and the text of each of the project's files.
fn files(kind: Kind, lang: Language, id: &str) -> Vec<(&'static str, String)> {
    let mut files = vec![
        ("addon.toml", carried("templates/addon.toml")),
        ("README.md", carried("templates/README.md")),
    ];
    files.extend(template(kind, lang));
    match lang {
        Language::Rust => {
            files.extend([
                (".gitignore", "/target\n/*.zip\n"),
                ("Cargo.toml", carried("templates/rust/Cargo.toml.in")),
                ("Cargo.lock", carried("templates/rust/Cargo.lock.in")),
                ("sdk/Cargo.toml", carried("templates/rust/sdk.toml.in")),
            ]);
            files.extend(CARRIED.iter().filter(|(name, _)| name.starts_with("sdk/")));
        }
        Language::C => files.extend([
            (".gitignore", "/@LIBRARY@\n/*.zip\n"),
            ("Makefile", carried("templates/c/Makefile")),
            ("hardpoint.h", carried("sdk/include/hardpoint.h")),
        ]),
        Language::Toml => {}
    }
    let package = package_name(id);
    let blanks = [
        ("@LIBRARY@", format!("{DLL_PREFIX}{}{DLL_SUFFIX}", package.replace('-', "_"))),
        ("@PACKAGE@", package),
        ("@MAIN@", main_file(kind, lang)),
        ("@DEV@", dev_command(".", kind, id)),
        ("@VERSION@", env!("CARGO_PKG_VERSION").into()),
        ("@ID@", id.into()),
    ];
    let fill = |text: &str| {
        blanks.iter().fold(text.to_owned(), |text, (blank, filling)| text.replace(blank, filling))
    };
    files.into_iter().map(|(name, text)| (name, fill(text))).collect()
}

/// A net driver does nothing until a port uses it.
fn dev_command(dir: &str, kind: Kind, id: &str) -> String {
    match kind {
        Kind::Net => format!("hardpoint dev {dir} --port {id}:127.0.0.1:4620"),
        _ => format!("hardpoint dev {dir}"),
    }
}
