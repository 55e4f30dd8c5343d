//! The net trait: a carrier of datagrams.

use std::ffi::c_void;

use super::ffi::guard;
use super::lifecycle::{Lifecycle, base};
use super::{Export, Result, Source};
use crate::abi::net::{self as abi, LinkState, NET, NetTable};
use crate::abi::{Bytes, FAILED, OK, Status};
use crate::description::DriverDescription;

/// The address of a caller's server, and of the other end of a line.
pub const FAR_END: &str = "";

/// One open port. No function may wait for a device or a network, and dropping it frees the device.
///
/// An address is text of up to 63 bytes that stays the same for a peer through a reload.
pub trait Net: Sized + 'static {
    /// Opens it. The player reads an error's text, after the port's name.
    fn open(opening: &Opening) -> Result<Self>;

    /// What it is like now.
    fn link(&self) -> Link;

    /// Sends a datagram, whole or not at all, and says whether it did.
    fn send(&mut self, to: &str, datagram: &[u8]) -> bool;

    /// Delivers what has arrived, with its sender's address: at most `most` datagrams, good or bad.
    fn receive(&mut self, most: usize, deliver: &mut dyn FnMut(&str, &[u8]));
}

/// A port that the player has asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Opening<'a> {
    /// What follows the driver's id and a colon in `--port`.
    pub options: &'a str,
    /// It waits for whoever calls. Otherwise it calls the one server that the options name.
    pub listens: bool,
    /// Empty at first. After a reload or a crash, the last [`Link::resume`] that any version gave.
    pub resume: &'a str,
}

/// What a port is like.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    /// The largest datagram that it carries.
    pub datagram_bytes: usize,
    /// What framing adds to each datagram.
    pub overhead_bytes: usize,
    /// The rate that the host must keep to, framing included.
    pub bytes_per_s: Option<f64>,
    /// How many damaged or oversized datagrams it has dropped since it was opened.
    pub corrupt: u64,
    /// The options with all that was left open filled in, such as port 0; empty if they are the same.
    pub bound: String,
    /// Text from which [`Net::open`] can make the very same port again.
    pub resume: String,
    /// Why it carries nothing for now.
    pub trouble: Option<String>,
}

impl Export {
    /// A net driver.
    pub fn net<N: Net>(id: &str) -> Self {
        let table = NetTable {
            base: base::<Kind, NetTable>(),
            open: Some(open::<N>),
            close: Some(close::<N>),
            describe: Some(describe::<N>),
            send: Some(send::<N>),
            receive: Some(receive::<N>),
        };
        Export::table(NET, id, table)
    }
}

struct Kind;

impl Lifecycle for Kind {
    type State = ();
    type Description = DriverDescription;

    fn create(_: &Source, _: &mut DriverDescription) -> Result<Self> {
        Ok(Kind)
    }
}

struct Port<N> {
    net: N,
    /// The last one described, whose text the host borrows.
    link: Link,
}

unsafe extern "C" fn open<N: Net>(
    _: *mut c_void,
    opening: *const abi::Opening,
    port: *mut *mut c_void,
) -> Status {
    guard(|| {
        // SAFETY: the host lends the opening, its text and the place to write to.
        unsafe {
            let opening = &*opening;
            let (options, resume) = (&*opening.options.as_text(), &*opening.resume.as_text());
            let net = N::open(&Opening { options, listens: opening.listens != 0, resume })?;
            *port = Box::into_raw(Box::new(Port { net, link: Link::default() })).cast();
        }
        Ok(())
    })
}

unsafe extern "C" fn close<N: Net>(port: *mut c_void) -> Status {
    guard(|| {
        // SAFETY: `open` boxed it, and the host closes it once.
        drop(unsafe { Box::from_raw(port.cast::<Port<N>>()) });
        Ok(())
    })
}

unsafe extern "C" fn describe<N: Net>(port: *mut c_void, out: *mut LinkState) -> Status {
    guard(|| {
        // SAFETY: the port is from `open` and not in use; the host lends the place to write to.
        let (Port { net, link }, out) = unsafe { (&mut *port.cast::<Port<N>>(), &mut *out) };
        *link = net.link();
        out.datagram_bytes = link.datagram_bytes.try_into()?;
        out.overhead_bytes = link.overhead_bytes.try_into()?;
        out.bytes_per_s = link.bytes_per_s.unwrap_or(0.0);
        out.corrupt = link.corrupt;
        out.bound = Bytes::lend(&link.bound);
        out.resume = Bytes::lend(&link.resume);
        out.trouble = Bytes::lend(link.trouble.as_deref().unwrap_or(""));
        Ok(())
    })
}

unsafe extern "C" fn send<N: Net>(port: *mut c_void, to: Bytes, datagram: Bytes) -> Status {
    let mut sent = false;
    let status = guard(|| {
        // SAFETY: the port is from `open` and not in use; the bytes are lent.
        sent = unsafe { (*port.cast::<Port<N>>()).net.send(&to.as_text(), datagram.as_slice()) };
        Ok(())
    });
    if status == OK && !sent { FAILED } else { status }
}

unsafe extern "C" fn receive<N: Net>(port: *mut c_void, inbox: *const abi::Inbox) -> Status {
    guard(|| {
        // SAFETY: the port is from `open` and not in use; the inbox is lent, and copies the bytes.
        unsafe {
            let inbox = &*inbox;
            (*port.cast::<Port<N>>()).net.receive(inbox.most as usize, &mut |from, datagram| {
                (inbox.deliver)(inbox.context, Bytes::lend(from), Bytes::lend(datagram));
            });
        }
        Ok(())
    })
}
