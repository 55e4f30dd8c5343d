//! How many ticks a frame is owed, and where the frames' time goes.

use std::time::Duration;

use hardpoint_engine::TICKS_PER_S;

/// A slower frame than this slows the flight down instead of being caught up with.
const LONGEST_FRAME_S: f64 = 0.25;
/// A gap this long was a sleep or a debugger, and counts for nothing.
const SLEEP_S: f64 = 2.0;

#[derive(Default)]
pub struct TickClock {
    /// The part of a tick that is left over, which frames interpolate by.
    pub fraction: f64,
}

impl TickClock {
    pub fn ticks_for(&mut self, elapsed: Duration) -> u32 {
        let owed = match elapsed.as_secs_f64() {
            gap_s if gap_s > SLEEP_S => 1.0,
            frame_s => frame_s.min(LONGEST_FRAME_S) * TICKS_PER_S as f64,
        };
        let total = self.fraction + owed;
        self.fraction = total.fract();
        total as u32
    }
}

/// Milliseconds in one frame.
#[derive(Clone, Copy, Default)]
pub struct FrameTime {
    pub whole_ms: f32,
    pub simulation_ms: f32,
    pub scene_ms: f32,
    pub menus_ms: f32,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_keep_pace_at_any_frame_rate_and_a_sleep_causes_no_burst() {
        for fps in [5, 10, 60, 144, 1000] {
            let mut clock = TickClock::default();
            let frames = (0..10 * fps).map(|_| clock.ticks_for(Duration::from_secs(1) / fps));
            assert!((1199..=1200).contains(&frames.sum::<u32>()), "{fps}");
            assert_eq!(clock.ticks_for(Duration::from_secs(3600)), 1);
        }
    }
}
