//! What is particular to an operating system's joysticks and sound. Processes and files are in
//! [`hardpoint_engine::platform`].

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(not(target_os = "linux"))]
pub use other::*;

/// Windows and macOS, where gilrs and kira are all that is used.
#[cfg(not(target_os = "linux"))]
mod other {
    use std::collections::BTreeMap;

    pub fn watch_pedals(_: &crate::input::hardware::Reporter) {}

    pub fn name_throttle(_: &mut BTreeMap<String, String>, _: &gilrs::Gamepad) {}

    pub fn quiet_sound() -> impl Sized {}
}
