//! `trainer` against the Cessna 172S's handbook. `--nocapture` shows each kind's worst error.

use std::sync::Arc;

use hardpoint::flight_test::{landing_run, take_off_run};
use hardpoint_engine::{Start, World};
use hardpoint_flight::atmosphere::Air;
use hardpoint_scenery::{DEFAULT_SEED, Scenario, Scenery};

use crate::common::{catalog, hardpoint, reference};
use crate::support::{FOOT_M, Row, rows};
use crate::{KNOT_MPS, pilot, wait};

impl Row {
    fn altitude_m(&self) -> f64 {
        self.text("pressure_altitude_ft").parse().unwrap_or(0.0) * FOOT_M
    }

    fn offset_k(&self) -> f64 {
        let standard_k = Air::at(self.altitude_m(), 0.0).temperature_k;
        let celsius = self.text("temperature").strip_suffix(" C");
        celsius.map_or(0.0, |celsius| celsius.parse::<f64>().unwrap() + 273.15 - standard_k)
    }

    /// The offset at which the sea-level runway has the density of this row's.
    fn runway_offset_k(&self) -> f64 {
        let (here, sea) = (Air::at(self.altitude_m(), self.offset_k()), Air::at(0.0, 0.0));
        sea.temperature_k * (sea.density_kgm3 / here.density_kgm3 - 1.0)
    }
}

/// Holds every row of a quantity to a mark. `error` is signed, in the mark's unit.
fn check(quantity: &str, mark: f64, unit: &str, error: impl Fn(&Row) -> f64) {
    let Some(path) = reference("light_aircraft/c172s_performance.csv") else { return };
    let rows = rows(&path, "quantity").into_iter();
    let errors = rows.filter(|row| row.text("quantity") == quantity).map(|row| (error(&row), row));
    let (worst, row) = errors.max_by(|a, b| a.0.abs().total_cmp(&b.0.abs())).unwrap();
    println!("{quantity}: worst error {worst:+.1} {unit}");
    assert!(worst.abs() <= mark, "{worst:+.1} {unit} in {row:?}");
}

fn percent_over(found: f64, row: &Row) -> f64 {
    100.0 * (found / row.number("value") - 1.0)
}

/// Steady flight in a row's air, if there is any.
fn trimmer() -> impl Fn(&Row, &[(&str, f64)]) -> Option<World> {
    let (catalog, scenery) = (catalog(&[]), Arc::new(Scenery::generated(DEFAULT_SEED)));
    move |row, sets| {
        let air = [
            ("position/altitude-m", row.altitude_m()),
            ("weather/temperature-offset-k", row.offset_k()),
        ];
        let start = Start::of(Scenario::FreeFlight, &[&air, sets].concat());
        World::trimmed(catalog.model("trainer").unwrap(), scenery.clone(), &start).ok()
    }
}

fn climb_ft_per_min(world: &World) -> f64 {
    -60.0 * world.value("velocity/down-mps") / FOOT_M
}

#[test]
fn it_starts_at_the_maximum_weight_and_turns_the_static_rpm() {
    let report = hardpoint("run runway --aircraft trainer --set controls/throttle=1 --seconds 5");
    assert!(
        (2300.0..=2400.0).contains(&report.value("engine/rpm")),
        "{}",
        report.value("engine/rpm")
    );
    assert!(report.value("velocity/north-mps").abs() < 0.01, "the brakes do not hold it");
    check("max_takeoff_weight", 0.1, "%", |row| {
        percent_over(report.value("mass/total-kg") / 0.453_592_37, row)
    });
}

#[test]
fn it_stalls_within_two_knots() {
    let figures = &hardpoint("flight-test --aircraft trainer").0["figures"];
    check("stall_speed", 2.0, "kt", |row| {
        let key = if row.text("condition").starts_with("flaps up") {
            "stall-mps"
        } else {
            "stall-flaps-mps"
        };
        figures[key].as_f64().unwrap() / KNOT_MPS - row.number("value")
    });
}

#[test]
fn it_cruises_within_three_knots_at_each_rpm_and_at_each_power() {
    let trim = trimmer();
    for (value, column, scale) in [("engine/rpm", "rpm", 1.0), ("engine/power", "power_pct", 0.01)]
    {
        check("cruise_speed", 3.0, &format!("kt by {column}"), |row| {
            let too_slow = |error_kt: f64| {
                let speed = ("air/true-speed-mps", (row.number("value") + error_kt) * KNOT_MPS);
                trim(row, &[speed])
                    .is_some_and(|world| world.value(value) < row.number(column) * scale)
            };
            let steps_kt = [2.0, 1.0, 0.5, 0.25, 0.125, 0.0625];
            steps_kt
                .into_iter()
                .fold(0.0, |kt, step| if too_slow(kt) { kt + step } else { kt - step })
        });
    }
}

#[test]
fn it_climbs_within_a_tenth_and_reaches_its_service_ceiling() {
    let trim = trimmer();
    let climb = |row: &Row, speed_kt: f64, more: &[(&str, f64)]| {
        let sets = [("controls/throttle", 1.0), ("air/calibrated-speed-mps", speed_kt * KNOT_MPS)];
        climb_ft_per_min(&trim(row, &[&sets, more].concat()).unwrap())
    };
    check("climb_rate", 10.0, "%", |row| {
        percent_over(climb(row, row.number("speed_kias"), &[]), row)
    });
    check("service_ceiling", 10.0, "%", |row| {
        let climbs = |ft: &u32| {
            climb(row, 72.0, &[("position/altitude-m", f64::from(*ft) * FOOT_M)]) >= 100.0
        };
        percent_over((12_000..17_000).step_by(100).take_while(climbs).last().unwrap().into(), row)
    });
}

#[test]
fn it_glides_within_a_tenth_at_idle_and_with_the_engine_dead() {
    let trim = trimmer();
    for dead in [&[][..], &[("fuel/mass-kg", 0.0), ("mass/payload-kg", 870.0 * 0.453_592_37)]] {
        check("glide_distance", 10.0, "%", |row| {
            let sets = [
                ("controls/throttle", 0.0),
                ("air/calibrated-speed-mps", row.number("speed_kias") * KNOT_MPS),
            ];
            let world = trim(row, &[&sets, dead].concat()).unwrap();
            let velocity_mps = world.reading().pose.velocity_ned_mps;
            percent_over(
                velocity_mps.truncate().length() / velocity_mps.z * 1000.0 * FOOT_M / 1852.0,
                row,
            )
        });
    }
}

#[test]
fn its_take_off_roll_is_within_fifteen_percent() {
    check("takeoff_ground_roll", 15.0, "%", |row| {
        let sets = [
            ("controls/flaps", 1.0 / 3.0),
            ("weather/temperature-offset-k", row.runway_offset_k()),
        ];
        // The handbook lifts off at 51 kt indicated, which its pitot reads low.
        let trace =
            take_off_run(&mut pilot("trainer", Scenario::Runway, &sets), 51.0 * KNOT_MPS).unwrap();
        let lift_off = trace.iter().rfind(|now| now.on_ground).unwrap();
        percent_over(lift_off.position_ecef_m.distance(trace[0].position_ecef_m) / FOOT_M, row)
    });
}

#[test]
fn its_landing_roll_is_within_fifteen_percent() {
    check("landing_ground_roll", 15.0, "%", |row| {
        let (approach_mps, parked) = (61.0 * KNOT_MPS, pilot("trainer", Scenario::Runway, &[]).now);
        let sets = [
            ("controls/flaps", 1.0),
            ("air/calibrated-speed-mps", approach_mps),
            ("weather/temperature-offset-k", row.runway_offset_k()),
        ];
        let mut pilot = pilot("trainer", Scenario::Approach, &sets);
        let trace = landing_run(&mut pilot, approach_mps, &parked).unwrap();
        let touchdown = trace.iter().find(|now| now.on_ground).unwrap();
        wait(&mut pilot, 1.0);
        percent_over(touchdown.position_ecef_m.distance(pilot.now.position_ecef_m) / FOOT_M, row)
    });
}
