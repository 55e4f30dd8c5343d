//! XML to a tree.

use roxmltree::{Document, NodeId, ParsingOptions};

use crate::{Result, Text, limits};

/// The parser refuses an entity that refers to others more often than this, at all depths together.
const MOST_NESTED_REFERENCES: usize = 256;

impl Text {
    /// Reads XML. A DOCTYPE is accepted, and nothing that it names is fetched.
    pub fn xml(&self) -> Result<Document<'_>> {
        self.within(limits::XML_BYTES)?;
        if self.entities_could_swell() {
            return Err(self.error("its entities could expand past the limit of size"));
        }
        let options = ParsingOptions {
            allow_dtd: true,
            nodes_limit: limits::XML_NODES,
            entity_resolver: None,
        };
        let document = Document::parse_with_options(self.as_str(), options).map_err(|error| {
            let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
            self.error_at(self.offset_of(&error), format_args!("bad XML: {cause}"))
        })?;
        let mut open: Vec<NodeId> = Vec::new();
        for element in document.descendants().filter(|node| node.is_element()) {
            let parent = element.parent().map(|parent| parent.id());
            while open.pop_if(|id| Some(*id) != parent).is_some() {}
            open.push(element.id());
            if open.len() > limits::XML_DEPTH {
                let cause = format_args!("elements nest deeper than {}", limits::XML_DEPTH);
                return Err(self.error_at(element.range().start, cause));
            }
        }
        Ok(document)
    }

    /// A few entities can stand for gigabytes of text.
    fn entities_could_swell(&self) -> bool {
        if !self.as_str().contains("<!ENTITY") {
            return false;
        }
        let (_, declared) = prolog(self.as_str()).split_once("<!ENTITY").unwrap_or_default();
        let is_nested = declared.split('&').skip(1).any(|name| !name.starts_with('#'));
        let longest = declared.len() * if is_nested { MOST_NESTED_REFERENCES } else { 1 };
        longest.saturating_mul(self.as_str().matches('&').count()) > limits::XML_BYTES
    }

    fn offset_of(&self, error: &roxmltree::Error) -> usize {
        use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
        if matches!(error, UnclosedRootNode | UnexpectedEndOfStream) {
            return self.as_str().trim_end().len();
        }
        let (row, column) = (error.pos().row as usize, error.pos().col as usize);
        let start: usize = self.as_str().split_inclusive('\n').take(row - 1).map(str::len).sum();
        start + self.as_str()[start..].chars().take(column - 1).map(char::len_utf8).sum::<usize>()
    }
}

/// All that comes before the root element.
fn prolog(text: &str) -> &str {
    const SPANS: [(&str, &str); 5] =
        [("<!--", "-->"), ("<?", "?>"), ("'", "'"), ("\"", "\""), ("<!", "")];
    let mut rest = text;
    while let Some(start) = rest.find(['<', '\'', '"']) {
        rest = &rest[start..];
        let Some((open, close)) = SPANS.iter().find(|span| rest.starts_with(span.0)) else { break };
        rest = rest[open.len()..].split_once(close).map_or("", |(_, after)| after);
    }
    &text[..text.len() - rest.len()]
}
