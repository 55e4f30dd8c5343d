//! Somebody else's aircraft, as people put it in the plugin folder or name it.

use crate::common::{Home, repository, words};

/// A body with a mass and nothing else.
fn ball() -> String {
    let constant = |name: &str, units: &str| {
        format!("<variableDef name='{name}' varID='{name}' units='{units}' initialValue='1'/>")
    };
    let moments = ["Roll", "Pitch", "Yaw"]
        .map(|axis| constant(&format!("bodyMomentOfInertia_{axis}"), "kgm2"));
    format!("<DAVEfunc>{}{}</DAVEfunc>", constant("totalMass", "kg"), moments.concat())
}

fn twin() -> Vec<u8> {
    std::fs::read(repository().join("examples/twin/aircraft.toml")).unwrap()
}

fn mass_kg(home: &Home, aircraft: &str) -> f64 {
    home.json(&["run", "open-air", "--seconds=0", "--aircraft", aircraft]).value("mass/total-kg")
}

#[test]
fn what_is_dropped_in_the_plugin_folder_flies_or_says_why_not() {
    let home = Home::new();
    let plugins = home.path("data/hardpoint/plugins");
    home.write(plugins.join("ball.DML"), ball());
    home.write(plugins.join("Twin-1.0/readme.txt"), "");
    home.write(plugins.join("Twin-1.0/twin/aircraft.toml"), twin());
    home.write(plugins.join("disabled/spare/aircraft.toml"), twin());
    home.write(plugins.join("packed.zip"), "");
    home.write(plugins.join("cub/aircraft.toml.txt"), twin());
    assert_eq!(mass_kg(&home, "ball"), 1.0);
    assert!(mass_kg(&home, "twin") > 1000.0);
    assert!(home.failure(&words("run --aircraft spare")).contains("no aircraft `spare`"));
    assert!(home.failure(&words("run --aircraft packed")).contains("hardpoint install"));
    assert!(home.failure(&words("run --aircraft cub")).contains("holds no aircraft.toml"));
}

#[test]
fn a_lone_dave_ml_file_installs() {
    let home = Home::new();
    home.write("download/ball.dml", ball());
    home.json(&words("install download/ball.dml"));
    assert_eq!(mass_kg(&home, "ball"), 1.0);
}

#[test]
fn an_aircrafts_main_file_stands_for_its_folder() {
    let home = Home::new();
    home.write("ball/aircraft.toml", "title = 'Ball'");
    home.write("ball/mass.dml", ball());
    assert_eq!(mass_kg(&home, "ball/aircraft.toml"), 1.0);
    home.write("ball/notes/empty.txt", "");
    assert_eq!(mass_kg(&home, "ball/notes/../aircraft.toml"), 1.0);
}

#[test]
fn an_aircraft_given_as_the_scenario_is_answered_with_the_option() {
    let home = Home::new();
    home.write("twin/aircraft.toml", twin());
    for name in ["twin", "twin/aircraft.toml"] {
        assert!(home.failure(&["run", name]).contains("--aircraft"));
    }
}
