//! The page that puts things into the flight, and takes them out.

use egui::{Button, Grid, Ui};
use hardpoint_engine::Engine;
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::object::OBJECT;
use hardpoint_plugin_api::description::Physics;

use super::Desk;
use super::theme::{self, chip, section};
use crate::input::{sentence, title};

/// A type of object that offers to be placed, or an aircraft.
pub struct Creatable {
    pub id: String,
    pub title: String,
    pub is_aircraft: bool,
    pub is_grounded: bool,
}

pub fn creatable(engine: &Engine) -> Vec<Creatable> {
    let offers = engine.catalog().shown(OBJECT).chain(engine.catalog().shown(AIRCRAFT));
    let creatable = offers.map(|offer| &offer.listing).filter_map(|listing| {
        let object = listing.object.as_ref();
        let own = object.map(|it| sentence(&it.title)).filter(|title| !title.is_empty());
        object.is_none_or(|it| it.placeable).then(|| Creatable {
            id: listing.id.clone(),
            title: own.unwrap_or_else(|| title(&listing.id)),
            is_aircraft: listing.interface == AIRCRAFT,
            is_grounded: object.is_some_and(|it| it.physics == Physics::Grounded),
        })
    });
    creatable.collect()
}

#[derive(Default)]
pub struct CreatePage {
    /// What drones fly; the player's own aircraft if none.
    aircraft: Option<String>,
}

impl CreatePage {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (aircraft, types): (Vec<_>, Vec<_>) =
            creatable(desk.game.engine()).into_iter().partition(|kind| kind.is_aircraft);
        section(ui, "Aircraft");
        let chosen = self.aircraft.clone().unwrap_or_else(|| desk.game.aircraft_id());
        ui.horizontal_wrapped(|ui| {
            for Creatable { id, title, .. } in aircraft {
                if chip(ui, id == chosen, title).clicked() {
                    self.aircraft = Some(id);
                }
            }
        });
        let grid = |name| Grid::new(name).min_col_width(24.0);
        grid("flocks").show(ui, |ui| {
            for killers in [false, true] {
                flock(ui, desk, &chosen, killers);
            }
        });
        theme::note(ui, "One comes every 8 seconds, and losses are replaced.");
        section(ui, "Objects");
        grid("types").show(ui, |ui| types.iter().for_each(|kind| objects(ui, desk, kind)));
        ui.add_space(8.0);
        if ui.button("Clear everything").clicked() {
            let flocks = desk.game.engine().world().director().flocks().iter();
            let lines = flocks.map(|it| muster(&it.aircraft, it.killers, 0));
            let lines = lines.chain(types.iter().map(|kind| format!("clear {}", kind.id)));
            desk.run(&lines.collect::<Vec<_>>().join(";"));
        }
    }
}

fn muster(aircraft: &str, killers: bool, count: u32) -> String {
    format!("{} {count} {aircraft}", if killers { "killers" } else { "drones" })
}

fn flock(ui: &mut Ui, desk: &mut Desk, aircraft: &str, killers: bool) {
    let mut flocks = desk.game.engine().world().director().flocks().iter();
    let flock = flocks.find(|flock| flock.aircraft == aircraft && flock.killers == killers);
    let count = flock.map_or(0, |flock| flock.count);
    let (name, note) = match killers {
        true => ("Killers", "hunt you with their guns"),
        false => ("Drones", "wander, and do not shoot"),
    };
    ui.label(name);
    ui.monospace(count.to_string());
    if ui.button("More").clicked() {
        desk.run(&muster(aircraft, killers, count + 1));
    }
    if ui.add_enabled(count > 0, Button::new("Fewer")).clicked() {
        desk.run(&muster(aircraft, killers, count - 1));
    }
    theme::note(ui, note);
    ui.end_row();
}

fn objects(ui: &mut Ui, desk: &mut Desk, Creatable { id, title, .. }: &Creatable) {
    let all = desk.game.engine().world().objects();
    let count = all.filter(|(kind, _)| kind.version.id == *id).count();
    ui.label(title);
    ui.monospace(count.to_string());
    if ui.button("Create").clicked() {
        desk.run(&format!("create {id}"));
    }
    if ui.add_enabled(count > 0, Button::new("Clear")).clicked() {
        desk.run(&format!("clear {id}"));
    }
    ui.end_row();
}
