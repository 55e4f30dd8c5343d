//! Flying over real terrain.

use crate::common::{self, Home, words};

#[test]
fn the_trainer_takes_off_from_an_imported_airport() {
    let Some(terrain) = common::reference("terrain") else { return };
    let home = Home::new();
    let imported = home.json(&["scenery", "import", terrain.to_str().unwrap(), "--out", "real"]);
    assert!(
        imported.0["tiles"] == 1 && imported.0["skipped"]["a helipad"].as_u64() > Some(0),
        "{imported:?}"
    );
    let roll = "--at '0 set controls/brakes 0' --at '0 set controls/throttle 1' --at '20 set controls/pitch 0.25'";
    let report =
        home.json(&words(&format!("run runway --scenery real --airport kbml --seconds 45 {roll}")));
    assert!(
        report.events("took-off").len() == 1 && report.events("crashed").is_empty(),
        "{report:?}"
    );
    assert!(
        report.value("position/height-m") > 20.0
            && (report.value("position/latitude-deg") - 44.57).abs() < 0.02
    );
}
