//! Limits on how fast something may be done.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy)]
pub struct Rate {
    pub per_s: f64,
    /// What may be done at once after a rest.
    pub burst: f64,
}

/// A token bucket, kept as the time at which it will be full again.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Bucket {
    full_s: f64,
}

impl Bucket {
    /// Below zero while it is overdrawn.
    pub fn left(&self, now_s: f64, rate: Rate) -> f64 {
        rate.burst - (self.full_s - now_s).max(0.0) * rate.per_s
    }

    pub fn spend(&mut self, now_s: f64, rate: Rate, amount: f64) {
        self.full_s = self.full_s.max(now_s) + amount / rate.per_s;
    }

    /// Spends the amount if there is anything left.
    pub fn allows(&mut self, now_s: f64, rate: Rate, amount: f64) -> bool {
        let allowed = self.left(now_s, rate) > 0.0;
        if allowed {
            self.spend(now_s, rate, amount);
        }
        allowed
    }
}
