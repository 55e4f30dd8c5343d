//! This run's private copies of plugins, by content hash, and the memory of passed trials.

use std::env::consts::DLL_EXTENSION;
use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hardpoint_plugin_api::layout;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{Folder, Manifest};

/// Where the engine keeps its files.
#[derive(Clone, Debug)]
pub struct Store {
    /// A folder that only this run uses.
    pub run: PathBuf,
    /// A folder that all runs share. It need not be writable.
    pub passed: PathBuf,
    /// The program that tries a library: it calls [`trial::serve`](super::trial::serve) when its
    /// first argument is `trial`.
    pub trial_program: PathBuf,
}

impl Store {
    /// Writes a file so that nobody ever sees part of it.
    pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
        Store::replace(path, |file| file.write_all(bytes))
    }

    /// As [`Store::write_whole`], and so that a power cut leaves the old file or the new.
    pub fn write_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
        Store::replace(path, |file| file.write_all(bytes).and_then(|()| file.sync_all()))
    }

    fn replace(path: &Path, write: impl FnOnce(&mut fs::File) -> io::Result<()>) -> io::Result<()> {
        // Made as any file is, and not for its owner alone as a temporary one would be.
        let create = |path: &Path| fs::File::create_new(path);
        let mut file =
            tempfile::Builder::new().make_in(path.parent().unwrap_or(Path::new(".")), create)?;
        write(file.as_file_mut())?;
        file.persist(path).map(drop).map_err(|error| error.error)
    }

    /// A file's content hash. Reading it through a small buffer is several times quicker than into
    /// fresh memory, whose pages would each fault.
    pub fn hash_of(path: &Path) -> io::Result<u64> {
        let (mut file, mut hash) =
            (BufReader::with_capacity(1 << 16, fs::File::open(path)?), Xxh3::new());
        loop {
            let piece = file.fill_buf()?;
            if piece.is_empty() {
                return Ok(hash.digest());
            }
            hash.update(piece);
            let length = piece.len();
            file.consume(length);
        }
    }

    fn path(&self, hash: u64, extension: &str) -> PathBuf {
        self.run.join(format!("{hash:016x}.{extension}"))
    }

    fn keep(&self, path: &Path, write: impl FnOnce(&mut fs::File) -> io::Result<()>) -> Result<()> {
        if !path.exists() {
            Store::replace(path, write)
                .with_context(|| format!("cannot write in {}", self.run.display()))?;
        }
        Ok(())
    }

    /// Where a library's private copy is, or would be.
    pub fn library_path(&self, hash: u64) -> PathBuf {
        self.path(hash, DLL_EXTENSION)
    }

    pub(super) fn keep_library(&self, hash: u64, bytes: &[u8]) -> Result<()> {
        self.keep(&self.library_path(hash), |file| file.write_all(bytes))
    }

    /// Makes the private copy from a file, and says whether the file still was that library.
    pub(super) fn copy_library(&self, hash: u64, from: &Path) -> Result<bool> {
        let Ok(mut library) = fs::File::open(from) else { return Ok(false) };
        let mut copy = || {
            let mut copy = tempfile::NamedTempFile::new_in(&self.run)?;
            io::copy(&mut library, copy.as_file_mut())?;
            let same = Store::hash_of(copy.path())? == hash;
            same.then(|| copy.persist(self.library_path(hash))).transpose()?;
            io::Result::Ok(same)
        };
        copy().with_context(|| format!("cannot write in {}", self.run.display()))
    }

    pub(super) fn keep_folder(&self, hash: u64, folder: &Folder) -> Result<()> {
        let write =
            |file: &mut fs::File| postcard::to_io(folder, file).map(drop).map_err(io::Error::other);
        self.keep(&self.path(hash, "files"), write)
    }

    pub(super) fn folder(&self, hash: u64) -> Option<Folder> {
        postcard::from_bytes(&fs::read(self.path(hash, "files")).ok()?).ok()
    }

    /// Notes a possible culprit's name, for whoever has to report its crash.
    pub(super) fn note_name(&self, culprit: u64, name: &str) -> Result<()> {
        self.keep(&self.path(culprit, "name"), |file| file.write_all(name.as_bytes()))
    }

    /// A culprit's name for people.
    pub fn name_of(&self, culprit: u64) -> String {
        fs::read_to_string(self.path(culprit, "name")).unwrap_or_else(|_| "a plugin".into())
    }

    /// Deletes what is kept under any other hash.
    pub(crate) fn keep_only(&self, hashes: &[u64]) {
        for path in
            fs::read_dir(&self.run).into_iter().flatten().flatten().map(|entry| entry.path())
        {
            let hash =
                path.file_stem().and_then(|stem| u64::from_str_radix(stem.to_str()?, 16).ok());
            if hash.is_some_and(|hash| !hashes.contains(&hash)) {
                _ = fs::remove_file(path);
            }
        }
    }

    /// A pass holds only for a host with the same version and ABI.
    fn pass_path(&self, hash: u64) -> PathBuf {
        let host = xxh3_64(env!("CARGO_PKG_VERSION").as_bytes()) ^ xxh3_64(layout::TEXT.as_bytes());
        self.passed.join(format!("{hash:016x}-{host:016x}.json"))
    }

    pub(super) fn passed_manifest(&self, hash: u64) -> Option<Manifest> {
        serde_json::from_slice(&fs::read(self.pass_path(hash)).ok()?).ok()
    }

    /// If the pass cannot be written, the library is only tried again next time.
    pub(super) fn remember_pass(&self, hash: u64, manifest: &Manifest) {
        let json = serde_json::to_vec(manifest).expect("a manifest is plain data");
        _ = fs::create_dir_all(&self.passed)
            .and_then(|()| Store::write_whole(&self.pass_path(hash), &json));
    }
}
