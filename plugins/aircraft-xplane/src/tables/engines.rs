//! `[engines]`: pistons, jets and electric rotors.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use hardpoint_files::quantity::{AngularSpeed, Force, Length, Power, Ratio, Speed, Time};
use hardpoint_files::{Dimension, Result, Spanned};
use hardpoint_flight::atmosphere::SEA_LEVEL_DENSITY_KGM3;
use hardpoint_flight::propulsion::{Jet, JetOutput, Piston, PistonOutput, PistonSpec};
use hardpoint_plugin_api::prelude::{EngineKind, Flight, StateVariable};
use serde::Deserialize;

use super::blocks::follow;
use super::fields::Formula;
use super::kinds::given;
use super::scope::{Position, Reader};
use crate::graph::{ARGUMENTS, Component, Expr, Function, RESULTS, VariableId, Vector};
use crate::model::sensed::{Sensed, airspeed_body_mps, density_ratio, rates_body_radps};
use crate::model::{Output, cross};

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

const RADPS_PER_RPM: f64 = TAU / 60.0;
const STATE_HELP: &str = "The engine's state";
const USUAL_PROPELLER_EFFICIENCY: f64 = 0.8;
const USUAL_ROTOR_LAG_S: f64 = 0.03;

/// The variables that an engine shows, as `NAME.thrust` and so on.
pub struct Engine {
    thrust_n: VariableId,
    torque_nm: VariableId,
    fuel_flow_kgps: VariableId,
    power: VariableId,
    speed_radps: VariableId,
    state: VariableId,
}

impl Component for Jet {
    fn evaluate(
        &self,
        flight: &Flight,
        &[spool, throttle, running, ..]: &[f64; ARGUMENTS],
    ) -> [f64; RESULTS] {
        let JetOutput { thrust_n, spool_per_s, fuel_flow_kgps, power, rpm } =
            self.output(flight, spool, throttle.clamp(0.0, 1.0), running != 0.0);
        [spool_per_s, thrust_n, fuel_flow_kgps, power, rpm]
    }
}

impl Component for Piston {
    fn evaluate(
        &self,
        flight: &Flight,
        &[rpm, throttle, running, governor, ..]: &[f64; ARGUMENTS],
    ) -> [f64; RESULTS] {
        let PistonOutput { thrust_n, torque_nm, rpm_per_s, fuel_flow_kgps, power } =
            self.output(flight, rpm, throttle.clamp(0.0, 1.0), governor, running != 0.0);
        [rpm_per_s, thrust_n, torque_nm, fuel_flow_kgps, power]
    }
}

fn results(component: Arc<dyn Component>, arguments: &[Expr]) -> [Expr; RESULTS] {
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

/// What an engine's own equations give.
struct Equations {
    max_state: f64,
    state_rate: Expr,
    thrust_n: Expr,
    torque_nm: Expr,
    fuel_flow_kgps: Expr,
    power: Expr,
    speed_radps: Expr,
}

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
        let mut declare = |word, unit, help| {
            let full_name = format!("{}.{word}", name.get_ref());
            self.declare_in(&full_name, self.place(name), unit, help).map(|declared| declared.id)
        };
        Ok(Engine {
            thrust_n: declare("thrust", "N", "Along the engine")?,
            torque_nm: declare("torque", "N m", "That the air puts on the propeller")?,
            fuel_flow_kgps: declare("fuel_flow", "kg/s", "Positive when burning")?,
            power: declare("power", "", "1 is full power; 2 is full afterburner")?,
            speed_radps: declare("rpm", "rpm", "Of the propeller, or of a jet's core")?,
            state: declare(state, "", STATE_HELP)?,
        })
    }

    /// Each with its name and its keys.
    pub fn engines(&mut self, engines: &[(&str, &EngineKeys, Engine)]) -> Result<()> {
        engines.iter().try_for_each(|(name, keys, engine)| self.engine(name, keys, engine))?;
        if !engines.is_empty() {
            let all = |shown: fn(&Engine) -> VariableId| {
                engines.iter().map(move |it| shown(&it.2).into())
            };
            let fastest_radps = Function::Max.of(all(|engine| engine.speed_radps));
            self.assembly.outputs.extend([
                (Output::FuelFlow, Function::Sum.of(all(|engine| engine.fuel_flow_kgps))),
                (Output::EnginePower, Function::Max.of(all(|engine| engine.power))),
                (Output::EngineRpm, fastest_radps * (1.0 / RADPS_PER_RPM)),
            ]);
        }
        Ok(())
    }

    fn engine(&mut self, name: &str, keys: &EngineKeys, engine: &Engine) -> Result<()> {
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
            state: engine.state.into(),
            throttle: self.formula_or(&keys.throttle, Dimension::NONE, Sensed::Throttle)?,
            running: Function::And
                .of([self.formula_or(&keys.running, Dimension::NONE, 1.0)?, has_fuel]),
            inflow_mps: Function::Sum.of(inflow),
        };
        self.define_engine(name, keys, engine, now)?;

        let [thrust, torque] = [engine.thrust_n, engine.torque_nm].map(Expr::from);
        let sense = if let Some(Turning::Anticlockwise) = keys.turns { -1.0 } else { 1.0 };
        let momentum = self.formula_or(&keys.angular_momentum, Dimension([2, 1, -1, 0, 0]), 0.0)?;
        let along = |size: Expr| direction.each_ref().map(|part| part * &size);
        self.assembly.push(along(thrust), &at);
        self.assembly.twist(along(torque * -sense));
        self.assembly.twist(cross(&along(momentum * sense), &rates_body_radps()));
        Ok(())
    }

    fn define_engine(
        &mut self,
        name: &str,
        keys: &EngineKeys,
        engine: &Engine,
        now: Running,
    ) -> Result<()> {
        let (kind, word, unit, own) = match keys.kind.get_ref() {
            Kind::Piston => (EngineKind::Piston, "rpm", "rpm", self.piston(keys, now)?),
            Kind::Jet => (EngineKind::Jet, "spool", "", self.jet(keys, now)?),
            Kind::Electric => (EngineKind::Electric, "spin", "", self.rotor(keys, now)?),
        };
        self.assembly.description.equipment.engine = kind;
        let state = StateVariable {
            name: format!("{name}-{word}"),
            unit: unit.into(),
            help: STATE_HELP.into(),
            min: 0.0,
            max: own.max_state,
            ..Default::default()
        };
        for (id, value) in [
            (engine.thrust_n, self.formula_or(&keys.thrust, Force::DIMENSION, own.thrust_n)?),
            (engine.torque_nm, own.torque_nm),
            (engine.fuel_flow_kgps, own.fuel_flow_kgps),
            (engine.power, own.power),
            (engine.speed_radps, own.speed_radps),
            (engine.state, self.assembly.state(state, |_| own.state_rate)),
        ] {
            self.assembly.graph.define(id, value);
        }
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
            efficiency: keys
                .efficiency
                .as_ref()
                .map_or(Ok(USUAL_PROPELLER_EFFICIENCY), |e| self.positive(e, |x| x.0))?,
            governed: keys.governor.is_some(),
        });
        let governor = self.formula_or(&keys.governor, Dimension::NONE, 1.0)?;
        let (max_state, speed_radps) = (piston.max_rpm(), &now.state * RADPS_PER_RPM);
        let [state_rate, thrust_n, torque_nm, fuel_flow_kgps, power] =
            results(Arc::new(piston), &[now.state, now.throttle, now.running, governor]);
        Ok(Equations {
            max_state,
            state_rate,
            thrust_n,
            torque_nm,
            fuel_flow_kgps,
            power,
            speed_radps,
        })
    }

    fn jet(&mut self, keys: &EngineKeys, mut now: Running) -> Result<Equations> {
        let dry_n = self.figure(keys, "max_thrust", &keys.max_thrust, |x| x.0)?;
        let mut jet =
            Jet::new(dry_n, keys.afterburner_thrust.as_ref().map_or(0.0, |x| x.get_ref().0));
        jet.spool_s = self.lag_s(keys, jet.spool_s)?;
        let mut from = jet.afterburner_from();
        if let (Some(standard), Some(field)) = (from, &keys.afterburner_from) {
            let own = field.get_ref().0;
            if own <= 0.0 || own >= 1.0 {
                return Err(self.error(field, "this must be between 0 and 1"));
            }
            let wet = (&now.throttle - 1.0) * ((1.0 - standard) / (1.0 - own)) + 1.0;
            now.throttle =
                now.throttle.clone().less(own).choose(now.throttle * (standard / own), wet);
            from = Some(own);
        }
        self.assembly.description.equipment.afterburner_from = from;
        let [state_rate, thrust_n, fuel_flow_kgps, power, rpm] =
            results(Arc::new(jet), &[now.state, now.throttle, now.running]);
        let max_state = if from.is_some() { 2.0 } else { 1.0 };
        let (torque_nm, speed_radps) = (0.0.into(), rpm * RADPS_PER_RPM);
        Ok(Equations {
            max_state,
            state_rate,
            thrust_n,
            torque_nm,
            fuel_flow_kgps,
            power,
            speed_radps,
        })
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
        Ok(Equations {
            max_state: 1.0,
            state_rate: follow(spin, wanted, (1.0 / self.lag_s(keys, USUAL_ROTOR_LAG_S)?).into()),
            thrust_n: &air * thrust_n * spin * bite,
            torque_nm: air * torque_nm * spin * spin,
            fuel_flow_kgps: 0.0.into(),
            power: spin * spin * spin,
            speed_radps: spin * full_radps,
        })
    }
}
