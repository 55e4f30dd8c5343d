//! `hardpoint run`: the same world with no window.

use std::time::{Duration, Instant};

use anyhow::Result;
use hardpoint_engine::{TICK_S, TICKS_PER_S};

use super::{FlightOptions, Game};
use crate::session::{Photographer, Session};

/// With no `--seconds` and no `--realtime`.
const USUAL_TICKS: u64 = 60 * TICKS_PER_S;
/// Between two looks at the files, so many ticks of one aircraft are flown.
const BURST_TICKS: u32 = 4096;
/// Short, so that new code is taken up without waiting for the next tick.
const NAP: Duration = Duration::from_millis(1);
/// Further behind the clock than this, it was suspended, and does not hurry to catch up.
const MOST_LAG: Duration = Duration::from_millis(250);

/// When the next tick is due, after one that was `due` and has been flown `now`.
pub(super) fn next_due(due: Instant, now: Instant) -> Instant {
    (due + Duration::from_secs_f64(TICK_S)).max(now - MOST_LAG)
}

pub(crate) fn run(options: &FlightOptions, game: &Game) -> Result<u8> {
    let mut session = Session::open(options, game)?;
    let frontend = &mut Photographer::new(&mut session.engine, options.size);
    let realtime = options.realtime || options.net.is_asked_for();
    if !realtime && !options.feeds.stdio {
        session.end_tick.get_or_insert(USUAL_TICKS.max(session.script_ticks()));
    }
    let burst = if realtime { 1 } else { (BURST_TICKS / options.count).max(1) };
    let mut due = Instant::now();
    let mut flying = true;
    while flying {
        let start = Instant::now();
        for _ in 0..burst {
            // Whatever ends the run, the other players are told.
            flying = flying && session.tick(frontend).inspect_err(|_| session.disconnect())?;
        }
        session.poll(frontend)?;
        session.add_wall_time(start.elapsed());
        if realtime && flying {
            due = next_due(due, start);
            while let Some(left) = due.checked_duration_since(Instant::now()) {
                std::thread::sleep(left.min(NAP));
                session.poll(frontend)?;
            }
        }
    }
    let shoot = |path| frontend.screenshot(&mut session.engine, path);
    let shot = options.screenshot.as_deref().map(shoot).transpose();
    let status = session.finish(frontend, game.json)?;
    shot.map(|_| status)
}
