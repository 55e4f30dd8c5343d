//! A client's estimate of the server's clock.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::remember;

const SAMPLES: usize = 24;
const PERIOD_S: f64 = 1.0;
/// An answer to an older one is ignored.
const PINGS: usize = 64;
/// The first few come quickly, and each is believed outright.
const FIRST_SAMPLES: usize = 8;
const FIRST_PERIOD_S: f64 = 0.06;
const TRUSTED_SAMPLES: usize = 3;
/// Later, a change is made no faster than this, so that no aircraft jumps along its path.
const SLEW_S_PER_S: f64 = 0.004;
const JUMP_S: f64 = 0.1;

#[derive(Default, Serialize, Deserialize)]
pub struct Clock {
    /// The number and time of the latest pings.
    pings: VecDeque<(u8, f64)>,
    /// The way out plus the offset, and the way back less the offset.
    legs_s: VecDeque<[f64; 2]>,
    /// The server's time less ours.
    pub offset_s: f64,
    wanted_s: f64,
    slewed_s: f64,
    pub round_trip_s: f64,
}

impl Clock {
    pub fn is_set(&self) -> bool {
        self.legs_s.len() >= TRUSTED_SAMPLES
    }

    /// How long ago the next ping should have gone; below zero if it is not due.
    pub fn overdue_s(&self, now_s: f64) -> f64 {
        let period_s = if self.legs_s.len() < FIRST_SAMPLES { FIRST_PERIOD_S } else { PERIOD_S };
        self.pings.back().map_or(f64::INFINITY, |(_, sent_s)| now_s - sent_s - period_s)
    }

    pub fn ping(&mut self, now_s: f64) -> u8 {
        let number = self.pings.back().map_or(0, |(last, _)| last.wrapping_add(1));
        remember(&mut self.pings, (number, now_s), PINGS);
        number
    }

    /// The server had that ping at `heard_s`, and answered it at `answered_s`, by its own clock.
    pub fn pong(&mut self, now_s: f64, number: u8, heard_s: f64, answered_s: f64) {
        let Some((_, sent_s)) = self.pings.iter().find(|(sent, _)| *sent == number) else { return };
        let [out_s, back_s] = [heard_s - sent_s, now_s - answered_s];
        // Only a clock that has been set, or has slept, makes a journey take less than no time.
        if self.legs_s.iter().any(|[out, back]| (out + back_s).min(out_s + back) < -JUMP_S) {
            self.legs_s.clear();
        }
        remember(&mut self.legs_s, [out_s, back_s], SAMPLES);
        self.round_trip_s = (out_s + back_s).max(0.0);
        // Queues only ever add to a leg, so the quickest of each is nearest the truth.
        let quickest = |leg: usize| self.legs_s.iter().map(|it| it[leg]).fold(f64::MAX, f64::min);
        self.wanted_s = (quickest(0) - quickest(1)) / 2.0;
        if self.legs_s.len() <= FIRST_SAMPLES || (self.wanted_s - self.offset_s).abs() > JUMP_S {
            self.offset_s = self.wanted_s;
        }
    }

    pub fn slew(&mut self, now_s: f64) {
        let most_s = SLEW_S_PER_S * (now_s - self.slewed_s).clamp(0.0, 1.0);
        self.offset_s += (self.wanted_s - self.offset_s).clamp(-most_s, most_s);
        self.slewed_s = now_s;
    }
}
