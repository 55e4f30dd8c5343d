//! Every plugin file: what it offers and imports, what it costs, and its log.

use std::time::Duration;

use egui::{CollapsingHeader, RichText, Ui};
use hardpoint_engine::Engine;
use hardpoint_engine::plugins::{Entry, Found, Library, Offer, kind_of};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::graphics::GRAPHICS;
use hardpoint_plugin_api::abi::net::NET;

use super::Desk;
use super::theme::{self, note};

const LOG_LINES: usize = 40;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    note(ui, "Drop a zip or a folder on the window to install it. Saved changes load at once.");
    let (engine, mut command) = (desk.game.engine(), None);
    for entry in engine.catalog().entries() {
        let name = entry.path.file_name().unwrap_or_default().to_string_lossy();
        ui.add_space(6.0);
        let title = RichText::new(name).monospace().color(theme::ACCENT);
        ui.label(title).on_hover_text(entry.path.display().to_string());
        if let Some(problem) = &entry.problem {
            ui.colored_label(theme::BAD, problem.why());
        }
        for offer in engine.catalog().offers().iter().filter(|offer| offer.path == entry.path) {
            ui.horizontal_wrapped(|ui| command = export(ui, engine, offer).or(command.take()));
        }
        links(ui, entry);
    }
    if let Some(line) = command {
        desk.run(&line);
    }
}

/// What one call of an export takes, if it is in use.
fn cost(engine: &Engine, offer: &Offer) -> Option<(Duration, &'static str)> {
    let is = |version: &hardpoint_engine::Version| {
        version.interface == offer.listing.interface
            && [&version.id, &version.export].contains(&&offer.listing.id)
    };
    let driver = engine.drivers().iter().find(|driver| is(driver.version()));
    let flying = is(&engine.world().model().version).then(|| (engine.tick_cost(), "tick"));
    flying.or(driver.map(|driver| (driver.last_call, "call")))
}

/// Gives the command of the button that was clicked.
fn export(ui: &mut Ui, engine: &Engine, offer: &Offer) -> Option<String> {
    let (id, kind) = (&offer.listing.id, kind_of(&offer.listing.interface));
    ui.spacing_mut().button_padding.y = 1.0;
    ui.label(id).on_hover_text(&offer.listing.summary);
    note(ui, format!("{} {}", offer.listing.interface, offer.release));
    if let Some(better) = &offer.hidden_by {
        note(ui, format!("hidden by {}", better.display()));
        return None;
    }
    if offer.is(NET) && engine.ports().list().any(|port| port.driver() == id) {
        return ui.small_button("Reload").clicked().then(|| format!("reload {id}"));
    }
    let Some((time, each)) = cost(engine, offer) else {
        let choosable = offer.is(AIRCRAFT) || offer.is(GRAPHICS);
        return (choosable && ui.small_button("Use").clicked()).then(|| format!("{kind} {id}"));
    };
    let reload = offer.listing.accepts.is_empty() && ui.small_button("Reload").clicked();
    let time = format!("{:7.1} µs a {each}", time.as_secs_f64() * 1e6);
    ui.label(RichText::new(time).monospace().color(theme::GOOD));
    reload.then(|| format!("reload {id}"))
}

fn links(ui: &mut Ui, entry: &Entry) {
    let Found::Library { hash, .. } = &entry.found else { return };
    let Some(library) = Library::loaded(*hash) else { return };
    let (Ok(imports), Ok(log)) = (library.link.imports.lock(), library.link.log.lock()) else {
        return;
    };
    if !imports.is_empty() {
        note(ui, format!("imports {}", imports.iter().cloned().collect::<Vec<_>>().join(", ")));
    }
    if !log.is_empty() {
        CollapsingHeader::new("Log").id_salt(&entry.path).show(ui, |ui| {
            for line in log.iter().skip(log.len().saturating_sub(LOG_LINES)) {
                ui.monospace(line);
            }
        });
    }
}
