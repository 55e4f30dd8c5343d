//! The queue of short messages at the foot of the window.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::{Align2, RichText, Ui};

use super::theme;

const SHOWN: usize = 5;
const KEPT: usize = 200;
/// The HUD names the weapon, or what the camera rides, at the very foot of the view.
const CAPTION_HEIGHT: f32 = 44.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    News,
    Chat,
    Warning,
    Error,
}

pub struct Message {
    pub tone: Tone,
    pub text: String,
    until: Instant,
    /// What it gives the state of, if a later message may outdate it.
    subject: Option<String>,
}

impl Message {
    pub fn rich_text(&self) -> RichText {
        RichText::new(&self.text).color(match self.tone {
            Tone::News => theme::TEXT,
            Tone::Chat => theme::COOL,
            Tone::Warning => theme::ACCENT,
            Tone::Error => theme::BAD,
        })
    }
}

#[derive(Default)]
pub struct Messages(VecDeque<Message>);

impl Messages {
    pub fn add(&mut self, tone: Tone, text: String) {
        // "Flaps 50%" takes the place of "Flaps 25%".
        let lever = text.strip_suffix('%').and_then(|text| text.rsplit_once(' '));
        let subject = lever.filter(|_| tone == Tone::News).map(|(name, _)| name.to_owned());
        self.push(tone, text, subject);
    }

    /// News that takes the place of the last, if that had the same subject.
    pub fn update(&mut self, subject: &str, text: String) {
        self.push(Tone::News, text, Some(subject.into()));
    }

    fn push(&mut self, tone: Tone, text: String, subject: Option<String>) {
        self.0.pop_back_if(|last| {
            let is_repeat = tone != Tone::Chat && last.text == text;
            is_repeat || (subject.is_some() && last.subject == subject)
        });
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        let reading = Duration::from_millis(60) * text.len().min(400) as u32;
        let until = Instant::now() + reading.max(Duration::from_secs(5));
        self.0.push_back(Message { tone, text, until, subject });
    }

    /// Takes them off the screen. The console still has them.
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|message| message.until = Instant::now());
    }

    pub fn history(&self) -> impl Iterator<Item = &Message> {
        self.0.iter()
    }

    pub fn show(&self, ui: &Ui) {
        let live: Vec<_> = self.0.iter().filter(|message| message.until > Instant::now()).collect();
        if live.is_empty() {
            return;
        }
        let width = (ui.available_width() - 48.0).clamp(60.0, 440.0);
        theme::reserve(ui, Align2::CENTER_BOTTOM, CAPTION_HEIGHT);
        theme::card(ui, "messages", Align2::CENTER_BOTTOM, 0.72, |ui| {
            ui.set_max_width(width);
            for message in &live[live.len().saturating_sub(SHOWN)..] {
                ui.label(message.rich_text());
            }
        });
    }
}
