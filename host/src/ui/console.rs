//! A prompt for any command, with history and completion.

use egui::text::{CCursor, CCursorRange};
use egui::{Event, Key, RichText, TextEdit, Ui};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::graphics::GRAPHICS;
use hardpoint_scenery::mission;

use super::messages::Tone;
use super::{Desk, theme};
use crate::render::Views;

const HISTORY: usize = 100;
const SUGGESTIONS: usize = 6;
const OWN_KEYS: [Key; 4] = [Key::ArrowUp, Key::ArrowDown, Key::Tab, Key::Enter];

#[derive(Default)]
pub struct Console {
    line: String,
    history: Vec<String>,
    /// While stepping through the history: the place in it, and what had been typed.
    recall: Option<(usize, String)>,
    /// What was typed after one of `OWN_KEYS`, within the same frame.
    typed_ahead: Vec<Event>,
}

impl Console {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let id = egui::Id::unique("console");
        if std::mem::take(&mut desk.showing.prompt) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let focused = ui.memory(|memory| memory.has_focus(id));
        let key =
            if focused { ui.input_mut(|input| self.take_key(&mut input.events)) } else { None };
        if key.is_some() {
            // Until the prompt has had the keyboard for a frame, egui takes these keys to move focus.
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        let [older, newer, complete, entered] = OWN_KEYS.map(|own| key == Some(own));
        egui::ScrollArea::vertical()
            .max_height(96.0)
            .auto_shrink(false)
            .stick_to_bottom(true)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                for message in desk.game.messages.history() {
                    ui.label(message.rich_text().monospace());
                }
            });
        let edit = TextEdit::singleline(&mut self.line).id(id).code_editor().return_key(None);
        let hint = "A command. Tab completes, Up recalls, Esc flies.";
        let mut output = edit.hint_text(hint).desired_width(f32::INFINITY).show(ui);
        let candidates = if focused { self.candidates(desk) } else { Vec::new() };
        if complete {
            self.complete(&candidates);
        } else if older || newer {
            self.step_history(older);
        }
        if older || newer || complete {
            let end = CCursor::new(self.line.chars().count());
            output.state.cursor.set_char_range(Some(CCursorRange::one(end)));
            output.state.store(ui, id);
        } else if output.response.changed() {
            self.recall = None;
        }

        if entered && !self.line.trim().is_empty() {
            let line = std::mem::take(&mut self.line);
            desk.game.messages.add(Tone::News, format!("> {line}"));
            self.history.retain(|old| *old != line);
            self.history.drain(..self.history.len().saturating_sub(HISTORY - 1));
            self.history.push(line.clone());
            self.recall = None;
            desk.run(&line);
        }
        for (name, help) in candidates.iter().take(SUGGESTIONS) {
            ui.horizontal(|ui| {
                ui.label(RichText::new(name).monospace().color(theme::ACCENT));
                ui.add(egui::Label::new(RichText::new(help).small().weak()).truncate());
            });
        }
    }

    /// The first of `OWN_KEYS` among a frame's events. Typing that follows it waits for the next
    /// frame, so that fast fingers and slow frames keep their order.
    fn take_key(&mut self, events: &mut Vec<Event>) -> Option<Key> {
        events.splice(0..0, self.typed_ahead.drain(..));
        let (place, key) = events.iter().enumerate().find_map(|(place, event)| match event {
            Event::Key { key, pressed: true, .. } if OWN_KEYS.contains(key) => Some((place, *key)),
            _ => None,
        })?;
        self.typed_ahead = events.drain(place..).skip(1).collect();
        Some(key)
    }

    /// Steps through the earlier lines that begin with what was typed.
    fn step_history(&mut self, older: bool) {
        let (place, typed) = self.recall.take().unwrap_or((self.history.len(), self.line.clone()));
        let matches = |i: &usize| self.history[*i].starts_with(&typed);
        let found = match older {
            true => (0..place).rev().find(matches).or(Some(place)),
            false => (place + 1..self.history.len()).find(matches),
        };
        let place = found.unwrap_or(self.history.len());
        self.line = self.history.get(place).unwrap_or(&typed).clone();
        self.recall = Some((place, typed));
    }

    fn last_word(&self) -> &str {
        self.line.rsplit(' ').next().unwrap_or_default()
    }

    /// What the last word could become, each with its help.
    fn candidates(&self, desk: &Desk) -> Vec<(String, String)> {
        let mut all = match self.line.trim_start().split_once(' ') {
            None if self.line.is_empty() => Vec::new(),
            None => commands(desk),
            Some((command, rest)) if !rest.contains(' ') => first_arguments(desk, command),
            Some(_) => Vec::new(),
        };
        let word = self.last_word();
        let begins = all.iter().any(|(name, _)| name.starts_with(word));
        all.retain(|(name, _)| if begins { name.starts_with(word) } else { name.contains(word) });
        all.sort();
        all
    }

    /// Types as much as all the candidates share.
    fn complete(&mut self, candidates: &[(String, String)]) {
        let (Some((first, _)), Some((last, _))) = (candidates.first(), candidates.last()) else {
            return;
        };
        let shared = first.chars().zip(last.chars()).take_while(|(a, b)| a == b);
        let shared: String = shared.map(|(letter, _)| letter).collect();
        if shared.contains(self.last_word()) {
            self.line.truncate(self.line.len() - self.last_word().len());
            self.line += &shared;
            self.line += if candidates.len() == 1 { " " } else { "" };
        }
    }
}

fn commands(desk: &Desk) -> Vec<(String, String)> {
    let commands = desk.game.engine().commands().into_iter();
    commands.map(|it| (it.name, format!("{}  {}", it.arguments, it.help))).collect()
}

fn first_arguments(desk: &Desk, command: &str) -> Vec<(String, String)> {
    let engine = desk.game.engine();
    let ids = |interface| {
        let listings = engine.catalog().shown(interface).map(|offer| offer.listing.clone());
        listings.map(|listing| (listing.id, listing.summary)).collect()
    };
    let bare = |names: &[&str]| names.iter().map(|name| ((*name).into(), String::new())).collect();
    match command {
        "set" | "release" | "hold" | "move" | "let-go" | "step" | "toggle" => {
            let writable = engine.values().into_iter().filter(|value| value.is_writable());
            writable.map(|value| (value.name.into(), value.help)).collect()
        }
        "aircraft" | "reload" => ids(AIRCRAFT),
        "graphics" => ids(GRAPHICS),
        "scenario" => bare(&Vec::from_iter(mission::names())),
        "view" => bare(Views::NAMES),
        "layout" => bare(&desk.game.camera.views.layout_names()),
        _ => {
            // The usage spells out any fixed words, as in `[on|off]`.
            let usage = engine.commands().into_iter().find(|it| it.name == command);
            let usage = usage.map(|it| it.arguments).unwrap_or_default();
            let words = usage.split([' ', '|', '[', ']']);
            bare(&words.filter(|word| word.starts_with(char::is_lowercase)).collect::<Vec<_>>())
        }
    }
}
