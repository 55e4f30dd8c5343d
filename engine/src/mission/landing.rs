//! How well the player landed.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Line;
use crate::{TICKS_PER_S, World};

/// Off the ground for longer than this, it has gone round again and not bounced.
const BOUNCE_TICKS: u64 = 6 * TICKS_PER_S;
/// Past the threshold. The glide path meets the runway 250 m in, and a flare carries on a little.
const BEST_ALONG_M: f64 = 300.0;

/// One of the things that a landing is marked for.
struct Mark {
    /// Of the landing's points.
    share: f64,
    /// It earns all of that at this or less, and nothing at `worst`.
    best: f64,
    worst: f64,
}

const SINK_MPS: Mark = Mark { share: 0.4, best: 0.6, worst: 3.0 };
const ASIDE_M: Mark = Mark { share: 0.3, best: 1.0, worst: 20.0 };
const LONG_OR_SHORT_M: Mark = Mark { share: 0.3, best: 150.0, worst: 700.0 };

impl Mark {
    /// The share of the points that this value earns.
    fn earned(&self, value: f64) -> f64 {
        self.share * ((self.worst - value) / (self.worst - self.best)).clamp(0.0, 1.0)
    }
}

/// The first touch of a landing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Touchdown {
    /// The hardest, if it bounced.
    sink_mps: f64,
    /// How far past the threshold, and how far right of the centre line; none if off the runway.
    on_runway_m: Option<[f64; 2]>,
    /// When it last touched.
    tick: u64,
}

impl Touchdown {
    /// Call it after each tick.
    pub(super) fn follow(last: &mut Option<Touchdown>, world: &World) {
        let (player, tick) = (world.player(), world.day().tick);
        if !player.on_ground {
            last.take_if(|last| tick > last.tick + BOUNCE_TICKS);
        } else if let Some(last) = last {
            (last.tick, last.sink_mps) = (tick, last.sink_mps.max(player.touchdown_sink_mps));
        } else if player.airborne {
            let (at_m, velocity_mps) = (player.body.position_ecef_m, player.body.velocity_ecef_mps);
            let runway = world.scenery().runway_under(at_m, velocity_mps);
            let on_runway_m = runway.map(|(_, place_m)| place_m.into());
            *last = Some(Touchdown { sink_mps: player.touchdown_sink_mps, on_runway_m, tick });
        }
    }

    /// Whether the player, who has stopped, touched down on a runway or has rolled on to one.
    pub(super) fn found_runway(&self, world: &World) -> bool {
        let body = &world.player().body;
        let runway =
            world.scenery().runway_under(body.position_ecef_m, body.body_to_ecef * DVec3::X);
        self.on_runway_m.is_some() || runway.is_some()
    }

    /// What it earns of so many points.
    pub(super) fn lines(&self, points: f64) -> Vec<Line> {
        let line = |what, share| Line::new(what, share * points);
        let sink_mps = self.sink_mps;
        let sink = line(format!("Touched down at {sink_mps:.1} m/s"), SINK_MPS.earned(sink_mps));
        let Some([along_m, aside_m]) = self.on_runway_m.map(|place_m| place_m.map(f64::abs)) else {
            return vec![sink, line("Short of the runway, or beside it".into(), 0.0)];
        };
        let missed_m = (along_m - BEST_ALONG_M).abs();
        vec![
            sink,
            line(format!("{aside_m:.1} m off the centre line"), ASIDE_M.earned(aside_m)),
            line(format!("{along_m:.0} m past the threshold"), LONG_OR_SHORT_M.earned(missed_m)),
        ]
    }
}
