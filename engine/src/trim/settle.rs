//! Bringing states to rest with the motion and the controls held: spools up, actuators there.

use hardpoint_plugin_api::abi::aircraft::Flight;
use hardpoint_plugin_api::description::StateVariable;

use crate::Fault;
use crate::world::{Model, Sample};

/// One state may follow another, so they are gone round until none moves, at most so often.
const ROUNDS: usize = 4;
/// Each of these looks four times as far for a change of sign.
const REACHES: i32 = 13;
/// As many as a number has bits.
const BISECTIONS: usize = 52;

/// The size of a large change in a state.
pub(super) fn scale(variable: &StateVariable, value: f64) -> f64 {
    let range = variable.max - variable.min;
    if range > 0.0 && range < 1e6 { range } else { value.abs().max(1.0) }
}

/// Moves each chosen state to where its own rate is zero. Bisection is not fooled by rate limits.
/// An integrator has no such place, and stays where it is unless `to_stops`.
pub(crate) fn settle(
    model: &Model,
    sample: &mut Sample,
    flight: &Flight,
    chosen: impl Fn(usize) -> bool,
    to_stops: bool,
) -> Result<(), Fault> {
    let mut rates = vec![0.0; model.state_count()];
    for _ in 0..ROUNDS {
        let mut moved = false;
        let variables = model.description.states.iter().enumerate();
        for (index, variable) in
            variables.filter(|(index, variable)| !variable.drifts && chosen(*index))
        {
            let start = sample.states[index];
            let size = scale(variable, start);
            let mut rate_at = |value: f64| {
                sample.states[index] = value;
                sample.loads(model, flight, &mut rates).map(|_| rates[index])
            };
            let first = rate_at(start)?;
            if first.abs() < 1e-12 * size {
                continue;
            }
            let (mut near, mut far, mut rate) = (start, start, first);
            for reach in (0..REACHES).map(|reach| size * 4f64.powi(reach - 3)) {
                (near, far) =
                    (far, (start + reach * first.signum()).clamp(variable.min, variable.max));
                rate = rate_at(far)?;
                if rate * first <= 0.0 || near == far {
                    break;
                }
            }
            if rate * first < 0.0 {
                for _ in 0..BISECTIONS {
                    let middle = 0.5 * (near + far);
                    *(if rate_at(middle)? * first > 0.0 { &mut near } else { &mut far }) = middle;
                }
            } else if rate != 0.0 && (near != far || rate == first && !to_stops) {
                far = start;
            }
            sample.states[index] = far;
            moved |= (far - start).abs() > 1e-9 * size;
        }
        if !moved {
            break;
        }
    }
    Ok(())
}
