//! The prompt for a line of chat, under the last few lines.

use egui::{Align2, Key, TextEdit, Ui};
use hardpoint_multiplayer::text::CHAT_CHARS;
use serde::{Deserialize, Serialize};

use super::messages::Tone;
use super::{Desk, theme};
use crate::input::Cockpit;

const RECALLED: usize = 6;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Listeners {
    Everybody,
    Team,
}

#[derive(Default)]
pub struct Chat {
    line: String,
}

impl Chat {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, listeners: Listeners) {
        let id = egui::Id::unique("chat");
        let [sent, dropped] =
            [Key::Enter, Key::Escape].map(|key| ui.input(|it| it.key_pressed(key)));
        ui.memory_mut(|memory| memory.request_focus(id));
        let width = (ui.available_width() - 48.0).clamp(60.0, 440.0);
        theme::card(ui, "chat card", Align2::CENTER_BOTTOM, 0.85, |ui| {
            ui.set_width(width);
            let said: Vec<_> =
                desk.game.messages.history().filter(|it| it.tone == Tone::Chat).collect();
            for message in &said[said.len().saturating_sub(RECALLED)..] {
                ui.label(message.rich_text());
            }
            let hint = match listeners {
                Listeners::Everybody => "To everybody, or @CALLSIGN to one. Esc flies.",
                Listeners::Team => "To your team. Esc flies.",
            };
            let edit = TextEdit::singleline(&mut self.line).id(id).char_limit(CHAT_CHARS);
            ui.add(edit.return_key(None).hint_text(hint).desired_width(f32::INFINITY));
        });
        if !(sent || dropped) {
            return;
        }
        desk.showing.chat = None;
        ui.memory_mut(|memory| memory.surrender_focus(id));
        let line = std::mem::take(&mut self.line);
        // Straight to the game: the desk would take a semicolon for the start of another command.
        match (line.trim(), listeners) {
            (line, _) if dropped || line.is_empty() => {}
            (line, _) if let Some(rest) = line.strip_prefix('@') => {
                desk.game.run(&format!("tell {rest}"))
            }
            (line, Listeners::Everybody) => desk.game.run(&format!("say {line}")),
            (line, Listeners::Team) => desk.game.run(&format!("say-team {line}")),
        }
    }
}
