//! TOML to typed data.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

use crate::{Result, Text, limits, nearest};

/// Each choice in the wrong letter case costs another reading of the file.
const RECASED_CHOICES: usize = 50;

/// What serde and the parser say, and what a user is told.
const PLAIN_WORDS: [(&str, &str); 9] = [
    ("missing field", "missing key"),
    ("invalid type: map", "found a [section] or { keys }"),
    ("invalid type: sequence", "found a [list] or a [[section]] in double brackets"),
    ("invalid type: floating point", "found the number"),
    ("invalid type:", "found the"),
    ("expected f64", "expected a number"),
    ("expected a boolean", "expected true or false"),
    ("expected a sequence", "expected a [list], or a [[section]] in double brackets"),
    (
        "invalid unquoted key, expected letters",
        "this key needs quotes, as it has more than letters",
    ),
];

impl Text {
    /// Reads TOML. Mark each struct `#[serde(deny_unknown_fields)]`, and a misspelt key is refused
    /// with the nearest real one. Wrap a field in [`crate::Spanned`] to keep its place.
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T> {
        self.within(limits::TOML_BYTES)?;
        if self.garbled {
            let offset = self.as_str().find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(self.error_at(offset, "this is not UTF-8 text; save the file as UTF-8"));
        }
        let mut content = Cow::from(self.as_str());
        let mut tries = 0..RECASED_CHOICES;
        loop {
            let error = match toml::from_str(&content) {
                Ok(data) => return Ok(data),
                Err(error) => error,
            };
            let cause = reword(error.message());
            let Some(span) = error.span() else { return Err(self.error(cause)) };
            match recased(error.message(), content.get(span.clone()).unwrap_or_default())
                .zip(tries.next())
            {
                Some((choice, _)) => content.to_mut().replace_range(span, &choice),
                None => return Err(self.error_at(span.start, cause)),
            }
        }
    }
}

/// Serde says ``unknown field `x`, expected one of `a`, `b` ``. Gives the name and the rest.
fn unknown<'a>(what: &str, message: &'a str) -> Option<(&'a str, &'a str)> {
    message.strip_prefix("unknown ")?.strip_prefix(what)?.strip_prefix(" `")?.split_once("`, ")
}

fn listed(rest: &str) -> impl Iterator<Item = &str> {
    rest.split('`').skip(1).step_by(2)
}

/// `"piston"` for `"Piston"`. It is as long, so every span holds.
fn recased(message: &str, written: &str) -> Option<String> {
    let (name, rest) = unknown("variant", message)?;
    let choice = listed(rest).find(|choice| choice.eq_ignore_ascii_case(name))?;
    written.contains(name).then(|| written.replacen(name, choice, 1))
}

/// Serde's complaint in a user's words, with the nearest real name for an unknown one.
pub fn reword(message: &str) -> String {
    for (what, noun) in [("field", "key"), ("variant", "choice")] {
        let Some((name, rest)) = unknown(what, message) else { continue };
        return match nearest(name, listed(rest)) {
            Some(near) => format!("unknown {noun} `{name}`; did you mean `{near}`?"),
            None => format!("unknown {noun} `{name}`; {rest}"),
        };
    }
    PLAIN_WORDS
        .iter()
        .fold(message.into(), |message, (jargon, plain)| message.replace(jargon, plain))
}
