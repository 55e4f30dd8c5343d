//! A jet engine, with or without an afterburner.

use hardpoint_plugin_api::abi::aircraft::Flight;

use crate::atmosphere::SEA_LEVEL_DENSITY_KGM3;

/// A jet. Its state is the spool: 0 at idle, 1 at full dry power, 2 in full afterburner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jet {
    /// At rest at sea level.
    pub dry_thrust_n: f64,
    /// The same in full afterburner. With no more than the dry thrust, there is no afterburner.
    pub afterburner_thrust_n: f64,
    /// Fuel for each newton of dry thrust.
    pub dry_fuel_kg_per_ns: f64,
    /// Fuel for each newton of the whole thrust in full afterburner.
    pub afterburner_fuel_kg_per_ns: f64,
    /// The time constant with which the spool follows the throttle.
    pub spool_s: f64,
}

/// What a jet does at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JetOutput {
    /// Along the engine.
    pub thrust_n: f64,
    /// The rate of the state.
    pub spool_per_s: f64,
    /// Positive.
    pub fuel_flow_kgps: f64,
    /// For `Loads::engine_power`.
    pub power: f64,
    /// For `Loads::engine_rpm`: of a core that turns 10,000 times a minute at full power.
    pub rpm: f64,
}

impl Jet {
    /// The throttle setting of full dry power in an engine that has an afterburner.
    pub const AFTERBURNER_FROM: f64 = 0.8;
    const IDLE_SHARE: f64 = 0.03;

    /// With the fuel use and the lag of a fighter's turbofan.
    pub fn new(dry_thrust_n: f64, afterburner_thrust_n: f64) -> Self {
        Jet {
            dry_thrust_n,
            afterburner_thrust_n,
            dry_fuel_kg_per_ns: 2.0e-5,
            afterburner_fuel_kg_per_ns: 6.1e-5,
            spool_s: 1.0,
        }
    }

    /// For `Equipment::afterburner_from`.
    #[inline]
    pub fn afterburner_from(&self) -> Option<f64> {
        (self.afterburner_thrust_n > self.dry_thrust_n).then_some(Self::AFTERBURNER_FROM)
    }

    /// Pass `burning` as false when the fuel is gone or the flame is out.
    #[inline]
    pub fn output(&self, flight: &Flight, spool: f64, throttle: f64, burning: bool) -> JetOutput {
        let flame = f64::from(burning);
        let wanted = match self.afterburner_from() {
            Some(from) if throttle > from => 1.0 + (throttle - from) / (1.0 - from),
            Some(from) => throttle / from,
            None => throttle,
        };
        let (core, reheat) = (spool.min(1.0), (spool - 1.0).max(0.0));
        let share = Self::IDLE_SHARE + (1.0 - Self::IDLE_SHARE) * core;

        // Thrust follows the mass of air that passes. Ram pressure helps an afterburner most.
        let air = flame * flight.density_kgm3 * (1.0 / SEA_LEVEL_DENSITY_KGM3);
        let mach = flight.mach.min(2.0);
        let full_dry_n = self.dry_thrust_n * air * (1.0 + 0.1 * mach * mach);
        let full_wet_n = self.afterburner_thrust_n * air * (1.0 + 0.4 * mach);
        let dry_kgps = full_dry_n * self.dry_fuel_kg_per_ns;
        let wet_kgps = full_wet_n * self.afterburner_fuel_kg_per_ns;
        JetOutput {
            thrust_n: full_dry_n * share + (full_wet_n - full_dry_n) * reheat,
            spool_per_s: (flame * wanted - spool) / self.spool_s,
            fuel_flow_kgps: dry_kgps * (0.08 + 0.92 * core) + (wet_kgps - dry_kgps) * reheat,
            power: flame * (share + reheat),
            rpm: 6_500.0 * flame + 3_500.0 * core,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn air(share: f64) -> Flight {
        Flight { density_kgm3: share * SEA_LEVEL_DENSITY_KGM3, ..Default::default() }
    }

    #[test]
    fn a_jet_gives_its_rated_thrusts_at_sea_level_and_less_in_thin_air() {
        let jet = Jet::new(80e3, 130e3);
        let dry = jet.output(&air(1.0), 1.0, Jet::AFTERBURNER_FROM, true);
        let wet = jet.output(&air(1.0), 2.0, 1.0, true);
        assert!((dry.thrust_n - 80e3).abs() < 1e-6 && dry.spool_per_s.abs() < 1e-12);
        assert!((wet.thrust_n - 130e3).abs() < 1e-6 && wet.spool_per_s.abs() < 1e-12);
        assert!(wet.fuel_flow_kgps > 4.0 * dry.fuel_flow_kgps);
        assert!(jet.output(&air(0.3), 2.0, 1.0, true).thrust_n < 0.5 * wet.thrust_n);
    }

    #[test]
    fn thrust_lags_the_throttle_and_stops_with_the_flame() {
        let jet = Jet::new(80e3, 0.0);
        let opened = jet.output(&air(1.0), 0.0, 1.0, true);
        assert!(opened.thrust_n < 4e3 && opened.spool_per_s == 1.0);
        let out = jet.output(&air(1.0), 1.0, 1.0, false);
        assert!(out.thrust_n == 0.0 && out.fuel_flow_kgps == 0.0 && out.spool_per_s < 0.0);
    }
}
