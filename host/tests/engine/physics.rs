//! What must hold for every aircraft, and faults that other simulators have had.

use glam::DVec3;
use hardpoint_engine::{Role, Start, World};
use hardpoint_flight::earth::{SPIN_RADPS, gravity_ecef_mps2};
use hardpoint_scenery::Scenario;

use crate::common::{Home, hardpoint, words, world};
use crate::probe;

pub const STOCK: [&str; 6] = ["dart", "trainer", "fighter", "glider", "f16", "navion"];

fn within(random: &mut fastrand::Rng, limit: f64) -> f64 {
    (random.f64() * 2.0 - 1.0) * limit
}

pub fn fly(world: &mut World, seconds: u32) {
    (0..seconds * 120).for_each(|_| world.tick().unwrap());
}

/// A C aircraft that nothing pushes, with this description.
fn inert(home: &Home, description: serde_json::Value) -> String {
    let source = format!(
        r#"#include "hardpoint.h"
        static hp_status create(const hp_source *source, const hp_sink *sink, void **instance) {{
          static const char json[] = {:?};
          sink->write(sink->context, (hp_bytes){{(const uint8_t *)json, sizeof json - 1}});
          return HP_OK;
        }}
        static hp_status loads(const void *instance, const hp_batch *batch) {{ return HP_OK; }}
        const hp_plugin *hardpoint_plugin(const hp_host *host) {{
          static const hp_aircraft_table table = {{{{sizeof table, create}}, loads}};
          static const hp_export export = {{HP_AIRCRAFT, "inert", .table = &table}};
          static const hp_plugin plugin = {{sizeof plugin, HP_ABI_VERSION, HP_LAYOUT, "1", &export, 1}};
          return &plugin;
        }}"#,
        description.to_string()
    );
    home.write("inert.so", probe::compile(&home.write("inert.c", source), &[]))
        .to_str()
        .unwrap()
        .into()
}

#[test]
fn with_no_air_energy_and_angular_momentum_are_conserved() {
    let home = Home::new();
    let mass = serde_json::json!({"mass_kg": 100, "moments_kgm2": [30, 50, 70], "products_kgm2": [2, -3, 6]});
    let aircraft = inert(&home, serde_json::json!({"mass": mass}));
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..12 {
        let names = [
            "position/latitude-deg",
            "attitude/pitch-deg",
            "velocity/north-mps",
            "velocity/east-mps",
            "rates/roll-dps",
            "rates/pitch-dps",
            "rates/yaw-dps",
        ];
        let mut sets: Vec<_> = names
            .into_iter()
            .zip(
                [90.0, 90.0, 2000.0, 2000.0, 60.0, 60.0, 60.0]
                    .map(|limit| within(&mut random, limit)),
            )
            .collect();
        sets.push(("position/altitude-m", 200_000.0));
        let mut world = world(&aircraft, &Start::of(Scenario::OpenAir, &sets));
        let tensor = world.reading().mass.tensor_kgm2();
        let spinning = |world: &World| {
            let (body, earth_rad) = (world.player().body, SPIN_RADPS * world.day().time_s());
            let momentum = tensor * body.rates_body_radps;
            (
                0.5 * momentum.dot(body.rates_body_radps),
                (body.body_to_ecef * momentum).rotate_z(earth_rad),
            )
        };
        let ((energy_j, momentum), first) = (spinning(&world), world.player().body);
        fly(&mut world, 30);
        let ((energy_now_j, momentum_now), last) = (spinning(&world), world.player().body);
        assert!(
            (energy_now_j / energy_j - 1.0).abs() < 2e-5,
            "{sets:?}: {energy_j} became {energy_now_j}"
        );
        assert!(
            momentum_now.distance(momentum) < 2e-4 * momentum.length(),
            "{sets:?}: {momentum} became {momentum_now}"
        );

        // Gravity's work is the same along any path, so it is taken along the straight one.
        let path_m = last.position_ecef_m - first.position_ecef_m;
        let gravity = |step: i32| {
            gravity_ecef_mps2(first.position_ecef_m + path_m * (f64::from(step) + 0.5) / 1000.0)
        };
        let work_jpkg = ((0..1000).map(gravity).sum::<DVec3>() / 1000.0).dot(path_m);
        let gained_jpkg = 0.5
            * (last.velocity_ecef_mps.length_squared() - first.velocity_ecef_mps.length_squared());
        assert!(
            (gained_jpkg - work_jpkg).abs() < 1e-6 * work_jpkg.abs(),
            "{sets:?}: {gained_jpkg} against {work_jpkg}"
        );
    }
}

#[test]
fn no_input_at_any_attitude_speed_or_place_gives_a_value_that_is_not_finite() {
    let mut random = fastrand::Rng::with_seed(4);
    for (aircraft, case) in
        STOCK.into_iter().flat_map(|aircraft| (0..24).map(move |case| (aircraft, case)))
    {
        let (latitude_deg, longitude_deg) =
            [(90.0, 0.0), (-89.9999, 20.0), (0.0, 179.9999), (45.0, -180.0)][case % 4];
        let speed_mps = [0.0, 0.01, 60.0, 400.0][case / 4 % 4];
        let mut sets = vec![
            ("position/latitude-deg", latitude_deg),
            ("position/longitude-deg", longitude_deg),
            ("position/altitude-m", 3000.0 + 25_000.0 * random.f64()),
        ];
        sets.extend(
            ["attitude/roll-deg", "attitude/heading-deg"]
                .map(|name| (name, within(&mut random, 180.0))),
        );
        sets.push((
            "attitude/pitch-deg",
            if case % 3 == 0 { 90.0 } else { within(&mut random, 90.0) },
        ));
        sets.extend(
            ["velocity/north-mps", "velocity/east-mps", "velocity/down-mps"]
                .map(|name| (name, within(&mut random, speed_mps))),
        );
        sets.push(("weather/turbulence", f64::from(random.u8(..2))));
        let mut world = world(aircraft, &Start::of(Scenario::OpenAir, &sets));
        let values = world.values();
        for _ in 0..6 {
            for value in &values {
                assert!(
                    world.get(value.id).unwrap().is_finite(),
                    "{aircraft} {sets:?}: {}",
                    value.name
                );
            }
            for control in values.iter().filter(|value| value.role == Role::Control) {
                world
                    .set(
                        control.id,
                        [control.min, control.max, 0.5 * (control.min + control.max)]
                            [random.usize(..3)],
                    )
                    .unwrap();
            }
            (0..120).for_each(|_| world.tick().unwrap_or_else(|fault| panic!("{sets:?}: {fault}")));
        }
    }
}

#[test]
fn an_aircraft_flies_the_same_bits_alone_and_in_a_fleet_on_any_number_of_threads() {
    let mut random = fastrand::Rng::with_seed(5);
    for aircraft in STOCK {
        let home = Home::new();
        let inputs: String = (0..6)
            .map(|step| {
                format!(
                    "{},{},{}\n",
                    f64::from(step) / 2.0,
                    within(&mut random, 0.6),
                    within(&mut random, 0.6)
                )
            })
            .collect();
        home.write("in.csv", format!("time/sim-s,controls/pitch,controls/roll\n{inputs}"));
        let line = format!(
            "run --aircraft {aircraft} --seconds 3 --inputs in.csv --set weather/turbulence=0.5"
        );
        let alone = home.json(&words(&line));
        let fleet = |count: usize, threads: &str| {
            let arguments = words(&format!("{line} --count {count} --json"));
            crate::common::Report::of(
                &home.command().args(arguments).env("RAYON_NUM_THREADS", threads).output().unwrap(),
            )
        };
        let (few, many) = (fleet(random.usize(2..20), "2"), fleet(203, "4"));
        assert!(
            few.0["values"] == alone.0["values"] && many.0["values"] == alone.0["values"],
            "{aircraft}"
        );
        assert_eq!(many.hash(), fleet(203, "1").hash(), "{aircraft}");
    }
}

#[test]
fn parked_in_a_pure_crosswind_nothing_rocks() {
    for aircraft in STOCK {
        let heading_rad = world(aircraft, &Start::of(Scenario::Runway, &[]))
            .value("attitude/heading-deg")
            .to_radians();
        let wind = [
            ("wind/north-mps", -8.0 * heading_rad.sin()),
            ("wind/east-mps", 8.0 * heading_rad.cos()),
        ];
        let mut world = world(aircraft, &Start::of(Scenario::Runway, &wind));
        fly(&mut world, 10);
        let settled = world.player().body;
        for _ in 0..20 * 120 {
            world.tick().unwrap();
            let body = world.player().body;
            assert!(
                body.body_to_ecef.angle_between(settled.body_to_ecef).to_degrees() < 0.02,
                "{aircraft}"
            );
            assert!(body.position_ecef_m.distance(settled.position_ecef_m) < 0.002, "{aircraft}");
        }
    }
}

#[test]
fn a_two_kilogram_model_on_stiff_legs_settles() {
    let home = Home::new();
    let leg = |x: f64, y: f64| serde_json::json!({"at_m": [x, y, 0.15], "static_deflection_m": 0.0005, "damping_ratio": 0.3, "brake": "both"});
    let mass = serde_json::json!({"mass_kg": 2, "moments_kgm2": [0.05, 0.08, 0.12]});
    let aircraft = inert(
        &home,
        serde_json::json!({"mass": mass, "contacts": [leg(0.3, 0.0), leg(-0.08, -0.2), leg(-0.08, 0.2)]}),
    );
    let mut world = world(
        &aircraft,
        &Start::of(Scenario::Runway, &[("position/height-m", 0.3), ("attitude/roll-deg", 5.0)]),
    );
    fly(&mut world, 4);
    assert_eq!((world.value("state/crashed"), world.value("state/on-ground")), (0.0, 1.0));
    assert!(
        (world.value("position/height-m") - 0.1495).abs() < 1e-4
            && world.player().body.velocity_ecef_mps.length() < 1e-5
    );
}

#[test]
fn the_starting_attitude_reads_back_as_given_at_any_longitude_and_pitch() {
    let mut random = fastrand::Rng::with_seed(6);
    for case in 0..60 {
        let (pitch_deg, roll_deg) = match case {
            0..4 => ([90.0, -90.0][case / 2], 0.0),
            _ => (within(&mut random, 89.99), within(&mut random, 179.0)),
        };
        let sets = [
            ("position/latitude-deg", within(&mut random, 90.0)),
            ("position/longitude-deg", within(&mut random, 180.0)),
            ("position/altitude-m", 3000.0),
            ("attitude/roll-deg", roll_deg),
            ("attitude/pitch-deg", pitch_deg),
            ("attitude/heading-deg", 180.0 + within(&mut random, 179.0)),
        ];
        let world = world(
            "trainer",
            &Start::of([Scenario::OpenAir, Scenario::FreeFlight][case % 2], &sets),
        );
        assert!(
            sets.iter().all(|(name, value)| (world.value(name) - value).abs() < 1e-6),
            "{sets:?}"
        );
    }
}

#[test]
fn a_speed_that_no_tick_can_follow_wrecks_the_aircraft_and_blames_no_plugin() {
    let report = hardpoint("run --aircraft glider --seconds 5 --at '1 set air/mach 30'");
    assert!(
        report.events("crashed")[0].starts_with("broke up")
            && report.events("plugin-fault").is_empty(),
        "{:#}",
        report.0["events"]
    );
}

#[test]
fn with_full_power_and_hands_off_the_trainer_flies_itself_away() {
    let report =
        hardpoint("run runway --seconds 50 --set controls/brakes=0 --set controls/throttle=1");
    assert!(
        report.value("position/height-m") > 10.0 && report.value("state/crashed") == 0.0,
        "{:#}",
        report.0["events"]
    );
}
