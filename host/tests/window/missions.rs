//! Missions and the editor, by real keys and clicks.

use crate::desktop::{Desktop, until};

const QUICK: &str = "\
version = 1 # mine
briefing = 'Lower the flaps with {step flaps 0.25}.'
next = 'targets'

[[objective]]
text = 'Lower the flaps'
when = ['controls/flaps > 0']
points = 40
";

#[test]
fn a_briefing_waits_and_a_win_is_kept_and_leads_to_the_next_mission() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    desktop.home.write("quick.toml", QUICK);
    let flight = desktop.fly("quick.toml");
    flight.wait_for_title("trainer, cockpit, paused");
    flight.keys("Return");
    flight.wait_for_title("trainer, cockpit");
    flight.keys("f");
    flight.wait_for_event("mission-won");
    flight.wait_for_title("trainer, cockpit, paused");
    flight.keys("Return");
    flight.wait_for_title("fighter, cockpit, paused");
    assert_eq!(flight.quit().value("mission/score"), 2000.0);
    assert!(desktop.home.read(crate::SETTINGS).contains("quick.toml\" = 40"));
}

#[test]
fn the_player_takes_over_the_demo() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    let flight = desktop.fly("demo");
    flight.wait_for_title("chase");
    flight.keys("Return");
    until("the autopilot's word", || {
        let events = desktop.home.read("events.jsonl").to_lowercase();
        events.lines().any(|it| it.contains("autopilot") && it.contains("off")).then_some(())
    });
    assert_eq!(flight.quit().value("autopilot/mode"), 0.0);
}

#[test]
fn the_editor_places_what_is_clicked_and_its_save_restarts_the_flight() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    desktop.home.write("quick.toml", QUICK);
    let flight = desktop.fly("quick.toml --at '0 menu editor'");
    flight.wait_for_title("paused");
    // The first type of the palette, and then the map. A frame may pass between any two.
    for place in ["30 122", "400 60"] {
        for step in [&format!("mousemove {place}"), "click 1"] {
            let before = desktop.pixels();
            desktop.xdotool(step);
            if place.starts_with("30") || step == "click 1" {
                until("an answer", || (desktop.pixels() != before).then_some(()));
            }
        }
    }
    flight.keys("ctrl+s");
    flight.wait_for_event("scenario-loaded");
    let saved = desktop.home.read("quick.toml");
    assert!(saved.starts_with(QUICK) && saved.contains("[[place]]\ntype = "), "{saved}");
}
