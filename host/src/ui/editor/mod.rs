//! The editor: a scenario file on a map.

mod chart;
mod markers;
mod tools;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use chart::Chart;
use egui::{CentralPanel, Key, Modifiers, Panel, PointerButton, Pos2, Response, Sense, Ui};
use hardpoint_engine::Engine;
use hardpoint_scenery::{Airfield, Mission};
use markers::{GRASP, Marker, markers};

use super::create::{Creatable, creatable};
use super::{Desk, theme};
use crate::cli::output;
use crate::draft::{Draft, Piece};
use crate::input::Cockpit;
use crate::places;

/// Of what is placed in the air.
const HEIGHT_M: f64 = 1000.0;

/// What a drag does.
#[derive(Clone, Copy, PartialEq)]
enum Grip {
    Map,
    Move(Piece),
    Turn(Piece),
}

pub struct Editor {
    draft: Draft,
    /// The mission that was being flown when it opened.
    flown: Option<Mission>,
    chart: Option<Chart>,
    palette: Vec<Creatable>,
    /// What a click on the map places.
    brush: Option<usize>,
    chosen: Option<Piece>,
    grip: Grip,
    /// Without its ending.
    file_name: String,
}

/// Quitting must not lose work, nor change a file that the player chose not to save.
impl Drop for Editor {
    fn drop(&mut self) {
        let Some(folder) = places::missions().filter(|_| self.draft.is_changed()) else { return };
        let mut paths = (1..).map(|number| folder.join(format!("unsaved-{number}.toml")));
        let path = paths.find(|path| !path.exists()).expect("there is no last number");
        output::tell(&match self.draft.save(&path) {
            Ok(()) => format!("The editor's unsaved work is kept in {}", path.display()),
            Err(error) => format!("error: {error:#}"),
        });
    }
}

impl Editor {
    /// Of the scenario that is being flown, unless the last editor has work that is not saved.
    pub fn open(last: Option<Editor>, engine: &Engine) -> Result<Editor> {
        let flown = engine.start().mission.as_deref();
        if let Some(last) = last.filter(|it| it.draft.is_changed() || it.flown.as_ref() == flown) {
            return Ok(last);
        }
        let blank = || Draft::blank(&engine.world().model().version.id);
        Ok(Editor::of(flown.cloned().map(Draft::new).map_or_else(blank, Ok)?, engine))
    }

    fn of(draft: Draft, engine: &Engine) -> Editor {
        let stem = draft.path().and_then(|path| Some(path.file_stem()?.to_string_lossy().into()));
        let fresh = || format!("my-{}", draft.mission().name().trim_start_matches("new "));
        Editor {
            file_name: stem.unwrap_or_else(fresh),
            draft,
            flown: engine.start().mission.as_deref().cloned(),
            chart: None,
            palette: creatable(engine),
            brush: None,
            chosen: None,
            grip: Grip::Map,
        }
    }

    /// Beside its own file, or else among the player's missions.
    fn path(&self) -> Result<PathBuf> {
        let name = self.file_name.trim();
        ensure!(!name.is_empty(), "the file needs a name");
        let own = self.draft.path();
        if let Some(own) = own.clone().filter(|it| it.file_stem().is_some_and(|it| it == name)) {
            return Ok(own);
        }
        let folder = own.and_then(|path| Some(path.parent()?.into())).or_else(places::missions);
        let name = format!("{}.toml", name.trim_end_matches(".toml"));
        Ok(folder.context("you have no home folder")?.join(name))
    }

    fn save(&mut self, desk: &mut Desk) -> Result<PathBuf> {
        let path = self.path()?;
        desk.game.engine().check_mission(self.draft.mission())?;
        self.draft.save(&path)?;
        desk.game.tell(Ok(format!("Saved {}", path.display())));
        Ok(path)
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let scenery = desk.game.engine().world().scenery().clone();
        let named = self.draft.mission().airfield.as_ref();
        let airfield =
            named.and_then(|it| scenery.airfield(it.get_ref())).unwrap_or(scenery.home());
        let tools = Panel::left("tools").resizable(false).show_separator_line(false);
        let tools = tools.exact_size(300.0).frame(theme::panel(theme::SLATE, 14));
        tools.show(ui, |ui| {
            let scrolling = egui::ScrollArea::vertical().auto_shrink(false);
            let outcome = scrolling.show(ui, |ui| self.tools(ui, desk, airfield)).inner;
            desk.game.report(outcome);
        });
        CentralPanel::default().frame(theme::panel(theme::INK, 0)).show(ui, |ui| {
            let (response, painter) =
                ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
            let markers = markers(self.draft.mission(), airfield);
            let whole = || Chart::around(markers.iter().map(|it| it.place_m), response.rect.size());
            let mut chart = self.chart.take().unwrap_or_else(whole);
            let outcome = self.point(ui, &response, &chart, &markers, airfield);
            desk.game.report(outcome);
            chart.steer(ui, &response, self.grip == Grip::Map);
            chart.paint(ui, &painter, &scenery, airfield);
            for marker in &markers {
                marker.paint(&painter, &chart, self.chosen == Some(marker.piece));
            }
            self.chart = Some(chart);
        });
        if !ui.input(|input| input.pointer.any_down()) {
            self.draft.end_step();
        }
    }

    /// Does what the mouse asks on the map.
    fn point(
        &mut self,
        ui: &Ui,
        response: &Response,
        chart: &Chart,
        markers: &[Marker],
        airfield: &Airfield,
    ) -> Result<()> {
        let Some(pointer) = response.interact_pointer_pos() else { return Ok(()) };
        let pressed = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
        let away = |point: Pos2| point.distance(pressed);
        let under = markers.iter().map(|it| (it.piece, away(chart.point(it.place_m))));
        let under = under.filter(|(_, away)| *away < GRASP).min_by(|a, b| a.1.total_cmp(&b.1));
        let under = under.map(|(piece, _)| piece);
        let chosen = markers.iter().find(|marker| Some(marker.piece) == self.chosen);
        if response.drag_started() {
            let knob = chosen.filter(|marker| away(marker.knob(chart)) < GRASP);
            let held = knob.map(|it| Grip::Turn(it.piece)).or(under.map(Grip::Move));
            self.grip =
                held.filter(|_| response.dragged_by(PointerButton::Primary)).unwrap_or(Grip::Map);
        }
        let place_m = chart.place_m(pointer);
        match (self.grip, self.brush.filter(|_| under.is_none())) {
            _ if response.secondary_clicked() => (self.brush, self.chosen) = (None, None),
            (_, Some(brush)) if response.clicked() => {
                let Creatable { id, is_aircraft, is_grounded, .. } = &self.palette[brush];
                let piece = self.draft.add(id, place_m, (!is_grounded).then_some(HEIGHT_M))?;
                if *is_aircraft {
                    self.draft.set_autopilot(piece, "patrol")?;
                }
                self.chosen = Some(piece);
            }
            _ if response.clicked() => self.chosen = under,
            (Grip::Move(piece), _) if response.dragged() => {
                self.chosen = Some(piece);
                self.draft.move_to(piece, airfield, place_m)?;
            }
            (Grip::Turn(piece), _) if response.dragged() => {
                let from_m = chosen.map_or(place_m, |marker| marker.place_m);
                self.draft.turn(piece, (place_m - from_m).to_angle().to_degrees())?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// A button that a key presses too.
fn button(ui: &mut Ui, text: &str, is_enabled: bool, held: Modifiers, key: Key) -> bool {
    let shortcut = ui.format_shortcut(&egui::KeyboardShortcut::new(held, key));
    let response = ui.add_enabled(is_enabled, egui::Button::new(text)).on_hover_text(shortcut);
    let is_free = is_enabled && (!ui.text_edit_focused() || key == Key::S);
    response.clicked() || is_free && ui.input_mut(|input| input.consume_key(held, key))
}
