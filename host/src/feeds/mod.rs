//! Feeds for other tools. Each is off unless the command line asks for it.

mod flightgear;
mod lines;
mod request;
mod stdio;

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};

pub use flightgear::FlightGear;
pub use request::Request;
pub use stdio::{Stdio, Turn};

#[derive(clap::Args, Clone, Debug, Default)]
#[group(id = "feeds")]
pub struct Options {
    /// Flies in lock step with a script: a line of JSON on standard input, a line in reply
    #[arg(long)]
    pub stdio: bool,
    /// Sends the aircraft to FlightGear as native-fdm; a port alone is on this computer
    #[arg(long, value_name = "[HOST:]PORT", value_parser = destination)]
    pub flightgear: Option<Destination>,
}

/// A host and a port. The host is looked up when the flight starts.
#[derive(Clone, Debug)]
pub struct Destination(String);

fn destination(text: &str) -> Result<Destination, &'static str> {
    let (host, port) = text.trim().rsplit_once(':').unwrap_or(("", text.trim()));
    let port = port.parse::<u16>().ok().filter(|&port| port > 0);
    let port = port.ok_or("give a port from 1 to 65535, as in 5502 or 192.168.1.20:5502")?;
    Ok(Destination(match host {
        "" => format!("{}:{port}", Ipv4Addr::LOCALHOST),
        host => format!("{host}:{port}"),
    }))
}

impl Destination {
    /// FlightGear listens on IPv4, so that is preferred.
    fn address(&self) -> std::io::Result<SocketAddr> {
        let best = self.0.to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6);
        best.ok_or(std::io::ErrorKind::NotFound.into())
    }
}
