//! Linux, where gilrs leaves out devices with no buttons or a single axis, and ALSA is talkative.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::{DirEntryExt, MetadataExt};
use std::time::Duration;

use evdev::{AbsoluteAxisCode, Device, EventSummary, KeyCode, PropType};
use gilrs::LinuxGamepadExt;

use crate::input::Change;
use crate::input::hardware::Reporter;

/// Above any id that gilrs gives.
const FIRST_ID: usize = 1 << 16;

/// Until the result is dropped, ALSA does not fill the terminal with complaints that it has no device.
pub fn quiet_sound() -> impl Sized {
    alsa::Output::local_error_handler()
}

fn axis_name(axis: AbsoluteAxisCode) -> String {
    format!("axis-{}", axis.0)
}

fn has(device: &Device, axis: AbsoluteAxisCode) -> bool {
    device.supported_absolute_axes().is_some_and(|axes| axes.contains(axis))
}

/// gilrs has no name for a stick's throttle slider.
pub fn name_throttle(roles: &mut BTreeMap<String, String>, pad: &gilrs::Gamepad) {
    let slider = AbsoluteAxisCode::ABS_THROTTLE;
    if Device::open(pad.devpath()).is_ok_and(|device| has(&device, slider)) {
        roles.insert("throttle".into(), axis_name(slider));
    }
}

fn is_skipped_by_gilrs(device: &Device) -> bool {
    let axes = device.supported_absolute_axes().map_or(0, |axes| axes.iter().count());
    let keys = device.supported_keys();
    let buttons = keys.map_or(0, |keys| keys.iter().count());
    let pointer = keys.is_some_and(|keys| keys.contains(KeyCode::BTN_LEFT))
        || [PropType::ACCELEROMETER, PropType::DIRECT, PropType::POINTER]
            .iter()
            .any(|property| device.properties().contains(*property))
        // Keyboards report their volume wheel as an axis.
        || has(device, AbsoluteAxisCode::ABS_VOLUME);
    !pointer && axes > 0 && (buttons == 0 || axes == 1)
}

/// Looks for new devices every second, and reads each on its own thread.
pub fn watch_pedals(reporter: &Reporter) {
    let mut seen = BTreeSet::new();
    let mut id = FIRST_ID;
    loop {
        let nodes = std::fs::read_dir("/dev/input").into_iter().flatten().flatten();
        let mut nodes: Vec<_> = nodes.collect();
        nodes.sort_by_key(|node| node.file_name());
        for node in nodes {
            // Opening is slow, so each node is tried once, and again if its permissions change.
            let changed = node.metadata().map(|meta| (meta.ctime(), meta.ctime_nsec())).ok();
            if !seen.insert((node.ino(), changed)) || seen.contains(&(node.ino(), None)) {
                continue;
            }
            let Ok(device) = Device::open(node.path()) else { continue };
            seen.insert((node.ino(), None));
            if is_skipped_by_gilrs(&device) {
                id += 1;
                let reporter = reporter.clone();
                std::thread::spawn(move || {
                    read(device, id, &reporter);
                    reporter.report(id, Change::Disconnected(()))
                });
            }
        }
        std::thread::sleep(Duration::from_secs(1));
    }
}

fn read(mut device: Device, id: usize, reporter: &Reporter) -> Option<()> {
    let axes: Vec<_> = device.get_absinfo().ok()?.collect();
    let moved = |axis: AbsoluteAxisCode, raw: i32| {
        let (_, info) = axes.iter().find(|(known, _)| *known == axis)?;
        let (min, max) = (f64::from(info.minimum()), f64::from(info.maximum()));
        let position = (f64::from(raw) - min) / (max - min) * 2.0 - 1.0;
        // A device may declare an axis that has no travel.
        position.is_finite().then(|| Change::Axis(axis_name(axis), position))
    };
    // Pedals without a twist axis put the rudder on Z, or on the only axis that they have.
    let rudders = [AbsoluteAxisCode::ABS_RUDDER, AbsoluteAxisCode::ABS_RZ, AbsoluteAxisCode::ABS_Z];
    let first = axes.first()?.0;
    let rudder = rudders.into_iter().find(|axis| has(&device, *axis)).unwrap_or(first);
    let name = device.name().unwrap_or("Pedals");
    let role =
        if axes.len() == 1 && !name.to_lowercase().contains("rudder") { "z" } else { "twist" };
    reporter
        .report(id, Change::Connected(name.into(), [(role.into(), axis_name(rudder))].into()))?;
    for change in axes.iter().filter_map(|(axis, info)| moved(*axis, info.value())) {
        reporter.report(id, change)?;
    }
    loop {
        for event in device.fetch_events().ok()? {
            let change = match event.destructure() {
                EventSummary::AbsoluteAxis(_, axis, raw) => moved(axis, raw),
                EventSummary::Key(_, key, state) => {
                    Some(Change::Button(format!("button-{}", key.0), state != 0))
                }
                _ => None,
            };
            if let Some(change) = change {
                reporter.report(id, change)?;
            }
        }
    }
}
