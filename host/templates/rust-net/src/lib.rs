//! A net driver: it carries datagrams, and knows nothing of the game. This one speaks plain UDP, so
//! it can play against the stock driver. Put your own radio, pipe or tunnel in the socket's place.
//!
//! `hardpoint dev . --port @ID@:127.0.0.1:4620` hosts a game, and takes up each save in mid-game.
//! Nothing here may wait: give slow work to a thread. Datagrams may be lost, repeated or reordered.

use std::net::{SocketAddr, UdpSocket};

use hardpoint_plugin_api::prelude::*;
use hardpoint_plugin_api::sdk::net::{FAR_END, Link, Net, Opening};

const DATAGRAM_BYTES: usize = 1200;

/// One open port. Dropping it must free the device, for the next version to open.
struct Port {
    socket: UdpSocket,
    local: SocketAddr,
    /// The one that a caller calls; a listener has none.
    server: Option<SocketAddr>,
}

impl Net for Port {
    fn open(opening: &Opening) -> Result<Self> {
        let named: SocketAddr =
            opening.options.parse().map_err(|_| "give ADDRESS:PORT, as in @ID@:127.0.0.1:4620")?;
        let server = (!opening.listens).then_some(named);
        let first_time = match named.ip() {
            _ if opening.listens => named,
            ip if ip.is_loopback() => SocketAddr::new(ip, 0),
            ip if ip.is_ipv4() => ([0; 4], 0).into(),
            _ => ([0_u16; 8], 0).into(),
        };
        // After a reload the peers must find it where it was.
        let socket = UdpSocket::bind(opening.resume.parse().unwrap_or(first_time))?;
        socket.set_nonblocking(true)?;
        Ok(Port { local: socket.local_addr()?, socket, server })
    }

    fn link(&self) -> Link {
        Link {
            datagram_bytes: DATAGRAM_BYTES,
            // Give a slow link's rate, and the game sends only what matters most.
            bytes_per_s: None,
            bound: self.server.unwrap_or(self.local).to_string(),
            resume: self.local.to_string(),
            ..Link::default()
        }
    }

    fn send(&mut self, to: &str, datagram: &[u8]) -> bool {
        let to = if to == FAR_END { self.server } else { to.parse().ok() };
        to.is_some_and(|to| self.socket.send_to(datagram, to).is_ok())
    }

    fn receive(&mut self, most: usize, deliver: &mut dyn FnMut(&str, &[u8])) {
        // One byte more, so that the host can tell a datagram that is too large.
        let mut buffer = [0; DATAGRAM_BYTES + 1];
        for _ in 0..most {
            let Ok((length, from)) = self.socket.recv_from(&mut buffer) else { break };
            match self.server {
                None => deliver(&from.to_string(), &buffer[..length]),
                Some(server) if server == from => deliver(FAR_END, &buffer[..length]),
                Some(_) => {}
            }
        }
    }
}

export_plugin![Export::net::<Port>("@ID@").summary("Datagrams: @ID@:ADDRESS:PORT")];
