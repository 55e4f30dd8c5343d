//! `[blocks]`: the parts of a control system. Those with a memory keep it in continuous states.

use hardpoint_files::quantity::{Quantity, Time};
use hardpoint_files::{Dimension, Result, Spanned, Unit};
use hardpoint_plugin_api::prelude::StateVariable;
use serde::Deserialize;

use super::fields::{Formula, Numbers};
use super::kinds::given;
use super::scope::{Declared, Reader};
use super::value::{Value, plain};
use super::variables::{Axes, AxisField, spelling};
use crate::graph::{Expr, NO_LIMITS};

/// Steps of 1/120 s cannot follow a faster lag.
const SHORTEST_LAG_S: f64 = 0.01;
/// With which a rate limit closes the last of its gap.
const RATE_LIMIT_LAG_S: f64 = 0.02;
/// Of the filter on a PID's derivative, unless its `time` is given.
const DERIVATIVE_PACE_HZ: f64 = 20.0;
/// With which a PID's integral is drawn back while the output is past a limit.
const UNWINDING_HZ: f64 = 10.0;
/// A state that decayed to exactly zero would pass through the subnormal numbers, which are slow.
const UNDERFLOW_GUARD: f64 = -1e-30;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Gain,
    Lag,
    Washout,
    #[serde(alias = "rate_limit")]
    RateLimit,
    Integrator,
    Pid,
    Schedule,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BlockKeys {
    kind: Spanned<Kind>,
    input: Formula,
    unit: Option<Spanned<String>>,
    min: Option<Spanned<Quantity>>,
    max: Option<Spanned<Quantity>>,
    #[serde(default)]
    help: String,
    initial: Option<Spanned<Quantity>>,
    drifts: Option<Spanned<bool>>,
    gain: Option<Formula>,
    time: Option<Formula>,
    rate: Option<Formula>,
    fall: Option<Formula>,
    p: Option<Formula>,
    i: Option<Formula>,
    d: Option<Formula>,
    axis: Option<AxisField>,
    gains: Option<Spanned<Numbers>>,
    gain_unit: Option<Spanned<String>>,
}

impl Reader<'_, '_> {
    pub fn declare_block(&mut self, name: &Spanned<String>, keys: &BlockKeys) -> Result<Declared> {
        let allowed = match keys.kind.get_ref() {
            Kind::Gain => "gain",
            Kind::Lag => "time rate fall initial",
            Kind::Washout => "time",
            Kind::RateLimit => "rate fall initial",
            Kind::Integrator => "initial drifts",
            Kind::Pid => "p i d time",
            Kind::Schedule => "axis gains gain_unit",
        };
        self.only(
            &given!(keys; initial drifts gain time rate fall p i d axis gains gain_unit),
            allowed,
        )?;
        let unit = self.unit(keys.unit.as_ref())?;
        let limits = self.limits([&keys.min, &keys.max], unit)?;
        // The engine holds a state within its limits.
        let is_state =
            matches!(keys.kind.get_ref(), Kind::Lag | Kind::RateLimit | Kind::Integrator);
        let limits = if is_state { NO_LIMITS } else { limits };
        self.declare(
            name.get_ref(),
            self.place(name),
            (spelling(&keys.unit), unit),
            limits,
            &keys.help,
        )
    }

    pub fn time_constant<T>(&self, field: &Spanned<T>, seconds: f64) -> Result<f64> {
        if seconds < SHORTEST_LAG_S {
            return Err(self
                .error(field, format_args!("a time constant must be {SHORTEST_LAG_S} s or more")));
        }
        Ok(seconds)
    }

    /// One over a time constant.
    fn pace(&self, time: &Formula) -> Result<Expr> {
        Ok(match self.formula(time, Time::DIMENSION)? {
            Expr::Number(seconds) => (1.0 / self.time_constant(time, seconds)?).into(),
            seconds => Expr::from(1.0) / seconds.max(SHORTEST_LAG_S),
        })
    }

    pub fn block(&mut self, name: &str, keys: &BlockKeys, unit: Unit, axes: &Axes) -> Result<Expr> {
        let (kind, input) = (&keys.kind, self.value(&keys.input)?);
        let [min, max] = self.limits([&keys.min, &keys.max], unit)?;
        let initial =
            keys.initial.as_ref().map_or(Ok(0.0), |initial| self.amount(initial, unit))?;
        let state = StateVariable {
            name: name.to_owned(),
            unit: unit.dimension.to_string(),
            help: keys.help.clone(),
            initial: initial.clamp(min, max),
            min: min.max(f64::MIN),
            max: max.min(f64::MAX),
            drifts: keys.drifts.as_ref().is_some_and(|drifts| *drifts.get_ref()),
        };
        let per_second = unit.dimension.times(Time::DIMENSION, -1);
        match kind.get_ref() {
            Kind::Gain => {
                self.scaled(&input, self.needed(kind, "gain", &keys.gain)?, unit.dimension)
            }
            Kind::Schedule => {
                let axis = self.needed(kind, "axis", &keys.axis)?;
                let gains = self.needed(kind, "gains", &keys.gains)?;
                let gain_unit = self.unit(keys.gain_unit.as_ref())?;
                let gain = self.look_up(std::slice::from_ref(axis), gains, gain_unit, axes)?;
                let output =
                    Value::new(input.expr * gain, input.dimension.times(gain_unit.dimension, 1));
                self.in_unit(output, &keys.input, unit)
            }
            Kind::Lag | Kind::RateLimit => {
                let pace = match kind.get_ref() {
                    Kind::Lag => self.pace(self.needed(kind, "time", &keys.time)?)?,
                    _ => self
                        .needed(kind, "rate", &keys.rate)
                        .map(|_| (1.0 / RATE_LIMIT_LAG_S).into())?,
                };
                let rise = self.formula_or(&keys.rate, per_second, f64::INFINITY)?;
                let fall = self.formula_or(&keys.fall, per_second, &rise)?;
                let wanted = self.in_unit(input, &keys.input, unit)?.clamp(min, max);
                Ok(self.assembly.state(state, |now| follow(now, wanted, pace).clamp(-fall, rise)))
            }
            Kind::Washout => {
                let pace = self.pace(self.needed(kind, "time", &keys.time)?)?;
                let input = self.in_unit(input, &keys.input, unit)?;
                Ok(&input - self.filter(name, &input, pace))
            }
            Kind::Integrator => {
                let rate =
                    input.measuring(per_second).map_err(|cause| self.error(&keys.input, cause))?;
                Ok(self.assembly.state(state, |_| rate))
            }
            Kind::Pid => self.pid(keys, &input, unit.dimension, state),
        }
    }

    /// The input times a gain, which together must measure `dimension`.
    fn scaled(&self, input: &Value, gain: &Formula, dimension: Dimension) -> Result<Expr> {
        let needed = plain(dimension).times(input.dimension, -1);
        Ok(self.formula(gain, needed)? * &input.expr)
    }

    fn filter(&mut self, name: &str, input: &Expr, pace: Expr) -> Expr {
        let help = format!("The input of {name}, smoothed");
        let state = StateVariable { name: format!("{name}-filter"), help, ..Default::default() };
        self.assembly.state(state, |now| follow(now, input.clone(), pace))
    }

    fn pid(
        &mut self,
        keys: &BlockKeys,
        error: &Value,
        dimension: Dimension,
        state: StateVariable,
    ) -> Result<Expr> {
        let term = |gain: &Option<Formula>, power| {
            gain.as_ref()
                .map(|gain| self.scaled(error, gain, dimension.times(Time::DIMENSION, power)))
                .transpose()
        };
        let (proportional, integral, derivative) =
            (term(&keys.p, 0)?, term(&keys.i, -1)?, term(&keys.d, 1)?);
        let mut output = proportional.unwrap_or(0.0.into());
        if let Some(weighted) = derivative {
            let pace =
                keys.time.as_ref().map_or(Ok(DERIVATIVE_PACE_HZ.into()), |time| self.pace(time))?;
            output =
                output + (&weighted - self.filter(&state.name, &weighted, pace.clone())) * pace;
        }
        if let Some(rate) = integral {
            let (min, max) = (state.min, state.max);
            let state = StateVariable { name: format!("{}-integral", state.name), ..state };
            let excess = |sum: Expr| &sum - sum.clone().clamp(min, max);
            output = &output
                + self.assembly.state(state, |now| rate - excess(&output + now) * UNWINDING_HZ);
        }
        Ok(output)
    }
}

/// The rate of a first-order lag.
pub fn follow(now: &Expr, wanted: Expr, pace: Expr) -> Expr {
    (wanted - now) * pace + UNDERFLOW_GUARD
}
