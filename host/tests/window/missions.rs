//! Missions and the editor, by real keys and clicks.

use crate::common::wait_until;
use crate::desktop::Desktop;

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
    wait_until("the autopilot's word", || {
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
    let wait_for = |what, blue_green_red: [u8; 3], count| {
        let found = || desktop.pixels().iter().filter(|it| it[..3] == blue_green_red).count();
        wait_until(what, || (found() > count).then_some(()))
    };
    wait_for("the editor's main button", [77, 184, 255], 1000);
    desktop.xdotool("mousemove 30 137 click 1");
    wait_for("the first type, chosen", [24, 50, 66], 100);
    desktop.xdotool("mousemove 400 60 click 1");
    wait_for("an enemy's marker", [104, 118, 255], 3);
    flight.keys("ctrl+s");
    flight.wait_for_event("scenario-loaded");
    let saved = desktop.home.read("quick.toml");
    assert!(saved.starts_with(QUICK) && saved.contains("[[place]]\ntype = "), "{saved}");

    flight.keys("ctrl+z");
    let is_marked = || desktop.pixels().iter().any(|it| it[..3] == [104, 118, 255]);
    wait_until("the marker goes", || (!is_marked()).then_some(()));
    flight.quit();
    assert_eq!(desktop.home.read("data/hardpoint/missions/unsaved-1.toml"), QUICK);
    assert_eq!(desktop.home.read("quick.toml"), saved);
}
