//! TOML to typed data.

use serde::de::DeserializeOwned;

use crate::{Result, Text, limits, nearest};

impl Text {
    /// Reads TOML. Mark each struct `#[serde(deny_unknown_fields)]`, and a misspelt key is refused
    /// with the nearest real one. Wrap a field in [`crate::Spanned`] to keep its place.
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T> {
        self.within(limits::TOML_BYTES)?;
        if self.garbled {
            let offset = self.as_str().find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(self.error_at(offset, "this is not UTF-8 text; save the file as UTF-8"));
        }
        toml::from_str(self.as_str()).map_err(|error| {
            let cause = reword(error.message());
            match error.span() {
                Some(span) => self.error_at(span.start, cause + self.lookalike_in_line(span.start)),
                None => self.error(cause),
            }
        })
    }

    /// Text pasted from a document holds characters that look right and are not.
    fn lookalike_in_line(&self, offset: usize) -> &'static str {
        let rest = self.as_str().get(offset..).unwrap_or_default();
        let suspects = rest.chars().take_while(|c| !['\n', '"', '#'].contains(c));
        let mut hints = suspects.filter_map(|c| match c {
            '“' | '”' | '‘' | '’' => Some(" (use straight quotes, not curly ones)"),
            '\u{a0}' => Some(" (use a plain space, not a no-break space)"),
            '\u{2212}' | '–' => Some(" (use a hyphen for the minus sign)"),
            _ => None,
        });
        hints.next().unwrap_or_default()
    }
}

/// Serde says ``unknown field `x`, expected one of `a`, `b` ``.
fn reword(message: &str) -> String {
    let unknown = [("unknown field `", "key"), ("unknown variant `", "choice")];
    for (start, noun) in unknown {
        let Some((name, rest)) = message.strip_prefix(start).and_then(|m| m.split_once("`, "))
        else {
            continue;
        };
        return match nearest(name, rest.split('`').skip(1).step_by(2)) {
            Some(near) => format!("unknown {noun} `{name}`; did you mean `{near}`?"),
            None => format!("unknown {noun} `{name}`; {rest}"),
        };
    }
    message.replace("missing field", "missing key").replace("expected f64", "expected a number")
}
