//! The check of a scenario file.

use std::sync::Arc;

use anyhow::Result;
use hardpoint_engine::objects::Effect;
use hardpoint_engine::{Catalog, Engine, Launch, Start, Supply, World};
use hardpoint_plugin_api::abi::object::PLAYER;
use hardpoint_plugin_api::abi::world::Placing;
use hardpoint_scenery::mission::{Word, orders};
use hardpoint_scenery::{DEFAULT_SEED, Mission, Scenery};

use super::checks::Verdict;
use super::{Subject, briefing};

/// Starts it, gives every order, and looks for what cannot be as it was meant.
pub(super) fn flies(subject: &Subject) -> Result<Verdict> {
    let (mission, catalog) = (Mission::read(&subject.path)?, subject.other_plugins());
    Supply::of(&catalog).link();
    let scenery = Arc::new(Scenery::generated(DEFAULT_SEED));
    let mut start = Start::default().with_mission(mission.clone());
    let mut verdict = format!(
        "{} (places: {}, objectives: {})",
        mission.title(),
        mission.places.len(),
        mission.objectives.len()
    );
    let is_elsewhere = |ident: &&Word| scenery.airfield(ident.get_ref()).is_none();
    if let Some(ident) = mission.airfield.as_ref().filter(is_elsewhere) {
        verdict += &format!("; it needs scenery that has the airfield `{}`", ident.get_ref());
        start.airport = Some(scenery.home().ident.clone());
    }
    let flown = start.aircraft().unwrap_or(Engine::DEFAULT_AIRCRAFT);
    start.vet(&catalog, &scenery, flown)?;
    if let Some((word, next)) = mission.next.as_ref().zip(mission.next()) {
        Mission::named(&next).map_err(|error| mission.error_at(word.span().start, error))?;
    }
    give_orders(&mission, World::start(catalog.model(flown)?, scenery.clone(), &start)?, &catalog)?;
    mission.check_sense()?;
    let launch =
        Launch { aircraft: flown.into(), graphics: Vec::new(), start: Start::default(), scenery };
    for note in briefing::check(&mission, || Engine::launch(catalog, launch, None))? {
        verdict += &format!("\nnote: {note}");
    }
    Ok(Verdict::Pass(verdict))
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
