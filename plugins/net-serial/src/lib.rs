//! Datagrams over a serial line: `serial:DEVICE:BAUD`, with 8 data bits, no parity and 1 stop bit.

mod device;
mod slip;
mod worker;

use device::Device;
use hardpoint_plugin_api::sdk::net::{FAR_END, Link, Net, Opening};
use hardpoint_plugin_api::sdk::{Export, Result};
use worker::Worker;

/// With its start and stop bits.
const BITS_PER_BYTE: f64 = 10.0;
/// Two values in 256 take two bytes on the line.
const ESCAPING: f64 = 258.0 / 256.0;

struct Serial {
    baud: u32,
    worker: Worker,
}

impl Net for Serial {
    fn open(opening: &Opening) -> Result<Self> {
        let device = Device::parse(opening.options)?;
        let line = device.open()?;
        Ok(Serial { baud: device.baud, worker: Worker::start(device, line)? })
    }

    fn link(&self) -> Link {
        let health = self.worker.health();
        Link {
            datagram_bytes: slip::DATAGRAM_BYTES,
            overhead_bytes: slip::OVERHEAD_BYTES,
            bytes_per_s: Some(f64::from(self.baud) / BITS_PER_BYTE / ESCAPING),
            corrupt: health.damaged,
            trouble: health.trouble,
            ..Link::default()
        }
    }

    fn send(&mut self, _: &str, datagram: &[u8]) -> bool {
        self.worker.write(slip::frame(datagram))
    }

    fn receive(&mut self, most: usize, deliver: &mut dyn FnMut(&str, &[u8])) {
        self.worker.arrived().take(most).for_each(|datagram| deliver(FAR_END, &datagram));
    }
}

hardpoint_plugin_api::export_plugin![
    Export::net::<Serial>("serial").summary("SLIP over a serial line: serial:DEVICE:BAUD")
];
