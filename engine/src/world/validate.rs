//! Refuses a description that the engine could not fly.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use hardpoint_files::did_you_mean;
use hardpoint_plugin_api::description::Description;

use crate::trim::Knob;
use crate::values::{Own, ValueId};

const MOST_CONTACTS: usize = 256;
const MOST_STATES: usize = 1_000;

pub(super) fn validate(description: &Description, values: &[(ValueId, Own)]) -> Result<()> {
    let Description { contacts, states, inputs, speeds, .. } = description;
    if let Some(why) = description.mass.impossibility() {
        bail!("its mass properties are impossible: {why}");
    }
    for (name, tank) in [("fuel", &description.fuel), ("payload", &description.payload)] {
        ensure!(tank.start_kg >= 0.0, "it starts with a negative {name}");
    }
    ensure!(
        description.fuel.start_kg <= description.fuel.capacity_kg,
        "it starts with more fuel than it holds"
    );
    ensure!(speeds.cruise_mps >= 0.0, "its cruise speed is negative");
    ensure!(contacts.len() <= MOST_CONTACTS, "it has more than {MOST_CONTACTS} contacts");
    ensure!(states.len() <= MOST_STATES, "it has more than {MOST_STATES} states");
    for contact in contacts {
        let name = &contact.name;
        ensure!(
            contact.static_deflection_m >= 1e-4,
            "the static deflection of `{name}` must be 0.1 mm or more"
        );
        let figures = [
            contact.damping_ratio,
            contact.rolling_friction,
            contact.braking_friction,
            contact.side_friction,
        ];
        ensure!(
            figures.iter().all(|&figure| figure >= 0.0),
            "`{name}` has negative damping or friction"
        );
    }
    let ranges = states.iter().map(|state| (&state.name, state.min, state.initial, state.max));
    for (name, min, start, max) in
        ranges.chain(inputs.iter().map(|i| (&i.name, i.min, i.default, i.max)))
    {
        ensure!(min <= start && start <= max, "`{name}` starts at {start}, outside its range");
    }
    let mut names = HashSet::new();
    for &(id, own) in values {
        ensure!(!id.is_standard(), "its value `{}` has the name of a standard one", id.name());
        ensure!(
            names.insert(id) || matches!(own, Own::Readout(_)),
            "it has two values named `{}`",
            id.name()
        );
    }
    for name in &description.trim.controls {
        let own = inputs.iter().map(|input| input.name.as_str());
        let hint = || did_you_mean(name, Knob::STANDARD.into_iter().chain(own));
        ensure!(
            Knob::named(name, description).is_some(),
            "it trims with `{name}`, which is not one of its controls{}",
            hint()
        );
    }
    Ok(())
}
