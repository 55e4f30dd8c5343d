//! Checks from a library's own headers that it is whole and for this computer. The system's loader
//! crashes on most partly written files.

use std::env::consts::{ARCH, OS};

use object::{Architecture, BinaryFormat, Object, ObjectSegment};

use super::Problem;

const MAGICS: [(&[u8], BinaryFormat, &str); 3] = [
    (b"\x7fELF", BinaryFormat::Elf, "Linux"),
    (b"MZ", BinaryFormat::Pe, "Windows"),
    (b"\xcf\xfa\xed\xfe", BinaryFormat::MachO, "macOS"),
];

/// Why these bytes must not be given to the loader, if they must not.
pub fn check(bytes: &[u8]) -> Result<(), Problem> {
    let refused = |why: String| Err(Problem::Refused(why));
    let incomplete = || {
        Problem::Incomplete(format!("the file is incomplete: it stops after {} bytes", bytes.len()))
    };
    if bytes.is_empty() {
        return Err(Problem::Incomplete("the file is empty".into()));
    }
    // GNU ld writes the header last.
    if bytes.starts_with(&[0; 16]) {
        return Err(Problem::Incomplete("the file is incomplete: it has no header yet".into()));
    }
    let begins = |magic: &[u8]| bytes.starts_with(magic) || magic.starts_with(bytes);
    let Some(&(_, format, system)) = MAGICS.iter().find(|(magic, ..)| begins(magic)) else {
        return refused("it is not a shared library".into());
    };
    if format != BinaryFormat::native_object() && (format, OS) != (BinaryFormat::Pe, "windows") {
        return refused(format!("it is a foreign library, built for {system}; this is {OS}"));
    }
    let file = object::File::parse(bytes).map_err(|_| incomplete())?;
    if file.segments().any(|segment| segment.data().is_err()) {
        return Err(incomplete());
    }
    let processor = match file.architecture() {
        Architecture::X86_64 => "x86_64".into(),
        Architecture::I386 => "x86".into(),
        other => format!("{other:?}").to_lowercase(),
    };
    if processor != ARCH {
        return refused(format!("it is built for another processor, {processor}; this is {ARCH}"));
    }
    // Loading a stranger's library would run its initialisers for nothing.
    let is_entry = |name: &[u8]| name.ends_with(b"hardpoint_plugin");
    if !file
        .exports()
        .into_iter()
        .flatten()
        .flatten()
        .any(|export| export.name().name().is_some_and(is_entry))
    {
        return refused("it is a foreign library, not a hardpoint plugin: it does not export `hardpoint_plugin`".into());
    }
    Ok(())
}
