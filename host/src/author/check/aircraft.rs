//! The checks that fly an aircraft.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;
use glam::{DVec3, dvec3};
use hardpoint_engine::plugins::Code;
use hardpoint_engine::world::Probe;
use hardpoint_engine::{Fault, Model, Role, Start, TICKS_PER_S, World};
use hardpoint_flight::body::body_to_ned;
use hardpoint_scenery::{DEFAULT_SEED, Scenario, Scenery};

use super::checks::Verdict::{self, Pass, Skip};

/// How many points of the envelope are tried.
const POINTS: u64 = 2_000;
const FLIGHT_S: u64 = 3;

fn start(code: &Code, start: &Start) -> Result<World> {
    World::start(Model::create(code.clone())?, Arc::new(Scenery::generated(DEFAULT_SEED)), start)
}

/// At cruise speed and untrimmed, so that an aircraft with no trim can be checked too.
pub(super) fn airborne(code: &Code, count: usize) -> Result<World> {
    let cruise_mps = Model::create(code.clone())?.description.speeds.cruise_mps;
    let sets = [("position/altitude-m", 2000.0), ("velocity/north-mps", cruise_mps)];
    start(code, &Start { count, ..Start::of(Scenario::OpenAir, &sets) })
}

/// Runs a check, unless it could only repeat what `finite` says.
pub(super) fn if_it_starts(
    code: &Code,
    check: impl FnOnce(&Code) -> Result<Verdict>,
) -> Result<Verdict> {
    match airborne(code, 1) {
        Err(error) if error.is::<Fault>() => Ok(Skip("no flight can start; `finite` says why")),
        _ => check(code),
    }
}

/// Flies for a while with all the standard controls moving.
fn stir(world: &mut World) -> Result<()> {
    for _ in 0..FLIGHT_S * TICKS_PER_S {
        let time_s = world.day().time_s();
        for (name, centre, swing, radps) in [
            ("controls/pitch", 0.0, 0.1, 2.0),
            ("controls/roll", 0.0, 0.2, 3.0),
            ("controls/yaw", 0.0, 0.1, 1.0),
            ("controls/throttle", 0.5, 0.5, 1.3),
            ("controls/flaps", 0.5, 0.5, 0.7),
        ] {
            world.set_value(name, centre + swing * (radps * time_s).sin())?;
        }
        world.tick()?;
    }
    Ok(())
}

/// Fails with the first value on which the two players disagree, the aircraft's own first.
fn agree(first: &World, second: &World) -> Result<()> {
    for value in first.values().iter().rev() {
        let [a, b] = [first, second].map(|world| world.get(value.id).unwrap_or(f64::NAN));
        ensure!(a.to_bits() == b.to_bits(), "`{}` is {b} instead of {a}", value.name);
    }
    Ok(())
}

pub(super) fn state(code: &Code) -> Result<Verdict> {
    let mut original = airborne(code, 1)?;
    stir(&mut original)?;
    let mut restored = original.reloaded(Model::create(code.clone())?)?;
    let [mut saved, mut again] = [original.private_state()?, restored.private_state()?];
    // A hash map writes the same entries in any order.
    saved.sort_unstable();
    again.sort_unstable();
    ensure!(saved == again, "its private state, once restored, saves as other bytes");
    stir(&mut original)?;
    stir(&mut restored)?;
    agree(&original, &restored).with_context(|| format!("{FLIGHT_S} s after a restore"))?;
    Ok(Pass(format!("with {} bytes of private state, it flies on bit for bit", saved.len())))
}

pub(super) fn deterministic(code: &Code) -> Result<Verdict> {
    let flown =
        |count| airborne(code, count).and_then(|mut world| stir(&mut world).map(|()| world));
    let first = flown(1)?;
    agree(&first, &flown(1)?).context("when the same flight is flown again")?;
    agree(&first, &flown(11)?).context("when it is flown in a batch of 11")?;
    Ok(Pass(format!("{FLIGHT_S} s of flight repeat bit for bit, alone and in a batch")))
}

/// Puts the aircraft at one point of its envelope, and gives that in words and its loads there.
/// Faults hide at the edges and at zero, so those come up far more often than by chance.
fn visit(world: &mut World, point: u64) -> Result<(String, Probe)> {
    let mut random = Rng::with_seed(point);
    let mut pick = |min: f64, max: f64| match random.u8(..8) {
        0 => min,
        1 => max,
        2 | 3 => 0f64.clamp(min, max),
        _ => min + (max - min) * random.f64(),
    };
    let top_mps = world.model().description.speeds.never_exceed_mps.max(1.0);
    let speed_mps = pick(0.0, 1.3 * top_mps);
    let altitude_m = pick(0.0, 20_000.0);
    let euler_deg = dvec3(pick(-180.0, 180.0), pick(-90.0, 90.0), pick(-180.0, 180.0));
    // Each change of motion calls `loads`, so the speed comes last: a fault is then at this point.
    let motion = [
        ("velocity/north-mps", 0.0),
        ("position/altitude-m", altitude_m),
        ("attitude/roll-deg", euler_deg.x),
        ("attitude/pitch-deg", euler_deg.y),
        ("attitude/heading-deg", euler_deg.z),
        ("rates/roll-dps", pick(-360.0, 360.0)),
        ("rates/pitch-dps", pick(-180.0, 180.0)),
        ("rates/yaw-dps", pick(-180.0, 180.0)),
        ("velocity/north-mps", speed_mps),
    ];
    for value in world.values() {
        let is_stick = value.role == Role::Control && !value.name.ends_with("-trim");
        let is_own_state = value.role == Role::State && !value.id.is_standard();
        let is_bounded = value.min > f64::MIN && value.max < f64::MAX;
        if (is_stick || is_own_state || value.name == "fuel/mass-kg") && is_bounded {
            world.set(value.id, pick(value.min, value.max))?;
        }
    }
    let flow_body = body_to_ned(euler_deg.map(f64::to_radians)).inverse() * DVec3::X;
    let alpha_deg = flow_body.z.atan2(flow_body.x).to_degrees();
    let beta_deg = flow_body.y.clamp(-1.0, 1.0).asin().to_degrees();
    let place = format!(
        "at {speed_mps:.1} m/s, alpha {alpha_deg:.0}°, beta {beta_deg:.0}°, {altitude_m:.0} m up"
    );
    let moved = motion.iter().try_for_each(|&(name, value)| world.set_value(name, value));
    let answer = moved.and_then(|()| Ok(world.probe()?)).context(place.clone())?;
    Ok((place, answer))
}

pub(super) fn finite(code: &Code) -> Result<Verdict> {
    let mut world = airborne(code, 1).context("as a flight starts, from rest")?;
    for point in 0..POINTS {
        visit(&mut world, point)?;
    }
    Ok(Pass(format!("at {POINTS} points, from rest to beyond its top speed, at every angle")))
}

pub(super) fn pure(code: &Code) -> Result<Verdict> {
    let mut world = airborne(code, 1)?;
    let mut answers = Vec::new();
    for point in 0..POINTS / 10 {
        // A number that is not finite is the `finite` check's to report.
        let Ok((place, answer)) = visit(&mut world, point) else { continue };
        ensure!(!answer.meddled, "`loads` changed the aircraft's state {place}");
        answers.push((world.keyframe()?, place, answer));
    }
    // Backwards and in new instances, so that nothing left by an earlier call can agree by luck.
    for (keyframe, place, answer) in answers.iter().rev().step_by(10) {
        let again = World::restore(
            keyframe,
            Model::create(code.clone())?,
            world.scenery().clone(),
            &|_| None,
        )?;
        for _ in 0..2 {
            ensure!(again.probe()? == *answer, "`loads` gave two different answers {place}");
        }
    }
    Ok(Pass("asked again, in another order, it gives the same answers".into()))
}

pub(super) fn trims(code: &Code) -> Result<Verdict> {
    let mut world = airborne(code, 1)?;
    let untouched = world.probe()?;
    for name in &world.model().description.clone().trim.controls {
        let control = world.find(&format!("controls/{name}"))?;
        world.set(control, world.describe(control).map_or(1.0, |control| control.max))?;
    }
    let (pushed, was) = (world.probe()?, &untouched.loads);
    let push = (pushed.loads.force_body_n, pushed.loads.moment_body_nm);
    if push == (was.force_body_n, was.moment_body_nm) && pushed.rates == untouched.rates {
        return Ok(Skip("it answers no control that could trim it"));
    }
    let world =
        World::trimmed(Model::create(code.clone())?, world.scenery().clone(), &Start::default())?;
    let [speed_mps, alpha_deg, throttle] =
        ["air/true-speed-mps", "air/alpha-deg", "controls/throttle"].map(|name| world.value(name));
    Ok(Pass(format!(
        "at {speed_mps:.1} m/s, with alpha {alpha_deg:.1}° and throttle {throttle:.2}"
    )))
}

pub(super) fn parks(code: &Code) -> Result<Verdict> {
    let mut world = start(code, &Start::of(Scenario::Runway, &[]))?;
    if world.model().description.contacts.is_empty() {
        return Ok(Skip("it has no contacts"));
    }
    for _ in 0..FLIGHT_S * TICKS_PER_S {
        world.tick()?;
    }
    if let Some((_, how)) = world.take_happenings().iter().find(|(kind, _)| *kind == "crashed") {
        bail!("it crashed: {how}");
    }
    let [pitch_deg, roll_deg] = ["attitude/pitch-deg", "attitude/roll-deg"].map(|n| world.value(n));
    let attitude = format!("pitch {pitch_deg:.1}° and roll {roll_deg:.1}°");
    let is_upright = pitch_deg.abs() < 30.0 && roll_deg.abs() < 30.0;
    ensure!(is_upright && world.value("state/health") == 1.0, "it fell over, to {attitude}");
    Ok(Pass(format!("with {attitude}")))
}
