//! `hardpoint flight-test`.

use crate::STOCK;
use crate::common::{Home, hardpoint, words};

#[test]
fn each_aircraft_takes_off_if_it_has_an_engine_and_lands_gently() {
    for aircraft in STOCK {
        let report = hardpoint(&format!("flight-test --aircraft {aircraft}")).0;
        let figure = |key: &str| report["figures"][key].as_f64();
        let takes_off = figure("take-off-distance-m").is_some_and(|distance_m| distance_m < 1000.0);
        assert_eq!(takes_off, aircraft != "glider", "{report}");
        assert!(figure("touchdown-sink-mps").is_some_and(|sink_mps| sink_mps < 2.0), "{report}");
        assert!(figure("landing-distance-m").unwrap() < 2000.0, "{report}");
        assert_eq!(figure("stall-height-lost-m").is_some(), aircraft != "dart", "{report}");
    }
}

#[test]
fn it_prints_a_table_and_writes_a_page_that_needs_no_other_file() {
    let home = Home::new();
    let output = home.output(&words("flight-test --aircraft trainer --out 'my plots'"));
    let table = String::from_utf8(output.stdout).unwrap();
    assert!(table.lines().any(|line| words(line) == ["Stall", "stall", "53", "kt"]), "{table}");
    let page = home.read("my plots/flight-test-trainer.html");
    assert_eq!(page.matches("<polyline").count(), 11);
    assert!(["src=", "href=", "url(", "NaN"].iter().all(|text| !page.contains(text)));
}

#[test]
fn a_lighter_aircraft_stalls_slower_by_the_root_of_its_weight() {
    let stall_mps = |sets: &str| {
        hardpoint(&format!("flight-test --aircraft glider {sets}")).0["figures"]["stall-mps"]
            .as_f64()
            .unwrap()
    };
    let ratio = stall_mps("--set mass/payload-kg=0") / stall_mps("");
    assert!((ratio - f64::sqrt(250.0 / 350.0)).abs() < 0.005, "{ratio}");
}

#[test]
fn a_value_that_it_cannot_use_is_refused() {
    let refusal = |set: &str| Home::new().failure(&["flight-test", "--set", set]);
    assert!(refusal("mass/paylod-kg=0").contains("mass/payload-kg"));
    assert!(refusal("position/altitude-m=100").contains("picks its own"));
}
