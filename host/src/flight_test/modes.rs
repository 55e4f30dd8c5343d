//! The natural modes at the cruise, and the answers to a kick of the stick and of the pedals.

use std::f64::consts::TAU;

use anyhow::Result;

use super::Test;
use super::report::*;

const MODES: [&str; 5] = ["short_period", "phugoid", "dutch_roll", "roll", "spiral"];

pub fn modes(test: &mut Test, part: &mut Part) -> Result<()> {
    let modes = test.trimmed(test.cruise_mps(), &[])?.world.linearised()?.modes()?;
    // A mode that has split in two is told by its slower half; a neutral one has no time to tell.
    let slowest = |name| {
        modes.iter().filter(|mode| mode.name == name).max_by(|a, b| a.real.total_cmp(&b.real))
    };
    for mode in
        MODES.into_iter().filter_map(slowest).filter(|mode| mode.real.hypot(mode.imag) > 1e-3)
    {
        let mut figure = |key: &str, what: &str, value, unit| {
            let (key, name) = (format!("{}-{key}", mode.name), format!("{}: {what}", mode.name));
            part.figure(&key.replace('_', "-"), &name.replace('_', " "), value, unit);
        };
        if mode.imag > 0.0 {
            figure("period-s", "period", TAU / mode.imag, SECONDS);
            figure("damping", "damping ratio", -mode.real / mode.real.hypot(mode.imag), DAMPING);
        } else if mode.real < 0.0 {
            figure("half-s", "halves in", -2f64.ln() / mode.real, SECONDS);
        } else {
            figure("double-s", "doubles in", 2f64.ln() / mode.real, SECONDS);
        }
    }
    kicks(test, part)
}

fn kicks(test: &Test, part: &mut Part) -> Result<()> {
    test.need_wings()?;
    let kick = |pitch: f64, yaw: f64, seconds: f64| {
        let mut pilot = test.trimmed(test.cruise_mps(), &[])?;
        let trim = pilot.controls;
        pilot.fly(seconds, |pilot| {
            let held = f64::from(pilot.now.time_s < 1.0);
            pilot.controls.pitch = (trim.pitch + held * pitch).min(1.0);
            pilot.controls.yaw = (trim.yaw + held * yaw).min(1.0);
            false
        })
    };
    let points = kick(0.2, 0.0, 90.0)?.0.iter().map(|now| [now.time_s, now.speed_mps]).collect();
    part.plots.push(Plot {
        title: "After a pull of 1 s",
        axes: [("time", SECONDS), ("airspeed", KNOTS)],
        points,
    });
    let points = kick(0.0, 0.3, 10.0)?.0.iter().map(|now| [now.time_s, now.beta_deg]).collect();
    part.plots.push(Plot {
        title: "After rudder for 1 s",
        axes: [("time", SECONDS), ("sideslip", DEGREES)],
        points,
    });
    Ok(())
}
