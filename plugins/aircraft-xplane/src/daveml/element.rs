//! An XML element, read by local names and with its text trimmed.

use hardpoint_files::roxmltree::Node;
use hardpoint_files::{Error, Result, Text, did_you_mean, number};

#[derive(Clone, Copy)]
pub struct Element<'d> {
    pub text: &'d Text,
    pub node: Node<'d, 'd>,
}

impl<'d> Element<'d> {
    pub fn name(self) -> &'d str {
        self.node.tag_name().name()
    }

    pub fn offset(self) -> usize {
        self.node.range().start
    }

    pub fn error(self, cause: impl std::fmt::Display) -> Error {
        self.text.error_at(self.offset(), cause)
    }

    pub fn children(self) -> impl Iterator<Item = Element<'d>> {
        self.node.children().filter(Node::is_element).map(move |node| Element { node, ..self })
    }

    pub fn all(self, name: &str) -> impl Iterator<Item = Element<'d>> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn find(self, name: &str) -> Option<Element<'d>> {
        self.all(name).next()
    }

    pub fn child(self, name: &str) -> Result<Element<'d>> {
        self.find(name)
            .ok_or_else(|| self.error(format_args!("<{}> needs a <{name}>", self.name())))
    }

    /// Refuses a child that the format does not have, since a misspelt one would change the result.
    pub fn only(self, known: &[&str]) -> Result<()> {
        let Some(stray) = self.children().find(|child| !known.contains(&child.name())) else {
            return Ok(());
        };
        let near = did_you_mean(stray.name(), known);
        Err(stray.error(format_args!("<{}> cannot hold <{}>{near}", self.name(), stray.name())))
    }

    pub fn attribute(self, name: &str) -> Option<&'d str> {
        self.node.attribute(name).map(str::trim)
    }

    pub fn required(self, name: &str) -> Result<&'d str> {
        self.attribute(name)
            .ok_or_else(|| self.error(format_args!("<{}> needs `{name}`", self.name())))
    }

    pub fn number_attribute(self, name: &str) -> Result<Option<f64>> {
        let given = self.attribute(name).filter(|text| !text.is_empty());
        let refuse = |text| self.error(format_args!("`{name}` is `{text}`, which is not a number"));
        given.map(|text| fortran_number(text).ok_or_else(|| refuse(text))).transpose()
    }

    fn runs_of_text(self) -> impl Iterator<Item = Node<'d, 'd>> {
        self.node.children().filter(Node::is_text)
    }

    pub fn content(self) -> String {
        self.runs_of_text().filter_map(|run| run.text()).collect::<String>().trim().to_owned()
    }

    /// Separated by commas, white space or comments.
    pub fn numbers(self) -> Result<Vec<f64>> {
        let mut numbers = Vec::new();
        for run in self.runs_of_text() {
            let text = run.text().unwrap_or_default();
            for word in
                text.split(|c: char| c == ',' || c.is_whitespace()).filter(|w| !w.is_empty())
            {
                let offset = run.range().start + (word.as_ptr().addr() - text.as_ptr().addr());
                let refuse =
                    || self.text.error_at(offset, format_args!("`{word:.40}` is not a number"));
                numbers.push(fortran_number(word).ok_or_else(refuse)?);
            }
        }
        Ok(numbers)
    }

    pub fn number(self) -> Result<f64> {
        match self.numbers()?[..] {
            [number] => Ok(number),
            _ => Err(self.error(format_args!("<{}> must hold one number", self.name()))),
        }
    }
}

/// Tables that came from Fortran may write an exponent with `D`.
fn fortran_number(text: &str) -> Option<f64> {
    number(text).or_else(|| number(&text.replace(['D', 'd'], "e")))
}
