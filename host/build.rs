//! Builds the stock plugins with a nested cargo and lists them for embedding: cargo neither
//! builds nor installs another package's cdylib.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use xxhash_rust::xxh3::xxh3_64;

fn main() {
    let out = PathBuf::from(variable("OUT_DIR"));
    let manifest = PathBuf::from(variable("CARGO_MANIFEST_DIR"));
    let root = manifest.parent().expect("the host is a member of the workspace");
    println!("cargo::rerun-if-env-changed=HARDPOINT_NO_EMBED");
    println!("cargo::rustc-env=HARDPOINT_TARGET={}", variable("TARGET"));
    fs::write(out.join("carried.rs"), carried(root)).unwrap();
    let libraries = match env::var_os("HARDPOINT_NO_EMBED") {
        Some(_) => Vec::new(),
        None => build_plugins(root, &out),
    };
    let hashes: Vec<_> = libraries.iter().map(|path| xxh3_64(&fs::read(path).unwrap())).collect();
    let rows: String = libraries
        .iter()
        .zip(&hashes)
        .map(|(path, hash)| {
            format!("({:?}, {hash}, include_bytes!({path:?})),", path.file_name().unwrap())
        })
        .collect();
    fs::write(out.join("stock.rs"), format!("&[{rows}]")).unwrap();
    let all = hashes.iter().fold(0, |all, hash| all ^ hash);
    println!("cargo::rustc-env=HARDPOINT_STOCK_HASH={all:016x}");
}

/// The files from which `hardpoint new` makes a project, as a slice of names and texts.
fn carried(root: &Path) -> String {
    fn rows(path: &Path, name: &str) -> String {
        let Ok(entries) = fs::read_dir(path) else {
            return format!("({name:?}, include_str!({path:?})),");
        };
        let mut parts: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
        parts.sort();
        parts
            .iter()
            .map(|part| rows(&path.join(part), &format!("{name}/{}", part.display())))
            .collect()
    }
    let places = [
        ("host/templates", "templates"),
        ("plugin-api/src", "sdk/src"),
        ("plugin-api/include", "sdk/include"),
        ("LICENSE", "sdk/LICENSE"),
    ];
    let rows = places.map(|(path, name)| {
        println!("cargo::rerun-if-changed={}", root.join(path).display());
        rows(&root.join(path), name)
    });
    format!("&[{}]", rows.concat())
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}

fn build_plugins(root: &Path, out: &Path) -> Vec<PathBuf> {
    for input in ["plugins", "plugin-api", "files", "flight", "Cargo.toml"] {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    let mut names: Vec<String> = fs::read_dir(root.join("plugins"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|folder| folder.join("Cargo.toml").exists())
        .map(|folder| folder.file_name().unwrap().to_string_lossy().into_owned())
        .collect();
    names.sort();

    // OUT_DIR is <target>/<profile>/build/<package>/out: every profile shares one nested folder.
    let nested = out.ancestors().nth(4).unwrap_or(out).join("stock-plugins");
    let target = variable("TARGET");
    let status = Command::new(variable("CARGO"))
        .current_dir(root)
        .args(["build", "--profile", "plugin", "--target", &target, "--target-dir"])
        .arg(&nested)
        .args(names.iter().flat_map(|name| ["--package", name]))
        .env("CARGO_BUILD_BUILD_DIR", &nested)
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()
        .expect("cargo runs");
    assert!(status.success(), "the stock plugins did not build");

    let (prefix, extension) = match variable("CARGO_CFG_TARGET_OS").as_str() {
        "windows" => ("", "dll"),
        "macos" => ("lib", "dylib"),
        _ => ("lib", "so"),
    };
    let folder = nested.join(target).join("plugin");
    let library = |name: &String| format!("{prefix}{}.{extension}", name.replace('-', "_"));
    names.iter().map(|name| folder.join(library(name))).collect()
}
