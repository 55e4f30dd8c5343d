//! The queue of short messages at the foot of the window.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::{Align2, RichText, Ui};

use super::theme;

const SHOWN: usize = 5;
const KEPT: usize = 200;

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
        // "Flaps 50%" takes the place of "Flaps 25%", and a repeat that of itself.
        let subject = |text: &str| text.rsplit_once(' ').map(|(subject, _)| subject.to_owned());
        self.0.pop_back_if(|last| {
            let is_update = text.ends_with('%') && subject(&last.text) == subject(&text);
            tone != Tone::Chat && (last.text == text || is_update)
        });
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        let reading = Duration::from_millis(60) * text.len().min(400) as u32;
        let until = Instant::now() + reading.max(Duration::from_secs(5));
        self.0.push_back(Message { tone, text, until });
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
        theme::card(ui, "messages", Align2::CENTER_BOTTOM, 0.72, |ui| {
            ui.set_max_width(width);
            for message in &live[live.len().saturating_sub(SHOWN)..] {
                ui.label(message.rich_text());
            }
        });
    }
}
