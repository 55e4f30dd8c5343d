//! The end of a run: its files finished, and its report.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use hardpoint_engine::blackbox::Panel;
use hardpoint_engine::{Event, TICK_S};
use serde_json::{Value, json};

use super::script::At;
use super::{Frontend, Session};
use crate::cli::output;

/// What `run` prints without `--json`.
const SUMMARY: [&str; 10] = [
    "time/sim-s",
    "position/latitude-deg",
    "position/longitude-deg",
    "position/altitude-m",
    "attitude/roll-deg",
    "attitude/pitch-deg",
    "attitude/heading-deg",
    "air/true-speed-mps",
    "fuel/mass-kg",
    "state/health",
];

impl Session {
    /// Finishes the files, prints the report, and gives the exit status.
    pub fn finish(mut self, frontend: &mut dyn Frontend, json: bool) -> Result<u8> {
        self.part(false)?;
        self.hear(frontend)?;
        if let Some(trace) = &mut self.trace {
            trace.sample(&self.engine, true)?;
        }
        if let Some(record) = &mut self.record {
            record.sample(&mut self.engine, true)?;
        }
        self.flush()?;
        if !self.is_asked_to_stop() && !self.cut_off {
            self.warn_of_missed_commands();
        }
        let (events, panel) = (self.log.all_events()?, Panel::current());
        let wall_s = Duration::from_nanos(panel.wall_ns.load(Relaxed)).as_secs_f64();
        if json {
            output::json(&self.report(&events, wall_s))?;
        } else if self.inbox.is_none() && !self.stdout_taken {
            output::text(&self.summary(&events, wall_s))?;
        }
        Ok(u8::from(panel.script_failed.load(Relaxed) > 0 || self.cut_off))
    }

    fn warn_of_missed_commands(&self) {
        for At { tick, line } in self.script.commands_left() {
            let time_s = *tick as f64 * TICK_S;
            output::tell(&format!("warning: the flight ended before `{line}` at {time_s} s"));
        }
    }

    fn state_hash(&self) -> String {
        format!("{:016x}", self.engine.world().state_hash())
    }

    fn report(&self, events: &[Event], wall_s: f64) -> Value {
        let engine = &self.engine;
        let values = engine.values().into_iter().map(|value| (value.name, engine.get(value.id)));
        let mut report = json!({
            "ticks": engine.elapsed_ticks(),
            "wall_s": wall_s,
            "state_hash": self.state_hash(),
            "aircraft": engine.world().model().version.id,
            "values": values_json(values),
            "events": events,
        });
        if let Some(game) = &self.game_report {
            report["game"] = game.clone();
        }
        report
    }

    fn summary(&self, events: &[Event], wall_s: f64) -> String {
        let engine = &self.engine;
        let lines =
            events.iter().map(|Event { t, kind, detail }| format!("{t:8.2} s  {kind}: {detail}\n"));
        let (id, ticks) = (&engine.world().model().version.id, engine.elapsed_ticks());
        let heading =
            format!("{id}: {ticks} ticks in {wall_s:.3} s, state {}\n", self.state_hash());
        let values = SUMMARY.map(|name| format!("  {name:26}{:12.3}\n", engine.value(name)));
        lines.chain([heading]).chain(values).collect()
    }
}

/// Values as a JSON object. One that is not a finite number is left out.
pub fn values_json<'a>(values: impl Iterator<Item = (&'a str, Option<f64>)>) -> Value {
    values
        .filter_map(|(name, value)| Some((name, value.filter(|value| value.is_finite())?)))
        .collect()
}
