//! The sound service, called by a real plugin.

use hardpoint::sound::{Clip, service};
use hardpoint_engine::Start;
use hardpoint_engine::plugins::linker;
use hardpoint_plugin_api::abi::sound::SOUND;
use hardpoint_plugin_api::sdk::sound::{Note, Place};

use crate::common::{Home, world};
use crate::probe;

#[test]
fn a_plugins_sounds_reach_the_host_within_range_and_those_that_are_not_numbers_do_not() {
    linker::export_service(SOUND, &service::TABLE);
    let home = Home::new();
    let heard = ["chime=440", "chime=NaN"].map(|orders| {
        let library = home.write(format!("{orders}/libprobe.so"), probe::rust(orders));
        world(library.to_str().unwrap(), &Start::default());
        service::take_waiting()
    });
    let notes = (Clip::Notes(vec![Note::tone(440.0, 0.5)]), Place::Aircraft);
    let samples = (Clip::Samples { samples: vec![0.5, 1.0], rate_hz: 8000.0 }, Place::Headset);
    assert_eq!(heard, [vec![notes, samples], vec![]]);
}
