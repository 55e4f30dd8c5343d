//! The panel beside the editor's map.

use anyhow::Result;
use egui::{DragValue, Key, Modifiers, TextEdit, Ui};
use hardpoint_engine::mission::team;
use hardpoint_scenery::mission::Level;
use hardpoint_scenery::{Airfield, Mission};

use super::markers::markers;
use super::{Editor, button};
use crate::draft::{Draft, Piece};
use crate::input::title;
use crate::ui::Desk;
use crate::ui::theme::{self, chip, section};

const LABEL_WIDTH: f32 = 60.0;
/// Between the copies of one piece.
const AIRCRAFT_SPACING_M: f64 = 300.0;
const OBJECT_SPACING_M: f64 = 60.0;

impl Editor {
    pub(super) fn tools(&mut self, ui: &mut Ui, desk: &mut Desk, at: &Airfield) -> Result<()> {
        ui.spacing_mut().item_spacing = egui::vec2(5.0, 5.0);
        ui.spacing_mut().button_padding.x = 7.0;
        let state = if self.draft.is_changed() { "Editor: not saved" } else { "Editor" };
        ui.label(theme::placard(state, 15.0, theme::TEXT));
        let filed = self.file_tools(ui, desk);
        let count = self.draft.mission().places.len();
        self.chosen.take_if(|piece| matches!(piece, Piece::Place(index) if *index >= count));
        section(ui, "Place");
        theme::note(
            ui,
            "Choose one, then click the map. Drag a marker to move it, its knob to turn it, or the map to look around. The wheel zooms.",
        );
        ui.horizontal_wrapped(|ui| {
            for (index, kind) in self.palette.iter().enumerate() {
                if chip(ui, self.brush == Some(index), &kind.title).clicked() {
                    self.brush = Some(index).filter(|_| self.brush != Some(index));
                }
            }
        });
        filed.and(self.chosen.map_or(Ok(()), |piece| self.piece_tools(ui, piece, at)))
    }

    fn file_tools(&mut self, ui: &mut Ui, desk: &mut Desk) -> Result<()> {
        ui.horizontal(|ui| {
            let name = ui.add(TextEdit::singleline(&mut self.file_name).desired_width(210.0));
            self.path().map(|path| name.on_hover_text(path.display().to_string())).ok();
            theme::note(ui, ".toml");
        });
        let [can_undo, can_redo] = self.draft.can_undo_and_redo();
        let buttons = [
            ("Save", true, Key::S),
            ("Undo", can_undo, Key::Z),
            ("Redo", can_redo, Key::Y),
            ("New", true, Key::N),
        ];
        let row = ui.horizontal(|ui| {
            let pressed =
                buttons.map(|(text, can, key)| button(ui, text, can, Modifiers::COMMAND, key));
            (pressed, ui.button("Close").clicked())
        });
        let ([save, undo, redo, new], close) = row.inner;
        let fly = theme::main_button(ui, "Save and fly", ui.available_width() - 6.0).clicked();
        match () {
            _ if undo => self.draft.undo(),
            _ if redo => self.draft.redo(),
            _ if close => desk.run("menu missions"),
            _ if save => drop(self.save(desk)?),
            _ if fly => {
                let path = self.save(desk)?;
                desk.fly_scenario(&path.to_string_lossy());
            }
            _ if new => {
                anyhow::ensure!(!self.draft.is_changed(), "save or undo your changes first");
                *self = Editor::of(Draft::blank(&desk.game.aircraft_id())?, desk.game.engine());
            }
            _ => {}
        }
        Ok(())
    }

    fn piece_tools(&mut self, ui: &mut Ui, piece: Piece, airfield: &Airfield) -> Result<()> {
        let mission = self.draft.mission().clone();
        let index = if let Piece::Place(index) = piece { Some(index) } else { None };
        let place = index.map(|index| mission.places[index].get_ref());
        section(ui, place.map_or("Your start", |place| place.name()));
        let marker = markers(&mission, airfield).into_iter().find(|it| it.piece == piece);
        let mut heading_deg = marker.map_or(0.0, |marker| marker.heading_deg);
        let (level, mut level_m) = match self.draft.position(piece).level {
            Some(Level::Altitude(altitude_m)) => ("Altitude", altitude_m),
            Some(Level::Height(height_m)) => ("Height", height_m),
            None => ("Height", 0.0),
        };
        if row(ui, "Heading", |ui| {
            ui.add(DragValue::new(&mut heading_deg).max_decimals(0).suffix("°")).changed()
        }) {
            self.draft.turn(piece, heading_deg)?;
        }
        let is_usual = place.is_none() && self.draft.position(piece).level.is_none();
        let metres =
            |value: f64, _| if is_usual { "usual".into() } else { format!("{value:.0} m") };
        let drag = DragValue::new(&mut level_m).range(0..=20_000).clamp_existing_to_range(false);
        let drag = drag.speed(10).custom_formatter(metres);
        let drag = drag.custom_parser(|text| hardpoint_files::number(text.trim_end_matches('m')));
        if row(ui, level, |ui| ui.add(drag).changed()) {
            self.draft.lift(piece, level_m.round())?;
        }
        index.map_or(Ok(()), |index| self.place_tools(ui, &mission, index))
    }

    /// Those that the player's start does not have.
    fn place_tools(&mut self, ui: &mut Ui, mission: &Mission, index: usize) -> Result<()> {
        let (piece, place) = (Piece::Place(index), mission.places[index].get_ref());
        let kind = self.palette.iter().find(|kind| kind.id == *place.kind.get_ref());
        let is_aircraft = kind.is_some_and(|kind| kind.is_aircraft);
        let mut count = place.count();
        let drag = DragValue::new(&mut count).range(1..=1000).clamp_existing_to_range(false);
        if row(ui, "Count", |ui| ui.add(drag.speed(0.1)).changed()) {
            self.draft.multiply(
                piece,
                count,
                if is_aircraft { AIRCRAFT_SPACING_M } else { OBJECT_SPACING_M },
            )?;
        }
        let is_on = |name: &str| team(name) == team(&place.team);
        if let Some(side) = choice(ui, "Team", &["blue", "red", ""], is_on) {
            self.draft.set_word(piece, "team", side)?;
        }
        let is_told = |mode: &str| place.orders.iter().any(|it| it.get_ref().ends_with(mode));
        if is_aircraft
            && let Some(mode) = choice(ui, "Orders", &["patrol", "wander", "attack"], is_told)
        {
            self.draft.set_autopilot(piece, mode)?;
        }
        let mut is_target = self.draft.objective_of(index).is_some();
        if ui.checkbox(&mut is_target, "The mission is to destroy it").changed() {
            self.draft.toggle_objective(index)?;
        }
        if button(ui, "Remove", true, Modifiers::NONE, Key::Delete) {
            self.draft.remove(index)?;
            self.chosen = None;
        }
        Ok(())
    }
}

fn row<R>(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    theme::row(ui, name, LABEL_WIDTH, content)
}

/// The word that has just been chosen.
fn choice<'a>(
    ui: &mut Ui,
    name: &str,
    words: &[&'a str],
    is_chosen: impl Fn(&str) -> bool,
) -> Option<&'a str> {
    row(ui, name, |ui| {
        let shown = |word: &str| title(if word.is_empty() { "none" } else { word });
        let clicked = words.iter().filter(|word| chip(ui, is_chosen(word), shown(word)).clicked());
        clicked.copied().fold(None, |_, word| Some(word))
    })
}
