//! Data files, read through the plugin's own trait. Flights are tested in `host/tests`.

mod daveml;
mod toml;

use aircraft_xplane::DataAircraft;
use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::SourceFile;

const MASS: &str = "[mass]\nempty = '10 kg'\nixx = '1 kg m2'\niyy = '1 kg m2'\nizz = '1 kg m2'\n";

fn source<'a>(files: &[(&'a str, &'a str)]) -> Source<'a> {
    let file = |(name, text): &(&'a str, &'a str)| SourceFile {
        name: (*name).into(),
        content: text.as_bytes(),
    };
    Source { id: "sample".into(), files: files.iter().map(file).collect(), ..Default::default() }
}

fn refusal(files: &[(&str, &str)]) -> String {
    let created = DataAircraft::create(&source(files), &mut Description::default());
    created.err().unwrap_or_else(|| panic!("{files:?} was accepted")).to_string()
}

/// An aircraft at one instant.
struct Sample {
    aircraft: DataAircraft,
    description: Description,
    flight: Flight,
    states: Vec<f64>,
    inputs: Vec<f64>,
    overridden: Vec<u32>,
}

impl Sample {
    fn open(files: &[(&str, &str)]) -> Self {
        let mut description = Description::default();
        let aircraft = DataAircraft::create(&source(files), &mut description)
            .unwrap_or_else(|error| panic!("{error}"));
        let states = description.states.iter().map(|state| state.initial).collect();
        let inputs = description.inputs.iter().map(|input| input.default).collect();
        let flight = Flight { density_kgm3: 1.225, temperature_k: 288.15, ..Default::default() };
        Sample { aircraft, description, flight, states, inputs, overridden: Vec::new() }
    }

    fn now(&self) -> Now<'_, ()> {
        Now { flight: &self.flight, inputs: &self.inputs, states: &self.states, private: &() }
    }

    fn index(&self, name: &str) -> usize {
        let found =
            self.description.readouts.iter().position(|r| r.name == format!("model/{name}"));
        found.unwrap_or_else(|| panic!("no readout {name}"))
    }

    fn get(&self, name: &str) -> f64 {
        let mut all = vec![0.0; self.description.readouts.len()];
        self.aircraft.readouts(&self.now(), &mut all);
        all[self.index(name)]
    }

    fn set(&mut self, name: &str, value: f64) -> &mut Self {
        let index = self.index(name) as u32;
        let column = self.overridden.iter().position(|&i| i == index).unwrap_or_else(|| {
            self.overridden.push(index);
            self.inputs.push(f64::NAN);
            self.aircraft.set_overridden(&self.overridden).unwrap();
            self.overridden.len() - 1
        });
        self.inputs[self.description.inputs.len() + column] = value;
        self
    }

    fn loads(&self) -> (Loads, Vec<f64>) {
        let mut loads = Loads { mass: self.description.mass, ..Default::default() };
        let mut rates = vec![0.0; self.states.len()];
        self.aircraft.loads(&self.now(), &mut Out { loads: &mut loads, rates: &mut rates });
        (loads, rates)
    }

    /// Integrates the states, with the flight held.
    fn wait(&mut self, seconds: f64) -> &mut Self {
        for _ in 0..(seconds * 2000.0).round() as usize {
            let rates = self.loads().1;
            for ((state, rate), limits) in
                self.states.iter_mut().zip(rates).zip(&self.description.states)
            {
                *state = (*state + rate / 2000.0).clamp(limits.min, limits.max);
            }
        }
        self
    }
}

#[track_caller]
fn near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}

#[test]
fn another_simulators_aircraft_is_refused_by_its_formats_name() {
    for (name, text, format) in [
        ("c172.xml", "<?xml version='1.0'?>\n<fdm_config name='c172'></fdm_config>", "JSBSim"),
        ("renamed.dml", "<fdm_config/>", "JSBSim"),
        ("cub.xml", "<airplane mass='700'><approach speed='40'/></airplane>", "YASim"),
        ("jet.dat", "REM A jet\nIDENTIFY \"JET\"\nWEIGHCLN 9t\n", "YSFlight"),
    ] {
        let message = refusal(&[(name, text)]);
        assert!(message.starts_with(name) && message.contains(format), "{message}");
    }
}
