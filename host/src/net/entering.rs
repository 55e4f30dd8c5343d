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
use hardpoint_plugin_api::abi::object::PLAYER;
use hardpoint_plugin_api::abi::world::Placing;
use hardpoint_scenery::Scenario;
use serde::{Deserialize, Serialize};

use super::NetOptions;
use super::mirror::{act, has_aircraft};

/// Aircraft start abreast, and in rows of this many.
const ROW: u16 = 16;
const ABREAST_M: f64 = 120.0;
const ROW_HEIGHT_M: f64 = 60.0;
/// On a runway they stand in two files.
const FILES_M: f64 = 22.0;
const AHEAD_M: f64 = 25.0;
/// A start that is lower is on the ground.
const PARKED_M: f64 = 10.0;
/// Values that say where an aircraft is and how it moves begin so.
const MOTION: [&str; 5] = ["position/", "attitude/", "velocity/", "rates/", "air/"];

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
pub fn setting(engine: &Engine, options: &NetOptions) -> Setting {
    let world = engine.world();
    Setting {
        origin_ecef_m: world.player().body.position_ecef_m,
        heading_deg: world.player().body.pose().euler_rad.z.to_degrees(),
        grounded: world.day().grounded,
        aircraft: world.model().version.id.clone(),
        scenery: scenery(engine),
        scenery_home: world.scenery().home().name.clone(),
        values: weather(engine),
        dedicated: options.dedicated,
        cheats: options.allow_cheats,
    }
}

pub fn rules(setting: &Setting, me: &Player) -> Rules {
    Rules::Shared { cheats: setting.cheats, dedicated: setting.dedicated && me.id == KEEPER }
}

/// A start that players may share.
struct Mark {
    position_ecef_m: DVec3,
    heading_deg: f64,
    speed_mps: f64,
}

impl Mark {
    fn of_host(setting: &Setting) -> Self {
        Mark {
            position_ecef_m: setting.origin_ecef_m,
            heading_deg: setting.heading_deg,
            speed_mps: 0.0,
        }
    }

    fn of_player(engine: &Engine) -> Self {
        let body = engine.world().player().body;
        Mark {
            position_ecef_m: body.position_ecef_m,
            heading_deg: body.pose().euler_rad.z.to_degrees(),
            speed_mps: body.velocity_ecef_mps.length(),
        }
    }

    /// A player's own place near it. The keeper's is on it.
    fn place(&self, engine: &Engine, seat: PlayerId) -> Option<Placing> {
        let heading_rad = Some(self.heading_deg.to_radians()).filter(|it| it.is_finite())?;
        let is_parked = engine.world().site(self.position_ecef_m)?.height_m < PARKED_M;
        let (file, side) = (f64::from((seat % ROW).div_ceil(2)), f64::from(seat % 2) * 2.0 - 1.0);
        let (ahead_right_m, up_m) = if seat == KEEPER {
            (DVec2::ZERO, 0.0)
        } else if is_parked {
            let rank = f64::from(seat.div_ceil(2) % (2 * ROW));
            (DVec2::new(AHEAD_M * rank, side * FILES_M / 2.0), 0.0)
        } else {
            (DVec2::new(0.0, side * file * ABREAST_M), f64::from(seat / ROW) * ROW_HEIGHT_M)
        };
        let (ahead, local) = (DVec2::from_angle(heading_rad), Local::at(self.position_ecef_m));
        let moved_m = local.to_ecef(ahead.rotate(ahead_right_m).extend(-up_m));
        let pose = Pose {
            place: Local::at(self.position_ecef_m + moved_m).geodetic(),
            euler_rad: DVec3::Z * heading_rad,
            velocity_ned_mps: (ahead * self.speed_mps).extend(0.0),
            ..Pose::default()
        };
        let body = pose.body();
        let placing = Placing::at(body.position_ecef_m).moving(body.velocity_ecef_mps);
        Some(Placing { body_to_ecef: body.body_to_ecef.to_array(), ..placing })
    }
}

/// Where a player enters a game, and comes back when shot down.
#[derive(Clone, Copy, PartialEq)]
enum Entry {
    BesideTheHost,
    /// Others may have chosen the same scenario or airport.
    BesideOwnStart,
    WhereItIs,
}

/// A guest starts afresh in the host's weather, and keeps what they have chosen.
fn guests_start(before: &Start, setting: &Setting, chosen: Choices) -> (Start, Entry) {
    let scenario = if setting.grounded { Scenario::FreeFlight } else { Scenario::OpenAir };
    let mut start = Start { seed: before.seed, ..Start::of(scenario, &[]) };
    let mut entry = Entry::BesideTheHost;
    let is_stock = before.mission.is_none() && before.scenario != Scenario::OpenAir;
    if chosen.start && is_stock && setting.grounded {
        (start.scenario, start.airport) = (before.scenario, before.airport.clone());
        entry = Entry::BesideOwnStart;
    }
    let own = before.sets.clone().into_iter().filter(|(name, _)| chosen.sets && !is_weather(name));
    let weather = setting.values.clone().into_iter().filter(|(name, _)| is_weather(name));
    start.sets = own.chain(weather).collect();
    if start.sets.keys().any(|name| MOTION.iter().any(|it| name.starts_with(it))) {
        entry = Entry::WhereItIs;
    }
    (start, entry)
}

fn begin(engine: &mut Engine, aircraft: Option<&str>, start: Start, rules: Rules) -> Result<()> {
    for name in engine.begin_shared(aircraft, start, rules)? {
        let detail = format!("`{name}` is left as it was, since the host allows no cheats");
        engine.event("rules", detail);
    }
    Ok(())
}

/// Puts the player in the game. A host flies on, unless its flight has only just been asked for.
pub fn enter(engine: &mut Engine, setting: &Setting, me: &Player, chosen: Choices) -> Result<()> {
    let (rules, mut entry) = (rules(setting, me), Entry::WhereItIs);
    if me.id != KEEPER {
        let start;
        (start, entry) = guests_start(engine.start(), setting, chosen);
        let hosts =
            Some(&*setting.aircraft).filter(|id| !chosen.aircraft && has_aircraft(engine, id));
        begin(engine, hosts, start, rules)?;
    } else if chosen.sets && !setting.dedicated {
        begin(engine, None, engine.start().clone(), rules)?;
    } else if engine.world().player().mode == Mode::Slewing {
        engine.act(Action::Slew(false))?;
    }
    engine.set_rules(rules);
    engine.wake()?;
    if me.id == KEEPER && setting.dedicated {
        return act(engine, Effect::Vacate);
    }
    let home = match entry {
        Entry::BesideTheHost => Mark::of_host(setting).place(engine, me.id),
        Entry::BesideOwnStart => Mark::of_player(engine).place(engine, me.id),
        Entry::WhereItIs => Mark::of_player(engine).place(engine, KEEPER),
    };
    let home = home.context("the server starts its players nowhere")?;
    if entry != Entry::WhereItIs {
        act(engine, Effect::Place(PLAYER, Box::new(home)))?;
    }
    engine.act(Action::Cue(Cue::Home(home)))
}
