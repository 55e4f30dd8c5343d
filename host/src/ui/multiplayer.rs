//! The page that hosts or joins a game, and shows the one that is under way.

use egui::{Button, Event, Key, RichText, TextEdit, Ui};
use hardpoint_multiplayer::text::NAME_CHARS;

use super::theme::{self, BAD, DIM, note, section};
use super::{Desk, scores};
use crate::input::{Cockpit, sentence};
use crate::net::{NetOptions, USUAL_PORT};

#[derive(Default)]
pub struct MultiplayerPage {
    /// It holds the code, so it goes into no message, log or setting.
    invite: String,
    /// The way to the host, where the invite does not give it.
    through: String,
    map_port: bool,
    allow_cheats: bool,
    /// The player has asked to join, and the menu closes when they are in.
    joining: bool,
    copied: Option<String>,
}

impl MultiplayerPage {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        match desk.game.session.net().map(|net| net.is_playing()) {
            None => self.choose(ui, desk),
            Some(false) => {
                section(ui, "Joining");
                ui.label("Calling the host…");
                if action(ui, "Cancel", Key::L) {
                    desk.game.run("leave");
                }
            }
            Some(true) if std::mem::take(&mut self.joining) => desk.run("menu off"),
            Some(true) => self.game(ui, desk),
        }
    }

    fn choose(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if !desk.game.parting.is_empty() {
            ui.label(RichText::new(sentence(&desk.game.parting)).color(BAD));
        }
        let settings = &mut desk.settings.multiplayer;
        section(ui, "You");
        ui.columns_const(|[left, right]| {
            left.add(field(&mut settings.name, "Call sign").char_limit(NAME_CHARS));
            right.add(field(&mut settings.team, "Team, if any").char_limit(NAME_CHARS));
        });

        section(ui, "Join a friend");
        if !ui.text_edit_focused() {
            let pasted = |event: &Event| match event {
                Event::Paste(text) => Some(text.trim().to_owned()),
                _ => None,
            };
            let pasted = ui.input(|input| input.events.iter().find_map(pasted));
            self.invite = pasted.unwrap_or(std::mem::take(&mut self.invite));
        }
        let typed = ui.add(field(&mut self.invite, "Paste their invite with Ctrl+V"));
        let entered = typed.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        ui.add(field(&mut self.through, "On a cable: serial:DEVICE:BAUD"));
        let joins = action(ui, "Join", Key::J) || entered;

        section(ui, "Host this flight");
        ui.add(field(&mut settings.port, &format!("{USUAL_PORT}, or serial:DEVICE:BAUD")));
        ui.checkbox(&mut self.map_port, "Ask my router to let in friends from the Internet");
        ui.checkbox(&mut self.allow_cheats, "Let everybody slew, create things and set values");
        let hosts = action(ui, "Host", Key::H);
        if joins || hosts {
            self.connect(hosts, desk);
        }
    }

    fn connect(&mut self, hosts: bool, desk: &mut Desk) {
        let settings = &desk.settings.multiplayer;
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let options = NetOptions {
            host: hosts,
            join: (!hosts).then(|| self.invite.trim().into()),
            ports: Vec::from_iter(given(if hosts { &settings.port } else { &self.through })),
            name: given(&settings.name),
            team: given(&settings.team),
            map_port: hosts && self.map_port,
            allow_cheats: hosts && self.allow_cheats,
            ..NetOptions::default()
        };
        let outcome = match options.join.as_deref() {
            _ if desk.game.replay.is_some() => {
                Err("this is a recording; take the controls first".into())
            }
            // On the command line the last two name standard input and a file.
            Some(invite) if invite.is_empty() || invite == "-" || invite.starts_with('@') => {
                Err("paste the invite that the host has given you".into())
            }
            _ => desk.game.session.connect(&options).map_err(|error| format!("{error:#}")),
        };
        self.joining = outcome.is_ok() && !hosts;
        if outcome.is_ok() {
            // The flight has begun, so this is the start screen no more.
            desk.run("menu off");
            desk.showing.menu = true;
        }
        desk.game.parting = outcome.err().unwrap_or_default();
    }

    fn game(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let Some(net) = desk.game.session.net() else { return };
        let (is_host, mut maps) = (net.is_host(), false);
        if let Some(invite) = net.invite() {
            section(ui, "Give this invite to your friends");
            ui.add(
                TextEdit::multiline(&mut invite.as_str())
                    .code_editor()
                    .desired_rows(1)
                    .desired_width(f32::INFINITY),
            );
            let copies = ui.input(|input| input.events.contains(&Event::Copy));
            let label = if self.copied.as_ref() == Some(&invite) { "Copied" } else { "Copy" };
            let button =
                Button::new(label).right_text(RichText::new("Ctrl+C").monospace().color(DIM));
            if ui.add(button).clicked() || copies {
                ui.copy_text(invite.clone());
                self.copied = Some(invite);
            }
            net.advice().into_iter().for_each(|advice| _ = note(ui, sentence(&advice)));
            maps = net.can_map() && ui.button("Ask my router to forward the port").clicked();
        }
        section(ui, "Players");
        let kicked = scores::table(ui, net, usize::MAX, is_host);
        section(ui, "Link");
        net.statistics(desk.game.engine()).into_iter().for_each(|line| _ = note(ui, line));
        ui.add_space(10.0);
        if maps {
            desk.game.session.map_port();
        }
        if let Some(name) = kicked {
            desk.game.run(&format!("kick {name}"));
        }
        if action(ui, if is_host { "End the game" } else { "Leave" }, Key::L) {
            desk.game.run("leave");
        }
    }
}

fn field<'a>(text: &'a mut String, hint: &str) -> TextEdit<'a> {
    TextEdit::singleline(text).hint_text(hint.to_owned()).desired_width(f32::INFINITY).margin(6)
}

/// A button that its letter works too.
fn action(ui: &mut Ui, name: &str, key: Key) -> bool {
    let clicked =
        theme::main_button(ui, &format!("{name} ({})", key.name()), ui.available_width()).clicked();
    clicked || theme::is_pressed(ui, key)
}
