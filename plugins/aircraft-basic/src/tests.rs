//! Reading files, and the loads far from any normal flight. `host/tests` flies the aircraft.

use hardpoint_plugin_api::sdk::SourceFile;

use super::*;

fn create(file: &str) -> Result<(Handbook, Description)> {
    let files = vec![SourceFile { name: FILE.into(), content: file.as_bytes() }];
    let source = Source { id: "mine".into(), folder: "mine".into(), files };
    let mut description = Description::default();
    Ok((Handbook::create(&source, &mut description)?, description))
}

fn stock(index: usize) -> &'static str {
    str::from_utf8(STOCK[index].1).unwrap()
}

#[test]
fn a_mistake_is_refused_at_its_line_with_its_cause() {
    for (right, wrong, cause) in [
        ("\"174 ft2\"", "\"0 ft2\"", "above zero"),
        ("\"174 ft2\"", "174", "needs a unit"),
        ("\"433 in\"", "\"433 lb\"", "lb"),
        ("\"433 in\"", "\"433 ft\"", "span squared"),
        ("\"2550 lb\"", "\"1700 lb\"", "full fuel"),
        ("\"53 kt\"", "\"53 km/h\"", "check the units"),
        ("\"48 kt\"", "\"58 kt\"", "of the stall speed"),
        ("\"713 ft/min\"", "\"2000 ft/min\"", "cannot give both"),
        ("\"61.3 %\"", "61.3", "a share"),
        ("never_exceed", "never_exeed", "did you mean `never_exceed`"),
        ("high-wing", "hi-wing", "high-wing"),
    ] {
        let line = 1 + stock(0).lines().position(|line| line.contains(right)).unwrap();
        let error = create(&stock(0).replace(right, wrong)).err().expect(wrong).to_string();
        assert!(
            error.contains(&format!("aircraft.toml:{line}:")) && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_file_saved_on_windows_gives_the_same_aircraft() {
    let saved = format!("\u{feff}{}", stock(0).replace('\n', "\r\n"));
    assert_eq!(create(&saved).unwrap().1, create(stock(0)).unwrap().1);
}

#[test]
fn loads_are_finite_at_any_attitude_speed_and_control() {
    let mut random = fastrand::Rng::with_seed(7);
    for index in 0..STOCK.len() {
        let (aircraft, description) = create(stock(index)).unwrap();
        for _ in 0..20_000 {
            // A third of all numbers are exactly zero, where divisions go wrong.
            let mut some = || if random.u8(0..3) == 0 { 0.0 } else { random.f64().powi(3) };
            let density_kgm3 = 1.4 * some();
            let mut vector = || vec3(some() - some(), some() - some(), some() - some());
            let (airspeed_mps, down, stick) =
                (900.0 * vector(), vector().normalize_or(Vec3::X), vector());
            let flight = Flight {
                airspeed_body_mps: airspeed_mps,
                rates_body_radps: 20.0 * vector(),
                down_body: down,
                gravity_body_mps2: 9.8 * down,
                true_speed_mps: airspeed_mps.length(),
                alpha_rad: airspeed_mps.z.atan2(airspeed_mps.x),
                density_kgm3,
                dynamic_pressure_pa: 0.5 * density_kgm3 * airspeed_mps.length_squared(),
                height_m: 100.0 * some(),
                on_ground: some().round(),
                fuel_kg: 100.0 * some(),
                controls: Controls {
                    roll: stick.x,
                    pitch: stick.y,
                    yaw: stick.z,
                    throttle: some(),
                    ..Controls::default()
                },
                ..power::sea_level(airspeed_mps.length())
            };
            let inputs: Vec<_> = description.inputs.iter().map(|_| some()).collect();
            let states: Vec<_> =
                description.states.iter().map(|state| state.max * some()).collect();
            let (mut loads, mut rates) = (Loads::default(), vec![0.0; states.len()]);
            let now = Now { flight: &flight, inputs: &inputs, states: &states, private: &() };
            aircraft.loads(&now, &mut Out { loads: &mut loads, rates: &mut rates });
            let sum = (loads.force_body_n + loads.moment_body_nm).element_sum()
                + loads.stall_warning
                + loads.fuel_flow_kgps
                + rates.iter().sum::<f64>();
            assert!(sum.is_finite(), "{flight:?} gave {loads:?}");
        }
    }
}
