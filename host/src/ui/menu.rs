//! The menu, which is also the start screen: a rail of pages beside the flight.

use egui::{Button, Key, Panel, RichText, Stroke, Ui, pos2, vec2};
use serde::{Deserialize, Serialize};

use super::controls::ControlsPage;
use super::create::CreatePage;
use super::editor::Editor;
use super::missions::MissionsPage;
use super::multiplayer::MultiplayerPage;
use super::theme::{self, ACCENT, DIM};
use super::{Desk, flight, plugins, preferences};

const RAIL_WIDTH: f32 = 176.0;
const PAGE_WIDTH: f32 = 470.0;
const WIDE_PAGE_WIDTH: f32 = 620.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Page {
    #[default]
    Flight,
    Missions,
    Multiplayer,
    Create,
    Editor,
    Controls,
    Settings,
    Plugins,
}

impl Page {
    /// Those that the command `menu` turns to.
    pub fn named(name: &str) -> Option<Page> {
        let all = [
            ("missions", Page::Missions),
            ("multiplayer", Page::Multiplayer),
            ("create", Page::Create),
            ("editor", Page::Editor),
        ];
        all.into_iter().find_map(|(known, page)| (known == name).then_some(page))
    }
}

#[derive(Default)]
pub struct Menu {
    page: Page,
    missions: Option<MissionsPage>,
    multiplayer: MultiplayerPage,
    create: CreatePage,
    /// It outlasts the menu, so that closing that loses no work.
    editor: Option<Editor>,
    controls: ControlsPage,
}

impl Menu {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if !desk.showing.menu {
            self.page = Page::Flight;
            return;
        }
        if let Some(page) = desk.showing.page.take() {
            self.turn_to(page, desk);
        }
        if let (Page::Editor, Some(editor)) = (self.page, &mut self.editor) {
            return editor.show(ui, desk);
        }
        let side = |id, width| {
            Panel::left(id).resizable(false).show_separator_line(false).exact_size(width)
        };
        side("rail", RAIL_WIDTH + 40.0)
            .frame(theme::panel(theme::INK, 20))
            .show(ui, |ui| egui::ScrollArea::vertical().show(ui, |ui| self.rail(ui, desk)));
        let is_wide = matches!(self.page, Page::Controls | Page::Settings | Page::Plugins);
        let width = if is_wide { WIDE_PAGE_WIDTH } else { PAGE_WIDTH }.min(ui.available_width());
        side("page", width)
            .frame(theme::panel(theme::SLATE, 20))
            .show(ui, |ui| self.page(ui, desk));
    }

    fn page(&mut self, ui: &mut Ui, desk: &mut Desk) {
        // Its tabs stay in place while the rest scrolls.
        if self.page == Page::Controls {
            return self.controls.show(ui, desk);
        }
        let scrolling = egui::ScrollArea::vertical().id_salt(("page", self.page as u8));
        scrolling.auto_shrink(false).show(ui, |ui| match self.page {
            Page::Flight => flight::show(ui, desk),
            Page::Missions => self.missions.iter().for_each(|page| page.show(ui, desk)),
            Page::Multiplayer => self.multiplayer.show(ui, desk),
            Page::Create => self.create.show(ui, desk),
            Page::Settings => preferences::show(ui, desk),
            Page::Plugins => plugins::show(ui, desk),
            Page::Editor | Page::Controls => {}
        });
    }

    fn turn_to(&mut self, page: Page, desk: &mut Desk) {
        self.page = page;
        match page {
            Page::Missions => self.missions = Some(MissionsPage::open(desk)),
            Page::Editor => {
                let opened = Editor::open(self.editor.take(), desk.game.engine());
                desk.game.report(opened.map(|editor| self.editor = Some(editor)));
            }
            _ => {}
        }
    }

    fn rail(&mut self, ui: &mut Ui, desk: &mut Desk) {
        emblem(ui);
        ui.label(theme::placard("hardpoint", 25.0, theme::TEXT));
        theme::note(ui, concat!("flight simulator ", env!("CARGO_PKG_VERSION")));
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.add_space(16.0);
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
            (Page::Missions, "Missions", Key::M),
            (Page::Multiplayer, "Multiplayer", Key::N),
            (Page::Create, "Create", Key::T),
            (Page::Editor, "Editor", Key::E),
            (Page::Controls, "Controls", Key::C),
            (Page::Settings, "Settings", Key::S),
            (Page::Plugins, "Plugins", Key::P),
        ] {
            if entry(ui, self.page == page, name, key) {
                self.turn_to(page, desk);
            }
        }
        ui.add_space(8.0);
        let may_restart =
            !desk.showing.start && desk.game.engine().check_command("restart").is_ok();
        if may_restart && entry(ui, false, "Restart", Key::R) {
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
    let clicked = ui.add(button.min_size(vec2(RAIL_WIDTH, 28.0))).clicked();
    clicked || theme::is_pressed(ui, key)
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
