//! The inspector: every value to search, edit and plot; the plugins; and the console.

use egui::{DragValue, Label, Panel, RichText, ScrollArea, TextEdit, Ui, vec2};
use hardpoint_engine::ValueInfo;

use super::console::Console;
use super::plots::Plots;
use super::theme::{self, chip};
use super::{Desk, arrows, plugins};

const ROW_HEIGHT: f32 = 20.0;

#[derive(Default)]
pub struct Inspector {
    pub plots: Plots,
    console: Console,
    search: String,
    on_plugins: bool,
    hide_arrows: bool,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if desk.showing.inspector {
            if !self.hide_arrows {
                arrows::show(ui, desk);
            }
            let panel = Panel::right("inspector").default_size(400.0).min_size(300.0);
            panel.frame(theme::panel(theme::SLATE, 12)).show(ui, |ui| self.panel(ui, desk));
        }
        if desk.showing.inspector || desk.game.engine().ghost().is_some() {
            let panel = Panel::bottom("plots").exact_size(150.0).resizable(false);
            panel.frame(theme::panel(theme::INK, 8)).show(ui, |ui| self.plots.show(ui));
        }
    }

    fn panel(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.horizontal(|ui| {
            for (on_plugins, name) in [(false, "Values"), (true, "Plugins")] {
                if chip(ui, self.on_plugins == on_plugins, name).clicked() {
                    self.on_plugins = on_plugins;
                }
            }
            self.hide_arrows ^= chip(ui, !self.hide_arrows, "Arrows").clicked();
            if ui.button("Close").clicked() {
                desk.run("inspector off");
            }
        });
        let console =
            Panel::bottom("console").resizable(false).frame(theme::panel(theme::SLATE, 2));
        console.show(ui, |ui| self.console.show(ui, desk));
        if self.on_plugins {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| plugins::show(ui, desk));
            return;
        }
        let search = TextEdit::singleline(&mut self.search).hint_text("Search values");
        ui.add(search.desired_width(f32::INFINITY));
        let search = self.search.to_lowercase();
        let mut rows = desk.game.engine().values();
        rows.retain(|row| {
            search.split_whitespace().all(|word| row.name.to_lowercase().contains(word))
        });
        rows.sort_by_key(|row| !self.plots.watches(row.name));
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().button_padding.y = 1.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            rows.len(),
            |ui, range| {
                for row in &rows[range] {
                    ui.push_id(row.name, |ui| ui.horizontal(|ui| self.row(ui, desk, row)));
                }
            },
        );
    }

    fn row(&mut self, ui: &mut Ui, desk: &mut Desk, row: &ValueInfo) {
        ui.set_height(ROW_HEIGHT);
        let mut watched = self.plots.watches(row.name);
        if ui.checkbox(&mut watched, "").on_hover_text("Watch and plot").changed() {
            self.plots.toggle(row.name);
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.add_space(8.0);
            let (mut value, size) = (desk.game.value(row.name), vec2(92.0, ROW_HEIGHT));
            ui.style_mut().drag_value_text_style = egui::TextStyle::Monospace;
            if row.is_writable() && value.is_finite() {
                let speed = (value.abs() * 0.002).max(0.002);
                let drag = DragValue::new(&mut value).speed(speed).range(row.min..=row.max);
                let drag = drag.clamp_existing_to_range(false).update_while_editing(false);
                if ui.add_sized(size, drag.custom_formatter(|value, _| figure(value))).changed() {
                    desk.run(&format!("set {} {value}", row.name));
                }
            } else {
                ui.add_sized(size, Label::new(RichText::new(figure(value)).monospace().weak()));
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                let name = Label::new(RichText::new(row.name).monospace()).truncate();
                ui.add(name).on_hover_text(&row.help);
            });
        });
    }
}

/// About six significant digits.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size if !(1e-4..1e9).contains(&size) => format!("{value:.3e}"),
        size => format!("{value:.*}", (5.0 - size.log10().floor()).clamp(0.0, 6.0) as usize),
    }
}
