//! Aircraft as data, through the real executable and plugin: against published results, and flown.

mod arriving;
#[path = "../common/mod.rs"]
mod common;
mod flying;
mod nesc;
mod plot;
#[path = "../aircraft/support.rs"]
mod support;
mod textbook;

use std::path::Path;

use common::{Home, reference};

const NASA_F16: &str = "F16_aero.dml F16_prop.dml F16_inertia.dml F16_control.dml";

/// A home whose folder `nasa` holds these of NASA's files.
fn with_nasa_files(names: &str) -> Option<Home> {
    let (models, home) = (reference("nesc/models")?, Home::new());
    for name in names.split(' ') {
        home.write(Path::new("nasa").join(name), std::fs::read(models.join(name)).unwrap());
    }
    Some(home)
}
