//! Who a datagram is from or for.

use std::fmt;

use hardpoint_plugin_api::abi::net::MOST_ADDRESS_BYTES;
use serde::{Deserialize, Serialize};

/// One port. No other in this run has had the number, nor will.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PortId(pub u32);

/// A driver's name for a peer, which means nothing to anybody else.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    length: u8,
    bytes: [u8; MOST_ADDRESS_BYTES],
}

impl Address {
    /// A caller's server, or the other end of a line.
    pub const FAR_END: Address = Address { length: 0, bytes: [0; MOST_ADDRESS_BYTES] };

    /// None if there are too many bytes.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        let mut address = Address { length: bytes.len() as u8, ..Address::FAR_END };
        address.bytes.get_mut(..bytes.len())?.copy_from_slice(bytes);
        Some(address)
    }

    /// As the driver gave it.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.as_bytes().escape_ascii())
    }
}

/// An address on a port. It stays the same through a reload of the driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Peer {
    /// The way to it.
    pub port: PortId,
    /// Which of that port's peers it is.
    pub address: Address,
}

impl Peer {
    /// The server that a port calls, or the other end of its line.
    pub fn far_end(port: PortId) -> Self {
        Peer { port, address: Address::FAR_END }
    }
}
