//! The check of a scenario file.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use hardpoint_engine::objects::Effect;
use hardpoint_engine::{Catalog, Engine, Launch, Start, Supply, World, ticks};
use hardpoint_files::did_you_mean;
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::object::PLAYER;
use hardpoint_plugin_api::abi::world::Placing;
use hardpoint_scenery::mission::{Place, Spot, Word, orders};
use hardpoint_scenery::{DEFAULT_SEED, Mission, Scenery, Surface};

use super::checks::Verdict;
use super::{Subject, briefing};

/// What has been put in the wrong place has crashed by then, though it is immune for 5 s.
const OPENING_S: f64 = 10.0;
/// The opening of a mission with more things is not flown, which would take minutes at the limit.
const MOST_FLOWN: u32 = 1000;
/// Of each kind.
const MOST_NOTES: usize = 5;

/// Starts it, gives every order, and looks for what cannot be as it was meant.
pub(super) fn flies(subject: &Subject) -> Result<Verdict> {
    let (mission, catalog) = (Mission::read(&subject.path)?, subject.other_plugins());
    Supply::of(&catalog).link();
    let scenery = Arc::new(Scenery::generated(DEFAULT_SEED));
    let mut start = Start::default().with_mission(mission.clone());
    let elsewhere = mission.airfield.as_ref().filter(|it| scenery.airfield(it.get_ref()).is_none());
    start.airport = elsewhere.map(|_| scenery.home().ident.clone());
    let flown = start.aircraft().unwrap_or(Engine::DEFAULT_AIRCRAFT);
    start.vet(&catalog, &scenery, flown)?;
    if let Some((word, next)) = mission.next.as_ref().zip(mission.next()) {
        Mission::named(&next).map_err(|error| mission.error_at(word.span().start, error))?;
    }
    mission.check_sense()?;
    let begin = || World::start(catalog.model(flown)?, scenery.clone(), &start);
    give_orders(&mission, begin()?, &catalog)?;

    let mut notes = match elsewhere.map(Word::get_ref) {
        Some(ident) => {
            let hint = did_you_mean(ident, scenery.airfields().labels().map(|(ident, _)| ident));
            vec![format!("it needs scenery that has the airfield `{ident}`{hint}")]
        }
        None => {
            let world = begin()?;
            let places = mission.places.iter().map(|place| place.get_ref());
            let footings = places.filter_map(|place| bad_footing(place, &world, &catalog));
            [footings.take(MOST_NOTES).collect(), early_losses(&mission, world, &catalog)?].concat()
        }
    };
    let launch =
        Launch { aircraft: flown.into(), graphics: Vec::new(), start: Start::default(), scenery };
    notes.extend(briefing::check(&mission, || Engine::launch(catalog, launch, None))?);
    Ok(Verdict::Pass(notes.iter().fold(summary(&mission), |text, it| text + "\nnote: " + it)))
}

/// It names the teams, because a misspelt one is only another team.
fn summary(mission: &Mission) -> String {
    let teams = mission.places.iter().map(|it| &it.get_ref().team).chain([&mission.player.team]);
    let teams = teams.map(|team| team.trim().to_lowercase()).filter(|team| !team.is_empty());
    let teams = Vec::from_iter(BTreeSet::from_iter(teams)).join(", ");
    let (places, objectives) = (mission.places.len(), mission.objectives.len());
    let label = if teams.is_empty() { "" } else { ", teams: " };
    format!("{} (places: {places}, objectives: {objectives}{label}{teams})", mission.title())
}

/// What is wrong with the ground under a place that has no height, however late it comes.
fn bad_footing(place: &Place, world: &World, catalog: &Catalog) -> Option<String> {
    // A latitude and a longitude are likely to be meant for other scenery.
    if place.at.level.is_some() || matches!(place.at.spot, Some(Spot::Degrees(_))) {
        return None;
    }
    let there = place.at.local(world.director().run()?.airfield(world));
    let is_aircraft = catalog.shown(AIRCRAFT).any(|it| it.listing.id == *place.kind.get_ref());
    let cause = match world.scenery().ground(-there.down_ecef).surface {
        Surface::Paved => return None,
        _ if is_aircraft => "has no `height`, so it is parked, and not on a runway or an apron",
        Surface::Water if place.scatter.0 == 0.0 => "stands in water",
        _ => return None,
    };
    Some(format!("`{}` {cause}", place.name()))
}

/// What is destroyed as the mission opens, with nobody at the controls.
fn early_losses(mission: &Mission, mut world: World, catalog: &Catalog) -> Result<Vec<String>> {
    if mission.places.iter().map(|place| place.get_ref().count()).sum::<u32>() > MOST_FLOWN {
        return Ok(vec![format!("it has over {MOST_FLOWN} things, so its opening was not flown")]);
    }
    for _ in 0..ticks(OPENING_S) {
        if world.is_wanting() {
            world.supply(&Supply::of(catalog))?;
        }
        world.tick()?;
    }
    let losses = world.take_happenings().into_iter().filter(|(kind, _)| kind == "destroyed");
    let note = |(_, story)| format!("destroyed in the first {OPENING_S} s: {story}");
    Ok(losses.take(MOST_NOTES).map(note).collect())
}

/// To the player, and to one thing of each place, made at once.
fn give_orders(mission: &Mission, mut world: World, catalog: &Catalog) -> Result<()> {
    world.supply(&Supply::of(catalog))?;
    let give = |world: &mut World, handle, lines: Vec<Word>| {
        lines.into_iter().try_for_each(|line| {
            let refusal = world.change(Effect::Order(handle, line.get_ref().clone()));
            refusal.map_err(|error| mission.error_at(line.span().start, format!("{error:#}")))
        })
    };
    give(&mut world, PLAYER, orders(&mission.player.loadout, &mission.player.orders))?;
    let here = Placing::at(world.player().body.position_ecef_m);
    for place in mission.places.iter().map(|place| place.get_ref()) {
        let handle = world.spawn(place.kind.get_ref(), here);
        world.change(Effect::Name(handle, place.name().into()))?;
        if world.is_wanting() {
            world.supply(&Supply::of(catalog))?;
        }
        give(&mut world, handle, orders(&place.loadout, &place.orders))?;
    }
    Ok(())
}
