//! The menu, which is also the start screen: a rail of pages beside the flight.

use egui::{Button, Key, Panel, RichText, Stroke, Ui, pos2, vec2};

use super::controls::ControlsPage;
use super::theme::{self, ACCENT, DIM};
use super::{Desk, flight, plugins, preferences};

const RAIL_WIDTH: f32 = 176.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Flight,
    Controls,
    Settings,
    Plugins,
}

#[derive(Default)]
pub struct Menu {
    page: Page,
    controls: ControlsPage,
}

impl Menu {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if !desk.showing.menu {
            self.page = Page::Flight;
            return;
        }
        let side = |id, width| {
            Panel::left(id).resizable(false).show_separator_line(false).exact_size(width)
        };
        side("rail", RAIL_WIDTH + 40.0)
            .frame(theme::panel(theme::INK, 20))
            .show(ui, |ui| self.rail(ui, desk));
        let width: f32 = if self.page == Page::Flight { 470.0 } else { 620.0 };
        side("page", width.min(ui.available_width())).frame(theme::panel(theme::SLATE, 20)).show(
            ui,
            |ui| {
                let scrolling = egui::ScrollArea::vertical()
                    .id_salt(("page", self.page as u8))
                    .auto_shrink(false);
                match self.page {
                    Page::Flight => drop(scrolling.show(ui, |ui| flight::show(ui, desk))),
                    Page::Controls => self.controls.show(ui, desk),
                    Page::Settings => drop(scrolling.show(ui, |ui| preferences::show(ui, desk))),
                    Page::Plugins => drop(scrolling.show(ui, |ui| plugins::show(ui, desk))),
                }
            },
        );
    }

    fn rail(&mut self, ui: &mut Ui, desk: &mut Desk) {
        emblem(ui);
        ui.label(theme::placard("hardpoint", 25.0, theme::TEXT));
        theme::note(ui, concat!("flight simulator ", env!("CARGO_PKG_VERSION")));
        ui.add_space(22.0);
        // Enter always works the main button, unless the arrows or Tab have moved on to another.
        let untouched = ui.memory(|memory| memory.focused().is_none());
        let text = if desk.showing.start { "Fly" } else { "Resume" };
        let fly = theme::main_button(ui, text, RAIL_WIDTH);
        if fly.clicked() || (untouched && ui.input(|input| input.key_pressed(Key::Enter))) {
            desk.run("menu off");
        } else if untouched && ui.input(|input| input.key_pressed(Key::ArrowDown)) {
            fly.request_focus();
        }
        theme::note(ui, "or press Enter");
        ui.add_space(16.0);
        let first = if desk.showing.start { "Flight" } else { "New flight" };
        for (page, name, key) in [
            (Page::Flight, first, Key::F),
            (Page::Controls, "Controls", Key::C),
            (Page::Settings, "Settings", Key::S),
            (Page::Plugins, "Plugins", Key::P),
        ] {
            if entry(ui, self.page == page, name, key) {
                self.page = page;
            }
        }
        ui.add_space(16.0);
        if !desk.showing.start && entry(ui, false, "Restart", Key::R) {
            desk.run("restart; menu off");
        }
        if entry(ui, false, "Key card", Key::K) {
            desk.run("menu off; help on");
        }
        if entry(ui, false, "Quit", Key::Q) {
            desk.run("quit");
        }
    }
}

/// A line of the rail, which its letter chooses too.
fn entry(ui: &mut Ui, chosen: bool, name: &str, key: Key) -> bool {
    let letter = RichText::new(key.name()).monospace().color(DIM);
    let button = Button::selectable(chosen, RichText::new(name).size(17.0)).right_text(letter);
    let clicked = ui.add(button.min_size(vec2(RAIL_WIDTH, 32.0))).clicked();
    clicked || (!ui.text_edit_focused() && ui.input(|input| input.key_pressed(key)))
}

/// A flight path marker between two rungs of a horizon.
fn emblem(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(RAIL_WIDTH, 40.0), egui::Sense::hover());
    let (centre, stroke) = (pos2(rect.center().x, rect.top() + 24.0), Stroke::new(2.0, ACCENT));
    ui.painter().circle_stroke(centre, 9.0, stroke);
    for way in [vec2(1.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, -0.8)] {
        ui.painter().line_segment([centre + way.normalized() * 9.0, centre + way * 26.0], stroke);
    }
    for side in [-1.0, 1.0] {
        let [near, far] = [38.0, RAIL_WIDTH / 2.0].map(|x| centre + vec2(side * x, 0.0));
        ui.painter().line_segment([near, far], Stroke::new(1.0, DIM));
    }
}
