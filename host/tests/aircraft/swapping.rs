//! Any stock aircraft becomes any other.

use hardpoint::flight_test::Pilot;
use hardpoint_scenery::Scenario;

use crate::common::{catalog, hardpoint};
use crate::{STOCK, pilot, wait};

fn pairs() -> impl Iterator<Item = (&'static str, &'static str)> {
    STOCK.into_iter().flat_map(|from| STOCK.map(|to| (from, to))).filter(|(from, to)| from != to)
}

fn swapped(pilot: &Pilot, aircraft: &str) -> Pilot {
    Pilot::new(pilot.world.swapped(catalog(&[]).model(aircraft).unwrap()).unwrap())
}

#[test]
fn every_pair_is_still_flying_hands_off_half_a_minute_after_a_swap() {
    for (from, to) in pairs() {
        let report =
            hardpoint(&format!("run --aircraft {from} --at '5 aircraft {to}' --seconds 35"));
        assert_eq!(report.events("aircraft-swapped"), [format!("{from} -> {to}")]);
        let flying = report.value("state/health") == 1.0
            && report.value("position/height-m") > 100.0
            && report.value("air/stall-warning") == 0.0
            && report.value("attitude/roll-deg").abs() < 10.0
            && report.value("velocity/down-mps").abs() < 3.0;
        assert!(flying, "{from} -> {to}: {report:?}");
    }
}

#[test]
fn a_swap_in_a_turn_keeps_position_attitude_and_velocity() {
    for (from, to) in pairs() {
        let mut old = pilot(from, Scenario::FreeFlight, &[("attitude/roll-deg", 20.0)]);
        wait(&mut old, 1.0);
        let mut new = swapped(&old, to);
        assert_eq!(new.now.position_ecef_m, old.now.position_ecef_m, "{from} -> {to}");
        assert_eq!(new.now.attitude_deg, old.now.attitude_deg, "{from} -> {to}");
        assert_eq!(new.now.velocity_ned_mps, old.now.velocity_ned_mps, "{from} -> {to}");
        for steps in wait(&mut new, 8.0).windows(2) {
            let smooth = steps[0].velocity_ned_mps.distance(steps[1].velocity_ned_mps) < 1.5
                && (steps[0].attitude_deg - steps[1].attitude_deg).truncate().length() < 1.5;
            assert!(smooth, "{from} -> {to}: {steps:?}");
        }
    }
}

#[test]
fn a_swap_on_the_ground_seats_the_new_gear_with_no_bounce_parked_or_rolling() {
    for (from, to) in pairs() {
        let standing_m = pilot(to, Scenario::Runway, &[]).now.altitude_m;
        for sets in [&[][..], &[("controls/brakes", 0.0), ("velocity/north-mps", 10.0)]] {
            let mut old = pilot(from, Scenario::Runway, sets);
            wait(&mut old, 1.0);
            for now in wait(&mut swapped(&old, to), 7.0) {
                let seated =
                    (now.altitude_m - standing_m).abs() < 0.03 && now.climb_mps().abs() < 0.1;
                assert!(seated && now.on_ground, "{from} -> {to}: {now:?}");
            }
        }
    }
}
