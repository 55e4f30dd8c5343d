//! A driver's open port: the host's side of the net ABI.
#![allow(unsafe_code, reason = "the host's side of the net ABI")]

use std::ffi::c_void;
use std::ptr;

use anyhow::{Context, Error, Result, ensure};
use hardpoint_plugin_api::abi::net::{Inbox, LinkState, NetTable, Opening};
use hardpoint_plugin_api::abi::{Bytes, OK};
use hardpoint_plugin_api::description::DriverDescription;
use hardpoint_plugin_api::sdk::net::Link;

use super::{Address, Side};
use crate::plugins::{Code, Instance, Private, Table};
use crate::{Fault, Version};

const PATIENCE_MS: u64 = 1_500;
/// In one call to a driver.
const MOST_DATAGRAMS: usize = 4_096;

// SAFETY: it is `repr(C)`, and is a `Base` and then optional functions.
unsafe impl Table for NetTable {}

/// What a call to a driver has delivered. Its memory serves again for the next.
#[derive(Default)]
pub(super) struct Arrivals {
    bytes: Vec<u8>,
    /// Each sender, with the length of its datagram.
    parts: Vec<(Address, usize)>,
    most_bytes: usize,
    /// How many broke the ABI's limits.
    pub refused: u64,
}

impl Arrivals {
    pub fn datagrams(&self) -> impl Iterator<Item = (Address, &[u8])> {
        let mut rest = &self.bytes[..];
        self.parts.iter().filter_map(move |&(from, length)| Some((from, rest.split_off(..length)?)))
    }
}

/// Dropping it closes the port.
pub(super) struct Carrier {
    instance: Instance,
    table: NetTable,
    port: Private,
}

fn create(code: Code) -> Result<(Instance, NetTable, DriverDescription)> {
    let table: NetTable = code.table()?;
    for (name, present) in [
        ("open", table.open.is_some()),
        ("close", table.close.is_some()),
        ("describe", table.describe.is_some()),
        ("send", table.send.is_some()),
        ("receive", table.receive.is_some()),
    ] {
        ensure!(present, "its table has no `{name}`");
    }
    let (instance, description) = Instance::create(code, PATIENCE_MS)?;
    Ok((instance, table, description))
}

/// A net driver's trial, which opens nothing. Gives its title.
pub fn try_out(code: Code) -> Result<String> {
    Ok(create(code)?.2.title)
}

impl Carrier {
    /// A refusal is a plain error, and a panic a [`Fault`].
    pub fn open(code: Code, options: &str, side: Side, resume: &str) -> Result<Carrier> {
        let (instance, table, _) = create(code)?;
        let opening = Opening {
            size: size_of::<Opening>() as u32,
            listens: (side == Side::Listener).into(),
            options: Bytes::lend(options),
            resume: Bytes::lend(resume),
        };
        let (open, mut port) = (table.open.context("its table has no `open`")?, ptr::null_mut());
        // SAFETY: the instance is this table's, and both pointers outlive the call.
        let entry = |pointer| unsafe { open(pointer, &opening, &mut port) };
        instance.ask(entry)?.map_err(Error::msg)?;
        Ok(Carrier { instance, table, port: Private(port) })
    }

    pub fn version(&self) -> &Version {
        &self.instance.code.version
    }

    pub fn link(&self) -> Result<Link, Fault> {
        let (size, empty) = (size_of::<LinkState>() as u32, Bytes::lend(""));
        let mut state = LinkState {
            size,
            datagram_bytes: 0,
            overhead_bytes: 0,
            bytes_per_s: 0.0,
            corrupt: 0,
            bound: empty,
            resume: empty,
            trouble: empty,
        };
        let mut texts = <[String; 3]>::default();
        // SAFETY: the port is this table's, and the text is lent until the next call about it. It is
        // read under the plugin's mark, so that a bad pointer is blamed on the plugin.
        self.instance.call(|_| unsafe {
            let status = self.table.describe.map_or(OK, |entry| entry(self.port.0, &mut state));
            if status == OK {
                texts =
                    [state.bound, state.resume, state.trouble].map(|text| text.as_text().into());
            }
            status
        })?;
        if state.datagram_bytes == 0 || !(0.0..f64::INFINITY).contains(&state.bytes_per_s) {
            let cause = "described a link with no datagram size, or an impossible rate";
            return Err(self.instance.fault(cause.into()));
        }
        let [bound, resume, trouble] = texts;
        Ok(Link {
            datagram_bytes: state.datagram_bytes as usize,
            overhead_bytes: state.overhead_bytes as usize,
            bytes_per_s: Some(state.bytes_per_s).filter(|&rate| rate > 0.0),
            corrupt: state.corrupt,
            bound,
            resume,
            trouble: Some(trouble).filter(|why| !why.is_empty()),
        })
    }

    /// Says whether the driver took it.
    pub fn send(&self, to: &Address, datagram: &[u8]) -> Result<bool, Fault> {
        let (to, datagram) = (Bytes::lend(to.as_bytes()), Bytes::lend(datagram));
        // SAFETY: the port is this table's, and the bytes outlive the call.
        let entry =
            |_| self.table.send.map_or(OK, |send| unsafe { send(self.port.0, to, datagram) });
        Ok(self.instance.ask(entry)?.is_ok())
    }

    /// Replaces `arrivals` with what has come, of at most `most_bytes` each.
    pub fn receive(&self, arrivals: &mut Arrivals, most_bytes: usize) -> Result<(), Fault> {
        unsafe extern "C" fn deliver(arrivals: *mut c_void, from: Bytes, datagram: Bytes) {
            // SAFETY: the context is the arrivals, borrowed until `receive` returns; the bytes are lent.
            let (arrivals, from, datagram) = unsafe {
                (&mut *arrivals.cast::<Arrivals>(), from.as_slice(), datagram.as_slice())
            };
            let fits =
                arrivals.parts.len() < MOST_DATAGRAMS && datagram.len() <= arrivals.most_bytes;
            match Address::new(from).filter(|_| fits) {
                Some(from) => {
                    arrivals.bytes.extend_from_slice(datagram);
                    arrivals.parts.push((from, datagram.len()));
                }
                None => arrivals.refused += 1,
            }
        }
        arrivals.bytes.clear();
        arrivals.parts.clear();
        (arrivals.most_bytes, arrivals.refused) = (most_bytes, 0);
        let (size, context) = (size_of::<Inbox>() as u32, ptr::from_mut(arrivals).cast());
        let inbox = Inbox { size, most: MOST_DATAGRAMS as u32, context, deliver };
        // SAFETY: the port is this table's, and the inbox outlives the call.
        self.instance
            .call(|_| self.table.receive.map_or(OK, |entry| unsafe { entry(self.port.0, &inbox) }))
    }
}

impl Drop for Carrier {
    /// Even after a fault, or no other version could have the device.
    fn drop(&mut self) {
        // SAFETY: the port is this table's, and is closed once.
        _ = self
            .instance
            .call(|_| self.table.close.map_or(OK, |close| unsafe { close(self.port.0) }));
    }
}
