//! Keys, the mouse, macros and head tracking.

use std::net::UdpSocket;

use hardpoint::input::{ACTIONS, Chord, HeadTracker, Input, Wanted, key_map};
use hardpoint::settings::Settings;

use crate::rig::{Rig, assert_near};

#[test]
fn a_held_key_ramps_to_full_deflection_and_springs_back_to_the_trim() {
    let mut rig = Rig::new();
    rig.run("set controls/pitch-trim -0.1");
    rig.down("Down");
    rig.wait(0.15);
    assert!((0.0..0.5).contains(&rig.control("pitch")));
    rig.wait(0.15);
    assert_near(rig.control("pitch"), 0.9);
    rig.up("Down");
    rig.wait(0.2);
    assert_eq!(rig.control("pitch"), -0.1);
    rig.panel.ran.clear();
    rig.wait(1.0);
    assert!(rig.panel.ran.is_empty(), "a stick at rest must leave the control alone");
}

#[test]
fn a_tap_within_one_frame_moves_the_throttle_one_step() {
    let mut rig = Rig::new();
    rig.tap("W");
    rig.wait(1.0);
    assert_near(rig.control("throttle"), 0.05);
}

#[test]
fn shift_does_not_take_the_stick_away_but_does_change_other_keys() {
    let mut rig = Rig::new();
    rig.down("Shift+Right");
    ["F", "F", "Shift+F", "Shift+G"].into_iter().for_each(|key| rig.tap(key));
    rig.wait(0.5);
    assert_eq!(["roll", "flaps", "gear"].map(|name| rig.control(name)), [1.0, 0.25, 0.0]);
}

#[test]
fn whatever_is_pressed_losing_focus_leaves_the_stick_centred_and_the_levers_still() {
    let keys = ["Up", "Down", "Left", "Shift+Right", "A", "D", "W", "S", "Z", "Comma", "J"];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..50 {
        let mut rig = Rig::new();
        for _ in 0..30 {
            let key = keys[random.usize(..keys.len())];
            if random.bool() {
                rig.down(key)
            } else {
                rig.up(key)
            }
            rig.wait(random.f64() * 0.1);
            assert!(rig.panel.values.values().all(|value| value.abs() <= 1.0));
        }
        rig.input.release_keys(&mut rig.settings, &mut rig.panel);
        rig.wait(0.3);
        rig.panel.ran.clear();
        rig.wait(0.2);
        assert_eq!((rig.control("roll"), rig.control("yaw"), rig.panel.ran.len()), (0.0, 0.0, 0));
        assert_eq!(rig.input.look_rates(&rig.settings), [0.0; 2]);
    }
}

#[test]
fn every_default_key_is_a_real_key_and_has_one_job() {
    let keys =
        ACTIONS.iter().flat_map(|(_, actions)| *actions).flat_map(|a| a.0.split_whitespace());
    let keys: Vec<Chord> = keys.map(|key| key.parse().unwrap()).collect();
    let map = key_map(&Settings::default(), "");
    assert_eq!(map.len(), keys.len());
    assert!(keys.iter().all(|key| map.contains_key(key)));
}

#[test]
fn a_key_bound_for_one_aircraft_works_its_own_control_and_only_there() {
    let mut rig = Rig::new();
    rig.input.aircraft = "helicopter".into();
    rig.input.capture(Wanted::Command("move collective 0.5".into()), true);
    rig.tap("W");
    for aircraft in ["helicopter", "trainer", "trainer"] {
        rig.input.aircraft = aircraft.into();
        rig.tap("W");
        rig.wait(0.2);
    }
    assert_near(rig.control("collective"), 0.05);
    assert_near(rig.control("throttle"), 0.1);
}

#[test]
fn the_mouse_flies_from_a_centre_that_can_be_reset() {
    let mut rig = Rig::new();
    rig.input.point(Some([0.9, 0.0]));
    rig.wait(0.1);
    assert_eq!(rig.control("roll"), 0.0);
    rig.run("mouse on");
    rig.wait(0.1);
    assert_eq!(rig.control("roll"), 1.0);
    rig.tap("Z");
    rig.input.point(Some([0.9, 0.3]));
    rig.wait(0.1);
    assert!(rig.control("roll") == 0.0 && rig.control("pitch") > 0.1);
    rig.input.point(None);
    rig.wait(0.1);
    assert_eq!(rig.control("pitch"), 0.0);
}

#[test]
fn a_macro_kept_on_a_letter_repeats_what_the_keys_did_with_the_same_timing() {
    let mut rig = Rig::new();
    rig.tap("9");
    rig.down("W");
    rig.wait(0.5);
    rig.up("W");
    rig.wait(1.0);
    rig.tap("F");
    rig.tap("Alt+T");
    assert_near(rig.control("throttle"), 0.25);

    let mut again = Rig { settings: rig.settings, ..Rig::new() };
    again.tap("Alt+T");
    again.wait(1.4);
    assert_near(again.control("throttle"), 0.25);
    assert_eq!(again.control("flaps"), 0.0);
    again.wait(0.2);
    assert_eq!(again.control("flaps"), 0.25);
}

#[test]
fn a_macro_that_plays_itself_is_stopped_and_named() {
    let mut rig = Rig::new();
    rig.settings.macros.insert("loop".into(), vec!["pause".into(), "macro play loop".into()]);
    rig.run("macro play loop");
    rig.wait(1.0);
    assert_eq!(rig.panel.ran.len(), 16);
    assert!(rig.panel.complaints[0].contains("`loop`"));
}

#[test]
fn head_tracking_is_off_and_local_by_default_and_takes_only_whole_finite_poses() {
    let mut settings = Settings::default().head_tracking;
    assert!(!settings.enabled && settings.address.ip().is_loopback());
    settings.address.set_port(0);
    let mut tracker = HeadTracker::listen(settings.address).unwrap();
    let opentrack = UdpSocket::bind(settings.address).unwrap();
    opentrack.connect(tracker.address().unwrap()).unwrap();
    let packet = |numbers: &[f64]| numbers.iter().flat_map(|n| n.to_le_bytes()).collect::<Vec<_>>();
    for numbers in [&[0.0, 10.0, 0.0, 30.0, -5.0, 2.0][..], &[f64::NAN; 6], &[1.0; 5], &[1.0; 7]] {
        opentrack.send(&packet(numbers)).unwrap();
    }
    let pose = (0..500).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(2));
        tracker.pose()
    });
    let pose = pose.unwrap();
    assert_eq!((pose.yaw_deg, pose.pitch_deg, pose.offset_body_m[2]), (30.0, -5.0, -0.1));
}

#[test]
fn the_trigger_is_let_go_after_a_double_tap_and_after_key_and_mouse_together() {
    let mut rig = Rig::new();
    for presses in [["Space", "Space"], ["Shift+Space", "MouseLeft"]] {
        for press in presses {
            rig.tap(press);
            rig.wait(0.05);
            assert_eq!(rig.control("trigger"), 1.0);
        }
        rig.wait(0.2);
        assert_eq!(rig.control("trigger"), 0.0);
    }
}

#[test]
fn a_trigger_tapped_while_time_stands_still_is_off_when_it_goes_on() {
    for forget in [Input::forget_taps, Input::forget_holds] {
        let mut rig = Rig::new();
        rig.tap("Space");
        forget(&mut rig.input, &mut rig.panel);
        assert_eq!(rig.control("trigger"), 0.0);
    }
}

#[test]
fn going_back_into_a_manoeuvre_frees_only_the_controls_that_the_player_has_touched() {
    let mut rig = Rig::new();
    let go_back = |rig: &mut Rig| {
        rig.run("set controls/roll 1; set controls/trigger 1; set controls/flaps 1");
        rig.input.resume_from_the_past(&mut rig.panel);
        rig.wait(0.1);
        ["roll", "trigger", "flaps"].map(|name| rig.control(name))
    };
    assert_eq!(go_back(&mut rig), [1.0; 3]);
    ["Right", "Space"].into_iter().for_each(|key| rig.tap(key));
    rig.wait(0.5);
    assert_eq!(rig.control("trigger"), 0.0, "a tap frees a trigger that was left on");
    for line in ["set controls/flaps 0", "hold flaps 0.5", "let-go flaps"] {
        rig.run(line);
        rig.wait(0.1);
    }
    assert_eq!(go_back(&mut rig), [0.0, 0.0, 1.0], "a lever that was once held stays put");
}

#[test]
fn stopping_a_macro_lets_go_of_what_it_holds() {
    let mut rig = Rig::new();
    let lines = ["hold trigger 1", "hold roll 1", "wait 10"];
    rig.settings.macros.insert("burst".into(), lines.map(String::from).into());
    for (line, held) in [("macro play burst", 1.0), ("macro stop", 0.0)] {
        rig.run(line);
        rig.wait(0.5);
        assert_eq!([rig.control("trigger"), rig.control("roll")], [held; 2]);
    }
}
