//! Engines, and the ground's effect on a wing. Each is a pure function, cheap enough for `loads`;
//! the aircraft keeps the one continuous state that an engine has.

mod jet;
mod piston;

pub use jet::{Jet, JetOutput};
pub use piston::{Piston, PistonOutput, PistonSpec};

/// The share of its induced drag that a wing keeps at this height above the ground: from 0 on it
/// to nearly 1 a span up. The fit is from Raymer, *Aircraft Design: A Conceptual Approach*.
#[inline]
pub fn ground_effect(height_m: f64, span_m: f64) -> f64 {
    if height_m > 20.0 * span_m {
        return 1.0;
    }
    let spans = (height_m / span_m).max(0.0);
    let distance = 33.0 * spans * spans.sqrt();
    distance / (1.0 + distance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ground_halves_induced_drag_at_a_tenth_of_the_span_and_fades_by_one_span() {
        assert!((ground_effect(1.0, 10.0) - 0.5).abs() < 0.02);
        assert!(ground_effect(10.0, 10.0) > 0.96);
        assert_eq!(ground_effect(-1.0, 10.0), 0.0);
        assert!(ground_effect(f64::INFINITY, 10.0) > 0.999_999);
    }
}
