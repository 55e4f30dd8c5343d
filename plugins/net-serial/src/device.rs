//! Naming and opening a serial device.

use std::io;
use std::time::Duration;

use hardpoint_plugin_api::sdk::Result;
use serialport::{ErrorKind, SerialPort};

const FORM: &str = "give serial:DEVICE:BAUD, as in serial:COM3:115200";
const BAUDS: std::ops::RangeInclusive<u32> = 300..=12_000_000;
/// The longest that a read waits, and so that a frame waits to be written.
const WAIT: Duration = Duration::from_millis(4);

pub type Line = Box<dyn SerialPort>;

pub struct Device {
    pub path: String,
    pub baud: u32,
}

impl Device {
    pub fn parse(options: &str) -> Result<Device> {
        // A device's path may hold colons.
        let parts = options.rsplit_once(':').map(|(path, baud)| (path.trim(), baud.trim()));
        let (path, baud) = parts.filter(|(path, _)| !path.is_empty()).ok_or(FORM)?;
        let rate = baud.parse().ok().filter(|rate| BAUDS.contains(rate));
        let (least, most) = BAUDS.into_inner();
        let baud = rate.ok_or(format!("`{baud}` is not a baud rate, from {least} to {most}"))?;
        Ok(Device { path: path.into(), baud })
    }

    pub fn open(&self) -> Result<Line> {
        let line = serialport::new(&self.path, self.baud).timeout(WAIT).open();
        let line = line.map_err(|error| self.explain(&error))?;
        // Closing a copy lifts the terminal's exclusive mode and keeps the lock. That mode outlasts a
        // crash on a pty, and would shut out the process that takes over.
        drop(line.try_clone());
        Ok(line)
    }

    fn explain(&self, error: &serialport::Error) -> String {
        let path = &self.path;
        match error.kind() {
            ErrorKind::Io(io::ErrorKind::NotFound) => {
                format!("there is no device {path}; check its name, and that it is plugged in")
            }
            ErrorKind::Io(io::ErrorKind::PermissionDenied) => format!(
                "this user may not use {path}; on Linux, join the group that owns it, often `dialout`"
            ),
            ErrorKind::NoDevice => format!("{path} is in use by another program, or gone: {error}"),
            _ => format!("{path} does not work as a serial device at {} baud: {error}", self.baud),
        }
    }
}
