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
        // Of the two searches, this one uses vector instructions.
        if !self.as_str().contains("<!ENTITY") {
            return false;
        }
        let (_, rest) = self.as_str().split_once("<!ENTITY").unwrap_or_default();
        let mut ends = rest.match_indices(']').map(|(at, _)| at);
        let declared = ends.find(|&at| rest[at + 1..].trim_start().starts_with('>')).unwrap_or(0);
        let is_nested = rest[..declared].split('&').skip(1).any(|name| !name.starts_with('#'));
        let longest = declared.saturating_mul(if is_nested { MOST_NESTED_REFERENCES } else { 1 });
        longest.saturating_mul(rest.matches('&').count()) > limits::XML_BYTES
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
