//! The page that sets up a flight: aircraft, place, time and weather.

use egui::{Slider, Ui};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_scenery::Scenario;

use super::Desk;
use super::theme::{self, chip, section};
use crate::input::title;
use crate::settings::Weather;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    if desk.showing.start {
        super::missions::invitation(ui, desk);
    }
    let mut plan = desk.plan.clone();
    section(ui, "Aircraft");
    let engine = desk.game.engine();
    let aircraft = engine.catalog().shown(AIRCRAFT).map(|offer| &offer.listing);
    tiles(ui, aircraft.map(|it| (&*it.id, &*it.summary)).collect(), &mut plan.aircraft);
    section(ui, "Start");
    let scenarios = Scenario::ALL.map(|scenario| (scenario.name(), scenario.summary()));
    tiles(ui, scenarios.into(), &mut plan.scenario);

    section(ui, "Place");
    super::airfields::choose(ui, engine.world().scenery(), &mut plan.airport);

    section(ui, "Time");
    ui.horizontal(|ui| {
        let minutes = (plan.time_of_day_h * 60.0).round() as u32;
        ui.monospace(format!("{:02}:{:02}", minutes / 60, minutes % 60));
        ui.spacing_mut().slider_width = ui.available_width() - 8.0;
        ui.add(Slider::new(&mut plan.time_of_day_h, 0.0..=24.0).step_by(0.25).show_value(false));
    });

    section(ui, "Weather");
    ui.horizontal_wrapped(|ui| {
        for weather in Weather::ALL {
            if chip(ui, plan.weather == weather, format!("{weather:?}")).clicked() {
                plan.weather = weather;
            }
        }
    });

    let changed = std::mem::replace(&mut desk.plan, plan) != desk.plan;
    if desk.showing.start {
        // Nothing is lost yet, so the view beside the menu shows each choice as it is made.
        if changed {
            desk.begin_planned_flight();
        }
    } else {
        ui.add_space(14.0);
        if theme::main_button(ui, "Start this flight", ui.available_width() - 8.0).clicked() {
            desk.begin_planned_flight();
            desk.run("menu off");
        }
    }
}

/// Choices, each an id and a line about it.
fn tiles(ui: &mut Ui, choices: Vec<(&str, &str)>, chosen: &mut String) {
    theme::in_pairs(ui, &choices, |ui, &(id, summary), width| {
        if theme::tile(ui, id == chosen, &title(id), summary, width).clicked() {
            *chosen = id.into();
        }
    });
}
