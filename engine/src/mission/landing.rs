//! How well the player landed.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Line;
use crate::{TICKS_PER_S, World};

/// Off the ground for longer than this, it has gone round again and not bounced.
const BOUNCE_TICKS: u64 = 6 * TICKS_PER_S;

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

/// From 1 at `best` to 0 at `worst`.
fn merit(value: f64, best: f64, worst: f64) -> f64 {
    ((worst - value) / (worst - best)).clamp(0.0, 1.0)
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
        let sink_mps = self.sink_mps;
        let sink = format!("Touched down at {sink_mps:.1} m/s");
        let sink = Line::new(sink, 0.4 * merit(sink_mps, 0.6, 3.0) * points);
        let Some([along_m, aside_m]) = self.on_runway_m.map(|place_m| place_m.map(f64::abs)) else {
            return vec![sink, Line::new("Short of the runway, or beside it".into(), 0.0)];
        };
        // The glide path meets the runway 250 m in, and a flare carries on a little.
        let missed_m = (along_m - 300.0).abs();
        let parts = [
            (format!("{aside_m:.1} m off the centre line"), 0.3 * merit(aside_m, 1.0, 20.0)),
            (format!("{along_m:.0} m past the threshold"), 0.3 * merit(missed_m, 150.0, 700.0)),
        ];
        [sink]
            .into_iter()
            .chain(parts.map(|(what, share)| Line::new(what, share * points)))
            .collect()
    }
}
