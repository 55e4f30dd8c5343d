//! The page of missions: the stock ones, and the player's own files.

use std::fs;

use egui::Ui;
use hardpoint_scenery::Mission;
use hardpoint_scenery::mission::STOCK;

use super::Desk;
use super::theme::{self, section};
use crate::places;

struct Entry {
    name: String,
    title: String,
    summary: String,
}

/// The files are read once, as the page opens.
pub struct MissionsPage {
    stock: Vec<Entry>,
    own: Vec<Entry>,
}

fn entry(name: String) -> Entry {
    let (title, summary) = match Mission::named(&name) {
        Ok(Some(mission)) => (mission.title().into(), mission.summary.clone()),
        _ => (name.rsplit(std::path::is_separator).take(1).collect(), "It has an error".into()),
    };
    Entry { name, title, summary }
}

impl MissionsPage {
    pub fn open(desk: &Desk) -> Self {
        let files = places::missions().and_then(|folder| fs::read_dir(folder).ok());
        let files = files.into_iter().flatten().flatten().map(|file| file.path());
        let flown = desk.game.engine().start().mission.as_ref().and_then(|it| it.path());
        let mut paths: Vec<_> = files.filter(|it| places::is_scenario(it)).chain(flown).collect();
        paths.sort();
        paths.dedup();
        MissionsPage {
            stock: STOCK.iter().map(|(name, _)| entry(name.to_string())).collect(),
            own: paths.iter().map(|path| entry(path.to_string_lossy().into())).collect(),
        }
    }

    pub fn show(&self, ui: &mut Ui, desk: &mut Desk) {
        section(ui, "Missions");
        tiles(ui, &self.stock, desk);
        section(ui, "Your own");
        tiles(ui, &self.own, desk);
        if ui.button("Open the editor").clicked() {
            desk.run("menu editor");
        }
        let folder = places::missions().unwrap_or_default();
        let note = "It opens the mission that you are flying, or a new one. Scenario files in";
        theme::note(ui, format!("{note} {} appear here.", folder.display()));
    }
}

fn tiles(ui: &mut Ui, entries: &[Entry], desk: &mut Desk) {
    theme::in_pairs(ui, entries, |ui, Entry { name, title, summary }, width| {
        let tile = theme::tile(ui, false, title, summary, width);
        if let Some(best) = desk.settings.best_scores.get(name) {
            let (corner, font) = (egui::Align2::RIGHT_TOP, egui::FontId::monospace(11.5));
            let at = tile.rect.right_top() + egui::vec2(-8.0, 9.0);
            ui.painter().text(at, corner, format!("{best:.0}"), font, theme::GOOD);
        }
        if tile.clicked() {
            desk.fly_scenario(name);
        }
    });
}

/// For the start screen, where a new player first looks.
pub fn invitation(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal(|ui| {
        let is_new = desk.settings.best_scores.is_empty();
        if theme::chip(ui, is_new, "New to flying? Take a lesson").clicked() {
            desk.fly_scenario("lesson");
        }
        if ui.button("Missions").clicked() {
            desk.run("menu missions");
        }
        if ui.button("Watch the demo").clicked() {
            desk.fly_scenario("demo");
        }
    });
}
