//! Sticks, levers, switch panels and gamepads.

use hardpoint::input::{AxisBinding, Change, DeviceEvent, Wanted};

use crate::rig::{Rig, assert_near};

const STICK: usize = 0;
const TWIN: usize = 1;
const PANEL: usize = 2;
const PAD: usize = 3;

impl Rig {
    /// Two sticks alike, a panel with a switch left on, and a gamepad, as they report at start-up.
    fn plug_in(mut self) -> Self {
        for line in include_str!("samples/desk.jsonl").lines() {
            let event = serde_json::from_str(line).unwrap();
            self.input.device_event(&event, &mut self.settings, &mut self.panel);
            self.wait(0.05);
        }
        self
    }

    fn send(&mut self, device: usize, change: Change) {
        let event = DeviceEvent { time_s: 5.0, device, change };
        self.input.device_event(&event, &mut self.settings, &mut self.panel);
        self.wait(0.05);
    }

    fn sweep(&mut self, device: usize, axis: &str, positions: &[f64]) {
        for position in positions {
            self.send(device, Change::Axis(axis.into(), *position));
        }
    }

    fn button(&mut self, device: usize, button: &str, down: bool) {
        self.send(device, Change::Button(button.into(), down));
    }
}

#[test]
fn an_unbound_stick_flies_and_unplugging_it_warns_and_centres_the_controls() {
    let mut rig = Rig::new().plug_in();
    rig.sweep(STICK, "axis-0", &[1.0]);
    rig.sweep(STICK, "axis-1", &[1.0]);
    assert_eq!((rig.control("roll"), rig.control("pitch")), (1.0, -1.0));
    rig.send(STICK, Change::Disconnected(()));
    assert_eq!((rig.control("roll"), rig.control("pitch")), (0.0, 0.0));
    assert_eq!(rig.panel.complaints, ["Stick was unplugged"]);
}

#[test]
fn a_lever_takes_over_only_once_it_is_moved_and_gives_way_to_the_keys() {
    let mut rig = Rig::new().plug_in();
    assert!(rig.panel.ran.is_empty(), "noise moved something: {:?}", rig.panel.ran);
    rig.sweep(STICK, "axis-6", &[-0.5, 0.0]);
    assert_near(rig.control("throttle"), 0.5);
    rig.tap("3");
    rig.sweep(STICK, "axis-6", &[0.01, -0.01, 0.0]);
    assert_eq!(rig.control("throttle"), 1.0);
    rig.sweep(STICK, "axis-6", &[1.0]);
    assert_eq!(rig.control("throttle"), 0.0);
}

#[test]
fn a_gamepad_stick_moves_the_throttle_and_leaves_it_there() {
    let mut rig = Rig::new().plug_in();
    rig.sweep(PAD, "axis-4", &[1.0; 10]);
    rig.sweep(PAD, "axis-4", &[0.06; 10]);
    assert_near(rig.control("throttle"), 0.3);
}

#[test]
fn binding_picks_the_axis_that_moves_over_levers_that_rest_off_centre() {
    let mut rig = Rig::new().plug_in();
    rig.input.capture(Wanted::Control("collective".into()), false);
    rig.sweep(STICK, "axis-6", &[-0.91, -0.89]);
    rig.sweep(STICK, "axis-9", &[1.0, 0.99]);
    rig.sweep(PANEL, "axis-2", &[0.6, 0.2, -1.0]);
    assert_eq!(rig.input.capturing(), None);
    assert_eq!((rig.control("collective"), rig.control("throttle")), (1.0, 0.0));
}

#[test]
fn a_switch_that_is_always_on_neither_fires_at_start_nor_is_captured() {
    let mut rig = Rig::new();
    let buttons = &mut rig.settings.devices.entry("Switch panel".into()).or_default().buttons;
    buttons.insert("button-7".into(), "toggle gear on | toggle gear off".into());
    let mut rig = rig.plug_in();
    rig.input.capture(Wanted::Command("hold brakes 1".into()), false);
    rig.button(PANEL, "button-7", true);
    rig.button(STICK, "button-1", true);
    rig.button(STICK, "button-1", false);
    assert!(rig.panel.ran.is_empty());

    rig.button(PANEL, "button-7", false);
    for down in [true, false] {
        rig.button(STICK, "button-1", down);
        rig.button(PANEL, "button-7", down);
        assert_eq!([rig.control("gear"), rig.control("brakes")], [f64::from(down); 2]);
    }
}

#[test]
fn two_sticks_alike_are_bound_apart_and_one_plugged_back_in_keeps_its_job() {
    let mut rig = Rig::new().plug_in();
    rig.input.capture(Wanted::Control("yaw".into()), false);
    rig.sweep(TWIN, "axis-0", &[0.7]);
    rig.send(TWIN, Change::Disconnected(()));
    rig.send(9, Change::Connected("Stick".into(), Default::default()));
    rig.sweep(9, "axis-0", &[0.0, 1.0]);
    rig.sweep(STICK, "axis-0", &[-1.0]);
    assert_eq!((rig.control("yaw"), rig.control("roll")), (1.0, -1.0));
}

#[test]
fn a_layer_button_gives_another_button_a_second_job() {
    let mut rig = Rig::new().plug_in();
    let buttons = &mut rig.settings.devices.entry("Pad".into()).or_default().buttons;
    buttons.insert("button-1".into(), "layer pinky".into());
    buttons.insert("pinky+button-304".into(), "toggle gear".into());
    rig.button(PAD, "button-1", true);
    rig.button(PAD, "button-304", true);
    assert_eq!((rig.control("gear"), rig.control("brakes")), (1.0, 0.0));
}

#[test]
fn calibration_makes_a_worn_stick_centre_and_reach_both_ends() {
    let mut rig = Rig::new().plug_in();
    rig.input.capture(Wanted::Calibration("Stick".into()), false);
    rig.sweep(STICK, "axis-0", &[0.7, -0.6, 0.2]);
    rig.input.finish_calibration(&mut rig.settings);
    for (position, roll) in [(0.7, 1.0), (-0.6, -1.0), (0.2, 0.0)] {
        rig.sweep(STICK, "axis-0", &[position]);
        assert_near(rig.control("roll"), roll);
    }
}

#[test]
fn any_dead_zone_and_curve_keep_an_axis_in_order_and_at_full_travel() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (dead_zone, curve, invert) = (random.f64(), random.f64(), random.bool());
        let binding = AxisBinding { dead_zone, curve, ..AxisBinding::new("roll", invert) };
        let sign = if invert { -1.0 } else { 1.0 };
        let travel = || (-20..=20).map(|step| sign * f64::from(step) / 20.0);
        assert!(travel().map(|position| binding.deflection(position)).is_sorted());
        assert!(travel().map(|position| binding.share(position)).is_sorted());
        assert_near(binding.deflection(sign), 1.0);
        assert_eq!((binding.share(-sign), binding.share(sign)), (0.0, 1.0));
        assert_eq!(binding.deflection(dead_zone * 0.89), 0.0);
    }
}

#[test]
fn an_unbound_stick_fires_with_its_trigger_and_a_switch_panel_does_not() {
    let mut rig = Rig::new().plug_in();
    for (device, firing) in [(PANEL, 0.0), (STICK, 1.0)] {
        rig.button(device, "button-288", true);
        assert_eq!(rig.control("trigger"), firing);
    }
    rig.button(STICK, "button-288", false);
    rig.wait(0.1);
    assert_eq!(rig.control("trigger"), 0.0);
}
