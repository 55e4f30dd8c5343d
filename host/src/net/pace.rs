//! The real time that each tick stands for. Ticks run in bursts, and what the others are told must
//! not shake with the frames.

use std::sync::LazyLock;
use std::time::{Instant, SystemTime};

use hardpoint_engine::TICK_S;

/// The least lag is taken over so long.
const WINDOW_S: f64 = 1.0;
/// A lag below this is made up by `CREEP_S` a window, which nobody can see.
const LOST_S: f64 = 0.02;
const CREEP_S: f64 = 0.001;

/// Seconds on a clock that never goes back within a process, and goes on in the next.
pub fn now_s() -> f64 {
    static START: LazyLock<(f64, Instant)> = LazyLock::new(|| {
        (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64(), Instant::now())
    });
    START.0 + START.1.elapsed().as_secs_f64()
}

#[derive(Default)]
pub struct Pace {
    /// The time of tick 0.
    start_s: f64,
    window_ends_s: f64,
    least_lag_s: f64,
}

impl Pace {
    /// A tick is never run early, so the promptest of them show how the two clocks stand.
    pub fn time_s(&mut self, tick: u64, now_s: f64) -> f64 {
        let lag_s = now_s - self.start_s - tick as f64 * TICK_S;
        self.least_lag_s = self.least_lag_s.min(lag_s).max(0.0);
        if !(0.0..WINDOW_S).contains(&lag_s) {
            (self.start_s, self.least_lag_s) = (self.start_s + lag_s, 0.0);
        } else if now_s >= self.window_ends_s {
            let lost_s = std::mem::replace(&mut self.least_lag_s, f64::MAX);
            self.start_s += if lost_s > LOST_S { lost_s } else { lost_s.min(CREEP_S) };
            self.window_ends_s = now_s + WINDOW_S;
        }
        self.start_s + tick as f64 * TICK_S
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_in_bursts_have_even_times_and_time_that_is_lost_is_given_up() {
        let (mut pace, mut lost_s) = (Pace::default(), 1000.0);
        for tick in 0..1200u64 {
            lost_s += if tick == 600 { 0.3 } else { 0.0 };
            let frame_s = lost_s + tick.next_multiple_of(6) as f64 * TICK_S;
            let error_s = pace.time_s(tick, frame_s) - lost_s - tick as f64 * TICK_S;
            assert!((600..860).contains(&tick) || error_s.abs() < 0.002, "{tick}: {error_s}");
        }
    }
}
