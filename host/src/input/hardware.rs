//! Real devices, read on threads of their own so that a slow one never delays a frame.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Instant;

use gilrs::{Axis, Button, EventType, Gamepad, GilrsBuilder, ev::Code};

use super::{Change, DeviceEvent};
use crate::platform;

/// Starts listening. With no devices, or no way to reach them, nothing ever arrives.
pub fn listen() -> Receiver<DeviceEvent> {
    let (sender, events) = mpsc::channel();
    let reporter = Reporter { sender, start: Instant::now() };
    std::thread::spawn({
        let reporter = reporter.clone();
        move || platform::watch_pedals(&reporter)
    });
    std::thread::spawn(move || read_gilrs(&reporter));
    events
}

#[derive(Clone)]
pub(crate) struct Reporter {
    sender: Sender<DeviceEvent>,
    start: Instant,
}

impl Reporter {
    /// `None` once nobody listens.
    pub fn report(&self, device: usize, change: Change) -> Option<()> {
        let time_s = self.start.elapsed().as_secs_f64();
        self.sender.send(DeviceEvent { time_s, device, change }).ok()
    }
}

/// The high half of a code is its kind, which the name already says.
fn part(kind: &str, code: Code) -> String {
    format!("{kind}-{}", code.into_u32() & 0xffff)
}

fn button_name(button: Button, code: Code) -> String {
    match button {
        Button::DPadUp => "hat-up".into(),
        Button::DPadDown => "hat-down".into(),
        Button::DPadLeft => "hat-left".into(),
        Button::DPadRight => "hat-right".into(),
        _ => part("button", code),
    }
}

fn connected(pad: &Gamepad) -> Change {
    let axes = [
        ("x", Axis::LeftStickX),
        ("y", Axis::LeftStickY),
        ("z", Axis::LeftZ),
        ("right-x", Axis::RightStickX),
        ("right-y", Axis::RightStickY),
        ("twist", Axis::RightZ),
    ];
    let buttons = [
        ("south", Button::South),
        ("east", Button::East),
        ("north", Button::North),
        ("west", Button::West),
        ("left-bumper", Button::LeftTrigger),
        ("right-bumper", Button::RightTrigger),
        ("left-trigger", Button::LeftTrigger2),
        ("right-trigger", Button::RightTrigger2),
        ("left-stick", Button::LeftThumb),
        ("right-stick", Button::RightThumb),
        ("start", Button::Start),
        ("select", Button::Select),
    ];
    let axes = axes.map(|(role, axis)| Some((role.into(), part("axis", pad.axis_code(axis)?))));
    let buttons =
        buttons.map(|(role, it)| Some((role.into(), part("button", pad.button_code(it)?))));
    let mut roles: BTreeMap<_, _> = axes.into_iter().chain(buttons).flatten().collect();
    platform::name_throttle(&mut roles, pad);
    Change::Connected(pad.os_name().into(), roles)
}

fn read_gilrs(reporter: &Reporter) -> Option<()> {
    let builder = GilrsBuilder::new().with_default_filters(false).with_force_feedback(false);
    let mut gilrs = builder.add_included_mappings(false).add_env_mappings(false).build().ok()?;
    for (id, pad) in gilrs.gamepads() {
        reporter.report(id.into(), connected(&pad))?;
    }
    loop {
        let Some(event) = gilrs.next_event_blocking(None) else { continue };
        let report = |change| reporter.report(event.id.into(), change);
        match event.event {
            EventType::Connected => report(connected(&gilrs.gamepad(event.id)))?,
            EventType::Disconnected => report(Change::Disconnected(()))?,
            EventType::ButtonPressed(it, code) => {
                report(Change::Button(button_name(it, code), true))?
            }
            EventType::ButtonReleased(it, code) => {
                report(Change::Button(button_name(it, code), false))?;
            }
            EventType::ButtonChanged(Button::LeftTrigger2 | Button::RightTrigger2, value, code) => {
                report(Change::Axis(part("trigger", code), f64::from(value) * 2.0 - 1.0))?;
            }
            EventType::AxisChanged(hat @ (Axis::DPadX | Axis::DPadY), value, _) => {
                let [less, more] =
                    if hat == Axis::DPadX { ["left", "right"] } else { ["down", "up"] };
                report(Change::Button(format!("hat-{less}"), value < -0.5))?;
                report(Change::Button(format!("hat-{more}"), value > 0.5))?;
            }
            EventType::AxisChanged(_, value, code) => {
                report(Change::Axis(part("axis", code), value.into()))?;
            }
            _ => {}
        }
    }
}
