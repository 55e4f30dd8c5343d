//! Whether the plugins here have all that a scenario file names.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use hardpoint_files::{Spanned, did_you_mean, nearest};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::object::OBJECT;
use hardpoint_plugin_api::description::{Command, Physics};
use hardpoint_scenery::mission::orders;
use hardpoint_scenery::{Airfield, Mission, Scenario, Scenery};

use super::Run;
use crate::objects::{fitted_values, values_of};
use crate::{Catalog, Fault, Start, ValueInfo, World};

/// What a type of object, or an aircraft with its fittings and pilots, answers to.
struct Vocabulary {
    id: String,
    values: Vec<ValueInfo>,
    commands: Vec<Command>,
}

impl Vocabulary {
    fn of_aircraft(catalog: &Catalog, scenery: &Arc<Scenery>, id: &str) -> Result<Self> {
        let model = catalog.model(id)?;
        let aboard = catalog.aboard().flat_map(|(_, description)| &description.commands);
        let commands = aboard.chain(&model.description.commands).cloned().collect();
        let mut values =
            World::start(model, scenery.clone(), &Start::of(Scenario::OpenAir, &[]))?.values();
        values.extend(fitted_values(catalog).map(|(info, _)| info));
        Ok(Vocabulary { id: id.into(), values, commands })
    }

    fn of_placed(catalog: &Catalog, scenery: &Arc<Scenery>, id: &str) -> Result<Self> {
        let types = || {
            let types = catalog.shown(OBJECT).map(|offer| &offer.listing);
            let types = types.filter_map(|it| Some((it.id.as_str(), it.object.as_ref()?)));
            types.filter(|(_, description)| description.physics != Physics::Fitted)
        };
        if let Some((_, description)) = types().find(|(known, _)| *known == id) {
            let commands = description.commands.clone();
            return Ok(Vocabulary { id: id.into(), values: values_of(id, description), commands });
        }
        let hint = || did_you_mean(id, types().map(|(id, _)| id).chain(aircraft(catalog)));
        let is_aircraft = aircraft(catalog).any(|known| known == id);
        ensure!(is_aircraft, "there is no type or aircraft `{id}`{}", hint());
        Vocabulary::of_aircraft(catalog, scenery, id)
    }

    fn value(&self, name: &str) -> Result<&ValueInfo> {
        self.values.iter().find(|value| value.name == name).with_context(|| {
            let hint = did_you_mean(name, self.values.iter().map(|value| value.name));
            format!("{} has no value `{name}`{hint}", self.id)
        })
    }

    fn order(&self, line: &str) -> Result<()> {
        let name = line.split(' ').next().unwrap_or_default();
        let names = Vec::from_iter(self.commands.iter().map(|command| command.name.as_str()));
        if names.contains(&name) {
            return Ok(());
        }
        // As `attack` is of `autopilot attack`.
        let takes_it = |it: &&Command| it.arguments.split(['|', ' ']).any(|word| word == name);
        let hint = match (self.commands.iter().find(takes_it), nearest(name, &names)) {
            _ if names.is_empty() => "it takes none, and no `loadout`".into(),
            _ if name == "set" => "give values in a table, as in set = { \"NAME\" = 1 }".into(),
            (Some(command), _) => format!("did you mean `{} {line}`?", command.name),
            (None, Some(near)) => format!("did you mean `{near}`?"),
            (None, None) => format!("it takes: {}", names.join(", ")),
        };
        bail!("{} takes no order `{name}`; {hint}", self.id)
    }
}

fn aircraft(catalog: &Catalog) -> impl Iterator<Item = &str> {
    catalog.shown(AIRCRAFT).map(|offer| offer.listing.id.as_str())
}

/// Gives an error the place of what was written, unless it is a plugin's fault.
fn at<T, W>(mission: &Mission, written: &Spanned<W>, found: Result<T>) -> Result<T> {
    found.map_err(|error| match error.is::<Fault>() {
        true => error,
        false => mission.error_at(written.span().start, format!("{error:#}")).into(),
    })
}

impl Start {
    /// Only an id will do in a file: a path would let it choose code to load.
    pub(crate) fn vet_aircraft(&self, catalog: &Catalog, flown: &str) -> Result<()> {
        let Some(mission) = self.mission.as_deref() else { return Ok(()) };
        let written = mission.player.aircraft.as_ref().filter(|id| id.get_ref() == flown);
        written.map_or(Ok(()), |id| at(mission, id, catalog.find(AIRCRAFT, flown).map(drop)))
    }

    /// Refuses, with the line, a scenario file that names an airfield, a type, a value or an order
    /// that is not here. `flown` is the player's aircraft, which may not be the file's.
    pub fn vet(&self, catalog: &Catalog, scenery: &Arc<Scenery>, flown: &str) -> Result<()> {
        let Some(mission) = self.mission.as_deref() else { return Ok(()) };
        if let Some(ident) = mission.airfield.as_ref().filter(|_| self.airport.is_none()) {
            at(mission, ident, airfield(scenery, ident.get_ref()))?;
        }
        self.vet_aircraft(catalog, flown)?;
        // The file was written for its own aircraft, whatever is flown instead.
        let written = self.aircraft().filter(|id| aircraft(catalog).any(|known| known == *id));
        vet_player(mission, catalog, scenery, written.unwrap_or(flown))?;
        vet_places(mission, catalog, scenery)
    }
}

fn vet_player(
    mission: &Mission,
    catalog: &Catalog,
    scenery: &Arc<Scenery>,
    id: &str,
) -> Result<()> {
    let sets = mission.sets(scenery.home());
    let lines = orders(&mission.player.loadout, &mission.player.orders);
    let conditions = Vec::from_iter(mission.objectives.iter().flat_map(|it| &it.get_ref().when));
    if sets.is_empty() && lines.is_empty() && conditions.is_empty() {
        return Ok(());
    }
    let mut own = Vocabulary::of_aircraft(catalog, scenery, id)?;
    own.values.extend(Run::ids().filter_map(Run::describe));
    for (name, value) in &sets {
        at(mission, name, own.value(name.get_ref()).and_then(|info| info.check(*value)))?;
    }
    for line in &lines {
        at(mission, line, own.order(line.get_ref()))?;
    }
    for condition in conditions {
        at(mission, condition, own.value(&condition.get_ref().value))?;
    }
    Ok(())
}

fn vet_places(mission: &Mission, catalog: &Catalog, scenery: &Arc<Scenery>) -> Result<()> {
    let mut known = BTreeMap::new();
    for place in mission.places.iter().map(Spanned::get_ref) {
        let id = place.kind.get_ref();
        if !known.contains_key(id) {
            let found = Vocabulary::of_placed(catalog, scenery, id);
            known.insert(id, at(mission, &place.kind, found)?);
        }
        for (name, value) in &place.set {
            let check = |info: &ValueInfo| {
                ensure!(info.id.is_own(), "a placed thing's `{}` cannot be set", info.name);
                info.check(*value)
            };
            at(mission, name, known[id].value(name.get_ref()).and_then(check))?;
        }
        for line in orders(&place.loadout, &place.orders) {
            at(mission, &line, known[id].order(line.get_ref()))?;
        }
    }
    Ok(())
}

/// By its ident, or an error that names the nearest.
pub(crate) fn airfield<'a>(scenery: &'a Scenery, ident: &str) -> Result<&'a Airfield> {
    scenery.airfield(ident).with_context(|| {
        let idents = scenery.airfields().labels().map(|(ident, _)| ident);
        format!("there is no airfield `{ident}`{}", did_you_mean(ident, idents))
    })
}
