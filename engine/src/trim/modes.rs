//! The linear model about the present flight, and its named eigenvalues.

use anyhow::{Context, Result};
use glam::{DVec3, dvec3};
use hardpoint_plugin_api::abi::aircraft::Flight;
use nalgebra::{Complex, DMatrix, DVector};
use serde::Serialize;

use super::Knob;
use super::balance::{Attempt, Balance};
use crate::Fault;
use crate::values::ValueId;
use crate::world::{Day, Model, Sample, World};

pub(super) const BODY: [&str; 8] =
    ["u-mps", "v-mps", "w-mps", "p-radps", "q-radps", "r-radps", "roll-rad", "pitch-rad"];

/// dx/dt = A x + B u, for small changes from steady flight at constant altitude and mass.
#[derive(Clone, Debug, Serialize)]
pub struct Linear {
    /// Airspeed and rates in body axes, roll and pitch, then the aircraft's own states.
    pub states: Vec<String>,
    /// The trim controls.
    pub inputs: Vec<String>,
    /// By rows.
    pub a: Vec<Vec<f64>>,
    /// By rows.
    pub b: Vec<Vec<f64>>,
    /// In a hover an aeroplane's names mean nothing.
    #[serde(skip)]
    hovering: bool,
}

/// An eigenvalue; of a complex pair, the upper.
#[derive(Clone, Debug, Serialize)]
pub struct Mode {
    /// `short_period`, `phugoid`, `dutch_roll`, `roll`, `spiral`, `roll_spiral`, or the state that it belongs to.
    pub name: String,
    /// In 1/s; negative if it dies away.
    pub real: f64,
    /// In rad/s.
    pub imag: f64,
}

impl World {
    /// The linear model about the player's present flight, by central differences.
    pub fn linearised(&self) -> Result<Linear, Fault> {
        let (model, reading) = (self.model(), self.reading());
        let knobs: Vec<_> = Knob::trimming(&model.description).collect();
        let (sample, euler_rad) = (self.fleet.sample(0), reading.pose.euler_rad);
        Linear::about(model, sample, &self.day, &reading.flight, euler_rad, &knobs)
    }
}

impl Linear {
    pub(super) fn about(
        model: &Model,
        sample: Sample,
        day: &Day,
        flight: &Flight,
        euler_rad: DVec3,
        knobs: &[Knob],
    ) -> Result<Linear, Fault> {
        let mut balance = Balance::new(model, sample, day);
        let steady = balance.steady.clone();
        let mut point =
            [flight.airspeed_body_mps, flight.rates_body_radps].map(<[f64; 3]>::from).concat();
        point.extend([euler_rad.x, euler_rad.y]);
        point.extend(steady.iter().map(|&(index, _)| balance.sample.states[index]));
        let order = point.len();
        point.extend(knobs.iter().map(|knob| *knob.position(&mut balance.sample)));

        let mut change = |x: &[f64]| -> Result<DVector<f64>, Fault> {
            steady
                .iter()
                .zip(&x[BODY.len()..])
                .for_each(|(&(index, _), &value)| balance.sample.states[index] = value);
            knobs
                .iter()
                .zip(&x[order..])
                .for_each(|(knob, &value)| *knob.position(&mut balance.sample) = value);
            let (euler_rad, rates) = (dvec3(x[6], x[7], euler_rad.z), DVec3::from_slice(&x[3..]));
            let attempt = Attempt {
                euler_rad,
                airspeed_body_mps: DVec3::from_slice(x),
                rates_body_radps: rates,
            };
            let found = balance.accelerations(&attempt)?;
            let (sin_roll, cos_roll) = x[6].sin_cos();
            let mut change =
                [found.linear_body_mps2, found.angular_body_radps2].map(<[f64; 3]>::from).concat();
            change.push(rates.x + x[7].tan() * (rates.y * sin_roll + rates.z * cos_roll));
            change.push(rates.y * cos_roll - rates.z * sin_roll);
            change.extend(steady.iter().map(|&(index, _)| balance.rates[index]));
            Ok(change.into())
        };
        let mut slopes = DMatrix::zeros(order, point.len());
        for column in 0..point.len() {
            let step = 1e-5
                * if column < 3 {
                    flight.true_speed_mps.max(1.0)
                } else {
                    point[column].abs().max(1.0)
                };
            let [above, below] = [step, -step].map(|step| {
                let mut moved = point.clone();
                moved[column] += step;
                change(&moved)
            });
            slopes.set_column(column, &((above? - below?) / (2.0 * step)));
        }

        // A state that nothing moves, such as a switched-off integrator, is a constant.
        let live: Vec<_> =
            (0..order).filter(|&row| row < BODY.len() || slopes.row(row).amax() > 0.0).collect();
        let name = |row: usize| match row.checked_sub(BODY.len()) {
            None => BODY[row],
            Some(own) => {
                ValueId::under(&model.version.id, &model.description.states[steady[own].0].name)
                    .name()
            }
        };
        let rows = |columns: &[usize]| {
            live.iter()
                .map(|&row| columns.iter().map(|&column| slopes[(row, column)]).collect())
                .collect()
        };
        Ok(Linear {
            states: live.iter().map(|&row| name(row).into()).collect(),
            inputs: knobs.iter().map(|knob| knob.value(model).name().into()).collect(),
            hovering: flight.true_speed_mps < super::HOVER_MPS,
            a: rows(&live),
            b: rows(&(order..point.len()).collect::<Vec<_>>()),
        })
    }

    /// Its modes, those of the body first.
    pub fn modes(&self) -> Result<Vec<Mode>> {
        let order = self.states.len();
        let a = DMatrix::from_fn(order, order, |row, column| self.a[row][column]);
        let schur = [f64::EPSILON, 1e-13, 1e-10]
            .into_iter()
            .find_map(|error| a.clone().try_schur(error, 100 * order));
        let roots =
            schur.context("the linear model's eigenvalues did not converge")?.complex_eigenvalues();
        let mut modes: Vec<Mode> = Vec::new();
        for &root in roots.iter().filter(|root| root.im >= 0.0) {
            let mut shares = participation(&a, root);
            // Like actuators have one root several times over, and each takes it once.
            for twin in
                modes.iter().filter(|mode| (mode.real - root.re).abs() < 1e-4 * root.re.abs())
            {
                self.states
                    .iter()
                    .position(|state| *state == twin.name)
                    .into_iter()
                    .for_each(|state| shares[state] = 0.0);
            }
            modes.push(Mode { name: self.name(root, &shares), real: root.re, imag: root.im });
        }
        let usual = ["short_period", "phugoid", "dutch_roll", "roll", "spiral"];
        let rank =
            |mode: &Mode| usual.iter().position(|&name| name == mode.name).unwrap_or(usual.len());
        modes.sort_by(|a, b| {
            rank(a).cmp(&rank(b)).then(b.imag.total_cmp(&a.imag)).then(a.real.total_cmp(&b.real))
        });
        Ok(modes)
    }

    fn name(&self, root: Complex<f64>, shares: &[f64]) -> String {
        let [u, v, w, p, q, r, roll, pitch] = std::array::from_fn(|state| shares[state]);
        let (longitudinal, lateral) = (u + w + q + pitch, v + p + r + roll);
        let first = if self.hovering { 0 } else { BODY.len() };
        let own = (first..shares.len()).max_by(|&a, &b| shares[a].total_cmp(&shares[b]));
        match own {
            Some(own) if self.hovering || shares[own] > longitudinal.max(lateral) => {
                &self.states[own]
            }
            _ if longitudinal > lateral && w + q > u + pitch => "short_period",
            _ if longitudinal > lateral => "phugoid",
            _ if root.im > 0.0 && p + roll > 2.0 * (v + r) => "roll_spiral",
            _ if root.im == 0.0 && p > v.max(r).max(roll) => "roll",
            _ if root.im == 0.0 && (roll > v.max(r) || root.re.abs() < 0.2) => "spiral",
            _ => "dutch_roll",
        }
        .into()
    }
}

/// How much each state takes part in a mode: the product of its left and right eigenvectors'
/// entries, which does not depend on units. One step of inverse iteration gives all those products
/// at once, as the diagonal of the resolvent beside the root.
fn participation(a: &DMatrix<f64>, root: Complex<f64>) -> Vec<f64> {
    let beside = root + 1e-7 * (1.0 + root.norm_sqr().sqrt());
    let shifted =
        a.map(Complex::from) - DMatrix::from_diagonal_element(a.nrows(), a.nrows(), beside);
    let resolvent = shifted.lu().try_inverse();
    (0..a.nrows())
        .map(|state| resolvent.as_ref().map_or(0.0, |r| r[(state, state)].norm_sqr().sqrt()))
        .collect()
}
