//! Aircraft from the few figures of a pilot's handbook: `trainer`, `fighter`, `glider`, and any
//! folder whose `aircraft.toml` says `model = "handbook"`.

mod airframe;
mod checks;
mod figures;
mod layout;
mod polar;
mod power;
#[cfg(test)]
mod tests;

use hardpoint_files::Text;
use hardpoint_flight::actuator::{retractable_gear, travel_per_s};
use hardpoint_plugin_api::prelude::*;

use crate::airframe::{Airframe, Configuration};
use crate::figures::Figures;
use crate::power::Power;

const FILE: &str = "aircraft.toml";
const FLAP_TRAVEL_S: f64 = 6.0;
const STOCK: [(&str, &[u8]); 3] = [
    ("trainer", include_bytes!("../aircraft/trainer/aircraft.toml")),
    ("fighter", include_bytes!("../aircraft/fighter/aircraft.toml")),
    ("glider", include_bytes!("../aircraft/glider/aircraft.toml")),
];

struct Handbook {
    airframe: Airframe,
    power: Power,
    assist: InputId,
    practice: InputId,
    spoilers: Option<InputId>,
    flaps: Option<StateId>,
    gear: Option<StateId>,
}

impl Aircraft for Handbook {
    type State = ();

    fn create(source: &Source, description: &mut Description) -> Result<Self> {
        let stock = STOCK.iter().find(|(id, _)| *id == source.id).map(|(_, bytes)| *bytes);
        let bytes = source.file(FILE).map(|file| file.content).or(stock);
        let text = Text::new(source.folder.join(FILE), bytes.ok_or("there is no aircraft.toml")?)?;
        let figures = Figures::read(&text)?;
        figures.describe(&source.id, description);
        let power = Power::new(&figures, description);
        let airframe = Airframe::new(&figures, &power, description)
            .map_err(|(offset, cause)| text.error_at(offset, cause))?;

        let help = "1 levels the wings and damps the phugoid; 0 is the bare airframe";
        let assist = description.input(Input::parameter("assist", 1.0, help).within(0.0, 1.0));
        let help = "1 keeps the wing's peak lift past the stall";
        let practice = description.input(Input::parameter("practice", 0.0, help).within(0.0, 1.0));
        let spoilers = (figures.equipment.spoilers)
            .then(|| description.control("spoilers", 0.0, "Spoilers: less lift and more drag"));
        let flaps = (figures.speeds.stall_with_flaps.is_some())
            .then(|| description.state("flaps", 0.0, 1.0, "Travel of the flaps; 1 is down"));
        let gear = (figures.equipment.retractable_gear)
            .then(|| description.state("gear", 0.0, 1.0, "Travel of the gear; 1 is down"));
        Ok(Handbook { airframe, power, assist, practice, spoilers, flaps, gear })
    }

    #[inline]
    fn loads(&self, now: &Now<()>, out: &mut Out) {
        let mut configuration = Configuration {
            assist: now[self.assist],
            practice: now[self.practice],
            spoilers: self.spoilers.map_or(0.0, |spoilers| now[spoilers]),
            ..Configuration::default()
        };
        if let Some(flaps) = self.flaps {
            configuration.flaps = now[flaps];
            out.rate(flaps, travel_per_s(now[flaps], now.controls.flaps, FLAP_TRAVEL_S));
        }
        out.flap_extension = configuration.flaps;
        out.gear_extension = 1.0;
        if let Some(gear) = self.gear {
            let (extension, per_s) = retractable_gear(now, now[gear]);
            (configuration.gear, out.gear_extension) = (extension, extension);
            out.rate(gear, per_s);
        }
        self.airframe.loads(now, &configuration, out);
        self.power.loads(now, out);
    }

    fn tick(&self, flight: &Flight, _: &[f64], states: &mut [f64], _: &mut ()) {
        self.power.tick(flight, states);
    }
}

export_plugin![
    Export::aircraft::<Handbook>("trainer").summary("A docile four-seater with a high wing"),
    Export::aircraft::<Handbook>("fighter").summary("An easy jet with an afterburner"),
    Export::aircraft::<Handbook>("glider").summary("A sailplane for ridges and thermals"),
    Export::aircraft::<Handbook>("handbook")
        .summary("Reads aircraft from the figures of a pilot's handbook")
        .accepting("model=handbook"),
];
