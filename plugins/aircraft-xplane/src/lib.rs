//! Aircraft as data. An `aircraft.toml` (`tables`) and DAVE-ML files (`daveml`) are read into one
//! `model`, whose `graph` is compiled and flown by `aircraft`.

mod aircraft;
mod daveml;
mod folder;
mod graph;
mod model;
mod tables;

pub use aircraft::DataAircraft;
use hardpoint_plugin_api::prelude::*;

export_plugin![
    Export::aircraft::<DataAircraft>("f16")
        .summary("F-16 from wind-tunnel tables, with fly-by-wire controls"),
    Export::aircraft::<DataAircraft>("navion")
        .summary("Ryan Navion, a four-seat single, from its stability derivatives"),
    Export::aircraft::<DataAircraft>("tables")
        .summary("Reads a folder with an aircraft.toml or DAVE-ML files")
        .accepting("model= model=tables .dml .xml .dat"),
];
