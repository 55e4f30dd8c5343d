//! The keyboard, flying the real aircraft.

use hardpoint::input::{Cockpit, Input, Lever};
use hardpoint::settings::Settings;
use hardpoint_engine::{Start, World};
use hardpoint_scenery::Scenario;

struct Flown(World);

impl Cockpit for Flown {
    fn lever(&mut self, name: &str) -> Result<Lever, String> {
        let info = self.0.find(name).ok().and_then(|id| self.0.describe(id)).ok_or(name)?;
        Ok(Lever { value: self.0.value(name), min: info.min, max: info.max })
    }

    fn run(&mut self, line: &str) {
        panic!("the keys ran `{line}`");
    }

    fn set(&mut self, name: &str, value: f64) {
        self.0.set_value(name, value).unwrap();
    }

    fn tell(&mut self, message: Result<String, String>) {
        message.unwrap();
    }
}

#[test]
fn a_beginner_who_just_holds_the_nose_up_key_takes_off_in_every_powered_aircraft() {
    for aircraft in ["trainer", "navion", "dart", "fighter", "f16"] {
        for pull_at_s in [0, 8, 20] {
            let mut flown =
                Flown(crate::common::world(aircraft, &Start::of(Scenario::Runway, &[])));
            let (mut input, mut settings) = (Input::default(), Settings::default());
            for tick in 0..60 * 120 {
                for (key, at_s) in [("B", 0), ("2", 0), ("Down", pull_at_s)] {
                    if tick == at_s * 120 {
                        input.key_down(key.parse().unwrap(), &mut settings, &mut flown);
                    }
                }
                // Once airborne, the pilot looks at the horizon three times a second.
                if tick % 40 == 0 && flown.0.value("position/height-m") > 6.0 {
                    input.release_keys(&mut settings, &mut flown);
                    if flown.0.value("attitude/pitch-deg") < 5.0 {
                        input.key_down("Down".parse().unwrap(), &mut settings, &mut flown);
                    }
                }
                input.tick(&mut settings, &mut flown);
                flown.0.tick().unwrap();
            }
            let story = format!("{aircraft} from {pull_at_s} s: {:?}", flown.0.take_happenings());
            assert_eq!(flown.0.value("state/health"), 1.0, "{story}");
            assert!(flown.0.value("position/height-m") > 30.0, "{story}");
        }
    }
}
