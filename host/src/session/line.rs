//! The parts of a command line.

use std::path::Path;

/// The command's name, and all that follows it.
pub fn split(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(name, rest)| (name, rest.trim()))
}

/// The file that an argument names, if any. It may have spaces, with or without quotes.
pub fn path(argument: &str) -> Option<&Path> {
    Some(argument.trim_matches(['"', '\''])).filter(|file| !file.is_empty()).map(Path::new)
}
