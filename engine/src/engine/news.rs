//! What the engine has to tell whoever runs it.

use serde::{Deserialize, Serialize};

use super::Engine;
use crate::Version;

/// The kinds of event that tell of something wrong.
const TROUBLES: [&str; 11] = [
    "model-rejected",
    "model-warning",
    "scenario-rejected",
    "plugin-rejected",
    "plugin-waiting",
    "plugin-fault",
    "not-trimmed",
    "changed",
    "command-failed",
    "process-fault",
    "port-down",
];

/// Something that happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Simulated time.
    pub t: f64,
    /// Such as `landed` or `plugin-loaded`.
    pub kind: String,
    /// In words.
    pub detail: String,
}

impl Event {
    /// Whether it tells of something wrong with a plugin or a start.
    pub fn is_trouble(&self) -> bool {
        TROUBLES.contains(&&*self.kind)
    }
}

/// A line that is no event: from a plugin's log, or in answer to a command.
#[derive(Clone, Debug)]
pub struct Message {
    /// In words.
    pub text: String,
    /// It is for the player, and not only for the log.
    pub shown: bool,
}

/// A version as an event names it.
pub(super) fn tagged(version: &Version) -> String {
    format!("{version}, version {}", version.tag())
}

/// The same for several, with those of one library named together.
pub(super) fn by_library(mut versions: Vec<Version>) -> Vec<String> {
    versions.sort_by(|a, b| a.origin.cmp(&b.origin));
    let name = |library: &[Version]| match library {
        [version] => tagged(version),
        _ => {
            let ids: Vec<_> = library.iter().map(|version| &*version.id).collect();
            let (name, tag) = (library[0].library_name(), library[0].tag());
            format!("{name} ({}), version {tag}", ids.join(", "))
        }
    };
    versions.chunk_by(|a, b| a.origin == b.origin).map(name).collect()
}

impl Engine {
    pub(super) fn report_happenings(&mut self) {
        for (kind, detail) in self.world.take_happenings() {
            self.event(&kind, detail);
        }
    }

    /// Reports an event.
    pub fn event(&mut self, kind: &str, detail: impl Into<String>) {
        self.events.push(Event {
            t: self.world.day().time_s(),
            kind: kind.into(),
            detail: detail.into(),
        });
    }

    /// Adds a line for the log alone.
    pub fn note(&mut self, text: String) {
        self.messages.push(Message { text, shown: false });
    }

    /// Whether there are events, messages, requests or tape to take.
    #[inline]
    pub fn has_news(&self) -> bool {
        !(self.events.is_empty() && self.messages.is_empty() && self.requests.borrow().is_empty())
            || self.history.tape.as_ref().is_some_and(|tape| !tape.is_empty())
    }

    /// The events since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// The messages since the last call.
    pub fn take_messages(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.messages)
    }

    /// The command lines that plugins have queued since the last call.
    pub fn take_requests(&mut self) -> Vec<String> {
        self.requests.take()
    }
}
