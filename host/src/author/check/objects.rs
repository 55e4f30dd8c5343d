//! The check that puts a library's objects and pilots through a flight.

use std::sync::Arc;

use anyhow::{Result, ensure};
use hardpoint_engine::objects::Effect;
use hardpoint_engine::{Catalog, Engine, Start, Supply, TICKS_PER_S, Version, World};
use hardpoint_plugin_api::abi::object::{OBJECT, PILOT, PLAYER, Signal};
use hardpoint_plugin_api::sdk::world::{Placing, tag};
use hardpoint_scenery::{DEFAULT_SEED, Scenery};

use super::Subject;
use super::checks::Verdict::{self, Pass, Skip};

const SECONDS: u64 = 12;

pub(super) fn acts(subject: &Subject) -> Result<Verdict> {
    let mut versions: Vec<_> = subject.codes()?.into_iter().map(|code| code.version).collect();
    versions.retain(|version| [OBJECT, PILOT].contains(&&*version.interface));
    if versions.is_empty() {
        return Ok(Skip("it is for objects and pilots"));
    }
    let catalog = subject.as_a_flight_sees_it();
    let [plain, reloaded] = [false, true].map(|reloading| fly(&catalog, &versions, reloading));
    ensure!(
        plain? == reloaded?,
        "a flight in which it was reloaded differed from one in which it was not"
    );
    Ok(Pass(format!("{SECONDS} s of ticks, damage and strange signals, with and without reloads")))
}

/// Makes two of each type ahead of the player and destroys one, and gives the state hash at the end.
fn fly(catalog: &Catalog, versions: &[Version], reloading: bool) -> Result<u64> {
    let (supply, scenery) = (Supply::of(catalog), Arc::new(Scenery::generated(DEFAULT_SEED)));
    let mut world =
        World::start(catalog.model(Engine::DEFAULT_AIRCRAFT)?, scenery, &Start::default())?;
    world.supply(&supply)?;
    let (player, mut victims) = (world.thing(PLAYER).expect("there is a player"), Vec::new());
    for (place, version) in (1..).zip(versions) {
        let is_type =
            world.kinds().iter().any(|kind| kind.version.id == version.id && !kind.is_aboard());
        if version.interface == PILOT {
            world.queue(Effect::Seat(PLAYER, Some(version.id.clone())));
        } else if is_type {
            let ahead =
                |seconds| Placing::at(player.position_ecef_m + player.velocity_ecef_mps * seconds);
            let seconds = 20.0 + 4.0 * f64::from(place);
            world.spawn(&version.id, ahead(seconds));
            victims.push(world.spawn(&version.id, ahead(seconds + 2.0)));
        }
    }
    for second in 0..SECONDS {
        let signal = if second % 2 == 0 {
            Signal::new(tag("strange"))
        } else {
            Signal::damage(second.pow(3) as f64, &player)
        };
        victims.iter().for_each(|&victim| _ = world.queue(Effect::signal(victim, signal)));
        for _ in 0..TICKS_PER_S {
            if world.is_wanting() {
                world.supply(&supply)?;
            }
            world.tick()?;
        }
        if reloading {
            world.refit(&|version| supply.newest(version))?;
        }
    }
    Ok(world.state_hash())
}
