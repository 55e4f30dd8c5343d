//! Lift and drag coefficients, worked back from what the handbook says that the aircraft does.

use std::f64::consts::{PI, TAU};

use crate::figures::{Fault, Figures, or};
use crate::power::{Power, bisect, sea_level};

/// The lift curve is straight up to this share of its peak. The horn sounds from there on, which
/// is about 8 % above the stall speed.
pub const STRAIGHT: f64 = 0.85;
/// At the peak, the straight line would have given this much more.
pub const PEAK: f64 = 2.0 - STRAIGHT;
/// The peak of negative lift, over that of positive.
pub const INVERTED: f64 = 0.65;
/// A light aircraft's, for a file with no climb and no glide.
const USUAL_PARASITE_DRAG: f64 = 0.03;
const USUAL_SPAN_EFFICIENCY: f64 = 0.75;

pub struct Polar {
    /// Per radian.
    pub lift_slope: f64,
    pub lift_at_zero: f64,
    pub cruise_lift: f64,
    pub peak_lift: f64,
    /// What full flaps add to the peak.
    pub flap_peak_lift: f64,
    pub parasite_drag: f64,
    /// Times the square of the lift.
    pub induced_drag: f64,
}

impl Polar {
    pub fn new(figures: &Figures, power: &Power) -> Result<Self, Fault> {
        let speeds = &figures.speeds;
        let lift_slope = TAU / (1.0 + 2.0 / figures.aspect_ratio());
        let (cruise_mps, stall_mps) = (speeds.cruise.si(), speeds.stall.si());
        let (cruise_lift, peak_lift) =
            (figures.level_lift(cruise_mps), figures.level_lift(stall_mps));
        let mut polar = Polar {
            lift_slope,
            // The wing is set so that the aircraft cruises one degree nose up.
            lift_at_zero: cruise_lift - lift_slope * 1f64.to_radians(),
            cruise_lift,
            peak_lift,
            flap_peak_lift: figures.level_lift(or(&speeds.stall_with_flaps, stall_mps)) - peak_lift,
            parasite_drag: USUAL_PARASITE_DRAG,
            induced_drag: 1.0 / (USUAL_SPAN_EFFICIENCY * PI * figures.aspect_ratio()),
        };

        // The lift and drag coefficients of a steady flight path, from the balance of forces.
        let steady = |speed_mps: f64, throttle: f64, slope: f64| {
            let level = figures.level_lift(speed_mps);
            let force_n = sea_level(speed_mps).dynamic_pressure_pa * figures.wing.area.si();
            let thrust = power.steady(speed_mps, throttle).thrust_n / force_n;
            let (sin, cos) = ((level - polar.lift_at_zero) / lift_slope).sin_cos();
            (level * (1.0 - slope * slope).sqrt() - thrust * sin, thrust * cos - level * slope)
        };
        let fault = if let Some(climb) = &figures.climb {
            let share = climb.cruise_power.si();
            let throttle = bisect(1.0, |throttle| power.steady(cruise_mps, throttle).power < share);
            let (fast_lift, fast_drag) = steady(cruise_mps, throttle, 0.0);
            let (lift, drag) = steady(climb.speed.si(), 1.0, climb.rate.si() / climb.speed.si());
            polar.induced_drag = (drag - fast_drag) / (lift * lift - fast_lift * fast_lift);
            polar.parasite_drag = drag - polar.induced_drag * lift * lift;
            let cause = "this engine cannot give both this climb and this cruise: \
                         check the power, the weight and `cruise_power`";
            (climb.rate.place(), cause)
        } else if let Some(glide) = &figures.glide {
            // At the best glide the two drags are equal.
            let (lift, drag) = steady(glide.speed.si(), 0.0, -1.0 / glide.ratio.si().hypot(1.0));
            (polar.parasite_drag, polar.induced_drag) = (drag / 2.0, drag / (2.0 * lift * lift));
            (glide.ratio.place(), "the idling propeller alone drags more than this glide allows")
        } else {
            return Ok(polar);
        };
        let possible = |coefficient: f64| coefficient > 0.0 && coefficient.is_finite();
        if possible(polar.parasite_drag) && possible(polar.induced_drag) {
            Ok(polar)
        } else {
            Err(fault)
        }
    }
}

/// The lift of a wing whose flow is attached, as a share of its peak. `straight` is what the
/// straight part of the curve would give, as the same share.
#[inline]
pub fn rounded_lift(straight: f64) -> f64 {
    let straight = straight.min(PEAK);
    let past = (straight - STRAIGHT).max(0.0);
    straight - past * past * (0.25 / (1.0 - STRAIGHT))
}
