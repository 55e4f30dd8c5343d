//! Installing what is dropped on the window, on a thread, while the flight goes on.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};

use crate::author::install::install;
use crate::places::Places;

enum News {
    Question(String, Sender<bool>),
    Outcome(Result<String, String>),
}

pub struct Installer {
    orders: Sender<PathBuf>,
    news: Receiver<News>,
    question: Option<(String, Sender<bool>)>,
}

impl Installer {
    pub fn new(places: Places) -> Self {
        let ((orders, ordered), (report, news)) = (channel::<PathBuf>(), channel());
        std::thread::spawn(move || {
            for path in ordered {
                let outcome = install(&path, &places, &mut |question| {
                    let (answer, answered) = channel();
                    report.send(News::Question(question.into(), answer)).ok();
                    Ok(answered.recv()?)
                });
                let outcome =
                    outcome.map(|it| it.to_string()).map_err(|error| format!("{error:#}"));
                report.send(News::Outcome(outcome)).ok();
            }
        });
        Installer { orders, news, question: None }
    }

    pub fn install(&self, path: PathBuf) {
        self.orders.send(path).ok();
    }

    /// How an installation ended, if one has.
    pub fn poll(&mut self) -> Option<Result<String, String>> {
        match self.news.try_recv().ok()? {
            News::Question(text, answer) => self.question = Some((text, answer)),
            News::Outcome(outcome) => return Some(outcome),
        }
        None
    }

    /// What the player must agree to before it goes on.
    pub fn question(&self) -> Option<&str> {
        self.question.as_ref().map(|(text, _)| text.as_str())
    }

    pub fn answer(&mut self, yes: bool) {
        if let Some((_, answer)) = self.question.take() {
            answer.send(yes).ok();
        }
    }
}
