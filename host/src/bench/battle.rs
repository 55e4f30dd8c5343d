//! What a large fight costs, with the stock opponents and guns, and with the flight recorder running.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use glam::dvec3;
use hardpoint_engine::objects::Effect;
use hardpoint_engine::{Action, Engine, Launch, Start, TICKS_PER_S, ValueId};
use hardpoint_plugin_api::abi::object::PLAYER;
use hardpoint_plugin_api::description::Group;
use hardpoint_plugin_api::sdk::world::Placing;
use hardpoint_scenery::{DEFAULT_SEED, Scenery};

use super::Sheet;

/// Between neighbours, whatever their number.
const APART_M: f64 = 1_500.0;
/// A gun keeps 300 rounds in the air, so 200 aircraft keep 10,000 if one in six fires all the time.
const GUNNER_IN: usize = 6;
/// They are immune for this long, and the rounds build up.
const WARM_S: u64 = 5;
const TIMED_S: u64 = 15;

pub(super) fn measure(sheet: &mut Sheet) -> Result<()> {
    for count in [200, 2_000] {
        let mut engine = muster(sheet, count)?;
        let (mut aircraft, mut weapons, mut wall_s) = (0, 0, 0.0);
        for second in 0..WARM_S + TIMED_S {
            let start = Instant::now();
            for _ in 0..TICKS_PER_S {
                engine.tick()?;
                engine.take_events();
            }
            if second >= WARM_S {
                wall_s += start.elapsed().as_secs_f64();
                let world = engine.world();
                aircraft +=
                    world.aircraft().skip(1).filter(|(_, craft)| craft.health > 0.0).count();
                weapons += world
                    .objects()
                    .filter(|(kind, _)| kind.description.group == Group::Weapons)
                    .count();
            }
        }
        let timed_s = TIMED_S as f64;
        sheet.add(&format!("battle/{count}/opponents"), aircraft as f64 / timed_s)?;
        sheet.add(&format!("battle/{count}/rounds"), weapons as f64 / timed_s)?;
        sheet
            .add(&format!("battle/{count}/tick-us"), 1e6 * wall_s / timed_s / TICKS_PER_S as f64)?;
        sheet.add(&format!("battle/{count}/times-real-time"), timed_s / wall_s)?;
    }
    Ok(())
}

/// Two teams in alternate rows, facing each other.
fn muster(sheet: &Sheet, count: usize) -> Result<Engine> {
    let launch = Launch {
        aircraft: Engine::DEFAULT_AIRCRAFT.into(),
        graphics: Vec::new(),
        start: Start::default(),
        scenery: Arc::new(Scenery::generated(DEFAULT_SEED)),
    };
    let mut engine = Engine::launch(sheet.game.places.catalog(&[], &[]), launch, None)?;
    let centre_m = engine.world().thing(PLAYER).expect("there is a player").position_ecef_m;
    let (site, width) = (engine.world().site(centre_m).expect("it is flying"), count.isqrt());
    for number in 0..count {
        let (row, file) = (number / width, number % width);
        let ned_m = dvec3(row as f64, file as f64 + 0.1 * (row % 2) as f64, 0.0) * APART_M;
        let at_m = centre_m + site.to_ecef(ned_m - dvec3(0.0, 0.0, 3_500.0));
        let velocity_mps = site.north_ecef * if row % 2 == 0 { 220.0 } else { -220.0 };
        let handle = engine.spawn(
            "f16",
            Placing { team: 1 + row as u32 % 2, ..Placing::at(at_m).moving(velocity_mps) },
        )?;
        let order = |line: &str| Effect::Order(handle, line.into());
        let on = |name| Effect::Set(handle, ValueId::named(name), 1.0);
        let task = match number % GUNNER_IN {
            0 => vec![
                order("autopilot hold"),
                order("weapon gun"),
                on("weapons/unlimited"),
                on("controls/trigger"),
            ],
            _ => vec![order("autopilot attack")],
        };
        for effect in [order("arm gun")].into_iter().chain(task) {
            engine.act(Action::Effect(effect))?;
        }
    }
    Ok(engine)
}
