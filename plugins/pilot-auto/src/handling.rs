//! What the pilot knows of an aircraft, all of it from the aircraft's own trim and linear model.
//!
//! It is worked out on first use and shared between like aircraft. It depends only on their key, so
//! forgetting it, as a reload does, changes nothing.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use hardpoint_flight::atmosphere::Air;
use hardpoint_plugin_api::glam::FloatExt;
use hardpoint_plugin_api::sdk::trim::{
    self, Condition, Figures, P, PITCH, Q, R, ROLL, Steady, THROTTLE, U, V, W, YAW,
};

use crate::STEP_S;

/// Gains are found at speeds from just above the stall, each this many times the last.
const SLOWEST_MARGIN: f64 = 1.2;
const SPEED_RATIO: f64 = 1.2;
const SPEEDS: usize = 14;
/// And in layers of air this thick.
const LAYER_M: f64 = 2500.0;
const LAYERS: usize = 8;
/// An input that keeps changing makes a new key each time.
const MOST_REMEMBERED: usize = 64;

/// How one control turns the aircraft about one axis.
#[derive(Clone, Copy, Default)]
pub struct Axis {
    /// The travel that gives 1 rad/s²; 0 if the control does nothing.
    pub per_radps2: f64,
    /// How fast the aircraft's own damping stops a rate.
    pub damping_per_s: f64,
    /// How fast the pilot can make the rate follow, given the control's lag.
    pub bandwidth_per_s: f64,
}

/// The linear model at one speed, boiled down.
#[derive(Clone, Copy, Default)]
pub struct Gains {
    pub pitch: Axis,
    pub roll: Axis,
    pub yaw: Axis,
    /// The stick that holds a further radian of angle of attack.
    pub pitch_per_alpha: f64,
    /// The pedal that holds a radian of sideslip; 0 if it does not weathercock.
    pub yaw_per_beta: f64,
    /// How fast the flight path follows the nose.
    pub path_per_s: f64,
    pub throttle_per_mps2: f64,
    pub throttle_lag_s: f64,
    /// Where the stick rests in level flight.
    pub level_pitch: f64,
}

fn inverse(effect: f64) -> f64 {
    if effect.abs() > 1e-3 { 1.0 / effect } else { 0.0 }
}

impl Axis {
    fn of(steady: &Steady, rate: usize, control: usize) -> Self {
        Axis {
            per_radps2: inverse(steady.b[rate][control]),
            damping_per_s: -steady.a[rate][rate],
            bandwidth_per_s: (0.45 / (steady.lags_s[control] + STEP_S)).min(6.0),
        }
    }

    fn toward(self, other: Axis, share: f64) -> Self {
        Axis {
            per_radps2: self.per_radps2.lerp(other.per_radps2, share),
            damping_per_s: self.damping_per_s.lerp(other.damping_per_s, share),
            bandwidth_per_s: self.bandwidth_per_s.lerp(other.bandwidth_per_s, share),
        }
    }
}

impl Gains {
    fn of(steady: &Steady, speed_mps: f64) -> Self {
        let (pitch, yaw) = (Axis::of(steady, Q, PITCH), Axis::of(steady, R, YAW));
        let (sin, cos) = steady.alpha_rad.sin_cos();
        let by_alpha = |row: usize| steady.a[row][W] * cos - steady.a[row][U] * sin;
        Gains {
            pitch,
            roll: Axis::of(steady, P, ROLL),
            yaw,
            pitch_per_alpha: -by_alpha(Q) * speed_mps * pitch.per_radps2,
            yaw_per_beta: -steady.a[R][V].max(0.0) * speed_mps * yaw.per_radps2,
            path_per_s: (by_alpha(U) * sin - by_alpha(W) * cos).max(0.2),
            throttle_per_mps2: inverse(steady.b[U][THROTTLE]).clamp(0.0, 2.0),
            throttle_lag_s: steady.lags_s[THROTTLE],
            level_pitch: steady.controls.pitch,
        }
    }

    fn toward(&self, other: &Gains, share: f64) -> Self {
        Gains {
            pitch: self.pitch.toward(other.pitch, share),
            roll: self.roll.toward(other.roll, share),
            yaw: self.yaw.toward(other.yaw, share),
            pitch_per_alpha: self.pitch_per_alpha.lerp(other.pitch_per_alpha, share),
            yaw_per_beta: self.yaw_per_beta.lerp(other.yaw_per_beta, share),
            path_per_s: self.path_per_s.lerp(other.path_per_s, share),
            throttle_per_mps2: self.throttle_per_mps2.lerp(other.throttle_per_mps2, share),
            throttle_lag_s: self.throttle_lag_s.lerp(other.throttle_lag_s, share),
            level_pitch: self.level_pitch.lerp(other.level_pitch, share),
        }
    }
}

/// How it is flown on the last part of an approach.
#[derive(Clone, Copy)]
pub struct Approach {
    /// Over the stalling speed.
    pub margin: f64,
    pub flaps: f64,
}

#[derive(Default)]
struct Layer {
    gains: [OnceCell<Option<Gains>>; SPEEDS],
    climb_slope: OnceCell<f64>,
}

/// One kind of aeroplane. Each `handle` below is that of any aircraft of the kind.
pub struct Handling {
    pub figures: Figures,
    /// One that cannot stall is flown as if it could.
    pub stall_mps: f64,
    /// Just short of the stall.
    pub most_alpha_rad: f64,
    approach: OnceCell<Approach>,
    layers: [Layer; LAYERS],
}

/// The number of the layer that holds an altitude, and the altitude of its middle.
fn layer_at(altitude_m: f64) -> (usize, f64) {
    let layer = ((altitude_m / LAYER_M + 0.5) as usize).min(LAYERS - 1);
    (layer, layer as f64 * LAYER_M)
}

/// Clean and level, at an equivalent airspeed.
fn level(speed_mps: f64, altitude_m: f64) -> Condition {
    let thinning = crate::sense::thinning(Air::at(altitude_m, 0.0).density_kgm3);
    Condition { true_speed_mps: speed_mps * thinning, altitude_m, ..Condition::default() }
}

impl Handling {
    fn of(handle: u64) -> Option<Self> {
        let figures = trim::figures(handle).filter(|figures| figures.cruise_mps > 0.0)?;
        let stalls = figures.stall_mps > 0.0;
        let stall_mps = if stalls { figures.stall_mps } else { 0.45 * figures.cruise_mps };
        let slowest = [1.05, 1.12, 1.2, 1.35]
            .into_iter()
            .find_map(|margin| trim::steady(handle, level(margin * stall_mps, 0.0)));
        let most_alpha_rad = slowest.filter(|_| stalls).map_or(0.3, |it| it.alpha_rad.max(0.1));
        let (approach, layers) = Default::default();
        Some(Handling { figures, stall_mps, most_alpha_rad, approach, layers })
    }

    /// At an equivalent airspeed. None if it cannot be trimmed at any.
    pub fn gains(&self, handle: u64, speed_mps: f64, altitude_m: f64) -> Option<Gains> {
        let (layer, altitude_m) = layer_at(altitude_m);
        let slowest_mps = SLOWEST_MARGIN * self.stall_mps;
        let at = |layer: usize, altitude_m: f64, step: usize| {
            self.layers[layer].gains[step].get_or_init(|| {
                let condition = level(slowest_mps * SPEED_RATIO.powi(step as i32), altitude_m);
                Some(Gains::of(&trim::steady(handle, condition)?, condition.true_speed_mps))
            })
        };
        let place = (speed_mps / slowest_mps).max(1.0).ln() / SPEED_RATIO.ln();
        let step = (place as usize).min(SPEEDS - 2);
        if let (Some(slower), Some(faster)) =
            (at(layer, altitude_m, step), at(layer, altitude_m, step + 1))
        {
            return Some(slower.toward(faster, (place - step as f64).min(1.0)));
        }
        // Outside the envelope, the nearest speed within it has to do.
        let mut steps = (0..=step).rev().chain(step + 1..SPEEDS);
        steps.find_map(|step| at(layer, altitude_m, step).or_else(|| *at(0, 0.0, step)))
    }

    /// The sine of the climb that it can keep up.
    pub fn climb_slope(&self, handle: u64, altitude_m: f64) -> f64 {
        let (layer, altitude_m) = layer_at(altitude_m);
        *self.layers[layer].climb_slope.get_or_init(|| {
            let level = level(1.5 * self.stall_mps, altitude_m);
            let steep = Condition { climb_mps: 0.35 * level.true_speed_mps, ..level };
            trim::steady(handle, steep).map_or(0.0, |it| it.climb_mps / level.true_speed_mps)
        })
    }

    /// As slow, and with as much flap, as leaves the nose wheel and the tail clear at touchdown.
    pub fn approach(&self, handle: u64) -> Approach {
        *self.approach.get_or_init(|| {
            let Figures { stance_pitch_rad, tail_strike_rad, .. } = self.figures;
            let alpha_rad = |Approach { margin, flaps }: Approach| {
                let condition =
                    Condition { flaps, gear: 1.0, ..level(margin * self.stall_mps, 0.0) };
                trim::steady(handle, condition).map_or(f64::INFINITY, |it| it.alpha_rad)
            };
            let slowest = |flaps| Approach { margin: 1.25, flaps: flaps * self.figures.flaps };
            let nose_clear = |approach: &Approach| {
                alpha_rad(*approach) > stance_pitch_rad.min(0.05) + 1f64.to_radians()
            };
            let set = [1.0, 0.6].map(slowest).into_iter().find(nose_clear).unwrap_or(slowest(0.3));
            let highest_rad = (tail_strike_rad - 0.1).min(0.7 * self.most_alpha_rad).min(0.165);
            let mut faster =
                (0..6).map(|step| Approach { margin: 1.25 + 0.05 * f64::from(step), ..set });
            faster
                .find(|&it| alpha_rad(it) < highest_rad)
                .unwrap_or(Approach { margin: 1.5, ..set })
        })
    }
}

/// The kinds that have been met.
#[derive(Default)]
pub struct Logbook(RefCell<BTreeMap<u64, Option<Rc<Handling>>>>);

impl Logbook {
    /// None unless it is an aeroplane.
    pub fn handling(&self, handle: u64) -> Option<Rc<Handling>> {
        let mut kinds = self.0.borrow_mut();
        if kinds.len() > MOST_REMEMBERED {
            kinds.clear();
        }
        kinds.entry(trim::key(handle)?).or_insert_with(|| Handling::of(handle).map(Rc::new)).clone()
    }
}
