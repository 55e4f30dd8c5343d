//! The options of a port, and looking up a host's name without waiting for it.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use hardpoint_plugin_api::sdk::Result;

const FORM: &str = "give udp:HOST:PORT, as in udp:192.168.1.20:4620 or udp:[::1]:4620";
/// Between look-ups of a name that was not found.
const REST: Duration = Duration::from_secs(5);
const MOST_ADDRESSES: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Host {
    /// `*`: all the addresses of this computer.
    Every,
    Address(SocketAddr),
    Name(String),
}

pub struct Place {
    pub host: Host,
    pub port: u16,
    /// The host as it was given, with brackets if it needs them.
    written: String,
}

impl Place {
    pub fn parse(options: &str, listens: bool) -> Result<Place> {
        let (host, port) = options.trim().rsplit_once(':').ok_or(FORM)?;
        let host = host.trim();
        if host.is_empty() || host.starts_with('[') != host.ends_with(']') {
            return Err(FORM.into());
        }
        let port: u16 = (port.trim().parse())
            .map_err(|_| format!("`{port}` is not a port number, from 0 to 65535"))?;
        let is_bare = host.contains(':') && !host.starts_with('[');
        let written = if is_bare { format!("[{host}]") } else { host.into() };
        let host = match format!("{written}:{port}").parse() {
            Ok(address) => Host::Address(address),
            Err(_)
                if written.contains(':') || host.split('.').all(|n| n.parse::<u32>().is_ok()) =>
            {
                return Err(format!("`{host}` is not an IP address; {FORM}").into());
            }
            Err(_) if host == "*" => Host::Every,
            // A server must know at once where it listens.
            Err(_) if listens && host.eq_ignore_ascii_case("localhost") => {
                Host::Address((Ipv4Addr::LOCALHOST, port).into())
            }
            Err(_) => Host::Name(host.into()),
        };
        let is_open = match host {
            Host::Every => true,
            Host::Address(address) => address.ip().is_unspecified() || port == 0,
            Host::Name(_) => port == 0,
        };
        if is_open && !listens {
            return Err("to join a game, give the address and the port of its server".into());
        }
        Ok(Place { host, port, written })
    }

    pub fn with_port(&self, port: u16) -> String {
        format!("{}:{port}", self.written)
    }
}

/// Asks the system for a name's addresses on a thread, and asks again until it is dropped.
pub struct Lookup {
    name: String,
    port: u16,
    asking: Option<JoinHandle<io::Result<Vec<SocketAddr>>>>,
    due: Instant,
}

impl Lookup {
    pub fn start(name: String, port: u16) -> Self {
        let mut lookup = Lookup { name, port, asking: None, due: Instant::now() };
        lookup.ask_if_due();
        lookup
    }

    fn ask_if_due(&mut self) {
        if self.asking.is_none() && Instant::now() >= self.due {
            let place = (self.name.clone(), self.port);
            self.asking = Some(thread::spawn(move || Ok(place.to_socket_addrs()?.collect())));
        }
    }

    /// An answer, once, when there is one.
    pub fn poll(&mut self) -> Option<Result<Vec<SocketAddr>>> {
        self.ask_if_due();
        let answer = self.asking.take_if(|thread| thread.is_finished())?.join().ok()?;
        self.due = Instant::now() + REST;
        Some(match answer {
            Ok(mut addresses) => {
                // A home router forwards IPv4 more often than it lets IPv6 in.
                addresses.sort_by_key(SocketAddr::is_ipv6);
                addresses.dedup();
                addresses.truncate(MOST_ADDRESSES);
                Ok(addresses)
            }
            Err(error) => Err(format!("cannot find the host `{}`: {error}", self.name).into()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_and_names_are_read_as_people_write_them() {
        let read = |options| Place::parse(options, true).unwrap();
        let address = |text: &str| Host::Address(text.parse().unwrap());
        assert_eq!(read(" 10.0.0.2 : 80 ").host, address("10.0.0.2:80"));
        assert_eq!(read("[::1]:80").host, address("[::1]:80"));
        assert_eq!(read("::1:0").with_port(80), "[::1]:80");
        assert_eq!(read("LocalHost:80").host, address("127.0.0.1:80"));
        assert_eq!(read("*:80").host, Host::Every);
        assert_eq!(read("sky.example:80").host, Host::Name("sky.example".into()));
    }

    #[test]
    fn options_that_name_no_place_say_what_is_wrong() {
        for (options, listens, why) in [
            ("4620", true, "give udp:HOST:PORT"),
            (":4620", true, "give udp:HOST:PORT"),
            ("[::1]", true, "give udp:HOST:PORT"),
            ("host:70000", true, "`70000` is not a port number"),
            ("192.168.1.300:80", true, "`192.168.1.300` is not an IP address"),
            ("10.1:80", false, "`10.1` is not an IP address"),
            ("*:80", false, "the address and the port of its server"),
            ("0.0.0.0:80", false, "the address and the port of its server"),
            ("127.0.0.1:0", false, "the address and the port of its server"),
        ] {
            let said = Place::parse(options, listens).err().unwrap().to_string();
            assert!(said.contains(why), "{options}: {said}");
        }
    }
}
