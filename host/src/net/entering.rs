//! How a host's flight becomes a game's setting, and how a player takes a place in it.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use glam::{DVec2, DVec3};
use hardpoint_engine::mission::Cue;
use hardpoint_engine::objects::Effect;
use hardpoint_engine::world::Mode;
use hardpoint_engine::{Action, Engine, Rules, Start, ValueId};
use hardpoint_flight::body::Pose;
use hardpoint_flight::earth::Local;
use hardpoint_multiplayer::{KEEPER, Player, PlayerId, Setting};
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::object::PLAYER;
use hardpoint_plugin_api::abi::world::Placing;
use hardpoint_scenery::Scenario;
use serde::{Deserialize, Serialize};

use super::mirror::act;

/// Aircraft start abreast, and in rows of this many.
const ROW: u16 = 16;
const ABREAST_M: f64 = 120.0;
const ROW_HEIGHT_M: f64 = 60.0;
/// On a runway they stand in two files.
const FILES_M: f64 = 22.0;
const AHEAD_M: f64 = 25.0;
const PARKED_M: f64 = 10.0;

/// What a guest has chosen, and so keeps when joining.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Choices {
    pub aircraft: bool,
    /// A scenario or an airport.
    pub start: bool,
    /// Values were given on the command line just now.
    pub sets: bool,
}

fn is_weather(name: &str) -> bool {
    let is_named =
        name.starts_with("wind/") || name.starts_with("weather/") || name == "time/of-day-h";
    is_named && ValueId::named(name).is_standard()
}

pub fn weather(engine: &Engine) -> BTreeMap<String, f64> {
    let values =
        engine.values().into_iter().filter(|info| info.is_writable() && is_weather(info.name));
    values.filter_map(|info| Some((info.name.to_owned(), engine.get(info.id)?))).collect()
}

/// Equal for equal scenery.
pub fn scenery(engine: &Engine) -> u32 {
    let identity = engine.world().scenery().identity();
    (identity ^ identity >> 32) as u32
}

/// Guests start where the host's aircraft is now.
pub fn setting(engine: &Engine, dedicated: bool, cheats: bool) -> Setting {
    let world = engine.world();
    Setting {
        origin_ecef_m: world.player().body.position_ecef_m,
        heading_deg: world.player().body.pose().euler_rad.z.to_degrees(),
        grounded: world.day().grounded,
        aircraft: world.model().version.id.clone(),
        scenery: scenery(engine),
        scenery_home: world.scenery().home().name.clone(),
        values: weather(engine),
        dedicated,
        cheats,
    }
}

pub fn rules(setting: &Setting, me: &Player) -> Rules {
    Rules::Shared { cheats: setting.cheats, dedicated: setting.dedicated && me.id == KEEPER }
}

/// A player's own place near a start that all share.
fn place(
    engine: &Engine,
    at_ecef_m: DVec3,
    heading_deg: f64,
    speed_mps: f64,
    seat: PlayerId,
) -> Option<Placing> {
    let height_m = engine.world().site(at_ecef_m)?.height_m;
    let (file, side) = (f64::from((seat % ROW).div_ceil(2)), f64::from(seat % 2) * 2.0 - 1.0);
    let (ahead_right_m, up_m) = match height_m < PARKED_M {
        _ if seat == KEEPER => (DVec2::ZERO, 0.0),
        true => (
            DVec2::new(AHEAD_M * f64::from(seat.div_ceil(2) % (2 * ROW)), side * FILES_M / 2.0),
            0.0,
        ),
        false => (DVec2::new(0.0, side * file * ABREAST_M), f64::from(seat / ROW) * ROW_HEIGHT_M),
    };
    let (ahead, local) = (DVec2::from_angle(heading_deg.to_radians()), Local::at(at_ecef_m));
    let moved_m = local.to_ecef(ahead.rotate(ahead_right_m).extend(-up_m));
    let pose = Pose {
        place: Local::at(at_ecef_m + moved_m).geodetic(),
        euler_rad: DVec3::Z * heading_deg.to_radians(),
        velocity_ned_mps: (ahead * speed_mps).extend(0.0),
        ..Pose::default()
    };
    let body = pose.body();
    let placing = Placing::at(body.position_ecef_m).moving(body.velocity_ecef_mps);
    Some(Placing { body_to_ecef: body.body_to_ecef.to_array(), ..placing })
        .filter(|_| heading_deg.is_finite())
}

/// A host flies on. A guest starts afresh in the host's weather: beside the host's start, unless
/// they have chosen their own.
pub fn enter(engine: &mut Engine, setting: &Setting, me: &Player, chosen: Choices) -> Result<()> {
    let mut is_placed = me.id == KEEPER;
    let mut has_start = is_placed;
    let mut left_out = Vec::new();
    if me.id != KEEPER {
        let before = engine.start().clone();
        let is_stock = before.mission.is_none() && before.scenario != Scenario::OpenAir;
        let mut start =
            Start::of(if setting.grounded { Scenario::FreeFlight } else { Scenario::OpenAir }, &[]);
        if chosen.start && is_stock && setting.grounded {
            (start.scenario, start.airport, has_start) = (before.scenario, before.airport, true);
        }
        start.sets =
            before.sets.into_iter().filter(|(name, _)| chosen.sets && !is_weather(name)).collect();
        let is_motion = |name: &String| {
            ["position/", "attitude/", "velocity/", "rates/", "air/"]
                .iter()
                .any(|it| name.starts_with(it))
        };
        is_placed = start.sets.keys().any(is_motion);
        start.sets.extend(setting.values.clone().into_iter().filter(|(name, _)| is_weather(name)));
        let is_offered =
            engine.catalog().shown(AIRCRAFT).any(|offer| offer.listing.id == setting.aircraft);
        let aircraft = (is_offered && !chosen.aircraft).then_some(setting.aircraft.as_str());
        let start = Start { seed: before.seed, ..start };
        left_out = engine.begin_shared(aircraft, start, rules(setting, me))?;
    } else if chosen.sets && !setting.dedicated {
        left_out = engine.begin_shared(None, engine.start().clone(), rules(setting, me))?;
    } else if engine.world().player().mode == Mode::Slewing {
        engine.act(Action::Slew(false))?;
    }
    for name in left_out {
        engine
            .event("rules", format!("`{name}` is left as it was, since the host allows no cheats"));
    }
    engine.set_rules(rules(setting, me));
    engine.wake()?;
    if me.id == KEEPER && setting.dedicated {
        return act(engine, Effect::Vacate);
    }
    let own = engine.world().player().body;
    let seat = if is_placed { KEEPER } else { me.id };
    let home = match has_start || is_placed {
        true => place(
            engine,
            own.position_ecef_m,
            own.pose().euler_rad.z.to_degrees(),
            own.velocity_ecef_mps.length(),
            seat,
        ),
        false => place(engine, setting.origin_ecef_m, setting.heading_deg, 0.0, seat),
    };
    let home = home.context("the server starts its players nowhere")?;
    if !is_placed {
        act(engine, Effect::Place(PLAYER, Box::new(home)))?;
    }
    engine.act(Action::Cue(Cue::Home(home)))
}
