//! Holding a port to its link's rate.

use std::time::Instant;

/// A link that has been idle may be given this much of its time at once.
const BURST_S: f64 = 0.25;

/// The bytes that a link may be given. One datagram may overdraw it, so that any size can pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    /// Bytes given to the link that it had not yet carried at that instant.
    owed_bytes: f64,
    at: Instant,
}

impl Allowance {
    pub fn new(now: Instant) -> Self {
        Allowance { owed_bytes: 0.0, at: now }
    }

    fn owed_bytes(&self, bytes_per_s: f64, now: Instant) -> f64 {
        (self.owed_bytes - bytes_per_s * now.duration_since(self.at).as_secs_f64()).max(0.0)
    }

    pub fn bytes(&self, bytes_per_s: f64, now: Instant) -> usize {
        (bytes_per_s * BURST_S - self.owed_bytes(bytes_per_s, now)) as usize
    }

    pub fn spend(&mut self, bytes: usize, bytes_per_s: f64, now: Instant) {
        *self = Allowance { owed_bytes: self.owed_bytes(bytes_per_s, now) + bytes as f64, at: now };
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_greedy_sender_gets_the_rate_whatever_the_size_and_however_long_it_rested() {
        for size in [1, 30, 240, 1204] {
            let start = Instant::now();
            let (mut allowance, mut sent) = (Allowance::new(start), 0);
            for tick in 0..=6_000 {
                let now = start + Duration::from_secs(100) + Duration::from_millis(10) * tick;
                while allowance.bytes(960.0, now) > 0 {
                    allowance.spend(size, 960.0, now);
                    sent += size;
                }
            }
            assert!((57_600..=57_600 + 240 + size).contains(&sent), "{size}: {sent}");
        }
    }
}
