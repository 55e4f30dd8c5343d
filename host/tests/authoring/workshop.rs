//! Projects for the tests to work on.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::common::{Home, repository};

/// Makes a project, and gives its folder.
pub fn new(home: &Home, name: &str, kind: &str, language: &str) -> PathBuf {
    home.json(&["new", name, "--kind", kind, "--lang", language]);
    share_the_build(&home.path(name));
    home.path(name)
}

/// Moves a Rust project's target folder to one that all the tests share. Its SDK gets the times of
/// the originals, so that cargo builds that once too.
pub fn share_the_build(project: &Path) {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("authoring");
    if project.join("Cargo.toml").exists() {
        fs::create_dir_all(project.join(".cargo")).unwrap();
        fs::write(project.join(".cargo/config.toml"), format!("build.target-dir = {target:?}"))
            .unwrap();
    }
    for file in files_in(&project.join("sdk")) {
        let original = repository().join("plugin-api").join(&file);
        if let Ok(time) = original.metadata().and_then(|about| about.modified()) {
            File::open(project.join("sdk").join(file)).unwrap().set_modified(time).unwrap();
        }
    }
}

/// Every file under a folder, by its path from there, in order.
pub fn files_in(folder: &Path) -> Vec<String> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().unwrap();
        match entry.path().is_dir() {
            true => {
                found.extend(files_in(&entry.path()).iter().map(|file| format!("{name}/{file}")))
            }
            false => found.push(name),
        }
    }
    found.sort();
    found
}

/// Saves a file with the first `old` in it changed to `new`.
pub fn edit(file: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(old), "{} has no `{old}`", file.display());
    fs::write(file, text.replacen(old, new, 1)).unwrap();
}
