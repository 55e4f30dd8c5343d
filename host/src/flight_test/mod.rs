//! `hardpoint flight-test`: a scripted pilot flies any aircraft and writes down what it does.

mod airfield;
mod modes;
mod page;
mod performance;
mod pilot;
mod report;

use std::sync::Arc;

pub use airfield::{landing_run, take_off_run};
use anyhow::{Result, bail, ensure};
use hardpoint_engine::{Fault, Model, Start, World};
use hardpoint_plugin_api::description::{Description, EngineKind};
use hardpoint_scenery::{Scenario, Scenery};
pub use page::html;
pub use pilot::{Pilot, Readings};
use report::Part;
pub use report::{Report, Shown, changes};

/// The test decides these for itself.
const FLOWN: [&str; 6] = ["position/", "attitude/", "velocity/", "rates/", "air/", "wind/"];

/// Tests an aircraft in worlds of its own, each with a fresh `model` and with the airport and the
/// values of `start`. A part that it cannot fly gets a note that says why.
pub fn fly(
    model: &dyn Fn() -> Result<Model>,
    scenery: Arc<Scenery>,
    start: &Start,
) -> Result<Report> {
    if let Some(name) =
        start.sets.keys().find(|name| FLOWN.iter().any(|group| name.starts_with(group)))
    {
        bail!("a flight test picks its own place, motion and wind, so `{name}` cannot be set");
    }
    // A mistake in `start` is an error here, and not a note on every part.
    let parked = World::start(
        model()?,
        scenery.clone(),
        &Start { scenario: Scenario::Runway, ..start.clone() },
    )?;
    let description = parked.model().description.clone();
    let mut test =
        Test { model, start, description, scenery, stall_mps: None, stall_flaps_mps: None };
    type Manoeuvre = fn(&mut Test, &mut Part) -> Result<()>;
    let manoeuvres: [(_, Manoeuvre); 7] = [
        ("Stall", performance::stall),
        ("Climb", performance::climb),
        ("Cruise", performance::cruise),
        ("Glide", performance::glide),
        ("Take-off", airfield::take_off),
        ("Landing", airfield::land),
        ("Modes", modes::modes),
    ];
    let mut parts = Vec::new();
    for (name, manoeuvre) in manoeuvres {
        let mut part = Part { name, ..Part::default() };
        match manoeuvre(&mut test, &mut part) {
            Err(error) if error.is::<Fault>() => return Err(error),
            outcome => part.note = outcome.err().map(|error| format!("{error:#}")),
        }
        parts.push(part);
    }
    Ok(Report { aircraft: parked.model().version.id.clone(), parts })
}

/// What the parts of one test share.
struct Test<'a> {
    model: &'a dyn Fn() -> Result<Model>,
    start: &'a Start,
    description: Arc<Description>,
    scenery: Arc<Scenery>,
    /// As measured, with the flaps up.
    stall_mps: Option<f64>,
    stall_flaps_mps: Option<f64>,
}

impl Test<'_> {
    fn beginning(&self, scenario: Scenario, sets: &[(&str, f64)]) -> Start {
        let mut start = Start { scenario, count: 1, ..self.start.clone() };
        start.sets.extend(sets.iter().map(|&(name, value)| (name.into(), value)));
        start
    }

    fn start(&self, scenario: Scenario, sets: &[(&str, f64)]) -> Result<Pilot> {
        let start = self.beginning(scenario, sets);
        Ok(Pilot::new(World::start((self.model)()?, self.scenery.clone(), &start)?))
    }

    /// Steady at sea level, with no ground.
    fn trimmed(&self, speed_mps: f64, sets: &[(&str, f64)]) -> Result<Pilot> {
        let steady = [("position/altitude-m", 0.0), ("air/calibrated-speed-mps", speed_mps)];
        let start = self.beginning(Scenario::FreeFlight, &[&steady, sets].concat());
        Ok(Pilot::new(World::trimmed((self.model)()?, self.scenery.clone(), &start)?))
    }

    fn cruise_mps(&self) -> f64 {
        self.description.speeds.cruise_mps
    }

    /// The stall speed, or for an aircraft with none, a speed that is slow for it.
    fn slowest_mps(&self) -> f64 {
        let described =
            Some(self.description.speeds.stall_mps).filter(|&stall_mps| stall_mps > 0.0);
        self.stall_mps.or(described).unwrap_or(0.42 * self.cruise_mps())
    }

    fn need_wings(&self) -> Result<()> {
        ensure!(self.cruise_mps() > 0.0, "skipped: it hovers");
        Ok(())
    }

    fn is_powered(&self) -> bool {
        let throttled =
            self.description.trim.controls.iter().any(|control| control.contains("throttle"));
        throttled || self.description.equipment.engine != EngineKind::None
    }

    fn need_power(&self) -> Result<()> {
        ensure!(self.is_powered(), "skipped: it has no engine");
        self.need_wings()
    }
}
