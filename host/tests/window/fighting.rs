//! The weapons and the ejection seat, by real keys.

use crate::common::wait_until;
use crate::desktop::Desktop;

#[test]
fn a_shot_over_the_briefing_is_dropped_and_keys_then_choose_a_weapon_drop_a_flare_and_eject() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    let flight = desktop.fly("dogfight --graphics wire");
    flight.wait_for_title("paused");
    flight.keys("space Return");
    flight.wait_for_title("cockpit");
    flight.keys("e q");
    wait_until("a missile", || desktop.home.read("events.jsonl").contains("short").then_some(()));
    desktop.xdotool("keydown BackSpace");
    flight.wait_for_event("ejected");
    desktop.xdotool("keyup BackSpace");
    let report = flight.quit();
    let counts = ["rounds-fired", "flares"].map(|name| report.value(&format!("weapons/{name}")));
    assert_eq!((counts, report.value("controls/trigger")), ([0.0, 29.0], 0.0));
}
