//! The game in a real window, flown by real key presses.
#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;
mod desktop;
mod fighting;
mod missions;
mod together;

use common::wait_until;
use desktop::Desktop;

const SETTINGS: &str = "config/hardpoint/settings.toml";

/// How much of the screen has the colour of the menu's main button.
fn amber(desktop: &Desktop) -> usize {
    desktop.pixels().iter().filter(|pixel| pixel[..3] == [77, 184, 255]).count()
}

fn wait_for_a_different_picture(desktop: &Desktop, before: &[[u8; 4]]) {
    wait_until("a different picture", || {
        let changed = desktop.pixels().iter().zip(before).filter(|(now, then)| now != then).count();
        (changed > before.len() / 50).then_some(())
    });
}

#[test]
fn a_player_takes_off_changes_aircraft_and_view_opens_the_menu_and_quits() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    let flight = desktop.fly("runway --aircraft dart");
    flight.keys("b 3");
    desktop.xdotool("keydown Down");
    flight.wait_for_event("took-off");
    desktop.xdotool("keyup Down");

    flight.keys("p Tab");
    let swap = flight.wait_for_event("aircraft-swapped");
    assert!(swap["detail"].as_str().unwrap().starts_with("dart -> "));
    flight.wait_for_title("cockpit, paused");
    let cockpit = desktop.pixels();
    flight.keys("F2");
    flight.wait_for_title("chase, paused");
    wait_for_a_different_picture(&desktop, &cockpit);

    assert!(amber(&desktop) < 1000);
    flight.keys("Escape");
    wait_until("the menu", || (amber(&desktop) > 1000).then_some(()));
    flight.keys("q");
    let report = flight.report();
    assert_eq!(report.value("state/crashed"), 0.0);
}

#[test]
fn with_no_arguments_one_key_starts_the_flight_and_choices_are_remembered() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    desktop.home.write(SETTINGS, "[flight]\naircraft = \"glider\" # my favourite\n");
    let flight = desktop.fly("");
    flight.wait_for_title("paused");
    flight.keys("Return");
    flight.wait_for_title("glider, cockpit");
    flight.keys("h 8");
    let style = flight.quit().value("hud/style");
    let settings = desktop.home.read(SETTINGS);
    for kept in ["# my favourite", "help-seen = true", "level = \"off\""] {
        assert!(settings.contains(kept), "{settings}");
    }
    assert_eq!(desktop.launch("--seconds 0").report().value("hud/style"), style);
    desktop.home.write(SETTINGS, "");
    assert_ne!(desktop.launch("--seconds 0").report().value("hud/style"), style);
}

#[test]
fn a_driver_chosen_in_the_settings_draws_from_the_start_with_no_swap() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    desktop.home.write(SETTINGS, "[window]\ngraphics = \"wire\"\n");
    let report = desktop.launch("--seconds 0.5 --at '0.4 graphics solid'").report();
    let swaps = report.events("graphics-swapped");
    assert_eq!(swaps, ["wire -> solid"]);
}

#[test]
fn a_flight_is_the_same_at_10_and_200_frames_a_second_and_with_no_window() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    let flight = "--seconds 2 --set weather/turbulence=0.5 \
                  --at '0.31 set controls/roll 0.4' --at '1.07 aircraft fighter'";
    let hashes = ["fly --max-fps 10", "fly --max-fps 200", "run"].map(|how| {
        let report = desktop.launch(&format!("{how} {flight}")).report();
        assert_eq!(report.0["ticks"], 240);
        report.hash().to_owned()
    });
    assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{hashes:?}");
}

#[test]
fn losing_focus_releases_held_keys() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    let roll = |lose_focus: bool| {
        let flight = desktop.fly("--aircraft trainer --seconds 2 --at '0 pause'");
        flight.wait_for_title("paused");
        desktop.xdotool("keydown Right key p");
        flight.wait_for_title("cockpit");
        if lose_focus {
            let root = desktop.xdotool("search --maxdepth 0 --name .*");
            desktop.xdotool(&format!("mousemove 479 299 windowmove {} -9 -9", flight.window()));
            desktop.xdotool(&format!("windowfocus {root}"));
        }
        let report = flight.report();
        desktop.xdotool("keyup Right");
        report.value("controls/roll") - report.value("controls/roll-trim")
    };
    assert!(roll(false) > 0.9);
    assert_eq!(roll(true), 0.0);
}

#[test]
fn minimising_pauses_the_flight_and_restoring_resumes_it() {
    let Some(desktop) = Desktop::with(&["openbox"]) else { return };
    let _manager = desktop.manage_windows();
    let flight = desktop.fly("--aircraft trainer");
    desktop.xdotool(&format!("windowminimize --sync {}", flight.window()));
    flight.wait_for_title("paused");
    desktop.xdotool(&format!("windowactivate --sync {}", flight.window()));
    flight.wait_for_title("cockpit");
    assert_eq!(flight.quit().value("state/crashed"), 0.0);
}

#[test]
fn a_window_of_one_pixel_keeps_the_flight() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    let flight = desktop.fly("--aircraft trainer --at '0 inspector'");
    desktop.xdotool(&format!("windowsize --sync {} 1 1", flight.window()));
    flight.keys("Tab Escape");
    flight.wait_for_title("paused");
    desktop.xdotool(&format!("windowsize --sync {} 480 300", flight.window()));
    wait_until("the menu", || (amber(&desktop) > 1000).then_some(()));
    flight.wait_for_event("aircraft-swapped");
    flight.quit();
}

#[test]
fn on_a_french_keyboard_the_same_fingers_fly_and_the_labels_are_learnt() {
    let Some(desktop) = Desktop::with(&["setxkbmap"]) else { return };
    assert!(desktop.command("setxkbmap").arg("fr").status().unwrap().success());
    let flight = desktop.fly("runway --aircraft trainer");
    // The keys at the places of a US keyboard's 2, W and Q.
    flight.keys("eacute p z");
    flight.wait_for_title("paused");
    flight.keys("ctrl+a");
    assert_eq!(flight.report().value("controls/throttle"), 1.0);
    assert!(desktop.home.read(SETTINGS).contains("W = \"Z\""));
}

#[test]
fn a_damaged_settings_file_is_named_and_kept_and_the_flight_goes_on() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    desktop.home.write(SETTINGS, "[window\n");
    let report = desktop.launch("--seconds 0.2 --at '0 sound off'").report();
    assert_eq!(report.0["ticks"], 24);
    assert!(desktop.home.read("err").contains("settings.toml:1:"));
    assert_eq!(desktop.home.read(SETTINGS), "[window\n");
}

#[test]
fn saved_weather_needs_no_saved_aircraft_and_a_misspelt_value_is_named() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    let values = "'hud/stlye' = 2\n'uninstalled/style' = 1";
    desktop.home.write(SETTINGS, format!("[flight]\nweather = 'Hazy'\n[values]\n{values}\n"));
    assert_eq!(desktop.fly("").quit().value("weather/visibility-m"), 4000.0);
    let errors = desktop.home.read("err");
    assert_eq!(errors.matches("under [values]").count(), 1, "{errors}");
    assert!(errors.contains("did you mean `hud/style`"), "{errors}");
}

#[test]
fn the_console_completes_and_recalls_commands() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    let flight = desktop.fly("--aircraft trainer");
    flight.keys("ctrl+Return");
    wait_until("the inspector", || {
        let panel = desktop.pixels().iter().filter(|pixel| pixel[..3] == [31, 23, 17]).count();
        (panel > 20_000).then_some(())
    });
    desktop.xdotool("type step\tcontrols/fla\t0.2\r");
    flight.keys("Up Return q u i t Return");
    assert_eq!(flight.report().value("controls/flaps"), 0.4);
}

#[test]
fn a_lost_graphics_device_is_opened_again_and_the_flight_is_the_same() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    let flight = desktop.fly("--at '0.2 lose-device' --at '1 pause' --at '1 menu'");
    flight.wait_for_title("paused");
    wait_until("the menu", || (amber(&desktop) > 1000).then_some(()));
    let report = flight.quit();
    assert_eq!(report.events("process-fault"), [""; 0]);
    assert_eq!(report.events("plugin-fault"), [""; 0]);
    let undisturbed = format!("run --seconds {}", report.value("time/sim-s"));
    assert_eq!(report.hash(), crate::common::hardpoint(&undisturbed).hash());
}

#[test]
fn after_its_process_is_killed_the_game_comes_back_in_the_same_flight_and_view() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    let flight = desktop.fly("");
    flight.keys("Return");
    flight.wait_for_title("trainer, cockpit");
    flight.keys("Tab F2");
    flight.wait_for_title("fighter, chase");
    flight.kill_game_process();
    flight.wait_for_event("recovered");
    flight.wait_for_title("fighter, chase");
    flight.focus();
    flight.quit();
}

#[test]
fn one_key_rewinds_out_of_a_crash() {
    let Some(desktop) = Desktop::with(&[]) else { return };

    let flight = desktop.fly("--set position/height-m=40 --set velocity/down-mps=30");
    flight.wait_for_event("crashed");
    flight.keys("p 4");
    flight.wait_for_event("rewound");
    assert_eq!(flight.quit().value("state/crashed"), 0.0);
}

#[test]
fn a_recording_is_watched_from_any_time_and_flown_on_from_there() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    desktop.home.json(&common::words("run --seconds 100 --at '48 aircraft glider' --record f.hpr"));
    let flight = desktop.fly("replay f.hpr");
    flight.keys("space Home F1");
    flight.wait_for_title("replay of trainer, cockpit, paused");
    flight.keys(&["Right"; 10].join(" "));
    flight.wait_for_title("replay of glider, cockpit, paused");
    // The next process shows the same moment.
    flight.kill_game_process();
    flight.wait_for_title("replay of glider, cockpit, paused");
    flight.focus();
    flight.keys("Tab t");
    flight.wait_for_title(": glider, cockpit");
    flight.keys("v");
    let report = flight.quit();
    assert!(report.value("time/sim-s") >= 50.0 && report.value("controls/speed-brake") == 1.0);
}

#[test]
fn an_add_on_that_would_hide_an_aircraft_is_installed_only_if_the_player_agrees() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    desktop.home.json(&common::words("new glider --lang toml"));
    for (answer, installed) in [("Escape", false), ("y", true)] {
        let flight = desktop.fly("--at '0 install glider'");
        flight.wait_for_title("paused");
        flight.keys(answer);
        flight.wait_for_title("cockpit");
        if installed {
            flight.wait_for_event("plugin-offered");
            flight.quit();
        } else {
            flight.wait_for_event("command-failed");
            flight.keys("ctrl+q");
            assert!(flight.failure().contains("you declined"));
        }
        assert_eq!(desktop.home.path("data/hardpoint/plugins/glider").exists(), installed);
    }
}

#[test]
fn with_no_display_it_says_so_and_names_the_run_command() {
    let message = common::Home::new().failure(&["fly"]);
    assert!(message.contains("no display") && message.contains("hardpoint run"), "{message}");
}

#[test]
fn a_scripted_command_that_fails_in_the_window_gives_status_1() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    for line in ["sound loud", "toggle controls/gaer"] {
        let message = desktop.launch(&format!("--seconds 0 --at '0 {line}'")).failure();
        assert!(message.contains(&format!("command-failed: `{line}`")), "{message}");
    }
    desktop.launch("--seconds 0 --at '0 sound off'").report();
}

#[test]
fn a_key_engages_the_autopilot_and_the_stick_takes_the_controls_back() {
    let Some(desktop) = Desktop::with(&[]) else { return };
    let flight = desktop.fly("--aircraft trainer --graphics wire");
    flight.keys("o shift+o");
    assert_eq!(flight.wait_for_event("autopilot")["detail"], "hold");
    desktop.xdotool("keydown Right");
    let handed_back = || desktop.home.read("events.jsonl").contains("off: you have control");
    wait_until("the hand-over", || handed_back().then_some(()));
    desktop.xdotool("keyup Right");
    assert_eq!(flight.quit().value("autopilot/mode"), 0.0);
}
