//! `[engines]`: pistons, jets and electric rotors.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use hardpoint_files::quantity::{AngularSpeed, Force, Length, Power, Ratio, Speed, Time};
use hardpoint_files::{Dimension, Result, Spanned};
use hardpoint_flight::atmosphere::SEA_LEVEL_DENSITY_KGM3;
use hardpoint_flight::propulsion::{Jet, JetOutput, Piston, PistonOutput, PistonSpec};
use hardpoint_plugin_api::prelude::{EngineKind, Flight, StateVariable};
use serde::Deserialize;

use super::blocks::{follow, given};
use super::fields::Formula;
use super::scope::{Declared, Position, Reader};
use crate::graph::{Component, Expr, Function, Vector};
use crate::model::cross;
use crate::model::sensed::{Sensed, airspeed_body_mps, density_ratio, rates_body_radps};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Piston,
    Jet,
    Electric,
}

/// Seen from behind, looking the way that it pulls.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Turning {
    Clockwise,
    #[serde(alias = "counterclockwise")]
    Anticlockwise,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EngineKeys {
    kind: Spanned<Kind>,
    at: Option<Position>,
    direction: Option<[Formula; 3]>,
    throttle: Option<Formula>,
    running: Option<Formula>,
    thrust: Option<Formula>,
    angular_momentum: Option<Formula>,
    turns: Option<Turning>,
    power: Option<Spanned<Power>>,
    rpm: Option<Spanned<AngularSpeed>>,
    diameter: Option<Spanned<Length>>,
    design_speed: Option<Spanned<Speed>>,
    efficiency: Option<Spanned<Ratio>>,
    governor: Option<Formula>,
    max_thrust: Option<Spanned<Force>>,
    afterburner_thrust: Option<Spanned<Force>>,
    afterburner_from: Option<Spanned<Ratio>>,
    lag: Option<Spanned<Time>>,
}

/// What each engine shows, as `NAME.thrust` and so on: the word, its unit and its help.
const SHOWN: [(&str, &str, &str); 5] = [
    ("thrust", "N", "Along the engine"),
    ("torque", "N m", "That the air puts on the propeller"),
    ("fuel_flow", "kg/s", "Positive when burning"),
    ("power", "", "1 is full power; 2 is full afterburner"),
    ("rpm", "rpm", "Of the propeller, or of a jet's core"),
];
pub const RADPS_PER_RPM: f64 = TAU / 60.0;

/// In the order of [`SHOWN`], and last the engine's state.
pub type Engine = [Declared; 6];

impl Component for Jet {
    fn evaluate(&self, flight: &Flight, &[spool, throttle, running, ..]: &[f64; 8]) -> [f64; 5] {
        let JetOutput { thrust_n, spool_per_s, fuel_flow_kgps, power, rpm } =
            self.output(flight, spool, throttle.clamp(0.0, 1.0), running != 0.0);
        [spool_per_s, thrust_n, fuel_flow_kgps, power, rpm]
    }
}

impl Component for Piston {
    fn evaluate(
        &self,
        flight: &Flight,
        &[rpm, throttle, running, governor, ..]: &[f64; 8],
    ) -> [f64; 5] {
        let PistonOutput { thrust_n, torque_nm, rpm_per_s, fuel_flow_kgps, power } =
            self.output(flight, rpm, throttle.clamp(0.0, 1.0), governor, running != 0.0);
        [rpm_per_s, thrust_n, torque_nm, fuel_flow_kgps, power]
    }
}

fn results(component: Arc<dyn Component>, arguments: &[Expr]) -> [Expr; 5] {
    std::array::from_fn(|part| Function::Component(component.clone(), part).of(arguments.to_vec()))
}

/// What an engine's own equations are given.
struct Running {
    state: Expr,
    throttle: Expr,
    running: Expr,
    /// Of the hub through the air, along the thrust.
    inflow_mps: Expr,
}

/// An engine's own equations: the upper limit and the rate of its state, and what it shows.
type Equations = (f64, Expr, [Expr; 5]);

impl Reader<'_, '_> {
    pub fn declare_engine(&mut self, name: &Spanned<String>, keys: &EngineKeys) -> Result<Engine> {
        let (allowed, state) = match keys.kind.get_ref() {
            Kind::Piston => ("power rpm diameter design_speed efficiency governor", "shaft"),
            Kind::Jet => ("max_thrust afterburner_thrust afterburner_from lag", "spool"),
            Kind::Electric => ("max_thrust rpm diameter lag", "spin"),
        };
        let given = given!(keys; power rpm diameter design_speed efficiency governor max_thrust
            afterburner_thrust afterburner_from lag);
        self.only(&given, allowed)?;
        let [a, b, c, d, e] = SHOWN;
        let [a, b, c, d, e, f] =
            [a, b, c, d, e, (state, "", "The engine's state")].map(|(word, unit, help)| {
                self.declare_in(&format!("{}.{word}", name.get_ref()), self.place(name), unit, help)
            });
        Ok([a?, b?, c?, d?, e?, f?])
    }

    pub fn engine(&mut self, name: &str, keys: &EngineKeys, declared: &Engine) -> Result<()> {
        let at = self.position(&keys.at)?;
        let direction = self.direction(keys)?;
        let hub_mps = cross(&rates_body_radps(), &at).into_iter().zip(airspeed_body_mps());
        let inflow =
            hub_mps.zip(&direction).map(|((turning, moving), along)| (turning + moving) * along);
        let has_fuel = match (keys.kind.get_ref(), self.assembly.description.fuel.capacity_kg) {
            (Kind::Electric, _) | (_, 0.0) => 1.0.into(),
            _ => Sensed::Fuel.get().greater(0.0),
        };
        let now = Running {
            state: declared[5].id.into(),
            throttle: self.formula_or(&keys.throttle, Dimension::NONE, Sensed::Throttle)?,
            running: Function::And
                .of([self.formula_or(&keys.running, Dimension::NONE, 1.0)?, has_fuel]),
            inflow_mps: Function::Sum.of(inflow),
        };
        let (kind, word, unit, (max, rate, mut shown)) = match keys.kind.get_ref() {
            Kind::Piston => (EngineKind::Piston, "rpm", "rpm", self.piston(keys, now)?),
            Kind::Jet => (EngineKind::Jet, "spool", "", self.jet(keys, now)?),
            Kind::Electric => (EngineKind::Electric, "spin", "", self.rotor(keys, now)?),
        };
        self.assembly.description.equipment.engine = kind;
        let (name, unit, help) =
            (format!("{name}-{word}"), unit.into(), "The engine's state".into());
        let state = StateVariable { name, unit, help, min: 0.0, max, ..Default::default() };
        let state = self.assembly.state(state, |_| rate);
        shown[0] = self.formula_or(&keys.thrust, Force::DIMENSION, &shown[0])?;
        for (declared, value) in declared.iter().zip(shown.into_iter().chain([state])) {
            self.assembly.graph.define(declared.id, value);
        }

        let [thrust, torque] = [declared[0].id, declared[1].id].map(Expr::from);
        let sense = if let Some(Turning::Anticlockwise) = keys.turns { -1.0 } else { 1.0 };
        let momentum = self.formula_or(&keys.angular_momentum, Dimension([2, 1, -1, 0, 0]), 0.0)?;
        let along = |size: Expr| direction.each_ref().map(|part| part * &size);
        self.assembly.push(along(thrust), &at);
        self.assembly.twist(along(torque * -sense));
        self.assembly.twist(cross(&along(momentum * sense), &rates_body_radps()));
        Ok(())
    }

    fn direction(&self, keys: &EngineKeys) -> Result<Vector> {
        let Some(fields) = &keys.direction else { return Ok([1.0, 0.0, 0.0].map(Expr::from)) };
        let parts = self.vector(fields, Dimension::NONE)?;
        let length = Function::Sum.of(parts.iter().map(|part| part * part)).sqrt().max(1e-9);
        Ok(parts.map(|part| part / &length))
    }

    fn figure<T>(
        &self,
        keys: &EngineKeys,
        key: &str,
        field: &Option<Spanned<T>>,
        number: fn(&T) -> f64,
    ) -> Result<f64> {
        self.positive(self.needed(&keys.kind, key, field)?, number)
    }

    fn lag_s(&self, keys: &EngineKeys, default: f64) -> Result<f64> {
        keys.lag.as_ref().map_or(Ok(default), |lag| self.time_constant(lag, lag.get_ref().0))
    }

    fn piston(&self, keys: &EngineKeys, now: Running) -> Result<Equations> {
        let piston = Piston::new(PistonSpec {
            power_w: self.figure(keys, "power", &keys.power, |x| x.0)?,
            rated_rpm: self.figure(keys, "rpm", &keys.rpm, |x| x.0 / RADPS_PER_RPM)?,
            diameter_m: self.figure(keys, "diameter", &keys.diameter, |x| x.0)?,
            design_speed_mps: self.figure(keys, "design_speed", &keys.design_speed, |x| x.0)?,
            efficiency: keys.efficiency.as_ref().map_or(Ok(0.8), |e| self.positive(e, |x| x.0))?,
            governed: keys.governor.is_some(),
        });
        let governor = self.formula_or(&keys.governor, Dimension::NONE, 1.0)?;
        let rpm = &now.state * RADPS_PER_RPM;
        let [rate, thrust, torque, fuel_flow, power] =
            results(Arc::new(piston), &[now.state, now.throttle, now.running, governor]);
        Ok((piston.max_rpm(), rate, [thrust, torque, fuel_flow, power, rpm]))
    }

    fn jet(&mut self, keys: &EngineKeys, mut now: Running) -> Result<Equations> {
        let dry_n = self.figure(keys, "max_thrust", &keys.max_thrust, |x| x.0)?;
        let mut jet =
            Jet::new(dry_n, keys.afterburner_thrust.as_ref().map_or(0.0, |x| x.get_ref().0));
        jet.spool_s = self.lag_s(keys, jet.spool_s)?;
        let mut from = jet.afterburner_from();
        if let (Some(standard), Some(field)) = (from, &keys.afterburner_from) {
            let own = self.positive(field, |x| if x.0 < 1.0 { x.0 } else { 0.0 });
            let own = own.map_err(|_| self.error(field, "this must be between 0 and 1"))?;
            let wet = (&now.throttle - 1.0) * ((1.0 - standard) / (1.0 - own)) + 1.0;
            now.throttle =
                now.throttle.clone().less(own).choose(now.throttle * (standard / own), wet);
            from = Some(own);
        }
        self.assembly.description.equipment.afterburner_from = from;
        let [rate, thrust, fuel_flow, power, rpm] =
            results(Arc::new(jet), &[now.state, now.throttle, now.running]);
        let shown = [thrust, 0.0.into(), fuel_flow, power, rpm * RADPS_PER_RPM];
        Ok((if from.is_some() { 2.0 } else { 1.0 }, rate, shown))
    }

    /// Its speed follows the throttle, and its power is what momentum theory asks.
    fn rotor(&self, keys: &EngineKeys, now: Running) -> Result<Equations> {
        const FIGURE_OF_MERIT: f64 = 0.6;
        /// The inflow at which there is no thrust, over the speed of the tips.
        const NO_THRUST_INFLOW: f64 = 0.25;
        let thrust_n = self.figure(keys, "max_thrust", &keys.max_thrust, |x| x.0)?;
        let full_radps = self.figure(keys, "rpm", &keys.rpm, |x| x.0)?;
        let radius_m = self.figure(keys, "diameter", &keys.diameter, |x| x.0)? / 2.0;
        let induced_mps =
            (thrust_n / (2.0 * SEA_LEVEL_DENSITY_KGM3 * PI * radius_m * radius_m)).sqrt();
        let torque_nm = thrust_n * induced_mps / (FIGURE_OF_MERIT * full_radps);
        let (spin, air) = (&now.state, density_ratio());
        let bite = spin - now.inflow_mps * (1.0 / (NO_THRUST_INFLOW * full_radps * radius_m));
        let wanted = now.throttle.clamp(0.0, 1.0) * now.running;
        let rate = follow(spin, wanted, (1.0 / self.lag_s(keys, 0.03)?).into());
        let (thrust, torque) = (&air * thrust_n * spin * bite, air * torque_nm * spin * spin);
        Ok((1.0, rate, [thrust, torque, 0.0.into(), spin * spin * spin, spin * full_radps]))
    }
}
