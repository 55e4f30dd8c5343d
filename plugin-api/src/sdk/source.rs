//! What an instance is created from.

use std::borrow::Cow;
use std::path::PathBuf;

use super::ffi::slice;
use crate::abi;

/// The id that was asked for and, for a data aircraft, the files of its folder.
#[derive(Clone, Debug, Default)]
pub struct Source<'a> {
    /// The export's id, or the data folder's name.
    pub id: Cow<'a, str>,
    /// The folder's path, for messages only.
    pub folder: PathBuf,
    /// Sorted by name; empty unless the export accepts folders.
    pub files: Vec<SourceFile<'a>>,
}

/// One file of a data folder.
#[derive(Clone, Debug)]
pub struct SourceFile<'a> {
    /// Its path within the folder, with `/` between the parts.
    pub name: Cow<'a, str>,
    /// All of it.
    pub content: &'a [u8],
}

impl<'a> Source<'a> {
    /// The file of that name, in any letter case and with either kind of slash.
    pub fn file(&self, name: &str) -> Option<&SourceFile<'a>> {
        let wanted = name.replace('\\', "/");
        let wanted = wanted.trim_start_matches("./");
        let exact = self.files.iter().find(|file| file.name == wanted);
        exact.or_else(|| self.files.iter().find(|f| f.name.to_lowercase() == wanted.to_lowercase()))
    }

    /// # Safety
    /// `source` and all that it points to are lent for `'a`.
    pub(super) unsafe fn from_abi(source: *const abi::Source) -> Self {
        // SAFETY: the caller's promise.
        unsafe {
            let source = &*source;
            let files = slice(source.files, source.file_count).iter();
            Source {
                id: source.id.as_text(),
                folder: PathBuf::from(&*source.folder.as_text()),
                files: files
                    .map(|f| SourceFile { name: f.name.as_text(), content: f.content.as_slice() })
                    .collect(),
            }
        }
    }
}
