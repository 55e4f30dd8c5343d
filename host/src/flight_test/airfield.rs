//! Taking off from a runway, and landing on it.

use anyhow::{Context, Result, ensure};
use glam::DVec2;
use hardpoint_flight::earth::Local;
use hardpoint_plugin_api::description::EngineKind;
use hardpoint_scenery::{GLIDE_PATH_RAD, Scenario};

use super::report::*;
use super::{Pilot, Readings, Test};

/// Handbooks measure to and from a screen of 50 ft.
const SCREEN_M: f64 = 15.24;
const DISTANCE: (&str, Unit) = ("distance", METRES);

/// Places measured from a runway's touchdown point.
struct Strip {
    touchdown: Local,
    heading_rad: f64,
}

impl Strip {
    /// The first runway of an airfield: the one that the pilot is lined up with.
    fn nearest(pilot: &Pilot) -> Self {
        /// More airfields than lie within an approach's length of any place.
        const CHOICES: usize = 32;
        let airfields = pilot.world.scenery().nearest_airfields(pilot.now.position_ecef_m);
        let runways = airfields.take(CHOICES).map(|(_, airfield)| &airfield.runways[0]);
        let off_line_m = |strip: &Strip| {
            let place_m = strip.place_m(&pilot.now);
            place_m.y.abs()
                + 0.01 * strip.touchdown.position_ecef_m().distance(pilot.now.position_ecef_m)
        };
        let strips = runways.map(|runway| Strip {
            touchdown: Local::at(runway.glide_path_ecef_m),
            heading_rad: runway.heading_rad,
        });
        strips.min_by(|a, b| off_line_m(a).total_cmp(&off_line_m(b))).expect("a scenery has a home")
    }

    /// How far along it, and how far to its right.
    fn place_m(&self, now: &Readings) -> DVec2 {
        let ned_m = self.touchdown.to_ned(now.position_ecef_m - self.touchdown.position_ecef_m());
        DVec2::from_angle(-self.heading_rad).rotate(ned_m.truncate())
    }

    /// The way back to the centre line.
    fn course_deg(&self, now: &Readings) -> f64 {
        let ahead_m = 8.0 * now.speed_mps.max(8.0);
        (self.heading_rad - (self.place_m(now).y / ahead_m).atan()).to_degrees()
    }
}

/// From a standstill, at full throttle, to the height of the screen. Gives the whole run.
pub fn take_off_run(pilot: &mut Pilot, rotate_mps: f64) -> Result<Vec<Readings>> {
    let (strip, parked) = (Strip::nearest(pilot), pilot.now);
    pilot.controls.throttle = 1.0;
    let mut rotated_at_s = None;
    let (trace, climbed) = pilot.fly(120.0, |pilot| {
        let now = pilot.now;
        // The brakes hold it while the engine winds up, unless it skids or tips first.
        let tipping = now.attitude_deg.y < parked.attitude_deg.y - 3.0;
        if now.time_s > parked.time_s + 3.0 || now.speed_mps > 1.0 || tipping {
            pilot.controls.brakes = 0.0;
        }
        if now.speed_mps >= rotate_mps || rotated_at_s.is_some() {
            let turned_deg = 6.0 * (now.time_s - *rotated_at_s.get_or_insert(now.time_s));
            pilot.hold_pitch((4.0 + turned_deg).min(10.0));
        }
        if now.on_ground {
            pilot.steer(strip.course_deg(&now))
        } else {
            pilot.hold_track(strip.course_deg(&now))
        }
        now.altitude_m > parked.altitude_m + SCREEN_M
    })?;
    ensure!(climbed, "it had not climbed to 15 m after 2 minutes");
    Ok(trace)
}

/// Down the glide path, through a flare, and on the brakes to a stop. `parked` is how it stands.
pub fn landing_run(
    pilot: &mut Pilot,
    approach_mps: f64,
    parked: &Readings,
) -> Result<Vec<Readings>> {
    let (strip, mut touched) = (Strip::nearest(pilot), false);
    // The throttle closes when the flare's sink is this many times the path's. A light aircraft
    // glides the last few metres; a jet would lose too much speed.
    let idle_from =
        if pilot.world.model().description.equipment.engine == EngineKind::Jet { 0.8 } else { 1.7 };
    let (trace, stopped) = pilot.fly(600.0, |pilot| {
        let now = pilot.now;
        let height_m = now.altitude_m - parked.altitude_m;
        let path_sink_mps = now.velocity_ned_mps.truncate().length() * GLIDE_PATH_RAD.tan();
        let flare_sink_mps = 0.15 + height_m / 3.0;
        touched |= now.on_ground;
        if touched {
            let taildragger = parked.attitude_deg.y > 5.0;
            // The stick holds a tail wheel down, once that can no longer fly the aircraft off again.
            pilot.controls.pitch = f64::from(taildragger && now.speed_mps < 0.7 * approach_mps);
            pilot.controls.brakes = f64::from(!taildragger || now.attitude_deg.y > 3.0);
            (pilot.controls.throttle, pilot.controls.speed_brake) = (0.0, 1.0);
            pilot.steer(strip.course_deg(&now));
            return now.velocity_ned_mps.length() < 0.1;
        }
        if flare_sink_mps < idle_from * path_sink_mps {
            pilot.controls.throttle = 0.0;
        } else {
            pilot.hold_speed(approach_mps);
        }
        if flare_sink_mps < path_sink_mps {
            pilot.hold_climb(-flare_sink_mps);
        } else {
            let high_m = height_m + strip.place_m(&now).x * GLIDE_PATH_RAD.tan();
            pilot.hold_climb(-path_sink_mps - (0.15 * high_m).clamp(-2.0, 2.0));
        }
        pilot.hold_track(strip.course_deg(&now));
        false
    })?;
    ensure!(stopped, "it had not stopped after 10 minutes");
    Ok(trace)
}

/// Height and speed against the distance from the start of a run.
fn plot(part: &mut Part, trace: &[Readings], parked: &Readings) {
    let distance_m = |now: &Readings| now.position_ecef_m.distance(trace[0].position_ecef_m);
    let points = trace
        .iter()
        .map(|now| [distance_m(now), (now.altitude_m - parked.altitude_m).max(0.0)])
        .collect();
    part.plots.push(Plot { title: "Path", axes: [DISTANCE, ("height", METRES)], points });
    let points = trace.iter().map(|now| [distance_m(now), now.speed_mps]).collect();
    part.plots.push(Plot { title: "Speed", axes: [DISTANCE, ("airspeed", KNOTS)], points });
}

pub(super) fn take_off(test: &mut Test, part: &mut Part) -> Result<()> {
    test.need_power()?;
    let mut pilot = test.start(Scenario::Runway, &[("controls/flaps", 1.0 / 3.0)])?;
    let trace = take_off_run(&mut pilot, test.slowest_mps())?;
    let distance_m = |now: &Readings| now.position_ecef_m.distance(trace[0].position_ecef_m);
    let lift_off =
        trace.iter().rfind(|now| now.on_ground).context("it never stood on the runway")?;
    part.figure("take-off-roll-m", "take-off roll", distance_m(lift_off), METRES);
    part.figure("lift-off-mps", "lift-off", lift_off.speed_mps, KNOTS);
    part.figure("take-off-distance-m", "take-off to 15 m", distance_m(&pilot.now), METRES);
    plot(part, &trace, &trace[0]);
    Ok(())
}

pub(super) fn land(test: &mut Test, part: &mut Part) -> Result<()> {
    test.need_wings()?;
    let parked = test.start(Scenario::Runway, &[])?.now;
    let approach_mps = 1.3 * test.stall_flaps_mps.unwrap_or(test.slowest_mps());
    let sets = [("controls/flaps", 1.0), ("air/calibrated-speed-mps", approach_mps)];
    let mut pilot = test.start(Scenario::Approach, &sets)?;
    let trace = landing_run(&mut pilot, approach_mps, &parked)?;
    let is_over_screen = |now: &Readings| now.altitude_m > parked.altitude_m + SCREEN_M;
    let trace = &trace[trace.iter().rposition(is_over_screen).unwrap_or(0)..];
    let touchdown =
        trace.iter().take_while(|now| !now.on_ground).last().context("it never flew")?;
    let distance_m = |now: &Readings| now.position_ecef_m.distance(pilot.now.position_ecef_m);
    part.figure("landing-roll-m", "landing roll", distance_m(touchdown), METRES);
    part.figure("touchdown-mps", "touchdown", touchdown.speed_mps, KNOTS);
    part.figure("touchdown-sink-mps", "sink at touchdown", -touchdown.climb_mps(), FEET_A_MINUTE);
    part.figure(
        "landing-distance-m",
        "landing from 15 m on a 3° path",
        distance_m(&trace[0]),
        METRES,
    );
    plot(part, trace, &parked);
    Ok(())
}
