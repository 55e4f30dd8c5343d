//! Slow movers, such as flaps and gear, each a continuous state from 0 to 1.

use hardpoint_plugin_api::abi::aircraft::Flight;

/// The rate of a state that takes about `travel_s` from end to end. It slows over the last few
/// percent, so that it has a slope for trim to follow.
#[inline]
pub fn travel_per_s(position: f64, wanted: f64, travel_s: f64) -> f64 {
    let gap = wanted - position;
    // It stops short of subnormal numbers, which are slow.
    if gap.abs() < 1e-12 { 0.0 } else { 1.1 * gap / ((gap.abs() + 0.03) * travel_s) }
}

/// The extension of retractable gear, and the rate of its state. It takes 4 s down and 5 s up, and
/// stays locked down on the ground.
#[inline]
pub fn retractable_gear(flight: &Flight, position: f64) -> (f64, f64) {
    let locked = flight.on_ground > 0.0 && position > 0.9;
    let wanted = if locked { 1.0 } else { flight.controls.gear };
    let travel_s = if wanted > 0.5 { 4.0 } else { 5.0 };
    // The state only tends to its ends, but gear carries weight at exactly 1.
    let extension = (1.04 * position - 0.02).clamp(0.0, 1.0);
    (extension, travel_per_s(position, wanted, travel_s))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds_until(flight: &Flight, mut position: f64, extension: f64) -> Option<f64> {
        let tick = (0..1200).find(|_| {
            let (now, per_s) = retractable_gear(flight, position);
            position += per_s / 120.0;
            now == extension
        });
        tick.map(|tick| f64::from(tick) / 120.0)
    }

    #[test]
    fn gear_takes_five_seconds_up_and_four_down_and_is_locked_on_the_ground() {
        let mut flight = Flight::default();
        assert!((seconds_until(&flight, 1.0, 0.0).unwrap() - 5.0).abs() < 0.1);
        flight.on_ground = 1.0;
        assert_eq!(seconds_until(&flight, 1.0, 0.0), None);
        flight.controls.gear = 1.0;
        assert!((seconds_until(&flight, 0.0, 1.0).unwrap() - 4.0).abs() < 0.1);
    }
}
