//! A recording that is being watched.

use std::time::Duration;

use anyhow::Result;
use hardpoint_engine::recording::{Playback, kind};
use hardpoint_engine::{Engine, Event, Role, TICK_S};

use super::orders::is_command;
use crate::session::picture_commands;

/// The keys that work the timeline. They take the place of those that fly.
pub const KEYS: [(&str, &str); 7] = [
    ("Left", "seek -5"),
    ("Right", "seek +5"),
    ("Home", "seek 0"),
    ("Up", "speed 2"),
    ("Down", "speed 0.5"),
    ("Space", "pause"),
    ("T", "take-over"),
];

pub struct Replay {
    playback: Playback,
    pub time_s: f64,
    pub duration_s: f64,
    /// Recorded seconds for each real one.
    pub speed: f64,
    /// The recording's events, each timed from its start.
    pub marks: Vec<Event>,
    pub first_view: String,
}

impl Replay {
    pub fn new(playback: Playback, time_s: f64, first_view: String) -> Self {
        let recording = &playback.recording;
        let events = recording.chunks.iter().filter(|chunk| chunk.kind == kind::EVENT);
        let marks = events.filter_map(|chunk| {
            Some(Event { t: chunk.tick as f64 * TICK_S, ..recording.read(chunk).ok()? })
        });
        let (marks, duration_s) = (marks.collect(), recording.duration_s());
        Replay { playback, time_s, duration_s, speed: 1.0, marks, first_view }
    }

    /// Moves on by so much real time, and poses the engine's world as the recording then is.
    pub fn show(&mut self, engine: &mut Engine, elapsed: Duration) -> Result<()> {
        self.time_s =
            (self.time_s + elapsed.as_secs_f64() * self.speed).clamp(0.0, self.duration_s);
        self.playback.show(engine, self.time_s)
    }

    pub fn hand_over(&self, engine: &mut Engine) -> Result<()> {
        self.playback.recording.hand_over(engine, self.time_s)
    }

    /// Whether a command line must wait until the player has taken the controls. Only those of the
    /// window, the views and the drivers leave the world alone.
    pub fn refuses(engine: &Engine, line: &str) -> bool {
        let mut words = line.split_whitespace();
        match words.next().unwrap_or_default() {
            "set" => words
                .next()
                .and_then(|name| engine.describe(name).ok())
                .is_none_or(|value| value.role != Role::Setting),
            "" | "graphics" => false,
            name => {
                let drivers =
                    engine.drivers().iter().flat_map(|it| it.description.commands.clone());
                !is_command(name) && !picture_commands().chain(drivers).any(|it| it.name == name)
            }
        }
    }
}
