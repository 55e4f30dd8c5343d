//! Stall, climb, cruise and glide. A level run at a fixed throttle passes through every speed, and
//! the force left over at each gives the climb or the sink that it would hold there.

use anyhow::{Context, Result, ensure};

use super::report::*;
use super::{Pilot, Readings, Test};

/// The engine has answered the throttle by this time.
const SETTLED_S: f64 = 4.0;
const SPEED: (&str, Unit) = ("airspeed", KNOTS);

fn level(pilot: &mut Pilot) {
    pilot.hold_climb(-0.1 * pilot.now.altitude_m);
    pilot.hold_bank(0.0);
}

fn greatest(trace: &[Readings], by: impl Fn(&Readings) -> f64) -> Result<&Readings> {
    trace.iter().max_by(|a, b| by(a).total_cmp(&by(b))).context("the run was too short to measure")
}

fn settled(trace: &[Readings]) -> &[Readings] {
    &trace[trace.partition_point(|now| now.time_s < SETTLED_S)..]
}

/// The speed at which the present lift coefficient would carry the weight.
fn one_g_speed_mps(now: &Readings) -> f64 {
    now.speed_mps / now.lift_g.max(1e-6).sqrt()
}

/// Holds height at idle until the wing, or the stick, has no more to give.
fn slow_down(test: &Test, from_mps: f64, flaps: f64) -> Result<(Pilot, Vec<Readings>)> {
    test.need_wings()?;
    let mut pilot = test.trimmed(from_mps, &[("controls/flaps", flaps)])?;
    pilot.controls.throttle = 0.0;
    let (mut best, mut pulled_at_s) = (pilot.now, 0.0);
    let (trace, stalled) = pilot.fly(240.0, |pilot| {
        level(pilot);
        let now = pilot.now;
        if one_g_speed_mps(&now) < one_g_speed_mps(&best) {
            best = now;
        }
        if pilot.controls.pitch < 1.0 {
            pulled_at_s = now.time_s;
        }
        now.alpha_deg > best.alpha_deg + 1.0
            || now.time_s > pulled_at_s + 3.0
            || now.alpha_deg > 38.0
    })?;
    ensure!(stalled, "skipped: it flies on at idle, and does not stall");
    Ok((pilot, trace))
}

pub fn stall(test: &mut Test, part: &mut Part) -> Result<()> {
    let from_mps = (1.6 * test.slowest_mps()).min(test.cruise_mps());
    let (pilot, trace) = slow_down(test, from_mps, 0.0)?;
    let peak = *greatest(&trace, |now| -one_g_speed_mps(now))?;
    let stall_mps = one_g_speed_mps(&peak);
    test.stall_mps = Some(stall_mps);
    part.figure("stall-mps", "stall", stall_mps, KNOTS);
    if test.description.equipment.flaps {
        let (_, trace) = slow_down(test, 1.35 * stall_mps, 1.0)?;
        let flaps_mps = one_g_speed_mps(greatest(&trace, |now| -one_g_speed_mps(now))?);
        test.stall_flaps_mps = Some(flaps_mps);
        part.figure("stall-flaps-mps", "stall with flaps", flaps_mps, KNOTS);
    }
    part.figure("stall-alpha-deg", "angle of attack at the stall", peak.alpha_deg, DEGREES);
    recover(test, part, pilot, &trace, &peak)
}

/// Three seconds with the stick held back, then nose down, power on, and out of the dive. `trace`
/// led up to the stall, and the wing lifted most at `peak`.
fn recover(
    test: &Test,
    part: &mut Part,
    mut pilot: Pilot,
    trace: &[Readings],
    peak: &Readings,
) -> Result<()> {
    let stall_mps = one_g_speed_mps(peak);
    (pilot.controls.pitch, pilot.controls.roll, pilot.controls.yaw) = (1.0, 0.0, 0.0);
    let (held, _) = pilot.fly(3.0, |_| false)?;
    let bank_deg = greatest(&held, |now| now.attitude_deg.x.abs())?.attitude_deg.x.abs();
    part.figure("stall-bank-deg", "wing drop", bank_deg, DEGREES);
    let mut flying = false;
    pilot.controls.throttle = test.description.equipment.afterburner_from.unwrap_or(1.0);
    pilot.rest_stick();
    let (recovery, recovered) = pilot.fly(40.0, |pilot| {
        let now = pilot.now;
        flying |= now.speed_mps > 1.2 * stall_mps && now.alpha_deg < 0.7 * peak.alpha_deg;
        pilot.hold_pitch(if flying { 0.8 * peak.alpha_deg } else { -10.0 });
        pilot.hold_bank(0.0);
        flying && now.climb_mps() >= 0.0
    })?;
    let lift = |now: &Readings| [now.alpha_deg, (stall_mps / one_g_speed_mps(now)).powi(2)];
    let axes = [("angle of attack", DEGREES), ("share of the peak", PERCENT)];
    part.plots.push(Plot {
        title: "Lift",
        axes,
        points: trace.iter().chain(&held).map(lift).collect(),
    });
    let height =
        |now: &Readings| [now.time_s - held[0].time_s, now.altitude_m - held[0].altitude_m];
    let points = held.iter().chain(&recovery).map(height).collect();
    part.plots.push(Plot {
        title: "Recovery",
        axes: [("time", SECONDS), ("height", METRES)],
        points,
    });
    ensure!(recovered, "it had not recovered after 40 s");
    part.figure(
        "stall-height-lost-m",
        "height lost in the stall",
        held[0].altitude_m - pilot.now.altitude_m,
        METRES,
    );
    Ok(())
}

pub fn climb(test: &mut Test, part: &mut Part) -> Result<()> {
    test.need_power()?;
    let slow = test.trimmed(1.15 * test.slowest_mps(), &[]);
    let mut pilot = slow.or_else(|_| test.trimmed(test.cruise_mps(), &[]))?;
    pilot.controls.throttle = 1.0;
    let (trace, topped) = pilot.fly(240.0, |pilot| {
        level(pilot);
        pilot.now.time_s > SETTLED_S && pilot.now.excess_g < 0.0005
    })?;
    let (trace, climb_mps) = (settled(&trace), |now: &Readings| now.excess_g * now.speed_mps);
    let best = greatest(trace, climb_mps)?;
    part.figure("climb-mps", "best climb", climb_mps(best), FEET_A_MINUTE);
    part.figure("climb-speed-mps", "best climb speed", best.speed_mps, KNOTS);
    let points = trace.iter().map(|now| [now.speed_mps, climb_mps(now)]).collect();
    part.plots.push(Plot {
        title: "Full throttle",
        axes: [SPEED, ("climb", FEET_A_MINUTE)],
        points,
    });
    ensure!(topped, "it was still gaining speed after 4 minutes");
    part.figure("top-speed-mps", "top speed", pilot.now.speed_mps, KNOTS);
    Ok(())
}

pub fn cruise(test: &mut Test, part: &mut Part) -> Result<()> {
    let (cruise_mps, pilot) = (test.cruise_mps(), test.trimmed(test.cruise_mps(), &[])?);
    part.figure("cruise-mps", "cruise", cruise_mps, KNOTS);
    if !test.is_powered() {
        part.figure("cruise-sink-mps", "sink at the cruise", -pilot.now.climb_mps(), FEET_A_MINUTE);
        return Ok(());
    }
    part.figure("cruise-throttle", "cruise throttle", pilot.controls.throttle, PERCENT);
    let flow_kgps = pilot.world.value("fuel/flow-kgps");
    if flow_kgps > 0.0 {
        part.figure("cruise-fuel-kgps", "fuel flow", flow_kgps, KG_AN_HOUR);
        let range_m = cruise_mps * pilot.world.value("fuel/mass-kg") / flow_kgps;
        part.figure("range-m", "range at that flow", range_m, KILOMETRES);
    }
    let slow_mps = 1.1 * test.slowest_mps();
    let speeds_mps =
        (0..=12).map(|step| slow_mps + (1.3 * cruise_mps - slow_mps) * f64::from(step) / 12.0);
    let trim = |speed_mps| Some([speed_mps, test.trimmed(speed_mps, &[]).ok()?.controls.throttle]);
    let points = speeds_mps.filter(|_| cruise_mps > 0.0).filter_map(trim).collect();
    part.plots.push(Plot { title: "Level flight", axes: [SPEED, ("throttle", PERCENT)], points });
    Ok(())
}

pub fn glide(test: &mut Test, part: &mut Part) -> Result<()> {
    let fast_mps = test.cruise_mps() * if test.is_powered() { 1.0 } else { 1.5 };
    let (_, trace) = slow_down(test, fast_mps, 0.0)?;
    let (trace, sink_mps) = (settled(&trace), |now: &Readings| -now.excess_g * now.speed_mps);
    let trace = &trace[..trace.partition_point(|now| now.speed_mps > 1.05 * test.slowest_mps())];
    let best = greatest(trace, |now| now.lift_g / -now.excess_g)?;
    part.figure("glide-ratio", "glide ratio at idle", best.lift_g / -best.excess_g, RATIO);
    part.figure("glide-speed-mps", "best glide speed", one_g_speed_mps(best), KNOTS);
    let least_mps = sink_mps(greatest(trace, |now| -sink_mps(now))?);
    part.figure("least-sink-mps", "least sink", least_mps, FEET_A_MINUTE);
    let points = trace.iter().map(|now| [now.speed_mps, -sink_mps(now)]).collect();
    part.plots.push(Plot { title: "Idle", axes: [SPEED, ("climb", FEET_A_MINUTE)], points });
    Ok(())
}
