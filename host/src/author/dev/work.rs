//! What a project builds, and how a flight puts that to use.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use hardpoint_engine::plugins::Found;
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::display::DISPLAY;
use hardpoint_plugin_api::abi::graphics::GRAPHICS;
use hardpoint_plugin_api::abi::net::NET;
use hardpoint_plugin_api::abi::object::{OBJECT, PILOT};
use serde::{Deserialize, Serialize};

use crate::cli::{FlightOptions, Game, output};

/// It is kept in the run's folder, for the next game process.
#[derive(Serialize, Deserialize)]
pub struct Work {
    pub path: PathBuf,
    /// The command that brings an object or a pilot into the flight.
    pub entrance: Option<String>,
    // The first id of each kind that it offers.
    aircraft: Option<String>,
    display: Option<String>,
    graphics: Option<String>,
    net: Option<String>,
}

impl Work {
    /// What is at the path, unless it does not load.
    pub fn at(path: PathBuf, flight: &FlightOptions, game: &Game) -> Result<Work> {
        let catalog = game.places.catalog(std::slice::from_ref(&path), &flight.setup.plugins);
        let entry = catalog.entries().iter().find(|entry| entry.path == path);
        let entry = entry.with_context(|| format!("{} has gone", path.display()))?;
        if let Some(problem) = &entry.problem {
            bail!("cannot load {}: {}", path.display(), problem.why());
        }
        if matches!(entry.found, Found::Data(_)) {
            catalog.model(&path.to_string_lossy())?;
        }
        let id_of = |interface| Some(catalog.named(interface, &path).ok()?.listing.id);
        let objects = catalog.shown(OBJECT).filter(|offer| offer.path == path);
        let placeable = objects
            .map(|offer| &offer.listing)
            .find(|listing| listing.object.as_ref().is_some_and(|object| object.placeable));
        let create = placeable.map(|listing| format!("create {}", listing.id));
        let entrance = create.or(id_of(PILOT).map(|id| format!("pilot {id}")));
        let [aircraft, display, graphics, net] = [AIRCRAFT, DISPLAY, GRAPHICS, NET].map(id_of);
        Ok(Work { path, entrance, aircraft, display, graphics, net })
    }

    /// The flight that was asked for, with this in it wherever nothing else is named.
    pub fn flown_in(&self, asked: &FlightOptions) -> FlightOptions {
        let mut flight = FlightOptions { tells_of_reloads: true, ..asked.clone() };
        flight.setup.named.push(self.path.clone());
        if self.aircraft.is_some() {
            flight.setup.aircraft.get_or_insert(self.path.to_string_lossy().into());
        }
        flight.graphics = flight.graphics.or(self.graphics.clone());
        // With a scenario named, the window goes straight to the flight.
        flight.scenario.get_or_insert("free-flight".into());
        flight
    }

    pub fn advise_on_ports(&self, flight: &FlightOptions) {
        if let Some(id) = self.net.as_ref().filter(|_| !flight.net.is_asked_for()) {
            output::tell(&format!("`{id}` does nothing until a port uses it: --port {id}:OPTIONS"));
        }
    }

    pub fn advise_on_no_window(&self) {
        output::tell("There is no display, so it flies with no window. Ctrl-C ends it.");
        if let Some(id) = self.graphics.as_ref().or(self.display.as_ref()) {
            output::tell(&format!(
                "So `{id}` draws only for --screenshot, and in `hardpoint check`."
            ));
        }
    }
}
