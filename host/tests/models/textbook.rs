//! Check cases, trims, modes and air, against published tables. `--nocapture` shows the worst errors.

use crate::common::{Home, Report, hardpoint, reference, words};
use crate::support::{FOOT_M, rows};
use crate::{NASA_F16, with_nasa_files};

/// Stevens and Lewis have a flat, still Earth. This latitude has their gravity, 32.17 ft/s².
const AT_SEA_LEVEL: &str =
    "--set position/altitude-m=0 --set position/latitude-deg=44 --set attitude/heading-deg=0";

#[test]
fn every_checked_output_in_nasas_f16_files_passes() {
    let Some(home) = with_nasa_files(NASA_F16) else { return };
    for (file, count) in [("nasa/F16_aero.dml", 144), ("nasa/F16_prop.dml", 54)] {
        let report = home.json(&["check", file]).0;
        assert_eq!((&report["passed"], &report["failed"]), (&count.into(), &0.into()));
    }
}

/// The bare airframe, from `aircraft.toml` or from NASA's files.
struct F16 {
    home: Home,
    is_nasas: bool,
}

impl F16 {
    fn both() -> Option<[F16; 2]> {
        let home = with_nasa_files("F16_aero.dml F16_prop.dml F16_inertia.dml")?;
        Some([F16 { home: Home::new(), is_nasas: false }, F16 { home, is_nasas: true }])
    }

    fn trim(&self, speed_fps: f64, xcg: f64, more: &str) -> Report {
        let aircraft = match self.is_nasas {
            true => format!("nasa --set model/vrsPositionOfCM={}", xcg * 100.0),
            false => format!("f16 --set f16/assist=0 --set f16/xcg={xcg}"),
        };
        let speed_mps = speed_fps * FOOT_M;
        self.home.json(&words(&format!(
            "trim {AT_SEA_LEVEL} --set air/true-speed-mps={speed_mps} --aircraft {aircraft} {more}"
        )))
    }

    /// The book's throttle, then alpha and elevator in degrees.
    fn settings(&self, trim: &Report) -> [f64; 3] {
        let (throttle, alpha_deg) = (trim.value("controls/throttle"), trim.value("air/alpha-deg"));
        if !self.is_nasas {
            return [throttle, alpha_deg, trim.value("model/elevator")];
        }
        let lever = trim.value("model/powerLeverAngle");
        let throttle = if lever <= 50.0 { lever / 64.94 } else { (lever + 117.38) / 217.38 };
        [throttle, alpha_deg, trim.value("model/elevatorDeflection")]
    }
}

#[test]
fn the_f16_trims_as_stevens_and_lewis_tabulate() {
    let (Some(both), Some(folder)) = (F16::both(), reference("stevens_lewis")) else { return };
    let mut published = Vec::new();
    // The angle of attack at 130 ft/s is beyond the tables.
    for row in rows(&folder.join("trim_vs_speed.csv"), "throttle").iter().skip(1) {
        let settings = ["throttle", "alpha_deg", "elevator_deg"].map(|column| row.number(column));
        published.push((row.number("true_airspeed_ft_s"), 0.35, String::new(), settings));
    }
    // The pull-up needs more than full throttle.
    for row in rows(&folder.join("trim_502.csv"), "throttle")
        .iter()
        .filter(|row| row.number("throttle") <= 1.0)
    {
        let turn = format!("--set rates/turn-dps={}", row.number("turn_rate_rad_s").to_degrees());
        let settings = [
            row.number("throttle"),
            row.number("alpha_rad").to_degrees(),
            row.number("elevator_deg"),
        ];
        published.push((502.0, row.number("xcg"), turn, settings));
    }
    for f16 in both {
        let mut worst = [0.0f64; 3];
        for (speed_fps, xcg, more, expected) in &published {
            let found = f16.settings(&f16.trim(*speed_fps, *xcg, more));
            for (index, mark) in [0.002, 0.05, 0.05].into_iter().enumerate() {
                worst[index] = worst[index].max((found[index] - expected[index]).abs());
                assert!(
                    worst[index] <= mark,
                    "at {speed_fps} ft/s {more}: {found:?}, not {expected:?}"
                );
            }
        }
        println!("trims, from NASA's files: {}; worst {worst:.4?}", f16.is_nasas);
    }
}

fn has_modes(trim: &Report, published: &str, mark: f64) {
    let Some(path) = reference(published) else { return };
    for row in rows(&path, "mode") {
        let (name, real, imag) =
            (row.text("mode"), row.number("real_1_s"), row.number("imag_rad_s"));
        let mode =
            trim.0["modes"].as_array().unwrap().iter().find(|mode| mode["name"] == name).unwrap();
        let error = (mode["real"].as_f64().unwrap() - real)
            .hypot(mode["imag"].as_f64().unwrap() - imag)
            / real.hypot(imag);
        println!("{published}: {name} {:.2}%", error * 100.0);
        assert!(error <= mark, "{mode} is not {real} + {imag}i");
    }
}

#[test]
fn the_f16_has_the_modes_that_stevens_and_lewis_give() {
    for f16 in F16::both().into_iter().flatten() {
        has_modes(&f16.trim(502.0, 0.30, "--modes"), "stevens_lewis/modes.csv", 0.01);
    }
}

#[test]
fn the_navion_has_the_modes_that_nelson_gives() {
    let trim = hardpoint(&format!(
        "trim --aircraft navion --modes {AT_SEA_LEVEL} --set air/true-speed-mps=53.6448"
    ));
    has_modes(&trim, "light_aircraft/navion_modes.csv", 0.03);
}

#[test]
fn the_air_is_the_1976_standard_atmosphere_up_to_80_km() {
    let Some(path) = reference("atmosphere/us1976.csv") else { return };
    let start = hardpoint_engine::Start::of(
        hardpoint_scenery::Scenario::OpenAir,
        &[("velocity/north-mps", 100.0)],
    );
    let (mut world, mut worst) = (crate::common::world("f16", &start), 0.0f64);
    for row in rows(&path, "pressure_Pa") {
        world.set_value("position/altitude-m", row.number("geometric_altitude_m")).unwrap();
        for (found, column) in [
            (world.value("air/temperature-k"), "temperature_K"),
            (world.value("air/pressure-pa"), "pressure_Pa"),
            (world.value("air/density-kgm3"), "density_kg_m3"),
            (world.value("air/true-speed-mps") / world.value("air/mach"), "speed_of_sound_m_s"),
        ] {
            worst = worst.max((found / row.number(column) - 1.0).abs());
        }
    }
    println!("atmosphere: worst {worst:.1e}");
    assert!(worst <= 1e-4);
}
