//! A piston engine that turns a propeller.
//!
//! Thrust and torque each fall as a parabola in the advance ratio. Written out in tip speed and
//! airspeed, that needs no division by either, and holds at rest, stopped and windmilling.

use std::f64::consts::TAU;

use hardpoint_plugin_api::abi::aircraft::Flight;

use crate::atmosphere::{SEA_LEVEL_DENSITY_KGM3, SEA_LEVEL_K, SEA_LEVEL_PRESSURE_PA};
use crate::{larger, smaller};

/// The advance ratio of no thrust, over the one at which the propeller is most efficient.
const NO_THRUST_RATIO: f64 = 1.47;
/// The same for no torque, past which the air drives the propeller.
const NO_TORQUE_RATIO: f64 = 1.93;
/// The blades stall near rest, which holds thrust to this share of the parabola's peak.
const STALLED_SHARE: f64 = 0.93;
/// Windmilling blades meet the air on their backs, and drag this much more than the parabola,
/// until they stall that way too and drag this share of its peak at the design speed.
const WINDMILL_DRAG: [f64; 2] = [3.0, 0.36];
/// Friction and pumping at rated rpm, as a share of rated torque (Gagg and Ferrar's figure).
const FRICTION: f64 = 0.132;
/// With the throttle closed, as a share of rated rpm.
const IDLE: f64 = 0.24;
/// A governor's range of blade pitch, over the design pitch.
const FINE_AND_COARSE: [f64; 2] = [0.7, 2.2];
/// The governor crosses that range within this share of rated rpm.
const GOVERNOR_BAND: f64 = 0.06;

/// The figures that a handbook gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PistonSpec {
    /// At sea level, full throttle and rated rpm, with no ram pressure.
    pub power_w: f64,
    /// Of the propeller.
    pub rated_rpm: f64,
    /// Of the propeller.
    pub diameter_m: f64,
    /// The airspeed at which the propeller absorbs that power at that rpm, and works best.
    pub design_speed_mps: f64,
    /// Thrust power over shaft power there: about 0.8.
    pub efficiency: f64,
    /// A governor changes the blades' pitch to hold the rpm.
    pub governed: bool,
}

/// A piston engine and its propeller. Its state is the rpm, from 0 to [`Piston::max_rpm`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piston {
    spec: PistonSpec,
    rated_torque_nm: f64,
    per_rated_rpm: f64,
    per_design_mps: f64,
    static_thrust_n: f64,
    /// Rpm a second that rated torque adds.
    spin_up_rpm_per_s: f64,
}

/// What a piston engine does at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PistonOutput {
    /// Along body x; negative when windmilling.
    pub thrust_n: f64,
    /// What the air puts on the propeller. If that turns clockwise, seen from behind, the rolling
    /// moment is minus this.
    pub torque_nm: f64,
    /// The rate of the state.
    pub rpm_per_s: f64,
    /// Positive.
    pub fuel_flow_kgps: f64,
    /// Shaft power over rated power, and never negative: for `Loads::engine_power`.
    pub power: f64,
}

impl Piston {
    /// Every figure must be above zero.
    pub fn new(spec: PistonSpec) -> Self {
        let rated_torque_nm = spec.power_w / (spec.rated_rpm * TAU / 60.0);
        let design_thrust_n = spec.efficiency * spec.power_w / spec.design_speed_mps;
        // A metal propeller of 1.93 m, with its crankshaft, has about 2.5 kg m². A model's is so
        // light that a floor keeps its time constant above the tick.
        let inertia_kgm2 = 2.5 * (spec.diameter_m / 1.93).powi(4);
        let spin_up_rpm_per_s = rated_torque_nm / inertia_kgm2 * 60.0 / TAU;
        Piston {
            spec,
            rated_torque_nm,
            per_rated_rpm: 1.0 / spec.rated_rpm,
            per_design_mps: 1.0 / spec.design_speed_mps,
            static_thrust_n: design_thrust_n / (1.0 - NO_THRUST_RATIO.powi(-2)),
            spin_up_rpm_per_s: spin_up_rpm_per_s.min(spec.rated_rpm),
        }
    }

    /// What it was made from.
    pub fn spec(&self) -> &PistonSpec {
        &self.spec
    }

    /// The upper bound for the state.
    pub fn max_rpm(&self) -> f64 {
        2.0 * self.spec.rated_rpm
    }

    /// Pass `burning` as false when the fuel is gone or the ignition is off. A governor holds
    /// `governor` times the rated rpm; a fixed propeller ignores it.
    #[inline]
    pub fn output(
        &self,
        flight: &Flight,
        rpm: f64,
        throttle: f64,
        governor: f64,
        burning: bool,
    ) -> PistonOutput {
        let spin = larger(rpm, 0.0) * self.per_rated_rpm;
        let air = flight.density_kgm3 * (1.0 / SEA_LEVEL_DENSITY_KGM3);
        let mut advance = larger(flight.airspeed_body_mps.x, 0.0) * self.per_design_mps;
        let mut pitch = 1.0;
        if self.spec.governed {
            let [fine, coarse] = FINE_AND_COARSE;
            let overspeed = (spin - governor) * (1.0 / GOVERNOR_BAND);
            pitch = (1.0 + overspeed * (coarse - fine)).clamp(fine, coarse);
            advance /= pitch;
        }
        let bite = |ratio: f64| air * (spin * spin - advance * advance * ratio.powi(-2));
        let load = pitch * bite(NO_TORQUE_RATIO) * (1.0 / (1.0 - NO_TORQUE_RATIO.powi(-2)));

        // A closed throttle passes a fixed flow, so each stroke gets less as the rpm rises.
        let friction = |spin: f64| FRICTION * (0.3 + 0.7 * spin);
        let idle_load = IDLE * IDLE / (1.0 - NO_TORQUE_RATIO.powi(-2)) + friction(IDLE);
        let closed = idle_load * 2.0 * IDLE * IDLE / (spin * spin + IDLE * IDLE);
        // The intake gains the ram pressure, and the engine's own heat evens out the air's.
        let rammed = air + flight.dynamic_pressure_pa * (1.0 / SEA_LEVEL_PRESSURE_PA);
        let charge = rammed * (flight.temperature_k * (1.0 / SEA_LEVEL_K)).sqrt().sqrt();
        let fired = f64::from(burning) * charge * (closed + throttle * (1.0 + FRICTION - closed));
        // Friction fades as the propeller stops, so that the rate is zero at rest.
        let shaft = fired - friction(spin) * smaller(20.0 * spin, 1.0);
        let pull = smaller(bite(NO_THRUST_RATIO), STALLED_SHARE * air * spin * spin);
        let [steeper, most] = WINDMILL_DRAG;
        let pull =
            if pull < 0.0 { larger(steeper * pull, -most * air * advance * advance) } else { pull };
        const FUEL_KG_PER_J: f64 = 6.5e-8;
        PistonOutput {
            thrust_n: self.static_thrust_n * pull,
            torque_nm: self.rated_torque_nm * load,
            rpm_per_s: self.spin_up_rpm_per_s * (shaft - load),
            fuel_flow_kgps: FUEL_KG_PER_J * self.spec.power_w * fired * spin,
            power: (shaft * spin).clamp(0.0, 1.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    const SPEC: PistonSpec = PistonSpec {
        power_w: 134e3,
        rated_rpm: 2700.0,
        diameter_m: 1.93,
        design_speed_mps: 62.0,
        efficiency: 0.8,
        governed: false,
    };

    /// The rpm and the output after half a minute at sea level, from a stopped propeller.
    fn settle(
        spec: PistonSpec,
        speed_mps: f64,
        throttle: f64,
        burning: bool,
    ) -> (f64, PistonOutput) {
        let flight = Flight {
            airspeed_body_mps: dvec3(speed_mps, 0.0, 0.0),
            density_kgm3: SEA_LEVEL_DENSITY_KGM3,
            temperature_k: SEA_LEVEL_K,
            ..Default::default()
        };
        let output = |rpm| Piston::new(spec).output(&flight, rpm, throttle, 1.0, burning);
        let rpm = (0..3600).fold(0.0, |rpm, _| rpm + output(rpm).rpm_per_s / 120.0);
        (rpm, output(rpm))
    }

    #[test]
    fn at_its_design_speed_it_gives_rated_power_at_rated_rpm() {
        for governed in [false, true] {
            let (rpm, output) = settle(PistonSpec { governed, ..SPEC }, 62.0, 1.0, true);
            assert!((rpm - 2700.0).abs() < 0.1, "{rpm}");
            assert!((output.thrust_n * 62.0 / 134e3 - 0.8).abs() < 1e-3);
            assert!((30.0..40.0).contains(&(output.fuel_flow_kgps * 3600.0)));
        }
    }

    #[test]
    fn a_fixed_propeller_turns_slower_at_rest_and_a_governed_one_does_not() {
        assert!((2300.0..2400.0).contains(&settle(SPEC, 0.0, 1.0, true).0));
        assert!((600.0..700.0).contains(&settle(SPEC, 0.0, 0.0, true).0));
        for speed_mps in [0.0, 40.0, 90.0] {
            let (rpm, _) = settle(PistonSpec { governed: true, ..SPEC }, speed_mps, 1.0, true);
            assert!((rpm / 2700.0 - 1.0).abs() < 0.02, "{rpm} rpm at {speed_mps} m/s");
        }
    }

    #[test]
    fn a_dead_engine_windmills_and_drags_in_flight_and_stays_stopped_at_rest() {
        let (rpm, output) = settle(SPEC, 40.0, 1.0, false);
        assert!(rpm > 400.0 && output.thrust_n < -100.0 && output.fuel_flow_kgps == 0.0);
        let (rpm, output) = settle(SPEC, 0.0, 1.0, false);
        assert_eq!((rpm, output.thrust_n, output.torque_nm), (0.0, 0.0, 0.0));
    }
}
